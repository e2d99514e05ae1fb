"""A student's policy, as the rest of the app sees it. None of its code runs here."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeGuard, TypeVar

import numpy as np

from bandit_engine.base import checks
from bandit_engine.base.arrays import Floats
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Evidence, Setting
from bandit_engine.policies.base import Policy
from bandit_engine.policies.decision import TIE, Decision
from bandit_engine.policies.explanation import Explanation, Motive, Move
from bandit_engine.policies.parameters import Parameter
from bandit_engine.policies.pseudocode import CodeLine, loop

AnyPolicy = TypeVar("AnyPolicy", bound=Policy)

# In a record, 1 marks the machines among which the engine drew lots. A plain class makes its
# own choice, and this marks it, with any machine that shares the highest score with it.
CHOSEN_OR_TIED = 2
_TYPED_SETTINGS = re.compile(r"^(.*\.(?:py|ipynb)):.*", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class CapturedClass:
    """A class from a cell or a script. `texts` has the code of each cell or file, by its name."""

    pickled: bytes
    texts: tuple[tuple[str, bytes], ...]
    reads_loops_round: bool


@dataclass(frozen=True)
class OwnPolicy(Policy):
    """A student's policy. It replays what its code decided in another process.

    A round's "draws" are that record: each machine's score, then whether each was a candidate.
    `source` and `helpers` are the file and its modules as they were when it was picked.
    One that was read from a saved game has neither, and no `path`.
    `classes` names the file's policies. `class_name` is the one that plays, if there was a choice.
    `values` are for its parameters, and `offered` for those that would otherwise have none.
    The code is given copies of the files under `folder`, or by default of those around `path`.
    A `captured` class has no file: `file_name` is the class's name, and `source` its cells.
    """

    name = "own"
    summary = "Your own policy."
    can_take_over = False
    is_own = True

    file_name: str
    source: bytes = field(default=b"", repr=False)
    path: Path | None = None
    helpers: tuple[tuple[Path, bytes], ...] = field(default=(), repr=False)
    typed_as: str = field(default="", repr=False, compare=False)
    classes: tuple[str, ...] = field(default=(), repr=False)
    class_name: str = ""
    folder: Path | None = field(default=None, repr=False)
    values: tuple[tuple[str, object], ...] = field(default=(), hash=False)
    offered: tuple[tuple[str, object], ...] = field(default=(), repr=False, hash=False)
    captured: CapturedClass | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        details = ", ".join(filter(None, [self.class_name, *map(_setting, self.values)]))
        vars(self)["title"] = self.file_name + (f" ({details})" if details else "")

    def __str__(self) -> str:
        return self.typed_as or self.file_name

    @property
    def is_entry(self) -> bool:
        """Whether it was handed in with a class's, so that nobody can answer a question on it."""
        return self.folder is not None

    @property
    def needs_class(self) -> bool:
        """Whether its file has several policies, and nothing says which one plays."""
        return len(self.classes) > 1 and not self.class_name

    def with_no_class_assumed(self) -> "OwnPolicy":
        """Of several policies none plays, unless it has been named."""
        is_named = re.search(r"[:,]\s*class\s*=", self.typed_as, re.IGNORECASE)
        return self if is_named or len(self.classes) < 2 else replace(self, class_name="")

    @property
    def settings(self) -> str:
        """Its class and values as the command line takes them: `class=Greedy,epsilon=0.1`."""
        named = [("class", self.class_name)] if self.class_name else []
        return ",".join(map(_setting, [*named, *self.values]))

    @property
    def with_class_named(self) -> str:
        """As the command line takes it, whether the class was typed or not: `ucb.py:class=UCB`."""
        file = self.file_name if self.captured else _TYPED_SETTINGS.sub(r"\1", str(self))
        return f"{file}:{self.settings}" if self.settings else file

    @property
    def example(self) -> str:
        """What its user would write to give it these values."""
        if self.captured:
            values = (f"{key}={value!r}" for key, value in self.values)
            return f"functools.partial({', '.join([*self.classes, *values])})"
        return f"{self.file_name}:{self.settings}"

    def with_class(self, name: str) -> "OwnPolicy":
        chosen = replace(self, class_name=name)
        return replace(chosen, typed_as=chosen.with_class_named)

    def with_values(self, values: Mapping[str, object]) -> "OwnPolicy":
        """The same policy, with these values for its class's parameters too."""
        if not isinstance(values, Mapping) or not all(isinstance(key, str) for key in values):
            raise checks.refusal("values", 'a dict such as {"epsilon": 0.1}', values)
        given = {
            k: v.tolist() if isinstance(v, np.generic | np.ndarray) else v
            for k, v in values.items()
        }
        changed = replace(self, values=tuple((dict(self.values) | given).items()))
        return replace(changed, typed_as=changed.with_class_named) if given else self

    def offering(self, values: Mapping[str, object]) -> "OwnPolicy":
        """The same policy, with values for any parameter that has no default and is given none."""
        return replace(self, offered=tuple(values.items()))

    def each_class(self) -> list["OwnPolicy"]:
        """A copy of this policy for each policy class in its file."""
        return list(map(self.with_class, self.classes)) if len(self.classes) > 1 else [self]

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {}

    def draw(self, seen: Evidence, dice: Dice) -> Floats:
        """Only the shape matters: the record takes its place."""
        return np.ones((2 * seen.setting.machines, seen.pulls.shape[1]))

    def scores(self, seen: Evidence, draws: Floats | None) -> Floats:
        assert draws is not None
        return draws[: seen.setting.machines]

    def decide(self, seen: Evidence, draws: Floats | None) -> Decision:
        assert draws is not None
        return Decision(self.scores(seen, draws), draws[seen.setting.machines :] > 0, draws)

    def belief(self, seen: Evidence, decision: Decision | None) -> Belief:
        averages = seen.averages[:, 0]
        if decision is None:
            name = "No scores: its code is asked only before a pull"
            return Belief(name, "", averages, bars=np.full(len(averages), np.nan), bar_name="score")
        scores = decision.scores[:, 0]
        if _chose_for_itself(decision) and np.isnan(scores).all():
            name = "Averages so far: its code gives no scores"
            return Belief(name, "", averages, bars=averages, bar_name="average")
        return Belief("The scores that its code gave", "", averages, bars=scores, bar_name="score")

    def explain(self, move: Move) -> Explanation:
        if _chose_for_itself(move.decision):
            reason = f"Its code chose {move.name}{_standing(move)}"
        elif len(move.candidates) > 1:
            among = move.voice.several(move.candidates)
            reason = f"Its code left {among} to a fair draw, which picked {move.name}"
        elif np.isnan(move.scores).any() or move.score < move.scores.max():
            reason = f"Its code chose {move.name}"
        else:
            reason = f"Its code gave {move.name} the highest score"
        if not move.pulls:
            fact, motive = f"it {move.is_untried}", Motive.EXPLORES
        elif move.better_than_choice(move.seen.averages[:, 0]) is None:
            fact, motive = f"no {move.voice.machine} has a better average", Motive.EXPLOITS
        else:
            fact, motive = f"another {move.voice.machine} has a better average", Motive.EXPLORES
        formula = rf"\text{{score}}_i = «{move.score:z.4f}»".replace("-", "−")
        shown = formula if np.isfinite(move.score) else ""
        # Averages over all visitors do not tell exploring from exploiting.
        verdict = "" if move.seen.setting.kind_names else f"; {fact}, so the policy {motive}"
        return move.explained(shown, f"{reason}{verdict}.", motive)

    def pseudocode(self, setting: Setting) -> tuple[CodeLine, ...]:
        return loop(
            setting,
            score=["your code weighs the machines"],
            choose=["your code chooses a machine"],
            update=["your code is told the machine and x"],
        )


