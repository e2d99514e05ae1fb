import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QLabel, QLineEdit

from bandit_engine.play.presets import presets
from tests.tours import toured

RANDOM, OWN = len(presets()), len(presets()) + 1


def open_form(launch, kind):
    user = launch()
    user.press("Ctrl+N")
    user.click_item(user.dialog.machines.kinds, kind)
    return user


@pytest.mark.parametrize("index", toured(range(len(presets())), 1))
def test_every_preset_starts_and_the_form_opens_on_it_again(launch, index):
    user, preset = open_form(launch, index), presets()[index]
    user.press("Return")
    assert user.round_text == f"Round 0 of {preset.rounds:,}"
    assert sorted(user.game.env.means_at(0)) == sorted(preset.means)
    user.press("Ctrl+N")
    assert user.dialog.machines.kinds.currentRow() == index


@pytest.mark.parametrize("locale", ["de_DE", "en_US"])
def test_your_own_machines_under_any_locale(launch, locale):
    QLocale.setDefault(QLocale(locale))
    user = open_form(launch, OWN)
    user.type("Means", "0,3 0.3 30%")
    user.type("Names, if you like", "<b>x</b>; R&D, two; =1+1;")
    user.type("Rounds", "1.000")
    user.click("Start")
    QLocale.setDefault(QLocale.c())
    assert tuple(user.game.env.means_at(0).tolist()) == (0.3, 0.3, 0.3)
    assert [m.state.name for m in user.machines] == ["<b>x</b>", "R&D, two", "=1+1"]
    assert user.round_text == "Round 0 of 1,000"
    labels = user.window.findChildren(QLabel)
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}


def test_the_form_says_what_is_wrong_beside_the_field(launch):
    user = open_form(launch, OWN)
    for field, text, cause in [
        ("Means", "0.5", "2 to 50 machines"),
        ("Means", "0.5 1.2", "from 0 to 1, not 1.2"),
        ("Means", "0.5 " * 51, "2 to 50 machines"),
        ("Means", "nan 0.5", "not a number"),
        ("Means", "0,3,0,5", "two ways"),
        ("Names, if you like", "one, two", "2 names for 3 machines"),
        ("Rounds", "100001", "1 to 100,000 rounds"),
        ("Seed", "abc", "not a whole number"),
    ]:
        before = user.find(field, QLineEdit).text()
        user.type(field, text)
        user.click("Start")
        beside = user.find(field, QLineEdit).parent().error
        assert beside.isVisible() and cause in beside.text(), text
        assert user.find(field, QLineEdit).text() == text
        user.type(field, before)


def test_random_machines_follow_the_seed_and_agents_take_parameters(launch):
    means = []
    for _ in range(2):
        user = open_form(launch, RANDOM)
        user.click("Watch")
        user.type("Number of machines", "50")
        user.type("Seed", str(2**40))
        user.click("+ Add an agent")
        user.choose("UCB")
        user.type("α", "0,5")
        user.click("Start")
        means.append(tuple(user.game.env.means_at(0).tolist()))
    assert means[0] == means[1] and len(user.machines) == 50 and len(set(means[0])) > 20
    assert list(user.scores()) == ["UCB (α = 0.5)", "Thompson", "UCB (α = 3)"]


def test_a_duel_is_limited_to_1000_rounds_and_needs_an_opponent(launch):
    user = open_form(launch, 0)
    user.type("Rounds", "1001")
    user.click("Duel")
    user.click("Remove this agent")
    user.click("Remove this agent")
    user.click("Start")
    words = user.all_words(user.dialog)
    assert "A duel has 1 to 1,000 rounds" in words and "A duel has 1 to 6 opponents" in words


def test_a_presets_means_can_be_changed(launch):
    user = launch("--mode watch")
    user.press("Ctrl+N")
    machines = user.dialog.machines
    means = machines.preset.means
    user.click("Change the means")
    typed = machines.own.fields["means"].edit
    assert typed.hasFocus() and tuple(map(float, typed.text().split())) == tuple(means)
    user.type(typed, f"{typed.text()} 0.99")
    user.click("Start")
    assert user.game.setup.world.means == (*means, 0.99)
