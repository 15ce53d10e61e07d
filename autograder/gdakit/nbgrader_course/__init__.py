"""An instructor's own course, in which nbgrader's commands and Formgrader go through gdakit."""
