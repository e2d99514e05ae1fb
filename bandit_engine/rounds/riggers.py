"""A person who rigs the machines, and the agent who plays against them."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.dice import Dice
from bandit_engine.policies import Policy
from bandit_engine.rounds.agents import Agent
from bandit_engine.rounds.players import Edits, Player, Recording
from bandit_engine.world.adversary import Adversary, Predict
from bandit_engine.world.environment import AdversaryRun, Environment


class Rigger(Player):
    """The person as the house. A choice is a rig, and it pays 1 if it catches the agent.

    `retried` are the indices of the rounds that were rigged anew after their pull was seen.
    `recorded` is what the agent did before, and `chances` its chances then, if they are known.
    """

    def __init__(
        self,
        env: Environment,
        policy: Policy,
        retried: frozenset[int] = frozenset(),
        recorded: Recording | None = None,
        chances: Sequence[Floats] | Floats = (),
    ) -> None:
        self.agent = RiggedAgent(env, policy, len(retried), recorded, chances)
        super().__init__(env, Edits(forced=retried))

    def pull(self, machine: int) -> None:
        self.agent.play_against(machine)
        super().pull(machine)

    def branch(self, rounds: int) -> Self:
        """A separate log with the same first `rounds`, and an agent of its own."""
        agent, past = self.agent, self.agent.recording()
        retried = self.edits.forced | ({rounds} if rounds < self.length else set())
        draws = None if past.draws is None else past.draws[:rounds]
        recorded = Recording(past.choices[:rounds], draws)
        branch = type(self)(self.env, agent.policy, retried, recorded, agent.chances[: rounds + 1])
        branch.pull_all(self.choices[:rounds])
        return branch

    def _new_adversary(self) -> AdversaryRun:
        return _paying_by(self.agent.choices, np.eye(len(self.env)), self.env)


class RiggedAgent(Agent):
    """An agent that never plays ahead, so its draw does not exist until the round is rigged.

    `chances[n]` is its chance of pulling each machine in round n + 1, up to the coming round.
    """

    def __init__(
        self,
        env: Environment,
        policy: Policy,
        retries: int,
        recorded: Recording | None,
        chances: Sequence[Floats] | Floats,
    ) -> None:
        self._rigs: Ints = np.zeros(env.rounds, np.intp)
        self._retries = retries
        super().__init__(env, policy, recorded=recorded)
        self.chances: Floats = np.zeros((env.rounds, len(env)))
        self._known_chances = len(chances)
        if self._known_chances:
            self.chances[: len(chances)] = chances
        self._note_chances()

    def play_against(self, rig: int) -> None:
        """Play one round, in which machine `rig` pays nothing."""
        self._rigs[self.length] = rig
        super().play_until(self.length + 1)
        self._note_chances()

    def play_until(self, rounds: int) -> None:
        """Its log grows only by `play_against`."""

    @property
    def last_ready_round(self) -> int:
        return self.env.rounds

    def _note_chances(self) -> None:
        if self._known_chances <= self.length < self.env.rounds:
            self.chances[self.length] = self.policy.pull_chances(self._seen)

    def _new_dice(self) -> Dice:
        # Neither Watch on this seed nor a game rigged anew shows these draws.
        return Dice(self.env.seed, f"rigged {self.policy.name}", [range(1)], self._retries)

    def _new_adversary(self) -> AdversaryRun:
        return _paying_by(self._rigs, 1 - np.eye(len(self.env)), self.env)


class _OtherPlayer(Adversary):
    """Pays the column of `payouts_by_choice` that the other player's `choices` pick."""

    def __init__(self, choices: Ints, payouts_by_choice: Floats) -> None:
        self._choices, self._payouts_by_choice = choices, payouts_by_choice

    def payouts(self, t: int, predict: Predict) -> Floats:
        return self._payouts_by_choice.take(self._choices[t - 1 : t], axis=1)

    def observe(self, choices: Ints) -> None:
        """The other player has a log of their own."""


def _paying_by(choices: Ints, payouts_by_choice: Floats, env: Environment) -> AdversaryRun:
    return AdversaryRun(_OtherPlayer(choices, payouts_by_choice), np.arange(len(env)), env.rounds)
