"""What an opponent had seen and compared, worked out apart from the code that shows it."""

from typing import NamedTuple

import numpy as np
from scipy import stats

from bandit_engine.arcade.ladder import RUNGS

RUNG = {rung.id: rung for rung in RUNGS}


class Facts(NamedTuple):
    choice: int
    pulls: np.ndarray
    wins: np.ndarray
    records: np.ndarray
    chances: np.ndarray
    scores: np.ndarray
    whim: bool

    @property
    def highest(self):
        return np.flatnonzero(self.scores >= np.fmax.reduce(self.scores) - 1e-11).tolist()


def facts(rung, game):
    """At the game's cursor."""
    now, count, seen = game.round, len(game.env), game.snapshot(1).followed
    choices, rewards = game.players[1].choices, game.players[1].rewards
    pulls = np.bincount(choices[:now], minlength=count)
    wins = np.bincount(choices[:now], rewards[:now], minlength=count)
    records = scores = np.where(pulls, wins / pulls.clip(1), np.nan)
    chances = (wins + 1) / (pulls + 2)
    match rung.id:
        case "explore_then_commit":
            trials = min(now, rung.policy.m * count)
            scores = np.bincount(choices[:trials], rewards[:trials], minlength=count)
        case "ucb":
            hopes = np.sqrt(rung.policy.alpha * np.log(now + 1) / (2 * pulls.clip(1)))
            scores = np.where(pulls, records + hopes, np.inf)
        case "thompson":
            scores = seen.belief.scores
        case "bayes_ucb":
            scores = stats.beta.ppf(now / (now + 1), wins + 1, pulls - wins + 1)
        case "bayes_optimal":
            scores = seen.belief.bars - (seen.belief.bars - chances).min()
    whim = "coin u fell below" in seen.explanation.sentence
    return Facts(int(choices[now]), pulls, wins, records, chances, scores, whim)
