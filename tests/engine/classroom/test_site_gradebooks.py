"""A challenge's ranking and the homework gradebook have one row for each student, on any site."""

import json
import random
from datetime import UTC, datetime

import pytest

from bandit_engine.classroom.gradebook import COLUMNS, gradebook
from bandit_engine.classroom.homework import homework
from bandit_engine.classroom.results_folder import read_folder
from bandit_engine.classroom.scores import RankBy
from bandit_engine.classroom.student_results import attempt_of, result_bytes
from bandit_engine.play.game import Game
from tests.engine.classroom.test_challenge_results import CERTAIN, ORIGINAL, SAMPLES
from tests.engine.classroom.test_homework import answers
from tests.engine.classroom.test_tournament_entries import zipped

SITES = "Moodle", "flat Moodle", "Canvas", "Blackboard", "Brightspace", "Gradescope"
WON, TASKS = f"Challenge {CERTAIN.code}: winnings", "Two coins: tasks done, of 2"


def won(wins, name, seed, number="", day=1):
    game = Game(CERTAIN.setup(seed))
    for mean in [1] * wins + [0] * (4 - wins):
        game.pull(game.env.means_at(0).tolist().index(mean))
    return result_bytes(attempt_of(game), name, datetime(2026, 3, day, tzinfo=UTC), number)


def download(site, students):
    """`students` has a name and its uploads, each a file's name and content."""
    files, metadata = {}, ""
    for id, (name, *uploads) in enumerate(students, start=101):
        for day, (file, content) in enumerate(uploads, start=8):
            attempt = f"Task 1_u{id}_attempt_2026-03-{day:02}-10-16-00"
            sortable = "".join(name.lower().split()[::-1])
            path = {
                "Moodle": f"{name}_{id}_assignsubmission_file/{file}",
                "flat Moodle": f"{name}_{id}_assignsubmission_file_{file}",
                "Canvas": f"{sortable}_{id}_{id * 100 + day}_{file}",
                "Blackboard": f"{attempt}_{file}",
                "Brightspace": f"{id}-7 - {name} - Mar {day}, 2026 1016 AM/{file}",
                "Gradescope": f"export/submission_{id}/{file}",
                "plain": f"{name}/{file}",
            }[site]
            files[path] = content
            if site == "Blackboard":
                files[f"{attempt}.txt"] = f"Name: {name} (u{id})\r\nAssignment: Task 1\r\n"
        metadata += f"submission_{id}:\n  :submitters:\n  - :name: {name}\n    :sid: '{id}'\n"
    return files | ({"export/submission_metadata.yml": metadata} if site == "Gradescope" else {})


