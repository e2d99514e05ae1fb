"""A game that can be played, rewound and edited: its players, and changes to them."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError
from bandit_engine.own.given import GivenPolicy, given_policies, given_policy
from bandit_engine.play.game_page import game_html
from bandit_engine.play.naming_cursor import NamingCursor
from bandit_engine.play.own_agents import record_own
from bandit_engine.play.seats import check_can_leave, person_and_opponent, with_branched_person
from bandit_engine.play.snapshot_builder import build_snapshot, why_means_stay
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies import Policy
from bandit_engine.policies.own import is_own, numbered_among
from bandit_engine.rounds.agents import Agent
from bandit_engine.rounds.players import Player, Recording
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.changing import with_change
from bandit_engine.world.machines import as_world
from bandit_engine.world.streams import fresh_seed
from bandit_engine.world.world import World


@dataclass(frozen=True)
class GameVersion:
    """A game as it stood before a change. Logs only grow, so they need no copy."""

    players: tuple[Player, ...]
    round: int
    played: int


class Game(NamingCursor):
    """One run on shared machines, by agents and perhaps a person. `new_game` makes one.

    `round` is the cursor: the number of rounds shown as played. Machines and players are numbered
    from 0. The person, if there is one, is player 0. A method that changes the players or the
    means returns the version of the game that it replaces, for `restore`.

    Args:
        setup: The mode, world, policies, rounds and seed.
        recordings: Choices for each agent to repeat, in the setup's order. A student's policy
            with none is first played to the end, in another process.
        with_agents: False leaves the setup's agents out, to be added later.

    >>> game = new_game([0.3, 0.7], ["ucb"], rounds=50, seed=1)
    >>> before = game.add_agent("thompson")
    >>> len(game.players)
    2
    >>> _ = game.restore(before)
    >>> len(game.players)
    1
    """

    def __init__(
        self, setup: Setup, recordings: Sequence[Recording | None] = (), *, with_agents: bool = True
    ) -> None:
        checks.instance(setup, Setup, "setup")
        recordings = checks.items(recordings, "recordings")
        self.env = setup.env()
        # Moving a mean makes a new environment, and an earlier version brings its own back.
        self._setups = WeakKeyDictionary({self.env: setup})
        super().__init__(setup, person_and_opponent(setup, self.env))
        seated = len(self.agents)
        for index, policy in enumerate(setup.agents[seated:] if with_agents else ()):
            recorded = recordings[index] if index < len(recordings) else None
            self.players += (self._new_agent(policy, recorded),)

    def _repr_html_(self) -> str:
        return game_html(self.snapshot())

    @property
    def agents(self) -> list[Agent]:
        return [player for player in self.players if isinstance(player, Agent)]

    @property
    def edited(self) -> bool:
        return bool(self.setup.moved) or any(player.edits for player in self.players)

    def snapshot(self, follow: int = 0, *, reveal: bool = False) -> Snapshot:
        """The state of the game at the cursor.

        Args:
            follow: The player whose pulls, belief and next move are given.
            reveal: Whether to include the true means, as `truth`.

        >>> game = new_game([0.3, 0.7], ["ucb"], seed=1)
        >>> game.snapshot(reveal=True).truth.means.tolist()
        [0.3, 0.7]
        """
        follow = limits.index(follow, len(self.players), "players")
        game = self
        if self.guess is not None:  # Looking must not move the cursor.
            game = copy.copy(self)
            game.follow(follow)
        return build_snapshot(game, follow, checks.switch(reveal, "reveal"))

    def pull(self, machine: int) -> GameVersion | None:
        """Pull `machine` as the person, and move the cursor on by one round.

        A different pull in the past replaces the later rounds, and returns the version before.
        On `RiggedMachines` it rigs the machine, and the agent then pulls.

        >>> game = new_game([0.25, 0.75], mode="practice", seed=1)
        >>> game.pull(0)
        >>> game.snapshot().standings[0].score.regret
        0.5
        """
        if self.person is None or not self.can_pull:
            over = "No pull is left." if self.wait_for_guess else "The game is over."
            raise InputError(over if self.person else "Only agents play here.")
        machine = limits.index(machine, len(self.env), "machines")
        replaced = None
        if self.round < self.person.length and self.person.choices[self.round] != machine:
            replaced = GameVersion(self.players, self.round, self._furthest_round)
            self.players = self.branched(self.round)
        if self.round == self.person.length:
            self.person.pull(machine)
        self._move_to(self.round + 1)
        return replaced

    def branched(self, rounds: int) -> tuple[Player, ...]:
        """The players, with a separate log for the person that ends after so many rounds."""
        return with_branched_person(self.players, rounds)

    # Changes of players. Each returns the version that it replaces. After one that brings a
    # new log the cursor is at round 0, since that log has yet to be played.

    def add_agent(self, policy: GivenPolicy, recorded: Recording | None = None) -> GameVersion:
        """Add an agent that plays `policy`, after any `recorded` choices. Go back to round 0.

        >>> game = new_game([0.3, 0.7], ["ucb"], seed=1)
        >>> game.seek(10)
        >>> before = game.add_agent("thompson")
        >>> len(game.players), game.round
        (2, 0)
        """
        policy = numbered_among((each.policy for each in self.agents), given_policy(policy))
        policy.check(self.env.setting)
        return self.add_player(self._new_agent(policy, recorded))

    def add_player(self, agent: Agent) -> GameVersion:
        return self.restore(GameVersion((*self.players, agent), 0, 0))

    def substitute(self, player: int, new: Player) -> GameVersion:
        players = (*self.players[:player], new, *self.players[player + 1 :])
        return self.restore(GameVersion(players, 0, 0))

    def remove_agent(self, player: int) -> GameVersion:
        """Remove the agent with index `player`. The cursor stays where it is.

        >>> game = new_game([0.3, 0.7], ["ucb", "greedy"], seed=1)
        >>> before = game.remove_agent(0)
        >>> print(game.players[0].policy)
        greedy
        """
        player = limits.index(player, len(self.players), "players")
        check_can_leave(self.players[player])
        others = self.players[:player] + self.players[player + 1 :]
        return self.restore(GameVersion(others, self.round, self._furthest_round))

    def move_mean(self, machine: int, mean: float) -> GameVersion:
        """Set the true mean of `machine` from the next round on. Only in Watch.

        Whatever was played or moved after the cursor is replaced.

        >>> game = new_game([0.3, 0.7], ["ucb"], seed=1)
        >>> game.seek(10)
        >>> before = game.move_mean(0, 0.9)
        >>> game.snapshot(reveal=True).truth.means.tolist()
        [0.9, 0.7]
        """
        setup, cursor = self.setup, self.round
        machine = limits.index(machine, len(self.env), "machines")
        if obstacle := why_means_stay(self):
            raise InputError(obstacle)
        means = np.empty(len(self.env))
        means[self.env.order] = self.env.means_at(cursor)
        means[self.env.order[machine]] = checks.real(mean, "A mean")
        world, later = self.env.world, {t for t in setup.moved if t > cursor}
        moved = tuple(t for t in setup.moved if t not in later)
        if cursor + 1 in later or cursor + 1 not in world.change_rounds:
            moved += (cursor + 1,)
        world = with_change(world, cursor + 1, means.tolist(), later)
        setup = replace(setup, world=world, moved=moved)
        self._setups[env := setup.env()] = setup
        players = tuple(agent.moved_to(env, cursor) for agent in self.agents)
        return self.restore(GameVersion(players, cursor, cursor))

    def as_of(self, version: GameVersion) -> "Game":
        """A copy with that version's players and machines, to be saved."""
        former = copy.copy(self)
        former.players, former.env = version.players, version.players[0].env
        former.setup = self._setups[former.env]
        return former

    def restore(self, version: GameVersion) -> GameVersion:
        """Go back to a `version` that a change returned, and return the one that it replaces."""
        self._refuse_while_hidden("A duel keeps the players that it began with.")
        checks.instance(version, GameVersion, "What is restored")
        env = version.players[0].env if version.players else self.env
        if env not in self._setups or any(player.env is not env for player in version.players):
            raise InputError("That is a version of another game.")
        current = GameVersion(self.players, self.round, self._furthest_round)
        policies = tuple(player.policy for player in version.players if player.policy)
        self.setup, self.env = (replace(self._setups[env], agents=policies), env)
        self.players, self._furthest_round = version.players, version.played
        self._move_to(min(version.round, self.last_round))
        return current

    def free_copy_number(self, policy: Policy) -> int:
        taken = {agent.copy_number for agent in self.agents if agent.policy == policy}
        return min(set(range(len(taken) + 1)) - taken)

    def _new_agent(self, policy: Policy, recorded: Recording | None) -> Agent:
        if recorded is not None:
            choices = checks.instance(recorded, Recording, "A recording").choices
            if (choices >= len(self.env)).any():
                raise InputError("That recording comes from a game with more machines.")
        elif is_own(policy):
            recorded = record_own(self.setup, policy)
        return Agent(self.env, policy, self.free_copy_number(policy), recorded)


def new_game(
    machines: World | Iterable[float],
    policies: Iterable[GivenPolicy] = (),
    *,
    rounds: int = 100,
    seed: int | None = None,
    mode: str = Mode.WATCH,
) -> Game:
    """Start a game at round 0.

    Args:
        machines: The means of Bernoulli arms, or a world.
        policies: One for each agent, as for `simulate`.
        rounds: The horizon.
        seed: Fixes the payouts and the agents' random numbers. None picks a new one.
        mode: "watch", or "practice" or "duel", in which the caller plays too, through `pull`.

    >>> game = new_game([0.3, 0.5, 0.7], ["ucb", "thompson"], rounds=100, seed=1)
    >>> game.seek(40)
    >>> int(game.snapshot(follow=1).followed.pulls.sum())
    40
    """
    kind, agents = checks.member(Mode, mode), given_policies(policies)
    seed = fresh_seed() if seed is None else seed
    return Game(Setup(kind, as_world(machines), agents, rounds, seed))
