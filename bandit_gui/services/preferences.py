"""What the app remembers between launches. A bad settings file never stops a launch."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.files.documents import Format
from bandit_engine.files.keeping import SharedFile
from bandit_gui.services.panels import PanelId
from bandit_gui.widgets.look import ZOOMS

FORMAT = Format("bandit-arcade-settings", 1, "a file of settings", 200_000_000, json.loads)
_Zoom = Annotated[float, msgspec.Meta(ge=ZOOMS[0], le=ZOOMS[-1])]
_Document = dict[str, Any]


class PreferenceValues(msgspec.Struct, frozen=True):
    """Every preference, with its default. The fields are the keys of settings.json."""

    theme: str = "dark"
    zoom: _Zoom = 1.0
    motion: bool = True
    simple: bool = False  # Whether Play opens without its instruments. A newcomer's does.
    geometry: bytes = b""
    hidden_panels: tuple[str, ...] = ()
    hidden_projector_panels: tuple[str, ...] = (PanelId.SCOREBOARD.value,)
    recent_games: tuple[str, ...] = ()
    saved_in: str = ""  # The folder of the last save, where a crash may have left a draft.
    challenge_codes: tuple[str, ...] = ()
    own_machines: _Document | None = None  # A world's description, as it was typed.
    student: tuple[str, str] = ("", "")  # The name and number last handed in under.
    learn_place: tuple[str, str] = ("", "")  # The page and lesson, if Learn was last on show.
    shared_login: bool = False  # Whether several students use it, so that none is remembered.


# These follow changes made in other windows. For the rest, each window has its own values.
_SHARED = ("recent_games", "challenge_codes", "own_machines", "shared_login")


class _File(msgspec.Struct):
    document: _Document  # As it stands, with whatever a newer version has put in it.


class Preferences(SharedFile[_File]):
    """Reads and writes settings.json in `home`, the folder for all that the app stores.

    A change that cannot be stored raises nothing, since it is not worth interrupting a class for.
    """

    def __init__(self, home: Path) -> None:
        super().__init__(home / "settings.json", FORMAT, _File({}))
        self.home = home
        self._own = _readable(self._body.document)
        self.is_new = not self._body.document

    @property
    def values(self) -> PreferenceValues:
        self.refresh()
        latest = _readable(self._body.document)
        return msgspec.structs.replace(self._own, **{key: getattr(latest, key) for key in _SHARED})

    def stored_and_wanted(self) -> tuple[PreferenceValues, PreferenceValues]:
        """The values as they are on disk, and with the changes that could not be written."""
        return _readable(self._decode(self._stored).document), _readable(self._body.document)

    def change(self, **changes: object) -> None:
        self._own = msgspec.structs.replace(self._own, **changes)
        self._update(lambda document: document.update(msgspec.to_builtins(changes)))

    def put_first(self, field: str, entry: str, most: int | None = None) -> None:
        """Put `entry` first in a list that other windows add to as well, and cut it to `most`."""

        def change(document: _Document) -> None:
            stored = document.get(field, [])
            others = stored if isinstance(stored, list) else [stored]
            document[field] = [entry, *(other for other in others if other != entry)][:most]

        self._update(change)

    def _update(self, change: Callable[[_Document], object]) -> None:
        with suppress(InputError):
            self._save(lambda file: change(file.document))

    def _decode(self, content: bytes) -> _File:
        with suppress(ValueError, RecursionError):
            if isinstance(document := json.loads(content), dict):
                return _File(document)
        raise InputError("It holds no settings.")

    def _encode(self, body: _File) -> bytes:
        return json.dumps(body.document and FORMAT.header | body.document, indent=2).encode()


def _readable(document: _Document) -> PreferenceValues:
    """The valid preferences in a document. A bad value or list entry is skipped on its own."""
    good = {}
    for field in msgspec.structs.fields(PreferenceValues):
        value = document.get(field.name, field.default)
        if isinstance(value, list):
            value = [entry for entry in value if isinstance(entry, str)]
        with suppress(msgspec.ValidationError, ValueError, OverflowError):
            good[field.name] = msgspec.convert(value, field.type)
    return PreferenceValues(**good)