def books(tmp_path, files, choices=None):
    """The ranking and the homework, each as its rows."""
    folder = read_folder(zipped(tmp_path / "site.zip", files))
    tables = gradebook(folder, CERTAIN, RankBy.WINNINGS, choices), homework(folder, choices)
    return [
        [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
        for rows in (table.rows() for table in tables)
    ]


@pytest.mark.parametrize("site", SITES)
def test_whoever_handed_in_anything_has_one_row(tmp_path, site):
    students = [
        ("Ann Lee", ("r.json", won(4, "ann LEE", 1)), ("report.pdf", b"%PDF")),
        ("Bo", ("essay.docx", b"PK")),
        ("Cy", ("r.json", b"")),
        ("Di", ("work.zip", b"PK")),
        ("Ed", ("r.json", won(3, "Ed", 2)[:-20])),
        ("Li Wei", ("r.json", won(2, "Li Wei", 3))),
        ("Li Wei", ("r.json", won(1, "Li Wei", 4))),
    ]
    ranking, marks = books(tmp_path, download(site, students))
    assert [row["Winnings"] for row in ranking] == [4, 2, 1, None, None, None, None]
    assert [row["Rank"] for row in ranking] == [1, 2, 3, None, None, None, None]
    assert [row[WON] for row in marks] == [4, None, None, None, None, 2, 1]
    ids = [f"u{id}" if site == "Blackboard" else str(id) for id in range(101, 108)]
    assert [row["Site ID"] for row in marks] == ids
    assert [row["Name"] for row in marks[5:]] == [f"Li Wei ({id})" for id in ids[5:]]
    assert all(row["Note"] for row in (*ranking, *marks))
    assert tuple(ranking[0]) == (*COLUMNS, "Site ID", "Given away", "Ranked by", "Margin of chance")


@pytest.mark.parametrize("site", ["Canvas", "Blackboard", "Brightspace"])
def test_the_latest_upload_counts_whatever_the_students_clock_says(tmp_path, site):
    again = "r-1.json" if site == "Canvas" else "r.json"
    both = {"Gaps": True, "Luck": True}
    students = [
        ("Ann", ("r.json", won(1, "Ann", 1, day=9)), ("x.pdf", b""), (again, won(4, "Ann", 2))),
        ("Bo", ("r.json", won(2, "Bo", 3)), (again, won(2, "Bo", 3))),
        ("Cy", ("r.json", answers("Cy", day=9)), (again, answers("Cy", tasks=both))),
    ]
    ranking, marks = books(tmp_path, download(site, students))
    assert [row["Winnings"] for row in ranking] == [4, 2, None]
    assert [(row[WON], row[TASKS]) for row in marks] == [(4, None), (2, None), (None, 2)]
    for ann, bo, _ in ranking, marks:
        assert "2 different games: the latest counts. A finished game shows the" in ann["Note"]
        assert "same game was handed in twice" in bo["Note"]
    assert "Handed in twice: the latest counts" in marks[2]["Note"]


@pytest.mark.parametrize("site", [*SITES, "plain"])
def test_one_student_uploads_anothers_unchanged_files(tmp_path, site):
    files = ("r.json", won(4, "Zoe Lee", 1, "77")), ("a.json", answers("Zoe Lee", "77"))
    ranking, marks = books(tmp_path, download(site, [("Al", *files), ("Zoe Lee", *files)]))
    assert [(row["Name"].title(), row["Rank"], row["Counts"]) for row in ranking] == [
        ("Zoe Lee", 1, "Yes"),
        ("Al", None, "No"),
    ]
    assert [row[WON] for row in marks] == [None, 4]
    for zoe, al in ranking, marks[::-1]:
        assert "also handed in by al" in zoe["Note"].lower()
        assert "also handed in by Zoe Lee" in al["Note"] and al["Student number"] != "77"
    assert all("The same work was also" in row["Note"] for row in marks)


def test_a_choice_about_a_copy_leaves_the_original_alone(tmp_path):
    files = download("Moodle", [("Li Wei", ("r.json", won(4, "Li Wei", 1)))] * 2)
    folder = read_folder(zipped(tmp_path / "site.zip", files))
    for left_out in gradebook(folder, CERTAIN, RankBy.WINNINGS).places:
        ranking, _ = books(tmp_path, files, {left_out.game.key: False})
        assert [row["Counts"] for row in ranking] == ["Yes", "No"]
        assert ranking[1]["Name"] == left_out.author.name


def test_a_stored_choice_finds_its_game_under_a_sites_name(tmp_path):
    students = [("Al", ("r.json", ORIGINAL)), ("Student 1", ("r.json", ORIGINAL))]
    folder = read_folder(zipped(tmp_path / "site.zip", download("Moodle", students)))
    choices = json.loads((SAMPLES.parent / "choices-v1.json").read_bytes())["counts"]
    for stored, counted in ({}, ["Student 1"]), (choices, []):
        places = gradebook(folder, folder.challenges()[0][0], RankBy.WINNINGS, stored).places
        assert [place.author.name for place in places if place.counts] == counted


def test_the_site_outranks_a_typed_name_and_tells_who_is_late(tmp_path):
    files = {
        "leeann_LATE_11_901_r.json": won(4, "Ann Lee", 1, "5"),
        "bergbo_12_902_r.json": won(3, "Ann Lee", 2, "5"),
        "ngcy_13_903_r.json": won(2, "Sunny", 3, "6"),
        "oddi_LATE_14_text.html": "<p>It would not run.</p>",
    }
    ranking, marks = books(tmp_path, files)
    assert [(row["Name"], row["Student number"], row["Note"]) for row in ranking] == [
        ("Ann Lee", "5", "Late"),
        ("bergbo", "", "A file has the name “Ann Lee”"),
        ("ngcy", "6", "A file has the name “Sunny”"),
        ("oddi", "", "No result for this challenge. Late. Has online text"),
    ]
    assert ["Late" in row["Note"] for row in marks] == [True, False, False, True]


def test_receipts_and_online_text_belong_to_their_student(tmp_path):
    files = download("Blackboard", [("Ann Lee", ("r.json", won(4, "Ann Lee", 1)))])
    files |= download("Moodle", [("Bo", ("r.json", won(3, "Bo", 2)))])
    files["Bo_101_assignsubmission_onlinetext/onlinetext.html"] = "Here it is."
    ranking, marks = books(tmp_path, files)
    assert [row["Note"] for row in ranking] == ["", "Has online text"]
    assert [row["Files"].count(";") for row in marks] == [1, 1]


def test_moodles_downloads_for_two_assignments_give_one_row_each(tmp_path):
    """Its ids differ between assignments, so namesakes go by the numbers that they typed."""
    both = {"Gaps": True, "Luck": True}
    first = [("Ann", "", 4), ("Li Wei", "1", 3), ("Li Wei", "2", 2)]
    files = {
        f"week 1/{name}_{id}_assignsubmission_file/r.json": won(wins, name, id, number)
        for id, (name, number, wins) in enumerate(first, start=10)
    } | {
        "week 2/Li Wei_20_assignsubmission_file/a.json": answers("Li Wei", "2", tasks=both),
        "week 2/Li Wei_21_assignsubmission_file/a.json": answers("Li Wei", "1"),
        "by mail.json": answers("ann"),
    }
    _, marks = books(tmp_path, files)
    assert sorted((row["Student number"], row[WON], row[TASKS]) for row in marks) == [
        ("", 4, 1),
        ("1", 3, 1),
        ("2", 2, 2),
    ]


def test_a_groups_members_all_have_its_marks(tmp_path):
    files = download("Gradescope", [("Ann", ("r.json", won(4, "Ann", 1)))])
    files["export/submission_metadata.yml"] += "  - :name: Bo\n    :sid: '102'\n"
    ranking, _ = books(tmp_path, files)
    assert [(row["Name"], row["Rank"]) for row in ranking] == [("Ann", 1), ("Bo", 1)]


def test_in_plain_folders_a_folder_holds_one_student_and_a_saved_gradebook_none(tmp_path):
    files = {
        "a/first.json": won(1, "Li Wei", 1),
        "a/second.json": won(4, "Li Wei", 2, day=2),
        "b/r.json": won(2, "Li Wei", 3),
        "Li Wei/notes.pdf": b"",
        "gradebook.csv": b"",
    }
    for rows, column in zip(books(tmp_path, files), ("Winnings", WON), strict=True):
        assert [row[column] for row in rows] == [4, 2, None]


@pytest.mark.parametrize("folder", ["", "week 1/"])
def test_a_file_that_is_called_after_a_student_is_theirs(tmp_path, folder):
    files = {f"{folder}{n}.json": won(n, f"Student {n}", n) for n in (1, 2)}
    files |= {f"{folder}student_2 report.pdf": b"", "week 2/a.json": answers("Student 1")}
    _, marks = books(tmp_path, files)
    assert ["report.pdf" in row["Files"] for row in marks] == [False, True]


def test_no_file_is_lost_or_given_to_two_students_in_any_mix_of_folders(tmp_path):
    rng = random.Random(1)
    names = "Ann", "ann LEE", "Li Wei", "李伟", "=1", "-"
    contents = [b"", *(answers(name, rng.choice(["", "7"])) for name in names)]
    contents += [won(2, name, n % 4, rng.choice(["", "7"])) for n, name in enumerate(names)]
    for _ in range(30):
        files = {}
        for site in rng.sample([*SITES[:-1], "plain", "plain"], 2):
            uploads = [(f"{n}.json", rng.choice(contents)) for n in range(9)]
            students = [(rng.choice(names), *rng.sample(uploads, 2)) for _ in range(3)]
            folder = rng.choice(["", "a/", "b/c/"])
            files |= {folder + path: each for path, each in download(site, students).items()}
        files |= {f"{rng.choice(names)} {n}.json": rng.choice(contents) for n in range(2)}
        ranking, marks = books(tmp_path, files)
        assert sorted(file for row in marks for file in row["Files"].split("; ")) == sorted(files)
        assert sorted(row["Name"] for row in ranking) == sorted(row["Name"] for row in marks)
        assert all(row["Name"] for row in marks)


@pytest.mark.parametrize("place", ["{}/{}.json", "{}/s{}/r.json"])
def test_a_backup_of_the_class_is_no_student(tmp_path, place):
    files = {
        place.format(folder, n): won(n, f"Student {n}", n)
        for folder in ("results", "backup")
        for n in (1, 2)
    }
    ranking, _ = books(tmp_path, files)
    assert [(row["Name"], row["Rank"]) for row in ranking] == [("Student 2", 1), ("Student 1", 2)]
