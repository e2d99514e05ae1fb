"""`bandit-sim --check`."""

import argparse
import math
import sys
import textwrap
from collections.abc import Sequence

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import counted
from bandit_engine.checking.judging import USUAL_SEED, check_policy
from bandit_engine.checking.rules import checkable
from bandit_engine.checking.verdicts import Check, Disagreement, Row
from bandit_engine.cli.options import Options, gives_machines, option_type
from bandit_engine.lab.results_table import aligned
from bandit_engine.policies.own import is_own, told_apart

_WIDTH = 100


def add_check_options(parser: Options) -> None:
    parser.add_argument(
        "--check",
        type=option_type(checkable),
        metavar="RULE",
        help="tell whether each --policy FILE, or each student of a --tournament, "
        "makes the choices of this policy, such as ucb1",
    )


def check_files(options: argparse.Namespace) -> list[Check]:
    given = told_apart(options.policy or ())
    files = [policy for policy in given if is_own(policy)]
    if not files or len(files) < len(given):
        raise InputError("argument --check: Give only files to check, as in --policy my_ucb.py.")
    if options.csv:
        raise InputError("argument --csv: With --check, only a --tournament has a table to save.")
    if gives_machines(options) or options.experiment or options.rounds or options.runs:
        print("--check picks its own games, so those given are not played.", file=sys.stderr)
    seed = USUAL_SEED if options.seed is None else options.seed
    return [check_policy(options.check, policy, seed=seed) for policy in files]


def check_fields(check: Check) -> dict[str, object]:
    return {
        "policy": str(check.policy),
        "agrees": check.agrees,
        "round": check.round,
        "hint": check.hint,
        "choices": check.choices,
        "conventions": check.conventions,
        "difference": check.difference and _difference_fields(check.difference),
    }


def _difference_fields(difference: Disagreement) -> dict[str, object]:
    def named(rows: Sequence[Row]) -> dict[str, list[float | None]]:
        return {row.name: [n if math.isfinite(n) else None for n in row.numbers] for row in rows}

    game = difference.game
    visit = {"visitors": game.world.describe().get("visitors"), "features": difference.features}
    return {
        "account": difference.account,
        "means": game.means,
        "rounds": game.rounds,
        "seed": game.seed,
        "run": game.run,
        "chosen": difference.chosen,
        "expected": difference.expected,
        "seen": named(difference.seen),
        "rule": named(difference.rule_rows),
        "own": named(difference.own_rows),
    } | (visit if game.visitors else {})


def check_text(check: Check) -> str:
    if check.error:
        return f"{check.headline}.\n{check.error}"
    if check.difference is None:
        notes = (f"  {convention}" for convention in check.conventions)
        return "\n".join([f"{check.headline} over {counted(check.choices, 'choice')}.", *notes])
    hints = (f"Hint: {hint}" for hint in check.hints)
    parts = [f"{check.headline}.", check.difference.account, *hints]
    return "\n".join(textwrap.fill(part, _WIDTH) for part in parts) + "\n\n" + _table(check)


def _table(check: Check) -> str:
    difference = check.difference
    assert difference is not None
    rows = [["Machine", *(str(n + 1) for n in range(len(difference.game.means)))]]
    for owner, group in (
        ("", difference.seen),
        ("Rule: ", difference.rule_rows),
        ("Yours: ", difference.own_rows),
    ):
        rows += [[owner + row.name, *row.cells] for row in group]
    return aligned(rows)
