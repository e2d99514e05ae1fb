"""A policy playing in a game, with the log of its choices and random numbers."""

import copy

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
from bandit_engine.rounds.shortcuts import AgentState, Shortcut
from bandit_engine.world.environment import Environment

# The dice are copied this often, so that moving a mean has fewer rounds than this to play again.
_SAVE_DICE_EVERY = 128
# Skipped rounds are played this many at a time, so that no one frame pays for a whole chunk.
_REPLAY_STEP = 16
_MOST_REDRAWS = 1000  # More would hold the window up.


class Agent(Player):
    """A player whose choices a policy makes. Its log also has each round's random draws.

    It repeats the choices of its `recorded` rounds, and after them decides for itself.
    With a `shortcut` the log is filled at once, and each chunk is played only when it is needed.
    """

    policy: Policy

    def __init__(
        self,
        env: Environment,
        policy: Policy,
        copy_number: int = 0,
        recorded: Recording | None = None,
        edits: Edits | None = None,
        shortcut: Shortcut | None = None,
    ) -> None:
        self.policy = policy
        super().__init__(env, edits)
        self.copy_number = copy_number  # Tells identical policies, and their dice, apart.
        self.recorded = recorded or Recording(np.empty(0, np.intp), None)
        if policy.is_own and len(self.recorded.choices) < env.rounds:
            raise InputError(f"{policy} has not been played from its file for this game.")
        self._dice = self._new_dice()
        self._dice_states: dict[int, DiceState] = {0: self._dice.state()}
        self._take_recorded_draws()
        self._states: dict[int, AgentState] = {}  # By the rounds played, at each chunk's end.
        if shortcut and not self._adversary:
            self._states = {n * self.chunk: state for n, state in enumerate(shortcut.states, 1)}
            self._dice_states |= {rounds: state.dice for rounds, state in self._states.items()}
            self._log_all(shortcut.choices)
        self._unplayed = set(range(0, self.length, self.chunk))  # Skipped chunks' first indices.
        self._readers: dict[int, Agent] = {}  # Who is part of the way through such a chunk.
        self.play_until(1)

    def play_until(self, rounds: int) -> None:
        if self.edits.earlier:
            self.edits.earlier.play_until(min(rounds, self.edits.inherited))
        if rounds > self.length:
            if self._clock.played < self.length:
                self._rewind_to_dice(self.length)
            self._play(rounds, self._decide)

    @property
    def last_ready_round(self) -> int:
        earlier = self.edits.earlier
        if earlier and earlier.last_ready_round < self.edits.inherited:
            return min(self.length, earlier.last_ready_round)
        return self.length

    def moved_to(self, env: Environment, rounds: int) -> "Agent":
        """A copy of this agent in `env`, whose means differ only after the first `rounds`."""
        self.play_chunk_of(rounds)
        moved = self.branch(start := self._last_dice_round(rounds))
        moved._use_environment(env)
        moved.edits, moved.before_edit = self.edits.before(rounds), None
        moved._dice_states = {n: dice for n, dice in self._dice_states.items() if n <= start}
        moved._states = {n: state for n, state in self._states.items() if n <= start}
        moved._unplayed = {first for first in self._unplayed if first < start}
        moved._readers = {}
        choices, draws = self.recorded.choices, self.recorded.draws
        moved.recorded = Recording(choices[:rounds], None if draws is None else draws[:rounds])
        moved._recorded_draws = min(self._recorded_draws, rounds)
        if self._draws is not None:
            moved._draws = np.empty_like(self._draws)
            moved._draws[:rounds] = self._draws[:rounds]
        moved._rewind_to_dice(start)
        moved.play_until(rounds + 1)
        return moved

    @property
    def known_choices(self) -> Ints:
        """The logged choices, or the recorded ones if there are more of those."""
        recorded = self.recorded.choices
        return recorded if len(recorded) > self.length else self.choices[: self.length]

    @property
    def draws_a_round(self) -> int:
        return 0 if self._draws is None else self._draws[0].size

    def recording(self) -> Recording:
        """All its known choices and draws. The draws end sooner if the recorded ones do."""
        for first in self.chunks_without_draws():
            self.play_chunk_of(first)
        drawn = max(self.length, self._recorded_draws)
        return Recording(self.known_choices, None if self._draws is None else self._draws[:drawn])

    def shortcut(self, rounds: int) -> Shortcut | None:
        """The shortcut through the first `rounds`. None within a chunk, or with an adversary."""
        rounds = 0 if self._adversary else min(rounds, self.length)
        ends = range(self.chunk, rounds + 1, self.chunk)
        for end in ends:
            if end not in self._states:
                seen = self._checkpoints[end]
                self._states[end] = AgentState(seen.memory, seen.pages, self._dice_states[end])
        states = tuple(self._states[end] for end in ends)
        return Shortcut(self.choices[:rounds], states) if states else None

    # The rounds that a shortcut skipped can take seconds, so a window plays them chunk by chunk.

    def chunks_without_draws(self) -> list[int]:
        """The first index of each chunk that `recording` has to play."""
        known = self.length if self._draws is None else self._recorded_draws
        return sorted(n for n in self._unplayed if min(n + self.chunk, self.length) > known)

    def play_chunk_of(self, index: int) -> None:
        """Play the chunk that holds `index`, if skipped, to get its draws and checkpoints."""
        self._replay(index - index % self.chunk, self.length)

    def catch_up(self, index: int) -> None:
        if self._unplayed and self._draws is not None and index >= self._recorded_draws:
            self._replay(index - index % self.chunk, index - index % _REPLAY_STEP + _REPLAY_STEP)

    def move(self, seen: Evidence, index: int) -> Move | None:
        if index >= self.length:
            return None
        decision = self.policy.decide(seen, self._draws_at(index))
        choice = int(self.choices[index])
        if not decision.candidates[choice, 0] and self._chose_by_dice(index):
            decision = self._decision_for(choice, seen, index) or decision
        return Move(seen, decision, choice)

    def belief(self, seen: Evidence, move: Move | None) -> Belief:
        return self.as_shown(self.policy.belief(seen, move.decision if move else None))

    def _chose_by_dice(self, index: int) -> bool:
        edited = index < self.edits.inherited or index in self.edits.forced
        return self._draws is not None and not self.policy.is_own and not edited

    def _decision_for(self, choice: int, seen: Evidence, index: int) -> Decision | None:
        """A decision that leads to `choice`, found by drawing again. None if none is found.

        It explains a saved round that was played with another NumPy's random numbers.
        """
        dice = Dice(self.env.seed, "another NumPy", [range(1)], index)
        for _ in range(_MOST_REDRAWS):
            decision = self.policy.decide(seen, self.policy.draw(seen, dice))
            if decision.candidates[choice, 0]:
                return decision
        return None

    def _new_dice(self) -> Dice:
        env, name = self.env, self.policy.name
        if env.dice_by_machine and not self.policy.is_own:
            return DiceByMachine(env.seed, name, self.copy_number, env.order)
        return Dice(env.seed, name, [range(1)], self.copy_number)

    def _take_recorded_draws(self) -> None:
        given, setting = self.recorded.draws, self.env.setting
        rounds = setting.rounds
        self._recorded_draws = 0 if given is None else min(len(given), rounds)
        # A damaged draw must reach the policy, which refuses it. An untried machine's may be NaN.
        posterior = setting.payout_model.posterior
        tried = setting.batch * setting.machines if posterior and posterior.needs_first_pull else 0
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

    def _last_dice_round(self, rounds: int) -> int:
        return max(n for n in self._dice_states if n <= rounds)

    def _rewind_to_dice(self, rounds: int) -> None:
        """Go back to the latest round, up to `rounds`, at which the dice's state was saved."""
        self._resume_after(start := self._last_dice_round(rounds))
        self._dice = self._new_dice()
        self._dice.restore(self._dice_states[start])
        self._unplayed.difference_update(range(start - start % self.chunk, rounds + 1, self.chunk))

    def _replay(self, first: int, rounds: int) -> None:
        """If the chunk that begins at `first` was skipped, play on in it, up to `rounds`."""
        if first not in self._unplayed:
            return
        if first not in self._readers:
            reader = self._readers[first] = copy.copy(self)
            reader._unplayed, reader._readers = set(), {}
            reader._rewind_to_dice(first)
        reader, end = self._readers[first], min(first + self.chunk, self.length)
        if reader._clock.played < min(rounds, end):
            reader._play(min(rounds, end), reader._decide)
        if rounds >= end:
            self._unplayed.remove(first)
            del self._readers[first]

    def _rebuild_checkpoint(self, reported: int) -> Evidence:
        first = reported - reported % self.chunk
        if first not in self._checkpoints:
            seen = self._checkpoints[first] = super()._rebuild_checkpoint(first)
            seen.memory, seen.pages = self._states[first].memory, self._states[first].pages
        seen = self._checkpoints[first]
        for n in range(first - first % self._spacing + self._spacing, reported + 1, self._spacing):
            if n not in self._checkpoints:  # Each is kept, or every frame would start at `first`.
                self._checkpoints[n] = self._learned_until(n, seen)
            seen = self._checkpoints[n]
        return seen

    def _decide(self) -> int:
        """The next round's machine: the logged or recorded one, or else the policy's choice."""
        index = self._clock.played
        # The dice roll in recorded rounds too, so that later rounds get the same random numbers.
        draws = self.policy.draw(self._seen, self._dice)
        if self._draws is not None:
            if index < self._recorded_draws:
                draws = self._draws[index]
            else:
                self._draws[index] = draws
        known = self.choices if index < self.length else self.recorded.choices
        if index < len(known) and self._draws_are_sound:
            self._dice.skip_pick()
        else:
            choice = self._dice.pick(self.policy.decide(self._seen, draws).candidates)[0]
        if (t := index + 1) % _SAVE_DICE_EVERY == 0 or t % self.chunk == 0:
            self._dice_states[t] = self._dice.state()
        return int(known[index] if index < len(known) else choice)

    def _draws_at(self, index: int) -> Floats | None:
        if self._draws is None:
            return None
        self.catch_up(index)
        draws: Floats = self._draws[index]
        return draws
