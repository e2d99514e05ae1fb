"""`bandit-sim`: simulations with no window."""

from collections.abc import Sequence

from tqdm import tqdm

from bandit_engine import limits
from bandit_engine.errors import InputError
from bandit_engine.options import Options, machines_from
from bandit_engine.policies import UCB, Thompson
from bandit_engine.report import results_json, results_table
from bandit_engine.simulation import simulate

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    parser = Options("bandit-sim", "Estimate the expected regret of bandit policies.")
    parser.add_whole_number("--runs", "how many games to average")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    parser.set_defaults(rounds=1000, runs=1000)
    options = parser.read(arguments)
    if not options.means:
        parser.error("give the machines' means, as in --means 0.9 0.8 0.7")
    policies = options.policy or [UCB(), Thompson()]
    try:
        machines = machines_from(options)
        total = limits.SIMULATION_RUNS.check(options.runs) * len(policies)
        # disable=None shows the bar on a terminal only.
        with tqdm(total=total, unit=" runs", disable=None, leave=False) as bar:
            simulation = simulate(
                machines,
                policies,
                rounds=options.rounds,
                runs=options.runs,
                seed=options.seed,
                progress=bar.update,
            )
    except InputError as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    print(results_json(simulation) if options.json else results_table(simulation))
    return 0
