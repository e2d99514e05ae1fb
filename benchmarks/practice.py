"""How often shortcuts are right in Practice, and how long a question takes to draw.

python benchmarks/practice.py
"""

import random
import statistics
import time

from bandit_engine.exercises.kinds import KINDS
from bandit_engine.exercises.pages import PageTable
from bandit_engine.exercises.record import KindStanding, Outcome

STUDENTS, QUESTIONS = 30, 100
rng = random.Random(1)


def machine_by(key):
    """A student who works every score right, but picks the machine by a rule of thumb."""

    def answer(problem):
        [table] = (block for block in problem.question if isinstance(block, PageTable))
        rows = [tuple(map(int, row)) for row in table.rows[1:]]
        return [*(blank.answer for blank in problem.blanks[:-1]), max(rows, key=key)[0]]

    return answer


def guessing(problems):
    """A student who knows what answers look like, and gives those of another question."""
    return lambda problem: [blank.answer for blank in rng.choice(problems).blanks]


def is_right(problem, answers):
    pairs = zip(problem.blanks, answers, strict=True)
    return not any(blank.hint_for(given) for blank, given in pairs)


def report(name, series, outcomes_of):
    right = mastered = 0
    for problems in series:
        standing = KindStanding()
        for problem in problems:
            outcomes = outcomes_of(problem)
            right += outcomes[0] is Outcome.RIGHT
            for outcome in outcomes:
                standing = standing.after(outcome)
        mastered += standing.mastered
    share = right / STUDENTS / QUESTIONS
    print(f"  {name}: {share:.1%} right at the first try, {mastered} of {STUDENTS} master it")


def retrying(answer):
    """The outcomes of a student who begins with `answer`, and retries until right."""

    def outcomes(problem):
        at_once = is_right(problem, answer(problem))
        return [Outcome.RIGHT] if at_once else [Outcome.WRONG, Outcome.RIGHT]

    return outcomes


def main():
    for kind in KINDS.values():
        series, seconds = [[] for _ in range(STUDENTS)], []
        for seed, problems in enumerate(series):
            for number in range(QUESTIONS):
                start = time.process_time()
                problems.append(kind.problem(seed, number))
                seconds.append(time.process_time() - start)
        mean, most = 1000 * statistics.mean(seconds), 1000 * max(seconds)
        print(f"{kind.name}: {mean:.1f} ms to draw, at most {most:.0f} ms")
        rules = {"guessing": guessing([kind.problem(-1, number) for number in range(200)])}
        if kind.name == "next-pull":
            rules |= {
                "the fewest pulls": machine_by(lambda row: -row[1]),
                "the best average": machine_by(lambda row: row[2] / row[1]),
                "always the first": machine_by(lambda row: -row[0]),
            }
        for name, answer in rules.items():
            report(name, series, retrying(answer))
        report("showing the working", series, lambda problem: [Outcome.GAVE_UP])


if __name__ == "__main__":
    main()
