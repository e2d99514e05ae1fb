"""The timeline, with the controls that move through the rounds."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QProgressBar, QSizePolicy, QWidget

from bandit_engine.base.limits import Limit
from bandit_engine.base.wording import counted
from bandit_engine.play.snapshots import Snapshot
from bandit_gui.game.controller import Controller
from bandit_gui.game.descriptions import round_rows
from bandit_gui.game.panel import Panel
from bandit_gui.game.playback import SPEEDS
from bandit_gui.game.timeline import Timeline
from bandit_gui.game.timeline_zoom import ZoomButton
from bandit_gui.plots.export import ExportButton
from bandit_gui.plots.exportable import Exportable, exportable_widget
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, whole_number_field
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.labels import FittedLabel, tooltip
from bandit_gui.widgets.layouts import STRETCH, boxed, column, row
from bandit_gui.widgets.look import legible, scaled
from bandit_gui.widgets.reflow import Wrapping
from bandit_gui.widgets.sliders import Track

_ZOOM_STEP = 4.0
_ROOMY_EMS = 57


class PlayControls(Panel):
    """The card with the timeline, the round, the playback buttons and the speed."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.timeline = Timeline(controller)
        self.round_label = FittedLabel(15, bold=True)
        self.round_label.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.go_to = Button("Go to…", self.ask_for_round, "quiet", "Jump to any round")
        self.start = IconButton("start", "First round", lambda: controller.seek(0))
        self.back = IconButton("back", "Step back", controller.step_back)
        self.play = IconButton("play", "Play", controller.toggle_play, 42)
        self.step = IconButton("step", "Step", controller.step)
        self.end = IconButton("end", "Last round", controller.seek_end)

        self.speed = Track("Speed", len(SPEEDS) - 1)
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.speed.valueChanged.connect(controller.set_speed)
        self.speed_label = FittedLabel(13)
        for control, tip in (
            (self.start, "First round (Home)"),
            (self.back, "Step back (Left)"),
            (self.play, "Play or pause (Space)"),
            (self.step, "Step (Right)"),
            (self.end, "Last round (End)"),
            (self.speed, "Faster (+) or slower (−)"),
        ):
            control.setToolTip(tooltip(tip))
        self.speed_label.reserve("2,000 of 2,000 patients/s")
        self.speed_label.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress of the jump")
        self.stop = Button("Stop", controller.pause)

        self.export = ExportButton("the timeline", self.exportable)
        buttons = (self.start, self.back, self.play, self.step, self.end)
        self._speed_box = boxed(row(self.speed, self.speed_label))
        self._jump_box = boxed(row(self.progress, self.stop))
        left = boxed(row(self.round_label, self.go_to, STRETCH, spacing=2))
        right = boxed(row(self._speed_box, self._jump_box, self.export, margins=(4, 0, 0, 0)))
        self._parts = left, boxed(row(*buttons, spacing=4)), right
        controls = Wrapping(*self._parts, shares=[1, 0, 1])
        body = column(self._zoomable(), controls, spacing=0, margins=(14, 8, 10, 5))
        self.setLayout(body)
        self.timeline.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._reserved_for = ("", 0)
        controller.pace_changed.connect(self._show_pace)
        self._show_pace()
        self._show_zoom()

    def fit_slide(self) -> list[QWidget]:
        super().fit_slide()
        for part in self._parts:
            part.hide()
        self._show_zoom()
        return [self.back, self.play, self.step]

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.speed_label.setHidden(self._is_cramped())
        self.show_snapshot(self.controller.snapshot)

    def _is_cramped(self) -> bool:
        """Whether some controls must hide for the rest to fit one line. The menu has them."""
        return self.width() < scaled(_ROOMY_EMS * legible(12))

    def zoom_commands(self) -> list[Command]:
        command = partial(Command, Group.ROUNDS, in_menu=False)
        return [
            command(button.accessibleName(), (key,), button.click, button.isEnabled)
            for button, key in ((self.zoom_in, "Z"), (self.zoom_out, "Shift+Z"))
        ]

    def exportable(self) -> Exportable:
        snapshot = self.controller.snapshot
        title = f"Pulls: {snapshot.followed_standing.label}"
        return exportable_widget(title, self.timeline, partial(round_rows, snapshot))

    def ask_for_round(self) -> None:
        _GoToDialog(self, self.controller).open()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        noun = snapshot.setting.words.round.capitalize()
        if (noun, snapshot.rounds) != self._reserved_for:
            self._reserved_for = noun, snapshot.rounds
            widest = f"{snapshot.rounds:,}".translate(str.maketrans("123456789", "4" * 9))
            self.round_label.reserve(f"{noun} {widest} of {snapshot.rounds:,}")
        self.round_label.setText(f"{noun} {snapshot.round:,} of {snapshot.rounds:,}")
        movable = not snapshot.hidden and snapshot.last_round > 0
        self.go_to.setVisible(movable and not self._is_cramped())
        self._speed_box.setEnabled(movable)
        for button in (self.start, self.back):
            button.setEnabled(movable and snapshot.round > 0)
        ahead = movable and snapshot.round < snapshot.last_round
        for button in (self.step, self.end):
            button.setEnabled(ahead)
        self._show_pace()
        self.play.setEnabled(ahead or (movable and not snapshot.can_pull))

    def _zoomable(self) -> QLayout:
        """The timeline, with its zoom buttons beside it so that its exports are without them."""
        self.zoom_in, self.zoom_out = (
            ZoomButton(sign, partial(self.timeline.zoom, _ZOOM_STEP**sign)) for sign in (1, -1)
        )
        self.timeline.installEventFilter(self)
        self.timeline.zoomed.connect(self._show_zoom)
        return row(self.timeline, column(self.zoom_in, self.zoom_out, spacing=0), spacing=0)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._show_zoom()
        return False

    def _show_zoom(self) -> None:
        visible = self.timeline.visible
        self.zoom_in.setEnabled(visible.can_zoom and not visible.is_closest)
        self.zoom_out.setEnabled(visible.is_part)
        for button in (self.zoom_in, self.zoom_out):
            button.setVisible(visible.can_zoom and not (self.timeline.isHidden() or self.on_slide))

    def _show_pace(self) -> None:
        pace = self.controller.pace
        if self.controller.busy:
            self.play.set_symbol("pause", "Pause")
        else:
            self.play.set_symbol("play", "Play")
        self.speed.setValue(pace.speed_index)
        noun = self.controller.snapshot.setting.words.round
        unit = "step" if self.controller.tool.steps_within_rounds else noun
        text = f"{counted(SPEEDS[pace.speed_index], unit)}/s"
        if (reached := pace.reached_speed) is not None:
            # Two digits, or the figure would flicker too fast to read.
            text = f"{float(f'{reached:.2g}'):,g} of {text}"
        self.speed_label.setText(text)
        self._speed_box.setVisible(not pace.jump_left)
        self._jump_box.setVisible(pace.jump_left > 0)
        if pace.jump_left:
            self.progress.setMaximum(pace.jump_length)
            self.progress.setValue(pace.jump_length - pace.jump_left)


class _GoToDialog(Dialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, "Go to a round", "Go")
        self._controller = controller
        limit = Limit(0, controller.snapshot.last_round, "You can go to rounds {}")
        noun = controller.snapshot.setting.words.round.capitalize()
        self.field = whole_number_field(f"{noun}, from 0 to {limit.most:,}", limit)
        self.set_body(self.field)
        self.field.setFocus()

    def accept(self) -> None:
        try:
            target = self.field.value()
        except Complaint:
            return
        super().accept()
        self._controller.seek(target)
