"""The files that a grading run leaves in its output folder."""
