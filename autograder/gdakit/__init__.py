"""What an instructor runs: building, grading, reports and the LMS routes."""
