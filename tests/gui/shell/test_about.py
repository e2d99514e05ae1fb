import sys
import tomllib
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PySide6.QtCore import qVersion
from PySide6.QtGui import QAction, QDesktopServices, QGuiApplication

from bandit_engine import __version__
from bandit_gui.services.credits import all_credits
from bandit_gui.shell.about import AboutDialog
from bandit_gui.shell.mac_menu import add_to_application_menu

ROOT = Path(__file__).parents[3]


def needed(dependencies):
    for each in map(Requirement, dependencies):
        if not each.marker or each.marker.evaluate({"extra": ""}):
            yield canonicalize_name(each.name)
            yield from needed(metadata.requires(each.name) or [])


def test_every_library_that_the_app_needs_has_its_credit():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    libraries = all_credits().libraries
    assert {canonicalize_name(each.name) for each in libraries} == {
        *needed(project["dependencies"])
    }
    for each in libraries:
        assert find_spec(each.module or each.name)
        stated = metadata.metadata(each.name).get("License-Expression")
        assert stated is None or each.licence in stated


def test_about_shows_the_version_and_the_licences_and_copies_the_facts(launch, tmp_path):
    user = launch()
    user.command("About Bandit Arcade")
    assert f"Version {__version__}" in user.all_words(user.dialog)
    page = user.dialog.licences.toPlainText()
    for words in ("MIT licence", "Inter", "STIX Two Math", "OFL-1.1", "Lesser General Public"):
        assert words in page
    assert f"Qt {qVersion()}" in page and f"NumPy {np.__version__}" in page
    assert "unknown" not in page
    assert (ROOT / "LICENSE").read_text().splitlines()[2].removeprefix("Copyright (c)") in page
    logo = user.dialog.grab().toImage()
    assert "#a3283a" in {logo.pixelColor(x, 30).name() for x in range(120)}
    user.click("Copy system facts")
    copied = QGuiApplication.clipboard().text()
    assert __version__ in copied and f"SciPy {metadata.version('scipy')}" in copied


def test_about_leads_to_the_log_or_says_where_it_belongs(launch, monkeypatch):
    opened, user = [], launch()
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    log = user.window.settings.home / "logs/log.txt"
    user.command("About Bandit Arcade")
    user.click("Show the log")
    assert "There is no log" in user.dialog.text()
    assert str(log) in user.dialog.text() and not opened
    user.press("Esc")
    log.parent.mkdir(parents=True)
    log.touch()
    user.click("Show the log")
    assert [Path(url.toLocalFile()) for url in opened] == [log.parent]


def test_the_standalone_app_leads_to_its_notices(launch, monkeypatch, tmp_path):
    user = launch()
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    for program, notices in [("A/A.exe", "A"), ("Contents/MacOS/A", "Contents/Resources")]:
        monkeypatch.setattr(sys, "executable", str(tmp_path / program))
        page = AboutDialog(user.window, tmp_path).licences.toHtml()
        assert f'{notices}/third-party-licences"' in page


def test_on_macos_about_is_in_the_application_menu(launch):
    user = launch()
    add_to_application_menu(user.window, user.window.menu_button.about)
    actions = user.window.menuBar().findChildren(QAction)
    [about] = [each for each in actions if each.menuRole() == QAction.MenuRole.AboutRole]
    about.trigger()
    assert isinstance(user.dialog, AboutDialog)
