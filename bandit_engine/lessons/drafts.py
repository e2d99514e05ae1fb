"""A lesson that is being written. It holds any text, and says what is wrong step by step."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Self

import msgspec

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import quoted
from bandit_engine.files.bulk import Bulk, with_bulk, without_bulk
from bandit_engine.files.documents import blaming, decode_document
from bandit_engine.files.toml_blocks import Block, split
from bandit_engine.lessons.capturing import Capture
from bandit_engine.lessons.lesson import Scene, Step
from bandit_engine.lessons.reading import (
    FORMAT,
    LARGEST_OUTLINE,
    STEPS,
    TITLE_TAKEN,
    scene_from,
    step_from,
)
from bandit_engine.lessons.scene_tables import scene_key
from bandit_engine.lessons.step_tables import LONGEST_TITLE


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
    _problems: dict[tuple[str, str], str] = field(default_factory=dict, compare=False, repr=False)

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
        return cls(tuple(blocks), bulk, "\r\n" if "\r\n" in text else "\n")

    def encode(self) -> bytes:
        head = self.blocks[0].with_field("version", FORMAT.version)
        outline = "\n\n".join(block.text for block in (head, *self.blocks[1:])) + "\n"
        content = with_bulk(outline.replace("\n", self.line_end), self.bulk).encode()
        if len(outline.encode()) > LARGEST_OUTLINE or len(content) > FORMAT.largest:
            raise InputError("The lesson would be too large to open. Go on in another one.")
        return content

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
        if (block := self._scene_block(index)) is None:
            return None
        if block.text not in self._scenes:
            with blaming(f"scene {quoted(str(block.fields.get('name')))}"):
                self._scenes[block.text] = scene_from(with_bulk(block.text, self.bulk))
        return self._scenes[block.text]

    def step(self, index: int) -> Step:
        return step_from(self.steps[index].text, self.scene(index))

    def problem(self, index: int) -> str:
        """What is wrong with the step at `index`. Empty if nothing is."""
        scene = self._scene_block(index)
        key = self.steps[index].text, scene.text if scene else ""
        if key not in self._problems:
            try:
                self.step(index)
                self._problems[key] = ""
            except InputError as error:
                self._problems[key] = str(error)
        taken = self.titles[index] in self.titles[:index]
        return self._problems[key] or (TITLE_TAKEN if taken else "")

    def with_title(self, title: str) -> Self:
        return replace(self, blocks=(self.blocks[0].with_field("title", title), *self.blocks[1:]))

    def with_field(self, index: int, key: str, value: object) -> Self:
        blocks = list(self.blocks)
        blocks[self._places[index]] = self.steps[index].with_field(key, value)
        return replace(self, blocks=tuple(blocks))

    def with_step(self, capture: Capture, text: str = "", index: int | None = None) -> Self:
        """A copy with a new step before the one at `index`, or at the end."""
        STEPS.check(len(self.steps) + 1)
        words = " ".join(capture.title.split()) or "Step"
        title = _unused(
            self.titles, words[:LONGEST_TITLE], lambda n: f"{words[: LONGEST_TITLE - 6]} ({n})"
        )
        fields, added, bulk = {"title": title}, [], dict(self.bulk)
        if capture.scene:
            kind = capture.scene["kind"]
            name = fields["scene"] = _unused(self._scene_blocks, kind, lambda n: f"{kind} {n}")
            written = Block.of("scenes", {"name": name} | capture.scene).text
            outline, packed = without_bulk(written.encode())
            added.append(Block("scenes", outline.decode()))
            bulk |= packed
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

    @cached_property
    def _places(self) -> list[int]:
        return [place for place, block in enumerate(self.blocks) if block.name == "steps"]

    @cached_property
    def _scene_blocks(self) -> dict[str, Block]:
        scenes = (block for block in self.blocks if block.name == "scenes")
        return {scene_key(str(block.fields.get("name"))): block for block in scenes}

    def _scene_block(self, index: int) -> Block | None:
        return self._scene_blocks.get(scene_key(str(self.steps[index].fields.get("scene", ""))))


def _unused(taken: Collection[str], wanted: str, numbered: Callable[[int], str]) -> str:
    others = (name for name in map(numbered, count(2)) if name not in taken)
    return next(others) if wanted in taken else wanted
