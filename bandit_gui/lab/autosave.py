"""Autosaves the Lab. Each window writes its own file, and the next launch merges them all."""

import json
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import cast

import msgspec
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from bandit_engine.base.errors import InputError
from bandit_engine.files.bulk import Bulk
from bandit_engine.files.documents import Format, blaming, decode_document
from bandit_engine.files.keeping import json_of, keep_bytes
from bandit_engine.lab.experiment_files import ExperimentFile, bulk_of, experiment_outline
from bandit_engine.lab.experiments import Experiment, View
from bandit_engine.policies.greedy import Greedy
from bandit_engine.policies.own import told_apart
from bandit_gui.lab.form_entries import FormEntries
from bandit_gui.lab.history import History, LabState, Step, UnreadState
from bandit_gui.lab.payout_files import PayoutFiles
from bandit_gui.services.kept import set_aside_and_tell
from bandit_gui.services.own_policies import path_of, waiting_policy
from bandit_gui.widgets.files import file_name
from bandit_gui.widgets.notice import Notice, tell

FORMAT = Format("bandit-arcade-lab", 1, "a kept Lab", largest=200_000_000, parse=json.loads)
FOLDER = "lab"  # In the app's own.
_PAUSE_MS = 300
_MOST_LISTED = 30  # Earlier unsaved work becomes experiment files.


class _StoredState(msgspec.Struct):
    """A `LabState` as it is stored."""

    file: str
    name: str
    experiment: str  # As an experiment file, with a stand-in for each own policy.
    own_paths: dict[str, str]  # By the policy's place. Their code is never kept.
    view: View
    options: tuple[bool, bool, bool]
    entries: FormEntries | None = None


class _StoredLab(msgspec.Struct):
    """The contents of an autosave file: a stored `History`."""

    kept_at: int  # In nanoseconds since 1970.
    now: _StoredState
    undoable: list[_StoredState]
    redoable: list[_StoredState]
    unsaved: list[_StoredState]


class LabAutosave:
    """Loads the Lab's `history` from `folder`, and writes it back shortly after each change."""

    def __init__(self, screen: QWidget, folder: Path, first: LabState) -> None:
        """`first` is the state to start from if nothing was stored."""
        self._screen, self._path = screen, folder / f"{secrets.token_hex(6)}.json"
        self._merged: dict[Path, bytes] = {}
        self._data = PayoutFiles(folder)
        self.earlier_work = folder / "earlier work"
        self._used = False
        self._failure: InputError | None = None
        self._timer = QTimer(screen, singleShot=True, interval=_PAUSE_MS)
        self._timer.timeout.connect(self.write)
        *others, self.history = self._read_all(folder) or [History(first)]
        for other in others:
            for state in (*other.unsaved, other.now):
                if not state.same_work(self.history.now):
                    self.history.shelve(state)
        self._on_disk = self._work()

    def write_soon(self) -> None:
        self._used = True
        self._timer.start()

    def unkept(self) -> list[tuple[LabState, InputError]]:
        """Writes, and returns the unsaved work that is still on no disk, with the cause."""
        self.write()
        new = [each for each in self._work() if not any(map(each.same_work, self._on_disk))]
        return [(state, self._failure) for state in new] if self._failure else []

    def write(self) -> None:
        self._timer.stop()
        if not self._used:
            return
        history = self.history
        self._file_earlier_work()
        lists = history.undoable, history.redoable, history.unsaved
        body = _StoredLab(
            time.time_ns(), _stored(history.now), *(list(map(_stored, x)) for x in lists)
        )
        try:
            for state in (history.now, *chain(*lists)):
                self._data.keep(_bulk_in(state))
            keep_bytes(self._path, json_of(FORMAT, body))
        except InputError as error:
            if not self._failure:
                tell(self._screen, Notice(f"The Lab cannot be kept, so save your work. {error}"))
            self._failure = error
            return
        self._failure, self._on_disk = None, self._work()
        while self._merged:
            path, content = self._merged.popitem()
            with suppress(OSError):
                if path.read_bytes() == content:  # Or its window is open, and has gone on.
                    path.unlink()
        self._data.tidy()

    def _file_earlier_work(self) -> None:
        """Move the oldest unsaved work from the menu to experiment files.

        What a file cannot hold, such as an own policy or an invalid field, stays listed.
        """
        for state in self.history.unsaved[:-_MOST_LISTED]:
            title = f"{time.strftime('%Y %m %d')} {secrets.token_hex(3)} {state.summary}"
            with suppress(InputError):
                if not state.entries:
                    keep_bytes(self.earlier_work / file_name(title, "toml"), state.text().encode())
                    self.history.unsaved.remove(state)

    def _work(self) -> list[LabState]:
        return [each for each in (self.history.now, *self.history.unsaved) if each.unsaved]

    def _read_all(self, folder: Path) -> list[History]:
        """The history in each autosave file, the latest last."""
        found = []
        for path in set(folder.glob("*.json")) - set(folder.glob("*.unreadable*")):
            try:
                content = path.read_bytes()
                lab = decode_document(content, FORMAT, _StoredLab)
                found.append((lab.kept_at, _history(lab, self._data.named_in(content))))
                self._merged[path] = content
            except InputError as error:
                set_aside_and_tell(path, error, self._screen)
            except OSError:
                continue  # It waits for the next launch.
        return [history for _, history in sorted(found, key=lambda each: each[0])]


