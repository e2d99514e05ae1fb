"""The card that stands beside the machines while a tool is in use."""

from typing import ClassVar, Generic, TypeVar

from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies import Policy
from bandit_gui.game.controller import NO_TOOL, Controller
from bandit_gui.game.panel import Panel
from bandit_gui.game.tool import Tool
from bandit_gui.widgets.icons import IconButton
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.layouts import Item, column, row
from bandit_gui.widgets.notice import announce


class TeachingTool(Tool):
    """A Tool that can drive the controller. By default it suits any agent."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller

    def suits(self, policy: Policy | None) -> bool:
        return policy is not None


AnyTool = TypeVar("AnyTool", bound=TeachingTool)


class ToolPanel(Panel, Generic[AnyTool]):
    """A teaching tool's card, shown while the controller uses a tool of `tool_kind`."""

    name: ClassVar[str]
    tool_kind: type[AnyTool]

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.title = FittedLabel(16, bold=True)
        self.close_button = IconButton("close", f"Close {self.name}", self.toggle, 26)
        self.heading = row(self.title, self.close_button)
        self._said = ""
        self.hide()

    @property
    def tool(self) -> AnyTool | None:
        tool = self.controller.tool
        return tool if isinstance(tool, self.tool_kind) else None

    def toggle(self) -> None:
        self.controller.use(NO_TOOL if self.tool else self.tool_kind(self.controller))

    def set_wanted(self, wanted: bool) -> None:
        self.setVisible(wanted and self.tool is not None)

    def fit_lesson(self) -> None:
        self.close_button.hide()

    def set_body(self, *items: Item) -> None:
        self.setLayout(column(self.heading, *items, spacing=6, margins=self.MARGINS))

    def show_tool(self, tool: AnyTool, snapshot: Snapshot) -> None:
        raise NotImplementedError

    def say(self, sentence: str) -> None:
        """Announce a new sentence to a screen reader, unless the game is moving by itself."""
        if sentence != self._said and not self.controller.busy:
            announce(self, sentence)
        self._said = sentence

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self.setVisible(self.tool is not None)
        if self.tool:
            self.show_tool(self.tool, snapshot)
