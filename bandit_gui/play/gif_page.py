"""The page that a GIF's frames are painted from."""

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QAbstractButton, QWidget

from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.controller import Controller
from bandit_gui.game.machines_panel import MachinesPanel
from bandit_gui.game.regret_panel import RegretPanel
from bandit_gui.game.why_panel import WhyPanel
from bandit_gui.plots.view import ChartView
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.layouts import column, row
from bandit_gui.widgets.look import look

SIZE = QSize(1280, 720)
_ENLARGEMENT = 1.25


def gif_switches(machines: MachinesPanel, regret: RegretPanel) -> dict[str, QAbstractButton]:
    """The switches that a GIF takes over from the screen, by name."""
    return {**regret.options, "ellipse": machines.ellipse}


class GifPage(QWidget):
    """A window that is laid out and painted, but never appears."""

    def __init__(self, controller: Controller, seen: Snapshot, options: list[str]) -> None:
        super().__init__()
        self.setObjectName("page")
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._controller = controller
        self._counter = FittedLabel(15, bold=True)
        machines, why = MachinesPanel(controller, row(self._counter)), WhyPanel(controller)
        regret = RegretPanel(controller)
        why.setVisible(False)
        side = column(why, regret, spacing=10)
        self.setLayout(row(machines, side, spacing=10, margins=[10] * 4, shares=[63, 37]))
        why.setVisible(seen.followed_standing.policy is not None)
        self._scale = _ENLARGEMENT / look().zoom
        self.setFixedSize(SIZE / self._scale)
        for chart in self.findChildren(ChartView):
            chart.stop_caching()
        for name in options:
            gif_switches(machines, regret)[name].setChecked(True)
        controller.follow(seen.followed.player)
        controller.set_reveal(seen.truth is not None)
        self.show()
        self.frame()  # A formula stays blank on its first paint.

    def frame(self) -> QImage:
        self._controller.publish()
        snapshot = self._controller.snapshot
        self._counter.setText(f"Round {snapshot.round:,} of {snapshot.rounds:,}")
        for button in self.findChildren(QAbstractButton):
            if isinstance(button, Button | IconButton):
                button.hide()
        for widget in (*reversed(self.findChildren(QWidget)), self):
            QCoreApplication.sendPostedEvents(widget, QEvent.Type.LayoutRequest)
        image = QImage(SIZE, QImage.Format.Format_RGB32)
        image.fill(look().theme.window)
        with QPainter(image) as painter:
            painter.scale(self._scale, self._scale)
            self.render(painter, QPoint())
        return image
