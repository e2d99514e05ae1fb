"""The “Copy as Python” command, which puts an experiment's script on the clipboard."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from bandit_engine.lab.experiment_files import experiment_text
from bandit_engine.lab.experiments import Experiment
from bandit_engine.lab.scripts import needs_data_file, python_script
from bandit_engine.policies import Thompson
from bandit_gui.widgets.files import ask_to_save, reporting
from bandit_gui.widgets.notice import Notice, tell


def copy_as_python(parent: QWidget, experiment: Experiment) -> None:
    def copy(data_file: Path | None = None) -> None:
        QGuiApplication.clipboard().setText(python_script(experiment, data_file))
        reads = f" It reads the data from {data_file.name}." if data_file else ""
        tell(parent, Notice(f"A script that gives these numbers is on the clipboard.{reads}"))

    if not needs_data_file(experiment.machines):
        reporting(parent, copy)
        return
    # The script names its own policies, since a file cannot hold a student's.
    data = Experiment(experiment.machines, (Thompson(),), experiment.rounds)
    ask_to_save(
        parent,
        "Save the data for the script to read",
        "data.toml",
        lambda: experiment_text(data).encode(),
        lambda path: reporting(parent, partial(copy, path.resolve())),
    )
