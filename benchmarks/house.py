"""Against a house: what policies win, how often the verdict speaks, and the CPU time."""

import tempfile
import time
from pathlib import Path

import numpy as np

from bandit_engine import House, new_game, simulate
from bandit_engine.play.predictability import Departure, predictability
from bandit_engine.policies import as_policy
from bandit_engine.rounds.vectorised_runs import VectorisedRuns
from bandit_engine.saved_games import SavedGame, game_bytes, read_game
from bandit_engine.world.adversary import cannot_predict

KINDS, POLICIES, GAMES = ("mind_reader", "twin"), ("ucb", "thompson", "exp3"), 10_000


def timed(work, *arguments, **named):
    start = time.process_time()
    return work(*arguments, **named), time.process_time() - start


def mean_wins(kind, policy):
    runs = VectorisedRuns(House(kind), as_policy(policy), 1000, 1, [range(1000)])
    return sum(played.payouts.sum() for played in runs.play_until(1000)) / 1000


def verdicts(switch_chance):
    choices = (np.random.default_rng(1).random((100, GAMES)) < switch_chance).cumsum(axis=0) % 2
    house, wins = House().adversary(1, range(GAMES)), np.zeros(GAMES, int)
    for t, pulled in enumerate(choices, start=1):
        wins += house.payouts(t, cannot_predict)[pulled, range(GAMES)].astype(int)
        house.observe(pulled)
    endings = [predictability(pulls, won, 2, 2) for pulls, won in zip(choices.T, wins, strict=True)]
    habit = np.array([ending.has_habit for ending in endings])
    score = np.array([ending.score is not Departure.USUAL for ending in endings])
    return (
        f"switching {switch_chance:.0%}: wins {wins.mean():.1f}, habit {habit.mean():.1%}, "
        f"score {score.mean():.1%}, either {(habit | score).mean():.1%}"
    )


def long_game(kind):
    game = new_game(House(kind), ["ucb"], rounds=100_000, seed=1)
    _, playing = timed(game.seek, 100_000)
    _, snapshot = timed(game.snapshot)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "a.bandit")).write_bytes(game_bytes(SavedGame(game, 100_000)))
        _, opening = timed(lambda: read_game(path).game.seek(100_000))
    return f"{kind}: play {playing:.1f} s, open {opening:.1f} s, snapshot {snapshot * 1e3:.0f} ms"


def main():
    for chance in (0.5, 0.6, 0.7, 0.8):
        print(verdicts(chance))
    for kind in KINDS:
        for policy in POLICIES:
            _, seconds = timed(simulate, House(kind), [policy], rounds=10_000, runs=1000, seed=1)
            wins = mean_wins(kind, policy)
            print(f"{kind}, {policy}: wins {wins:.0f} of 1,000; 1,000 × 10,000 in {seconds:.1f} s")
        print(long_game(kind))


if __name__ == "__main__":
    main()
