import numpy as np

from tests.gui.arcade.playing import begin_match, pull


def test_escape_leaves_a_look_back_before_the_projector_view(launch):
    user = begin_match(launch)
    table, display = user.window.arcade.table, user.window.display
    pull(user, np.argmin, 50)
    user.press("F11")
    user.click(table.coach.links[0])
    assert user.window.arcade.review.heading.title.text() == "What you knew then"
    marked = [
        each.index
        for each in user.window.arcade.review.bank.machines
        if each.state.next_for_style is not None
    ]
    assert marked == [np.argmin(user.game.env.means_at(0))]
    user.press("Esc")
    assert table.ending.isVisible() and display.projecting
    user.press("Esc")
    assert not display.projecting
    user.click("Show all controls")
    user.click(user.play.result.coach.links[0])
    assert user.round_text != "Round 50 of 50"
    user.press("Esc")
    assert user.round_text == "Round 50 of 50"
