"""A lesson on a replay opens, and can be finished, with figures that say nothing there."""

import base64
import struct
import zlib

from bandit_engine.lessons import read_lesson
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.games import opening_game, with_posterior
from bandit_engine.lessons.states import ExperimentState, GameState

PAYOUTS = base64.b64encode(zlib.compress(struct.pack("<8d", 1, 0, 0, 0, 0, 1, 1, 1))).decode()
GAME = 'kind = "game"\nmode = "practice"\npulls = [1, 1]'


def step_of(folder, scene, until, done, replay="true"):
    (path := folder / "mine.toml").write_text(
        'format = "bandit-arcade-lesson"\nversion = 2\ntitle = "Mine"\n'
        f'[[scenes]]\nname = "s"\nrounds = 4\n{scene}\nreplay = {replay}\n'
        f'data.counts = [4, 4]\ndata.payouts = "{PAYOUTS}"\n'
        '[[steps]]\ntitle = "One"\nscene = "s"\n'
        f'task = {{ text = "Go.", until = {until}, done = "{done}" }}\n',
        "utf-8",
    )
    return read_lesson(path).steps[0]


def test_a_task_waits_for_all_but_the_realised_regret_option(tmp_path):
    step = step_of(tmp_path, GAME, ["round >= 4", "realised_on = 1"], "It cost {cost.1}.")
    game = opening_game(step.scene)
    assert not step.task.is_met(Figures(step.scene, GameState(game)).value)
    game.pull(0)
    game.pull(0)
    figures = Figures(step.scene, GameState(game, frozenset({"realised"})))
    assert figures.value("realised_on") == 0 and step.task.is_met(figures.value)
    assert step.task.awaited == ["cost.1"]
    assert step.task.done.filled(figures.text).plain == "It cost 2.0."


def test_outside_a_replay_the_task_waits_for_that_option(tmp_path):
    step = step_of(tmp_path, GAME, ["realised_on = 1"], "", replay="false")
    game = opening_game(step.scene)
    for options, met in ((set(), False), ({"realised"}, True)):
        assert step.task.is_met(Figures(step.scene, GameState(game, options)).value) is met


def test_the_share_of_significant_tests_is_unknown_and_holds_no_task_up(tmp_path):
    scene = 'kind = "experiment"\npolicies = ["ucb"]\nruns = 2'
    step = step_of(tmp_path, scene, ["significant.1 >= 0"], "{significant.1} of {runs}")
    experiment = step.scene.experiment
    results = dict(zip(experiment.jobs, experiment.run().values(), strict=True))
    figures = Figures(step.scene, ExperimentState(experiment, results))
    assert figures.value("regret.1") is not None
    assert step.task.done.filled(figures.text).plain == "… of 2"
    assert step.task.is_met(figures.value) and step.task.awaited == ["runs"]


def test_a_students_posterior_says_what_it_assumes(tmp_path):
    for replay, caveat in (("true", ", as if the rows were random draws"), ("false", "")):
        game = opening_game(step_of(tmp_path, GAME, ["round >= 4"], "", replay).scene)
        belief = with_posterior(game.snapshot(), game.players[0]).followed.belief
        assert belief.name == f"Beta posterior{caveat}"
