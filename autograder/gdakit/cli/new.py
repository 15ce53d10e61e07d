"""`gdakit new`."""

from typing import TYPE_CHECKING, Annotated

import typer

from gdakit.cli.options import CourseFolder, open_own_course
from gdakit.support.errors import UserError

if TYPE_CHECKING:
    from gdakit.course import Assignment

_LAB_EXAMPLE = "gdakit new lab1 --from gda --only class_means,log_posterior"


def new(
    assignment: Annotated[
        str, typer.Argument(metavar="ASSIGNMENT", help="It is started if it does not exist.")
    ],
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="The function, or a question's topic.")
    ] = None,
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="A", help="Make ASSIGNMENT a shorter lab, cut from A."),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME,NAME", help="The exercises that the lab keeps."),
    ] = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="NAME,NAME", help="Or those that it leaves out.")
    ] = None,
    points: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            help="Default: 10, or 0 for a written question. With --from, the lab's total.",
        ),
    ] = None,
    written: Annotated[bool, typer.Option("--written", help="Add a written question.")] = False,
    carry_over: Annotated[
        bool, typer.Option("--carry-over", help="Bring NAME from another assignment, for 0 points.")
    ] = False,
    course: CourseFolder = None,
) -> None:
    """Add an exercise for you to rewrite, or make a shorter lab from an assignment."""
    from gdakit.authoring.new import Draft

    if carry_over and (written or points):
        raise UserError("--carry-over goes with neither --written nor --points.")
    if source is None and (name is None or only or without):
        raise UserError(f"Name the exercise to add. Or, for a shorter lab: {_LAB_EXAMPLE}")
    if source is not None and (
        name or written or carry_over or (only is None) == (without is None)
    ):
        raise UserError(
            "--from goes with either --only or --without, and commas between the names:"
            f" {_LAB_EXAMPLE}"
        )
    found = open_own_course(course)
    if source is not None:
        _new_lab(assignment, found.assignment(source), only or without or [], only is None, points)
        return
    assert name is not None
    draft = Draft(found, assignment)
    if carry_over:
        draft.add_carry_over(name)
    elif written:
        draft.add_written(name, points or 0)
    else:
        draft.add_exercise(name, 10 if points is None else points)
    for path in draft.save():
        typer.echo(f"wrote {path.relative_to(found.root)}")
    typer.echo(f"Edit, then run `gdakit build {draft.name}`.")


def _new_lab(
    name: str, source: "Assignment", names: list[str], leave_out: bool, total: float | None
) -> None:
    from gdakit.authoring.labs.make_lab import chosen_exercises, make_lab, planner_for

    planner, course = planner_for(source), source.course
    lab = make_lab(name, planner, chosen_exercises(source, names, leave_out), total)
    lab.save()
    for path in (course.master_path(name), course.suites / name):
        typer.echo(f"wrote {path.relative_to(course.root)}")
    for line in lab.report:
        typer.echo(line)
    typer.echo(f"Edit it if you like, then run `gdakit build {name}`.")
