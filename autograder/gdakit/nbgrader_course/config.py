"""What a course's nbgrader_config.py calls."""

import os
import sysconfig
from pathlib import Path

from nbgrader.apps import api, autogradeapp, generateassignmentapp, generatefeedbackapp
from traitlets.config import Config

from gdakit.nbgrader_course.autograde import Autograde
from gdakit.nbgrader_course.feedback import GenerateFeedback
from gdakit.nbgrader_course.generate import GenerateAssignment


def configure(config: Config) -> None:
    """Assignments that are not gdakit's keep nbgrader's own behaviour."""
    put_scripts_on_path()
    # nbgrader has no setting for these classes, and its preprocessors run too late to meet a
    # renamed or damaged notebook. `api` is what Formgrader calls.
    for app, converter in [
        (generateassignmentapp, GenerateAssignment),
        (autogradeapp, Autograde),
        (generatefeedbackapp, GenerateFeedback),
    ]:
        for module in (app, api):
            setattr(module, converter.__name__, converter)
    config.ExchangeFactory.release_assignment = f"{__package__}.exchange.ReleaseAssignment"
    config.ExchangeFactory.collect = f"{__package__}.exchange.Collect"
    config.ExportApp.plugin_class = f"{__package__}.export.Export"


def put_scripts_on_path() -> None:
    """nbgrader runs `alembic` by name, which fails unless the environment is activated."""
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)
    if Path(scripts, "alembic").exists() and scripts not in path.split(os.pathsep):
        os.environ["PATH"] = scripts + os.pathsep + path
