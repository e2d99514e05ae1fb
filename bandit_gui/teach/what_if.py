"""The What if form: one edit at one past round."""

import math
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from bandit_engine import what_if
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.base.parsing import parse_number
from bandit_engine.base.wording import exact, figure, quoted
from bandit_engine.knowledge.voice import Voice
from bandit_engine.play.game import GameVersion
from bandit_engine.policies import UCB, LinUCB
from bandit_engine.world.rigged import NO_TOOLS_FOR_THE_HOUSE
from bandit_gui.forms.policy_form import PolicyForm
from bandit_gui.game.controller import Controller
from bandit_gui.game.descriptions import describe_edit
from bandit_gui.widgets.buttons import SegmentedControl
from bandit_gui.widgets.dialogs import Dialog
from bandit_gui.widgets.fields import Complaint, Field, whole_number_field
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH
from bandit_gui.widgets.notice import Notice

_PULL, _PAYOUT, _PARAMETER, _TAKE_OVER = range(4)


def ask_what_if(parent: QWidget, controller: Controller) -> None:
    controller.settle()
    if controller.snapshot.hidden:
        controller.tell(controller.why_hidden("The teaching tools wait until the duel ends."))
    elif controller.snapshot.rigging:
        controller.tell(NO_TOOLS_FOR_THE_HOUSE)
    elif not controller.snapshot.played:
        controller.tell("Play a round first: What if changes the past.")
    else:
        controller.pause()
        WhatIfDialog(parent, controller).open()


class WhatIfDialog(Dialog):
    """Asks for a change to one past round of the followed player, and applies it."""

    def __init__(self, parent: QWidget, controller: Controller) -> None:
        words = controller.snapshot.setting.words
        super().__init__(parent, "What if…", "Work it out" if words.sober else "Play it out")
        self._controller = controller
        self._snapshot = snapshot = controller.snapshot
        policy = snapshot.followed_standing.policy
        choice, result = (words.machine, "outcome") if words.story else ("pull", "payout")
        self.kinds = SegmentedControl(
            [f"Another {choice}", f"Another {result}", "Other parameters", "An agent takes over"]
        )
        self.kinds.buttons[_PARAMETER].setEnabled(bool(policy is not None and policy.parameters()))
        editable = Limit(1, snapshot.played, f"You can edit {words.round}s {{}}")
        when = f"For {words.round}" if words.story else "In round"
        self.round = whole_number_field(when, editable, max(snapshot.round, 1))
        self.happened = label(role="body", wrap=True)
        count = snapshot.setting.machines
        self.machine = whole_number_field(
            f"{words.to_pull.capitalize()} this {words.machine} instead",
            Limit(1, count, f"The {words.machine}s are {{}}"),
        )
        outcome = f"This outcome instead (1: {words.won}, 0: {words.lost})"
        amount = snapshot.payout.units.either("Pay this instead", "This cost instead")
        self.payout = Field(outcome if words.names_outcomes else amount, self._read_payout)
        self.parameters = PolicyForm(policy or UCB())
        self.parameters.picker.setEnabled(False)
        self.successor = PolicyForm(LinUCB() if snapshot.visit else UCB())
        for form in (self.parameters, self.successor):
            form.follow(snapshot.setting.payout_model)
        self.error = label(role="error", wrap=True)
        self._parts: list[QWidget] = [self.machine, self.payout, self.parameters, self.successor]
        self.set_body(self.kinds, self.round, self.happened, *self._parts, self.error, STRETCH)
        self.fit(600, 440)
        self.kinds.chosen.connect(self._show_kind)
        self.round.edited.connect(self._show_round)
        self._show_round()
        self._show_kind()

    def accept(self) -> None:
        controller, takes_over = self._controller, self.kinds.index == _TAKE_OVER
        try:
            round_number = self.round.value()
            edit, value = self._edit()
            controller.edit(edit, round_number, value)
        except Complaint:
            return
        except InputError as error:
            self.error.setText(str(error))
            return
        super().accept()
        old_line = (
            "The line that it took over stays" if takes_over else "The old line stays, faint,"
        )
        noun = self._snapshot.setting.words.round
        text = f"Edited from {noun} {round_number:,}. {old_line} in the regret plot."
        if controller.destination < controller.snapshot.last_round:
            text += " Space plays on."
        elif outcome := describe_edit(controller.snapshot):
            text = f"Edited from {noun} {round_number:,}. {outcome}"
        controller.noticed.emit(Notice(text, "Undo", controller.undo, seconds=15))

    def _edit(self) -> tuple[Callable[..., GameVersion], object]:
        if self.kinds.index == _PULL:
            return what_if.force_pull, self.machine.value() - 1
        if self.kinds.index == _PAYOUT:
            return what_if.change_payout, self.payout.value()
        if self.kinds.index == _PARAMETER:
            return what_if.change_parameters, self.parameters.value(self._snapshot.setting)
        return what_if.take_over, self.successor.value(self._snapshot.setting)

    def _read_payout(self, text: str) -> float:
        payout = self._snapshot.payout
        largest = payout.units.real_range(0.0, 1.0)[1] if payout.bounded else math.inf
        return payout.check_payout(parse_number(text, largest))

    def _show_kind(self) -> None:
        self.error.clear()
        for kind, part in enumerate(self._parts):
            part.setVisible(kind == self.kinds.index)
        # On a tab, Enter would turn to that tab. In a field it plays the edit out.
        edits = self._parts[self.kinds.index].findChildren(QLineEdit)
        edit = next((each for each in edits if each.isVisibleTo(self)), self.round.edit)
        edit.setFocus(Qt.FocusReason.TabFocusReason)

    def _show_round(self) -> None:
        self.happened.clear()
        with suppress(Complaint):
            index, seen = self.round.value() - 1, self._snapshot.followed
            machine, paid = int(seen.choices[index]), float(seen.rewards[index])
            who = self._snapshot.followed_standing.short_label
            payout, words = self._snapshot.payout, self._snapshot.setting.words
            amount = figure(paid, 0) if paid.is_integer() else payout.single(paid)
            outcome = f"which {words.paid} {payout.with_unit(amount)}"
            outcome = "whose payout is yet to come" if math.isnan(paid) else outcome
            name = Voice(self._snapshot.setting).name(machine)
            if words.names_outcomes and not math.isnan(paid):
                told = f"{who} chose {name}: {words.won if paid else words.lost}."
            else:
                told = f"{who} {'chose' if words.story else 'pulled'} {name}, {outcome}."
            if visit := self._snapshot.visit:
                name = self._snapshot.setting.kind_names[visit.kinds[index]]
                told = f"The visitor was {quoted(name)}. {told}"
            self.happened.setText(told)
            # Something that differs, ready to be played out.
            self.machine.edit.setText(str((machine + 1) % self._snapshot.setting.machines + 1))
            units = self._snapshot.payout.units
            self.payout.edit.setText(
                exact(units.real(0.0 if units.for_policy(paid) >= 0.5 else 1.0))
            )
