"""Playing and watching against a house that guesses."""

import re

import pytest
from PySide6.QtCore import Qt

from bandit_engine import House, InputError, new_game
from bandit_engine.classroom.challenge import check_fit
from bandit_engine.classroom.tournament import Rules
from bandit_engine.saved_games import SavedGame, game_bytes, unpack_game
from bandit_engine.setups import Mode
from bandit_gui.game.beliefs.chart import BeliefChart
from bandit_gui.play.rounds_table import rounds_table
from bandit_gui.widgets.look import theme
from tests.gui.sight import extent, see, stretches

NOISE = re.compile(r"interval|true mean|\bgaps?\b|too little play", re.IGNORECASE)


def choose_world(user, title):
    kinds = user.dialog.machines.kinds
    [item] = kinds.findItems(title, Qt.MatchFlag.MatchExactly)
    kinds.setCurrentItem(item)


def board(user):
    user.play.controller.settle()
    return user.play.machines_panel.house


def shows_beliefs(user):
    panel = user.play.machines_panel
    return panel.legend.isVisible(), panel.findChild(BeliefChart).isVisible()


def row_of(picture, name):
    """The words on the same line as `name`, to its right."""
    start = picture.word(name)
    return [w.text for w in picture.words if abs(w.y - start.y) < 4 and w.x > start.box.right()]


def test_choosing_the_mind_reader_is_enough_and_another_world_brings_the_beliefs_back(launch):
    user = launch()
    assert not board(user).isVisible()
    user.press("Ctrl+N")
    choose_world(user, "The mind reader")
    user.click("Start")
    setup = user.game.setup
    assert (setup.world, setup.rounds, setup.mode, setup.agents) == (House(), 100, "practice", ())
    user.press("1", "2")
    assert board(user).isVisible() and shows_beliefs(user) == (False, False)
    assert not NOISE.findall(user.all_words())
    user.press("Ctrl+N")
    assert user.dialog.machines.kinds.currentItem().text() == "The mind reader"
    user.dialog.machines.kinds.setCurrentRow(0)
    user.click("Start")
    assert not board(user).isVisible() and shows_beliefs(user) == (True, True)


def test_the_tape_and_the_score_follow_the_pulls_and_keep_the_next_guess(launch):
    user = launch("--house-kind mind_reader")
    user.press(*(keys := "11112122"))
    picture, paid = see(board(user)), user.game.person.rewards[:8].tolist()
    guessed = [str(3 - int(key)) if won else key for key, won in zip(keys, paid, strict=True)]
    assert guessed[3:5] == ["1", "1"]  # By then 1 had followed 1, 1.
    assert row_of(picture, "Its guess") == [*guessed, "?"]
    assert row_of(picture, "You") == list(keys)
    assert [w.text for w in picture.words if w.text in ("+1", "×")] == [
        "+1" if won else "×" for won in paid
    ]
    won, score = int(sum(paid)), picture.word("Mind reader")
    assert score.text == f"Mind reader: {8 - won}" and picture.word("a fair coin averages 4")
    line = round(score.box.bottom()) + 9
    (left, split), (_, right) = (
        extent(picture.has(ink)[line]) for ink in (theme().success, theme().danger)
    )
    assert (split - left) / (right - left) == pytest.approx(won / 8, abs=0.01)
    assert f"You: {won}, mind reader: {8 - won}" in board(user).accessibleDescription()


def test_the_habit_is_said_drawn_and_exported(launch):
    user = launch("--house-kind mind_reader --house-memory 1 --rounds 60")
    user.press(*"1112" * 15)  # After 1 come thirty 1s and fifteen 2s, and after 2 only 1.
    assert "After 2 you went to 1 in 14 of 14 cases." in board(user).accessibleDescription()
    picture = see(board(user))
    mixed, pure = picture.word("to 1: 30 times"), picture.word("to 1: 14 times")
    line = round(mixed.box.top()) - 1
    inks = theme().player(1), theme().accent
    ones, twos = (stretches(picture.has(ink)[line], 40)[-1] for ink in inks)
    assert (ones[1] - ones[0]) / (twos[1] - twos[0]) == pytest.approx(2, rel=0.02)
    ringed = extent(picture.has(theme().gold)[:, :14].any(axis=1))
    assert mixed.y < ringed[0] < pure.y < ringed[1]
    assert ("after 1", 2, 15) in user.play.machines_panel.exportable().rows()
    assert not NOISE.findall(user.all_words())
    header, *rows = rounds_table(user.game)
    pulled, paid, guessed = map(header.index, ("machine", "paid", "guessed"))
    assert [row[pulled] != row[guessed] for row in rows] == [bool(row[paid]) for row in rows]


