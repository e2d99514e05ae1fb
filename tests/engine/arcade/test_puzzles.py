"""The puzzles, against a plain solver in exact fractions, and against lazy players."""

import shutil
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from bandit_engine.arcade import puzzles
from bandit_engine.arcade.puzzle_record import PuzzleRecord, PuzzleStanding
from bandit_engine.arcade.puzzles import LEVELS, PuzzleSet, level_rules
from bandit_engine.knowledge.perfect_play import MOST_ROUNDS
from tests.engine.arcade.plain_recursion import value, worth
from tests.tours import toured

SAMPLE = Path(__file__).parents[2] / "data/formats/puzzles-v1.json"


@cache
def dealt(level, attempt):
    return [puzzle for pair in PuzzleSet(level, attempt).pairs for puzzle in pair]


def best_average(untried):
    return lambda at: [w / n if n else untried for n, w in zip(at.pulls, at.wins, strict=True)]


def best_estimate(at):
    return [(w + 1) / (n + 2) for n, w in zip(at.pulls, at.wins, strict=True)]


def least_tried(at):
    return [-count for count in at.pulls]


def explore_with_many(otherwise):
    return lambda at: least_tried(at) if at.left > 3 else otherwise(at)


# Each scores the machines.
LAZY_RULES = {
    "best average": best_average(0),
    "best average, untried first": best_average(2),
    "best estimate": best_estimate,
    "least tried": least_tried,
    "most tried": lambda at: at.pulls,
    "explore with many coins, else best estimate": explore_with_many(best_estimate),
    "explore with many coins, else best average": explore_with_many(best_average(0)),
    "one key": lambda at: [machine == 0 for machine in range(len(at.pulls))],
}


def follows(rule, puzzle):
    return puzzle.is_right(int(np.argmax(rule(puzzle.position))))


@pytest.mark.parametrize(
    ("level", "attempts"), toured([(1, 20), (2, 10), (3, 3), (5, 1), (7, 1)], (1, 20))
)
def test_no_lazy_rule_gets_a_whole_set_right(level, attempts):
    for attempt in range(attempts):
        for name, rule in LAZY_RULES.items():
            assert not all(follows(rule, each) for each in dealt(level, attempt)), name


@pytest.mark.tour
def test_the_answers_and_the_bars_are_those_of_exact_fractions():
    for puzzle in dealt(1, 0):
        at = puzzle.position
        records = tuple(zip(at.pulls, at.wins, strict=True))
        values = [worth(records, machine, at.left) for machine in (0, 1)]
        unseen = value(records, at.left - 1)
        assert [puzzle.is_right(m) for m in (0, 1)] == [each == max(values) for each in values]
        assert abs(values[0] - values[1]) > Fraction(3, 100)
        assert puzzle.worth.totals == pytest.approx([float(each - unseen) for each in values])


@pytest.mark.parametrize("machines", toured(MOST_ROUNDS, 2))
def test_every_size_of_every_level_has_a_fair_set(machines, monkeypatch):
    levels = [rules for rules in LEVELS if rules.machines == machines]
    for made in sorted({made for rules in levels for made in rules.pulls_made}):
        rules = replace(levels[-1], pulls_made=range(made, made + 1))
        monkeypatch.setattr(puzzles, "level_rules", lambda _, rules=rules: rules)
        pairs = PuzzleSet(1, made).pairs
        assert len({few.outcomes for few, _ in pairs}) == 3
        for few, many in pairs:
            assert few.position == replace(many.position, left=3)
            assert many.position.left == min(20, MOST_ROUNDS[machines] - made) >= 12
            assert tuple(map(sum, few.outcomes)) == few.position.wins
            assert tuple(map(len, few.outcomes)) == few.position.pulls
            for puzzle in (few, many):
                at = puzzle.position
                wrong = [short for short in at.given_away if short]
                assert min(wrong) > 0.03 and len(wrong) >= machines - 2
                records = list(zip(at.pulls, at.wins, strict=True))
                twins = [m for m in range(machines) if records[m] == records[at.best_machines[0]]]
                assert all(map(puzzle.is_right, twins))


def test_the_levels_get_harder_and_never_end():
    def margin(level):
        shown = [each for attempt in range(10) for each in dealt(level, attempt)]
        return np.mean([each.position.given_away.max() for each in shown])

    assert margin(2) < 0.8 * margin(1)
    machines = [level_rules(level).machines for level in range(1, 15)]
    assert machines == [2, 2, 3, 3, 4, 4, 5, 3, 4, 5, 3, 4, 5, 3]


def test_a_set_that_was_left_off_is_the_same_when_finished():
    left_off = PuzzleSet(1, 0)
    assert len(list(islice(left_off.composing(), 50))) == 50 and not left_off.is_ready
    positions = [puzzle.position for pair in left_off.pairs for puzzle in pair]
    assert positions == [puzzle.position for puzzle in dealt(1, 0)]


def test_the_stored_sample_opens_and_another_window_cannot_set_it_back(tmp_path):
    path = tmp_path / "puzzles.json"
    behind = PuzzleRecord(path)
    shutil.copy(SAMPLE, path)
    behind.note(behind.standing.after_a_miss())
    assert PuzzleRecord(path).standing == PuzzleStanding(level=4, attempt=2, stars=1)


@pytest.mark.parametrize("damage", [('"stars": 1', '"stars": 3'), ("4", "0"), ("}", "")])
def test_a_damaged_record_is_set_aside(tmp_path, damage):
    path, text = tmp_path / "puzzles.json", SAMPLE.read_text("utf-8").replace(*damage)
    path.write_text(text, "utf-8")
    record = PuzzleRecord(path)
    record.note(record.standing.after_a_star())
    assert PuzzleRecord(path).standing == PuzzleStanding(1, 0, 1)
    assert (tmp_path / "puzzles.unreadable.json").read_text("utf-8") == text
