"""The teacher's form. It holds the means, so the code is shown only once it has closed."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.challenge import (
    OPPONENTS,
    ROUNDS,
    Challenge,
    check_fit,
    fresh_challenge_seed,
)
from bandit_engine.play.game import Game
from bandit_engine.setups import Mode, usual_agents, usual_rounds
from bandit_engine.world.machines import Machines
from bandit_gui.classroom.code_dialog import show_new_code
from bandit_gui.forms.machines_form import OWN, RANDOM, MachinesForm
from bandit_gui.services.settings import Settings
from bandit_gui.widgets.controls import STRETCH, column, label, row, tooltip
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, SwitchField, check_all, whole_number_field

_ABOUT = (
    "Every student duels on the same machines and dealt payouts, each in an order of their own. "
    "Keep this form off the projector: the code that comes next hides the means."
)
_ABOUT_KINDS = {
    RANDOM: "The means are drawn at random, so not even you know them.",
    OWN: "Up to 10 means in hundredths, or in tenths for Gaussian payouts.",
}


class SetChallengeDialog(Dialog):
    def __init__(self, parent: QWidget, settings: Settings, play: Callable[[Game], object]) -> None:
        super().__init__(parent, "Set a challenge", "Get the code")
        self._owner, self._play, self._seed = parent, play, fresh_challenge_seed()
        self._settings = settings
        self.machines = _FittingMachinesForm(None)
        self.rounds = whole_number_field("Rounds", ROUNDS, usual_rounds(Mode.DUEL, ROUNDS.most))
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
        body = row(machines, column(*opponents, STRETCH, self.rounds), spacing=24)
        body.setStretch(0, 2)
        body.setStretch(1, 1)
        self.set_body(label(_ABOUT, "muted", wrap=True), body)
        self.fit(840, 470)
        self.machines.edited.connect(self._recheck)
        self.rounds.edited.connect(self._recheck)
        self.machines.kinds.setFocus()

    def accept(self) -> None:
        with suppress(Complaint):
            challenge = self._read()
            super().accept()
            show_new_code(self._owner, self._settings, challenge, self._play)

    def _read(self) -> Challenge:
        self.error.clear()
        check_all([lambda: self.machines.value(self._seed), self.rounds.value])
        picked = tuple(policy for policy, switch in self.opponents.items() if switch.value())
        try:
            return Challenge(
                self.machines.value(self._seed), self.rounds.value(), picked, self._seed
            )
        except InputError as error:
            self.error.setText(str(error))
            raise Complaint from None

    def _recheck(self) -> None:
        with suppress(Complaint):
            self._read()


class _FittingMachinesForm(MachinesForm):
    """With no names, and only such means as a code can hold."""

    def _show_fields(self) -> None:
        super()._show_fields()
        self.names.hide()
        if self.title in _ABOUT_KINDS:
            self.about.setText(_ABOUT_KINDS[self.title])
            self.about.show()

    def _read_means(self, text: str) -> Machines:
        machines = super()._read_means(text)
        check_fit(machines)
        return machines
