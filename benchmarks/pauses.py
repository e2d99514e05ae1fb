"""The longest pause of the window in each feature, on small inputs and on the largest allowed.

    python -m benchmarks.pauses [PART ...] [--all] [--why] [--inputs FOLDER]

Each part has a new process, so first openings pay for their imports. It lists the stops that pause
for over 0.15 s, or with --all every stop. --why adds the lines of the app that took the time.
The large inputs take minutes to make, and --inputs keeps them for the next run.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from bandit_gui.shell.app import open_window, prepare
from bandit_gui.shell.launch import read_request
from bandit_gui.shell.warm_up import WarmUp
from benchmarks import pause_routes
from benchmarks.pause_meter import PauseMeter, run_for
from tests.gui import tour
from tests.gui.user import User

LONGEST, WORTH_LISTING = 0.25, 0.15
HANG_SECONDS = 900
STALL, MOST_STALLED = 0.033, 0.02
TOUR = {f"tour-{route.__name__}": route for route in (*tour.SCREENS, *tour.DIALOGS)}
PARTS = TOUR | {route.__name__: route for route in pause_routes.ROUTES}


class TimedUser(User):
    """The tests' user, who waits in a real event loop and lets the window rest after each act."""

    def __init__(self, window, meter, inputs):
        super().__init__(window, None)
        self.meter, self.inputs = meter, inputs

    def wait_until(self, condition, seconds=None):
        """Or until `seconds` have passed."""
        deadline = time.monotonic() + (HANG_SECONDS if seconds is None else seconds)
        while not (met := condition()) and time.monotonic() < deadline:
            run_for(0.02)
        assert met or seconds is not None, "The window never got there."

    def _wait(self, condition):
        self.wait_until(condition)

    def return_to_window(self):
        run_for(0.005)
        super().return_to_window()

    def prepared(self, value=None):
        """Leaves out the time that went on making `value`, which is no work of the window's."""
        self.meter.take()
        return value


def launch(scratch, options):
    screens = [{"name": "0", "width": 1920, "height": 1080}]
    (scratch / "screens.json").write_text(json.dumps({"screens": screens}))
    os.chdir(scratch)  # The platform's options cannot hold a path with a colon.
    os.environ["XDG_CONFIG_HOME"] = str(scratch)
    prepare(QApplication(["pauses", "-platform", "offscreen:configfile=screens.json"]))
    window = open_window(read_request(["--seed", "1"]), scratch / "home")
    window.resize(1600, 900)
    user = TimedUser(window, PauseMeter(options.why), options.inputs)
    user.return_to_window()
    warm_up = WarmUp(window, window.settings.home)
    user.wait_until(lambda: not warm_up.busy)
    return user.prepared(user)


def explain(pause):
    for place, seconds in pause.calls.items():
        if seconds > pause.cpu / 5:
            print(f"{'':8}{seconds:5.3f} {place}")


def walk(name, user, options):
    longest, stops = (0, ""), 0
    for stop in PARTS[name](user):
        run_for(0.1)
        pauses, stops = user.meter.take(), stops + 1
        worst = max(pauses, key=lambda pause: pause.seconds)
        longest = max(longest, (worst.seconds, stop))
        figures = f"{worst.seconds:5.2f} s, {max(pause.cpu for pause in pauses):5.2f} s of CPU"
        missed, listed = worst.seconds > LONGEST, worst.seconds > WORTH_LISTING
        if PARTS[name] in pause_routes.PLAYBACK:
            played = sum(pause.seconds for pause in pauses)
            share = sum(pause.seconds for pause in pauses if pause.seconds > STALL) / played
            working = sum(pause.cpu for pause in pauses if pause.cpu > STALL) / played
            figures += f", {share:5.1%} in stalls, {working:5.1%} by CPU"
            missed, listed = missed or share > MOST_STALLED, True
        if listed or options.all:
            print(f"{'!' if missed else ' '} {figures}: {stop}")
        if options.why and missed:
            explain(worst)
        user.prepared()
    return f"{stops} stops, the longest {longest[0]:.2f} s ({longest[1]})"


def main(scratch):
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Parts: {' '.join(PARTS)}")
    parser.add_argument("parts", nargs="*", default=PARTS, help="`tour` is all the tour's parts")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--why", action="store_true")
    parser.add_argument("--inputs", type=lambda text: Path(text).resolve(), default=scratch)
    options = parser.parse_args()
    names = [name for part in options.parts for name in (TOUR if part == "tour" else [part])]
    if unknown := set(names) - set(PARTS):
        parser.error(f"No such part: {' '.join(unknown)}")
    if len(names) > 1:
        flags = ["--all"] * options.all + ["--why"] * options.why + ["--inputs", options.inputs]
        command = [sys.executable, "-m", "benchmarks.pauses"]
        return max(subprocess.run([*command, name, *flags]).returncode for name in names)
    sys.stdout.reconfigure(line_buffering=True)
    options.inputs.mkdir(exist_ok=True)
    began, user = time.monotonic(), launch(scratch, options)
    try:
        summary = walk(names[0], user, options)
    finally:
        user.meter.stop()
        user.window.shut_down()
    print(f"{names[0]}: {summary}, in {time.monotonic() - began:.0f} s")
    QApplication.instance().shutdown()
    return 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
