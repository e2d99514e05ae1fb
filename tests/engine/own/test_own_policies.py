import json
import subprocess
import sys

import pytest

from bandit_engine import InputError, Machines, new_game, read_own_policy, simulate
from bandit_engine.base.resources import RESOURCES
from bandit_engine.blocks import Job
from bandit_engine.lab.experiment_files import experiment_text
from bandit_engine.lab.experiments import Experiment
from bandit_engine.own import isolation
from bandit_engine.policies import as_policy
from bandit_engine.replay import record_run
from bandit_engine.saved_games import SavedGame, game_bytes, read_game
from bandit_engine.teach.prediction import PredictionQuestion

HEAD = "import os, sys\nimport numpy as np\nfrom bandit_engine import Policy\nclass Mine(Policy):\n"
SCORES = HEAD + "    def scores(self, seen, draws):\n        "
# A new Python starts sooner without the whole API.
LIGHT_SCORES = SCORES.replace("from bandit_engine import", "from bandit_engine.policies import")
UCB_3 = SCORES + "return seen.averages + np.sqrt(3 * np.log(seen.t) / (2 * seen.pulls))\n"


@pytest.fixture
def own(tmp_path):
    def write(source, name="mine.py"):
        (tmp_path / name).write_text(source, "utf-8")
        return read_own_policy(tmp_path / name)

    return write


def test_a_students_ucb_has_ucbs_exact_regret_even_saved_by_notepad(own):
    policy = own("\ufeff" + UCB_3.replace("\n", "\r\n"))
    [result] = simulate([0, 1], [policy], rounds=21, runs=30, seed=1)
    assert (result.regret, result.regret_sd) == (3, 0)


@pytest.mark.parametrize(
    "body",
    [
        "s = seen.averages; s += np.sqrt(1.5 * np.log(seen.t) / seen.pulls); return s",
        "return seen.averages + np.sqrt(1.5 * np.log(seen.pulls.sum() + 1) / seen.pulls)",
        "self.t = getattr(self, 't', 0) + 1\n        if seen.pulls[0] > 99: return\n"
        "        return seen.averages + np.sqrt(1.5 * np.log(self.t) / seen.pulls)",
    ],
    ids=["in place", "sum", "if and self"],
)
def test_a_subclass_written_for_one_game_is_right_in_many(own, body):
    [result] = simulate([0, 1], [own(SCORES + body)], rounds=21, runs=30, seed=1)
    assert (result.regret, result.regret_sd) == (3, 0)


def test_a_subclass_can_ask_for_many_runs_at_once(own):
    body = "assert seen.pulls.shape == (2, 5)\n        return draws + np.random.rand(2, 5)\n"
    more = "    many_runs_at_once = True\n    draw = lambda self, seen, dice: dice.uniform()"
    job = Job(Machines([0, 1]), own(SCORES + body + more), 200, seed=1)
    [result] = simulate(job.world, [job.policy], rounds=200, runs=5, seed=1)
    assert (record_run(job, 5, 3)[1].choices == 0).sum() == result.regrets[3]


