"""The window's ways into the class challenge, and a student's way to hand one in.

This is on the launch path, so the dialogs and the engine's part are imported when first needed.
"""

from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.play.game_record import GameRecord
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.play.screen import PlayScreen
from bandit_gui.services.preferences import Preferences
from bandit_gui.services.student import RememberedStudent
from bandit_gui.services.unsaved import UnsavedWork, declare_work, try_keeping
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.dialogs import show_error
from bandit_gui.widgets.files import Use, ask_for_folder, ask_to_open
from bandit_gui.widgets.notice import Notice, tell

if TYPE_CHECKING:
    from bandit_engine.classroom.kept_attempts import KeptAttempts
    from bandit_engine.classroom.student_results import Attempt
    from bandit_gui.classroom.screen import ClassScreen


class ChallengeWindow(Protocol):
    """What the challenge needs of the main window."""

    settings: Preferences
    play: PlayScreen

    @property
    def menu_button(self) -> QWidget: ...
    @property
    def classroom(self) -> "ClassScreen": ...
    def show_screen(self, name: str) -> None: ...
    def pause(self) -> None: ...
    def show_game(self, record: GameRecord) -> None: ...
    def open_path(self, path: Path) -> None: ...


class Challenges(QObject):
    """The Class menu's commands. It also autosaves the result of each ended challenge."""

    def __init__(self, window: ChallengeWindow) -> None:
        self._window, self._owner = window, window.menu_button.window()
        super().__init__(self._owner)
        self._folder = window.settings.home / "kept results"
        self._attempt: Attempt | None = None  # The last one that was on the Play screen.
        self._unkept: dict[Attempt, datetime] = {}  # Those that the disk refused, and their ends.
        RememberedStudent(self._owner, window.settings)
        self.save = Button("Save my result…", self._ask_to_save, "primary")
        window.play.result.offers.addWidget(self.save)
        command = partial(Command, Group.CLASS)
        setting, marking = partial(command, section=1), partial(command, section=2)
        self.commands = [
            command("Join a challenge…", ("Ctrl+J",), self._ask_to_join),
            command("Save my result…", (), self._ask_to_save, self._has_attempts),
            setting("Set a challenge…", (), self._ask_to_set),
            setting("Show a code again…", (), self._offer_codes, self._has_codes),
            setting("Set and mark homework", (), self._show_homework),
            setting("Hold a tournament", (), self._show_tournament),
            setting("Make an exercise sheet…", (), self._ask_for_sheet),
            marking("Open a folder of results…", (), self._ask_for_results),
            marking("Open a zip of results…", (), self._ask_for_zip),
        ]
        window.play.controller.opened.connect(self._take_attempt)
        window.play.controller.duel_ended.connect(self._take_attempt)
        window.play.controller.challenge_resigned.connect(self._offer_resigned)
        window.play.controller.spin.began.connect(self._take_last_pull)
        declare_work(self, self._keep_work)
        self._take_attempt()

    @cached_property
    def _kept(self) -> "KeptAttempts":
        from bandit_engine.classroom.kept_attempts import KeptAttempts

        return KeptAttempts(self._folder)

    def _has_codes(self) -> bool:
        return bool(self._window.settings.values.challenge_codes)

    def _has_attempts(self) -> bool:
        return bool(self._attempt) or any(self._folder.glob("*.json"))

    def _take_attempt(self) -> None:
        identity = self._window.play.controller.ended_challenge()
        attempt = self._as_played(identity) if identity else None
        self._attempt = attempt or self._attempt
        self.save.setVisible(attempt is not None)

    def _take_last_pull(self, machine: int, outcome: Snapshot) -> None:
        """Store the result as the last pull starts, so that a crash in its spin loses nothing."""
        if outcome.round == outcome.rounds:
            self._take_attempt()

    def _keep_work(self) -> list[UnsavedWork]:
        return [
            work
            for attempt, ended in list(self._unkept.items())
            for work in try_keeping(
                partial(self._keep, attempt, ended),
                f"Your result in challenge {attempt.code}",
                partial(self._ask_to_save, attempt=attempt),
            )
        ]

    def _keep(self, attempt: "Attempt", ended: datetime) -> None:
        self._kept.keep(attempt, self._unkept.setdefault(attempt, ended))
        del self._unkept[attempt]

    def _offer_resigned(self) -> None:
        """Offer to save a resigned challenge in a notice, since it has no page of results."""
        tell(self._owner, Notice("You resigned.", "Save my result…", self._ask_to_save, seconds=30))
        self._take_attempt()

    def _as_played(self, identity: tuple[str, int | None]) -> "Attempt | None":
        """The attempt before any What if: stored now if unedited, and otherwise read back."""
        if attempt := self._window.play.controller.attempt():
            try:
                self._keep(attempt, datetime.now(UTC))
            except InputError as error:
                text = f"Save your result before you quit, since it could not be kept. {error}"
                tell(self._owner, Notice(text, stays=True))
            return attempt
        kept = (result.attempt for result in self._kept.latest_first())
        return next((each for each in kept if (each.code, each.order_seed) == identity), None)

    def _ask_to_set(self) -> None:
        from bandit_gui.classroom.set_dialog import SetChallengeDialog

        self._window.pause()
        SetChallengeDialog(self._owner, self._window.settings, self._window.show_game).open()

    def _offer_codes(self) -> None:
        from bandit_gui.classroom.code_dialog import offer_kept_codes

        window = self._window
        window.pause()
        offer_kept_codes(window.menu_button, window.settings, window.show_game)

    def _ask_to_join(self) -> None:
        from bandit_gui.classroom.student_dialogs import JoinDialog

        self._window.pause()
        JoinDialog(self._owner, self._window.show_game).open()

    def _ask_to_save(self, then: Use | None = None, attempt: "Attempt | None" = None) -> None:
        from bandit_engine.classroom.student_results import read_result
        from bandit_gui.classroom.student_dialogs import SaveResultDialog

        def saved(path: Path) -> None:
            self._unkept.pop(read_result(path).attempt, None)
            if then:
                then(path)

        self._window.pause()
        if results := self._kept.latest_first():
            results = [each for each in results if attempt in (None, each.attempt)]
            SaveResultDialog(self._owner, results, self._attempt, saved).open()
        else:
            show_error(self._owner, f"None of the results in {self._folder} can be read.")

    def _ask_for_results(self) -> None:
        self._window.pause()
        ask_for_folder(self._owner, "Open a folder of results", self._window.open_path)

    def _ask_for_zip(self) -> None:
        self._window.pause()
        ask_to_open(self._owner, "Open a zip of results", "Zips (*.zip)", self._window.open_path)

    def _ask_for_sheet(self) -> None:
        from bandit_engine.exercises.kinds import KINDS
        from bandit_gui.exercises.sheet_dialog import SheetDialog

        self._window.pause()
        kinds = list(KINDS.values())
        SheetDialog(self._owner, kinds, kinds[0]).open()

    def _show_homework(self) -> None:
        self._window.classroom.show_homework()
        self._window.show_screen("classroom")

    def _show_tournament(self) -> None:
        self._window.classroom.show_tournament()
        self._window.show_screen("classroom")
