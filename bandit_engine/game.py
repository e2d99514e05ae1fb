"""A game is the players' logs and a cursor."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bandit_engine import snapshots
from bandit_engine.dealing import Deck, fresh_seed
from bandit_engine.errors import InputError
from bandit_engine.machines import Machines, as_machines
from bandit_engine.players import Agent, Player, Recording, Table
from bandit_engine.policies import Policy, as_policy
from bandit_engine.setups import Mode, Setup
from bandit_engine.snapshots import Snapshot


@dataclass(frozen=True)
class Line:
    """One version of the person's game, and a place in it."""

    person: Player
    round: int


class Game:
    """`round` is the cursor: the number of rounds shown as played.

    Machines and players are numbered from 0. The person, if there is one, is player 0.
    """

    def __init__(self, setup: Setup, recordings: Sequence[Recording] = ()) -> None:
        self.setup = setup
        deck = Deck(setup.machines, setup.seed, setup.run, setup.order)
        self.table = Table(setup.machines.reordered(setup.order), setup.rounds, deck)
        self.person = Player(self.table) if setup.mode.has_person else None
        self.agents: list[Agent] = []
        self.round = 0
        self.resigned = False
        self._frontier = 0  # Every agent's log reaches at least this far.
        for index, policy in enumerate(setup.agents):
            self._seat(policy, recordings[index] if index < len(recordings) else None)

    @property
    def players(self) -> list[Player]:
        return [self.person, *self.agents] if self.person else [*self.agents]

    @property
    def last_round(self) -> int:
        """The furthest that the cursor can go without another pull by the person."""
        return self.person.length if self.person else self.setup.rounds

    @property
    def played(self) -> int:
        """The furthest that the cursor can go without playing anything."""
        return min(self._frontier, self.last_round)

    @property
    def can_pull(self) -> bool:
        if self.setup.mode is Mode.DUEL:
            return self.hidden
        return self.person is not None and self.round < self.setup.rounds

    @property
    def hidden(self) -> bool:
        """Whether this is a duel that has not ended."""
        over = self.resigned or self.last_round == self.setup.rounds
        return self.setup.mode is Mode.DUEL and not over

    def seek(self, round_number: int) -> None:
        """Move the cursor, as far as the game allows. Agents play any rounds that are new."""
        if self.hidden and round_number != self.round:
            raise InputError("A duel cannot be rewound until it ends.")
        self._move_to(max(0, min(round_number, self.last_round)))

    def pull(self, machine: int) -> Line | None:
        """The person's move. A different pull in the past returns the line that it replaces."""
        if self.person is None or not self.can_pull:
            raise InputError("Only agents play here." if not self.person else "The game is over.")
        if machine not in range(count := len(self.table.machines)):
            raise InputError(f"The machines are numbered 0 to {count - 1}, not {machine}.")
        replaced = None
        if self.round < self.person.length and self.person.choices[self.round] != machine:
            replaced = Line(self.person, self.round)
            self.person = self.person.branch(self.round)
        if self.round == self.person.length:
            self.person.pull(machine)
        self._move_to(self.round + 1)
        return replaced

    def swap_line(self, line: Line) -> Line:
        """Bring back a replaced line, and return the one that it replaces in turn."""
        assert self.person is not None
        current = Line(self.person, self.round)
        self.person = line.person
        self._move_to(line.round)
        return current

    def resign(self) -> None:
        """End a duel where it stands."""
        if self.hidden:
            self.resigned = True

    def add_agent(self, policy: Policy | str) -> None:
        """Seat one more agent. The cursor returns to round 0, as the newcomer has yet to play."""
        self._change_agents((*self.setup.agents, as_policy(policy)))
        self._seat(self.setup.agents[-1])
        self.round = self._frontier = 0

    def remove_agent(self, index: int) -> None:
        """`index` counts the agents only."""
        self._change_agents(self.setup.agents[:index] + self.setup.agents[index + 1 :])
        del self.agents[index]

    def snapshot(self, follow: int = 0, *, reveal: bool = False) -> Snapshot:
        """The game at the cursor, through the eyes of player `follow`."""
        return snapshots.take(self, follow, reveal)

    def _change_agents(self, agents: tuple[Policy, ...]) -> None:
        if self.setup.mode is Mode.DUEL:
            raise InputError("A duel keeps the opponents that it began with.")
        self.setup = replace(self.setup, agents=agents)

    def _seat(self, policy: Policy, recording: Recording | None = None) -> None:
        taken = {agent.twin_number for agent in self.agents if agent.policy.label == policy.label}
        twin_number = min(set(range(len(taken) + 1)) - taken)
        agent = Agent(self.table, policy, self.setup.seed, twin_number)
        agent.recording = recording
        agent.play_until(1)
        self.agents.append(agent)

    def _move_to(self, round_number: int) -> None:
        # Agents stay one round ahead, because the screen explains the move that comes next.
        for agent in self.agents:
            agent.play_until(min(round_number + 1, self.setup.rounds))
        self._frontier = max(self._frontier, round_number)
        self.round = round_number


def new_game(
    machines: Machines | Iterable[float],
    policies: Iterable[Policy | str] = (),
    *,
    rounds: int = 100,
    seed: int | None = None,
    mode: str = Mode.WATCH,
) -> Game:
    """A game at round 0. In "practice" and "duel" the caller plays too, through `pull`."""
    agents = tuple(map(as_policy, policies))
    seed = fresh_seed() if seed is None else seed
    return Game(Setup(Mode(mode), as_machines(machines), agents, rounds, seed))
