"""My bandit policy. Edit it, save it, and press Ctrl+R in Bandit Arcade to see it play."""

import numpy as np

from bandit_engine import Policy


class MyPolicy(Policy):
    def scores(self, seen, draws):
        """Give each machine a score. The highest is pulled, and ties are broken at random.

        Each machine is pulled once before the scores count. You can use:

            seen.t          the round being decided, from 1
            seen.pulls      how often each machine has been pulled
            seen.totals     what each machine has paid in all
            seen.averages   totals / pulls

        The arrays have a row for each machine and a column for each run, since the Lab plays
        many runs at once. Return an array of that same shape: NumPy arithmetic does so by itself.
        """
        bonus = 0.5 / np.sqrt(seen.pulls)  # Try another bonus. Should it grow with seen.t?
        return seen.averages + bonus

    # For a policy that uses chance, take the # off these lines. `draws` above is then
    # what this returns: here, a standard normal number for each machine and run.
    #
    # def draw(self, seen, dice):
    #     return dice.standard_normal(seen.setting.machines)
