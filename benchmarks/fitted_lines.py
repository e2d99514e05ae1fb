"""A frame with fitted lines, near round 100,000, beside a bare pyqtgraph window.

    python -m benchmarks.fitted_lines [--cpu]

It needs a display, as `window.py` does.
"""

import numpy as np
from PySide6.QtWidgets import QApplication

from bandit_engine import LinearThompson, LinUCB
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.visitors import VisitorKind, VisitorMachines
from benchmarks.window import FRAMES, bare_window, compare, open_window, run_for, top_speed

ROUNDS = 100_000


def world(machines, payout):
    first = np.linspace(0.1, 0.9, machines)
    values = np.linspace(0, 1, 20).tolist()
    kinds = [VisitorKind("", 1, first + (1 - 2 * first) * z, [1, z]) for z in values]
    return VisitorMachines(kinds, payout)


def main():
    window = open_window(QApplication([]), "--mode watch")
    _plot, bare_frame = bare_window()
    controller, ellipse = window.play.controller, window.play.machines_panel.ellipse
    for machines, payout, policy in (
        (3, "bernoulli", LinUCB()),
        (10, "gaussian", LinearThompson()),
    ):
        window.play.start(Setup(Mode.WATCH, world(machines, payout), (policy,), ROUNDS, 1))
        controller.shift(ROUNDS - 10_000 - 2 * FRAMES)
        run_for(0.5)
        for shown in (False, True):
            ellipse.setChecked(shown)
            name = f"{machines} machines, {policy.title}{', ellipse' * shown}"
            compare(name, lambda _: controller.shift(1), bare_frame)
        ellipse.setChecked(False)
        top_speed(controller)
    window.shut_down()


if __name__ == "__main__":
    main()
