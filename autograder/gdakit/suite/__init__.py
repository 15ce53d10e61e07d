"""What a hidden suite imports. docs/authoring.md shows how to use it."""

from gdakit.suite.catalogue import mistake
from gdakit.suite.groups import edge, extreme, ordinary
from gdalab.cases import Tolerance

__all__ = ["Tolerance", "edge", "extreme", "mistake", "ordinary"]
