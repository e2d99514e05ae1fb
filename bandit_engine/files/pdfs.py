"""The pages of a PDF: their words and their pixels. No script in a PDF is ever run."""

import hashlib
import io
import math
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from ctypes import c_int
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bandit_engine.base.errors import InputError
from bandit_engine.files.documents import blaming, read_bounded
from bandit_engine.files.pixels import Pixels, fitting_scale

LARGEST_PDF = 50_000_000
MOST_PAGES = 400

_DAMAGED = "It is damaged or cut short. Export the PDF again."
_LOCKED = "It is locked with a password. Export the PDF again without one."
_MOST_CHARACTERS = 10_000  # Read from one page.
_HEADING_WITHIN = 40  # Lines. A theme's navigation bar may come first.
_WORD = re.compile(r"[^\W\d_]{2}")
_PDFIUM = threading.Lock()  # It is not thread-safe, even between documents.


@dataclass(frozen=True)
class PageText:
    """What a page says. A scan says nothing."""

    words: str = ""
    heading: str = ""  # The first line in the largest type.


class Pdf:
    """A checked PDF, which any thread may use. Its pages count from 0."""

    def __init__(self, content: bytes) -> None:
        if len(content) > LARGEST_PDF:
            raise InputError(f"It is too large: a PDF may have {LARGEST_PDF // 10**6} MB.")
        if not content:
            raise InputError("It is empty.")
        if b"%PDF-" not in content[:1024]:
            raise InputError("It is not a PDF.")
        # PDFium would patch up a download that broke off, and show blank pages.
        if b"%%EOF" not in content[-65536:]:
            raise InputError(_DAMAGED)
        self.content, self._digest = content, hashlib.sha256(content).hexdigest()
        self._texts: dict[int, PageText] = {}
        with self._opened() as document:
            if not (count := len(document)):
                raise InputError("It has no pages.")
            if count > MOST_PAGES:
                raise InputError(f"It has {count:,} pages, and the limit is {MOST_PAGES}.")
            self.sizes: list[tuple[float, float]] = [*map(document.get_page_size, range(count))]
        if not all(0 < side < math.inf for size in self.sizes for side in size):
            raise InputError(_DAMAGED)

    @classmethod
    def read(cls, path: Path) -> "Pdf":
        """Read a file and each of its pages. An InputError names the file."""
        with blaming(path.name):
            pdf = cls(read_bounded(path, LARGEST_PDF))
            pdf.texts()
        return pdf

    def __len__(self) -> int:
        return len(self.sizes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pdf) and other._digest == self._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    def __repr__(self) -> str:
        return f"<Pdf {self._digest}>"

    def text(self, index: int) -> PageText:
        if index not in self._texts:
            with self._opened() as document, closing(document[index]) as page:
                self._texts[index] = _text_of(page)
        return self._texts[index]

    def texts(self) -> list[PageText]:
        with self._opened() as document:
            for index in range(len(self)):
                if index not in self._texts:
                    with closing(document[index]) as page:
                        self._texts[index] = _text_of(page)
        return [self._texts[index] for index in range(len(self))]

    def label(self, index: int) -> str:
        """The number that the PDF gives the page, if any. A Beamer frame's overlays share one."""
        with self._opened() as document:
            return str(document.get_page_label(index))

    def draw(self, index: int, width: int, height: int) -> Pixels:
        """The page on white, as large as fits into `width` by `height` pixels."""
        with self._opened() as document, closing(document[index]) as page:
            if index not in self._texts:  # Or asking for it would wait for the next drawing.
                self._texts[index] = _text_of(page)
            # The size is rounded up, so stay a hair below the whole number.
            scale = fitting_scale(page.get_size(), width, height) * (1 - 1e-9)
            with closing(page.render(scale=scale, rev_byteorder=True, prefer_bgrx=True)) as bitmap:
                return Pixels(bitmap.width, bitmap.height, bytes(bitmap.buffer))

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        """Opened for each use, or the garbage collector would close it outside the lock."""
        import pypdfium2 as pdfium  # A launch that shows no PDF does not wait for it.

        with _PDFIUM:
            # PdfDocument would report one with no pages by the error of an earlier file.
            handle = pdfium.raw.FPDF_LoadMemDocument64(self.content, len(self.content), None)
            if not handle:
                locks = pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY
                raise InputError(_LOCKED if pdfium.raw.FPDF_GetLastError() in locks else _DAMAGED)
            try:
                with closing(pdfium.PdfDocument(handle)) as document:
                    yield document
            except pdfium.PdfiumError:
                raise InputError(_DAMAGED) from None


