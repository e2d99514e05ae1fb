"""The table in docs/arcade.md: how often modelled players take a set from each opponent.

python benchmarks/ladder.py [SETS]
"""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from bandit_engine.arcade.ladder import RUNGS, Rung
from bandit_engine.arcade.sets import MatchOutcome, MatchSet, SetState
from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.dice import Dice
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.perfect_play import value_table, win_chances
from bandit_engine.policies import Policy

_MATCHES_A_SET = 4  # Enough are dealt for the deciding matches too.


@dataclass
class Seen:
    """What a modelled player knows, in many matches at once."""

    pulls: Ints  # Machines × matches, as are the wins.
    wins: Ints
    last: Ints  # The machine that it pulled, or one at random before the first pull.
    lost: Ints  # Whether that pull lost.
    share_left: float  # Of the rounds.
    rng: np.random.Generator

    @property
    def has_paid(self) -> Ints:
        each = np.arange(len(self.last))
        paid: Ints = (self.wins[self.last, each] > 0) | (self.pulls[self.last, each] == 0)
        return paid

    def another(self) -> Ints:
        machines = len(self.pulls)
        return (self.last + self.rng.integers(1, machines, len(self.last))) % machines

    def best(self, scores: Floats, noise: float = 1e-9) -> Ints:
        best: Ints = (scores + self.rng.normal(0, noise, scores.shape)).argmax(axis=0)
        return best

    def best_average(self, untried: float) -> Ints:
        return self.best(np.where(self.pulls, self.wins / self.pulls.clip(1), untried))


Model = Callable[[Seen], Ints]


def person(hope: float, misjudging: float, slips: float) -> Model:
    """Pulls the best estimate plus a bonus that shrinks as the rounds run out.

    It misjudges each chance with that standard deviation. After a loss, it leaves for any other
    machine with the chance `slips`.
    """

    def choose(seen: Seen) -> Ints:
        guess = win_chances(seen.pulls, seen.wins)
        doubt = np.sqrt(guess * (1 - guess) / (seen.pulls + 3) * seen.share_left)
        slipped = seen.lost & (seen.rng.random(len(seen.last)) < slips)
        return np.where(slipped, seen.another(), seen.best(guess + hope * doubt, misjudging))

    return choose


def _each_once_then_stay(seen: Seen) -> Ints:
    return seen.best_average(2) if seen.pulls[:, 0].sum() <= len(seen.pulls) else seen.last


CLINGING: dict[str, Model] = {
    "clinging": lambda s: np.where(s.has_paid, s.last, (s.last + 1) % len(s.pulls)),
    "clinging, in any order": lambda s: np.where(s.has_paid, s.last, s.another()),
    "each once, then stay": _each_once_then_stay,
    "greedy": lambda s: s.best_average(untried=2),
    "greedy from 0": lambda s: s.best_average(untried=0),
    "win-stay, lose-shift": lambda s: np.where(s.lost, s.another(), s.last),
}
MODELS: dict[str, Model] = {
    "careful": person(1.5, 0.02, 0),
    "a few slips": person(1, 0.04, 0.05),
    "hasty": person(1, 0.12, 0.3),
    "best guess": person(0, 1e-9, 0),
    "one key": lambda seen: seen.last,
    **CLINGING,
}


def deal(machines: int, rounds: int, matches: int, seed: int) -> Ints:
    """What each machine's n-th pull pays on uniform means, shaped pulls × machines × matches."""
    rng = np.random.default_rng(seed)
    means = rng.random((machines, matches))
    return (rng.random((rounds, machines, matches)) < means).astype(np.intp)


def given_away(player: Model | Policy, dealt: Ints) -> Floats:
    """The wins that the player gives away in each match."""
    rounds, machines, count = dealt.shape
    each, rng, table = np.arange(count), np.random.default_rng(2), value_table(machines, rounds)
    nothing, total = np.zeros((machines, count), np.intp), np.zeros(count)
    seen = Seen(nothing, nothing.copy(), rng.integers(machines, size=count), each < 0, 1, rng)
    if isinstance(player, Policy):
        evidence = player.start(Setting(machines, rounds), count)
        dice = Dice(3, str(player), [range(count)])
    for index in range(rounds):
        if isinstance(player, Policy):
            draws = player.draw(evidence, dice)
            choice = dice.pick(player.decide(evidence, draws).candidates)
        else:
            choice = player(seen)
        worth = table.action_values(seen.pulls, seen.wins)
        total += worth.max(axis=0) - worth[choice, each]
        paid = dealt[seen.pulls[choice, each], choice, each]
        if isinstance(player, Policy):
            player.learn(evidence, choice, paid * 1.0, draws)
        seen.pulls[choice, each] += 1
        seen.wins[choice, each] += paid
        seen.last, seen.lost, seen.share_left = choice, paid == 0, 1 - (index + 1) / rounds
    return total


def share_won(rung: Rung, yours: Floats, theirs: Floats) -> float:
    """Of the sets that these matches make, one after another, by the app's own rule."""
    played, states = MatchSet(rung), []
    for pair in zip(yours.round(1).tolist(), theirs.round(1).tolist(), strict=True):
        played = MatchSet(rung, (*played.matches, MatchOutcome(0, (0, 0), pair)))
        if (state := played.state) is not SetState.OPEN:
            played = MatchSet(rung)
            states.append(state)
    return states.count(SetState.WON) / len(states)


def sets_won(rung: Rung, models: Iterable[str], sets: int) -> tuple[float, dict[str, float]]:
    """What the opponent gives away in a match on average, and each model's share of sets."""
    dealt = deal(rung.machines, rung.rounds, sets * _MATCHES_A_SET, RUNGS.index(rung))
    theirs = given_away(rung.policy, dealt)
    shares = {name: share_won(rung, given_away(MODELS[name], dealt), theirs) for name in models}
    return float(theirs.mean()), shares


def main(sets: int) -> None:
    print("| Opponent | Size | It gives away |", " | ".join(MODELS), "|")
    for rung in RUNGS:
        theirs, shares = sets_won(rung, MODELS, sets)
        cells = " | ".join(f"{share:.0%}" for share in shares.values())
        print(f"| {rung.name} | {rung.machines} × {rung.rounds} | {theirs:.1f} | {cells} |")
    print("\nGiven away on 3 × 30: the mean, its standard deviation, and the share up to 0.5")
    for name, model in MODELS.items():
        costs = given_away(model, deal(3, 30, sets * _MATCHES_A_SET, seed=9))
        print(f"  {name}: {costs.mean():.2f}, {costs.std():.2f}, {(costs <= 0.5).mean():.0%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
