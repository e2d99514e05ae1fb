"""How soon the Lab answers a slider."""

import statistics
import time

MOVES = 20


def main():
    from PySide6.QtWidgets import QApplication
    from window import open_window, run_for

    from bandit_engine import UCB, Machines, Thompson
    from bandit_engine.lab.experiments import Experiment

    application = QApplication([])
    window = open_window(application, "")
    window.show_screen("lab")
    machines = Machines([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.85])
    window.lab.open(Experiment(machines, (UCB(), Thompson()), rounds=1000, runs=100_000))
    run_for(3)

    for place, name in enumerate(("alpha", "a")):
        slider, waits = window.lab.form.policies.forms[place].fields[name].slider, []
        for move in range(MOVES):
            began = time.perf_counter()
            slider.setValue(3 + 3 * move)
            label = window.lab.plot.experiment.policies[place].label
            while window.lab.plot.view.chart.lines[place].label != label:
                run_for(0.002)
            application.processEvents()
            waits.append((time.perf_counter() - began) * 1000)
            run_for(0.4)
        print(f"First curve after moving {name}: {summary(waits)}")
    window.close()


def summary(milliseconds):
    return f"median {statistics.median(milliseconds):.0f} ms, longest {max(milliseconds):.0f} ms"


if __name__ == "__main__":
    main()
