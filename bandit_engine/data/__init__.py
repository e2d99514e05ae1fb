"""People's own data tables, read as machines."""

from bandit_engine.data.reading import AmbiguousData, Answer, DataProblem, Layout, Reading
from bandit_engine.data.table import DataTable, read_data

__all__ = ["AmbiguousData", "Answer", "DataProblem", "DataTable", "Layout", "Reading", "read_data"]
