"""`bandit-arcade`: reads the options, then opens the window.

Worker processes import this module too, so Qt is imported only once it is needed.
"""

import argparse
import sys
from collections.abc import Sequence

from bandit_engine.dealing import fresh_seed
from bandit_engine.errors import InputError
from bandit_engine.machines import Machines
from bandit_engine.options import Options, machines_from
from bandit_engine.presets import presets
from bandit_engine.setups import Mode, Setup, usual_agents, usual_rounds
from bandit_gui.preflight import obstacle


def main(arguments: Sequence[str] | None = None) -> int:
    setup = read_setup(arguments)
    if problem := obstacle():
        print(f"Bandit Arcade cannot open its window. {problem}", file=sys.stderr)
        return 1
    from bandit_gui.app import run

    return run(setup)


def read_setup(arguments: Sequence[str] | None) -> Setup:
    parser = Options("bandit-arcade", "Learn multi-armed bandits by playing them.")
    parser.add_argument("--mode", type=str.lower, choices=[*map(str, Mode)], default="practice")
    options = parser.read(arguments)
    try:
        return _setup_from(options)
    except InputError as error:
        parser.error(str(error))


def _setup_from(options: argparse.Namespace) -> Setup:
    mode, preset = Mode(options.mode), presets()[0]
    own = options.means is not None
    return Setup(
        mode,
        machines_from(options) if own else Machines(preset.means, options.payout),
        tuple(options.policy or usual_agents(mode)),
        usual_rounds(mode, preset.rounds) if options.rounds is None else options.rounds,
        fresh_seed() if options.seed is None else options.seed,
        shuffle=not own,
        title="" if own or options.payout is not preset.payout else preset.title,
    )
