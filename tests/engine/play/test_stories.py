import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.lab.simulation import simulate
from bandit_engine.play.game import new_game
from bandit_engine.play.presets import stories
from bandit_engine.saved_games import SavedGame, game_bytes, read_game
from bandit_engine.world.schema import read_world, world_table

HEADLINES, GAME, TRIAL = stories()


def test_the_stories_have_the_published_rates():
    assert HEADLINES.machines.means == (40 / 3756, 24 / 3694, 38 / 3763, 17 / 3737)
    assert GAME.machines.means == (8502 / 44700, 8279 / 45489)
    assert TRIAL.machines.means == (63 / 93, 38 / 92)
    for story, rounds in zip(stories(), (14_950, 90_189, 185), strict=True):
        assert story.rounds == rounds and f"{rounds:,}" in story.lesson


@pytest.mark.parametrize("story", stories(), ids=lambda story: story.story)
def test_a_description_keeps_the_words_and_the_credit(story):
    words = read_world(world_table(story.machines)).setting(10).words
    assert words.story == story.story and story.source in words.credit


def test_an_unknown_story_is_refused():
    with pytest.raises(InputError, match=r"data\.story: .*headlines, pages, game or trial"):
        read_world({"data": {"counts": [9, 9], "means": [0.1, 0.2], "story": "opera"}})


def test_a_saved_game_keeps_its_story(tmp_path):
    path = tmp_path / "trial.game"
    path.write_bytes(game_bytes(SavedGame(new_game(TRIAL.machines, ["ucb"], seed=1), 0, 0)))
    assert read_game(path).game.snapshot().setting.words.pull == "patient"


@pytest.mark.tour
def test_the_headlines_teach_what_they_say():
    run = simulate(HEADLINES.machines, ["thompson", "ucb"], rounds=14_950, runs=10, seed=1)
    thompson, ucb = run.results
    assert thompson.pulls[[0, 2]].sum() > 0.7 * 14_950
    assert 0.85 * 40.38 < ucb.regret < 40.38  # An even split loses 40.38 clicks.


def test_the_trial_teaches_what_it_says():
    for result in simulate(
        TRIAL.machines, ["thompson", "ucb"], rounds=185, runs=50, seed=1
    ).results:
        assert result.pulls[1] < 92 / 2
