"""An agent's log: a policy plays it, and can take it up again at any chunk."""

import copy
from dataclasses import dataclass

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.knowledge.beliefs import Belief
from bandit_engine.knowledge.dice import Dice, DiceByMachine, DiceState
from bandit_engine.knowledge.evidence import Evidence
from bandit_engine.policies import Policy
from bandit_engine.policies.decision import Decision
from bandit_engine.policies.explanation import Move
from bandit_engine.rounds.players import Edits, Player, Recording
from bandit_engine.rounds.recall import AgentState, only_sums, summed_evidence
from bandit_engine.world.environment import Environment

# A move to another environment replays fewer rounds than this.
_DICE_KEPT_EVERY = 128
_MOST_REDRAWS = 1000  # More would hold the window up.


@dataclass(frozen=True)
class Shortcut:
    """What an agent is known to choose, with a state at the end of each chunk."""

    choices: Ints
    states: tuple[AgentState, ...]


class Agent(Player):
    """A policy's log, which also keeps what the policy drew in each round.

    It follows its `script` for as long as that lasts, and then decides for itself.
    Rounds that are known beforehand are logged at once, and their chunks played only when needed.
    """

    policy: Policy

    def __init__(
        self,
        environment: Environment,
        policy: Policy,
        copy_number: int = 0,
        script: Recording | None = None,
        edits: Edits | None = None,
        shortcut: Shortcut | None = None,
    ) -> None:
        self.policy = policy
        super().__init__(environment, edits)
        self.copy_number = copy_number  # Tells identical policies, and their dice, apart.
        self.script = script or Recording(np.empty(0, np.intp), None)
        if policy.is_own and len(self.script.choices) < environment.rounds:
            raise InputError(f"{policy} has not been played from its file for this game.")
        self._dice = self._new_dice()
        self._kept_dice: dict[int, DiceState] = {0: self._dice.state()}
        self._take_scripted_draws()
        self._states = dict(enumerate(shortcut.states if shortcut else (), start=1))
        self._kept_dice |= {n * self.chunk: each.dice for n, each in self._states.items()}
        if self._can_skip_script():
            self._log_all(self.script.choices[: environment.rounds])
        elif shortcut:
            self._log_all(shortcut.choices)
        self._unplayed = set(range(0, self.length, self.chunk))  # Each such chunk's first index.
        self.play_until(1)

    def play_until(self, rounds: int) -> None:
        if self.edits.earlier:
            self.edits.earlier.play_until(min(rounds, self.edits.inherited))
        if rounds > self.length:
            if self._clock.played < self.length:
                self._take_up(self.length)
            self._clock.play_until(rounds, self._decide, self._pay, self._report)

    @property
    def reach(self) -> int:
        earlier = self.edits.earlier
        if earlier and earlier.reach < self.edits.inherited:
            return min(self.length, earlier.reach)
        return self.length

    def moved_to(self, environment: Environment, rounds: int) -> "Agent":
        """The log that this agent would have had if the means differed only after `rounds`."""
        self.play_chunk_of(rounds)
        twin = self.branch(start := self._last_dice(rounds))
        twin.environment, twin.edits, twin.ghost = environment, self.edits.before(rounds), None
        twin._kept_dice = {n: dice for n, dice in self._kept_dice.items() if n <= start}
        twin._states = {n: each for n, each in self._states.items() if n * self.chunk <= start}
        twin._unplayed = {first for first in self._unplayed if first < start}
        choices, draws = self.script.choices, self.script.draws
        twin.script = Recording(choices[:rounds], None if draws is None else draws[:rounds])
        twin._scripted_draws = min(self._scripted_draws, rounds)
        if self._draws is not None:
            twin._draws = np.empty_like(self._draws)
            twin._draws[:rounds] = self._draws[:rounds]
        twin.realised_regret = (
            environment.best_totals - twin.winnings
        )  # Each environment rounds its own way.
        twin._take_up(start)
        twin.play_until(rounds + 1)
        return twin

    @property
    def known_choices(self) -> Ints:
        """The log's, or the script's while that reaches further."""
        script = self.script.choices
        return script if len(script) > self.length else self.choices[: self.length]

    @property
    def draws_a_round(self) -> int:
        return 0 if self._draws is None else self._draws[0].size

    def recording(self) -> Recording:
        """All that is settled. The draws may end before the choices, where a script's do."""
        for first in self.chunks_without_draws():
            self.play_chunk_of(first)
        drawn = max(self.length, self._scripted_draws)
        return Recording(self.known_choices, None if self._draws is None else self._draws[:drawn])

    def shortcut(self, rounds: int) -> Shortcut | None:
        """For an agent that will play at least so many rounds as this one did."""
        states: list[AgentState] = []
        for n, end in enumerate(
            range(self.chunk, min(rounds, self.length) + 1, self.chunk), start=1
        ):
            if n not in self._states:
                if end not in self._kept_dice:
                    return None
                seen = self._checkpoints[end]
                self._states[n] = AgentState(seen.memory, seen.pages, self._kept_dice[end])
            states.append(self._states[n])
        choices = self.choices[: min(rounds, self.length)]
        return Shortcut(choices, tuple(states)) if states else None

    # What was skipped can take seconds to play, so a window plays it chunk by chunk.

    def chunks_without_draws(self) -> list[int]:
        """What `recording` has to play."""
        known = self.length if self._draws is None else self._scripted_draws
        return sorted(n for n in self._unplayed if min(n + self.chunk, self.length) > known)

    def chunks_without_dice(self, rounds: int) -> list[int]:
        """What `moved_to` has to play."""
        return list(range(self._last_dice(rounds), rounds - self.chunk, self.chunk))

    def play_chunk_of(self, index: int) -> None:
        if (first := index - index % self.chunk) in self._unplayed:
            reader, end = copy.copy(self), min(first + self.chunk, self.length)
            reader._take_up(first)
            reader._clock.play_until(end, reader._decide, reader._pay, reader._report)

    def move(self, seen: Evidence, index: int) -> Move | None:
        if index >= self.length:
            return None
        decision = self.policy.decide(seen, self._draws_at(index))
        choice = int(self.choices[index])
        if not decision.candidates[choice, 0] and self._chose_by_dice(index):
            decision = self._decision_for(choice, seen, index) or decision
        return Move(seen, decision, choice)

    def belief(self, seen: Evidence, move: Move | None) -> Belief:
        return self._as_shown(self.policy.belief(seen, move.decision if move else None))

    def _chose_by_dice(self, index: int) -> bool:
        edited = index < self.edits.inherited or index in self.edits.forced
        return self._draws is not None and not self.policy.is_own and not edited

    def _decision_for(self, choice: int, seen: Evidence, index: int) -> Decision | None:
        """For a round that another NumPy played: the policy's draws, given that it chose so."""
        dice = Dice(self.environment.seed, "another NumPy", [range(1)], index)
        for _ in range(_MOST_REDRAWS):
            decision = self.policy.decide(seen, self.policy.draw(seen, dice))
            if decision.candidates[choice, 0]:
                return decision
        return None

    def _new_dice(self) -> Dice:
        environment, name = self.environment, self.policy.name
        if environment.luck_by_machine and not self.policy.is_own:
            return DiceByMachine(environment.seed, name, self.copy_number, environment.order)
        return Dice(environment.seed, name, [range(1)], self.copy_number)

    def _take_scripted_draws(self) -> None:
        given, rounds, setting = (
            self.script.draws,
            self.environment.rounds,
            self.environment.setting,
        )
        self._scripted_draws = 0 if given is None else min(len(given), rounds)
        # A policy is to meet an impossible draw, and say so. Untried machines may have none.
        tried = 0 if setting.bounded else setting.batch * setting.machines
        self._draws_are_sound = (
            given is None or self.policy.is_own or not np.isnan(given[tried:]).any()
        )
        self._draws: Floats | None = None
        if given is not None and len(given) >= rounds:
            self._draws = given
        elif given is not None:
            self._draws = np.empty((rounds, *given.shape[1:]))
            self._draws[: len(given)] = given
        elif (sample := self.policy.draw(self._seen, self._new_dice())) is not None:
            self._draws = np.empty((rounds, *sample.shape))

    def _can_skip_script(self) -> bool:
        """Only if it is the whole game: any later round needs the dice to have rolled."""
        rounds = self.environment.rounds
        is_drawn = self._draws is None or self._scripted_draws == rounds
        is_whole = is_drawn and self.chunk < rounds <= len(self.script.choices)
        return is_whole and self._draws_are_sound and only_sums(self.policy)

    def _last_dice(self, rounds: int) -> int:
        return max(n for n in self._kept_dice if n <= rounds)

    def _take_up(self, rounds: int) -> None:
        """Stand at the last dice that were kept by then. The caller plays to the chunk's end."""
        self._stand_at(start := self._last_dice(rounds))
        self._dice = self._new_dice()
        self._dice.restore(self._kept_dice[start])
        self._unplayed.difference_update(range(start, rounds + 1, self.chunk))

    def _recall(self, reported: int) -> Evidence:
        setting, pulls = self.environment.setting, self._as_learned(0, reported)
        if reported % self.chunk == 0 and reported // self.chunk in self._states:
            return self._states[reported // self.chunk].evidence(setting, *pulls)
        if only_sums(self.policy) and (self._draws is None or reported <= self._scripted_draws):
            return summed_evidence(self.policy, setting, *pulls, self._draws)
        self.play_chunk_of(reported - 1)
        return self._checkpoints[reported]

    def _decide(self) -> int:
        index, script = self._clock.played, self.script
        # The dice roll in scripted rounds too, so that later rounds keep their luck.
        draws = self.policy.draw(self._seen, self._dice)
        if self._draws is not None:
            if index < self._scripted_draws:
                draws = self._draws[index]
            else:
                self._draws[index] = draws
        known = self.choices if index < self.length else script.choices
        if index < len(known) and self._draws_are_sound:
            self._dice.uniform()  # As `pick` would.
        else:
            choice = self._dice.pick(self.policy.decide(self._seen, draws).candidates)[0]
        if (t := index + 1) % _DICE_KEPT_EVERY == 0 or t % self.chunk == 0:
            self._kept_dice[t] = self._dice.state()
        return int(known[index] if index < len(known) else choice)

    def _draws_at(self, index: int) -> Floats | None:
        if self._draws is None:
            return None
        if self._unplayed and index >= self._scripted_draws:
            self.play_chunk_of(index)
        draws: Floats = self._draws[index]
        return draws

    def _learn(self, seen: Evidence, index: int) -> None:
        self.policy.learn(seen, *self._as_learned(index, index + 1), self._draws_at(index))
