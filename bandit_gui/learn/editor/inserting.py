"""How a picture or a PDF gets into the lecture that is being edited."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QObject
from PySide6.QtGui import QGuiApplication, QImageWriter, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from bandit_engine.files.bulk import MANY_BYTES
from bandit_engine.files.documents import blaming, read_bounded
from bandit_engine.files.pdfs import Pdf
from bandit_engine.files.pictures import LARGEST_PICTURE, PICTURE_SUFFIXES, StoredPicture
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.packed_scenes import (
    picture_at,
    scenes_of_kind,
    shows,
    with_description,
    with_picture,
)
from bandit_engine.lessons.pdf_lectures import Revision, with_pdf
from bandit_gui.learn.editor.entries import UndoKeyFilter
from bandit_gui.learn.editor.step_form import show_line
from bandit_gui.learn.long_files import carry_out
from bandit_gui.widgets.commands import Command, Group, key_name
from bandit_gui.widgets.files import ask_to_open, reporting
from bandit_gui.widgets.notice import Notice, tell

_KINDS = f"Pictures and slides ({' '.join(f'*{end}' for end in ('.pdf', *PICTURE_SUFFIXES))})"
_MANY_PAGES = 50
_QUICK = 80  # Qt's quality of a PNG that is barely compressed. It is encoded again anyway.


class Inserter(QObject):
    """The editor's commands for pictures and PDFs, and the field that describes a picture."""

    def __init__(
        self,
        editor: QWidget,
        now: Callable[[], tuple[LessonDraft, int]],
        change: Callable[[LessonDraft, int], object],
        type_in: Callable[[LessonDraft, object], object],
    ) -> None:
        """`now` gives the draft and the step on show. The others replace the draft."""
        super().__init__(editor)
        self._editor, self._now, self._change, self._type = editor, now, change, type_in
        self.description = QLineEdit(placeholderText="Describe the picture, for a screen reader")
        self.description.setAccessibleName("The picture's description")
        self.description.textEdited.connect(self._describe)
        UndoKeyFilter(self.description)
        lesson = partial(Command, Group.LESSON, in_menu=False)
        self.paste = lesson(
            "Paste a picture", ("Ctrl+V",), partial(reporting, editor, self._paste), _has_picture
        )
        picture = partial(self._ask, "Add a picture, or slides as a PDF", _KINDS)
        again = partial(self._ask, "Take in the PDF again", "Slides (*.pdf *.PDF)")
        self.offers = {
            "+ Picture or PDF…": lesson(
                "Add a picture, or slides", (), picture, self._has_no_scene
            ),
            "Update the PDF…": lesson("Take in the PDF again", (), again, self._shows_pdf),
        }

    def watch_fields(self) -> None:
        """Keep the editor's text fields from taking a file's path in place of the file."""
        for field in self._editor.findChildren(QWidget):
            if isinstance(field, QLineEdit | QPlainTextEdit):
                field.setAcceptDrops(False)
                field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        return event.matches(QKeySequence.StandardKey.Paste) and _has_picture()

    def show_step(self) -> None:
        picture = picture_at(*self._now())
        self.description.setVisible(picture is not None)
        show_line(self.description, str(picture.fields.get("description", "")) if picture else "")

    def take_file(self, path: Path) -> None:
        if path.suffix.lower() == ".pdf":
            self.take_pdf(Pdf.read(path), path.name)
            return
        with blaming(path.name):
            self._take_picture(read_bounded(path, LARGEST_PICTURE))

    def take_pdf(self, pdf: Pdf, source: str) -> None:
        draft, _ = self._now()

        def take(revision: Revision) -> None:
            if self._now()[0] != draft:  # Another program changed the file meanwhile.
                self.take_pdf(pdf, source)
                return
            account = revision.account
            if revision.draft != draft:
                self._change(revision.draft, revision.index)
                account += f" {key_name('Ctrl+Z')} undoes this."
            tell(self._editor, Notice(account, seconds=30))

        revise = partial(_checked_revision, draft, pdf, source)
        carry_out(self._editor, "Opening the PDF", revise, take, slow=is_long(pdf))

    def _has_no_scene(self) -> bool:
        draft, index = self._now()
        return not draft.steps[index].fields.get("scene")

    def _shows_pdf(self) -> bool:
        draft, index = self._now()
        return any(shows(draft.steps[index], scene) for scene in scenes_of_kind(draft, "pdf"))

    def _ask(self, title: str, kinds: str) -> None:
        ask_to_open(self._editor, title, kinds, self.take_file)

    def _paste(self) -> None:
        if path := _copied_file():
            self.take_file(path)
            return
        file = QBuffer()
        writer = QImageWriter(file, b"png")
        writer.setQuality(_QUICK)
        writer.write(QGuiApplication.clipboard().image())
        with blaming("The picture on the clipboard"):
            self._take_picture(bytes(file.data().data()))

    def _take_picture(self, content: bytes) -> None:
        self._change(*with_picture(*self._now(), StoredPicture.of(content)))
        self.description.setFocus()

    def _describe(self, text: str) -> None:
        draft, index = self._now()
        self._type(with_description(draft, index, text), (index, "description"))


def is_long(pdf: Pdf) -> bool:
    return len(pdf.content) > MANY_BYTES or len(pdf) > _MANY_PAGES


def _checked_revision(draft: LessonDraft, pdf: Pdf, source: str) -> Revision:
    revision = with_pdf(draft, pdf, source)
    revision.draft.check_steps()  # Or the editor and Present would wait for that.
    return revision


def _copied_file() -> Path | None:
    copied = QGuiApplication.clipboard().mimeData()
    paths = (Path(url.toLocalFile()) for url in copied.urls()) if copied else ()
    return next((path for path in paths if path.suffix.lower() in PICTURE_SUFFIXES), None)


def _has_picture() -> bool:
    """A word processor offers copied text as a picture too, and a browser a picture's address."""
    if not (copied := QGuiApplication.clipboard().mimeData()):
        return False
    has_words = copied.text().strip() and not copied.text().startswith(("http:", "https:", "data:"))
    return _copied_file() is not None or (copied.hasImage() and not has_words)
