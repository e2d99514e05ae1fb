"""A student's result file, and its check by replaying the pulls."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from bandit_engine.base import limits
from bandit_engine.base.arrays import Floats, Ints
from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted, exact
from bandit_engine.classroom.challenge import UNNAMED, Challenge, challenge_name
from bandit_engine.classroom.scores import DECIMALS, RankBy, given_away
from bandit_engine.classroom.students import student_name, student_number
from bandit_engine.files.documents import Format, blaming, read_bounded, read_document
from bandit_engine.play.game import Game
from bandit_engine.play.game_record import GameRecord
from bandit_engine.world.environment import Environment
from bandit_engine.world.regret import regret_of_pulls
from bandit_engine.world.streams import shuffled_order

_SAME_SCORE = 2 * 10.0**-DECIMALS


def parse_json(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        raise ValueError("it is damaged, cut short, or another kind of file") from None


FORMAT = Format("bandit-arcade-result", 1, "a challenge result", 64_000, parse_json)


class _Body(msgspec.Struct, kw_only=True):
    name: str
    student_number: str = ""
    challenge: str
    challenge_name: str | msgspec.UnsetType = msgspec.UNSET
    saved: Annotated[datetime, msgspec.Meta(tz=True)]
    winnings: float
    regret: float | None  # None in a resigned game, where it would tell of the means.
    order_seed: int
    pulls: list[int]  # As the student saw the machines numbered, from 1.


@dataclass(frozen=True)
class Attempt:
    """One student's game of a challenge. `pulls` are positions, from 0."""

    code: str
    order_seed: int
    pulls: tuple[int, ...]
    winnings: float
    regret: float
    challenge_name: str = field(default="", compare=False)

    @property
    def fingerprint(self) -> str:
        """A hash of the game. Stored choices name a game by it, so it must never change."""
        game = msgspec.json.encode([self.code, str(self.order_seed), self.pulls])
        return hashlib.sha256(game).hexdigest()[:20]


@dataclass(frozen=True)
class StudentResult:
    """An attempt whose scores the replay has confirmed."""

    name: str
    saved: datetime
    challenge: Challenge
    attempt: Attempt
    number: str = ""  # The student's.

    @property
    def rounds(self) -> int:
        return len(self.attempt.pulls)

    @property
    def resigned(self) -> bool:
        return self.rounds < self.challenge.rounds

    @property
    def luck(self) -> float:
        _, env = _dealt(self.attempt.code)
        expected = float(env.best_totals[self.rounds]) - self.attempt.regret
        return round(self.attempt.winnings - expected, DECIMALS) + 0.0

    @cached_property
    def given_away(self) -> float | None:
        """From the pulls, since no file claims it. None if resigned, or beyond perfect play."""
        if self.resigned or self.challenge.why_ungraded:
            return None
        _, env = _dealt(self.attempt.code)
        played = _played(env, self.attempt.order_seed, self.attempt.pulls)
        return given_away(self.challenge, *played)

    def score(self, by: RankBy) -> float | None:
        if by is RankBy.GIVEN_AWAY:
            return self.given_away
        return self.attempt.regret if by is RankBy.REGRET else self.attempt.winnings

    def game_record(self) -> GameRecord:
        """The game, ended, for viewing. It has no code, since it is not the viewer's to hand in."""
        setup = self.challenge.setup(self.attempt.order_seed)
        shown = replace(setup, title=f"The game of {self.name}", challenge="", person=self.name)
        return GameRecord(shown, pulls=tuple(self.attempt.pulls), resigned=True)


def attempt_of(game: Game) -> Attempt | None:
    """The game as an attempt. None unless it is a challenge that has ended and was not edited."""
    setup, person = game.setup, game.person
    if not setup.challenge or person is None or game.can_pull or game.edited:
        return None
    return Attempt(
        setup.challenge,
        setup.seed if setup.order_seed is None else setup.order_seed,
        tuple(person.choices[: person.length].tolist()),
        round(float(person.winnings[person.length]), DECIMALS),
        round(float(person.regret[person.length]), DECIMALS),
        "" if setup.title == UNNAMED else _usable_name(setup.title),
    )


