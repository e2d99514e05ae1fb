"""The questions that a class leaves open, and what the user has answered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from inspect import Parameter

from bandit_engine.base.wording import listed, quoted
from bandit_engine.own import names
from bandit_engine.own.methods import ClassOutline, OwnMethod
from bandit_engine.own.mistakes import CodeMistake
from bandit_engine.policies.own import OwnPolicy


@dataclass(frozen=True)
class PolicyQuestion:
    """Something that the user may say, as `key=answer`. It has `options`, or takes a value."""

    key: str
    wording: str = ""
    options: tuple[str, ...] = ()
    default: object = Parameter.empty

    @property
    def is_required(self) -> bool:
        return self.default is Parameter.empty

    def check(self, value: object) -> None:
        if self.options and str(value) not in self.options:
            options = listed(self.options, "or")
            raise CodeMistake(f"{self.key} must be {options}, not {quoted(str(value))}")
        has_number = isinstance(self.default, int | float)
        is_numeric = has_number or (self.is_required and names.NUMBERS.has_word_of(self.key))
        if isinstance(value, str) and is_numeric and not self.options:
            wanted = "True or False" if isinstance(self.default, bool) else "a number"
            raise CodeMistake(f"{self.key} must be {wanted}, not {quoted(value)}")


class Answers:
    """`given` has the user's answers. `offered` has values for parameters that would have none."""

    def __init__(
        self, outline: ClassOutline, given: Mapping[str, object], offered: Mapping[str, object]
    ) -> None:
        self._outline, self._given, self._offered = outline, given, offered
        self.questions: list[PolicyQuestion] = []
        self.unanswered: list[PolicyQuestion] = []
        self._used: set[str] = set()

    @property
    def unknown(self) -> list[str]:
        """The given keys that answer no question."""
        return [key for key in self._given if key not in self._used]

    def key_for(self, name: str) -> str | None:
        """The given key that means `name`. Letter case matters only between two parameters."""
        taken = {each.name for method in self._outline.every for each in method.parameters}
        alike = (key for key in self._given if key.lower() == name.lower() and key not in taken)
        return name if name in self._given else next(alike, None)

    def answer(self, question: PolicyQuestion) -> object:
        """The answer, or `Parameter.empty`."""
        is_new = all(question.key != each.key for each in self.questions)
        self.questions += [question] * is_new
        if key := self.key_for(question.key):
            self._used.add(key)
            question.check(self._given[key])
            return self._given[key]
        if question.is_required and not question.options and question.key in self._offered:
            return self._offered[question.key]
        self.unanswered += [question] * (is_new and question.is_required)
        return Parameter.empty

    def one_of(self, key: str, wording: str, options: Sequence[str]) -> str:
        if len(options) == 1:
            return options[0]
        answer = self.answer(PolicyQuestion(key, wording, tuple(options)))
        return options[0] if answer is Parameter.empty else str(answer)

    def method_named(self, key: str) -> OwnMethod | None:
        """The method that the user gave for `key`, which may be any of the class's."""
        method = self._outline.methods.get(str(self._given[key])) if key in self._given else None
        self._used |= {key} if method else set()
        return method

    def request(self, own: OwnPolicy) -> str:
        """The unanswered questions, and how to answer them. An entry can only be edited."""
        choices = [each for each in self.unanswered if each.options]
        asked = choices[:1] or self.unanswered  # The values may depend on the choice.
        example = own.with_values({each.key: (*each.options, "VALUE")[0] for each in asked})
        typed = example.example.replace("'VALUE'", "VALUE")
        if choices:
            wording, options = choices[0].wording, listed(choices[0].options, "or")
            question = wording[0].lower() + wording[1:]
            if own.is_entry:
                return f"{question} It could be {options}, and the file does not show which"
            return f"{question} Choose {options}, as in {typed}"
        needs = f"{self._outline.name} needs a value for {listed(each.key for each in asked)}"
        return f"{needs}. Give a default in the {'class' if own.captured else 'file'}" + (
            "" if own.is_entry else f", or write {typed}"
        )
