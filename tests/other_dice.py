"""Stands in for a NumPy whose generators give other numbers."""

import numpy as np


def change_the_dice(monkeypatch, version=None):
    monkeypatch.setattr(
        np.random, "default_rng", lambda seed: np.random.Generator(np.random.PCG64(seed).jumped())
    )
    if version:
        monkeypatch.setattr(np, "__version__", version)
