"""A game in each of the newer worlds goes on after a relaunch from where it was left."""

import pytest

from tests.tours import toured

VISITORS = "--visitor A means 0.8 0.3 features 1 0 --visitor B means 0.2 0.7 features 1 1"
STARTS = [
    VISITORS,
    f"{VISITORS} --mode duel",
    "--house-kind mind_reader",
    "--house-kind mind_reader --mode duel",
    "--house-kind person --policy exp3",
    "--goal name_the_best --means 0.3 0.6",
    "--goal name_the_best --means 0.3 0.6 --mode duel",
]


@pytest.mark.parametrize("start", toured(STARTS, VISITORS))
def test_no_pull_is_lost(launch, start):
    first = launch(f"{start} --rounds 20")
    first.press("1", "2", "2")
    first.window.close()
    user = launch(None)
    user.click("Bring it back")
    user.wait_until(lambda: user.game.setup.rounds == 20)
    assert user.round_text == "Round 3 of 20"
    user.press("2")
    assert user.game.person.choices[: user.game.round].tolist() == [0, 1, 1, 1]
