import math
import re
import shutil
import subprocess
from collections import Counter
from dataclasses import replace

import pytest

from bandit_engine import new_game
from bandit_engine.base.errors import InputError
from bandit_engine.exercises.exercise import Exercise, ucb_from_c
from bandit_engine.exercises.kinds import KINDS
from bandit_engine.exercises.kinds.next_pull import kind_like
from bandit_engine.exercises.latex import latex
from bandit_engine.exercises.methods import WORKABLE
from bandit_engine.exercises.pages import PageParagraph, PageTable, Working, WritingRoom
from bandit_engine.exercises.sheet import Sheet
from bandit_engine.exercises.solution import solution
from bandit_engine.exercises.table import ExerciseTable, read_table
from bandit_engine.knowledge.payout_models import (
    BinaryPayouts,
    BoundedPayouts,
    GaussianPayouts,
)
from bandit_engine.policies import POLICIES, as_policy
from tests.engine.exercises import by_hand
from tests.tours import first_of_each

GAUSSIAN, FRACTIONS = GaussianPayouts(sigma=2.0), BoundedPayouts()
SCORED = ["greedy", "epsilon_greedy", "ucb", "kl_ucb", "ucb_tuned", "moss", "bayes_ucb"]
WINS, TOTALS = "20 13\n7 4\n3 1", "20 13.5\n7 4.25\n3 1"


def exercise(policy, text=WINS, payouts=None, **more):
    return Exercise(read_table(text, payouts or BinaryPayouts()), as_policy(policy), **more)


def workings(page):
    return [[line for _, line in block.lines] for block in page if isinstance(block, Working)]


def words(page):
    return " ".join(block.text for block in page if isinstance(block, PageParagraph))


def sheet_of(*exercises, students=("",), seed=1):
    return Sheet("Week 3", tuple(map(kind_like, exercises)), students, seed)


def grids(page):
    return [block.rows[1:] for block in page if isinstance(block, PageTable)]


def pages(*exercises, students=40, seed=1, solved=True):
    return list(sheet_of(*exercises, students=("",) * students, seed=seed).pages(solved=solved))


def grid(page):
    return grids(page)[0]


def assert_terms_give_results(page):
    for line in (line for lines in workings(page) for line in lines):
        value, sign, result = by_hand.calculate(line)
        half_a_digit = 0.5 * 10.0 ** -len(result.partition(".")[2])
        assert abs(value - float(result)) <= (1e-9 if sign == "=" else half_a_digit + 1e-12), line


@pytest.mark.parametrize(
    ("name", "text", "payouts"),
    first_of_each(
        [
            *((name, WINS, None) for name in SCORED),
            *((name, TOTALS, FRACTIONS) for name in ("ucb", "kl_ucb")),
            *((name, "20 -3.5\n7 4\n3 1", GAUSSIAN) for name in ("ucb", "moss", "bayes_ucb")),
        ],
        lambda case: type(case[2]),
    ),
)
def test_every_solution_agrees_with_a_separate_calculation(name, text, payouts):
    sheet = pages(exercise(name, text, payouts, horizon=200 if name == "moss" else None))
    sigma, answers = 2.0 if payouts is GAUSSIAN else None, Counter()
    for page in sheet:
        counts = [(int(n), float(s.replace("−", "-"))) for _, n, s in grid(page)]
        t = 1 + sum(n for n, _ in counts)
        scores = [by_hand.score(name, n, s, t, 3, sigma=sigma) for n, s in counts]
        lines = workings(page)[0 if name == "epsilon_greedy" else -1]
        printed = [float(by_hand.calculate(line)[2]) for line in lines]
        assert printed == pytest.approx(scores, abs=0.0005001)
        assert_terms_give_results(page)
        second, best = sorted(scores)[-2:]
        assert best - second >= min(0.02, max(0.002, 0.1 * abs(best))) - 1e-9
        assert f"pulls machine {scores.index(best) + 1}." in words(page)
        answers[scores.index(best)] += 1
    assert len({grid(page) for page in sheet}) == 40 and len(answers) == 3


