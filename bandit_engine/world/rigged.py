"""The house as a person: each round they rig one machine against an agent."""

from dataclasses import dataclass, replace
from typing import Self

from bandit_engine.base import limits
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.world.adversary import Adversary
from bandit_engine.world.house import COUNT, KIND, house_count_from
from bandit_engine.world.keys import Description, KeySet
from bandit_engine.world.payouts import Payout, as_payout
from bandit_engine.world.world import AdaptiveWorld

_PERSON = "person"
BE_THE_HOUSE = KeySet(
    "Be the house",
    (COUNT,),
    {KIND: _PERSON},
    about="You see an agent's scores or chances, but not its draw. Each round, rig one "
    "machine to pay nothing. Can you starve it?",
    rounds=30,
    sets_payouts=True,
    needs_person=True,
)
NEEDS_A_PERSON = (
    "A person rigs these machines by hand, in Practice. The twin is the house that needs nobody."
)
NO_TOOLS_FOR_THE_HOUSE = (
    "The teaching tools need the agent's draw, which the house may not see. "
    "In Watch it plays the twin, and they work."
)


@dataclass(frozen=True, init=False)
class RiggedMachines(AdaptiveWorld):
    """Machines that the person rigs: the chosen one pays 0 that round, and the others 1.

    They are played in practice, against one built-in agent. `Game.pull` rigs a machine, and only
    then does the agent draw. `Snapshot.rigging` has its chances and the score.

    Args:
        count: The number of machines, from 2 to 10.

    >>> from bandit_engine import new_game
    >>> game = new_game(RiggedMachines(2), ["ucb"], rounds=30, seed=1, mode="practice")
    >>> while game.can_pull:
    ...     game.pull(game.snapshot().rigging.chances.argmax())
    >>> print(game.snapshot().rigging.verdict)
    starved
    """

    key_sets = (BE_THE_HOUSE,)
    is_rigged_by_hand = True

    payout: Payout
    names: tuple[str, ...]

    def __init__(self, count: int = 2) -> None:
        names = ("",) * limits.RIGGED_MACHINES.check(count)
        vars(self).update(payout=as_payout("bernoulli"), names=names)

    @classmethod
    def read(cls, description: Description, payout: Payout) -> Self:
        return cls(house_count_from(description, payout))

    def describe(self) -> dict[str, object]:
        return {KIND: _PERSON, COUNT.name: len(self)}

    def adversary(self, seed: int, runs: range) -> Adversary:
        raise InputError(
            "You are the house against one agent at a time. To meet another, start a new game."
        )

    def with_batch(self, batch: int) -> Self:
        if batch != 1:
            raise InputError("Rigged machines report each payout at once.")
        return self

    def setting(self, rounds: int) -> Setting:
        return replace(super().setting(rounds), is_rigged_by_hand=True)

    @property
    def heading(self) -> str:
        return f"{len(self)} machines rigged by a person"

    @property
    def usual_policies(self) -> tuple[str, ...]:
        return ("ucb",)
