"""The setup of the next game: the usual one, this one in another mode, or a rematch."""

from dataclasses import replace

import numpy as np

from bandit_engine.arcade.ladder import match, rung_of
from bandit_engine.play.duel_grades import most_graded_rounds
from bandit_engine.play.presets import Preset, presets
from bandit_engine.policies import Policy
from bandit_engine.setups import Mode, Setup, usual_agents, usual_rounds
from bandit_engine.world.house import House, HouseKind
from bandit_engine.world.machines import Machines, random_machines
from bandit_engine.world.streams import Purpose, fresh_seed, splitmix, stream, to_uniform
from bandit_gui.forms.machines_choice import Source, source_of


def usual_setup(mode: Mode) -> Setup:
    preset = presets()[0]
    rounds, seed = usual_rounds(mode, preset.rounds), fresh_seed()
    return Setup(mode, preset.machines, usual_agents(mode), rounds, seed, True, preset.title)


def agents_to_offer(setup: Setup) -> tuple[Policy, ...]:
    """The agents for the next game. A ladder's opponent may not play on other machines."""
    return usual_agents(setup.mode) if rung_of(setup) else setup.agents


def in_mode(setup: Setup, mode: Mode) -> Setup:
    """The setup for another mode. Outside a duel, the machines stay the same.

    An InputError says why they cannot be played in that mode.
    """
    if setup.world.is_rigged_by_hand and mode is Mode.WATCH:  # The twin takes the person's seat.
        return replace(setup, mode=mode, world=House(HouseKind.TWIN, len(setup.world)), title="")
    rung, switched = rung_of(setup), setup.in_mode(mode)
    is_first_duel = mode is Mode.DUEL and setup.mode is not mode
    if is_first_duel and source_of(setup) in (presets()[0], Source.RANDOM):
        return _graded(switched)
    if mode is Mode.DUEL:
        return match(rung, switched.seed) if rung else _with_new_means(switched, setup)
    return replace(switched, title=Source.RANDOM.title) if rung else switched


def _graded(duel: Setup) -> Setup:
    """On random machines and, if they allow it, short enough for perfect play to grade."""
    world = random_machines(len(duel.world), duel.world.payout, duel.seed)
    rounds = min(duel.rounds, most_graded_rounds(world) or duel.rounds)
    return replace(duel, world=world, rounds=rounds, title=Source.RANDOM.title)


def _with_new_means(duel: Setup, last: Setup) -> Setup:
    """The duel with new means from its seed, if the `last` game's were random or a preset's."""
    world, source = last.world, source_of(last)
    if source is Source.RANDOM:
        return replace(duel, world=random_machines(len(world), world.payout, duel.seed))
    for preset in presets():
        if source == preset or (duel.title and world == _like(preset, last.seed)):
            return replace(duel, world=_like(preset, duel.seed), title=f"Like “{preset.title}”")
    return duel


def _like(preset: Preset, seed: int) -> Machines:
    """New means for a preset. Each gap keeps roughly its size, and equal machines stay equal."""
    levels, level_of = np.unique(preset.means, return_inverse=True)
    chances = to_uniform(splitmix(stream(seed, Purpose.MEANS), np.arange(len(levels))))
    best = np.interp(chances[-1], (0, 1), (0.8 * levels[-1], min(1.2 * levels[-1], 0.97)))
    gaps = (1 - levels / levels[-1]) * np.interp(chances, (0, 1), (0.7, 1.3))
    means = best * (1 - gaps.clip(max=0.95))
    return Machines(means[level_of].round(2 if best > 0.2 else 3), preset.payout)
