import zipfile

import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.classroom import hand_ins
from bandit_engine.classroom.entries import find_entries
from bandit_engine.classroom.hand_ins import handed_in
from bandit_engine.classroom.standings import short_names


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


@pytest.mark.parametrize(
    ("files", "entries"),
    [
        ({"a/p.py": GOOD, "b/p.py": GOOD, "c/d/P.PY": GOOD}, "a/p.py b/p.py c/d/P.PY"),
        ({"a.py": GOOD, "maths.py": "def mean(x): return 0"}, "a.py"),
        ({"a/p.py": SUBCLASS, "a/base.py": GOOD}, "a/p.py"),
        ({"a/p.py": SUBCLASS + "oops(", "a/base.py": GOOD}, "a/p.py"),
        ({"a/p.py": SUBCLASS, "a/base.py": "oops("}, "a/p.py"),
        ({"a/p.py": "from base import Mine", "a/base.py": GOOD}, "a/p.py"),
        ({"a/p.py": GOOD, "a/run.py": "from p import Mine\nprint(Mine(2))"}, "a/p.py"),
        ({"a/p.py": GOOD, "a/run.py": "from p import Mine\n" + OTHER_NAMES}, "a/p.py"),
        ({"a/p.py": GOOD, "a/test_p.py": always(0, "import p"), "a/tests/x.py": "("}, "a/p.py"),
        (
            {"a/p.py": always(0, "import lib.b"), "a/lib/b.py": GOOD, "a/lib/__init__.py": ""},
            "a/p.py",
        ),
        ({"a/p.py": GOOD, "a/notes/x.py": "x = 1", "lib/utils.py": "x = 1"}, "a/p.py"),
        ({"a.py": always(0, "import b"), "b.py": always(0, "import a")}, "a.py b.py"),
        ({"a.py": always(0, "import random"), "random.py": GOOD}, "a.py random.py"),
        ({"a/test.py": GOOD, "b/__init__.py": GOOD}, "a/test.py b/__init__.py"),
        ({"a.py": GOOD, "b.py": "oops(", "c.py": OTHER_NAMES, "d.py": ""}, "a.py b.py c.py d.py"),
        ({"a/p.py": "x = 1", "b/p.py": "def select_arm(): pass"}, "a/p.py b/p.py"),
        ({"a/p.py": OTHER_NAMES, "a/run.py": "import p"}, "a/p.py"),
        ({"a/p.ipynb": "{}", "b/p.py": GOOD, "b/plots.ipynb": "{}"}, "a/p.ipynb b/p.py"),
        (
            {"a.py": GOOD, "e/pyvenv.cfg": "", "e/bin/p.py": GOOD, "._a.py": "(", ".git/p.py": GOOD}
            | {"__MACOSX/p.py": "(", "__pycache__/p.py": GOOD},
            "a.py",
        ),
    ],
)
def test_which_files_are_entries(tmp_path, files, entries):
    found = find_entries(write(tmp_path / "class", files), tmp_path)
    names = [*map(str, found.policies), *(each.policy for each in found.unreadable)]
    assert sorted(names) == entries.split()


def test_finding_entries_runs_none(tmp_path):
    trace = tmp_path / "ran"
    write(tmp_path / "class", {"a.py": always(0, f"open({str(trace)!r}, 'w')")})
    assert len(find_entries(tmp_path / "class", tmp_path)) == 1 and not trace.exists()


def test_a_sites_zip_with_a_students_zip_inside(tmp_path):
    inner = zipped(tmp_path / "inner.zip", {"work\\p.py": GOOD}).read_bytes()
    files = {"Zoë/p.py": GOOD, "bob.zip": inner, "cy.zip": b"no", "__MACOSX/Zoë/._p.py": "("}
    found = find_entries(zipped(tmp_path / "site.zip", files), tmp_path)
    assert list(map(str, found.policies)) == ["Zoë/p.py", "bob.zip/work/p.py"]
    assert [(each.policy, "damaged" in each.reason) for each in found.unreadable] == [
        ("cy.zip", True)
    ]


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


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["w/ann/p.py", "w/bob/x/p.py", "w/cy/a.py", "w/cy/b.py"], ["ann", "bob", "cy/a", "cy/b"]),
        (["Ann Lee_12_assignsubmission_file_/p.py", "bob.zip/p.py"], ["Ann Lee", "bob"]),
        (["a.py", "a/p.py"], ["a.py", "a/p"]),
    ],
)
def test_short_names(files, names):
    assert list(short_names(files).values()) == names
