"""A policy's rule as a few lines of plain text, which a screen can step through."""

from dataclasses import dataclass
from enum import StrEnum

from bandit_engine.knowledge.evidence import Setting


class Phase(StrEnum):
    LOOP = ""
    SCORE = "score"
    CHOOSE = "choose"
    PAY = "pay"
    UPDATE = "update"


@dataclass(frozen=True)
class CodeLine:
    phase: Phase
    text: str


FIRST_PULLS = "if any machine is untried, choose one of those"
UPDATE_AVERAGE = "update that machine's pulls and average with x"


def loop(
    setting: Setting, *, score: list[str], choose: list[str], update: list[str]
) -> tuple[CodeLine, ...]:
    """The loop's header, then its body in the order of a round."""
    return (
        CodeLine(Phase.LOOP, f"for each round t = 1 … {setting.rounds:,}:"),
        *(CodeLine(Phase.SCORE, text) for text in score),
        *(CodeLine(Phase.CHOOSE, text) for text in choose),
        CodeLine(Phase.PAY, "pull it and receive a payout x"),
        *(CodeLine(Phase.UPDATE, text) for text in update),
    )


def choose_highest(score_name: str, *, first_pulls: bool = True) -> list[str]:
    rule = f"choose the highest {score_name} (ties at random)"
    return [FIRST_PULLS, f"otherwise {rule}"] if first_pulls else [rule]
