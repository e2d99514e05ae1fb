"""Edits to the scenes that hold a whole file: a PDF or a picture."""

from dataclasses import replace
from itertools import count

from bandit_engine.files.bulk import with_content
from bandit_engine.files.pictures import StoredPicture
from bandit_engine.files.toml_blocks import Block
from bandit_engine.lessons.capturing import Capture
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.scene_tables import scene_key


def scenes_of_kind(draft: LessonDraft, kind: str) -> list[Block]:
    scenes = (block for block in draft.blocks if block.name == "scenes")
    return [scene for scene in scenes if scene_key(str(scene.fields.get("kind"))) == kind]


def shows(step: Block, scene: Block) -> bool:
    return scene_key(str(step.fields.get("scene", ""))) == _name(scene)


def with_packed_scene(
    draft: LessonDraft, replaced: Block | None, kind: str, content: bytes, **fields: str
) -> tuple[LessonDraft, str]:
    """A copy with `content` in the scene `replaced`, or in a new one. Also that scene's name."""
    packed, bulk = with_content(draft.bulk, content)
    taken = {_name(block) for block in draft.blocks if block.name == "scenes"}
    names = (f"{kind} {number}" if number > 1 else kind for number in count(1))
    name = str(replaced.fields["name"]) if replaced else next(n for n in names if n not in taken)
    scene = Block.of("scenes", {"name": name, "kind": kind, **fields, "packed": packed})
    blocks = [scene if block is replaced else block for block in draft.blocks]
    if not replaced:  # Last, so that a text editor shows the steps first.
        blocks.append(scene)
    return replace(draft, blocks=tuple(blocks), bulk=bulk), name


def with_picture(draft: LessonDraft, index: int, picture: StoredPicture) -> tuple[LessonDraft, int]:
    """Put a picture into the step at `index`, or into a new one after it if it has a scene.

    Also returns the index of the step that has the picture.
    """
    if draft.steps[index].fields.get("scene"):
        index += 1
        draft = draft.with_step(Capture("A picture"), "", index)
    draft, name = with_packed_scene(draft, None, "picture", picture.content, description="")
    draft = draft.with_field(index, "scene", name)
    draft.encode()  # It refuses a lesson that is too large.
    return draft, index


def picture_at(draft: LessonDraft, index: int) -> Block | None:
    """The scene of the step at `index`, if that is a picture."""
    pictures = scenes_of_kind(draft, "picture")
    return next((scene for scene in pictures if shows(draft.steps[index], scene)), None)


def with_description(draft: LessonDraft, index: int, description: str) -> LessonDraft:
    scene = picture_at(draft, index)
    blocks = (b.with_field("description", description) if b is scene else b for b in draft.blocks)
    return replace(draft, blocks=tuple(blocks))


def _name(scene: Block) -> str:
    return scene_key(str(scene.fields.get("name")))
