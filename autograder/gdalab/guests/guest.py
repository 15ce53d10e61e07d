"""Inside a guest: run the notebook that the host sends, then call its functions when told to."""

import gc
import importlib
import io
import pickle
import sys
import warnings
from contextlib import ExitStack
from functools import partial
from types import ModuleType
from typing import Any, BinaryIO

import numpy as np

from gdalab import limits, wire
from gdalab.cases import Failure, Outcome
from gdalab.execution.answers import answer_in
from gdalab.execution.calling import call, exception_named
from gdalab.execution.cells import Cell
from gdalab.execution.data_files import write_missing
from gdalab.execution.imports import (
    extra_packages,
    import_available,
    install_import_rules,
    modules_named_in,
    own_modules,
)
from gdalab.execution.kernel_copy import load_copy
from gdalab.execution.program import Layout
from gdalab.execution.reading import read_program
from gdalab.execution.run import NotebookRun
from gdalab.execution.shell import install_shell
from gdalab.execution.stand_ins import standing_in
from gdalab.guests.messages import (
    FINISHED,
    Assist,
    Calls,
    Locate,
    Run,
    from_host,
    to_guest,
    to_host,
)
from gdalab.locating.findings import Brief, Spot
from gdalab.locating.intermediates import live_functions
from gdalab.locating.search import search

# What answers commonly import, or what NumPy imports on first use.
_WARM_MODULES = ("gdalab.datasets", "numpy.ma", "numpy.random", "numpy.typing", "statistics")
_WARM_UP = """
import numpy as np
def warm(X):
    S = np.cov(X.T) + np.eye(X.shape[1])
    np.unique(X), np.median(X), np.einsum("ij,ij->i", X, X), np.linalg.eigh(S), str(X)
    return np.linalg.solve(np.linalg.cholesky(S), X.T @ X)
"""


class Guest:
    def __init__(self, reader: BinaryIO, writer: BinaryIO) -> None:
        self._reader, self._writer = reader, writer
        self._stand_ins = ExitStack()
        self._run: NotebookRun
        self._answers_in_search: dict[bytes, tuple[str, Any]] | None = None

    def serve(self) -> None:
        while (message := from_host(self._reader)) is not None:
            match message:
                case Run():
                    self._run_notebook(message)
                case Assist():
                    self._assist(message)
                case Calls():
                    self._call(message)
                case Locate():
                    self._locate(message)
                case _:  # a job of the host's own, which must be bounded in time and memory
                    self._send(message())

    def _send(self, message: dict[str, Any]) -> None:
        self._writer.write(to_host(message))
        self._writer.flush()

    def _run_notebook(self, plan: Run) -> None:
        program, main = pickle.loads(plan.program), ModuleType("__main__")
        sys.modules["__main__"] = main
        own_modules.add(program.modules)
        write_missing(program.files)
        extra_packages.update(program.packages)
        namespace = load_copy(plan.kernel) if plan.kernel else vars(main)
        if program.packages:
            code = "\n".join(program.steps[index].statement.source for index in plan.steps)
            import_available([*program.packages, *modules_named_in(code, program.packages)])
            self._send({"loaded": True})
            from_host(self._reader)  # wait while the host measures what the packages take
        self._run = run = NotebookRun(program, namespace, plan.repairs)
        run.run(plan.steps, plan.stopped, lambda index: self._send({"step": index}))
        self._send({"step": FINISHED})
        answers = {name: vars(answer_in(run, name)) for name in program.exercises}
        self._send({"answers": answers, "could_repair": run.could_repair})

    def _assist(self, message: Assist) -> None:
        self._stand_ins.close()
        namespace = self._run.namespace
        for name, parameters in message.parameters.items():
            # The function being judged may also go by an earlier exercise's name.
            if namespace.get(name) is not namespace.get(message.judged):
                reference = partial(self._ask_reference, name)
                self._stand_ins.enter_context(standing_in(namespace, name, reference, parameters))

    def _ask_reference(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        args, kwargs = wire.plain_arguments(args, kwargs)
        error, value = self._reply_to(to_host({"ask": name, "args": args, "kwargs": kwargs}))
        if error:
            raise exception_named(error)(f"the reference's {name} refuses these arguments")
        return wire.plain(value)

    def _reply_to(self, question: bytes) -> tuple[str, Any]:
        """A search asks the same thing again and again, and may ask only so many others."""
        known = {} if self._answers_in_search is None else self._answers_in_search
        if question not in known:
            if len(known) >= limits.SEARCH_REFERENCE_CALLS:
                return "RuntimeError", None
            self._writer.write(question)
            self._writer.flush()
            known[question] = from_host(self._reader)
        return known[question]

    def _call(self, message: Calls) -> None:
        function = self._run.function(message.name)
        for args, kwargs in message.calls:
            try:
                outcome = call(function, args, kwargs, message.max_bytes, self._run.program.cells)
            except KeyboardInterrupt:
                outcome = Outcome(failure=Failure(("KeyboardInterrupt",)))
            self._send(_fields_of(outcome))

    def _locate(self, message: Locate) -> None:
        brief: Brief = pickle.loads(message.brief)
        self._answers_in_search = {}
        gc.disable()  # a search makes many small objects, and the guest ends with it
        functions = live_functions(self._run, brief.name, message.names, own_modules.names)
        answer = self._run.function(brief.name)
        found = search(answer, functions, message.texts, brief, message.odds)
        spots, halves = (list(map(_fields_of_spot, each)) for each in (found.spots, found.halves))
        left = list(map(_fields_of, found.left))
        self._send({"spots": spots, "halves": halves, "right": found.right, "left": left})


def _fields_of(outcome: Outcome) -> dict[str, Any]:
    fields = vars(outcome) | {"failure": outcome.failure and vars(outcome.failure)}
    return {name: value for name, value in fields.items() if name == "value" or value}


def _fields_of_spot(spot: Spot) -> dict[str, Any]:
    return vars(spot) | {"alone": list(map(_fields_of, spot.alone))}


def warm_up() -> None:
    """Do once, before any guest is forked, what each of them would otherwise do first."""
    for module in _WARM_MODULES:
        importlib.import_module(module)
    install_import_rules()
    install_shell()
    # Warnings keep their filters, which an answer may rely on, but nobody is there to read them.
    warnings.showwarning = lambda *args, **kwargs: None
    program = read_program([Cell(_WARM_UP)], Layout(["warm"], []))
    calls: list[Any] = [((np.eye(rows + 1, rows),), {}) for rows in (*[3] * 12, 96)]
    messages = [Run(pickle.dumps(program), [0, 1]), Calls("warm", calls, limits.REPLY_BYTES)]
    Guest(io.BytesIO(b"".join(map(to_guest, messages))), io.BytesIO()).serve()
