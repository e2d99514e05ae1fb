"""The box that tells of an unexpected error, with a report to copy."""

from contextlib import suppress

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit

from bandit_gui.shell.facts import system_facts
from bandit_gui.shell.main_window import MainWindow
from bandit_gui.shell.safe_traceback import safe_summary, safe_traceback
from bandit_gui.shell.support_buttons import copy_button, log_button
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import boxed, row
from bandit_gui.widgets.look import look

_REASSURANCE = "Bandit Arcade met an unexpected error. Your game is kept."
_ADVICE = "To get help, send this report with a line on what you did. It has no names or folders."


class ErrorBox(Dialog):
    """Shows all that it would copy."""

    def __init__(self, window: MainWindow, error: BaseException) -> None:
        super().__init__(window, "Something went wrong")
        parts = [safe_summary(error)]
        with suppress(Exception):  # The error may have left the game in pieces.
            parts.append(window_facts(window))
        parts += f"Traceback:\n{safe_traceback(error)}", system_facts()
        self.report = QPlainTextEdit("\n\n".join(parts), readOnly=True)
        self.report.setAccessibleName("Report")
        self.report.setTabChangesFocus(True)
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.report.setStyleSheet(f'QPlainTextEdit {{ font-family: "{family}"; }}')
        copy = copy_button("Copy the report", self.report.toPlainText)
        self.set_body(
            label(_REASSURANCE, "lead", wrap=True),
            label(_ADVICE, "muted", wrap=True),
            self.report,
            shares=(0, 0, 1),
            note=boxed(row(copy, log_button(window.settings.home))),
        )
        self.fit(680, 440)
        self.confirm.setFocus()


def window_facts(window: MainWindow) -> str:
    """What helps to reproduce an error. Classes stand for things, whose titles are the user's."""
    snapshot = window.play.controller.snapshot
    agents = ", ".join(type(agent).__name__ for agent in snapshot.agents) or "none"
    game = (
        f"{snapshot.mode}, {len(snapshot.names)} machines, {type(snapshot.payout).__name__}, "
        f"round {snapshot.round} of {snapshot.rounds}"
    )
    if setup := window.play.controller.known_setup:  # A duel's seed would give its means away.
        game += f", {type(setup.world).__name__}, seed {setup.seed}"
    return (
        f"Window: {type(window.current).__name__}, {window.width()} × {window.height()}, "
        f"{look().theme_name} theme, zoom {look().zoom:.0%}\nGame: {game}; agents: {agents}"
    )
