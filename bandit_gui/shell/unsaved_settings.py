"""What is worth asking about among the settings that the disk has refused."""

from functools import partial

from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_gui.services.preferences import Preferences
from bandit_gui.services.unsaved import UnsavedWork, why_not_kept
from bandit_gui.widgets.files import ask_to_save

# The app notes the others by itself, so nobody would miss them.
_CHOSEN = {
    "theme": "the theme",
    "zoom": "the zoom",
    "motion": "motion",
    "hidden_panels": "the panels",
    "hidden_projector_panels": "the projector's panels",
    "own_machines": "the machines that you typed",
}


def keep_settings(window: QWidget, settings: Preferences) -> list[UnsavedWork]:
    """Write the settings. If the disk refuses, return what the user would miss."""
    try:
        settings.keep()
    except InputError as error:
        return _refused(window, settings, why_not_kept(error))
    return []


def _refused(window: QWidget, settings: Preferences, why: str) -> list[UnsavedWork]:
    (stored, wanted), work = settings.stored_and_wanted(), []
    if codes := [code for code in wanted.challenge_codes if code not in stored.challenge_codes]:
        name = f"Your challenge {'codes' if len(codes) > 1 else 'code'}: {', '.join(codes)}"
        content = "".join(f"{code}\n" for code in codes).encode
        save = partial(ask_to_save, window, "Save the codes", "challenge-codes.txt", content)
        work.append(UnsavedWork(name, why, save))
    if changed := [_CHOSEN[key] for key in _CHOSEN if getattr(stored, key) != getattr(wanted, key)]:
        work.append(UnsavedWork(f"Your settings: {', '.join(changed)}", why))
    return work
