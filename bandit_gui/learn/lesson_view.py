"""An open lesson: one step's words beside its live picture."""

from dataclasses import dataclass, field

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QLineEdit, QScrollBar, QSizePolicy, QWidget

from bandit_engine.lessons import Lesson
from bandit_engine.lessons.lesson import Scene
from bandit_engine.lessons.progress import Progress
from bandit_engine.lessons.records import ItemWork
from bandit_engine.play.game_record import GameRecord
from bandit_gui.learn.controller import LessonController
from bandit_gui.learn.formula_queue import FormulaQueue, type_size
from bandit_gui.learn.game_stage import GameStage
from bandit_gui.learn.page_type import match_type
from bandit_gui.learn.position_stage import PositionStage
from bandit_gui.learn.stage import Resume, Stage
from bandit_gui.learn.stages import stage_kind
from bandit_gui.learn.step_dots import StepDots
from bandit_gui.learn.step_page import StepPage
from bandit_gui.learn.student_games import StudentGames
from bandit_gui.learn.text_stage import TextStage
from bandit_gui.services.background import Background
from bandit_gui.services.screen import GUTTER
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.glossary import TIPS_STAY_OFF
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column, row, scrolling
from bandit_gui.widgets.look import scaled
from bandit_gui.widgets.notice import announce, clear_notice
from bandit_gui.widgets.reflow import NO_LIMIT, Stacking
from bandit_gui.widgets.restyling import LazyPage

# Figures in the text follow a playing game this often, which is as fast as they can be read.
_REFRESH_MS = 100
_SHARES = (33, 67)  # Of the words and the picture.
_NARROWEST_TEXT = 270
_CHART_BESIDE_FROM = 800
_MOST_FOR_WORDS_ABOVE = 0.55  # Of the height, where they stand over the picture.
_TYPED_IN_NUMBERS = set("0123456789+-")  # And otherwise keys of the game.
_COMMANDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_TYPE_ALONE = 1.3  # How much larger the type is where there is no picture.


@dataclass
class _LessonWork:
    """What the student has done in one lesson. Steps go by their index."""

    lesson: Lesson
    student_games: StudentGames = field(default_factory=StudentGames)
    restored: dict[int, list[ItemWork]] = field(default_factory=dict)  # From an earlier sitting.
    pages: dict[int, StepPage] = field(default_factory=dict)
    resumes: dict[int, Resume] = field(default_factory=dict)