@pytest.mark.parametrize("name", [*WORKABLE, "epsilon_greedy:initial=2", "thompson:a=2,b=5"])
def test_a_table_gives_the_scores_that_the_agent_had(name):
    game = new_game([0.2, 0.5, 0.6], [name], rounds=60, seed=3)
    for round_number in (3, 25, 59):
        game.seek(round_number)
        seen = game.snapshot().followed
        table = ExerciseTable(
            ("1", "2", "3"), tuple(seen.pulls), tuple(seen.totals), BinaryPayouts()
        )
        scores = seen.belief.bars if name == "softmax" else seen.belief.scores
        asked = Exercise(table, as_policy(name), 60, tuple(scores))
        evidence = asked.evidence()
        assert asked.scores() == pytest.approx(scores)
        for key, kept in game.players[0].evidence_after(round_number).memory.items():
            assert evidence.memory[key] == pytest.approx(kept, nan_ok=True)


@pytest.mark.parametrize("name", ["greedy", "kl_ucb", "ucb_tuned"])
def test_a_table_of_small_click_rates_is_worked_right(name):
    counts = [(3756, 40), (3694, 24), (3763, 38)]
    page = solution(exercise(name, "\n".join(f"{n} {s}" for n, s in counts)))
    printed = [float(by_hand.calculate(line)[2]) for line in workings(page)[-1]]
    scores = [by_hand.score(name, n, s, 11214, 3, sigma=None) for n, s in counts]
    assert printed == pytest.approx(scores, abs=0.0005001)
    assert_terms_give_results(page)


def test_ucb_in_both_notations():
    with_alpha = solution(exercise("ucb:alpha=4", "25 20\n5 2"))
    with_c = solution(replace(exercise(ucb_from_c(1.5, 0.5), "25 20\n5 2"), c=1.5))
    assert workings(with_alpha)[-1] == ["0.800 + 0.524 = 1.324", "0.400 + 1.172 = 1.572"]
    assert "c = √(α / 2) = √(4 / 2) ≈ 1.414." in words(with_alpha)
    assert workings(with_c)[1][1] == "1.5 × √(ln(31) / 5) ≈ 1.243"
    assert "α = 2c² = 2 × 1.5² = 4.5." in words(with_c)
    assert ucb_from_c(2, 1).alpha == 2  # Sutton and Barto's c = 2.


def test_ties_first_pulls_halves_and_close_scores():
    assert "one of the machines 1 and 3, at random" in words(
        solution(exercise("greedy", "4 2\n4 1\n6 3"))
    )
    assert "tries every machine once" in words(page := solution(exercise("ucb", "4 2\n0 0")))
    assert "pulls machine 2." in words(page) and not workings(page)
    assert workings(solution(exercise("greedy", "16 1\n2 1")))[0][0] == "1 / 16 ≈ 0.063"
    close = workings(solution(exercise("greedy", "10000 5001\n2 1")))
    assert close == [["5001 / 10000 = 0.5001", "1 / 2 = 0.5000"]]
    for name in SCORED:
        assert_terms_give_results(solution(exercise(name, "10 0\n10 10\n1 1", horizon=50)))


def test_the_chances_of_epsilon_greedy():
    def chances(policy, text):
        page = solution(exercise(policy, text))
        assert_terms_give_results(page)
        return [float(line.split()[-1]) for line in workings(page)[-1]]

    assert chances("epsilon_greedy:epsilon=0.3", "4 2\n4 1\n6 3") == [0.45, 0.1, 0.45]
    assert chances("epsilon_greedy:decay=2", "4 2\n5 1") == [0.9, 0.1]
    assert chances("epsilon_greedy:initial=2", "4 4\n0 0") == [0.05, 0.95]


def test_the_chances_of_softmax():
    for page in pages(exercise("softmax")):
        weights = [math.exp(int(s) / int(n) / 0.1) for _, n, s in grid(page)]
        printed = [float(line.split()[-1]) for line in workings(page)[-1]]
        assert printed == pytest.approx([each / sum(weights) for each in weights], abs=0.0005001)
        assert_terms_give_results(page)


