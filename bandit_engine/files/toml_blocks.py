"""A TOML file as blocks of text, one for each [[table]], that move with their comments."""

import json
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

import tomlkit

from bandit_engine.files.toml_editing import Fields


@dataclass(frozen=True)
class Block:
    """The text of one [[table]], or of the keys at the top of the file, with its comments."""

    name: str  # Of its array of tables. Empty for the keys at the top of the file.
    text: str

    @classmethod
    def of(cls, name: str, fields: Fields) -> "Block":
        lines = [f"{key} = {written(value)}" for key, value in fields.items()]
        return cls(name, "\n".join([f"[[{name}]]", *lines] if name else lines))

    @cached_property
    def fields(self) -> Fields:
        fields = tomllib.loads(self.text)
        return fields[self.name][0] if self.name else fields

    def with_field(self, key: str, value: object) -> "Block":
        if self.fields.get(key) == value:
            return self
        document = tomlkit.parse(self.text + "\n")
        table = document[self.name][0] if self.name else document
        table[key] = tomlkit.value(written(value))
        return Block(self.name, document.as_string().strip("\n"))


def split(text: str) -> list[Block]:
    """Split valid TOML, with plain line ends, into its blocks.

    tomlkit cannot do this: it is slower, and leaves a header's comments in the table above it.
    """
    lines = text.split("\n")
    names, blocks, current, start = [""], [list[str]()], 0, 0
    latest: dict[str, int] = {}
    for cut, header in table_starts(lines):
        blocks[current] += lines[start:cut]
        [(name, table)], start = header.items(), cut
        if isinstance(table, list):
            latest[name] = len(names)
            names.append(name)
            blocks.append([])
        # A table such as [steps.task] belongs to the latest of its array, wherever it stands.
        current = latest.get(name, 0)
    blocks[current] += lines[start:]
    return [Block(n, "\n".join(each).strip("\n")) for n, each in zip(names, blocks, strict=True)]


def table_starts(lines: list[str]) -> Iterator[tuple[int, Fields]]:
    """The line at which each table starts, and its parsed header.

    Comments go with the header below, unless they touch the value above and not the header.
    """
    previous = after_values = 0
    header_in = cache(_parsed)
    for place, line in enumerate(lines):
        if line.lstrip().startswith("[") and (header := header_in(line)):
            # Inside a long text or a list, the lines above are not whole TOML.
            ends = range(after_values, place + 1)
            end = next((e for e in ends if _parsed("\n".join(lines[previous:e])) is not None), None)
            if end is not None:
                yield next((i for i in range(end, place) if not lines[i].strip()), end), header
                previous = place
        if line.strip()[:1] not in ("", "#"):
            after_values = place + 1


def _parsed(text: str) -> Fields | None:
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text)
    return None


def written(value: object) -> str:
    """The value as TOML, on one line but for long texts. tomlkit is too slow for a game's log."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {written(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(written, value))}]"
    if isinstance(value, str) and ("\n" in value or "\\" in value):
        literal = f"'''\n{value}'''"  # TeX stays as it was typed.
        if _parsed(f"text = {literal}") == {"text": value}:
            return literal
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
