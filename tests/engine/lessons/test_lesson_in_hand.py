from unittest.mock import Mock

import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.files.pdfs import Pdf
from bandit_engine.lessons import find_lesson, own_lessons, read_lesson, reading
from bandit_engine.lessons.capturing import Capture
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.own_lessons import LessonFile, OwnLessons
from bandit_engine.lessons.pdf_lectures import lecture_from
from tests.slide_decks import scans


def test_the_lesson_of_a_file_under_edit_is_the_one_on_the_disk(tmp_path):
    own, draft = OwnLessons(tmp_path), lecture_from(Pdf(scans("red", "blue")), "week.pdf")
    file = LessonFile(own.add(draft, "week.toml"), own, draft)
    assert draft.bulk and file.lesson() == read_lesson(file.path)
    file.change(draft.with_title("Not saved"))
    assert file.lesson().title == "week"
    file.save()
    assert file.lesson().title == "Not saved"
    file.path.write_bytes(draft.with_title("From outside").encode())
    assert file.lesson().title == "From outside"


def outcome(read):
    try:
        return repr(read())
    except InputError as error:
        return str(error)


SCENE = '[[scenes]]\nname = "{}"\nkind = "{}"\n'
STEP = '[[steps]]\ntitle = "{}"\n'


@pytest.mark.parametrize(
    "tables",
    [
        STEP.format("A") + '[ending]\nrecap = "Done."\n',
        STEP.format("A") + '[ending]\nnext = "no such lesson"\n',
        STEP.format("A  b") + STEP.format("A b"),
        STEP.format("A") + 'scene = "missing"\n',
        STEP.format("A") + SCENE.format("unused", "coverage"),
        STEP.format("A") + SCENE.format("a", "peeking") + SCENE.format("A", "peeking"),
        STEP.format("A") + "[[other]]\n",
        "",
        "".join(map(STEP.format, range(501))),
    ],
    ids=["sound", "ending", "titles", "no scene", "unused", "names", "table", "none", "too many"],
)
def test_a_draft_makes_the_lesson_or_the_message_that_its_file_does(tmp_path, tables):
    path = tmp_path / "week.toml"
    path.write_bytes(LessonDraft.new("Week").encode() + tables.encode())
    draft = LessonDraft.decode(path.read_bytes())
    assert outcome(lambda: draft.lesson(path)) == outcome(lambda: read_lesson(path))


def test_of_a_checked_file_only_a_changed_step_is_read_again(tmp_path, monkeypatch):
    own = OwnLessons(tmp_path)
    draft = LessonDraft.decode(find_lesson("first-class").read_bytes())
    file = LessonFile.checked(own.add(draft, "talk.toml"), own)
    file.change(file.draft.with_field(3, "title", "Changed"))
    file.save()
    expected = [step.title for step in read_lesson(file.path).steps]
    monkeypatch.setattr(reading, "read_step", spy := Mock(wraps=reading.read_step))
    assert [step.title for step in file.lesson().steps] == expected
    assert {call.args[0].title for call in spy.mock_calls} & set(expected) == {"Changed"}


def test_a_large_file_is_read_again_only_once_it_was_touched(tmp_path, monkeypatch):
    monkeypatch.setattr(own_lessons, "MANY_BYTES", 10)
    own, draft = OwnLessons(tmp_path), LessonDraft.new("Mine").with_step(Capture("A"))
    file = LessonFile(own.add(draft, "talk.toml"), own)
    file.change(draft.with_title("Saved"))
    file.save()
    monkeypatch.setattr(own_lessons, "lesson_bytes", spy := Mock(wraps=own_lessons.lesson_bytes))
    assert not file.take_outside_changes() and file.lesson().title == "Saved" and not spy.called
    file.path.write_bytes(draft.with_title("From outside").encode())
    assert file.take_outside_changes() and file.lesson().title == "From outside"
