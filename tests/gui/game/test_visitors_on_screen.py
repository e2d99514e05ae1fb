"""A world with visitors, as a person sees and hears it."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from bandit_engine import VisitorKind, VisitorMachines, new_game
from bandit_engine.play.presets import visitor_stories
from bandit_gui.game.machines.visitor_figures import draw_figure, kind_colour
from bandit_gui.play.rounds_table import rounds_table
from tests.gui.parts import colours, numbers, picture_of, widgets
from tests.gui.sight import see

NAMES = ["Early", "<b>Late"]
# Each kind is always paid by its own machine, and never by the other.
SURE = [VisitorKind(NAMES[0], 1, [1, 0]), VisitorKind(NAMES[1], 1, [0, 1])]


def play(launch, agents=(), mode="practice", rounds=12, kinds=SURE, batch=1):
    user = launch()
    world = VisitorMachines(kinds, batch=batch)
    user.play.controller.show_game(new_game(world, agents, rounds=rounds, seed=3, mode=mode))
    return user, user.game.env.visitors.tolist()


def pull(user, keys):
    user.press(*keys)
    user.play.controller.settle()


def texts(user, kind):
    return [word.text for word in picture_of(user, kind).words]


def test_the_visitor_and_the_records_change_only_as_the_reels_stop(launch):
    user, came = play(launch)
    turn = next(n for n in range(3, 11) if came[n] != came[n + 1])
    pull(user, "1" * turn)
    user.play.controller.pull(0)
    assert user.machines[0].spinning
    assert user.play.controller.spin.duration() <= 200  # Over before a second choice is made.
    [card] = widgets(user, "VisitorCard")
    assert card.accessibleName() == f"This visitor: {NAMES[came[turn]]}"

    user.play.controller.settle()
    served, waiting = came[turn : turn + 2]
    picture = see(card)
    top, foot = picture.word(NAMES[waiting]), picture.word(NAMES[served])
    assert picture.has(kind_colour(waiting))[: int(top.y)].sum() > 500
    assert not picture.has(kind_colour(served))[: int(top.y)].any()
    assert foot.y < picture.word(f"Machine 1: paid {1 - served}").y
    machine = see(user.machines[0])
    record = machine.word(user.machines[0].caption).box
    cabinet, caption = slice(int(record.top()) - 4), slice(int(record.top()), None)
    for kind, part, other in ((served, cabinet, caption), (waiting, caption, cabinet)):
        assert machine.has(kind_colour(kind))[part].any()
        assert not machine.has(kind_colour(kind))[other].any()
    count = came[: turn + 1].count(waiting)
    assert user.machines[0].state.captions()[1] == f"{count * (1 - waiting)} of {count}"
    assert f"with “{NAMES[waiting]}”" in user.machines[0].accessibleDescription()

    lane = picture_of(user, "Timeline")
    [timeline] = widgets(user, "Timeline")
    seen = [lane.colour_at(timeline.x_of(n + 0.5), lane.word("who").y) for n in range(turn + 2)]
    assert [colour.name().upper() for colour in seen[:-1]] == [*map(kind_colour, came[: turn + 1])]
    assert seen[-1].name().upper() == colours().card


def test_a_blind_agent_is_said_to_ignore_the_visitor_and_keeps_its_mixed_records(launch):
    user, came = play(launch, ["even_split", "linucb"], "watch")
    user.play.controller.seek(10)
    user.press("T")
    assert "ignores the visitor" in " ".join(texts(user, "VisitorCard"))
    assert [machine.state.pulls for machine in user.machines] == [5, 5]
    assert {machine.state.record_kind for machine in user.machines} == {None}
    blind = [text for text in texts(user, "Scoreboard") if "blind" in text]
    assert blind == ["Even split · blind"]
    assert "95%" not in user.play.machines_panel.legend.keys.accessibleName()
    chart = picture_of(user, "BeliefChart")
    best, other = chart.word("best for this visitor"), chart.word("gap 1.00 now")
    assert (best.x < other.x) == (came[10] == 0)
    assert not any("×" in word.text for word in chart.words)
    assert not widgets(user, "MeansView")
    user.press("F")
    assert "ignores" not in " ".join(texts(user, "VisitorCard"))
    assert sum(machine.state.pulls for machine in user.machines) == came[:10].count(came[10])


@pytest.mark.parametrize("key", "PI")
def test_a_teaching_tool_uncovers_the_beliefs_that_it_speaks_of(launch, key):
    user, _ = play(launch, ["linucb"], "watch")
    user.click("All visitors")
    user.press(key)
    assert not widgets(user, "KindTable")
    user.click("All visitors")
    assert widgets(user, "KindTable")


def test_a_duel_ends_on_who_was_best_for_whom_and_does_not_flatter_the_laziest(launch):
    user, came = play(launch, ["linucb"], "duel")
    paid = user.game.setup.order[0]  # The kind that the first machine pays.
    pull(user, "1" * 11)
    user.click("All visitors")
    assert not picture_of(user, "KindTable").has(colours().gold).any()
    user.click("All visitors")
    pull(user, "1")
    table = picture_of(user, "KindTable")
    won, lost = came.count(paid), came.count(1 - paid)
    cell, row = table.word(f"{won} of {won}"), table.word(NAMES[paid])
    assert abs(cell.y - row.y) < 20 and abs(table.word(f"0 of {lost}").x - cell.x) < 2
    [card] = widgets(user, "KindTable")
    first = user.machines[0]
    assert abs(first.mapTo(card.parent(), first.rect().center()).x() - cell.x) < 3
    framed = table.has(colours().gold)[:, round(cell.x) + 60].nonzero()[0]
    row_height = abs(table.word(NAMES[1 - paid]).y - row.y)
    assert framed.min() < row.y < framed.max() < framed.min() + row_height
    assert (
        f"{NAMES[paid]}: machine 1, {won} of {won}; best: machine 1."
        in card.accessibleDescription()
    )
    assert [remark.text for remark in user.play.controller.remarks()] == [
        "You chose machine 1 for every visitor.",
        "You never tried machine 2, so you learnt nothing of it.",
    ]
    assert user.play.controller.duel_result().blind_guesses >= 1
    assert "cannot tell skill" in user.play.result.skill.text()
    assert numbers(user, "the machines")["visitor"] == (*NAMES, *NAMES)
    header, *rows = rounds_table(user.game)[:13]
    assert [row[header.index("visitor")] for row in rows] == [NAMES[kind] for kind in came]


def test_late_news_gives_no_payout_away_and_the_table_leaves_on_a_step_back(launch):
    user, came = play(launch, rounds=6, batch=3)
    pull(user, "111111")
    assert widgets(user, "KindTable")
    user.play.controller.seek(2)
    assert not widgets(user, "KindTable")
    assert "no news yet" in " ".join(texts(user, "VisitorCard"))
    assert user.machines[0].caption == ("no news yet" if came[2] in came[:2] else "not tried")


def test_the_last_visitor_of_a_game_is_shown_once_with_what_it_got(launch):
    user, came = play(launch, rounds=3)
    pull(user, "111")
    user.click("All visitors")  # The table that ends a game leaves the card no room.
    words = texts(user, "VisitorCard")
    assert words.count(NAMES[came[2]]) == 1 and f"Machine 1: paid {1 - came[2]}" in words


def test_the_name_of_the_visitor_before_wraps_and_is_not_cut(launch):
    kinds = [
        VisitorKind(f"Extremely early {who}", 1, [1, 0]) for who in ("undergraduate", "professor")
    ]
    user, _ = play(launch, kinds=kinds)
    pull(user, "1")
    words = " ".join(texts(user, "VisitorCard"))
    assert "Just before" in words and "…" not in words


def test_a_machine_that_met_only_others_is_not_called_untried(launch):
    user, came = play(launch)
    pull(user, "1" * came.index(1 - came[0]))
    assert [machine.caption for machine in user.machines] == ["none like this", "not tried"]


def test_a_long_name_takes_two_lines_of_a_tall_row(launch):
    kinds = [
        VisitorKind(f"An extremely early morning {who}", 1, [1, 0])
        for who in ("student", "teacher")
    ]
    user, _ = play(launch, kinds=kinds)
    user.click("All visitors")
    table = picture_of(user, "KindTable")
    assert table.word("student").y < table.word("teacher").y


def test_among_many_kinds_the_record_says_whom_it_pools_and_claims_no_interval(launch):
    ages = [VisitorKind(f"Age {age}", 1, [0.5, 0.5], [1, age]) for age in range(100)]
    user, came = play(launch, kinds=ages)
    words = " ".join(texts(user, "VisitorCard"))
    assert "kinds most like this one, of 100" in words and f"x = (1, {came[0]})" in words
    assert user.play.controller.snapshot.followed.belief.interval is None


@pytest.mark.parametrize("story", ["", "mushrooms"])
def test_two_dozen_kinds_differ_in_shape_with_no_colour_at_all(application, story):
    def outline(kind):
        image = QImage(50, 65, QImage.Format.Format_ARGB32)
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            draw_figure(painter, QRectF(0, 0, 50, 65), kind, story)
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).copy()
        return (pixels[:, 3] > 0).tobytes(), (pixels == (0xE4, 0xF6, 0xFF, 255)).all(1).tobytes()

    assert len({outline(kind) for kind in range(24)}) == 24


def test_a_story_of_visitors_brings_its_agents_its_picture_and_its_caveat(launch):
    user = launch()
    user.click("Watch")
    user.press("Ctrl+N")
    kinds = user.dialog.machines.kinds
    user.click_item(kinds, kinds.count() - 1)
    user.click("Start")
    assert user.game.setup.world == visitor_stories()[1].machines
    assert {"linucb", "thompson"} <= {policy.name for policy in user.game.setup.agents}
    assert "no guide to eating" in user.play.machines_panel.credit.text()
    assert "This mushroom" in texts(user, "VisitorCard")
    assert see(user.machines[0]).has("#C8975A").sum() > 300  # A basket's wicker.


LESSON = """
format = "bandit-arcade-lesson"
version = 3
title = "Visitors"

