"""Stochastic multi-armed bandits: machines, policies, games and simulations. No Qt.

The names in `api` load on first use, so that a command can see to Ctrl+C before NumPy loads.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from bandit_engine.base.version import __version__ as __version__

if TYPE_CHECKING:
    from bandit_engine.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        # Tools probe for names such as __wrapped__, even in the middle of an import.
        if name == "__all__" or not name.startswith("_"):
            if find_spec(f"{__name__}.{name}"):
                return import_module(f"{__name__}.{name}")
            if hasattr(offered := import_module(f"{__name__}.api"), name):
                return getattr(offered, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), *globals()]
