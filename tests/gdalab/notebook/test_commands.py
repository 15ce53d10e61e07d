"""What a student sees from begin, check, hint, ready, progress and slider."""

import subprocess
import sys

import pytest

from tests.checks import (
    RIGHT_MIDPOINT,
    SETUP,
    UNBIASED_SCATTER,
    WRONG_MIDPOINT,
    midpoint,
    right,
    write_checks,
)

DRAW = 'if ready("midpoint_threshold"):\n    print("drawn")\n    {}'


def test_check_shows_a_card_with_a_plain_twin_and_no_value(editor):
    editor.run("answer", UNBIASED_SCATTER)
    text = editor.run("check", "check(within_scatter)")
    (output,) = editor.outputs
    assert "Partly right" in text and "Expected" in text
    assert "Partly right" in output["data"]["text/html"]


def test_misuse_gets_one_line_of_advice(editor):
    assert editor.execute('check("shrnk")').endswith("Did you mean 'shrink'?")
    assert "There are: within_scatter, " in editor.execute('hint("zzz")')
    assert editor.execute("check(3)").startswith("Give the name of an exercise in quotes")
    assert editor.execute('hint("shrink", 0)').startswith("A hint's step is 1, 2, 3 or 4")
    assert "Did you mean 'fisher'?" in editor.execute('begin("Fischer")')
    assert editor.status == "error"


def test_check_works_without_begin(blank):
    blank.run("answer", RIGHT_MIDPOINT)
    assert "Passed" in blank.execute('from gdalab import check\ncheck("midpoint_threshold")')


def test_checks_are_found_through_gdakit_when_none_lie_beside(blank, tmp_path):
    course = tmp_path / "course"
    for folder in ("source", "autograder/suites"):
        (course / folder).mkdir(parents=True)
    write_checks(course / "assignments" / "fisher", "fisher")
    blank.path = course / "source" / "work.ipynb"
    for calls in (SETUP, "from gdalab import check"):
        blank.restart()
        blank.run("answer", RIGHT_MIDPOINT)
        assert "Passed" in blank.execute(f'{calls}\ncheck("midpoint_threshold")')


SLIPPED_MIDPOINT = """\
def midpoint_threshold(z, y):
    low, high = z[y == 0].mean(), z[y == 1].mean()
    return low + high / 2"""


def test_the_verdict_is_shown_first_and_then_the_line(editor):
    editor.run("answer", SLIPPED_MIDPOINT)
    shown = editor.execute('check("midpoint_threshold")')
    assert "Line 3: Only `high` is divided by `2`. > return low + high / 2" in shown
    (first,) = (output["data"]["text/plain"] for output in editor.replaced)
    assert "midpoint_threshold: Failed" in first and "Line 3" not in first


def test_only_the_last_hint_shows_the_repaired_line(editor):
    editor.run("answer", SLIPPED_MIDPOINT)
    seen = [editor.execute('hint("midpoint_threshold")') for _ in range(4)]
    seen.append(editor.execute('check("midpoint_threshold")'))
    assert ["(low + high) / 2" in text for text in seen] == [False, False, False, True, False]


def test_the_last_hint_says_which_earlier_exercise_an_answer_waits_for(editor):
    editor.run("answer", "def fisher_direction(X, y, *a, **k): return within_scatter(X, y)")
    shown = editor.execute('hint("fisher_direction", 4)')
    assert "`within_scatter`" in shown and "no small repair" not in shown


def test_a_graded_release_has_no_hint_with_the_repaired_line(editor):
    editor.run("answer", SLIPPED_MIDPOINT)
    checks = "gdalab.notebook.commands._session().checks()"
    editor.execute(f"import gdalab; {checks}.exercises['midpoint_threshold'].hints.pop()")
    shown = editor.execute('hint("midpoint_threshold", 4)')
    assert shown == "*This is a graded release, so the hints stop at the formula.*"


