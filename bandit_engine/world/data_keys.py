"""What the worlds that are made from data share: their keys, their payout and their words."""

from dataclasses import replace

import numpy as np

from bandit_engine.base import checks
from bandit_engine.base.arrays import Floats
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed, quoted
from bandit_engine.knowledge.words import ARCADE, COSTS, FAILURES, STORIES, Words
from bandit_engine.world.keys import BadKey, Key
from bandit_engine.world.payouts import Payout
from bandit_engine.world.payouts.amounts import Amounts
from bandit_engine.world.payouts.bernoulli import Bernoulli, Failures

_LARGEST_PAYOUT = 1e12

COUNTS = Key("data.counts", "Counts", "How many payouts each machine has", required=True, flag="")
RATES = Key("data.means", "Means", "The rates, in place of payouts that are 0 or 1", flag="")
PACKED = Key("data.payouts", "Payouts", "Every payout, packed", flag="")
UNIT = Key("data.unit", "Unit", "What a payout measures", flag="")
BETTER = Key("data.better", "Better", "higher, unless it is lower", flag="")
SOURCE = Key("data.source", "Source", "Where the data is from", flag="")
STORY = Key("data.story", "Story", f"Whose words to use: {listed(STORIES, 'or')}", flag="")
COLUMNS = Key("data.visitors", "Visitors", "The columns that describe a visitor", flag="")
KINDS = Key("data.kinds", "Kinds", "How many kinds of visitor there are", flag="")
LABEL = Key("data.label", "Label", "The column that named each row's right machine", flag="")
REPLAY = Key("replay", "Replay row by row", "Round t pays row t of the data", is_switch=True)


def payout_of(values: Floats, unit: str, better: str) -> Payout:
    """The kind of payout that recorded these values."""
    lower = is_lower(better)
    if ((values == 0) | (values == 1)).all():
        return Failures() if lower else Bernoulli()
    check_sizes(values)
    least, greatest = float(values.min()), float(values.max())
    span = (0, 1) if least >= 0 and greatest <= 1 else (least, greatest)
    return Amounts(span[0], span[1], short_text(unit, "unit"), lower, greatest)


def check_sizes(values: Floats) -> None:
    if not np.abs(values).max() <= _LARGEST_PAYOUT:
        raise InputError(f"A recorded payout is a number of size at most {_LARGEST_PAYOUT:,.0f}.")


def is_lower(better: str) -> bool:
    direction = short_text(better, "better").lower()
    if direction not in ("higher", "lower"):
        raise BadKey(BETTER.name, f"{quoted(better)} is not higher or lower.")
    return direction == "lower"


def words_of(payout: Payout, source: str, story: str = "", *, replay: bool = False) -> Words:
    name, lower = short_text(story, "story").lower(), payout.units.lower_is_better
    if not name:
        credit = f"The averages in {source or 'the data'} are taken as the truth."
        if replay:
            credit = f"Each round pays the next row of {source or 'the data'}."
        if lower:
            words = FAILURES if payout.binary else COSTS
            return replace(words, credit=f"Lower is better. {credit}")
        return replace(ARCADE, credit=credit)
    if name not in STORIES:
        raise BadKey(STORY.name, f"{quoted(story)} is not {listed(STORIES, 'or')}.")
    if lower:
        raise BadKey(STORY.name, "A story counts good outcomes, so higher is better in it.")
    counts = f"Counts from {source}. " if source else ""
    return replace(STORIES[name], credit=f"{counts}The observed rates are taken as the truth.")


def short_text(text: str, name: str) -> str:
    return " ".join(checks.instance(text, str, name).split())[:300]
