"""All that is chosen before a game starts."""

from dataclasses import dataclass
from enum import StrEnum

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.own.given import given_policies
from bandit_engine.policies import Policy, as_policies
from bandit_engine.world.environment import Environment
from bandit_engine.world.machines import as_world
from bandit_engine.world.rigged import NEEDS_A_PERSON
from bandit_engine.world.streams import fresh_seed, shuffled_order
from bandit_engine.world.world import USUAL_POLICIES, World

YOU = "You"
_USUAL_DUEL_ROUNDS = 100


class Mode(StrEnum):
    """The kind of game. A person plays in practice and in a duel, and only agents in watch.

    >>> Mode("duel").has_person, Mode.WATCH.has_person
    (True, False)
    """

    PRACTICE = "practice"
    WATCH = "watch"
    DUEL = "duel"

    @property
    def has_person(self) -> bool:
        return self is not Mode.WATCH

    @property
    def rounds_limit(self) -> Limit:
        return limits.DUEL_ROUNDS if self is Mode.DUEL else limits.GAME_ROUNDS

    def rounds_limit_in(self, world: World | None) -> Limit:
        """After an early guess the agents use up their budget at once, so it must be small."""
        guesses = self.has_person and world is not None and world.names_the_best
        return limits.NAMING_ROUNDS if guesses else self.rounds_limit

    @property
    def agents_limit(self) -> Limit:
        return {
            Mode.PRACTICE: limits.PRACTICE_AGENTS,
            Mode.WATCH: limits.WATCH_AGENTS,
            Mode.DUEL: limits.DUEL_AGENTS,
        }[self]


@dataclass(frozen=True)
class Setup:
    """All that is chosen before a game starts. `Game(setup)` starts it.

    Args:
        mode: Practice, watch or duel.
        world, agents: The machines and the agents' policies, given as to `simulate`.
        rounds, seed: As for `simulate`.
        shuffle: Whether the seed decides the order of the machines. In a duel it always does,
            and for a person who is to name the best.

    >>> Setup(Mode.WATCH, [0.3, 0.5, 0.7], ["ucb"], rounds=100, seed=1).order
    (0, 1, 2)
    """

    mode: Mode
    world: World
    agents: tuple[Policy, ...]
    rounds: int
    seed: int
    shuffle: bool = False
    title: str = ""
    run: int = 0  # Which of a simulation's runs to take the payouts from.
    order_seed: int | None = None  # Shuffles in place of `seed`, so the payouts stay the same.
    challenge: str = ""  # The code of the class challenge that this duel answers.
    person: str = YOU  # Another name, when a teacher replays a student's game.
    moved: tuple[int, ...] = ()  # The rounds of those changes of means that were made in play.

    def __post_init__(self) -> None:
        vars(self).update(
            mode=checks.member(Mode, self.mode),
            world=as_world(self.world),
            agents=given_policies(self.agents),
            run=limits.RUN_NUMBER.check(self.run),
        )
        limits.GAME_MACHINES.check(len(self.world))
        check_mode(self.mode, self.world)
        agents_limit(self.mode, self.world).check(len(self.agents))
        rounds = self.mode.rounds_limit_in(self.world).check(self.rounds)
        vars(self).update(rounds=rounds, seed=limits.SEED.check(self.seed))
        setting = self.world.setting(self.rounds)
        for policy in self.agents:
            policy.check(setting)

    @property
    def order(self) -> tuple[int, ...]:
        """The index of the world's machine that stands at each position."""
        if self.shuffle or self.mode is Mode.DUEL or self.asks_for_guess:
            return shuffled_order(
                len(self.world), self.seed if self.order_seed is None else self.order_seed
            )
        return tuple(range(len(self.world)))

    @property
    def asks_for_guess(self) -> bool:
        """Whether a person is to name the best machine."""
        return self.world.names_the_best and self.mode.has_person

    @property
    def is_shared(self) -> bool:
        """Whether a whole class plays this duel.

        A version 1 challenge has no `shuffle`, and must replay with its original random numbers.
        """
        return self.mode is Mode.DUEL and self.order_seed is not None and self.shuffle

    def env(self) -> Environment:
        env = Environment(self.world, self.seed, self.run, self.rounds, self.order)
        env.dice_by_machine = self.is_shared
        return env

    def in_mode(self, mode: Mode) -> "Setup":
        """The same machines in another mode. A duel or a guess gets a seed that is not known."""
        usual = usual_agents(mode, self.world)
        agents = (self.agents or usual) if usual else ()  # A person may play alone.
        will_guess = mode.has_person and self.world.names_the_best
        seed = fresh_seed() if mode is Mode.DUEL or will_guess else self.seed
        rounds = self.rounds if mode is self.mode else usual_rounds(mode, self.rounds)
        if will_guess:  # The budget stays, since a policy may need all of it.
            rounds = min(self.rounds, limits.NAMING_ROUNDS.most)
        if any(rounds < t <= self.rounds for t in self.world.change_rounds):
            rounds = min(self.rounds, mode.rounds_limit.most)  # Or the change would never come.
        # After a duel the machines stay in the order that it gave them.
        shuffle = self.shuffle or self.mode is Mode.DUEL or self.asks_for_guess
        order_seed = None if mode is Mode.DUEL else self.order_seed
        title = "" if self.order_seed is not None or self.run else self.title
        if self.world.names_the_best:  # A small budget is too small for some.
            agents = tuple(each for each in agents if each.can_play(self.world.setting(rounds)))
            agents = agents or usual_agents(mode)
        return Setup(mode, self.world, agents, rounds, seed, shuffle, title, self.run, order_seed)


def check_mode(mode: Mode, world: World) -> None:
    """Raise an InputError that says why, if that world cannot be played in that mode."""
    if world.copies_player and mode.has_person:
        raise InputError(
            "The twin runs a copy of its player's policy, and a person cannot be copied. "
            "Watch agents play it, or play the mind reader."
        )
    if world.is_rigged_by_hand and mode is not Mode.PRACTICE:
        raise InputError(NEEDS_A_PERSON)


def agents_limit(mode: Mode, world: World) -> Limit:
    return limits.RIGGED_AGENTS if world.is_rigged_by_hand else mode.agents_limit


def usual_mode(world: World) -> Mode:
    return Mode.WATCH if world.copies_player else Mode.PRACTICE


def usual_agents(mode: Mode, world: World | None = None) -> tuple[Policy, ...]:
    names = USUAL_POLICIES if world is None else world.usual_policies
    plays_alone = mode is Mode.PRACTICE and not (world and world.is_rigged_by_hand)
    return () if plays_alone else as_policies(names)


def usual_rounds(mode: Mode, rounds: int) -> int:
    """The default horizon in `mode`: `rounds`, but capped in a duel, which is played by hand."""
    return min(rounds, _USUAL_DUEL_ROUNDS) if mode is Mode.DUEL else rounds
