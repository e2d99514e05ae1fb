"""Expected regret, estimated from many runs."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError
from bandit_engine.blocks import Job
from bandit_engine.lab.results_table import results_table
from bandit_engine.lab.running import run_jobs
from bandit_engine.lab.shown_results import ExperimentResults, Records, ShownResult
from bandit_engine.own.given import GivenPolicy, given_policies
from bandit_engine.processes.tracking import OnProgress
from bandit_engine.results import Result
from bandit_engine.world.machines import as_world
from bandit_engine.world.streams import fresh_seed
from bandit_engine.world.world import World


@dataclass(frozen=True, repr=False)
class Simulation:
    """What `simulate` returns: a `Result` for each policy, in order. It prints as a table,
    and a notebook shows it with a plot.

    >>> simulation = simulate([0.75, 0.25], ["even_split", "ucb"], rounds=100, runs=10, seed=1)
    >>> len(simulation), simulation[0].regret
    (2, 25.0)
    """

    machines: World
    rounds: int
    runs: int
    seed: int
    results: tuple[Result, ...]

    def __getitem__(self, index: int) -> Result:
        if not isinstance(index, slice):
            limits.Limit(-len(self), len(self) - 1, "A result's index is from {}").check(index)
        return self.results[index]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        return results_table(self.results)

    def _repr_pretty_(self, printer: object, cycle: bool) -> None:
        ExperimentResults.of(self.results)._repr_pretty_(printer, cycle)

    def _repr_html_(self) -> str | None:
        return ExperimentResults.of(self.results)._repr_html_()

    def rows(self, view: str = "table") -> Records:
        """A dict for each row of a view's CSV file, as `pandas.DataFrame` takes them.

        >>> simulation = simulate([0.75, 0.25], ["even_split"], rounds=100, runs=10, seed=1)
        >>> [(row["machine"], row["pulls"]) for row in simulation.rows("pulls")]
        [(1, 50.0), (2, 50.0)]
        """
        return ExperimentResults.of(self.results).rows(view)


def simulate(
    machines: World | Iterable[float],
    policies: Iterable[GivenPolicy],
    *,
    rounds: int = 1000,
    runs: int = 1000,
    seed: int | None = None,
    executor: Executor | None = None,
    tasks_in_flight: int | None = None,
    progress: OnProgress = lambda pulls: None,
) -> Simulation:
    """Estimate each policy's regret from many runs. All policies get the same payouts.

    Args:
        machines: The means of Bernoulli arms, or a world.
        policies: Strings such as "ucb:alpha=3", policy objects, your own classes, or paths.
        rounds: The horizon.
        runs: The number of repetitions.
        seed: Fixes the payouts and the policies' random numbers. None picks a new one.
        executor: Runs the work in parallel. The results are the same without it.
        tasks_in_flight: The most tasks that the executor is given at once.
        progress: Called with the number of pulls made since its last call.

    >>> ucb, thompson = simulate([0.9, 0.6], ["ucb", "thompson"], rounds=200, runs=100, seed=1)
    >>> thompson.regret < ucb.regret
    True
    """
    machines = as_world(machines)
    rounds, runs = limits.SIMULATION_ROUNDS.check(rounds), limits.SIMULATION_RUNS.check(runs)
    seed = fresh_seed() if seed is None else limits.SEED.check(seed)
    checks.running(executor, progress)
    if tasks_in_flight is not None:
        limits.TASKS_IN_FLIGHT.check(tasks_in_flight)
    jobs = [Job(machines, policy, rounds, seed) for policy in given_policies(policies)]
    if not jobs:
        raise InputError("Give at least one policy.")
    results = run_jobs(
        jobs, runs, executor=executor, tasks_in_flight=tasks_in_flight, progress=progress
    )
    return Simulation(
        machines, rounds, runs, seed, tuple(ShownResult.of(results[job]) for job in jobs)
    )
