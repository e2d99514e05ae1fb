"""What every machine has paid a player so far, in a world whose regret is in hindsight."""

import numpy as np

from bandit_engine.play.snapshots import HindsightTruth
from bandit_engine.rounds.players import Player
from bandit_engine.world.run_regret import with_edited_payouts


def hindsight_truth(player: Player, rounds: int) -> HindsightTruth:
    """Each machine's total over the first `rounds`, which must all have been reported."""
    assert player.payout_table is not None
    table, units = player.payout_table[:rounds], player.env.setting.units
    if player.edits.payouts:
        table = with_edited_payouts(table, player.choices[:rounds], player.rewards[:rounds])
    totals = np.einsum("rm->m", table)  # Several times faster than `sum` down a narrow table.
    merits = units.merit(totals)
    best = np.flatnonzero(merits >= merits.max() - units.rounding * rounds)
    return HindsightTruth(rounds, totals, tuple(best.tolist()) if rounds else ())