def is_own(policy: Policy | None) -> TypeGuard[OwnPolicy]:
    """`Policy.is_own`, in the form that lets typed code go on to its file and class."""
    return policy is not None and policy.is_own


def value_text(value: object) -> str:
    """A parameter's value as it is typed."""
    is_word = isinstance(value, str) and value.isidentifier()
    return (
        str(value)
        if is_word and str(value).lower() not in ("true", "false", "none", "inf")
        else repr(value)
    )


def _setting(pair: tuple[str, object]) -> str:
    return f"{pair[0]}={value_text(pair[1])}"


def _chose_for_itself(decision: Decision) -> bool:
    assert decision.draws is not None
    return bool((decision.draws[len(decision.scores) :] == CHOSEN_OR_TIED).any())


def _standing(move: Move) -> str:
    if np.isnan(move.scores).any():
        return ""
    if move.score < move.scores.max() - TIE:
        return f", though {move.voice.name(int(move.scores.argmax()))} has a higher score"
    return f", which {'shares' if len(move.candidates) > 1 else 'has'} the highest score"


def told_apart(policies: Iterable[AnyPolicy]) -> list[AnyPolicy]:
    """The same policies, with files of one name labelled by their folders too: `ann/ucb.py`."""
    policies = list(policies)
    paths = {policy.path for policy in policies if is_own(policy) and policy.path}

    def named(policy: AnyPolicy) -> AnyPolicy:
        if not isinstance(policy, OwnPolicy) or policy.path is None or policy.captured:
            return policy
        parts, kept = policy.path.parts, 1
        while sum(path.parts[-kept:] == parts[-kept:] for path in paths) > 1:
            kept += 1
        return replace(policy, file_name=Path(*parts[-kept:]).as_posix())

    apart: list[AnyPolicy] = []
    for policy in policies:
        apart.append(numbered_among(apart, named(policy)))
    return apart


def numbered_among(others: Iterable[Policy], policy: AnyPolicy) -> AnyPolicy:
    """The policy, as `Mine #2` if it is a captured class and another one has its label."""
    if not isinstance(policy, OwnPolicy) or not policy.captured:
        return policy
    taken, free, number = {each.title for each in others if each != policy}, policy, 1
    while free.title in taken:
        number += 1
        free = replace(policy, file_name=f"{policy.classes[0]} #{number}")
    return replace(free, typed_as=free.with_class_named)
