"""`bandit-arcade`: reads the options, then opens the window.

Worker processes import this module too, so Qt is imported only once it is needed.
"""

import argparse
import multiprocessing
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.cli.options import Options, world_from, world_options
from bandit_engine.play.game import Game
from bandit_engine.play.presets import presets
from bandit_engine.setups import Mode, Setup, usual_agents, usual_rounds
from bandit_engine.world.schema import describes_machines
from bandit_engine.world.streams import fresh_seed
from bandit_gui.shell.file_types import FileType, file_type_of
from bandit_gui.shell.preflight import obstacle

_GAME_OPTIONS = ("mode", "policy", "rounds", "seed")


@dataclass(frozen=True)
class Request:
    game: Game
    path: Path | None  # To be opened over the game.


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()  # In a standalone build, a worker starts here too.
    request = read_request(arguments)
    if problem := obstacle():
        print(f"Bandit Arcade cannot open its window. {problem}", file=sys.stderr)
        return 1
    from bandit_gui.shell.app import run

    return run(request)


def read_request(arguments: Sequence[str] | None) -> Request:
    parser = Options("bandit-arcade", "Learn multi-armed bandits by playing them.")
    parser.add_argument(
        "--mode", type=str.lower, choices=[*map(str, Mode)], help="default: practice"
    )
    one_of = parser.add_mutually_exclusive_group()
    one_of.add_argument("--lesson", metavar="NAME", help="open a lesson, by its name or its file")
    one_of.add_argument("--challenge", nargs="+", metavar="CODE", help="join a class challenge")
    about_file = "a saved game, a lesson, an experiment or a folder of results"
    one_of.add_argument("file", nargs="?", type=Path, metavar="FILE", help=about_file)
    options = parser.read(arguments)
    try:
        if options.challenge:
            return Request(Game(_challenge(options)), None)
        return Request(Game(_setup_from(options)), _checked_path(options))
    except InputError as error:
        parser.error(str(error))


def _challenge(options: argparse.Namespace) -> Setup:
    from bandit_engine.classroom.challenge import Challenge

    given = [name for name in _GAME_OPTIONS if getattr(options, name) is not None]
    if given := [*world_options(options), *given]:
        raise InputError(f"A challenge's code settles the game, so leave out --{given[0]}.")
    return Challenge.from_code(" ".join(options.challenge)).setup()


def _checked_path(options: argparse.Namespace) -> Path | None:
    """Read once here, so that a bad file is refused before any window opens."""
    if options.lesson is None and options.file is None:
        return None
    from bandit_engine.lab.experiment_files import read_experiment
    from bandit_engine.lessons import find_lesson, read_lesson
    from bandit_engine.saved_games import read_game

    path: Path = options.file or find_lesson(options.lesson)
    readers = {
        FileType.GAME: read_game,
        FileType.LESSON: read_lesson,
        FileType.EXPERIMENT: read_experiment,
    }
    if read := readers.get(file_type_of(path) if options.file else FileType.LESSON):
        read(path)
    return path


def _setup_from(options: argparse.Namespace) -> Setup:
    mode, preset = Mode(options.mode or Mode.PRACTICE), presets()[0]
    machines = world_from(options, preset.machines)
    return Setup(
        mode,
        machines,
        tuple(options.policy or usual_agents(mode)),
        usual_rounds(mode, preset.rounds) if options.rounds is None else options.rounds,
        fresh_seed() if options.seed is None else options.seed,
        shuffle=not describes_machines(world_options(options)),
        title=""
        if describes_machines(world_options(options)) or machines != preset.machines
        else preset.title,
    )
