"""What a duel's result may say of skill and luck."""

import pytest

from bandit_engine.arcade.ladder import RUNGS, match
from bandit_engine.play.duel import duel_result
from bandit_engine.play.duel_grades import DuelGrades, PlayerGrade
from bandit_engine.play.game import Game
from bandit_engine.play.grades import is_drawn_uniformly
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.machines import Machines
from bandit_engine.world.recorded import RecordedMachines
from bandit_engine.world.redrawn import RedrawnMachines, Uniform
from bandit_gui.play.duel_words import score_sheet, who_played_better
from bandit_gui.widgets.glossary import meanings
from tests.gui.play.test_duel import best_key


def played(means, rounds, world=None, opponent="greedy"):
    """Greedy tries each machine once, so in two rounds it wins 1 on these machines."""
    game = Game(Setup(Mode.DUEL, world or Machines([0, 1]), (opponent,), rounds, 1))
    for mean in means:
        game.pull(game.env.means_at(0).tolist().index(mean))
    game.resign()
    result = duel_result(game)
    return who_played_better(result), score_sheet(result, game.env.world.payout)


def numbers(cells):
    return [float(cell.replace("−", "-")) for cell in cells]


def test_a_graded_score_is_expected_less_given_away_plus_luck():
    # Perfect play expects 13/12. Staying after a loss gives away 1/2 − 1/3.
    _, sheet = played([0, 0], 2)
    assert sheet.headings == ("Given away", "Total luck", "Won")
    assert sheet.rows[0] == ("0.2", "−0.9", "0")
    assert "expects 1.1 wins" in sheet.text and "not drawn uniformly" in sheet.text


def test_a_resigned_duel_adds_up_with_what_was_left():
    # After a win, the last round expects 2/3.
    verdict, sheet = played([1], 2)
    assert sheet.rows[0] == ("0.0", "+0.6", "0.7", "1")
    assert verdict.startswith("You and Greedy played equally well so far.")


def test_where_lower_is_better_the_terms_turn_round():
    _, sheet = played([1, 1], 2, RecordedMachines([[0, 0], [1, 1]], better="lower"))
    assert "expects 0.9 failures" in sheet.text and "plus what was given away, less" in sheet.text
    assert sheet.rows[0] == ("0.2", "−0.9", "2")


def test_a_lucky_first_guess_wins_but_plays_no_better_than_perfect_play():
    verdicts = {played([first, 1], 2, opponent="bayes_optimal")[0] for first in (0, 1)}
    assert all("played equally well." in verdict for verdict in verdicts)
    assert sum("Luck decided the result." in verdict for verdict in verdicts) == 1
    assert sum("easy test" in verdict for verdict in verdicts) == 1


@pytest.mark.parametrize(("theirs", "best"), [(2.151, (0, 1)), (2.249, (0, 1)), (2.251, (0,))])
def test_a_gap_that_rounding_can_make_names_no_better_player(theirs, best):
    players = PlayerGrade(2.149, 0, False), PlayerGrade(theirs, 0, False)
    assert DuelGrades(10, players, True).best_players == best


def test_one_pull_is_not_called_staying():
    assert "Staying" not in played([1], 2)[0]


def test_a_duellist_is_told_how_the_means_were_drawn_only_if_it_is_so(launch):
    told = "chance was drawn at random from 0 to 1"
    user = launch("--mode duel --means 0.2 0.5 --rounds 20")
    assert told not in user.play.why.sentence.text()
    user = launch()
    user.click("Duel")
    assert told in user.play.why.sentence.text()


def test_what_if_puts_the_result_away_until_it_is_undone(launch):
    user = launch("--mode duel --means 0 1 --rounds 4")
    user.press(*"1111", "Home", "W", "Return")
    assert user.game.edited and user.play.pages.isHidden() and user.play.result.isHidden()
    user.press("Ctrl+Z", "End")
    user.click("Result")
    assert user.play.result.ledger.isVisible()


