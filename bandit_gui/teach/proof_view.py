"""The proof view: the UCB theorem's bookkeeping on the followed run."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies import UCB
from bandit_engine.proof import Proof, ProofView
from bandit_engine.rounds.players import Agent, Player
from bandit_gui.forms.policy_form import slider_for
from bandit_gui.game.controller import Controller
from bandit_gui.game.tool import Tool
from bandit_gui.plots.export import ExportButton
from bandit_gui.plots.exportable import Exportable, exportable_widget
from bandit_gui.teach.panel import ToolPanel
from bandit_gui.teach.proof_ledger import ProofLedger, TagKey, ledger_rows
from bandit_gui.widgets.controls import Button, FittedLabel, row, scrolling
from bandit_gui.widgets.fields import Complaint
from bandit_gui.widgets.formula import Formula
from bandit_gui.widgets.notice import clear_notice

_INEQUALITY = r"\text{pulls} \le \lfloor u \rfloor + 1 + \text{failures}, \quad u = "
_THRESHOLDS = {True: r"2 \alpha \ln T / \Delta_i^2", False: r"8 \sigma^2 \alpha \ln T / \Delta_i^2"}


class ProofTool(Tool):
    needs = "The proof is about UCB. Add a UCB agent to follow it."
    shows_truth = True

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._proof: Proof | None = None

    def suits(self, player: Player) -> bool:
        return isinstance(player.policy, UCB)

    def view(self, snapshot: Snapshot) -> Snapshot:
        proof = self._followed().view(snapshot.round, snapshot.played)
        return replace(snapshot, followed=replace(snapshot.followed, proof=proof))

    def find_failure(self) -> None:
        """Stop just before that pull, where the failed interval is on screen."""
        controller, proof = self._controller, self._followed()
        start, end = controller.game.round, controller.game.last_round

        def found() -> bool:
            index = proof.next_failure(start)
            if index is not None and index <= end:
                controller.seek(index)
            elif controller.game.played == end:
                controller.seek(start)
                controller.tell(
                    "No failed interval causes a later pull in this game. Try a lower α."
                )
            else:
                return False
            return True

        if not found():
            controller.seek(end, found)

    def _followed(self) -> Proof:
        agent = self._controller.game.players[self._controller.followed]
        assert isinstance(agent, Agent)
        if self._proof is None or self._proof.agent is not agent:
            self._proof = Proof(agent)
        return self._proof


def _ending(proof: ProofView) -> str:
    return "The game is over" + (", and every ledger holds." if proof.holds else ".")


class ProofPanel(ToolPanel[ProofTool]):
    tool_kind = ProofTool
    name = "The proof view"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.alpha = slider_for(UCB(), "alpha")
        self.alpha.edited.connect(self._replay_with_alpha)
        self.next_failure = Button(
            "Next failure", self._find_failure, "primary", "Jump to where LB or UB next fails"
        )
        self.sentence = FittedLabel(13, lines=3)
        self.formula = Formula(200, 26, 15)
        self.ledger = ProofLedger()
        self.heading.insertWidget(1, ExportButton("the ledger", self.exportable))
        self._shown: Player | None = None
        self._made: Player | None = None
        self.sentence.setSizePolicy(self.title.sizePolicy())
        self.set_body(
            row(self.alpha, self.next_failure),
            self.sentence,
            TagKey(),
            self.formula,
            scrolling(self.ledger),
        )

    def exportable(self) -> Exportable:
        assert self.ledger.proof is not None
        return exportable_widget(
            "The proof's ledger", self.ledger, partial(ledger_rows, self.ledger.proof)
        )

    def show_tool(self, tool: ProofTool, snapshot: Snapshot) -> None:
        proof, player = (
            snapshot.followed.proof,
            self.controller.game.players[snapshot.followed.player],
        )
        assert proof is not None and isinstance(player.policy, UCB)
        if player is not self._shown:
            self._shown = player
            self.alpha.set_text(UCB.parameters()["alpha"].text(player.policy.alpha))
        self.title.setText("The proof, on this run")
        self.sentence.setText(proof.sentence or _ending(proof))
        self.formula.set_tex(_INEQUALITY + _THRESHOLDS[snapshot.payout.bounded])
        self.ledger.show_proof(proof)
        self.say(proof.sentence)

    def _find_failure(self) -> None:
        if self.tool:
            clear_notice(self)
            self.tool.find_failure()

    def _replay_with_alpha(self) -> None:
        """The whole game is played again with this α, so that the theorem applies to it."""
        controller, game = self.controller, self.controller.game
        with suppress(Complaint):
            policy = UCB(alpha=self.alpha.value() or 0)
            old = game.players[controller.followed]
            if policy != old.policy:
                clear_notice(self)
                dragging = old is self._made
                self._shown = self._made = Agent(game.deck, policy, game.free_twin_number(policy))
                controller.change(partial(game.substitute, controller.followed, self._made))
                if dragging:  # One Undo takes the whole drag back.
                    controller.undoable.pop()
