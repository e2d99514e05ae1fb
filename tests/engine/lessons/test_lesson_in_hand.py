from bandit_engine.files.pdfs import Pdf
from bandit_engine.lessons import read_lesson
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
