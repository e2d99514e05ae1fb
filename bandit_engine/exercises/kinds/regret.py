"""A game's regret and its realised regret, from a table of true means, pulls and wins."""

from bandit_engine.base.wording import figure
from bandit_engine.exercises.drawing import Draws
from bandit_engine.exercises.pages import PageFormula, PageParagraph, PageTable, Working
from bandit_engine.exercises.pictures import Bar, MachineBars
from bandit_engine.exercises.problem import AnswerBlank, Problem, Slip

_WITHIN = 0.05  # The answers have two decimals, and may be rounded to one.


def draw(draws: Draws) -> Problem:
    means, pulls, wins = _game(draws)
    best, rounds, won = max(means), sum(pulls), sum(wins)
    costs = [(best - mean) * count for mean, count in zip(means, pulls, strict=True)]
    regret, realised = sum(costs), rounds * best - won
    names = [f"Machine {number}" for number in range(1, len(means) + 1)]
    lines = [
        (name, f"({figure(best)} − {figure(mean)}) × {count} = {figure(cost)}")
        for name, mean, count, cost in zip(names, means, pulls, costs, strict=True)
        if cost
    ]
    total = " + ".join(figure(cost) for cost in costs if cost)
    all_wins = " + ".join(map(str, wins))
    rows = zip("123", map(figure, means), map(str, pulls), map(str, wins), strict=True)
    luck = f"{figure(abs(regret - realised))} {'more' if regret > realised else 'fewer'}"
    bars = (
        Bar(name, (cost,), figure(cost) if cost else "best machine")
        for name, cost in zip(names, costs, strict=True)
    )
    return Problem(
        [
            PageParagraph(
                f"A game of T = {rounds} rounds is over, and each pull paid 0 or 1. A machine's "
                "gap Δ is how far its true mean lies below the best true mean, μ*."
            ),
            PageFormula(r"\text{regret} = \sum_i \Delta_i \times \text{pulls}_i"),
            PageFormula(r"\text{realised regret} = T \mu^* - \text{all wins}"),
            PageTable((("Machine", "True mean", "Pulls", "Wins"), *rows)),
            PageParagraph("Give the regret and the realised regret.", bold=True),
        ],
        [
            PageParagraph(
                f"Machine {means.index(best) + 1} has the best true mean. "
                "Each pull of another costs its gap:"
            ),
            Working(
                (
                    *lines,
                    ("Regret", f"{total} = {figure(regret)}"),
                    ("Realised", f"{rounds} × {figure(best)} − ({all_wins}) = {figure(realised)}"),
                )
            ),
            PageParagraph(
                f"The regret is {figure(regret)}, and the realised regret is {figure(realised)}. "
                f"The difference is luck: {luck} wins than these pulls give on average.",
                bold=True,
            ),
        ],
        f"{figure(regret)}, realised {figure(realised)}",
        _blanks(means, pulls, wins, regret, realised),
        MachineBars(("gap × pulls",), tuple(bars)),
    )


def _game(draws: Draws) -> tuple[list[float], list[int], list[int]]:
    """Three machines' means, pulls and wins. In two games of three, a worse one looks the best."""
    misleads = draws.in_turn("misleads", (True, True, False))
    while True:
        means = [twentieths / 20 for twentieths in draws.sample(range(4, 18), 3)]
        pulls = draws.sample(range(4, 41), 3)
        wins = [
            sum(draws.random() < mean for _ in range(count))
            for mean, count in zip(means, pulls, strict=True)
        ]
        averages = [won / count for won, count in zip(wins, pulls, strict=True)]
        if (averages[means.index(max(means))] < max(averages)) == misleads:
            return means, pulls, wins


def _blanks(
    means: list[float], pulls: list[int], wins: list[int], regret: float, realised: float
) -> tuple[AnswerBlank, AnswerBlank]:
    best, rounds, won = max(means), sum(pulls), sum(wins)
    top_average = max(each / count for each, count in zip(wins, pulls, strict=True))
    expected = rounds * best - regret
    from_averages = Slip(
        rounds * top_average - won,
        "That goes by the best average. The best machine is the one with the best true mean.",
    )
    regret_slips = (
        from_averages,
        Slip(realised, "That is the realised regret. The regret needs no wins: only gaps × pulls."),
        Slip(3 * best - sum(means), "That adds the gaps alone. Multiply each by its pulls."),
        Slip(expected, "That is what the pulls win on average. Use the gaps, not the means."),
        Slip(rounds - expected, "That measures the gaps from 1. Measure them from the best mean."),
        Slip(regret / rounds, "That is the regret of an average round. Give the whole game's."),
    )
    realised_slips = (
        from_averages,
        Slip(regret, "That is the regret. The realised regret counts the wins that really came."),
        Slip(-realised, "That has the wrong sign. Take the wins away from T × μ*."),
        Slip(rounds - won, "That counts the losses. Even the best machine wins only T × μ*."),
    )
    return (
        AnswerBlank(
            "Regret",
            regret,
            _WITHIN,
            regret_slips,
            "Find the best true mean. Multiply each machine's gap by its pulls, and add.",
        ),
        AnswerBlank(
            "Realised regret",
            realised,
            _WITHIN,
            realised_slips,
            "Multiply all the rounds by the best true mean, and take away every machine's wins.",
        ),
    )
