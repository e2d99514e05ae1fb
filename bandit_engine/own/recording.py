"""One run of a student's policy, with the scores behind its choices."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import wraps
from typing import Any

import numpy as np

from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.own import names
from bandit_engine.own.adapting import AdaptedWithFeatures, own_object
from bandit_engine.own.arms import as_arm
from bandit_engine.own.classes import takes
from bandit_engine.own.code import OwnCode
from bandit_engine.own.mistakes import CodeMistake
from bandit_engine.own.playing import make_player, play
from bandit_engine.own.subclasses import OneRun
from bandit_engine.policies.decision import TIE
from bandit_engine.policies.own import CHOSEN_OR_TIED
from bandit_engine.rounds.players import Recording
from bandit_engine.world.environment import Environment


class _Diverged(Exception):
    """The second playing chose another machine than the first."""

    pass


def record(code: OwnCode, kind: type, env: Environment) -> Recording:
    """Play one run, and record its choices and scores.

    `kind` has just been loaded for this run. It gets only the calls that a simulation makes.
    """
    player, arms = make_player(code, kind, env), len(env)
    draws = np.full((env.rounds, 2 * arms, 1), np.nan)
    scores, candidates = draws[:, :arms, 0], draws[:, arms:, 0]
    inner = own_object(player)
    computed = _is_computed(inner) or _takes_features(player)
    captured = _capture_scores(kind, arms) if computed else []
    rounds = iter(range(env.rounds))
    misfits = []

    @wraps(player.select_arm)
    def select() -> object:
        index = next(rounds)
        captured.clear()
        arm = player.select_arm()
        if isinstance(player, OneRun):
            draws[index] = np.vstack([player.decision.scores, player.decision.candidates])
        elif captured:
            scores[index] = captured[-1]
        elif not computed:
            try:
                scores[index] = _as_scores(getattr(inner, "scores", None), arms, None)
            except CodeMistake:
                misfits.append(index)
        return arm

    choices, _ = play(code, env, player, select=select)
    if not isinstance(player, OneRun):
        # Something else may go by that name, and words for arms do not tell the scores' order.
        if misfits or code.dialect.named_arms:
            scores[:] = np.nan
        elif computed and np.isnan(scores).all(axis=1).any():
            with suppress(_Diverged):
                _ask_for_scores(code, env, choices, scores)
        leaders = scores >= scores.max(axis=1, keepdims=True) - TIE
        chosen = np.arange(len(choices)), choices
        candidates[:] = CHOSEN_OR_TIED * (leaders & leaders[chosen][:, None])
        candidates[chosen] = CHOSEN_OR_TIED
    return Recording(choices, draws)


def _is_computed(player: object) -> bool:
    found = inspect.getattr_static(player, "scores", None)
    return isinstance(found, property) or takes(getattr(player, "scores", None), 0)


def _takes_features(player: object) -> bool:
    """Whether it has `scores(self, x)`."""
    method = inspect.getattr_static(own_object(player), "scores", None)
    if not isinstance(player, AdaptedWithFeatures) or not inspect.isfunction(method):
        return False
    taken = list(inspect.signature(method).parameters)[1:]
    return bool(taken) and taken[0] in names.FEATURES and takes(method, 2)


def _capture_scores(kind: type, arms: int) -> list[Floats]:
    """A list that gains what `scores` returns. Random scores are true only as they were used."""
    captured: list[Floats] = []

    def capturing(method: Callable[..., object]) -> Callable[..., object]:
        @wraps(method)
        def scores(*arguments: object, **named: object) -> object:
            returned = method(*arguments, **named)
            captured.append(_as_scores(returned, arms, method))
            return returned

        return scores

    found = inspect.getattr_static(kind, "scores", None)
    if isinstance(found, property) and found.fget:
        kind.scores = found.getter(capturing(found.fget))  # type: ignore[attr-defined]
    elif inspect.isfunction(found):
        kind.scores = capturing(found)  # type: ignore[attr-defined]
    return captured


def _ask_for_scores(code: OwnCode, env: Environment, choices: Ints, scores: Floats) -> None:
    """Fill the empty rounds from a second playing, for as long as asking changes no choice."""
    player, arms = (make_player(code, code.load(env.seed, env.run), env), len(env))
    rounds, untried = iter(range(len(choices))), set(range(arms))

    def select() -> int:
        index, arm = next(rounds), as_arm(player.select_arm(), arms, player.select_arm)
        if arm != choices[index]:
            raise _Diverged
        if np.isnan(scores[index]).all():
            found: Any = None
            # A rule may well divide by the pulls, if select_arm tries each machine before it.
            with code.rewinding_generators(player), suppress(*([Exception] if untried else [])):
                found = own_object(player).scores
                if _takes_features(player):
                    found = found(player.features())
                found = found() if callable(found) else found
            if not callable(found):
                method = getattr(type(own_object(player)), "scores", None)
                scores[index] = _as_scores(found, arms, method)
        untried.discard(arm)
        return arm

    play(code, env, player, select=select, counts=False)


def _as_scores(given: Any, arms: int, culprit: object) -> Floats:
    if isinstance(given, Mapping):
        given = [given.get(arm) for arm in range(arms)]
    with suppress(TypeError, ValueError, OverflowError):
        scores = np.array([] if given is None else given, np.float64).ravel()
        if len(scores) in (0, arms):
            return scores if len(scores) else np.full(arms, np.nan)
    raise CodeMistake(f"scores must return a list of {arms} numbers, one for each arm", culprit)
