"""The part of a form that says which machines to play."""

import re
from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget, QWidget

from bandit_engine.base import limits
from bandit_engine.base.wording import exact
from bandit_engine.play.presets import Preset, presets
from bandit_engine.setups import Setup
from bandit_engine.world.machines import Machines, means_from, random_machines
from bandit_engine.world.payouts import PAYOUTS, Payout, as_payout
from bandit_gui.services.settings import TypedMachines
from bandit_gui.widgets.controls import STRETCH, boxed, column, label, row
from bandit_gui.widgets.fields import Complaint, Field, combo, whole_number_field
from bandit_gui.widgets.look import scaled

RANDOM, OWN = "Random machines", "Your own machines"
PAYOUT_CHOICES = ("Bernoulli: pays 0 or 1", "Beta: any amount from 0 to 1", "Gaussian: σ = 1")
_EXAMPLE = TypedMachines("0.3 0.5 0.7")


class MachinesForm(QWidget):
    edited = Signal()
    preset_chosen = Signal(Preset)

    def __init__(self, current: Setup | None, typed: TypedMachines | None = None) -> None:
        """`typed` is what "Your own machines" held when it was last used."""
        super().__init__()
        titles = [*(preset.title for preset in presets()), RANDOM, OWN]
        self.kinds = QListWidget()
        self.kinds.setAccessibleName("Machines")
        self.kinds.addItems(titles)
        self.kinds.setFixedWidth(scaled(190))
        self.about = label(role="body", wrap=True)
        self.count = whole_number_field("Number of machines", limits.GAME_MACHINES, 5)
        self.means = Field("Means", self._read_means, _EXAMPLE.means, _EXAMPLE.means)
        self.names = Field("Names, if you like", self._read_named, hint="Red, Green, Blue")
        self.payout = combo("Payouts", PAYOUT_CHOICES)
        self._payout_box = boxed(column(label("Payouts", "muted"), self.payout, spacing=3))
        details = column(self.about, self.count, self.means, self.names, self._payout_box, STRETCH)
        self.setLayout(row(self.kinds, details, spacing=14))
        self._own_payout: str | None = None  # Random machines share the list, but not this.
        if typed:
            self._show_typed(typed)
        if current:
            self._fill_in(current, titles, keep_typed=typed is not None)
        # Machines that were only filled in never take the place of typed ones.
        is_first = typed is None and current is not None and not _is_handed_out(current)
        self._untouched = None if is_first else self._typed()
        self.kinds.setCurrentRow(max(self.kinds.currentRow(), 0))
        self._show_fields()
        self.kinds.currentRowChanged.connect(self._choose_kind)
        self.payout.currentIndexChanged.connect(self._choose_payout)
        for field in (self.count, self.means, self.names):
            field.edited.connect(self.edited)

    @property
    def title(self) -> str:
        return self.kinds.currentItem().text()

    @property
    def preset(self) -> Preset | None:
        return next((preset for preset in presets() if preset.title == self.title), None)

    @property
    def newly_typed(self) -> TypedMachines | None:
        """What to remember of "Your own machines", even if other machines were then chosen."""
        typed = self._typed()
        return None if typed in (self._untouched, _EXAMPLE) else typed

    def value(self, seed: int) -> Machines:
        if self.preset:
            return self.preset.machines
        if self.title == RANDOM:
            return random_machines(self.count.value(), self._payout(), seed)
        self.means.value()
        return self.names.value()

    def _typed(self) -> TypedMachines:
        texts = self.means.edit.text(), self.names.edit.text()
        return TypedMachines(*texts, self._own_payout or _EXAMPLE.payout)

    def _show_typed(self, typed: TypedMachines) -> None:
        self.means.edit.setText(typed.means)
        self.names.edit.setText(typed.names)
        self._own_payout = typed.payout
        self._show_payout(typed.payout)

    def _show_payout(self, payout: str) -> None:
        self.payout.setCurrentIndex(list(PAYOUTS).index(payout))

    def _fill_in(self, current: Setup, titles: list[str], *, keep_typed: bool) -> None:
        title, machines = current.title if current.title in titles else OWN, current.machines
        self.kinds.setCurrentRow(titles.index(title))
        self.count.edit.setText(str(len(machines)))
        if title != OWN:
            self._show_payout(machines.payout.name)
        elif not (keep_typed and (_is_handed_out(current) or self._typed_machines() == machines)):
            names = "; ".join(machines.names) if any(machines.names) else ""
            means = " ".join(map(exact, machines.fixed_means or ()))
            self._show_typed(TypedMachines(means, names, machines.payout.name))

    def _typed_machines(self) -> Machines | None:
        with suppress(Complaint):
            return self.names.value()
        return None

    def _choose_payout(self) -> None:
        if self.title == OWN:
            self._own_payout = self._payout().name
        self.edited.emit()

    def _choose_kind(self) -> None:
        if self.title == OWN:
            self._own_payout = self._own_payout or self._payout().name
            self._show_payout(self._own_payout)
        self._show_fields()
        if self.preset:
            self.preset_chosen.emit(self.preset)
        self.edited.emit()

    def _show_fields(self) -> None:
        preset = self.preset
        if preset:
            self.about.setText(f"{preset.lesson}\n\n{len(preset.means)} machines, shuffled.")
        elif self.title == RANDOM:
            self.about.setText("The seed draws the means, so not even you know them.")
        self.about.setVisible(self.title != OWN)
        self.count.setVisible(self.title == RANDOM)
        self.means.setVisible(self.title == OWN)
        self.names.setVisible(self.title == OWN)
        self._payout_box.setVisible(preset is None)

    def _payout(self) -> Payout:
        return as_payout(list(PAYOUTS)[self.payout.currentIndex()])

    def _read_means(self, text: str) -> Machines:
        machines = Machines(means_from(text, self._payout()), self._payout())
        limits.GAME_MACHINES.check(len(machines))
        return machines

    def _read_named(self, text: str) -> Machines:
        # Semicolons, if there are any, let a name hold a comma.
        separator = "[;\t\n]" if re.search("[;\t\n]", text) else ","
        names = re.split(separator, text) if text.strip() else []
        means = self.means.value().means
        while len(names) > len(means) and not names[-1].strip():
            names.pop()
        return Machines(means, self._payout(), names)


def _is_handed_out(setup: Setup) -> bool:
    """By a challenge, in whichever mode it is now played, or by the Lab."""
    return bool(setup.challenge or setup.order_seed is not None or setup.run)
