"""A game's rounds as a table."""

import numpy as np

from bandit_engine.files.long_tables import Column, LongRows
from bandit_engine.lab.measures import hindsight_fields
from bandit_engine.play.game import Game
from bandit_engine.play.guesses import guessed_machines
from bandit_engine.play.snapshot_builder import reported_after, standings


def rounds_table(game: Game) -> LongRows:
    """Every played round of every player. An unreported payout leaves its cells empty."""
    names, played = np.array(game.env.names, object), game.played
    told = np.where(np.arange(played) < reported_after(game, played), 1, np.nan)
    against = hindsight_fields(game.env.world)
    who: dict[str, Column] = {}
    if (visitors := game.env.visitors) is not None and (kinds := game.env.setting.kind_names):
        who["visitor"] = np.array(kinds, object)[visitors[:played]]
    guesser = game.env.world.guesser
    blocks: list[list[Column]] = []
    for player, standing in zip(game.players, standings(game, played), strict=True):
        won, regret = (
            curve[1 : played + 1].round(10) for curve in (player.winnings, player.regret)
        )
        if game.env.world.regret_in_hindsight:
            regret *= told  # It is made of payouts, and would give them away.
        choices = player.choices[:played]
        figures = player.rewards[:played] * told, won * told, regret
        pulls: list[Column] = [standing.label, range(1, played + 1), *who.values()]
        pulls += [choices + 1, names[choices]]
        guessed = [(guessed_machines(player, 0, played) + 1) * told] if guesser else []
        blocks.append([*pulls, *figures, *against.values(), *guessed])
    outcomes = game.env.setting.units.either(("paid", "won"), ("cost", "total cost"))
    last = "regret", *against, *(["guessed"] if guesser else [])
    return LongRows(("player", "round", *who, "machine", "name", *outcomes, *last), blocks)
