"""What a game is played for: the most winnings, or the name of the best machine."""

import re

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import quoted
from bandit_engine.world.keys import Key

WIN_THE_MOST, NAME_THE_BEST = "win_the_most", "name_the_best"
GOAL = Key(
    "goal",
    "Goal",
    f"{NAME_THE_BEST}: pulls are free, and only the machine named at the end counts; "
    f"{WIN_THE_MOST} unless given",
    metavar="NAME",
)


def goal_from(value: object) -> str:
    """A goal as it was typed, in any letter case and with spaces or hyphens."""
    goal = re.sub(r"[\s-]+", "_", str(value).strip().lower())
    if goal not in (WIN_THE_MOST, NAME_THE_BEST):
        raise InputError(f"{quoted(str(value))} is not {NAME_THE_BEST} or {WIN_THE_MOST}.")
    return goal
