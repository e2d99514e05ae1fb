"""The one form for a world. It is built from the schema, with editors for a few keys."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.world.changing import CHANGES
from bandit_engine.world.data_keys import COUNTS
from bandit_engine.world.goals import GOAL
from bandit_engine.world.keys import BadKey, Description, Key, KeySet, reading_key
from bandit_engine.world.machines import BATCH, MEANS, NAMES
from bandit_engine.world.naming_forms import NAMING_DRAWN, NAMING_KEY_SETS, NAMING_TYPED
from bandit_engine.world.payouts import PAYOUTS, Payout
from bandit_engine.world.rereading import reread_world
from bandit_engine.world.schema import PAYOUT, key_set_for, key_sets, read_payout
from bandit_engine.world.visitor_kinds import VISITORS
from bandit_engine.world.visitors import STORY
from bandit_engine.world.world import World
from bandit_gui.forms.changes_field import ChangesField
from bandit_gui.forms.data_field import DataField
from bandit_gui.forms.key_fields import EDITORS, Editors, KeyField, written_means
from bandit_gui.forms.visitors_field import VisitorsField
from bandit_gui.widgets.fields import Complaint, Field, SwitchField, combo
from bandit_gui.widgets.labels import label, tooltip
from bandit_gui.widgets.layouts import boxed, column
from bandit_gui.widgets.reflow import Stacking, Wrapping

ALL_PAYOUTS = tuple(kind() for kind in PAYOUTS.values())


class WorldForm(QWidget):
    """The form that describes a world. `check` refuses one that the screen cannot use.

    A key that `offers` turns down gets no visible field, but keeps what it was filled with.
    A key set that needs such a key, or has an example for it, is not listed.
    """

    edited = Signal()

    def __init__(
        self,
        check: Callable[[World], object],
        offers: Callable[[Key], bool] = lambda key: True,
        payouts: Sequence[Payout] = ALL_PAYOUTS,
        editors: Editors = EDITORS,
        *,
        brief: bool = False,
        has_person: bool = False,
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent)
        self._check, self._offers = check, offers
        self._filled_goal: dict[str, object] = {}  # A file may give one to any world.
        playable = [each for each in key_sets() if has_person or not each.needs_person]
        offered = [each for each in playable if all(map(offers, _defining_keys(each)))]
        # Naming the best is one entry, with a switch between its two key sets.
        self.key_sets = [each for each in offered if each is not NAMING_TYPED]
        self.types_means = SwitchField("Type the means", on=False)
        self.types_means.setToolTip(tooltip("Otherwise the seed draws them"))
        editors = {
            CHANGES.name: ChangesField,
            COUNTS.name: DataField,
            VISITORS.name: VisitorsField,
            **editors,
        }
        self.key_set = combo("World", [key_set.title for key_set in self.key_sets])
        self.payout = PayoutChoice(payouts, brief=brief)
        self.fields: dict[str, KeyField] = {}
        lists, short = column(self.types_means), list[QWidget]()
        for key in (key for key_set in offered for key in _fields_of(key_set)):
            if key.name not in self.fields:
                field = self.fields[key.name] = editors.get(key.name, KeyField)(key)
                field.fill("")
                if key is MEANS:
                    field.edited.connect(self._follow_means)
                field.edited.connect(self.edited)
                if key is not NAMES:
                    is_number = not key.is_list and key not in (CHANGES, VISITORS, COUNTS)
                    (short.append if is_number else lists.addWidget)(field)
        short.sort(key=lambda field: field is self.fields.get(BATCH.name))  # It matters least.
        numbers = Wrapping(*short, shares=[1] * len(short))
        names = self.fields[NAMES.name]
        self.world_choice: QWidget = self.key_set
        if brief:
            self.key_set.setMinimumContentsLength(12)
            self.setLayout(
                column(Stacking(self.key_set, self.payout, shares=(4, 3)), lists, numbers, names)
            )
        else:
            self.world_choice = boxed(column(label("World", "muted"), self.key_set, spacing=3))
            self.setLayout(column(self.world_choice, lists, numbers, names, self.payout))
            self.world_choice.setVisible(len(self.key_sets) > 1)
        self._suggest()
        self._show_fields()
        self.key_set.currentIndexChanged.connect(lambda: self._filled_goal.clear())
        switches = self.key_set.currentIndexChanged, self.types_means.toggled
        for switched in switches:
            switched.connect(self._suggest)
        for changed in (*switches, self.payout.box.currentIndexChanged):
            changed.connect(self._show_fields)
            changed.connect(self.edited)

    def choose(self, key_set: KeySet) -> None:
        """Show a key set's fields. One that is not offered raises ValueError."""
        listed = NAMING_DRAWN if key_set is NAMING_TYPED else key_set
        index = self.key_sets.index(listed)
        if listed is NAMING_DRAWN:
            self.types_means.setChecked(key_set is NAMING_TYPED)
        self.key_set.setCurrentIndex(index)

    def fill(self, description: Description) -> None:
        """Show a description from `World.describe` or `typed`, unless no key set takes it."""
        with suppress(InputError, ValueError):
            key_set, payout = key_set_for(description), read_payout(description)
            self.choose(key_set)
            self._filled_goal = {k: v for k, v in description.items() if k == GOAL.name}
            for key in _fields_of(key_set):
                value = description if key is COUNTS else description.get(key.name, "")
                self.fields[key.name].fill(value)
            self.payout.select(payout)
            self._show_fields()

    def typed(self) -> dict[str, object]:
        """The description in the form as it was typed, valid or not."""
        key_set = self.chosen
        entries = {key: self.fields[key.name].entry() for key in _fields_of(key_set)}
        needed = _needed_keys(key_set)
        given = {key.name: it for key, it in entries.items() if key in needed or _is_given(it)}
        if isinstance(data := given.pop(COUNTS.name, None), dict):
            return data | given
        payout = {PAYOUT.name: self.payout.value().name} if self._offers_payouts else {}
        return {**given, **self._filled_goal, **key_set.settled, **payout}

    def value(self) -> World:
        if self.awaits_data:
            self._complain("", "")
            raise Complaint
        payout = self.payout.value().describe() if self._offers_payouts else {}
        try:
            world = self._read(self.typed() | payout)
        except BadKey as error:
            self._complain(error.key, error.problem)
            raise Complaint from None
        self._complain("", "")
        return world

    @property
    def holds_data(self) -> bool:
        return COUNTS in self.chosen.keys

    @property
    def awaits_data(self) -> bool:
        return self.holds_data and not self.fields[COUNTS.name].entry()

    @property
    def _offers_payouts(self) -> bool:
        return not (self.holds_data or self.chosen.sets_payouts)

    @property
    def chosen(self) -> KeySet:
        listed = self.key_sets[self.key_set.currentIndex()]
        return NAMING_TYPED if listed is NAMING_DRAWN and self.types_means.isChecked() else listed

    @property
    def _names_on_view(self) -> list[str]:
        # A story comes from a file. Its field is there only so that it can be taken off.
        has_story = STORY.name in self.fields and _is_given(self.fields[STORY.name].entry())
        offered = filter(self._offers, _fields_of(self.chosen))
        return [key.name for key in offered if has_story or key is not STORY]

    def _read(self, description: dict[str, object]) -> World:
        try:
            world = reread_world(description)
        except BadKey as error:
            out_of_view = self.fields.keys() - self._names_on_view
            if error.key not in out_of_view or error.key not in description:
                raise
            # What cannot be mended here is left out, such as three names for four machines.
            del description[error.key]
            return self._read(description)
        with reading_key(self.chosen.keys[0].name):
            self._check(world)
        return world

    def _complain(self, key: str, problem: str) -> None:
        """Show `problem` at the last field that belongs to `key`, or else at the first field."""
        names, whole = self._names_on_view, key.partition("[")[0]
        fitting = [name for name in names if whole in (name, name.partition(".")[0])]
        blamed = fitting[-1] if fitting else names[0]
        for name, field in self.fields.items():
            field.complain_of(key, problem if name == blamed else "")

    def _suggest(self) -> None:
        for key in filter(self._offers, _fields_of(self.chosen)):
            self.fields[key.name].suggest(key.example)

    def _follow_means(self) -> None:
        if CHANGES not in self.chosen.keys:  # No other field follows them.
            return
        with suppress(InputError):
            means = written_means(self.fields[MEANS.name].edit.text(), self.payout.value())
            for field in self.fields.values():
                field.follow_means(means)

    def _show_fields(self) -> None:
        self.payout.setVisible(self._offers_payouts)
        self.types_means.setVisible(self.chosen in NAMING_KEY_SETS)
        self._follow_means()
        for name, field in self.fields.items():
            field.setVisible(name in self._names_on_view)
            field.follow(self.payout.value())


