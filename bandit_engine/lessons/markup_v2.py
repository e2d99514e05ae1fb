"""Rewrites the texts of lessons of versions 1 and 2 as Markdown that shows the same.

Those had only paragraphs, lists, tables and **bold**. Other signs, as in 2*3*4, were plain text.
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.token import Token

from bandit_engine.base.errors import InputError
from bandit_engine.files.documents import whole_number
from bandit_engine.files.toml_editing import Fields
from bandit_engine.files.toml_paths import KeyPath
from bandit_engine.lessons.markup import TEX, check_text, evenly_spaced

_TEXT_KEYS = {"text", "done", "right", "wrong", "why_not"}
_BLOCKS = MarkdownIt("zero").enable(["list", "table", "hr"])
_DEEPEST_LIST = 4
_TEX = re.compile(rf"\\\$|{TEX}", re.DOTALL)
_OLD_SYNTAX = r"\\[${}*]|\*\*|\{[^{}\x01]*\}"
# What Markdown would now read within a line. An underscore inside a word is safe.
_NEW_SIGNS = r"(?P<sign>[\\`*]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|<(?=[^\s<>]+>)|(?<=\])\()"
_PICTURE = r"!\[[^\]\[*`_\\]*\]\([^\s()]+\)"
_ITEM_MARK = re.compile(r" *(?:[-+*]|\d+[.)])(?: +|$)")
_NEW_BLOCK = re.compile(r"^( *)(#(?=#*(?: |$))|>|~(?=~~)|=(?==* *$)|-(?=[- ]*$))")
_ANY_BLOCK = re.compile(r"^( *\d+(?=[.)](?: |$))| *)([-+](?= |$)|(?<=\d)[.)]|[-:|](?=[-:| ]*$))")


def predates_markdown(lesson: Fields) -> bool:
    with suppress(InputError):
        return whole_number(lesson.get("version", ""), "version") < 3
    return False


def rewritten_texts(fields: object, path: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    """Each text among a step's fields that Markdown would misread, rewritten."""
    if isinstance(fields, dict | list):
        for key, value in fields.items() if isinstance(fields, dict) else enumerate(fields):
            yield from rewritten_texts(value, (*path, key))
    elif isinstance(fields, str) and path and path[-1] in _TEXT_KEYS:
        # Stored answers know a task or a question by its words, so there a picture stays as typed.
        text = as_markdown(fields, with_pictures=len(path) == 1)
        if text != fields:
            yield path, text


def as_markdown(old: str, *, with_pictures: bool = False) -> str:
    formulas: list[str] = []

    def put_aside(found: re.Match[str]) -> str:
        if not found.lastgroup:
            return found[0]
        formulas.append(found[0])
        return f"\u2e22\x01{len(formulas) - 1}\x02\u2e23"

    try:
        check_text(old)
    except InputError:  # Whoever reads the step says so.
        return old
    text = dedent(_TEX.sub(put_aside, evenly_spaced(old))).strip("\n")
    new = _with_commonmark_bold("\n".join(_escaped_lines(text, with_pictures=with_pictures)))
    if new == text:
        return old
    return re.sub(".\x01(.*?)\x02.", lambda number: formulas[int(number[1])], new)


def _escaped_lines(text: str, *, with_pictures: bool) -> Iterator[str]:
    tokens = _BLOCKS.parse(text)
    if is_prose := _is_prose(tokens, text):
        tokens = []
    starts = [(token.type, token.map[0]) for token in tokens if token.map]
    for number, line in enumerate(text.split("\n")):
        start = 0
        for _ in range(starts.count(("list_item_open", number))):
            start = mark.end() if (mark := _ITEM_MARK.match(line, start)) else start
        kept = [_OLD_SYNTAX, *[_PICTURE] * with_pictures]
        if ("tr_open", number) in starts:
            kept.append(r"\\\|")
        words = line[start:].rstrip() if line.endswith("  ") else line[start:]
        if ("hr", number) in starts:  # It showed as typed, in a paragraph of its own.
            yield ("" if start else "\n") + line[:start] + re.sub("[-*_]", r"\\\g<0>", words) + "\n"
        elif ("table_open", number - 1) in starts:
            yield line
        else:
            words = re.sub("|".join([*kept, _NEW_SIGNS]), _escaped_sign, words)
            words = _NEW_BLOCK.sub(r"\1\\\2", words)
            yield line[:start] + (_ANY_BLOCK.sub(r"\1\\\2", words) if is_prose else words)


def _escaped_sign(found: re.Match[str]) -> str:
    if found["sign"] == "(":  # A backslash would start a formula.
        return "&#40;"
    return f"\\{found[0]}" if found["sign"] else found[0]


def _with_commonmark_bold(text: str) -> str:
    """Any two ** made bold text. CommonMark wants them to hug a word, from outside it."""
    parts = [""]
    for place, piece in enumerate(re.split(r"(\\.|\*\*)", text)):
        if place % 2 and piece == "**":
            parts.append("")
        else:
            parts[-1] += piece
    if len(parts) % 2 == 0:
        return text
    text = parts[0]
    for bold, after in zip(parts[1::2], parts[2::2], strict=True):
        words = re.sub(r"^\s+|\s+$", "&#32;", bold or " ")
        if re.search(r"(?<!\\)\*\*\Z", text):  # Two bold texts that touch are one.
            text = text[:-2]
        elif _is_punctuation(words[0]) and text[-1:].isalnum():
            text = f"{text[:-1]}&#{ord(text[-1])};**"
        else:
            text += "**"
        if _is_punctuation(words[-1]) and after[:1].isalnum():
            after = f"&#{ord(after[0])};{after[1:]}"
        text += f"{words}**{after}"
    return text


def _is_prose(tokens: list[Token], text: str) -> bool:
    """Whether reading `text` as these lists and tables would lose a word, a sign or its bold."""
    depths = accumulate(token.nesting for token in tokens if token.tag in ("ul", "ol"))
    bold_marks = (re.findall(_OLD_SYNTAX, token.content).count("**") for token in tokens)
    kept = " ".join(f"{token.info} {token.content}" for token in tokens)
    return (
        max(depths, default=0) > _DEEPEST_LIST
        or any(marks % 2 for marks in bold_marks)
        or re.findall(r"\w+", kept) != re.findall(r"\w+", text)  # A row has too many cells.
        or _is_lone_sign(tokens, text.split("\n"))
    )


def _is_lone_sign(tokens: list[Token], lines: list[str]) -> bool:
    """Whether the only item is a number such as "- 0.4", or a line of a wrapped sentence."""
    match [token.map for token in tokens if token.type == "list_item_open"]:
        case [[line, _]]:
            above = lines[line - 1].rstrip("* ") if line else "."
            return above[-1:] not in ("", ":") or bool(re.match(r" *\S+ +\d", lines[line]))
    return False


def _is_punctuation(character: str) -> bool:
    """As CommonMark defines it, with symbols."""
    return unicodedata.category(character)[0] in "PS"
