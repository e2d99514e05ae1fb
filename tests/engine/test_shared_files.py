"""Files that several processes write, and the drafts that a crash leaves."""

import errno
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import msgspec
import pytest

from bandit_engine.base.errors import InputError
from bandit_engine.files import keeping
from bandit_engine.files.documents import Format
from bandit_engine.files.keeping import SharedFile, SharedValue, keep_bytes
from bandit_engine.files.saving import drafting, remove_dead_drafts, write_atomically


class Words(msgspec.Struct):
    words: list[str]


class WordList(SharedFile[Words]):
    def __init__(self, path):
        super().__init__(Path(path), Format("words", 1, "words", 9000, json.loads), Words([]))

    def add(self, word):
        self._save(lambda file: file.words.append(word))


def stored(path):
    return json.loads(path.read_bytes())["words"]


@contextmanager
def process(code, *arguments):
    """It has printed a line. It is killed at the end, as by a crash."""
    script = f"import sys; from {__name__} import *\n{code}"
    command, pipe = [sys.executable, "-c", script, *map(str, arguments)], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=Path(__file__).parents[2]) as child:
        try:
            assert child.stdout.readline()
            yield child
        finally:
            child.kill()


def shared_words(path):
    return SharedValue(path, Format("words", 1, "words", 9000, json.loads), Words)


def test_a_shared_value_is_the_last_that_any_window_wrote(tmp_path):
    one, other = shared_words(tmp_path / "a.json"), shared_words(tmp_path / "a.json")
    assert one.read() is None
    one.write(Words(["a"]))
    other.write(Words(["b"]))
    assert one.read().words == stored(tmp_path / "a.json") == ["b"]


@pytest.mark.parametrize("content", [b"{", b'{"format": "words", "version": 2, "words": []}'])
def test_a_damaged_or_newer_value_is_set_aside(tmp_path, content):
    (path := tmp_path / "a.json").write_bytes(content)
    assert shared_words(path).read() is None
    shared_words(path).write(Words(["a"]))
    assert stored(path) == ["a"] and (tmp_path / "a.unreadable.json").read_bytes() == content


def test_two_writers_keep_all_200_of_their_writes(tmp_path):
    code = (
        "file = WordList(sys.argv[1]); print(flush=True); input()\n"
        "for n in range(100): file.add(f'{sys.argv[2]}{n}')"
    )
    path = tmp_path / "words.json"
    with process(code, path, "a") as one, process(code, path, "b") as other:
        for writer in (one, other):
            writer.stdin.write(b"\n")
            writer.stdin.flush()
        assert (one.wait(), other.wait()) == (0, 0)
    assert sorted(stored(path)) == sorted(f"{name}{n}" for name in "ab" for n in range(100))


def test_a_lock_is_waited_for_only_briefly_and_ends_with_its_process(tmp_path, monkeypatch):
    monkeypatch.setattr(keeping, "_WAIT_FOR_LOCK_SECONDS", 0.01)
    file = WordList(path := tmp_path / "words.json")
    code = "with keeping._locked(Path(sys.argv[1])): print(flush=True); input()"
    with process(code, path), pytest.raises(InputError, match="another window is holding it"):
        file.add("a")
    monkeypatch.undo()
    file.add("b")
    assert stored(path) == ["a", "b"]


def refusal(number):
    def refuse(*_, **__):
        raise OSError(number, os.strerror(number))

    return refuse


def test_a_refused_change_is_made_once_however_often_it_is_tried(tmp_path, monkeypatch):
    file = WordList(path := tmp_path / "words.json")
    with monkeypatch.context() as full_disk:
        full_disk.setattr(os, "fsync", refusal(errno.ENOSPC))
        for word in "ab":
            with pytest.raises(InputError, match="No space left"):
                file.add(word)
            file.refresh()
    WordList(path).add("other")
    file.keep()
    assert stored(path) == ["other", "a", "b"]


def test_refused_changes_are_not_all_made_again_at_each_new_one(tmp_path, monkeypatch):
    file, made = WordList(tmp_path / "words.json"), []
    monkeypatch.setattr(os, "fsync", refusal(errno.ENOSPC))
    for _ in range(20):
        with pytest.raises(InputError, match="No space left"):
            file._save(made.append)
        file.refresh()
    assert len(made) == 20


def test_a_change_that_fails_does_not_stop_the_later_ones(tmp_path):
    file = WordList(path := tmp_path / "words.json")
    with pytest.raises(IndexError):
        file._save(lambda body: body.words.pop())
    file.add("a")
    assert stored(path) == ["a"]


def test_a_file_that_cannot_be_opened_just_now_is_not_set_aside(tmp_path, monkeypatch):
    WordList(path := tmp_path / "words.json").add("a")
    with monkeypatch.context() as busy:
        busy.setattr(Path, "open", refusal(errno.EACCES))
        file = WordList(path)
        with pytest.raises(InputError, match="Permission denied"):
            file.add("b")
    file.keep()
    assert stored(path) == ["a", "b"] and not list(tmp_path.glob("*unreadable*"))


def test_a_file_is_not_written_larger_than_it_could_be_read(tmp_path):
    (file := WordList(path := tmp_path / "words.json")).add("a")
    with pytest.raises(InputError, match="too large"):
        file.add("b" * 9000)
    assert stored(path) == ["a"]


@pytest.mark.parametrize(
    "save", [lambda path: keep_bytes(path, b""), lambda path: WordList(path).add("a")]
)
def test_a_folder_that_cannot_be_made_gives_its_cause(tmp_path, monkeypatch, save):
    (tmp_path / "taken").touch()
    with pytest.raises(InputError, match="a file stands in its folder's place"):
        save(tmp_path / "taken/words.json")
    monkeypatch.setattr(os, "mkdir", refusal(errno.EROFS))
    with pytest.raises(InputError, match=r"Read-only file system\.$"):
        save(tmp_path / "home/lab/words.json")


def age(folder):
    for path in folder.iterdir():
        os.utime(path, (1e9, 1e9))


def test_a_draft_stays_while_its_process_lives_and_goes_with_the_next_save(tmp_path):
    code = "with drafting(Path(sys.argv[1])) as file: print(flush=True); input()"
    with process(code, tmp_path / "game"):
        [draft] = tmp_path.iterdir()
        age(tmp_path)
        write_atomically(tmp_path / "other", b"")
        assert draft.exists()
    write_atomically(tmp_path / "other", b"")
    assert list(tmp_path.iterdir()) == [tmp_path / "other"]


def test_neither_a_draft_of_this_process_nor_anybody_elses_file_is_removed(tmp_path):
    theirs = ["film.part", ".film.part", "0123456789abcdef.part", ".0123456789abcdef.part.txt"]
    for name in theirs:
        (tmp_path / name).touch()
    with drafting(tmp_path / "game") as file:
        age(tmp_path)
        remove_dead_drafts(tmp_path)
        file.write(b"whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted([*theirs, "game"])
    assert (tmp_path / "game").read_bytes() == b"whole"
