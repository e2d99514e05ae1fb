"""Intents in, snapshots out."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from bandit_engine import Game, InputError, Machines, new_game
from bandit_engine.arcade.first_game import first_game
from bandit_engine.arcade.ladder import RUNGS, match
from bandit_engine.lessons import built_in_lessons
from bandit_engine.policies import UCB
from bandit_engine.rounds.players import Player
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.environment import Environment
from bandit_gui.game.beliefs.picture import BeliefPicture, column_caption
from bandit_gui.game.descriptions import describe_machine
from tests.gui.game.leaks import leaks, sources

PLANTED = """
from bandit_engine.play.game import Game, new_game as deal
from bandit_gui.game.panel import Panel
from bandit_gui.play.controller import PlayController

class Helper:
    def __init__(self, game: Game) -> None:
        self.kept = game

    def peek(self) -> "Game | None":
        return self.kept

class Leaky(Panel):
    def show(self, controller: PlayController, helper: Helper) -> None:
        {}
"""


@pytest.mark.tour
def test_no_widget_can_reach_a_game():
    assert leaks(sources()) == []


@pytest.mark.tour
@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("self.game = Game(controller.known_setup)", "Game"),
        ("deal([0, 1])", "deal"),
        ("controller._game.round", "_game"),
        ("self._controller._saved()", "_saved"),
        ("controller.replaced.connect(print)", "replaced"),
        ("controller.known_setup.env()", "env"),
        ("helper.peek()", "peek"),
        ("helper.kept", "kept"),
    ],
)
def test_a_planted_leak_is_found_in_any_folder(code, name):
    module = "bandit_gui.new.deep.leaky"
    assert leaks({**sources(), module: PLANTED.format(code)}, module) == [f"{module}:15: {name}"]


def test_no_widget_holds_a_game(launch):
    user = launch("--mode duel --rounds 12")
    user.press(*"1" * 12)
    user.play.start(match(RUNGS[0], 1))
    user.window.learn.open_file(next(iter(built_in_lessons().values())))
    for widget in QApplication.allWidgets():
        held = [name for name, value in vars(widget).items() if is_secret(value)]
        assert not held, type(widget)


def is_secret(value):
    if isinstance(value, dict):
        return any(map(is_secret, value.items()))
    if isinstance(value, list | tuple | set):
        return any(map(is_secret, value))
    return isinstance(value, Game | Player | Environment)


def test_results_are_given_only_once_the_game_has_ended(launch):
    controller = launch().play.controller
    controller.start(first_game(1))
    for _ in range(20):
        assert controller.warm_up_result() is None
        controller.pull(0)
    assert sorted(controller.warm_up_result().chances) == sorted(first_game(1).world.means)

    controller.start(setup := match(RUNGS[0], 1))
    for _ in range(setup.rounds - 1):
        controller.pull(0)
    assert controller.known_setup is controller.match_result() is None
    assert controller.remarks() == ()
    for result in (controller.duel_result, controller.review_work):
        with pytest.raises(InputError, match="has not ended"):
            result()
    controller.pull(0)
    assert controller.known_setup == setup and controller.remarks()
    assert controller.match_result().chances == tuple(setup.env().means_at(0))


def test_only_the_person_at_the_window_is_you():
    setup = Setup(Mode.DUEL, Machines([0, 1]), (UCB(),), 20, 1)
    for person, expected in (("You", [True, False]), ("Ada", [False, False])):
        standings = Game(replace(setup, person=person)).snapshot().standings
        assert [standing.is_you for standing in standings] == expected


def test_regret_is_no_product_once_the_gaps_have_changed():
    game = new_game([0.25, 0.75], mode="practice", seed=1)
    for machine in (0, 1, 0):
        game.pull(machine)
    snapshot = game.snapshot(reveal=True)
    assert snapshot.truth.gaps_unchanged and snapshot.truth.costs().tolist() == [0.5, 0, 0.5]
    changed = replace(snapshot.truth, regrets=np.array([0.7, 0]), gaps_unchanged=False)
    snapshot = replace(snapshot, truth=changed)
    assert column_caption(snapshot, 0)[0][0] == "0.7 regret"
    assert describe_machine(BeliefPicture.of(snapshot), 0, "").endswith("gap 0.50 now, 0.70 regret")
