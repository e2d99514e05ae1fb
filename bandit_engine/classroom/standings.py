"""A tournament's outcomes as a ranking that claims no more than its runs show."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from bandit_engine.classroom.entries import Entries, Failure
from bandit_engine.classroom.tournament import Outcome, Rules
from bandit_engine.files.spreadsheets import Rows
from bandit_engine.results import Result

COLUMNS = (
    "Rank",
    "Name",
    "Mean regret",
    "Std. error",
    "Best rank within error",
    "Worst rank within error",
    "File",
    "Note",
)
STOPPED = "The tournament was stopped first."
_DECIMALS = 9  # Sums of floats differ below this, and equal play must tie.
_CONFIDENCE = 0.95
_SITE_MARKS = re.compile(r"(_\d+_assignsubmission_file_?|\.py|\.zip)(?=/|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Ranked:
    """Chance alone could put it anywhere from `best_rank` to `worst_rank`."""

    name: str
    result: Result
    rank: int
    best_rank: int
    worst_rank: int

    @property
    def span(self) -> str:
        return "–".join(map(str, sorted({self.best_rank, self.worst_rank})))


@dataclass(frozen=True)
class Standings:
    rules: Rules
    ranked: tuple[Ranked, ...]  # The best first.
    marks: tuple[Result, ...]
    failed: tuple[Failure, ...]
    skipped: tuple[str, ...]
    names: dict[str, str]  # By file.

    @property
    def verdict(self) -> str:
        if any(failure.reason == STOPPED for failure in self.failed):
            return "Stopped before the end"
        leaders = [each for each in self.ranked if each.best_rank == 1]
        if len(self.ranked) < 2:
            return "Only one entry ran" if self.ranked else "No entry ran"
        if len(leaders) == 1:
            return f"{leaders[0].name} wins"
        return f"Too close to call: {len(leaders):,} entries could be first"

    def rows(self) -> Rows:
        """A row for every entry, so that nobody who handed one in looks absent. Then the marks."""
        rows: Rows = [COLUMNS]
        for each in self.ranked:
            scores, file = _scores(each.result), str(each.result.policy)
            rows.append((each.rank, each.name, *scores, each.best_rank, each.worst_rank, file, ""))
        for failure in self.failed:
            name = self.names.get(failure.policy, failure.policy)
            rows.append((None, name, *[None] * 4, failure.policy, f"Failed: {failure.reason}"))
        for mark in self.marks:
            rows.append((None, mark.policy.label, *_scores(mark), None, None, "", "A mark"))
        return rows


def standings(
    rules: Rules, entries: Entries, outcomes: Sequence[Outcome], marks: Sequence[Outcome]
) -> Standings:
    """`outcomes` are those of the entries."""
    failed = [*entries.unreadable, *(o for o in (*outcomes, *marks) if isinstance(o, Failure))]
    names = short_names([*map(str, entries.policies), *(f.policy for f in entries.unreadable)])
    results = sorted(_results(outcomes), key=lambda each: (_score(each), str(each.policy)))
    scores = [_score(each) for each in results]
    ranked = tuple(
        Ranked(names[str(each.policy)], each, scores.index(_score(each)) + 1, *span)
        for each, span in zip(results, _spans(results), strict=True)
    )
    in_order = tuple(sorted(_results(marks), key=_score))
    return Standings(rules, ranked, in_order, tuple(sorted(failed)), entries.skipped, names)


def short_names(files: Sequence[str]) -> dict[str, str]:
    """Each path, cut down to the part that tells it from the others: mostly the student."""
    paths = [_SITE_MARKS.sub("", file).split("/") for file in files]
    levels = map(set, zip(*(path[:-1] for path in paths), strict=False))
    shared = len(list(takewhile(lambda level: len(level) == 1 < len(paths), levels)))
    starts = Counter(tuple(path[: end + 1]) for path in paths for end in range(len(path)))
    names = {}
    for file, path in zip(files, paths, strict=True):
        ends = (end for end in range(shared + 1, len(path) + 1) if starts[tuple(path[:end])] == 1)
        end = next(ends, None)
        names[file] = "/".join(path[shared:end]) if end else file
    return names


def _results(outcomes: Iterable[Outcome]) -> list[Result]:
    return [each for each in outcomes if isinstance(each, Result)]


def _score(result: Result) -> float:
    return round(result.regret, _DECIMALS)


def _scores(result: Result) -> tuple[float, float | None]:
    return _score(result), result.regret_se and round(result.regret_se, _DECIMALS)


def _spans(results: list[Result]) -> list[tuple[int, int]]:
    """One entry is clearly ahead of another if a paired t-test on their runs says so."""
    from scipy.special import stdtrit

    count, runs = len(results), results[0].runs if results else 0
    if runs < 2:
        return [(1, count)] * count
    regrets = np.array([each.regrets for each in results])
    means, shared = regrets.mean(axis=1), np.atleast_2d(np.cov(regrets))
    spread = np.maximum(shared.diagonal()[:, None] + shared.diagonal() - 2 * shared, 0)
    margin = stdtrit(runs - 1, (1 + _CONFIDENCE) / 2) * np.sqrt(spread / runs)
    behind = means[:, None] - means > margin + 10.0**-_DECIMALS
    return [(1 + int(behind[i].sum()), count - int(behind[:, i].sum())) for i in range(count)]
