"""Stands in for a library that is not installed, so that only code that uses it fails."""

import sys
import traceback
from typing import NoReturn

FOR_SHOW = frozenset(
    {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh", "altair", "plotnine"}
    | {"pandas", "tabulate", "rich", "tqdm", "IPython", "ipywidgets", "google", "wandb"}
)


class Missing:
    """A missing module, or anything taken from it. It can be named, as in an annotation."""

    _module: object

    def __init__(self, module: str) -> None:
        vars(self)["_module"] = module

    def __getattr__(self, name: str) -> "Missing":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __repr__(self) -> str:
        return f"<{self._module}, which is not installed>"

    def _name(self, *given: object) -> "Missing":
        return self

    def _call(self, *given: object, **named: object) -> "Missing":
        """A file may pick its colours as it loads, for a plot that is never drawn."""
        calls = traceback.walk_stack(sys._getframe())
        is_loading = any(frame.f_code.co_name == "run_top_level" for frame, _ in calls)
        if not is_loading or str(self._module).partition(".")[0] not in FOR_SHOW:
            self._fail()
        return self

    def _fail(self, *given: object, **named: object) -> NoReturn:
        raise error_of(self)

    __getitem__ = __or__ = __ror__ = _name
    __call__ = __setitem__ = _call
    __bool__ = __len__ = __iter__ = __float__ = __index__ = __array__ = __mro_entries__ = _fail
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __pow__ = __neg__ = _fail
    __truediv__ = __rtruediv__ = __lt__ = __le__ = __gt__ = __ge__ = __enter__ = __exit__ = _fail
    __eq__ = _fail
    __hash__ = object.__hash__


def error_of(missing: Missing) -> ModuleNotFoundError:
    module = vars(missing)["_module"]
    return ModuleNotFoundError(f"No module named {module!r}", name=module)
