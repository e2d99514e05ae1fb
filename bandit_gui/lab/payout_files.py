"""The Lab's packed payouts, each in a file that is written once and not at every edit."""

import time
from contextlib import suppress
from pathlib import Path

from bandit_engine.files.bulk import STAND_IN, Bulk
from bandit_engine.files.keeping import keep_bytes

_GRACE_SECONDS = 60  # Another window writes its data just before the file that names it.


class PayoutFiles:
    """The files of packed payouts that the Lab's autosave files refer to by name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, bulk: Bulk) -> None:
        for name, packed in bulk.items():
            with suppress(OSError):  # The write then says what is wrong.
                if (self._folder / name).exists():
                    continue
            keep_bytes(self._folder / name, packed.encode())

    def named_in(self, content: bytes) -> Bulk:
        """The payouts that an autosave file names. A missing one is left out.

        Its experiment is then refused as damaged.
        """
        paths = (self._folder / name for name in _names(content))
        return {p.name: p.read_text("ascii", errors="replace") for p in paths if p.exists()}

    def tidy(self) -> None:
        """Delete the payouts that no autosave file names, readable or not."""
        with suppress(OSError):
            kept = {path for path in self._folder.iterdir() if STAND_IN.fullmatch(path.name)}
            for lab in self._folder.glob("*.json*") if kept else ():
                kept -= {self._folder / name for name in _names(lab.read_bytes())}
            for path in kept:
                if time.time() - path.stat().st_mtime > _GRACE_SECONDS:
                    path.unlink()


def _names(content: bytes) -> set[str]:
    return set(STAND_IN.findall(content.decode(errors="replace")))
