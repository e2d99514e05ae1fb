"""The opponents, easiest first, and the matches against them. See docs/arcade.md for the method."""

from dataclasses import dataclass

from bandit_engine.policies import Policy, as_policy
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.redrawn import RedrawnMachines, Uniform

MULE_TRIAL = 3  # The pulls that it gives each machine.
CAT_WHIMS = 0.25  # The share of rounds in which it pulls at random.


@dataclass(frozen=True)
class Rung:
    """One opponent on the ladder, and the size of its matches."""

    id: str  # The stored record uses it, so it never changes.
    name: str
    character: str
    real_name: str
    policy: Policy
    machines: int  # At least three. With two, its score would tell of the one that you left alone.
    rounds: int
    is_perfect: bool = False  # It gives nothing away, so the goal is to keep up.

    @property
    def short_name(self) -> str:
        return self.name.split()[-1]


RUNGS = (
    Rung(
        "random",
        "Dizzy Dice",
        "Pulls any lever at all, and never looks at what it pays.",
        "Uniform random play (ε-greedy with ε = 1)",
        as_policy("epsilon_greedy:epsilon=1,initial=0"),
        machines=3,
        rounds=15,
    ),
    Rung(
        "explore_then_commit",
        "Stubborn Mule",
        "Tries every machine three times, picks one, and never budges.",
        "Explore-then-commit",
        as_policy(f"explore_then_commit:m={MULE_TRIAL}"),
        machines=4,
        rounds=20,
    ),
    Rung(
        "ucb",
        "Hopeful Pup",
        "Thinks the best of any machine that it has hardly tried.",
        "UCB",
        as_policy("ucb:alpha=3"),
        machines=3,
        rounds=20,
    ),
    Rung(
        "epsilon_greedy",
        "Fickle Cat",
        "Has a favourite, but often wanders off on a whim.",
        "ε-greedy",
        as_policy(f"epsilon_greedy:epsilon={CAT_WHIMS}"),
        machines=4,
        rounds=25,
    ),
    Rung(
        "thompson",
        "Lucky Fox",
        "Follows its hunches, and its hunches get better with every pull.",
        "Thompson sampling",
        as_policy("thompson"),
        machines=3,
        rounds=30,
    ),
    Rung(
        "bayes_ucb",
        "Wise Owl",
        "Gives each machine a fair hearing, and no more. Very nearly perfect.",
        "Bayes-UCB",
        as_policy("bayes_ucb"),
        machines=5,
        rounds=25,
    ),
    Rung(
        "bayes_optimal",
        "Clockwork Robot",
        "Has planned for everything. Nobody outplays it: can you keep up?",
        "Bayes-optimal play",
        as_policy("bayes_optimal"),
        machines=4,
        rounds=30,
        is_perfect=True,
    ),
)


def match(rung: Rung, seed: int) -> Setup:
    """A duel against the rung. The seed draws the means, just as perfect play assumes."""
    world, title = RedrawnMachines(rung.machines, Uniform(0, 1)), f"Against {rung.name}"
    return Setup(Mode.DUEL, world, (rung.policy,), rung.rounds, seed, title=title)


def rung_of(setup: Setup) -> Rung | None:
    """The setup's opponent, if it is exactly a match that `match` makes. Otherwise None.

    No form gives a game that title, so a seed that has been watched cannot be typed into a match.
    """
    for rung in RUNGS:
        if setup.agents == (rung.policy,):
            return rung if match(rung, setup.seed) == setup else None
    return None
