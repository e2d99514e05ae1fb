"""Choosing a clip of play to save as an animated GIF."""

from contextlib import suppress

from PySide6.QtWidgets import QAbstractButton, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.parsing import parse_number
from bandit_engine.base.wording import counted
from bandit_gui.play.controller import PlayController
from bandit_gui.play.gif_export import Clip
from bandit_gui.play.gif_page import SIZE
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import (
    Complaint,
    Field,
    check_all,
    complaining_in,
    whole_number_field,
)
from bandit_gui.widgets.files import ask_to_save
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import row
from bandit_gui.widgets.stepwise import StepwiseDialog

_SLOWEST, _FASTEST, _USUAL_SECONDS = 0.1, 100_000, 20


def can_make_gif(controller: PlayController) -> bool:
    return controller.can_inspect() and controller.snapshot.last_round > 0


class GifDialog(Dialog):
    """Asks for the rounds and the speed of a GIF, and then makes it."""

    def __init__(
        self, parent: QWidget, controller: PlayController, switches: dict[str, QAbstractButton]
    ) -> None:
        super().__init__(parent, "Export as an animated GIF", "Make the GIF")
        controller.pause()
        self._asker, self._controller, self._switches = parent, controller, switches
        snapshot = controller.snapshot
        rounds = Limit(0, snapshot.last_round, "This game has rounds {}")
        last = snapshot.round or min(snapshot.last_round, 100)
        self.first = whole_number_field("From round", rounds, 0)
        self.last = whole_number_field("To round", rounds, last)
        self.speed = Field("Rounds a second", _read_speed, str(max(2, last // _USUAL_SECONDS)))
        self.summary, self.error = label(role="muted"), label(role="error", wrap=True)
        self._fields = (self.first, self.last, self.speed)
        self.set_body(row(*self._fields), self.summary, self.error)
        for field in self._fields:
            field.edited.connect(self._clip)
        self._clip()
        self.fit(480, 230)
        self.first.setFocus()

    def accept(self) -> None:
        if not (clip := self._clip()):
            return
        super().accept()
        asker, name = self._asker, f"rounds-{clip.first}-to-{clip.last}.gif"
        options = [name for name, chip in self._switches.items() if chip.isChecked()]
        steps = self._controller.make_gif(clip, options)

        def ask(content: bytes) -> None:
            ask_to_save(asker, "Save the GIF", name, lambda: content)

        StepwiseDialog(asker, "Making the GIF", steps, ask).open()

    def _clip(self) -> Clip | None:
        self.summary.clear()
        self.error.hide()
        with suppress(Complaint):
            check_all(field.value for field in self._fields)
            with complaining_in(self.error):
                clip = Clip(self.first.value(), self.last.value(), self.speed.value())
            frames, seconds = counted(len(clip.rounds), "frame"), sum(clip.hundredths) / 100
            self.summary.setText(f"{frames} of {SIZE.width()} × {SIZE.height()}, {seconds:.0f} s")
            return clip
        return None


def _read_speed(text: str) -> float:
    speed = parse_number(text, _FASTEST)
    if not _SLOWEST <= speed <= _FASTEST:
        raise InputError(f"From {_SLOWEST} to {_FASTEST:,}.")
    return speed
