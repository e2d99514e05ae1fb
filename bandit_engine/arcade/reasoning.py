"""What an opponent compared before each pull of an ended match, and which round shows it best."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from bandit_engine.arcade.ladder import CAT_WHIMS, MULE_TRIAL, Rung
from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.knowledge.grading import records_before
from bandit_engine.knowledge.perfect_play import win_chances
from bandit_engine.knowledge.positions import Position
from bandit_engine.knowledge.posteriors import BetaPosterior
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies.decision import TIE
from bandit_engine.policies.explanation import Motive


class Habit(StrEnum):
    """How an opponent chooses. The values are the rungs' ids."""

    CHANCE = "random"
    TRIALS = "explore_then_commit"
    HOPE = "ucb"
    WHIMS = "epsilon_greedy"
    GUESSES = "thompson"
    BEST_CASE = "bayes_ucb"
    PLAN = "bayes_optimal"
    RECORDS = ""  # After the last pull, when there is nothing to choose.


@dataclass(frozen=True)
class Reasoning:
    """An opponent's view of the machines before one pull. Arrays have an entry for each machine."""

    habit: Habit
    round: int  # From 1.
    left: int  # This round included.
    choice: int | None
    pulls: Ints
    wins: Ints
    scores: Floats  # What it compares. Untried, a record is NaN and a hope is infinite.
    ceiling: float = 1  # The top of a scale for the scores, which seldom changes.
    bases: Floats | None = None  # The part of a score that is neither hope nor what a pull teaches.
    posterior: BetaPosterior | None = None
    trial: int = 0  # The pulls that each machine gets. The scores are then the wins in those.
    whim_chance: float = 0
    is_whim: bool = False
    last_choice: int | None = None
    hope_before: tuple[float, float] | None = None  # That machine's record and score before it.
    posterior_before: BetaPosterior | None = None

    @property
    def records(self) -> Floats:
        return _records(self.pulls, self.wins)

    @property
    def highest(self) -> list[int]:
        """The machines that tie for the highest score."""
        return _highest(self.scores)

    @property
    def passed_over(self) -> int | None:
        """A machine with the best record, if the chosen one has been tried and has a worse one."""
        best = _highest(self.records)
        is_worse = self.choice is not None and self.pulls[self.choice] and self.choice not in best
        return best[0] if is_worse else None

    @property
    def is_committed(self) -> bool:
        return 0 < self.trial * len(self.pulls) < self.round