def test_thompson_with_chances_or_draws():
    page = solution(exercise("thompson", "1000 600\n1000 400\n3 1"))
    assert workings(page)[0][2] == "Beta(1 + 1, 1 + 3 − 1) = Beta(2, 3)"
    assert workings(page)[1] == ["P ≈ 0.82", "P ≈ 0.00", "P ≈ 0.18"]
    assert "pulls machine 3." in words(solution(exercise("thompson", draws=(0.6, 0.5, 0.7))))
    levels = []
    for page in pages(exercise("thompson")):
        given = re.search(r"order, are (\S+), (\S+) and (\S+)\.", words(page))
        draws = [float(draw) for draw in given.groups()]
        assert f"pulls machine {draws.index(max(draws)) + 1}." in words(page)
        assert sorted(draws)[2] - sorted(draws)[1] > 0.0199
        for draw, (_, n, s) in zip(draws, grid(page), strict=True):
            levels.append(by_hand.beta_cdf(draw, 1 + int(s), 1 + int(n) - int(s)))
    # Draws from the posteriors have uniform levels, whose mean distance from ½ is ¼.
    assert sum(abs(level - 0.5) for level in levels) / 120 == pytest.approx(0.25, abs=0.053)


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        *((exercise(n), "cannot be worked|no working: it") for n in POLICIES if n not in WORKABLE),
        (exercise("epsilon_greedy:step=0.1"), "order of the payouts"),
        (exercise("ucb_tuned", TOTALS, FRACTIONS), "variance"),
        (exercise("thompson", TOTALS, FRACTIONS), "tosses a coin"),
        (exercise("kl_ucb", TOTALS, GAUSSIAN), "needs payouts from 0 to 1"),
        (exercise("moss", horizon=30), "at least 31"),
        (exercise("thompson", draws=(0.5,)), "each of the 3 machines"),
        (exercise("thompson", draws=(0.5, 0.5, 2)), "from 0 to 1"),
    ],
)
def test_what_cannot_be_worked_says_why(asked, cause):
    with pytest.raises(InputError, match=cause):
        solution(asked)


def test_a_sheet_matches_its_solutions_and_repeats_by_seed():
    asked = [exercise(name, horizon=200) for name in WORKABLE]
    sheet, solutions = pages(*asked, students=5, solved=False), pages(*asked, students=6)
    for questions, answers in zip(sheet, solutions, strict=False):
        assert not workings(questions) and all(
            block in answers for block in questions[2:] if not isinstance(block, WritingRoom)
        )
    assert sheet == pages(*asked, students=5, solved=False)
    assert grid(sheet[0]) != grid(pages(*asked, students=1, seed=2)[0])


def test_the_key_has_each_students_own_answers():
    asked = (exercise("ucb"), exercise("greedy"), exercise("epsilon_greedy"))
    sheet = sheet_of(*asked, students=("Ada", "", "Emmy"))
    header, *rows = sheet.key(sheet.key_rows())[-1].rows
    assert header[2] == "(b) Greedy" and [row[0] for row in rows] == ["1. Ada", "2", "3. Emmy"]
    for page, (_, *cells) in zip(sheet.pages(solved=False), rows, strict=True):
        for table, cell, alpha in zip(grids(page), cells, (3, 0, None), strict=True):
            t = 1 + sum(int(pulls) for _, pulls, _ in table)
            scores = {
                name: int(wins) / int(n) + math.sqrt((alpha or 0) * math.log(t) / (2 * int(n)))
                for name, n, wins in table
            }
            best = max(scores, key=scores.get)
            if alpha is None:
                assert cell == ", ".join("0.933" if name == best else "0.033" for name in scores)
            else:
                assert cell == f"{best} ({scores[best] + 1e-9:.3f})"


def test_the_room_for_working_follows_the_length_of_the_working():
    sheet = sheet_of(exercise("greedy"), exercise("ucb"))
    [page], [tight] = (
        each.pages(solved=False) for each in (sheet, replace(sheet, room_for_working=False))
    )
    # Three machines: an average each, or an average, a bonus and a sum. Then the answer.
    assert [block for block in page if block not in tight] == [WritingRoom(4), WritingRoom(10)]


