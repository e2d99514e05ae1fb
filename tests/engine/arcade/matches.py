import numpy as np

from bandit_engine.play.game import Game


def played(setup, pick=np.argmax, rounds=None, record=None):
    """One key all through, on the machine that `pick` takes from the true means."""
    game = Game(setup)
    for _ in range(rounds or setup.rounds):
        game.pull(int(pick(game.env.means_at(0))))
        if record:
            record.note(game)
    return game