class LessonView(LazyPage):
    """Shows a lesson one step at a time, and remembers how each step was left."""

    step_shown = Signal()
    step_completed = Signal()
    worked = Signal()  # A task was done, or an answer given.
    played = Signal(LessonController)  # The student has pulled, or has watched on.
    finished = Signal()
    game_requested = Signal(GameRecord)

    lesson: Lesson
    page: StepPage

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        self.index = 0
        self.stage: Stage | None = None
        self._stages: dict[type[Stage], Stage] = {}
        self._work: dict[str, _LessonWork] = {}  # By the lesson's key.
        self._news: QWidget | None = None
        self.formula_queue = FormulaQueue(self)
        self.dots = StepDots()
        self.dots.chosen.connect(self.show_step)
        self.reader = scrolling(QWidget())
        self.reader.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.reader.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.reader.verticalScrollBar().rangeChanged.connect(self._scroll_to_news)
        self._fitting = QTimer(self, singleShot=True, interval=0)
        self._fitting.timeout.connect(self._fit_height)
        self.reader.verticalScrollBar().valueChanged.connect(self._show_footer)
        self.reader.verticalScrollBar().rangeChanged.connect(lambda: self._fitting.start())
        self.back = Button("Back", self.go_back, tip="Page Up")
        self.place = label(role="muted")
        self.skip = Button("Skip", self.go_on, tip="Page Down")
        self.read_on = Button("More", self._read_on, "primary", "Scroll down to the task")
        self.next = Button("Next", self.go_on, "primary", "Page Down")
        words = self._words = Card()
        words.setProperty(TIPS_STAY_OFF, True)
        buttons = row(self.back, STRETCH, self.place, STRETCH, self.read_on, self.skip, self.next)
        footer = boxed(buttons)
        self._words_layout = column(
            self.dots, self.reader, footer, spacing=4, margins=(10, 8, 10, 10)
        )
        self._words_layout.setStretch(1, 1)
        words.setLayout(self._words_layout)
        self._stage_layout = column()
        self._picture = boxed(self._stage_layout)
        self._both = Stacking(words, self._picture, spacing=GUTTER, shares=_SHARES)
        self.setLayout(self._both)
        self._refresh = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._refresh.timeout.connect(lambda: self.catch_up(even_if_moving=False))

    def open(self, lesson: Lesson, index: int, stored: Progress | None = None) -> None:
        """Show step `index` of a lesson, as the student left it.

        After a relaunch or a change to the lesson's file, the work is restored from `stored`.
        """
        self.leave()
        # A scene may hold an array, which == cannot compare.
        known = self._work[lesson.key].lesson.steps if lesson.key in self._work else ()
        if repr(known) != repr(lesson.steps[: len(known)]):
            self.forget(lesson)
        if stored and lesson.key not in self._work:
            steps, games = stored.work(lesson), StudentGames.stored_in(stored, lesson)
            self._work[lesson.key] = _LessonWork(lesson, games, dict(enumerate(steps)))
        self.lesson = self._work.setdefault(lesson.key, _LessonWork(lesson)).lesson = lesson
        self.show_step(index)

    def forget(self, lesson: Lesson | None = None) -> None:
        """Drop from memory the work done in a lesson that is not open, or in all lessons."""
        self._put_page_away()
        for key in self._work.keys() & {lesson.key} if lesson else list(self._work):
            for page in self._work.pop(key).pages.values():
                page.deleteLater()

    def show_step(self, index: int) -> None:
        steps, focused = self.lesson.steps, QApplication.focusWidget()
        self.leave()
        self.index, step, self._news = index, steps[index], None
        self.stage = stage = self._stage_for(step.scene)
        for each in self._stages.values():
            if each is not stage:
                each.hide()
        work = self._work[self.lesson.key]
        stage.student_games = work.student_games
        if index in work.resumes:
            work.resumes[index]()
        else:
            stage.show_step(step)
            if index in work.restored and (left_at := work.restored[index][0].round) is not None:
                stage.go_to_round(left_at)
        stage.show()
        self._picture.setVisible(not isinstance(stage, TextStage))
        self._show_page()
        if focused in (onward := (self.read_on, self.skip, self.next)):
            next(button for button in onward if not button.isHidden()).setFocus()
        elif (
            focused not in (*self.dots.dots, self.back)
            or not focused.isEnabled()
            or not focused.isVisible()
        ):
            # Or Qt might pass the focus to the answer field, which would take the game's keys.
            self.reader.setFocus()
        words = f"{self.page.prose.text()} {stage.accessibleDescription()}".strip()
        announce(self, f"{self.reader.accessibleName()}. {words}")
        self.step_shown.emit()

    def go_on(self) -> None:
        if self.index + 1 < len(self.lesson.steps):
            self.show_step(self.index + 1)
        else:
            self.finished.emit()

    def go_back(self) -> None:
        if self.index:
            self.show_step(self.index - 1)

    def catch_up(self, *, even_if_moving: bool = True) -> None:
        """Refresh the step's figures and task, and emit `played` if there is new play to store."""
        if self.stage:
            self.page.refresh()
        if isinstance(self.stage, GameStage):
            controller = self.stage.controller
            if controller.has_new_play(even_if_moving=even_if_moving):
                controller.mark_stored()
                self.played.emit(controller)

    def leave(self) -> None:
        """Close the current step, and remember its view for the student's return."""
        if self.stage:
            self.catch_up()
            self._work[self.lesson.key].resumes[self.index] = self.stage.remember_view()
            self.stage.leave()
            clear_notice(self)
            self.stage = None
        self._refresh.stop()

    def event(self, event: QEvent) -> bool:
        """While a number is asked for, the digits are its, and pull no machine."""
        offered = event.type() == QEvent.Type.ShortcutOverride
        if offered and isinstance(event, QKeyEvent) and event.text() in _TYPED_IN_NUMBERS:
            event.setAccepted(self._field_for(event) is not None)
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if field := self._field_for(event):
            field.setFocus(Qt.FocusReason.ShortcutFocusReason)  # Which selects an earlier try.
            self.reader.ensureWidgetVisible(field)
            field.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_type()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._fit_type()

    def _field_for(self, key: QKeyEvent) -> QLineEdit | None:
        """The field that waits for an answer, if the key is one to type there."""
        box = self.page.question if self.stage else None
        typed = key.text().strip() and key.text().isprintable() and not key.modifiers() & _COMMANDS
        waits = box and box is self.page.waiting_part and not box.choices
        return box.field.edit if box and waits and typed else None

    def _show_page(self) -> None:
        assert self.stage is not None
        steps, index, work = self.lesson.steps, self.index, self._work[self.lesson.key]
        step, stage = steps[index], self.stage
        self._arrange(
            bare=not (step.text or step.task or step.question or isinstance(stage, TextStage))
        )
        if index not in work.pages:
            work.pages[index] = StepPage(step, self.formula_queue, stage.figures)
            work.pages[index].advanced.connect(self._show_news)
            # The choices take the focus no longer, and Space has to reach the game.
            work.pages[index].predicted.connect(self.reader.setFocus)
            if index in work.restored:
                work.pages[index].show_earlier(work.restored[index])
        self._put_page_away()
        self.page = work.pages[index]
        self.reader.setWidget(self.page)
        self.page.show()
        self.page.setAutoFillBackground(False)
        # The next step's too, so that it is ready when the page turns.
        self.formula_queue.want(tex for each in steps[index : index + 2] for tex in each.formulas)
        self.place.setText(f"Step {index + 1} of {len(steps)}")
        self.reader.setAccessibleName(f"{self.place.text()}: {step.title}")
        self.next.setText("Finish" if index + 1 == len(steps) else "Next")
        self.back.setEnabled(index > 0)
        self.page.refresh()
        self._show_footer()
        self._fitting.start()

    def _arrange(self, *, bare: bool) -> None:
        """A picture with a `bare` title gets the whole width, and the title a strip above it."""
        ways = QBoxLayout.Direction
        self._words_layout.setDirection(ways.LeftToRight if bare else ways.TopToBottom)
        self.dots.setVisible(not bare)
        # The columns hold still, and the window does not scroll, whatever a step puts in them.
        policy = QSizePolicy.Policy
        self._words.setSizePolicy(policy.Ignored, policy.Preferred if bare else policy.Ignored)
        self.reader.setMinimumHeight(0)
        self.reader.setMaximumHeight(NO_LIMIT)
        # In a narrow window a game can stand beside its words. A chart needs the whole width.
        self._both.below = (
            0 if isinstance(self.stage, GameStage | PositionStage) else _CHART_BESIDE_FROM
        )
        self._both.set_always_stacked(bare)
        self._both.setStretch(0, 0 if bare else _SHARES[0])
        self._both.setStretch(1, _SHARES[1])
        self._fit_type()

    def _put_page_away(self) -> None:
        self._news = None
        if page := self.reader.takeWidget():
            page.setParent(self)
            page.hide()

    def _fit_type(self) -> None:
        size = type_size(self)
        alone, is_strip = isinstance(self.stage, TextStage), self.dots.isHidden()
        self.formula_queue.set_size(round(size * _TYPE_ALONE) if alone else size)
        for part in (self.back, self.place, self.skip, self.read_on, self.next):
            match_type(part, size)
        self._fitting.start()
        sides = self.width() // 8 if alone else 0
        self.reader.setViewportMargins(sides, sides // 4, sides, 0)
        self._words.setMinimumSize(scaled(_NARROWEST_TEXT), 0 if is_strip else scaled(240))

    def _fit_height(self) -> None:
        """Over the picture, the words get the height that they need, as far as it can be spared."""
        if not self.stage:
            return
        needed = self.page.heightForWidth(self.reader.maximumViewportSize().width())
        if self.dots.isHidden():
            self.reader.setFixedHeight(needed)
        elif self._both.direction() == QBoxLayout.Direction.TopToBottom:
            needed += self._words.height() - self.reader.height()
            height = self.height() - GUTTER
            spare = min(
                height * _MOST_FOR_WORDS_ABOVE, height - self._picture.minimumSizeHint().height()
            )
            self._both.setStretch(0, max(round(min(needed, spare)), 1))
            self._both.setStretch(1, height - self._both.stretch(0))
        else:
            self._both.setStretch(0, _SHARES[0])
            self._both.setStretch(1, _SHARES[1])
        self._show_footer()

    def _stage_for(self, scene: Scene) -> Stage:
        kind = stage_kind(scene)
        if kind not in self._stages:
            stage = self._stages[kind] = kind(self._background)
            self._stage_layout.addWidget(stage)
            stage.changed.connect(self._refresh_soon)
            stage.game_requested.connect(self.game_requested)
        return self._stages[kind]

    def _refresh_soon(self) -> None:
        if self.stage and not self._refresh.isActive():
            self._refresh.start()

    def _show_news(self, part: QWidget) -> None:
        self._news = part
        self._fitting.start()
        self._show_footer()
        QTimer.singleShot(0, self, self._scroll_to_news)
        self.worked.emit()
        if self.page.complete:
            self.step_completed.emit()

    def _show_footer(self) -> None:
        """Skip is offered only once what it would skip is in view."""
        if not self.stage:
            return
        wanted = self.next
        if part := self.page.waiting_part:
            bar = self.reader.verticalScrollBar()
            is_cut = part.geometry().bottom() > bar.value() + self.reader.viewport().height()
            wanted = self.read_on if is_cut and bar.value() < bar.maximum() else self.skip
        buttons = self.read_on, self.skip, self.next
        had_focus = any(button.hasFocus() for button in buttons)
        wanted.show()
        if had_focus:
            wanted.setFocus()
        for button in buttons:
            button.setVisible(button is wanted)

    def _read_on(self) -> None:
        self.reader.setFocus()  # Or a second Enter would skip what has just come into view.
        self.reader.verticalScrollBar().triggerAction(QScrollBar.SliderAction.SliderPageStepAdd)

    def _scroll_to_news(self) -> None:
        if self._news:
            self.reader.ensureWidgetVisible(self._news, 0, 4)
