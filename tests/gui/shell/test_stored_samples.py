"""Files that the app once stored open to the same values. A sample is never rewritten."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from bandit_engine import read_experiment
from bandit_engine.arcade.ladder import RUNGS
from bandit_engine.arcade.record import LadderRecord
from bandit_engine.classroom.gradebook import gradebook
from bandit_engine.classroom.gradebook_choices import GradebookChoices
from bandit_engine.classroom.results_folder import read_folder
from bandit_engine.classroom.scores import RankBy
from bandit_engine.lab.experiment_files import ExperimentFile
from bandit_engine.lessons import read_lesson
from bandit_engine.saved_games import read_game
from bandit_gui.lab.autosave import LabAutosave
from bandit_gui.lab.history import LabState
from bandit_gui.plots.figure_style import FigureStyle, KeptStyle
from bandit_gui.services.own_policies import OwnPolicies
from bandit_gui.services.preferences import Preferences, PreferenceValues

SAMPLES = Path(__file__).parents[2] / "data/formats"


@pytest.fixture
def parent(qtbot):
    qtbot.addWidget(widget := QWidget())
    return widget


@pytest.mark.parametrize(
    ("name", "totals"),
    [
        ("game-v1-own-policy", [8, 5.4, 8, 3.3]),
        ("game-v1-gaussian", [20.948855, 4.8, 12.454437, 4.2, 10.377461, 4.2, 12.454437, 4.2]),
    ],
)
def test_a_game_of_version_1_has_the_winnings_and_regret_that_it_had(name, totals):
    saved = read_game(SAMPLES / f"{name}.bandit")
    saved.game.seek(saved.round)
    rows = saved.game.snapshot().standings
    assert [x for row in rows for x in (row.winnings, row.score.regret)] == pytest.approx(totals)


def test_a_game_of_version_2_holds_its_data():
    game = read_game(SAMPLES / "game-v2.bandit").game
    game.seek(4)
    assert list(game.snapshot().followed.rewards) == [210, 240, 260, 220]
    assert (game.setup.world.names, game.setup.world.batch) == (("oats", "rye"), 2)


def test_an_experiment():
    experiment = read_experiment(SAMPLES / "experiment-v1.toml")
    assert (experiment.rounds, experiment.runs, experiment.policies[0].m) == (2000, 4000, 246)
    assert (experiment.machines.means, experiment.machines.payout.sigma) == ((0, -0.1), 1)
    assert list(experiment.sweep.axes[0].values[:3]) == [1, 10, 25]


def test_a_lesson_of_version_2():
    slide, step = read_lesson(SAMPLES / "lesson-v2.toml").steps
    assert ["•" in item for item in slide.text.paragraphs] == [True, True]
    assert (step.scene.pulls, step.round, step.follow) == ((0, 1, 1), 3, 1)


def test_the_settings(tmp_path):
    shutil.copy(SAMPLES / "settings-v1.json", tmp_path / "settings.json")
    assert Preferences(tmp_path).values == PreferenceValues(
        theme="light",
        zoom=1.25,
        motion=False,
        simple=False,
        geometry=b"\1\2",
        hidden_panels=("Scoreboard", "Regret"),
        recent_games=("a.bandit",),
        challenge_codes=("V7X0A-80Z74-53Q5P-6TZD6",),
    )


def test_the_ladders_record():
    earlier = LadderRecord(SAMPLES / "ladder-v1.json").under_earlier_rules(RUNGS[0])
    assert (earlier.tally.wins, earlier.tally.played, earlier.better_machines) == (1, 3, 2)
    assert LadderRecord(SAMPLES / "ladder-v2.json").is_beaten(RUNGS[0])


def test_a_teachers_choice_still_finds_its_game():
    folder, choices = (
        read_folder(SAMPLES / "challenge-v1"),
        GradebookChoices(SAMPLES / "choices-v1.json").counts(),
    )
    places = gradebook(folder, folder.challenges()[0][0], next(iter(RankBy)), choices).places
    assert [place.file for place in places if not place.counts] == ["result-student-1.json"]


def test_a_figures_style(tmp_path):
    shutil.copy(SAMPLES / "figure-v1.json", tmp_path / "figure.json")
    owner = QObject()
    assert KeptStyle(owner, tmp_path).read() == FigureStyle(8.5, 6, 9, white=False, titled=False)


def test_the_list_of_own_policies(parent, tmp_path):
    shutil.copy(SAMPLES / "own-policies-v1.json", tmp_path / "own-policies.json")
    assert list(OwnPolicies(parent, tmp_path).policies) == [Path("first.py"), Path("latest.py")]


def test_a_kept_lab(parent, tmp_path):
    shutil.copy(SAMPLES / "lab-v1.json", tmp_path)
    first = LabState.of(ExperimentFile.read(SAMPLES / "experiment-v1.toml"))
    history = LabAutosave(parent, tmp_path, first).history
    drafts = *(step.read() for step in history.undoable), history.now
    assert [draft.experiment.runs for draft in drafts] == [4000, 32]
