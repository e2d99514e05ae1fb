"""An exercise as it is asked, and as it is solved. The scores are the policy's own."""

from bandit_engine.base.arrays import Floats
from bandit_engine.base.wording import counted, exact, listed
from bandit_engine.exercises.exercise import Exercise
from bandit_engine.exercises.methods import method_for
from bandit_engine.exercises.pages import (
    Heading,
    Page,
    PageFormula,
    PageParagraph,
    PageTable,
    Working,
)
from bandit_engine.exercises.sums import DECIMALS, Method, Step, line, rounded, shown
from bandit_engine.exercises.table import ExerciseTable
from bandit_engine.knowledge.posteriors import chance_of_being_best
from bandit_engine.policies.decision import highest


def situation(table: ExerciseTable) -> Page:
    rows = zip(table.names, map(str, table.pulls), map(exact, table.wins), strict=True)
    return [
        PageParagraph(f"A pull pays {table.payouts.pays}. The table shows all the pulls so far."),
        PageTable((("Machine", "Pulls", table.wins_title), *rows)),
        _notation(table),
    ]


def _notation(table: ExerciseTable) -> PageFormula:
    return PageFormula(
        rf"T_i = \text{{pulls}}, \quad S_i = \text{{{table.wins_title.lower()}}}, \quad "
        r"\hat{\mu}_i = S_i / T_i, \quad t = 1 + \text{all pulls so far}"
    )


def question(exercise: Exercise) -> Page:
    method, policy = method_for(exercise), exercise.policy
    asked = f"Which machine does {policy.title} pull next?"
    if policy.samples_posterior and exercise.draws:
        draws = listed(map(exact, exercise.draws))
        asked = f"Give each posterior. The draws, in the table's order, are {draws}. {asked}"
    elif method.asks_chances:
        asked = "What is each machine's chance of being pulled next?"
    first = "Every machine is tried once first. " if exercise.first_pulls else ""
    return [
        PageParagraph(first + method.given),
        PageFormula(method.tex),
        PageParagraph(asked, bold=True),
    ]


def solution(exercise: Exercise) -> Page:
    """The worked solution. An InputError says why a policy cannot be worked."""
    return _solved(exercise)[0]


def short_answer(exercise: Exercise) -> str:
    """The answer for a key: the machine and its score, or else each machine's chance."""
    return _solved(exercise)[1]


def _solved(exercise: Exercise) -> tuple[Page, str]:
    method, table, policy = method_for(exercise), exercise.table, exercise.policy
    seen = exercise.evidence()
    if untried := exercise.first_pulls:
        reason = f"{policy.title} tries every machine once before it compares them"
        answer = f"{reason}, so it pulls {_one_of(untried)}."
        return [PageParagraph(answer, bold=True)], f"{' or '.join(untried)} (untried)"
    if policy.samples_posterior and not exercise.draws:
        posterior = policy.belief(seen, None).posterior
        assert posterior is not None
        chances = chance_of_being_best(posterior)
        steps, answer = _thompson_chances(table, method, chances)
    else:
        scores = exercise.scores()
        leads = highest(scores[:, None])[:, 0]
        leaders = [name for name, leading in zip(table.names, leads, strict=True) if leading]
        decimals = _decimals_to_decide(scores[leads].max(), scores[~leads])
        best = shown(rounded(scores.max(), decimals))
        if policy.samples_posterior:
            draws = [f"θ = {exact(score)}" for score in scores]
            steps, best = [_posteriors(table, method), ("The draws", draws)], exact(scores.max())
        else:
            steps = _scoring(table, method, scores, decimals)
        if method.chances:
            steps.append(method.chances(leads.tolist()))
        so = method.conclusion or f"{policy.title} pulls"
        answer = f"The highest {method.score_name} is {best}, so {so} {_one_of(leaders)}."
        short = f"{' or '.join(leaders)} ({best})"
    if method.asks_chances and not exercise.draws:
        short = ", ".join(each.split()[-1] for each in steps[-1][1])
    page: Page = [
        PageParagraph(f"After {counted(table.t - 1, 'pull')}, the round is t = {table.t}.")
    ]
    for number, (title, lines) in enumerate(steps, start=1):
        page.append(PageParagraph(f"Step {number}. {title}:"))
        page.append(Working(tuple(zip(table.names, lines, strict=True))))
    page.append(PageParagraph(answer, bold=True))
    return [*page, PageParagraph(method.remark)] if method.remark else page, short


def worked(exercise: Exercise) -> Page:
    """The question with its solution."""
    given, rule, asked = question(exercise)
    heading, notation = Heading(title_of(exercise)), _notation(exercise.table)
    return [heading, given, rule, notation, asked, *solution(exercise)]


def title_of(exercise: Exercise) -> str:
    return exercise.policy.label if exercise.c is None else f"UCB (c = {exact(exercise.c)})"


def _one_of(names: list[str]) -> str:
    if len(names) > 1:
        return f"one of the machines {listed(names)}, at random"
    return names[0] if names[0].lower().startswith("machine") else f"machine {names[0]}"


def _decimals_to_decide(best: float, others: Floats) -> int:
    def tells(decimals: int) -> bool:
        return not others.size or rounded(others.max(), decimals) < rounded(best, decimals)

    return next(filter(tells, DECIMALS), DECIMALS[-1])


def _scoring(table: ExerciseTable, method: Method, scores: Floats, decimals: int) -> list[Step]:
    """The steps to the scores. Terms get enough decimals to give the scores as shown."""
    counts = list(zip(table.pulls, table.wins, strict=True))
    columns = [[term.work(*count) for count in counts] for term in method.terms]
    results = [rounded(score, decimals) for score in scores]
    for places in range(decimals, DECIMALS[-1] + 2):
        terms = [[rounded(value, places) for _, value in column] for column in columns]
        sums = [
            method.combine(*count, *(column[machine] for column in terms))
            for machine, count in enumerate(counts)
        ]
        if [rounded(value, decimals) for _, value in sums] == results:
            break
    titles = [*(term.title for term in method.terms), method.title]
    return [
        (title, [line(*piece, result) for piece, result in zip(column, ends, strict=True)])
        for title, column, ends in zip(titles, [*columns, sums], [*terms, results], strict=True)
    ]


def _posteriors(table: ExerciseTable, method: Method) -> Step:
    counts = zip(table.pulls, table.wins, strict=True)
    return method.title, [method.combine(*count)[0] for count in counts]


def _thompson_chances(
    table: ExerciseTable, method: Method, chances: Floats
) -> tuple[list[Step], str]:
    title = "The chance that its draw is the highest, by numerical integration"
    results = [rounded(chance, 2) for chance in chances]
    favourites = [n for n, r in zip(table.names, results, strict=True) if r == max(results)]
    answer = f"The draws decide. The likeliest pull is {_one_of(favourites[:1])}."
    if len(favourites) > 1:
        answer = f"The draws decide. The machines {listed(favourites)} are about equally likely."
    return [_posteriors(table, method), (title, [f"P ≈ {shown(r)}" for r in results])], answer
