"""A tournament on what course sites give, and on entries that bring files or take too much."""

import json

import pytest

from bandit_engine.cli.main import main
from bandit_engine.own import isolation
from tests.engine.classroom.test_tournament_entries import always, write, zipped
from tests.engine.cli.test_tournament import WORLD, launched, sim, trying


def held(source, command=sim):
    """Each ranked student's regret and notes, and each other student's reason."""
    report = json.loads(command("--tournament", source, "--json").stdout)
    ranked = [(each["student"], each["regret"], each["notes"]) for each in report["results"]]
    return ranked, [(each["student"], each["reason"]) for each in report["failed"]]


def test_moodles_online_text_and_namesakes(tmp_path):
    files = {
        "Student 1_11_assignsubmission_file/policy.py": trying(1),
        "Student 1_11_assignsubmission_onlinetext/onlinetext.html": "<p>See the file.</p>",
        "Student 1_12_assignsubmission_file/policy.py": trying(2),
        "Student 2_13_assignsubmission_onlinetext/onlinetext.html": "<p>return 0</p>",
    }
    ranked, [(student, reason)] = held(zipped(tmp_path / "site.zip", files))
    note = ["Another student has this name."]
    assert ranked == [("Student 1 (11)", 2, note), ("Student 1 (12)", 4, note)]
    assert student == "Student 2" and reason.startswith("Text typed into the course site")


def test_blackboards_receipts_belong_to_their_students(tmp_path):
    attempt = "UCB_s{}_attempt_2026-03-02-10-16-00".format
    files = {f"{attempt(n)}.txt": f"Name: Student {n} (s{n})\nAssignment: UCB\n" for n in (1, 2)}
    files[f"{attempt(1)}_policy.py"] = trying(1)
    assert held(zipped(tmp_path / "site.zip", files)) == (
        [("Student 1", 2, [])],
        [("Student 2", "The course site has a receipt, but no file.")],
    )


def test_canvas_ranks_a_late_second_upload_once(tmp_path):
    files = {"one_101_9001_policy.py": trying(1), "one_LATE_101_9002_policy-1.py": trying(3)}
    notes = ["Late.", "Uploaded twice: the latest counts."]
    assert held(zipped(tmp_path / "site.zip", files)) == ([("one", 6, notes)], [])


def test_an_entry_reads_the_zip_that_came_with_it(tmp_path):
    reads = trying("int(zipfile.ZipFile('data.zip').read('times.txt'))", top="import zipfile")
    write(tmp_path, {"ann/policy.py": reads, "bob/policy.py": trying(1)})
    zipped(tmp_path / "ann/data.zip", {"times.txt": "2"})
    assert held(tmp_path) == ([("bob", 2, []), ("ann", 4, [])], [])


def test_a_tournament_started_in_the_class_folder_shows_no_classmates(tmp_path, monkeypatch):
    looks = trying("(5 if find_spec('bob') else 2)", top="from importlib.util import find_spec")
    monkeypatch.chdir(write(tmp_path, {"ann/policy.py": looks, "bob/policy.py": trying(1)}))
    assert held(".", launched) == ([("bob", 2, []), ("ann", 4, [])], [])


def test_a_runaway_list_fails_alone(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(isolation, "MOST_MEMORY", 200_000_000)
    # It stops growing at 400 MB, in case the limit fails.
    grows = always(
        "KEPT", "import time\nKEPT = [b'x' * 10**6 for _ in range(400)], time.sleep(999)"
    )
    write(tmp_path, {"ann.py": grows, "bob.py": trying(1)})
    assert main([*WORLD, "--tournament", str(tmp_path), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    [ann], [bob] = report["failed"], report["results"]
    assert "more than 200 MB of memory" in ann["reason"] and bob["regret"] == pytest.approx(2)
