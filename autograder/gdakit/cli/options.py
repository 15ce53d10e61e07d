"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gdakit.support.errors import UserError
from gdakit.support.terminal import printable

if TYPE_CHECKING:
    from gdakit.course import Course

AssignmentName = Annotated[
    str, typer.Argument(metavar="ASSIGNMENT", help="For example gda, fisher, robust or beyond.")
]
CourseFolder = Annotated[
    Path | None,
    typer.Option(
        "--course",
        metavar="DIR",
        help="The course to use. Default: the one that you are in, else the packaged one.",
    ),
]


def open_course(folder: Path | None) -> "Course":
    """Find the course and say which it is, on stderr so that stdout stays machine-readable."""
    from gdakit.course import Course

    course = Course.find(folder)
    kind = "the packaged course" if course == Course.packaged() else "the course"
    typer.echo(printable(f"Using {kind} in {course.root}"), err=True)
    return course


def open_own_course(folder: Path | None) -> "Course":
    """As `open_course`, for a command that edits masters. It must be told to edit the kit's."""
    from gdakit.course import Course

    course = open_course(folder)
    if folder is None and course == Course.packaged():
        raise UserError("Run this in a course of your own. `gdakit init DIR` makes one.")
    return course
