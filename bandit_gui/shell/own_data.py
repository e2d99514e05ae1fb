"""What the window does with a data file: a preview, and then a game or an experiment."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandit_engine.data.table import source_of
from bandit_engine.lab.experiments import Experiment
from bandit_engine.play.presets import presets
from bandit_engine.setups import Mode, Setup, usual_agents
from bandit_engine.world.keys import Description
from bandit_engine.world.rereading import reread_world
from bandit_engine.world.streams import fresh_seed
from bandit_gui.forms.data_dialog import DataDialog

_LAB_ROUNDS, _LAB_RUNS = 2_000, 200


def preview_data(
    window: QWidget,
    files: Path | Sequence[Path],
    start: Callable[[Setup], object],
    study: Callable[[Experiment], object],
) -> None:
    """Open the preview of a data file, or of several files that are a machine each."""
    paths = [files] if isinstance(files, Path) else files

    def play(mode: Mode, description: Description) -> None:
        world = reread_world(description)
        rounds = world.rounds_within(presets()[0].rounds)
        start(Setup(mode, world, usual_agents(mode, world), rounds, fresh_seed()))

    def open_in_lab(description: Description) -> None:
        world = reread_world(description)
        rounds = world.rounds_within(max(_LAB_ROUNDS, 10 * len(world)))
        title = source_of(paths)[:80]
        policies = usual_agents(Mode.WATCH, world)
        study(Experiment(world, policies, rounds, _LAB_RUNS, title=title))

    games = {"Practice": partial(play, Mode.PRACTICE), "Watch": partial(play, Mode.WATCH)}
    DataDialog(window, paths, {"Open in the Lab": open_in_lab, **games}, games).open()
