"""The kinds of problem, one to a file. Exercises and the sheets for a class both draw on them."""

from bandit_engine.exercises.drawing import Kind
from bandit_engine.exercises.kinds import bound, interval, next_pull, posterior, regret

# In the order of the course. The names are stored in the practice record.
_IN_ORDER = (
    Kind("regret", "Regret", regret.draw),
    Kind("interval", "An interval", interval.draw),
    Kind("next-pull", "The next pull", next_pull.draw),
    Kind("bound", "UCB's bound", bound.draw),
    Kind("posterior", "A posterior", posterior.draw),
)
KINDS = {kind.name: kind for kind in _IN_ORDER}
