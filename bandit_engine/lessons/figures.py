"""A figure by the name that a lesson gives it: its value, and its text."""

import math
import re
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed, quoted
from bandit_engine.lessons.coverage import Coverage
from bandit_engine.lessons.figure_tables import TABLES, FigureRule
from bandit_engine.lessons.lesson import ExperimentScene, GameScene, PositionScene, Scene
from bandit_engine.lessons.states import ExactState, ExperimentState, GameState, PositionState
from bandit_engine.world.world import World

UNKNOWN = "…"
_NAME = re.compile(r"([a-z_]+)((?:\.[0-9]{1,2}){0,2})")


@dataclass(frozen=True)
class Figures:
    """Looks up the values and texts of a scene's figures at one moment."""

    scene: Scene
    state: GameState | ExperimentState | Coverage | ExactState | PositionState | None

    def value(self, name: str) -> float | None:
        entry, index = find_figure(self.scene, name)
        value = entry.compute(self.state, index)
        return None if value is None or math.isnan(value) else float(value)

    def text(self, name: str) -> str:
        if (value := self.value(name)) is None:
            return UNKNOWN
        entry, index = find_figure(self.scene, name)
        error = entry.standard_error(self.state, index)
        if not error or not error > 1e-9 * abs(value):  # NaN, or only the noise of rounding.
            return entry.style(value)
        return entry.margin_style(value, error)


def _world_of(scene: GameScene | ExperimentScene) -> World:
    return scene.setup.world if isinstance(scene, GameScene) else scene.experiment.machines


def is_idle(scene: Scene, name: str) -> bool:
    """Whether the figure stays off or unknown in this scene, whatever the student does."""
    rule, _ = find_figure(scene, name)
    return (
        rule.idle_in_hindsight
        and isinstance(scene, GameScene | ExperimentScene)
        and _world_of(scene).regret_in_hindsight
    )


def figure_ranges(scene: Scene, rule: FigureRule[Any]) -> dict[str, int]:
    """What each number after the figure's name counts, a policy or a machine, and how many."""
    counts = {}
    if isinstance(scene, GameScene | ExperimentScene):
        if isinstance(scene, ExperimentScene) and (rule.numbered or rule.paired):
            counts["policy"] = len(scene.experiment.policies)
        if rule.paired or (rule.numbered and not counts):
            counts["machine"] = len(_world_of(scene))
    elif isinstance(scene, PositionScene) and rule.numbered:
        counts["machine"] = len(scene.position.pulls)
    return counts


def find_figure(scene: Scene, name: str) -> tuple[FigureRule[Any], int]:
    """The entry for a name such as regret or pulls.2, and its machine or policy from 0."""
    table, parts = TABLES[type(scene)], _NAME.fullmatch(name)
    if not table:
        raise InputError(
            f"A step with no scene has no figure {quoted(name)}. For a brace itself, write \\{{."
        )
    if not parts or parts[1] not in table:
        raise InputError(f"This scene has no figure {quoted(name)}. It has {listed(table)}.")
    name, numbers = parts[1], [int(number) for number in parts[2].split(".")[1:]]
    entry = table[name]
    if isinstance(scene, GameScene | ExperimentScene) and (why := entry.why_not(_world_of(scene))):
        raise InputError(f"There is no {name} here: {why}.")
    counts = figure_ranges(scene, entry)
    if numbers and not counts:
        raise InputError(f"{name} takes no number.")
    index = 0
    for number, count in zip_longest(numbers, counts.values(), fillvalue=0):
        if not 1 <= number <= count:
            needed = ", then ".join(f"a {noun}, from 1 to {most}" for noun, most in counts.items())
            example = ".".join([name, *["1"] * len(counts)])
            raise InputError(f"{name} needs the number of {needed}: {example}")
        index = index * count + number - 1
    return entry, index
