"""A lesson that is being written. It holds any text, and says what is wrong step by step."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import LESSON_STEPS
from bandit_engine.base.wording import quoted
from bandit_engine.files.bulk import Bulk, encoded_with_bulk, with_content, without_bulk
from bandit_engine.files.documents import blaming, decode_document
from bandit_engine.files.toml_blocks import Block, split
from bandit_engine.files.toml_paths import KeyPath, value_at, with_table, with_value
from bandit_engine.lessons.capturing import Capture
from bandit_engine.lessons.lesson import Lesson, Part, Scene, Step
from bandit_engine.lessons.markup_v2 import predates_markdown, rewritten_texts
from bandit_engine.lessons.reading import (
    FORMAT,
    LARGEST_OUTLINE,
    TITLE_TAKEN,
    lesson_from,
    scene_from,
    step_from,
)
from bandit_engine.lessons.scene_tables import scene_key
from bandit_engine.lessons.step_tables import LONGEST_TITLE

_OF_THE_SCENE = "round", "follow", "show", "options", "phase", "speed", "page", "opening", "hide"
OF_THE_REMOTE = "beats", "opening"  # The fields that count only in Present.
_CONTROLS = "slider", "horizons"  # An experiment's, which the Lab does not have.
_TOOLS = {Part.INSIDE, Part.PREDICT, Part.PROOF}


class _Check(NamedTuple):
    step: Step | None
    problem: str
    flaws: tuple[str, ...]


class _AnyBody(msgspec.Struct):
    pass


@dataclass(frozen=True)
class LessonDraft:
    """An immutable lesson file under edit, as blocks of TOML text that need not be valid."""

    blocks: tuple[Block, ...]  # The first has the lesson's own fields.
    bulk: Bulk = field(default_factory=dict, compare=False, repr=False)
    line_end: str = "\n"
    # Caches, keyed by the text that was read, and shared by all versions of the draft.
    _scenes: dict[str, Scene] = field(default_factory=dict, compare=False, repr=False)
    _checks: dict[tuple[str, str], _Check] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def new(cls, title: str) -> Self:
        return cls((Block.of("", FORMAT.header | {"title": title}),))

    @classmethod
    def decode(cls, content: bytes) -> Self:
        outline, bulk = without_bulk(content)
        decode_document(outline, FORMAT, _AnyBody)
        text = outline.decode("utf-8-sig")
        blocks = split(text.replace("\r\n", "\n"))
        for name in ("steps", "scenes"):
            if name in blocks[0].fields:
                raise InputError(f"To edit it here, write each of its {name} as [[{name}]].")
        if predates_markdown(blocks[0].fields):
            blocks = [
                blocks[0].with_field("version", FORMAT.version),
                *map(_in_markdown, blocks[1:]),
            ]
        return cls(tuple(blocks), bulk, "\r\n" if "\r\n" in text else "\n")

    def encode(self) -> bytes:
        outline = self.outline
        content = encoded_with_bulk(outline.replace("\n", self.line_end), self.bulk)
        if len(outline.encode()) > LARGEST_OUTLINE or len(content) > FORMAT.largest:
            raise InputError("The lecture would be too large to open. Go on in another one.")
        return content

    @property
    def outline(self) -> str:
        """The file's text, with stand-ins for its `bulk`."""
        head = self.blocks[0].with_field("version", FORMAT.version)
        return "\n\n".join(block.text for block in (head, *self.blocks[1:])) + "\n"

    @property
    def title(self) -> str:
        return str(self.blocks[0].fields.get("title", ""))

    @property
    def summary(self) -> str:
        return str(self.blocks[0].fields.get("summary", ""))

    @cached_property
    def steps(self) -> list[Block]:
        return [block for block in self.blocks if block.name == "steps"]

    @cached_property
    def titles(self) -> list[str]:
        return [" ".join(str(block.fields.get("title", "")).split()) for block in self.steps]

    def scene(self, index: int) -> Scene | None:
        """The scene of the step at `index`, if it has one."""
        block = self._scene_block(index)
        return self._read_scene(block) if block else None

    def step(self, index: int) -> Step:
        return step_from(self.steps[index].text, self.scene(index))

    def check_steps(self) -> None:
        """Read every step now, on any thread, so that `lesson` and `problem` will be quick."""
        for index in range(len(self.steps)):
            self._check(index)

    def lesson(self, path: Path) -> Lesson:
        """What `read_lesson` would make of it. Steps that were checked are not read again."""
        with suppress(InputError):
            scenes = [self._read_scene(block) for block in self.blocks if block.name == "scenes"]
            checks = map(self._check, range(LESSON_STEPS.check(len(self.steps))))
            steps = {check.step.title: check.step for check in checks if check.step}
            if len(steps) == len(self.steps) and len(scenes) == len(self._scene_blocks):
                rest = (block for block in self.blocks if block.name not in ("steps", "scenes"))
                frame = replace(self, blocks=(*rest, Block.of("steps", {"title": "Step"})))
                lesson = lesson_from(path, frame.outline.encode(), self.bulk)
                return replace(lesson, steps=tuple(steps.values()))
        return lesson_from(path, self.outline.encode(), self.bulk)  # It names the mistake.

    def showable_step(self, index: int) -> Step:
        """The step or, while its question or task is unfinished, as much of it as can be shown."""
        draft = self
        for key in (*OF_THE_REMOTE, "question", "task"):
            with suppress(InputError):
                return draft.step(index)
            draft = draft.with_field(index, key, None)
        return draft.step(index)

    def problem(self, index: int) -> str:
        """What is wrong with the step at `index`. Empty if nothing is."""
        taken = self.titles[index] in self.titles[:index]
        return self._check(index).problem or (TITLE_TAKEN if taken else "")

    def flaws(self, index: int) -> tuple[str, ...]:
        """What the step would not show as it was meant, though it can be presented."""
        return self._check(index).flaws

    def is_live(self, index: int) -> bool:
        """Whether the step has more than words or a picture."""
        scene = self._scene_block(index)
        kind = scene_key(str(scene.fields.get("kind"))) if scene else ""
        return kind not in ("", "pdf", "picture") or "question" in self.steps[index].fields

    def with_title(self, title: str) -> Self:
        return replace(self, blocks=(self.blocks[0].with_field("title", title), *self.blocks[1:]))

    def with_field(self, index: int, key: str, value: object) -> Self:
        return self.with_values(index, {(key,): value})

    def with_values(self, index: int, values: Mapping[KeyPath, object]) -> Self:
        """A copy with these values in the step at `index`. None removes one."""
        block = self.steps[index]
        for path, value in values.items():
            if isinstance(value, dict) and len(path) == 1 and path[0] not in OF_THE_REMOTE:
                block = with_table(block, str(path[0]), value)
            else:
                block = with_value(block, path, value)
        return self._with_block(self._places[index], block)

    def with_scene(self, index: int, capture: Capture) -> Self:
        """A copy in which that step shows the captured screen, and keeps all its words.

        It also keeps what no screen can set, such as a slider or its beats, where that still fits.
        """
        old, fields = self._scene_block(index), self.steps[index].fields
        if old and sum(self._scene_block(each) is old for each in range(len(self.steps))) == 1:
            scene, bulk = self._captured_scene(str(old.fields["name"]), capture)
            rewritten = old
            for key in old.fields | scene.fields:
                rewritten = with_value(rewritten, (key,), scene.fields.get(key))
            place = next(at for at, block in enumerate(self.blocks) if block is old)
            draft = replace(self._with_block(place, rewritten), bulk=bulk)
        else:
            scene, bulk = self._captured_scene(self._free_scene_name(capture), capture)
            place = self._places[index]
            draft = replace(
                self, blocks=(*self.blocks[:place], scene, *self.blocks[place:]), bulk=bulk
            )
        opening = dict.fromkeys(_OF_THE_SCENE) | capture.step | {"scene": scene.fields["name"]}
        if (lines := value_at(fields, ("opening", "lines"))) is not None:
            opening["opening"] = {"lines": lines, **capture.step.get("opening", {})}
        values: dict[KeyPath, object] = {(key,): value for key, value in opening.items()}
        if old and (show := _with_own_panels(fields.get("show"), capture)) is not None:
            trial = draft.with_values(index, values | {("show",): show or None})
            if not trial.problem(index).startswith("show"):
                values["show",] = show or None
        draft = draft.with_values(index, values)
        if draft.problem(index).startswith("beat"):
            draft = draft.with_field(index, "beats", None)
        for key in _CONTROLS:
            if old and key in old.fields:
                trial = draft._with_block(
                    place, with_value(draft.blocks[place], (key,), old.fields[key])
                )
                draft = draft if trial.problem(index).startswith("scene") else trial
        return draft

    def with_step(self, capture: Capture, text: str = "", index: int | None = None) -> Self:
        """A copy with a new step before the one at `index`, or at the end."""
        LESSON_STEPS.check(len(self.steps) + 1)
        words = " ".join(capture.title.split()) or "Step"
        title = _unused(
            self.titles, words[:LONGEST_TITLE], lambda n: f"{words[: LONGEST_TITLE - 6]} ({n})"
        )
        fields, added, bulk = {"title": title}, [], self.bulk
        if capture.scene:
            name = fields["scene"] = self._free_scene_name(capture)
            scene, bulk = self._captured_scene(name, capture)
            added.append(scene)
        added.append(Block.of("steps", fields | capture.step | {"text": text}))
        place = len(self.blocks) if index in (None, len(self.steps)) else self._places[index or 0]
        return replace(self, blocks=(*self.blocks[:place], *added, *self.blocks[place:]), bulk=bulk)

    def without_step(self, index: int) -> Self:
        """A copy without that step, and without its scene unless another step uses it."""
        scene, going = self._scene_block(index), self._places[index]
        users = [each for each in range(len(self.steps)) if self._scene_block(each) is scene]
        unused = scene if len(users) == 1 else None
        kept = (b for place, b in enumerate(self.blocks) if place != going and b is not unused)
        return replace(self, blocks=tuple(kept))

    def with_step_moved(self, index: int, to: int) -> Self:
        steps, blocks = list(self.steps), list(self.blocks)
        steps.insert(to, steps.pop(index))
        for place, step in zip(self._places, steps, strict=True):
            blocks[place] = step
        return replace(self, blocks=tuple(blocks))

    def _check(self, index: int) -> _Check:
        scene = self._scene_block(index)
        key = self.steps[index].text, scene.text if scene else ""
        if key not in self._checks:
            try:
                step = self.step(index)
                flaws = (flaw for passage in step.passages for flaw in passage.flaws)
                self._checks[key] = _Check(step, "", tuple(dict.fromkeys(flaws)))
            except InputError as error:
                self._checks[key] = _Check(None, str(error), ())
        return self._checks[key]

    def _read_scene(self, block: Block) -> Scene:
        if block.text not in self._scenes:
            with blaming(f"scene {quoted(str(block.fields.get('name')))}"):
                self._scenes[block.text] = scene_from(block.text, self.bulk)
        return self._scenes[block.text]

    def _with_block(self, place: int, block: Block) -> Self:
        return replace(self, blocks=(*self.blocks[:place], block, *self.blocks[place + 1 :]))

    def _free_scene_name(self, capture: Capture) -> str:
        kind = capture.scene["kind"]
        return _unused(self._scene_blocks, kind, lambda n: f"{kind} {n}")

    def _captured_scene(self, name: str, capture: Capture) -> tuple[Block, Bulk]:
        fields, bulk = {"name": name} | capture.scene, self.bulk
        if capture.pack:
            fields["packed"], bulk = with_content(bulk, capture.pack())
        outline, packed = without_bulk(Block.of("scenes", fields).text.encode())
        return Block("scenes", outline.decode()), {**bulk, **packed}

    @cached_property
    def _places(self) -> list[int]:
        return [place for place, block in enumerate(self.blocks) if block.name == "steps"]

    @cached_property
    def _scene_blocks(self) -> dict[str, Block]:
        scenes = (block for block in self.blocks if block.name == "scenes")
        return {scene_key(str(block.fields.get("name"))): block for block in scenes}

    def _scene_block(self, index: int) -> Block | None:
        return self._scene_blocks.get(scene_key(str(self.steps[index].fields.get("scene", ""))))


def _in_markdown(block: Block) -> Block:
    for path, text in rewritten_texts(block.fields if block.name == "steps" else {}):
        block = with_value(block, path, text)
    return block


def _with_own_panels(old: object, capture: Capture) -> list[str] | None:
    """The parts that a step showed, for a game that is captured with the same teaching tool."""
    parts = [str(part).strip().lower() for part in old] if isinstance(old, list) else []
    captured = set(capture.step.get("show", ()))
    if capture.scene["kind"] not in ("game", "saved") or _TOOLS & captured != _TOOLS & set(parts):
        return None
    if (Part.TRUTH in captured) == (Part.TRUTH in parts):
        return parts
    return [part for part in Part if part in set(parts) ^ {Part.TRUTH}]


def _unused(taken: Collection[str], wanted: str, numbered: Callable[[int], str]) -> str:
    others = (name for name in map(numbered, count(2)) if name not in taken)
    return next(others) if wanted in taken else wanted
