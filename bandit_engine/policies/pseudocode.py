"""A policy's rule as a few lines of plain text, which a screen can step through."""

import re
from dataclasses import dataclass
from enum import StrEnum

from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.words import Words


class Phase(StrEnum):
    """The part of a round that a line of pseudocode belongs to."""

    LOOP = ""
    SCORE = "score"
    CHOOSE = "choose"
    PAY = "pay"
    UPDATE = "update"


@dataclass(frozen=True)
class CodeLine:
    """One line of pseudocode."""

    phase: Phase
    text: str


FIRST_PULLS = "if any machine is untried, choose one of those"
UPDATE_AVERAGE = "update that machine's pulls and average with x"


def loop(
    setting: Setting, *, score: list[str], choose: list[str], update: list[str], payout: str = "x"
) -> tuple[CodeLine, ...]:
    """The loop's header, then its body in the order of a round."""
    header = f"for each round t = 1 … {setting.rounds:,}:"
    x = f"{payout}, scaled to 0–1" if setting.units.rescale else payout
    pay = f"pull it and {setting.units.either('receive a payout', 'see its cost')} {x}"
    if setting.batch > 1:
        header = f"for {setting.rounds:,} rounds, with t = 1 + reported pulls:"
        pay = f"pull it; every {setting.batch:,} rounds, for each new {x}:"
    steps = zip(Phase, ([header], score, choose, [pay], update), strict=True)
    words = setting.words
    return tuple(CodeLine(phase, _retold(text, words)) for phase, texts in steps for text in texts)


def average_line(setting: Setting) -> str:
    return f"average = {setting.words.total} / pulls, for each machine"


def _retold(text: str, words: Words) -> str:
    """The text in a story's words. “Pull” is a verb before “it” and after “to”, or else a noun."""
    text = re.sub(r"\bpull(?= it\b)|(?<=\bto )pull\b", words.to_pull, text)
    return re.sub(r"\b(machine|pull|round)(?=s?\b)", lambda noun: getattr(words, noun[0]), text)


def choose_best(setting: Setting, score_name: str, *, first_pulls: bool = True) -> list[str]:
    rule = f"choose the {setting.direction.best} {score_name} (ties at random)"
    return [FIRST_PULLS, f"otherwise {rule}"] if first_pulls else [rule]
