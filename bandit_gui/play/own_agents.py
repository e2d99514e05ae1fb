"""Adds students' policies to a game, once a worker has played their logs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from bandit_engine.base.wording import listed
from bandit_engine.play.game import Game
from bandit_engine.play.own_agents import record_own
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy, is_own
from bandit_engine.rounds.players import Recording
from bandit_engine.setups import Setup, usual_agents
from bandit_gui.game.controller import Controller
from bandit_gui.services.background import Background
from bandit_gui.services.own_policies import CHECK, path_of, same_file
from bandit_gui.widgets.dialogs import code_box
from bandit_gui.widgets.notice import Notice, suggest, tell
from bandit_gui.widgets.progress_notice import ProgressNotice


@dataclass(eq=False)
class _Run:
    policy: OwnPolicy
    rounds: int


class OwnAgents:
    """Runs users' own policies in a worker, and puts their recorded play into the game."""

    def __init__(self, screen: QWidget, controller: Controller, background: Background) -> None:
        self._screen, self._controller, self._background = screen, controller, background
        self._running: list[_Run] = []
        self._progress = ProgressNotice(screen)
        self._failed: set[Path | None] = set()  # They join once they are mended.
        self._boxes: dict[QMessageBox, Path | None] = {}
        controller.opened.connect(self.cancel)
        controller.opened.connect(self._forget_failures)

    def cancel(self) -> None:
        for run in list(self._running):
            self._end(run)

    def prepare(self, setup: Setup, then: Callable[[Game], object]) -> None:
        """Call `then` with the game. A policy that fails is left out of it."""
        self.cancel()
        self._prepare_rest(setup, [], then)

    def add(self, policy: Policy, *, quietly: bool = False) -> None:
        """Add any policy to the game. An own policy replaces its earlier version.

        `quietly` tells of a mistake in a notice, since a box would take the focus from an editor.
        """
        controller = self._controller
        if not is_own(policy) or controller.snapshot.rigging:  # The house's game says why not.
            controller.add_agent(policy)
        elif (setup := controller.known_setup) is None:
            text = f"{policy.label} cannot join in the middle of a duel. Pick it in New game."
            controller.tell(controller.why_hidden(text))
        else:
            # A slow old version would finish last, and take the place back.
            for run in [run for run in self._running if same_file(run.policy, policy)]:
                self._end(run)
            for box in [box for box, path in self._boxes.items() if path == policy.path]:
                box.close()
            join = partial(self._join, setup, policy, quietly)
            self._record(setup, policy, join, lambda: None, quietly=quietly)

    def rename(self, policy: OwnPolicy) -> None:
        playing = any(same_file(agent, policy) for agent in self._controller.snapshot.agents)
        if playing and policy.source and self._controller.can_inspect():
            self.add(policy)

    def has_place_for(self, policy: Policy) -> bool:
        """Whether an earlier version of it plays, is on its way, or failed to join."""
        is_running = any(same_file(run.policy, policy) for run in self._running)
        return is_running or path_of(policy) in self._failed or self.player_of(policy) is not None

    def player_of(self, policy: Policy) -> int | None:
        """The index of the player that runs an earlier version of `policy`, if any."""
        standings = enumerate(self._controller.snapshot.standings)
        return next((player for player, each in standings if _yields_to(each.policy, policy)), None)

    def _join(self, setup: Setup, policy: OwnPolicy, quietly: bool, log: Recording) -> None:
        if quietly:
            tell(self._screen, Notice(f"Reloaded {policy.label}."))
        now = self._controller.known_setup
        if now is None or setup.world is not now.world:
            self.add(policy, quietly=quietly)  # A mean was moved while it played.
        elif (player := self.player_of(policy)) is None:
            self._controller.add_agent(policy, log)
            check = partial(self._controller.check_asked.emit, policy.path)
            text = "A score cannot tell whether the code is right."
            suggest(self._screen, Notice(text, CHECK, check, seconds=15))
        else:
            self._controller.replace_agent(player, policy, log)

    def _prepare_rest(
        self, setup: Setup, logs: list[Recording | None], then: Callable[[Game], object]
    ) -> None:
        done = len(logs)
        if done == len(setup.agents):
            then(Game(setup, logs))
        elif is_own(policy := setup.agents[done]):
            others = setup.agents[:done] + setup.agents[done + 1 :]
            others = others or usual_agents(setup.mode, setup.world)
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
        *,
        quietly: bool = False,
    ) -> None:
        def finish(log: Recording) -> None:
            self._end(run)
            self._failed.discard(policy.path)
            done(log)

        def fail(message: str) -> None:
            self._end(run)
            failed()
            self._failed.add(policy.path)
            summary, _, code = message.partition("\n")
            show = partial(self._show_mistake, policy, summary, code)
            if quietly:
                tell(
                    self._screen, Notice(summary, "Show the line" if code else "", show, stays=True)
                )
            else:
                show()

        self._running.append(run := _Run(policy, setup.rounds))
        self._progress.begin(self._progress_text, self.cancel)
        self._background.submit(run, partial(record_own, setup, policy), finish, fail)

    def _show_mistake(self, policy: OwnPolicy, summary: str, code: str) -> None:
        box = code_box(self._screen, "Your policy", f"{summary} The game goes on.", code)
        self._boxes[box] = policy.path
        box.finished.connect(lambda: self._boxes.pop(box, None))
        box.open()

    def _forget_failures(self) -> None:
        self._failed.clear()

    def _end(self, run: _Run) -> None:
        self._background.cancel(run)
        self._running.remove(run)
        if self._running:
            self._progress.refresh()
        else:
            self._progress.end()

    def _progress_text(self) -> str:
        names = listed([run.policy.label for run in self._running])
        made = sum(map(self._background.progress_of, self._running))
        total = sum(run.rounds for run in self._running)
        return f"Running {names}: {made:,} of {total:,} rounds…"


def _yields_to(playing: Policy | None, new: Policy) -> bool:
    if is_own(playing) and is_own(new) and playing.path is None:
        # A saved game knows only the name.
        return playing.label in (new.label, new.file_name)
    return same_file(playing, new)
