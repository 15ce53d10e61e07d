"""Which version of a cell is checked, and when the student is told that the grader differs."""

import pytest

from tests.checks import RIGHT_MIDPOINT, STUB_MIDPOINT, WRONG_MIDPOINT, midpoint

CHECK = 'check("midpoint_threshold")'
KERNEL_ONLY = "lives only in the running kernel"


def passes_quietly(editor):
    return editor.run("check", CHECK).endswith("Passed (6 / 6)")


@pytest.mark.parametrize("sends_ids", [True, False])
def test_unsaved_work_is_checked_and_raises_no_alarm(editor, sends_ids):
    editor.sends_ids = sends_ids
    editor.run("answer", STUB_MIDPOINT)
    editor.save()
    assert "Not attempted" in editor.run("check", CHECK)
    editor.run("answer", RIGHT_MIDPOINT)
    assert passes_quietly(editor)
    editor.save()
    assert passes_quietly(editor)
    editor.run("answer", WRONG_MIDPOINT)
    output = editor.run("check", CHECK)
    assert "wrong value" in output and "Note" not in output
    editor.run("answer", RIGHT_MIDPOINT)
    assert passes_quietly(editor)


def test_an_answer_that_no_longer_compiles_does_not_pass_on_its_old_version(editor):
    editor.run("answer", RIGHT_MIDPOINT)
    editor.run("answer", RIGHT_MIDPOINT + " +")
    output = editor.run("check", CHECK)
    assert "syntax error" in output and KERNEL_ONLY not in output


def test_a_definition_whose_cell_was_deleted_is_flagged(editor):
    editor.run("answer", STUB_MIDPOINT)
    editor.run("scratch", RIGHT_MIDPOINT)
    assert passes_quietly(editor)
    editor.delete("scratch")
    output = editor.run("check", CHECK)
    assert "Not attempted" in output and KERNEL_ONLY in output
    assert KERNEL_ONLY in editor.run("progress", "progress()")


def test_a_helper_that_was_edited_away_is_flagged(editor):
    editor.run("helper", "def centre(z):\n    return z.mean()")
    editor.run("answer", midpoint("return (centre(z[y == 0]) + centre(z[y == 1])) / 2"))
    assert passes_quietly(editor)
    editor.run("helper", "1 + 1")
    output = editor.run("check", CHECK)
    assert "NameError" in output and f"`centre` that you last ran {KERNEL_ONLY}" in output


def test_an_editor_that_reports_no_deletion_is_caught_by_the_saved_file(editor):
    editor.sends_ids = False
    editor.run("answer", RIGHT_MIDPOINT)
    editor.delete("answer")
    editor.save()
    assert KERNEL_ONLY in editor.run("check", CHECK)


def test_a_later_duplicate_that_the_grader_would_take_is_flagged(editor):
    editor.run("answer", WRONG_MIDPOINT)
    editor.run("copy", WRONG_MIDPOINT)
    editor.save()
    editor.run("answer", RIGHT_MIDPOINT)
    assert "grader will take the one in cell 3 of my work.ipynb" in editor.run("check", CHECK)
    editor.delete("copy")
    assert passes_quietly(editor)


def test_an_edit_that_was_saved_but_not_run_is_flagged(editor):
    editor.run("answer", RIGHT_MIDPOINT)
    editor.cells["answer"] = WRONG_MIDPOINT
    editor.save()
    assert "has changed since it was run" in editor.run("check", CHECK)


def test_after_a_restart_saved_answers_count_but_must_be_run_to_be_drawn(editor):
    editor.run("answer", RIGHT_MIDPOINT)
    editor.save()
    editor.restart()
    editor.run("setup")
    assert "1 of 9 exercises pass" in editor.run("progress", "progress()")
    assert "its saved version was checked" in editor.run("check", CHECK)
    assert editor.run("draw", 'ready("midpoint_threshold")').endswith(
        "run the cell with your `midpoint_threshold`. False"
    )


def test_a_notebook_variable_in_place_of_an_argument_is_flagged(editor):
    editor.run("data", "classes_seen = np.array([0, 1])")
    editor.run(
        "answer", midpoint("return (z[classes_seen == 0].mean() + z[classes_seen == 1].mean()) / 2")
    )
    assert "notebook variable `classes_seen`" in editor.run("check", CHECK)
