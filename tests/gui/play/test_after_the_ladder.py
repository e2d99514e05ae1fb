from bandit_engine.setups import Mode, usual_agents


def test_new_game_offers_the_usual_agents_after_a_match(launch):
    user = launch()
    user.press("Ctrl+K")
    user.click(user.window.arcade.ladder.suggested)
    opponents = user.game.setup.agents
    user.press("Ctrl+N")
    assert user.dialog.agents.value(None) == usual_agents(Mode.DUEL) != opponents
