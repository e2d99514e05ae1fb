"""Where a slide's title, words and picture go."""

from collections.abc import Mapping
from enum import Enum, auto

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt

from bandit_engine.lessons.lesson import NoScene, PdfScene, Step
from bandit_gui.learn.slides.pages import SLIDE, Paginator, blocks_of, title_block
from bandit_gui.learn.stages import fills_slide
from bandit_gui.widgets.typesetting import SIZE, TypesetFormula

RULE = QRectF(0, 0, 56, 5)  # Under a title that has no picture.
_SIDE, _TOP, _FOOT, _GAP = 28, 18, 12, 12
_FULL_WIDTH = SLIDE.width() - 2 * _SIDE
_COLUMN = 280
_SPARE_LINE = 28  # A live figure may be longer than its name.
_TALLEST_BAND = 104  # Three lines, in two paragraphs.
_FORMULA_BAND, _SMALLEST_FORMULA = 160, 16  # For a formula that a column would shrink further.
_MEASURE, _ALONE_TOP, _ALONE_GAP = 680, 40, 46
_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio


def slide_unit(size: QSize) -> float:
    """How many pixels long a unit is, on a slide of this size."""
    return max(min(size.width() / SLIDE.width(), size.height() / SLIDE.height()), 0.01)


class Arrangement(Enum):
    """The layouts that a slide can have."""

    WORDS = auto()  # Words or a question, with no picture.
    ABOVE = auto()  # A few words over a wide picture.
    BESIDE = auto()  # A column of words beside the picture.
    PICTURE = auto()  # The picture alone, to the edges.
    PAGE = auto()  # A PDF's page, which has its own title, with words under it or beside it.


