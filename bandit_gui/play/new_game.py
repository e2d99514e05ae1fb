"""The New game form."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtWidgets import QWidget

from bandit_engine.base import limits
from bandit_engine.base.parsing import parse_whole_number
from bandit_engine.play.duel_grades import most_graded_rounds
from bandit_engine.play.presets import AnyStory, Preset, presets, stories, visitor_stories
from bandit_engine.policies import Policy
from bandit_engine.setups import Mode, Setup, agents_limit, check_mode, usual_agents, usual_rounds
from bandit_engine.world.keys import KeySet
from bandit_engine.world.streams import fresh_seed
from bandit_engine.world.world import World
from bandit_gui.forms.machines_choice import MachinesChoice, Source
from bandit_gui.forms.policy_form import PolicyList
from bandit_gui.forms.usual_policies import UsualPolicies
from bandit_gui.forms.world_form import WorldForm
from bandit_gui.services.preferences import Preferences
from bandit_gui.widgets.buttons import SegmentedControl
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, Field, check_all
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import column, row
from bandit_gui.widgets.reflow import ScrollingDown, Stacking

MODE_TITLES = [mode.capitalize() for mode in Mode]
_ABOUT = {
    Mode.PRACTICE: "You pull, with your regret in view.",
    Mode.WATCH: "The agents play, and explain each pull.",
    Mode.DUEL: "You against the agents, on hidden machines.",
}
_MOST_ROUNDS_BY_HAND = 1000


class NewGameDialog(Dialog):
    """The New game form, filled in from the `current` setup, which is None if it is secret."""

    def __init__(
        self,
        parent: QWidget,
        mode: Mode,
        agents: tuple[Policy, ...],
        current: Setup | None,
        start: Callable[[Setup], object],
        settings: Preferences,
    ) -> None:
        super().__init__(parent, "New game", "Start")
        self._start, self._settings = start, settings
        self.modes = SegmentedControl(MODE_TITLES)
        self.modes.select(list(Mode).index(mode))
        self._about = label(role="muted", wrap=True)
        own = WorldForm(self._check_world, has_person=True)
        self.machines = MachinesChoice(own, stories=(*stories(), *visitor_stories()))
        self.machines.fill(current, settings.values.own_machines)
        rounds = current.rounds if current else usual_rounds(mode, presets()[0].rounds)
        self.rounds = Field("Rounds", self._read_rounds, str(rounds))
        self._rounds_are_typed, self._usual_rounds = False, rounds
        self._rows = current.world.most_rounds if current else None
        self.seed = Field("Seed", _read_seed, hint="a new one")
        self.seed.explain("The same seed deals the same payouts.")
        world = current.world if current else None
        limit = mode.agents_limit if world is None else agents_limit(mode, world)
        self.agents = PolicyList(agents, limit, "an agent")
        self._usual_agents = UsualPolicies(self.agents, world)

        game = column(label("Machines", "heading"), self.machines, row(self.rounds, self.seed))
        game.setStretch(1, 1)
        players = column(label("Agents", "heading"), ScrollingDown(self.agents, 170))
        body = Stacking(game, players, spacing=24)
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        self.set_body(row(self.modes, self._about, spacing=14, shares=(0, 1)), body)
        self.fit(980, 610)

        self.modes.chosen.connect(self._choose_mode)
        self.machines.preset_chosen.connect(self._choose_preset)
        self.machines.edited.connect(self._fit_rounds_to_rows)
        self.machines.world_chosen.connect(self._choose_world)
        self.machines.edited.connect(self._suggest_agents)
        self.machines.kinds.itemDoubleClicked.connect(self._start_if_ready_made)
        self.rounds.edited.connect(self._keep_rounds)
        for part in (self.machines, self.rounds, self.seed, self.agents):
            part.edited.connect(self._recheck)
        self.machines.kinds.setFocus()
        self._recheck()

    @property
    def mode(self) -> Mode:
        return list(Mode)[self.modes.index]

    @property
    def _world(self) -> World | None:
        """None while the machines are typed wrong."""
        with suppress(Complaint):
            return self.machines.value(0)
        return None

    def _check_world(self, world: World) -> None:
        limits.GAME_MACHINES.check(len(world))
        check_mode(self.mode, world)

    def accept(self) -> None:
        with suppress(Complaint):
            setup = self._read()
            if typed := self.machines.newly_typed:
                self._settings.change(own_machines=typed)
            super().accept()
            self._start(setup)

    def _read(self) -> Setup:
        check_all(
            [
                lambda: self.machines.value(0),
                self.rounds.value,
                self.seed.value,
                lambda: self.agents.value(None),
            ]
        )
        seed, rounds, chosen = self.seed.value(), self.rounds.value(), self.machines.chosen
        machines = self.machines.value(seed)
        agents = self.agents.value(machines.setting(rounds))
        shuffle = self.machines.preset is not None
        title = "" if chosen is Source.OWN else chosen.title
        return Setup(self.mode, machines, agents, rounds, seed, shuffle, title)

    def _read_rounds(self, text: str) -> int:
        rounds = self.mode.rounds_limit_in(self._world).check(parse_whole_number(text))
        with suppress(Complaint):
            self.machines.value(0).setting(rounds)
        return rounds

    def _describe_mode(self) -> None:
        text, world = _ABOUT[self.mode], self._world
        if self.mode is Mode.PRACTICE and world is not None and world.names_the_best:
            text = "You pull, with each machine's chance of being the best in view."
        if world is not None and world.is_rigged_by_hand:
            text = "You rig the machines, and the agent pulls."
        with suppress(Complaint):
            if self.mode is Mode.DUEL and (most := most_graded_rounds(self.machines.value(0))):
                text += f" Up to {most} rounds, you are told who played better."
        self._about.setText(text)

    def _recheck(self) -> None:
        self._describe_mode()
        with suppress(Complaint):
            self._read()

    def _choose_mode(self) -> None:
        if not self._usual_agents.meets_house:
            self.agents.limit = self.mode.agents_limit
        self._suggest_agents()  # The world may have been refused in the mode before.
        if not self.agents.forms:
            self.agents.set_policies(usual_agents(self.mode, self._world))
        if not isinstance(chosen := self.machines.chosen, Source):
            self._usual_rounds = chosen.rounds
        if self._rows or not isinstance(chosen, Source):
            self._suggest_rounds()
        self._recheck()

    def _choose_preset(self, preset: Preset | AnyStory) -> None:
        self._usual_rounds, self._rows = preset.rounds, None
        too_long = isinstance(preset, AnyStory) and preset.rounds > _MOST_ROUNDS_BY_HAND
        if too_long and self.mode is Mode.PRACTICE:
            self.modes.select(list(Mode).index(Mode.WATCH))
            self._choose_mode()
        self._suggest_rounds()

    def _choose_world(self, key_set: KeySet) -> None:
        if key_set.watch_only or key_set.needs_person:
            self.modes.select(list(Mode).index(Mode.WATCH if key_set.watch_only else Mode.PRACTICE))
            self._choose_mode()
        if key_set.rounds:
            self._usual_rounds, self._rows = key_set.rounds, None
            self._suggest_rounds()

    def _suggest_agents(self) -> None:
        if (world := self._world) is not None:
            self.agents.limit = agents_limit(self.mode, world)
            self._usual_agents.follow(world, usual_agents(self.mode))

    def _start_if_ready_made(self) -> None:
        if not isinstance(self.machines.chosen, Source):
            self.accept()

    def _fit_rounds_to_rows(self) -> None:
        """A replay lasts as long as its rows do."""
        with suppress(Complaint):
            if (rows := self.machines.value(0).most_rounds) != self._rows:
                self._rows = rows
                self._suggest_rounds()

    def _suggest_rounds(self) -> None:
        if not self._rounds_are_typed:
            rounds = min(self._rows or self._usual_rounds, limits.GAME_ROUNDS.most)
            self.rounds.edit.setText(str(usual_rounds(self.mode, rounds)))

    def _keep_rounds(self) -> None:
        self._rounds_are_typed = True


def _read_seed(text: str) -> int:
    return limits.SEED.check(parse_whole_number(text)) if text.strip() else fresh_seed()