def result_bytes(attempt: Attempt, name: str, saved: datetime, number: str = "") -> bytes:
    finished = len(attempt.pulls) == _dealt(attempt.code)[0].rounds
    body = _Body(
        name=student_name(name),
        student_number=student_number(number),
        challenge=attempt.code,
        challenge_name=attempt.challenge_name or msgspec.UNSET,
        saved=saved,
        winnings=attempt.winnings,
        regret=attempt.regret if finished else None,
        order_seed=attempt.order_seed,
        pulls=[position + 1 for position in attempt.pulls],
    )
    # A field a line, where an indent would give each of 1,000 pulls a line of its own.
    fields = (FORMAT.header | msgspec.to_builtins(body)).items()
    lines = [f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in fields]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def read_result(path: Path) -> StudentResult:
    body = read_document(path, FORMAT, _Body)
    with blaming(path.name):
        with blaming("name"):
            name = student_name(body.name)
        with blaming("student_number"):
            number = student_number(body.student_number)
        with blaming("challenge"):
            challenge, env = _dealt(body.challenge)
        with blaming("order_seed"):
            limits.SEED.check(body.order_seed)
        attempt = _replayed(challenge, env, body.order_seed, body.pulls)
        if body.regret is None and len(body.pulls) == challenge.rounds:
            raise InputError("regret: This must be a number.")
        for score in ("winnings", "regret"):
            claimed, true = getattr(body, score), getattr(attempt, score)
            if claimed is not None and not abs(claimed - true) <= _SAME_SCORE:
                raise InputError(
                    f"It was changed after it was saved: it claims {score} of {exact(claimed)}, "
                    f"but its pulls give {exact(true)}."
                )
    attempt = replace(attempt, challenge_name=_usable_name(body.challenge_name or ""))
    return StudentResult(name, body.saved, challenge, attempt, number)


def _usable_name(text: str) -> str:
    """A bad name for the challenge is no reason to refuse a good game."""
    with suppress(InputError):
        return challenge_name(text)
    return ""


def claimed_student(path: Path) -> tuple[str, str]:
    """The name and number typed in a result or answers file, even one refused or cut short."""
    with suppress(ValueError, InputError):
        text = read_bounded(path, FORMAT.largest).decode(errors="replace")
        if '"bandit-arcade-' in text:
            fields = re.findall(r'"(name|student_number)"\s*:\s*("(?:[^"\\]|\\.)*")', text)
            found = defaultdict(str, {key: json.loads(value) for key, value in reversed(fields)})
            return student_name(found["name"]), student_number(found["student_number"])
    return "", ""


@lru_cache(maxsize=8)
def _dealt(code: str) -> tuple[Challenge, Environment]:
    """A code's challenge and environment. Cached, so a class's payouts are worked out once."""
    challenge = Challenge.from_code(code)
    return challenge, Environment(challenge.machines, challenge.seed, 0, challenge.rounds)


def _replayed(
    challenge: Challenge, env: Environment, order_seed: int, numbers: list[int]
) -> Attempt:
    count = len(challenge.machines)
    if len(numbers) > challenge.rounds:
        rounds = counted(challenge.rounds, "round")
        raise InputError(f"pulls: There are {len(numbers):,}, in a challenge of {rounds}.")
    if not all(1 <= number <= count for number in numbers):
        raise InputError(f"pulls: The machines of this challenge are numbered 1 to {count}.")
    pulls = tuple(number - 1 for number in numbers)
    choices, payouts = _played(env, order_seed, pulls)
    winnings = sum(payouts.tolist(), 0.0)
    regret = float(regret_of_pulls(env.gaps_at(0), np.bincount(choices, minlength=count)))
    return Attempt(
        challenge.code, order_seed, pulls, round(winnings, DECIMALS), round(regret, DECIMALS)
    )


def _played(env: Environment, order_seed: int, positions: Sequence[int]) -> tuple[Ints, Floats]:
    """The machine behind each position that was pulled, and what it paid."""
    order, paid, payouts = shuffled_order(len(env), order_seed), [0] * len(env), []
    choices = [order[position] for position in positions]
    for index, machine in enumerate(choices):
        payouts.append(env.pay(index, machine, paid[machine]))
        paid[machine] += 1
    return np.array(choices, np.intp), np.array(payouts)
