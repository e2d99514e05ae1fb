"""What a tournament is played on."""

from PySide6.QtWidgets import QWidget

from bandit_engine.base import limits
from bandit_engine.base.limits import Limit
from bandit_engine.base.parsing import parse_whole_number
from bandit_engine.classroom.tournament import TIME_LIMIT, USUAL_LIMIT, Rules, check_world
from bandit_engine.policies import UCB, Policy, Thompson
from bandit_engine.world.machines import NAMES
from bandit_engine.world.streams import fresh_seed
from bandit_gui.forms.policy_form import PolicyList
from bandit_gui.forms.world_form import WorldForm
from bandit_gui.widgets.fields import Field, check_all, whole_number_field
from bandit_gui.widgets.labels import label
from bandit_gui.widgets.layouts import STRETCH, column, row

_MARKS = Limit(0, 4, "A race has {} marks")


class RulesForm(QWidget):
    """The form for a tournament's machines, rounds, runs, seed, time limit and marks to beat."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("bare")
        self.machines = WorldForm(
            check_world,
            offers=lambda key: key != NAMES,
            brief=True,
        )
        self.rounds = whole_number_field("Rounds", limits.SIMULATION_ROUNDS, 1000)
        self.runs = whole_number_field("Runs", limits.SIMULATION_RUNS, 100)
        self.seed = whole_number_field("Seed", limits.SEED, fresh_seed())
        self.time_limit = Field("Time limit for each entry, in seconds", _seconds, hint=USUAL_LIMIT)
        self.marks = PolicyList((UCB(), Thompson()), _MARKS, "a mark", brief=True)
        numbers = row(self.rounds, self.runs, self.seed), self.time_limit
        machines = label("Machines", "heading"), self.machines, *numbers
        marks = label("Marks to beat", "heading"), self.marks
        self.setLayout(column(*machines, *marks, STRETCH, margins=(0, 0, 6, 0)))

    def value(self) -> tuple[Rules, tuple[Policy, ...]]:
        """The rules, and the policies that are the marks to beat."""
        fields = self.rounds, self.runs, self.seed
        check_all(part.value for part in (self.machines, *fields, self.time_limit))
        rounds, runs, seed = (field.value() for field in fields)
        rules = Rules(self.machines.value(), rounds, runs, seed, self.time_limit.value())
        return rules, self.marks.value(rules.world.setting(rounds))

    def show_runs(self, rules: Rules) -> None:
        """Fill in the number of runs and the time limit from `rules`."""
        self.runs.edit.setText(str(rules.runs))
        self.time_limit.edit.setText(str(rules.time_limit or ""))


def _seconds(text: str) -> int | None:
    return TIME_LIMIT.check(parse_whole_number(text)) if text.strip() else None
