"""What lets a long game open at any round, without playing it from the first."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.knowledge.dice import DiceState


@dataclass(frozen=True)
class AgentState:
    """An agent's `Evidence.memory`, `Evidence.pages` and dice after some round.

    Its pulls and averages are left out, since they can be summed from the log.
    """

    memory: dict[str, Floats]
    pages: list[NDArray[np.void]]
    dice: DiceState


@dataclass(frozen=True)
class Shortcut:
    """An agent's choices, and its state at the end of each chunk of them."""

    choices: Ints
    states: tuple[AgentState, ...]
