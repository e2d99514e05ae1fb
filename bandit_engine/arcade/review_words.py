"""What a review says of a game, of each pull and of a second try, in the story's words."""

from typing import NamedTuple

import numpy as np

from bandit_engine.arcade.better_pull import amount, why_better
from bandit_engine.arcade.game_review import GameReview
from bandit_engine.arcade.move_grades import MoveGrade
from bandit_engine.base.wording import counted, figure, rounded
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.voice import Voice
from bandit_engine.setups import YOU

_NAMES = {
    MoveGrade.BEST: "a best choice",
    MoveGrade.GOOD: "a good choice",
    MoveGrade.INACCURACY: "an inaccuracy",
    MoveGrade.MISTAKE: "a mistake",
    MoveGrade.BLUNDER: "a blunder",
}


class Comment(NamedTuple):
    """A heading, a text below it, and a lesser note below that."""

    heading: str
    text: str
    note: str = ""


def gave_away(setting: Setting) -> str:
    """The verb for what a worse choice does to the total."""
    return setting.units.either("cost" if setting.words.sober else "gave away", "added")


def given_away_in_all(review: GameReview) -> str:
    lost = float(review.grade.given_away.sum())
    return f"choices {gave_away(review.setting)} {_total(lost, review.setting)}"


def on_the_game(review: GameReview) -> Comment:
    """Its figures add up as they are shown."""
    setting, words = review.setting, review.setting.words
    if not review.played:
        return Comment("Nothing to review", f"The game ended before its first {words.pull}.")
    whose = "Your" if review.person == YOU else f"{review.person}'s"
    verb, lost = gave_away(setting), float(review.grade.given_away.sum())
    heading = f"{whose} {given_away_in_all(review)}"
    places = _places(lost)
    start, end = (rounded(total, places) for total in review.expected_totals[[0, -1]])
    luck = rounded(end - start + setting.units.merit(rounded(lost, places)), places)
    fortune = f"{'added' if luck > 0 else 'took'} {figure(abs(luck), places)}"
    ending = f"That makes {end:.0f}."
    if not review.is_whole:
        ending = (
            f"That left {figure(end, places)} to expect when play stopped, after "
            f"{review.played} of {counted(setting.rounds, words.round)}."
        )
    choices = figure(lost, places) if rounded(lost, places) else "next to nothing"
    text = (
        f"Perfect play expects {figure(start, places)} {words.win}s. Choices {verb} "
        f"{choices if lost else 'nothing'}, and {words.luck} "
        f"{fortune if luck else 'made no difference'}. {ending}"
    )
    basis = "Graded by what had been seen"
    if not review.is_uniform:
        basis = "Graded as someone who first thought every chance equally likely"
    note = f"{basis}. {words.luck.capitalize()} includes how good the {words.machine}s were."
    return Comment(heading, text, note)


def on_the_round(review: GameReview, index: int) -> Comment:
    """Of the pull at `index`, or of the game's end if there is none."""
    if index == review.played:
        return _on_the_end(review)
    heading, text, note = on_the_pull(review, index)
    run = review.costliest_run
    if run and index == run.start:
        heading = f"{heading.partition(':')[0]}: the turning point"
        text = f"{_NAMES[review.move_grades[index]].capitalize()}. {text}"
        if len(run) > 1:
            setting, lost = review.setting, float(review.grade.given_away[run].sum())
            text += (
                f" This began a run of {counted(len(run), setting.words.pull)} that "
                f"{gave_away(setting)} {_total(lost, setting)}."
            )
    return Comment(heading, text, note)


def on_the_pull(review: GameReview, index: int) -> Comment:
    setting, words, voice = review.setting, review.setting.words, Voice(review.setting)
    position, chosen = review.position(index), int(review.choices[index])
    ranked = np.argsort(-position.action_values.round(12), kind="stable").tolist()
    rival = next(machine for machine in ranked if machine != chosen)
    choice = f"{review.person} chose {voice.name(chosen)}"
    if lost := float(review.grade.given_away[index]):
        text = (
            f"{choice}, which {gave_away(setting)} {amount(lost, voice)}. "
            f"{voice.name(rival, opens=True)} was better. "
            f"{why_better(position, rival, chosen, voice, past=True)}"
        )
    elif len(position.best_machines) == setting.machines:
        text = f"{choice}. Any {words.machine} was as good as another here."
    else:
        text = f"{choice}, as perfect play would. "
        text += why_better(position, chosen, rival, voice, past=True)
    luck = setting.units.merit(float(review.grade.luck[index]))
    outcome = words.won if setting.units.mirrored(float(review.won[index])) else words.lost
    change = amount(abs(luck), voice, "more" if luck > 0 else "fewer")
    note = f"Then {words.luck}: “{outcome}” meant {change} to expect in all."
    heading = f"{words.round.capitalize()} {index + 1}: {_NAMES[review.move_grades[index]]}"
    return Comment(heading, text, note)


def on_the_try(first: GameReview, second: GameReview, kept: int) -> Comment:
    """Of a second try, which keeps the first's `kept` pulls."""
    setting, words = first.setting, first.setting.words
    start = f"{words.round} {kept + 1}"
    note = (
        f"Each {words.machine} gives the same results in the same order as before. Grades go only "
        "by what this try has shown, not by what you remember."
    )
    if not second.is_whole:
        left = counted(setting.rounds - second.played, words.pull)
        text = f"{left} left. This changes neither the finished game nor your record."
        return Comment(f"Practice: trying again from {start}", text, note)
    before, now = (float(each.grade.given_away[kept:].sum()) for each in (first, second))
    text = f"From {start} on, your choices {gave_away(setting)} {_total(now, setting)}"
    if first.is_whole:
        text += f", against {_total(before, setting)} the first time."
        text += f" Unlike the totals, that leaves {words.luck} out."
        totals = f"{_final(second)}, against {first.expected_totals[-1]:.0f} the first time"
        return Comment(f"Practice over: {totals}", text, note)
    text += f". The first try stopped after {counted(first.played, words.round)}."
    return Comment(f"Practice over: {_final(second)}", text, note)


def _on_the_end(review: GameReview) -> Comment:
    words, voice = review.setting.words, Voice(review.setting)
    heading = f"The end: {_final(review)}" if review.is_whole else "Play stopped here"
    if errors := sum(each.is_error for each in review.move_grades):
        text = (
            f"{errors} of {counted(review.played, 'choice')} fell clearly short of perfect play. "
            f"The turning point was {words.round} {review.costliest_run.start + 1}."
        )
        return Comment(heading, text)
    text = "Every choice was one that perfect play would make"
    if review.grade.given_away.any():
        text = "No single choice fell clearly short of perfect play"
    text += ", so there is no turning point."
    if not review.is_whole:
        text += f" That says nothing of the {words.round}s that were not played."
    elif len(set(review.choices.tolist())) == 1:
        only = voice.name(int(review.choices[0]))
        text += f" But there was never a clear reason to leave {only}, so this game tested little."
    return Comment(heading, text)


def _final(review: GameReview) -> str:
    return counted(round(review.expected_totals[-1]), review.setting.words.win)


def _places(lost: float) -> int:
    return 2 if 0 < lost < 0.095 else 1


def _total(lost: float, setting: Setting) -> str:
    if _places(lost) == 2:
        return amount(lost, Voice(setting))
    return f"{figure(lost, 1) if lost else 'no'} {setting.words.win}s"
