"""The checker's errors and speed, on the right and wrong files of `homework/`.

python -m benchmarks.checker [SEEDS] [WORDS IN THE FILES' NAMES]
"""

import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from bandit_engine import check_policy, read_own_policy
from benchmarks.homework import homework


def main(folder: Path, seeds: int, words: str) -> None:
    tally: Counter[str] = Counter()
    seconds = {}
    for each in (each for each in homework() if words in str(each)):
        (path := folder / "homework.py").write_text(each.source, "utf-8")
        for seed in range(1, seeds + 1):
            began = time.perf_counter()
            check = check_policy(each.rule, read_own_policy(path), seed=seed)
            seconds[f"{each}, seed {seed}"] = time.perf_counter() - began
            tally["right" if each.hint is None else "wrong"] += 1
            tally["with a known slip"] += bool(each.hint)
            if check.error:
                raise check.error
            if check.agrees != (each.hint is None):
                fault = "wrong but passed" if check.agrees else "right but failed"
            elif each.hint and each.hint not in str(check.hint):
                fault = "slip not named"
            else:
                continue
            tally[fault] += 1
            print(f"{fault}: {each}, seed {seed}. {check.hint}", flush=True)
    for name in ("right", "right but failed", "wrong", "wrong but passed"):
        print(f"{name}: {tally[name]}")
    print(f"with a known slip: {tally['with a known slip']}, not named: {tally['slip not named']}")
    slowest = max(seconds, key=seconds.__getitem__)
    middle = statistics.median(seconds.values())
    print(f"A check: median {middle:.2f} s, at most {seconds[slowest]:.2f} s ({slowest})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 1, " ".join(sys.argv[2:]))
