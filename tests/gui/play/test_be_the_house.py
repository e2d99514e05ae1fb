"""The person as the house, in Play and in a lesson."""

import numpy as np
import pytest

from bandit_engine import House, InputError, RiggedMachines, new_game
from bandit_engine.saved_games import SavedGame, game_bytes
from bandit_engine.setups import Mode
from bandit_gui.game.house.rig_panel import RigPanel
from bandit_gui.game.house.rig_words import rig_guidance
from bandit_gui.play.long_work import is_slow_to_read
from bandit_gui.widgets.look import theme
from tests.gui.game.test_house_board import choose_world
from tests.gui.learn.test_live_slides import own
from tests.gui.sight import extent, see

HOUSE = "--house-kind person --rounds 12"
SCENE = 'kind = "game"\nmode = "practice"\nhouse.kind = "person"\npolicies = ["ucb"]\nrounds = 20'
TASK = (
    '[steps.task]\ntext = "Starve it."\nuntil = ["round >= 20", "agent_won <= 3"]\ndone = "Done."'
)


def rig_the_likeliest(user, controller, rounds):
    for _ in range(rounds):
        user.press(str(controller.snapshot.rigging.chances.argmax() + 1))


def test_new_game_needs_only_start_and_gives_the_other_agents_back(launch):
    user = launch("--mode watch --policy greedy --policy thompson")
    user.press("Ctrl+N")
    dialog = user.dialog
    choose_world(user, "Be the house")
    assert dialog.mode is Mode.PRACTICE and [p.name for p in dialog.agents.value(None)] == ["ucb"]
    dialog.machines.kinds.setCurrentRow(0)
    assert [p.name for p in dialog.agents.value(None)] == ["greedy", "thompson"]
    choose_world(user, "Be the house")
    user.click("Start")
    assert user.round_text == "Round 0 of 30" and "You are the house" in user.all_words()
    assert all("50% to be pulled next" in each.accessibleDescription() for each in user.machines)
    user.click(user.machines[1])
    stamped = ["RIGGED" in [word.text for word in see(each).words] for each in user.machines]
    assert stamped == [False, True] and "You rigged 2" in user.all_words()


def test_from_the_mind_reader_to_ucb_and_exp3_side_by_side(launch):
    user = launch("--house-kind mind_reader --rounds 3")
    play = user.play
    user.press(*"12")
    assert not play.house_offers.swap.isVisible()
    user.press("1")
    user.click("Now be the house")
    rig_the_likeliest(user, play.controller, 30)
    assert play.rig.title.text() == "You starved UCB"
    wins = [int(user.game.agents[0].winnings[30])]
    user.click("Now try Exp3")
    user.press(*"1" * 30)
    assert "likeliest pull in only" in play.rig.sentence.text()
    wins.append(int(user.game.agents[0].winnings[30]))
    picture, bars = see(play.rig.bars), play.rig.bars
    for score, won in zip(bars._scores, wins, strict=True):
        line = round(picture.word(score.label).y) + 20
        ends = extent(picture.has(theme().player(score.style_index))[line])
        assert ends[1] == pytest.approx(bars.width() * won / 30, abs=4)
        assert f"{score.label} won {won} " in bars.accessibleName()


def test_no_tool_or_mode_shows_the_draw_and_undo_takes_back_a_second_rig(launch):
    user = launch(f"{HOUSE} --policy thompson")
    user.press(*"121")
    for key in "IPBW":
        user.press(key)
        assert "the house may not see" in user.notice and not user.dialog
    user.press("Shift+Up")
    assert "no true mean to move" in user.notice
    user.click("Duel")
    assert "in Practice" in user.notice and user.round_text == "Round 3 of 12"
    user.click("Watch")
    assert user.game.setup.world == House("twin") and list(user.scores()) == ["Thompson"]
    user.click("Practice")
    assert user.round_text == "Round 3 of 12"
    user.press("F", "Left", "Left")
    assert "Looking back" in user.all_words() and "Why machine" not in user.all_words()
    user.press(*"1" * 11)
    assert user.play.rig.title.text() == "No verdict"
    user.press("Ctrl+Z", "End")
    assert user.play.controller.snapshot.rigging.rigs.tolist() == [0, 1, 0]


