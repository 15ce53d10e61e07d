"""Finding the written answers among a student's cells, with or without nbgrader's labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from gdakit.authoring.nbgrader_labels import id_of
from gdakit.authoring.questions import (
    as_handed_out,
    asking_cells,
    is_written,
    read_questions,
    without_points,
)
from gdakit.support.caching import cached_if_short
from gdalab.execution.cells import Cell

# Text this short, above the first question, is a name or a date.
_LONGEST_NAME_TAG = 100
# A cell can hold a hundred megabytes, and its beginning is enough to place it.
_MOST_COMPARED = 50_000
_FEWEST_WORDS_TO_RECOGNISE = 15


@dataclass
class SortedCells:
    """A notebook's cells, sorted by what they answer. Cells are given by index.

    - `written`: for each question, the (index, student's text) of each cell of its answer.
    - `blank`: the questions that were certainly not answered.
    - `others`: the cells that were added or changed under no question.
    - `stray`: the cells among `others` that could be a misplaced answer.
    - `exercises`: the cells that answer a coding exercise.
    """

    written: dict[str, list[tuple[int, str]]] = field(default_factory=lambda: defaultdict(list))
    blank: set[str] = field(default_factory=set)
    others: list[int] = field(default_factory=list)
    stray: list[int] = field(default_factory=list)
    exercises: list[int] = field(default_factory=list)


class CellSorter:
    """Assigns a student's cells to the master's written questions.

    An answer consists of its labelled cell, and of everything new between its question and the next
    cell of the handout.
    """

    def __init__(self, master: Any, exercises: Collection[str]) -> None:
        pairs = asking_cells(master)
        self._exercises = set(exercises)
        self._definition = re.compile(rf"^def +(?:{'|'.join(map(re.escape, exercises))})\(", re.M)
        self._stubs = {id_of(c): _plain(as_handed_out(c)) for c, _ in pairs if is_written(c)}
        self._prompts = {
            id_of(cell): text
            for cell, asking in pairs
            if asking is not None and (text := without_points(as_handed_out(asking)).strip())
        }
        self._plain_prompts = {label: _plain(text) for label, text in self._prompts.items()}
        self._first_lines = {label: _first_line(text) for label, text in self._prompts.items()}
        self._titles = {question.id: question.title for question in read_questions(master)}
        supplied = (cell for cell in master.cells if not is_written(cell))
        self._supplied = {_plain(as_handed_out(cell)) for cell in supplied}
        self._supplied_words = [set(text.split()) for text in self._supplied]

    def sort(self, cells: Sequence[Cell], with_pictures: Collection[int] = ()) -> SortedCells:
        """Sort one notebook's cells. `with_pictures` are the indices of cells with a picture."""
        found, labels = SortedCells(), Counter(cell.grade_id for cell in cells)
        question, is_past_a_question, untouched = "", False, set()
        for index, cell in enumerate(cells):
            text, plain = cell.source.strip(), _plain(cell.source[:_MOST_COMPARED])
            if cell.grade_id in self._exercises or self._definition.search(text[:_MOST_COMPARED]):
                question = ""
                found.exercises += [index] if text else []
                continue
            if asked := self._asked_by(text[:_MOST_COMPARED], plain):
                question, text = asked, self._typed_into(asked, text, plain)
            elif text and (
                plain in self._supplied or (not cell.is_code and self._is_reworded(plain))
            ):
                question = text = ""
            elif cell.grade_id in self._stubs:
                # A cell pasted under another question carries the first one's label.
                is_copy = question and labels[cell.grade_id] > 1
                question = question if is_copy else cell.grade_id
                if not text:
                    untouched.add(question)
            is_past_a_question |= bool(question)
            if question and plain == self._stubs.get(question) and len(text) < _MOST_COMPARED:
                untouched.add(question)
                text = ""
            if question and (text or index in with_pictures):
                found.written[question].append((index, text))
            elif index in with_pictures or (text and plain not in self._stubs.values()):
                found.others.append(index)
                is_name_tag = not is_past_a_question and len(text) < _LONGEST_NAME_TAG
                if index in with_pictures or not (cell.is_code or is_name_tag):
                    found.stray.append(index)
        # Text that belongs nowhere may be the answer, so then a person decides.
        found.blank = set() if found.stray else untouched - set(found.written)
        return found

    def _asked_by(self, text: str, plain: str) -> str:
        """The id of the question that this cell asks, or "" if there is not exactly one.

        A matching heading is enough, since students type into questions and authors reword them.
        """
        labels = [label for label, asked in self._plain_prompts.items() if plain.startswith(asked)]
        if not labels and plain not in self._supplied:
            lines = {_plain(line).lstrip("# ") for line in text.splitlines() if line[:1] == "#"}
            first = _first_line(text)
            labels = [label for label in self._prompts if self._titles[label] in lines]
            labels = labels or [k for k, own in self._first_lines.items() if own == first]
        return labels[0] if len(labels) == 1 else ""

    def _is_reworded(self, plain: str) -> bool:
        """Whether the text is a supplied cell from before the author reworded the master.

        A text that still has every word of the master's cell is not: the student added to it.
        """
        words = set(plain.split())
        return len(words) >= _FEWEST_WORDS_TO_RECOGNISE and any(
            # Sizes rule out most cells, and are quicker to compare than words.
            min(len(words), len(own)) >= (needed := max(0.85 * len(words), 0.6 * len(own)))
            and len(words & own) >= needed
            and not own <= words
            for own in self._supplied_words
        )

    def _typed_into(self, question: str, text: str, plain: str) -> str:
        """The lines of a question's cell that are not the question's own."""
        if plain == self._plain_prompts[question]:
            return ""
        own = {_plain(line) for line in self._prompts[question].splitlines()} - {""}
        # Lines such as `$$` are also the student's once the question has ended.
        after = without_points(text).replace("\r\n", "\n").partition(self._prompts[question])
        if after[1] and not after[0]:
            return after[2].strip()
        lines = text[:_MOST_COMPARED].splitlines(keepends=True)
        typed = "".join(line for line in lines if _plain(line) not in own)
        return (typed + text[_MOST_COMPARED:]).strip()


def _first_line(text: str) -> str:
    return _plain(text.partition("\n")[0])


@cached_if_short
def _plain(text: str) -> str:
    return " ".join(without_points(text).split())
