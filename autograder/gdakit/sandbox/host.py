"""The grader's handle on a zygote."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import gdakit
from gdakit.support.errors import UserError
from gdakit.support.packages import with_dependencies
from gdalab.guests.launcher import GUEST_ENVIRONMENT, ForkLauncher

_START = "import sys; sys.path += sys.argv[2:]; from gdakit.sandbox.zygote import main; main()"
_ENVIRONMENT = GUEST_ENVIRONMENT | {"LC_ALL": "C.UTF-8"}
# They say how to run Python and its BLAS on this machine, and hold no secret.
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class CannotConfine(UserError):
    """This machine offers no way to keep student code from the answers."""


def _start(arguments: list[str], channel: socket.socket) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            [sys.executable, "-I", "-S", "-B", "-c", _START, *arguments],
            env=_ENVIRONMENT | {key: os.environ[key] for key in _INHERITED if key in os.environ},
            pass_fds=[channel.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            start_new_session=True,
        )
    except OSError as error:
        raise UserError(f"Python cannot be started for the students' code: {error}") from error


class Sandbox(ForkLauncher):
    """Starts a zygote, which warms up in the background, and forks guests from it.

    The zygote loads `data_sets` and imports `modules` once, so that no notebook has to. Guests may
    read those modules' packages as well as NumPy. `data_files` maps paths in a guest's working
    folder to the files to put there.
    """

    def __init__(
        self,
        confined: bool,
        secrets: Iterable[Path] = (),
        data_sets: Iterable[str] = (),
        modules: Sequence[str] = (),
        data_files: Mapping[str, Path] | None = None,
    ) -> None:
        self._confined = confined
        control, theirs = socket.socketpair()
        settings = {
            "socket": theirs.fileno(),
            "temp": tempfile.gettempdir(),
            "confined": confined,
            "data_sets": list(data_sets),
            "modules": list(modules),
            "packages": with_dependencies([module.partition(".")[0] for module in modules]),
            "data_files": {name: str(path.resolve()) for name, path in (data_files or {}).items()},
            "only": os.environ.get("GDAKIT_CONFINEMENT", ""),
            "secrets": [str(path.resolve()) for path in secrets],
        }
        # The working folder may hold students' files, which must never be imported.
        search = [
            entry for entry in sys.path if Path(entry).is_absolute() and Path(entry) != Path.cwd()
        ]
        search.append(str(Path(gdakit.__file__).parent.parent))
        with theirs:
            super().__init__(_start([json.dumps(settings), *search], theirs), control)

    @cached_property
    def _greeting(self) -> dict[str, str]:
        with self._control.makefile("rb") as stream:
            return json.loads(stream.readline() or '{"error": "its interpreter did not start"}')

    def wait_until_ready(self) -> str:
        """Wait for the zygote, and return the name of its confinement or raise UserError."""
        if (error := self._greeting.get("error")) is None:
            return self._greeting["means"]
        if not self._confined:
            raise UserError(f"Student code cannot be run here: {error}.")
        raise CannotConfine(
            f"Student code cannot be confined here ({error}), so it could read the answers and"
            " your files. Grade on Linux (docs/windows-and-macos.md shows how, with Docker) or, if"
            " you trust every notebook, use `gdakit grade --no-sandbox`."
        )

    @cached_property
    def folder(self) -> Path:
        self.wait_until_ready()
        return Path(self._greeting["scratch"])

    def start(self) -> tuple[int, socket.socket]:
        self.wait_until_ready()
        return super().start()

    def confirm_alive(self) -> None:
        """Raise OSError unless the zygote can still fork a guest."""
        pid, channel = self.start()
        self.end(pid)
        channel.close()
