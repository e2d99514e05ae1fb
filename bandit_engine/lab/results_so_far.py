"""The results of an experiment as they stand, for the charts to draw."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from bandit_engine.base.wording import counted
from bandit_engine.blocks import Job
from bandit_engine.lab.measures import REPLAY_NOTE
from bandit_engine.lab.plans import ExperimentPlan
from bandit_engine.policies.styles import style_indices_of
from bandit_engine.results import Difference, Result, paired_difference
from bandit_engine.rounds.curves import Curves


@dataclass(frozen=True)
class PolicyResult:
    """One policy's result. An outdated one is shown greyed until its replacement arrives."""

    result: Result
    number: int  # Its place in the experiment, from 1.
    outdated: bool = False
    names_parameters: bool = True
    style_index: int = 0  # Given by `ResultsSoFar`, since it depends on the other policies.

    @property
    def label(self) -> str:
        policy = self.result.policy
        label = policy.label if self.names_parameters else policy.title
        return f"{label} (outdated)" if self.outdated else label

    @property
    def colour_style(self) -> int | None:
        return None if self.outdated else self.style_index


@dataclass(frozen=True)
class ResultsSoFar:
    """An experiment with the results that have arrived, finished or not."""

    experiment: ExperimentPlan
    results: dict[Job, Result]  # Current ones only.
    shown: tuple[PolicyResult, ...]
    waiting_text: str  # Why there is nothing to see, if there is nothing.
    growing: dict[Job, Curves] = field(default_factory=dict)  # Of runs that are not over.

    def __post_init__(self) -> None:
        style_indices = style_indices_of(self.experiment.policies)
        vars(self)["shown"] = tuple(
            replace(s, style_index=style_indices[s.number - 1]) for s in self.shown
        )

    @property
    def current(self) -> list[PolicyResult]:
        return [each for each in self.shown if not each.outdated]

    @cached_property
    def differences(self) -> list[Difference | None]:
        """Each current policy's paired difference in regret from the first, which has None."""
        results = [each.result for each in self.current]
        return [paired_difference(r, results[0]) if i else None for i, r in enumerate(results)]

    def title(self, what: str) -> str:
        return " · ".join(filter(None, (self.experiment.title, what)))

    def note(self, *sentences: str) -> str:
        """A chart's note: the sentences without repeats, then the world's assumptions."""
        world, basis = self.experiment.machines, []
        if world.lower_is_better:
            best = "total" if world.regret_in_hindsight else "mean"
            basis.append(f"The best machine has the lowest {best}.")
        if world.replay:
            basis.append(REPLAY_NOTE)
        elif world.data_counts:
            basis.insert(0, "The data's averages are taken as the truth.")
        return " ".join(dict.fromkeys(filter(None, [*sentences, *basis])))

    def runs_text(self) -> str:
        """A sentence that says how many runs are behind what is drawn."""
        asked, counts = self.experiment.runs, {r.runs for r in self.results.values()}
        if not counts:
            return ""
        if len(counts) == 1:
            [runs] = counts
            return counted(runs, "run") + "." if runs == asked else f"{runs:,} of {asked:,} runs."
        if len(self.results) > len(self.current):
            return f"{min(counts):,} to {max(counts):,} of {asked:,} runs for each point."
        each = "; ".join(f"{each.label}, {each.result.runs:,}" for each in self.current)
        return f"Runs done, of {asked:,}: {each}."
