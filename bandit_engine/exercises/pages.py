"""A printed page as plain data. One description serves the screen, the PDF and the LaTeX."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Heading:
    """The title of a page if `main`, or else of a section."""

    text: str
    main: bool = False


@dataclass(frozen=True)
class PageParagraph:
    """A paragraph of plain text."""

    text: str
    bold: bool = False


@dataclass(frozen=True)
class Byline:
    """Whose page it is. It is repeated if the page runs on to more sides."""

    text: str


@dataclass(frozen=True)
class PageFormula:
    """A formula on a line of its own."""

    tex: str


@dataclass(frozen=True)
class PageTable:
    """A table of text."""

    rows: tuple[tuple[str, ...], ...]  # The first is the header.


@dataclass(frozen=True)
class Working:
    """For each machine, its name and a line of arithmetic such as `√(2 × ln(31) / 5) ≈ 1.172`."""

    lines: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class WritingRoom:
    """Blank paper, for so many lines of handwriting."""

    lines: int

    @property
    def millimetres(self) -> int:
        return 7 * self.lines


@dataclass(frozen=True)
class KeyTable:
    """A ruled table of answers in small type, whose header is repeated on each side."""

    rows: tuple[tuple[str, ...], ...]  # The first is the header.


Block = (
    Heading | Byline | PageParagraph | PageFormula | PageTable | Working | WritingRoom | KeyTable
)
Page = list[Block]
