"""Folders and course sites' zips, as students."""

import io
import zipfile

import pytest

from bandit_engine.classroom.hand_ins import Role, gather
from bandit_engine.classroom.roster import read_roster
from tests.engine.classroom.test_tournament_entries import write, zipped

TWICE, NAMESAKE = "Uploaded twice: the latest counts.", "Another student has this name."


def zip_bytes(files):
    return zipped(io.BytesIO(), files).getvalue()


def roster_of(tmp_path, files):
    """`files` may be just names, and then each holds its own."""
    files = files if isinstance(files, dict) else {name: name for name in files}
    return read_roster(zipped(tmp_path / "site.zip", files), tmp_path)


def uploads(tmp_path, files):
    return {
        student.label: [" ".join(f.own_name for f in each.files) for each in student.uploads]
        for student in roster_of(tmp_path, files).students
    }


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
@pytest.mark.parametrize("wrapper", ["", "ML-Task 1-77/", "Downloads/week 1/"])
def test_moodle(tmp_path, joint, wrapper):
    names = [
        f"Ann O'Lee-Berg_12_assignsubmission_file{joint}my_policy.py",
        f"Ann O'Lee-Berg_12_assignsubmission_file{joint}utils.py",
        f"Ann O'Lee-Berg_12_assignsubmission_onlinetext{joint}onlinetext.html",
        f"Berg, Bo_13_assignsubmission_onlinetext{joint}onlinetext.html",
        f"李 伟_14_assignsubmission_file{joint}a.pdf",
        f"李 伟_15_assignsubmission_file{joint}b.docx",
    ]
    names = [wrapper + name for name in names]
    assert uploads(tmp_path, names) == {
        "Ann O'Lee-Berg": ["my_policy.py utils.py onlinetext.html"],
        "Berg, Bo": ["onlinetext.html"],
        "李 伟 (14)": ["a.pdf"],
        "李 伟 (15)": ["b.docx"],
    }
    ann, bo, *namesakes = roster_of(tmp_path, names).students
    assert (ann.site, ann.site_id, ann.notes) == ("Moodle", "12", ())
    assert [file.name for file in ann.files] == names[:3]
    assert bo.files[0].role is Role.TEXT
    assert [each.notes for each in namesakes] == [(NAMESAKE,)] * 2


def test_canvas(tmp_path):
    names = [
        "leeann_101_9001_policy.py",
        "leeann_101_9002_utils.py",
        "leeann_101_10003_policy-1.py",
        "o_brien-bo_LATE_102_9004_ucb_1_2_b.py",
        "李伟_103_text.html",
        "李伟_104_9005_utils-2.py",
    ]
    assert uploads(tmp_path, names) == {
        "leeann": ["policy.py utils.py", "policy.py"],
        "o_brien-bo": ["ucb_1_2_b.py"],
        "李伟 (103)": ["text.html"],
        "李伟 (104)": ["utils.py"],
    }
    ann, bo, *_ = roster_of(tmp_path, names).students
    assert (ann.notes, bo.notes, bo.site_id) == ((TWICE,), ("Late.",), "102")
    assert contents(gather(ann.files, tmp_path)) == {"policy.py": names[2], "utils.py": names[1]}


@pytest.mark.parametrize(
    "names",
    [
        ["result_2026_10_12.json", "result_2026_11_13.json"],
        [f"hw_1_100{n}_policy.py" for n in range(5)],
        ["result_10_12_ann.json", "answers_10_12_bo.json"],
        ["ann/p.py", "ann/ucb_10_200_a.png", "ann/greedy_20_200_a.png", "bo/p.py"],
        ["ann/lab_3_1_policy.py", "bo/lab_3_1_policy.py"],
        ["ann/cs_101_2026_policy.py", "bo/cs_101_2026_policy.py"],
        ["ann/p.py", "ann/ucb_10_200_runs.py", "bo/p.py"],
        ["ann/p.py", "ann/log_ucb_run_2026-03-02-10-16-00.txt", "bo/p.py"],
    ],
)
def test_peoples_own_names_for_files_are_not_taken_for_a_sites(tmp_path, names):
    students = roster_of(tmp_path, names).students
    assert len(students) == len({name.split("/")[0] for name in names})
    assert not any(student.site for student in students)


