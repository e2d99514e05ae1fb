"""The answer to "why this machine?", and the phrases that policies share."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import contrast, counted, figure, listed
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.policies.decision import TIE, Decision


class Motive(StrEnum):
    """A pull exploits when a tried machine is chosen on the strength of the best estimate."""

    EXPLORES = "explores"
    EXPLOITS = "exploits"


@dataclass(frozen=True)
class Explanation:
    """`formula` is TeX in which this round's numbers stand «between guillemets».

    The marks let a screen typeset the symbols once and only repaint the numbers.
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
    def number(self) -> int:
        """The chosen machine as people count it."""
        return self.choice + 1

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


def live(value: float, decimals: int = 3) -> str:
    """One of this round's numbers, for a formula."""
    return f"«{figure(value, decimals)}»"


def about(result: float) -> str:
    """The end of a working whose terms are rounded, and so may not give its last digit."""
    return rf"\approx {live(result)}"


def machines_phrase(machines: list[int], out_of: int) -> str:
    """Several machines as the subject of a sentence."""
    if len(machines) == out_of > 2:
        return f"All {out_of} machines"
    if len(machines) > 4:
        return f"{len(machines)} machines"
    return f"Machines {listed(str(machine + 1) for machine in machines)}"


def explain_first_pull(move: Move, who: str, formula: str) -> Explanation:
    untried = len(move.candidates)
    which = f", picked at random from the {untried} untried ones" if untried > 1 else ""
    return Explanation(
        rf"{formula} \quad \text{{needs a first pull:}} \;\; T_i = 0",
        f"{who} tries every machine once before it compares them, "
        f"so it explores machine {move.number}{which or ', the last untried one'}.",
        Motive.EXPLORES,
    )


def explain_untried(move: Move, who: str, formula: str, score_name: str) -> Explanation:
    """For a policy that has a score for a machine before its first pull."""
    tied = len(move.candidates) > 1
    stands = "is tied for the highest and a fair draw picked it" if tied else "is the highest"
    sentence = (
        f"Machine {move.number} is untried, but its {score_name} ({figure(move.score, 3)}) "
        f"{stands}, so {who} explores."
    )
    return Explanation(formula, sentence, Motive.EXPLORES)


def explain_highest_score(
    move: Move,
    who: str,
    formula: str,
    score_name: str,
    estimates: Floats,
    estimate_name: str,
    forgets: bool = False,
) -> Explanation:
    """For a policy whose scores can overrule the best estimate. The choice has been tried."""
    leader = move.better_than_choice(estimates)
    own = float(estimates[move.choice])
    if len(move.candidates) > 1:
        tied = machines_phrase(move.candidates, len(estimates))
        wins = (
            f"{tied} tie for the highest {score_name} ({figure(move.score, 3)}) "
            f"and a fair draw picked machine {move.number}, which"
        )
    else:
        wins = f"Machine {move.number} has the highest {score_name} ({figure(move.score, 3)}) and"
    if leader is None:
        has = "shares" if move.shares_best(estimates) else "has"
        sentence = f"{wins} {has} the best {estimate_name} ({figure(own)}), so {who} exploits."
        return Explanation(formula, sentence, Motive.EXPLOITS)

    best, lower = contrast(float(estimates[leader]), own)
    if len(move.candidates) > 1:
        sentence = f"{wins} lacks the best {estimate_name} ({lower} against {best})"
    else:
        high, low = contrast(move.score, float(move.scores[leader]), 3)
        after = "" if forgets else f"after {counted(move.pulls, 'pull')} "
        sentence = (
            f"Machine {leader + 1} has a better {estimate_name} ({best} against {lower}), but "
            f"{after}machine {move.number} "
            f"has the higher {score_name} ({high} against {low})"
        )
    return Explanation(formula, f"{sentence}, so {who} explores.", Motive.EXPLORES)


def best_estimate_clause(move: Move, estimate_name: str) -> str:
    """For a policy whose scores are its estimates: why this machine leads."""
    best = f"the best {estimate_name} ({figure(move.score, 3)})"
    if len(move.candidates) == 1:
        return f"machine {move.number} has {best}"
    tied = machines_phrase(move.candidates, len(move.scores)).lower()
    return f"{tied} tie for {best} and a fair draw picked machine {move.number}"
