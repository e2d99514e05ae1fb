"""Every student's policy on the same payouts, each in a process of its own and against a clock."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.wording import counted
from bandit_engine.blocks import Job, check_simulable, run_blocks, run_own_blocks, schedule
from bandit_engine.classroom.crowd import Heartbeat, in_parallel
from bandit_engine.classroom.entries import Failure
from bandit_engine.own.isolation import isolated
from bandit_engine.own.mistakes import PolicyMistake
from bandit_engine.policies import Policy
from bandit_engine.processes.tracking import OnProgress
from bandit_engine.results import Result, Tally
from bandit_engine.world.world import World

TIME_LIMIT = Limit(1, 1_000_000, "A time limit is {} seconds")
USUAL_LIMIT = "20 seconds, and 1 more for every 1,000 pulls"
_LEAST_SECONDS, _SECONDS_A_PULL = 20, 0.001
_TRIAL_SECONDS = 10  # After this long, an entry's pace may show that it cannot finish.
_HOPELESS = 3  # An entry is stopped early if it would need this many times the limit.
_GRACE_SECONDS = 2  # Extra time for a process that hangs to report where.

Outcome = Result | Failure


@dataclass(frozen=True)
class Rules:
    """The world, length, seed and time limit that every entry of a tournament plays under."""

    world: World
    rounds: int
    runs: int
    seed: int
    time_limit: int | None = None  # In seconds, for all of one entry's runs.

    def __post_init__(self) -> None:
        check_world(self.world)

    @property
    def pulls(self) -> int:
        return self.rounds * self.runs

    @property
    def seconds(self) -> int:
        return self.time_limit or _LEAST_SECONDS + math.floor(self.pulls * _SECONDS_A_PULL)

    def with_runs(self, runs: int) -> "Rules":
        """These rules with `runs` runs. A time limit that was set grows in proportion."""
        limit = self.time_limit and math.ceil(self.time_limit * runs / self.runs)
        return replace(self, runs=runs, time_limit=limit and min(limit, TIME_LIMIT.most))

    def __str__(self) -> str:
        return (
            f"{self.world.heading}, "
            f"{counted(self.rounds, 'round')}, {counted(self.runs, 'run')}, seed {self.seed}, "
            f"at most {counted(self.seconds, 'second')} an entry"
        )


def check_world(world: World) -> None:
    """Raise an InputError that says why, if students' policies cannot play that world."""
    check_simulable(world)
    if world.names_the_best:
        raise InputError("A tournament ranks by regret, and here pulls are free. Use the Lab.")
    if world.copies_player:
        raise InputError(
            "The twin runs a copy of a built-in policy, so it cannot play students' entries. "
            "The mind reader can."
        )


def play_entry(rules: Rules, policy: Policy, progress: OnProgress) -> Outcome:
    """Play an entry or a mark. `progress` gets numbers of pulls, and may raise to end the work."""
    job = Job(rules.world, policy, rules.rounds, rules.seed, shuffled=True)
    tally, blocks = Tally(job, rules.runs), list(schedule(rules.runs))
    if policy.is_own:
        work, watch = partial(run_own_blocks, job, blocks, job.rounds), Stopwatch(rules, progress)
        try:
            played = isolated(
                policy, work, watch, rules.seconds, in_a_crowd=True, while_starting=progress
            )
        except PolicyMistake as error:  # A table has room for one line.
            return Failure.of(policy, error.summary)
        except InputError as error:
            return Failure.of(policy, str(error))
    else:
        played = [result for block in blocks for result in run_blocks(job, [block], progress)]
    for block in played:
        tally.add(block)
    result = tally.result()
    assert result is not None
    return result


def play_entries(
    rules: Rules, policies: Sequence[Policy], workers: int, progress: OnProgress
) -> list[Outcome]:
    """The outcomes, in the order of `policies`."""

    def play(policy: Policy, heartbeat: Heartbeat) -> Outcome:
        told = 0

        def tell(pulls: int) -> None:
            nonlocal told
            heartbeat()
            told += pulls
            progress(pulls)

        outcome = play_entry(rules, policy, tell)
        progress(rules.pulls - told)
        return outcome

    return in_parallel(play, policies, workers)


class Stopwatch:
    """Passes progress on, and raises an InputError once an entry is out of time."""

    def __init__(
        self, rules: Rules, progress: OnProgress, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._rules, self._progress, self._clock = rules, progress, clock
        self._pulls = 0
        self._started: float | None = None
        self._first_pull: float | None = None

    def __call__(self, pulls: int) -> None:
        self._progress(pulls)
        now, limit, wanted = self._clock(), self._rules.seconds, self._rules.pulls
        self._pulls += pulls
        if self._started is None:
            self._started = now
        if self._first_pull is None and pulls:
            self._first_pull = now
        allowed = f"the time limit of {counted(limit, 'second')}"
        if now - self._started > limit + (0 if pulls else _GRACE_SECONDS):
            raise InputError(
                f"It ran past {allowed}, with {self._pulls:,} of {wanted:,} pulls made."
            )
        if pulls and self._first_pull is not None and now - self._first_pull > _TRIAL_SECONDS:
            pace = (now - self._first_pull) / self._pulls
            if pace > _SECONDS_A_PULL and pace * wanted > _HOPELESS * limit:
                raise InputError(
                    f"It is too slow for {allowed}: at its pace it needs {pace * wanted:,.0f}."
                )
