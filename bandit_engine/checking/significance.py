"""Whether choices could have been drawn with a rule's chances.

Each bet is that some kind of choice is more or less common than the rule says. Under the rule its
likelihood ratio is a martingale with mean 1, and so is the average over all bets. By Ville's
inequality that ever reaches 1 / p with chance at most p, however many games are played.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from bandit_engine.base.arrays import Bools, Floats
from bandit_engine.checking.expectations import Expectation

FALSE_ALARMS = 1e-4
_LOG_ODDS = np.array([-1.5, -0.5, -0.2, -0.08, 0.08, 0.2, 0.5, 1.5])[:, None]  # Of each bet.
_SPELLS = ((1, 10), (1, math.inf), (100, math.inf), (700, math.inf))  # First and last rounds.


@dataclass(frozen=True)
class Surprise:
    """The evidence against a rule, and the kind of choice that gave the most."""

    log_ratio: float
    kind: str = ""
    spell: tuple[float, float] = (1, math.inf)
    found: int = 0
    expected: float = 0

    @property
    def refutes(self) -> bool:
        return self.log_ratio >= -math.log(FALSE_ALARMS)


def surprise_of(expectations: Sequence[Expectation]) -> Surprise:
    if any(each.impossible.any() for each in expectations):
        return Surprise(math.inf)
    if not any((each.chances * ~each.tied).any() for each in expectations):
        return Surprise(-math.inf)  # The rule has no dice.
    t = np.concatenate([each.history.t for each in expectations])
    spells = np.array([(first <= t) & (t <= last) for first, last in _SPELLS], np.float64).T
    events = [dict(_events(each)) for each in expectations]
    ratios, surprises = [], []
    for kind in events[0]:
        chances, happened = np.hstack([each[kind] for each in events])
        ratio = (_LOG_ODDS * happened - np.log1p(chances * np.expm1(_LOG_ODDS))) @ spells
        ratios.append(ratio)
        best = int(ratio.max(axis=0).argmax())
        counts = round(happened @ spells[:, best]), float(chances @ spells[:, best])
        surprises.append(Surprise(float(ratio.max()), kind, _SPELLS[best], *counts))
    top = max(surprises, key=lambda each: each.log_ratio)
    average = float(scipy.special.logsumexp(ratios)) - math.log(np.size(ratios))
    return Surprise(average, top.kind, top.spell, top.found, top.expected)


def how_telling(expected: Expectation, surprise: Surprise) -> Floats:
    """For each choice, how far it went the way that refuted the rule."""
    chances, happened = dict(_events(expected))[surprise.kind]
    t, (first, last) = expected.history.t, surprise.spell
    excess = np.sign(surprise.found - surprise.expected) * (happened - chances)
    return np.where((first <= t) & (t <= last), excess, -1)


def _events(expected: Expectation) -> Iterator[tuple[str, Floats]]:
    """Each kind of choice: its chance in every round, and whether it was made."""
    for kind, machines in _kinds(expected):
        machines = machines & ~expected.tied  # Nothing is known of a choice among ties.
        chances = (expected.chances * machines).sum(axis=0)
        yield kind, np.array([chances, expected.history.of_choice(machines)])


def _kinds(expected: Expectation) -> Iterator[tuple[str, Bools]]:
    """Sets of machines that are known before the choice is made."""
    seen, chances = expected.history, expected.chances
    outsiders = chances < chances.max(axis=0) - 1e-9
    again, won = seen.a_round_ago(seen.chosen), seen.a_round_ago(seen.payouts > 0)
    averages = np.nan_to_num(seen.averages, nan=0.5)
    yield "a machine that was not the favourite", outsiders
    yield "a machine with a chance under 15%", chances < 0.15
    yield "a machine with a chance under 1%", chances < 0.01
    yield "machine 1", np.broadcast_to(seen.numbers == 0, chances.shape)
    yield "the last machine", np.broadcast_to(seen.numbers == seen.machines - 1, chances.shape)
    yield "the same machine again after a win", again & won
    yield "the same machine again after a loss", again & ~won
    yield "a machine with the fewest pulls", seen.pulls == seen.pulls.min(axis=0)
    yield "a machine with the most pulls", seen.pulls == seen.pulls.max(axis=0)
    yield "a machine with the best average", averages == averages.max(axis=0)
    yield "a machine with the worst average", averages == averages.min(axis=0)
    yield "a machine that had never won", (seen.wins == 0) & ~seen.untried
    yield "a machine that had never lost", (seen.wins == seen.pulls) & ~seen.untried
    yield "an untried machine", seen.untried
    # Exploring by the clock, and not by chance.
    strayed = seen.a_round_ago(seen.of_choice(outsiders) > 0)
    yield "an outsider for the second time running", outsiders & strayed
    yield "an outsider in a round divisible by 5", outsiders & (seen.t % 5 == 0)
