"""Right and wrong homework in several styles. A wrong file is a right one with a slip in it.

Each module's EDITS has, for each rule and file: a name, the words that its hint must hold or None
if it is right, and pairs of old and new text.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.homework import linucb, plain

_IMPORTS = "import math\nimport random\nimport numpy as np\n"


@dataclass(frozen=True)
class Homework:
    rule: str
    name: str
    source: str
    hint: str | None  # Words that the hint must hold. None if the file is right.

    def __str__(self) -> str:
        return f"{self.rule}: {self.name}"


def homework() -> Iterator[Homework]:
    for rule, original, files in (*plain.EDITS, *linucb.EDITS):
        for name, hint, *edits in files:
            source = original
            for old, new in zip(edits[::2], edits[1::2], strict=True):
                assert old in source, (name, old)
                source = source.replace(old, new)
            yield Homework(rule, name, _IMPORTS + source, hint)
