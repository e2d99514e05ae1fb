"""One step of a lesson as a class sees it."""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from bandit_engine.lessons import Lesson
from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.lesson import NoScene, Step
from bandit_engine.lessons.markup import Passage
from bandit_engine.lessons.tex import has_glyphs
from bandit_engine.play.game_record import GameRecord
from bandit_gui.learn.formula_queue import FormulaQueue
from bandit_gui.learn.slides.design import RULE, Arrangement, Design, slide_unit
from bandit_gui.learn.slides.frames import Frame, frame_of, frames_of, stage_part
from bandit_gui.learn.slides.pages import title_block
from bandit_gui.learn.slides.script import shown_blocks
from bandit_gui.learn.slides.words import Shown, SlideWords
from bandit_gui.learn.stage import Resume, Stage
from bandit_gui.learn.stages import stage_kind
from bandit_gui.learn.student_games import StudentGames
from bandit_gui.services.background import Background
from bandit_gui.widgets.canvas import fill_box
from bandit_gui.widgets.look import theme
from bandit_gui.widgets.typesetting import TypesetFormula, typeset

_REFRESH_MS = 100  # Figures follow a playing game this often, which is as fast as they can be read.


class Slide(QWidget):
    """Shows a lesson one beat at a time, at any size. It stores nothing."""

    moved = Signal()
    refreshed = Signal()  # The words have followed a change of the stage.
    reopened = Signal()  # A new draft has sent the stage back to its opening.
    finished = Signal()  # `forward` was called at the last beat of the last step.
    stage_made = Signal(Stage)
    game_requested = Signal(GameRecord)

    lesson: Lesson
    design: Design

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        self.index = self.beat_index = 0
        self.stage: Stage | None = None
        self._stages: dict[type[Stage], Stage] = {}
        self._steps: tuple[Step, ...] = ()
        self._resumes: dict[int, Resume] = {}
        self._games = StudentGames()
        self._frames = [Frame(Beat())]
        self._frame = self._frames[0]
        self._controls_shown = self._set_playing = False
        self._formulas: dict[str, TypesetFormula] = {}
        self._coming_formulas = FormulaQueue(self)
        self.title, self.words = SlideWords(self, {}), SlideWords(self, self._formulas)
        self._refresh = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._refresh.timeout.connect(self._show_words)
        self._refresh.timeout.connect(self.refreshed)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def beat_count(self) -> int:
        """How many beats the step has, with those that only turn a page of its words."""
        return len(self._frames)

    @property
    def page(self) -> int:
        """Which of the design's pages of words is on show."""
        return self._frame.page

    @property
    def frames(self) -> list[Frame]:
        return self._frames

    @property
    def coming(self) -> tuple[int, int] | None:
        """The step and the beat that `forward` leads to, unless it finishes."""
        if (beat := self._next_beat(self.beat_index, 1)) is not None:
            return self.index, beat
        return (self.index + 1, 0) if self.index + 1 < len(self.lesson.steps) else None

    @property
    def busy(self) -> bool:
        """Whether the words have yet to catch up with the stage."""
        return self._refresh.isActive()

    def open(self, lesson: Lesson, index: int, beat: int = 0) -> None:
        """Show a beat of step `index`, where -1 is its last. The same lesson keeps its games."""
        self.leave()
        if lesson.steps is not self._steps:
            self.forget()
        self.lesson, self._steps, self.index = lesson, lesson.steps, index
        self.stage = stage = self._stage_for(self.step)
        stage.student_games = self._games
        if index in self._resumes:
            self._resumes[index]()
        else:
            stage.show_step(self.step)
        stage.show_controls(self._controls_shown)
        self._set_words()
        self.beat_index = min(beat, self.beat_count - 1) % self.beat_count
        if beat < 0:
            self.beat_index = self._next_beat(self.beat_count, -1) or 0
        self._frame = self._frames[self.beat_index]
        # A game that no beat moves stays as the lecturer left it.
        if stage_part(self._frame.beat).given:
            stage.show_beat(self._frame.beat, playing=False)
        self._show_frame()
        self._coming_formulas.want(
            tex for step in lesson.steps[index + 1 : index + 2] for tex in step.formulas
        )

    def revise(self, lesson: Lesson) -> None:
        """Show a new draft of the open step. The stage carries on if it opens as before."""
        old, new = self.step, lesson.steps[self.index]
        if old.scene is not new.scene or _staging(old) != _staging(new):
            self.open(lesson, self.index)
            self.show_beat(Beat(lines=len(new.text.paragraphs)))
            self.reopened.emit()
            return
        beat, whole = self.beat(), self._frame.beat.lines == len(old.text.paragraphs)
        self.lesson, self._steps = lesson, lesson.steps
        self._set_words()
        self.beat_index = min(self.beat_index, self.beat_count - 1)
        lines = len(new.text.paragraphs)
        beat = replace(beat, lines=lines if whole else min(beat.lines or 0, lines))
        self._frame = frame_of(new, beat, self.design.pages)
        self._show_frame()

    def forward(self) -> None:
        following = self.beat_index + 1
        if self.stage and self._set_playing and self._next_beat(self.beat_index, 1) != following:
            # The rounds still to play may finish the task, whose outcome must not be skipped.
            self.stage.show_beat(self._frame.beat, playing=False)
        if (beat := self._next_beat(self.beat_index, 1)) is not None:
            self._go_to(beat, playing=True)
        elif self.index + 1 < len(self.lesson.steps):
            self.open(self.lesson, self.index + 1)
        else:
            self.finished.emit()

    def back(self) -> None:
        if (beat := self._next_beat(self.beat_index, -1)) is not None:
            self._go_to(beat, playing=False)
        elif self.index:
            self.open(self.lesson, self.index - 1, -1)

    def beat(self) -> Beat:
        """The whole state that is on show."""
        return self._frame.beat.then(stage_part(self.stage.beat()) if self.stage else Beat())

    def show_beat(self, beat: Beat) -> None:
        """Show any state at once, whether or not it is one of the step's beats."""
        assert self.stage is not None
        now = self.beat()
        beat = now.then(beat)
        if stage_part(beat) != stage_part(now):
            self.stage.show_beat(beat, playing=False)
        self._frame = frame_of(self.step, beat, self.design.pages)
        self._show_frame()

    def show_controls(self, shown: bool) -> None:
        self._controls_shown = shown
        if self.stage:
            self.stage.show_controls(shown)

    def leave(self) -> None:
        """Close the step, and remember its view for a return."""
        if self.stage:
            self._resumes[self.index] = self.stage.remember_view()
            self.stage.leave()
            self.stage, self._set_playing = None, False
        self._refresh.stop()

    def forget(self) -> None:
        """Leave, and start every game afresh."""
        self.leave()
        self._resumes, self._games = {}, StudentGames()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.stage:
            self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme().card))
            if self.stage and self.design.arrangement is Arrangement.WORDS:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.translate(self.title.geometry().bottomLeft())
                painter.scale(self._unit, self._unit)
                fill_box(painter, RULE.translated(0, 14), theme().accent, RULE.height() / 2)

    @property
    def _unit(self) -> float:
        return slide_unit(self.size())

    def _stage_for(self, step: Step) -> Stage:
        kind = stage_kind(step.scene)
        if kind not in self._stages:
            stage = self._stages[kind] = kind(self._background)
            stage.setParent(self)
            stage.fit_slide()
            stage.changed.connect(self._refresh_soon)
            stage.game_requested.connect(self.game_requested)
            self.stage_made.emit(stage)
        return self._stages[kind]

    def _set_words(self) -> None:
        """Break the step's words into pages, and list its frames."""
        step = self.step
        # All at once, since the pages break by their sizes.
        self._formulas.clear()
        self._formulas.update((tex, typeset(tex)) for tex in filter(has_glyphs, step.formulas))
        self.design = Design(step, self._formulas)
        self._frames = frames_of(step, self.design.pages)
        self.title.show_blocks([Shown(title_block(step.title))])
        self.setAccessibleName(f"Step {self.index + 1} of {len(self._steps)}: {step.title}")
        self._arrange()

    def _arrange(self) -> None:
        assert self.stage is not None
        unit = self._unit
        title, words, picture = self.design.boxes(QSizeF(self.size()) / unit)
        if self.stage.wraps_words:
            self.stage.leave_corner((self.design.wrap(words, picture) * unit).toSize())
            self.stage.lower()
        self.title.place(title, title.width(), unit)
        self.words.place(words, self.design.measure(QSizeF(self.size()) / unit), unit)
        self.stage.setGeometry(QRectF(picture.topLeft() * unit, picture.size() * unit).toRect())
        pictured = self.design.arrangement is not Arrangement.WORDS
        for stage in self._stages.values():
            if stage is not self.stage or not pictured:
                if stage.isAncestorOf(self.focusWidget() or self):
                    self.setFocus()  # Or Qt would pass it to any control.
                stage.hide()
        self.stage.setVisible(pictured)
        self.update()

    def _next_beat(self, start: int, direction: int) -> int | None:
        """The nearest beat that way, past a page that holds only an unfinished task's outcome."""
        beat = start + direction
        while 0 <= beat < self.beat_count:
            frame = self._frames[beat]
            if not frame.page or any(each.visible for each in self._blocks(frame)):
                return beat
            beat += direction
        return None

    def _go_to(self, beat: int, *, playing: bool) -> None:
        assert self.stage is not None
        before, self._frame, self.beat_index = self._frame, self._frames[beat], beat
        moves = stage_part(self._frame.beat) != stage_part(before.beat)
        self._set_playing = moves and playing and beat + 1 < self.beat_count
        if moves:
            self.stage.show_beat(self._frame.beat, playing=playing)
        self._show_frame()

    def _show_frame(self) -> None:
        self._show_words()
        self.moved.emit()

    def _blocks(self, frame: Frame) -> list[Shown]:
        assert self.stage is not None
        return shown_blocks(self.step, self.design.pages[frame.page], frame, self.stage.figures())

    def _show_words(self) -> None:
        self._refresh.stop()
        self.words.show_blocks(self._blocks(self._frame))

    def _refresh_soon(self) -> None:
        if self.stage and not self._refresh.isActive():
            self._refresh.start()


def _staging(step: Step) -> Step:
    """Just what tells a stage how to open, but for the scene, whose arrays == cannot compare."""
    silent = replace(step, title="", text=Passage(), task=None, question=None, notes="")
    return replace(silent, scene=NoScene(), beats=())
