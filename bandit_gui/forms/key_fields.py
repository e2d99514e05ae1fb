"""The fields for the keys of a world's description."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial

from bandit_engine.base import limits
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import exact
from bandit_engine.policies.parameters import Slider
from bandit_engine.world.changing import DRIFT
from bandit_engine.world.keys import Key, number_from
from bandit_engine.world.machines import BATCH, NAMES, means_from
from bandit_engine.world.payouts import Payout, as_payout
from bandit_engine.world.visitors import STORY
from bandit_gui.widgets.fields import Complaint, Field, check_all
from bandit_gui.widgets.layouts import discard
from bandit_gui.widgets.reflow import FromTheTop
from bandit_gui.widgets.sliders import SliderField

_MOST_SLIDERS = 10


class KeyField(Field[str]):
    """A text field for one key of a world's description. The engine parses the text."""

    def __init__(self, key: Key, hint: str = "") -> None:
        super().__init__(key.title, str, hint=hint)
        self.explain(key.meaning)
        self._given: tuple[str, object] = "", ""
        self._suggested = ""

    def _lay_out(self) -> None:
        self.body = FromTheTop(self.caption, self.edit, spacing=3)
        self.setLayout(self.body)

    def fill(self, value: object) -> None:
        self._given, self._suggested = (as_text(value), value), ""
        self.edit.setText(self._given[0])
        self.edit.setCursorPosition(0)

    def suggest(self, example: str) -> None:
        """Fill in `example`, if the field is empty or holds an earlier suggestion."""
        if self.edit.text() in ("", self._suggested):
            self.fill(example)
            self._suggested = example

    def entry(self) -> object:
        """The typed text or, if unedited, the value that was filled in, which text could round."""
        text, value = self._given
        return value if self.edit.text() == text else self.edit.text()

    def complain_of(self, key: str, problem: str) -> None:
        """As `complain`. `key` may name a part of this field's, as `visitors[1].share` does."""
        self.complain(problem)

    def follow(self, payout: Payout) -> None:
        """Called once the form is filled, and when its payouts change."""

    def follow_means(self, means: Sequence[str]) -> None:
        """Called with the machines' means as they are written, whenever those are right."""


class MeansWithSliders(KeyField):
    """The field for the means, with a slider for each of the first few."""

    def __init__(self, key: Key) -> None:
        super().__init__(key)
        self.sliders: list[SliderField] = []
        self._payout = as_payout("bernoulli")
        self.edit.textEdited.connect(self._show_sliders)

    def entry(self) -> object:
        check_all(slider.value for slider in self.sliders)
        return super().entry()

    def follow(self, payout: Payout) -> None:
        self._payout = payout
        self._keep_sliders(0)
        self._show_sliders()

    def _keep_sliders(self, count: int) -> None:
        while len(self.sliders) > count:
            discard(self.sliders.pop())

    def _show_sliders(self) -> None:
        with suppress(InputError):
            means = means_from(self.edit.text(), self._payout)[:_MOST_SLIDERS]
            self._keep_sliders(len(means))
            span = Slider(*self._payout.usual_means)
            for index in range(len(self.sliders), len(means)):
                slider = SliderField(f"μ{index + 1}", self._read_mean, "0", span)
                slider.edited.connect(partial(self._drag, index))
                self.body.addWidget(slider)
                self.sliders.append(slider)
            for slider, mean in zip(self.sliders, means, strict=True):
                slider.set_text(exact(mean))

    def _read_mean(self, text: str) -> float:
        return self._payout.check_mean(number_from(text, self._payout.largest_mean))

    def _drag(self, index: int) -> None:
        with suppress(Complaint, InputError):
            means = written_means(self.edit.text(), self._payout)
            means[index] = as_text(self.sliders[index].value() or 0)
            self.edit.setText(" ".join(means))
        self.edited.emit()


# By a key's name. Any other key gets a plain KeyField.
Editors = Mapping[str, Callable[[Key], KeyField]]
EDITORS: Editors = {
    NAMES.name: partial(KeyField, hint="Red, Green, Blue"),
    BATCH.name: partial(KeyField, hint="1"),
    STORY.name: partial(KeyField, hint="none"),
    DRIFT.name: partial(KeyField, hint="0"),
}


def written_means(text: str, payout: Payout) -> list[str]:
    """The text of each mean in `text`. A fraction stays as it was typed."""
    means = means_from(text, payout)
    typed = re.findall(r"[\d.]+/\d+(?:,\d{3})*", re.sub(r"\s*/\s*", "/", text))
    fractions = {}
    for word in typed:
        with suppress(InputError):
            fractions[number_from(word, payout.largest_mean)] = word
    return [fractions.get(mean) or as_text(mean) for mean in means]


def as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        are_numbers = all(isinstance(each, int | float) for each in value)
        return (" " if are_numbers else "; ").join(map(as_text, value))
    if not isinstance(value, float):
        return str(value)
    return exact(value) if value == round(value, 10) else _long_number_text(value)


@lru_cache(maxsize=2 * limits.SIMULATION_MACHINES.most)  # As given, and as their text is read.
def _long_number_text(value: float) -> str:
    """A mean that was typed as 1/3 comes back from a file as sixteen digits."""
    fraction = Fraction(value).limit_denominator(10**6)
    return str(fraction) if float(fraction) == value else exact(value)
