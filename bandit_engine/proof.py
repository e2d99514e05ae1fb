"""The UCB theorem's proof, followed on one run.

Call round t good if one side each of two intervals holds: the pulled machine is not overestimated
(LB), and the best machine is not underestimated (UB). In a good round a worse machine can be
pulled only while it has at most u = 8σ²α ln T / Δ² samples. So on every run

    pulls ≤ ⌊u⌋ + 1 + pulls in bad rounds.
"""

import math
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.arrays import Floats, Ints, read_only
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import keeping_floor
from bandit_engine.knowledge.voice import Voice
from bandit_engine.rounds.agents import Agent
from bandit_engine.theory import sample_thresholds


class Tag(IntEnum):
    """Why UCB made a pull, in the terms of the proof."""

    BEST = 0  # A pull of a best machine, which costs nothing.
    FIRST = 1
    TOO_FEW = 2
    OVERESTIMATED = 3
    UNDERESTIMATED = 4
    EDITED = 5  # Not chosen by this UCB, and so outside the theorem.

    @property
    def label(self) -> str:
        return (
            "best machine",
            "first pull",
            "too few samples",
            "overestimated (LB failed)",
            "best underestimated (UB failed)",
            "edited",
        )[self]


FAILURES = (Tag.OVERESTIMATED, Tag.UNDERESTIMATED)


@dataclass(frozen=True)
class ProofView:
    """The state of the proof at one round: each pull's tag, and the counts of the tags."""

    tags: Ints = field(repr=False)  # One for each played round.
    counts: Ints  # Machines × tags, up to the cursor.
    thresholds: Floats  # u for each machine, NaN for a best one.
    sentence: str  # The tag of the next pull, with its numbers.
    lower_is_better: bool = False

    @property
    def holds(self) -> bool:
        """Whether every worse machine's pulls satisfy the inequality."""
        worse = np.flatnonzero(~np.isnan(self.thresholds)).tolist()
        return all(self.counts[machine].sum() <= self.allowed(machine) for machine in worse)

    def is_too_high(self, failure: Tag) -> bool:
        """Whether that failure is of an estimate above its mean, in the payouts' own units."""
        return (failure is Tag.OVERESTIMATED) != self.lower_is_better

    def label(self, tag: Tag) -> str:
        """The name of `tag`. Where lower is better, overestimated and underestimated swap."""
        if self.lower_is_better and tag in FAILURES:
            return "best overestimated" if self.is_too_high(tag) else "underestimated"
        return tag.label

    def allowed(self, machine: int) -> int:
        """The most pulls that the inequality allows this worse machine."""
        bad = self.counts[machine, [*FAILURES, Tag.EDITED]].sum()
        return int(self.thresholds[machine]) + 1 + int(bad)


