"""A student's two dialogs: joining a challenge, and saving its result."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from PySide6.QtWidgets import QWidget

from bandit_engine.challenge import Challenge
from bandit_engine.challenge_results import Attempt, result_bytes, student_name
from bandit_engine.errors import InputError
from bandit_engine.game import Game
from bandit_engine.wording import counted, reading
from bandit_gui.look import scaled
from bandit_gui.widgets.controls import STRETCH, label
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, Field
from bandit_gui.widgets.files import ask_to_save, file_name

_HOW_TO_TYPE = "Capitals, spaces and dashes do not matter."


class JoinDialog(Dialog):
    def __init__(self, parent: QWidget, play: Callable[[Game], object]) -> None:
        super().__init__(parent, "Join a challenge", "Start")
        self._play = play
        self.code = Field("Code", Challenge.from_code, hint="XXXXX-XXXXX-XXXXX-XXXXX")
        self.code.edit.setStyleSheet(f"font-size: {scaled(24)}px")
        self.about = label(_HOW_TO_TYPE, "body", wrap=True)
        self.set_body(self.code, self.about, STRETCH)
        self.fit(520, 250)
        self.code.edited.connect(self._describe)
        self.code.setFocus()

    def accept(self) -> None:
        with suppress(Complaint):
            challenge = self.code.value()
            super().accept()
            self._play(Game(challenge.setup()))

    def _describe(self) -> None:
        """A code that is still being typed is not yet wrong, so only Start complains."""
        self.code.complain("")
        try:
            self.about.setText(f"{Challenge.from_code(self.code.edit.text()).summary}.")
        except InputError:
            self.about.setText(_HOW_TO_TYPE)


class SaveResultDialog(Dialog):
    def __init__(
        self, parent: QWidget, attempt: Attempt, name: str, named: Callable[[str], object]
    ) -> None:
        super().__init__(parent, "Save my result", "Save…")
        self._owner, self._attempt, self._named = parent, attempt, named
        self.name = Field("Your name, as your teacher knows it", student_name, name)
        about = (
            f"You won {reading(attempt.winnings)} in {counted(len(attempt.pulls), 'round')}. "
            "Hand in the file as your teacher asks. It holds your name, the code, your pulls "
            "and scores, and the time of saving."
        )
        self.set_body(label(about, "body", wrap=True), self.name, STRETCH)
        self.fit(520, 260)
        self.name.edited.connect(lambda: self.name.complain(""))
        self.name.setFocus()
        self.name.edit.selectAll()

    def accept(self) -> None:
        with suppress(Complaint):
            name, attempt = self.name.value(), self._attempt
            super().accept()
            self._named(name)
            ask_to_save(
                self._owner,
                "Save my result",
                file_name(f"result {name}", "json"),
                lambda: result_bytes(attempt, name, datetime.now(UTC)),
            )
