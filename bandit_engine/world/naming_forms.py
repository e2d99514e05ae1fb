"""How the forms offer the goal of naming the best. A file may give it to other worlds too."""

from dataclasses import replace

from bandit_engine.world.goals import GOAL, NAME_THE_BEST
from bandit_engine.world.keys import KeySet
from bandit_engine.world.machines import BATCH, MEANS, NAMES
from bandit_engine.world.redrawn import RedrawnMachines

_DRAWN = RedrawnMachines.key_sets[0]
_BUDGET = 40

NAMING_DRAWN = KeySet(
    "Name the best",
    (replace(_DRAWN.keys[0], example="5"), *_DRAWN.keys[1:]),
    {**_DRAWN.settled, GOAL.name: NAME_THE_BEST},
    about="Pulls are free, and the rounds are your budget. Then you get one guess at the "
    "best machine. Unless you type the means, the seed draws them.",
    rounds=_BUDGET,
)
NAMING_TYPED = KeySet(
    "Name the best: typed means",
    (MEANS, NAMES, BATCH),
    {GOAL.name: NAME_THE_BEST},
    rounds=_BUDGET,
)
NAMING_KEY_SETS = NAMING_DRAWN, NAMING_TYPED
