"""An opponent's reason for its next pull, in its own voice and with no formula."""

import math

from bandit_engine.arcade.reasoning import Habit, Reasoning
from bandit_engine.base.wording import (
    counted,
    decimals_to_tell_apart,
    figure,
    listed,
    percentage,
)
from bandit_engine.policies.decision import TIE

# The built-in lesson that teaches each habit, or the idea that it rests on.
LESSONS = {
    Habit.CHANCE: "explore",
    Habit.TRIALS: "testing",
    Habit.HOPE: "ucb",
    Habit.WHIMS: "greedy",
    Habit.GUESSES: "thompson",
    Habit.BEST_CASE: "confidence",
    Habit.PLAN: "perfect",
}
_CAPTIONS = {
    Habit.HOPE: "hopes for",
    Habit.WHIMS: "record",
    Habit.GUESSES: "guesses",
    Habit.BEST_CASE: "best case",
    Habit.RECORDS: "record",
}


def thought(reasoning: Reasoning) -> str:
    """What the opponent says. The last machine that it names is the one that it pulls."""
    choice, leader = reasoning.choice, reasoning.passed_over
    if choice is None:
        wins, coins = int(reasoning.wins.sum()), reasoning.round - 1
        return f"That made {counted(wins, 'win')} from {counted(coins, 'coin')}."
    pulls = counted(int(reasoning.pulls[choice]), "pull")
    record = f"{counted(int(reasoning.wins[choice]), 'win')} in {pulls}"
    tied = [str(machine + 1) for machine in reasoning.highest]
    return _wording(reasoning, choice).format(
        machine=f"machine {choice + 1}",
        Machine=f"Machine {choice + 1}",
        Leader="" if leader is None else f"Machine {leader + 1}",
        tied=f"machines {listed(tied)}" if tied else "",
        pulls=pulls,
        record=record if reasoning.pulls[choice] else "no pulls yet",
    )


def captions(reasoning: Reasoning) -> list[list[str]]:
    """For each machine, its score in words, from the longest wording to the shortest."""
    scores, habit = reasoning.scores.tolist(), reasoning.habit
    # A close rival must not look like a tie.
    finite = sorted({round(100 * score, 8) for score in scores if math.isfinite(score)})
    decimals = decimals_to_tell_apart(finite[-2:], 0, 4)

    def caption(machine: int, score: float) -> list[str]:
        if machine == reasoning.choice and reasoning.is_whim:
            return ["on a whim", "whim"]
        if machine == reasoning.choice and math.isnan(score):
            return ["a first sniff", "sniff"]
        if math.isnan(score):
            return ["no record", "none"]
        if math.isinf(score):
            return ["hopes for anything", "no limit"]
        if habit is Habit.CHANCE:
            return [f"1 in {len(scores)} to be picked", f"1 in {len(scores)}"]
        if habit is Habit.TRIALS and not reasoning.is_committed:
            made = f"{reasoning.pulls[machine]} of {reasoning.trial}"
            return [f"tried {made}", made]
        if habit is Habit.TRIALS:
            return [f"{counted(round(score), 'win')} on trial", counted(round(score), "win")]
        if habit is Habit.PLAN:
            worth = figure(score, decimals + 2)
            return [f"worth {worth} wins", f"{worth} wins", worth]
        return [f"{_CAPTIONS[habit]} {percentage(score, decimals)}", percentage(score, decimals)]

    return [caption(machine, score) for machine, score in enumerate(scores)]


def description(reasoning: Reasoning) -> str:
    """The picture in words, for a screen reader."""
    lines = []
    for machine, (caption, *_) in enumerate(captions(reasoning)):
        notes = [caption]
        if reasoning.bases is not None and math.isfinite(base := reasoning.bases[machine]):
            extra = reasoning.scores[machine] - base
            notes.append(
                f"a record of {percentage(base)} and hope of {percentage(extra)}"
                if reasoning.habit is Habit.HOPE
                else f"{figure(base)} now and {figure(extra)} for what it teaches"
            )
        if reasoning.posterior:
            low, high = (reasoning.posterior.quantile(level)[machine] for level in (0.05, 0.95))
            notes.append(f"probably between {percentage(low)} and {percentage(high)}")
        if reasoning.trial and not reasoning.is_committed:
            notes.append(counted(int(reasoning.wins[machine]), "win"))
        if machine in favourites(reasoning):
            notes.append("a favourite")
        if machine == reasoning.choice:
            notes.append("chosen for good" if reasoning.is_committed else "chosen")
        lines.append(f"Machine {machine + 1}: {', '.join(notes)}.")
    return " ".join(lines)


