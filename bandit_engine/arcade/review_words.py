"""What a review says of a game, of each pull and of a second try, in the story's words."""

from typing import NamedTuple

import numpy as np

from bandit_engine.arcade.better_pull import amount, total, why_better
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


class RoundComment(NamedTuple):
    """Which round it is, the one thing to know about it, and why."""

    heading: str
    point: str
    reason: str


class Account(NamedTuple):
    """How perfect play's expectation became the final total. The figures add up as shown."""

    start: str  # "13.5 wins"
    choices: str  # "gave away 1.1"
    luck: str  # "luck took 1.4, counting how good the machines were"
    ending: str  # "That makes 11."


def gave_away(setting: Setting) -> str:
    """The verb for what a worse choice does to the total."""
    return setting.units.either("cost" if setting.words.sober else "gave away", "added")


def account(review: GameReview) -> Account:
    setting, words = review.setting, review.setting.words
    lost = float(review.grade.given_away.sum())
    start, end = (rounded(each, 1) for each in review.expected_totals[[0, -1]])
    luck = rounded(end - start + setting.units.merit(rounded(lost, 1)), 1)
    fortune = f"{'added' if luck > 0 else 'took'} {figure(abs(luck), 1)}"
    ending = f"That makes {end:.0f}."
    if not review.is_whole:
        ending = (
            f"That left {figure(end, 1)} to expect when play stopped, after "
            f"{review.played} of {counted(setting.rounds, words.round)}."
        )
    choices = figure(lost, 1) if rounded(lost, 1) else "next to nothing" if lost else "nothing"
    return Account(
        f"{figure(start, 1)} {words.win}s",
        f"{gave_away(setting)} {choices}",
        f"{words.luck} {fortune if luck else 'made no difference'}, counting how good the "
        f"{words.machine}s were",
        ending,
    )


def on_the_game(review: GameReview) -> Comment:
    words = review.setting.words
    if not review.played:
        return Comment("Nothing to review", f"The game ended before its first {words.pull}.")
    whose, told = "Your" if review.person == YOU else f"{review.person}'s", account(review)
    basis = "Graded as someone who first thought every chance equally likely."
    return Comment(
        f"{whose} choices {_cost(review, slice(None))}",
        f"Perfect play expects {told.start}. Choices {told.choices}, and {told.luck}. "
        f"{told.ending}",
        "" if review.is_uniform else basis,
    )


def on_the_round(review: GameReview, index: int) -> RoundComment:
    """Of the pull at `index`, or of the game's end if there is none."""
    if index == review.played:
        return _on_the_end(review)
    heading, point, reason = on_the_pull(review, index)
    run = review.costliest_run
    if run and index == run.start:
        heading = f"{heading.partition(':')[0]}: the turning point"
        if len(run) > 1:
            pulls = counted(len(run), review.setting.words.pull)
            reason += f"\nThis began a run of {pulls} that {_cost(review, slice(index, run.stop))}."
    return RoundComment(heading, point, reason)


def on_the_pull(review: GameReview, index: int) -> RoundComment:
    setting, words, voice = review.setting, review.setting.words, Voice(review.setting)
    position, chosen = review.position(index), int(review.choices[index])
    ranked = np.argsort(-position.action_values.round(12), kind="stable").tolist()
    rival = next(machine for machine in ranked if machine != chosen)
    if lost := float(review.grade.given_away[index]):
        point = f"{voice.name(rival, opens=True)} was better, by {amount(lost, voice)}"
        reason = why_better(position, rival, chosen, voice, past=True)
    elif len(position.best_machines) == setting.machines:
        point, reason = f"Any {words.machine} would do", "Each was as good as another here."
    else:
        point = f"{voice.name(chosen, opens=True)} was right"
        reason = why_better(position, chosen, rival, voice, past=True)
    heading = f"{words.round.capitalize()} {index + 1}: {_NAMES[review.move_grades[index]]}"
    return RoundComment(heading, point, reason)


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
    text = f"From {start} on, your choices {_cost(second, slice(kept, None))}"
    if first.is_whole:
        before = total(float(first.grade.given_away[kept:].sum()), Voice(setting))
        text += f", against {before} the first time."
        text += f" Unlike the totals, that leaves {words.luck} out."
        totals = f"{_final(second)}, against {first.expected_totals[-1]:.0f} the first time"
        return Comment(f"Practice over: {totals}", text, note)
    text += f". The first try stopped after {counted(first.played, words.round)}."
    return Comment(f"Practice over: {_final(second)}", text, note)


def _on_the_end(review: GameReview) -> RoundComment:
    words, voice = review.setting.words, Voice(review.setting)
    heading = f"The end: {_final(review)}" if review.is_whole else "Play stopped here"
    if errors := sum(each.is_error for each in review.move_grades):
        return RoundComment(
            heading,
            f"{words.round.capitalize()} {review.costliest_run.start + 1} was the turning point",
            f"{errors} of {counted(review.played, 'choice')} fell clearly short of perfect play.",
        )
    text = "Every choice was one that perfect play would make."
    if review.grade.given_away.any():
        text = "No single choice fell clearly short of perfect play."
    if not review.is_whole:
        text += f" That says nothing of the {words.round}s that were not played."
    elif len(set(review.choices.tolist())) == 1:
        only = voice.name(int(review.choices[0]))
        text += f" But there was never a clear reason to leave {only}, so this game tested little."
    return RoundComment(heading, "No turning point", text)


def _final(review: GameReview) -> str:
    return counted(round(review.expected_totals[-1]), review.setting.words.win)


def _cost(review: GameReview, pulls: slice) -> str:
    lost = float(review.grade.given_away[pulls].sum())
    return f"{gave_away(review.setting)} {total(lost, Voice(review.setting))}"
