import atexit
import gc
import os
import shutil
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

# Hundreds of child processes import the project. With no bytecode, each would compile it anew.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# Every core has its tests already, and idle threads of linear algebra would spin on them.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

# The tests need no display, and must not flash windows on one.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # There, that platform warns unless it is told of a folder of fonts.
    os.environ["QT_QPA_FONTDIR"] = str(Path(__file__).parents[1] / "resources/fonts")
# Qt's file dialog would remember the tests' folders among the user's own settings.
os.environ["XDG_CONFIG_HOME"] = tempfile.mkdtemp()
atexit.register(shutil.rmtree, os.environ["XDG_CONFIG_HOME"], ignore_errors=True)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported and collected stays to the end, so it is not searched for garbage."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session")
def quickest_context():
    from bandit_engine.own import isolation  # Only now, since NumPy reads the environment once.

    with isolation._clean_start():
        return isolation._quickest_context()


@pytest.fixture(autouse=True)
def quick_workers(request, quickest_context):
    """On Linux, processes start as a tournament's children do: with the libraries already loaded.

    Each is still a new one. A test marked `spawns` starts them as the app does.
    """
    if request.node.get_closest_marker("spawns"):
        yield
    else:
        with patch("multiprocessing.get_context", lambda method=None: quickest_context):
            yield
