"""One position, and what each pull is worth there to perfect play."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from bandit_engine.base.limits import Limit
from bandit_engine.base.parsing import parse_whole_number
from bandit_engine.base.wording import counted
from bandit_engine.knowledge.pull_worth import PullWorth
from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import BarParts, PositionScene, Step
from bandit_engine.lessons.states import PositionState
from bandit_engine.policies.parameters import Slider
from bandit_gui.learn.stage import Resume, Stage, slide_to
from bandit_gui.services.background import Background
from bandit_gui.teach.position_board import MOST_MACHINES, PositionBoard
from bandit_gui.widgets.commands import Command, Group, bind_keys
from bandit_gui.widgets.fields import Complaint
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import Card, column, discard, row
from bandit_gui.widgets.notice import announce
from bandit_gui.widgets.sliders import SliderField


class PositionStage(Stage):
    """Shows a position scene, in which the student may pick a machine or change the rounds left."""

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        self.count = label(role="hero", centred=True)
        self.board = PositionBoard(self._choose)
        self._slider: SliderField | None = None
        self._body = column(self.count, self.board, margins=Card.MARGINS, shares=(0, 1))
        self.setLayout(row(Card(self._body)))
        pull = partial(Command, Group.GAME, in_menu=False, help_title="Pull a machine")
        self.commands = [
            pull(f"Pull machine {index + 1}", (str(index + 1),), partial(self._choose, index))
            for index in range(MOST_MACHINES)
        ]
        bind_keys(self, self.commands)

    def show_step(self, step: Step) -> None:
        assert isinstance(step.scene, PositionScene)
        self._open(step.scene, PositionState(PullWorth.of(step.scene.position)))

    def remember_view(self) -> Resume:
        return partial(self._open, self._scene, self._state)

    def figures(self) -> Figures:
        return Figures(self._scene, self._state)

    def beat(self) -> Beat:
        scene, chosen = self._scene, self._state.chosen
        picks = () if chosen is None else (chosen,)
        left = self._state.worth.position.left if scene.most_left else None
        return Beat(pulls=picks if scene.choose else None, slider=left)

    def show_beat(self, beat: Beat, *, playing: bool) -> None:
        super().show_beat(beat, playing=playing)
        slide_to(self._slider, beat.slider)
        if beat.pulls is not None:
            self._show(replace(self._state, chosen=beat.pulls[0] if beat.pulls else None))

    def _open(self, scene: PositionScene, state: PositionState) -> None:
        self._scene = scene
        if self._slider:
            discard(self._slider)
            self._slider = None
        if scene.most_left:
            limit = Limit(1, scene.most_left, "There can be {} pulls left")
            self._slider = SliderField(
                "Pulls left",
                lambda typed: limit.check(parse_whole_number(typed)),
                str(state.worth.position.left),
                Slider(1, scene.most_left),
                whole=True,
            )
            self._slider.edited.connect(self._follow_slider)
            if self.strip:
                self.strip.offer([self._slider])
            else:
                self._body.insertWidget(1, self._slider)
            self._slider.show()
        self._show(state)

    @property
    def _awaits_choice(self) -> bool:
        return self._scene.choose and self._state.chosen is None

    def _choose(self, machine: int) -> None:
        if self._awaits_choice and machine < len(self.board.machines):
            self._show(replace(self._state, chosen=machine))
            announce(self, self.board.bars.accessibleName())

    def _follow_slider(self) -> None:
        with suppress(Complaint):
            if self._slider and (left := self._slider.value()):
                position = replace(self._scene.position, left=int(left))
                self._show(replace(self._state, worth=PullWorth.of(position)))

    def _show(self, state: PositionState) -> None:
        self._state, parts, position = state, self._scene.bars, state.worth.position
        shown = parts is not BarParts.NONE and not self._awaits_choice
        teaching = parts is BarParts.BOTH
        is_judged = state.chosen is not None or (shown and teaching)
        self.count.setText(f"{counted(position.left, 'pull')} left")
        self.board.bars.setVisible(parts is not BarParts.NONE)
        self.board.show_position(position, can_pull=self._awaits_choice)
        self.board.show_verdict(position.best_machines if is_judged else (), state.chosen)
        self.board.bars.show_worth(state.worth if shown else None, teaching=teaching)
        self.changed.emit()
