"""The CPU time to read a million rows, for tables of several shapes."""

import tempfile
import time
from pathlib import Path

import numpy as np

from bandit_engine.data import read_data

ROWS = 1_000_000


def tables():
    rng = np.random.default_rng(1)
    arms, clicks = rng.integers(5, size=ROWS).tolist(), rng.integers(2, size=ROWS).tolist()
    grams = rng.normal(300, 50, ROWS).tolist()
    yield "a row for each pull", "variant,clicked", map("V{},{}".format, arms, clicks)
    yield (
        "with an id and decimal commas",
        "id;diet;grams",
        (f"{n};D{arms[n]};{grams[n]:.6f}".replace(".", ",") for n in range(ROWS)),
    )
    yield "with currency signs", "shop,spent", map("S{},${:.2f}".format, arms, grams)
    yield (
        "ten columns",
        ",".join(f"Ad {n}" for n in range(10)),
        (",".join(f"{bits:010b}") for bits in rng.integers(1024, size=ROWS).tolist()),
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for shape, header, rows in tables():
            path.write_text("\n".join([header, *rows]), encoding="utf-8")
            start = time.process_time()
            table = read_data(path)
            print(f"{shape}: {sum(table.counts):,} payouts, {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    main()
