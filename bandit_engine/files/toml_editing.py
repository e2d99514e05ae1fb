"""Changing some values of a TOML file, and leaving its comments, order and spelling alone."""

from difflib import SequenceMatcher
from typing import Any

import tomlkit

Fields = dict[str, Any]


def toml_whole(number: int) -> int | str:
    return number if number < 2**63 else str(number)  # TOML's integers end there.


def with_changes(text: str, old: Fields, new: Fields) -> str:
    """The text with only what differs in `new` rewritten. `old` is what it means, with defaults."""
    document = tomlkit.parse(text.replace("\r\n", "\n").rstrip("\n") + "\n")
    _change_table(document, old, new)
    return document.as_string().replace("\n", "\r\n" if "\r\n" in text else "\n")


def _change_table(table: Any, old: Fields, new: Fields) -> None:
    for key in new:
        if key in table and key in old:
            _change(table, key, old[key], new[key])
        elif new[key] != old.get(key):
            _add(table, key, new[key])
    for key in old:
        if key in table and key not in new:
            del table[key]


def _add(table: Any, key: str, value: Any) -> None:
    at_top = isinstance(table, tomlkit.TOMLDocument)
    if at_top and key not in table and not isinstance(value, dict):
        # tomlkit would put it between the first table and the comment above that.
        last = [each for each in table if not isinstance(table[each], dict)][-1]
        table.item(last).trivia.trail += tomlkit.dumps({key: value})
    elif isinstance(value, dict) and not at_top:
        inline = tomlkit.inline_table()  # The one form that fits into every kind of table.
        inline.update(value)
        table[key] = inline
    elif isinstance(value, list) and not at_top:
        table[key] = tomlkit.array()  # Or a list of tables would get headers, which may not fit.
        table[key].extend(value)
    else:
        table[key] = value


def _change_list(items: Any, old: list[Any], new: list[Any]) -> None:
    """An item keeps its comment when others come or go."""
    matcher = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)), autojunk=False)
    edits = [("", 0, len(old), 0, len(new))] if len(old) == len(new) else matcher.get_opcodes()
    for _, start, end, new_start, new_end in reversed(edits):
        paired = min(end - start, new_end - new_start)
        for step in range(paired):
            _change(items, start + step, old[start + step], new[new_start + step])
        for place in reversed(range(start + paired, end)):
            del items[place]
        for step in range(paired, new_end - new_start):
            items.insert(start + step, new[new_start + step])


def _change(parent: Any, key: str | int, old: Any, new: Any) -> None:
    if old == new:
        return
    if isinstance(parent[key], dict):
        _change_table(parent[key], old, new)
    elif isinstance(parent[key], list) and len(parent[key]) == len(old):
        _change_list(parent[key], old, new)
    else:
        parent[key] = new
