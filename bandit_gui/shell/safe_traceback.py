"""A traceback that is safe to share.

Nobody can list the ways to write a path or a name, so nothing is searched for and struck out. The
text is built up from the program's own words instead: the names of its modules, its lines of code,
and those parts of a message that are found in that code or in `_COMMON_WORDS`.
"""

import errno
import linecache
import re
import sys
import traceback
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FrameType

from bandit_gui.services.credits import all_credits

_OMITTED = "…"
_MOST_CALLS = 40
_MOST_ERRORS = 8
_LONGEST_MESSAGE = 500
# Python, NumPy and Qt raise most errors from C, whose texts cannot be looked up. None is a name.
_COMMON_WORDS = """
    a access allocate already ambiguous an and any are arg argument arguments array arrays
    assignment at attribute axis base be between bounds broadcast but by byte C++ call callable
    called can can't cannot changed character closed codec concatenate convert could decode defined
    deleted depth dictionary dimension dimensional dimensions division domain during element empty
    encode enough error exceeded exist expected failed file float for found from function given got
    has in index indices infinity input instances int integer integers Internal invalid is it
    iterable iteration keyword large libshiboken list literal local many math maximum memory missing
    modulo module more multiple must name named NaN negative no No not object of on one only open
    operand operands operation or out pop position positional range read read-only recursion
    required sequence shape shapes size slices str string subscriptable support supported takes than
    the The to together too truth tuple type type(s) types Unable unexpected unhashable unpack
    unsupported value values variable was were where while with write wrong zero + - * ** // '<' '>'
    '<=' '>='
"""
_SMALL_NUMBERS = re.compile(r"\(?-?\d{1,3}(,\d{1,3})*,?\)?")  # A longer one may be a student's.
_NAME_IN_CODE = re.compile(r"'([\w.]+)'|\(([\w.]+)\)|([\w.]+)\(\)")


def safe_traceback(error: BaseException) -> str:
    """The error and those that led to it, the earliest first."""
    return "\n\nWhich led to:\n".join(map(_described, reversed(_chain(error))))


def safe_summary(error: BaseException) -> str:
    """A traceback's last line: the error's class, and as much of its message as is safe."""
    kind = next(each for each in type(error).__mro__ if _is_public(each.__module__))
    message = _safe_message(error)
    return f"{kind.__name__}: {message}" if message else kind.__name__


def _chain(error: BaseException) -> list[BaseException]:
    chain = [error]
    for each in chain:
        earlier = [each.__cause__ if each.__suppress_context__ else each.__context__]
        earlier += each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        chain += [one for one in earlier if one is not None and one not in chain]
        del chain[_MOST_ERRORS:]
    return chain


def _described(error: BaseException) -> str:
    calls = [_call(frame, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if len(calls) > _MOST_CALLS:
        calls[_MOST_CALLS // 2 : -_MOST_CALLS // 2] = [f"  {_OMITTED}"]
    return "\n".join([*calls, safe_summary(error)])


def _call(frame: FrameType, line: int) -> str:
    if not _runs_public_code(frame):
        return "  (code that is no part of the app)"
    place = f"  {frame.f_globals['__name__']}, line {line}, in {frame.f_code.co_qualname}"
    # The standalone app has no source. Its relative names could match a file of the user's.
    file = frame.f_code.co_filename
    source = linecache.getline(file, line or 0).strip() if Path(file).is_absolute() else ""
    return f"{place}\n    {source}" if source else place


@cache
def _public_packages() -> set[str]:
    libraries = (each.module or each.name for each in all_credits().libraries)
    return {"bandit_engine", "bandit_gui", *libraries, *sys.stdlib_module_names} - {"__main__"}


def _is_public(module: object) -> bool:
    return isinstance(module, str) and module.partition(".")[0] in _public_packages()


def _runs_public_code(frame: FrameType) -> bool:
    """Code that `exec` made may hold anything, so it must also be from its module's own file."""
    module = frame.f_globals.get("__name__", "")
    file = "." + re.sub(r"[\\/]", ".", frame.f_code.co_filename)
    ends = f".{module}.py", f".{module}.__init__.py", f".<frozen {module}>"
    return _is_public(module) and file.endswith(ends)


def _safe_message(error: BaseException) -> str:
    if (
        isinstance(error, OSError)
        and isinstance(error.errno, int)
        and error.errno in errno.errorcode
    ):
        return errno.errorcode[error.errno]
    try:
        message = str(error)[:_LONGEST_MESSAGE]
    except Exception:
        return _OMITTED
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    texts = {text for frame in frames if _runs_public_code(frame) for text in _texts(frame.f_code)}
    phrases = sorted((text.strip() for text in texts if " " in text.strip()), key=len, reverse=True)
    names = {text for text in texts if text.isidentifier()} | _class_names()
    # Single words count only up to the first unknown one, after which they may be a folder's.
    parts: list[str] = []
    for part in re.findall("|".join([*map(re.escape, phrases), r"\S+"]), message):
        if part in phrases or (_OMITTED not in parts and _is_own_word(part, names)):
            parts.append(part)
        elif parts[-1:] != [_OMITTED]:
            parts.append(_OMITTED)
    return " ".join(parts)


def _is_own_word(word: str, names: set[str]) -> bool:
    word = word.rstrip(".,:;")
    if name := _NAME_IN_CODE.fullmatch(word):
        return names.issuperset(name[name.lastindex or 0].split("."))
    is_common = not {word, word.strip("()")}.isdisjoint(_COMMON_WORDS.split())
    return is_common or bool(_SMALL_NUMBERS.fullmatch(word))


def _texts(code: CodeType) -> Iterator[str]:
    """The names and the literal strings in a function."""
    yield from (*code.co_names, *code.co_varnames, *code.co_qualname.split("."))
    yield from (each for each in code.co_consts if isinstance(each, str))


def _class_names() -> set[str]:
    """Of the public classes that are loaded, and of their modules."""
    classes: set[type] = set()
    new: set[type] = {object}
    while new:
        classes |= new
        new = set().union(*map(type.__subclasses__, new)) - classes
    public = (each for each in classes if _is_public(getattr(each, "__module__", "")))
    return {name for each in public for name in (each.__name__, *each.__module__.split("."))}