def read_ahead(home: Path) -> Iterator[object]:
    """Parse the kept experiments, one in each step. All at once, large ones would take a second."""
    for path in (home / FOLDER).glob("*.json"):
        with suppress(InputError, OSError):  # The Lab says what is wrong, once it is opened.
            lab = decode_document(path.read_bytes(), FORMAT, _StoredLab)
            states = lab.now, *lab.unsaved
            for text in dict.fromkeys(each for s in states for each in (s.file, s.experiment)):
                with suppress(InputError):
                    yield file_for(_file_without_data(text).experiment)


@lru_cache(maxsize=256)
def file_for(experiment: Experiment) -> str:
    """The experiment's file text, with Greedy for each own policy, which no file can hold."""
    if any(each.is_own for each in experiment.policies):
        policies = (Greedy() if each.is_own else each for each in experiment.policies)
        experiment = replace(experiment, policies=tuple(policies))
    return experiment_outline(experiment)


def _bulk_in(state: Step) -> Bulk:
    if isinstance(state, UnreadState):
        return state.bulk
    typed = state.entries.bulk if state.entries else {}
    return {**state.file.bulk, **bulk_of(state.experiment), **typed}


def _stored(state: Step) -> _StoredState:
    if isinstance(state, UnreadState):
        return cast(_StoredState, state.stored)
    policies = enumerate(state.experiment.policies)
    own = {str(place): str(path_of(p)) for place, p in policies if p.is_own}
    text, (log_time, spread, bounds) = file_for(state.experiment), state.options
    entries = state.entries.without_bulk() if state.entries else None
    return _StoredState(
        state.file.text, state.name, text, own, state.view, (log_time, spread, bounds), entries
    )


def _file(text: str, bulk: Bulk) -> ExperimentFile:
    own = {name: packed for name, packed in bulk.items() if name in text}
    if not own:
        return _file_without_data(text)
    return ExperimentFile.of_outline(text.encode(errors="replace"), own)


@lru_cache(maxsize=4 * _MOST_LISTED)
def _file_without_data(text: str) -> ExperimentFile:
    return ExperimentFile.of_outline(text.encode(errors="replace"), {})


def _history(lab: _StoredLab, bulk: Bulk) -> History:
    # Most states share the text of their file.
    restored = partial(_restored, bulk=bulk, file=cache(partial(_file, bulk=bulk)))

    def unread(stored: _StoredState) -> UnreadState:
        def read() -> LabState:
            with blaming("That step was kept by an earlier launch, and cannot be read"):
                return restored(stored)

        text = repr(stored) if bulk else ""
        return UnreadState(stored, {name: bulk[name] for name in bulk if name in text}, read)

    history = History(restored(lab.now))
    history.unsaved = [*map(restored, lab.unsaved)]
    history.undoable, history.redoable = [*map(unread, lab.undoable)], [*map(unread, lab.redoable)]
    return history


def _restored(stored: _StoredState, bulk: Bulk, file: Callable[[str], ExperimentFile]) -> LabState:
    experiment = file(stored.experiment).experiment
    policies = tuple(
        waiting_policy(Path(path)) if (path := stored.own_paths.get(str(place))) else policy
        for place, policy in enumerate(experiment.policies)
    )
    if stored.own_paths:
        experiment = replace(experiment, policies=tuple(told_apart(policies)))
    if entries := stored.entries:
        entries.check()
        entries = entries.with_bulk(bulk)
    return LabState(
        file(stored.file), stored.name, experiment, stored.view, stored.options, entries
    )
