"""A tournament's entries and marks, played by the window's workers."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from bandit_engine.classroom.entries import Entries, Failure
from bandit_engine.classroom.standings import STOPPED, Standings, standings
from bandit_engine.classroom.tournament import Outcome, Rules, play_entry
from bandit_engine.policies import Policy
from bandit_engine.processes.tracking import report
from bandit_gui.classroom.few_at_a_time import FewAtATime
from bandit_gui.services.background import Background

_RANKED_AT_ONCE = 200  # Every pair is compared, so more would hold up the window.
_POLL_MS = 20
_RANKER = ThreadPoolExecutor(1)


class TournamentRun(QObject):
    """Plays one tournament in the background, and emits `ended` with its standings."""

    ended = Signal(Standings)

    def __init__(
        self, background: Background, rules: Rules, entries: Entries, marks: Sequence[Policy]
    ) -> None:
        super().__init__()
        self._background, self.rules, self._entries = background, rules, entries
        self._marks = len(marks)
        self._is_ranking = False
        self._players = [*marks, *entries.policies]
        tasks = [partial(play_entry, rules, policy, report) for policy in self._players]
        self._queue: FewAtATime[Outcome] = FewAtATime(background, tasks, self._failure, self.stop)

    def start(self) -> None:
        self._queue.start()

    def under(self, rules: Rules) -> "TournamentRun":
        """A new run of the same entries and marks under other rules, yet to be started."""
        return TournamentRun(self._background, rules, self._entries, self._players[: self._marks])

    @property
    def entry_count(self) -> int:
        return len(self._players) - self._marks

    @property
    def played(self) -> int:
        """How many entries have finished, not counting the marks."""
        return sum(number >= self._marks for number in self._queue.answers)

    @property
    def share_done(self) -> float:
        running = self._background.progress_of(self._queue) / self.rules.pulls
        return (len(self._queue.answers) + running) / max(1, len(self._players))

    def stop(self) -> None:
        """Stop, and emit the standings. Unfinished entries are listed, so nobody looks absent."""
        if self._is_ranking:
            return
        outcomes = self._queue.stop(STOPPED)
        marks, entries = outcomes[: self._marks], outcomes[self._marks :]
        rank = partial(standings, self.rules, self._entries, entries, marks)
        if self.entry_count > _RANKED_AT_ONCE:
            self._is_ranking = True
            self._end_when_done(_RANKER.submit(rank))
        else:
            self.ended.emit(rank())

    def _end_when_done(self, ranking: Future[Standings]) -> None:
        if ranking.done():
            self.ended.emit(ranking.result())
        else:
            QTimer.singleShot(_POLL_MS, self, partial(self._end_when_done, ranking))

    def _failure(self, number: int, reason: str) -> Outcome:
        return Failure.of(self._players[number], reason)
