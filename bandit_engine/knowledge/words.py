"""What a world calls its machines, pulls and wins. Each noun takes an s in the plural."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Words:
    """The nouns and verbs that a world's story uses for machines, pulls and wins."""

    story: str = ""  # Its name in a world's description, which also picks the machines' picture.
    machine: str = "machine"
    pull: str = "pull"
    round: str = "round"
    win: str = "win"  # A payout of 1.
    to_pull: str = "pull"  # What a player does with a machine.
    pulled: str = "pulled"
    invitation: str = "pull me"
    won: str = "paid 1"  # How one pull turned out.
    lost: str = "paid 0"
    winnings: str = "Won"  # Over a column of totals.
    total: str = "winnings"  # In a sentence or a formula.
    pay: str = "pay"  # What a machine does with an amount.
    paid: str = "paid"
    luck: str = "luck"
    visitor: str = "visitor"
    names_outcomes: bool = False  # Whether a payout is told by `won` or `lost`, not as a number.
    sober: bool = False  # Lives may be at stake, so nothing is celebrated or joked about.
    credit: str = ""  # Where recorded machines come from, and what is taken on trust.


@dataclass(frozen=True)
class Direction:
    """The words and signs that turn round where lower is better."""

    best: str = "highest"
    better: str = "higher"
    hopeful_bound: str = "upper bound"
    wary_bound: str = "lower bound"
    plus: str = "+"  # Towards the better end.
    max_tex: str = r"\max"


HIGHER = Direction()
LOWER = Direction("lowest", "smaller", "lower bound", "upper bound", "−", r"\min")

ARCADE = Words()
# Where lower is better: for amounts, and for payouts of 0 or 1.
COSTS = Words(
    win="failure",
    won="failure",
    lost="no failure",
    winnings="Cost",
    total="cost",
    pay="cost",
    paid="cost",
    sober=True,
)
FAILURES = replace(COSTS, winnings="Failures", total="failures", names_outcomes=True)


def _by_story(*stories: Words) -> dict[str, Words]:
    """A story names its outcomes, and its total counts its wins."""
    return {w.story: replace(w, total=f"{w.win}s", names_outcomes=True) for w in stories}


STORIES = _by_story(
    Words(
        "headlines",
        machine="headline",
        pull="view",
        round="reader",
        win="click",
        to_pull="show",
        pulled="shown",
        invitation="show this",
        won="clicked",
        lost="no click",
        winnings="Clicks",
    ),
    Words(
        "pages",
        machine="page",
        pull="visit",
        round="visitor",
        win="sign-up",
        to_pull="show",
        pulled="shown",
        invitation="show this",
        won="signed up",
        lost="left",
        winnings="Sign-ups",
    ),
    Words(
        "game",
        machine="version",
        pull="install",
        round="install",
        win="return",
        to_pull="offer",
        pulled="offered",
        invitation="offer this",
        won="came back",
        lost="stayed away",
        winnings="Returns",
    ),
    Words(
        "trial",
        machine="treatment",
        pull="patient",
        round="patient",
        win="survivor",
        to_pull="give",
        pulled="given",
        invitation="treat",
        won="survived",
        lost="died",
        winnings="Survived",
        luck="chance",
        sober=True,
    ),
)
# For a world with visitors. A credit must hold for any table that is told in these words.
VISITOR_STORIES = _by_story(
    Words(
        "readers",
        machine="topic",
        pull="view",
        round="reader",
        win="click",
        to_pull="show",
        pulled="shown",
        invitation="show this",
        won="clicked",
        lost="no click",
        winnings="Clicks",
        visitor="reader",
        credit="A made-up news site, after Vowpal Wabbit's tutorial on contextual bandits.",
    ),
    Words(
        "mushrooms",
        machine="basket",
        pull="call",
        round="mushroom",
        win="right call",
        to_pull="choose",
        pulled="chosen",
        invitation="put it here",
        won="right",
        lost="wrong",
        winnings="Right calls",
        visitor="mushroom",
        credit=(
            "After the UCI Mushroom data, whose specimens are hypothetical. "
            "The pictures are made up. This is no guide to eating."
        ),
    ),
)
