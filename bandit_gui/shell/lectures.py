"""The ways between a lecture and the other screens: a screen becomes a step, and back."""

from functools import partial
from pathlib import Path
from typing import Protocol

from bandit_engine.base.errors import InputError
from bandit_engine.lessons.capturing import Capture
from bandit_engine.lessons.games import catch_up, opening_game
from bandit_engine.lessons.lesson import ExperimentScene, GameScene, Part, Step
from bandit_engine.lessons.own_lessons import OwnLessons
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.saved_games import SavedGame
from bandit_gui.arcade.screen import ArcadeScreen
from bandit_gui.game.playback import SPEEDS
from bandit_gui.lab.screen import LabScreen
from bandit_gui.learn.editor.add_dialog import AddDialog, replace_scene
from bandit_gui.learn.editor.screen_capture import capture_plot, capture_stage, capture_view
from bandit_gui.learn.long_files import read_covers_then
from bandit_gui.learn.screen import LearnScreen
from bandit_gui.play.screen import PlayScreen
from bandit_gui.services.preferences import Preferences
from bandit_gui.services.screen import Screen
from bandit_gui.teach.inside import Inside
from bandit_gui.widgets.files import reporting
from bandit_gui.widgets.notice import Notice, tell


class LecturersWindow(Protocol):
    """What these need of the main window."""

    settings: Preferences
    play: PlayScreen
    current: Screen
    screens: list[Screen]

    @property
    def learn(self) -> LearnScreen: ...
    @property
    def lab(self) -> LabScreen: ...
    def show_screen(self, name: str) -> None: ...


def add_to_lecture(window: LecturersWindow) -> None:
    """Ask where the screen in front should go. The step under edit, if any, is the first choice."""

    def edit(path: Path, step: int) -> None:
        reporting(screen, partial(window.learn.lecturing.edit, path, step))

    def ask(capture: Capture) -> None:
        learn = next((each for each in window.screens if isinstance(each, LearnScreen)), None)
        editor = learn.lecturing.editor_in_use if learn else None
        AddDialog(screen, own, capture, edit, editor).open()

    screen, own = window.current, OwnLessons(window.settings.home)
    screen.pause()
    reporting(screen, lambda: read_covers_then(screen, own, partial(ask, _capture(window))))


def show_scene(window: LecturersWindow, step: Step) -> None:
    """Open the scene of the step under edit in Play or the Lab, and offer to take it back."""

    def take_back() -> None:
        if not editor.scene_is_out:  # The editor has been seen since, and may be at another step.
            add_to_lecture(window)
            return
        window.current.pause()
        replace_scene(editor, editor, _capture(window), show_step)

    def show_step(news: str) -> None:
        window.show_screen("learn")
        tell(editor, Notice(news))

    editor = window.learn.editor
    if isinstance(step.scene, GameScene):
        window.show_screen("play")
        window.play.controller.leave_duel(partial(_show_game, window, step, step.scene))
    elif isinstance(step.scene, ExperimentScene):
        window.lab.open(step.scene.experiment)
        window.show_screen("lab")
        window.lab.plot.spread.setChecked(step.scene.spread)
        window.lab.plot.bounds.setChecked(step.scene.bounds)
    text = f"This is the scene of step {editor.index + 1}. Change it, then:"
    accept = partial(reporting, editor, take_back)
    tell(editor, Notice(text, "Use this screen for the step", accept, seconds=3600))


def _show_game(window: LecturersWindow, step: Step, scene: GameScene) -> None:
    play, game = window.play, opening_game(scene)
    if game.person:
        catch_up(game, step.round)
    play.controller.resume(SavedGame(game, step.round, step.follow), reveal=Part.TRUTH in step.show)
    if step.speed:
        play.controller.set_speed(sum(speed < step.speed for speed in SPEEDS))
    for name, chip in play.regret.options.items():
        chip.setChecked(name in step.options)
    for part, panel in (
        (Part.INSIDE, play.inside),
        (Part.PREDICT, play.predict),
        (Part.PROOF, play.proof),
    ):
        if part in step.show:
            panel.toggle()
    if isinstance(play.controller.tool, Inside):
        play.controller.tool.phase = step.phase
        if not play.controller.busy:
            play.controller.publish()


def _capture(window: LecturersWindow) -> Capture:
    screen, controller = window.current, window.play.controller
    if isinstance(screen, PlayScreen):
        return capture_view(controller, screen.view)
    if isinstance(screen, ArcadeScreen) and not screen.table.isHidden():
        if controller.rung and controller.can_resign:
            raise InputError("Finish the match first. A lecture would give its machines away.")
        return controller.capture([Part.SCORES] if controller.rung else [], (), Phase.SCORE)
    if isinstance(screen, LabScreen):
        if screen.form_is_wrong:
            raise InputError("Mend the field that is marked in red, then add this screen.")
        return capture_plot(screen.plot)
    if isinstance(screen, LearnScreen) and screen.view.stage:
        return capture_stage(screen.view.stage)
    raise InputError("There is no game or experiment here. Show one in Play or the Lab first.")
