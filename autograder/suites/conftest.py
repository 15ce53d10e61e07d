"""Lets the suites run under plain pytest. gdakit brings its own fixtures when it collects them."""

from pathlib import Path

from gdakit.course import Course
from gdakit.suite.fixtures import Fixtures


def pytest_addoption(parser):
    parser.addoption("--submission", type=Path, help="a notebook or .py; default: the reference")
    parser.addoption("--seed", help="default: the seed of the students' own checks")


def pytest_configure(config):
    if not any(isinstance(plugin, Fixtures) for plugin in config.pluginmanager.get_plugins()):
        from gdakit.suite.standalone import Standalone

        course = Course(Path(__file__).parents[2])
        options = config.getoption("submission", None), config.getoption("seed", None)
        config.pluginmanager.register(Standalone(course, *options))
