"""The theme, scale and type that every widget draws with.

Applying a look sets the application's style sheet, and each widget then gets a StyleChange.
"""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from string import Template

import msgspec
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from bandit_engine.base.resources import RESOURCES
from bandit_engine.policies.styles import colour_number
from bandit_gui.widgets.restyling import change_style_sheet

_FAMILY = "Inter"
ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0)
PROJECTOR_THEME = "contrast"
ROOMY, SPARSE = "roomy", "sparse"
ROOMY_GROWTH, _SPARSE_GROWTH = 1.35, 1.9
_TYPE_RULE = re.compile(r"^([^{}\n]+)\{[^}]*font-size: (\d+)px", re.MULTILINE)
# The projector view scales the interface up until it has about this much room left.
_PROJECTOR_ROOM = QSize(850, 600)
# In design units, since more pixels do not bring the back row closer. It is 18 px at 1024 × 768.
_PROJECTOR_TYPE = 15
_PROJECTOR_LINES = 1.5


class Theme(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The colours of one file in resources/themes."""

    title: str
    window: str
    card: str
    well: str
    raised: str
    hover: str
    grid: str
    text: str
    muted: str
    accent: str  # A fill, with `on_accent` written on it.
    on_accent: str
    gold: str  # The accent as text or a line. It also marks the truth.
    danger: str
    success: str
    players: tuple[str, ...]
    more_players: tuple[str, ...]

    @property
    def disabled(self) -> str:
        return blend(self.card, self.muted, 0.45).name()

    def player(self, style_index: int) -> str:
        return (self.players + self.more_players)[colour_number(style_index)]


@cache
def themes() -> dict[str, Theme]:
    files = sorted((RESOURCES / "themes").glob("*.toml"))
    return {file.stem: msgspec.toml.decode(file.read_bytes(), type=Theme) for file in files}


@dataclass(frozen=True)
class Look:
    """How the whole interface is drawn: its theme, zoom, line weight, motion and smallest type."""

    theme_name: str = "dark"
    zoom: float = 1.0
    line_weight: float = 1.0
    motion: bool = True
    least_type: int = 0  # In design units. Smaller type is drawn at this size.

    @property
    def theme(self) -> Theme:
        return themes()[self.theme_name]


_current = Look()
_borrowed: ContextVar[Look | None] = ContextVar("borrowed", default=None)
_exact_type = ContextVar("exact_type", default=False)


def look() -> Look:
    return _borrowed.get() or _current


def theme() -> Theme:
    return look().theme


def scaled(length: float) -> int:
    """A length of the design in the window's pixels."""
    return round(length * look().zoom)


def legible(size: int) -> int:
    """A type size, raised to the look's smallest if it is below that."""
    return size if _exact_type.get() else max(size, look().least_type)


@contextmanager
def exact_type() -> Iterator[None]:
    """Turn off the smallest type size, so that an exported figure has the sizes it asks for."""
    before = _exact_type.set(True)
    try:
        yield
    finally:
        _exact_type.reset(before)


@contextmanager
def borrowed_look(other: Look | None) -> Iterator[None]:
    """Lay out and paint in another look meanwhile."""
    before = _borrowed.set(other)
    try:
        yield
    finally:
        _borrowed.reset(before)


def projector_look(size: QSize, theme_name: str = PROJECTOR_THEME) -> Look:
    """The look that fills a projector of this size."""
    fit = min(size.width() / _PROJECTOR_ROOM.width(), size.height() / _PROJECTOR_ROOM.height())
    zoom = max(ZOOMS[0], math.floor(fit * 100) / 100)
    return Look(theme_name, zoom, _PROJECTOR_LINES, look().motion, _PROJECTOR_TYPE)


def install_fonts() -> None:
    """Load the bundled font and set the Fusion style, for the same layout on every computer."""
    for file in (RESOURCES / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(file))
    QApplication.setStyle("Fusion")
    usual = QFont(_FAMILY)
    # Full hinting, which is the default on Windows, would make lines wider.
    usual.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    QApplication.setFont(usual)


def apply_look(new: Look) -> None:
    global _current
    _current = new
    QApplication.setPalette(palette_of(new.theme))
    change_style_sheet(_application(), style_sheet(new))


@contextmanager
def styled_afterwards() -> Iterator[None]:
    """Take the style sheet off meanwhile, and then style every widget once.

    Under a sheet, Qt restyles a widget each time that one of its ancestors gets a parent.
    """
    _application().setStyleSheet("")
    try:
        yield
    finally:
        _application().setStyleSheet(style_sheet(_current))


def _application() -> QApplication:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    return application


def style_sheet(new: Look) -> str:
    tokens = msgspec.structs.asdict(new.theme)
    tokens.update(disabled=new.theme.disabled, icons=(RESOURCES / "icons").as_posix())
    sheet = (RESOURCES / "themes/style.qss").read_text(encoding="utf-8")
    sheet = re.sub(
        r"(?<=font-size: )\d+", lambda size: str(max(int(size[0]), new.least_type)), sheet
    )
    sheet = re.sub(
        r"(\d+)px", lambda length: f"{max(1, round(int(length[1]) * new.zoom))}px", sheet
    )
    return Template(sheet).substitute(tokens) + _roomy_rules(new)


def enlarged_rules(shown: Look, factor: float, form: str = "{}") -> str:
    """Rules that make each size of type so many times larger. `form` wraps each selector."""
    return "".join(
        f"{form.format(selector.strip())} "
        f"{{ font-size: {round(max(int(size), shown.least_type) * factor * shown.zoom)}px; }}\n"
        for selectors, size in _type_rules()
        for selector in selectors.split(",")
    )


def _roomy_rules(shown: Look) -> str:
    """Larger type inside a widget that is named ROOMY, and larger still in its SPARSE parts.

    They are in the app's sheet, since Qt is slow to apply one that is set on a whole screen.
    """
    sparse = f'[{SPARSE}="true"]'
    return (
        enlarged_rules(shown, ROOMY_GROWTH, f"#{ROOMY} {{}}")
        + enlarged_rules(shown, _SPARSE_GROWTH, f"#{ROOMY} {sparse} {{}}")
        + enlarged_rules(shown, _SPARSE_GROWTH, f"#{ROOMY} {{}}{sparse}")
    )


@cache
def _type_rules() -> list[tuple[str, str]]:
    return _TYPE_RULE.findall((RESOURCES / "themes/style.qss").read_text(encoding="utf-8"))


@cache
def font(size: int, *, bold: bool = False, tabular: bool = False) -> QFont:
    """The app's font at a pixel size. `tabular` digits are equally wide, to line up in columns."""
    made = QFont(_FAMILY)
    made.setPixelSize(max(size, 1))  # Type that is sized by a squeezed picture can round to 0.
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    made.setFeature(QFont.Tag("tnum"), int(tabular))
    return made


@cache
def blend(base: str, over: str, share: float) -> QColor:
    """An opaque mix, which paints faster than a translucent colour."""
    below, above = QColor(base), QColor(over)
    return QColor(
        round(below.red() + share * (above.red() - below.red())),
        round(below.green() + share * (above.green() - below.green())),
        round(below.blue() + share * (above.blue() - below.blue())),
    )


def translucent(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def palette_of(colours: Theme) -> QPalette:
    # An explicit palette works everywhere; setColorScheme does nothing on bare X11.
    palette = QPalette(QColor(colours.raised), QColor(colours.card))
    role = QPalette.ColorRole
    for roles, colour in [
        ((role.WindowText, role.Text, role.ButtonText, role.HighlightedText), colours.text),
        ((role.Base, role.AlternateBase), colours.well),
        ((role.PlaceholderText,), colours.muted),
        ((role.Highlight,), colours.hover),
        ((role.Link, role.Accent), colours.gold),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette
