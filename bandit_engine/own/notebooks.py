"""A Jupyter notebook as one Python source, whose lines can be traced back to their cells."""

import ast
import json
import re
import warnings
from codecs import BOM_UTF8
from textwrap import dedent

from bandit_engine.base.errors import InputError
from bandit_engine.own import names

SUFFIX = ".ipynb"
_CELL = "#␞ cell ".encode()
_SET_ASIDE = "#␞|".encode()  # Before a line of a cell that is not valid Python.
_MAGIC = re.compile(
    rb"([ \t]*)(?:%time[ \t]+(.*)|[%!?].*|[\w, ]+=[ \t]*[%!].*|[\w.]+\?+\s*|(?:pip|conda|cd|ls) .*)"
)
_RUNS_ITS_BODY = re.compile(r"%%(time|capture|prun|(?:writefile|file)(?: -a)? +(\w+)\.py)\b")
_DEFINED = re.compile(rb"^(?:def +([A-Za-z_]\w*)|([A-Za-z_]\w*) *=(?!=))", re.MULTILINE)
_CLASS = re.compile(rb"^class +([A-Za-z_]\w*)(.*(?:\n(?![A-Za-z_]).*)*)", re.MULTILINE)
_MOST_MAGICS = 200


def notebook_source(content: bytes, file_name: str, most_code: int) -> bytes:
    """The code cells, in order. Cells of every kind count towards their numbers."""
    try:
        notebook = json.loads(content)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        texts = {
            number: "".join(cell.get("source") or cell.get("input") or "")
            for number, cell in enumerate(cells, start=1)
            if cell["cell_type"] == "code"
        }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(
            f"{file_name} is not a notebook, or is damaged. Save it again from Jupyter or Colab."
        ) from None
    if not any(map(str.strip, texts.values())):
        raise InputError(f"{file_name} has no code in it. Has it been saved?")
    if sum(map(len, texts.values())) > most_code:
        raise InputError(f"{file_name} has more than {most_code:,} bytes of code.")
    written = {
        found[2] for text in texts.values() if (found := _RUNS_ITS_BODY.match(text.lstrip()))
    }
    lines: list[bytes] = []
    for number, text in texts.items():
        lines += _cell(number, _python_in(text, written - {None}), len(lines))
    return b"\n".join(lines) + b"\n"


def without_magics(source: bytes) -> bytes:
    """The source with `pass` for each of IPython's own lines, such as `!pip install numpy`."""
    lines = source.removeprefix(BOM_UTF8).splitlines()
    for _ in range(_MOST_MAGICS):
        # Python finds them, so a line that continues a formula with % is left alone.
        place = getattr(_syntax_error(source), "lineno", None) or 0
        if not 0 < place <= len(lines) or not (magic := _MAGIC.fullmatch(lines[place - 1])):
            break
        for later in range(place, len(lines)):
            if not lines[later - 1].endswith(b"\\"):
                break
            lines[later] = b"#" + lines[later]
        lines[place - 1] = magic[1] + (magic[2] or b"pass")
        source = b"\n".join(lines) + b"\n"
    return source


def place_in(source: bytes, line: int) -> str:
    """A line of the source as its author knows it: "line 7", or "cell 3, line 2"."""
    for back, text in enumerate(reversed(source.splitlines()[:line])):
        if text.startswith(_CELL):
            return f"cell {int(text.removeprefix(_CELL))}, line {back}"
    return f"line {line}"


def as_written(line: bytes) -> bytes:
    return line.removeprefix(_SET_ASIDE)


def _python_in(text: str, written: set[str]) -> bytes:
    """A cell's Python. `written` are the modules that cells write, whose code is here already."""
    if text.lstrip().startswith("%%"):
        text = text.replace("%%", "# %%", 1) if _RUNS_ITS_BODY.match(text.lstrip()) else ""
    for module in written:
        text = re.sub(rf"(?m)^from {module} import [\w ,*]+$", "", text)
    return without_magics(dedent(text.replace("\r\n", "\n")).encode(errors="replace"))


def _cell(number: int, code: bytes, lines_before: int) -> list[bytes]:
    """A cell's lines. A broken cell raises its error only if something that it defines is used."""
    heading, lines = _CELL + b"%d" % number, code.splitlines()
    if not _syntax_error(code):
        return [heading, *lines]
    failure = b"compile('\\n' * %d + %s, __file__, 'exec')" % (
        lines_before + 1,
        ascii(code.decode()).encode(),
    )
    stubs = [b"%s = %s" % (b"".join(name), failure) for name in _DEFINED.findall(code)]
    for name, body in _CLASS.findall(code):
        methods = re.findall(r"def +(\w+)", body.decode())
        is_policy = any(each in names.CHOOSERS or each in names.LEARNERS for each in methods)
        stubs.append(
            (b"class %s: select_arm = update = %s" if is_policy else b"%s = %s") % (name, failure)
        )
    valid = [stub for stub in stubs[-_MOST_MAGICS:] if not _syntax_error(stub)]
    return [heading, *(_SET_ASIDE + line for line in lines), *valid]


def _syntax_error(source: bytes) -> Exception | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return error
    return None
