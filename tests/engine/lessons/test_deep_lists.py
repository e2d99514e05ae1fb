"""Version 1 had no lists, so no run of their signs may keep a lesson from opening."""

import pytest
from msgspec.structs import replace

from bandit_engine.lessons import read_lesson
from bandit_engine.lessons.markup import parse_passage
from bandit_engine.lessons.outlines import outline
from bandit_engine.lessons.records import LessonRecord

STAIRS = [f"{'  ' * depth}- {word}" for depth, word in enumerate("abcde")]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Signs:\n\n- - - - - x", "Signs:\n- - - - - x"),
        ("- - - - - x\n- y", "- - - - - x - y"),
        ("So:\n1. 2. 3. 4. 5. go", "So: 1. 2. 3. 4. 5. go"),
        ("So:\n" + "+ " * 40 + "x", "So: " + "+ " * 40 + "x"),
        ("\n".join(STAIRS), "- a - b - c - d - e"),
    ],
)
def test_a_version_1_text_too_deep_for_a_list_keeps_every_sign(tmp_path, text, plain):
    path = tmp_path / "old.toml"
    head = 'format = "bandit-arcade-lesson"\nversion = 1\ntitle = "Old"\n'
    path.write_text(f"{head}[[steps]]\ntitle = 'One'\ntext = '''\n{text}'''\n")
    assert read_lesson(path).steps[0].text.plain == plain


def test_four_deep_is_a_list():
    assert parse_passage("\n".join(STAIRS[:4])).plain == "• a\n– b\n• c\n– d"


@pytest.mark.parametrize(
    ("text", "stored_words"),
    [
        ("Which?\n1. a\n  - b\n1. c", "Which? 1. a – b 2. c"),
        ("Is 0.6\n- 0.4 the gap in round\n3. or not?", "Is 0.6 - 0.4 the gap in round 3. or not?"),
        ("Arm|Gap\n-|-\nOne|the size |x| of it", "Arm Gap One the size |x| of it"),
    ],
)
def test_a_question_stored_with_other_list_marks_keeps_its_work(tmp_path, text, stored_words):
    (path := tmp_path / "old.toml").write_text(
        'format = "bandit-arcade-lesson"\nversion = 2\ntitle = "Old"\n'
        "[[steps]]\ntitle = 'One'\ntext = 'Look.'\n[steps.question]\n"
        f"text = '''{text}'''\nanswer = 2\nright = 'Yes.'\nwrong = 'No.'\n"
    )
    [item] = outline(read_lesson(path))
    record = LessonRecord("Old", str(path), {"7": replace(item, words=stored_words)}, ["7"])
    record.follow([item])
    assert item.words != stored_words and record.order == ["7"]
