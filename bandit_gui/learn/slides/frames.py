"""All that the remote walks through in one step: its beats, and the turns of its pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bandit_engine.lessons.beat_states import usual_beats, whole_beats
from bandit_engine.lessons.beats import Beat
from bandit_engine.lessons.lesson import Step
from bandit_gui.learn.slides.pages import Page, TextRole


@dataclass(frozen=True)
class Frame:
    """What one press leads to. Its beat sets all that any beat of the step changes."""

    beat: Beat
    page: int = 0
    asked: bool = False  # Whether the question is on show.


def beats_of(step: Step) -> list[Beat]:
    """The opening state, and the state after each of the step's own beats or its usual ones."""
    beats = whole_beats(step, step.beats or usual_beats(step))
    lines = len(step.text.paragraphs)
    whole = map(Beat(lines=lines, answer=False).then, beats)
    return [replace(beat, lines=min(beat.lines or 0, lines)) for beat in whole]


def stage_part(beat: Beat) -> Beat:
    return replace(beat, lines=None, answer=None)


def frames_of(step: Step, pages: Sequence[Page]) -> list[Frame]:
    """The frames that show the step's beats in order, and miss no line and no answer."""
    beats, lines = beats_of(step), len(step.text.paragraphs)
    last = replace(beats[-1], lines=lines)
    closing = [last]
    if step.question and not any(beat.answer for beat in beats):
        closing.append(replace(last, answer=True))
    frames: list[Frame] = []

    def add(frame: Frame) -> None:
        if frames[-1:] != [frame]:
            frames.append(frame)

    def read_on(beat: Beat, page: int, *, asked: bool) -> None:
        """Go to `page`, by way of each page before it that has not been seen."""
        for each in range(frames[-1].page + 1 if frames else 0, page):
            add(Frame(beat, each, asked))
        add(Frame(beat, page, asked))

    for beat in (*beats, *closing):
        answered = bool(frames and frames[-1].beat.answer)
        if beat.answer and step.question and not answered:
            if frames:  # The class gets the question before its answer.
                before = replace(frames[-1].beat, lines=beat.lines)
                read_on(before, _question_page(pages), asked=True)
            read_on(beat, len(pages) - 1, asked=True)
        else:
            frame = frame_of(step, beat, pages)
            read_on(beat, frame.page, asked=frame.asked)
    if not step.question:
        read_on(last, len(pages) - 1, asked=False)
    return frames


def frame_of(step: Step, beat: Beat, pages: Sequence[Page]) -> Frame:
    """The frame with the latest words that a beat shows."""
    if beat.answer and step.question:
        return Frame(beat, len(pages) - 1, asked=True)
    lines = beat.lines or 0
    whole = lines >= len(step.text.paragraphs)
    page = max(
        (
            number
            for number, page in enumerate(pages)
            for block in page
            if (block.role is TextRole.LINE and block.number <= lines)
            or (block.role is TextRole.TASK and whole)
        ),
        default=0,
    )
    # A question waits for the task, whose outcome it would give away.
    return Frame(beat, page, asked=bool(step.question and whole and not step.task))


def _question_page(pages: Sequence[Page]) -> int:
    """The last page that is needed to put the question and its choices for the first time."""
    first_seen: dict[object, int] = {}
    for number, page in enumerate(pages):
        for block in page:
            if block.role in (TextRole.QUESTION, TextRole.CHOICE):
                first_seen.setdefault(block, number)
    return max(first_seen.values())
