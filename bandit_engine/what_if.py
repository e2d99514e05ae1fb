"""Edits of a game's past. Each keeps the rounds before `round_number` and plays on from there.

Each returns the version of the game that it replaced, and leaves the cursor at round 0.
`player` and `machine` count from 0, and `round_number` from 1.

>>> from bandit_engine import new_game
>>> game = new_game([1.0, 1.0], ["ucb"], rounds=20, seed=1)
>>> game.seek(20)
>>> before = change_payout(game, player=0, round_number=1, payout=0)
>>> game.seek(20)
>>> game.snapshot().standings[0].winnings
19.0
>>> _ = game.restore(before)
>>> game.snapshot().standings[0].winnings
20.0
"""

from dataclasses import replace

import numpy as np

from bandit_engine.base import checks, limits
from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import Limit
from bandit_engine.own.given import GivenPolicy, given_policy
from bandit_engine.play.game import Game, GameVersion
from bandit_engine.play.snapshot_builder import reported_after
from bandit_engine.policies import Policy
from bandit_engine.rounds.agents import Agent
from bandit_engine.rounds.players import Edits, Player, Recording
from bandit_engine.world.rigged import NO_TOOLS_FOR_THE_HOUSE

# Each change of rule keeps the log of the rule before it.
MOST_CHANGES_OF_RULE = 10


def editable_rounds(game: Game) -> Limit:
    return Limit(1, game.played, "You can edit rounds {}")


def force_pull(game: Game, player: int, round_number: int, machine: int) -> GameVersion:
    """Make `player` pull `machine` in that round.

    >>> from bandit_engine import new_game
    >>> game = new_game([1, 0], ["greedy"], rounds=20, seed=1)
    >>> game.seek(20)
    >>> before = force_pull(game, player=0, round_number=10, machine=1)
    >>> game.seek(20)
    >>> game.snapshot().followed.pulls.tolist()
    [18, 2]
    """
    old, index = _locate(game, player, round_number)
    machine = limits.index(machine, len(game.env), "machines")
    if machine == old.choices[index]:
        raise InputError(f"Machine {machine + 1} is what was pulled in round {round_number:,}.")
    if old.policy:
        _require_take_over(old.policy)
    edits = old.edits.before(index)
    edits = replace(edits, forced=edits.forced | {index})
    return _substitute(game, player, _replayed(old, index, machine, edits))


def change_payout(game: Game, player: int, round_number: int, payout: float) -> GameVersion:
    """Make the pull of `player` in that round pay `payout`.

    >>> from bandit_engine import new_game
    >>> game = new_game([1, 1], ["ucb"], rounds=20, seed=1)
    >>> game.seek(20)
    >>> before = change_payout(game, player=0, round_number=2, payout=0)
    >>> game.seek(3)
    >>> game.snapshot().followed.rewards.tolist()
    [1.0, 0.0, 1.0]
    """
    old, index = _locate(game, player, round_number)
    payout = game.env.world.payout.check_payout(checks.real(payout, "A payout"))
    if index >= reported_after(game, game.played):
        raise InputError(f"What round {round_number:,} paid has not been reported yet.")
    if payout == old.rewards[index]:
        raise InputError(f"That is what round {round_number:,} paid.")
    if old.policy and old.policy.is_own:
        _require_take_over(old.policy)
    machine = int(old.choices[index])
    earlier_pulls = int((old.choices[:index] == machine).sum())
    edits = old.edits.before(index + 1)
    edits = replace(edits, payouts={**edits.payouts, (machine, earlier_pulls): payout})
    return _substitute(game, player, _replayed(old, index, machine, edits))


