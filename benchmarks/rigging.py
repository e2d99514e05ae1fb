"""Being the house: what each way of rigging earns, its verdicts, and the time of a press."""

import time
from collections import Counter

import numpy as np

from bandit_engine import RiggedMachines, new_game
from bandit_engine.saved_games import SavedGame, game_bytes, unpack_game

GAMES = 200


def played(policy, count, way, seed, rounds=30):
    game = new_game(RiggedMachines(count), [policy], rounds=rounds, seed=seed, mode="practice")
    dice, chances = np.random.default_rng(seed), game.agents[0].chances
    for index in range(rounds):
        rigs = {
            "machine 1": 0,
            "random": dice.integers(count),
            "likeliest": chances[index].argmax(),
        }
        game.pull(rigs[way])
    return game


def main():
    for count in (2, 5):
        for policy in ("ucb", "greedy", "thompson", "exp3"):
            for way in ("likeliest", "random", "machine 1"):
                ends = [played(policy, count, way, n).snapshot().rigging for n in range(GAMES)]
                won = np.array([each.won for each in ends])
                verdicts = dict(Counter(str(each.verdict) for each in ends))
                error = won.std(ddof=1) / GAMES**0.5
                print(
                    f"{count} machines, {policy}, {way}: {won.mean():.1f} ± {error:.1f}", verdicts
                )
    for policy, count in (("ucb", 2), ("thompson", 2), ("thompson", 10)):
        start = time.process_time()
        game = played(policy, count, "likeliest", 1, 1000)
        content, pressed = game_bytes(SavedGame(game, 1000)), time.process_time()
        unpack_game(content)
        opened = time.process_time() - pressed
        print(f"{policy} on {count}: {pressed - start:.2f} ms a rig, {opened:.2f} s to reopen")


if __name__ == "__main__":
    main()
