"""Which machines a game is played on: a preset's, random ones, your own, or a story's."""

from collections.abc import Sequence
from contextlib import suppress
from enum import Enum

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget, QWidget

from bandit_engine.arcade.ladder import rung_of
from bandit_engine.base import limits
from bandit_engine.play.presets import AnyStory, Preset, presets
from bandit_engine.setups import Setup
from bandit_engine.world.goals import GOAL
from bandit_engine.world.house import KIND
from bandit_engine.world.keys import Description, KeySet
from bandit_engine.world.machines import MEANS, random_machines
from bandit_engine.world.schema import key_set_for
from bandit_engine.world.world import World
from bandit_gui.forms.world_form import PayoutChoice, WorldForm
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.fields import Complaint, whole_number_field
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, boxed, column, row
from bandit_gui.widgets.look import legible, scaled
from bandit_gui.widgets.reflow import ScrollingDown


class Source(Enum):
    """Where machines come from, if not from a preset or a story."""

    RANDOM = "Random machines"
    OWN = "Your own machines"

    @property
    def title(self) -> str:
        return self.value


_ABOUT = {Source.RANDOM: "The seed draws the means, so not even you know them."}


class MachinesChoice(QWidget):
    """A list of presets, worlds and stories, beside the details of the selected one."""

    edited = Signal()
    preset_chosen = Signal(object)  # A preset or a story.
    world_chosen = Signal(object)  # The KeySet of a listed world.

    def __init__(
        self, own: WorldForm, about: dict[Source, str] = _ABOUT, stories: Sequence[AnyStory] = ()
    ) -> None:
        super().__init__()
        worlds = [key_set for key_set in own.key_sets if key_set.about]
        self._choices: list[Preset | Source | KeySet | AnyStory] = [
            *presets(),
            *Source,
            *worlds,
            *stories,
        ]
        self._stories = stories
        self._own_key_set: KeySet | None = None  # To restore after a listed world used the form.
        self.own, self._about_sources = own, about
        self._example = self._untouched = own.typed()
        self.kinds = QListWidget()
        self.kinds.setAccessibleName("Machines")
        self.kinds.addItems([choice.title for choice in self._choices])
        self.kinds.setFixedWidth(scaled(70 + 10 * legible(13)))
        self.about = label(role="body", wrap=True)
        self.count = whole_number_field("Number of machines", limits.GAME_MACHINES, 5)
        self.payout = PayoutChoice(own.payout.payouts)
        self.change = Button("Change the means", self._change_means, tip="Start from these")
        details = column(
            self.about, row(self.change, STRETCH), self.count, self.payout, own, STRETCH
        )
        area = ScrollingDown(boxed(details), 170)
        area.setMinimumWidth(scaled(290))
        self.setLayout(row(self.kinds, area, spacing=14))
        self.kinds.currentRowChanged.connect(self._show_choice)
        self.kinds.setCurrentRow(0)
        for changed in (self.count.edited, self.payout.box.currentIndexChanged, own.edited):
            changed.connect(self.edited)

    @property
    def chosen(self) -> Preset | Source | AnyStory:
        listed = self._choices[self.kinds.currentRow()]
        return Source.OWN if isinstance(listed, KeySet) else listed

    @property
    def preset(self) -> Preset | None:
        return self.chosen if isinstance(self.chosen, Preset) else None

    @property
    def newly_typed(self) -> Description | None:
        """What to remember of "Your own machines", even if other machines were then chosen."""
        typed = self.own.typed()
        # A house and drawn means to name have entries of their own, and must not displace these.
        if KIND in typed or (GOAL.name in typed and MEANS.name not in typed):
            return None
        # Data is too large for the settings, and its game keeps it.
        return None if self.own.holds_data or typed in (self._untouched, self._example) else typed

    def choose_random(self, count: int) -> None:
        self.count.edit.setText(str(count))
        self.kinds.setCurrentRow(self._choices.index(Source.RANDOM))

    def fill(self, current: Setup | None, typed: Description | None) -> None:
        """Select the machines of `current`. `typed` is what "Your own machines" last held."""
        if typed:
            self.own.fill(typed)
        if current:
            has_entry = current.world.is_adaptive or current.world.names_the_best
            entry = key_set_for(current.world.describe()) if has_entry else None
            listed = (
                entry if entry and entry in self._choices else source_of(current, self._stories)
            )
            self.kinds.setCurrentRow(self._choices.index(listed))
            self.count.edit.setText(str(len(current.world)))
            with suppress(ValueError):  # Random machines cannot pay recorded amounts.
                kinds = [type(payout) for payout in self.payout.payouts]
                self.payout.select(kinds[kinds.index(type(current.world.payout))]())
            keep_typed = typed and (_is_handed_out(current) or self._holds(current.world))
            if entry in self._choices or (self.chosen is Source.OWN and not keep_typed):
                self.own.fill(current.world.describe())
        # Machines that were only filled in never take the place of typed ones.
        if typed or (current and _is_handed_out(current)):
            self._untouched = self.own.typed()

    def value(self, seed: int) -> World:
        if not isinstance(self.chosen, Source):
            return self.chosen.machines
        if self.chosen is Source.RANDOM:
            return random_machines(self.count.value(), self.payout.value(), seed)
        return self.own.value()

    def _change_means(self) -> None:
        """Go on from the chosen preset in "Your own machines"."""
        assert self.preset is not None
        description = self.preset.machines.describe()
        self.kinds.setCurrentRow(self._choices.index(Source.OWN))
        self.own.fill(description)
        self.own.fields[MEANS.name].edit.setFocus()
        self.edited.emit()

    def _holds(self, world: World) -> bool:
        with suppress(Complaint):
            return self.own.value() == world
        return False

    def _switch_key_set(self, key_set: KeySet | None) -> None:
        """Switch the form to a listed world's key set or, for None, back to the user's own."""
        own = self._own_key_set or self.own.chosen
        self._own_key_set = own if key_set else None
        self.own.choose(key_set or own)
        self.own.world_choice.setVisible(not key_set and len(self.own.key_sets) > 1)

    def _show_choice(self) -> None:
        chosen, listed = self.chosen, self._choices[self.kinds.currentRow()]
        self._switch_key_set(listed if isinstance(listed, KeySet) else None)
        if isinstance(listed, KeySet):
            self.about.setText(listed.about)
            self.world_chosen.emit(listed)
        elif isinstance(chosen, Preset):
            self.about.setText(f"{chosen.lesson}\n\n{len(chosen.means)} machines, shuffled.")
            self.preset_chosen.emit(chosen)
        elif isinstance(chosen, AnyStory):
            self.about.setText(f"{chosen.lesson}\n\n{chosen.machines.words.credit}")
            self.preset_chosen.emit(chosen)
        else:
            self.about.setText(self._about_sources.get(chosen, ""))
        self.about.setVisible(bool(self.about.text()))
        self.change.setVisible(isinstance(chosen, Preset))
        self.count.setVisible(chosen is Source.RANDOM)
        self.payout.setVisible(chosen is Source.RANDOM)
        self.own.setVisible(chosen is Source.OWN)
        self.edited.emit()


def source_of(setup: Setup, stories: Sequence[AnyStory] = ()) -> Preset | Source | AnyStory:
    """Where a game's machines come from. No file stores that, so it is told from the machines."""
    world, seed = setup.world, setup.seed
    for story in stories:
        if story.machines == world:
            return story
    # Machines that someone typed have no title.
    if not setup.title or not world.has_plain_means or _is_handed_out(setup) or rung_of(setup):
        return Source.OWN
    if world == random_machines(len(world), world.payout, seed):
        return Source.RANDOM
    listed = (each for each in presets() if setup.shuffle and each.machines == world)
    return next(listed, Source.OWN)


def _is_handed_out(setup: Setup) -> bool:
    """Whether the machines came from a challenge, in whichever mode, or from the Lab."""
    return bool(setup.challenge or setup.order_seed is not None or setup.run)
