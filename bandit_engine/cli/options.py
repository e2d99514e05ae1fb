"""The command-line options that `bandit-sim` and `bandit-arcade` share."""

import argparse
import re
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn, TypeVar

from bandit_engine.base.errors import InputError
from bandit_engine.base.parsing import parse_whole_number
from bandit_engine.own.isolation import read_own_policy
from bandit_engine.policies import POLICIES, Policy, as_policy
from bandit_engine.policies.own import told_apart
from bandit_engine.world.machines import Machines, parse_means
from bandit_engine.world.payouts import Payout

Value = TypeVar("Value")


class Options(argparse.ArgumentParser):
    """Refuses bad input with one short line and exit code 2."""

    def __init__(self, prog: str, description: str) -> None:
        super().__init__(prog=prog, description=description)
        self.add_argument(
            "--means", nargs="+", action="extend", metavar="MEAN", help="0.3, 0,3 or 30%%"
        )
        self.add_argument(
            "--policy",
            action="append",
            type=option_type(_policy_or_file),
            metavar="NAME[:KEY=VALUE,...]",
            help=f"one of {', '.join(POLICIES)}, or your own FILE.py; repeat it for several",
        )
        self.add_argument(
            "--payout",
            type=option_type(Payout.named),
            choices=list(Payout),
            default=Payout.BERNOULLI,
            help="default: bernoulli",
        )
        self.add_whole_number("--rounds", "the length of a game")
        self.add_whole_number("--seed", "default: a new one each time")

    def add_whole_number(self, flag: str, meaning: str) -> None:
        self.add_argument(flag, type=option_type(parse_whole_number), metavar="N", help=meaning)

    def read(self, arguments: Sequence[str] | None) -> argparse.Namespace:
        # argparse would take -0,5 or -30% for an option. A typeset minus keeps it a number.
        words = sys.argv[1:] if arguments is None else arguments
        options = self.parse_args([re.sub(r"^-(?=[\d.,]|inf|nan)", "−", word) for word in words])
        options.policy = options.policy and told_apart(options.policy)
        return options

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\n")


def machines_from(options: argparse.Namespace) -> Machines:
    try:
        return Machines(parse_means(" ".join(options.means), options.payout), options.payout)
    except InputError as error:
        raise InputError(f"argument --means: {error}") from None


def option_type(parse: Callable[[str], Value]) -> Callable[[str], Value]:
    """argparse shows the message of an ArgumentTypeError only."""

    def convert(text: str) -> Value:
        try:
            return parse(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def _policy_or_file(text: str) -> Policy:
    """Only here can a policy's name lead to code: in a file that people share, it never does."""
    return read_own_policy(text) if text.lower().endswith(".py") else as_policy(text)
