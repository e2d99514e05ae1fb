"""The command-line options that `bandit-sim` and `bandit-arcade` share."""

import argparse
import re
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TypeVar

from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_whole_number
from bandit_engine.base.version import NAME_AND_VERSION
from bandit_engine.cli.data_options import add_data_options, recorded_from
from bandit_engine.own.reading import own_policy_as_typed
from bandit_engine.policies import NAMES, Policy, as_policy
from bandit_engine.world.changing import CHANGES
from bandit_engine.world.goals import GOAL
from bandit_engine.world.keys import BadKey, Key, reading_key
from bandit_engine.world.payouts import payout_keys
from bandit_engine.world.schema import all_keys, describes_machines, overridden, read_world
from bandit_engine.world.world import World

Value = TypeVar("Value")


class Options(argparse.ArgumentParser):
    """A parser with the shared options. It refuses bad input with one line and exit code 2."""

    def __init__(self, prog: str, description: str) -> None:
        super().__init__(prog=prog, description=description)
        self.add_argument("--version", action="version", version=NAME_AND_VERSION)
        self.add_argument(
            "--policy",
            action="append",
            type=option_type(_policy_or_file),
            metavar="NAME[:KEY=VALUE,...]",
            help=f"one of {', '.join(NAMES)}, or your own FILE.py or FILE.ipynb, "
            "as in mine.py:class=NAME,epsilon=0.1; repeatable",
        )
        world = self.add_argument_group("the machines")
        for key in all_keys().values():
            if key.flag != "":
                meaning = key.meaning.replace("%", "%%")
                world.add_argument(
                    _flag(key.name), dest=key.name, help=meaning, **_argument_settings(key)
                )
        add_data_options(self)
        self.add_whole_number("--rounds", "the length of a game")
        self.add_whole_number("--seed", "default: a new one each time")

    def add_whole_number(self, flag: str, meaning: str) -> None:
        self.add_argument(flag, type=option_type(parse_whole_number), metavar="N", help=meaning)

    def read(self, arguments: Sequence[str] | None) -> argparse.Namespace:
        # argparse would take -0,5 or -30% for an option. A typeset minus keeps it a number.
        words = sys.argv[1:] if arguments is None else arguments
        return self.parse_args([re.sub(r"^-(?=[\d.,]|inf|nan)", "−", word) for word in words])

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\n")


def world_options(options: argparse.Namespace) -> dict[str, object]:
    """The keys of a world that were given."""
    given: dict[str, object] = {}
    for name, key in all_keys().items():
        if (value := getattr(options, name, None)) is None:
            continue
        if key.is_repeated:
            value = [" ".join(words).strip() for words in value]
        if key is CHANGES:
            value = [re.sub(r"[\s:]+", ": ", change, count=1) for change in value]
        given[name] = "\n".join(value) if isinstance(value, list) else value
    return given


def gives_machines(options: argparse.Namespace) -> bool:
    return options.data is not None or describes_machines(world_options(options))


def world_from(options: argparse.Namespace, base: World | None = None) -> World:
    """The world that the options describe. They override `base`, if there is one."""
    given = world_options(options)
    try:
        if (recorded := recorded_from(options, given)) is not None:
            with reading_key(GOAL.name):
                return recorded.with_goal(str(given.get(GOAL.name, recorded.goal)))
        world = read_world(given) if base is None else overridden(base, given)
        for name, kind in payout_keys().items():
            if name in given and not isinstance(world.payout, kind):
                raise BadKey(name, f"This needs --payout {kind.name}.")
        return world
    except BadKey as error:
        name = error.key.partition("[")[0]
        blamed = name if name in given or (name and base is None) else next(iter(given))
        raise InputError(f"argument {_flag(blamed)}: {error.problem}") from None


def check_changes_come(options: argparse.Namespace, world: World, rounds: int) -> None:
    """Refuse a --change that would come after the last round, since it must be a mistake."""
    if options.changes and (last := world.change_rounds[-1]) > rounds:
        raise InputError(f"argument --change: Round {last:,} is after the last one, {rounds:,}.")


def _flag(key_name: str) -> str:
    key = all_keys().get(key_name)
    return "--" + (key.flag if key and key.flag else re.sub("[._]", "-", key_name))


def _argument_settings(key: Key) -> dict[str, Any]:
    if key.is_switch:
        return {"action": "store_true", "default": None}
    if key.is_list or key.is_repeated:
        return {
            "nargs": "+",
            "action": "extend" if key.is_list else "append",
            "metavar": key.metavar,
        }
    return {"metavar": key.metavar}


def option_type(parse: Callable[[str], Value]) -> Callable[[str], Value]:
    """Wrap `parse` for argparse, which shows the message of an ArgumentTypeError only."""

    def convert(text: str) -> Value:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def _policy_or_file(text: str) -> Policy:
    """A built-in policy, or that of a .py file or a notebook.

    A policy's name may lead to code here, but never in a file that people share.
    """
    return own_policy_as_typed(text) or as_policy(text)
