"""A tournament's outcomes as one row for each student, claiming no more than its runs show."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.wording import counted, figure, listed, percentage
from bandit_engine.classroom.entries import Entrant, Entries, Failure, class_of, file_of, title_of
from bandit_engine.classroom.gradebook_files import with_site_ids
from bandit_engine.classroom.rank_ranges import ERROR_RATE, least_clear_lead, rank_ranges
from bandit_engine.classroom.students import name_order
from bandit_engine.classroom.tournament import Outcome, Rules
from bandit_engine.files.spreadsheets import Cell, Rows
from bandit_engine.results import Result
from bandit_engine.world.regret import HINDSIGHT

COLUMNS = (
    "Rank",
    "Name",
    "Mean regret",
    "Std. error",
    "Best rank within error",
    "Worst rank within error",
    "File",
    "Note",
    "Policy class",
)
STOPPED = "The tournament was stopped first."
HOW_SURE = (
    "allow for chance and rare stuck runs, and all hold together in at least "
    f"{percentage(1 - ERROR_RATE)} of tournaments"
)
_DECIMALS = 9  # Sums of floats differ below this, and equal play must tie.
_MORE_RUNS = 5  # Times as many.
_FEWEST_MORE_RUNS = 100
_RUNS_FOR_WORST = 1000


@dataclass(frozen=True)
class Unranked:
    """A student none of whose policies played, or a mark (a reference policy) that failed."""

    entrant: Entrant
    failures: tuple[Failure, ...]
    is_mark: bool = False

    @property
    def reason(self) -> str:
        return STOPPED if self.failures[0].reason == STOPPED else " ".join(map(str, self.failures))

    @property
    def note(self) -> str:
        return " ".join([self.reason, *self.entrant.notes])


@dataclass(frozen=True)
class Ranked:
    """A student's place, which in truth could be any from `best_rank` to `worst_rank`."""

    entrant: Entrant
    results: tuple[Result, ...]  # The best first.
    failures: tuple[Failure, ...]
    rank: int = 1
    best_rank: int = 1
    worst_rank: int = 1

    @property
    def name(self) -> str:
        return self.entrant.name

    @property
    def result(self) -> Result:
        """The result of the student's best policy, which is the one that counts."""
        return self.results[0]

    @property
    def span(self) -> str:
        return "–".join(map(str, sorted({self.best_rank, self.worst_rank})))

    @property
    def notes(self) -> list[str]:
        notes = [*self.entrant.notes]
        if len(self.results) > 1:
            best, *others = (f"{title_of(r.policy)} with {figure(r.regret)}" for r in self.results)
            notes.append(f"The best of {len(self.results)} counts: {best}, over {listed(others)}.")
        return notes + [f"Did not play: {failure}" for failure in self.failures]


@dataclass(frozen=True)
class Standings:
    """A tournament's ranking. `marks` are the results of the teacher's reference policies."""

    rules: Rules
    ranked: tuple[Ranked, ...]  # The best first.
    marks: tuple[Result, ...]
    failed: tuple[Unranked, ...]
    skipped: tuple[str, ...]
    stopped: bool  # Before every student had played.
    widest_lead: float  # The most by which the regrets of two runs can differ.

    @property
    def leaders(self) -> list[Ranked]:
        """The students who could be first. Empty if stopped, or if fewer than two are ranked."""
        is_whole = len(self.ranked) > 1 and not self.stopped
        return [each for each in self.ranked if is_whole and each.best_rank == 1]

    @property
    def is_tie(self) -> bool:
        regrets = {each.result.regrets.round(_DECIMALS).tobytes() for each in self.leaders}
        return len(self.leaders) > 1 and len(regrets) == 1

    @property
    def verdict(self) -> str:
        leaders = self.leaders
        if self.stopped:
            return "Stopped before the end"
        if not leaders:
            return "Only one student could be ranked" if self.ranked else "No entry ran"
        if len(leaders) == 1:
            return f"{leaders[0].name} wins"
        if self.is_tie:
            return f"A tie: {len(leaders):,} students had the same regret in every run"
        return f"Too close to call: {len(leaders):,} students could be first"

    @property
    def lead_needed(self) -> str:
        """A sentence on why bars that look far apart may be too close to call."""
        if not self.leaders or self.widest_lead <= 0:
            return ""
        runs, policies = self.rules.runs, sum(len(each.results) for each in self.ranked)
        share = least_clear_lead(policies, len(self.ranked), runs)
        in_hindsight = self.rules.world.regret_in_hindsight
        risk = "Two runs can differ by" if in_hindsight else "One stuck run can cost"
        cost = f"{risk} {_roughly(self.widest_lead)}, so in {counted(runs, 'run')}"
        if share is None:
            return f"{cost} no lead is clear."
        return f"{cost} a clear lead is at least {_roughly(share * self.widest_lead)}."

    @property
    def with_more_runs(self) -> Rules | None:
        """The rules of a longer tournament, if that might settle who is first."""
        rules = self.rules
        runs = min(max(_MORE_RUNS * rules.runs, _FEWEST_MORE_RUNS), limits.SIMULATION_RUNS.most)
        is_open = len(self.leaders) > 1 and not self.is_tie
        return rules.with_runs(runs) if is_open and runs > rules.runs else None

    def rows(self) -> Rows:
        """A row for every student, so that nobody who handed in looks absent. Then the marks."""
        rows: Rows = [COLUMNS]
        for each in self.ranked:
            policy, note = each.result.policy, " ".join(each.notes)
            figures = *_scores(each.result), each.best_rank, each.worst_rank
            words = file_of(policy), note, class_of(policy)
            rows.append((each.rank, each.name, *figures, *words))
        for lost in self.failed:
            words = lost.failures[0].file, f"Failed: {lost.note}", ""
            rows.append((None, lost.entrant.name, *[None] * 4, *words))
        for mark in self.marks:
            words = "", "A mark", class_of(mark.policy)
            rows.append((None, mark.policy.label, *_scores(mark), None, None, *words))
        if self.rules.world.regret_in_hindsight:
            rows = [(*COLUMNS, "Regret against"), *((*row, HINDSIGHT) for row in rows[1:])]
        ids = [each.entrant.site_id for each in self.ranked]
        ids += [each.entrant.site_id for each in self.failed] + [""] * len(self.marks)
        return with_site_ids(rows, ids)


