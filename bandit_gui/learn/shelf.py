"""The lessons that were handed out, a person's own, and the lectures that come with the app."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.lessons import Lesson
from bandit_engine.lessons.covers import cover_of, remember_covers, slow_covers
from bandit_engine.lessons.handed_out import HandedOutLessons
from bandit_engine.lessons.own_lessons import OwnLessons
from bandit_engine.lessons.records import LessonRecord
from bandit_engine.lessons.shipped import built_in_lectures
from bandit_gui.learn.library import progress_in_words
from bandit_gui.learn.long_files import read_then
from bandit_gui.services.screen import GUTTER
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import key_name
from bandit_gui.widgets.files import reporting
from bandit_gui.widgets.labels import FittedLabel, label, tooltip
from bandit_gui.widgets.layouts import STRETCH, Card, boxed, column, row, scrolling
from bandit_gui.widgets.notice import Notice, tell
from bandit_gui.widgets.restyling import LazyPage

Use = Callable[[Path], object]

_ROLES = {"Present": "primary", "Continue": "primary", "Delete": "quiet", "Remove": "quiet"}
_HOW = (
    "Drop your slides here as a PDF, and put live steps between them: set up a game in Play or an "
    "experiment in the Lab, and press {} to add that screen."
)


class LectureList(LazyPage):
    """The Lectures page: a card for each lesson outside the course, with its actions."""

    chosen = Signal(Lesson)  # One that was handed out.

    def __init__(
        self,
        own: OwnLessons,
        handed_out: HandedOutLessons,
        uses: Mapping[str, Use],
        start_new: Callable[[], object],
    ) -> None:
        """`uses` are what Present, Open and Edit do with a file."""
        super().__init__()
        self._own, self._handed_out, self._uses = own, handed_out, uses
        self._unread: list[Path] = []  # Long lectures, listed by their files' names so far.
        self._reading = QTimer(self, singleShot=True, interval=1)
        self._reading.timeout.connect(self._read_next)
        self.new = Button("New lecture", start_new)
        self._area = scrolling(QWidget())
        heading = row(label("Lectures", "title"), STRETCH, self.new)
        how = label(_HOW.format(key_name("Ctrl+D")), "body", wrap=True)
        self._heading = boxed(column(heading, how, spacing=GUTTER))
        self._heading.setParent(self)
        self.setFocusProxy(self.new)
        self.setLayout(column(self._area, margins=(14, 4, 14, 6)))

    def refresh(self) -> None:
        """Rebuild the list. Lessons that were handed out come first, and take the focus."""
        self._unread = slow_covers(self._own.paths())
        if self._unread:
            self._reading.start()
        self._rebuild()

    def _read_next(self) -> None:
        """One at a time, between the window's events. A hidden list is refreshed when it shows."""
        if self._unread and self.isVisible():
            remember_covers([self._unread.pop()])
            (self._reading.start if self._unread else self._rebuild)()

    def _rebuild(self) -> None:
        had_focus = self._area.isAncestorOf(self.window().focusWidget() or self)
        given = [self._handed_out_card(*each) for each in self._handed_out.listed().items()]
        own = [self._file_card(path, is_own=True) for path in self._own.paths()]
        shipped = [self._file_card(path, is_own=False) for path in built_in_lectures().values()]
        first = [label("Handed out to you", "title"), *given, label()] if given else []
        yours = [label("Your own", "heading"), *own] if own else []
        ready = label("Ready to teach", "heading")
        entries = boxed(column(*first, self._heading, *yours, ready, *shipped, STRETCH))
        self._area.takeWidget().deleteLater()
        self._area.setWidget(entries)
        entries.setAutoFillBackground(False)
        self.setFocusProxy(given[0].findChildren(Button)[0] if given else self.new)
        if had_focus:
            self.setFocus()

    def _file_card(self, path: Path, *, is_own: bool) -> Card:
        uses = dict(self._uses)
        try:
            name, about = self._words_for(path, is_own=is_own)
        except InputError as error:
            name, about, uses = path.name, [str(error)], {}
        if is_own:
            uses["Delete"] = self._delete
        actions = {
            "Edit a copy" if verb == "Edit" and not is_own else verb: partial(use, path)
            for verb, use in uses.items()
        }
        return self._card(name, about, str(path) if is_own else "", actions)

    def _words_for(self, path: Path, *, is_own: bool) -> tuple[str, list[str]]:
        if path in self._unread:
            return path.name, ["Reading…"]
        cover = cover_of(path)
        about = [counted(cover.steps, "step"), path.name if is_own else cover.summary]
        return cover.title.strip() or path.name, about

    def _handed_out_card(self, identity: str, record: LessonRecord) -> Card:
        done = list(record.done.values())
        about = [progress_in_words(done), *filter(None, [record.work.name])]
        actions: dict[str, Callable[[], object]] = {
            "Open" if all(done) else "Continue": partial(self._continue, identity),
            "Remove": partial(self._remove, identity, record.title),
        }
        return self._card(record.title, about, record.path, actions)

    def _card(
        self, name: str, about: list[str], tip: str, actions: Mapping[str, Callable[[], object]]
    ) -> Card:
        title, buttons = FittedLabel(16, bold=True), []
        title.setText(name)
        title.setToolTip(tooltip(tip) if tip else "")
        for verb, action in actions.items():
            buttons.append(Button(verb, partial(reporting, self, action), _ROLES.get(verb, "")))
            buttons[-1].setAccessibleName(f"{verb}: {name}")
        words_on_it = column(title, label(" · ".join(about), "muted", wrap=True), spacing=2)
        return Card(row(words_on_it, *buttons, margins=Card.MARGINS, shares=[1]))

    def _continue(self, identity: str) -> None:
        copy = self._handed_out.copy_of(identity)
        read_then(self, copy, lambda _: self._handed_out.read(identity), self.chosen.emit)

    def _remove(self, identity: str, title: str) -> None:
        def bring_back() -> None:
            self._handed_out.restore(identity, content)
            self.refresh()

        content = self._handed_out.remove(identity)
        self.refresh()
        text = f"“{title}” is off the list. Its answers are kept for when you open its file again."
        tell(self, Notice(text, "Undo", partial(reporting, self, bring_back), seconds=15))

    def _delete(self, path: Path) -> None:
        def bring_back() -> None:
            self._own.move(binned, to_bin=False)
            self.refresh()

        binned = self._own.move(path, to_bin=True)
        self.refresh()
        text = f"{path.name} was moved to {binned.parent}."
        tell(self, Notice(text, "Undo", partial(reporting, self, bring_back), seconds=15))
