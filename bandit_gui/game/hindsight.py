"""The words for regret against the best single machine in hindsight."""

from collections.abc import Callable
from functools import partial

from bandit_engine.base.wording import counted, decimals_to_tell_apart, figure
from bandit_engine.charts.chart import Chart
from bandit_engine.files.long_tables import Table
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.voice import Voice
from bandit_engine.knowledge.words import Words
from bandit_engine.play.snapshots import HindsightTruth
from bandit_engine.world.payouts import Payout
from bandit_engine.world.regret import HINDSIGHT, REGRET_AGAINST
from bandit_gui.plots.exportable import marked_rows


def best_machine_sentence(
    setting: Setting, payout: Payout, machines: tuple[int, ...], total: str, rounds: int
) -> str:
    """Name the best machine in hindsight, or those that tie. `total` is already formatted."""
    words = setting.words
    names, best = Voice(setting).several(list(machines)), f"the best single {words.machine}"
    was = f"was {best}: it" if len(machines) == 1 else f"tied as {best}: each"
    paid = total_phrase(words, payout, total)
    return f"In hindsight, {names} {was} {paid} in {counted(rounds, words.round)}."


def shown_total(payout: Payout, truth: HindsightTruth, machine: int) -> str:
    """A machine's total, with enough decimals that a worse one does not pass for the best."""
    best = float(truth.totals[truth.best_machines[0]])
    others = [total for n, total in enumerate(truth.totals) if n not in truth.best_machines]
    nearest = min(others, key=lambda total: abs(total - best), default=best)
    decimals = decimals_to_tell_apart((best, nearest), total_decimals(payout))
    return figure(best if machine in truth.best_machines else truth.totals[machine], decimals)


def total_decimals(payout: Payout) -> int:
    """How many decimals a total has on the scoreboard."""
    return len(payout.amount(0, 1).partition(".")[2])


def total_phrase(words: Words, payout: Payout, total: str) -> str:
    """`paid 700`, `cost 31.5 ms` or `had 3 failures`."""
    if words.names_outcomes:
        return f"had {total} {words.win}{'' if total == '1' else 's'}"
    return f"{words.paid} {payout.with_unit(total)}"


def hindsight_rows(chart: Chart) -> Callable[[], Table]:
    """The numbers to export of a chart of regret in hindsight, which say what it is against."""
    return partial(marked_rows, chart, REGRET_AGAINST, HINDSIGHT)


def regret_definition(setting: Setting) -> str:
    """A phrase to follow “Regret is”."""
    words = setting.words
    terms = f"the best single {words.machine}'s total", "the player's"
    if setting.units.lower_is_better:
        terms = "the player's total", f"the best single {words.machine}'s"
    return " minus ".join(terms)
