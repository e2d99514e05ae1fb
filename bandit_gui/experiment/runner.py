"""Runs an experiment's jobs in the background, rough results first, while it is edited."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal

from bandit_engine.blocks import Job, run_blocks
from bandit_engine.processes.tracking import offer, report
from bandit_engine.results import Result, Tally
from bandit_engine.rounds.curves import Curves
from bandit_engine.rounds.summaries import BlockResult
from bandit_gui.services.background import Background

# Finished work is kept for a while, so that dragging back is instant.
_KEPT_JOBS = 300
_KEPT_RUNS = 10_000_000
# A first block this short is let finish though its job is outdated, so a drag shows something.
_BRIEF_ROUNDS = 2000
_REFRESH_MS = 100
# A long job's first rounds are played apart, so that no curve waits for another job's whole block.
_OPENING_ROUNDS = 500
_LONG_ROUNDS = 8 * _OPENING_ROUNDS
# Runners that share workers share their results, so a slide has what the Lab has worked out.
_TALLIES: WeakKeyDictionary[Background, dict[Job, Tally]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class _BlockTask:
    """One block of a job's runs, as it is given to a worker."""

    tally: Tally
    block: range
    opening: int | None = None  # The rounds to play, if only for a first look.

    @property
    def is_long_first_block(self) -> bool:
        return not (self.block.start or self.opening) and self.tally.job.rounds >= _LONG_ROUNDS


def _urgency(work: _BlockTask) -> tuple[bool, int, int, bool]:
    """A sort key, most urgent first. An own policy gets one worker until its first result."""
    own, start = work.tally.job.policy.is_own, work.block.start
    rounds = work.opening or work.tally.job.rounds
    return own and start > 0 and not work.tally.finished, start, rounds, own