def test_the_autosave_brings_back_a_game_in_the_middle(launch):
    user = launch(f"{HOUSE} --policy exp3")
    user.press(*"12211")
    before = user.play.controller.snapshot.rigging
    user.window.shut_down()
    user = launch()
    user.click("Bring it back")
    user.wait_until(lambda: user.play.controller.snapshot.rigging)
    after = user.play.controller.snapshot.rigging
    assert after.rigs.tolist() == [0, 1, 1, 0, 0] and after.expected == before.expected
    assert (after.caught, after.chances.tolist()) == (before.caught, before.chances.tolist())


def test_a_lessons_task_waits_for_a_starved_agent(launch, tmp_path):
    own(tmp_path, SCENE, f'show = ["timeline"]\n{TASK}')
    user = launch(str(tmp_path / "mine.toml"))
    view = user.window.learn.view
    controller = view.stage.controller
    user.press(*"1" * 20)
    assert not view.page.task_met and "UCB did not starve" in user.all_words()
    user.press("Left", "2")
    assert "its rig stands" in user.notice and controller.pulls == (0,) * 20
    seed = controller.known_setup.seed
    user.click("Start again")
    assert controller.known_setup.seed != seed
    rig_the_likeliest(user, controller, 20)
    user.wait_until(lambda: view.page.task_met)
    value = view.stage.figures().value
    assert value("starved") == 1 and value("catches") == 20 - value("agent_won")
    assert 10 + value("rig_skill") + value("rig_luck") == pytest.approx(value("catches"))


def test_a_slide_takes_rigs_and_may_hide_the_chances(launch, tmp_path):
    own(tmp_path, SCENE, 'text = "Rig it."\nhide = ["chances"]')
    user = launch(str(tmp_path / "mine.toml"))
    user.click("Present")
    user.press(*"121")
    slide = user.window.learn.presentation.slide
    [panel] = [each for each in slide.findChildren(RigPanel) if each.isVisible()]
    assert "You rigged 1" in panel.sentence.text()
    assert panel.controller.snapshot.rigging.chances is None
    user.press("Esc")


def test_a_room_gets_no_credit_for_the_rigs_of_a_beat(launch, tmp_path):
    own(tmp_path, SCENE, 'text = "Rig it."\nbeats = [{ round = 20 }]', 'text = "Then."')
    user = launch(str(tmp_path / "mine.toml"))
    user.click("Present")
    user.press(*"121", "PgDown", "PgDown", "PgUp")
    slide = user.window.learn.presentation.slide
    [panel] = [each for each in slide.findChildren(RigPanel) if each.isVisible()]
    assert panel.title.text() == "UCB starved"
    assert "The app made 17 of the rigs." in panel.sentence.text()
    user.press("Esc")


def test_a_lesson_cannot_show_the_house_the_draw(tmp_path):
    with pytest.raises(InputError, match="predict does not go with a student who is the house"):
        own(tmp_path, SCENE, 'follow = 2\nshow = ["predict"]')


@pytest.mark.parametrize(
    ("policy", "rounds", "slips", "title", "moral"),
    [
        ("ucb", 30, 0, "You starved UCB", "easy to read"),
        ("ucb", 30, 6, "You held UCB down", "Try that every time"),
        ("ucb", 1, 0, "Too few rounds to tell", "Play a longer one"),
        ("exp3", 30, 0, "Exp3 did not starve", "pays to be unpredictable"),
    ],
)
def test_the_moral_agrees_with_the_verdict(policy, rounds, slips, title, moral):
    game = new_game(RiggedMachines(2), [policy], rounds=rounds, seed=2, mode="practice")
    while game.can_pull:
        rig = np.argmin if rounds - game.round <= slips else np.argmax
        game.pull(rig(game.snapshot().rigging.chances))
    said = rig_guidance(game.snapshot(), game.snapshot().rigging)
    assert said[0] == title and moral in said[1]


def test_a_rigged_game_is_read_off_the_windows_thread(tmp_path):
    for world, is_slow in ((RiggedMachines(2), True), (House(), False), ([0.2, 0.8], False)):
        game = new_game(world, ["thompson"], rounds=1000, seed=1, mode="practice")
        (path := tmp_path / "game.bandit").write_bytes(game_bytes(SavedGame(game, 0)))
        assert is_slow_to_read(path) == is_slow
