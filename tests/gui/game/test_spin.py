"""The outcome of a pull waits for its reels. These tests turn the reels' clock by hand."""

import pytest
from PySide6.QtTest import QSignalSpy

from bandit_gui.game.spin import Spin
from tests.tours import toured

SURE = "--means 0 1 0"


def held(user):
    """Its spins stand still until the test moves them."""
    spin = user.play.findChild(Spin)
    spin.began.connect(lambda: spin.pause())
    return spin


def reels(machine):
    image = machine.grab().toImage()
    return image.copy(0, 0, image.width(), image.height() * 6 // 10)


def test_nothing_but_the_reels_changes_until_they_stop(launch):
    user = launch(f"{SURE} --rounds 50")
    spin, play, machine = held(user), user.play, user.machines[1]
    panels = (play.scoreboard, play.regret, play.play_controls)
    words, pictures = user.all_words(), [panel.grab().toImage() for panel in panels]
    landed, frames = QSignalSpy(play.controller.landed), []
    machine.click()
    assert play.controller._game.round == 1
    for time in (100, 300, spin.duration() - 1):
        spin.setCurrentTime(time)
        frames.append(reels(machine))
        assert user.all_words() == words and landed.count() == 0
        assert [panel.grab().toImage() for panel in panels] == pictures
    assert frames[0] != frames[1] != frames[2]
    assert machine.faces == ("seven",) * 3
    spin.setCurrentTime(spin.duration())
    assert not machine.spinning and landed.count() == 1
    assert machine.accessibleDescription().startswith("1 win in 1 pull")


def test_a_fast_click_shows_the_pull_before_it_and_spins_anew(launch):
    user = launch(SURE)
    held(user)
    for index in (1, 1, 0):
        user.machines[index].click()
    assert [machine.state.pulls for machine in user.machines] == [0, 2, 0]
    assert [machine.spinning for machine in user.machines] == [True, False, False]
    assert user.game.person.choices[:3].tolist() == [1, 1, 0]


def test_a_duel_ends_when_its_last_reels_stop(launch):
    user = launch(f"{SURE} --mode duel --rounds 10")
    user.press(*"123123123")
    spin, ended = held(user), QSignalSpy(user.play.controller.duel_ended)
    user.machines[1].click()
    assert user.play.controller.snapshot.hidden and ended.count() == 0
    spin.setCurrentTime(spin.duration())
    assert user.play.controller.snapshot.truth and ended.count() == 1


@pytest.mark.parametrize(
    "intent", toured(["pause", "resign", "abandon", "step_back", "follow_next"], "pause", "resign")
)
def test_any_intent_first_shows_the_end_of_a_duel_and_only_once(launch, intent):
    user = launch(f"{SURE} --mode duel --rounds 10")
    user.press(*"123123123")
    held(user)
    ended = QSignalSpy(user.play.controller.duel_ended)
    user.machines[1].click()
    getattr(user.play.controller, intent)()
    assert ended.count() == 1 and not user.machines[1].spinning


def test_an_agents_step_waits_for_its_reels_too(launch):
    user = launch(f"{SURE} --mode watch --rounds 50")
    spin = held(user)
    user.play.play_controls.step.click()
    assert user.round_text == "Round 0 of 50"
    spin.setCurrentTime(spin.duration())
    assert user.round_text == "Round 1 of 50"


def test_with_reduced_motion_all_is_shown_at_once(launch):
    user = launch(f"{SURE} --rounds 50")
    user.command("Motion")
    landed = QSignalSpy(user.play.controller.landed)
    user.machines[1].click()
    assert user.round_text == "Round 1 of 50" and landed.count() == 1
    assert not user.machines[1].spinning
