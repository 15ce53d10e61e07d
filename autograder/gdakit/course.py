"""A course: a folder of master notebooks and their suites."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from gdakit.errors import UserError

if TYPE_CHECKING:
    from gdakit.assignment import Assignment


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def packaged(cls) -> "Course":
        """The course that came with gdakit: the checkout's, or the copy inside the wheel."""
        packages = Path(__file__).resolve().parent.parent
        checkout = cls(packages.parent)
        return (
            checkout
            if checkout.suites == packages / "suites" and checkout.exists()
            else cls(packages / "gdakit_course")
        )

    @classmethod
    def find(cls, folder: Path | None = None) -> "Course":
        """The course in `folder`, else the one around the working folder, else the packaged one."""
        if folder is None:
            nearby = (cls(parent) for parent in (Path.cwd(), *Path.cwd().parents))
            return next((course for course in nearby if course.exists()), None) or cls.packaged()
        course = cls(folder.resolve())
        if not course.exists():
            raise UserError(
                f"{folder} is not a course: it needs source/ and autograder/suites/."
                " `gdakit init DIR` makes one."
            )
        return course

    @property
    def source(self) -> Path:
        return self.root / "source"

    @property
    def suites(self) -> Path:
        return self.root / "autograder" / "suites"

    @property
    def assignments(self) -> Path:
        return self.root / "assignments"

    @property
    def solutions(self) -> Path:
        return self.root / "solutions"

    @property
    def seed_file(self) -> Path:
        return self.root / ".gdakit" / "seed"

    def exists(self) -> bool:
        return self.source.is_dir() and self.suites.is_dir()

    def master_path(self, name: str) -> Path:
        return self.source / name / f"{name}.ipynb"

    def names(self) -> list[str]:
        folders = sorted(folder.name for folder in self.source.iterdir())
        return [name for name in folders if self.master_path(name).is_file()]

    def assignment(self, name: str) -> "Assignment":
        from gdakit.assignment import Assignment

        names = self.names()
        matching = [name] if name in names else [n for n in names if n.lower() == name.lower()]
        if not matching:
            raise UserError(
                f"There is no assignment {name!r} in {self.root}. It has: {', '.join(names)}."
            )
        return Assignment(self, matching[0])
