"""An assignment's public checks as they are now, even if it was edited since it was built."""

from contextlib import suppress

from gdakit.assignment import Assignment
from gdalab.checkfile import SUFFIX, load_checks


def current_checks_file(assignment: Assignment) -> bytes:
    """The built file if it matches the master and the suite, and otherwise a fresh one."""
    built = assignment.course.assignments / assignment.name / (assignment.name + SUFFIX)
    with suppress(FileNotFoundError, ValueError):
        if load_checks(built).fingerprint == assignment.fingerprint:
            return built.read_bytes()
    # These import pytest, which a current file spares.
    from gdakit.building.build import sound_suite
    from gdakit.building.handout import checks_file

    return checks_file(sound_suite(assignment))[built.name]
