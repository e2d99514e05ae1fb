"""The strip under the editor's preview, with which a lecturer sets beats by showing them."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.base.wording import counted
from bandit_engine.lessons.beat_tables import MOST_BEATS, is_possible
from bandit_engine.lessons.beats import Beat, beat_table
from bandit_engine.lessons.lesson import Step
from bandit_engine.lessons.rehearsing import (
    a_pull_away,
    beats_for,
    opened_on,
    state_after,
    states_of,
)
from bandit_gui.learn.slides.frames import stage_part
from bandit_gui.learn.slides.offstage import OffstageSlide
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.fields import combo
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, row
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.reflow import Wrapping

_ADD_TIP = "A press of the remote will lead to what the preview shows now. Its game takes clicks."
_OPEN_TIP = "The slide will open on what the preview shows now, before any press of the remote."


class BeatStrip(QWidget):
    """Changes what a slide shows, and keeps that as its opening or as the next beat."""

    edited = Signal(object)  # The step's new `opening` and `beats`, by their paths in its table.

    def __init__(self, slide: OffstageSlide) -> None:
        super().__init__()
        self._slide = slide
        self._states: list[Beat] = []  # The opening, then each beat's.
        self.fewer = IconButton("back", "One line fewer", partial(self._show_lines, -1), 26)
        self.more = IconButton("step", "One more line", partial(self._show_lines, 1), 26)
        self.lines, self.round = label(role="muted"), label(role="muted")
        earlier = IconButton("back", "Move the game back", partial(self._move_game, -1), 26)
        later = IconButton("step", "Move the game on", partial(self._move_game, 1), 26)
        self._text = boxed(row(self.fewer, self.lines, self.more, spacing=2))
        self._game = boxed(row(earlier, self.round, later, spacing=2))
        self.answer = Button("Answer", self._show_answer, "chip", "Show the question's answer")
        self.open_here = Button("Open here", self._open_here, tip=_OPEN_TIP)
        self.add = Button("Add beat", self._add, tip=_ADD_TIP)
        self.beats = combo("Beats", [])
        self.beats.setMinimumContentsLength(9)
        self.beats.activated.connect(self._go_to)
        self.delete = IconButton("close", "Delete this beat", self._delete, 26)
        keeping = boxed(row(self.open_here, self.add, self.beats, self.delete, spacing=4))
        self.setLayout(Wrapping(self._text, self._game, self.answer, STRETCH, keeping))
        slide.moved.connect(self._show_state)
        slide.refreshed.connect(self._show_state)
        slide.reopened.connect(self._return_to_chosen)

    def clear(self) -> None:
        self._states = []
        self.beats.clear()
        self.setEnabled(False)

    @property
    def _chosen(self) -> int:
        """The place of the chosen beat among the step's own. The usual ones count as none."""
        return min(self.beats.currentIndex(), len(self._slide.step.beats))

    def _show_state(self) -> None:
        slide, step = self._slide, self._slide.step
        beat, lines, pages = slide.beat(), len(step.text.paragraphs), len(slide.design.pages)
        if (states := states_of(step)) != self._states:
            self._list(states, self.beats.currentIndex() if self._states else len(states) - 1)
        page = f", page {slide.page + 1} of {pages}" if pages > 1 else ""
        self.lines.setText(f"{beat.lines} of {counted(lines, 'line')}{page}")
        self._text.setVisible(lines > 0)
        phase = f": {beat.phase.value}" if beat.phase else ""
        self.round.setText(f"Round {beat.named_round:,}{phase}")
        self._game.setVisible(beat.round is not None)
        self.answer.setVisible(bool(step.question))
        self.answer.setChecked(bool(beat.answer))

    def _list(self, states: list[Beat], chosen: int) -> None:
        self._states = states
        self.beats.clear()
        self.beats.addItem("Opening" if states[1:] else "Usual beats")
        for number, beat in enumerate(self._slide.step.beats, start=1):
            self.beats.addItem(f"{number}.  {_described(beat, states[number])}")
        if self.beats.count() < len(states):
            self.beats.addItem("Usual beats")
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

    def _move_game(self, direction: int) -> None:
        slide, before = self._slide, self._slide.beat()
        slide.press("Right" if direction > 0 else "Left")
        # The game's own keys neither take back a duel's pull nor know those yet to be replayed.
        if slide.beat() == before and (moved := a_pull_away(slide.step, before, direction)):
            slide.show_beat(moved)

    def _go_to(self, place: int) -> None:
        self._slide.show_beat(self._states[place])
        self._offer_deleting()

    def _return_to_chosen(self) -> None:
        self._slide.show_beat(stage_part(self._states[self.beats.currentIndex()]))

    def _held_still(self) -> Beat:
        assert self._slide.stage is not None
        self._slide.stage.pause()
        return self._slide.beat()

    def _open_here(self) -> None:
        shown = self._held_still()
        step = opened_on(self._slide.step, shown)
        if shown.answer:
            tell(self, Notice("A step cannot open on its answer."))
        elif step.opening.given and not is_possible(step.opening, step):
            tell(self, Notice("The step cannot open on this. Add it as a step of its own."))
        else:
            self._keep(step, 0)
            self._slide.show_beat(shown)
            tell(self, Notice("The slide now opens on this."))

    def _add(self) -> None:
        slide, place = self._slide, self._chosen + 1
        states = self._states[: len(slide.step.beats) + 1]
        state = state_after(slide.step, states[place - 1], self._held_still())
        change = state.since(states[place - 1])
        if not change.given:
            tell(self, Notice("First show something else: other lines, the game or the answer."))
        elif len(states) > MOST_BEATS:
            tell(self, Notice(f"A step has at most {MOST_BEATS} beats. Split it in two."))
        elif not is_possible(change, slide.step):
            tell(self, Notice("A beat cannot show this. Add it as a step of its own."))
        else:
            self._keep_states([*states[:place], state, *states[place:]], place)

    def _delete(self) -> None:
        place = self._chosen
        self._keep_states([*self._states[:place], *self._states[place + 1 :]], place - 1)
        self._go_to(self._chosen)

    def _keep_states(self, states: list[Beat], chosen: int) -> None:
        step = self._slide.step
        self._keep(replace(step, beats=beats_for(step, states)), chosen)

    def _keep(self, step: Step, chosen: int) -> None:
        slide = self._slide
        slide.revise(replace(slide.lesson, steps=(step,)))
        self._list(states_of(step), chosen)
        opening, beats = beat_table(step.opening), [*map(beat_table, step.beats)]
        self.edited.emit({("opening",): opening or None, ("beats",): beats or None})


def _described(beat: Beat, state: Beat) -> str:
    """What a beat changes, to reach that state. Rounds have the numbers that the slide gives."""

    def part(name: str, value: object) -> str:
        name = name.replace("_", " ")
        if isinstance(value, bool):
            return name if value else f"no {name}"
        if isinstance(value, list):
            return counted(len(value), "pull") if name == "pulls" else " ".join(value) or "plain"
        if name == "lines" and isinstance(value, int):
            return counted(value, "line")
        return str(value) if name == "phase" else f"{name} {value}"

    if beat.round is not None or beat.phase:
        beat = replace(beat, round=state.named_round, phase=state.phase)
    return ", ".join(part(name, value) for name, value in beat_table(beat).items())
