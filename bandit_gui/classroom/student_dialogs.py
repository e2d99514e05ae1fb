"""A student's two dialogs: joining a challenge, and saving its result."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, figure, quoted, reading
from bandit_engine.classroom.challenge import Challenge
from bandit_engine.classroom.scores import GIVEN_AWAY_DECIMALS
from bandit_engine.classroom.student_results import (
    Attempt,
    StudentResult,
    result_bytes,
)
from bandit_engine.play.game_record import GameRecord
from bandit_gui.forms.student_fields import StudentFields
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, Field, combo
from bandit_gui.widgets.files import Use, ask_to_save, file_name
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH
from bandit_gui.widgets.look import scaled

_HOW_TO_TYPE = "Capitals, spaces and dashes do not matter."


class JoinDialog(Dialog):
    """Asks for a challenge's code, and starts its game."""

    def __init__(self, parent: QWidget, play: Callable[[GameRecord], object]) -> None:
        super().__init__(parent, "Join a challenge", "Start")
        self._play = play
        self.code = Field("Code", Challenge.from_code, hint="XXXXX-XXXXX-XXXXX-XXXXX")
        self.code.edit.setStyleSheet(f"font-size: {scaled(24)}px")
        self.about = label(_HOW_TO_TYPE, "body", wrap=True)
        self.set_body(self.code, self.about, STRETCH)
        self.fit(520, 270)
        self.code.edited.connect(self._describe)
        self.code.setFocus()

    def accept(self) -> None:
        with suppress(Complaint):
            challenge = self.code.value()
            super().accept()
            self._play(GameRecord(challenge.setup()))

    def _describe(self) -> None:
        """A code that is still being typed is not yet wrong, so only Start complains."""
        self.code.complain("")
        try:
            challenge = Challenge.from_code(self.code.edit.text())
            about = f"{challenge.name}\n{challenge.summary}. {challenge.grading}"
            self.about.setText(about.strip())
        except InputError:
            self.about.setText(_HOW_TO_TYPE)


class SaveResultDialog(Dialog):
    """Asks for a student's name and number, and saves one of their games as a file to hand in."""

    def __init__(
        self,
        parent: QWidget,
        results: list[StudentResult],
        offered: Attempt | None,
        saved: Use | None = None,
    ) -> None:
        """It starts on `offered`, or else on the first of `results`.

        `saved` is told once the file has been written.
        """
        super().__init__(parent, "Save my result", "Save…")
        self._owner, self._results, self._saved = parent, results, saved
        attempts = [result.attempt for result in results]
        self.games = combo("Which game", map(_listed, results))
        self.games.setCurrentIndex(attempts.index(offered) if offered in attempts else 0)
        self.about = label(role="body", wrap=True)
        self._student = StudentFields(parent)
        self.name, self.number = self._student.name, self._student.number
        self.set_body(self.games, self.about, self.name, self.number, STRETCH)
        self.games.setVisible(len(results) > 1)
        self._describe()
        self.fit(580, 390 if len(results) > 1 else 350)
        self.games.currentIndexChanged.connect(self._describe)
        self.name.setFocus()

    def accept(self) -> None:
        with suppress(Complaint):
            name, number = self._student.value()
            attempt = self._results[self.games.currentIndex()].attempt
            super().accept()
            ask_to_save(
                self._owner,
                "Save my result",
                file_name(f"result {name} {number} {attempt.challenge_name}", "json"),
                lambda: result_bytes(attempt, name, datetime.now(UTC), number),
                self._saved,
            )

    def _describe(self) -> None:
        result = self._results[self.games.currentIndex()]
        given = result.given_away
        graded = "" if given is None else f" and gave away {figure(given, GIVEN_AWAY_DECIMALS)}"
        self.about.setText(
            f"You {_outcome(result)}{graded}, in challenge {_called(result)}.\n\n"
            "Hand in the file as your teacher asks. It holds your name and number, the code, "
            "your pulls and scores, and the time of saving."
        )


def _outcome(result: StudentResult) -> str:
    won = f"won {reading(result.attempt.winnings)} in {counted(result.rounds, 'round')}"
    return f"{won} and resigned" if result.resigned else won


def _listed(result: StudentResult) -> str:
    return f"{result.saved.astimezone():%d %b, %H:%M}: {_outcome(result)} ({_called(result)})"


def _called(result: StudentResult) -> str:
    name = result.attempt.challenge_name
    return quoted(name) if name else result.attempt.code
