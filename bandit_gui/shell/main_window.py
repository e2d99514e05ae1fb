"""The window: a header over the screens."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent, QSessionManager
from PySide6.QtWidgets import QMainWindow

from bandit_engine.base.errors import InputError
from bandit_engine.data.files import SUFFIXES
from bandit_engine.play.game_record import GameRecord
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy, is_own
from bandit_engine.setups import Setup
from bandit_gui.forms.data_dialog import ask_for_data
from bandit_gui.play.screen import PlayScreen
from bandit_gui.services.background import Background
from bandit_gui.services.own_policies import OwnPolicies
from bandit_gui.services.preferences import Preferences
from bandit_gui.services.screen import Screen
from bandit_gui.services.unsaved import (
    UnsavedDialog,
    UnsavedWork,
    before_dropping,
    declare_work,
    keep_all_work,
)
from bandit_gui.shell.challenges import Challenges
from bandit_gui.shell.display import Display
from bandit_gui.shell.file_types import FileType, file_type_of
from bandit_gui.shell.header import Header
from bandit_gui.shell.help_in_place import HelpInPlace
from bandit_gui.shell.last_place import note_place
from bandit_gui.shell.menu import MenuButton
from bandit_gui.shell.play_tab import PlayTab
from bandit_gui.shell.unsaved_settings import keep_settings
from bandit_gui.widgets.buttons import SegmentedControl
from bandit_gui.widgets.commands import Command, Group, bind_keys
from bandit_gui.widgets.files import remember_folder, reporting
from bandit_gui.widgets.layouts import boxed, column, scrolling
from bandit_gui.widgets.look import styled_afterwards
from bandit_gui.widgets.notice import NoticeBar
from bandit_gui.widgets.tab_order import TabOrder

if TYPE_CHECKING:
    from bandit_engine.lab.experiments import Experiment
    from bandit_engine.lessons.lesson import Step
    from bandit_gui.arcade.screen import ArcadeScreen
    from bandit_gui.classroom.screen import ClassScreen
    from bandit_gui.lab.screen import LabScreen
    from bandit_gui.learn.screen import LearnScreen
    from bandit_gui.shell.policy_checks import PolicyChecks

AnyScreen = TypeVar("AnyScreen", bound=Screen)

_SCREENS = {"play": "Play", "learn": "Learn", "lab": "Lab", "classroom": "Class"}


class MainWindow(QMainWindow):
    """The app's window. Screens other than Play are built when first shown, for a quick launch."""

    def __init__(self, first: GameRecord, home: Path) -> None:
        """`home` is the folder for settings, progress and kept games."""
        super().__init__()
        self.setWindowTitle("Bandit Arcade")
        self.setAcceptDrops(True)
        self.settings = Preferences(home)
        self.background = Background(self)
        self.screens: list[Screen] = []
        self._may_close = False
        self._build_header()
        self.notices = NoticeBar(self)
        self._stack.addWidget(self.notices.room)
        HelpInPlace(self)
        self.display = Display(self, self.settings)
        self.display.changed.connect(self._header.fit_type)
        with styled_afterwards():
            self.play = PlayScreen(first, self.background, self.settings)
            self.current: Screen = self.play
            self._adopt(self.play)
        self.play_tab = PlayTab(self)
        self.challenges = Challenges(self)
        self.own_policies = OwnPolicies(self, home)
        self.own_policies.loaded.connect(self._take_policy)
        for asker in (self.own_policies, self.play.controller):
            asker.check_asked.connect(lambda path: self.checks.open(path))
        self.own_policies.renamed.connect(self._rename_policy)
        for policy in filter(is_own, self.play.controller.snapshot.agents):
            if policy.path:
                self.own_policies.adopt(policy)
        declare_work(self, partial(keep_settings, self, self.settings))
        self.commands = self._own_commands()
        bind_keys(self, self.commands)
        TabOrder(self)
        self.play.machines_panel.rows.machines[0].setFocus()

    @cached_property
    def arcade(self) -> "ArcadeScreen":
        return self._adopt(self.play_tab.build_arcade())

    @cached_property
    def lab(self) -> "LabScreen":
        from bandit_gui.lab.screen import LabScreen

        return self._adopt(LabScreen(self.background, self.settings.home))

    @cached_property
    def learn(self) -> "LearnScreen":
        from bandit_gui.learn.screen import LearnScreen

        screen = LearnScreen(self.background, self.settings.home)
        screen.check_asked.connect(lambda rule: self.checks.open(rule=rule))
        screen.scene_wanted.connect(self._show_scene)
        screen.opponent_asked.connect(self.play_tab.take_on)
        screen.moved.connect(partial(note_place, self))
        screen.presentation.ended.connect(self._show_header)
        screen.presentation.screen_requested.connect(self._show_tab)
        return self._adopt(screen)

    @cached_property
    def classroom(self) -> "ClassScreen":
        from bandit_gui.classroom.screen import ClassScreen

        screen = ClassScreen(self.background, self.settings)
        back = "Back to the class", partial(self.show_screen, "classroom")
        screen.round_asked.connect(lambda it: self.checks.show_round(it, *back))
        return self._adopt(screen)

    @cached_property
    def checks(self) -> "PolicyChecks":
        from bandit_gui.shell.policy_checks import PolicyChecks

        return PolicyChecks(self)

    @property
    def is_presenting(self) -> bool:
        """Whether a lecture's slide is in front."""
        return self.current is vars(self).get("learn") and self.learn.presentation.active

    def show_screen(self, name: str) -> None:
        screen: Screen = getattr(self, name)
        if name in ("play", "arcade"):
            self.play_tab.face, name = name, "play"
            self.play_tab.come_to_front()
        screen.setAccessibleName(_SCREENS[name])
        self.tabs.select(list(_SCREENS).index(name))
        self.tabs.buttons[self.tabs.index].show()
        if screen is not self.current:
            self.pause()
            # The new screen takes the focus first, or hiding the old one would hand it to a button.
            for each, visible in ((screen, True), (self.current, False)):
                each.setVisible(visible)
                each.toolbar.setVisible(visible)
                screen.setFocus()
            self.current = screen
            self.notices.hide_passing()
        self._show_header()
        note_place(self)

    def show_game(self, record: GameRecord) -> None:
        """Show in Play a new challenge, or a game that a student or the Lab has played."""
        self._show_tab("play")
        self.play.controller.show_record(record)

    def open_path(self, path: Path) -> None:
        """Open a file of any type, or a folder of results, on the screen that it belongs to."""
        remember_folder(self, path)
        match file_type_of(path):
            case FileType.GAME:
                self.play.files.open(path)
                self._show_tab("play")
            case FileType.LESSON:
                self.learn.open_file(path)
                self.show_screen("learn")
            case FileType.PDF:
                self.pause()
                self.learn.lecturing.pdfs.open(path)
            case FileType.PICTURE if self.learn.editor.isVisible():
                self.learn.editor.inserter.take_file(path)
            case FileType.PICTURE:
                raise InputError(f"{path.name}: To use a picture, drop it on a lecture's editor.")
            case FileType.EXPERIMENT:
                self.lab.open_file(path)
                self.show_screen("lab")
            case FileType.RESULTS:
                self.classroom.open_folder(path)
                self.show_screen("classroom")
            case FileType.DATA if self.current is vars(self).get("classroom"):
                self.classroom.open_gradebook(path)
            case FileType.DATA:
                self._preview_data(path)

    def pause(self) -> None:
        self.current.pause()

    def shut_down(self) -> None:
        self.pause()
        keep_all_work(self)
        self.play.files.close()
        self.display.remember_window()
        note_place(self)
        self.background.shut_down()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._header.fit_type()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self._ask_to_quit(keep_all_work(self))
        event.setAccepted(self._may_close)
        if self._may_close:
            self.shut_down()

    def end_session(self, session: QSessionManager) -> None:
        """The user is logging out, which is called off while there is work to ask about."""
        if (unsaved := keep_all_work(self)) and not self._may_close and session.allowsInteraction():
            session.cancel()
            self._ask_to_quit(unsaved)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if len(paths) > 1 and all(path.suffix.lower() in SUFFIXES for path in paths):
            reporting(self, partial(self._preview_data, paths))
        elif paths:
            reporting(self, partial(self.open_path, paths[0]))

    @property
    def _lab_is_built(self) -> bool:
        return "lab" in vars(self)

    def _build_header(self) -> None:
        self.tabs = SegmentedControl(list(_SCREENS.values()), "tab")
        self.tabs.chosen.connect(lambda index: self._show_tab(list(_SCREENS)[index]))
        self.tabs.buttons[-1].hide()  # Until a teacher asks for it.
        self.menu_button = MenuButton(self, self._commands_now, self.settings.home)
        self._header = Header(self.tabs, self.menu_button)
        self._stack = column(self._header, spacing=0)
        self.page = scrolling(boxed(self._stack))
        self.setCentralWidget(self.page)

    def _show_header(self) -> None:
        """A slide that is being presented has the whole window."""
        self._header.setHidden(self.is_presenting)
        self.notices.room.setHidden(self.is_presenting)

    def _show_tab(self, name: str) -> None:
        """Play keeps its face. Only a game that does open changes that, so cancelling does not."""
        self.show_screen(self.play_tab.face if name == "play" else name)

    def _adopt(self, screen: AnyScreen) -> AnyScreen:
        self.screens.append(screen)
        self._stack.insertWidget(1, screen, 1)
        self._header.toolbars.addWidget(screen.toolbar, 1)
        screen.setVisible(screen is self.current)
        screen.toolbar.setVisible(screen is self.current)
        screen.hide_panels(self.display.hidden_panels)
        self.display.changed.connect(lambda: screen.hide_panels(self.display.hidden_panels))
        screen.game_requested.connect(self.show_game)
        return screen

    def _add_screen(self) -> None:
        from bandit_gui.shell.lectures import add_to_lecture

        add_to_lecture(self)

    def _show_scene(self, step: "Step") -> None:
        from bandit_gui.shell.lectures import show_scene

        show_scene(self, step)

    def _ask_for_data(self) -> None:
        ask_for_data(self, self._preview_data)

    def _preview_data(self, files: Path | list[Path]) -> None:
        from bandit_gui.shell.own_data import preview_data

        self.pause()
        preview_data(self, files, self._start, self._study)

    def _start(self, setup: Setup) -> None:
        self._show_tab("play")
        self.play.start(setup)

    def _study(self, experiment: "Experiment") -> None:
        self.lab.open(experiment)
        self.show_screen("lab")

    def _take_policy(self, policy: Policy, join: bool) -> None:
        plays_already = policy in self.play.controller.snapshot.agents
        for screen in self.screens:
            if join or screen is not self.play or not plays_already:
                screen.take_policy(policy, in_front=join and screen is self.current)

    def _rename_policy(self, policy: OwnPolicy) -> None:
        self.play.own_agents.rename(policy)
        if self._lab_is_built:
            self.lab.rename_policy(policy)

    def _ask_to_quit(self, unsaved: list[UnsavedWork]) -> None:
        self.pause()
        for earlier in self.findChildren(UnsavedDialog):
            earlier.reject()
        before_dropping(self, unsaved, "Quit", self._close_for_good)

    def _close_for_good(self) -> None:
        self._may_close = True
        self.close()

    def _own_commands(self) -> list[Command]:
        screen_command = partial(Command, Group.SCREENS, in_menu=False)
        screens = [
            screen_command(title, (f"Ctrl+{number}",), partial(self._show_tab, name))
            for number, (name, title) in enumerate(_SCREENS.items(), start=1)
        ]
        return [
            *screens,
            Command(Group.FILE, "Open your own data…", (), self._ask_for_data),
            *self.play_tab.commands,
            *self.challenges.commands,
            Command(
                Group.CLASS,
                "Add this screen to a lecture…",
                ("Ctrl+D",),
                self._add_screen,
                section=1,
                applies=lambda: self.current.shows_scene(),
            ),
            *self.own_policies.commands,
            *self.display.commands(),
            *self.menu_button.commands,
        ]

    def _commands_now(self) -> list[Command]:
        panels = self.display.panel_commands(self.current.panel_titles)
        return [*self.current.commands, *self.commands, *panels]
