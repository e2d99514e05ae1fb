"""A game's rounds as a table."""

import numpy as np

from bandit_engine.files.long_tables import Column, LongRows
from bandit_engine.lab.measures import hindsight_fields
from bandit_engine.play.game import Game
from bandit_engine.play.guesses import guessed_machines
from bandit_engine.play.naming import naming_of
from bandit_engine.play.snapshot_builder import reported_after, standings


def rounds_table(game: Game) -> LongRows:
    """Every played round of every player. An unreported payout leaves its cells empty.

    Where the best is to be named, a player's last row has the name, once it is given.
    """
    env, rounds = game.env, game.played
    if game.guess is not None:  # Agents have the whole budget, even after an early guess.
        rounds = env.rounds
    named: list[int | None] = [None] * len(game.players)
    if env.world.names_the_best and rounds == env.rounds and not game.hidden:
        naming = naming_of(game.players, rounds, game.guess, over=True)
        named = [contender.named for contender in naming.contenders]
    names, against = np.array(env.names, object), hindsight_fields(env.world)
    who: dict[str, Column] = {}
    if env.visitors is not None and (kinds := env.setting.kind_names):
        who["visitor"] = np.array(kinds, object)[env.visitors[:rounds]]
    blocks: list[list[Column]] = []
    for player, standing, name in zip(game.players, standings(game, rounds), named, strict=True):
        played = min(rounds, player.length)
        told = np.where(np.arange(played) < reported_after(game, played), 1, np.nan)
        won, regret = (
            curve[1 : played + 1].round(10) for curve in (player.winnings, player.regret)
        )
        if env.world.regret_in_hindsight:
            regret *= told  # It is made of payouts, and would give them away.
        choices = player.choices[:played]
        block: list[Column] = [standing.label, range(1, played + 1), *who.values()]
        block += [choices + 1, names[choices], player.rewards[:played] * told, won * told, regret]
        block += against.values()
        if env.world.guesser:
            block.append((guessed_machines(player, 0, played) + 1) * told)
        if env.world.names_the_best:
            block.append(cells := np.full(played, None))
            cells[-1:] = None if name is None else name + 1
        blocks.append(block)
    outcomes = env.setting.units.either(("paid", "won"), ("cost", "total cost"))
    last = ["regret", *against]
    last += ["guessed"] if env.world.guesser else ["named"] if env.world.names_the_best else []
    return LongRows(("player", "round", *who, "machine", "name", *outcomes, *last), blocks)
