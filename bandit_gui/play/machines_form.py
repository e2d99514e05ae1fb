"""The part of a form that says which machines to play."""

import re

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget, QWidget

from bandit_engine import limits
from bandit_engine.dealing import random_machines
from bandit_engine.machines import Machines, parse_means
from bandit_engine.payouts import Payout
from bandit_engine.presets import Preset, presets
from bandit_engine.setups import Setup
from bandit_engine.wording import exact
from bandit_gui.look import scaled
from bandit_gui.widgets.controls import STRETCH, boxed, column, label, row
from bandit_gui.widgets.fields import Field, combo, whole_number_field

RANDOM, OWN = "Random machines", "Your own machines"
PAYOUT_CHOICES = ("Bernoulli: pays 0 or 1", "Beta: any amount from 0 to 1", "Gaussian: σ = 1")


class MachinesForm(QWidget):
    edited = Signal()
    preset_chosen = Signal(Preset)

    def __init__(self, current: Setup | None) -> None:
        super().__init__()
        titles = [*(preset.title for preset in presets()), RANDOM, OWN]
        self.kinds = QListWidget()
        self.kinds.setAccessibleName("Machines")
        self.kinds.addItems(titles)
        self.kinds.setFixedWidth(scaled(190))
        self.about = label(role="body", wrap=True)
        self.count = whole_number_field("Number of machines", limits.GAME_MACHINES, 5)
        self.means = Field("Means", self._read_means, "0.3 0.5 0.7", "0.3 0.5 0.7")
        self.names = Field("Names, if you like", self._read_named, hint="Red, Green, Blue")
        self.payout = combo("Payouts", PAYOUT_CHOICES)
        self._payout_box = boxed(column(label("Payouts", "muted"), self.payout, spacing=3))
        details = column(self.about, self.count, self.means, self.names, self._payout_box, STRETCH)
        self.setLayout(row(self.kinds, details, spacing=14))
        if current:
            self._fill_in(current, titles)
        self.kinds.setCurrentRow(max(self.kinds.currentRow(), 0))
        self._show_fields()
        self.kinds.currentRowChanged.connect(self._choose_kind)
        self.payout.currentIndexChanged.connect(self.edited)
        for field in (self.count, self.means, self.names):
            field.edited.connect(self.edited)

    @property
    def title(self) -> str:
        return self.kinds.currentItem().text()

    @property
    def preset(self) -> Preset | None:
        return next((preset for preset in presets() if preset.title == self.title), None)

    def value(self, seed: int) -> Machines:
        if self.preset:
            return self.preset.machines
        if self.title == RANDOM:
            return random_machines(self.count.value(), self._payout(), seed)
        self.means.value()
        return self.names.value()

    def _fill_in(self, current: Setup, titles: list[str]) -> None:
        title, machines = current.title if current.title in titles else OWN, current.machines
        self.kinds.setCurrentRow(titles.index(title))
        self.count.edit.setText(str(len(machines)))
        self.payout.setCurrentIndex(list(Payout).index(machines.payout))
        if title == OWN:
            self.means.edit.setText(" ".join(map(exact, machines.means)))
            self.names.edit.setText("; ".join(machines.names) if any(machines.names) else "")

    def _choose_kind(self) -> None:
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
        return list(Payout)[self.payout.currentIndex()]

    def _read_means(self, text: str) -> Machines:
        machines = Machines(parse_means(text, self._payout()), self._payout())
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
