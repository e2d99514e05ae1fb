"""Reads a student's file, and runs none of it."""

import re
from dataclasses import replace
from pathlib import Path

from bandit_engine.base import checks
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed, quoted
from bandit_engine.own.helpers import helper_sources
from bandit_engine.own.listing import policies_in
from bandit_engine.policies.own import OwnPolicy

LARGEST_SOURCE = 1_000_000
_TYPED = re.compile(r"(?P<file>.*\.py)(:(?P<choice>[^/\\]*))?", re.IGNORECASE | re.DOTALL)


def read_own_policy(path: Path | str, class_name: str | None = None) -> OwnPolicy:
    """Return the policy in a Python file, for `simulate` or a game.

    It reads the file at `path` and the modules beside it that it imports, and runs none of them.
    `class_name` says which of the file's policies plays, by default the last. An unreadable file
    raises an InputError.

    >>> from tempfile import TemporaryDirectory
    >>> source = '''class First:
    ...     def __init__(self, n_arms): pass
    ...     def select_arm(self): return 0
    ...     def update(self, arm, reward): pass
    ... '''
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "mine.py").write_text(source, "utf-8")
    ...     policy = read_own_policy(Path(folder, "mine.py"))
    >>> policy.label, policy.classes
    ('mine.py', ('First',))
    """
    path = checks.path(path)
    try:
        with path.expanduser().open("rb") as file:
            source = file.read(LARGEST_SOURCE + 1)
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", "No such file or directory")
        raise InputError(f"{path.name} cannot be opened: {reason}.") from None
    if not 0 < len(source) <= LARGEST_SOURCE:
        raise InputError(f"{path.name} must hold 1 to {LARGEST_SOURCE:,} bytes of Python.")
    resolved = path.expanduser().resolve()
    helpers = helper_sources(resolved, source)
    classes, usual = policies_in(source, helpers.values())
    own = OwnPolicy(path.name, source, resolved, tuple(helpers.items()), str(path), classes, usual)
    if class_name is None:
        return own
    if not checks.instance(class_name, str, "class_name").isidentifier():
        choices = f" Use {listed(classes, 'or')}." if classes else ""
        raise InputError(f"{quoted(class_name)} is not the name of a class.{choices}")
    return own.with_class(class_name)


def own_policy_as_typed(text: str) -> OwnPolicy | None:
    """From `FILE.py` or `FILE.py:class=NAME`. None if the text names no Python file."""
    if not (typed := _TYPED.fullmatch(text)):
        return None
    if typed["choice"] is None:
        return read_own_policy(text)
    key, _, name = typed["choice"].partition("=")
    if key.strip().lower() != "class":
        raise InputError(f"Write {quoted(text)} as FILE.py, or as FILE.py:class=NAME.")
    return replace(read_own_policy(typed["file"], name.strip()), typed_as=text)
