"""How homework on visitors takes the features, and what it calls the arms."""

from dataclasses import dataclass

from bandit_engine.knowledge.evidence import Setting
from bandit_engine.own.arms import as_arm
from bandit_engine.own.mistakes import CodeMistake
from bandit_engine.own.x_shapes import X_SHAPES


@dataclass(frozen=True)
class Dialect:
    """`named_arms` is the number of words that it has for arms, such as low, medium and high."""

    x_shape: str = "flat"
    counts_from_one: bool = False
    named_arms: int = 0

    @property
    def notes(self) -> list[str]:
        """For the verdict of a check."""
        notes = [f"It was given x as {X_SHAPES[self.x_shape].wording}."]
        if self.counts_from_one:
            notes.append("Its arms count from 1.")
        if self.named_arms:
            notes.append(f"It calls its arms by name, so each game had {self.named_arms} machines.")
        return notes


class ArmNames:
    """Translates between the machines and a class's own numbers or words for them.

    A word stands for the machine of that name, or else for the first that has no word yet.
    """

    def __init__(self, dialect: Dialect, setting: Setting) -> None:
        self._counts_from_one, self._count = dialect.counts_from_one, setting.machines
        self._by_name = {name.casefold(): arm for arm, name in enumerate(setting.names)}
        self.words: dict[int, str] = {}

    def machine_for(self, answer: object, select: object) -> object:
        if isinstance(answer, str):
            return self._machine_called(answer, select)
        if not self._counts_from_one:
            return answer
        if not (number := as_arm(answer, self._count + 1, select)):
            raise CodeMistake("its arms count from 1, but it chose 0", select)
        return number - 1

    def name_for(self, machine: int) -> int | str:
        return self.words.get(machine, machine + self._counts_from_one)

    def _machine_called(self, word: str, select: object) -> int:
        for machine, known in self.words.items():
            if known == word:
                return machine
        for machine in (self._by_name.get(word.casefold(), 0), *range(self._count)):
            if machine not in self.words:
                self.words[machine] = word
                return machine
        raise CodeMistake(f"it has more names for arms than the {self._count} machines", select)
