"""A match's race, its result and its celebration."""

import numpy as np
import pytest
from PySide6.QtCore import QAbstractAnimation

from bandit_engine.arcade.ladder import RUNGS, match
from bandit_engine.arcade.sets import MatchOutcome, MatchSet
from bandit_engine.knowledge.grading import grade
from bandit_gui.arcade import verdict
from bandit_gui.arcade.reckoning import Reckoning
from bandit_gui.game.machines.cabinet import GOLD
from bandit_gui.play.arcade_games import MatchResult
from bandit_gui.widgets.look import theme
from tests.gui.arcade.playing import begin_match, play_perfectly, pull
from tests.gui.arcade.test_first_minute import JARGON, every_word
from tests.gui.shell.test_room_for_text import project
from tests.gui.sight import extent, see, stretches


def costs(game):
    size = {"machines": len(game.env), "rounds": game.setup.rounds}
    return [round(grade(p.choices, p.rewards, **size).given_away.sum(), 1) for p in game.players]


def test_the_race_draws_wins_first_and_keeps_the_latest_coins_face_down(launch):
    user = begin_match(launch, "Hopeful Pup")
    race, (you, pup) = user.window.arcade.table.race, user.game.players
    assert "0 to 100%, all equally likely" in user.all_words()
    pull(user, np.argmax, 13)
    picture = see(race)
    for name, wins, hidden in (
        ("You", you.rewards[:13].sum(), 0),
        ("Pup", pup.rewards[:10].sum(), 3),
    ):
        y = picture.word(name).y
        band = slice(round(y) - 16, round(y) + 16)
        won, face_down, in_hand = (
            stretches(picture.has(ink)[band].any(axis=0), 20)
            for ink in (theme().success, theme().hover, GOLD)
        )
        assert (len(won), len(face_down), len(in_hand)) == (wins, hidden, 7)
        assert won + face_down + in_hand == sorted(won + face_down + in_hand)
    assert "%" not in user.all_words() and not JARGON.search(every_word(user))


def test_the_bars_of_play_and_luck_add_up_to_the_lead(launch):
    user = begin_match(launch, "Hopeful Pup")
    table, game = user.window.arcade.table, user.game
    pull(user, np.argmin)
    (yours, theirs), wins = costs(game), [int(each.rewards.sum()) for each in game.players]
    play, lead = theirs - yours, wins[0] - wins[1]
    assert play < -1 and lead < 0 and abs(lead - play) > 0.5
    assert table.title.text() == f"Hopeful Pup won the match, {wins[1]} to {wins[0]}"
    assert (
        table.subtitle.text()
        == "You have given away more, and trail in the set, with 2 matches to go."
    )
    picture = see(table.ending.reckoning)
    lucky = f"Luck favoured {'you' if lead > play else 'Pup'}"
    said = [word.text.replace("−", "-") for word in picture.words]
    assert said[::2] == ["Pup played better", lucky, f"Pup won by {-lead}"]
    assert said[1::2] == [f"{amount:+.1f}" for amount in (play, lead - play, lead)]
    bars = []
    for word in picture.words[1::2]:
        ink = theme().danger if word.text[0] == "−" else theme().success
        bars.append(extent(picture.has(ink)[round(word.y)], 8))
    zero, unit = bars[2][1], (bars[2][1] - bars[2][0]) / -lead
    for bar, ends in zip(bars, [(0, play), (0, lead - play)], strict=False):
        assert bar == pytest.approx(zero + unit * np.sort(ends), abs=4)
    board = see(table.board)
    for name, cost in (("You", yours), ("Pup", theirs)):
        line = [word.text for word in board.words if abs(word.y - board.word(name).y) < 3]
        assert sorted(line) == sorted([name, "·", "·", *[f"{cost:.1f}"] * 2])
    assert not table.prize.isVisible() and not table.confetti.isVisible()


def test_a_gap_that_is_called_even_is_drawn_in_neither_red_nor_green(qtbot):
    qtbot.addWidget(bars := Reckoning())
    bars.resize(500, bars.minimumSizeHint().height())
    bars.show_result(MatchResult(RUNGS[5], MatchOutcome(1, (9, 9), (0.2, 0.1)), 25, (), False))
    picture = see(bars)
    assert picture.word("You played equally well") and picture.word("−0.1")
    assert not picture.has(theme().danger).any() and not picture.has(theme().success).any()


