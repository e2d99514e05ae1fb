"""Writing a file so that a failure leaves the old one whole."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from bandit_engine.base.errors import InputError


def write_atomically(path: Path, content: bytes) -> None:
    """The content goes to a draft beside the file, which then takes the file's place."""
    target = path.resolve()
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(f"{path} cannot be saved: it is read-only, or not a file.")
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path} cannot be saved: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
