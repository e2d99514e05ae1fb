"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from scipy.special import ndtri

from bandit_engine import ChangingMachines, classics, read_own_policy, simulate
from bandit_engine.cli import main as cli
from bandit_engine.lab.experiment_files import read_experiment
from bandit_engine.lessons import built_in_lessons
from bandit_engine.policies import POLICIES
from bandit_engine.world.environment import Environment
from bandit_engine.world.schema import all_keys, read_world_table
from bandit_gui.shell.launch import read_request
from tests.tours import toured

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


OWN_POLICIES = blocks(ROOT / "docs/own-policies.md", "python")
AGENT = """
class Agent:
    def __init__(self, epsilon, k): self.arm = 0
    def choose(self): return self.arm
    def observe(self, arm, reward): self.arm = arm if reward else 1 - arm
"""


def commands(program):
    lines = (line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines())
    return [line for line in lines if line.startswith(f"{program} ")]


PYTHON, SIMULATIONS = blocks(ROOT / "docs/python-api.md", "python"), commands("bandit-sim")


@pytest.mark.parametrize("code", toured(PYTHON, PYTHON[0]), ids=lambda code: str(len(code)))
def test_a_python_example_runs(code, tmp_path):
    (tmp_path / "example.py").write_text(code, "utf-8")
    line = [sys.executable, "-X", "utf8", "example.py"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "") and done.stdout


@pytest.mark.parametrize("line", toured(SIMULATIONS, SIMULATIONS[0]))
def test_a_simulation_example_runs(line, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("my_policy.py").write_text(OWN_POLICIES[0], "utf-8")
    assert cli.main(shlex.split(line)[1:]) == 0 and capsys.readouterr().out


@pytest.mark.parametrize("code", OWN_POLICIES, ids=["plain", "adapter", "features", "subclass"])
def test_an_own_policy_example_learns(code, tmp_path):
    (tmp_path / "agent.py").write_text(AGENT, "utf-8")
    (tmp_path / "mine.py").write_text(code, "utf-8")
    policy = read_own_policy(tmp_path / "mine.py")
    assert 0 < simulate([0, 1], [policy], rounds=100, runs=20, seed=1)[0].regret < 3


@pytest.mark.parametrize("line", commands("bandit-arcade"))
def test_a_launch_example_is_accepted(line):
    assert read_request(shlex.split(line)[1:]).game.setup.rounds > 0


def test_the_experiment_example_opens(tmp_path):
    [text] = blocks(ROOT / "docs/experiments.md", "toml")
    (tmp_path / "example.toml").write_text(text, "utf-8")
    assert read_experiment(tmp_path / "example.toml").policies


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [each.lower().replace(" ", "-").replace("'", "") for each in headings]
    assert page == PAGES[0] or page.relative_to(ROOT).as_posix() in PAGES[0].read_text("utf-8")


def test_every_stored_format_has_its_row():
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("bandit_*/**/*.py"))
    page = (ROOT / "docs/file-formats.md").read_text("utf-8")
    assert set(re.findall(r'"(bandit-arcade-[a-z-]+)"', source)) == set(
        re.findall(r"\| `(bandit-arcade-[a-z-]+)` \|", page)
    )


def test_every_key_of_a_world_is_described():
    page = (ROOT / "docs/worlds.md").read_text("utf-8")
    assert [name for name in all_keys() if f"`{name}`" not in page] == []


@pytest.mark.parametrize("keys", blocks(ROOT / "docs/worlds.md", "toml"), ids=lambda k: str(len(k)))
def test_a_world_example_opens(keys):
    assert len(read_world_table(tomllib.loads(keys))) > 1


def test_the_readme_counts_what_there_is():
    page = PAGES[0].read_text("utf-8")
    assert f"runs {len(POLICIES)} policies" in page and f"The {len(POLICIES)} rules" in page
    assert f"{len(built_in_lessons())} lessons" in page


def test_a_drift_step_follows_the_stated_formula():
    def f(state, n):
        z = (state + (n + 1) * 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    quantiles = ndtri((np.arange(65_536) + 0.5) / 65_536)
    quantiles /= quantiles.std()
    env = Environment(ChangingMachines([0.5, 0.9], drift=0.3), seed=7, run=3, rounds=20)
    x = 0.9
    for t in range(2, 21):
        word = f(f(f(f(7, 4), 3), 1), (t - 1) // 4)
        x += 0.3 * quantiles[(word >> 16 * ((t - 1) % 4)) % 65_536]
        assert env.means_at(t - 1)[1] == pytest.approx(abs(x - 2 * round(x / 2)))
    assert quantiles.max() < 4.33


def test_the_table_of_classics_follows_their_files():
    page = (ROOT / "docs/experiments.md").read_text("utf-8")
    assert f"The {len(classics())} classics" in page
    for name, path in classics().items():
        each = read_experiment(path)
        size = f"{each.rounds:,} × {each.runs:,}"
        assert f"| `{name}` | {each.title} | {each.source} | {size} |" in page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_paths_that_a_page_names_exist(page):
    folders = "bandit_engine|bandit_gui|benchmarks|resources|tests|tools"
    paths = re.findall(rf"`(?:python )?((?:{folders})/(?!_)[\w/.]*)", page.read_text("utf-8"))
    assert [path for path in paths if not (ROOT / path).exists()] == []