def test_the_result_of_a_game_of_many_faults_fits_a_projector(launch):
    user = launch(None)
    user.play.start(match(RUNGS[0], 963729))
    user.press(*"123311222221111")
    assert len(user.play.controller.remarks()) == 2
    project(user)
    again = user.window.arcade.table.again
    assert again.visibleRegion().boundingRect() == again.rect()


def test_a_first_machine_that_kept_paying_earns_no_praise(launch):
    user = launch(None)
    seed = next(s for s in range(999) if match(RUNGS[0], s).env().means_at(0).max() > 0.995)
    user.play.start(match(RUNGS[0], seed))
    pull(user, np.argmax)
    words = user.all_words()
    assert "no real choice" in words and "You played better" not in words
    assert "really wins over 99%" in words


@pytest.mark.tour
def test_better_play_over_three_matches_beats_an_opponent_across_a_quit(launch):
    user = begin_match(launch)
    play_perfectly(user)
    theirs = costs(user.game)[1]
    user.window.close()
    user = launch(None)
    table = user.window.arcade.table
    user.click("Continue against Dizzy Dice")
    for number in (2, 3):
        assert table.subtitle.text().endswith(f"Match {number} of 3.")
        assert not user.window.arcade.record.is_beaten(RUNGS[0])
        play_perfectly(user)
        theirs += costs(user.game)[1]
        if number == 2:
            user.click("Next match (R)")
    assert table.title.text() == "You have beaten Dizzy Dice!"
    assert f"you played better, by {round(theirs, 1):g} wins" in table.subtitle.text()
    assert table.prize.accessibleName() == "A cup for the set" and table.confetti.isVisible()
    table.confetti.flight.pause()
    table.confetti.flight.setCurrentTime(1500)
    thrown = see(table).has(GOLD).sum()
    table.confetti.hide()
    assert thrown > see(table).has(GOLD).sum() + 1000
    table.confetti.show()
    user.press("N")
    assert "You against Stubborn Mule" in user.all_words() and not table.confetti.isVisible()
    user.press("Ctrl+K")
    assert user.window.arcade.ladder.rows[0].beaten.isVisible()


def test_with_motion_off_a_won_match_has_a_still_star(launch):
    user = begin_match(launch)
    table = user.window.arcade.table
    user.command("Motion")
    pull(user, np.argmax)
    assert table.title.text().startswith("You won the match")
    assert table.prize.isVisible() and see(table.prize).has(GOLD).any()
    assert table.confetti.flight.state() == QAbstractAnimation.State.Stopped


def test_the_robot_takes_the_set_as_soon_as_it_is_out_of_reach(launch):
    user = begin_match(launch, "Clockwork Robot")
    table = user.window.arcade.table
    assert "give away at most 0.2 wins over 3 matches" in user.all_words()
    play_perfectly(user)
    assert table.subtitle.text() == "You are keeping up, with 2 matches to go."
    user.press("R")
    pull(user, np.argmin)
    assert table.title.text() == "Clockwork Robot takes the set"
    user.click("Rematch (R)")
    assert table.subtitle.text().endswith("Match 1 of 3.")


@pytest.mark.parametrize(
    ("costs", "title", "line"),
    [
        ((0.2, 0.3), "You won the match, 9 to 7!", "level, so it goes to a deciding"),
        ((0.5, 0.3), "Wise Owl takes the set, but only just", "it played better, by 0.2 wins"),
        ((2.0, 0.3), "Wise Owl takes the set", "You won this match, 9 to 7"),
    ],
)
def test_winning_a_match_is_not_beating_the_opponent(costs, title, line):
    even, last = MatchOutcome(1, (9, 7), (0.1, 0.1)), MatchOutcome(2, (9, 7), costs)
    result = MatchResult(RUNGS[5], last, 25, (), was_never_tested=False)
    said = verdict.heading(result, MatchSet(RUNGS[5], (even, even, last)))
    assert said[0] == title and line in said[1]
    play = "You played equally well" if costs == (0.2, 0.3) else "Owl played better"
    assert verdict.reckoning(result) == (play, "Luck favoured you", "You won by 2")
