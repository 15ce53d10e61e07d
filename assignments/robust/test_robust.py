"""Run `pytest` in this folder to check the saved notebook, as `check` does inside it."""

from gdalab.testing import notebook_test

test_exercise = notebook_test(__file__, "robust")
