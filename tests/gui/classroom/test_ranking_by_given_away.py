from PySide6.QtWidgets import QApplication

from bandit_engine.classroom.challenge import OPPONENTS, Challenge
from bandit_engine.world.machines import Machines
from tests.engine.classroom.test_challenge_results import hand_in
from tests.engine.classroom.test_given_away import TWO_ROUNDS
from tests.gui.classroom.test_challenge import from_menu, join, open_results, pull, ranking


def test_the_form_starts_on_a_graded_challenge_and_says_when_it_is_not(launch):
    user = launch()
    from_menu(user, "Set a challenge…")
    form = user.dialog
    assert "gave away" in form.ranking.text()
    user.click_item(form.machines.kinds, 0)
    assert form.rounds.value() == 100 and "only by winnings or regret" in form.ranking.text()
    user.press("Esc")
    from_menu(user, "Set a challenge…")
    user.click("Get the code")
    user.click("Copy the code")
    challenge = Challenge.from_code(QApplication.clipboard().text())
    assert (len(challenge.machines), challenge.rounds, challenge.is_drawn) == (4, 30, True)


def test_each_ranking_says_what_chance_does(launch, tmp_path):
    for order, (name, means) in enumerate({"A": [0, 0], "B": [0, 1], "C": [1, 1]}.items()):
        hand_in(tmp_path / "in" / f"{name}.json", name, means, order, TWO_ROUNDS)
    long = Challenge(Machines([0, 1]), 101, OPPONENTS[:1], 1)
    hand_in(tmp_path / "in" / "long.json", "A", [1], 9, long)
    user = launch()
    results = open_results(user, tmp_path / "in")
    user.click("By regret")
    assert "one key throughout scores 0.00 to 2.00 (rank 1 to 3)" in results.rule.text()
    user.click("By given away")
    assert [row[:2] for row in ranking(results)] == [("1", "B"), ("1", "C"), ("3", "A")]
    assert "scores 0.00 to 0.17 (rank 1 to 3) in 9 plays of 10" in results.rule.text()
    assert "not drawn uniformly" in results.rule.text()
    results.challenges.setFocus()
    user.press("Down")
    assert results.book.by == "winnings" and "By given away" not in user.all_words()


def test_a_student_is_told_the_grade(launch):
    user = launch()
    join(user, TWO_ROUNDS.code)
    pull(user, [0, 0])
    user.click("Save my result…")
    assert "won 0 in 2 rounds and gave away 0.17" in user.dialog.about.text()


def test_the_histogram_shows_the_score_that_ranks(launch, tmp_path):
    hand_in(tmp_path / "in" / "A.json", "A", [0, 0], 0, TWO_ROUNDS)
    user = launch()
    view = open_results(user, tmp_path / "in").comparison.view
    # UCB tries each machine once. Staying after a loss gives away 1/2 − 1/3.
    for by, score, ucb in (("winnings", 0, "1.0"), ("regret", 2, "1.0"), ("given away", 0.17, "")):
        user.click(f"By {by}")
        assert by in view.chart.title.lower() and [mark.x for mark in view.chart.marks] == [score]
        assert view.chart.bars[1].label.startswith(f"UCB (α = 3): mean {ucb}")


def test_the_toolbar_is_one_row_on_a_projector(launch, tmp_path):
    hand_in(tmp_path / "in" / "A.json", "A", [0, 0], 0, TWO_ROUNDS)
    user = launch(size=(1024, 768))
    open_results(user, tmp_path / "in")
    user.window.display.toggle_projector()
    user.return_to_window()
    screen = user.window.classroom
    user.wait_until(screen.reload.isVisible)
    assert screen.toolbar.height() < 2 * screen.reload.height()
