"""A lesson's text: paragraphs, **bold**, $formulas$ and {figures}. All else is plain text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from bandit_engine.errors import InputError
from bandit_engine.lessons.tex import plain_formula
from bandit_engine.parsing import quoted

LONGEST_TEXT = 2000

_MARK = re.compile(r"(\\[${}*]|\*\*|\$[^$]*\$|\{[^{}]*\})")
# In double quotes TOML reads \beta, \frac, \right and \theta as escapes, and says nothing.
_SWALLOWED_COMMAND = re.compile(r"[\x00-\x08\x0b-\x1f]|\t(?:heta|ext|imes|au|o\b)")


class Kind(Enum):
    WORDS = auto()
    FORMULA = auto()
    FIGURE = auto()


@dataclass(frozen=True)
class Span:
    kind: Kind
    text: str
    bold: bool = False


@dataclass(frozen=True)
class Paragraph:
    spans: tuple[Span, ...]
    displayed: bool = False  # One formula, on a line of its own.


@dataclass(frozen=True)
class Passage:
    paragraphs: tuple[Paragraph, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.paragraphs)

    @property
    def figures(self) -> list[str]:
        return self._texts(Kind.FIGURE)

    @property
    def formulas(self) -> list[str]:
        return self._texts(Kind.FORMULA)

    def _texts(self, kind: Kind) -> list[str]:
        return [span.text for each in self.paragraphs for span in each.spans if span.kind is kind]

    def filled(self, figure: Callable[[str], str]) -> "Passage":
        """With each figure's value in place of its name."""

        def fill(span: Span) -> Span:
            is_figure = span.kind is Kind.FIGURE
            return Span(Kind.WORDS, figure(span.text), span.bold) if is_figure else span

        return Passage(tuple(replace(p, spans=tuple(map(fill, p.spans))) for p in self.paragraphs))

    def led_by(self, words: str) -> "Passage":
        """With these words, in bold, in front."""
        lead, paragraphs = Span(Kind.WORDS, f"{words} ", bold=True), self.paragraphs
        if not paragraphs or paragraphs[0].displayed:
            return Passage((Paragraph((lead,)), *paragraphs))
        return Passage((Paragraph((lead, *paragraphs[0].spans)), *paragraphs[1:]))

    @property
    def plain(self) -> str:
        return "\n".join(
            "".join(plain_formula(s.text) if s.kind is Kind.FORMULA else s.text for s in each.spans)
            for each in self.paragraphs
        )


def parse_passage(text: str) -> Passage:
    if len(text) > LONGEST_TEXT:
        raise InputError(f"This is longer than {LONGEST_TEXT:,} characters.")
    if _SWALLOWED_COMMAND.search(text):
        raise InputError("A backslash was read as an escape. Put this text in '''single quotes'''.")
    parts = re.split(r"(?<!\\)\$\$", text)
    if len(parts) % 2 == 0:
        raise InputError("A displayed formula has no closing $$.")
    paragraphs = []
    for index, part in enumerate(parts):
        if index % 2:
            paragraphs.append(Paragraph((_formula(part),), displayed=True))
        else:
            blocks = (" ".join(block.split()) for block in re.split(r"\n\s*\n", part))
            paragraphs += [Paragraph(tuple(_spans(block))) for block in blocks if block]
    return Passage(tuple(paragraphs))


def _spans(text: str) -> Iterator[Span]:
    bold = False
    for index, part in enumerate(_MARK.split(text)):
        if index % 2 == 0:
            if stray := re.search(r"[${}].*|\\[a-zA-Z].*", part):
                raise InputError(
                    f"{quoted(stray[0])} is not a whole $formula$ or {{figure}}. "
                    r"For the signs themselves, write \$, \{ or \}."
                )
            yield Span(Kind.WORDS, part, bold)
        elif part == "**":
            bold = not bold
        elif part.startswith("\\"):
            yield Span(Kind.WORDS, part[1], bold)
        elif part.startswith("$"):
            yield _formula(part[1:-1])
        else:
            yield Span(Kind.FIGURE, part[1:-1].strip(), bold)
    if bold:
        raise InputError("Some bold text has no closing **.")


def _formula(tex: str) -> Span:
    tex = " ".join(tex.split())
    plain_formula(tex)
    return Span(Kind.FORMULA, tex)
