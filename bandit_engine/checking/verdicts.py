"""What a check found."""

from dataclasses import dataclass

from bandit_engine.base.wording import decimals_to_tell_apart, figure, percentage
from bandit_engine.checking.games import CheckGame
from bandit_engine.display.html import code_html, heading_html, page_html, paragraph_html
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy


@dataclass(frozen=True)
class Row:
    """A number for each machine. NaN where there is none."""

    name: str
    numbers: tuple[float, ...]
    is_chance: bool = False

    @property
    def cells(self) -> list[str]:
        finite = [number for number in self.numbers if abs(number) < 1e9]
        whole = all(number.is_integer() for number in finite)
        decimals = 0 if whole else decimals_to_tell_apart((round(n, 5) for n in finite), 3, 5)
        return [self._cell(number, decimals) for number in self.numbers]

    def _cell(self, number: float, decimals: int) -> str:
        if not abs(number) < 1e9:
            return f"{number:.3g}".replace("inf", "∞").replace("nan", "–").replace("-", "−")
        return chance_text(number) if self.is_chance else figure(number, decimals)


def chance_text(chance: float) -> str:
    if 0 < chance < 0.001 or 0.999 < chance < 1 - 1e-12:
        return "< 0.1%" if chance < 0.5 else "> 99.9%"
    return percentage(chance, 1)


@dataclass(frozen=True)
class Disagreement:
    """A round in which the policy did not follow the rule, as things stood before the pull.

    Machines count from 0. `expected` are those that the rule may pull, or its favourites if it
    has dice. The policy makes the same choices again in `game`.
    """

    game: CheckGame
    round: int
    chosen: int
    expected: tuple[int, ...]
    account: str  # What each did, in a sentence or two.
    seen: tuple[Row, ...]  # The pulls and payouts so far.
    rule_rows: tuple[Row, ...]
    own_rows: tuple[Row, ...]  # The lists in its code, under their own names.
    features: tuple[float, ...] = ()  # The visitor's, if any come.


@dataclass(frozen=True)
class Check:
    """Whether a student's policy makes a rule's choices.

    Args:
        policy, rule: What was checked, and against what.
        agrees: Whether it passed.
        choices: How many of its choices were judged.
        conventions: If it agrees, what it does where the rule leaves it free.
        hints: If not, the slips that explain its choices, or else where to look.
        difference: The round that shows it best. None if it agrees, or did not play.
        error: Why it could not be judged, if its code failed.
    """

    policy: OwnPolicy
    rule: Policy
    agrees: bool
    choices: int = 0
    conventions: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    difference: Disagreement | None = None
    error: Exception | None = None

    def _repr_html_(self) -> str:
        heading = heading_html(self.headline)
        if self.error:
            return page_html(heading, code_html(str(self.error)))
        account = self.difference.account if self.difference else ""
        return page_html(heading, *map(paragraph_html, (account, *self.hints, *self.conventions)))

    @property
    def round(self) -> int | None:
        """The round of the difference, or of the error."""
        if self.difference:
            return self.difference.round
        return getattr(self.error, "round", None) or None

    @property
    def hint(self) -> str | None:
        """All the hints, or the error, as one text. None if it agrees."""
        return str(self.error) if self.error else " ".join(self.hints) or None

    @property
    def headline(self) -> str:
        if self.agrees:
            return f"{self.policy.label} agrees with {self.rule.label}"
        if self.error:
            return f"{self.policy.label} could not be checked"
        return f"{self.policy.label} does not agree with {self.rule.label}"
