import pytest

from bandit_engine import what_if
from bandit_engine.proof import FAILURES

SURE = "--mode watch --means 0 1 --rounds 21"


def test_no_tool_is_on_at_first_or_available_in_a_duel(launch):
    user = launch("--mode duel")
    user.press("1", "I", "P", "B", "W")
    panels = (user.play.inside, user.play.predict, user.play.proof)
    assert not any(panel.isVisible() for panel in panels) and user.dialog is None
    assert not user.play.teach.isEnabled()


def test_inside_a_round_lights_one_phase_at_a_time(launch):
    user = launch(SURE)
    user.press("Right", "Right")
    user.click("Teach  ▾")
    user.choose("Inside a round")
    seen = []
    for _ in range(5):
        seen.append((user.play.inside.title.text(), user.round_text[:7], user.play.inside.code.lit))
        user.click("Next step")
    assert seen == [
        ("Inside round 3: score", "Round 2", "score"),
        ("Inside round 3: choose", "Round 2", "choose"),
        ("Inside round 3: pay", "Round 2", "pay"),
        ("Inside round 3: update", "Round 3", "update"),
        ("Inside round 4: score", "Round 3", "score"),
    ]
    user.press("Left")
    assert "▲" in user.machines[0].accessibleDescription()
    user.press("Left", "Left")
    assert user.play.inside.sentence.text().startswith("Machine 2 pays 1.")
    user.press(*["+"] * 20, "Space")
    user.wait_until(lambda: user.play.inside.title.text() == "Inside round 21: update")


def test_predict_hides_the_choice_and_keeps_a_tally(launch):
    user = launch(SURE)
    user.press("Right", "Right", "P")
    assert "pulled next" not in user.all_words() and "Why machine" not in user.all_words()
    user.click("Machine 2")
    assert user.play.predict.verdict.text() == "Right: machine 2."
    assert user.play.predict.sentence.text().endswith("so UCB exploits.")
    user.press("Right", "1")
    assert user.play.predict.verdict.text() == "It is machine 2, not machine 1."
    user.press("Left", "1")
    assert user.play.predict.tally.text() == "1 of 2 right so far"


def test_thompson_redraws_without_advancing(launch):
    user = launch(f"{SURE} --policy thompson")
    user.press("Right", "P")
    assert user.machines[1].accessibleDescription().endswith("67%")
    user.click("Redraw")
    user.click("× 10,000")
    assert "of 10,001 redraws" in user.play.predict.sentence.text()
    assert user.round_text == "Round 1 of 21"


def test_what_if_marks_the_game_keeps_a_ghost_and_can_be_undone(launch):
    user = launch("--means 0 1")
    user.press(*"222", "W")
    user.type("In round", "2")
    user.click("Play it out")
    assert user.play.about.text().startswith("Edited") and user.scores()["You"][1] == "1.0"
    before_edit, line = user.play.regret.view.chart.lines
    assert before_edit.faint and (before_edit.y[-1], line.y[-1]) == (0, 1)
    user.click("Undo")
    assert "Edited" not in user.play.about.text() and user.scores()["You"][1] == "0.0"


def test_a_policy_that_cannot_take_over_says_so(launch):
    user = launch("--means 0 1")
    user.press(*"1211", "W")
    user.click("An agent takes over")
    user.click("Policy: UCB")
    user.choose("More", "Exp3")
    user.click("Play it out")
    assert "cannot continue" in user.dialog.error.text()
    user.click("Policy: Exp3")
    user.choose("Greedy")
    user.click("Play it out")
    assert user.scores()["Greedy from round 4"][0] == "2"


@pytest.mark.parametrize("rounds", [200, 5000])
def test_lowering_alpha_gives_a_failure_to_jump_to(launch, rounds):
    agents = "--policy greedy --policy ucb"
    user = launch(f"--mode watch --means 0.6 0.5 0.5 0.5 --rounds {rounds} --seed 3 {agents}")
    user.press("B")
    user.click("Next failure")
    user.wait_until(lambda: "Try a lower α" in user.notice)
    assert user.round_text.startswith("Round 0 ")
    user.type("α", "0,05")
    user.click("Next failure")
    user.wait_until(lambda: " failed: " in user.play.proof.sentence.text())
    snapshot = user.play.controller.snapshot
    user.press("Right")
    assert user.play.controller.snapshot.followed.proof.tags[snapshot.round] in FAILURES
    assert snapshot.truth and not snapshot.edited and "UCB (α = 0.05)" in user.scores()


def test_the_review_goes_to_the_clicked_round(launch):
    user = launch("--mode duel --means 0 1 --rounds 101")
    best = user.game.env.means_at(0).tolist().index(1)
    good, bad = str(best + 1), str(2 - best)
    user.press(*good * 5, *bad * 3, *good * 4)
    user.play.controller.resign()
    user.click("Review")
    table = user.play.review.table
    user.wait_until(lambda: len(table.rows) == 13)
    assert "perfect play is solved only up to" in user.all_words(user.play.review)
    assert not user.play.review.grades.graph.isVisible()
    # After five wins of one machine, the untried other is best with chance 1/7.
    assert table.rows[6] == ("6", bad, bad, "14%", f"{good} (86%)")
    user.click_item(table, 6)
    assert user.round_text == "Round 6 of 101" and table.isVisible()


def test_redraw_outlasts_the_answer(launch):
    user = launch(f"{SURE} --policy thompson")
    user.press("Right", "P")
    user.click("Show the answer")
    user.click("Redraw")
    assert "of 1 redraw" in user.play.predict.sentence.text()


def test_a_what_if_ends_with_what_changed(launch):
    user = launch("--mode watch --means 1 0 --rounds 10 --policy even_split")
    controller, note = user.play.controller, user.play.regret.note
    user.press("End")
    last = int(user.game.players[0].choices[9])
    controller.edit(what_if.change_payout, 10, last)  # Machine 1 had paid 1, and machine 2 had not.
    assert note.text() == (
        "The edit changed the choice in none of 10 rounds. Regret: 5.0 either way. "
        f"Winnings: 5 without it, {6 if last else 4} with it."
    )
    user.press("Left")
    assert note.text() == ""
    user.press("Ctrl+Z", "End")
    assert note.text() == ""
    controller.edit(what_if.take_over, 5, "greedy")
    assert note.text() == (
        "The edit changed the choice in 3 of 10 rounds. Regret: 5.0 without it, 2.0 with it. "
        "Winnings: 5 without it, 8 with it."
    )