@pytest.mark.parametrize("name", ["ucb", "ucb:alpha=4", "kl_ucb"])
def test_the_least_pulled_machine_is_not_the_usual_answer_on_a_sheet(name):
    least_pulled = 0
    for page in pages(exercise(name), students=30):
        fewest = min(grid(page), key=lambda row: int(row[1]))[0]
        least_pulled += f"pulls machine {fewest}." in words(page)
    assert 10 <= least_pulled <= 12


def test_a_policy_that_tells_no_machines_apart_is_refused():
    with pytest.raises(InputError, match="nearly equal scores"):
        pages(exercise("softmax:temperature=1000"), students=1)


HOSTILE = r"R&D 100% $x_1^2$ #{a} \input{b} ~ -- [c]"


def test_only_the_teachers_pages_give_the_seed_and_the_key_explains_only_what_it_holds():
    sheet = Sheet("Week 3", (KINDS["posterior"],), ("Ann",), 987654)
    key = str(sheet.key(sheet.key_rows()))
    assert "987654" not in str(list(sheet.pages(solved=False)))
    assert "987654" in str(list(sheet.pages(solved=True))) and "987654" in key
    assert "A next pull" not in key
    assert "A next pull" in str(replace(sheet, kinds=(KINDS["next-pull"],)).key([]))


def hostile_latex():
    table = replace(read_table(WINS, BinaryPayouts()), names=(HOSTILE, "[2]", "*李"))
    asked = [Exercise(table, as_policy(name), 200) for name in WORKABLE]
    sheet = Sheet(HOSTILE, (*KINDS.values(), *map(kind_like, asked)), (HOSTILE, "Zoë\0"), 1)
    return latex(
        [*sheet.pages(solved=True), *sheet.pages(solved=False), sheet.key(sheet.key_rows())]
    )


def test_users_text_stays_text_in_latex():
    text = hostile_latex()
    assert r"R\&D 100\% \$x\_1\textasciicircum{}2\$ \#\{a\} \textbackslash{}input\{b\}" in text
    assert not re.search("[α-ω]", text)  # pdfLaTeX would print its code.
    assert r"\input" not in text and "\0" not in text and "\n[" not in text
    assert re.search(r"\$\\sqrt\{3 \\times +\\ln\(\d+\) / \(2 \\times +\d+\)\} \\approx", text)


def test_each_latex_table_declares_as_many_columns_as_it_has():
    tables = re.findall(r"\{@\{\\quad\}([lr]+)\}\n(.*)", hostile_latex())
    assert {len(columns) for columns, _ in tables} == {2, 3, 4}
    assert all(len(columns) == row.count(" & ") + 1 for columns, row in tables)


def compiled(text, folder):
    """What pdfLaTeX says as it makes a PDF, which ends with the font files that it used."""
    if not shutil.which("pdflatex"):
        pytest.skip("It needs a TeX distribution.")
    (folder / "sheet.tex").write_text(text, "utf-8")
    line = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "sheet.tex"]
    done = subprocess.run(line, cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stdout[-600:]
    return done.stdout.decode("latin-1").replace("\n", "")


def test_the_latex_compiles_with_every_latin_letter(tmp_path):
    letters = " ".join(map(chr, [*range(0xA1, 0x250), *range(0x2010, 0x2040)]))
    compiled(hostile_latex(), tmp_path)
    compiled(latex([[PageParagraph(letters)]]), tmp_path)


def test_the_latex_has_no_bitmap_font(tmp_path):
    names = ("Zoë Müller", "Łukasz Dvořák", "İpek O'Neill <a|b> $5 & 10%")
    sheet = Sheet("Week 3", tuple(KINDS.values()), names, 1)
    said = compiled(latex([*sheet.pages(solved=True), sheet.key(sheet.key_rows())]), tmp_path)
    assert ".pfb>" in said and "pk>" not in said
