"""My bandit policy. Edit it and save it, and Bandit Arcade plays the new version."""

import math
import random


class MyPolicy:
    def __init__(self, n_arms):
        """A new game begins. To be told its length, add a parameter: (self, n_arms, horizon)."""
        self.pulls = [0] * n_arms
        self.totals = [0] * n_arms

    def scores(self):
        """A number for each arm, which the app draws as bars. A policy may do without it."""
        scores = []
        for pulls, total in zip(self.pulls, self.totals, strict=True):
            if pulls == 0:
                scores.append(math.inf)  # So every arm is tried once.
            else:
                bonus = 0.5 / math.sqrt(pulls)  # Try another bonus. Should it grow with time?
                scores.append(total / pulls + bonus)
        return scores

    def select_arm(self):
        """The arm to pull, counted from 0. Ties are broken at random."""
        scores = self.scores()
        best = max(scores)
        return random.choice([arm for arm, score in enumerate(scores) if score == best])

    def update(self, arm, reward):
        """That arm was pulled, and paid this reward."""
        self.pulls[arm] += 1
        self.totals[arm] += reward
