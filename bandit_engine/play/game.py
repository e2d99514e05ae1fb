"""A game that can be played, rewound and edited: the players' logs and a cursor."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError
from bandit_engine.own.given import GivenPolicy, given_policies, given_policy
from bandit_engine.play.game_page import game_html
from bandit_engine.play.own_agents import record_own
from bandit_engine.play.snapshot_builder import build_snapshot, why_means_stay
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies import Policy
from bandit_engine.policies.own import is_own, numbered_among
from bandit_engine.rounds.agents import Agent
from bandit_engine.rounds.players import Player, Recording
from bandit_engine.rounds.riggers import Rigger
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


class Game:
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
        self.setup = checks.instance(setup, Setup, "setup")
        recordings = checks.items(recordings, "recordings")
        self.env = setup.env()
        # Moving a mean makes a new environment, and an earlier version brings its own back.
        self._setups = WeakKeyDictionary({self.env: setup})
        self.players: tuple[Player, ...]
        if is_rigged := setup.world.is_rigged_by_hand:
            self.players = (house := Rigger(self.env, setup.agents[0]), house.agent)
        else:
            self.players = (Player(self.env),) * setup.mode.has_person
        self.round = 0
        self.resigned = False
        self.guess: int | None = None  # The machine that the person has named as the best.
        self._runs_past_guess = False  # See `follow`.
        self._furthest_round = 0  # Every agent has played at least this far.
        for index, policy in enumerate(setup.agents if with_agents and not is_rigged else ()):
            recorded = recordings[index] if index < len(recordings) else None
            self.players += (self._new_agent(policy, recorded),)

    def _repr_html_(self) -> str:
        return game_html(self.snapshot())

    @property
    def person(self) -> Player | None:
        return self.players[0] if self.setup.mode.has_person else None

    @property
    def agents(self) -> list[Agent]:
        return [player for player in self.players if isinstance(player, Agent)]

    @property
    def last_round(self) -> int:
        """The furthest that the cursor can go without another pull by the person."""
        return (
            self.person.length if self.person and not self._runs_past_guess else self.setup.rounds
        )

    @property
    def last_round_of_anyone(self) -> int:
        """`last_round`, whoever is followed."""
        return self.last_round if self.guess is None else self.setup.rounds

    @property
    def played(self) -> int:
        """The furthest that the cursor has been with these players, up to `last_round`."""
        return min(self._furthest_round, self.last_round)

    @property
    def last_ready_round(self) -> int:
        """The last round that every log already holds. In a reopened game it can pass `played`."""
        logs = [
            *self.players,
            *(player.before_edit for player in self.players if player.before_edit),
        ]
        short = [
            log.last_ready_round - 1 for log in logs if log.last_ready_round < self.setup.rounds
        ]
        return max(self.played, min([self.last_round, *short]))

    @property
    def can_pull(self) -> bool:
        if self.setup.asks_for_guess:
            return self.guess is None and self.round < self.setup.rounds
        if self.setup.mode is Mode.DUEL:
            return self.hidden and not self.resigned
        return self.person is not None and self.round < self.setup.rounds

    @property
    def hidden(self) -> bool:
        """Whether the truth is hidden: before a guess, or in a duel that has not come to its end.

        A shared challenge stays hidden if it is resigned.
        """
        if self.setup.asks_for_guess:
            return self.guess is None
        gave_up = self.resigned and not (self.setup.challenge and self.setup.is_shared)
        over = gave_up or self.last_round == self.setup.rounds
        return self.setup.mode is Mode.DUEL and not over

    @property
    def wait_for_guess(self) -> str:
        """What to say of anything that must wait for the person's guess. Empty if none is due."""
        if not (self.setup.asks_for_guess and self.guess is None):
            return ""
        return f"Name the best {self.env.setting.words.machine} first. Then the game opens up."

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

    def follow(self, player: int) -> None:
        """Let the cursor range over the rounds of `player`. At the end, it stays at the end.

        That matters only after an early guess, since agents still get the whole budget.

        >>> from bandit_engine import Machines
        >>> world = Machines([0, 1]).with_goal("name_the_best")
        >>> game = new_game(world, ["even_split"], rounds=10, mode="duel", seed=1)
        >>> game.name_best(0)
        >>> game.follow(1)
        >>> game.round
        10
        """
        followed = self.players[limits.index(player, len(self.players), "players")]
        runs_past_guess = self.guess is not None and followed is not self.person
        if runs_past_guess != self._runs_past_guess:
            was_at_end, self._runs_past_guess = self.round == self.last_round, runs_past_guess
            self._move_to(self.last_round if was_at_end else min(self.round, self.last_round))

    def seek(self, round_number: int) -> None:
        """Move the cursor to `round_number`, or as near as it can go. Agents play new rounds.

        >>> game = new_game([0.3, 0.7], ["ucb"], rounds=50, seed=1)
        >>> game.seek(80)
        >>> game.round
        50
        """
        if not checks.is_whole(round_number):
            raise checks.refusal("A round", "a whole number", round_number)
        if self.hidden and round_number < self.round:
            raise InputError(self.wait_for_guess or "A duel cannot be rewound until it ends.")
        self._move_to(max(0, min(int(round_number), self.last_round)))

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

    def name_best(self, machine: int) -> None:
        """Make the person's one guess, which ends the game. Pulls that are left go unused.

        >>> from bandit_engine import Machines
        >>> game = new_game(Machines([0, 1]).with_goal("name_the_best"), mode="practice", seed=1)
        >>> game.pull(0)
        >>> game.name_best(0 if game.snapshot().followed.totals[0] else 1)
        >>> game.guess in game.snapshot().naming.best
        True
        """
        if not self.setup.asks_for_guess:
            raise InputError("Only a person guesses, and only if the goal is to name the best.")
        if self.guess is not None:
            raise InputError("There is only one guess, and it has been made.")
        self.guess = limits.index(machine, len(self.env), "machines")
        self._move_to(self.last_round)

    def branched(self, rounds: int) -> tuple[Player, ...]:
        """The players, with a separate log for the person that ends after so many rounds."""
        person = self.players[0].branch(rounds)
        return (person, person.agent) if isinstance(person, Rigger) else (person, *self.players[1:])

    def resign(self) -> None:
        """End a duel where it stands.

        >>> game = new_game([0.3, 0.7], ["ucb"], mode="duel", seed=1)
        >>> game.resign()
        >>> game.can_pull
        False
        """
        if self.wait_for_guess:
            raise InputError("This game ends with a guess, which may come early.")
        if self.hidden:
            self.resigned = True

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
        if self.players[player] is self.person:
            raise InputError("Only an agent can be removed.")
        if self.setup.world.is_rigged_by_hand:
            raise InputError("The house needs its agent.")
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
        if self.hidden:
            raise InputError(self.wait_for_guess or "A duel keeps the players that it began with.")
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

    def _move_to(self, round_number: int) -> None:
        # Agents stay one round ahead, because the screen explains the move that comes next.
        ahead = min(round_number + 1, self.setup.rounds)
        for player in self.players:
            player.play_until(ahead)
            if player.before_edit:
                player.before_edit.play_until(ahead)
        self._furthest_round = max(self._furthest_round, round_number)
        self.round = round_number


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