def test_a_game_that_is_brought_back_meets_the_same_house(launch):
    user = launch("--house-kind mind_reader")
    user.press(*"1211221211")
    said, guessed = board(user).accessibleDescription(), row_of(see(board(user)), "Its guess")
    user.press("Ctrl+Q")
    user = launch()
    user.click("Bring it back")
    assert board(user).accessibleDescription() == said
    assert row_of(see(board(user)), "Its guess") == guessed


def test_a_duel_says_that_each_met_a_house_of_their_own(launch):
    user = launch("--house-kind mind_reader --mode duel --rounds 20 --policy exp3")
    assert "a house of their own" in user.all_words() and "shuffled" not in user.all_words()
    user.press(*"1" * 20)
    board(user)
    result = user.play.result
    assert result.skill.text() == "The mind reader caught you more often than chance explains."
    assert "the least regret need not go with the most won" in result.reckoning.text()
    user.wait_until(lambda: result.scores)
    chart, won, others = (
        result.comparison.view.chart,
        user.game.person.winnings[20],
        result.scores[1],
    )
    assert chart.title == "Your wins among 1,000 runs of each" and chart.marks[0].x == won <= 3
    assert 9 < others.mean() < 10.5  # Exp3 is little worse than a coin, and its regret is about 3.
    assert chart.bars[0].label.startswith(f"More than in {(others < won).sum()} run")
    assert not NOISE.findall(user.all_words())


def test_the_twin_is_watched_and_says_why_a_person_cannot_play_it(launch):
    user = launch()
    user.press("Ctrl+N")
    choose_world(user, "The twin")
    assert user.dialog.mode is Mode.WATCH
    user.click("Practice")
    user.click("Start")
    assert "a person cannot be copied" in user.all_words(user.dialog)
    user.click("Watch")
    user.click("Start")
    assert [policy.name for policy in user.game.setup.agents] == ["ucb", "thompson", "exp3"]
    user.press(*["Right"] * 8)
    picture, ucb = see(board(user)), user.game.players[0]
    guessed = [str(paid.index(0) + 1) for paid in ucb.payout_table[:8].tolist()]
    assert row_of(picture, "Its guess") == [*guessed, "?"] and shows_beliefs(user) == (True, True)
    for mode in ("Practice", "Duel"):
        user.click(mode)
        assert user.game.setup.mode is Mode.WATCH and "cannot be copied" in user.all_words()


def test_a_challenge_and_a_tournament_say_why_not():
    with pytest.raises(InputError, match="only fixed means"):
        check_fit(House())
    with pytest.raises(InputError, match="cannot play students' entries"):
        Rules(House("twin"), 10, 10, 1)


def test_six_pulls_of_one_key_are_not_likened_to_a_coin(launch):
    user = launch("--house-kind mind_reader --rounds 6")
    user.press(*"1" * 6)  # A coin is caught six times running in 1 game of 64.
    said = board(user).accessibleDescription()
    assert said.startswith("Too few pulls to tell you from a fair coin.") and "habit" not in said


def test_inside_a_round_the_guess_comes_with_the_payout(launch):
    user = launch("--house-kind twin --policy ucb --rounds 3")
    user.press("Right", "Right", "I", "Right")
    guessed = [str(paid.index(0) + 1) for paid in user.game.players[0].payout_table.tolist()]
    assert row_of(see(board(user)), "Its guess") == [*guessed[:2], "?"]
    user.press("Right")
    assert row_of(see(board(user)), "Its guess") == guessed
    assert user.play.inside.title.text() == "Inside round 3: pay"
    assert board(user).accessibleDescription().startswith(f"The twin guessed {guessed[2]}")


def test_a_finished_game_that_is_played_again_as_it_opens_is_autosaved_at_its_end(launch):
    user, game = launch(), new_game(House(), ["ucb"], rounds=30, seed=1, mode="practice")
    for _ in range(30):
        game.pull(0)
    controller, places = user.play.controller, set()
    controller.changed.connect(lambda _: places.add(controller.destination))
    controller.resume(unpack_game(game_bytes(SavedGame(game, 30))))
    user.wait_until(lambda: user.round_text == "Round 30 of 30")
    assert places == {0, 30} and "crash" not in user.all_words()
