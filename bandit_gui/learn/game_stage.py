"""A live game beside a lesson's text."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import QAbstractButton

from bandit_engine.base.wording import counted
from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.games import with_posterior
from bandit_engine.lessons.lesson import Detail, GameScene, Part, Step
from bandit_engine.lessons.opening_beats import opening_beat
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies import UCB
from bandit_engine.policies.pseudocode import Phase
from bandit_engine.rounds.players import Player
from bandit_gui.game.house.rig_panel import RigPanel
from bandit_gui.game.panel import Panel
from bandit_gui.game.regret_panel import RegretPanel
from bandit_gui.game.scoreboard import Scoreboard
from bandit_gui.game.tool import NO_TOOL, Tool
from bandit_gui.game.view import GameView
from bandit_gui.game.why_panel import WhyPanel
from bandit_gui.learn.controller import LessonController, StepOpening, speed_index
from bandit_gui.learn.regret_stack import RegretStack
from bandit_gui.learn.stage import Resume, Stage, switch_on, switched_on, tell_soon, withheld
from bandit_gui.services.background import Background
from bandit_gui.teach.inside import Inside, InsidePanel
from bandit_gui.teach.panel import ToolPanel
from bandit_gui.teach.predict import Predict, PredictPanel
from bandit_gui.teach.proof_view import ProofPanel
from bandit_gui.teach.what_if import ask_what_if
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.commands import Command, Group, bind_keys
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.layouts import row
from bandit_gui.widgets.notice import Notice


class _MeansPanel(RegretPanel):
    def fit_lesson(self) -> None:
        super().fit_lesson()
        with QSignalBlocker(self.means):
            self.means.setChecked(True)


# From the top of the column down.
_PANELS: dict[Part, type[Panel]] = {
    Part.WHY: WhyPanel,
    Part.INSIDE: InsidePanel,
    Part.PREDICT: PredictPanel,
    Part.PROOF: ProofPanel,
    Part.SCORES: Scoreboard,
    Part.STACK: RegretStack,
    Part.MEANS: _MeansPanel,
    Part.REGRET: RegretPanel,
}
_NEED_TRUTH = {Part.STACK, Part.MEANS}
_SECONDS_TO_WATCH = 15


class Posterior(Tool):
    """A tool that shows a person's game with each machine's posterior."""

    def view(self, snapshot: Snapshot, player: Player) -> Snapshot:
        return snapshot if snapshot.followed_standing.policy else with_posterior(snapshot, player)


class GameStage(Stage):
    """Shows a step's game, with the panels and controls that the step asks for."""

    wraps_words = True

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        self.controller = LessonController(self)
        self._options: Mapping[str, QAbstractButton] = {}
        self._coming = Beat()  # The latest beat, which may still be playing.
        self.caption = FittedLabel(14, bold=True)
        ask = partial(ask_what_if, self, self.controller)
        self.what_if = Button("What if…", ask, "primary")
        self.restart = Button("Start again", self._start_again, "quiet")
        heading = row(self.caption, self.what_if, self.restart)
        self.view = GameView(
            self.controller, [RigPanel, *_PANELS.values()], heading=heading, in_lesson=True
        )
        self.setLayout(row(self.view))
        what_if = Command(Group.GAME, "What if…", ("W",), ask, self._offers_what_if)
        self.commands = [what_if, *self.view.commands()]
        bind_keys(self, self.commands)
        self.controller.changed.connect(self._show_snapshot)
        self.controller.paused.connect(self.changed)

    def show_step(self, step: Step) -> None:
        self._show_panels(step)
        self._begin(self.controller.open_step(step, self.student_games))
        self.controller.mark_stored()

    def remember_view(self) -> Resume:
        controller, step = self.controller, self._step
        if controller.in_beat:
            self.show_beat(self._coming, playing=False)
        reopen, go_back = controller.leave_step(), controller.remember_view()
        on, speed = switched_on(self._options), controller.pace.speed_index

        def resume() -> None:
            self._show_panels(step)
            if reopen():
                self._set_controls()
                go_back()
            else:
                self._begin(controller.open_step(step, self.student_games))
            switch_on(self._options, on)
            controller.set_speed(speed)
            controller.mark_stored()

        return resume

    def figures(self) -> Figures:
        return self.controller.figures(switched_on(self._options))

    def fit_slide(self) -> None:
        super().fit_slide()
        assert self.strip is not None
        self.strip.add([self.restart, self.what_if])
        self.view.fit_slide(self.strip.add)

    def leave_corner(self, words: QSize) -> None:
        self.view.leave_corner(words)

    def beat(self) -> Beat:
        controller, snapshot, tool = self.controller, self.controller.snapshot, self.controller.tool
        policy = snapshot.followed_standing.policy
        predict = tool if isinstance(tool, Predict) else None
        shown = Beat(
            round=controller.destination,
            phase=tool.phase if isinstance(tool, Inside) else None,
            pulls=controller.pulls,
            follow=snapshot.followed.player,
            truth=controller.revealing,
            next_pull=predict.verdict is not None if predict else None,
            options=switched_on(self._options) if RegretPanel in self._kinds else None,
            slider=policy.theorem_alpha() if policy and ProofPanel in self._kinds else None,
            repeats=predict.redraws if predict and policy and policy.samples_posterior else None,
        )
        # Parts that the step cannot change, such as a packed game's pulls, are no part of a beat.
        possible = opening_beat(self._step).given
        shown = Beat(**{name: value for name, value in shown.given.items() if name in possible})
        return shown.then(self._coming) if controller.in_beat else shown

    def show_beat(self, beat: Beat, *, playing: bool) -> None:
        super().show_beat(beat, playing=playing)
        controller, before = self.controller, self.beat()
        playing = playing and not controller.busy
        controller.pause()
        self._coming = beat = replace(beat, lines=None, answer=None)
        target = controller.destination if beat.round is None else beat.round
        if beat.pulls is None and beat.round is not None:
            target = max(target, controller.voted_rounds)
        moves = beat.round is not None or beat.pulls is not None
        pulls = controller.prepare_pulls(beat.pulls, target) if moves else ()
        if beat.truth is not None:
            controller.reveal_when_known(beat.truth or bool(_NEED_TRUTH & self._step.show))
        # Taking pulls back opens another game, which switches Realised off.
        if (options := before.then(beat).options) is not None:
            switch_on(self._options, options)
        self._follow(beat)
        if beat.slider is not None and beat.slider != self.beat().slider:
            controller.retune_followed(UCB(alpha=beat.slider))
            playing = False
        if isinstance(tool := controller.tool, Inside):
            # A turn of the phase is no round to play. Only the pull itself takes time.
            playing = playing and (target - (before.round or 0) > 1 or beat.phase is Phase.PAY)
            if not playing:
                tool.phase = beat.phase or tool.phase
        spins = playing and beat.phase is Phase.PAY and before.phase is not Phase.PAY
        controller.go_to(target, pulls, partial(self._arrive, beat, spins), playing=playing)
        controller.mark_stored()

    def go_to_round(self, round_number: int) -> None:
        self.controller.seek(round_number)
        self.controller.mark_stored()

    def pause(self) -> None:
        self.controller.pause()

    def _offers_what_if(self) -> bool:
        return self.isVisible() and not self.what_if.isHidden()

    def _follow(self, beat: Beat) -> None:
        if beat.follow is not None and self.controller.can_inspect():
            self.controller.follow(beat.follow)
        self._take_up_tool()

    def _arrive(self, beat: Beat, spins: bool) -> None:
        """Finish a beat whose round has come. By now a duel may be open to the tools."""
        controller = self.controller
        self._follow(beat)
        if isinstance(tool := controller.tool, Predict):
            answered = tool.verdict is not None if beat.next_pull is None else beat.next_pull
            tool.show(
                answered=answered, redraws=tool.redraws if beat.repeats is None else beat.repeats
            )
        elif isinstance(tool, Inside) and beat.phase not in (None, tool.phase):
            tool.phase = beat.phase
            if spins and controller.destination < controller.snapshot.last_round:
                controller.publish_pull()
            else:
                controller.publish()

    def _take_up_tool(self) -> None:
        controller = self.controller
        if controller.tool is NO_TOOL and controller.can_inspect():
            for panel in map(self.view.panel, self._kinds):
                if isinstance(panel, ToolPanel):
                    panel.toggle()
            if isinstance(tool := controller.tool, Predict):
                tool.takes_guesses = Detail.GUESS not in self._step.hide
                tool.shows_chances = Detail.CHANCES not in self._step.hide
                controller.publish()
            if Part.POSTERIOR in self._step.show:
                controller.use(Posterior())

    def _show_panels(self, step: Step) -> None:
        self._step, view = step, self.view
        self._kinds = kinds = [kind for part, kind in _PANELS.items() if part in step.show]
        if isinstance(step.scene, GameScene) and step.scene.setup.world.is_rigged_by_hand:
            kinds.insert(0, RigPanel)
        if RegretPanel in kinds:
            panel = view.panel(RegretPanel)
            panel.withheld = withheld(panel.options, step)
        view.show_panels(kinds, side_percent=47 if ProofPanel in kinds else 39)
        view.show_timeline(Part.TIMELINE in step.show)
        if RegretPanel in kinds and not self._options:
            self._options = view.panel(RegretPanel).options
            for option in self._options.values():
                option.toggled.connect(self.changed)
        self.what_if.setVisible(Part.WHAT_IF in step.show)
        view.machines_panel.floor.hold(table=Part.KINDS in step.show)
        view.machines_panel.fix_ellipse(Part.ELLIPSE in step.show)

    def _begin(self, opening: StepOpening) -> None:
        """Bring the game that has just opened to where the step starts."""
        step, controller = self._step, self.controller
        if made := opening.pulls_made:
            text = f"This step starts further on, so the app made {counted(made, 'pull')} for you."
            tell_soon(self, Notice(text))
        self._set_controls()
        if (
            not opening.carried
            and controller.can_inspect()
            and step.round != controller.destination
        ):
            controller.seek(step.round)
        if isinstance(controller.tool, Inside) and (step.round or step.phase is not Phase.UPDATE):
            controller.tool.phase = step.phase
            if not controller.busy:
                controller.publish()

    def _set_controls(self) -> None:
        """Apply the step's options, followed player, tool and speed."""
        step, controller, snapshot = self._step, self.controller, self.controller.snapshot
        self.restart.setVisible(not (snapshot.mode.has_person and step.round))
        switch_on(self._options, step.options)
        if step.follow and not snapshot.hidden:
            controller.follow(step.follow)
        self._take_up_tool()
        pace = 1 if controller.tool.steps_within_rounds else snapshot.rounds / _SECONDS_TO_WATCH
        controller.set_speed(speed_index(step.speed or pace))

    def _start_again(self) -> None:
        self._show_panels(self._step)
        self._begin(self.controller.start_again())

    def _show_snapshot(self, snapshot: Snapshot) -> None:
        standing = snapshot.followed_standing
        total = snapshot.setting.words.winnings.lower()
        parts = [standing.label, f"{total} {snapshot.payout.amount(standing.winnings, 1)}"]
        if snapshot.naming:  # Its winnings do not count.
            parts.pop()
        if self.strip or Part.TIMELINE not in self._step.show:
            parts.insert(1, f"{snapshot.round:,} of {snapshot.rounds:,} pulls")
        if snapshot.edited:
            parts.append("edited")
        self.caption.setText(" · ".join(parts))
        self.changed.emit()
