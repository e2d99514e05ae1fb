"""Stories, late news, long names and real units, as they look on the machines."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from bandit_engine.play.game import Game
from bandit_engine.play.presets import presets, stories
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.machines import Machines
from bandit_engine.world.recorded import RecordedMachines
from bandit_gui.game.descriptions import machine_rows, round_rows
from bandit_gui.game.machines.state import brief
from bandit_gui.widgets.look import Look, apply_look, theme
from bandit_gui.widgets.numbers import cell_text
from tests.gui.sight import see, stretches
from tests.tours import toured

CABINET_RED = "#47101B"


@pytest.fixture
def announced(monkeypatch):
    said = []
    monkeypatch.setattr("bandit_gui.game.machine_rows.announce", lambda _, text: said.append(text))
    return said


def practise(launch, world, keys="", rounds=100):
    user = launch()
    apply_look(Look(motion=False))
    user.play.controller.open(Game(Setup(Mode.PRACTICE, world, (), rounds, 1)))
    user.return_to_window()
    user.press(*keys)
    return user


def sure_story(story):
    return RecordedMachines.from_rates([1, 0], [9, 9], story=story)


def written(machine):
    return [word.text for word in see(machine).words]


@pytest.mark.parametrize(
    ("index", "mode", "name", "credited"),
    toured(
        [
            (0, Mode.WATCH, "Headline 1", "Matias"),
            (1, Mode.WATCH, "Version 1", "Tactile"),
            (2, Mode.PRACTICE, "Treatment 1", "Lancet 1996"),
        ]
    ),
)
def test_a_double_click_starts_a_story(launch, index, mode, name, credited):
    user = launch()
    user.press("Ctrl+N")
    kinds = user.dialog.machines.kinds
    titles = [kinds.item(row).text() for row in range(kinds.count())]
    user.click_item(kinds, titles.index(stories()[index].title))
    place = kinds.visualItemRect(kinds.currentItem()).center()
    QTest.mouseDClick(kinds.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.return_to_window()
    setup = user.game.setup
    assert (setup.mode, setup.rounds) == (mode, stories()[index].rounds)
    assert user.machines[0].accessibleName() == name
    assert re.search(f"{credited}.*rates are taken as the truth", user.all_words())
    assert not see(user.machines[0]).has(CABINET_RED).any()
    user.press("Ctrl+N")
    assert user.dialog.machines.chosen == stories()[index]


def test_a_trial_is_told_soberly(launch, announced):
    user = practise(launch, sure_story("trial"), "11122", rounds=5)
    assert announced[-1] == "Patient 5: treatment 2, died."
    assert written(user.machines[0]) == ["1", "last: survived", "3 survivors in 3 patients"]
    play = user.play
    words = [user.all_words(part) for part in (play.machines_panel.rows, play.scoreboard)]
    assert not re.search(r"(?i)luck|pull|\bwins?\b|paid|machine", "\n".join(words))
    assert "best treatment has 5.0 survivors on average. You had 3" in user.all_words()
    snapshot = play.controller.snapshot
    assert machine_rows(snapshot)[0][:3] == ("treatment", "patients", "survived")
    assert round_rows(snapshot)[:2] == [("patient", "treatment", "survived"), (1, 1, 1)]


def test_a_record_has_a_full_circle_for_each_survivor(launch):
    user = practise(launch, sure_story("trial"), "111222")
    user.press("1")
    for machine, survivors in zip(user.machines, (4, 0), strict=True):
        picture = see(machine)
        below_number = round(picture.words[0].box.bottom()), round(picture.words[1].box.top())
        rows = picture.has(theme().text)[slice(*below_number)]
        assert max(len(stretches(row, shortest=5)) for row in rows) == survivors


@pytest.mark.parametrize(("story", "outcome"), [("headlines", "clicked"), ("game", "came back")])
def test_only_a_success_lights_a_page_or_a_phone(launch, story, outcome):
    won, lost = map(see, practise(launch, sure_story(story), "12").machines)
    assert won.has(theme().success).sum() > 100 and won.word(outcome)
    assert not lost.has(theme().success).any()


def slips(machine, ink):
    """Counted down the tray, which is the leftmost thing painted."""
    picture = see(machine)
    painted = (picture.pixels != picture.pixels[len(picture.pixels) // 2, 1]).any(axis=2)
    left = painted[len(painted) // 3].argmax()
    return len(stretches(picture.has(ink)[:, left + 5], shortest=3))


def test_pulls_pile_up_until_the_report(launch, announced):
    user = practise(launch, Machines([1, 0, 0], batch=6), "11121")
    assert [slips(machine, theme().gold) for machine in user.machines] == [4, 1, 0]
    assert written(user.machines[0])[-2:] == ["4 waiting", "no news yet"]
    assert announced[-1] == "Round 5: machine 1 pulled, with 4 waiting for the next report."
    rows = round_rows(user.play.controller.snapshot)[1:]
    assert [cell_text(row[2]) for row in rows] == [""] * 5
    user.press("2")
    assert [slips(machine, theme().success) for machine in user.machines] == [4, 0, 0]
    assert [slips(machine, theme().disabled) for machine in user.machines] == [0, 2, 0]
    assert announced[-1].endswith("machine 1, 4 wins in 4 pulls; machine 2, 0 wins in 2 pulls.")
    user.press("1")
    assert user.machines[0].faces == ("?",) * 3 and slips(user.machines[0], theme().success) == 0


def test_an_unreported_win_looks_like_an_unreported_loss(launch):
    user, pictures = practise(launch, Machines([1, 0])), []
    for means in ([1, 1], [0, 0]):
        user.play.controller.open(Game(Setup(Mode.PRACTICE, Machines(means, batch=5), (), 20, 1)))
        user.press(*"112")
        floor = user.play.machines_panel
        pictures.append((floor.grab().toImage(), user.scores(), user.all_words(floor)))
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize("count", [4, 9])
def test_long_names_fit_and_stay_distinct(launch, count):
    long = "A headline that goes on and on about the council, and {} of its plans for a bridge {}"
    names = [long.format(("one", "two")[n % 2], n // 2) for n in range(count)]
    user, shown = practise(launch, Machines([0.5] * count, names=names)), set()
    for machine, name in zip(user.machines, names, strict=True):
        words = see(machine).words
        assert all(w.box.left() >= 0 and w.box.right() <= machine.width() for w in words)
        shown.add(tuple(word.text for word in words if not word.text.isdigit()))
        assert name in machine.accessibleDescription()
    assert len(shown) == count


def test_amounts_are_shown_whole_and_with_their_unit(launch, announced):
    world = RecordedMachines([[305.5], [1_250_000]], ["oats", "rye"], unit="grams")
    user = practise(launch, world, "221")
    assert [machine.faces for machine in user.machines] == [("305.5",), ("1,250,000",)]
    assert announced[-1] == "Round 3: oats paid 305.5 grams."
    assert "won 2,500,000 grams in 2 pulls" in written(user.machines[1])
    assert user.scores() == {"You": ("2.500M", "1.250M", "0")}
    assert user.play.scoreboard.ledger.headings.entry.name == "In grams"
    assert machine_rows(user.play.controller.snapshot)[0][3] == "won (grams)"


def test_brief_amounts():
    amounts = (305.5, 1_250_000, 999_999, -0.0421, 0)
    assert list(map(brief, amounts)) == ["306", "1.25M", "1.00M", "−0.0421", "0.00"]


def test_rates_of_one_percent_have_enough_digits(launch):
    user = practise(launch, stories()[0].machines, "444")
    assert user.scores()["You"][1] == "0.02"  # 3 × (40/3756 − 17/3737) = 0.0183.
    user.play.controller.set_reveal(True)
    assert "true mean ≈ 0.00455" in user.machines[3].accessibleDescription()


def test_a_replay_is_offered_for_as_many_rounds_as_it_has_rows(launch):
    user = launch()
    user.press("Ctrl+N")
    dialog = user.dialog
    user.click_item(dialog.machines.kinds, len(presets()) + 1)
    dialog.machines.own.fill(RecordedMachines([[0, 1] * 20, [1] * 40], replay=True).describe())
    dialog.machines.edited.emit()
    assert dialog.rounds.edit.text() == "40"
    user.type("Rounds", "41")
    user.click("Start")
    assert "each of its 40 rows, not 41" in user.all_words(dialog)
