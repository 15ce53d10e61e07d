"""What is true of the `gdakit` command as a whole."""

import subprocess
import sys


def test_numpy_is_not_loaded_before_a_command_runs():
    # `gdakit grade` turns BLAS's threads off, which works only until NumPy is loaded.
    script = "import sys, gdakit.cli; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
