"""Lessons as TOML files. docs/writing-lessons.md describes the format."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import LESSON_STEPS, Limit
from bandit_engine.base.wording import listed, quoted
from bandit_engine.files.bulk import MANY_BYTES, NO_BULK, Bulk, outline_of, without_bulk
from bandit_engine.files.documents import (
    Number,
    StrictTable,
    blaming,
    decode_document,
    read_bounded,
)
from bandit_engine.files.toml_paths import value_at
from bandit_engine.lab import experiment_files
from bandit_engine.lessons.ending_table import EndingTable, read_ending
from bandit_engine.lessons.lesson import Lesson, Scene, Step
from bandit_engine.lessons.markup_v2 import predates_markdown, rewritten_texts
from bandit_engine.lessons.scene_tables import KINDS, SceneTable, limited, read_scene, scene_key
from bandit_engine.lessons.shipped import built_in_lessons, shipped_name
from bandit_engine.lessons.step_tables import LONGEST_TITLE, StepTable, one_line, read_step
from bandit_engine.world.schema import with_world_gathered


def _parse(text: str, taken_out: Bulk = NO_BULK) -> dict[str, Any]:
    """Parse the TOML, and normalise each scene's kind, which msgspec must match exactly."""
    outline, bulk = without_bulk(text.encode())
    if len(outline) > LARGEST_OUTLINE:
        raise ValueError(f"it is too large. Besides data, the limit is {LARGEST_OUTLINE:,} bytes")
    fields, bulk = experiment_files.FORMAT.parse(outline.decode()), {**taken_out, **bulk}
    match fields:
        case {"scenes": list(scenes)}:
            for place, scene in enumerate(scenes):
                if isinstance(scene, dict) and "kind" in scene:
                    scene["kind"] = scene_key(str(scene["kind"]))
                    for table, key in ((scene, "packed"), (scene.get("data"), "payouts")):
                        if isinstance(table, dict) and str(table.get(key)) in bulk:
                            table[key] = bulk[table[key]]
                    if scene["kind"] in ("game", "experiment"):
                        scenes[place] = with_world_gathered(scene)
    if predates_markdown(fields):
        for step in fields["steps"] if isinstance(fields.get("steps"), list) else ():
            for path, markdown in rewritten_texts(step):
                value_at(step, path[:-1])[path[-1]] = markdown
    return dict(fields)


LARGEST_OUTLINE = 1_000_000
LONG_OUTLINE = 40_000  # About 70 steps.
FORMAT = replace(
    experiment_files.FORMAT,
    name="bandit-arcade-lesson",
    version=3,
    noun="a lesson",
    largest=experiment_files.LARGEST_WITH_DATA,
    parse=_parse,
)

TITLE_TAKEN = "title: Another step has it, and the gradebook names steps by title."
_MINUTES = Limit(1, 180, "A lesson takes {} minutes")


class _Lesson(StrictTable):
    title: str
    steps: list[StepTable]
    scenes: list[SceneTable] = msgspec.field(default_factory=list)
    summary: str = ""
    minutes: Number = 5
    ending: EndingTable = msgspec.field(default_factory=EndingTable)


class _Excerpt(StrictTable):
    scenes: list[SceneTable] = msgspec.field(default_factory=list)
    steps: list[StepTable] = msgspec.field(default_factory=list)


def read_lesson(path: Path | str) -> Lesson:
    """Read and check a lesson file. An InputError names the file and the place."""
    path = Path(path)
    with blaming(path.name or str(path)):
        content = read_bounded(path, FORMAT.largest)
    # A file that is too large is left whole, to be refused.
    parts = without_bulk(content) if len(content) <= FORMAT.largest else (content, NO_BULK)
    return lesson_from(path, *parts)


def is_long_lesson(path: Path) -> bool:
    """Whether the file takes a noticeable time to read."""
    with suppress(InputError):  # Reading says what is wrong.
        content = read_bounded(path, MANY_BYTES)
        return len(content) > MANY_BYTES or len(outline_of(content)) > LONG_OUTLINE
    return False


def lesson_from(path: Path, outline: bytes, bulk: Bulk) -> Lesson:
    """Check the lesson at `path`, whose content has been read and split by `without_bulk`."""
    kind = replace(FORMAT, parse=partial(_parse, taken_out=bulk))
    try:
        with blaming(path.name or str(path)):
            body = decode_document(outline, kind, _Lesson)
    except InputError as error:
        raise InputError(_for_a_teacher(str(error))) from None
    with blaming(path.name):
        scenes: dict[str, Scene] = {}
        for table in body.scenes:
            with blaming(f"scene {quoted(table.name)}"):
                if scene_key(table.name) in scenes:
                    raise InputError("Another scene has this name.")
                scenes[scene_key(table.name)] = read_scene(table)
        with blaming("steps"):
            LESSON_STEPS.check(len(body.steps))
        steps: dict[str, Step] = {}
        for place_in_lesson, entry in enumerate(body.steps, start=1):
            with blaming(f"step {place_in_lesson}, {quoted(entry.title)}"):
                step = read_step(entry, scenes)
                if step.title in steps:
                    raise InputError(TITLE_TAKEN)
                steps[step.title] = step
        with blaming("ending"):
            ending = read_ending(body.ending) if body.ending != EndingTable() else None
        return Lesson(
            key=shipped_name(path) or str(path.resolve()),
            path=path,
            title=one_line(body.title, "title", LONGEST_TITLE),
            summary=one_line(body.summary, "summary", 200) if body.summary else "",
            minutes=limited(body.minutes, "minutes", _MINUTES),
            steps=tuple(steps.values()),
            ending=ending,
        )


@cache
def read_course() -> tuple[Lesson, ...]:
    """The built-in lessons, in order. They are read once, since they never change."""
    return tuple(map(read_lesson, built_in_lessons().values()))


def scene_from(table: str, bulk: Bulk = NO_BULK) -> Scene:
    """Read a scene from the text of one [[scenes]] table, and the `bulk` that it stands in for."""
    return read_scene(_excerpt(table, bulk).scenes[0])


def step_from(table: str, scene: Scene | None) -> Step:
    """Read a step from the text of one [[steps]] table, given the scene that it names."""
    return read_step(_excerpt(table).steps[0], {scene_key(scene.name): scene} if scene else {})


def _excerpt(table: str, bulk: Bulk = NO_BULK) -> _Excerpt:
    header = f'format = "{FORMAT.name}"\nversion = {FORMAT.version}\n'
    kind = replace(FORMAT, parse=partial(_parse, taken_out=bulk))
    try:
        return decode_document((header + table).encode(), kind, _Excerpt)
    except InputError as error:
        raise InputError(re.sub("^(step|scene) 1: ", "", _for_a_teacher(str(error)))) from None


def _for_a_teacher(message: str) -> str:
    """Reword a decoding error so that steps count from 1, as they do on the screen."""
    place = r"\b(step|scene|choice|mistake)s\[(\d+)\]\.?"
    message = re.sub(place, lambda at: f"{at[1]} {int(at[2]) + 1}: ", message).replace(": :", ":")
    if ": kind: Invalid value" in message:
        message += f" Use {listed(KINDS, 'or')}."
    return message


def checked_title(text: str) -> str:
    if not 0 < len(line := " ".join(text.split())) <= LONGEST_TITLE:
        raise InputError(f"A title has 1 to {LONGEST_TITLE} characters.")
    return line
