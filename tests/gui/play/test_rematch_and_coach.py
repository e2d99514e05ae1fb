from dataclasses import replace

import numpy as np
import pytest

from bandit_engine.arcade.ladder import RUNGS, match
from bandit_engine.play.game import Game
from bandit_engine.play.presets import presets, stories
from bandit_engine.saved_games import SavedGame, game_bytes, unpack_game
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.machines import random_machines
from bandit_engine.world.payouts import Bernoulli
from bandit_gui.play.next_setup import in_mode, usual_setup


def means(user):
    return sorted(user.game.env.means_at(0))


@pytest.mark.parametrize("random", [False, True])
def test_a_rematch_has_new_means(launch, monkeypatch, random):
    monkeypatch.setattr("bandit_engine.setups.fresh_seed", iter([5, 6]).__next__)
    user = launch("--mode duel --rounds 2")
    if random:
        world = random_machines(5, Bernoulli(), 1)
        user.play.start(replace(user.game.setup, world=world, title="Random machines"))
    seen = [means(user)]
    for _ in range(2):
        user.press("1", "1", "R")
        assert user.game.hidden and means(user) not in seen
        seen.append(means(user))


def test_a_rematch_keeps_typed_means(launch):
    user = launch("--mode duel --rounds 2 --means 0.2 0.6")
    user.press("1", "1")
    user.click("Rematch")
    assert user.game.hidden and means(user) == [0.2, 0.6]


@pytest.mark.parametrize("preset", presets(), ids=lambda preset: preset.title)
def test_new_means_keep_a_presets_character(preset, monkeypatch):
    monkeypatch.setattr("bandit_engine.setups.fresh_seed", iter(range(50)).__next__)
    old = np.array(preset.means)
    for _ in range(50):
        duel = replace(usual_setup(Mode.DUEL), world=preset.machines, title=preset.title)
        new = np.array(in_mode(duel, Mode.DUEL).world.means)
        assert (new == new.max()).tolist() == (old == old.max()).tolist() and new.min() > 0
        assert 0.5 < np.ptp(new) / np.ptp(old) < 1.7


@pytest.mark.parametrize("kind", ["preset", "like a preset", "random", "from a match"])
def test_a_saved_duels_rematch_does_not_depend_on_its_title(monkeypatch, kind):
    monkeypatch.setattr("bandit_engine.setups.fresh_seed", lambda: 7)
    preset = presets()[2]
    first = Setup(Mode.DUEL, preset.machines, ("ucb",), 20, 1, True, preset.title)
    setup = {
        "preset": first,
        "like a preset": in_mode(first, Mode.DUEL),
        "random": replace(first, world=random_machines(3, Bernoulli(), 1)),
        "from a match": in_mode(match(RUNGS[0], 1), Mode.WATCH),
    }[kind]
    saved = game_bytes(SavedGame(Game(replace(setup, title="Reworded")), 0))
    monkeypatch.setattr("bandit_engine.setups.fresh_seed", lambda: 8)
    rematch = in_mode(unpack_game(saved).game.setup, Mode.DUEL)
    assert sorted(rematch.env().means_at(0)) != sorted(setup.env().means_at(0))
    assert len(rematch.world) == len(setup.world)
    assert rematch.title == ("Like “A close call”" if "preset" in kind else "Reworded")


@pytest.mark.parametrize("title", ["", "Random machines", "Five machines"])
def test_no_title_gives_typed_machines_new_means(title):
    typed = Setup(Mode.DUEL, [0.2, 0.6], ("ucb",), 20, 1, title=title)
    assert in_mode(typed, Mode.DUEL).world == typed.world


def test_a_duel_with_no_pull_is_left_without_a_question(launch):
    user = launch("--mode duel --means 0.2 0.6")
    user.click("Practice")
    assert user.dialog is None and user.find("Practice").isChecked() and means(user) == [0.2, 0.6]


@pytest.mark.parametrize("mode", ["practice", "duel"])
def test_the_coach_speaks_at_the_end_and_links_to_its_round(launch, mode):
    user = launch(f"--mode {mode} --rounds 30 --means 0.1 0.1 0.1")
    coach = user.play.coach if mode == "practice" else user.play.result.coach
    user.press(*"1" * 29)
    assert not coach.isVisible()
    user.press("1")
    assert coach.isVisible() and coach.texts[0].text().startswith("You never tried")
    assert coach.basis.isVisible()
    user.click(coach.links[0])
    linked = int(coach.links[0].text().split()[1])
    assert coach.isVisible() and user.round_text == f"Round {linked - 1} of 30"


def test_the_coach_claims_no_basis_for_a_game_that_it_only_describes(launch):
    user = launch("--mode practice --rounds 10 --means 0.1 0.1 0.1 0.1 0.1 0.1")
    user.press(*"1" * 10)
    assert user.play.coach.texts[0].isVisible() and not user.play.coach.basis.isVisible()


def test_a_trial_ends_in_sober_words(launch):
    user = launch()
    trial = stories()[-1].machines
    user.play.start(Setup(Mode.DUEL, trial, ("greedy",), 4, 1))
    assert user.play.about.text() == "Hidden treatments"
    user.press(*"1212")
    words = user.all_words(user.play.result)
    assert "The most survivors" in words and "Perfect play expects 2.3 survivors" in words
    assert not any(word in words.lower() for word in ("win", "won", "luck", "match", "machine"))
