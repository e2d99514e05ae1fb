"""One player's log of a game, which can be read back at any round."""

import copy
from array import array
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.limits import MOST_MEMORY
from bandit_engine.knowledge.beliefs import Belief, interval_belief
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.policies import Policy
from bandit_engine.policies.explanation import Move
from bandit_engine.rounds.clock import Clock, Pull, visits_of
from bandit_engine.rounds.predicting import predicted_choices
from bandit_engine.world.environment import AdversaryRun, Environment
from bandit_engine.world.run_regret import RunRegret

# The evidence is copied this often, so that a seek has fewer rounds than this to learn again.
_CHECKPOINT_EVERY = 32
# A reopened log is played again in chunks of about so many rounds, each when it is looked at.
_CHUNK = 1024
# A saved game holds a policy's memory after each chunk, in no more numbers than this.
_MOST_SAVED = 1_000_000


def chunk_length(env: Environment, policy: Policy | None) -> int:
    """The number of rounds in a chunk of a log: a whole number of batches.

    If the policy's memory is too large to save so often, no chunk ever ends.
    """
    if policy and policy.memory_size(env.setting) * (env.rounds // _CHUNK) > _MOST_SAVED:
        return env.rounds + 1
    return _CHUNK + -_CHUNK % env.setting.batch


def _checkpoint_spacing(env: Environment, policy: Policy | None) -> int:
    size = policy.memory_size(env.setting) if policy else 0
    return max(_CHECKPOINT_EVERY, size * env.rounds // MOST_MEMORY)


@dataclass(frozen=True)
class Recording:
    """An agent's choices as they were made before, and its random numbers in each round."""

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
        """The edits that still hold when the rounds from `index` on are played anew."""
        forced = frozenset(forced for forced in self.forced if forced < index)
        return replace(self, forced=forced, inherited=min(self.inherited, index))


class Player:
    """One player's log of choices and payouts. A person is a plain `Player`; see also `Agent`.

    Entries are only ever added, so a view of the past never changes. `choices[n]` and `rewards[n]`
    belong to round n + 1. `winnings[n]`, `regret[n]` and `realised_regret[n]` are the totals after
    n rounds. A parameter called `index` counts rounds from 0.
    """

    policy: Policy | None = None

    def __init__(self, env: Environment, edits: Edits | None = None) -> None:
        self.edits = edits or Edits()
        self.before_edit: Player | None = None  # The log that the last edit replaced.
        self.choices: Ints = np.zeros(env.rounds, np.intp)
        self.rewards: Floats = np.zeros(env.rounds)
        self.winnings: Floats = np.zeros(env.rounds + 1)
        # Each machine's payouts, in order.
        self.paid_by = [array("d") for _ in range(len(env))]
        self.length = 0
        self.chunk = chunk_length(env, self.policy)
        self._spacing = _checkpoint_spacing(env, self.policy)
        self._use_environment(env)
        setting = env.setting
        self._clock = Clock[int, float](setting)
        self._seen = self.policy.start(setting) if self.policy else Evidence(setting)
        self._checkpoints = {0: self._seen.copy()}
        self._last_asked = 0, self._checkpoints[0]  # A frame most often asks for one round more.

    # Playing.

    def pull(self, machine: int) -> None:
        self._play(self.length + 1, lambda: machine)

    def pull_all(self, choices: Ints) -> None:
        if self._adversary:
            for machine in choices.tolist():
                self.pull(machine)
        else:
            self._log_all(choices)
            self._resume_after(self.length)

    def play_until(self, rounds: int) -> None:
        """Extend an agent's log to `rounds` rounds. A person's grows only by `pull`."""

    def catch_up(self, index: int) -> None:
        """Play now whatever skipped rounds of a reopened log the move at `index` depends on."""

    def branch(self, rounds: int) -> Self:
        """A separate log with the same first `rounds` rounds and no future."""
        branch = copy.copy(self)
        branch._resume_after(rounds)
        branch.edits, branch.length = self.edits.before(rounds), rounds
        branch.choices, branch.rewards = self.choices.copy(), self.rewards.copy()
        branch.winnings = self.winnings.copy()
        branch._use_environment(self.env)
        pulls = np.bincount(self.choices[:rounds], minlength=len(self.env))
        branch.paid_by = [paid[:count] for paid, count in zip(self.paid_by, pulls, strict=True)]
        branch._checkpoints = {
            n: seen for n, seen in self._checkpoints.items() if n < branch._seen.t
        }
        return branch

    # Reading the log.

    @property
    def last_ready_round(self) -> int:
        """The last round up to which `play_until` has no work to do."""
        return self.env.rounds

    def pull_at(self, index: int) -> Pull[Ints, Floats]:
        """The pull at `index` as a policy learns it: arrays of one run, in the policy's units."""
        visitors, at = self.env.visitors, slice(index, index + 1)
        payout = self.env.setting.units.for_policy(self.rewards[at])
        return Pull(None if visitors is None else visitors[at], self.choices[at], payout)

    @property
    def payout_table(self) -> Floats | None:
        """Every machine's payouts to this player (rounds × machines), for hindsight regret."""
        return self._adversary.payout_table if self._adversary else self.env.payout_table

    @property
    def regret(self) -> Floats:
        """The regret after 0, 1, 2 … rounds: pseudo-regret or in hindsight, as the world says."""
        return self._summed_regret().curve

    @property
    def realised_regret(self) -> Floats:
        """How far the winnings fall short of the best. In hindsight it is the regret itself."""
        regret = self._summed_regret()
        return regret.curve if self.env.world.regret_in_hindsight else self._realised

    def recording(self) -> Recording:
        return Recording(self.choices[: self.length], None)

    def author_of(self, index: int) -> "Player":
        """The player who decided the round at `index`: an earlier one, before a take-over."""
        earlier = self.edits.earlier
        return earlier.author_of(index) if earlier and index < self.edits.inherited else self

    def evidence_after(self, rounds: int) -> Evidence:
        """What the player had seen after so many rounds, with the next round's visitor."""
        reported = self.env.setting.reported_after(rounds)
        start = reported - min(reported % self._spacing, reported % self.chunk)
        if start not in self._checkpoints:
            self._checkpoints[start] = self._rebuild_checkpoint(start)
        if not start <= self._last_asked[0] <= reported:
            self._last_asked = start, self._checkpoints[start]
        seen = self._learned_until(reported, self._last_asked[1])
        self._last_asked = reported, seen.copy()
        if rounds > reported:
            waiting = np.bincount(self.choices[reported:rounds], minlength=len(self.env))
            seen.unreported = waiting[:, None]
        if (visitors := self.env.visitors) is not None:
            seen.meet(visitors[[min(rounds, len(visitors) - 1)]])
        return seen

    def evidence_at_end(self, rounds: int) -> Evidence:
        """What the player has seen if the game ends after `rounds`, with every pull reported."""
        waiting = self.evidence_after(rounds)
        seen = self._learned_until(rounds, waiting)
        seen.meet(waiting.visitor)  # Learning meets each pull's own visitor again.
        return seen

    def move(self, seen: Evidence, index: int) -> Move | None:
        """The move at `index` with its reasons, given the evidence. None for a person."""
        return None

    def belief(self, seen: Evidence, move: Move | None) -> Belief:
        """The player's estimate of each machine's mean, in the payouts' real units."""
        if self.env.world.guesser:  # There is no mean for an interval to hold.
            return Belief("average", "", seen.averages[:, 0])
        return self.as_shown(interval_belief(seen))

    def as_shown(self, belief: Belief) -> Belief:
        """The belief in real units, labelled with any assumption that is false in this world."""
        world = self.env.world
        if len(world.features) > 1 and not belief.is_for_visitor:
            belief = belief.assuming("all visitors were alike")
        elif self.env.means_move_within_a_kind:
            belief = belief.assuming("the means were fixed")
        elif world.regret_in_hindsight:
            belief = belief.assuming(
                f"the {'rows' if world.replay else 'payouts'} were random draws"
            )
        return belief.in_units(self.env.setting.units)

    def _use_environment(self, env: Environment) -> None:
        """Play on in this environment. Regret is summed again when it is next read."""
        self.env = env
        self._adversary = self._new_adversary()
        self._regret, self._realised = RunRegret(env), np.zeros(env.rounds + 1)

    def _new_adversary(self) -> AdversaryRun | None:
        return self.env.adversary(self.choices[: self.length])

    def _summed_regret(self) -> RunRegret:
        start, end, env = self._regret.rounds, self.length, self.env
        if start < end:
            self._regret.extend(self.choices[:end], self.rewards[:end], self.payout_table)
            shortfall = env.best_totals[start : end + 1] - self.winnings[start : end + 1]
            self._realised[start : end + 1] = env.setting.units.merit(shortfall)
        return self._regret

    # The steps of a round, for the clock.

    def _play(self, last_round: int, decide: Callable[[], int]) -> None:
        visits = visits_of(self.env, self._seen.meet)
        self._clock.play_until(last_round, decide, self._pay, self._learn_reported, visits)

    def _pay(self, t: int, machine: int) -> float:
        """Round t's payout. A new round is logged first, and an old one is read from the log."""
        if t > self.length:
            self._log(t - 1, machine)
        if self.env.setting.batch > 1:
            self._seen.note_unreported(np.array([machine]))
        return self.rewards.item(t - 1)

    def _learn_reported(self, machine: int, reward: float) -> None:
        """Learn the next unreported pull. It is read from the log, so the arguments go unused."""
        reported = self._seen.t
        self._learn(self._seen, reported - 1)
        if reported % self._spacing == 0 or reported % self.chunk == 0:
            self._checkpoints[reported] = self._seen.copy()

    def _log(self, index: int, machine: int) -> None:
        earlier = self.paid_by[machine]
        if self._adversary:
            reward = self._adversary.pay(index, machine, partial(self._predict, index))
        else:
            reward = self.env.pay(index, machine, len(earlier))
        reward = self.edits.payouts.get((machine, len(earlier)), reward)
        earlier.append(reward)
        self.choices[index], self.rewards[index], self.length = machine, reward, index + 1
        self.winnings[index + 1] = self.winnings[index] + reward

    def _log_all(self, choices: Ints) -> None:
        """Log many rounds at once, as `_log` does one. Not for a world with an adversary."""
        start, end = self.length, self.length + len(choices)
        self.choices[start:end], self.length = choices, end
        for machine, earlier in enumerate(self.paid_by):
            if len(indices := start + np.flatnonzero(choices == machine)):
                paid = self.env.pay_all(indices, machine, len(earlier))
                for (edited, n), payout in self.edits.payouts.items():
                    if edited == machine and 0 <= n - len(earlier) < len(paid):
                        paid[n - len(earlier)] = payout
                self.rewards[indices] = paid
                earlier.frombytes(paid.tobytes())
        self.winnings[start : end + 1] = np.append(
            self.winnings[start], self.rewards[start:end]
        ).cumsum()

    def _predict(self, index: int) -> Ints:
        author, seed, run = self.author_of(index), self.env.seed, self.env.run
        seen = self._seen if author is self else author.evidence_after(index)
        return predicted_choices(author.policy, seen, seed, range(run, run + 1), index + 1)

    # Learning from the log.

    def _learn(self, seen: Evidence, index: int) -> None:
        """The one place where a game's player is told of a pull."""
        visitor, choice, payout = self.pull_at(index)
        if visitor is not None:
            seen.meet(visitor)
        if self.policy:
            self.policy.learn(seen, choice, payout, self._draws_at(index))
        else:
            seen.record(choice, payout)

    def _draws_at(self, index: int) -> Floats | None:
        return None

    def _learned_until(self, reported: int, earlier: Evidence) -> Evidence:
        """A copy of `earlier` that has gone on learning until so many pulls are reported."""
        seen = earlier.copy()
        for index in range(earlier.t - 1, reported):
            self._learn(seen, index)
        return seen

    def _rebuild_checkpoint(self, reported: int) -> Evidence:
        """The evidence at a checkpoint that was skipped, because the log was filled at once."""
        setting = self.env.setting
        payouts = setting.units.for_policy(self.rewards[:reported])
        return Evidence.of_pulls(setting, self.choices[:reported], payouts)

    def _resume_after(self, rounds: int) -> None:
        """Set the evidence and the clock as they were after so many rounds."""
        self._seen = self.evidence_after(rounds)
        self._clock = clock = Clock[int, float](self.env.setting)
        clock.played = rounds
        clock.unreported = [
            Pull(self.pull_at(index).visitor, self.choices.item(index), self.rewards.item(index))
            for index in range(self._seen.t - 1, rounds)
        ]
