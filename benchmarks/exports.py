"""The longest pause of the window while it draws, shows and exports the largest results.

Run it as `window.py` is run. Pauses are CPU time of the window's thread, and so leave out any
wait for the disk. Results of a million runs are those of 64 runs, stretched.
"""

import resource
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit
from window import open_window, run_for

from bandit_engine import UCB, Machines, simulate
from bandit_engine.base import limits
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.lab.sweeps import Axis, Sweep
from bandit_engine.play.game import new_game
from bandit_engine.world.changing import ChangingMachines
from bandit_gui.plots.figure_dialog import FigureDialog
from bandit_gui.plots.figure_files import copy_picture, save_figure
from bandit_gui.plots.figure_style import CENTIMETRES, FigureStyle
from bandit_gui.widgets.numbers import NumbersDialog
from bandit_gui.widgets.stepwise import StepwiseDialog

QUICK = "--quick" in sys.argv  # It stops each long save after twenty steps.
RUNS, POLICIES = limits.SIMULATION_RUNS.most, limits.EXPERIMENT_POLICIES.most


def shown(window, kind):
    return next((each for each in window.findChildren(kind) if each.isVisible()), None)


def pause(action):
    began = time.thread_time()
    action()
    QApplication.processEvents()
    return time.thread_time() - began


def longest_pause(window, action, path):
    """Through its progress, its choice of a file and its progress again, to the end."""
    pauses = [pause(action)]
    while dialog := shown(window, QDialog):
        if isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            pauses.append(pause(dialog.accept))
        elif isinstance(dialog, StepwiseDialog) and not (QUICK and len(pauses) > 20):
            pauses.append(pause(lambda: time.sleep(0.001)))
        else:
            pauses.append(pause(dialog.reject))
    path.unlink(missing_ok=True)
    return max(pauses)


def measure(window, name, card, draw):
    def figure(style=None):
        return replace(card.exportable(), style=style)

    largest = FigureStyle(CENTIMETRES[1], CENTIMETRES[1])
    actions = {
        "draw": draw,
        "numbers": lambda: NumbersDialog(card, name, figure().rows()).open(),
        "copy": lambda: copy_picture(card, figure()),
        "preview": lambda: FigureDialog(card, figure()).open(),
        **{s: lambda s=s: save_figure(card, figure(), s) for s in ("csv", "svg", "pdf", "png")},
        "largest.png": lambda: save_figure(card, figure(largest), "png"),
    }
    with tempfile.TemporaryDirectory() as folder:
        pauses = [
            f"{what} {longest_pause(window, action, Path(folder, f'a.{what}')):.2f}"
            for what, action in actions.items()
        ]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{name:10} {', '.join(pauses)} s; peak so far {peak:.0f} MB", flush=True)


def lab(window):
    window.show_screen("lab")
    plot, dice = window.lab.plot, np.random.default_rng(1)
    machines = Machines(np.linspace(0.1, 0.9, limits.SIMULATION_MACHINES.most).tolist())
    policies = tuple(UCB(alpha=2 + n) for n in range(POLICIES))
    sweep = Sweep((Axis("rounds", tuple(range(951, 951 + limits.SWEEP_VALUES.most))),))
    experiment = Experiment(machines, policies, rounds=1000, runs=RUNS, sweep=sweep)
    [small] = simulate(machines, [UCB()], rounds=1000, runs=64, seed=1)
    regrets = {policy: dice.gamma(9, 40, RUNS) for policy in policies}
    results = {
        job: replace(small, job=job, runs=RUNS, regrets=regrets[job.policy])
        for job in (*experiment.jobs, *experiment.sweep_jobs)
    }
    plot.runner.stop()
    plot.runner.want = lambda *_, **__: None
    plot.runner.results = lambda: results
    plot.open(experiment)
    for view in View:
        measure(window, view.value, plot, lambda view=view: plot.set_view(view))


def game(window):
    play, rounds = window.play, limits.GAME_ROUNDS.most
    machines = ChangingMachines(np.linspace(0.1, 0.9, limits.GAME_MACHINES.most), drift=0.001)
    longest = new_game(machines, ["ucb", *["greedy"] * 5], rounds=rounds, seed=1)
    longest.seek(rounds)
    play.controller.show_game(longest, rounds, reveal=True)
    run_for(1)
    measure(window, "machines", play.machines_panel, play.controller.publish)
    measure(window, "timeline", play.play_controls, play.controller.publish)
    measure(window, "means", play.regret, play.controller.publish)
    measure(window, "regret", play.regret, play.regret.means.toggle)


if __name__ == "__main__":
    window = open_window(QApplication([]), "--mode watch")
    run_for(1)
    for part in (game, lab):
        if part.__name__ in sys.argv or not {"game", "lab"} & set(sys.argv):
            part(window)
    window.shut_down()
