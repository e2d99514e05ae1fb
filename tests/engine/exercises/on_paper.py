"""Each kind of problem, solved from its printed words alone, rightly and with the usual slips."""

import math
import re

from bandit_engine.exercises.pages import PageFormula, PageParagraph, PageTable


def numbers(problem, pattern):
    text = " ".join(
        block.tex if isinstance(block, PageFormula) else block.text
        for block in problem.question
        if isinstance(block, PageParagraph | PageFormula)
    )
    return [float(each) for each in re.search(pattern, text).groups()]


def columns(problem):
    [table] = (block for block in problem.question if isinstance(block, PageTable))
    return [[float(cell) for cell in column] for column in zip(*table.rows[1:], strict=True)][1:]


def exactly(value, decimals):
    return value


def next_pull(problem, ln=math.log, root=math.sqrt, two=2, part=exactly):
    (alpha, t), (pulls, wins) = numbers(problem, r"α = (\d+).* t = (\d+)"), columns(problem)
    assert t == sum(pulls) + 1
    scores = [
        part(s / n, 2) + part(root(alpha * ln(t) / (two * n)), 2)
        for n, s in zip(pulls, wins, strict=True)
    ]
    return [*scores, scores.index(max(scores)) + 1]


def interval(problem, ln=math.log, root=math.sqrt, two=2, sides=2, part=exactly):
    wins, pulls, percent = numbers(problem, r"won (\d+) of its s = (\d+).* (\d+)% interval")
    c = part(root(ln(sides / (1 - percent / 100)) / (two * pulls)), 2)
    return [c, part(wins / pulls, 2) - c, part(wins / pulls, 2) + c]


def posterior(problem, prior=1, wins_are_losses=0, part=exactly):
    wins, pulls, a, b = numbers(problem, r"(\d+) wins? in (\d+).*Beta}\((\d+),\\, (\d+)\)")
    a, b = prior * a + wins, prior * b + pulls - wins + wins_are_losses * wins
    return [a, b, part(a / (a + b), 2)]


def regret(problem, best=max, weighted=True, part=exactly):
    means, pulls, wins = columns(problem)
    assert numbers(problem, r"T = (\d+)") == [sum(pulls)]
    gaps = [
        (best(means) - mean) * (n if weighted else 1) for mean, n in zip(means, pulls, strict=True)
    ]
    return [part(sum(gaps), 1), part(best(means) * sum(pulls) - sum(wins), 1)]


def bound(problem, ln=math.log, power=2, constant=2, part=exactly):
    alpha, rounds, machine = numbers(problem, r"α = (\d+).* T = (\d+).*machine (\d)'s pulls")
    [means] = columns(problem)

    def pulls(gap):
        return 2 * alpha * part(ln(rounds), 2) / gap**power + constant * alpha / (alpha - 1)

    gaps = [max(means) - mean for mean in means]
    return [pulls(gaps[int(machine) - 1]), part(sum(gap * pulls(gap) for gap in gaps if gap), 0)]


SOLVERS = {
    "next-pull": next_pull,
    "interval": interval,
    "posterior": posterior,
    "regret": regret,
    "bound": bound,
}