def change_parameters(
    game: Game, player: int, round_number: int, policy: GivenPolicy
) -> GameVersion:
    """Make `player` follow `policy` from that round on.

    >>> from bandit_engine import new_game
    >>> game = new_game([0.3, 0.7], ["ucb"], rounds=20, seed=1)
    >>> game.seek(20)
    >>> before = change_parameters(game, player=0, round_number=10, policy="ucb:alpha=1")
    >>> print(game.players[0].policy)
    ucb:alpha=1
    """
    old, index = _locate(game, player, round_number)
    policy = given_policy(policy)
    if policy == old.policy:
        raise InputError("Change a parameter first.")
    copy_number = old.copy_number if isinstance(old, Agent) else 0
    return _substitute(game, player, _successor(old, index, policy, copy_number))


def take_over(game: Game, player: int, round_number: int, policy: GivenPolicy) -> GameVersion:
    """Add an agent that has the history of `player`, and follows `policy` from that round on.

    >>> from bandit_engine import new_game
    >>> game = new_game([1, 0], ["even_split"], rounds=20, seed=1)
    >>> game.seek(20)
    >>> before = take_over(game, player=0, round_number=11, policy="greedy")
    >>> game.seek(20)
    >>> [row.winnings for row in game.snapshot().standings]
    [10.0, 15.0]
    """
    old, index = _locate(game, player, round_number)
    policy = given_policy(policy)
    return game.add_player(_successor(old, index, policy, game.free_copy_number(policy)))


def _locate(game: Game, player: int, round_number: int) -> tuple[Player, int]:
    if checks.instance(game, Game, "game").hidden:
        raise InputError(game.wait_for_guess or "A duel cannot be edited until it ends.")
    if game.setup.world.is_rigged_by_hand:
        raise InputError(NO_TOOLS_FOR_THE_HOUSE)
    player = limits.index(player, len(game.players), "players")
    if game.guess is not None and game.players[player] is game.person:
        raise InputError("The guess rests on these pulls, so they stay. An agent's can be edited.")
    return game.players[player], editable_rounds(game).check(round_number) - 1


def _require_take_over(policy: Policy) -> None:
    if policy.is_own:
        raise InputError(f"{policy.title} was played from its file, so its game cannot be edited.")
    if not policy.can_take_over:
        raise InputError(
            f"{policy.title} cannot continue from a history that it did not choose itself."
        )


def _replayed(old: Player, index: int, machine: int, edits: Edits) -> Player:
    """The log with `machine` pulled at `index`. An agent then decides anew; a person does not."""
    past = old.recording()
    if isinstance(old, Agent):
        draws = None if past.draws is None else past.draws[: index + 1]
        recorded = Recording(np.append(past.choices[:index], machine), draws)
        # The log of an earlier rule knows nothing of this edit, so it ends before it.
        edits = replace(edits, inherited=min(edits.inherited, index))
        return Agent(old.env, old.policy, old.copy_number, recorded, edits, old.shortcut(index))
    person = old.branch(index)
    person.edits = replace(edits, forced=edits.forced | old.edits.forced)
    person.pull_all(np.append(machine, past.choices[index + 1 :]))
    return person


def _successor(old: Player, index: int, policy: Policy, copy_number: int) -> Agent:
    policy.check(old.env.setting)
    if index or policy.is_own:
        _require_take_over(policy)
    earlier = old.author_of(max(index - 1, 0))
    if _changes_of_rule(earlier) >= MOST_CHANGES_OF_RULE:
        raise InputError(f"A player's rule can change at most {MOST_CHANGES_OF_RULE} times.")
    past = old.recording()
    # The same kind of policy keeps its past random draws, and so its posterior.
    same_kind = old.policy is not None and policy.name == old.policy.name
    draws = past.draws[:index] if same_kind and past.draws is not None else None
    edits = replace(old.edits.before(index), earlier=earlier, inherited=index)
    return Agent(old.env, policy, copy_number, Recording(past.choices[:index], draws), edits)


def _changes_of_rule(player: Player) -> int:
    return 1 + _changes_of_rule(player.edits.earlier) if player.edits.earlier else 0


def _substitute(game: Game, player: int, new: Player) -> GameVersion:
    new.before_edit = game.players[player]
    return game.substitute(player, new)
