"""Why perfect play prefers one pull to another, in plain words."""

from bandit_engine.base.wording import decimals_to_tell_apart, figure, percentage, rounded
from bandit_engine.knowledge.grading import ROUNDING
from bandit_engine.knowledge.positions import Position
from bandit_engine.knowledge.voice import Voice

_SLIGHT = 0.005  # In wins. Less would be shown as 0.00.


def why_better(
    position: Position, better: int, other: int, voice: Voice, *, past: bool = False
) -> str:
    """Which has the better chance now, and what the later pulls gain or lose.

    The words are true even if the two are equally good, or are given in the wrong order.
    """
    now, later = position.advantage(better, other)
    if now + later < -ROUNDING:
        return why_better(position, other, better, voice, past=past)

    def tense(present: str, then: str) -> str:
        return then if past else present

    is_ = tense("is", "was")
    if now + later <= ROUNDING:
        both = voice.several(sorted((better, other)), opens=True)
        return f"{both} {tense('are', 'were')} equally good here."
    chances = _chances(position, better, other, voice, tense("has", "had"))
    to_come = voice.pulls(position.left - 1, "more")
    is_less_tried = position.pulls[better] < position.pulls[other]
    if now > ROUNDING:
        if later < -ROUNDING and not is_less_tried:
            teach = f"What {voice.name(other)} could teach {tense('does', 'did')} not make up"
            return f"{chances} {teach} for that in {to_come}."
        if position.left == 1:
            last = f"This {is_} the last {voice.setting.words.pull}"
            return f"{chances} {last}, so learning {tense('cannot', 'could not')} help."
        if later > ROUNDING and is_less_tried:
            return f"{chances} It {is_} also less tried, so it {tense('has', 'had')} more to teach."
        return chances
    teaches = f"{tense('has', 'had')} more to teach"
    if is_less_tried:
        teaches = f"{is_} {'less tried' if position.pulls[better] else 'untried'}, so it {teaches}"
    teaches = f"{voice.name(better)} {teaches}"
    if now >= -ROUNDING:
        return f"{chances} But {teaches}, with {to_come} to use that."
    if now + later < 2 * _SLIGHT:
        makes_up = f"{tense('makes', 'made')} up for it"
        return f"{chances} But {teaches}. Over {to_come}, that only just {makes_up}."
    gains = voice.setting.units.either(f"{is_} worth", tense("saves", "saved"))
    return (
        f"{chances} But {teaches}. Over {to_come} that {gains} {amount(later, voice)}, "
        f"for a price of {_figure(-now)}."
    )


def about_chances(voice: Voice) -> str:
    """Where the chances in `why_better` come from."""
    win, pull = voice.setting.words.win, voice.setting.words.pull
    return f"Chances are guesses that start at 50%, so 1 {win} in 1 {pull} makes 67%, not 100%."


def amount(wins: float, voice: Voice) -> str:
    """Of one pull, such as "0.25 clicks". An amount above 0 never reads as 0."""
    return f"{_figure(wins)} {voice.setting.words.win}s"


def total(wins: float, voice: Voice) -> str:
    """Of several pulls, in tenths, as a match's result and a set count them."""
    tenths = figure(wins, 1) if rounded(wins, 1) else "under 0.1" if wins else "no"
    return f"{tenths} {voice.setting.words.win}s"


def _figure(wins: float) -> str:
    return "under 0.01" if 0 < wins < _SLIGHT else figure(wins, 2)


def _chances(position: Position, better: int, other: int, voice: Voice, has: str) -> str:
    """Of what the story counts: where lower is better, of a failure."""
    setting = voice.setting
    first, second = (float(setting.units.mirrored(position.chances[m])) for m in (better, other))
    chance = f"chance of a {setting.words.win}"
    if abs(first - second) <= ROUNDING:
        both = voice.several(sorted((better, other)))
        have = "have" if has == "has" else has
        return f"By their records, {both} {have} the same {chance}, {percentage(first)}."
    decimals = decimals_to_tell_apart([100 * first, 100 * second], 0)
    return (
        f"By their records, {voice.name(better)} {has} a {'higher' if first > second else 'lower'} "
        f"{chance} than {voice.name(other)}: {percentage(first, decimals)} against "
        f"{percentage(second, decimals)}."
    )