class PayoutChoice(QWidget):
    """A combo box of payouts. Each keeps the σ or κ that it was last selected with.

    A `brief` one shows only their titles.
    """

    def __init__(self, payouts: Sequence[Payout], *, brief: bool = False) -> None:
        super().__init__()
        self.payouts, self._brief = list(payouts), brief
        self.box = combo(PAYOUT.title, map(self._text, payouts))
        caption = [] if brief else [label(PAYOUT.title, "muted")]
        self.setLayout(column(*caption, self.box, spacing=3))

    def value(self) -> Payout:
        return self.payouts[self.box.currentIndex()]

    def select(self, payout: Payout) -> None:
        index = [each.name for each in self.payouts].index(payout.name)
        self.payouts[index] = payout
        self.box.setItemText(index, self._text(payout))
        self.box.setCurrentIndex(index)

    def _text(self, payout: Payout) -> str:
        return payout.title if self._brief else f"{payout.title}: {payout.about}"


def setting_for(world: World, rounds: Field[int]) -> Setting:
    """The world's setting for the typed rounds. Too many for a replay are marked at the field."""
    try:
        return world.setting(rounds.value())
    except InputError as error:
        rounds.complain(str(error))
        raise Complaint from None


def _fields_of(key_set: KeySet) -> tuple[Key, ...]:
    return (COUNTS, BATCH) if COUNTS in key_set.keys else key_set.keys


def _defining_keys(key_set: KeySet) -> list[Key]:
    goal = [GOAL] if GOAL.name in key_set.settled else []
    return [*_needed_keys(key_set), *(key for key in key_set.keys if key.example), *goal]


def _needed_keys(key_set: KeySet) -> list[Key]:
    return [key for key in key_set.keys if key.required or key is key_set.keys[0]]


def _is_given(entry: object) -> bool:
    return not isinstance(entry, str) or bool(entry.strip())