class Proof:
    """Gives each pull of a UCB `agent`, one of `game.players`, its `Tag` as the game goes on.

    >>> from bandit_engine import new_game
    >>> game = new_game([1, 0], ["ucb"], rounds=10, seed=1)
    >>> game.seek(2)
    >>> counts = Proof(game.players[0]).view(2, 2).counts
    >>> counts[:, [Tag.BEST, Tag.FIRST]].tolist()  # Each machine was pulled once.
    [[1, 0], [0, 1]]
    """

    def __init__(self, agent: Agent) -> None:
        if not isinstance(agent, Agent) or (alpha := agent.policy.theorem_alpha()) is None:
            raise InputError("The proof follows a player whose policy is UCB.")
        self.agent = agent
        env = agent.env
        if env.world.lost_assumption:
            raise InputError(f"The proof does not hold here: {env.world.lost_assumption}.")
        self._alpha, self._sigma = alpha, env.setting.sigma
        # Everything is followed on the scale on which UCB sees it.
        self._units, self._voice = env.setting.units, Voice(env.setting)
        self._means = self._units.for_policy(env.means_at(0)).tolist()
        self._best = int(np.argmax(self._means))
        gaps = env.gaps_at(0) / self._units.span
        self.thresholds = sample_thresholds(gaps, self._sigma, self._alpha, env.rounds)
        self._worse = (~np.isnan(self.thresholds)).tolist()
        self._tags: Ints = np.zeros(agent.env.rounds, np.intp)
        self._tagged = self._counted = 0
        self._counts: Ints = np.zeros((len(env), len(Tag)), np.intp)
        self._pulls, self._totals = [0] * len(env), [0.0] * len(env)

    def tags(self) -> Ints:
        """The tag of each round that the agent has played."""
        agent, start = self.agent, self._tagged
        fresh = slice(start, agent.length)
        rewards = self._units.for_policy(agent.rewards[fresh])
        pulls = zip(agent.choices[fresh].tolist(), rewards.tolist(), strict=True)
        for index, (machine, reward) in enumerate(pulls, start):
            if self._worse[machine]:
                self._tags[index] = self._tag(index, machine)
            self._pulls[machine] += 1
            self._totals[machine] += reward
        self._tagged = agent.length
        return read_only(self._tags[: agent.length])

    def next_failure(self, after_index: int) -> int | None:
        """The index of the first later pull, in the log so far, that a failed interval caused."""
        found = np.flatnonzero(np.isin(self.tags()[after_index + 1 :], FAILURES))
        return after_index + 1 + int(found[0]) if len(found) else None

    def view(self, cursor: int, played: int) -> ProofView:
        """The tags of the first `played` rounds, with counts of those of the first `cursor`."""
        tags, count = self.tags(), len(self._means)
        cursor, played = (limits.index(n, len(tags) + 1, "rounds") for n in (cursor, played))
        # Only the rounds that the cursor has passed since the last view are counted.
        passed = slice(*sorted((self._counted, cursor)))
        cells = self.agent.choices[passed] * len(Tag) + tags[passed]
        change = np.bincount(cells, minlength=count * len(Tag)).reshape(count, len(Tag))
        counts = read_only(self._counts + (change if cursor > self._counted else -change))
        self._counts, self._counted = counts, cursor
        sentence = self._sentence(cursor) if cursor < len(tags) else ""
        return ProofView(
            tags[:played], counts, self.thresholds, sentence, self._units.lower_is_better
        )

    def _radius(self, t: int, pulls: int) -> float:
        return self._sigma * math.sqrt(2 * self._alpha * math.log(t) / pulls)

    def _tag(self, index: int, machine: int) -> Tag:
        edits, pulls, totals, best = self.agent.edits, self._pulls, self._totals, self._best
        if index < edits.inherited or index in edits.forced:
            return Tag.EDITED
        if not pulls[machine]:
            return Tag.FIRST
        t = index + 1
        if (
            totals[machine] / pulls[machine] - self._radius(t, pulls[machine])
            > self._means[machine]
        ):
            return Tag.OVERESTIMATED
        if totals[best] / pulls[best] + self._radius(t, pulls[best]) < self._means[best]:
            return Tag.UNDERESTIMATED
        return Tag.TOO_FEW

    def _sentence(self, index: int) -> str:
        machine, seen = int(self.agent.choices[index]), self.agent.evidence_after(index)
        averages, radii = seen.averages[:, 0], seen.radii(self._alpha)[:, 0]
        pulls, best = int(seen.pulls[machine, 0]), self._best
        voice, either = self._voice, self._units.either
        head = f"Round {index + 1:,} {voice.setting.words.to_pull}s {voice.name(machine)}"
        match Tag(self._tags[index]):
            case Tag.BEST:
                return f"{head}, a best {voice.machine}. That adds no regret, so it needs no tag."
            case Tag.FIRST:
                return f"{head} for the first time. That is the + 1 in its ledger."
            case Tag.EDITED:
                return f"{head} by an edit, not by this UCB, so the theorem does not cover it."
            case Tag.TOO_FEW:
                u = keeping_floor(self.thresholds[machine])
                return (
                    f"{head}. {either('LB and UB', 'Both intervals')} hold, "
                    f"so it has too few samples: {voice.pulls(pulls)}, against u = {u}."
                )
            case Tag.OVERESTIMATED:
                end, mean = voice.figures(averages[machine] - radii[machine], self._means[machine])
                return (
                    f"{head}. {either('LB failed: its interval starts', 'Its interval ends')} at "
                    f"{end}, {either('above', 'below')} its mean, {mean}{voice.unit}."
                )
            case Tag.UNDERESTIMATED:
                end, mean = voice.figures(averages[best] + radii[best], self._means[best])
                return (
                    f"{head}. {either('UB failed: the', 'The')} interval of the best, "
                    f"{voice.name(best)}, {either('ends', 'starts')} at {end}, "
                    f"{either('below', 'above')} its mean, {mean}{voice.unit}."
                )
