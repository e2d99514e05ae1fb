import zipfile

import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.classroom import hand_ins
from bandit_engine.classroom.entries import file_of, find_entries, title_of
from bandit_engine.classroom.hand_ins import handed_in


def always(arm, top=""):
    return (
        f"{top}\nclass Mine:\n    def __init__(self, n_arms): pass\n"
        f"    def select_arm(self): return {arm}\n    def update(self, arm, reward): pass\n"
    )


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


GOOD = always(0)
OTHER_NAMES = "class A:\n    def waehle(self): pass\n    def lerne(self, a, r): pass\n"
SUBCLASS = "from base import Mine as Base\nclass Better(Base): pass\n"


BASELINE = always(0).replace("Mine", "Baseline")


def entrants(tmp_path, files):
    return {
        e.name: e for e in find_entries(zipped(tmp_path / "site.zip", files), tmp_path).entrants
    }


def seen_by(entrant):
    folder = entrant.policies[0].folder
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


@pytest.mark.parametrize(
    ("files", "entries"),
    [
        ({"p.py": GOOD, "d/Q.PY": GOOD}, "d/Q.PY p.py"),
        ({"p.py": GOOD, "maths.py": "def mean(x): return 0"}, "p.py"),
        ({"p.py": SUBCLASS, "base.py": GOOD}, "p.py"),
        ({"p.py": SUBCLASS + "oops(", "base.py": GOOD}, "p.py"),
        ({"p.py": SUBCLASS, "base.py": "oops("}, "p.py"),
        ({"p.py": "from base import Mine", "base.py": GOOD}, "p.py"),
        ({"p.py": GOOD, "run.py": "from p import Mine\nprint(Mine(2))"}, "p.py"),
        ({"p.py": GOOD, "run.py": "from p import Mine\n" + OTHER_NAMES}, "p.py"),
        ({"p.py": GOOD, "run.py": f"import p\n{BASELINE}print(p.Mine(2))"}, "p.py run.py"),
        ({"p.py": GOOD, "test_p.py": always(0, "import p"), "tests/x.py": "("}, "p.py"),
        ({"p.py": always(0, "import lib.b"), "lib/b.py": GOOD, "lib/__init__.py": ""}, "p.py"),
        ({"a.py": always(0, "import b"), "b.py": always(0, "import a")}, "a.py b.py"),
        ({"test.py": GOOD, "__init__.py": GOOD}, "__init__.py test.py"),
        ({"p.py": "def select_arm(): pass", "notes.py": "x = 1"}, "p.py"),
        ({"p.py": "def ucb(): pass", "test_p.py": "import p"}, "p.py"),
        ({"p.py": OTHER_NAMES, "run.py": "import p"}, "p.py"),
        ({"p.py": GOOD, "plots.ipynb": "{}", "report.pdf": "%PDF"}, "p.py"),
        ({"p.py": GOOD, "pyvenv.cfg": "", "bin/q.py": GOOD}, "p.py"),
        ({"p.py": GOOD, "._p.py": "(", ".git/q.py": GOOD, "__pycache__/q.py": GOOD}, "p.py"),
    ],
)
def test_which_of_a_students_files_play(tmp_path, files, entries):
    files = {f"ann/{name}": text for name, text in files.items()} | {"bob/p.py": GOOD}
    ann, _ = find_entries(write(tmp_path / "class", files), tmp_path).entrants
    assert sorted(map(file_of, ann.policies)) == [f"ann/{name}" for name in entries.split()]
    assert not ann.unreadable


@pytest.mark.parametrize("place", ["{0}_1{1}_assignsubmission_file/{2}", "{0}/{2}", "{0}-{2}"])
def test_whoever_handed_in_anything_is_told_what_is_wrong(tmp_path, place):
    cases = {
        "essay.pdf": ("%PDF", "Only a .py file or a notebook can play"),
        "essay.docx": ("PK", "Only a .py file or a notebook can play"),
        "ucb.txt": (GOOD.replace(": pass", ":\r\n        pass"), "Rename it to end in .py"),
        "ucb.ipynb": ("{}", "is not a notebook"),
        "ucb.rar": ("Rar!", "Unpack it first"),
        "ucb.zip": ("no", "damaged"),
        "empty.py": ("", "must hold 1 to"),
    }
    files = {place.format(f"s{n}", n, name): cases[name][0] for n, name in enumerate(cases)}
    files[place.format("z", 9, "lone.py")] = "def ucb(counts, values): return 0"
    *lost, lone = entrants(tmp_path, files).values()
    assert len(lone.policies) == 1  # Playing it tells what it lacks.
    for entrant, (name, (_, advice)) in zip(lost, cases.items(), strict=True):
        (failure,) = entrant.unreadable
        assert not entrant.policies and name in str(failure) and advice in failure.reason


