"""Gives a student's object `select_arm` and `update`, whatever it calls them and takes."""

import random
from collections.abc import Callable
from copy import deepcopy
from functools import wraps
from itertools import count
from typing import Any, NoReturn

import numpy as np

from bandit_engine.base.arrays import Ints
from bandit_engine.base.wording import counted
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.own import names
from bandit_engine.own.dialects import ArmNames, Dialect
from bandit_engine.own.interface import Interface, MethodCall
from bandit_engine.own.methods import ClassOutline, Use
from bandit_engine.own.mistakes import CodeMistake
from bandit_engine.own.turns import Told
from bandit_engine.own.x_shapes import X_SHAPES, VisitorFeatures, XShape, feature_names

_EACH_ROUND = (Told.ARM, Told.REWARD, Told.ROUND, Told.FEATURES)
_OF_FEATURES = (Told.FEATURES, Told.FEATURE_COUNT, Told.FEATURE_NAMES, Told.KIND_COUNT)


class Adapted:
    """The two methods of a player. `inner` is the student's own object."""

    def __init__(
        self, inner: object, select_arm: Callable[[], object], update: Callable[..., object]
    ) -> None:
        self.inner, self.select_arm, self.update = inner, select_arm, update


class AdaptedWithFeatures(Adapted):
    """A player whose methods also get the features of the visitor that it last met."""

    def __init__(
        self,
        blind: Adapted,
        greet: Callable[..., object] | None,
        dialect: Dialect,
        setting: Setting,
    ) -> None:
        self._shape, self._setting, self._kind = X_SHAPES[dialect.x_shape], setting, 0
        self.arm_names = arms = ArmNames(dialect, setting)
        select: Callable[..., object] = blind.select_arm

        @wraps(select)
        def select_arm() -> object:
            if greet:
                greet(x=self.features())
            return arms.machine_for(select(x=self.features()), select)

        def update(arm: int, reward: float) -> None:
            if greet and setting.batch > 1:
                greet(x=self.features())
            blind.update(arms.name_for(arm), reward, self._shape.to_learn(self._visitor(arm)))

        super().__init__(blind.inner, select_arm, update)

    def meet(self, visitor: Ints) -> None:
        self._kind = visitor.item()

    def features(self) -> object:
        return self._shape.to_choose(self._visitor())

    def _visitor(self, arm: int = 0) -> VisitorFeatures:
        x = self._setting.feature_table[:, self._kind].copy()
        return VisitorFeatures(x, self._kind, self._setting.machines, arm)


def own_object(player: object) -> Any:
    return player.inner if isinstance(player, Adapted) else player


def make_plain(kind: type, interface: Interface, setting: Setting, dialect: Dialect) -> Any:
    """A new player. An object that needs no adapting is returned as it is, so it loses no time."""
    shape, has_visitors = X_SHAPES[dialect.x_shape], bool(setting.kind_names)
    keeps_defaults = interface.can_play_blind and not has_visitors

    def bound(method: Callable[..., object], call: MethodCall) -> Callable[..., Any]:
        values = [
            call.defaults[name]
            if keeps_defaults and name in call.defaults and any(given is t for t in _OF_FEATURES)
            else _value(name, given, interface.outline, setting, shape)
            for name, given in call.arguments.items()
        ]
        return _with_arguments(method, call, values, interface.first_round)

    choose, learn = interface.choose, interface.learn
    inner = bound(kind, interface.make)()
    if interface.start:
        bound(getattr(inner, interface.start.method), interface.start)()
    select, update = getattr(inner, choose.method), getattr(inner, learn.method)
    told = [each for each in learn.arguments.values() if isinstance(each, Told)]
    if setting.batch > 1:
        needs_x = has_visitors and interface.takes_features and not interface.greet
        lacks_arm = Told.ARM not in told and not shape.has_blocks
        if lacks_arm or (needs_x and Told.FEATURES not in told):
            needed = "(self, arm, x, reward)" if needs_x else "(self, arm, reward)"
            raise CodeMistake(f"rewards come late here, so {learn.method} needs {needed}", update)
    if interface.takes_features:
        select, update = wraps(select)(bound(select, choose)), bound(update, learn)
        if interface.place_of_arm is not None:
            select = _taking_part(select, interface.place_of_arm)
        if not interface.is_told_feature_count:
            select, update = (_naming_size(each, setting) for each in (select, update))
        call = interface.greet
        greet = bound(getattr(inner, call.method), call) if call else None
        return AdaptedWithFeatures(Adapted(inner, select, update), greet, dialect, setting)
    is_direct = told == [Told.ARM, Told.REWARD] and len(learn.arguments) == learn.by_position == 2
    is_plain = is_direct and not choose.arguments and interface.place_of_arm is None
    if is_plain and (choose.method, learn.method) == ("select_arm", "update"):
        return inner
    if choose.arguments:
        select = wraps(select)(bound(select, choose))
    if interface.place_of_arm is not None:
        select = _taking_part(select, interface.place_of_arm)
    return Adapted(inner, select, update if is_direct else bound(update, learn))


