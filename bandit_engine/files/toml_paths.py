"""Changes one value, however deep, in a block of TOML, and leaves the rest as it was written."""

from collections.abc import Iterator
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, Table

from bandit_engine.files.toml_blocks import Block, table_starts, written

# The keys and list positions that lead to a value, such as ("question", "choices", 0, "text").
KeyPath = tuple[str | int, ...]


def value_at(fields: object, path: KeyPath) -> Any:
    """The value, or None if the fields have none there."""
    for key in path:
        if isinstance(key, int):
            fields = fields[key] if isinstance(fields, list) and key < len(fields) else None
        else:
            fields = fields.get(key) if isinstance(fields, dict) else None
    return fields


def with_value(block: Block, path: KeyPath, value: object) -> Block:
    """The block with `value` at `path`. None removes it, and a list's length appends to it."""
    if value_at(block.fields, path) == value:
        return block
    if value is None:
        return _without(block, path)
    above, key = path[:-1], path[-1]
    if not isinstance(value_at(block.fields, above), list if isinstance(key, int) else dict):
        return with_value(block, above, [value] if isinstance(key, int) else {key: value})
    if isinstance(value_at(block.fields, path), dict) and isinstance(key, str):
        block = _without(block, path)
    document = tomlkit.parse(block.text + "\n")
    parent = _item_at(document[block.name][0], above)
    if isinstance(parent, AoT) and isinstance(value, dict):
        parent.append({name: tomlkit.value(written(each)) for name, each in value.items()})
    elif isinstance(parent, Array) and key == len(parent):
        parent.append(tomlkit.value(written(value)))
    else:
        parent[key] = tomlkit.value(written(value))
    return Block(block.name, document.as_string().strip("\n"))


def with_table(block: Block, key: str, fields: dict[str, object]) -> Block:
    """The block with a new table, under a header of its own."""
    lines = [f"[{block.name}.{key}]", Block.of("", fields).text]
    return Block(block.name, "\n".join([with_value(block, (key,), None).text, "", *lines]))


def _without(block: Block, path: KeyPath) -> Block:
    """Tables with headers are cut from the text, as tomlkit would take the next one's comments."""
    lines = block.text.split("\n")
    starts = list(_headed_tables(lines))
    ends = [start for start, _ in starts[1:]] + [len(lines)]
    for (start, place), end in reversed(list(zip(starts, ends, strict=True))):
        if place[: len(path)] == path:
            del lines[start:end]
    if (text := "\n".join(lines).strip("\n")) == block.text:
        document = tomlkit.parse(text + "\n")
        del _item_at(document[block.name][0], path[:-1])[path[-1]]
        return Block(block.name, document.as_string().strip("\n"))
    rest = Block(block.name, text)
    has_dotted_keys = isinstance(path[-1], str) and value_at(rest.fields, path) is not None
    return _without(rest, path) if has_dotted_keys else rest


def _headed_tables(lines: list[str]) -> Iterator[tuple[int, KeyPath]]:
    """The line at which each table with a header starts, and its path within the block."""
    counts: dict[KeyPath, int] = {}
    for start, header in table_starts(lines):
        path: KeyPath = ()
        while header and isinstance(header, dict):
            [(key, header)] = header.items()
            path += (key,)
        if header:  # It adds to a list of tables.
            counts[path] = counts.get(path, -1) + 1
            path += (counts[path],)
        yield start, path[1:] if len(path) > 2 or not header else ()


def _item_at(table: Table, path: KeyPath) -> Any:
    item: Any = table
    for key in path:
        item = item[key]
    return item
