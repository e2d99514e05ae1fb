"""Slips in Thompson sampling."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import exact
from bandit_engine.checking.expectations import Expectation, highest_beta_draw, highest_of
from bandit_engine.checking.games import SHORT_GAME
from bandit_engine.checking.hint_kinds import another_constant, as_hint, off_by_one
from bandit_engine.checking.histories import PullHistory
from bandit_engine.checking.slips.diagnosis import Diagnosis, likeliest, told
from bandit_engine.policies import Thompson

_PRIORS = ((1, 1), (2, 2), (0.5, 0.5), (1, 2), (2, 1), (3, 3), (5, 5), (10, 10))

# What each slip adds to a and b, from the wins and the losses.
_COUNTS: dict[str, Callable[[Floats, Floats], tuple[Floats, Floats]]] = {
    "Pulls as losses: the second number grows with every pull, wins too.": lambda w, x: (w, w + x),
    "Pulls as wins: the first number grows with every pull, losses too.": lambda w, x: (w + x, x),
    "Wins and losses are swapped, or it pulls the lowest draw.": lambda w, x: (x, w),
    "No update after a loss: the second number never grows.": lambda w, x: (w, 0 * x),
    "No update after a win: the first number never grows.": lambda w, x: (0 * w, x),
    "Each payout is counted twice.": lambda w, x: (2 * w, 2 * x),
    "It uses averages in place of counts, so a posterior never narrows.": (
        lambda w, x: (w / np.maximum(w + x, 1), x / np.maximum(w + x, 1))
    ),
    "A count stops at 1: is there an = where += was meant?": (
        lambda w, x: (np.minimum(w, 1), np.minimum(x, 1))
    ),
    off_by_one("a machine's first win and first loss are not counted."): (
        lambda w, x: (np.maximum(w - 1, 0), np.maximum(x - 1, 0))
    ),
}


def in_thompson(rule: Thompson, histories: Sequence[PullHistory]) -> Diagnosis | None:
    right = f"The rule draws from Beta({exact(rule.a)} + wins, {exact(rule.b)} + losses)."
    first_pulls = all(seen.tries_each_first for seen in histories)

    @cache
    def drawing(slip: str, a: float, b: float, seen: PullHistory) -> Expectation:
        wins, losses = seen.wins, seen.pulls - seen.wins
        if slip:
            wins, losses = _COUNTS[slip](wins, losses)
        expected = highest_beta_draw(seen, a + wins, b + losses)
        return expected.after_first_pulls() if first_pulls else expected

    def not_drawing(seen: PullHistory) -> Expectation:
        expected = highest_of(seen, (rule.a + seen.wins) / (rule.a + rule.b + seen.pulls))
        return expected.after_first_pulls() if first_pulls else expected

    def guesses() -> Iterator[Diagnosis]:
        for slip in ("", *_COUNTS):
            yield Diagnosis(
                partial(drawing, slip, rule.a, rule.b),
                told(slip and as_hint(slip).reworded(f"{slip} {right}")),
            )
        for a, b in _PRIORS:
            if (a, b) != (rule.a, rule.b):
                twice = (
                    " Is the 1 added twice?" if (a, b) == (2, 2) == (rule.a + 1, rule.b + 1) else ""
                )
                slip = another_constant(f"its prior is Beta({a}, {b}).{twice} {right}")
                yield Diagnosis(partial(drawing, "", a, b), (slip,))
        yield Diagnosis(not_drawing, (f"No draw: it pulls the highest posterior mean. {right}",))

    return likeliest(guesses(), [seen for seen in histories if seen.rounds <= SHORT_GAME])
