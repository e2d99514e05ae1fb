"""What one machine shows of a snapshot, and its words for that."""

import math
from dataclasses import dataclass, replace

from bandit_engine.base.wording import counted, figure
from bandit_engine.knowledge.words import ARCADE, Words
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.world.payouts import Payout

RECENT = 24  # How many outcomes a treatment's record has room for.


@dataclass(frozen=True)
class MachineState:
    """What one machine shows. `pulls`, `total` and the payouts count only what is reported."""

    name: str = ""
    all_names: tuple[str, ...] = ()
    payout: Payout | None = None
    words: Words = ARCADE
    pulls: int = 0
    total: float = 0
    last_payout: float | None = None  # None too while a later one is awaited.
    recent: tuple[float, ...] = ()
    batch: int = 1
    waiting: int = 0
    waiting_for_others: int = 0  # Those of them that went to visitors unlike this one.
    news: tuple[float, ...] = ()  # The payouts of a report that has just come in.
    last_visitor: int | None = None  # The kind that the last payout went to.
    record_kind: int | None = None  # The kind whose pulls are counted, if it is just one.
    face_seed: int = 0  # It varies the reels, and stays while other visitors come and go.
    just_pulled: bool = False
    next_for_style: int | None = None  # The style whose next pull this is.
    can_pull: bool = False
    badge: tuple[str, ...] = ()  # What the display says of a guess, longest first.
    dropped: bool = False  # Whether the followed agent will never pull it again.
    rigged: bool | None = None  # In the latest round. None unless the person is the house.

    @property
    def placard(self) -> str:
        """What stands in a slot machine's place, if anything. Failures get a trial's record."""
        return self.words.story or ("trial" if self.words.names_outcomes else "")

    def differs_only_in_record(self, other: "MachineState") -> bool:
        """Whether the two have the same picture, as when only the visitor has changed."""
        return other == replace(
            self,
            pulls=other.pulls,
            total=other.total,
            waiting_for_others=other.waiting_for_others,
            record_kind=other.record_kind,
        )

    def captions(self) -> list[str]:
        """Texts for the machine's pulls and winnings, from the longest to the shortest."""
        waiting = self.waiting - self.waiting_for_others
        briefest = f"{_brief_count(self.pulls + waiting)}×"
        if not (self.payout and self.pulls):
            if waiting:
                return ["no news yet", briefest]
            # "Not tried" would contradict the payout that it shows for another visitor.
            return (
                ["not tried", "–"]
                if self.last_visitor is None
                else ["none like this", "0 of 0", "–"]
            )
        return [*self.payout.tallies(self.total, self.pulls, self.words), briefest]

    def outcome(self) -> str:
        """How the latest pull turned out, such as "paid 1" or "clicked"."""
        if self.payout is None or self.last_payout is None:
            return ""
        return self.payout.outcome(self.last_payout, self.words)

    def report(self) -> list[str]:
        """What the report that has just come in says of this machine."""
        if not (self.payout and self.news):
            return []
        return self.payout.tallies(sum(self.news), len(self.news), self.words)

    def displays(self) -> list[str]:
        """Texts for the small display under the picture, from the longest to the shortest."""
        if self.badge:
            return [*self.badge]
        if self.dropped:
            return ["dropped", "out"]
        if self.rigged is not None and not self.just_pulled:
            return ["rig me", "rig"] if self.can_pull else []
        if self.waiting:
            return [f"{self.waiting:,} waiting", f"{self.waiting:,}…"]
        if report := self.report():
            return [*(f"new: {tally}" for tally in report), report[-1], "new"]
        if self.payout is None or self.last_payout is None:
            return [self.words.invitation, self.words.to_pull] if self.can_pull else []
        if self.words.names_outcomes:
            return (
                [f"last: {self.outcome()}", self.outcome()]
                if self.words.sober
                else [self.outcome()]
            )
        paid = self.payout.single(self.last_payout)
        return [self.outcome(), self.payout.with_unit(paid), paid, brief(self.last_payout)]

    def record(self) -> str:
        """The machine's caption with its waiting or just reported pulls, for a tooltip."""
        waiting = f"{counted(self.waiting, self.words.pull)} not yet reported"
        news = [f"just reported: {tally}" for tally in self.report()[:1]]
        lately = [waiting] if self.waiting else news
        return "; ".join([self.captions()[0], *lately, *self.badge[:1]])