def test_the_template_has_its_rule_and_fair_ties():
    template = read_own_policy(RESOURCES / "policy_template.py")
    [result] = simulate([0, 0, 1], [template], rounds=2, runs=300, seed=1)
    assert result.pulls == pytest.approx([2 / 3] * 3, abs=0.1)
    game = new_game([0, 1], [template], rounds=9, seed=1)
    game.seek(5)
    assert game.snapshot().followed.belief.bars.tolist() == [0.5, 1 + 0.5 / 2]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (SCORES + "return (", r"line 6: SyntaxError"),
        (SCORES + "return seen.pulls * (1 // (5 - seen.t))", r"line 6: ZeroDivisionError.*round 5"),
        (SCORES + "return seen.averages * np.nan", r"line 5: scores returned NaN for machine 1"),
        (
            SCORES + "return seen.averages[0]",
            r"line 5: .* here \(2, 1\), but returned the shape \(1,\)",
        ),
        (SCORES + "pass", "line 5: .*returned nothing"),
        (SCORES + "while True: pass", "line 6: .*endless loop"),
        pytest.param(
            SCORES + "return sum(range(10**15))", "line 6: .*endless loop", marks=pytest.mark.tour
        ),
        pytest.param(
            "while True:\n    N = 1\n" + SCORES + "return N",
            "line [12]: .*endless loop",
            marks=pytest.mark.tour,
        ),
        (SCORES + "sys.exit(3)", "line 6: SystemExit"),
        (SCORES + "os._exit(0)", "ended its own process"),
        (SCORES + "input()", "line 6: EOFError"),
        (HEAD + "    pass", "has no method scores"),
        ("x = 1", "defines no class"),
    ],
    ids=lambda text: text.removeprefix(SCORES)[-22:],
)
def test_each_kind_of_mistake_names_the_file_and_the_line(own, monkeypatch, source, message):
    monkeypatch.setattr(isolation, "ROUND_SECONDS", 1.5 if "endless" in message else 60)
    # On a slow computer, loading the whole API would itself outlast that wait.
    source = source.replace("from bandit_engine import", "from bandit_engine.policies import")
    with pytest.raises(InputError, match=rf"^übung 1\.py.*{message}"):
        simulate([0.2, 0.8], [own(source, "übung 1.py")], rounds=10, runs=3, seed=1)


def test_a_slip_in_the_evidence_cannot_falsify_the_regret(own):
    policy = own(SCORES + "seen.pulls[0] = 1\n        return -seen.totals")
    [result] = simulate([0, 1], [policy], rounds=20, runs=2, seed=1)
    assert result.regret == 19


def test_a_print_does_not_corrupt_json_and_a_mark_is_repeatable(own, tmp_path):
    own(
        LIGHT_SCORES
        + "print('hi'); os.write(1, b'raw')\n        return np.random.rand(*seen.pulls.shape)"
    )
    command = [sys.executable, "-c", "from bandit_engine.cli.main import main; main()"]
    command += ["--means", "0.2", "0.8", "--policy", "mine.py", "--rounds", "9", "--runs", "40"]
    reports = []
    for workers in ("1", "2"):
        options = ["--json", "--seed", "1", "--workers", workers]
        done = subprocess.run(command + options, cwd=tmp_path, capture_output=True, check=True)
        reports.append(json.loads(done.stdout))
    assert reports[0] == reports[1] and reports[0]["results"][0]["policy"] == "mine.py"


def test_a_saved_game_replays_without_the_file_and_holds_no_code(own, tmp_path):
    game = new_game([0, 1], [own(UCB_3)], rounds=21, seed=1)
    (tmp_path / "game.bandit").write_bytes(game_bytes(SavedGame(game, 0), portable=False))
    (tmp_path / "mine.py").unlink()
    again = read_game(tmp_path / "game.bandit").game
    again.seek(2)
    assert again.snapshot().followed.belief.bars == pytest.approx([1.2837, 2.2837], abs=1e-4)
    again.seek(21)
    assert again.snapshot().standings[0].score.regret == 3 and again.setup.agents[0].source == b""


def test_a_run_of_the_lab_can_be_replayed(own):
    job = Job(Machines([0.4, 0.6]), own(UCB_3), 30, seed=1)
    [result] = simulate(job.world, [job.policy], rounds=30, runs=5, seed=1)
    choices = record_run(job, 5, 3)[1].choices
    assert 0.2 * (choices == 0).sum() == pytest.approx(result.regrets[3])


def test_a_shared_file_can_never_name_code(own, tmp_path):
    policy = own(UCB_3)
    with pytest.raises(InputError, match="Unknown policy"):
        as_policy(str(tmp_path / "mine.py"))
    with pytest.raises(InputError, match="never runs code"):
        experiment_text(Experiment(Machines([0, 1]), (policy,)))


def test_the_first_pulls_of_a_students_policy_can_be_predicted(own):
    [agent] = new_game([0.2, 0.5, 0.8], [own(UCB_3)], rounds=5, seed=1).players
    asked = PredictionQuestion(agent, agent.move(agent.evidence_after(0), 0))
    assert [asked.judge(guess).right for guess in range(3)] == [True] * 3
