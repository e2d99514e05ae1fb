"""Seats students' policies in a game, once a worker has played their logs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from bandit_engine.game import Game
from bandit_engine.own_games import record_own
from bandit_engine.players import Agent, Recording
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.setups import Setup, usual_agents
from bandit_gui.background import Background
from bandit_gui.play.controller import Controller
from bandit_gui.widgets.dialogs import message_box
from bandit_gui.widgets.notice import Notice, tell


class OwnAgents:
    def __init__(self, screen: QWidget, controller: Controller, background: Background) -> None:
        self._screen, self._controller, self._background = screen, controller, background
        controller.opened.connect(self.cancel)

    def cancel(self) -> None:
        self._background.cancel(self)

    def prepare(self, setup: Setup, then: Callable[[Game], object]) -> None:
        """Call `then` with the game. A policy that fails is left out of it."""
        self.cancel()
        self._prepare_rest(setup, [], then)

    def add(self, policy: Policy) -> None:
        """Any policy. One of the same file name gives up its seat to the new version."""
        controller, game = self._controller, self._controller.game
        if not isinstance(policy, OwnPolicy):
            controller.try_change(partial(game.add_agent, policy))
        elif game.hidden:
            controller.tell(f"{policy} cannot join in the middle of a duel. Pick it in New game.")
        else:
            self._record(game.setup, policy, partial(self._seat, policy), lambda: None)

    def _seat(self, policy: OwnPolicy, log: Recording) -> None:
        controller, game = self._controller, self._controller.game
        labels = [player.policy and player.policy.label for player in game.players]
        if policy.label in labels:
            new = Agent(game.table, policy, script=log)
            controller.try_change(partial(game.substitute, labels.index(policy.label), new))
        else:
            controller.try_change(partial(game.add_agent, policy, log))

    def _prepare_rest(
        self, setup: Setup, logs: list[Recording | None], then: Callable[[Game], object]
    ) -> None:
        done = len(logs)
        if done == len(setup.agents):
            then(Game(setup, logs))
        elif isinstance(policy := setup.agents[done], OwnPolicy):
            others = setup.agents[:done] + setup.agents[done + 1 :] or usual_agents(setup.mode)
            self._record(
                setup,
                policy,
                lambda log: self._prepare_rest(setup, [*logs, log], then),
                lambda: self._prepare_rest(replace(setup, agents=others), logs, then),
            )
        else:
            self._prepare_rest(setup, [*logs, None], then)

    def _record(
        self,
        setup: Setup,
        policy: OwnPolicy,
        done: Callable[[Recording], object],
        failed: Callable[[], object],
    ) -> None:
        def fail(message: str) -> None:
            failed()
            message_box(self._screen, "Your policy", f"{message}\n\nThe game goes on.").open()

        tell(self._screen, Notice(f"Running {policy}…", "Stop", self.cancel))
        self._background.submit(self, partial(record_own, setup, policy), done, fail)
