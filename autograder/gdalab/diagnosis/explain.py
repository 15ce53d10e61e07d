"""From a trial of one exercise to its result: the marks, and why."""

from dataclasses import replace

from gdalab.cases import Case, Exercise, Outcome
from gdalab.diagnosis.diagnose import CHANGED_ARGUMENT, Diagnosis
from gdalab.diagnosis.examples import example_of, picture_of
from gdalab.diagnosis.exceptions import (
    NOTEBOOK_GLOBAL,
    Finding,
    explain_failure,
    explain_stop,
    using_notebook_data,
)
from gdalab.diagnosis.form_differences import form_difference
from gdalab.execution.program import Answer, Program
from gdalab.judging.compare import Verdict, is_out_of_range, size_of
from gdalab.judging.marks import mark_groups
from gdalab.judging.trial import Trial
from gdalab.results import ExerciseResult, GroupResult, Problem, Status

MISSING_RETURN = "missing-return"

_KIND_ORDER = ("ordinary", "edge", "extreme")


def unattempted(exercise: Exercise, answer: Answer) -> ExerciseResult:
    if answer.state == "stub":
        message = f"`{exercise.name}` is not attempted yet."
    else:
        message = f"No function named `{exercise.name}` was found. Was it renamed or deleted?"
    return ExerciseResult(
        exercise.name, 0, exercise.points, "not-attempted", message=message, problem="not-attempted"
    )


def pointing_to_later(result: ExerciseResult, later: str) -> ExerciseResult:
    """For an answer that calls a failing later one, whose mistake its outputs may only echo."""
    message = (
        f"`{result.name}` calls `{later}`, which comes later and does not pass. Fix that first, or"
        " do without it: the grader stands in for earlier exercises only."
    )
    return replace(result, message=message, mistakes=[], example=None, picture=None)


def assess(
    exercise: Exercise, program: Program, trial: Trial, mistake: Diagnosis | None, public: bool
) -> ExerciseResult:
    """The exercise's marks and message.

    Unless the cases are `public`, the result holds nothing that the student's code produced.
    """
    if mistake and _variable_to_blame(exercise, program, is_explained=mistake.is_complete):
        mistake = None  # what it gets right without its arguments earns nothing
    credits = mistake.credits if mistake else {}
    groups = mark_groups(
        exercise, program, trial, lambda failing: min(credits.get(index, 0.0) for index in failing)
    )
    score = round(sum(group.score for group in groups), 2)
    groups = [replace(g, score=round(g.score, 2), max_score=round(g.max_score, 2)) for g in groups]
    result = ExerciseResult(exercise.name, score, exercise.points, "passed", groups=groups)
    if trial.passed:
        return result
    index = _clearest_failure(exercise, trial, mistake)
    if trial.stopped:
        finding = explain_stop(exercise.name, program, trial.stopped)
    elif index is not None and (public or trial.verdicts[index] == "raised"):
        finding = _finding(exercise, program, trial, index, mistake, public)
    else:
        finding = _hidden_finding(exercise, groups, mistake)
    result.status = _status(finding, groups)
    result.problem, result.message = finding.problem, finding.message
    result.mistakes = list(dict.fromkeys([*(mistake.names if mistake else ()), *finding.names]))
    passages = [mistake.explanation if mistake else "", *(g.advice for g in exercise.groups)]
    result.typeset = [text for text in dict.fromkeys(passages) if text and text in result.message]
    if (
        public
        and index is not None
        and finding.problem not in ("not-attempted", "syntax-error", "refused")
    ):
        case, outcome = exercise.cases[index], trial.outcomes[index]
        if not outcome.stop:
            result.example = example_of(exercise, case, outcome)
            result.picture = picture_of(exercise, case, outcome)
    return result


def _status(finding: Finding, groups: list[GroupResult]) -> Status:
    if any(group.passed or group.score for group in groups):
        return "partial"
    return "not-attempted" if finding.problem == "not-attempted" else "failed"


def _clearest_failure(exercise: Exercise, trial: Trial, mistake: Diagnosis | None) -> int | None:
    """The smallest failing case of the tamest kind, preferring one that shows the mistake."""

    def obscurity(index: int) -> tuple[int, ...]:
        case = exercise.cases[index]
        return (
            trial.verdicts[index] != "stopped",
            _KIND_ORDER.index(case.group.kind),
            not _shows(mistake, index),
            size_of([*case.args, *case.kwargs.values()]),
        )

    failing = [index for index, verdict in enumerate(trial.verdicts) if verdict != "right"]
    return min(failing, key=obscurity, default=None)


def _shows(mistake: Diagnosis | None, index: int) -> bool:
    return mistake is not None and index in mistake.credits


def _hidden_finding(
    exercise: Exercise, groups: list[GroupResult], mistake: Diagnosis | None
) -> Finding:
    failed = [group for group, mark in zip(exercise.groups, groups, strict=True) if not mark.passed]
    names = ", ".join(f"“{group.name}”" for group in failed)
    problem: Problem = (
        "unstable" if all(group.kind == "extreme" for group in failed) else "wrong-value"
    )
    why = (mistake.explanation if mistake else "") or failed[0].advice
    return Finding(
        problem, f"`{exercise.name}` fails on the hidden cases of {names}. {why}".strip()
    )


