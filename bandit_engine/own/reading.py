"""Reads a student's file, and runs none of it."""

import re
from dataclasses import replace
from pathlib import Path

from bandit_engine.base import checks
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed, quoted
from bandit_engine.own import notebooks
from bandit_engine.own.helpers import helper_sources
from bandit_engine.own.listing import policies_in
from bandit_engine.own.values import parse_values
from bandit_engine.policies.own import OwnPolicy

LARGEST_SOURCE = 1_000_000
LARGEST_NOTEBOOK = 50_000_000  # With its pictures.
SUFFIXES = (".py", notebooks.SUFFIX)
_TYPED = re.compile(r"(?P<file>.*\.(py|ipynb))(:(?P<settings>.*))?", re.IGNORECASE | re.DOTALL)


def read_own_policy(path: Path | str, class_name: str | None = None) -> OwnPolicy:
    """Return the policy in a Python file or a notebook, for `simulate` or a game.

    It reads the file at `path` and the modules beside it that it imports, and runs none of them.
    `class_name` says which of the file's policies plays. The policy's `with_values` gives values
    to its parameters. An unreadable file raises an InputError.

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
    path, typed = checks.path(path), str(Path(path))
    is_notebook = path.suffix.lower() == notebooks.SUFFIX
    source = _source(path, is_notebook)
    resolved = path.resolve()
    helpers = helper_sources(resolved, source)
    classes, usual = policies_in(source, helpers.values())
    if is_notebook and len(classes) > 1:
        usual = ""  # A notebook's last cell is as often an experiment as the answer.
    own = OwnPolicy(path.name, source, resolved, tuple(helpers.items()), typed, classes, usual)
    if class_name is None:
        return own
    if not checks.instance(class_name, str, "class_name").isidentifier():
        choices = f" Use {listed(classes, 'or')}." if classes else ""
        raise InputError(f"{quoted(class_name)} is not the name of a class.{choices}")
    return own.with_class(class_name)


def own_policy_as_typed(text: str) -> OwnPolicy | None:
    """From `FILE.py` or `FILE.py:class=NAME,epsilon=0.1`. None if the text names no such file."""
    if not (typed := _TYPED.fullmatch(text)):
        return None
    if typed["settings"] is None:
        return read_own_policy(text)
    values = parse_values(typed["settings"])
    name = values.pop("class", None)
    own = read_own_policy(typed["file"], None if name is None else str(name))
    return replace(own.with_values(values), typed_as=text)


def _source(path: Path, is_notebook: bool) -> bytes:
    try:
        with path.open("rb") as file:
            source = file.read((LARGEST_NOTEBOOK if is_notebook else LARGEST_SOURCE) + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", "No such file or directory")
        raise InputError(f"{path.name} cannot be opened: {reason}.") from None
    if len(source) > LARGEST_NOTEBOOK:
        raise InputError(f"{path.name} is over {LARGEST_NOTEBOOK // 10**6} MB. Clear its outputs.")
    if is_notebook or re.match(rb'\s*{\s*"(cells|nbformat)"', source):  # Renamed to end in .py.
        source = notebooks.notebook_source(source, path.name, LARGEST_SOURCE)
    elif 0 < len(source) <= LARGEST_SOURCE:
        source = notebooks.without_magics(source)  # Colab leaves them in a download.
    else:
        raise InputError(f"{path.name} must hold 1 to {LARGEST_SOURCE:,} bytes of Python.")
    return source
