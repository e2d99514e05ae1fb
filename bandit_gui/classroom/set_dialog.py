"""The teacher's form. It holds the means, so the code is shown only once it has closed."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.challenge import (
    MACHINES,
    OPPONENTS,
    ROUNDS,
    Challenge,
    check_fit,
    fresh_challenge_seed,
)
from bandit_engine.play.duel_grades import most_graded_rounds
from bandit_engine.play.game_record import GameRecord
from bandit_engine.setups import Mode, usual_agents, usual_rounds
from bandit_engine.world.machines import MEANS, Machines
from bandit_engine.world.payouts import Payout
from bandit_engine.world.world import World
from bandit_gui.classroom.challenge_names import name_field
from bandit_gui.classroom.code_dialog import show_new_code
from bandit_gui.forms.machines_choice import MachinesChoice, Source
from bandit_gui.forms.world_form import ALL_PAYOUTS, WorldForm
from bandit_gui.services.preferences import Preferences
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import (
    Complaint,
    SwitchField,
    check_all,
    complaining_in,
    whole_number_field,
)
from bandit_gui.widgets.labels import label, tooltip
from bandit_gui.widgets.layouts import STRETCH, column
from bandit_gui.widgets.reflow import Stacking

_ABOUT = (
    "Every student duels on the same machines and dealt payouts, each in an order of their own. "
    "Keep this form off the projector: the code that comes next hides the means."
)
_USUAL_MACHINES = 4  # Perfect play reaches 30 rounds of them.
_ABOUT_SOURCES = {
    Source.RANDOM: "The means are drawn at random, so not even you know them.",
    Source.OWN: (
        "Up to 10 means in hundredths, or in tenths for Gaussian payouts. A code has no room for "
        "visitors or a table."
    ),
}


class SetChallengeDialog(Dialog):
    """Asks for a challenge's machines, rounds and opponents, and then shows its code."""

    def __init__(
        self, parent: QWidget, settings: Preferences, play: Callable[[GameRecord], object]
    ) -> None:
        super().__init__(parent, "Set a challenge", "Get the code")
        self._owner, self._play, self._seed = parent, play, fresh_challenge_seed()
        self._settings = settings
        own = WorldForm(_check_world, lambda key: key == MEANS, list(filter(_fits, ALL_PAYOUTS)))
        self.machines = MachinesChoice(own, _ABOUT_SOURCES)
        self.machines.choose_random(_USUAL_MACHINES)
        self.rounds = whole_number_field("Rounds", ROUNDS)
        self.name = name_field(settings)
        self._rounds_are_typed = False
        self.ranking = label(role="muted", wrap=True)
        usual = [policy.name for policy in usual_agents(Mode.DUEL)]
        self.opponents = {
            policy: SwitchField(policy.label, policy.name in usual) for policy in OPPONENTS
        }
        for policy, switch in self.opponents.items():
            switch.setToolTip(tooltip(policy.summary))
            switch.edited.connect(self._recheck)
        self.error = label(role="error", wrap=True)

        machines = column(label("Machines", "heading"), self.machines)
        machines.setStretch(1, 1)
        opponents = label("Opponents", "heading"), *self.opponents.values(), self.error
        body = Stacking(machines, column(*opponents, STRETCH, self.rounds, self.name), spacing=24)
        body.setStretch(0, 2)
        body.setStretch(1, 1)
        self.set_body(label(_ABOUT, "muted", wrap=True), body, self.ranking)
        self.fit(840, 510)
        self.machines.edited.connect(self._suggest_rounds)
        self.rounds.edited.connect(self._keep_rounds)
        self.name.edited.connect(self._recheck)
        self._suggest_rounds()
        self.machines.kinds.setFocus()

    def accept(self) -> None:
        with suppress(Complaint):
            challenge = self._read()
            super().accept()
            show_new_code(self._owner, self._settings, challenge, self._play)

    def _read(self) -> Challenge:
        self.error.clear()
        check_all([lambda: self.machines.value(self._seed), self.rounds.value, self.name.value])
        picked = tuple(policy for policy, switch in self.opponents.items() if switch.value())
        world = self.machines.value(self._seed)
        with complaining_in(self.error):
            machines = Machines(world.fixed_means or (), world.payout)
            return Challenge(machines, self.rounds.value(), picked, self._seed, self.name.value())

    def _recheck(self) -> None:
        with suppress(Complaint):
            self.ranking.setText(_how_it_ranks(self._read()))

    def _keep_rounds(self) -> None:
        self._rounds_are_typed = True
        self._recheck()

    def _suggest_rounds(self) -> None:
        """Random machines get a game that perfect play can grade, if there is one."""
        with suppress(Complaint):
            if not self._rounds_are_typed:
                is_random = self.machines.chosen is Source.RANDOM
                graded = is_random and most_graded_rounds(self.machines.value(self._seed))
                self.rounds.edit.setText(str(graded or usual_rounds(Mode.DUEL, ROUNDS.most)))
        self._recheck()


def _how_it_ranks(challenge: Challenge) -> str:
    if why := challenge.why_ungraded:
        return f"This can be ranked only by winnings or regret, which are partly luck: {why}."
    text = "This can be ranked by the wins that each student gave away against perfect play."
    if challenge.is_drawn:
        return text
    return f"{text} That grades someone who thinks every chance from 0 to 1 equally likely."


def _check_world(world: World) -> None:
    MACHINES.check(len(world))
    check_fit(world)


def _fits(payout: Payout) -> bool:
    with suppress(InputError):
        check_fit(Machines(payout.usual_means, payout))
        return True
    return False
