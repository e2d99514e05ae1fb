"""Whether higher or lower payouts are the better ones."""

from collections.abc import Sequence
from dataclasses import replace

from bandit_engine.base.wording import listed, quoted
from bandit_engine.data.cells import number
from bandit_engine.data.layouts import ColumnRoles
from bandit_engine.data.machines import FoundMachines
from bandit_engine.data.reading import AmbiguousData, Answer, Better, Reading
from bandit_engine.data.vocabulary import BAD, NEGATED, OUTCOME, PAYOUT, says

_FEWEST_CODES = 6


def direction(
    roles: ColumnRoles, reading: Reading, titles: Sequence[str], found: FoundMachines
) -> Better:
    """Which payouts are better: higher, unless they may be codes or measure harm. Then it asks."""
    # Unless told, “survived” counts as 1, and fewer of those is hardly what is meant.
    losses = [each for each in found.outcomes if each.pays == 0 and says(each.text, BAD)]
    if reading.better == "lower" and losses and len(found.outcomes) > 1 and not reading.wins:
        texts = [each.text for each in found.outcomes if each.pays is not None]
        answers = [Answer(f"Fewer of {quoted(t)}", replace(reading, wins=(t,))) for t in texts]
        raise AmbiguousData("Lower is better. Fewer of which outcome?", *answers)
    if reading.better:
        return reading.better
    first = roles.payouts[0]
    lower = Answer("Lower is better", replace(reading, better="lower"))
    higher = Answer("Higher is better", replace(reading, better="higher"))
    if _may_be_codes(roles, found):
        raise AmbiguousData(
            f"{quoted(first.name)} holds only 1 and 2. What do they mean?",
            *(Answer(f"Codes: a win is {code}", replace(reading, wins=(code,))) for code in "12"),
            Answer("Amounts: higher is better", higher.reading),
            Answer("Amounts: lower is better", lower.reading),
        )
    if subject := _doubtful_subject(roles, reading, titles, found):
        raise AmbiguousData(f"The payouts measure {subject}. Which is better?", lower, higher)
    return "higher"


def _may_be_codes(roles: ColumnRoles, found: FoundMachines) -> bool:
    """Surveys and trials often write yes and no, or alive and dead, as 1 and 2."""
    if (
        roles.layout != "pulls"
        or roles.payouts[0].says(PAYOUT)
        or sum(found.counts) < _FEWEST_CODES
    ):
        return False
    return {each.pays for each in found.outcomes} - {None} == {1, 2}


def _doubtful_subject(
    roles: ColumnRoles, reading: Reading, titles: Sequence[str], found: FoundMachines
) -> str:
    """What the payouts measure, if a name suggests that it is bad. Otherwise empty."""
    first = roles.payouts[0]
    # To win with “no stroke” is good, and with “no click” it may not be.
    doubts = [win for win in reading.wins if says(win, BAD) != says(win, NEGATED)]
    doubts = [win for win in doubts if says(win, f"{BAD}|no|(no|not|non) ({OUTCOME})")]
    if not roles.wins_are_columns:
        doubts += [column.name for column in roles.payouts if column.says(BAD)]
    # In a table of survival, a status of 1 is a death.
    if first.says("status") and not reading.wins and not any(map(str.isalpha, first.texts)):
        doubts.append(first.name)
    # Counts of “Yes” or of “1” are of whatever the corner or the title names.
    if roles.machine and roles.layout == "counts" and number(first.name):
        for title in (roles.machine.heading or "", *titles):
            if says(title, BAD):
                return f"how often {quoted(title)} is {quoted(first.name)}"
    is_vague = not first.named or first.says("value|amount|count|n|outcome|result")
    if roles.layout in ("columns", "rows") or is_vague:
        doubts += [title for title in titles if says(title, BAD)]
    if not doubts:
        return ""
    ones = [each.text for each in found.outcomes if each.pays == 1]
    if ones and not roles.wins_are_columns and (reading.wins or ones[0].isalpha()):
        either = listed(map(quoted, ones[:3]), "or")
        return f"how often {quoted(first.name) if roles.machine else 'it'} is {either}"
    return quoted(doubts[0])
