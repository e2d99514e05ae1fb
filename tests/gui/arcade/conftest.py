from itertools import count

import pytest


@pytest.fixture(autouse=True)
def seeds_in_order(monkeypatch):
    monkeypatch.setattr("bandit_gui.arcade.screen.fresh_seed", count(1).__next__)
