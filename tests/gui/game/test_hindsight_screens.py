"""What the window says of regret against the best single machine in hindsight."""

import re

import numpy as np
import pytest

from bandit_engine import House, RecordedMachines, new_game
from bandit_gui.game.regret_chart import RegretOptions, game_chart
from bandit_gui.learn.regret_stack import RegretStack
from bandit_gui.play.rounds_table import rounds_table
from bandit_gui.plots.histograms import regret_histogram
from bandit_gui.plots.view import ChartView
from tests.gui import parts
from tests.gui.sight import see

OF_PSEUDO_REGRET = re.compile(r"luck|realised|\bgaps?\b|true mean|on average", re.IGNORECASE)
HANDOVER = "oats,rye\n" + "1,0\n" * 3 + "0,1\n" * 7


@pytest.fixture
def replay(launch, tmp_path):
    def open_replay(table, options=""):
        (tmp_path / "rows.csv").write_text(table, "utf-8")
        return launch(f"--data {tmp_path / 'rows.csv'} --layout columns --replay {options}")

    return open_replay


def test_practice_names_the_best_single_machine_and_never_luck(replay):
    user = replay(HANDOVER)
    user.press("T")
    said = user.all_words()
    user.press(*"1112222222")
    assert (
        "In hindsight, rye was the best single machine: it paid 7 in 10 rounds. "
        "You won 10, so the regret is −3: switching did better."
    ) in user.all_words()
    assert user.scores() == {"You": ("10", "−3")}
    assert not OF_PSEUDO_REGRET.findall(said + user.all_words())
    numbers = parts.numbers(user, "the machines")
    assert numbers["total of all rounds"] == (3, 7) and "regret" not in numbers


def test_the_best_so_far_follows_the_cursor(replay):
    user = replay(HANDOVER)
    user.press("T", *"1111")
    [(picture, middles)] = parts.belief_rows(user)
    assert picture.word("best so far: paid 3").x == pytest.approx(middles[0], abs=3)
    user.press(*"111")
    [(picture, middles)] = parts.belief_rows(user)
    assert picture.word("best so far: paid 4").x == pytest.approx(middles[1], abs=3)


def test_a_tie_in_a_game_shorter_than_its_table(replay):
    user = replay(HANDOVER, "--rounds 6")
    user.press(*"222222")
    assert (
        "oats and rye tied as the best single machine: each paid 3 in 6 rounds. "
        "You won 3, so the regret is 0."
    ) in user.all_words()


def test_real_units_where_lower_is_better(launch):
    delays = RecordedMachines(
        [[20.5, 80, 25], [90, 30, 95]], unit="ms", better="lower", replay=True
    )
    user = launch()
    user.play.controller.open(new_game(delays, rounds=3, seed=1, mode="practice"))
    user.press(*"221")
    assert "it cost 125.5 ms in 3 rounds. You had 145.0, so the regret is 19.5." in user.all_words()
    assert "Regret: the player's total minus the best single machine's" in user.all_words().replace(
        "&#x27;", "'"
    )


def test_small_rates_keep_their_digits(replay):
    user = replay("a,b\n0.003,0.001\n0.001,0.004\n0.001,0.004\n")
    user.press(*"111")
    assert (
        "it paid 0.0090 in 3 rounds. You won 0.0050, so the regret is 0.0040." in user.all_words()
    )
    assert user.scores() == {"You": ("0.0050", "0.0040")}
    assert game_chart(user.game.snapshot(), RegretOptions()).y.high < 0.01


def test_a_duel_has_no_choices_and_luck(replay):
    user = replay("a,b\n" + "1,1\n" * 20 + "0,1\n" * 10, "--mode duel --policy greedy")
    user.press(*"1" * 30)
    result = user.play.result
    user.wait_until(lambda: result.scores)
    assert "was the best single machine: it paid 30 in 30 rounds" in result.reckoning.text()
    assert result.ledger.headings.entry.cells == ("Won", "Regret")
    assert result.ledger.rows[0].entry.cells in [("30", "0"), ("20", "10")]  # It is shuffled.
    assert not OF_PSEUDO_REGRET.findall(user.all_words())


def test_the_numbers_of_regret_charts_say_what_it_is_against(replay):
    user = replay(HANDOVER, "--mode duel --policy greedy")
    user.press("1")
    assert "regret_against" not in user.play.regret.exportable().rows()[0]  # This is the race.
    user.press(*"1" * 9)
    user.wait_until(lambda: user.play.result.scores)
    user.click("Replay")
    for card in (user.play.regret, user.play.result.comparison):
        header, *rows = card.exportable().rows()
        assert header[-1] == "regret_against"
        assert {row[-1] for row in rows} == {"best single machine in hindsight"}


def test_a_duel_against_an_adversary_gives_each_player_a_yardstick(launch):
    user = launch()
    user.play.controller.open(new_game(House(memory=1), ["ucb"], rounds=20, seed=1, mode="duel"))
    assert "same payouts" not in user.all_words()
    user.press(*"1" * 20)
    ledger = user.play.result.ledger
    assert ledger.headings.entry.cells == ("Best single", "Won", "Regret")
    for row in ledger.rows:
        best, won, regret = (int(cell.replace("−", "-")) for cell in row.entry.cells)
        assert best - won == regret
    user.wait_until(lambda: user.play.result.scores)
    assert user.play.result.comparison.view.chart.bars[0].label.startswith("More than in")
    assert not OF_PSEUDO_REGRET.findall(user.all_words())


def handover(pulls, batch=1):
    world = RecordedMachines([[1] * 3 + [0] * 7, [0] * 3 + [1] * 7], replay=True, batch=batch)
    game = new_game(world, rounds=10, seed=1, mode="practice")
    for machine in pulls:
        game.pull(machine)
    return game


def test_the_chart_holds_a_regret_that_rose_and_fell_whatever_is_switched_on():
    snapshot = handover([1, 1, 0, 1, 1, 1, 1]).snapshot()
    chart = game_chart(snapshot, RegretOptions(log_time=True, realised=True, bound=True))
    [line] = chart.lines
    assert line.y.tolist() == [0, 1, 2, 2, 1, 0, -1, -1] and not line.rising
    assert chart.y.low <= -1 and chart.y.high >= 2 and chart.title == "Regret so far"
    assert "Against the best single machine" in chart.note and "no bound" in chart.note


def test_the_rounds_table_keeps_back_the_regret_of_unreported_rounds():
    header, *rows = rounds_table(handover([1] * 6, batch=4))
    regrets = [row[header.index("regret")] for row in rows]
    np.testing.assert_equal(regrets, [1, 2, 3, 2, np.nan, np.nan])
    assert (header[-1], rows[0][-1]) == ("regret_against", "best single machine in hindsight")


def test_the_stack_says_that_there_are_no_gaps(launch):
    controller = launch().play.controller
    stack = RegretStack(controller)
    stack.show_snapshot(handover([1]).snapshot(reveal=True))
    assert stack.stacks.isHidden() and not stack.no_stacks.isHidden()
    stack.deleteLater()


@pytest.mark.parametrize("regrets", [[-271.0] * 3, [-30, -30, 0, 12.5], [0.0, 0.0]])
def test_a_histogram_counts_each_run_in_the_bar_that_holds_it(regrets):
    chart = regret_histogram("", [("", 0, np.array(regrets))])
    [bars] = chart.bars
    edges = zip(bars.left, bars.right, strict=True)
    assert bars.heights.tolist() == [sum(low <= r < high for r in regrets) for low, high in edges]
    assert bars.heights.sum() == len(regrets)
    assert (chart.x.low, chart.x.high) == (bars.left[0], bars.right[-1])


@pytest.mark.parametrize("ends", [(-500, 1999), (-2e6, 1.999e6)])
def test_no_figure_of_a_histogram_is_cut_at_the_edge(application, qtbot, ends):
    view = ChartView()
    qtbot.addWidget(view)
    view.resize(500, 200)
    view.show_chart(regret_histogram("", [("UCB", 0, np.linspace(*ends, 999))]))
    words = see(view).words
    assert any(word.text == f"−{-ends[0]:,.0f}" for word in words)
    assert all(word.box.left() >= 0 and word.box.right() <= 500 for word in words)


def test_exp3s_bound_is_drawn_in_a_replay():
    table = RecordedMachines([[1, 0] * 50, [0, 1] * 50], replay=True)
    game = new_game(table, ["ucb", "exp3"], rounds=100, seed=1)
    game.seek(100)
    chart = game_chart(game.snapshot(), RegretOptions(bound=True))
    [bound] = [line for line in chart.lines if line.dashed]
    assert bound.y[-1] == pytest.approx(np.sqrt(2 * 100 * 2 * np.log(2)))
    assert "Exp3 is at most 16.7 here" in chart.note