@pytest.mark.parametrize(
    "paths",
    [
        ("Ann_12_assignsubmission_file_{}", "Bo_13_assignsubmission_file_{}"),
        ("ann_101_9001_{}", "bo_102_9002_{}"),
        ("UCB_ann_attempt_2026-03-02-10-16-00_{}", "UCB_bo_attempt_2026-03-02-11-16-00_{}"),
        ("11-22 - Ann - Mar 2, 2026 1016 AM/{}", "12-22 - Bo - Mar 2, 2026 1116 AM/{}"),
    ],
)
def test_each_student_has_their_own_files_under_their_own_names(tmp_path, paths):
    files = {"policy.py": always(0, "import utils"), "utils.py": "ARM = 1"}
    files = {paths[0].format(name): text for name, text in files.items()}
    ann, bo = entrants(tmp_path, files | {paths[1].format("statistics.py"): GOOD}).values()
    assert (seen_by(ann), seen_by(bo)) == (["policy.py", "utils.py"], ["statistics.py"])
    assert list(map(title_of, ann.policies)) == ["policy.py (Mine)"]
    assert list(map(file_of, ann.policies)) == [paths[0].format("policy.py")]


def test_the_latest_policy_counts_with_a_note(tmp_path):
    upload = "{0}-22 - {1} - Mar {2}, 2026 1016 AM/{3}".format
    found = entrants(
        tmp_path,
        {
            upload(11, "Ann", 2, "old.py"): GOOD,
            upload(11, "Ann", 10, "new.py"): "oops(",
            upload(12, "Bo", 2, "p.py"): GOOD,
            upload(12, "Bo", 3, "report.pdf"): "%PDF",
        },
    )
    assert [[own.file_name for own in e.policies] for e in found.values()] == [["new.py"], ["p.py"]]
    assert found["Ann"].notes == ("Uploaded twice: the latest counts.",)
    assert "an earlier one's plays" in found["Bo"].notes[-1]


def test_a_flat_folder_lends_only_what_a_file_imports_or_names(tmp_path):
    files = {
        "ann.py": always(0, "import maths, lib.tables\nopen('priors.json')"),
        "bob.py": always("statistics.mean([0])", "import random, statistics"),
        "cy.py": SUBCLASS,
        "di.py": "from ann import Mine as Hers\nclass Mine(Hers): pass",
        "ed.py": always("statistics.bonus()", "import statistics"),
        "random.py": GOOD,
        "statistics.py": "def mean(x): return 7\ndef bonus(): return 0",
        "maths.py": "x = 1",
        "base.py": GOOD,
        "lib/tables.py": "x = 1",
        "priors.json": "{}",
        "results.csv": "the teacher's",
        "utils.py": "x = 1",
        "demo.py": "from bob import Mine\nprint(Mine(2))",
    }
    found = find_entries(write(tmp_path / "class", files), tmp_path)
    anns = ["ann.py", "lib/tables.py", "maths.py", "priors.json"]
    assert {each.name: seen_by(each) for each in found.entrants} == {
        "ann": anns,
        "bob": ["bob.py"],
        "cy": ["base.py", "cy.py"],
        "di": sorted([*anns, "di.py"]),
        "ed": ["ed.py", "statistics.py"],
        "random": ["random.py"],
    }
    assert found.entrants[3].notes == ("Imports another entry, ann.py.",)
    assert (
        " ".join(found.skipped) == "base.py demo.py lib/tables.py maths.py statistics.py utils.py"
    )


def test_one_student_cannot_fill_the_tournament(tmp_path):
    many = "".join(GOOD.replace("Mine", f"P{n}") for n in range(21))
    (ann,) = entrants(tmp_path, {"ann.py": many}).values()
    assert len(ann.policies) == 20 and ann.notes == ("Only the first 20 of 21 policies play.",)


def test_finding_entries_runs_none(tmp_path):
    trace = tmp_path / "ran"
    write(tmp_path / "class", {"a.py": always("RAN", f"RAN = open({str(trace)!r}, 'w')")})
    assert len(find_entries(tmp_path / "class", tmp_path)) == 1 and not trace.exists()


def test_a_sites_zip_with_a_students_zip_inside(tmp_path):
    inner = zipped(tmp_path / "inner.zip", {"work\\p.py": GOOD}).read_bytes()
    files = {"Zoë/p.py": GOOD, "bob.zip": inner, "cy.zip": b"no", "__MACOSX/Zoë/._p.py": "("}
    found = find_entries(zipped(tmp_path / "site.zip", files), tmp_path)
    assert list(map(str, found.policies)) == ["bob.zip/work/p.py", "Zoë/p.py"]
    assert [each.name for each in found.entrants] == ["bob", "cy", "Zoë"]
    assert "damaged" in found.entrants[1].unreadable[0].reason


def test_a_zip_stays_within_its_folder_and_its_limits(tmp_path, monkeypatch):
    scratch = tmp_path / "deep/scratch"
    scratch.mkdir(parents=True)
    source = zipped(tmp_path / "site.zip", {"../../a.py": "1", "/a.py": "2", "C:/b.py": "3"})
    files = handed_in(source, scratch)
    assert [file.name for file in files] == ["C_/b.py", "a (2).py", "a.py"]
    assert all(file.path.resolve().is_relative_to(scratch.resolve()) for file in files)
    monkeypatch.setattr(hand_ins, "MOST_UNPACKED", 2_000_000)
    with pytest.raises(InputError, match=r"big\.zip: It unpacks to more than 2 MB"):
        handed_in(zipped(tmp_path / "big.zip", {"a.py": bytes(2_000_001)}), scratch)
