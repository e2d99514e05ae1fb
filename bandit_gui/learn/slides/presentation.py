"""Presenting: a slide with nothing around it, and the remote's keys."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractSlider, QFrame

from bandit_engine.lessons import Lesson
from bandit_gui.learn.slides.cover import Blank, BlankScreen, ClosingSlide
from bandit_gui.learn.slides.pointer import PointerWatch
from bandit_gui.learn.slides.slide import Slide
from bandit_gui.learn.slides.step_picker import StepPicker
from bandit_gui.learn.stage import Stage
from bandit_gui.services.background import Background
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group, bind_keys, key_name
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.layouts import row
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.notice import announce, clear_notice
from bandit_gui.widgets.restyling import LazyPage

_KEY = Qt.Key
# What remotes send besides Page Down and Page Up. A game or a focused control has them first.
_ONWARD = _KEY.Key_Down, _KEY.Key_Space, _KEY.Key_Return, _KEY.Key_Enter, _KEY.Key_N
_BACKWARD = _KEY.Key_Up, _KEY.Key_Backspace, _KEY.Key_P
_BLANKING = {Blank.BLACK: ("B", "."), Blank.WHITE: ("W", ",")}
# These turn slides even past a game, since some remotes send nothing else. A slider keeps them.
_TURNING = {"Right": _KEY.Key_Right, "Left": _KEY.Key_Left}
_TURNING |= {"Home": _KEY.Key_Home, "End": _KEY.Key_End}


class Presentation(LazyPage):
    """Owns a lecture while it is presented: its slide, the blanking and the closing slide."""

    started = Signal()
    ended = Signal()
    changed = Signal()  # The class sees another beat, a blank screen or the end.
    screen_requested = Signal(str)

    def __init__(self, background: Background) -> None:
        super().__init__()
        self.active = False
        self.slide = Slide(background)
        self.slide.setParent(self)
        self._closing = ClosingSlide(self)
        self.place = Button("", self.ask_for_step, "quiet", "Go to a step (G)")
        self.controls = self._build_controls()
        self._blank = BlankScreen(self)
        self.pointer = PointerWatch(self, self._is_on_stage)
        self.setFocusProxy(self.slide)
        command = partial(Command, Group.LESSON, in_menu=False)
        self._own_commands = [
            command("Black screen", _BLANKING[Blank.BLACK], partial(self.set_blank, Blank.BLACK)),
            command("White screen", _BLANKING[Blank.WHITE], partial(self.set_blank, Blank.WHITE)),
            command("First step", ("Home",), partial(self.go_to, 0)),
            command("Last step", ("End",), partial(self.go_to, -1)),
            command("Go to a step…", ("G",), self.ask_for_step),
        ]
        bind_keys(self, self._own_commands)
        for action in self.actions():
            action.setAutoRepeat(False)
        turns = command("Forward", ("Right",), self.forward), command("Back", ("Left",), self.back)
        bind_keys(self, turns)
        self.slide.moved.connect(self._note_move)
        self.slide.finished.connect(partial(self._show_end, True))
        self.slide.stage_made.connect(_yield_keys)
        self._blank.dismissed.connect(partial(self.set_blank, None))
        self.pointer.changed.connect(self._show_controls)

    @property
    def commands(self) -> list[Command]:
        of_stage = self.slide.stage.commands if self.slide.stage else []
        shifted = [replace(each, keys=tuple(map(_free_key, each.keys))) for each in of_stage]
        return [*self._own_commands, *shifted]

    @property
    def blank(self) -> Blank | None:
        return None if self._blank.isHidden() else self._blank.colour

    @property
    def at_end(self) -> bool:
        return not self._closing.isHidden()

    def start(self, lesson: Lesson, index: int) -> None:
        """Present from this step, with no trace of a rehearsal."""
        self.slide.forget()
        self._begin(lesson, index, 0)

    def carry_on(self) -> None:
        """Present again from where `end` was called, with the games as they were."""
        self._begin(self.slide.lesson, self.slide.index, self.slide.beat_index)

    def end(self) -> None:
        if self.active:
            self.active = False
            self._blank.hide()
            self.slide.leave()
            self.ended.emit()

    def forward(self) -> None:
        self._press(self.slide.forward)

    def back(self) -> None:
        self._press(partial(self._show_end, False) if self.at_end else self.slide.back)

    def go_to(self, index: int) -> None:
        """Open a step at its first beat, where -1 is the last step. Its game is as it was left."""
        lesson = self.slide.lesson
        self._press(partial(self.slide.open, lesson, index % len(lesson.steps)))

    def ask_for_step(self) -> None:
        self.pause()
        StepPicker(self, self.slide.lesson, self.slide.index, self.go_to).open()

    def set_blank(self, colour: Blank | None) -> None:
        if colour:
            self._blank.colour = colour
            self._blank.show()
            self._blank.update()
            self._blank.setFocus()
            clear_notice(self)
        else:
            self.slide.setFocus()
            self._blank.hide()
        self.setFocusProxy(self._blank if colour else self.slide)
        self.changed.emit()

    def pause(self) -> None:
        if self.slide.stage:
            self.slide.stage.pause()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if plain and event.key() in _ONWARD:
            self.forward()
        elif plain and event.key() in _BACKWARD:
            self.back()
        else:
            event.ignore()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.pointer.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        for layer in (self.slide, self._closing, self._blank):
            layer.setGeometry(self.rect())
        self._place_controls()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # The controls have a new size.
            self._place_controls()
        elif event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            sliding = isinstance(self.focusWidget(), QAbstractSlider)
            if sliding and event.key() in _TURNING.values():
                event.accept()
                return True
        return super().event(event)

    def _is_on_stage(self, point: QPoint) -> bool:
        stage, under = self.slide.stage, self.childAt(point)
        return bool(stage and stage.strip and under and stage.isAncestorOf(under))

    def _build_controls(self) -> QFrame:
        def go_to(title: str, screen: str, key: str) -> Button:
            return Button(title, partial(self.screen_requested.emit, screen), tip=key_name(key))

        controls = QFrame(self)
        controls.setObjectName("well")
        parts = (
            IconButton("back", "Back", self.back, 30),
            self.place,
            IconButton("step", "Forward", self.forward, 30),
            go_to("Play", "play", "Ctrl+1"),
            go_to("Lab", "lab", "Ctrl+3"),
            Button("Stop", self.end, tip="Esc"),
        )
        controls.setLayout(row(*parts, spacing=6, margins=(6, 4, 6, 4)))
        controls.hide()
        return controls

    def _place_controls(self) -> None:
        """At the top right, where a slide has the least."""
        self.controls.adjustSize()
        self.controls.move(self.width() - self.controls.width() - scaled(8), scaled(8))
        if (stage := self.slide.stage) and stage.strip:
            stage.strip.leave_corner(self.width() - self.controls.x())

    def _begin(self, lesson: Lesson, index: int, beat: int) -> None:
        self.active = True
        self._closing.setAccessibleDescription(lesson.title)
        self.slide.open(lesson, index, beat)
        self.set_blank(None)
        self.started.emit()

    def _press(self, move: Callable[[], None]) -> None:
        if self.blank:
            self.set_blank(None)
        elif self.active:
            clear_notice(self)
            self.slide.setFocus()
            move()

    def _show_end(self, shown: bool) -> None:
        self._closing.setVisible(shown)
        if shown:
            announce(self, self._closing.accessibleName())
        self.changed.emit()

    def _note_move(self) -> None:
        slide = self.slide
        self.place.setText(f"{slide.index + 1} of {len(slide.lesson.steps)}")
        self.place.setAccessibleName(f"Step {self.place.text()}. Go to a step")
        self.pointer.note_turn()
        self._place_controls()
        pictured = slide.stage.accessibleDescription() if slide.stage else ""
        announce(self, f"{slide.accessibleName()}. {slide.words.text()} {pictured}".strip())
        self._show_end(False)

    def _show_controls(self, shown: bool) -> None:
        if not shown and self.controls.isAncestorOf(self.focusWidget() or self):
            self.slide.setFocus()
        self.slide.show_controls(shown)
        self.controls.setVisible(shown)
        self._place_controls()


def _free_key(key: str) -> str:
    """A game's key, with Shift if a remote turns or blanks the slide by it."""
    taken = any(key in keys for keys in (*_BLANKING.values(), _TURNING))
    return f"Shift+{key}" if taken else key


def _yield_keys(stage: Stage) -> None:
    for action in stage.actions():
        action.setShortcuts([QKeySequence(_free_key(key.toString())) for key in action.shortcuts()])
