"""One player's log of a game, which can be read back at any round."""

import copy
from array import array
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.beliefs import Belief, interval_belief
from bandit_engine.knowledge.dice import Dice, DiceByMachine
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.policies import Policy
from bandit_engine.policies.explanation import Move
from bandit_engine.rounds.clock import Clock
from bandit_engine.world.deck import Deck

# A seek replays fewer rounds than this.
_CHECKPOINT_EVERY = 32
# So does a move to another deck. Dice are slow to copy.
_DICE_KEPT_EVERY = 128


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

    def __init__(self, deck: Deck, edits: Edits | None = None) -> None:
        self.deck = deck
        self.edits = edits or Edits()
        self.ghost: Player | None = None  # The line that the last edit replaced.
        self.choices: Ints = np.zeros(deck.rounds, np.intp)
        self.rewards: Floats = np.zeros(deck.rounds)
        self.winnings, self.regret, self.realised_regret = np.zeros((3, deck.rounds + 1))
        self.paid_by = [array("d") for _ in range(len(deck))]  # Each machine's payouts, in order.
        self._clock = Clock[int, float](deck.world, deck.rounds)
        self._seen = self.policy.start(deck.setting) if self.policy else Evidence(deck.setting)
        self._checkpoints = [self._seen.copy()]

    @property
    def length(self) -> int:
        return self._clock.played

    def pull(self, machine: int) -> None:
        self._clock.play_until(self.length + 1, lambda: machine, self._pay, self._report)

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
        reported = self.deck.world.reported_after(rounds, self.deck.rounds)
        checkpoint = reported // _CHECKPOINT_EVERY
        seen = self._checkpoints[checkpoint].copy()
        for index in range(checkpoint * _CHECKPOINT_EVERY, reported):
            self._learn(seen, index)
        if rounds > reported:
            seen.unreported = np.bincount(self.choices[reported:rounds], minlength=len(self.deck))[
                :, None
            ]
        return seen

    def branch(self, rounds: int) -> Self:
        """A separate log with the same first `rounds` rounds and no future."""
        twin = copy.copy(self)
        twin.edits, twin._seen = self.edits.before(rounds), self.evidence_after(rounds)
        twin.choices, twin.rewards = self.choices.copy(), self.rewards.copy()
        twin.winnings, twin.regret = self.winnings.copy(), self.regret.copy()
        twin.realised_regret = self.realised_regret.copy()
        pulls = np.bincount(self.choices[:rounds], minlength=len(self.deck))
        twin.paid_by = [paid[:count] for paid, count in zip(self.paid_by, pulls, strict=True)]
        reported = twin._seen.t - 1
        twin._checkpoints = self._checkpoints[: reported // _CHECKPOINT_EVERY + 1]
        twin._clock = clock = Clock[int, float](self.deck.world, self.deck.rounds)
        clock.played = rounds
        clock.unreported = [(self.choices[i], self.rewards[i]) for i in range(reported, rounds)]
        return twin

    def move(self, seen: Evidence, index: int) -> Move | None:
        """The logged move of that round, made on this evidence. A person's has no known reasons."""
        return None

    def belief(self, seen: Evidence, move: Move | None) -> Belief:
        """In real units."""
        return interval_belief(seen).in_units(seen.setting.units)

    def _pay(self, t: int, machine: int) -> float:
        index, deck, earlier = t - 1, self.deck, self.paid_by[machine]
        edited = self.edits.payouts.get((machine, len(earlier)))
        reward = deck.pay(index, machine, len(earlier)) if edited is None else edited
        earlier.append(reward)
        if deck.setting.batch > 1:
            self._seen.note_unreported(np.array([machine]))
        self.choices[index], self.rewards[index] = machine, reward
        self.winnings[t] = won = self.winnings[index] + reward
        self.regret[t] = self.regret[index] + deck.cost(index, machine)
        self.realised_regret[t] = deck.best_totals[t] - won
        return reward

    def _report(self, machine: int, reward: float) -> None:
        """Reports come in the order of the log, which holds both of these."""
        reported = self._seen.t
        self._learn(self._seen, reported - 1)
        if reported % _CHECKPOINT_EVERY == 0:
            self._checkpoints.append(self._seen.copy())

    def _learn(self, seen: Evidence, index: int) -> None:
        seen.record(*self._pull_as_learned(index))

    def _pull_as_learned(self, index: int) -> tuple[Ints, Floats]:
        this_round = slice(index, index + 1)
        return self.choices[this_round], self.deck.setting.units.for_policy(
            self.rewards[this_round]
        )


class Agent(Player):
    """A policy's log, which also keeps what the policy drew in each round.

    It follows its `script` for as long as that lasts, and then decides for itself.
    """

    policy: Policy

    def __init__(
        self,
        deck: Deck,
        policy: Policy,
        twin_number: int = 0,
        script: Recording | None = None,
        edits: Edits | None = None,
    ) -> None:
        self.policy = policy
        super().__init__(deck, edits)
        self.twin_number = twin_number  # Tells identical policies, and their dice, apart.
        self.script = script or Recording(np.empty(0, np.intp), None)
        if policy.is_own and len(self.script.choices) < deck.rounds:
            raise InputError(f"{policy} has not been played from its file for this game.")
        self._dice = (
            DiceByMachine(deck.seed, policy.name, twin_number, deck.order)
            if deck.luck_by_machine and not policy.is_own
            else Dice(deck.seed, policy.name, [range(1)], twin_number)
        )
        self._kept_dice: list[Dice] = []
        self._draws: Floats | None = None
        self.play_until(1)

    def play_until(self, rounds: int) -> None:
        if self.edits.earlier:
            self.edits.earlier.play_until(min(rounds, self.edits.inherited))
        self._clock.play_until(rounds, self._decide, self._pay, self._report)

    def moved_to(self, deck: Deck, rounds: int) -> "Agent":
        """The log that this agent would have had on a deck that differs only after `rounds`."""
        kept = rounds // _DICE_KEPT_EVERY
        twin = self.branch(start := kept * _DICE_KEPT_EVERY)
        twin.deck, twin.edits, twin.ghost = deck, self.edits.before(rounds), None
        twin._dice, twin._kept_dice = copy.deepcopy(self._kept_dice[kept]), self._kept_dice[:kept]
        choices, draws = self.script.choices, self.script.draws
        twin.script = Recording(choices[:rounds], None if draws is None else draws[:rounds])
        if self._draws is not None:
            twin._draws = np.empty_like(self._draws)
            twin._draws[:start] = self._draws[:start]
        twin.play_until(rounds + 1)
        return twin

    def recording(self) -> Recording:
        """All that is settled: the log, or the script while that reaches further."""
        if len(self.script.choices) > self.length:
            return self.script
        draws = None if self._draws is None else self._draws[: self.length]
        return Recording(self.choices[: self.length], draws)

    def move(self, seen: Evidence, index: int) -> Move | None:
        if index >= self.length:
            return None
        decision = self.policy.decide(seen, self._draws_at(index))
        return Move(seen, decision, int(self.choices[index]))

    def belief(self, seen: Evidence, move: Move | None) -> Belief:
        belief = self.policy.belief(seen, move.decision if move else None)
        return belief.in_units(seen.setting.units)

    def _decide(self) -> int:
        index, script = self.length, self.script
        if index % _DICE_KEPT_EVERY == 0:
            self._kept_dice.append(copy.deepcopy(self._dice))
        # The dice roll in scripted rounds too, so that later rounds keep their luck.
        draws = self.policy.draw(self._seen, self._dice)
        if script.draws is not None and index < len(script.draws):
            draws = script.draws[index]
        choice = self._dice.pick(self.policy.decide(self._seen, draws).candidates)[0]
        if draws is not None:
            if self._draws is None:
                self._draws = np.empty((self.deck.rounds, *draws.shape))
            self._draws[index] = draws
        return int(script.choices[index] if index < len(script.choices) else choice)

    def _draws_at(self, index: int) -> Floats | None:
        return None if self._draws is None else self._draws[index]

    def _learn(self, seen: Evidence, index: int) -> None:
        self.policy.learn(seen, *self._pull_as_learned(index), self._draws_at(index))
