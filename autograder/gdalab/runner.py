"""Calling the student's functions in a second process, which is kept warm between checks."""

import os
import pickle
import re
import subprocess
import sys
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from gdalab.answers.loading import CELL_FILE_PREFIX
from gdalab.answers.program import Program
from gdalab.cases import Exercise, Outcome
from gdalab.worker import OUT_OF_TIME, send

# For all the cases of one exercise: the grader's CPU time, within nbgrader's 30 seconds for a cell.
CPU_SECONDS = 10.0
WALL_SECONDS = 25.0

_STUDENT_LINE = re.compile(rf'File "{CELL_FILE_PREFIX}(\d+)>", line (\d+)')
_BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS")
_PROCESS_ENDED = (EOFError, OSError, pickle.UnpicklingError)


class Runner:
    """The process starts at once, so that NumPy is imported by the time of the first check."""

    def __init__(self) -> None:
        self._worker = _Worker()

    def run(self, program: Program, exercise: Exercise, time_share: float = 1) -> list[Outcome]:
        """One outcome per case. After a crash or a timeout, the remaining cases share its fate."""
        limits = (CPU_SECONDS * time_share, WALL_SECONDS * time_share)
        if not self._worker.is_alive():
            self._replace_worker()
        try:
            outcomes = self._worker.run(program, exercise, limits)
        except BaseException:
            # An interrupted exchange would leave its replies for the next one to read.
            self._replace_worker()
            raise
        if any(outcome.stop for outcome in outcomes):
            self._replace_worker()
        return outcomes

    def _replace_worker(self) -> None:
        self._worker.close()
        self._worker = _Worker()


class _Worker:
    def __init__(self) -> None:
        # Like the grader, it works in an empty folder, away from the notebook's files.
        folder = tempfile.TemporaryDirectory(prefix="gdalab-", ignore_cleanup_errors=True)
        self._log = Path(folder.name, "stderr.txt")
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "gdalab.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=folder.name,
                env=_environment(),
            )
        self._has_started = False
        self.close = weakref.finalize(self, _end, self._process, folder)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def run(self, program: Program, exercise: Exercise, limits: tuple[float, ...]) -> list[Outcome]:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None and replies is not None
        outcomes: list[Outcome] = []
        try:
            self._has_started = self._has_started or pickle.load(replies) == "ready"
            send(requests, (program.recipes(), exercise.name, exercise.cases, limits))
            while len(outcomes) < len(exercise.cases):
                outcomes.append(pickle.load(replies))
        except _PROCESS_ENDED:
            outcomes += [self._last_outcome()] * (len(exercise.cases) - len(outcomes))
        return outcomes

    def _last_outcome(self) -> Outcome:
        log = self._log.read_text("utf-8", "replace")
        if not self._has_started:
            raise RuntimeError(f"The process that runs the checks did not start.\n{log}")
        _, ran_out, report = log.rpartition(OUT_OF_TIME)
        if not ran_out:
            return Outcome(stop="crashed")
        innermost_first = [(int(cell), int(line)) for cell, line in _STUDENT_LINE.findall(report)]
        return Outcome(stop="timeout", stack=tuple(reversed(innermost_first)))


def _environment() -> dict[str, str]:
    # This very gdalab comes first: in a release it is a folder beside the notebook.
    paths = [str(Path(__file__).resolve().parent.parent), os.environ.get("PYTHONPATH")]
    settings = {"PYTHONPATH": os.pathsep.join(filter(None, paths)), "MPLBACKEND": "agg"}
    # Idle threads of the BLAS would spin, and count as the student's time.
    return {**os.environ, **settings, **dict.fromkeys(_BLAS_THREADS, "1")}


def _end(process: "subprocess.Popen[bytes]", folder: "tempfile.TemporaryDirectory[str]") -> None:
    with suppress(OSError), process:
        process.kill()
    folder.cleanup()
