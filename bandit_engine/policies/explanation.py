"""The answer to "why this machine?", and the phrases that policies share."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.knowledge.figures import live
from bandit_engine.knowledge.voice import Voice
from bandit_engine.knowledge.words import Direction
from bandit_engine.policies.decision import TIE, Decision


class Motive(StrEnum):
    """A pull exploits when a tried machine is chosen on the strength of the best estimate."""

    EXPLORES = "explores"
    EXPLOITS = "exploits"


@dataclass(frozen=True)
class Explanation:
    """Why a machine was chosen, as a formula, a sentence and a motive.

    `formula` is TeX in which this round's numbers stand «between guillemets». The marks let a
    screen typeset the symbols once and only repaint the numbers.
    """

    formula: str
    sentence: str
    motive: Motive


@dataclass(frozen=True)
class Move:
    """A decision in a game of one run, with the machine that it led to."""

    seen: Evidence
    decision: Decision
    choice: int

    @property
    def voice(self) -> Voice:
        return Voice(self.seen.setting)

    @property
    def direction(self) -> Direction:
        return self.seen.setting.direction

    @property
    def name(self) -> str:
        return self.voice.name(self.choice)

    @property
    def opening_name(self) -> str:
        return self.voice.name(self.choice, opens=True)

    @property
    def is_untried(self) -> str:
        """The words “is untried”, or “has no report yet” if a pull is waiting."""
        return "has no report yet" if self.seen.all_pulls[self.choice, 0] else "is untried"

    @property
    def pulls(self) -> int:
        return int(self.seen.pulls[self.choice, 0])

    @property
    def average(self) -> float:
        return float(self.seen.averages[self.choice, 0])

    @property
    def scores(self) -> Floats:
        return self.decision.scores[:, 0]

    @property
    def score(self) -> float:
        return float(self.scores[self.choice])

    @property
    def candidates(self) -> list[int]:
        return [int(machine) for machine in np.flatnonzero(self.decision.candidates[:, 0])]

    def better_than_choice(self, estimates: Floats) -> int | None:
        """A machine with the best estimate, unless the chosen one has it too."""
        leader = int(np.nanargmax(estimates))
        return leader if estimates[leader] - estimates[self.choice] > TIE else None

    def shares_best(self, estimates: Floats) -> bool:
        return int((np.nanmax(estimates) - estimates <= TIE).sum()) > 1

    def as_paid(self, value: float) -> float:
        """A policy's average or score as formulas show it: scaled, in the payouts' direction."""
        return self.seen.setting.units.mirrored(float(value))

    def in_units(self, scaled: float) -> str:
        """TeX to follow a result that was worked out on scaled payouts."""
        voice = self.voice
        if not voice.setting.units.rescale:
            return ""
        unit = voice.unit.strip()  # Only plain letters are sure to be no TeX.
        named = rf" \; \text{{{unit}}}" if unit.isascii() and unit.isalpha() else ""
        return rf" \; \text{{scaled}} \to «{voice.figures(scaled)[0]}»{named}"

    def explained(self, formula: str, sentence: str, motive: Motive) -> Explanation:
        """The explanation, with a clause added if some pulls are still unreported."""
        if (unreported := self.seen.unreported) is not None:
            waiting = int(unreported.sum())
            is_sure = self.decision.draws is None and len(self.candidates) == 1
            # With visitors there is something new each round: who has come.
            repeats = is_sure and not self.seen.setting.kind_names
            if repeats and unreported[self.choice, 0] == waiting:
                late = "it repeats itself, since nothing new was reported"
            else:
                late = f"it is waiting for news of {self.voice.pulls(waiting)}"
            sentence = f"{sentence.removesuffix('.')}; {late}."
        return Explanation(formula, sentence, motive)


def about(result: float) -> str:
    """The end of a working whose terms are rounded, and so may not give its last digit."""
    return rf"\approx {live(result)}"


def explain_first_pull(move: Move, who: str, formula: str) -> Explanation:
    untried, formula = (
        len(move.candidates),
        rf"{formula} \quad \text{{needs a first pull:}} \;\; T_i = 0",
    )
    if move.seen.setting.batch > 1:
        rule, ones = f"needs a report from every {move.voice.machine}", "with none"
        last = "the last with none"
    else:
        rule, ones = f"tries every {move.voice.machine} once", "untried ones"
        last = "the last untried one"
    which = f"picked at random from the {untried} {ones}" if untried > 1 else last
    sentence = f"{who} {rule} before it compares them, so it explores {move.name}, {which}."
    return Explanation(formula, sentence, Motive.EXPLORES)


def explain_untried(
    move: Move, who: str, formula: str, score_name: str, is_untried: str = ""
) -> Explanation:
    """Explain the choice of an untried machine, by a policy that has a score for one."""
    tied, best = len(move.candidates) > 1, move.direction.best
    stands = f"is tied for the {best} and a fair draw picked it" if tied else f"is the {best}"
    sentence = (
        f"{move.opening_name} {is_untried or move.is_untried}, but its {score_name} "
        f"({move.voice.amount(move.score, 3)}) {stands}, so {who} explores."
    )
    return move.explained(formula, sentence, Motive.EXPLORES)


def explain_highest_score(
    move: Move,
    who: str,
    formula: str,
    score_name: str,
    estimates: Floats,
    estimate_name: str,
    counts_pulls: bool = True,
) -> Explanation:
    """Explain a choice by scores that can overrule the best estimate."""
    if move.pulls == 0:
        return explain_untried(move, who, formula, score_name)
    leader, voice = move.better_than_choice(estimates), move.voice
    own, highest = (
        estimates[move.choice],
        f"the {move.direction.best} {score_name} ({voice.amount(move.score, 3)})",
    )
    if len(move.candidates) > 1:
        tied = voice.several(move.candidates, opens=True)
        wins = f"{tied} tie for {highest} and a fair draw picked {move.name}, which"
    else:
        wins = f"{move.opening_name} has {highest} and"
    if leader is None:
        has = "shares" if move.shares_best(estimates) else "has"
        sentence = f"{wins} {has} the best {estimate_name} ({voice.amount(own)})"
        return move.explained(formula, f"{sentence}, so {who} exploits.", Motive.EXPLOITS)

    if len(move.candidates) > 1:
        sentence = (
            f"{wins} lacks the best {estimate_name} ({voice.against(own, estimates[leader])})"
        )
    else:
        pulls = voice.pulls(move.pulls, "" if move.seen.unreported is None else "reported")
        after = f"after {pulls} " if counts_pulls else ""
        sentence = (
            f"{voice.name(leader, opens=True)} has a better {estimate_name} "
            f"({voice.against(estimates[leader], own)}), but {after}{move.name} has the "
            f"{move.direction.better} {score_name} "
            f"({voice.against(move.score, move.scores[leader], 3)})"
        )
    return move.explained(formula, f"{sentence}, so {who} explores.", Motive.EXPLORES)


def best_estimate_clause(move: Move, estimate_name: str) -> str:
    """For a policy whose scores are its estimates: why this machine leads."""
    best = f"the best {estimate_name} ({move.voice.amount(move.score, 3)})"
    if len(move.candidates) == 1:
        return f"{move.name} has {best}"
    tied = move.voice.several(move.candidates)
    return f"{tied} tie for {best} and a fair draw picked {move.name}"
