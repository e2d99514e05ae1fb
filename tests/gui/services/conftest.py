import pytest


@pytest.fixture
def quick_workers():
    """Here workers are spawned, as in the app."""