class Mind:
    """An opponent's reasoning through a match, from any snapshot that follows it after the end."""

    def __init__(self, rung: Rung, snapshot: Snapshot) -> None:
        self._policy, self._habit = rung.policy, Habit(rung.id)
        self._setting, seen = snapshot.setting, snapshot.followed
        self._choices, self._won = seen.choices, seen.rewards.astype(np.intp)
        pulls, wins = records_before(self._choices, self._won, len(seen.pulls))
        self._pulls, self._wins = pulls.T, wins.T
        self._trial = MULE_TRIAL if self._habit is Habit.TRIALS else 0
        self._hopes = self._replay_hopes() if self._habit is Habit.HOPE else np.empty(0)

    def telling_round(self) -> int:
        """How many rounds come before the pull that best shows the opponent's character.

        That is its commitment, or else its boldest pass over a better record. Failing those, it is
        its closest call, or its last pull.
        """
        choices, last = self._choices, len(self._choices) - 1
        if self._trial:
            return min(self._trial * self._setting.machines, last)
        rounds = np.arange(len(choices))
        # Unlike a bare record, a chance counts a long record for more than a short one.
        chances = win_chances(self._pulls[:-1], self._wins[:-1])
        is_other = np.arange(self._setting.machines) != choices[:, None]
        gaps = chances.max(axis=1, initial=0, where=is_other) - chances[rounds, choices]
        records = _records(self._pulls[:-1], self._wins[:-1])
        passes = (records > records[rounds, choices][:, None]).any(axis=1)
        # Between two machines with one record, chance decides, which tells nothing of character.
        is_clear = (
            (self._pulls[:-1] == self._pulls[rounds, choices][:, None])
            & (self._wins[:-1] == self._wins[rounds, choices][:, None])
        ).sum(axis=1) == 1
        for bold in (gaps * passes * is_clear, gaps * passes, gaps):
            if bold.max() > TIE:
                return int(bold.argmax())
        return int(max(rounds[is_clear], key=gaps.item, default=last))

    def at(self, snapshot: Snapshot) -> Reasoning:
        """Its reasoning for the pull after the cursor."""
        seen, done = snapshot.followed, snapshot.round
        pulls, wins = self._pulls[done], self._wins[done]
        left, records = snapshot.rounds - done, _records(pulls, wins)
        plain = Reasoning(Habit.RECORDS, done + 1, left, None, pulls, wins, records)
        if done == len(self._choices):
            return plain
        last, belief = seen.last_choice, seen.belief
        plain = replace(plain, habit=self._habit, choice=seen.next_choice, last_choice=last)
        match self._habit:
            case Habit.CHANCE:
                return replace(plain, scores=np.full(len(pulls), 1 / len(pulls)))
            case Habit.TRIALS:
                in_trials = self._wins[min(done, self._trial * len(pulls))]
                scores = in_trials.astype(np.float64)
                return replace(plain, scores=scores, ceiling=self._trial, trial=self._trial)
            case Habit.WHIMS:
                assert seen.explanation is not None
                is_whim = bool(pulls.all()) and seen.explanation.motive is Motive.EXPLORES
                return replace(plain, whim_chance=CAT_WHIMS, is_whim=is_whim)
            case Habit.HOPE:
                return self._hoping(plain, done)
            case Habit.PLAN:
                position = Position(tuple(pulls.tolist()), tuple(wins.tolist()), left)
                # What every pull leaves to come decides nothing. The rest is what it teaches.
                later = position.action_values - position.chances
                scores = position.chances + (later - later.min())
                return replace(plain, bases=position.chances, scores=scores, ceiling=_above(scores))
            case _:
                now = belief.posterior
                assert isinstance(now, BetaPosterior) and belief.scores is not None
                plain = replace(plain, scores=belief.scores, posterior=now)
                if last is None:
                    return plain
                won, pulled = wins - self._wins[done - 1], pulls - self._pulls[done - 1]
                before = BetaPosterior(now.a - won, now.b - (pulled - won))
                return replace(plain, posterior_before=before)

    def _hoping(self, plain: Reasoning, done: int) -> Reasoning:
        ceiling = _above(self._hopes[max(done - 1, 0) :])
        hoping = replace(plain, bases=plain.records, scores=self._hopes[done], ceiling=ceiling)
        if (last := plain.last_choice) is None:
            return hoping
        records = _records(self._pulls[done - 1], self._wins[done - 1])
        return replace(hoping, hope_before=(records[last], self._hopes[done - 1, last]))

    def _replay_hopes(self) -> Floats:
        """The upper confidence bounds before each pull: rounds × machines."""
        seen, bounds = Evidence(self._setting, 1), []
        for choice, won in zip(self._choices, self._won, strict=True):
            bounds.append(self._policy.scores(seen, None)[:, 0])
            seen.record(np.array([choice]), np.array([won], np.float64))
        return np.where(self._pulls[:-1], bounds, np.inf)


def _above(scores: Floats) -> float:
    """The least multiple of a quarter, from 1, that no finite score passes."""
    return math.ceil(4 * float(scores[np.isfinite(scores)].max(initial=1))) / 4


def _records(pulls: Ints, wins: Ints) -> Floats:
    return np.where(pulls, wins / pulls.clip(1), np.nan)


def _highest(figures: Floats) -> list[int]:
    top = np.max(figures, initial=-np.inf, where=~np.isnan(figures))
    return np.flatnonzero(figures >= top - TIE).tolist()