class Design:
    """A step's arrangement and its pages of words, which hold for a slide of any size."""

    def __init__(self, step: Step, ready: Mapping[str, TypesetFormula]) -> None:
        alone = isinstance(step.scene, NoScene)
        self._title_width = _MEASURE if alone else _FULL_WIDTH
        wide = Paginator(QSizeF(self._title_width, _TALLEST_BAND), ready)
        self._title_height = wide.height(title_block(step.title))
        self._top = self._title_height + (_ALONE_TOP + _ALONE_GAP if alone else _TOP + _GAP)
        height = SLIDE.height() - self._top - _SIDE
        if alone:
            self.arrangement, self._room = Arrangement.WORDS, QSizeF(_MEASURE, height)
        elif isinstance(step.scene, PdfScene) and not fills_slide(step):
            self.arrangement = Arrangement.PAGE
            self._page = QSizeF(*step.scene.pdf.sizes[step.page])
            self._band = wide.height(*blocks_of(step))
            self._room = QSizeF(_COLUMN, SLIDE.height() - 2 * _SIDE)
            if _needs_width(step, ready):
                self._room = QSizeF(_FULL_WIDTH, min(self._band, _FORMULA_BAND))
        elif (band := wide.height(*blocks_of(step))) <= _TALLEST_BAND:
            self.arrangement = Arrangement.PICTURE if fills_slide(step) else Arrangement.ABOVE
            self._room = QSizeF(_FULL_WIDTH, band)
        elif _needs_width(step, ready):
            self.arrangement, self._room = Arrangement.ABOVE, QSizeF(_FULL_WIDTH, _FORMULA_BAND)
        else:
            self.arrangement, self._room = Arrangement.BESIDE, QSizeF(_COLUMN, height)
        paginator = Paginator(self._room, ready)
        self.pages = paginator.pages(step)
        self._used = self._top + max(paginator.height(*page) for page in self.pages)

    def measure(self, size: QSizeF) -> float:
        """The width at which the words' lines break, however wide their box is."""
        if self.arrangement is Arrangement.PAGE:
            return self._around_page(size)[0].width()
        return self._room.width()

    def wrap(self, words: QRectF, picture: QRectF) -> QSizeF:
        """Give a picture the room under a column of words too. Returns the corner they keep."""
        if self.arrangement is not Arrangement.BESIDE:
            return QSizeF(0, 0)
        words.setBottom(min(self._used + _SPARE_LINE, words.bottom()))
        corner = QSizeF(picture.left() - _FOOT, words.height())
        picture.setLeft(_FOOT)
        return corner

    def boxes(self, size: QSizeF) -> tuple[QRectF, QRectF, QRectF]:
        """The title's, the words' and the picture's, on a slide of `size`. Any may be empty."""
        if self.arrangement is Arrangement.PICTURE:
            return QRectF(), QRectF(), QRectF(0, 0, size.width(), size.height())
        if self.arrangement is Arrangement.PAGE:
            return QRectF(), *self._around_page(size)
        alone = self.arrangement is Arrangement.WORDS
        left = (size.width() - _MEASURE) / 2 if alone else _SIDE
        title = QRectF(left, _ALONE_TOP if alone else _TOP, self._title_width, self._title_height)
        words = QRectF(left, self._top, self._room.width(), self._room.height())
        if alone:  # A little above the middle, which is where the eye takes the middle to be.
            drop = max(size.height() - _ALONE_TOP - self._used, 0) * 0.4
            words.adjust(0, drop, 0, 0)
            words.setBottom(size.height() - _FOOT)
            return title.translated(0, drop), words, QRectF()
        picture = QRectF(0, 0, size.width() - _FOOT, size.height() - _FOOT)
        if self.arrangement is Arrangement.BESIDE:
            picture.adjust(words.right() + _GAP, self._top, 0, 0)
        else:
            words.setRight(size.width() - _SIDE)
            picture.adjust(_FOOT, words.bottom() + (_GAP / 2 if words.height() else 0), 0, 0)
        return title, words, picture

    def _around_page(self, size: QSizeF) -> tuple[QRectF, QRectF]:
        """The words' box and the page's, whichever way leaves the page larger."""
        if self._room.width() == _FULL_WIDTH:
            return self._under_page(size, self._room.height())
        ways = [self._beside_page(size)]
        # Words that take several presses stay in the column by which they were broken.
        if len(self.pages) == 1 and all(block.is_whole for block in self.pages[0]):
            ways.append(self._under_page(size, self._band))
        return max(ways, key=lambda boxes: boxes[1].width())

    def _under_page(self, size: QSizeF, band: float) -> tuple[QRectF, QRectF]:
        room = QSizeF(size.width() - 2 * _FOOT, max(size.height() - band - _GAP - 2 * _FOOT, 1))
        page = QRectF(QPointF(), self._page.scaled(room, _KEEP_SHAPE))
        page.moveCenter(QPointF(size.width() / 2, _FOOT + room.height() / 2))
        left = (size.width() - _FULL_WIDTH) / 2
        return QRectF(left, page.bottom() + _GAP, _FULL_WIDTH, band), page

    def _beside_page(self, size: QSizeF) -> tuple[QRectF, QRectF]:
        room = QSizeF(size.width() - _COLUMN - 2 * _TOP - _FOOT, size.height() - 2 * _FOOT)
        page = QRectF(QPointF(), self._page.scaled(room, _KEEP_SHAPE))
        page.moveCenter(QPointF(_FOOT + room.width() / 2, size.height() / 2))
        # The words start level with the page, if they have the room.
        top = max(min(page.top(), size.height() - _SIDE - (self._used - self._top)), _SIDE)
        return QRectF(page.right() + _TOP, top, _COLUMN, size.height() - _FOOT - top), page


def _needs_width(step: Step, ready: Mapping[str, TypesetFormula]) -> bool:
    """Whether a column would shrink a formula too far. Choices need its height even so."""
    if step.question and step.question.choices:
        return False
    widths = (ready[tex].size.width() for tex in step.text.formulas if tex in ready)
    return max(widths, default=0) * _SMALLEST_FORMULA / SIZE > _COLUMN