def _finding(
    exercise: Exercise,
    program: Program,
    trial: Trial,
    index: int,
    mistake: Diagnosis | None,
    public: bool,
) -> Finding:
    name, case = exercise.name, exercise.cases[index]
    outcome, verdict = trial.outcomes[index], trial.verdicts[index]
    if outcome.failure:
        # Backticks mark code in a message, and the student's own text must mark nothing.
        failure = replace(outcome.failure, text=outcome.failure.text.replace("`", "'"))
        outcome = replace(
            outcome, failure=failure if public else replace(failure, text="", name="")
        )
        finding = explain_failure(name, program, outcome)
        if finding.problem != "raised":
            return finding
    else:
        finding = _wrong_result(exercise, case, outcome, verdict)
    is_singular = outcome.failure is not None and "LinAlgError" in outcome.failure.types
    is_numerical = (
        verdict in ("not-finite", "wrong-value") or is_out_of_range(outcome) or is_singular
    )
    if case.group.kind == "extreme" and is_numerical:
        message = f"`{name}` is right until the numbers get extreme (“{case.group.name}”). "
        finding = Finding("unstable", message + finding.message.replace(f"`{name}`", "There it", 1))
    if public and (data := _variable_to_blame(exercise, program, is_explained=True)):
        return using_notebook_data(name, data)
    explanation = mistake.explanation if mistake else ""
    if mistake and public:
        explanation = f"{explanation} {mistake.detail}".strip()
    is_here = mistake is not None and (_shows(mistake, index) or not mistake.credits)
    is_here &= finding.problem != "changed-argument"
    if is_here and explanation:
        # The explanation says what is wrong with the values, and says it better.
        lead = "" if finding.problem == "wrong-value" else finding.message
        finding = replace(finding, message=f"{lead} {explanation}".strip())
    if public and not (mistake and is_here and mistake.is_complete):
        finding = _with_clues(finding, exercise, program, case)
    if explanation and not is_here:
        also = f"{finding.message} There is a second mistake. {explanation}"
        return replace(finding, message=also)
    return finding


def _variable_to_blame(exercise: Exercise, program: Program, is_explained: bool) -> str:
    """The variable for which a failure is named `notebook-global`, or "".

    There are two signs: the answer reads the notebook's data, and it reads a variable while it
    ignores an argument. One is enough, but it takes both to overrule another explanation.
    """
    variables = _variables_read_by(exercise, program)
    data = next((name for name in variables if name in program.data), "")
    if variables and program.answers[exercise.name].unused:
        return data if data or is_explained else variables[0]
    return "" if is_explained else data


def _variables_read_by(exercise: Exercise, program: Program) -> list[str]:
    """The notebook variables that the answer reads, but for CONSTANTS and the reference's own."""
    return [
        name
        for name in program.answers[exercise.name].variables
        if (len(name) == 1 or not name.isupper()) and name not in exercise.variables
    ]


def _wrong_result(exercise: Exercise, case: Case, outcome: Outcome, verdict: Verdict) -> Finding:
    name = exercise.name
    if verdict == "not-raised":
        return Finding("wrong-value", f"`{name}` should raise {case.raises} here, but it returns.")
    if verdict == "wrong-type" and outcome.value is None:
        message = f"`{name}` returns None. Is its `return` missing?"
        return Finding("wrong-type", message, (MISSING_RETURN,))
    if verdict == "wrong-type" or verdict == "wrong-shape":
        return Finding(verdict, form_difference(name, outcome.value, case.expected))
    if verdict == "changed-argument":
        parameters: dict[int | str, str] = dict(enumerate(exercise.parameters))
        changed = " and ".join(f"`{parameters.get(key, key)}`" for key in outcome.changed)
        message = (
            f"`{name}` changes its argument {changed}, and so the caller's data. Operators such as"
            " `-=` and assignments to `a[...]` work in place: make a new array instead."
        )
        return Finding("changed-argument", message, (CHANGED_ARGUMENT,))
    what = "inf or NaN" if verdict == "not-finite" else "a wrong value"
    return Finding("wrong-value", f"`{name}` returns {what}.")


def _with_clues(finding: Finding, exercise: Exercise, program: Program, shown: Case) -> Finding:
    """Add what can be said for certain where no mistake accounts for everything."""
    if finding.names:
        return finding
    if blamed := _variable_to_blame(exercise, program, is_explained=False):
        if blamed in program.data:
            return using_notebook_data(exercise.name, blamed)
        unused = program.answers[exercise.name].unused
        clue = (
            f"It reads the notebook variable `{blamed}` and never uses its argument"
            f" `{unused[0]}`. The grader calls it on other data, through the arguments."
        )
        return Finding(finding.problem, f"{finding.message} {clue}", (NOTEBOOK_GLOBAL,))
    clues = [finding.message]
    if shown.group.kind == "edge":
        clues.append(f"It is right on the ordinary cases, and fails on “{shown.group.name}”.")
    if shown.group.kind != "ordinary" or finding.problem == "wrong-value":
        clues.append(shown.group.advice)
    if variables := _variables_read_by(exercise, program):
        clues.append(f"Note that it reads the notebook variable `{variables[0]}`.")
    return replace(finding, message=" ".join(filter(None, clues)))
