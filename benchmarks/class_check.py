"""How long a class takes to check against UCB1, with files from `homework/`.

Every second student has a Thompson too, and the first has an endless loop.

python -m benchmarks.class_check [STUDENTS]
"""

import os
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from bandit_engine.checking.judging import USUAL_SEED
from bandit_engine.checking.rules import checkable
from bandit_engine.classroom.class_checks import check_class
from bandit_engine.cli.tournament import opened_entries
from benchmarks.homework import homework


def main(folder: Path, students: int) -> None:
    attempts = [each for each in homework() if each.rule == "ucb1"]
    right = cycle(each for each in attempts if each.hint is None)
    wrong = cycle(each for each in attempts if each.hint is not None)
    other = next(each.source for each in homework() if str(each) == "thompson: gammas")
    for number in range(students):
        source = next(wrong if number % 4 < 2 else right).source + other * (number % 2)
        (path := folder / f"Student {number:04}" / "homework.py").parent.mkdir()
        path.write_text(
            source if number else source.replace("return arm", "while 1: pass"), "utf-8"
        )
    began, workers = time.perf_counter(), os.cpu_count() or 1
    with opened_entries(folder) as entries:
        checked = check_class(checkable("ucb1"), entries.entrants, USUAL_SEED, workers, int)
    print(f"{checked.verdict}: {time.perf_counter() - began:.0f} s with {workers} workers")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 200)
