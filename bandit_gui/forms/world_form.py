"""The one form for a world. It is built from the schema, and knows no kind of world or payout."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import exact
from bandit_engine.world.keys import BadKey, Description, Key, Recipe, reading_key
from bandit_engine.world.payouts import PAYOUTS, Payout
from bandit_engine.world.schema import PAYOUT, read_payout, read_world, recipe_for, recipes
from bandit_engine.world.world import World
from bandit_gui.forms.key_fields import EDITORS, Editors, KeyField
from bandit_gui.widgets.controls import boxed, column, label, row
from bandit_gui.widgets.fields import Complaint, combo

ALL_PAYOUTS = tuple(kind() for kind in PAYOUTS.values())


class WorldForm(QWidget):
    """`check` refuses a world that the screen cannot use.

    A key that `offers` turns down gets no field on view, but keeps what it was filled with.
    A recipe that needs such a key is not listed.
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
    ) -> None:
        super().__init__()
        self._check, self._offers = check, offers
        self._recipes = [each for each in recipes() if all(map(offers, _needed_keys(each)))]
        self.recipe = combo("World", [recipe.title for recipe in self._recipes])
        self.payout = PayoutChoice(payouts, brief=brief)
        self.fields: dict[str, KeyField] = {}
        lists, numbers = column(), row()
        for key in (key for recipe in self._recipes for key in recipe.keys):
            if key.name not in self.fields:
                field = self.fields[key.name] = editors.get(key.name, KeyField)(key)
                field.fill(key.example if offers(key) else "")
                field.edited.connect(self.edited)
                is_plain_number = not key.is_list and key.name not in editors
                (numbers if is_plain_number else lists).addWidget(field)
        if brief:
            self.setLayout(column(row(self.payout, self.recipe), lists, numbers))
        else:
            world = boxed(column(label("World", "muted"), self.recipe, spacing=3))
            self.setLayout(column(world, lists, numbers, self.payout))
            world.setVisible(len(self._recipes) > 1)
        self._show_fields()
        for box in (self.recipe, self.payout.box):
            box.currentIndexChanged.connect(self._show_fields)
            box.currentIndexChanged.connect(self.edited)

    def fill(self, description: Description) -> None:
        """From `World.describe` or from `typed`. One that no recipe here takes is passed over."""
        with suppress(InputError, ValueError):
            recipe, payout = recipe_for(description), read_payout(description)
            self.recipe.setCurrentIndex(self._recipes.index(recipe))
            for key in recipe.keys:
                self.fields[key.name].fill(description.get(key.name, ""))
            self.payout.select(payout)
            self._show_fields()

    def typed(self) -> dict[str, object]:
        """The description as it stands, right or wrong."""
        recipe = self._chosen
        entries = {key: self.fields[key.name].entry() for key in recipe.keys}
        needed = _needed_keys(recipe)
        given = {key.name: it for key, it in entries.items() if key in needed or _is_given(it)}
        return {**given, **recipe.settled, PAYOUT.name: self.payout.value().name}

    def value(self) -> World:
        try:
            world = self._read(self.typed() | self.payout.value().describe())
        except BadKey as error:
            self._complain(error.key, error.problem)
            raise Complaint from None
        self._complain("", "")
        return world

    @property
    def _chosen(self) -> Recipe:
        return self._recipes[self.recipe.currentIndex()]

    @property
    def _names_on_view(self) -> list[str]:
        return [key.name for key in self._chosen.keys if self._offers(key)]

    def _read(self, description: dict[str, object]) -> World:
        try:
            world = read_world(description)
        except BadKey as error:
            out_of_view = self.fields.keys() - self._names_on_view
            if error.key not in out_of_view or error.key not in description:
                raise
            # What cannot be mended here is left out, such as three names for four machines.
            del description[error.key]
            return self._read(description)
        with reading_key(self._chosen.keys[0].name):
            self._check(world)
        return world

    def _complain(self, key: str, problem: str) -> None:
        """At the field of a list's entry, at the last field of a table, or else at the first."""
        names, key = self._names_on_view, key.partition("[")[0]
        fitting = [name for name in names if key in (name, name.partition(".")[0])]
        blamed = fitting[-1] if fitting else names[0]
        for name, field in self.fields.items():
            field.complain(problem if name == blamed else "")

    def _show_fields(self) -> None:
        for name, field in self.fields.items():
            field.setVisible(name in self._names_on_view)
            field.follow(self.payout.value())


class PayoutChoice(QWidget):
    """Each entry keeps the σ or κ that it was last selected with. A `brief` one has only titles."""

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
        # With no range to tell the scale of its payouts, its own keys do.
        shape = ", ".join(f"{key.title} = {exact(vars(payout)[key.name])}" for key in payout.keys)
        about = shape if shape and not payout.bounded else payout.summary
        return payout.title if self._brief else f"{payout.title}: {about}"


def _needed_keys(recipe: Recipe) -> list[Key]:
    return [key for key in recipe.keys if key.required or key is recipe.keys[0]]


def _is_given(entry: object) -> bool:
    return not isinstance(entry, str) or bool(entry.strip())
