"""What a game shows where lower is better, and on anyone's own data."""

import math
import re

import numpy as np
import pytest

from bandit_gui.play.rounds_table import rounds_table
from tests.gui import parts
from tests.gui.play.test_watch import go_to
from tests.gui.sight import extent, see

GLAD = re.compile(r"\b(wins?|won|winnings|paid|pays|coins?|upper bound|highest)\b", re.IGNORECASE)
TABLES = {
    "died": "arm,died\n" + "drug,0\n" * 3 + "drug,1\n" + "placebo,1\n" * 3 + "placebo,0\n",
    "sure": "arm,died\ndrug,0\ndrug,0\nplacebo,1\nplacebo,1\n",
    "delay": "mirror,ms\nnear,20\nnear,30\nfar,200\nfar,220\n",
    "cost": "shop,Cost\nnear,20\nnear,30\nfar,200\nfar,220\n",
    "rare": "arm,trials,successes\ndrug,1000,4\nplacebo,1000,12\n",
}


@pytest.fixture
def play(launch, tmp_path):
    def play_on(table, options="", better="lower", size=(1280, 900)):
        (tmp_path / "table.csv").write_text(TABLES[table])
        return launch(f"--data {tmp_path / 'table.csv'} --better {better} {options}", size=size)

    return play_on


def key_of(user, name):
    return str(user.game.env.names.index(name) + 1)


def test_a_game_on_own_data_says_what_is_taken_as_the_truth(play, launch):
    credit = "The averages in table.csv are taken as the truth."
    assert credit in play("died", better="higher").all_words().splitlines()
    assert f"Lower is better. {credit}" in play("died").all_words()
    assert "taken as the truth" not in launch("--means 0.2 0.8").all_words()


@pytest.mark.parametrize(
    ("table", "best", "mean", "other"), [("died", "drug", 0.25, 0.75), ("delay", "near", 25, 210)]
)
def test_no_panel_calls_a_bad_outcome_a_win(play, table, best, mean, other):
    user = play(table, "--mode watch --rounds 40 --policy ucb --policy thompson")
    go_to(user, 20)
    user.press("T")
    columns = parts.numbers(user, "the machines")
    means, gaps = (next(v for k, v in columns.items() if k.startswith(n)) for n in ("true", "gap"))
    assert sorted(zip(means, gaps, strict=True)) == [(mean, 0), (other, other - mean)]
    [(picture, middles)] = parts.belief_rows(user)
    assert picture.word("best machine").x == pytest.approx(middles[means.index(mean)], abs=3)
    assert columns["name"][means.index(mean)] == best
    said = [*columns, *rounds_table(user.game)[0], user.all_words()]
    for keys in ("I", "IP", "PB", "BW"):
        user.press(*keys)
        said.append(user.all_words())
    user.press("Esc", "End")
    assert not GLAD.findall("\n".join([*said, user.all_words()]))


def test_ucbs_score_is_the_foot_of_its_interval(play):
    user = play("died", "--mode watch --policy ucb")
    go_to(user, 60)
    [(picture, middles)] = parts.belief_rows(user)
    seen, y = parts.followed(user), picture.y_axis()
    choices, deaths = seen.choices[:60], seen.rewards[:60]
    ink, bounds = picture.strength(parts.chart(user).words[-1].ink), []
    for machine, x in middles.items():
        own = deaths[choices == machine]
        bounds.append(bound := own.mean() - math.sqrt(3 * math.log(61) / (2 * len(own))))
        assert np.mean(extent(ink[:, x + 18] > 0.9)) == pytest.approx(y(bound), abs=2)
        figure = picture.word(f"{bound:.3f}".replace("-", "−"))
        assert 5 < figure.y - y(bound) < 20
    assert seen.next_choice == np.argmin(bounds)
    between = sum(middles.values()) // 2 - 30
    assert np.mean(extent(ink[:, between] > 0.4)) == pytest.approx(y(min(bounds)), abs=1.5)


def test_rare_failures_get_an_axis_of_their_size(play):
    user = play("rare", "--mode watch --rounds 1000 --policy thompson")
    go_to(user, 1000)
    user.press("T")
    [(picture, _)] = parts.belief_rows(user)
    assert picture.y_axis()(0.2) < 30  # The top of the chart, or above it.


def test_a_failure_spins_no_sevens(play):
    user = play("sure", "--rounds 4")
    user.press(key_of(user, "placebo"))
    machine = user.machines[int(key_of(user, "placebo")) - 1]
    assert machine.faces == ()
    assert {"last: failure", "1 failure in 1 pull"} <= {word.text for word in see(machine).words}
    user.press(*key_of(user, "drug") * 3)
    assert (
        "In 4 rounds the best machine has 0.0 failures on average. "
        "You had 1: regret added 1.0, and luck in the outcomes saved 0.0."
    ) in user.all_words()


@pytest.mark.parametrize(
    ("pulled", "first", "failures"), [("drug", "You", 0), ("placebo", "Even split", 10)]
)
def test_the_fewest_failures_take_a_duel(play, pulled, first, failures):
    user = play("sure", "--mode duel --rounds 10 --policy even_split")
    assert "Aim for the fewest failures in 10 pulls" in user.all_words()
    user.press(*key_of(user, pulled) * 10)
    words = user.all_words()
    assert f"The fewest failures: {first}" in words
    assert "Each result is that, plus what was given away, less total luck." in words
    assert user.game.players[0].winnings[10] == failures
    assert not GLAD.findall(words)
    user.click("Replay")
    assert f"Failures {failures}, Regret {failures}.0, Luck 0.0" in user.all_words()
    user.press("R")
    assert user.round_text == "Round 0 of 10"
    assert "Aim for the fewest failures" in user.all_words()


def test_a_column_called_cost_is_not_named_twice(play):
    user = play("cost", "--rounds 2")
    user.press("1", "2")
    assert "the best machine costs 50.0 on average" in user.all_words()


def test_a_trial_in_a_lesson_counts_survivors_and_not_wins(launch):
    user = launch("--lesson second-class")
    user.press(*["PgDown"] * 9)
    assert "Thompson · survived 0" in user.all_words()


def test_the_new_game_form_keeps_the_direction(play):
    user = play("delay", "--mode watch")
    before = user.game
    user.press("Ctrl+N")
    assert "table.csv: 2 machines, 4 pulls. Lower is better." in user.all_words(user.dialog)
    user.dialog.accept()
    user.wait_until(lambda: user.game is not before)
    assert user.game.env.world == before.env.world
    assert "Lower is better." in user.all_words()
