"""A tournament's entries and marks, played by the window's workers."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from bandit_engine.classroom.entries import Entries, Failure
from bandit_engine.classroom.standings import STOPPED, Standings, standings
from bandit_engine.classroom.tournament import Outcome, Rules, play_entry
from bandit_engine.policies import Policy
from bandit_engine.processes.tracking import report
from bandit_gui.services.background import Background


class TournamentRun(QObject):
    """Plays one tournament in the background, and emits `ended` with its standings."""

    ended = Signal(Standings)

    def __init__(
        self, background: Background, rules: Rules, entries: Entries, marks: Sequence[Policy]
    ) -> None:
        super().__init__()
        self._background, self.rules, self._entries = background, rules, entries
        self._marks = len(marks)
        self._players = [*marks, *entries.policies]
        self._outcomes: dict[int, Outcome] = {}
        self._next = 0

    def start(self) -> None:
        """Start playing. Only a few entries are queued at a time, so other screens get a turn."""
        for _ in range(self._background.worker_count + 1):
            self._submit_next()

    def under(self, rules: Rules) -> "TournamentRun":
        """A new run of the same entries and marks under other rules, yet to be started."""
        return TournamentRun(self._background, rules, self._entries, self._players[: self._marks])

    @property
    def entry_count(self) -> int:
        return len(self._players) - self._marks

    @property
    def played(self) -> int:
        """How many entries have finished, not counting the marks."""
        return sum(number >= self._marks for number in self._outcomes)

    @property
    def share_done(self) -> float:
        running = self._background.progress_of(self) / self.rules.pulls
        return (len(self._outcomes) + running) / max(1, len(self._players))

    def stop(self) -> None:
        """Stop, and emit the standings. Unfinished entries are listed, so nobody looks absent."""
        self._background.cancel(self)
        outcomes = [
            self._outcomes.get(number) or Failure.of(policy, STOPPED)
            for number, policy in enumerate(self._players)
        ]
        marks, entries = outcomes[: self._marks], outcomes[self._marks :]
        self.ended.emit(standings(self.rules, self._entries, entries, marks))

    def _submit_next(self) -> None:
        if (number := self._next) < len(self._players):
            self._next += 1
            work = partial(play_entry, self.rules, self._players[number], report)
            done, failed = partial(self._receive, number), partial(self._fail, number)
            self._background.submit(self, work, done, failed)

    def _fail(self, number: int, message: str) -> None:
        self._receive(number, Failure.of(self._players[number], message))

    def _receive(self, number: int, outcome: Outcome) -> None:
        self._outcomes[number] = outcome
        self._submit_next()
        if len(self._outcomes) == len(self._players):
            self.stop()