class Runner(QObject):
    """Schedules blocks of runs on the workers, and caches their results by job.

    `arrived` gives a job's updated result. `grew` says that an unfinished curve is longer.
    """

    arrived = Signal(Result)
    grew = Signal()
    state_changed = Signal()

    def __init__(self, parent: QObject, background: Background) -> None:
        super().__init__(parent)
        self._background = background
        self._tallies = _TALLIES.setdefault(background, {})  # The most recently wanted come last.
        self._wanted: list[Tally] = []
        self._working: list[_BlockTask] = []
        self._growing: dict[Tally, Curves] = {}
        self._openings = True
        self.stopped = False
        self._failed: dict[Job, str] = {}
        self._refresh = QTimer(self, interval=_REFRESH_MS)
        self._refresh.timeout.connect(self._poll)

    @property
    def done(self) -> bool:
        return all(tally.done for tally in self._wanted)

    @property
    def busy(self) -> bool:
        return bool(self._working)

    @property
    def failures(self) -> list[str]:
        return list(dict.fromkeys(self._failed.values()))

    @property
    def own_policy_failed(self) -> bool:
        return any(job.policy.is_own for job in self._failed)

    @property
    def progress(self) -> float:
        """The share of the wanted pulls that have been made, from 0 to 1."""
        made, total = self.pulls
        return made / (total or 1)

    @property
    def pulls(self) -> tuple[int, int]:
        """The number of pulls made, in unfinished blocks too, and the number wanted."""
        total = sum(tally.runs * tally.job.rounds for tally in self._wanted)
        return sum(map(self._pulls_made, self._wanted)), total

    def _pulls_made(self, tally: Tally) -> int:
        """The pulls made for one job. An opening's rounds are played twice but count once."""
        under_way = [self._background.progress_of(w) for w in self._working if w.tally is tally]
        shown = self._growing.get(tally)
        opened = int(shown.rounds[-1]) * shown.regret.count if shown else 0
        return max(opened, tally.finished * tally.job.rounds + sum(under_way))

    def results(self) -> dict[Job, Result]:
        """The result of each wanted job that has any finished runs."""
        return {tally.job: result for tally in self._wanted if (result := tally.result())}

    def growing(self) -> dict[Job, Curves]:
        """The partial curves of each wanted job that has no finished run yet."""
        return {
            tally.job: curves
            for tally, curves in self._growing.items()
            if not tally.finished and tally.job not in self._failed
        }

    def want(self, runs: Mapping[Job, int], *, openings: bool = True) -> None:
        """Set the jobs to compute, each with its number of runs, and start on them.

        With `openings`, a long job's first rounds are played first, to show a curve early.
        """
        self._openings = openings
        self._wanted = [self._tally(job, count) for job, count in runs.items()]
        self._forget_old()
        self._growing = {t: curves for t, curves in self._growing.items() if t in self._wanted}
        waiting_for_a_first_answer = any(not tally.finished for tally in self._wanted)
        for work in list(self._working):
            first = work.block.start == 0
            job = work.tally.job
            if work.tally in self._wanted:
                keep = first or not waiting_for_a_first_answer
            else:  # A student's code may be slow however few the rounds.
                keep = first and job.rounds <= _BRIEF_ROUNDS and not job.policy.is_own
            if not keep:
                self._cancel(work)
        self._make_way_for_openings()
        self.resume()

    def resume(self) -> None:
        self.stopped, self._failed = False, {}
        self._submit_blocks()

    def stop(self) -> None:
        """Cancel the blocks under way. Finished runs are kept."""
        self.stopped, self._growing = True, {}
        for work in list(self._working):
            self._cancel(work)
        self._submit_blocks()

    def _tally(self, job: Job, runs: int) -> Tally:
        known = self._tallies.pop(job, None)
        self._tallies[job] = tally = known.resized(runs) if known else Tally(job, runs)
        return tally

    def _forget_old(self) -> None:
        kept = self._tallies
        while len(kept) > len(self._wanted) and (
            len(kept) > _KEPT_JOBS or sum(tally.finished for tally in kept.values()) > _KEPT_RUNS
        ):
            del kept[next(iter(kept))]

    def _make_way_for_openings(self) -> None:
        long = [work for work in self._working if work.is_long_first_block]
        full = len(long) == self._background.worker_count
        if full and any(work.opening for work in self._next_blocks()):
            self._cancel(long[-1])

    def _submit_blocks(self) -> None:
        while not self.stopped and len(self._working) < self._background.worker_count:
            work = min(self._next_blocks(), key=_urgency, default=None)
            if work is None:
                break
            self._working.append(work)
            shown = offer if work.is_long_first_block else None
            job, blocks = work.tally.job, [work.block]
            task = partial(run_blocks, job, blocks, report, stop_after=work.opening, offer=shown)
            self._background.submit(
                work, task, partial(self._receive, work), partial(self._fail, work)
            )
        if not self._working:
            self._refresh.stop()
        elif not self._refresh.isActive():
            self._refresh.start()
        self.state_changed.emit()

    def _next_blocks(self) -> list[_BlockTask]:
        """For each wanted job, its earliest block that nobody is working on."""
        found = []
        for tally in self._wanted:
            taken = [work.block for work in self._working if work.tally is tally]
            block = tally.first_missing(besides=taken)
            if block and tally.job not in self._failed:
                found.append(
                    _BlockTask(tally, block, None if block.start else self._opening(tally))
                )
        return found

    def _opening(self, tally: Tally) -> int | None:
        """How many rounds to play for an early curve, or None to play the whole block.

        An own policy reports nothing while it plays, so it has ever longer openings.
        """
        job, reached = tally.job, self._reached(tally)
        if not self._openings or job.rounds < _LONG_ROUNDS or (reached and not job.policy.is_own):
            return None
        rounds = 8 * reached or _OPENING_ROUNDS
        return rounds if 3 * rounds < job.rounds else None

    def _reached(self, tally: Tally) -> int:
        return int(self._growing[tally].rounds[-1]) if tally in self._growing else 0

    def _poll(self) -> None:
        for work in self._working:
            if isinstance(curves := self._background.news_of(work), Curves):
                self._grow(work.tally, curves)
        self.state_changed.emit()

    def _grow(self, tally: Tally, curves: Curves) -> None:
        if curves.rounds[-1] > self._reached(tally):
            self._growing[tally] = curves
            self.grew.emit()

    def _receive(self, work: _BlockTask, blocks: list[BlockResult]) -> None:
        self._working.remove(work)
        if work.opening:
            self._grow(work.tally, blocks[0].curves)
        else:
            work.tally.add(blocks[0])
        self._submit_blocks()
        if result := work.tally.result():
            self.arrived.emit(result)

    def _fail(self, work: _BlockTask, message: str) -> None:
        """Suspend the failed job until Resume or the next edit. The others go on."""
        if work.tally in self._wanted:
            self._failed[work.tally.job] = message
        for each in [each for each in self._working if each.tally is work.tally]:
            self._cancel(each)
        self._submit_blocks()

    def _cancel(self, work: _BlockTask) -> None:
        self._working.remove(work)
        self._background.cancel(work)
