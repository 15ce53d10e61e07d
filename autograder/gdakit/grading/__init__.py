"""From submissions to results. Every route grades through `grader.Grader`."""
