"""The [ending] of a lesson file: its recap, and what to do next."""

from collections.abc import Collection

from bandit_engine.arcade.ladder import RUNGS
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed, quoted
from bandit_engine.exercises.kinds import KINDS
from bandit_engine.files.documents import StrictTable
from bandit_engine.lessons.lesson import LessonEnding, NoScene
from bandit_engine.lessons.shipped import built_in_lessons
from bandit_engine.lessons.step_tables import read_passage

# The rules that a policy can be checked against, as commands write them and as people do.
RULES = {
    "explore_then_commit": "explore-then-commit",
    "epsilon_greedy": "ε-greedy",
    "ucb1": "UCB1",
    "kl_ucb": "KL-UCB",
    "thompson": "Thompson sampling",
    "linucb": "LinUCB",
}


class EndingTable(StrictTable):
    """The fields of the [ending] table, before they are checked."""

    recap: str = ""
    opponent: str = ""
    practice: str = ""
    code: str = ""
    next: str = ""


def read_ending(table: EndingTable) -> LessonEnding:
    rungs = {rung.id: rung for rung in RUNGS}
    return LessonEnding(
        read_passage(table.recap, "recap", NoScene(), needed=False),
        rungs.get(_name(table.opponent, rungs, "opponent")),
        _name(table.practice, KINDS, "practice"),
        _name(table.code, RULES, "code"),
        _name(table.next, built_in_lessons(), "next"),
    )


def _name(typed: str, names: Collection[str], field: str) -> str:
    """The one of `names` that was typed, in any case and with - for _. Empty if nothing was."""
    known = {name.replace("-", "_"): name for name in ("", *names)}
    if (name := known.get(typed.strip().lower().replace("-", "_"))) is None:
        raise InputError(f"{field}: {quoted(typed)} is not {listed(names, 'or')}.")
    return name
