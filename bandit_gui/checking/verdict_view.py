"""What a check found: a pass, the hints and the round that differs, or an error in the code."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontDatabase, QPainter, QPolygonF
from PySide6.QtWidgets import QFrame

from bandit_engine.base.wording import counted
from bandit_engine.checking.verdicts import Check
from bandit_gui.checking.round_table import RoundTable
from bandit_gui.widgets.canvas import Canvas, draw_dot, pen
from bandit_gui.widgets.labels import TextStop, label
from bandit_gui.widgets.layouts import column, row
from bandit_gui.widgets.look import theme
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.reflow import FromTheTop

_LIMIT = "A check sees only choices, in its own games, on machines that pay 0 or 1."
# By the theme's colour, on a grid from −6 to 6.
_STROKES: dict[str, list[list[tuple[float, float]]]] = {
    "success": [[(-5, 0.5), (-1.5, 4), (5, -3.5)]],
    "danger": [[(-4, -4), (4, 4)], [(4, -4), (-4, 4)]],
    "gold": [[(0, -5.5), (0, 1)], [(0, 5.4), (0, 5.5)]],
}


class VerdictView(TextStop):
    """Shows a Check. All of it is plain text."""

    def __init__(self, whose: str = "Your code") -> None:
        """`whose` heads the student's rows of the table."""
        super().__init__("Verdict")
        self._whose = whose
        self._badge = _Badge()
        self.headline = label(role="heading", wrap=True)
        self.lead, self.code = label(role="lead", wrap=True), label(wrap=True)
        self.account = label(wrap=True)
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        self.code.setStyleSheet(f'font-family: "{family}"')
        for words in (self.headline, self.lead, self.code, self.account):
            words.setMinimumWidth(1)  # A long name or line must not widen the window.
            words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        well = QFrame()
        well.setObjectName("well")
        well.setLayout(column(self.lead, self.code, margins=(14, 10, 14, 10)))
        self.table = RoundTable()
        heading = row(self._badge, self.headline, shares=(0, 1))
        parts = heading, well, self.account, self.table
        self.setLayout(FromTheTop(*parts, spacing=10, margins=[3] * 4))

    def show_check(self, check: Check) -> None:
        if check.error:
            summary, _, code = str(check.error).partition("\n")
            self._show(check.headline, "gold", summary, code)
        elif found := check.difference:
            self._show(check.headline, "danger", _listed(check.hints), account=found.account)
            self.table.show_round(check.rule, found, self._whose)
            self.table.show()
        else:
            judged = f"Its {counted(check.choices, 'choice')} fit the rule."
            ways = "".join(f"•  {each}\n" for each in check.conventions)
            free = f"Where the rule leaves it free:\n{ways}\n" if ways else ""
            self._show(check.headline, "success", judged, account=free + _LIMIT)
        announce(self, f"{check.headline}. {self.lead.text()}")

    def show_trouble(self, message: str) -> None:
        self._show("The file could not be checked", "gold", message)

    def _show(self, headline: str, ink: str, lead: str, code: str = "", account: str = "") -> None:
        self._badge.ink = ink
        self._badge.update()
        texts = headline, lead, code, account
        labels = self.headline, self.lead, self.code, self.account
        for words, text in zip(labels, texts, strict=True):
            words.setText(text)
            words.setVisible(bool(text))
        self.table.hide()
        self.setAccessibleDescription("\n".join(filter(None, texts)))


def _listed(hints: tuple[str, ...]) -> str:
    """Several are numbered, since each is a slip of its own."""
    return "\n".join(f"{n}.  {it}" if hints[1:] else it for n, it in enumerate(hints, start=1))


class _Badge(Canvas):
    ink = "gold"

    def __init__(self) -> None:
        super().__init__(28, 28)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        ink = self.ink if self.isEnabled() else "muted"  # A verdict that is out of date.
        draw_dot(painter, area.center(), 13, getattr(theme(), ink))
        line = pen(theme().card, 2.6)
        line.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(line)
        for stroke in _STROKES[self.ink]:
            painter.drawPolyline(QPolygonF([area.center() + QPointF(*each) for each in stroke]))
