"""For a longer run, set MONKEY_SEEDS=0-199 and MONKEY_EVENTS=5000."""

import gc
import os
import shlex
import tracemalloc
from itertools import islice

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from bandit_engine import new_game
from tests.gui import tour
from tests.gui.monkey import Monkey
from tests.tours import toured

FIRST, LAST = map(int, os.environ.get("MONKEY_SEEDS", "0-0").split("-"))
EVENTS = int(os.environ.get("MONKEY_EVENTS", "400"))
RUNS = [(seed, EVENTS) for seed in range(FIRST, LAST + 1)]
if "MONKEY_SEEDS" not in os.environ:
    RUNS = toured([(0, EVENTS // 4), *((seed, EVENTS) for seed in (0, 1, 2, 5, 9, 10, 11, 15))])
STARTS = [
    "--rounds 40",
    "--mode watch --policy ucb:alpha=0.2 --policy thompson --policy exp3 --payout beta",
    "--mode duel --rounds 12 --means 0 1 1",
    "--mode watch --payout gaussian --rounds 100000 --means" + " 0.5" * 50,
    "--lesson proof",
    "--mode watch --means 0.2 0.8 --change 9 0.9 0.1 --drift 0.05 --policy sliding_ucb:window=5",
    "--means 0.01 0.02 --batch 4 --rounds 30",
    "--mode duel --rounds 9 --batch 4 --drift 0.1 --means 0.3 0.6",
    "--mode watch --data DATA --layout columns --replay",
    "--mode duel --rounds 9 --data DATA --layout columns --batch 2",
    None,  # A first launch, at the arcade's warm-up.
    "--house-kind mind_reader --rounds 9",
    "--house-kind twin --house-count 3 --batch 2 --rounds 30",
    "--goal name_the_best --means 0.2 0.8 0.8 --rounds 6 --policy successive_rejects",
    "--house-kind person --policy thompson --rounds 9",
    "--mode watch --rounds 9 --visitor A means 1 0 features 1 0 --visitor B means 0 1 features 1 1",
    "--mode duel --rounds 9 --batch 2 --visitor A means 0.8 0.3 --visitor B means 0.2 0.7",
    "--lesson features",
    "--lesson house",
    "--lesson naming",
]


def describe(widget):
    words = getattr(widget, "text", widget.windowTitle)()
    return widget.metaObject().className(), words, "shown" if widget.isVisible() else "hidden"


@pytest.mark.parametrize(("seed", "events"), RUNS)
def test_no_sequence_of_events_breaks_the_window(launch, qtbot, qtlog, tmp_path, seed, events):
    data = tmp_path / "yields.csv"
    data.write_text("North,South\n" + "".join(f"{n % 7 - 2.5},{n * 3.5}\n" for n in range(20)))
    start = STARTS[seed % len(STARTS)]
    start = start and start.replace("DATA", shlex.quote(str(data)))
    let_loose(Monkey(launch(start).window, seed, tmp_path), qtbot, qtlog, events)


@pytest.mark.tour
@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
@pytest.mark.parametrize("walk", tour.SCREENS + tour.DIALOGS)
def test_nor_does_any_from_a_stop_of_the_tour(launch, qtbot, qtlog, tmp_path, walk, seed):
    """Chance alone seldom gets as far as a tournament's standings, or a check's verdict."""
    user = launch()
    stops = walk(user)
    if not next(islice(stops, seed, None), None):
        pytest.skip("Seed n starts from stop n, and this walk has fewer.")
    let_loose(Monkey(user.window, seed, tmp_path), qtbot, qtlog)


def let_loose(monkey, qtbot, qtlog, events=EVENTS):
    def problems():
        return raised + [
            r.message for r in qtlog.records if not r.ignored and r.type_name != "QtDebugMsg"
        ]

    with qtbot.captureExceptions() as raised:
        try:
            monkey.run(events, problems)
            assert [describe(widget) for widget in monkey.leftovers()] == []
        finally:
            if raised:
                raise raised[0][1]


@pytest.mark.parametrize("games", toured([10, 30]))
def test_new_games_leave_nothing_behind(launch, games):
    user = launch()

    def play_games(count):
        for number in range(count):
            mode = ("practice", "watch")[number % 2]
            game = new_game(
                [0.5] * (2 + number % 10), ["ucb", "thompson"], rounds=20_000, seed=1, mode=mode
            )
            user.play.controller.show_game(game)
            # The left game's notice holds it, and would else come before or after the keys' own.
            user.play.files.keep()
            user.press("1", "Right")
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return len(QApplication.allWidgets()), tracemalloc.get_traced_memory()[0]

    play_games(10)
    tracemalloc.start()
    (widgets, memory), (widgets_later, memory_later) = play_games(10), play_games(games)
    tracemalloc.stop()
    # One such game holds over 2 MB, so a single one kept alive would show.
    assert widgets_later == widgets and memory_later - memory < 1_000_000
