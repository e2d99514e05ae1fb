"""The challenges that were set or named on this computer."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.challenge import Challenge, challenge_name
from bandit_engine.classroom.students import name_key
from bandit_gui.services.preferences import Preferences
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, Field
from bandit_gui.widgets.layouts import STRETCH


def keep_challenge(settings: Preferences, challenge: Challenge) -> None:
    settings.put_first("challenge_codes", challenge.invitation)


def kept_challenges(settings: Preferences) -> list[Challenge]:
    """The latest first, each under its latest name."""
    kept = []
    for invitation in settings.values.challenge_codes:
        with suppress(InputError):
            kept.append(Challenge.from_code(invitation))
    return list(dict.fromkeys(kept))


def name_field(settings: Preferences, named: Challenge | None = None) -> Field[str]:
    """It refuses another challenge's name, under which one's marks would replace the other's."""
    taken = {name_key(each.name) for each in kept_challenges(settings) if each != named} - {""}

    def read(text: str) -> str:
        if name_key(name := challenge_name(text)) in taken:
            raise InputError("Another of your challenges has this name.")
        return name

    return Field("Name", read, named.name if named else "", hint="Such as Week 3")


class NameChallengeDialog(Dialog):
    """Asks for the name under which a challenge is shown and marked."""

    def __init__(
        self,
        parent: QWidget,
        settings: Preferences,
        challenge: Challenge,
        renamed: Callable[[], object],
    ) -> None:
        super().__init__(parent, "Name this challenge", "Rename")
        self._settings, self._challenge, self._renamed = settings, challenge, renamed
        self.name = name_field(settings, challenge)
        self.set_body(self.name, STRETCH)
        self.fit(440, 200)
        self.name.setFocus()
        self.name.edit.selectAll()

    def accept(self) -> None:
        with suppress(Complaint):
            keep_challenge(self._settings, replace(self._challenge, name=self.name.value()))
            super().accept()
            self._renamed()
