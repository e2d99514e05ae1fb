"""Plays homework in the test's own process, since a child for each of many files is slow."""

import json
import math
from textwrap import dedent
from types import ModuleType

from bandit_engine.knowledge.evidence import Setting
from bandit_engine.own.adapting import make_plain
from bandit_engine.own.arms import as_arm
from bandit_engine.own.classes import name_of_policy
from bandit_engine.own.dialect_trials import dialect_of
from bandit_engine.own.interface import Interface
from bandit_engine.own.methods import Outliner
from bandit_engine.own.programs import program_of
from bandit_engine.own.reading import own_policy_as_typed

ROUNDS = 40
UCB1 = """
import math
def best(counts, sums, t=None):
    t = sum(counts) + 1 if t is None else t
    if 0 in counts:
        return list(counts).index(0)
    scores = [s / n + math.sqrt(2 * math.log(t) / n) for n, s in zip(counts, sums)]
    return scores.index(max(scores))
"""


def payout(arm, t):
    return int((t * t + 3 * t) % 7 < 2 * arm + 1)


def ucb1_choices():
    pulls, chosen = [[], [], []], []
    for t in range(1, ROUNDS + 1):
        index = [
            sum(paid) / len(paid) + (2 * math.log(t) / len(paid)) ** 0.5 if paid else math.inf
            for paid in pulls
        ]
        chosen.append(index.index(max(index)))
        pulls[chosen[-1]].append(payout(chosen[-1], t))
    return chosen


def notebook(*cells):
    """A cell that begins with "md:" is Markdown."""
    written = [
        {"cell_type": "markdown" if text.startswith("md:") else "code"}
        | {"source": text.splitlines(keepends=True), "metadata": {}}
        for text in cells
    ]
    return json.dumps({"cells": written, "nbformat": 4, "nbformat_minor": 4, "metadata": {}})


def written(folder, source, settings="", name="mine.py"):
    (folder / name).write_text(dedent(source), "utf-8")
    return own_policy_as_typed(f"{folder / name}{settings}")


def loaded(own):
    module = ModuleType("__main__")  # A dataclass looks its module up.
    module.__file__ = str(own.path)
    program = program_of(own, own.source, module.__file__)
    program.run_top_level(vars(module))
    return module, program


def player_of(own, setting=None):
    module, program = loaded(own)
    outline = Outliner({module.__file__: own.source}.get)
    kind = vars(module)[name_of_policy(own, module, [], outline)]
    interface = Interface(outline(kind), dict(own.values), dict(own.offered), own.source)
    interface.check(own, program.demo_rounds)
    dialect = dialect_of(lambda: kind, interface, own)
    return make_plain(kind, interface, setting or Setting(3, ROUNDS), dialect)


def choices_of(own):
    player, chosen = player_of(own), []
    for t in range(1, ROUNDS + 1):
        chosen.append(as_arm(player.select_arm(), 3, player.select_arm))
        player.update(chosen[-1], payout(chosen[-1], t))
    return chosen
