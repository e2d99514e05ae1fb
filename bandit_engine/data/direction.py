"""Whether higher or lower payouts are the better ones."""

from collections.abc import Sequence
from dataclasses import replace

from bandit_engine.base.wording import listed, quoted
from bandit_engine.data.layouts import Plan
from bandit_engine.data.outcomes import Outcome
from bandit_engine.data.reading import AmbiguousData, Answer, Better, Reading
from bandit_engine.data.vocabulary import BAD, NEGATED, OUTCOME, says


def direction(
    plan: Plan, reading: Reading, titles: Sequence[str], outcomes: Sequence[Outcome]
) -> Better:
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
    ones = [each.text for each in outcomes if each.pays == 1]
    subject = quoted(doubts[0])
    if ones and not plan.wins_are_columns and (reading.wins or ones[0].isalpha()):
        either = listed(map(quoted, ones[:3]), "or")
        subject = f"how often {quoted(first.name) if plan.machine else 'it'} is {either}"
    raise AmbiguousData(
        f"The payouts measure {subject}. Which is better?",
        Answer("Lower is better", replace(reading, better="lower")),
        Answer("Higher is better", replace(reading, better="higher")),
    )
