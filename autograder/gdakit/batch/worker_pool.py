"""Worker processes that end with their parent, and survive each other's deaths."""

import faulthandler
import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.util import Finalize
from typing import Any, Generic, TypeVar

T = TypeVar("T")

# A worker holds this while it writes, so that it is not ended halfway through a file.
WRITING = threading.Lock()

# With Python's 700, a notebook's objects are scanned again and again while they are still in use.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000

_work: Callable[[int], Any]


@dataclass(frozen=True)
class Workers(Generic[T]):
    """Runs `work` in forked processes, which inherit it, so only its results are pickled."""

    work: Callable[[int], T]
    at_exit: Callable[[], object]

    def run(self, count: int, jobs: int) -> Iterator[tuple[int, T | None]]:
        """Yield (index, work(index)) for each index below `count`, in the order of finishing.

        After a worker dies, each unfinished index is tried again alone. If it kills that worker
        too, its result is None.
        """
        pending = deque(range(count))
        while pending:
            suspects: list[int] = []
            yield from self._until_broken(pending, min(jobs, len(pending)), suspects)
            for index in suspects:
                guilty: list[int] = []
                yield from self._until_broken(deque([index]), 1, guilty)
                if guilty:
                    yield index, None

    def _until_broken(
        self, pending: deque[int], jobs: int, unfinished: list[int]
    ) -> Iterator[tuple[int, T]]:
        running: dict[Future[T], int] = {}
        with self._pool(jobs) as pool:
            try:
                while pending or running:
                    while pending and len(running) < 2 * jobs:
                        future = pool.submit(_do, pending[0])
                        running[future] = pending.popleft()
                    for done in wait(running, return_when=FIRST_COMPLETED).done:
                        result = done.result()
                        yield running.pop(done), result
            except BrokenProcessPool:
                unfinished += running.values()

    @contextmanager
    def _pool(self, jobs: int) -> Iterator[ProcessPoolExecutor]:
        lifeline = os.pipe()
        pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), self._start, lifeline)
        try:
            yield pool
            pool.shutdown()
        finally:
            for end in lifeline:
                os.close(end)
            pool.shutdown(cancel_futures=True)

    def _start(self, lifeline: int, parents_end: int) -> None:
        global _work
        _work = self.work
        os.close(parents_end)
        faulthandler.enable(file=2)  # a crash of the interpreter leaves a traceback too
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        Finalize(None, self.at_exit, exitpriority=0)
        threading.Thread(target=_exit_when_closed, args=(lifeline,), daemon=True).start()


def _exit_when_closed(lifeline: int) -> None:
    os.read(lifeline, 1)
    with WRITING:
        os._exit(0)


def _do(index: int) -> Any:
    return _work(index)