def standings(
    rules: Rules, entries: Entries, outcomes: Sequence[Outcome], marks: Sequence[Outcome]
) -> Standings:
    """Rank the students. `outcomes` are those of `entries.policies`, in order."""
    played, failed, unfinished, remaining = [], [], 0, iter(outcomes)
    for entrant in entries.entrants:
        theirs = list(islice(remaining, len(entrant.policies)))
        failures = (*entrant.unreadable, *(o for o in theirs if isinstance(o, Failure)))
        if stopped := tuple(each for each in failures if each.reason == STOPPED):
            failed.append(Unranked(entrant, stopped))  # Their best may be among these.
            unfinished += 1
        elif results := _best_first(theirs):
            played.append(Ranked(entrant, results, failures))
        else:
            failed.append(Unranked(entrant, failures))
    failed += [Unranked(Entrant(o.title), (o,), True) for o in marks if isinstance(o, Failure)]
    least, most = _regret_limits(rules)
    for result in (result for each in played for result in each.results):
        least, most = min(least, result.regrets.min()), max(most, result.regrets.max())
    widest = most - least
    ranked = _in_places(played, widest, unfinished)
    return Standings(
        rules, ranked, _best_first(marks), tuple(failed), entries.skipped, unfinished > 0, widest
    )


def _in_places(played: list[Ranked], widest: float, unfinished: int) -> tuple[Ranked, ...]:
    """The students in order, with ranks. The `unfinished` ones might have beaten anybody."""
    played = sorted(played, key=lambda each: (_score(each.result), name_order(each.name)))
    scores = [_score(each.result) for each in played]
    regrets = [np.array([result.regrets for result in each.results]) for each in played]
    return tuple(
        replace(each, rank=scores.index(score) + 1, best_rank=best, worst_rank=last + unfinished)
        for each, score, (best, last) in zip(
            played, scores, rank_ranges(regrets, widest), strict=True
        )
    )


def _regret_limits(rules: Rules) -> tuple[float, float]:
    """The least and the most regret of one run. If runs have their own means, of the worst run."""
    world = rules.world
    if world.regret_in_hindsight:
        [least], [most] = world.hindsight_limits(np.array([rules.rounds]))
        return float(least), float(most)
    if (worst := world.worst_regret(rules.rounds)) is not None:
        return 0, worst
    segments = world.segments(rules.seed, range(min(rules.runs, _RUNS_FOR_WORST)), rules.rounds)
    return 0, float(np.max(sum(s.rounds * s.gaps.max(axis=1).mean(axis=0) for s in segments)))


def _roughly(regret: float) -> str:
    """The regret to two significant digits, or with all its digits before the point."""
    return figure(regret, max(0, 1 - math.floor(math.log10(round(regret, _DECIMALS) or 1))))


def _best_first(outcomes: Iterable[Outcome]) -> tuple[Result, ...]:
    return tuple(sorted((each for each in outcomes if isinstance(each, Result)), key=_score))


def _score(result: Result) -> float:
    return round(result.regret, _DECIMALS)


def _scores(result: Result) -> tuple[Cell, Cell]:
    return _score(result), result.regret_se and round(result.regret_se, _DECIMALS)