def machine_states(snapshot: Snapshot) -> list[MachineState]:
    seen, setting = snapshot.followed, snapshot.setting
    waiting = seen.unreported.tolist()
    reported = snapshot.round - sum(waiting)
    choices, rewards = seen.choices[:reported], seen.rewards[:reported]
    news: list[list[float]] = [[] for _ in snapshot.names]
    if setting.batch > 1 and reported and not any(waiting):
        latest = slice((reported - 1) // setting.batch * setting.batch, reported)
        for machine, reward in zip(choices[latest].tolist(), rewards[latest].tolist(), strict=True):
            news[machine].append(reward)
    keeps_record = setting.words.sober and setting.words.names_outcomes
    visit = snapshot.visit
    heeded = visit if visit and not visit.is_ignored else None
    record = heeded or seen
    record_kind = heeded.about if heeded and not heeded.is_pooled else None
    if keeps_record and heeded:
        alike = heeded.alike.take(heeded.kinds[:reported])
        choices, rewards = choices[alike], rewards[alike]
    figures = zip(
        record.pulls.tolist(), record.totals.tolist(), seen.last_payouts.tolist(), strict=True
    )
    chosen, badge = _guess_on_show(snapshot)
    lit = seen.next_choice if chosen is None else chosen
    choosing = bool(snapshot.naming and snapshot.naming.choosing)
    return [
        MachineState(
            name=snapshot.names[index],
            all_names=snapshot.names,
            payout=snapshot.payout,
            words=setting.words,
            pulls=pulls,
            total=total,
            last_payout=None if math.isnan(paid) or waiting[index] else paid,
            recent=tuple(rewards[choices == index][-RECENT:]) if keeps_record else (),
            batch=min(setting.batch, snapshot.rounds),
            waiting=waiting[index],
            waiting_for_others=waiting[index] - record.unreported.item(index),
            news=tuple(news[index]),
            last_visitor=int(visit.last_paid[index]) if visit and seen.pulls[index] else None,
            record_kind=record_kind,
            face_seed=int(seen.pulls[index]),
            just_pulled=index == seen.last_choice,
            next_for_style=snapshot.style_index if index == lit else None,
            dropped=seen.belief.dropped is not None and bool(seen.belief.dropped[index]),
            can_pull=snapshot.can_pull or choosing,
            badge=badge if index == chosen else ("this one?", "?") * choosing,
            rigged=index in snapshot.rigging.rigs[-1:] if snapshot.rigging else None,
        )
        for index, (pulls, total, paid) in enumerate(figures)
    ]


def _guess_on_show(snapshot: Snapshot) -> tuple[int | None, tuple[str, ...]]:
    """The machine that the followed player has named or marked, and what its display says."""
    if (naming := snapshot.naming) is None:
        return None, ()
    if naming.is_over:
        return naming.contenders[snapshot.followed.player].named, ("named",)
    return naming.marked, ("your pick", "pick")


def brief(amount: float, digits: int = 3) -> str:
    """An amount to `digits` significant digits, such as 306 or 1.25M."""
    rounded = float(f"{amount:.{digits}g}")
    size, letter = next(
        (
            each
            for each in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
            if abs(rounded) >= each[0]
        ),
        (1, ""),
    )
    decimals = digits - 1 - math.floor(math.log10(abs(rounded / size) or 1))
    return figure(rounded / size, max(decimals, 0)) + letter


def _brief_count(count: int) -> str:
    return str(count) if count < 1000 else f"{count // 1000}k"
