"""A game as every screen shows it: machines, beliefs, timeline, side panels and keys."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import TypeVar, cast

from PySide6.QtCore import QRectF, QSize, QSizeF
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from bandit_gui.game.controller import Controller
from bandit_gui.game.machines_panel import MachinesPanel
from bandit_gui.game.panel import Panel
from bandit_gui.game.play_controls import PlayControls
from bandit_gui.game.slide_plan import plan_slide
from bandit_gui.game.visitors.lane import LANE_HEIGHT
from bandit_gui.plots.export import ExportButton
from bandit_gui.services.screen import GUTTER
from bandit_gui.widgets.commands import Command, Group, always
from bandit_gui.widgets.layouts import boxed, column
from bandit_gui.widgets.look import look, scaled
from bandit_gui.widgets.notice import tell
from bandit_gui.widgets.reflow import GridArrangement, Rearranging, ScrollingDown, least_size

AnyPanel = TypeVar("AnyPanel", bound=Panel)

_TRANSPORT_WIDTH = 480  # With less, or in a lesson, the timeline runs under the panels too.
_GUESSES_HEIGHT = 90  # Of the strip of a house's guesses, under an agent's beliefs.
_VISITOR_COLUMNS = 4  # On a slide, the visitor asks for as much width as so many machines.
_SIDE_WIDTH = 330  # What the panels need to be read in full.


class GameView(QWidget):
    """Lays out the machines, the play controls and a column of side panels.

    `kinds` are the side panels that it may show, from the top down. `pages` go above them.
    """

    def __init__(
        self,
        controller: Controller,
        kinds: Sequence[type[Panel]],
        *,
        pages: Sequence[QWidget] = (),
        heading: QLayout | None = None,
        in_lesson: bool = False,
    ) -> None:
        super().__init__()
        self.setObjectName("bare")
        self._controller, self._kinds = controller, kinds
        self._pages, self._in_lesson = pages, in_lesson
        self._panels: dict[type[Panel], Panel] = {}
        self._wanted: Collection[type[Panel]] = ()
        self._float: Callable[[Sequence[QWidget]], QWidget] | None = None
        self._floating: dict[Panel, QWidget] = {}  # On a slide, each panel's controls.
        self._planned: object = None
        self._words = QSize(0, 0)
        self.machines_panel = MachinesPanel(controller, heading)
        self.play_controls = PlayControls(controller)
        self._column = column(spacing=GUTTER)
        self._live = boxed(self._column)
        self._side = ScrollingDown(boxed(column(*pages, self._live, spacing=GUTTER)), 150)
        self._side_percent, self._timeline_share = 0, 0
        if not in_lesson:
            self._column.addStretch(0)
        self._grid = Rearranging((self.machines_panel, self.play_controls, self._side), self._plan)
        self._grid.setSpacing(GUTTER)
        self.setLayout(self._grid)
        controller.noticed.connect(partial(tell, self))

    def panel(self, kind: type[AnyPanel]) -> AnyPanel:
        """The side panel of that class, built when it is first needed."""
        if kind not in self._panels:
            panel = self._panels[kind] = kind(self._controller)
            place = [each for each in self._kinds if each in self._panels].index(kind)
            if not self._float:
                self._column.insertWidget(place, panel, 1 if panel.grows else 0)
            if self._in_lesson:
                panel.fit_lesson()
            self._put_on_slide(panel)
        return cast(AnyPanel, self._panels[kind])

    def fit_slide(self, float_controls: Callable[[Sequence[QWidget]], QWidget]) -> None:
        """Lay out for a slide from now on. `float_controls` takes controls, and groups them."""
        self._float = float_controls
        self._grid.setEnabled(False)
        self._side.hide()
        for panel in (self.machines_panel, self.play_controls, *self._panels.values()):
            self._put_on_slide(panel)
        self._controller.changed.connect(self._arrange_slide)

    def leave_corner(self, words: QSize) -> None:
        """On a slide, keep clear of the words that take this much of the top left corner."""
        self._words = words
        self._arrange_slide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange_slide()

    def show_panels(
        self, kinds: Collection[type[Panel]], side_percent: int, *, covered: bool = False
    ) -> None:
        """Show just these side panels. They are `covered` while a page takes their place."""
        for kind in self._panels.keys() - kinds:  # First, or the window would grow to hold both.
            self.panel(kind).set_wanted(False)
        for kind in kinds:
            self.panel(kind).set_wanted(True)
        self._wanted = kinds
        if self._float:
            self._arrange_slide()
            return
        self._live.setVisible(not covered)
        self._side.setVisible(bool(kinds) or not all(page.isHidden() for page in self._pages))
        if side_percent != self._side_percent:
            self._side_percent = side_percent
            self._grid.invalidate()

    @property
    def side_height(self) -> int:
        """How much of the side column shows without scrolling."""
        return self._side.viewport().height()

    def show_timeline(self, shown: bool) -> None:
        """Show or hide the timeline, and in a lesson the playback buttons too."""
        part = self.play_controls if self._in_lesson else self.play_controls.timeline
        part.setVisible(shown)
        self._timeline_share = 2 if shown else 0
        self._arrange_slide()

    def commands(self) -> list[Command]:
        controller = self._controller
        pull = partial(Command, Group.GAME, in_menu=False, help_title="Pull machine 1 to 10")
        # Play always shows a button for each of these. A lesson or a slide may not.
        move = partial(Command, Group.ROUNDS, enabled=self._may_rewind, in_menu=self._in_lesson)
        edit = partial(Command, Group.GAME, section=2, applies=always)
        on, back = ["Right"], ["Left"]
        if not self._in_lesson:  # There, a presenter's remote turns the steps.
            on.append("PgDown")
            back.append("PgUp")
        return [
            *(
                pull(f"Pull machine {n}", (str(n % 10),), partial(controller.pull, n - 1))
                for n in range(1, 11)
            ),
            Command(
                Group.GAME,
                "Name the best machine, where that is the goal",
                ("N",),
                controller.name_best,
                lambda: controller.awaits_guess,
                in_menu=False,
            ),
            move("Play or pause", ("Space",), controller.toggle_play),
            move("Step", tuple(on), controller.step),
            move("Step back", tuple(back), controller.step_back),
            move("First round", ("Home",), partial(controller.seek, 0)),
            move("Last round", ("End",), controller.seek_end),
            *self.play_controls.zoom_commands(),
            move("Faster", ("+", "="), partial(self._change_speed, 1)),
            move("Slower", ("-",), partial(self._change_speed, -1)),
            edit("Undo", ("Ctrl+Z",), controller.undo, controller.can_undo),
            edit("Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), controller.redo, controller.can_redo),
        ]

    def _put_on_slide(self, panel: Panel) -> None:
        if self._float:
            if panel.parent() is not self:
                panel.setParent(self)
                panel.lower()
            self._floating[panel] = self._float(panel.fit_slide())
            for export in panel.findChildren(ExportButton):
                export.hide()

    def _arrange_slide(self) -> None:
        if not self._float:
            return
        zoom, snapshot = look().zoom, self._controller.snapshot
        wanted = [self.panel(kind) for kind in self._kinds if kind in self._wanted]
        panels = [panel for panel in wanted if not panel.isHidden()]
        count = len(snapshot.names)
        lanes = min(max(13 * count, 54), 80) + 26 + (LANE_HEIGHT if snapshot.visit else 0)
        lanes = lanes if self._timeline_share else 0
        count += _VISITOR_COLUMNS if snapshot.visit else 0
        needs, movable = [panel.slide_need() for panel in panels], not snapshot.hidden
        size, words = QSizeF(self.size()) / zoom, QSizeF(self._words) / zoom
        guesses = _GUESSES_HEIGHT if snapshot.guesses and snapshot.followed_standing.policy else 0
        planned = size, words, zoom, panels, needs, lanes, movable, count, guesses
        if planned == self._planned:
            return
        self._planned, plan = planned, plan_slide(size, words, needs, lanes, count, guesses)
        cards = (self.machines_panel, self.play_controls, *panels)
        # A card that gives way keeps its state, with no size: a capture must still find it.
        for card, box in zip(cards, (plan.machines, plan.timeline, *plan.panels), strict=True):
            card.setGeometry(QRectF(box.topLeft() * zoom, box.size() * zoom).toRect())
        for panel, controls in self._floating.items():
            controls.setVisible(panel in panels)
        self._floating[self.play_controls].setVisible(movable or bool(lanes))

    def _plan(self, width: int) -> GridArrangement:
        """At every width, the machines and the controls that play them stay together."""
        rows = 9, self._timeline_share
        floor, side = least_size(self.machines_panel).width(), least_size(self._side).width()
        if self._side.isHidden() or floor + GUTTER + side > width:
            below = 0 if self._side.isHidden() else 9
            return GridArrangement(((0, 0), (1, 0), (2, 0)), (1,), (*rows, below))
        percent = max(self._side_percent, min(100 * scaled(_SIDE_WIDTH) // max(width, 1), 42))
        left = min(width - side, width * (100 - percent) // 100) - GUTTER
        if self._in_lesson or left < scaled(_TRANSPORT_WIDTH):
            return GridArrangement(((0, 0), (1, 0, 1, 2), (0, 1)), (100 - percent, percent), rows)
        return GridArrangement(((0, 0), (1, 0), (0, 1, 2, 1)), (100 - percent, percent), rows)

    def _change_speed(self, steps: int) -> None:
        self._controller.set_speed(self._controller.pace.speed_index + steps)

    def _may_rewind(self) -> bool:
        """With no timeline to show it, a person's own game is not rewound by a stray key."""
        return not (self._controller.snapshot.mode.has_person and self.play_controls.isHidden())
