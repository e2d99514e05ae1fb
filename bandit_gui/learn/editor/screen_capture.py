"""Reads off a game's view or an experiment's plot what a step needs to show the same."""

from dataclasses import replace

from bandit_engine.base.errors import InputError
from bandit_engine.lessons.capturing import Capture, capture_experiment
from bandit_engine.lessons.coverage import Coverage
from bandit_engine.lessons.lesson import ExperimentScene, Part, PositionScene
from bandit_engine.lessons.states import ExactState, PositionState
from bandit_engine.lessons.stopping import HORIZONS
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.setups import Mode
from bandit_gui.experiment.plot import ExperimentPlot
from bandit_gui.game.controller import Controller
from bandit_gui.game.panel import Panel
from bandit_gui.game.regret_panel import RegretPanel
from bandit_gui.game.scoreboard import Scoreboard
from bandit_gui.game.view import GameView
from bandit_gui.game.why_panel import WhyPanel
from bandit_gui.learn.exact_stage import ExactStage
from bandit_gui.learn.experiment_stage import ExperimentStage
from bandit_gui.learn.game_stage import GameStage, Posterior
from bandit_gui.learn.regret_stack import RegretStack
from bandit_gui.learn.stage import Stage
from bandit_gui.teach.inside import Inside, InsidePanel
from bandit_gui.teach.predict import PredictPanel
from bandit_gui.teach.proof_view import ProofPanel

_PARTS: dict[type[Panel], Part] = {
    WhyPanel: Part.WHY,
    InsidePanel: Part.INSIDE,
    PredictPanel: Part.PREDICT,
    ProofPanel: Part.PROOF,
    Scoreboard: Part.SCORES,
    RegretStack: Part.STACK,
}


def capture_view(controller: Controller, view: GameView, *, whole: bool = False) -> Capture:
    """Pause the game, and capture what it is about, or else the `whole` of what is on show."""
    controller.pause()
    show, options = set(), []
    for panel in view.findChildren(Panel):
        if panel.isHidden():
            continue
        if not isinstance(panel, RegretPanel):
            show |= {part for kind, part in _PARTS.items() if isinstance(panel, kind)}
        elif panel.means_view.isHidden():
            show.add(Part.REGRET)
            options = [name for name, chip in panel.options.items() if chip.isChecked()]
        else:
            show.add(Part.MEANS)
    snapshot, tool = controller.snapshot, controller.tool
    if not snapshot.followed_standing.policy:
        show.discard(Part.WHY)  # A person's pulls have no reasons, so it only tells how to play.
    if snapshot.truth or snapshot.hidden:  # A duel shows it only once it has ended.
        show.add(Part.TRUTH)
    if view.play_controls.timeline.isVisibleTo(view):
        show.add(Part.TIMELINE)
    if view.machines_panel.floor.shows_table:
        show.add(Part.KINDS)
    if not view.machines_panel.plane.isHidden():
        show.add(Part.ELLIPSE)
    if isinstance(tool, Posterior):
        show.add(Part.POSTERIOR)
    if not whole:
        show &= _subject(show, has_options=bool(options), is_duel=snapshot.mode is Mode.DUEL)
        options = options if Part.REGRET in show else []
    phase = tool.phase if isinstance(tool, Inside) else Phase.SCORE
    return controller.capture(show, options, phase)


def _subject(show: set[Part], *, has_options: bool, is_duel: bool) -> set[Part]:
    """The parts for a slide of one idea: the open tool, or a chart that was set up, or none."""
    if tools := show & {Part.INSIDE, Part.PREDICT, Part.PROOF}:
        return {Part.TRUTH, Part.ELLIPSE, *tools}
    chosen = {Part.REGRET: has_options, Part.SCORES: is_duel}
    wanted = [part for part, is_wanted in chosen.items() if is_wanted]
    return {Part.TRUTH, Part.MEANS, Part.KINDS, Part.ELLIPSE, *wanted}


def capture_plot(plot: ExperimentPlot) -> Capture:
    chips = {"log_time": plot.log_time, "spread": plot.spread, "bounds": plot.bounds}
    on = [name for name, chip in chips.items() if chip.isChecked() and not chip.isHidden()]
    return capture_experiment(plot.experiment, plot.shown_view, on)


def capture_stage(stage: Stage) -> Capture:
    figures = stage.figures()
    scene, state = figures.scene, figures.state
    if isinstance(stage, GameStage):
        return capture_view(stage.controller, stage.view, whole=True)
    if isinstance(stage, ExperimentStage) and isinstance(scene, ExperimentScene):
        capture = capture_plot(stage.plot)
        controls = {"slider": scene.slider, "horizons": scene.horizons}
        return replace(capture, scene=capture.scene | {k: v for k, v in controls.items() if v})
    if isinstance(state, Coverage):
        fields = {name: getattr(state, name) for name in ("mean", "samples", "delta", "seed")}
        note = "The step starts with no experiment run."
        return Capture("Confidence intervals", {"kind": "coverage"} | fields, note=note)
    if isinstance(stage, ExactStage) and isinstance(state, ExactState):
        fields = {"alpha": state.alpha, "rounds": HORIZONS[stage.horizons.index]}
        if state.delta is None:
            return Capture("The shortcut", {"kind": "shortcut"} | fields)
        return Capture("Peeking", {"kind": "peeking", "delta": state.delta} | fields)
    if isinstance(scene, PositionScene) and isinstance(state, PositionState):
        at = state.worth.position
        fields = {"pulls": list(at.pulls), "wins": list(at.wins), "left": at.left}
        fields |= {"bars": scene.bars, "choose": scene.choose}
        fields |= {"most_left": scene.most_left} if scene.most_left else {}
        return Capture("Which machine now?", {"kind": "position"} | fields)
    raise InputError("This step has only text. To reuse it, edit a copy of its file.")
