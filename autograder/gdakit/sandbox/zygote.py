"""The clean, warm interpreter from which each guest is forked.

It outlives no grader: when its socket closes, for whatever reason, it kills its guests and exits,
and its unconfined parent removes their files.
"""

import gc
import importlib
import io
import json
import os
import resource
import shutil
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from gdakit.sandbox import kernel, limits
from gdakit.sandbox.commands import COMMAND_BYTES, FORK, pack, unpack
from gdakit.sandbox.confinement import SCRATCH, confine_files
from gdakit.sandbox.readable import OnlyReadable
from gdakit.sandbox.syscalls import compile_filter
from gdalab.limits import address_space_limit

# What answers commonly import, or what NumPy imports on first use.
_WARM_MODULES = ("math", "numpy.ma", "numpy.typing", "statistics", "typing")
_WARM_UP = """
def warm(X):
    import numpy as np
    S = np.cov(X.T) + np.eye(X.shape[1])
    np.unique(X), np.median(X), np.einsum("ij,ij->i", X, X), np.linalg.eigh(S), str(X)
    return np.linalg.solve(np.linalg.cholesky(S), X.T @ X)
"""


def main() -> None:
    settings = json.loads(sys.argv[1])
    control = socket.socket(fileno=settings["socket"])
    with tempfile.TemporaryDirectory(prefix="gdakit-", dir=settings["temp"]) as root:
        Path(root, SCRATCH).mkdir()
        if pid := os.fork():
            control.close()
            # Should everything be told to stop at once, stay long enough to tidy up.
            signal.signal(signal.SIGTERM, lambda *_: os.kill(pid, signal.SIGKILL))
            os.waitpid(pid, 0)
            return
        try:
            _run(control, Path(root), settings)
        except Exception as error:
            control.sendall(json.dumps({"error": str(error)}).encode() + b"\n")
        finally:
            os._exit(0)


def _run(control: socket.socket, root: Path, settings: dict[str, Any]) -> None:
    _warm_up()
    memory = address_space_limit()
    with suppress(OSError):  # if the machine runs out of memory, the kernel should pick a guest
        Path("/proc/self/oom_score_adj").write_text("1000")
    means, scratch, program = "none", root / SCRATCH, b""
    if settings["confined"]:
        if sys.platform != "linux":
            raise OSError("only Linux offers the means")
        program = compile_filter()
        _try_filter(program)
        means, scratch = confine_files(root, list(map(Path, settings["secrets"])), settings["only"])
    sys.meta_path.insert(0, OnlyReadable())
    os.chdir(scratch)
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR", "MPLCONFIGDIR"), str(scratch)))
    tempfile.tempdir = str(scratch)
    gc.freeze()  # or each guest's first collection would copy every page of the heap
    control.sendall(json.dumps({"means": means, "scratch": str(root / SCRATCH)}).encode() + b"\n")
    _fork_on_demand(control, scratch, program, memory)


def _warm_up() -> None:
    import numpy as np

    from gdakit.sandbox import guest
    from gdakit.sandbox.frames import frame

    for module in _WARM_MODULES:
        importlib.import_module(module)
    setup = {"recipes": {"warm": ([(1, 1, _WARM_UP, ["warm"])], [])}, "assisted": []}
    calls: list[Any] = [((np.eye(rows + 1, rows),), {}) for rows in (*[3] * 12, 96)]
    request = {"name": "warm", "calls": calls, "max_bytes": limits.REPLY_BYTES}
    guest.serve(io.BytesIO(frame(setup) + frame(request)), io.BytesIO())


def _try_filter(program: bytes) -> None:
    """Refuse now, not guest by guest, where filters are not allowed."""
    if not (pid := os.fork()):
        try:
            kernel.install_filter(program)
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(pid, 0)[1]:
        raise OSError("this kernel does not accept a seccomp filter")


def _fork_on_demand(control: socket.socket, scratch: Path, program: bytes, memory: int) -> None:
    guests: set[int] = set()
    try:
        while True:
            command, descriptors, _, _ = socket.recv_fds(control, COMMAND_BYTES, 1)
            if not command:
                return
            if (pid := unpack(command)) != FORK:
                guests.remove(pid)
                _end(pid)
                if not guests:
                    _empty(scratch)
                continue
            if not (pid := os.fork()):
                control.close()
                _become_guest(descriptors[0], program, memory)
            guests.add(pid)
            os.close(descriptors[0])
            control.sendall(pack(pid))
    finally:
        for pid in guests:
            _end(pid)


def _become_guest(channel: int, program: bytes, memory: int) -> NoReturn:
    from gdakit.sandbox import guest

    try:
        os.setsid()
        if sys.platform == "linux":
            kernel.die_with_parent()
        caps = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_FSIZE: limits.FILE_BYTES,
            resource.RLIMIT_NOFILE: limits.OPEN_FILES,
        } | ({resource.RLIMIT_AS: memory} if memory else {})
        for kind, cap in caps.items():
            with suppress(ValueError):  # the limit in force is already lower
                resource.setrlimit(kind, (cap, cap))
        if program:
            kernel.install_filter(program)
        guest.serve(os.fdopen(channel, "rb"), os.fdopen(channel, "wb", closefd=False))
    finally:
        os._exit(0)


def _end(pid: int) -> None:
    # Unconfined, a guest may have started processes of its own.
    for kill in (os.kill, os.killpg):
        with suppress(ProcessLookupError, PermissionError):
            kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def _empty(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()
