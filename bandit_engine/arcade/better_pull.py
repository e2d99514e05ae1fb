"""Why perfect play prefers one pull to another, in plain words."""

from bandit_engine.base.wording import decimals_to_tell_apart, figure
from bandit_engine.knowledge.grading import ROUNDING
from bandit_engine.knowledge.positions import Position
from bandit_engine.knowledge.voice import Voice


def why_better(position: Position, better: int, other: int, voice: Voice) -> str:
    """Two sentences: which is likelier to win now, and what the later pulls gain or lose.

    `better` must have the higher action value.
    """
    now, later = position.advantage(better, other)
    first, second = voice.name(better), voice.name(other)
    opening, to_come = voice.name(better, opens=True), voice.pulls(position.left - 1, "more")
    odds = _percentages(position, better, other)
    if abs(now) <= ROUNDING:
        return (
            f"{opening} and {second} are as likely to win now. But {first} is less tried, so it "
            f"teaches more, with {to_come} to use that."
        )
    if now < 0:
        cost, gain = _wins(-now, later)
        return (
            f"{opening} is less likely to win now than {second}, {odds}, which costs {cost}. "
            f"But it is less tried, and what it teaches is worth {gain} more over {to_come}."
        )
    likelier = f"{opening} is likelier to win now than {second}, {odds}."
    if later >= -ROUNDING and position.pulls[other] >= position.pulls[better]:
        return likelier
    if position.left == 1:
        return f"{likelier} This is the last {voice.setting.words.pull}, so learning cannot pay."
    return f"{likelier} What {second} could teach does not repay that in {to_come}."


def _percentages(position: Position, better: int, other: int) -> str:
    shares = [100 * float(position.chances[machine]) for machine in (better, other)]
    decimals = decimals_to_tell_apart(shares, 0)
    return " against ".join(f"{figure(share, decimals)}%" for share in shares)


def _wins(*amounts: float) -> list[str]:
    decimals = decimals_to_tell_apart([0, *amounts], 2)
    return [f"{figure(amount, decimals)} wins" for amount in amounts]
