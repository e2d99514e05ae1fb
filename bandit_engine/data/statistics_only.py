"""Refusing a table of n, mean and sd, which describes payouts but holds none."""

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed, quoted
from bandit_engine.data.columns import Column
from bandit_engine.data.reading import Reading
from bandit_engine.data.vocabulary import (
    MACHINE,
    MEAN,
    OUTCOME,
    QUANTILE,
    SPREAD,
    TRIALS,
    key,
    says,
)

_MOST_STATISTICS = 12


def refuse_statistics(columns: list[Column], reading: Reading) -> None:
    if reading.payout_column or reading.wins:
        return
    labels = [c for c in columns if not c.is_numeric or c.is_index or c.says(MACHINE)]
    # Where a machine has several rows, an average with no spread may be each row's payout.
    if any(c.repeats for c in labels) and not any(c.says(SPREAD) for c in columns):
        return
    skipped = set(map(key, reading.skip_columns))
    across = [c.name for c in columns if c not in labels and key(c.name) not in skipped]
    down = columns[0].texts[:_MOST_STATISTICS]  # The table may lie sideways.
    if found := _statistics(across) or _statistics(down):
        raise InputError(
            f"It has only statistics ({listed(map(quoted, found[:_MOST_STATISTICS]))}), and "
            "machines need the payouts themselves, or trials and successes. If a mean is a share "
            "of successes, call it “rate”. Otherwise type the means in, with Gaussian payouts."
        )


def _statistics(names: list[str]) -> list[str]:
    """The names of statistics, if they are a mean with a count or a spread, beside no payouts."""
    spreads = [name for name in names if says(name, f"{SPREAD}|{QUANTILE}")]
    means = [name for name in names if says(name, MEAN) and name not in spreads]
    counts = [name for name in names if says(name, TRIALS) and not says(name, OUTCOME)]
    found = [name for name in names if name in spreads + means + counts]
    rest = [name for name in names if name not in found]
    # Beside all three, one more is a detail such as a dose or a p-value.
    is_detail = len(rest) == 1 and spreads and counts and not says(rest[0], OUTCOME)
    return found if 0 < len(means) < len(found) and (is_detail or not rest) else []
