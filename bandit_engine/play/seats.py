"""The players that a game cannot do without: the person, and the agent whom they rig against."""

from bandit_engine.base.errors import InputError
from bandit_engine.rounds.agents import Agent
from bandit_engine.rounds.players import Player
from bandit_engine.rounds.riggers import RiggedAgent, Rigger
from bandit_engine.setups import Setup
from bandit_engine.world.environment import Environment


def person_and_opponent(setup: Setup, env: Environment) -> tuple[Player, ...]:
    """The person, if one plays. One who is the house comes with the setup's only agent."""
    if setup.world.is_rigged_by_hand:
        house = Rigger(env, setup.agents[0])
        return house, house.agent
    return (Player(env),) if setup.mode.has_person else ()


def with_branched_person(players: tuple[Player, ...], rounds: int) -> tuple[Player, ...]:
    """A rigged agent's log depends on the person's, so it branches too."""
    person = players[0].branch(rounds)
    return (person, person.agent) if isinstance(person, Rigger) else (person, *players[1:])


def check_can_leave(player: Player) -> None:
    if not isinstance(player, Agent):
        raise InputError("Only an agent can be removed.")
    if isinstance(player, RiggedAgent):
        raise InputError("The house needs its agent.")
