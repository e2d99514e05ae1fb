"""The window's ways into the class challenge, and a student's way to hand one in.

This is on the launch path, so the dialogs and the engine's part are imported when first needed.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from bandit_gui.commands import Command
from bandit_gui.widgets.controls import Button
from bandit_gui.widgets.files import ask_for_folder

if TYPE_CHECKING:
    from bandit_engine.challenge_results import Attempt
    from bandit_gui.main_window import MainWindow


class Challenges(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        # It outlives its game, so a student who has moved on can still save it from the menu.
        self._attempt: Attempt | None = None
        self._name = ""
        self.save = Button("Save my result…", self._ask_to_save, "primary")
        window.play.result.offers.addWidget(self.save)
        self.save.hide()
        self.commands = [
            Command("Class", "Set a challenge…", (), self._ask_to_set),
            Command(
                "Class",
                "Show a code again…",
                (),
                self._offer_codes,
                lambda: bool(window.settings.values.challenge_codes),
            ),
            Command("Class", "Join a challenge…", ("Ctrl+J",), self._ask_to_join),
            Command("Class", "Save my result…", (), self._ask_to_save, lambda: bool(self._attempt)),
            Command("Class", "Open a folder of results…", (), self._ask_for_results),
        ]
        window.play.controller.opened.connect(self.save.hide)
        window.play.controller.duel_ended.connect(self._take_attempt)
        self._take_attempt()

    def _take_attempt(self) -> None:
        """Now, since What if may edit the game before the student saves."""
        game = self._window.play.controller.game
        if game.setup.challenge:
            from bandit_engine.challenge_results import attempt_of

            if attempt := attempt_of(game):
                self._attempt = attempt
                self.save.show()

    def _ask_to_set(self) -> None:
        from bandit_gui.classroom.set_dialog import SetChallengeDialog

        self._window.pause()
        SetChallengeDialog(self._window, self._window.settings, self._window.show_game).open()

    def _offer_codes(self) -> None:
        from bandit_gui.classroom.code_dialog import offer_kept_codes

        window = self._window
        window.pause()
        offer_kept_codes(window.menu_button, window.settings, window.show_game)

    def _ask_to_join(self) -> None:
        from bandit_gui.classroom.student_dialogs import JoinDialog

        self._window.pause()
        JoinDialog(self._window, self._window.show_game).open()

    def _ask_to_save(self) -> None:
        from bandit_gui.classroom.student_dialogs import SaveResultDialog

        if self._attempt:
            self._window.pause()
            SaveResultDialog(self._window, self._attempt, self._name, self._keep_name).open()

    def _keep_name(self, name: str) -> None:
        self._name = name

    def _ask_for_results(self) -> None:
        self._window.pause()
        ask_for_folder(self._window, "Open a folder of results", self._show_results)

    def _show_results(self, folder: Path) -> None:
        self._window.show_screen("classroom")
        self._window.classroom.open_folder(folder)