@pytest.mark.parametrize("attempt", ["attempt", "poging", "尝试"])
def test_blackboard(tmp_path, attempt):
    first, second = (f"{attempt}_2026-03-0{day}-10-16-00" for day in (2, 3))
    files = {
        f"Task_1_a_lee_{first}.txt": "\ufeffName: Ann Lee (Jr) (a_lee)\r\nAssignment: Task_1\r\n",
        f"Task_1_a_lee_{first}_old_policy.py": "1",
        f"Task_1_a_lee_{second}.txt": "",
        f"Task_1_a_lee_{second}_policy.py": "2",
        f"Task_1_b_lee_{first}_notes.txt": "Name: Someone Else (b_lee)",
        f"Task_1_s3_{first}.txt": "Naam: Zoë Berg (s3)\n",
    }
    assert uploads(tmp_path, files) == {
        "Ann Lee (Jr)": ["receipt.txt old_policy.py", "receipt.txt policy.py"],
        "b_lee": ["notes.txt"],
        "Zoë Berg": ["receipt.txt"],
    }
    ann = roster_of(tmp_path, files).students[0]
    assert (ann.site_id, ann.notes) == ("a_lee", (TWICE,))
    assert contents(gather(ann.files, tmp_path)) == {"old_policy.py": "1", "policy.py": "2"}


@pytest.mark.parametrize("joint", ["/", " - "])
@pytest.mark.parametrize(
    "times",
    [
        ("Mar 2, 2026 1216 AM", "Mar 2, 2026 916 AM", "Mar 2, 2026 101 PM"),
        ("Dec 30, 2025 1016 PM", "Feb 9, 2026 1016 AM", "Apr 1, 2026 1016 AM"),
        ("9 January, 2026 2316", "10 January, 2026 0916", "1 February, 2026 0001"),
        ("30 juin 2026 1016", "2 juillet 2026 1016", "1 août 2026 1016"),
    ],
)
def test_brightspace(tmp_path, times, joint):
    names = [f"11-500 - Ann Lee - Berg - {time}{joint}{n}.py" for n, time in enumerate(times)]
    names += [f"12-500 - Bo - {times[0]}{joint}a - b.py", "index.html"]
    assert uploads(tmp_path, names) == {
        "Ann Lee - Berg": ["0.py", "1.py", "2.py"],
        "Bo": ["a - b.py"],
    }


GRADESCOPE = """---
submission_501:
  :submitters:
  - :name: "Zo\\xEB O'Lee"
    :sid: 007
    :email: one@example.com
  :created_at: 2026-03-02 10:16:00.000000000 Z
  :history:
  - :submitters:
    - :name: Former Partner
submission_502:
  :submitters:
  - :name: 'No'
    :sid:
    :email: two@example.com
  - :name: 李伟
    :sid: '3'
submission_503:
  :submitters:
"""


def test_gradescope(tmp_path):
    files = {f"export/submission_{n}/policy.py": "" for n in (501, 502, 503)}
    roster = roster_of(tmp_path, files | {"export/submission_metadata.yml": GRADESCOPE})
    assert [(each.name, each.site_id, each.notes) for each in roster.students] == [
        ("No", "two@example.com", ("Handed in with 李伟.",)),
        ("submission_503", "", ()),
        ("Zoë O'Lee", "007", ()),
        ("李伟", "3", ("Handed in with No.",)),
    ]


