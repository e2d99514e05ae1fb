"""Why a policy's choices differ from LinUCB's.

Many slips keep it on one machine, so choices alone may not tell them apart. Its numbers then do.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import listed
from bandit_engine.checking.examinee import Examinee
from bandit_engine.checking.hint_kinds import Hint, HintKind, as_hint
from bandit_engine.checking.histories import PullHistory
from bandit_engine.checking.slips.diagnosis import Diagnosis, told
from bandit_engine.checking.slips.linear import LinearGuess, guesses_with
from bandit_engine.policies import LinUCB

_PROBED_GAMES = 3
_MOST_RIVALS = 3


def in_linucb(
    rule: LinUCB, histories: Sequence[PullHistory], examinee: Examinee
) -> Diagnosis | None:
    """The simplest slips that allow all its choices, and if possible give its scores too."""
    probe = _Probe(histories[0].of_first_games(_PROBED_GAMES), examinee)
    has_first_pulls = all(seen.tries_each_first for seen in histories)
    guesses: list[LinearGuess] = []
    for counts in ((0, 1), (2,)):
        every = (g for count in counts for g in guesses_with(rule, count, has_first_pulls))
        fitting = [fit for guess in every if (fit := guess.fitted_to([probe.seen]))]
        guesses += fitting
        borne_out = [found for guess in fitting if (found := probe.bearing_out(guess))]
        for guess in sorted(borne_out, key=lambda g: (-probe.scores_told(g), len(g.slips))):
            if (fit := guess.fitted_to(histories)) and fit.allows(guess.factor):
                return Diagnosis(guess.expect, told(*guess.slips)) if guess.slips else None
    if _is_stuck(histories):
        return None
    fits = (guess.fitted_to(histories) for guess in guesses if _tells(guess, probe.seen))
    return _by_choices([fit.with_simplest_factor() for fit in fits if fit])


def _by_choices(guesses: Sequence[LinearGuess]) -> Diagnosis | None:
    best = min(guesses, key=lambda guess: len(guess.slips), default=None)
    if not (best and best.slips):
        return None
    equals = (guess.slips for guess in guesses if len(guess.slips) == len(best.slips))
    rivals = [*dict.fromkeys(" and ".join(f"“{as_hint(s).opening}”" for s in e) for e in equals)]
    if len(rivals) == 1:
        return Diagnosis(best.expect, told(*best.slips))
    either = Hint(f"Several slips would give its choices: {listed(rivals, 'or')}.", HintKind.ADVICE)
    return Diagnosis(best.expect, (either,)) if len(rivals) <= _MOST_RIVALS else None


class _Probe:
    """The numbers that the code held in the last round of a few games."""

    def __init__(self, seen: PullHistory, examinee: Examinee) -> None:
        self.seen, self._examinee = seen, examinee
        self._held = [examinee.numbers_in(game, seen.rounds) for game in seen.games]

    def bearing_out(self, guess: LinearGuess) -> LinearGuess | None:
        """The guess with the α for which the code held every machine's score, if there is one."""
        estimates, widths = map(self._in_last_rounds, guess.working.terms(self.seen))
        simplest = guess.with_simplest_factor()
        with np.errstate(all="ignore"):
            factors = (self._held[0] - estimates[0, -1]) / widths[0, -1]
            # With no bonus its scores are the estimates, which any code may hold.
            factors = np.append(simplest.factor, factors[guess.allows(factors) & (factors != 0)])
            for held, centres, spreads in zip(self._held, estimates, widths, strict=True):
                scores = (centres + factors[:, None] * spreads)[:, :, None]
                is_held = (abs(scores - held) <= 1e-4 * abs(scores) + 1e-7).any(axis=2)
                factors = factors[(is_held | np.isnan(spreads)).all(axis=1)]
                if not len(factors):
                    return None
        factor = float(factors[0])
        found = simplest if factor == simplest.factor else guess.with_factor(factor)
        # Untried machines have the scores of a policy that learns nothing.
        if self.scores_told(found) < 2 or (guess.working.learns_nothing and self._learns):
            return None
        return found

    def scores_told(self, guess: LinearGuess) -> int:
        """How many different scores the guess foretells. The more, the less it is luck."""
        scores = self._in_last_rounds(guess.scores(self.seen))
        return len(np.unique(scores[np.isfinite(scores)].round(6)))

    def _in_last_rounds(self, values: Floats) -> Floats:
        """Shaped games × machines."""
        return values[:, self.seen.rounds - 1 :: self.seen.rounds].T

    @cached_property
    def _learns(self) -> bool:
        """Whether it holds new numbers, beyond counts and features, as a first visitor returns."""
        by_game = self.seen.visitors.reshape(-1, self.seen.rounds)
        for game, kinds in zip(self.seen.games, by_game, strict=True):
            again = int(np.flatnonzero(kinds == kinds[0])[-1]) + 1
            later, first = (self._examinee.numbers_in(game, t) for t in (again, 1))
            new = np.setdiff1d(later, first)
            if not np.allclose(new, new.round(1)):
                return True
        return False


def _tells(guess: LinearGuess, seen: PullHistory) -> bool:
    """Whether it leaves out some machine in most rounds. Otherwise it would explain any choices."""
    scores = guess.with_simplest_factor().scores(seen)
    return bool((np.ptp(scores, axis=0) > 0.01).mean() > 0.5)


def _is_stuck(histories: Sequence[PullHistory]) -> bool:
    """Whether it keeps to one machine once its first pulls are over."""
    later = (s.choices.reshape(-1, s.rounds)[:, s.machines :] for s in histories)
    return not any(np.ptp(choices, axis=1).any() for choices in later)
