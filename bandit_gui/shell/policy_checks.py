"""Opens Check my policy from wherever it is asked for, and shows a check's round in Play."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject

from bandit_engine.base.wording import listed
from bandit_engine.checking.rules import checkable
from bandit_engine.checking.verdicts import Check
from bandit_engine.play.game import Game
from bandit_engine.policies import Policy
from bandit_engine.setups import Mode, Setup
from bandit_engine.what_if import take_over
from bandit_gui.checking.dialog import CheckDialog
from bandit_gui.play.screen import PlayScreen
from bandit_gui.services.background import Background
from bandit_gui.services.own_policies import OwnPolicies, is_waiting
from bandit_gui.widgets.notice import Notice, clear_notice, tell

_BACK = "Back to the check"


class ChecksWindow(Protocol):
    """What the checks need of the main window."""

    play: PlayScreen
    background: Background
    own_policies: OwnPolicies

    def show_screen(self, name: str) -> None: ...
    def pause(self) -> None: ...


class PolicyChecks(QObject):
    """Holds the one CheckDialog, which steps aside while its round is in Play."""

    def __init__(self, window: ChecksWindow) -> None:
        super().__init__(window.play)
        self._window, self._play = window, window.play
        self.dialog: CheckDialog | None = None
        self._way_back = Notice("")

    def open(self, path: Path | None = None, rule: Policy | str | None = None) -> None:
        """By default, on the last file used. One that has not run yet waits for a click."""
        self._window.pause()
        policies = self._window.own_policies
        dialog = self.dialog = self.dialog or self._new_dialog()
        if rule:
            dialog.set_rule(rule := checkable(rule))
        if (path or rule or not dialog.path) and (path := path or dialog.path or policies.last):
            dialog.offer(path)
            known, before = policies.policies.get(path), policies.rule_for(path)
            is_other_work = isinstance(rule, Policy) and before and before.name != rule.name
            if known and not is_waiting(known) and not is_other_work:
                dialog.check()
        self._bring_back()

    def show_round(self, check: Check, offer: str, go_back: Callable[[], object]) -> None:
        """Open in Play the game that shows the difference, with a button that leads back."""
        assert check.difference is not None
        game, title = check.difference.game, f"Check against {check.rule.label}"
        world, agents = game.world, (check.policy,)
        setup = Setup(Mode.WATCH, world, agents, game.rounds, game.seed, title=title, run=game.run)
        show = partial(self._show_game, check, Notice("", offer, go_back, stays=True))
        controller = self._play.controller
        controller.leave_duel(partial(controller.own_agents.prepare, setup, show))

    def _new_dialog(self) -> CheckDialog:
        dialog = CheckDialog(self._play, self._window.background, self._window.own_policies)
        dialog.round_asked.connect(self._show_own_round)
        dialog.checked.connect(self._tell_if_aside)
        dialog.finished.connect(self._forget_dialog)
        return dialog

    def _show_own_round(self, check: Check) -> None:
        self._window.own_policies.adopt(check.policy)  # So that Play follows its saves.
        self.show_round(check, _BACK, self.open)

    def _forget_dialog(self) -> None:
        self.dialog = None

    def _bring_back(self) -> None:
        assert self.dialog is not None
        clear_notice(self._play, self._way_back)
        self.dialog.show()
        self.dialog.raise_()
        self.dialog.activateWindow()

    def _tell_if_aside(self, check: Check) -> None:
        if self.dialog and self.dialog.isHidden():
            self._tell(Notice(f"{check.headline}.", _BACK, self.open, stays=True))

    def _tell(self, way_back: Notice) -> None:
        self._way_back = way_back
        tell(self._play, way_back)

    def _show_game(self, check: Check, back: Notice, game: Game) -> None:
        found = check.difference
        assert found is not None
        if game.setup.agents != (check.policy,):  # It failed, and a box says why.
            return
        t, name = found.round, check.policy.label
        game.seek(t)
        text = f"In round {t:,}, next, {name} pulls machine {game.players[0].choices[t - 1] + 1}."
        if not _repeats(game, check):
            text = f"{name} played this game differently this time. Does it use a clock or a file?"
        elif check.rule.can_take_over:
            take_over(game, 0, t, check.rule)
            text += f" {check.rule.label} was given the same pulls: click its row for its numbers."
        else:
            wanted = listed((str(machine + 1) for machine in found.expected), "or")
            text += f" After the same pulls, {check.rule.label} pulls machine {wanted}."
        if self.dialog:
            self.dialog.hide()  # It would cover the game.
        self._play.controller.show_game(game, t - 1)
        self._window.show_screen("play")
        self._tell(replace(back, text=text))


def _repeats(game: Game, check: Check) -> bool:
    """Whether the policy came to that round with the same pulls, and made the same choice."""
    found = check.difference
    assert found is not None
    *earlier, choice = game.players[0].choices[: found.round].tolist()
    pulls = tuple(map(earlier.count, range(len(found.game.means))))
    return (pulls, choice) == (found.seen[0].numbers, found.chosen)