@pytest.mark.parametrize("text", ["a: [", "", "- 1", "[" * 100_000], ids=len)
def test_a_damaged_gradescope_list_loses_nobody(tmp_path, text):
    files = {"submission_1/p.py": "", "submission_2/p.py": "", "submission_metadata.yml": text}
    assert list(uploads(tmp_path, files)) == ["submission_1", "submission_2"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("ann/p.py ann/lib/u.py bo/x.pdf", {"ann": ["lib/u.py p.py"], "bo": ["x.pdf"]}),
        ("w/x/ann/p.py w/x/bo/p.py w/marks.csv", {"ann": ["p.py"], "bo": ["p.py"]}),
        ("ann.py ann.pdf bo.txt results.csv", {"ann": ["ann.pdf ann.py"], "bo": ["bo.txt"]}),
        ("A/ann/p.py A/bo/p.py B/ann/p.py B/cy/p.py", ["A/ann", "B/ann", "bo", "cy"]),
        ("ann/src/p.py ann/tests/t.py bo/src/p.py bo/tests/t.py", ["ann", "bo"]),
        ("ann/ucb/p.py ann/greedy/p.py bo/p.py", ["ann", "bo"]),
        ("ann/p.py ann/pyvenv.cfg ann/bin/x.py e/pyvenv.cfg e/Lib/y.py bo/venv/p.py", None),
    ],
)
def test_plain_folders(tmp_path, names, expected):
    found = uploads(tmp_path, names.split())
    expected = expected or {"ann": ["p.py"], "bo": ["venv/p.py"]}
    assert (found if isinstance(expected, dict) else list(found)) == expected


def test_students_own_zips_whole_damaged_or_empty(tmp_path):
    files = {
        "Ann_1_assignsubmission_file/work.zip": zip_bytes({"p.py": "1", "lib/u.py": "2"}),
        "Ann_1_assignsubmission_file/env/pyvenv.cfg": "",
        "Bo_2_assignsubmission_file/work.zip": b"PK",
        "Cy_3_assignsubmission_file/work.zip": zip_bytes({}),
        "Di_4_assignsubmission_file/.hidden.py": "",
        "ed.zip": zip_bytes({"p.py": ""}),
    }
    ann, *troubled, ed = roster_of(tmp_path, files).students
    assert contents(gather(ann.files, tmp_path)) == {"work/p.py": "1", "work/lib/u.py": "2"}
    assert not any(file.trouble for file in ann.files)
    words = {"Bo": "damaged", "Cy": "empty", "Di": "no files"}
    assert [each.name for each in troubled] == list(words)
    assert all(words[each.name] in each.files[0].trouble for each in troubled)
    assert (ed.name, ed.loose, ed.files[0].own_name) == ("ed", False, "p.py")


def test_downloads_side_by_side(tmp_path):
    """Moodle gives a student another number in each assignment."""
    files = {
        "1.zip": zip_bytes(
            {"Ann_1_assignsubmission_file/a": "", "Bo_2_assignsubmission_file/b": ""}
        ),
        "2/Ann_2_assignsubmission_file/c": "",
        "3/leecy_17_700_d.py": "",
        "4/leecy_17_800_d-1.py": "",
    }
    assert uploads(tmp_path, files) == {"Ann": ["a", "c"], "Bo": ["b"], "leecy": ["d.py", "d.py"]}


def test_utf8_names_that_do_not_say_so(tmp_path):
    name = "Zoë 李_1_assignsubmission_file/p.py".encode()
    stand_in = "x" * len(name)
    packed = zip_bytes({stand_in: ""}).replace(stand_in.encode(), name)
    (tmp_path / "site.zip").write_bytes(packed)
    with zipfile.ZipFile(tmp_path / "site.zip") as archive:
        assert not archive.infolist()[0].flag_bits & 0x800
    assert read_roster(tmp_path / "site.zip", tmp_path).students[0].name == "Zoë 李"


def test_the_teachers_folder_is_left_alone(tmp_path):
    files = {"leeann_1_10_p.py": "1", "bergbo_2_11_p.py": "2", "results.csv": "3"}
    roster = read_roster(write(tmp_path / "class", files), tmp_path)
    folders = [gather(student.files, tmp_path) for student in roster.students]
    assert list(map(contents, folders)) == [{"p.py": "2"}, {"p.py": "1"}]
    assert [file.name for file in roster.strays] == ["results.csv"]
    assert contents(tmp_path / "class") == files


def test_a_few_files_that_begin_with_a_weeks_number_are_a_student_each(tmp_path):
    names = ["hw_1_1001_a.py", "hw_1_1002_b.py", "hw_1_1003_c.py"]
    assert [*uploads(tmp_path, names).values()] == [[name] for name in names]