def joined(pages: Sequence[tuple[bytes, int]]) -> bytes:
    """One PDF of these pages of checked PDFs, without their comments, which may be notes."""
    import pypdfium2 as pdfium

    raw, saved = pdfium.raw, io.BytesIO()
    # Each source is copied in one go, so that its pages go on sharing their fonts.
    places: dict[bytes, list[int]] = {}
    for place, (content, _) in enumerate(pages):
        places.setdefault(content, []).append(place)
    copied = [place for each in places.values() for place in each]
    order = sorted(range(len(pages)), key=copied.__getitem__)
    with _PDFIUM, closing(pdfium.PdfDocument.new()) as whole:
        try:
            for content, wanted in places.items():
                with closing(pdfium.PdfDocument(content)) as source:
                    indices = [pages[place][1] for place in wanted]
                    for index in indices:
                        with closing(source[index]) as page:
                            _drop_comments(page)
                    whole.import_pages(source, indices)
            if not raw.FPDF_MovePages(whole, (c_int * len(order))(*order), len(order), 0):
                raise InputError(_DAMAGED)
            whole.save(saved)
        except pdfium.PdfiumError:
            raise InputError(_DAMAGED) from None
    return saved.getvalue()


def _drop_comments(page: Any) -> None:
    from pypdfium2 import raw

    for number in reversed(range(raw.FPDFPage_GetAnnotCount(page))):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        raw.FPDFPage_CloseAnnot(annotation)
        if kind in (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_POPUP):
            raw.FPDFPage_RemoveAnnot(page, number)


def _text_of(page: Any) -> PageText:
    with closing(page.get_textpage()) as text:
        whole: str = text.get_text_range(0, min(text.count_chars(), _MOST_CHARACTERS))
        box = page.get_bbox()
        lines = [
            line
            for line in re.finditer(r"\S[^\r\n]*", whole)
            if _is_within(text, line.start(), box)
        ]
        sized = [
            (_type_size(text, line.start() + word.start()), line[0])
            for line in lines[:_HEADING_WITHIN]
            if (word := _WORD.search(line[0]))
        ]
    largest = max((size for size, _ in sized), default=0)
    heading = next((line for size, line in sized if size >= 0.97 * largest), "")
    return PageText("\n".join(filter(None, (_plain(line[0]) for line in lines))), _plain(heading))


def _is_within(text: Any, place: int, box: tuple[float, float, float, float]) -> bool:
    """Beamer hides what an overlay has yet to show by setting it far off the page."""
    from pypdfium2 import raw

    own, (left, bottom, right, top) = raw.FS_RECTF(), box
    raw.FPDFText_GetLooseCharBox(text, raw.FPDFText_GetCharIndexFromTextIndex(text, place), own)
    return bool(own.left <= right and own.right >= left and own.bottom <= top and own.top >= bottom)


def _type_size(text: Any, place: int) -> float:
    """Some programs set all type at one size, and scale it."""
    from pypdfium2 import raw

    matrix, place = raw.FS_MATRIX(), raw.FPDFText_GetCharIndexFromTextIndex(text, place)
    raw.FPDFText_GetMatrix(text, place, matrix)
    return abs(float(raw.FPDFText_GetFontSize(text, place))) * math.hypot(matrix.c, matrix.d)


def _plain(line: str) -> str:
    return " ".join("".join(c for c in line if c.isprintable() or c.isspace()).split())
