"""`gdakit init`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from gdakit.support.terminal import printable


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Files already there are kept.")],
) -> None:
    """Copy the course, to edit and to use with nbgrader."""
    from gdakit.course import Course
    from gdakit.nbgrader_course.creation import create_course

    for line in create_course(folder, Course.packaged()):
        typer.echo(printable(line))
    typer.echo(printable(f"Your course is in {folder}. Run gdakit and nbgrader from that folder."))
    if sys.platform != "linux":
        typer.echo("You can edit, build and release it here. Grading it needs Linux.")
