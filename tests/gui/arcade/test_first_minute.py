import json
import re

import pytest
from PySide6.QtTest import QTest

from bandit_gui.game.machines.cabinet import GOLD
from bandit_gui.widgets.glossary import meanings, terms_in
from bandit_gui.widgets.look import theme
from tests.gui.sight import extent, see, stretches, words_written
from tests.gui.user import LEFT_BUTTON

JARGON = re.compile(
    r"regret|seed|posterior|bernoulli|ucb|thompson|greedy|polic|agent|\bmeans?\b|interval|\barms?\b"
    r"|[\u0370-\u03ff±√]",
    re.IGNORECASE,
)


def every_word(user):
    with words_written() as painted:
        user.window.grab()
    words = "\n".join([user.all_words(), *(word.text for word in painted)])
    return "\n".join([words, *(meanings()[term] for term in terms_in(words))])


def wins_of(user):
    return int(user.game.person.rewards[: user.game.last_round].sum())


@pytest.mark.parametrize("pulls", ["1" * 20, "12312312312312312312"])
def test_it_needs_no_word_that_a_beginner_lacks(launch, pulls):
    user = launch(None)
    table = user.window.arcade.table
    assert len(table.bank.machines) == 3 and "20 coins left" in user.all_words()
    words = every_word(user)
    assert "pull me" in words and "%" not in words
    user.press(*pulls[:19])
    words += every_word(user)
    assert "1 coin left" in words and "%" not in words and "Puzzles" not in words
    user.press(pulls[19])
    assert user.find("Puzzles")
    words += every_word(user)
    user.click(table.coach.links[0])
    assert user.window.arcade.review.grades.verdict.text().startswith(table.coach.links[0].text())
    assert not JARGON.search(words + every_word(user))


def test_the_ending_waits_for_the_reels_and_tells_the_truth(launch):
    user = launch(None)
    table, chances = user.window.arcade.table, user.game.env.means_at(0)
    worst = table.bank.machines[chances.argmin()]
    for _ in range(23):  # With no pause, and past the last coin.
        assert table.ending.isVisible() == (_ > 20)
        QTest.mouseClick(worst, LEFT_BUTTON)
    assert user.notice == "" and table.title.text().endswith("from 20 coins")
    assert table.title.text().startswith(f"{wins_of(user)} win")
    for number, chance in enumerate(chances, start=1):
        assert f"Machine {number} really wins {round(100 * chance)}%" in user.all_words()
    luck = re.search(r"Luck (\w+ [\d.]+|made no difference)", user.all_words())[1]
    assert re.search(r"Your choices gave away \d", user.all_words())
    user.click(table.coach.links[0])
    assert f"luck {luck}," in user.window.arcade.review.grades.summary.text()
    user.press("Esc")
    user.press("R")
    assert "20 coins left" in user.all_words() and user.notice == ""


def test_the_coins_marks_and_chances_are_drawn_as_they_are(launch):
    user = launch(None)
    table = user.window.arcade.table
    user.press(*"1111111")
    assert len(stretches(see(table.purse).has(GOLD).any(axis=0))) == 13
    marks = see(table.bank.trails[0]).strength(theme().success).max(axis=0) > 0.5
    assert len(stretches(marks)) == wins_of(user) > 0
    user.press(*"2" * 13)
    chances = user.game.env.means_at(0)
    picture = see(table.bank.trails[chances.argmax()])
    bar = round(picture.word("really wins").box.bottom()) + 9
    start, end = extent(picture.has(theme().gold)[bar])
    _, full = extent(picture.has(theme().grid)[bar])
    assert (end - start) / (full - start) == pytest.approx(chances.max(), abs=0.02)


def test_the_next_steps(launch):
    user = launch(None)
    user.press(*"1" * 20)
    user.click("Take the first lesson")
    assert user.window.learn.title.text() == "Explore or exploit"
    user.press("Ctrl+3")
    assert user.window.lab.isVisible()
    user.press("Ctrl+1")
    user.click("Play an opponent")
    assert "You against Dizzy Dice" in user.all_words()


def test_the_choice_of_view_is_remembered(launch):
    launch(None).window.close()
    user = launch(None)
    user.click("Show all controls")
    assert user.play.isVisible() and user.round_text == "Round 0 of 300"
    user.window.close()
    user = launch(None)
    assert user.play.isVisible()
    user.command("Simple view")
    assert "20 coins left" in user.all_words()
    user.window.close()
    assert launch("--mode watch").play.isVisible() and launch(None).window.arcade.isVisible()


def test_earlier_users_keep_the_full_controls(launch, tmp_path):
    user, settings = launch(), tmp_path / "home/settings.json"
    user.press("1")
    user.window.close()
    settings.unlink()
    user = launch(None)
    assert user.play.isVisible() and "Your last game is kept" in user.notice
    user.window.close()
    for path in tmp_path.glob("home/kept games/*"):
        path.unlink()
    settings.write_text(json.dumps({"format": "bandit-arcade-settings", "version": 1}))
    assert launch(None).play.isVisible()


def test_another_kind_of_game_opens_with_the_full_controls(launch):
    user = launch(None)
    user.press("Ctrl+N")
    user.click("Start")
    assert user.play.isVisible() and not user.window.arcade.isVisible()


def test_with_motion_off_the_ending_comes_at_once(launch):
    user = launch(None)
    user.command("Motion")
    table = user.window.arcade.table
    for _ in range(20):
        table.bank.machines[0].click()
    assert table.ending.isVisible() and not table.bank.machines[0].spinning
