"""The strip under the editor's preview, with which a lecturer sets beats by showing them."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.base.wording import counted
from bandit_engine.lessons.beat_tables import MOST_BEATS, is_possible
from bandit_engine.lessons.beats import Beat, beat_table
from bandit_engine.lessons.rehearsing import beats_for, states_of
from bandit_gui.learn.slides.offstage import OffstageSlide
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.fields import combo
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, row
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.reflow import Wrapping

_ADD_TIP = "A press of the remote will lead to what the preview shows now. Its game takes clicks."


class BeatStrip(QWidget):
    """Changes what a slide shows, and keeps that as a beat after the one that is chosen."""

    edited = Signal(object)  # The step's new `beats`, as a list of plain tables.

    def __init__(self, slide: OffstageSlide) -> None:
        super().__init__()
        self._slide = slide
        self._states: list[Beat] = []  # The opening, then each beat's.
        self.fewer = IconButton("back", "One line fewer", partial(self._show_lines, -1), 26)
        self.more = IconButton("step", "One more line", partial(self._show_lines, 1), 26)
        self.lines, self.round = label(role="muted"), label(role="muted")
        earlier = IconButton("back", "Move the game back", partial(slide.press, "Left"), 26)
        later = IconButton("step", "Move the game on", partial(slide.press, "Right"), 26)
        self._text = boxed(row(self.fewer, self.lines, self.more, spacing=2))
        self._game = boxed(row(earlier, self.round, later, spacing=2))
        self.answer = Button("Answer", self._show_answer, "chip", "Show the question's answer")
        self.add = Button("Add beat", self._add, tip=_ADD_TIP)
        self.beats = combo("Beats", [])
        self.beats.setMinimumContentsLength(9)
        self.beats.activated.connect(self._go_to)
        self.delete = IconButton("close", "Delete this beat", self._delete, 26)
        keeping = boxed(row(self.add, self.beats, self.delete, spacing=4))
        self.setLayout(Wrapping(self._text, self._game, self.answer, STRETCH, keeping))
        slide.moved.connect(self._show_state)
        slide.refreshed.connect(self._show_state)

    def clear(self) -> None:
        self._states = []
        self.beats.clear()
        self.setEnabled(False)

    @property
    def _chosen(self) -> int:
        return self.beats.currentIndex()

    def _show_state(self) -> None:
        slide, step = self._slide, self._slide.step
        beat, lines, pages = slide.beat(), len(step.text.paragraphs), len(slide.design.pages)
        if (states := states_of(step)) != self._states:
            self._list(states, self._chosen if self._states else len(states) - 1)
        page = f", page {slide.page + 1} of {pages}" if pages > 1 else ""
        self.lines.setText(f"{beat.lines} of {counted(lines, 'line')}{page}")
        self._text.setVisible(lines > 0)
        phase = f": {beat.phase.value}" if beat.phase else ""
        self.round.setText(f"Round {beat.round or 0:,}{phase}")
        self._game.setVisible(beat.round is not None)
        self.answer.setVisible(bool(step.question))
        self.answer.setChecked(bool(beat.answer))

    def _list(self, states: list[Beat], chosen: int) -> None:
        self._states = states
        self.beats.clear()
        self.beats.addItem("Opening" if states[1:] else "Usual beats")
        for number, beat in enumerate(self._slide.step.beats, start=1):
            self.beats.addItem(f"{number}.  {_described(beat)}")
        self.beats.view().setMinimumWidth(self.beats.view().sizeHintForColumn(0))
        self.beats.setCurrentIndex(min(chosen, len(states) - 1))
        self._offer_deleting()

    def _offer_deleting(self) -> None:
        if self.delete.hasFocus() and not self._chosen:
            self.beats.setFocus()
        self.delete.setEnabled(self._chosen > 0)

    def _show_lines(self, more: int) -> None:
        lines = (self._slide.beat().lines or 0) + more
        if 0 <= lines <= len(self._slide.step.text.paragraphs):
            self._slide.show_beat(Beat(lines=lines, answer=False))

    def _show_answer(self) -> None:
        lines = len(self._slide.step.text.paragraphs)
        self._slide.show_beat(Beat(lines=lines, answer=self.answer.isChecked()))

    def _go_to(self, place: int) -> None:
        self._slide.show_beat(self._states[place])
        self._offer_deleting()

    def _add(self) -> None:
        slide, states, place = self._slide, self._states, self._chosen + 1
        assert slide.stage is not None
        slide.stage.pause()
        state = states[place - 1].then(slide.beat())
        change = state.since(states[place - 1])
        if not change.given:
            tell(self, Notice("First show something else: other lines, the game or the answer."))
        elif len(states) > MOST_BEATS:
            tell(self, Notice(f"A step has at most {MOST_BEATS} beats. Split it in two."))
        elif not is_possible(change, slide.step):
            tell(self, Notice("A beat cannot show this. Add it as a step of its own."))
        else:
            self._keep([*states[:place], state, *states[place:]], place)

    def _delete(self) -> None:
        place = self._chosen
        self._keep([*self._states[:place], *self._states[place + 1 :]], place - 1)
        self._go_to(self._chosen)

    def _keep(self, states: list[Beat], chosen: int) -> None:
        slide = self._slide
        step = replace(slide.step, beats=beats_for(slide.step, states))
        slide.revise(replace(slide.lesson, steps=(step,)))
        self._list(states_of(step), chosen)
        self.edited.emit([beat_table(beat) for beat in step.beats])


def _described(beat: Beat) -> str:
    def part(name: str, value: object) -> str:
        name = name.replace("_", " ")
        if isinstance(value, bool):
            return name if value else f"no {name}"
        if isinstance(value, list):
            return counted(len(value), "pull") if name == "pulls" else " ".join(value) or "plain"
        if name == "lines" and isinstance(value, int):
            return counted(value, "line")
        return str(value) if name == "phase" else f"{name} {value}"

    return ", ".join(part(name, value) for name, value in beat_table(beat).items())