[[scenes]]
name = "door"
kind = "game"
mode = "practice"
visitor_story = "readers"
visitors = [
    { name = "Early", share = 1, means = [1, 0] },
    { name = "Late", share = 1, means = [0, 1] },
]
rounds = 12
seed = 3
pulls = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]

[[steps]]
title = "Who came"
scene = "door"
round = 10
show = ["kinds", "truth"]
text = "Met {kinds_met}, found {kinds_found}. Kind {visitor}: {kind_wins.1} of {kind_pulls.1}."
"""


def test_a_lesson_shows_the_table_and_quotes_the_visitors_figures(launch, tmp_path):
    (path := tmp_path / "visitors.toml").write_text(LESSON, "utf-8")
    user = launch()
    user.window.open_path(path)
    came = new_game(VisitorMachines(SURE), seed=3, mode="practice").env.visitors.tolist()
    kind, count = came[10], came[:10].count(came[10])
    assert f"{count * (1 - kind)} of {count}" in texts(user, "KindTable")
    told = f"Met 2, found 1. Kind {kind + 1}: {count * (1 - kind)} of {count}."
    assert told in user.all_words()


def test_copying_an_opponent_ties_and_the_rematch_keeps_the_visitors(launch):
    user, _ = play(launch, ["linucb", "even_split"], "duel")
    while user.game.can_pull:
        pull(user, str(user.game.players[1].choices[user.game.round] + 1))
    assert user.play.result.headline.text() == "A tie: You and LinUCB"
    rows = [word.text for word in see(user.play.result.ledger).words]
    assert {"You", "LinUCB (α = 1)", "Even split · blind"} <= set(rows)
    user.press("R")
    assert user.game.hidden and user.game.setup.world == VisitorMachines(SURE)
    assert widgets(user, "VisitorCard") and not widgets(user, "KindTable")


@pytest.mark.parametrize("batch", [1, 2])
def test_while_a_round_pays_the_visitor_before_keeps_their_own_machine(launch, batch):
    user, came = play(launch, ["exp3"], "watch", batch=batch)
    user.game.seek(12)
    choices = user.game.players[0].choices.tolist()
    played = next(n for n in range(2, 12, 2) if choices[n - 1] != choices[n])
    user.play.controller.seek(played)
    user.press("I")
    pull(user, ["Right", "Right"])
    before, now = choices[played - 1 : played + 1]
    assert user.play.controller.snapshot.followed.last_choice == now
    [card] = widgets(user, "VisitorCard")
    outcome = f"Machine {before + 1}: paid {int(before == came[played - 1])}"
    assert card.accessibleDescription().endswith(f"{NAMES[came[played - 1]]}. {outcome}")


def test_a_refused_tool_keeps_the_truth_and_the_agent_on_offer_sees_the_visitor(launch):
    user, _ = play(launch, ["linucb"], "watch")
    user.press("Shift+Up")
    assert "no single one to move" in user.all_words()
    assert user.play.controller.snapshot.truth is None
    user.press("A")
    user.click("Add")
    assert [agent.name for agent in user.game.setup.agents] == ["linucb", "linear_thompson"]


def test_narrow_machines_still_tell_their_wins_and_column_numbers_do_not_touch(launch):
    user, _ = play(launch, kinds=[VisitorKind("Only", 1, [1] * 14)])
    pull(user, "11")
    assert user.machines[0].width() < 62 and user.machines[0].caption == "2 of 2"
    world = VisitorMachines([VisitorKind(name, 1, [1] * 50) for name in "AB"])
    user.play.controller.show_game(new_game(world, mode="practice", seed=1))
    user.click("All visitors")
    assert texts(user, "KindTable") == [*map(str, range(5, 51, 5)), "A", "B"]


def test_a_record_is_shortened_before_it_loses_its_badge(launch):
    user, _ = play(launch, kinds=[VisitorKind("Only", 1, [1, 1])])
    pull(user, "11")
    machine, wordings = user.machines[0], set()
    for width in range(80, 140, 6):
        machine.resize(width, machine.height())
        picture = see(machine)
        assert picture.has(kind_colour(0))[int(picture.word(machine.caption).box.top()) :].any()
        wordings.add(machine.caption)
    assert wordings == {"2 of 2", "2 wins in 2 pulls"}
