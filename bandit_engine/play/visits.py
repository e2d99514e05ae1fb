"""The visitor's part of a snapshot: who waits, who came, and the record with such visitors."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from bandit_engine.base.arrays import Bools, Floats, Ints, read_only
from bandit_engine.knowledge.beliefs import Belief, interval_belief
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.rounds.players import Player


@dataclass(frozen=True)
class KindRecords:
    """A player's reported pulls and their total payouts, shaped kinds × machines."""

    pulls: Ints
    totals: Floats


@dataclass(frozen=True)
class Visit:
    """The visitor at the cursor, and the followed player's record with visitors like that one.

    A kind is an index into `Setting.kind_names`. The record has an entry for each machine.
    """

    kind: int | None  # Who waits for the next pull. None once the game is over.
    about: int  # Whom the record, the belief and the truth are about: that kind, or the last.
    kinds: Ints = field(repr=False)  # Who came, for each of `Viewpoint.choices`.
    alike: Bools = field(repr=False)  # The kinds that the record counts.
    pulls: Ints  # Those that have been reported.
    unreported: Ints
    totals: Floats
    last_paid: Ints  # The kind that got each machine's last reported payout, or −1.
    records_of: Callable[[Ints], KindRecords] = field(repr=False)  # Of these different kinds.
    features: tuple[float, ...]  # Those of `about`. Empty if they only tell which kind it is.
    is_ignored: bool  # Whether the followed agent decides without looking at the visitor.
    lingers: bool = False  # Whether it is about the visitor who has just been served.

    @property
    def is_pooled(self) -> bool:
        """Whether the record takes in other kinds, since each alone comes too seldom."""
        return int(np.count_nonzero(self.alike)) > 1


def visit_of(
    player: Player,
    cursor: int,
    reported: int,
    played: int,
    *,
    over: bool,
    ignored: bool,
    lingers: bool = False,
) -> Visit | None:
    """The visit after `cursor` rounds, of which `reported` are known. None if no visitors come.

    If the last round's visitor `lingers`, it is still that one's.
    """
    env = player.env
    if env.visitors is None:
        return None
    about, machines = env.visitors.item(min(cursor - lingers, env.rounds - 1)), len(env)
    # A view would keep the visitors to come within reach.
    kinds = read_only(env.visitors[:played].copy())
    choices, rewards = player.choices[:reported], player.rewards[:reported]
    alike = env.likeness.kinds_like(about)
    counted = np.flatnonzero(alike.take(kinds[:reported]))
    waiting = player.choices[reported:cursor][alike.take(kinds[reported:cursor])]
    last_paid = np.full(machines, -1)
    last_paid[choices] = kinds[:reported]
    setting, shape = env.setting, (len(alike), machines)
    return Visit(
        kind=None if over else about,
        about=about,
        kinds=kinds,
        alike=alike,
        pulls=np.bincount(choices[counted], minlength=machines),
        unreported=np.bincount(waiting, minlength=machines),
        totals=np.bincount(choices[counted], rewards[counted], machines).astype(np.float64),
        last_paid=last_paid,
        records_of=partial(_records, kinds[:reported], choices, rewards, shape),
        features=() if setting.kinds_are_one_hot else tuple(setting.features[about]),
        is_ignored=ignored,
        lingers=lingers,
    )


def persons_belief(player: Player, visit: Visit, reported: int) -> Belief:
    """What a person's pulls say of this visitor: the average with those like it."""
    setting, counted = player.env.setting, visit.alike.take(visit.kinds[:reported])
    payouts = setting.units.for_policy(player.rewards[:reported][counted])
    belief = interval_belief(
        Evidence.of_pulls(setting, player.choices[:reported][counted], payouts)
    )
    if visit.is_pooled:  # An average over several kinds has no interval for this one's mean.
        name = f"average with the {setting.words.visitor}s most like this one"
        belief = replace(belief, name=name, formula="", interval=None)
    return player.as_shown(replace(belief, is_for_visitor=True))


def with_averages_of(own: Belief, persons: Belief) -> Belief:
    """A student's policy's belief, with the averages for this visitor in place of those for all."""
    own = replace(own, estimates=persons.estimates, is_for_visitor=True)
    if own.bar_name != "average":
        return own
    name = "Averages with visitors like this one: its code gives no scores"
    return replace(own, name=name, bars=persons.estimates)


def _records(
    kinds: Ints, choices: Ints, rewards: Floats, shape: tuple[int, int], wanted: Ints
) -> KindRecords:
    rows = np.full(shape[0], len(wanted))  # The other kinds share a last row, which is dropped.
    rows[wanted] = np.arange(len(wanted))
    cells, size = rows.take(kinds) * shape[1] + choices, (len(wanted) + 1) * shape[1]
    pulls, totals = (
        np.bincount(cells, weights, size).reshape(-1, shape[1])[:-1] for weights in (None, rewards)
    )
    return KindRecords(pulls, totals.astype(np.float64))
