"""A lecture made from a PDF's pages, and brought up to date when the PDF changes."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from bandit_engine.base.errors import InputError
from bandit_engine.base.limits import LESSON_STEPS
from bandit_engine.base.wording import counted, listed, quoted
from bandit_engine.files.documents import blaming
from bandit_engine.files.pdfs import Pdf
from bandit_engine.files.toml_blocks import Block
from bandit_engine.files.toml_paths import with_value
from bandit_engine.lessons.covers import cover_of
from bandit_engine.lessons.drafts import LessonDraft
from bandit_engine.lessons.lesson import PdfScene
from bandit_engine.lessons.own_lessons import OwnLessons
from bandit_engine.lessons.packed_scenes import scenes_of_kind, shows, with_packed_scene
from bandit_engine.lessons.page_matching import match_pages
from bandit_engine.lessons.reading import scene_from
from bandit_engine.lessons.scene_tables import page_of
from bandit_engine.lessons.step_tables import LONGEST_TITLE

_ROOM_FOR_NUMBER = len(" (500)")
_MOST_NAMED = 3


@dataclass(frozen=True)
class Revision:
    """A lecture with its PDF taken in again, and an account of that for the lecturer."""

    draft: LessonDraft
    account: str
    index: int  # The step that most needs a look.


@dataclass
class _Run:
    """A page's step, and the steps of other kinds that follow it."""

    page: int  # In the new PDF. The steps before the first page have -1.
    steps: list[Block] = field(default_factory=list)


def lecture_from(pdf: Pdf, source: str) -> LessonDraft:
    """A step for each page. `source` is the name of the PDF's file."""
    title = _shortened(pdf.text(0).heading or " ".join(Path(source).stem.split()) or "Slides")
    return with_pdf(LessonDraft.new(title), pdf, source).draft


def lecture_of(source: str, own: OwnLessons) -> Path | None:
    """The latest of the user's lectures that was made from a file of this name."""
    for path in own.paths():
        with suppress(InputError):
            if source.casefold() in cover_of(path).sources:
                return path
    return None


def scene_made_from(draft: LessonDraft, source: str) -> Block | None:
    """The scene that holds the PDF of this name."""
    scenes = scenes_of_kind(draft, "pdf")
    named = (s for s in scenes if str(s.fields.get("source")).casefold() == source.casefold())
    return next(named, None)


def holds_pdf(draft: LessonDraft, pdf: Pdf) -> bool:
    return any(_pdf_in(draft, scene) == pdf for scene in scenes_of_kind(draft, "pdf"))


def with_pdf(draft: LessonDraft, pdf: Pdf, source: str) -> Revision:
    """Put this PDF in the place of the lesson's own, or add its pages at the end if it has none.

    A step follows the page that it followed before. Pages that the lecturer deleted stay out.
    """
    scenes = scenes_of_kind(draft, "pdf")
    scene = scene_made_from(draft, source) or next(iter(scenes), None)
    old = _pdf_in(draft, scene) if scene else None
    moved = match_pages(old, pdf) if old else {}
    revised, name = with_packed_scene(draft, scene, "pdf", pdf.content, source=source)
    runs, pages_before, gone, orphans = [_Run(-1)], [], 0, []
    for step in draft.steps:
        if not (old and scene and shows(step, scene)):
            runs[-1].steps.append(step)
            continue
        with blaming(f"step {quoted(_title(step))}"):
            page = page_of(step.fields.get("page"), old)
        pages_before.append(page)
        is_ours = _is_title_of(old, page, _title(step))
        if page in moved:
            step = _with(step, page=moved[page] + 1)
            if is_ours and not _is_title_of(pdf, moved[page], _title(step)):
                step = _with(step, title="")
            runs.append(_Run(moved[page], [step]))
        elif is_ours and not _has_writing(step):
            gone += 1
        else:
            orphans.append(_with(step, scene=None, page=None))
            runs[-1].steps.append(orphans[-1])
    if pages_before == sorted(pages_before):  # Or the lecturer's own order stands.
        runs.sort(key=lambda run: run.page)
    added = sorted(set(range(len(pdf))) - set(moved.values()))
    for page in added:
        _insert(runs, pdf, page, Block.of("steps", {"title": "", "scene": name, "page": page + 1}))
    steps = [*_titled(runs, pdf)]
    if not steps:
        raise InputError(f"{source}: It has only pages that you have taken out of this lecture.")
    with blaming(source):
        LESSON_STEPS.check(len(steps))
    others = (block for block in revised.blocks if block.name != "steps")
    revised = replace(revised, blocks=(*others, *steps))
    with blaming(source):
        revised.encode()  # It refuses a lesson that is too large.
    if old == pdf:
        return Revision(draft, f"{source} has not changed.", 0)
    changed = (i for i, step in enumerate(steps) if draft.steps[i : i + 1] != [step])
    index = steps.index(orphans[0]) if orphans else next(changed, 0)
    return Revision(revised, _account(source, len(added), gone + len(orphans), orphans), index)


