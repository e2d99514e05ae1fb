import numpy as np
import pytest

from bandit_engine.charts.chart import thinned
from bandit_engine.charts.scales import Scale


@pytest.mark.parametrize("scale", [Scale(0, 100_000), Scale(1, 100_000, log=True)])
@pytest.mark.parametrize("length", [2, 101, 150, 5_000, 100_001])
def test_a_thinned_line_keeps_its_ends_and_leaves_no_visible_gap(scale, length):
    x = np.arange(length, dtype=float)
    kept = thinned(x, scale, 100)
    assert (kept[0], kept[-1]) == (scale.low, length - 1) and len(kept) < 200
    assert (np.diff(kept) > 0).all()
    assert (np.diff(scale.place(x[kept]))[np.diff(kept) > 1] < 0.025).all()
