import multiprocessing

import pytest

from bandit_engine.own import isolation


@pytest.fixture(scope="session")
def quickest_context():
    with isolation._clean_start():
        return isolation._quickest_context()


@pytest.fixture(autouse=True)
def quick_workers(request, monkeypatch, quickest_context):
    if not request.node.get_closest_marker("spawns"):
        monkeypatch.setattr(multiprocessing, "get_context", lambda method=None: quickest_context)
