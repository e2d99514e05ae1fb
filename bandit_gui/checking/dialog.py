"""Check my policy: one file against one rule, again whenever the file is saved."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.checking.judging import check_policy
from bandit_engine.checking.names import rule_named_by
from bandit_engine.checking.rules import offered_values
from bandit_engine.checking.verdicts import Check
from bandit_engine.own.questions import has_open_question, questions_about
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.processes.tracking import report
from bandit_gui.checking.rule_picker import RulePicker
from bandit_gui.checking.verdict_view import VerdictView
from bandit_gui.services.background import Background
from bandit_gui.services.file_watcher import FileWatcher
from bandit_gui.services.own_policies import POLICY_FILES, OwnPolicies
from bandit_gui.widgets.buttons import Button, presses_enter
from bandit_gui.widgets.canvas import elided
from bandit_gui.widgets.dialogs import Dialog, keep_on_screen
from bandit_gui.widgets.fields import Complaint, combo
from bandit_gui.widgets.files import ask_to_open, remember_folder
from bandit_gui.widgets.labels import label, literal, tooltip
from bandit_gui.widgets.layouts import STRETCH, boxed, column, keep_room, main_window_of, row
from bandit_gui.widgets.reflow import FromTheTop, Stacking, Wrapping

_WELCOME = (
    "Does your code follow the rule?",
    "Choose your .py file or notebook, or drop it here. The check runs its code, and compares each "
    "of its choices with the rule's. If they differ, you get a hint.",
)
_PAUSE_MS = 400  # After a key or a drag, so that only the last value is checked.


class CheckDialog(Dialog):
    """Stays open beside the student's editor. `shown` is the check on show, if it is up to date."""

    checked = Signal(Check)
    round_asked = Signal(Check)

    def __init__(self, parent: QWidget, background: Background, policies: OwnPolicies) -> None:
        super().__init__(parent, "Check my policy")
        self._background, self._policies = background, policies
        self.path: Path | None = None
        self.shown: Check | None = None
        self._policy: OwnPolicy | None = None
        self._has_run = False
        self._rule_came_first = False  # Then it goes before the one that a file suggests.
        self._watcher = FileWatcher(self)
        self._watcher.saved.connect(self._check_saved)
        self._watcher.gone.connect(self._check_saved)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.check)
        self.setAcceptDrops(True)
        self._build()
        self._show_nothing(*_WELCOME)
        self._show_file()

    def offer(self, path: Path) -> None:
        """Show a file with the rule that it was last checked against. None of it runs yet."""
        self.path, self._policy, self._has_run = path.resolve(), None, False
        if not (rule := self._policies.rule_for(self.path)):
            with suppress(InputError):  # The check says what is wrong.
                self._follow_name(self._policies.read(self.path))
        elif not self._rule_came_first:
            self.rule.set_rule(rule)
        self._show_nothing("Ready to check", f"Press Check to run {path.name}.")
        self._show_file()

    def set_rule(self, rule: Policy) -> None:
        self._rule_came_first = True
        self.rule.set_rule(rule)

    def check_file(self, path: Path) -> None:
        """Check a file that the student has just picked, so it may ask about it."""
        self._rule_came_first &= not self._has_run
        self.offer(path)
        self.check()
        if self._policy and not self._policy.needs_class and has_open_question(self._policy):
            self._ask_about_file()

    def check(self) -> None:
        """Read the file and check it. It opens no window: the student may be in their editor."""
        self._pause.stop()
        self._background.cancel(self)
        try:
            rule = self.rule.value()
        except Complaint:
            self.rule.unfold.setChecked(True)
            self._show_nothing("Mend the rule's parameters first")
            return
        if not self.path:
            self._show_nothing(*_WELCOME)
        elif policy := self._read(self.path, rule):
            self.shown = None
            if self.verdict.isHidden():
                self._show_nothing(f"Checking {policy.label}…")
            self._show_state("Checking…", busy=True)
            work = partial(check_policy, rule, policy, progress=report)
            self._background.submit(self, work, self._show_check, self._show_trouble)

    def done(self, result: int) -> None:
        self._pause.stop()
        self._watcher.blockSignals(True)
        self._background.cancel(self)
        super().done(result)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        before = self.size()
        handled = super().eventFilter(watched, event)
        if self.size() != before:  # A long table must not push the buttons off the screen.
            self.setAttribute(Qt.WidgetAttribute.WA_Moved)
            keep_on_screen(self)
        return handled

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if presses_enter(event):  # As after typing a parameter, which must not close the window.
            self.check()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        remember_folder(self, path)
        self.check_file(path)

    def _build(self) -> None:
        self.file = Button("", self._ask_for_file)
        self.file.setAccessibleName("Choose a file…")
        self.template = Button("Start from a template…", self._ask_for_template, "quiet")
        self.classes = combo("Class to check", ())
        self.classes.setPlaceholderText("Which class?")
        self.classes.setMinimumContentsLength(9)
        self.classes.activated.connect(self._pick_class)
        self.values = Button("Values…", self._ask_about_file, "quiet", "Its methods and values")
        self.rule = RulePicker()
        self.rule.edited.connect(self._take_rule)
        self.rule.kinds.activated.connect(lambda: self.check())
        self._progress = QProgressBar(maximum=0, textVisible=False)
        self._progress.setAccessibleName("Checking")
        keep_room(self._progress)
        self.verdict = VerdictView()
        self._headline = label(role="title", wrap=True, centred=True)
        self._words = label(role="body", wrap=True, centred=True)
        self._headline.setMinimumWidth(1)
        self._blank = QFrame()  # Stands in for a verdict.
        self._blank.setObjectName("well")
        self._blank.setLayout(
            column(STRETCH, self._headline, self._words, STRETCH, margins=(48, 16, 48, 16))
        )
        self.status = label(role="muted")
        self.again, self.stop = Button("Check", self.check), Button("Stop", self._stop)
        self.play = Button("Open in Play", lambda: self.round_asked.emit(self.shown), "primary")
        self.confirm.setProperty("role", "")
        self._buttons[:0] = self.stop, self.again, self.play
        picks = Wrapping(self.file, self.classes, self.values, self.template, STRETCH)
        file = boxed(FromTheTop(label("Your file", "muted"), picks, spacing=3))
        choices = Stacking(file, self.rule, spacing=16, shares=(6, 5))
        top = column(choices, row(self._progress), spacing=8)
        self.set_body(top, self.verdict, self._blank, shares=(0, 1, 1), note=self.status)
        self.fit(720, 600)
        # A large window has room for a whole verdict, with no scrolling.
        window = main_window_of(self).size()
        self.resize(self.size().expandedTo(QSize(window.width() // 2, window.height() * 3 // 4)))

    def _read(self, path: Path, rule: Policy) -> OwnPolicy | None:
        """The policy, if it is ready to be checked. Otherwise the view says why not."""
        self._has_run = True
        try:
            policy = self._policy = offered_values(rule, self._policies.read(path))
        except InputError as error:
            self._policy = None
            self._watcher.watch(path, ())
            self._show_trouble(str(error))
            self._show_file()
            return None
        self._watcher.watch(path, dict(policy.helpers))
        self._policies.remember(policy, rule=rule)
        self._show_file()
        if policy.needs_class:
            text = f"Pick the one to check against {rule.label} from the list above."
            self._show_nothing(f"{path.name} holds {len(policy.classes)} policies", text)
            self.classes.setFocus()
        elif has_open_question(policy):
            self._show_nothing(f"{policy.label} leaves a choice", "Press “Values…” to make it.")
        else:
            return policy
        return None

    def _check_saved(self, path: Path) -> None:
        if path == self.path and self._has_run:
            self.check()

    def _take_rule(self) -> None:
        self._rule_came_first = not self._has_run
        self._pause.start()

    def _follow_name(self, policy: OwnPolicy) -> None:
        """Against UCB1, a wrong Thompson would get hints that lead it astray."""
        if not self._rule_came_first and (name := rule_named_by(policy)):
            self.rule.show_kind(name)

    def _stop(self) -> None:
        self._background.cancel(self)
        self._show_nothing("The check was stopped", "Press Check, or save the file, to try again.")

    def _ask_for_file(self) -> None:
        ask_to_open(self, "Choose a policy to check", POLICY_FILES, self.check_file)

    def _ask_for_template(self) -> None:
        self._policies.ask_for_new(self, self.check_file)

    def _ask_about_file(self) -> None:
        if self._policy:
            self._policies.ask_about(self._policy, lambda _: self.check(), self, "Check")

    def _pick_class(self) -> None:
        policy, name = self._policy, self.classes.currentText()
        if policy and name != policy.class_name:
            self._policies.remember(policy, settings=f"class={name}")
            self._follow_name(policy.with_class(name))
            self.check()

    def _show_file(self) -> None:
        policy, path = self._policy, self.path
        self.file.setText(
            literal(elided(path.name, 170, 13, bold=True)) + "  ▾" if path else "Choose a file…"
        )
        self.file.setToolTip(tooltip(f"{path}\nClick to choose another file." if path else ""))
        self.file.setProperty("role", "" if path else "primary")
        self.file.style().polish(self.file)
        self.template.setVisible(not path)
        self.values.setVisible(bool(policy and questions_about(policy)))
        names = policy.classes if policy else ()
        self.classes.clear()
        self.classes.addItems(names)
        self.classes.setCurrentIndex(self.classes.findText(policy.class_name if policy else ""))
        self.classes.setVisible(len(names) > 1)

    def _show_check(self, check: Check) -> None:
        self.shown = check
        self.verdict.show_check(check)
        self._show_verdict(True)
        self._show_state(f"Checked at {time.strftime('%H:%M:%S')}. Saving checks it again.")
        self.checked.emit(check)

    def _show_trouble(self, message: str) -> None:
        self.shown = None
        self.verdict.show_trouble(message)
        self._show_verdict(True)
        self._show_state()

    def _show_nothing(self, headline: str, text: str = "") -> None:
        self._background.cancel(self)
        self.shown = None
        self._headline.setText(headline)
        self._words.setText(text)
        self._show_verdict(False)
        self._show_state()

    def _show_verdict(self, has_one: bool) -> None:
        (self._blank if has_one else self.verdict).hide()
        (self.verdict if has_one else self._blank).show()

    def _show_state(self, status: str = "", *, busy: bool = False) -> None:
        self.status.setText(status)
        focused = self.focusWidget()
        self._progress.setVisible(busy)
        # The last hint stays in place, but greyed, so that the window does not jump at each save.
        self.verdict.setEnabled(not busy)
        self.stop.setVisible(busy)
        self.again.setVisible(bool(self.path) and not busy and not self.shown)
        self.play.setVisible(bool(self.shown and self.shown.difference))
        if focused and (focused.isHidden() or not focused.isEnabled()):
            self.rule.kinds.setFocus()  # Qt would move on to Close, and Enter would press it.
