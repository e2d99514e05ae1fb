"""Marks go back into the gradebook that Moodle or Canvas exported."""

import csv
import io
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.challenge import Challenge
from bandit_engine.classroom.gradebook import gradebook
from bandit_engine.classroom.gradebook_files import gradebook_bytes
from bandit_engine.classroom.homework import homework
from bandit_engine.classroom.matching import NOBODY
from bandit_engine.classroom.results_folder import read_folder
from bandit_engine.classroom.scores import RankBy
from bandit_engine.classroom.site_gradebooks import heading_for, read_site_gradebook
from bandit_engine.classroom.site_marks import SiteMarks
from bandit_engine.classroom.student_results import attempt_of, result_bytes
from bandit_engine.play.game import Game
from tests.engine.classroom.test_challenge_results import CERTAIN
from tests.engine.classroom.test_homework import answers
from tests.engine.classroom.test_site_gradebooks import download, won
from tests.engine.classroom.test_tournament_entries import zipped

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (71),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Lee, Ann",101,00123,alee,A,7.50,75.00
"Müller, Zoë",102,00124,zm,A,EX,
"Wei, Li",103,00125,lw1,A,,
"Wei, Li",104,00126,lw2,B,,
"Student, Test",999,,0123456789abcdef0123456789abcdef01234567,A,,
"""
MOODLE = """First name,Last name,ID number,Institution,Email address,Essay (Real),Last downloaded
Ann,Lee,00123,,ann@example.org,7.50,1772446560
Zoë,Müller,00124,,zoe@example.org,-,1772446560
Li,Wei,00125,,li1@example.org,-,1772446560
Li,Wei,00126,,li2@example.org,-,1772446560
"""
WEEK = replace(CERTAIN, name="Week 1")
OURS = "Bandit Arcade: Week 1"


def played(name, number="", seed=1, rounds=4, challenge=WEEK):
    game = Game(challenge.setup(seed))
    for _ in range(rounds):
        game.pull(0)
    if rounds < 4:
        game.resign()
    return result_bytes(attempt_of(game), name, datetime(2026, 3, 1, tzinfo=UTC), number)


def table(text, separator=","):
    text = text.decode("utf-8-sig") if isinstance(text, bytes) else text
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


def marked(tmp_path, export, files, answers=None, suffix=".csv"):
    path = tmp_path / f"export{suffix}"
    path.write_bytes(export if isinstance(export, bytes) else export.encode())
    files = files if isinstance(files, dict) else {f"{n}.json": it for n, it in enumerate(files)}
    work = homework(read_folder(zipped(tmp_path / "work.zip", files)))
    return SiteMarks(read_site_gradebook(path), work, list(work.meanings), answers or {})


def last_column(marks):
    return [row[-1] for row in table(marks.content())]


def statuses(marks):
    return [(line.name, line.status.value) for line in marks.lines]


@pytest.mark.parametrize(
    ("export", "column"),
    [
        (CANVAS, [OURS, "", "100", "100", "50", "", "", ""]),
        (MOODLE, [OURS, "100", "50", "-", "-"]),
    ],
)
def test_the_file_comes_back_whole_with_one_column_however_often(tmp_path, export, column):
    files = [played("ann LEE", "123"), played("Zoe Muller", "", 2, 2), played("Guest", "9", 3)]
    marks = marked(tmp_path, export, files)
    assert [row[:-1] for row in table(marks.content())] == table(export)
    assert last_column(marks) == column
    assert statuses(marks)[0] == ("Guest", "Not on the list")
    assert [line.number for line in marks.missing] == ["00125", "00126"]
    assert marked(tmp_path, marks.content(), files).content() == marks.content()


def test_a_column_that_canvas_has_imported_is_updated_in_its_own_points(tmp_path):
    export = CANVAS.replace("Essay (71)", f"{OURS} (71)").replace("lw1,A,", "lw1,A,3.00")
    files = [played("Ann Lee", rounds=1), played("Zoë Müller", seed=2)]
    marks = marked(tmp_path, export, files)
    rows = table(marks.content())
    assert [row[5] for row in rows[2:]] == ["10.00", "2.5", "EX", "3.00", "", ""]
    assert rows[0] == table(export)[0]
    assert any("the file's 7.50 is replaced" in line.note for line in marks.lines)


def test_a_column_of_no_points_gives_no_extra_credit(tmp_path):
    export = CANVAS.replace("Essay (71)", f"{OURS} (71)").replace("10.00", "0.00")
    assert table(marked(tmp_path, export, [played("Li Wei", "00125")]).content())[5][5] == "0"


def test_a_mark_that_is_replaced_is_listed_before_the_rest(tmp_path):
    export = MOODLE.replace("Essay", OURS).replace("li2@example.org,-", "li2@example.org,80.00")
    marks = marked(tmp_path, export, [played("Li Wei", "00126")])
    assert (marks.lines[0].number, marks.lines[0].status.value) == ("00126", "Mark replaced")


def test_a_task_that_was_added_later_costs_nothing(tmp_path):
    tasks = {"Gaps": True, "Luck": True}
    files = [
        answers("Ann Lee", tasks=tasks, questions={}, outline=()),
        answers("Zoë Müller", tasks=tasks | {"New": False}, questions={}, outline=(), edition="2"),
    ]
    rows = table(marked(tmp_path, MOODLE, files).content())
    assert [row[7:] for row in rows[1:3]] == [["100"], ["67"]]


@pytest.mark.parametrize(
    ("listed", "typed"),
    [
        ("Iş\u0131l,Y\u0131ld\u0131z", "Isil Yildiz"),
        ("Søren,Kjær", "KJAER Soren"),
        ("Łukasz,Wałęsa", "Lukasz Walesa"),
        ("Văn Đức,Nguyễn", "Nguyen Van Duc"),
    ],
)
def test_a_name_typed_on_an_english_keyboard_is_found(tmp_path, listed, typed):
    marks = marked(tmp_path, MOODLE.replace("Ann,Lee", listed), [played(typed)])
    assert last_column(marks)[1:] == ["100", "-", "-", "-"]


def test_a_reminder_says_what_is_missing_and_spares_work_in_question(tmp_path):
    files = [played("Ann Lea"), played("Li Wei", "00125", 2), answers("Li Wei", "00125")]
    marks = marked(tmp_path, MOODLE, [*files, answers("Li Wei", "00126")])
    assert ("Ann Lee", "May be theirs") in statuses(marks)
    assert marks.reminders().splitlines() == [
        "Ann Lee\t00123\tann@example.org\tTwo coins",
        "Zoë Müller\t00124\tzoe@example.org\tTwo coins; Week 1",
        "Li Wei\t00126\tli2@example.org\tWeek 1",
    ]


def test_a_damaged_file_is_listed_before_those_for_another_challenge(tmp_path):
    second = replace(WEEK, seed=99)
    files = {
        "1.json": played("Ann Lee", "1"),
        "2.json": played("Ann Lee", "1", 2, challenge=second),
        "3.json": played("Bo", "2", 3)[:-20],
    }
    book = gradebook(read_folder(zipped(tmp_path / "a.zip", files)), WEEK, RankBy.WINNINGS)
    assert [each.file for each in book.set_aside] == ["3.json", "2.json"]


def test_luck_earns_nothing_and_a_lesson_earns_its_share(tmp_path):
    lesson = answers("Ann Lee", tasks={"a": True, "b": False}, questions={"c": None}, outline=())
    marks = marked(tmp_path, MOODLE, [won(4, "Ann Lee", 1), won(0, "Zoë Müller", 2), lesson])
    assert [row[-2:] for row in table(marks.content())[1:3]] == [["33", "100"], ["-", "100"]]


@pytest.mark.parametrize(
    ("name", "number", "likely"),
    [
        ("Li Wei", "", ["00125", "00126"]),
        ("Ann Lea", "", ["00123"]),
        ("Ann", "", ["00123"]),
        ("Ann Lee", "00132", ["00123"]),
        ("Ann Lee", "00126", ["00123", "00126"]),
        ("Sunny", "00126", ["00126"]),
    ],
)
def test_a_doubt_is_asked_about_and_the_answer_is_used(tmp_path, name, number, likely):
    files = [played(name, number), played("Zoë Müller", "00124", 2)]
    marks = marked(tmp_path, MOODLE, files)
    assert statuses(marks)[0] == (name, "Who is this?")
    assert last_column(marks)[1:] == ["-", "100", "-", "-"]
    [match] = marks.lines[0].matches
    assert [each.known_as for each in match.likely] == likely
    assert last_column(marked(tmp_path, MOODLE, files, {match.key: "li2@example.org"}))[4] == "100"
    assert statuses(marked(tmp_path, MOODLE, files, {match.key: NOBODY}))[0][1] == "Not on the list"
    next_week = marked(tmp_path, MOODLE, [played(name, number, 7), files[1]], {match.key: NOBODY})
    assert statuses(next_week)[0][1] == "Who is this?"


def test_namesakes_go_by_their_number_or_by_the_canvas_id(tmp_path):
    files = download("Moodle", [("Li Wei", ("r.json", played("Li Wei", "126")))])
    assert last_column(marked(tmp_path, MOODLE, files))[3:] == ["-", "100"]
    files = {"weili_103_9001_r.json": played("Sunny", "00126"), "x_555_9002_r.json": b""}
    assert last_column(marked(tmp_path, CANVAS, files))[5:7] == ["100", ""]


def test_namesakes_in_two_downloads_are_not_taken_for_one(tmp_path):
    files = {
        "1/Li Wei_1_assignsubmission_file/r.json": played("Li Wei", "00125"),
        "2/Li Wei_2_assignsubmission_file/a.json": answers("Li Wei", "00126"),
    }
    rows = table(marked(tmp_path, MOODLE, files).content())
    assert [[cell != "-" for cell in row[7:]] for row in rows[3:]] == [[False, True], [True, False]]
    marks = marked(tmp_path, MOODLE, [played("Li Wei"), answers("Li Wei", "00126")])
    assert (marks.lines[0].status.value, marks.lines[0].marks) == ("Who is this?", ("", "100"))


def test_two_hand_ins_never_share_a_cell_and_a_copy_earns_nothing(tmp_path):
    marks = marked(tmp_path, MOODLE, [played("Ann Lee"), played("Ann Lee", seed=2, rounds=4)])
    assert statuses(marks)[:2] == [("Ann Lee", "Who is this?")] * 2
    both = ("r.json", played("Ann Lee")), ("a.json", answers("Ann Lee"))
    files = download("Moodle", [("Ann Lee", *both), ("Zoë Müller", *both)])
    assert table(marked(tmp_path, MOODLE, files).content())[2][-2:] == ["-", "-"]


@pytest.mark.parametrize(
    ("headings", "separator", "encoding"),
    [
        ("Vorname,Nachname,ID-Nummer,Institution,E-Mail-Adresse", ";", "cp1252"),
        ("Prénom,Nom de famille,Numéro d'identification,Institution,Courriel", ";", "utf-8-sig"),
        ("Имя,Фамилия,Индивидуальный номер,Учреждение,Почта", "\t", "utf-16"),
    ],
)
def test_moodle_in_other_languages_as_spreadsheets_save_it(tmp_path, headings, separator, encoding):
    text = headings + MOODLE[MOODLE.index(",Essay") :]
    text = text.replace(",", separator).replace("7.50", "7,50").replace("\n", "\r\n")
    files = [played("Zoë Müller"), played("Li Wei", "00126", 2)]
    rows = table(marked(tmp_path, text.encode(encoding), files).content(), separator)
    assert [row[:-1] for row in rows] == table(text, separator)
    assert [row[-1] for row in rows[1:]] == ["-", "100", "-", "100"]


def test_a_workbook_goes_back_as_csv_with_its_text_still_text(tmp_path):
    export = gradebook_bytes(table(MOODLE.replace("00123,", "00123,=1+1")), ".xlsx")
    rows = table(marked(tmp_path, export, [played("Ann Lee")], suffix=".xlsx").content())
    assert rows[1] == [
        "Ann",
        "Lee",
        "00123",
        "'=1+1",
        "ann@example.org",
        "7.50",
        "1772446560",
        "100",
    ]
    assert rows[2][-3:] == ["-", "1772446560", "-"]


@pytest.mark.parametrize(
    ("export", "words"),
    [
        ("", "not a course site's gradebook"),
        ("arm,reward,day\nA,1,2\nB,0,2\n", "not a course site's gradebook"),
        (CANVAS.replace("Section", "Group"), "Section column"),
        (MOODLE.replace("Zoë", '"Zoë'), "quotation mark"),
        (MOODLE.replace("7.50", "7,50"), "more cells"),
    ],
)
def test_what_no_site_would_import_is_refused_by_name(tmp_path, export, words):
    with pytest.raises(InputError, match=f"export.csv: .*{words}"):
        marked(tmp_path, export, [b""])


def test_a_heading_is_no_formula_and_no_canvas_id():
    assert heading_for("=Final Score (2)") == "Bandit Arcade: =final score [2]"


def test_a_name_travels_beside_the_code_and_the_teachers_outranks_it(tmp_path):
    pasted = Challenge.from_code(f" Week 1: luck : {CERTAIN.code.lower()}\n")
    assert (pasted.code, pasted.setup().title) == (CERTAIN.code, "Week 1: luck")
    files = {"a.json": played("Ann"), "b.json": won(1, "Bo", 2), "c.json": won(1, "Cy", 3)}
    folder = read_folder(zipped(tmp_path / "a.zip", files))
    assert homework(folder).rows()[0][2] == "Week 1: winnings"
    assert list(homework(replace(folder, names={CERTAIN.code: "Mine"})).meanings) == ["Mine"]


def test_two_challenges_of_one_name_get_a_column_each(tmp_path):
    files = [played("Ann Lee"), played("Ann Lee", seed=2, challenge=replace(WEEK, seed=99))]
    assert table(marked(tmp_path, MOODLE, files).content())[1][7:] == ["100", "100"]
