"""Facts about the app and the computer. None is a name, a path or any other text of the user's."""

import platform
import sys

import numpy as np
from PySide6.QtCore import QLocale, QSysInfo, qVersion
from PySide6.QtGui import QGuiApplication

from bandit_engine.base.version import NAME_AND_VERSION


def app_and_system() -> str:
    """One line, which needs no window and loads nothing."""
    build = " (standalone)" if getattr(sys, "frozen", False) else ""
    return (
        f"{NAME_AND_VERSION}{build} on {QSysInfo.prettyProductName()}, "
        f"{QSysInfo.currentCpuArchitecture()}, with Python {platform.python_version()}, "
        f"Qt {qVersion()} and NumPy {np.__version__}"
    )


def display_facts() -> str:
    screens = ", ".join(
        f"{screen.size().width()} × {screen.size().height()} at {screen.devicePixelRatio():.0%}"
        for screen in QGuiApplication.screens()
    )
    return f"Display: {QGuiApplication.platformName()}, {screens}; locale {QLocale.system().name()}"


def system_facts() -> str:
    from bandit_gui.services.credits import all_credits, version_of  # Too slow for a launch.

    libraries = ", ".join(f"{each.name} {version_of(each)}" for each in all_credits().libraries)
    return f"{app_and_system()}\n{display_facts()}\nLibraries: {libraries}"
