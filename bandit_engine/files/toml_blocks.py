"""A TOML file as blocks of text, one for each [[table]], that move with their comments."""

import json
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import tomlkit

from bandit_engine.files.toml_editing import Fields

# Texts and comments are matched only so that no header is found inside one.
_TOKEN = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}|' r"'''.*?'{3,5}|"
    r'"(?:\\.|[^"\\])*"|' r"'[^']*'|#[^\n]*|"
    r"""^[ \t]*\[\[?[ \t]*(?P<quote>["']?)(?P<name>[A-Za-z_]+)(?P=quote)[ \t]*(?P<end>\]\]|\.)""",
    re.DOTALL | re.MULTILINE,
)  # fmt: skip


@dataclass(frozen=True)
class Block:
    name: str  # Of its array of tables. Empty for the keys at the top of the file.
    text: str

    @classmethod
    def of(cls, name: str, fields: Fields) -> "Block":
        lines = [f"{key} = {_written(value)}" for key, value in fields.items()]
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
        table[key] = tomlkit.value(_written(value))
        return Block(self.name, document.as_string().strip("\n"))


def split(text: str) -> list[Block]:
    """`text` is valid TOML, with plain line ends."""
    names, texts, current, start = [""], [""], 0, 0
    value_end = 0
    for token in _TOKEN.finditer(text):
        if not token["name"]:
            value_end = value_end if token[0].startswith("#") else token.end()
            continue
        cut = _start_of_comments(text, max(start, value_end), token.start())
        texts[current] += text[start:cut]
        start = cut
        if token["end"] == "]]":
            names.append(token["name"])
            texts.append("")
        # A table such as [steps.task] belongs to the latest of its array, wherever it stands.
        current = max((i for i, name in enumerate(names) if name == token["name"]), default=0)
    texts[current] += text[start:]
    return [Block(name, text.strip("\n")) for name, text in zip(names, texts, strict=True)]


def _start_of_comments(text: str, earliest: int, header: int) -> int:
    """Comments go with the header below, unless they touch the value above and not the header."""
    lines = text[earliest:header].split("\n")[1:-1]
    above: list[str] = []
    while lines and lines[-1].strip()[:1] in ("", "#"):
        above.insert(0, lines.pop())
    first_blank = next((place for place, line in enumerate(above) if not line.strip()), 0)
    return header - sum(len(line) + 1 for line in above[first_blank:])


def _written(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_written(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_written, value))}]"
    if isinstance(value, str) and ("\n" in value or "\\" in value):
        literal = f"'''\n{value}'''"  # TeX stays as it was typed.
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(f"text = {literal}") == {"text": value}:
                return literal
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
