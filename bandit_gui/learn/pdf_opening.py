"""Opening a PDF: it becomes a lecture, or brings one up to date."""

from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.files.bulk import MANY_BYTES
from bandit_engine.files.documents import read_bounded
from bandit_engine.files.pdfs import Pdf
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.own_lessons import LessonFile, OwnLessons
from bandit_engine.lessons.packed_scenes import scenes_of_kind
from bandit_engine.lessons.pdf_lectures import holds_pdf, lecture_from, lecture_of, scene_made_from
from bandit_gui.learn.editor.editor import LessonEditor
from bandit_gui.learn.editor.inserting import is_long
from bandit_gui.learn.long_files import read_covers_then, read_then
from bandit_gui.services.unsaved import before_dropping
from bandit_gui.widgets.dialogs import message_box
from bandit_gui.widgets.files import file_name, reporting
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.stepwise import Made, StepwiseDialog, on_thread


class PdfOpener:
    """Takes a PDF to the editor, and asks first if it may be meant for a lecture that exists."""

    def __init__(
        self, screen: QWidget, editor: LessonEditor, own: OwnLessons, show: Callable[[], object]
    ) -> None:
        """`show` brings the editor to the front."""
        self._screen, self._editor, self._own, self._show = screen, editor, own, show

    def open(self, path: Path) -> None:
        take = partial(self.take, source=path.name)
        if _is_slow_to_read(path):
            self._with_progress(on_thread(partial(Pdf.read, path), 0.3), take)
        else:
            take(Pdf.read(path))

    def take(self, pdf: Pdf, source: str) -> None:
        take = partial(read_covers_then, self._screen, self._own, partial(self._take, pdf, source))
        go_on = partial(reporting, self._screen, take)
        before_dropping(self._screen, self._editor.keep_work(), "Go on", go_on)

    def _take(self, pdf: Pdf, source: str) -> None:
        if (path := self._lecture_for(source)) is None:
            self._start(pdf, source)
        elif file := self._editor.file_at(path):
            self._ask(file, pdf, source)
        else:
            read = partial(LessonFile.checked, own=self._own)
            read_then(self._screen, path, read, lambda file: self._ask(file, pdf, source))

    def _ask(self, file: LessonFile, pdf: Pdf, source: str) -> None:
        if holds_pdf(file.draft, pdf):
            self._edit(file)
            tell(self._editor, Notice(f"This is your lecture of {source}, which has not changed."))
            return
        title, has_pdf = file.draft.title, bool(scenes_of_kind(file.draft, "pdf"))
        if has_pdf:
            question = (
                f"Update “{title}” from {source}? "
                "Your live steps, notes and questions keep their places."
            )
        else:
            question = f"Add the pages of {source} to “{title}”?"
        box = message_box(self._screen, "Bandit Arcade", question)
        roles = QMessageBox.ButtonRole
        for verb, action in (
            ("Update" if has_pdf else "Add", partial(self._update, file)),
            ("New lecture", self._start),
        ):
            button = box.addButton(verb, roles.AcceptRole)
            act = partial(reporting, self._screen, partial(action, pdf, source))
            box.finished.connect(
                lambda _, button=button, act=act: box.clickedButton() is button and act()
            )
        box.setEscapeButton(box.addButton("Cancel", roles.RejectRole))
        box.open()

    def _lecture_for(self, source: str) -> Path | None:
        """The lecture that came from a file of this name, or else the one that is being edited."""
        editor = self._editor
        in_hand = editor.file.path if editor.isVisible() else None
        if in_hand and scene_made_from(editor.draft, source):
            return in_hand
        return lecture_of(source, self._own) or in_hand

    def _start(self, pdf: Pdf, source: str) -> None:
        def prepare() -> LessonDraft:
            draft = lecture_from(pdf, source)
            draft.check_steps()  # Or the editor and Present would wait for that.
            return draft

        def store(draft: LessonDraft) -> LessonFile:
            path = self._own.add(draft, file_name(Path(source).stem, "toml"))
            return LessonFile(path, self._own, draft)

        def in_steps() -> Generator[float, None, LessonFile]:
            draft = yield from on_thread(prepare, 0.6)
            return (yield from on_thread(partial(store, draft), 0.9))

        def show(file: LessonFile) -> None:
            self._edit(file)
            what = f"a lecture of {counted(len(pdf), 'page')}"
            tell(self._editor, Notice(f"{source} is now {what}, listed under Lectures."))

        if is_long(pdf):
            self._with_progress(in_steps(), show)
        else:
            show(store(prepare()))

    def _with_progress(
        self, steps: Generator[float, None, Made], then: Callable[[Made], object]
    ) -> None:
        def finish(made: Made) -> None:
            reporting(self._screen, partial(then, made))

        StepwiseDialog(self._screen, "Opening the PDF", steps, finish).open()

    def _update(self, file: LessonFile, pdf: Pdf, source: str) -> None:
        self._edit(file)
        self._editor.inserter.take_pdf(pdf, source)

    def _edit(self, file: LessonFile) -> None:
        self._editor.open(file, 0)
        self._show()


def _is_slow_to_read(path: Path) -> bool:
    with suppress(InputError):  # Reading says what is wrong.
        content = read_bounded(path, MANY_BYTES)
        return len(content) > MANY_BYTES or is_long(Pdf(content))
    return False
