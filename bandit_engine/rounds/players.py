"""One player's log of a game, which can be read back at any round."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.beliefs import Belief, interval_belief
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.policies import Policy
from bandit_engine.policies.explanation import Move
from bandit_engine.world.dealing import Deck
from bandit_engine.world.machines import Machines

# A seek replays fewer rounds than this.
_CHECKPOINT_EVERY = 32


@dataclass(frozen=True)
class Table:
    """What all the players of a game share."""

    machines: Machines
    rounds: int
    deck: Deck
    seed: int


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

    def __init__(self, table: Table, edits: Edits | None = None) -> None:
        self.table = table
        self.edits = edits or Edits()
        self.ghost: Player | None = None  # The line that the last edit replaced.
        self.length = 0
        self.choices: Ints = np.zeros(table.rounds, np.intp)
        self.rewards: Floats = np.zeros(table.rounds)
        self.winnings, self.regret, self.realised_regret = np.zeros((3, table.rounds + 1))
        setting = table.machines.setting(table.rounds)
        self._seen = self.policy.start(setting) if self.policy else Evidence(setting)
        self._checkpoints = [self._seen.copy()]

    def payout(self, machine: int, earlier_pulls: int) -> float:
        edited = self.edits.payouts.get((machine, earlier_pulls))
        return self.table.deck.pay(machine, earlier_pulls) if edited is None else edited

    def pull(self, machine: int) -> None:
        index, machines = self.length, self.table.machines
        reward = self.payout(machine, int(self._seen.pulls[machine, 0]))
        self.choices[index], self.rewards[index] = machine, reward
        self.winnings[index + 1] = won = self.winnings[index] + reward
        self.regret[index + 1] = self.regret[index] + machines.gaps[machine]
        self.realised_regret[index + 1] = (index + 1) * machines.best_mean - won
        self._learn(self._seen, index)
        self.length += 1
        if self.length % _CHECKPOINT_EVERY == 0:
            self._checkpoints.append(self._seen.copy())

    def play_until(self, rounds: int) -> None:
        """A person's log grows by `pull` alone."""

    def recording(self) -> Recording:
        return Recording(self.choices[: self.length], None)

    def author_of(self, index: int) -> "Player":
        """Who decided that round."""
        earlier = self.edits.earlier
        return earlier.author_of(index) if earlier and index < self.edits.inherited else self

    def evidence_after(self, rounds: int) -> Evidence:
        """What the player had seen after so many rounds. The caller may keep it."""
        checkpoint = rounds // _CHECKPOINT_EVERY
        seen = self._checkpoints[checkpoint].copy()
        for index in range(checkpoint * _CHECKPOINT_EVERY, rounds):
            self._learn(seen, index)
        return seen

    def branch(self, rounds: int) -> Self:
        """A separate log with the same first `rounds` rounds and no future."""
        twin = copy.copy(self)
        twin.length, twin.edits = rounds, self.edits.before(rounds)
        twin.choices, twin.rewards = self.choices.copy(), self.rewards.copy()
        twin.winnings, twin.regret = self.winnings.copy(), self.regret.copy()
        twin.realised_regret = self.realised_regret.copy()
        twin._seen = self.evidence_after(rounds)
        twin._checkpoints = self._checkpoints[: rounds // _CHECKPOINT_EVERY + 1]
        return twin

    def move(self, seen: Evidence) -> Move | None:
        """The logged move that followed this evidence. A person's has no known reasons."""
        return None

    def belief(self, seen: Evidence, move: Move | None) -> Belief:
        return interval_belief(seen)

    def _learn(self, seen: Evidence, index: int) -> None:
        seen.record(self.choices[index : index + 1], self.rewards[index : index + 1])


class Agent(Player):
    """A policy's log, which also keeps what the policy drew in each round.

    It follows its `script` for as long as that lasts, and then decides for itself.
    """

    policy: Policy

    def __init__(
        self,
        table: Table,
        policy: Policy,
        twin_number: int = 0,
        script: Recording | None = None,
        edits: Edits | None = None,
    ) -> None:
        self.policy = policy
        super().__init__(table, edits)
        self.twin_number = twin_number  # Tells identical policies, and their dice, apart.
        self.script = script or Recording(np.empty(0, np.intp), None)
        if policy.replay_only and len(self.script.choices) < table.rounds:
            raise InputError(f"{policy} has not been played from its file for this game.")
        self._dice = Dice(table.seed, policy.name, [range(1)], twin_number)
        self._draws: Floats | None = None
        self.play_until(1)

    def play_until(self, rounds: int) -> None:
        if self.edits.earlier:
            self.edits.earlier.play_until(min(rounds, self.edits.inherited))
        script = self.script
        while (index := self.length) < rounds:
            # The dice roll in scripted rounds too, so that later rounds keep their luck.
            draws = self.policy.draw(self._seen, self._dice)
            if script.draws is not None and index < len(script.draws):
                draws = script.draws[index]
            choice = self._dice.pick(self.policy.decide(self._seen, draws).candidates)[0]
            if draws is not None:
                if self._draws is None:
                    self._draws = np.empty((self.table.rounds, *draws.shape))
                self._draws[index] = draws
            self.pull(int(script.choices[index] if index < len(script.choices) else choice))

    def recording(self) -> Recording:
        """All that is settled: the log, or the script while that reaches further."""
        if len(self.script.choices) > self.length:
            return self.script
        draws = None if self._draws is None else self._draws[: self.length]
        return Recording(self.choices[: self.length], draws)

    def move(self, seen: Evidence) -> Move | None:
        index = seen.t - 1
        if index >= self.length:
            return None
        decision = self.policy.decide(seen, self._draws_at(index))
        return Move(seen, decision, int(self.choices[index]))

    def belief(self, seen: Evidence, move: Move | None) -> Belief:
        return self.policy.belief(seen, move.decision if move else None)

    def _draws_at(self, index: int) -> Floats | None:
        return None if self._draws is None else self._draws[index]

    def _learn(self, seen: Evidence, index: int) -> None:
        this_round = slice(index, index + 1)
        draws = self._draws_at(index)
        self.policy.learn(seen, self.choices[this_round], self.rewards[this_round], draws)
