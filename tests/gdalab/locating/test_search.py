"""What a local check says of the line at fault."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from gdalab.cases import Case, Exercise, Group, Mistake
from gdalab.checkfile import Checks
from gdalab.checking.notebook_runs import NotebookRuns
from gdalab.diagnosis.named import trace_of
from gdalab.display import exercise_html
from gdalab.execution.calling import run_case
from gdalab.execution.cells import Cell
from gdalab.execution.program import Layout
from gdalab.execution.reading import read_program
from gdalab.guests.connection import Stopped
from gdalab.guests.replies import findings_in
from gdalab.local.checker import checking
from gdalab.local.launchers import new_launcher
from gdalab.locating.intermediates import fingerprint, telling_case

GROUP = Group("signals", "ordinary", 1)
SIGNALS = [np.random.default_rng(n).normal(size=n) for n in (4, 5, 7, 9)]
# An exercise that the kit has never seen, with no catalogue: the root mean square of the steps.
ROUGHNESS = Exercise(
    "roughness",
    10,
    ["x"],
    [GROUP],
    [Case(GROUP, (x,), {}, float(np.sqrt(np.mean(np.diff(x) ** 2)))) for x in SIGNALS],
)


@pytest.fixture(scope="module")
def check():
    """Returns the result of these cells, and the repaired lines."""

    def run(*cells, exercise=ROUGHNESS):
        checks = Checks("signals", Layout(["roughness"], []), {"roughness": exercise})
        program = read_program([Cell("import numpy as np"), *map(Cell, cells)], checks.layout)
        with checking(checks, NotebookRuns(launcher, program)) as checker:
            return checker.located("roughness"), [c for _, c in checker.repairs("roughness")]

    with closing(new_launcher()) as launcher:
        yield run


def answer(*lines):
    return "def roughness(x):\n" + "\n".join(f"    {line}" for line in lines)


def test_a_slip_is_marked_in_a_new_exercise(check):
    result, repairs = check(answer("d = x[1:]+x[:-1]  # <b>", "return np.sqrt(np.mean(d ** 2))"))
    (fault,) = result.faults
    assert (fault.cell, fault.line, fault.code) == (2, 2, "d = x[1:]+x[:-1]  # <b>")
    assert fault.message == "`x[:-1]` is added here, which gives it the wrong sign."
    assert "d = <mark>x[1:]+x[:-1]</mark>  # &lt;b&gt;" in exercise_html(result)
    assert repairs == ["d = x[1:] - x[:-1]"]


def test_code_is_quoted_and_marked_as_it_was_typed(check):
    result, _ = check(answer("return np.sqrt(np.mean(np.diff(x) ** 2) + 1e-5)"))
    assert result.faults[0].message == "The term `1e-5` does not belong here."
    assert "<mark>np.mean(np.diff(x) ** 2) + 1e-5</mark>" in exercise_html(result)
    lines = ["n, d = len(x), np.diff(x)", "k = len(d)", "return np.sqrt(np.sum(d ** 2) / n)"]
    assert "/ <mark>n</mark>)" in exercise_html(check(answer(*lines))[0])


def test_a_second_fault_does_not_quote_the_first_ones_repair(check):
    result, _ = check(answer("return np.sqrt(np.sum((x[1:] + x[:-1]) ** 2))"))
    said = " ".join(fault.message for fault in result.faults)
    assert len(result.faults) == 2 and "x[1:] - x[:-1]" not in said and "mean" not in said


def test_a_right_answer_has_no_fault(check):
    result, repairs = check(answer("return np.sqrt(np.mean(np.diff(x) ** 2))"))
    assert (result.status, result.faults, repairs) == ("passed", [], [])


def test_two_faults_are_two(check):
    result, _ = check(answer("d = x[1:] + x[:-1]", "power = np.sum(d ** 2)", "return power ** 0.5"))
    assert [fault.line for fault in result.faults] == [2, 3]
    assert "Fault 2 of 2, line 3:" in exercise_html(result)


@pytest.mark.parametrize(
    ("helper", "line"),
    [
        ("def rms(v):\n    'Of a vector.'\n    return np.sqrt(np.mean(v * 2))", 3),
        ("\nrms = lambda v: np.sqrt(np.mean(v * 2))", 2),
        (
            "def make(f):\n    def rms(v):\n        return f(np.mean(v * 2))\n"
            "    return rms\nrms = make(np.sqrt)",
            3,
        ),
        ("def rms(v):\n    return np.sqrt(\n        np.mean(v * 2)\n    )", 3),
    ],
)
def test_a_fault_is_found_inside_a_helper(check, helper, line):
    (fault,) = check(helper, answer("return rms(np.diff(x))"))[0].faults
    assert (fault.cell, fault.place, fault.part) == (
        2,
        f"line {line}, in `rms`",
        "v * 2",
    )


def test_an_error_far_from_its_cause_names_the_call_and_marks_the_cause(check):
    helper = "def rms(v):\n    return np.sqrt(v @ v / len(v))"
    result, _ = check(helper, answer("d = x[1] - x[:-1][0]", "return rms(d)"))
    assert "at line 3 of its cell, `return rms(d)`, inside `rms` (line 2 of" in result.message
    result, _ = check(helper, answer("d = np.diff(x).sum()", "e = d.copy()", "return rms(e)"))
    assert [(fault.cell, fault.line) for fault in result.faults] == [(3, 2)]


def test_it_says_so_when_another_line_would_do_as_well(check):
    lines = ["a = x[1:]", "b = -x[:-1]", "d = a - b", "return np.sqrt(np.mean(d ** 2))"]
    (fault,) = check(answer(*lines))[0].faults
    assert fault.line == 3 and "A change to line 4 would do as well" in fault.message


@pytest.mark.parametrize(
    ("last", "said"),
    [
        ("return np.sqrt(np.mean(d ** 2)) * UNIT", "`UNIT` is not defined."),
        ("return math.sqrt(np.mean(d ** 2))", "`math` is not imported."),
        ("return np.sqrt(np.mean(dd ** 2))", "`dd` is not defined."),
    ],
)
def test_an_undefined_name_is_the_only_fault(check, last, said):
    (fault,) = check(answer("d = np.diff(x)", last))[0].faults
    assert fault.line == 3 and fault.message.startswith(said)


def test_a_builtin_that_an_import_replaced_is_named(check):
    source = answer("return sqrt(sum(d * d for d in diff(x)) / (len(x) - 1))")
    (fault,) = check("from numpy import *", source)[0].faults
    assert fault.message.startswith("`sum` is not Python's own function here.")


def test_edits_that_loop_for_ever_are_passed_over(check):
    lines = [
        "i, total = 1, 0.0",
        "while i != len(x):",
        "    total += (x[i % len(x)] - x[i % len(x) - 1]) ** 2",
    ]
    result, repairs = check(answer(*lines, "    i += 1", "return np.sqrt(total / len(x))"))
    assert [fault.line for fault in result.faults] == [6]
    assert repairs == ["return np.sqrt(total / (len(x) - 1))"]


def test_without_a_repair_it_says_what_is_right_so_far(check):
    source = answer("steps = np.diff(x)", "first = steps[0]", "return float(np.cosh(first))")
    stored = [fingerprint(np.diff(telling_case(ROUGHNESS).args[0]))]
    (fault,) = check(source, exercise=replace(ROUGHNESS, intermediates=stored))[0].faults
    assert (fault.line, fault.code, fault.mistake) == (None, "", None)
    assert "`steps` (line 2) holds a value that a right answer also computes" in fault.message
    assert "steps" not in check(source)[0].faults[0].message


def test_the_only_line_without_a_right_value_is_marked(check):
    source = answer("steps = np.diff(x)", "return float(np.cosh(steps[0]))")
    stored = [fingerprint(np.diff(telling_case(ROUGHNESS).args[0]))]
    result, repairs = check(source, exercise=replace(ROUGHNESS, intermediates=stored))
    assert ([fault.line for fault in result.faults], repairs) == ([3], [])
    assert check(source)[0].faults[0].line is None


def test_a_test_that_refuses_valid_input_is_marked(check):
    guard = ["if x.ndim:", "    raise ValueError('not a signal')"]
    (fault,) = check(answer(*guard, "return float(np.cosh(x[0]))"))[0].faults
    assert (fault.line, fault.message) == (2, "This test refuses some input that is valid.")


def test_a_missing_term_is_built_from_the_variables_at_hand(check):
    lines = ["a, b = x[1:], x[:-1]", "total = a @ a - 2 * a @ b", "n = len(a)"]
    result, repairs = check(answer(*lines, "return np.sqrt(abs(total) / n)"))
    assert [(fault.line, "lacks a term." in fault.message) for fault in result.faults] == [
        (3, True)
    ]
    assert "b @ b" in repairs[0]


def test_two_slips_in_an_interval_are_not_blamed_on_right_lines(check):
    def quantile(p, df):
        return p * (2 + 3 / df + df**-2)

    widths = [quantile(0.975, len(x) - 1) * x.std(ddof=1) / len(x) ** 0.5 for x in SIGNALS]
    cases = [Case(GROUP, (x,), {}, float(w)) for x, w in zip(SIGNALS, widths, strict=True)]
    helper = "ppf = eval('lambda p, df: p * (2 + 3 / df + df**-2)')"  # as a library's: unsearched
    lines = ["n = len(x)", "s = x.std()", "t = ppf(0.975, n)", "se = s / np.sqrt(n)"]
    result, _ = check(
        helper, answer(*lines, "return t * se"), exercise=replace(ROUGHNESS, cases=cases)
    )
    assert [fault.line for fault in result.faults] == [3, 4], result.faults


def with_a_mistake(*places, wrong=lambda x: float(np.ptp(x))):
    """`roughness` with a known mistake, by default one that no small edit mends."""
    traces = [trace_of(case, run_case(wrong, case)) for case in ROUGHNESS.cases]
    known = Mistake("known", "That is not it.", 0, traces, places=places)
    return replace(ROUGHNESS, mistakes=[known])


RANGE = answer("top = x.max()", "width = top - x.min()", "return float(width)")


def test_a_known_mistake_without_a_repair_is_shown_at_its_usual_place(check):
    result, repairs = check(RANGE, exercise=with_a_mistake(r"ptp\(", r" - .*min\(", "return"))
    assert [(fault.line, fault.mistake) for fault in result.faults] == [(3, "known")]
    assert "usually made on a line like this one" in result.faults[0].message and not repairs


@pytest.mark.parametrize("places", [(), (r"ptp\(",), (r"max\(|min\(",), ("roughness",)])
def test_no_line_is_given_unless_one_line_is_the_usual_place(check, places):
    (fault,) = check(RANGE, exercise=with_a_mistake(*places))[0].faults
    assert (fault.line, fault.mistake) == (None, "known")


def test_lines_that_tie_are_quoted_and_neither_is_marked_if_the_mistake_is_named(check):
    def sums(x):
        return float(np.sqrt(np.mean((x[1:] + x[:-1]) ** 2)))

    source = answer("a = x[1:]", "b = -x[:-1]", "d = a - b", "return np.sqrt(np.mean(d ** 2))")
    result, repairs = check(source, exercise=with_a_mistake(wrong=sums))
    (fault,) = result.faults
    assert (fault.line, fault.code, fault.mistake) == (None, "", "known")
    assert "line 3 (`b = -x[:-1]`) or line 4 (`d = a - b`)" in fault.message
    assert repairs == ["b = x[:-1]"]
    (fault,) = check(source, exercise=with_a_mistake(r"= -", wrong=sums))[0].faults
    assert fault.line == 3


def test_a_usual_place_is_marked_inside_a_long_statement(check):
    source = answer("return float(  # `wide`", "    x.max() - x.min()", ")")
    (fault,) = check(source, exercise=with_a_mistake(r"min\("))[0].faults
    assert (fault.line, fault.part) == (3, "x.min()")


def test_a_special_case_that_did_not_arise_is_not_the_line_left(check):
    source = answer("if len(x) < 2:", "    return 0.0", "d = np.diff(x)", "return np.cosh(d[0])")
    stored = [fingerprint(np.diff(telling_case(ROUGHNESS).args[0]))]
    (fault,) = check(source, exercise=replace(ROUGHNESS, intermediates=stored))[0].faults
    assert fault.line == 5


def test_digits_that_are_lost_in_a_subtraction_are_blamed_on_it(check):
    far = Group("far from 0", "edge", 1)
    cases = [
        Case(group, (x + shift,), {}, float(np.var(x + shift)))
        for group, shift in ((GROUP, 0), (far, 1e7))
        for x in SIGNALS
    ]
    lines = ["mean = x.mean()", "squares = np.mean(x ** 2)", "return squares - mean ** 2"]
    exercise = replace(ROUGHNESS, groups=[GROUP, far], cases=cases)
    (fault,) = check(answer(*lines), exercise=exercise)[0].faults
    assert fault.line == 4 and "loses their digits" in fault.message


def test_a_wrong_guard_is_found_beside_a_fault_that_no_edit_mends(check):
    edge = Group("no signal", "edge", 1)
    cases = [*ROUGHNESS.cases, Case(edge, (np.zeros(0),), {}, None, raises="ValueError")]
    guard = ["if len(x) == 0:", "    return ValueError('empty')"]
    exercise = replace(ROUGHNESS, groups=[GROUP, edge], cases=cases)
    (fault,) = check(answer(*guard, "return float(np.cosh(x[0]))"), exercise=exercise)[0].faults
    assert fault.line == 3 and "No small change here is enough for “signals”" in fault.message


SPOT = {
    "line": 1,
    "message": "m",
    "snippet": "",
    "repaired": "",
    "repeated": [],
    "rivals": [],
    "alone": [],
}


@pytest.mark.parametrize(
    "change",
    [
        {"line": 3},
        {"line": -1},
        {"line": "1"},
        {"message": 5},
        {"rivals": [9]},
        {"alone": [{}]},
        {"alone": [1, 2]},
    ],
)
def test_a_malformed_reply_is_refused(change):
    reply = {"spots": [SPOT], "halves": [], "right": [], "left": []}
    assert findings_in(reply, lines=3, cases=2).spots[0].line == 1
    with pytest.raises(Stopped):
        findings_in(reply | {"spots": [SPOT | change]}, lines=3, cases=2)
