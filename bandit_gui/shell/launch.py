"""`bandit-arcade`: reads the options, then opens the window.

Worker processes import this module too, so Qt is imported only once it is needed.
"""

import argparse
import io
import multiprocessing
import sys
from collections.abc import Sequence
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.cli.options import (
    Options,
    check_changes_come,
    gives_machines,
    world_from,
    world_options,
)
from bandit_engine.play.game_record import GameRecord, with_own_policies_played
from bandit_engine.play.presets import presets
from bandit_engine.saved_games import read_game
from bandit_engine.setups import Mode, Setup, usual_agents, usual_mode, usual_rounds
from bandit_engine.world.schema import key_set_for
from bandit_engine.world.streams import fresh_seed
from bandit_gui.shell import menu_entry
from bandit_gui.shell.file_types import FileType, file_type_of
from bandit_gui.shell.preflight import exit_message_shown, obstacle
from bandit_gui.shell.request import LaunchRequest

_GAME_OPTIONS = ("mode", "data", "policy", "rounds", "seed")


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()  # In a standalone build, a worker starts here too.
    with exit_message_shown():
        request = read_request(arguments)
    if request.account:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        print(request.account, flush=True)
    if problem := obstacle():
        print(f"Bandit Arcade cannot open its window. {problem}", file=sys.stderr)
        return 1
    from bandit_gui.shell.app import run

    return run(request)


def read_request(arguments: Sequence[str] | None) -> LaunchRequest:
    parser = Options("bandit-arcade", "Learn multi-armed bandits by playing them.")
    parser.add_argument(
        "--mode", type=str.lower, choices=[*map(str, Mode)], help="default: practice"
    )
    one_of = parser.add_mutually_exclusive_group()
    one_of.add_argument("--lesson", metavar="NAME", help="open a lesson, by its name or its file")
    one_of.add_argument("--challenge", nargs="+", metavar="CODE", help="join a class challenge")
    about_file = "a game, a lesson, slides as a PDF, an experiment, data or a folder of results"
    one_of.add_argument("file", nargs="?", type=Path, metavar="FILE", help=about_file)
    if sys.platform == "linux":
        for flag, change, meaning in (
            ("--add-to-menu", menu_entry.add, "add the app and its file types to your desktop"),
            ("--remove-from-menu", menu_entry.remove, "take them out again"),
        ):
            one_of.add_argument(flag, action="store_const", const=change, dest="menu", help=meaning)
    options = parser.read(arguments)
    try:
        if change_menu := getattr(options, "menu", None):
            print(change_menu())
            parser.exit()
        if not (sys.argv[1:] if arguments is None else arguments):
            return LaunchRequest(GameRecord(_setup_from(options)), is_plain=True)
        if options.challenge:
            return LaunchRequest(GameRecord(_challenge(options)))
        return _with_file(with_own_policies_played(_setup_from(options)), options)
    except InputError as error:
        parser.error(str(error))


def _challenge(options: argparse.Namespace) -> Setup:
    from bandit_engine.classroom.challenge import Challenge

    given = [name for name in _GAME_OPTIONS if getattr(options, name) is not None]
    if given := [*world_options(options), *given]:
        raise InputError(f"A challenge's code settles the game, so leave out --{given[0]}.")
    return Challenge.from_code(" ".join(options.challenge)).setup()


def _with_file(game: GameRecord, options: argparse.Namespace) -> LaunchRequest:
    """The request, with any file read now, so that a bad one is refused before a window opens."""
    if options.lesson is None and options.file is None:
        return LaunchRequest(game, account=options.table.account if options.table else "")
    if options.file and file_type_of(options.file) is FileType.GAME:
        return LaunchRequest(game, options.file, saved=read_game(options.file))
    from bandit_engine.files.pdfs import Pdf
    from bandit_engine.lab.experiment_files import ExperimentFile
    from bandit_engine.lessons import find_lesson, read_lesson

    path: Path = options.file or find_lesson(options.lesson)
    match file_type_of(path) if options.file else FileType.LESSON:
        case FileType.LESSON:
            return LaunchRequest(game, lesson=read_lesson(path))
        case FileType.PDF:
            return LaunchRequest(game, path, pdf=Pdf.read(path))
        case FileType.EXPERIMENT:
            return LaunchRequest(game, path, experiment=ExperimentFile.read(path))
    return LaunchRequest(game, path)


def _setup_from(options: argparse.Namespace) -> Setup:
    preset = presets()[0]
    machines = world_from(options, preset.machines)
    mode, described = Mode(options.mode or usual_mode(machines)), gives_machines(options)
    suggested = preset.rounds
    if machines.names_the_best or not options.data:  # Describing data packs all of it.
        suggested = key_set_for(machines.describe()).rounds or suggested
    if machines.names_the_best:  # Halving needs up to six pulls a machine.
        suggested = max(suggested, 8 * len(machines))
    usual = machines.rounds_within(usual_rounds(mode, suggested))
    rounds = usual if options.rounds is None else options.rounds
    check_changes_come(options, machines, rounds)
    return Setup(
        mode,
        machines,
        tuple(options.policy or usual_agents(mode, machines)),
        rounds,
        fresh_seed() if options.seed is None else options.seed,
        shuffle=not described,
        title="" if described or machines != preset.machines else preset.title,
    )
