"""From outcomes to marks and explanations. `check` and the grader both go through here."""