def _with_arguments(
    method: Callable[..., object], call: MethodCall, values: list[object], first_round: int
) -> Callable[..., Any]:
    """`method` as a function of the arm, the reward and the features. It counts the rounds."""
    rounds, unnamed = count(first_round), call.by_position
    keys = list(call.arguments)[unnamed:]
    slots = [(i, _EACH_ROUND.index(v)) for i, v in enumerate(values) if isinstance(v, Told)]

    def with_arguments(arm: object = None, reward: object = None, x: object = None) -> object:
        news = arm, reward, next(rounds), x
        for place, which in slots:
            values[place] = news[which]
        if not keys:
            return method(*values)
        return method(*values[:unnamed], **dict(zip(keys, values[unnamed:], strict=True)))

    return with_arguments


def _naming_size(method: Callable[..., object], setting: Setting) -> Callable[..., object]:
    """For a class that may have its number of features written in, so that its arrays misfit."""

    @wraps(method)
    def sized(*given: object, **named: object) -> object:
        try:
            return method(*given, **named)
        except (ValueError, IndexError) as error:
            count = counted(len(setting.feature_table), "feature")
            problem = f"x has {count} here. Does __init__ need their number, d? {error}"
            raise CodeMistake(problem).with_traceback(error.__traceback__) from None

    return sized


def _taking_part(select: Callable[..., object], place: int) -> Callable[..., object]:
    @wraps(select)
    def select_arm(x: object = None) -> object:
        answer = select() if x is None else select(x=x)
        return answer[place] if isinstance(answer, tuple) and place < len(answer) else answer

    return select_arm


def _value(
    name: str, given: object, outline: ClassOutline, setting: Setting, shape: XShape
) -> object:
    if not isinstance(given, Told):
        return deepcopy(given)  # The policy may change a list.
    match given:
        case Told.ARM_COUNT:
            return setting.machines
        case Told.ARM_LIST:
            return list(range(setting.machines))
        case Told.FEATURE_COUNT:
            return len(setting.feature_table) * (setting.machines if shape.has_blocks else 1)
        case Told.FEATURE_NAMES:
            return feature_names(len(setting.feature_table))
        case Told.KIND_COUNT:
            # In `n_contexts`, some count the features.
            return setting.feature_table.shape[shape is X_SHAPES["kind"]]
        case Told.HORIZON:
            return setting.rounds
        case Told.MACHINES:
            return _Machines(name, outline, setting.machines, setting.rounds)
        case Told.GENERATOR:
            wanted = [use for use in outline.uses(name) if isinstance(use, str)]
            kinds = np.random.default_rng(), np.random.RandomState(), random.Random()
            return max(kinds, key=lambda kind: sum(hasattr(kind, each) for each in wanted))
    return given


class _Machines:
    """Stands in for a student's environment, or any part of it. It holds only two numbers."""

    def __init__(self, name: str, outline: ClassOutline, count: int, rounds: int) -> None:
        self.__name, self.__outline, self.__count, self.__rounds = name, outline, count, rounds

    def __len__(self) -> int:
        return self.__count

    def __getattr__(self, name: str) -> object:
        if name.startswith("_Machines") or name.startswith("__"):
            raise AttributeError(name)
        uses, count = self.__outline.uses(f".{name}"), self.__count
        asked = name.removeprefix("get")
        value: object
        if asked in names.ARMS and Use.LIST in uses and Use.COUNT not in uses:
            value = list(range(count))
        elif any(asked in each for each in (names.ARM_COUNT, names.LIKELY_ARM_COUNT, names.ARMS)):
            value = count
        elif name == "shape":
            value = (count,)
        elif asked in names.HORIZON and name != "t":
            value = self.__rounds
        elif name == "sample" and self.__name.endswith("action_space"):
            return lambda: random.randrange(count)
        else:
            return _Machines(f"{self.__name}.{name}", self.__outline, count, self.__rounds)
        return (lambda: value) if Use.FUNCTION in uses else value

    def __call__(self, *given: object, **named: object) -> NoReturn:
        raise CodeMistake(
            f"it calls {self.__name}(), but here the app pulls the arms. Only choose in one "
            "method, and take the reward in another: update(self, arm, reward)"
        )

    def _refuse(self, *given: object, **named: object) -> NoReturn:
        raise CodeMistake(
            f"it reads {self.__name}, but a policy is told only the number of arms and its "
            "own rewards. The app works out the regret"
        )

    __iter__ = __getitem__ = __array__ = __float__ = __index__ = __neg__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __pow__ = _refuse
    __truediv__ = __rtruediv__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse
