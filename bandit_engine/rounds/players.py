"""One player's log of a game, which can be read back at any round."""

import copy
from array import array
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.beliefs import Belief, interval_belief
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.policies import Policy
from bandit_engine.policies.explanation import Move
from bandit_engine.rounds.clock import Clock
from bandit_engine.rounds.recall import summed_evidence
from bandit_engine.world.environment import Environment

# A seek replays fewer rounds than this.
_CHECKPOINT_EVERY = 32
# So, roughly, does a first look at a part of a log that was taken over whole.
_CHUNK = 1024


def chunk_length(environment: Environment) -> int:
    """In rounds. Each chunk of a log ends with a report."""
    return _CHUNK + -_CHUNK % environment.setting.batch


@dataclass(frozen=True)
class Recording:
    """An agent's rounds as they were played before. `draws[n]` is a batch of one run."""

    choices: Ints
    draws: Floats | None


@dataclass(frozen=True)
class Edits:
    """What "what if" has changed in one player's game. Rounds are indexed from 0."""

    payouts: Mapping[tuple[int, int], float] = field(default_factory=dict)  # (machine, n)
    forced: frozenset[int] = frozenset()
    earlier: "Player | None" = None  # Who really played the first `inherited` rounds.
    inherited: int = 0

    def __bool__(self) -> bool:
        return bool(self.payouts or self.forced or self.earlier)

    def before(self, index: int) -> "Edits":
        """What still holds when the rounds from `index` on are played anew."""
        forced = frozenset(forced for forced in self.forced if forced < index)
        return replace(self, forced=forced, inherited=min(self.inherited, index))


