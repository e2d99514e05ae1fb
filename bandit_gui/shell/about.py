"""The About box: the version, and whose work the app is built on."""

import platform
import sys
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtGui import QDesktopServices, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QTextBrowser, QWidget

from bandit_engine.base.resources import RESOURCES
from bandit_engine.base.version import __version__
from bandit_gui.services.credits import Credit, all_credits, version_of
from bandit_gui.shell.facts import system_facts
from bandit_gui.shell.support_buttons import copy_button, log_button
from bandit_gui.widgets.canvas import design_area, painting
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, column, row
from bandit_gui.widgets.look import scaled, theme

_MOTTO = "Learn multi-armed bandits by playing them."
_OURS = "© 2026 The Bandit Arcade contributors. Free to use, change and share under the {} licence."
_PYTHON = Credit("Python", "The language", "PSF-2.0")
_TOOLKIT = Credit("Qt", "The window", "LGPL-3.0-only")


class AboutDialog(Dialog):
    """The version and the licences, with the way to the log and to the system's facts."""

    def __init__(self, window: QWidget, home: Path) -> None:
        super().__init__(window, "Bandit Arcade")
        self._title.hide()
        version = label(f"Version {__version__}", "brand")
        words = label("Bandit Arcade", "hero"), version, label(_MOTTO, "body", wrap=True)
        heading = row(
            _Logo(), column(STRETCH, *words, STRETCH, spacing=2), spacing=18, shares=(0, 1)
        )
        self.licences = QTextBrowser(openLinks=False)
        self.licences.setAccessibleName("Licences")
        # Tab would otherwise stop at each of thirty links.
        self.licences.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse
            | Qt.TextInteractionFlag.LinksAccessibleByMouse
        )
        self.licences.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.licences.anchorClicked.connect(QDesktopServices.openUrl)
        self.licences.setHtml(_page())
        buttons = row(copy_button("Copy system facts", system_facts), log_button(home))
        self.set_body(heading, self.licences, shares=(0, 1), note=boxed(buttons))
        self.fit(760, 600)
        self.confirm.setFocus()


class _Logo(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(scaled(96), scaled(96))
        self._picture = QSvgRenderer(str(RESOURCES / "icons/app.svg"))

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            self._picture.render(painter, design_area(self))


def _page() -> str:
    listed = all_credits()
    libraries = [(_PYTHON, platform.python_version()), (_TOOLKIT, qVersion())]
    libraries += [(each, version_of(each)) for each in listed.libraries]
    return (
        f"<p>{_OURS.format(_linked('MIT'))}</p>"
        f"<p style='color: {theme().muted}'>{listed.qt_notice} {_where_the_texts_are()}</p>"
        f"<table width='100%' cellspacing='0' cellpadding='{scaled(3)}'>"
        f"{_rows('Fonts', ((font, '') for font in listed.fonts))}"
        f"{_rows('Libraries', libraries)}</table>"
    )


def _where_the_texts_are() -> str:
    if not getattr(sys, "frozen", False):
        return "A licence’s name leads to its text. Libraries may hold parts under other licences."
    beside = Path(sys.executable).parent
    folder = beside.with_name("Resources") if beside.name == "MacOS" else beside
    url = QUrl.fromLocalFile(folder / "third-party-licences").toEncoded().toStdString()
    return f"Every notice is in {_link('third-party-licences', url)}, with the LGPL and the GPL."


def _rows(title: str, versions: Iterable[tuple[Credit, str]]) -> str:
    line, muted = f"border-top: 1px solid {theme().grid}", f"color: {theme().muted}"
    rows = "".join(
        f"<tr><td style='{line}'>{each.name} <span style='{muted}'>{version}</span></td>"
        f"<td style='{line}; {muted}; padding-left: {scaled(14)}px'>{each.job}</td>"
        f"<td style='{line}' align='right'>{_linked(each.licence)}</td></tr>"
        for each, version in versions
    )
    return f"<tr><td colspan='3' style='padding-top: {scaled(14)}px'><b>{title}</b></td></tr>{rows}"


def _linked(licences: str) -> str:
    return ", ".join(
        _link(name.removesuffix("-only"), f"https://spdx.org/licenses/{name}.html")
        for name in licences.split(" AND ")
    )


def _link(text: str, url: str) -> str:
    return f'<a href="{url}" style="color: {theme().gold}; text-decoration: none">{text}</a>'