def favourites(reasoning: Reasoning) -> list[int]:
    """The Cat has none until it has tried every machine."""
    return reasoning.highest if reasoning.habit is Habit.WHIMS and reasoning.pulls.all() else []


def _wording(reasoning: Reasoning, choice: int) -> str:
    is_tie, is_untried = len(reasoning.highest) > 1, not reasoning.pulls[choice]
    passes_over = reasoning.passed_over is not None
    match reasoning.habit:
        case Habit.CHANCE:
            return "Records? I never look. Eyes shut, and round I spin… {machine}!"
        case Habit.TRIALS:
            return _of_trials(reasoning)
        case Habit.WHIMS:
            return _of_whims(reasoning, choice)
        case Habit.PLAN:
            return _of_plan(reasoning, choice)

        case Habit.HOPE if is_untried:
            return "I have not tried {machine} yet, so my hope has no limit. It could be wonderful!"
        case Habit.HOPE if is_tie:
            return "With my hope on top, {tied} stand equally high. I pick {machine} at random!"
        case Habit.HOPE if passes_over:
            return (
                "{Leader} has the better record. But {machine} has had only {pulls}, so I have "
                "more hope for it, and that lifts it to the top!"
            )
        case Habit.HOPE:
            return "No record beats {record}, and with hope on top {machine} stands highest!"

        case Habit.GUESSES if passes_over:
            return (
                "{Leader} has the better record, but I go by guesses. This time my guess for "
                "{machine}, with {record}, came out highest."
            )
        case Habit.GUESSES:
            return (
                "I guess each machine's chance afresh, going by its record. My guess for "
                "{machine}, with {record}, came out highest."
            )

        case _ if reasoning.round == 1:
            return (
                "I start with no hope at all, and allow more each round. So {tied} are level, and "
                "I pick {machine} at random."
            )
        case _ if is_tie:
            return "In fairness, {tied} share the highest best case. I pick {machine} at random."
        case _ if passes_over:
            return (
                "{Leader} has the better record. But in fairness {machine}, with {record}, might "
                "yet be better: it has the highest best case."
            )
        case _:
            return (
                "I ask how good each machine might fairly be. {Machine}, with {record}, has the "
                "highest best case."
            )


def _of_trials(reasoning: Reasoning) -> str:
    if not reasoning.is_committed:
        each = counted(reasoning.trial, "pull")
        return f"Every machine gets a trial of {each}, however it goes. It is {{machine}}'s turn."
    if reasoning.round > reasoning.trial * len(reasoning.pulls) + 1:
        if reasoning.passed_over is None:
            return "Only the trials count, and they are over. I am staying with {machine}."
        return "{Leader} has the better record now. No matter! I am staying with {machine}."
    if len(reasoning.highest) > 1:
        return "The trials are over, and {tied} won most. I pick {machine} at random, for good."
    return "The trials are over, and {machine} won most. I shall never pull another."


def _of_whims(reasoning: Reasoning, choice: int) -> str:
    if not reasoning.pulls[choice]:
        return "I sniff at everything once, and {machine} is next."
    if reasoning.is_whim and choice in reasoning.highest:
        return "A whim! Any machine will do. It lands on {machine}, which I liked anyway."
    if reasoning.is_whim:
        return "{Leader} has the better record, but I have a whim! Any machine will do: {machine}."
    if len(reasoning.highest) > 1:
        return "No whim this time. My favourites are {tied}, and I pick {machine} at random."
    return "No whim this time. {Machine} is my favourite, with the best record: {record}."


def _of_plan(reasoning: Reasoning, choice: int) -> str:
    assert reasoning.bases is not None
    opening = "I have worked out every future."
    if reasoning.left == 1:
        opening = "This is my last coin, so learning cannot pay."
    if len(reasoning.highest) > 1:
        return f"{opening} A pull is worth the same on {{tied}}, so I pick {{machine}} at random."
    others = reasoning.bases.copy()
    others[choice] = -1
    rival, lead = f"Machine {others.argmax() + 1}", reasoning.bases[choice] - others.max()
    if lead < -TIE:
        return f"{rival} is likelier to win now. But what {{machine}} teaches me outweighs that."
    if lead <= TIE:
        return f"{rival} is just as likely to win now, but {{machine}} teaches me more."
    ending = "" if reasoning.left == 1 else ", and no other teaches enough to make up for that"
    return f"{opening} {{Machine}} is likeliest to win now{ending}."
