"""The lesson format, its messages, and the progress file."""

import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandit_engine.base.errors import InputError
from bandit_engine.lessons import built_in_lessons, find_lesson, read_lesson
from bandit_engine.lessons.figure_tables import TABLES
from bandit_engine.lessons.lesson import Part
from bandit_engine.lessons.progress import Progress
from bandit_engine.lessons.tex import plain_formula

ROOT = Path(__file__).parents[3]
FORMATS = ROOT / "tests/data/formats"
SAMPLE = (FORMATS / "lesson-v1.toml").read_text(encoding="utf-8")
MANUAL = (ROOT / "docs/writing-lessons.md").read_text(encoding="utf-8")


def read(folder, text, encoding="utf-8"):
    (folder / "mine.toml").write_bytes(text.encode(encoding))
    return read_lesson(folder / "mine.toml")


@pytest.mark.parametrize("name", built_in_lessons())
def test_each_lesson_is_a_full_one(name):
    lesson = read_lesson(find_lesson(name))
    steps = lesson.steps
    assert lesson.key == name and 5 <= lesson.minutes <= 10 and len(steps) >= 6
    assert sum(step.question is not None for step in steps) >= 3
    assert all(step.task or step.question for step in steps)
    assert any("<math display>" in each for step in steps for each in step.text.paragraphs)


def test_an_unknown_name_lists_the_lessons():
    assert find_lesson(" UCB ").name == "ucb.toml"
    assert find_lesson("mine.toml") == Path("mine.toml")
    with pytest.raises(InputError, match=r"“ubc”\. Use explore, regret, .* or third-class, or the"):
        find_lesson("ubc")


def test_notepad_and_decimal_commas_change_nothing(tmp_path):
    typed = SAMPLE.replace("[0.25, 0.75]", '["0,25", "75%"]').replace("\n", "\r\n")
    plain, saved = read(tmp_path, SAMPLE), read(tmp_path, typed, "utf-8-sig")
    assert saved.steps[:2] == plain.steps[:2]
    assert plain.steps[0].scene.setup.world.means == (0.25, 0.75)


@pytest.mark.parametrize("field", ["kind", "scene", "mode"])
def test_letter_case_changes_nothing(tmp_path, field):
    shouted = re.sub(rf'(?m)(?<=^{field} = )".*"', lambda value: value[0].upper(), SAMPLE)
    assert shouted != SAMPLE
    assert read(tmp_path, shouted).steps[:2] == read(tmp_path, SAMPLE).steps[:2]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 4", "version: A newer Bandit Arcade"),
        ('"Pull"', '"Pull', "line 49"),
        ('title = "Choose"', 'titel = "Choose"', "step 2: There is no field “titel”"),
        ('title = "Choose"', 'title = "Pull"', "step 2, “Pull”: title: Another step"),
        (
            'kind = "coverage"',
            'kind = "python"',
            "scene 3: kind: Invalid value 'python'. Use game,",
        ),
        ("[0.25, 0.75]", "[0.25, 7.5]", "scene “by hand”: means: A Bernoulli mean"),
        ("rounds = 10\n", "rounds = 500000\n", "rounds: A game has 1 to 100,000"),
        ("ucb:alpha=2", "mine.py", "policies: Unknown policy"),
        ('slider = "epsilon"', 'slider = "alpha"', "scene “many”: slider:"),
        ("[20, 40]", "[20, 0]", "horizons: rounds:"),
        ('scene = "many"', 'scene = "mnay"', "step 2, “Choose”: scene: No scene is named"),
        ('"scores"]', '"proof"]', "show: proof needs a game whose mode is watch"),
        ("round = 2\n", "round = 11\n", "round: This game has rounds 0 to 10"),
        ("{gap.1}", "{gaps.1}", "text: This scene has no figure “gaps.1”"),
        ("{gap.1}", "{gap.3}", "gap needs the number of a machine, from 1 to 2"),
        ("{gap.1}", "{gap.__class__}", "no figure “gap.__class__”"),
        ('"It is."', r'"$\beta$"', "question: right: A backslash was read as an escape"),
        ('"It is."', r'"$\theta$"', "question: right: A backslash was read as an escape"),
        ("pulls.1 >= 3", "pulls.1 is 3", "task: until: Write a figure"),
        ("answer = 1\n", "answer = 3\n", "question: answer: The choices are 1 to 2"),
        (', why_not = "Its mean is higher."', "", "choice 2: why_not: This needs some text"),
        ("minutes = 3", "#" * 1_000_000, "too large"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_place(tmp_path, old, new, message):
    assert old in SAMPLE
    with pytest.raises(InputError, match=rf"^mine\.toml: .*{re.escape(message)}"):
        read(tmp_path, SAMPLE.replace(old, new))


VALUES = ["0", "-1", "nan", "1e999", "1e30", '""', '"$"', '"{x}"', "[]", "[[]]", "{}", "true"]
ASSIGNMENTS = list(re.finditer(r"(?m)^\w+ = (.*)$", SAMPLE))


@pytest.mark.tour
@settings(max_examples=300)
@given(st.sampled_from(ASSIGNMENTS), st.sampled_from(VALUES))
def test_any_value_is_read_or_refused(tmp_path_factory, line, value):
    try:
        text = SAMPLE[: line.start(1)] + value + SAMPLE[line.end(1) :]
        assert len(read(tmp_path_factory.getbasetemp(), text).steps) == 5
    except InputError as error:
        assert str(error).startswith("mine.toml: ")


def test_formulas_read_as_plain_text():
    assert plain_formula(r"T_i \le \frac{2 \alpha \ln T}{\Delta_i^2}") == "T_i ≤ (2α ln T)/(Δ_i^2)"
    assert plain_formula(r"\sum_{t=1}^{T} \hat{\mu}") == "Σ_(t = 1)^T μ-hat"


def test_the_manual_is_complete_and_its_example_opens(tmp_path):
    names = {name for table in TABLES.values() for name in table} | set(Part)
    assert [name for name in names if not re.search(rf"[` ]{re.escape(name)}[`. ]", MANUAL)] == []
    assert read(tmp_path, re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]).steps


@pytest.fixture
def regret():
    return read_lesson(find_lesson("regret"))


def test_version_1_progress_opens(regret, tmp_path):
    progress = Progress(shutil.copy(FORMATS / "lesson-progress-v1.json", tmp_path / "p.json"))
    assert progress.done(regret) == [True, True] + [False] * 5
    assert progress.place(regret) == 2


def test_two_windows_share_progress_and_a_reset(regret, tmp_path):
    path = tmp_path / "home/progress.json"
    one, other = Progress(path), Progress(path)
    one.note(regret, regret.steps[0], done=True)
    other.note(regret, regret.steps[1], done=True)
    assert Progress(path).done(regret)[:3] == [True, True, False]
    one.reset()
    other.note(regret, regret.steps[2], done=True)
    assert Progress(path).done(regret)[:3] == [False, False, True]


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\x00", b"[]", b"[" * 9000, b'{"format": "bandit-arcade-progress", "version": 3}'],
    ids=lambda content: str(content[:5]),
)
def test_unreadable_progress_is_set_aside(regret, tmp_path, content):
    path = tmp_path / "progress.json"
    path.write_bytes(content)
    progress = Progress(path)
    assert not any(progress.done(regret))
    progress.note(regret, regret.steps[0], done=True)
    assert Progress(path).done(regret)[:2] == [True, False]
    assert (tmp_path / "progress.unreadable.json").read_bytes() == content
