"""When a policy becomes sure of the best machine, and how often it is then wrong."""

import math
from dataclasses import dataclass

from bandit_engine.lab.measures import Estimate, Measure
from bandit_engine.results import Result
from bandit_engine.rounds.findings import standard_error


@dataclass(frozen=True)
class Sureness:
    """`share` is of all runs. The others are of the `runs` sure ones, and NaN without any."""

    runs: int
    share: Estimate
    round: Estimate
    wrong: Estimate

    @classmethod
    def of(cls, result: Result) -> "Sureness | None":
        """None for a policy that never says it is sure, or if the best machine may change."""
        if (findings := result.findings) is None or result.sure is None:
            return None
        runs, wrong = findings.sure, findings.sure_wrong

        def mean(total: float, squares: float) -> Estimate:
            return total / runs if runs else math.nan, standard_error(total, squares, runs)

        rounds = mean(findings.sure_rounds, findings.squared_sure_rounds)
        return cls(runs, Measure.SURE.of(result), rounds, mean(wrong, wrong))