def _pdf_in(draft: LessonDraft, block: Block) -> Pdf:
    scene = scene_from(block.text, draft.bulk)
    assert isinstance(scene, PdfScene)
    return scene.pdf


def _insert(runs: list[_Run], pdf: Pdf, page: int, step: Block) -> None:
    """After the nearest earlier page and its live steps, but an overlay joins its frame."""
    place = max((run.page, place) for place, run in enumerate(runs) if run.page < page)[1]
    before, run, heading = runs[place], _Run(page, [step]), pdf.text(page).heading
    next_heading = pdf.text(runs[place + 1].page).heading if place + 1 < len(runs) else None
    if place and heading and pdf.text(before.page).heading == heading != next_heading:
        before.steps, run.steps = before.steps[:1], run.steps + before.steps[1:]
    runs.insert(place + 1, run)


def _titled(runs: list[_Run], pdf: Pdf) -> Iterator[Block]:
    """The steps, with a title for each page that needs one."""
    taken = {_title(step) for run in runs for step in run.steps}
    for run in runs:
        for place, step in enumerate(run.steps):
            if run.page >= 0 and not place and not _title(step):
                taken.add(title := _unused(_page_title(pdf, run.page), taken))
                step = _with(step, title=title)
            yield step


def _page_title(pdf: Pdf, page: int) -> str:
    return _shortened(pdf.text(page).heading) or f"Page {page + 1}"


def _is_title_of(pdf: Pdf, page: int, title: str) -> bool:
    """Whether the title came from the page, and not from the lecturer."""
    return bool(re.fullmatch(rf"{re.escape(_page_title(pdf, page))}( \(\d+\))?", title))


def _unused(title: str, taken: Collection[str]) -> str:
    numbered = (f"{title} ({n})" if n > 1 else title for n in count(1))
    return next(each for each in numbered if each not in taken)


def _shortened(words: str) -> str:
    room = LONGEST_TITLE - _ROOM_FOR_NUMBER
    return words if len(words) <= room else words[:room].rsplit(" ", 1)[0][: room - 1] + "…"


def _title(step: Block) -> str:
    return " ".join(str(step.fields.get("title", "")).split())


def _has_writing(step: Block) -> bool:
    written = any(step.fields[key] for key in step.fields.keys() - {"title", "scene", "page"})
    return written or bool(re.search(r"^\s*#", step.text, re.MULTILINE))


def _with(step: Block, **fields: object) -> Block:
    for key, value in fields.items():
        step = with_value(step, (key,), value)
    return step


def _account(source: str, added: int, removed: int, orphans: list[Block]) -> str:
    counts = ((added, "added"), (removed, "removed"))
    changes = [f"{counted(number, 'page')} {verb}" for number, verb in counts if number]
    account = f"Took in {source}: {listed(changes)}." if changes else f"Took in {source}."
    if orphans:
        names = [f"“{_title(step)}”" for step in orphans[:_MOST_NAMED]]
        names += [f"{len(orphans) - _MOST_NAMED} more"] if orphans[_MOST_NAMED:] else []
        account += f" What you wrote for {listed(names)} is kept, with no page."
    return account
