"""What the app remembers between launches. Nothing here can stop one."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from bandit_engine.errors import InputError
from bandit_engine.saving import write_atomically

ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0)
_VERSION = 1
_Zoom = Annotated[float, msgspec.Meta(ge=ZOOMS[0], le=ZOOMS[-1])]


class Values(msgspec.Struct, frozen=True):
    format: str = "bandit-arcade-settings"
    version: int = _VERSION
    theme: str = "dark"
    zoom: _Zoom = 1.0
    motion: bool = True
    geometry: bytes = b""
    hidden_panels: tuple[str, ...] = ()
    hidden_projector_panels: tuple[str, ...] = ("Scoreboard",)
    recent_games: tuple[str, ...] = ()
    challenge_codes: tuple[str, ...] = ()


class Settings:
    """`home` is the folder for settings, progress and kept games."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self._path = home / "settings.json"
        self.values = self._read() or Values()

    def change(self, **changes: object) -> None:
        """On top of what the file holds now, which another window may have changed."""
        self.values = msgspec.structs.replace(self.values, **changes)
        stored = msgspec.structs.replace(self._read() or self.values, **changes)
        # A preference that cannot be stored is not worth interrupting a class for.
        with suppress(OSError, InputError):
            self.home.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path, msgspec.json.format(msgspec.json.encode(stored)))

    def _read(self) -> Values | None:
        try:
            return msgspec.json.decode(self._path.read_text("utf-8-sig"), type=Values)
        except (OSError, ValueError, RecursionError, msgspec.MsgspecError):
            return None