def test_hints_come_one_step_at_a_time(editor):
    seen = [editor.execute('hint("shrink")') for _ in range(4)]
    assert [text.count("**Hint") for text in seen] == [1, 2, 3, 3]
    assert "np." not in seen[1] and "np." in seen[2]
    assert editor.execute('hint("shrink", 2)').startswith("**Hint 2 of 3")
    assert "text/markdown" in editor.outputs[0]["data"]


def test_ready_says_what_is_left_and_lets_wrong_values_be_drawn(editor):
    draw = DRAW.format("pass")
    assert editor.execute(draw).endswith("write `midpoint_threshold`.")
    editor.run("answer", midpoint("return z"))
    assert "fix `midpoint_threshold` (wrong shape" in editor.execute(draw)
    editor.run("answer", WRONG_MIDPOINT)
    assert editor.execute(draw).endswith("does not pass yet. drawn")
    editor.run("answer", RIGHT_MIDPOINT)
    assert editor.execute(draw) == "drawn"
    editor.run("scratch", "midpoint_threshold = 0.5")
    assert editor.execute(draw).endswith("run the cell with your `midpoint_threshold`.")


def test_ready_points_to_the_earlier_exercise(editor):
    for name in ("within_scatter", "normalize_direction", "fisher_direction"):
        editor.run(name, right(name))
    assert editor.execute('ready("fisher_direction")').endswith("write `shrink`. False")


def test_a_cell_upset_by_a_wrong_answer_ends_in_a_sentence(editor):
    editor.run("answer", WRONG_MIDPOINT)
    text = editor.execute(DRAW.format("1 / 0"))
    assert "could not finish (ZeroDivisionError" in text and editor.status == "ok"
    assert "Traceback" in editor.execute("1 / 0")
    editor.run("answer", RIGHT_MIDPOINT)
    assert "Traceback" in editor.execute(DRAW.format("1 / 0")) and editor.status == "error"


def test_a_cell_waits_for_an_answer_that_the_kernels_state_has_broken(editor):
    editor.run("answer", midpoint("return sum([z[y == k].mean() for k in (0, 1)]) / 2"))
    editor.run("scratch", "sum = 3")
    assert "fix `midpoint_threshold` (raised an error" in editor.execute(DRAW.format("pass"))
    assert "`sum` now holds a value" in editor.execute('check("midpoint_threshold")')


def test_a_slider_shows_a_still_picture_and_explains_one_that_fails(editor):
    editor.execute(
        "import ipywidgets, matplotlib.pyplot as plt\n"
        "made = []\n"
        "ipywidgets.Widget.on_widget_constructed(made.append)\n"
        "slider(lambda x: plt.figure(figsize=(1, 1 / x)), 'x', 0, 2, 1, 1)"
    )
    assert "image/png" in editor.outputs[0]["data"]
    editor.execute("picture, control, _ = next(w.children for w in made if hasattr(w, 'children'))")
    editor.execute("control.value = 0")
    assert "no picture for x = 0 (ZeroDivisionError" in editor.execute("print(picture.value)")


def test_a_notebook_exported_to_a_script_checks_itself(tmp_path):
    write_checks(tmp_path, "fisher")
    (tmp_path / "work.py").write_text(f'{SETUP}\n{RIGHT_MIDPOINT}\ncheck("midpoint_threshold")')
    run = subprocess.run([sys.executable, "work.py"], cwd=tmp_path, capture_output=True)
    assert b"midpoint_threshold: Passed" in run.stdout and not run.stderr


@pytest.mark.parametrize("is_on", [False, True])
def test_check_leaves_garbage_collection_as_it_was_even_after_an_error(editor, is_on):
    editor.execute(f"import gc; gc.{'enable' if is_on else 'disable'}()")
    editor.execute('check("no such exercise")')
    assert editor.status == "error"
    assert editor.execute("print(gc.isenabled()); gc.enable()") == str(is_on)