def test_a_coached_practice_game_fits_and_keeps_its_two_reckonings_apart(launch):
    user = launch("--rounds 30 --means 0.2 0.5 0.8 --seed 1")
    user.press(*"123" * 2, *"1" * 6, *"3" * 18)
    assert [text.isVisible() for text in user.play.coach.texts] == [True, True, False]
    card, summary = user.play.regret, user.play.why.sentence.text()
    user.wait_until(card.isVisible)
    assert card.visibleRegion().boundingRect() == card.rect()
    assert "luck in the payouts" in summary and "not by what was seen" in summary


def test_a_projector_shows_the_opponents_names(launch, monkeypatch):
    user, names = launch("--mode duel --rounds 3", size=(1024, 768)), []
    user.window.display.toggle_projector()
    user.return_to_window()
    user.press(*"123")
    monkeypatch.setattr(
        "bandit_gui.widgets.ledger.draw_text", lambda *args, **_: names.append(args[2])
    )
    user.play.result.ledger.grab()
    assert {"You", "Thompson"} <= set(names)


def test_only_means_that_were_drawn_from_0_to_1_need_no_warning():
    assert is_drawn_uniformly(match(RUNGS[-1], 3).world, 3)
    assert is_drawn_uniformly(RedrawnMachines(3), 1)
    assert not is_drawn_uniformly(RedrawnMachines(3, Uniform(0.4, 0.6)), 1)


def test_the_usual_duel_is_graded(launch, monkeypatch):
    monkeypatch.setattr("bandit_engine.setups.fresh_seed", lambda: 5)
    user = launch()
    user.click("Duel")
    user.press(*"12345" * 5)
    result = user.play.result
    assert "expects 18.2 wins" in result.reckoning.text()
    assert "uniformly" not in result.reckoning.text()
    assert "played best" in result.skill.text() and "You" not in result.skill.text()
    for given, luck, won in (numbers(row.entry.cells) for row in result.ledger.rows):
        assert 18.2 - given + luck == pytest.approx(won)


def test_beyond_reach_one_lucky_key_is_not_called_skill(launch):
    user = launch("--mode duel --means 0 0 0 0 1 --rounds 26 --policy greedy")
    user.press(*best_key(user) * 26)
    result = user.play.result
    assert result.skill.text() == "One game like this cannot tell skill from chance."
    rows = [row.entry.cells for row in result.ledger.rows]
    assert rows == [("0.0", "0.0", "26"), ("4.0", "0.0", "22")]
    user.wait_until(lambda: result.scores)
    assert "a blind pick does as well 1 time in 5" in result.comparison.note.text()
    user.click("Replay")
    assert "it holds luck too" in user.all_words() and "no measure of skill" in user.all_words()
    assert "a blind guess at the best machine has none" in meanings()["regret"]


@pytest.mark.parametrize("replay", [False, True])
def test_a_total_has_the_scoreboards_digits(launch, replay):
    user = launch()
    world = RecordedMachines([[250, 250], [5000, 5000]], replay=replay)
    user.play.start(Setup(Mode.DUEL, world, ("greedy",), 2, 1))
    user.press(*str(user.game.setup.order.index(0) + 1) * 2)
    shown = user.play.result.ledger.rows[0].entry.cells
    user.click("Replay")
    assert sorted(shown) == sorted(user.scores()["You"]) and {"500", "9,500"} <= set(shown)


def test_six_opponents_get_a_page_where_they_would_be_squashed(launch):
    names = "ucb thompson greedy kl_ucb epsilon_greedy bayes_ucb"
    user = launch("--mode duel --rounds 5 " + " ".join(f"--policy {n}" for n in names.split()))
    user.press(*"12345")
    card = user.play.result.comparison
    user.wait_until(lambda: len(user.play.result.scores) == 6)
    assert card.isHidden() and user.play.result.ledger.isVisible()
    user.click("Regret")
    assert card.view.height() >= 6 * 60 and card.visibleRegion().boundingRect() == card.rect()
    user.window.resize(1920, 1080)
    user.wait_until(user.play.result.ledger.isVisible)
    assert card.isVisible() and card.view.height() >= 6 * 40
    assert user.find("Result").isChecked() and user.play.pages.buttons[1].isHidden()
