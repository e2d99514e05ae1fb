"""What the command line asks the window to open with."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from bandit_engine.play.game_record import GameRecord
from bandit_engine.saved_games import SavedGame

if TYPE_CHECKING:  # Most launches need no lesson, and its parser is slow to load.
    from bandit_engine.files.pdfs import Pdf
    from bandit_engine.lab.experiment_files import ExperimentFile
    from bandit_engine.lessons import Lesson


@dataclass(frozen=True)
class LaunchRequest:
    """The game that the window starts with, and any file or lesson to open over it."""

    game: GameRecord
    path: Path | None = None  # To be opened over the game.
    lesson: "Lesson | None" = None
    is_plain: bool = False  # Whether no option was given.
    experiment: "ExperimentFile | None" = None  # What `path` holds, if that is an experiment.
    saved: SavedGame | None = None  # Or if it is a game.
    pdf: "Pdf | None" = None  # Or if it is a PDF.
    account: str = ""  # Of how a table of data was read.