class Player:
    """A person's log. Entries are only ever added, so a view of the past never changes.

    `choices[n]` and `rewards[n]` belong to round n + 1. `winnings[n]`, `regret[n]` and
    `realised_regret[n]` are the totals after n rounds.
    """

    policy: Policy | None = None

    def __init__(self, environment: Environment, edits: Edits | None = None) -> None:
        self.environment = environment
        self.edits = edits or Edits()
        self.ghost: Player | None = None  # The line that the last edit replaced.
        self.choices: Ints = np.zeros(environment.rounds, np.intp)
        self.rewards: Floats = np.zeros(environment.rounds)
        self.winnings, self.regret, self.realised_regret = np.zeros((3, environment.rounds + 1))
        self.paid_by = [
            array("d") for _ in range(len(environment))
        ]  # Each machine's payouts, in order.
        self.length = 0
        self.chunk = chunk_length(environment)
        self._clock = Clock[int, float](environment.world, environment.rounds)
        self._seen = (
            self.policy.start(environment.setting) if self.policy else Evidence(environment.setting)
        )
        self._checkpoints = {0: self._seen.copy()}
        self._last_asked = 0, self._checkpoints[0]  # A frame most often asks for one round more.

    def pull(self, machine: int) -> None:
        self._clock.play_until(self.length + 1, lambda: machine, self._pay, self._report)

    def pull_all(self, choices: Ints) -> None:
        self._log_all(choices)
        self._stand_at(self.length)

    def play_until(self, rounds: int) -> None:
        """A person's log grows by pulls alone."""

    @property
    def reach(self) -> int:
        """How far `play_until` has nothing to play."""
        return self.environment.rounds

    def recording(self) -> Recording:
        return Recording(self.choices[: self.length], None)

    def author_of(self, index: int) -> "Player":
        """Who decided that round."""
        earlier = self.edits.earlier
        return earlier.author_of(index) if earlier and index < self.edits.inherited else self

    def evidence_after(self, rounds: int) -> Evidence:
        """What the player had seen after so many rounds. The caller may keep it."""
        reported = self.environment.world.reported_after(rounds, self.environment.rounds)
        start = reported - min(reported % _CHECKPOINT_EVERY, reported % self.chunk)
        if start not in self._checkpoints:
            self._checkpoints[start] = self._recall(start)
        if not start <= self._last_asked[0] <= reported:
            self._last_asked = start, self._checkpoints[start]
        start, seen = self._last_asked[0], self._last_asked[1].copy()
        for index in range(start, reported):
            self._learn(seen, index)
        self._last_asked = reported, seen.copy()
        if rounds > reported:
            seen.unreported = np.bincount(
                self.choices[reported:rounds], minlength=len(self.environment)
            )[:, None]
        return seen

    def branch(self, rounds: int) -> Self:
        """A separate log with the same first `rounds` rounds and no future."""
        twin = copy.copy(self)
        twin._stand_at(rounds)
        twin.edits, twin.length = self.edits.before(rounds), rounds
        twin.choices, twin.rewards = self.choices.copy(), self.rewards.copy()
        twin.winnings, twin.regret = self.winnings.copy(), self.regret.copy()
        twin.realised_regret = self.realised_regret.copy()
        pulls = np.bincount(self.choices[:rounds], minlength=len(self.environment))
        twin.paid_by = [paid[:count] for paid, count in zip(self.paid_by, pulls, strict=True)]
        twin._checkpoints = {n: seen for n, seen in self._checkpoints.items() if n < twin._seen.t}
        return twin

    def move(self, seen: Evidence, index: int) -> Move | None:
        """The logged move of that round, made on this evidence. A person's has no known reasons."""
        return None

    def belief(self, seen: Evidence, move: Move | None) -> Belief:
        """In real units."""
        return self._as_shown(interval_belief(seen))

    def _as_shown(self, belief: Belief) -> Belief:
        if self.environment.means_move:
            belief = belief.assuming("the means were fixed")
        elif self.environment.world.pays_by_round:
            belief = belief.assuming("the rows were random draws")
        return belief.in_units(self.environment.setting.units)

    def _stand_at(self, rounds: int) -> None:
        """Be ready to play the round after these."""
        self._seen = self.evidence_after(rounds)
        self._clock = clock = Clock[int, float](self.environment.world, self.environment.rounds)
        clock.played = rounds
        waiting = range(self._seen.t - 1, rounds)
        clock.unreported = [(self.choices[index], self.rewards[index]) for index in waiting]

    def _recall(self, reported: int) -> Evidence:
        return summed_evidence(None, self.environment.setting, *self._as_learned(0, reported), None)

    def _pay(self, t: int, machine: int) -> float:
        if self.environment.setting.batch > 1:
            self._seen.note_unreported(np.array([machine]))
        index, environment, earlier = t - 1, self.environment, self.paid_by[machine]
        if index < self.length:
            return self.rewards.item(index)
        edited = self.edits.payouts.get((machine, len(earlier)))
        reward = environment.pay(index, machine, len(earlier)) if edited is None else edited
        earlier.append(reward)
        self.choices[index], self.rewards[index], self.length = machine, reward, t
        self.winnings[t] = won = self.winnings[index] + reward
        self.regret[t] = self.regret[index] + environment.cost(index, machine)
        self.realised_regret[t] = environment.realised_regret(t, won)
        return reward

    def _log_all(self, choices: Ints) -> None:
        """What `_pay` logs, for many more rounds at once."""
        environment, start, end = self.environment, self.length, self.length + len(choices)
        self.choices[start:end], self.length = choices, end
        for machine, earlier in enumerate(self.paid_by):
            if len(indices := start + np.flatnonzero(choices == machine)):
                paid = environment.pay_all(indices, machine, len(earlier))
                for (edited, n), payout in self.edits.payouts.items():
                    if edited == machine and 0 <= n - len(earlier) < len(paid):
                        paid[n - len(earlier)] = payout
                self.rewards[indices] = paid
                earlier.frombytes(paid.tobytes())
        span, costs = slice(start, end + 1), environment.costs(self.choices[:end])
        for totals, terms in ((self.winnings, self.rewards), (self.regret, costs)):
            totals[span] = np.append(totals[start], terms[start:end]).cumsum()
        self.realised_regret[span] = environment.realised_regret(span, self.winnings[span])

    def _report(self, machine: int, reward: float) -> None:
        """Reports come in the order of the log, which holds both of these."""
        reported = self._seen.t
        self._learn(self._seen, reported - 1)
        if reported % _CHECKPOINT_EVERY == 0 or reported % self.chunk == 0:
            self._checkpoints[reported] = self._seen.copy()

    def _learn(self, seen: Evidence, index: int) -> None:
        seen.record(*self._as_learned(index, index + 1))

    def _as_learned(self, start: int, end: int) -> tuple[Ints, Floats]:
        return self.choices[start:end], self.environment.setting.units.for_policy(
            self.rewards[start:end]
        )
