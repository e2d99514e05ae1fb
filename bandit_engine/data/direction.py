"""Whether higher or lower payouts are the better ones."""

from collections.abc import Sequence
from dataclasses import replace

from bandit_engine.base.wording import quoted
from bandit_engine.data.layouts import Plan
from bandit_engine.data.reading import AmbiguousData, Answer, Better, Reading
from bandit_engine.data.vocabulary import BAD, NEGATED, OUTCOME, says


def direction(plan: Plan, reading: Reading, titles: Sequence[str], *, binary: bool) -> Better:
    """Higher, unless the payouts have a name that may be of something bad: then it is asked."""
    if reading.better:
        return reading.better
    # To win with “no stroke” is good, and with “no click” it may not be.
    doubts = [win for win in reading.wins if says(win, BAD) != says(win, NEGATED)]
    doubts = [win for win in doubts if says(win, f"{BAD}|no|(no|not|non) ({OUTCOME})")]
    if not plan.wins_are_columns:
        doubts += [c.name for c in plan.payouts if c.says(BAD)]
    first = plan.payouts[0]
    if plan.layout in ("columns", "rows") or not first.named or first.says("value|amount|count|n"):
        doubts += [title for title in titles if says(title, BAD)]
    if not doubts:
        return "higher"
    more, less = ("More often", "Less often") if binary else ("Higher", "Lower")
    raise AmbiguousData(
        f"The payouts measure {quoted(doubts[0])}. Which is better?",
        Answer(f"{less} is better", replace(reading, better="lower")),
        Answer(f"{more} is better", replace(reading, better="higher")),
    )
