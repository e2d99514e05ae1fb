"""Markdown's lists and tables, made shy: prose that only looks like one loses no sign or word."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, list_block, table
from markdown_it.rules_block.table import escapedSplit, getLine

_ITEM = re.compile(r" *(?:\d{1,3}(?=[.)])|(?=[-+*]))(?P<sign>.) +(?![-+* ]*$)(?P<digit>\d)?")


def block_parser() -> MarkdownIt:
    parser = MarkdownIt("zero").enable(["list", "table"])
    parser.block.ruler.at("list", _list, {"alt": ["paragraph", "blockquote"]})
    parser.block.ruler.at("table", _table, {"alt": ["paragraph"]})
    return parser


def evenly_indented(text: str) -> str:
    """Markdown nests an item only within a narrow range of indents. Here any deeper one will do."""
    lines, open_items = [""], list[int]()
    for line in text.split("\n"):
        words = line.lstrip()
        indent = len(line) - len(words)
        outer = [each for each in open_items if each < indent]
        if _ITEM.match(line):
            open_items = [*outer, indent]
        elif words and not lines[-1].strip():
            open_items = outer
        lines.append("    " * len(outer) + words)
    return "\n".join(lines[1:])


def _list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    is_meant = state.listIndent >= 0 or _starts_a_list(state.src.split("\n"), start)
    return is_meant and list_block(state, start, end, silent)


def _starts_a_list(lines: list[str], start: int) -> bool:
    if not (item := _ITEM.match(lines[start])):
        return False
    before, after = lines[start - 1].strip() if start else "", lines[start + 1 :]
    if before and not before.rstrip("*").endswith(":"):
        # It may be a wrapped sentence, unless the next item comes at once.
        indent = len(lines[start]) - len(lines[start].lstrip())
        later = (line for line in after if _ITEM.match(line) or not line[: indent + 1].isspace())
        following = _ITEM.match(next(later, ""))
        return bool(
            following
            and (following["sign"] == item["sign"] or following[0][: indent + 1].isspace())
        )
    # Alone, "- 0.4" is a number, and so is a whole text such as "- x".
    return any(map(_ITEM.match, after)) or bool(start and not item["digit"])


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Markdown drops the cells that a row has too many. Here they stay, in its last."""
    first = len(state.tokens)
    found = table(state, start, end, silent)
    tokens = state.tokens[first:]
    cells = [token for token in tokens if token.type == "inline"]
    columns = sum(token.type == "th_open" for token in tokens)
    for last in cells[columns - 1 :: columns] if columns else []:
        assert last.map is not None
        row = re.sub(r"^\||(?<!\\)\|$", "", getLine(state, last.map[0]).strip())
        last.content = "|".join(escapedSplit(row)[columns - 1 :]).strip()
    return found
