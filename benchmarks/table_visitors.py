"""The CPU time of each use of a table with 10,000 rows of 30 features and 3 labels."""

import pickle
import tempfile
import time
from pathlib import Path

import numpy as np

import bandit_engine as be
from bandit_engine.data import Reading
from bandit_engine.lab.experiment_files import experiment_text
from bandit_engine.play.game import Game
from bandit_engine.saved_games import SavedGame, game_bytes, unpack_game
from bandit_engine.setups import Setup

ROWS, FEATURES, ROUNDS, RUNS = 10_000, 30, 1_000, 100


def write_table(path):
    rng = np.random.default_rng(1)
    features = rng.normal(size=(ROWS, FEATURES))
    labels = (features @ rng.normal(size=(FEATURES, 3))).argmax(axis=1)
    header = ",".join([*(f"x{n}" for n in range(FEATURES)), "label"])
    np.savetxt(path, np.column_stack([features, labels]), "%.5g", ",", header=header, comments="")


def timed(what, work):
    start = time.process_time()
    outcome = work()
    print(f"{what}: {1000 * (time.process_time() - start):,.0f} ms")
    return outcome


def main():
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder) / "table.csv")
        table = timed("read", lambda: be.read_data(path, Reading(label_column="label")))
        world = be.RecordedMachines.from_table(table)
        timed("send to a worker", lambda: pickle.loads(pickle.dumps(world)).setting(ROUNDS))
        game = Game(Setup("watch", world, ["linucb"], ROUNDS, 1))
        timed(f"a game of {ROUNDS:,} rounds", lambda: game.seek(ROUNDS))
        timed("a snapshot", game.snapshot)
        saved = timed("save it", lambda: game_bytes(SavedGame(game, ROUNDS, 0)))
        timed(f"open its {len(saved) / 1e6:.1f} MB", lambda: unpack_game(saved))
        experiment = be.Experiment(world, ["linucb"], ROUNDS, RUNS)
        path = Path(folder) / "experiment.toml"
        timed("save an experiment", lambda: path.write_text(experiment_text(experiment), "utf-8"))
        timed("open it", lambda: be.read_experiment(path))
        timed(f"{RUNS} runs", lambda: be.simulate(world, ["linucb"], rounds=ROUNDS, runs=RUNS))


if __name__ == "__main__":
    main()
