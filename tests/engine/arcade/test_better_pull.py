import re
from collections import Counter
from itertools import combinations_with_replacement, permutations

import numpy as np
import pytest

from bandit_engine.arcade.better_pull import about_chances, why_better
from bandit_engine.arcade.move_grades import costliest_run, move_grade, turning_point
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.grading import grade
from bandit_engine.knowledge.positions import Position
from bandit_engine.knowledge.units import Units
from bandit_engine.knowledge.voice import Voice
from bandit_engine.knowledge.words import FAILURES, STORIES
from tests.engine.arcade.plain_recursion import chance, value, worth
from tests.tours import toured


def positions(machines, rounds):
    records = [(pulls, wins) for pulls in range(rounds) for wins in range(pulls + 1)]
    for each in combinations_with_replacement(records, machines):
        if (left := rounds - sum(pulls for pulls, _ in each)) > 0:
            yield each, left


def reads_as(text, exact):
    if text == "under 0.01":
        return 0 < exact < 0.01
    return abs(float(text) - exact) <= 0.5001 / 10 ** len(text.partition(".")[2])


def claims(records, left, first, second, lower):
    """Each sentence that may be said, with the test of its truth."""
    better, other = sorted((first, second), key=lambda machine: -worth(records, machine, left))
    lead = worth(records, better, left) - worth(records, other, left)
    price = chance(records[other]) - chance(records[better])
    # What a pull teaches: the later wins that it adds to those of a round which teaches nothing.
    teaches = [
        worth(records, machine, left) - chance(records[machine]) - value(records, left - 1)
        for machine in (better, other)
    ]
    extra, (tried, other_tried) = teaches[0] - teaches[1], (records[m][0] for m in (better, other))
    p, q = (100 * abs(lower - chance(records[machine])) for machine in (better, other))
    b, o, win = f"machine {better + 1}", f"machine {other + 1}", "failure" if lower else "win"
    both = f"achines {min(first, second) + 1} and {max(first, second) + 1}"
    more, number = f"{left - 1} more pulls?", r"(under 0\.01|[\d.]+)"
    but = rf"But {b} is (untried|less tried), so it has more to teach"

    gains = "saves" if lower else "is worth"

    def is_newer(how):
        return extra > 0 and tried < other_tried and (how == "untried") == (tried == 0)

    return {
        f"M{both} are equally good here": lambda: lead == 0,
        rf"By their records, m{both} have the same chance of a {win}, (\d+)%": lambda x: (
            lead > 0 and p == q and reads_as(x, p)
        ),
        rf"By their records, {b} has a (higher|lower) chance of a {win} than {o}: "
        rf"{number}% against {number}%": lambda way, x, y: (
            lead > 0 and x != y and (way == "higher") == (p > q) and reads_as(x, p) & reads_as(y, q)
        ),
        f"What {o} could teach does not make up for that in {more}": lambda: price < extra < 0,
        "This is the last pull, so learning cannot help": lambda: left == 1,
        "It is also less tried, so it has more to teach": lambda: (
            price < 0 < extra and tried < other_tried
        ),
        f"{but}, with {more} to use that": lambda how: is_newer(how) and price == 0,
        but: lambda how: is_newer(how) and price > 0,
        f"Over {more}, that only just makes up for it": lambda: 0 < extra - price < 0.01,
        f"Over {more} that {gains} {number} {win}s, for a price of {number}": lambda x, y: (
            x != y and reads_as(x, extra) and reads_as(y, price)
        ),
    }


@pytest.mark.parametrize(
    ("machines", "rounds", "lower"), toured([(2, 14, 0), (3, 11, 0), (2, 12, 1)], (2, 12, 1))
)
def test_every_sentence_is_true_in_every_position(machines, rounds, lower):
    failures = {"units": Units(lower_is_better=True), "words": FAILURES} if lower else {}
    voice, said = Voice(Setting(machines, rounds, **failures)), Counter()
    for records, left in positions(machines, rounds):
        position = Position(*zip(*records, strict=True), left)
        for pair in permutations(range(machines), 2):
            text, allowed = why_better(position, *pair, voice), claims(records, left, *pair, lower)
            assert len(text) < 230
            for sentence in text.removesuffix(".").split(". "):
                found = [
                    (number, is_true(*match.groups()))
                    for number, (pattern, is_true) in enumerate(allowed.items())
                    if (match := re.fullmatch(pattern, sentence))
                ]
                assert len(found) == 1 and found[0][1], (position, sentence)
                said[found[0][0]] += 1
    assert len(said) == len(allowed)


def test_it_speaks_of_the_past_in_a_storys_words():
    voice = Voice(Setting(2, 20, names=("A", "B"), words=STORIES["headlines"]))
    records = (5, 3), (0, 0)
    gain = worth(records, 1, 15) - worth(records, 0, 15) + 4 / 7 - 1 / 2
    assert why_better(Position((5, 0), (3, 0), 15), 1, 0, voice, past=True) == (
        "By their records, headline B had a lower chance of a click than headline A: 50% against "
        "57%. But headline B was untried, so it had more to teach. Over 14 more views that was "
        f"worth {gain:.2f} clicks, for a price of 0.07."
    )
    assert f"1 click in 1 view makes {float(chance((1, 1))):.0%}" in about_chances(voice)


def test_a_grade_goes_by_the_amount_as_it_is_shown():
    amounts = 0, 1e-9, 0.044, 0.55 - 0.5, 0.144, 0.146, 0.294, 0.7 - 0.4, 0.9
    grades = "best good good inaccuracy inaccuracy mistake mistake blunder blunder"
    assert [move_grade(amount) for amount in amounts] == grades.split()


def test_the_turning_point_is_where_the_costliest_run_began():
    given_away = np.array([0, 0.5, 0, 0.01, 0.1, 0.02, 0.2, 0.3, 0, 0.1])
    assert (turning_point(given_away), costliest_run(given_away)) == (4, range(4, 8))
    assert turning_point(np.array([0, 0.04, 0.04])) is None
    assert turning_point(np.array([0.06, 0.07, 0.6])) == 2
    assert turning_point(np.array([0.6 - 0.5, 0.4])) == 0  # Just a quarter.
    assert turning_point(np.array([])) is None
    one_key = grade([0] * 20, [0] * 20, machines=3, rounds=20).given_away
    assert turning_point(one_key) == 1 and one_key[10] > one_key[1]
