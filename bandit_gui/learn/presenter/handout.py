"""A lecture as a PDF to hand out: each slide at its fullest."""

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPoint, QSizeF, Qt
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.files.pdfs import Pdf, joined
from bandit_engine.files.saving import write_atomically
from bandit_engine.lessons import Lesson
from bandit_engine.lessons.beat_states import usual_beats
from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.lesson import PdfScene, Step
from bandit_engine.lessons.overlays import is_within_next
from bandit_engine.policies.pseudocode import Phase
from bandit_gui.experiment.runner import Runner
from bandit_gui.learn.slides.offstage import OffstageSlide, is_at_rest
from bandit_gui.learn.slides.pages import SLIDE
from bandit_gui.learn.slides.slide import Slide
from bandit_gui.learn.stages import fills_slide
from bandit_gui.services.background import Background
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import SwitchField
from bandit_gui.widgets.files import ask_where_to_save, file_name
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH
from bandit_gui.widgets.look import Look
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.stepwise import Steps, StepwiseDialog, on_thread

_WIDE_PAGE = QSizeF(800, 450)  # In points.
_SHAPES = 1, 2.4  # The widths for a height of 1 that a slide of ours can take from a PDF.
_DOTS_PER_INCH = 96
_NAP_SECONDS = 0.004


class HandoutDialog(Dialog):
    """Asks whether a handout has the answers and where it goes, and then makes it."""

    def __init__(self, parent: QWidget, lesson: Lesson) -> None:
        super().__init__(parent, "Export a handout", "Export…")
        self._parent, self._lesson = parent, lesson
        self.answers = SwitchField("Include the answers", on=False)
        about = "A PDF with each slide at its fullest, on white. Your notes are never in it."
        self.set_body(label(about, "muted", wrap=True), self.answers, STRETCH)
        self.fit(420, 210)

    def accept(self) -> None:
        parent, lesson, answers = self._parent, self._lesson, self.answers.value()
        name = file_name(f"{lesson.title[:48]} {'answers' if answers else 'handout'}", "pdf")

        def saving(path: Path) -> Generator[float, None, Notice]:
            write_atomically(path, (yield from handout_steps(lesson, answers=answers)))
            return Notice(f"Saved {path.name}.")

        def make(path: Path) -> None:
            say = partial(tell, parent)
            dialog = StepwiseDialog(parent, "Making the handout", saving(path), say)
            dialog.stopped.connect(partial(say, Notice("Stopped. The handout was not saved.")))
            dialog.open()

        super().accept()
        ask_where_to_save(parent, "Save the handout", name, make)


def handout_steps(lesson: Lesson, *, answers: bool) -> Steps:
    """Make the PDF, yielding the progress. The pages of a lecturer's own PDF are copied whole."""
    lesson = replace(lesson, steps=tuple(map(_within_its_round, lesson.steps)))
    buffer, size = QBuffer(), _page_size(lesson)
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(lesson.title)
    writer.setResolution(_DOTS_PER_INCH)
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", exactly))
    writer.setPageMargins(QMarginsF())
    pages: list[tuple[Pdf | None, int]] = []  # None stands for the pages that are drawn here.
    drawn = 0
    with _slide_on_white(size) as (slide, background), QPainter(writer) as painter:
        for index, step in enumerate(lesson.steps):
            share = index / len(lesson.steps)
            yield share
            if isinstance(step.scene, PdfScene) and fills_slide(step):
                if not _leads_up_to(step, lesson.steps[index + 1 : index + 2]):
                    pages.append((step.scene.pdf, step.page))
                continue
            slide.open(lesson, index)
            for _ in _fullest_beats(slide, answers=answers):
                yield from _waiting(slide, background, share)
                if drawn:
                    writer.newPage()
                painter.save()
                painter.scale(writer.width() / slide.width(), writer.height() / slide.height())
                with slide.own_look.applied():
                    slide.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
                painter.restore()
                pages.append((None, drawn))
                drawn += 1
    content = bytes(buffer.data().data())
    if drawn == len(pages):
        return content
    sources = [(pdf.content if pdf else content, page) for pdf, page in pages]
    return (yield from on_thread(partial(joined, sources), 1))


def _leads_up_to(step: Step, following: Sequence[Step]) -> bool:
    """Whether the step's page is an earlier overlay of the one that is printed whole after it."""
    return any(
        isinstance(step.scene, PdfScene)
        and fills_slide(later)
        and (later.scene, later.page) == (step.scene, step.page + 1)
        and is_within_next(step.scene.pdf, step.page)
        for later in following
    )


def _within_its_round(step: Step) -> Step:
    """The usual beats go once round the phases, into the next round. Paper stops at the update."""
    if step.beats or step.task:
        return step
    beats = usual_beats(step)
    ends = (place + 1 for place, beat in enumerate(beats) if beat.phase is Phase.UPDATE)
    return replace(step, beats=beats[: next(ends, 0)])


def _page_size(lesson: Lesson) -> QSizeF:
    """That of the lecturer's own slides, if they are shaped like slides."""
    for step in lesson.steps:
        if isinstance(step.scene, PdfScene):
            width, height = step.scene.pdf.sizes[step.page]
            if _SHAPES[0] <= width / height <= _SHAPES[1] and height >= 100:
                return QSizeF(width, height)
    return _WIDE_PAGE


@contextmanager
def _slide_on_white(page: QSizeF) -> Iterator[tuple[OffstageSlide, Background]]:
    keeper = QWidget()
    background = Background(keeper)  # Its own, so that it is busy only with this slide.
    slide = OffstageSlide(background, keeper)
    size = page.scaled(SLIDE, Qt.AspectRatioMode.KeepAspectRatioByExpanding)
    slide.show_as(size.toSize(), Look("light", motion=False))
    try:
        yield slide, background
    finally:
        slide.leave()
        slide.hide()
        background.shut_down()
        keeper.deleteLater()


def _fullest_beats(slide: Slide, *, answers: bool) -> Iterator[None]:
    """Show the last beat of each page of the step's words, or the last before any answer."""

    def keeps_answers(beat: Beat) -> bool:
        return answers or not (beat.answer or beat.next_pull)

    frames = list(takewhile(lambda frame: keeps_answers(frame.beat), slide.frames))
    if not frames:  # It opens with its answer.
        hidden = Beat(answer=False, lines=len(slide.step.text.paragraphs))
        slide.show_beat(replace(hidden, next_pull=False) if slide.beat().next_pull else hidden)
        yield
    for page, beat in {frame.page: beat for beat, frame in enumerate(frames)}.items():
        if beat != slide.beat_index:
            slide.open(slide.lesson, slide.index, beat)
        if not page or any(each.visible for each in slide.words.shown):
            yield


def _waiting(slide: Slide, background: Background, share: float) -> Generator[float, None, None]:
    while background.busy or not is_at_rest(slide):
        time.sleep(_NAP_SECONDS)  # The workers need the processor more.
        yield share
    for runner in slide.stage.findChildren(Runner) if slide.stage else ():
        if runner.failures:
            raise InputError(f"Step {slide.index + 1} could not be run. {runner.failures[0]}")
