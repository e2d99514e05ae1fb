"""What is said of the visitor, on screen and to a screen reader."""

import numpy as np

from bandit_engine.base.wording import exact, quoted
from bandit_engine.data.kinds import CONSTANT
from bandit_engine.knowledge.voice import Voice
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.play.visits import Visit

_MOST_IN_A_VECTOR = 6


def visitor_title(snapshot: Snapshot, visit: Visit) -> str:
    return f"{'Last' if visit.kind is None else 'This'} {snapshot.setting.words.visitor}"


def whose_records(snapshot: Snapshot, visit: Visit) -> list[str]:
    """Which pulls the machines' records count, from the longest text to the shortest."""
    visitors, author = f"{snapshot.setting.words.visitor}s", snapshot.followed.author
    if visit.is_ignored and author:
        ignores = f"{author.title} ignores the {snapshot.setting.words.visitor}"
        return [f"{ignores}: its records mix them all", ignores, "Ignored"]
    if visit.is_pooled:
        near = np.count_nonzero(visit.alike)
        return [
            f"Records are with the {near:,} kinds most like this one, of {len(visit.alike):,}",
            f"Records: the {near:,} nearest kinds",
        ]
    return [f"Records are with {visitors} like this one", "Records: this kind"]


def traits(snapshot: Snapshot, visit: Visit) -> list[str]:
    """The visitor's features, less those that its name already tells."""
    setting, values = snapshot.setting, [exact(float(f"{x:.6g}")) for x in visit.features]
    if not setting.feature_names:
        if len(values) > _MOST_IN_A_VECTOR:
            return [f"x{number} = {value}" for number, value in enumerate(values, start=1)]
        return [f"x = ({', '.join(values)})"] if values else []
    # By column. The category of a missing number comes later, and replaces its 0.
    cells: dict[str, tuple[str, str]] = {}
    for name, value, x in zip(setting.feature_names, values, visit.features, strict=False):
        column, is_category, category = name.partition(" = ")
        if name != CONSTANT and (x or not is_category):
            cells[column] = category or value, category or exact(x)
    told = set(setting.kind_names[visit.about].split(", "))
    return [
        f"{column}: {short}"
        for column, (short, whole) in cells.items()
        if told.isdisjoint((whole, f"{column} {whole}"))
    ]


def last_outcome(snapshot: Snapshot) -> str:
    """What the round before the cursor gave its visitor, such as "machine 2: paid 1"."""
    # From the log, since inside a round `last_choice` may already be the next pull.
    seen, setting, last = snapshot.followed, snapshot.setting, snapshot.round - 1
    outcome = "no news yet"
    if last < seen.pulls.sum():
        outcome = snapshot.payout.outcome(float(seen.rewards[last]), setting.words)
    return f"{Voice(setting).name(int(seen.choices[last]), opens=True)}: {outcome}"


def who_is_next(snapshot: Snapshot) -> str:
    """A sentence to follow the announcement of a pull, after a space. Empty if nobody waits."""
    visit, setting = snapshot.visit, snapshot.setting
    if visit is None or visit.kind is None:
        return ""
    return f" Next {setting.words.visitor}: {setting.kind_names[visit.kind]}."


def record_with_whom(snapshot: Snapshot, record: str) -> str:
    """A machine's `record` for a tooltip, where the visitor does not stand beside it."""
    visit, setting = snapshot.visit, snapshot.setting
    if visit is None:
        return record
    visitors = f"{setting.words.visitor}s"
    if visit.is_ignored:
        return f"with all {visitors}: {record}"
    like = f"{visitors} like " if visit.is_pooled else ""
    return f"with {like}{quoted(setting.kind_names[visit.about])}: {record}"
