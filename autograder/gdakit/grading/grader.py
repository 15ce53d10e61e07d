"""The engine: one submission in, one record out."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from gdakit.course import Assignment, Course
from gdakit.grading.crashes import report_crash
from gdakit.grading.freshness import fingerprint_of, setup_of
from gdakit.grading.public_examples import with_public_example
from gdakit.grading.record import Record
from gdakit.grading.reference import Reference
from gdakit.grading.remembered_faults import FaultMemory
from gdakit.grading.suite_tests import SuiteTests
from gdakit.grading.withholding import check_failures
from gdakit.sandbox.host import Sandbox
from gdakit.sandbox.parser import Parser
from gdakit.submissions.choose_file import HandedInFiles, Ungradable, Work
from gdakit.submissions.submission import Submission
from gdakit.suite.collected import collect
from gdakit.suite.fixtures import PUBLIC_SEED
from gdakit.support.errors import UserError
from gdalab import datasets, limits
from gdalab.checking.blame import blaming_a_later_exercise
from gdalab.checking.checker import Checker
from gdalab.checking.notebook_runs import CannotRun, NotebookRuns
from gdalab.diagnosis.general_names import GENERAL_MISTAKES
from gdalab.guests.budget import Budget
from gdalab.results import ExerciseResult


class Grader:
    """Collects the suite once; inside `with`, grades any number of submissions, one at a time.

    `secrets` are folders that student code must not read, beyond the course's own.
    """

    def __init__(
        self, assignment: Assignment, seed: str, confined: bool = True, secrets: Iterable[Path] = ()
    ) -> None:
        self.assignment = assignment
        self._confined = confined
        self._secrets = [*secrets, *_answers_in(assignment.course), *_answers_in(Course.packaged())]
        self._hidden, self._public = collect(assignment, [str(seed), PUBLIC_SEED])
        self._sandbox: Sandbox | None = None
        self._parser: Parser
        self._faults = FaultMemory()
        self._reference: Reference
        self._hidden_tests: SuiteTests
        self._public_tests: SuiteTests
        # Begins every fingerprint, so that results from another suite or seed can be told.
        self.setup = setup_of(assignment, str(seed), confined)

    def __enter__(self) -> "Grader":
        try:
            self._running_sandbox().wait_until_ready()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop the sandbox. The next `grade` starts another."""
        sandbox, self._sandbox = self._sandbox, None
        if sandbox:
            self._parser.close()
            self._reference.close()
            sandbox.close()

    def grade(self, submission: Submission, previous: Record | None = None) -> Record:
        """Grade one submission, or return `previous` if nothing that it depends on has changed."""
        try:
            return self._grade(submission, previous)
        except UserError:
            raise
        except Exception as error:
            # Whatever one notebook does to the grader, the others are still graded.
            self.close()
            reason = report_crash(self.assignment.name, submission.student, error)
            return self.ungraded(submission, reason)

    def ungraded(self, submission: Submission, reason: str) -> Record:
        return Record(
            student=submission.student,
            assignment=self.assignment.name,
            score=None,
            max_score=self.assignment.max_score,
            reason=reason,
            notes=list(submission.notes),
            identity=submission.identity,
        )

    def explanations(self) -> dict[tuple[str, str], str]:
        """The explanation of every general and known mistake, by exercise and name."""
        catalogue = self._hidden.known_mistakes.items()
        general = {(name, m): text for name, _ in catalogue for m, text in GENERAL_MISTAKES.items()}
        known = {(name, m.name): m.explanation for name, mistakes in catalogue for m in mistakes}
        return general | known

    def _grade(self, submission: Submission, previous: Record | None) -> Record:
        if submission.problem:
            return self.ungraded(submission, submission.problem)
        fingerprint = fingerprint_of(self.setup, submission)
        if previous and previous.fingerprint == fingerprint:
            return previous
        sandbox = self._running_sandbox()
        budget = Budget(limits.READING_SECONDS, sandbox.folder)
        files = HandedInFiles(submission, self.assignment, partial(self._parser.parse, budget))
        try:
            graded = {work: self._results(work) for work in files.to_grade()}
            work, notes = files.choose(
                {work: {e.name: e.score for e in results} for work, (results, _) in graded.items()}
            )
        except Ungradable as error:
            sandbox.confirm_alive()  # if it is the sandbox that died, the student is not to blame
            return self.ungraded(submission, str(error))
        exercises, notes_on_running = graded[work]
        return replace(
            self.ungraded(submission, ""),
            score=round(sum(exercise.score for exercise in exercises), 2),
            notes=[*submission.notes, *notes, *notes_on_running, *_notes_on_help(exercises)],
            exercises=exercises,
            file=work.file,
            code=work.program.listing(),
            fingerprint=fingerprint,
        )

    def _results(self, work: Work) -> tuple[list[ExerciseResult], list[str]]:
        """The results of the exercises with points, and notes on how the notebook was run."""
        sandbox, names = self._running_sandbox(), self.assignment.graded
        runs = NotebookRuns(sandbox, work.program)
        checker, public = Checker(self._hidden_tests, runs), self._public_tests
        with closing(runs):
            try:
                judged = {name: checker.judge(name) for name in names}
                blamed = {name: blaming_a_later_exercise(checker, name) for name in names}
                if any(each.was_stopped for each in judged.values()):
                    sandbox.confirm_alive()
                check_failures(work, [each for each in judged.values() if not each.passed])
                # What saw hidden data ends here, and its files with it: it cannot be printed.
                runs.close()
                results = [
                    blamed[name] or with_public_example(judged[name], public, runs, self._faults)
                    for name in names
                ]
            except CannotRun as error:
                raise Ungradable(f"{work.file} could not be run. {error}") from error
        return results, checker.notes(names)

    def _running_sandbox(self) -> Sandbox:
        if self._sandbox is None:
            supplied = "".join(self.assignment.layout.supplied)
            data_sets = [name for name in datasets.names() if f'load("{name}")' in supplied]
            self._sandbox = Sandbox(
                self._confined,
                self._secrets,
                data_sets,
                self.assignment.modules,
                self.assignment.data_paths,
            )
            self._parser = Parser(self._sandbox, self.assignment.layout)
            self._reference = Reference(NotebookRuns(self._sandbox, self.assignment.program))
            self._hidden_tests = SuiteTests(self._hidden, self._reference, public=False)
            self._public_tests = SuiteTests(self._public, self._reference, public=True)
        return self._sandbox


def _notes_on_help(results: list[ExerciseResult]) -> list[str]:
    helpers = dict.fromkeys(name for result in results for name in result.assisted_by)
    passed = {result.name for result in results if result.status == "passed"}
    return [
        f"Other cells get in the way of `{name}`, so later exercises called the reference's."
        if name in passed
        else f"One mistake costs once: in later exercises, the reference answered for `{name}`."
        for name in helpers
    ]


def _answers_in(course: Course) -> list[Path]:
    return [course.source, course.suites, course.solutions, course.seed_file]
