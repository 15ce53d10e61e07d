"""Which of a student's attempts counts, and for how much."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

# In Python 3.11 the one in functools holds a lock that all instances share. Totals take the class's
# lock, so it would deadlock with a thread that has that one and asks for any other grade.
from werkzeug.utils import cached_property

from gdakit.authoring.questions import Question
from gdakit.grading.record import Record
from gdakit.lms.lti.attempts import Attempt
from gdakit.lms.lti.links import Link
from gdakit.lms.lti.students import Student
from gdakit.lms.lti.terms import IGNORED, LEFT_TO_LMS, terms_of
from gdakit.lms.lti.times import duration_text, utc_text
from gdakit.marking.total import Total, answer_to
from gdakit.support.tables import format_number

DISCOUNTED = "The instructor discounted it."
AFTER_CLOSING = "It came after the closing time."
LATE = "It is late, and late work does not count."
HELD = "It is more days late than the first upload, so Canvas's penalty could lower the grade."


@dataclass(frozen=True, eq=False)
class RuledAttempt:
    """An attempt with its student's terms applied. If it cannot count, `bar` says why.

    `outline` is its result without exercises or text, and has the late penalty in its identity.
    """

    attempt: Attempt
    outline: Record
    seconds_late: float
    bar: str
    total_of: Callable[[Record], Total]

    @cached_property
    def total(self) -> Total:
        return self.total_of(self.outline)

    @property
    def share(self) -> float:
        """The total as a fraction of the maximum, or 0 while the total is incomplete."""
        return (self.total.score or 0) / self.total.max_score


class Grade:
    """One student's attempts, oldest first, and the choice of the one that counts.

    The grade is the highest complete total of any attempt, and markers are given every attempt that
    could beat it (`for_markers`), so a new upload can never lower it. `total_of` is called only
    for the totals that are needed.
    """

    def __init__(
        self,
        link: Link,
        student: Student,
        questions: Sequence[Question],
        total_of: Callable[[Record], Total],
    ) -> None:
        self.link, self.student, self.terms = link, student, terms_of(link, student)
        self._points = {question.id: question.points for question in questions}
        self.attempts = [
            RuledAttempt(
                attempt,
                self._outline(attempt),
                self.terms.seconds_late(attempt.uploaded),
                DISCOUNTED if attempt.discounted else self.bar_at(attempt.uploaded),
                total_of,
            )
            for attempt in student.attempts
        ]

    @cached_property
    def candidates(self) -> list[RuledAttempt]:
        """The attempts that may count: those that have a score and are not barred.

        If none has a score, it is the latest finished one that is not barred, which a marker can
        give a score.
        """
        allowed = [a for a in self.attempts if not a.bar and not a.attempt.waiting]
        return [a for a in allowed if a.attempt.score is not None] or allowed[-1:]

    @cached_property
    def for_markers(self) -> list[RuledAttempt]:
        """The attempts whose written answers are at the marking desk.

        The first is the one that can earn most. Once it is marked, the next that could still beat
        it is added, and so on. An attempt's own marks never take it off the list, so it does not
        vanish while someone is marking it.
        """
        chosen = self._in_marking_order[:1]
        for ruled in self._in_marking_order[1:]:
            if chosen[-1].total.score is None:
                break
            if _highest_share(ruled, chosen) > max(each.share for each in chosen) + 1e-9:
                chosen.append(ruled)
        return chosen

    @property
    def for_marking(self) -> RuledAttempt | None:
        """The attempt that markers were given last. No other of theirs can still await marks."""
        return self.for_markers[-1] if self.for_markers else None

    @cached_property
    def best(self) -> RuledAttempt | None:
        """The attempt whose total is the grade so far, or None if no total is complete. It goes by:

        1. The highest share of the points.
        2. In a tie, the one that markers are given first.
        """
        complete = [a for a in self._in_marking_order if a.total.score is not None]
        return max(complete, key=lambda a: a.share, default=None)

    @property
    def awaits_marks(self) -> bool:
        marked = self.for_marking
        return (
            marked is not None and marked.attempt.score is not None and marked.total.score is None
        )

    @property
    def counting(self) -> RuledAttempt | None:
        """The attempt that represents the student in the report and the download."""
        return self.for_marking if self.awaits_marks else self.best or self.for_marking

    @property
    def is_undecided(self) -> bool:
        """Whether marks that are still to come will decide which attempt counts."""
        marked = self.for_marking
        if marked is None or not self.awaits_marks:
            return False
        total = marked.total
        least = (total.base or 0) + total.added + sum(m.points or 0 for m in total.written)
        return any(
            _highest_share(other, [marked]) > least / total.max_score + 1e-9
            for other in self.candidates
            if other is not marked
        )

    @property
    def has_better_late_work(self) -> bool:
        """Whether an attempt barred as late has a higher autograded score than all candidates."""
        counted = max((a.attempt.share or 0 for a in self.candidates), default=0)
        return any(
            a.bar in (LATE, HELD) and (a.attempt.share or 0) > counted for a in self.attempts
        )

    def bar_at(self, moment: float) -> str:
        """Why an upload at that time cannot count, or "" if it can.

        The tool cannot see the LMS's late policy, so it cannot tell whether a higher score would
        survive a longer delay. Under that policy, work counts only if it is no more days late than
        the student's first attempt.

        A closing time from the LMS only stops new uploads. Canvas keeps the work that it has when
        its "Until" date is moved, and nobody could be asked here before the grade was withdrawn.
        """
        terms = self.terms
        if terms.is_closed(moment) and not self.student.lms_closes:
            return AFTER_CLOSING
        if terms.late_kind == IGNORED and terms.seconds_late(moment):
            return LATE
        first = next((a.uploaded for a in self.student.attempts if a.is_used), moment)
        is_later = terms.units_late(moment, "day") > terms.units_late(first, "day")
        return HELD if terms.late_kind == LEFT_TO_LMS and is_later else ""

    def ruled(self, attempt: int) -> RuledAttempt:
        return next(each for each in self.attempts if each.attempt.id == attempt)

    @cached_property
    def _in_marking_order(self) -> list[RuledAttempt]:
        """The candidates by what they earn with full written marks, and of equals latest first."""
        return sorted(self.candidates, key=self._share_with_full_marks)[::-1]

    def _share_with_full_marks(self, ruled: RuledAttempt) -> float:
        record = ruled.outline
        written = sum(
            self._points.get(a.question, 0) for a in record.written if a.state == "written"
        )
        earned = (record.score or 0) + written - record.identity.penalty
        return round(earned / self._max_score(record.max_score), 9)

    def _max_score(self, autograded: float) -> float:
        return autograded + sum(self._points.values()) or 1

    def _outline(self, attempt: Attempt) -> Record:
        late = self.terms.seconds_late(attempt.uploaded)
        lost = self.terms.percent_lost(attempt.uploaded)
        identity = replace(
            self.student.identity,
            late=late > 0,
            submitted_at=utc_text(attempt.uploaded),
            penalty=round(lost / 100 * self._max_score(attempt.max_score or 0), 2),
            penalty_reason=f"{duration_text(late)} late: {format_number(lost)}%" if lost else "",
        )
        return Record(
            student=self.student.label,
            assignment=self.link.assignment,
            score=attempt.score,
            max_score=attempt.max_score or 0,
            reason=attempt.reason,
            identity=identity,
            written=attempt.written,
        )


def _highest_share(ruled: RuledAttempt, marked: Sequence[RuledAttempt]) -> float:
    """The most that an attempt can earn, given the marks of answers shared with `marked`."""
    total = ruled.total
    known = {(a.question, a.digest) for other in marked for a in other.outline.written}
    points = (total.base or 0) + total.added
    for mark in total.written:
        answer = answer_to(ruled.outline, mark.question.id)
        is_settled = answer.state == "blank" or (answer.question, answer.digest) in known
        points += (mark.points or 0) if is_settled else mark.question.points
    return points / total.max_score
