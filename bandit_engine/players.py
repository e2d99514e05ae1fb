"""One player's log of a game, which can be read back at any round."""

import copy
from dataclasses import dataclass
from typing import Self

import numpy as np

from bandit_engine.arrays import Floats, Ints
from bandit_engine.beliefs import Belief, interval_belief
from bandit_engine.dealing import Deck
from bandit_engine.dice import Dice
from bandit_engine.machines import Machines
from bandit_engine.policies import Policy
from bandit_engine.policies.explanation import Move
from bandit_engine.statistics import Evidence

# A seek replays fewer rounds than this.
_CHECKPOINT_EVERY = 32


@dataclass(frozen=True)
class Table:
    """What all the players of a game share."""

    machines: Machines
    rounds: int
    deck: Deck


@dataclass(frozen=True)
class Recording:
    """An agent's rounds as they were played elsewhere. `draws[n]` is a batch of one run."""

    choices: Ints
    draws: Floats | None


class Player:
    """A person's log. Entries are only ever added, so a view of the past never changes.

    `choices[n]` and `rewards[n]` belong to round n + 1. `winnings[n]`, `regret[n]` and
    `realised_regret[n]` are the totals after n rounds.
    """

    def __init__(self, table: Table, seen: Evidence | None = None) -> None:
        self.table = table
        self.length = 0
        self.choices: Ints = np.zeros(table.rounds, np.intp)
        self.rewards: Floats = np.zeros(table.rounds)
        self.winnings, self.regret, self.realised_regret = np.zeros((3, table.rounds + 1))
        self._seen = seen or Evidence(table.machines.setting(table.rounds))
        self._checkpoints = [self._seen.copy()]

    def pull(self, machine: int) -> None:
        index, machines = self.length, self.table.machines
        reward = self.table.deck.pay(machine, int(self._seen.pulls[machine, 0]))
        self.choices[index], self.rewards[index] = machine, reward
        self.winnings[index + 1] = won = self.winnings[index] + reward
        self.regret[index + 1] = self.regret[index] + machines.gaps[machine]
        self.realised_regret[index + 1] = (index + 1) * machines.best_mean - won
        self._learn(self._seen, index)
        self.length += 1
        if self.length % _CHECKPOINT_EVERY == 0:
            self._checkpoints.append(self._seen.copy())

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
        twin.length = rounds
        twin.choices, twin.rewards = self.choices.copy(), self.rewards.copy()
        twin.winnings, twin.regret = self.winnings.copy(), self.regret.copy()
        twin.realised_regret = self.realised_regret.copy()
        twin._seen = self.evidence_after(rounds)
        twin._checkpoints = self._checkpoints[: rounds // _CHECKPOINT_EVERY + 1]
        return twin

    def belief(self, seen: Evidence, move: Move | None) -> Belief:
        return interval_belief(seen)

    def _learn(self, seen: Evidence, index: int) -> None:
        seen.record(self.choices[index : index + 1], self.rewards[index : index + 1])


class Agent(Player):
    """A policy's log, which also keeps what the policy drew in each round."""

    def __init__(self, table: Table, policy: Policy, seed: int, twin_number: int = 0) -> None:
        super().__init__(table, policy.start(table.machines.setting(table.rounds)))
        self.policy = policy
        self.twin_number = twin_number  # Tells identical policies, and their dice, apart.
        self.recording: Recording | None = None  # Followed for as long as it lasts.
        self._dice = Dice(seed, policy.name, [range(1)], twin_number)
        self._draws: Floats | None = None

    def play_until(self, rounds: int) -> None:
        while self.length < rounds:
            if self.recording and self.length < len(self.recording.choices):
                recorded = self.recording.draws
                draws = None if recorded is None else recorded[self.length]
                choice = self.recording.choices[self.length]
            else:
                draws = self.policy.draw(self._seen, self._dice)
                choice = self._dice.pick(self.policy.decide(self._seen, draws).candidates)[0]
            if draws is not None:
                if self._draws is None:
                    self._draws = np.empty((self.table.rounds, *draws.shape))
                self._draws[self.length] = draws
            self.pull(int(choice))

    def move(self, seen: Evidence) -> Move:
        """The logged move that followed this evidence."""
        index = seen.t - 1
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
