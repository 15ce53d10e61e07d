"""Watching what one exercise uses, from outside the process that runs it."""

import os
import time
from contextlib import suppress
from pathlib import Path

import psutil

from gdakit.sandbox import limits
from gdalab.cases import Stop

POLL_SECONDS = 0.1


class Budget:
    """Time is CPU time, so a busy machine costs a student nothing.

    It covers every process that works for the exercise, and the grader's own relaying.
    """

    def __init__(self, seconds: float, scratch: Path) -> None:
        self._seconds = seconds
        self._scratch = scratch
        self._started = self._polled = time.monotonic()
        self._own_cpu_at_start = time.thread_time()
        # Most exercises end before the first poll, so counting starts there.
        self._cpu: dict[int, tuple[float, float]] = {}
        self._idle = 0.0
        self._heard = False

    def heard_from_guest(self) -> None:
        self._heard = True

    def exceeded_by(self, pid: int) -> Stop | None:
        now = time.monotonic()
        if now - self._polled < POLL_SECONDS:
            return None
        interval, self._polled = now - self._polled, now
        was_active, self._heard = self._heard, False
        with suppress(psutil.Error):  # its death shows on the socket
            process = psutil.Process(pid)
            with process.oneshot():
                cpu = sum(process.cpu_times()[:2])
                first, last = self._cpu.get(pid, (cpu, cpu))
                self._cpu[pid] = (first, cpu)
                if process.status() == psutil.STATUS_SLEEPING and cpu == last and not was_active:
                    # Capped, in case it was the grader that was suspended.
                    self._idle += min(interval, 2 * POLL_SECONDS)
                if process.memory_info().rss > 2 * limits.MEMORY_BYTES:
                    return "memory"
                if process.num_threads() > limits.THREADS or self._scratch_is_full():
                    return "crashed"
        spent = sum(last - first for first, last in self._cpu.values())
        spent += time.thread_time() - self._own_cpu_at_start
        is_late = spent > self._seconds or now - self._started > limits.WALL_SECONDS
        return (
            "timeout" if is_late or self._idle > min(self._seconds, limits.IDLE_SECONDS) else None
        )

    def _scratch_is_full(self) -> bool:
        with suppress(FileNotFoundError), os.scandir(self._scratch) as entries:
            size = 0
            for count, entry in enumerate(entries, 1):
                size += entry.stat(follow_symlinks=False).st_size
                if count > limits.SCRATCH_FILES or size > limits.SCRATCH_BYTES:
                    return True
        return False
