import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

from hypothesis import settings

# Hundreds of child processes import the project. With no bytecode, each would compile it anew.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# The tests need no display, and must not flash windows on one.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # There, that platform warns unless it is told of a folder of fonts.
    os.environ["QT_QPA_FONTDIR"] = str(Path(__file__).parents[1] / "resources/fonts")
# Qt's file dialog would remember the tests' folders among the user's own settings.
os.environ["XDG_CONFIG_HOME"] = tempfile.mkdtemp()
atexit.register(shutil.rmtree, os.environ["XDG_CONFIG_HOME"], ignore_errors=True)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")
