"""`grades.csv`, and the rule that turns an autograded score and adjustments into a grade."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from gdakit.files import write_atomically
from gdakit.outputs.adjustments import NEW_SCORE, Adjustment
from gdakit.outputs.records import Record
from gdakit.tables import Dialect, as_text_cell, format_number

_COLUMNS = (
    "student", "score", "max_score", "autograded", "adjustment", "lms_id", "name", "late", "reason"
)  # fmt: skip


def final_score(score: float | None, adjustments: Sequence[Adjustment]) -> float | None:
    """The score with its adjustments, never below 0.

    Work without a score keeps none until a row gives it a new score. Otherwise a late penalty or
    the mark for one written answer would pass for the grade of the whole assignment.
    """
    score = next((row.points for row in adjustments if row.is_new_score), score)
    if score is None:
        return None
    return max(0.0, round(score + _added(adjustments), 6))


def why_no_score(record: Record, adjustments: Sequence[Adjustment]) -> str:
    """The record's reason, and what to do about adjustments that have no score to add to."""
    if adjustments and final_score(record.score, adjustments) is None:
        advice = f'Adjustments count once there is a row with the reason "{NEW_SCORE}".'
        return f"{record.reason} {advice}".strip()
    return record.reason


def grades_path(out: Path) -> Path:
    return out / "grades.csv"


def write_grades(
    out: Path, records: Iterable[Record], adjustments: Mapping[str, Sequence[Adjustment]]
) -> None:
    students = [
        (
            _summary(record, adjustments.get(record.student, ())),
            {e.name: e.score for e in record.exercises if record.score is not None},
        )
        for record in records
    ]
    exercises = list(dict.fromkeys(name for _, scores in students for name in scores))
    rows = [[*_COLUMNS, *map(as_text_cell, exercises)]]
    rows += [[*cells, *(_cell(scores.get(e)) for e in exercises)] for cells, scores in students]
    # Excel garbles accented names without the byte-order mark, and some scripts trip over it.
    needs_bom = not all(cell.isascii() for row in rows for cell in row)
    write_atomically(grades_path(out), Dialect(bom=needs_bom).encode(rows))


def _summary(record: Record, adjustments: Sequence[Adjustment]) -> list[str]:
    score = final_score(record.score, adjustments)
    change = _added(adjustments) if adjustments else None
    if score is not None and any(row.is_new_score for row in adjustments):
        change = score - (record.score or 0)
    return [
        as_text_cell(record.student),
        *map(_cell, (score, record.max_score, record.score, change)),
        as_text_cell(record.identity.id),
        as_text_cell(record.identity.name),
        "yes" if record.identity.late else "",
        as_text_cell(why_no_score(record, adjustments)),
    ]


def _added(adjustments: Sequence[Adjustment]) -> float:
    return sum(row.points for row in adjustments if not row.is_new_score)


def _cell(number: float | None) -> str:
    return "" if number is None else format_number(number)
