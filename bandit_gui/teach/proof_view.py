"""The proof view: the UCB theorem's bookkeeping on the followed run."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_engine.base.wording import exact
from bandit_engine.play.snapshots import Snapshot
from bandit_engine.policies import UCB, Policy
from bandit_engine.proof import Proof, ProofView
from bandit_engine.rounds.agents import Agent
from bandit_engine.rounds.players import Player
from bandit_engine.world.world import World
from bandit_gui.forms.policy_form import slider_for
from bandit_gui.game.controller import Controller
from bandit_gui.game.slide_plan import Need
from bandit_gui.plots.export import ExportButton
from bandit_gui.plots.exportable import Exportable, exportable_widget
from bandit_gui.teach.panel import TeachingTool, ToolPanel
from bandit_gui.teach.proof_ledger import ProofLedger, TagKey, ledger_rows
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import design_area
from bandit_gui.widgets.fields import Complaint
from bandit_gui.widgets.formula import Formula
from bandit_gui.widgets.labels import FittedLabel
from bandit_gui.widgets.notice import clear_notice
from bandit_gui.widgets.reflow import ScrollingDown, Wrapping

_INEQUALITY = r"\text{pulls} \le \lfloor u \rfloor + 1 + \text{%ss}, \quad u = "


class ProofTool(TeachingTool):
    """The tool that adds the UCB proof's tags to the followed agent's snapshots."""

    needs = "The proof is about UCB. Add a UCB agent to follow it."
    shows_truth = True
    _proof: Proof | None = None

    def suits(self, policy: Policy | None) -> bool:
        return policy is not None and policy.theorem_alpha() is not None

    def obstacle(self, world: World) -> str:
        lost = world.lost_assumption
        return f"The proof does not hold here: {lost}." if lost else ""

    def view(self, snapshot: Snapshot, player: Player) -> Snapshot:
        assert isinstance(player, Agent)
        if self._proof is None or self._proof.agent is not player:
            self._proof = Proof(player)
        proof = self._proof.view(snapshot.round, snapshot.played)
        return replace(snapshot, followed=replace(snapshot.followed, proof=proof))

    def find_failure(self) -> None:
        """Seek to just before the next pull that a failed interval causes."""
        controller, proof = self._controller, self._proof
        start, end = controller.snapshot.round, controller.snapshot.last_round
        assert proof is not None

        def found(played: int) -> bool:
            index = proof.next_failure(start)
            if index is not None and index <= end:
                controller.seek(index)
            elif played == end:
                controller.seek(start)
                controller.tell(
                    "No failed interval causes a later pull in this game. Try a lower α."
                )
            else:
                return False
            return True

        if not found(controller.snapshot.played):
            controller.seek(end, found)


def _ending(proof: ProofView) -> str:
    return "The game is over" + (", and every ledger holds." if proof.holds else ".")


class ProofPanel(ToolPanel[ProofTool]):
    """The card of the proof view: a slider for α, the inequality and the ledger."""

    tool_kind = ProofTool
    name = "The proof view"

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.alpha = slider_for(UCB(), "alpha")
        self.alpha.edited.connect(self._replay_with_alpha)
        self.next_failure = Button(
            "Next failure",
            self._find_failure,
            "primary",
            "Jump to the next pull that a failed interval causes",
        )
        self.sentence = FittedLabel(13, lines=3)
        self.formula = Formula(200, 26, 15)
        self.key, self.ledger = TagKey(), ProofLedger()
        self.heading.insertWidget(1, ExportButton("the ledger", self.exportable))
        self._shown: Policy | None = None
        self.sentence.setSizePolicy(self.title.sizePolicy())
        self._scrolling = ScrollingDown(self.ledger)
        self.set_body(
            Wrapping(self.alpha, self.next_failure, shares=[1]),
            self.sentence,
            self.key,
            self.formula,
            self._scrolling,
        )

    def fit_slide(self) -> list[QWidget]:
        body = self.layout()
        assert body is not None
        self._scrolling.takeWidget()
        self._scrolling.hide()
        self.ledger.fills = True
        self.ledger.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        body.addWidget(self.ledger)
        self.ledger.show()
        return [*super().fit_slide(), self.alpha, self.next_failure]

    def slide_need(self) -> Need:
        return Need(190 + 40 * min(len(self.controller.snapshot.names) - 1, 5), beliefs=365)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.on_slide:
            self._give_way()

    def _give_way(self) -> None:
        """The words make room for the ledger, the least needed first."""
        spare = design_area(self).height() - self.ledger.least_height(design_area(self).width())
        self.formula.setVisible(spare >= 190)
        self.sentence.setVisible(spare >= 150)

    def exportable(self) -> Exportable:
        assert self.ledger.proof is not None
        return exportable_widget(
            "The proof's ledger", self.ledger, partial(ledger_rows, self.ledger.proof)
        )

    def show_tool(self, tool: ProofTool, snapshot: Snapshot) -> None:
        proof, policy = snapshot.followed.proof, snapshot.followed_standing.policy
        alpha = policy.theorem_alpha() if policy else None
        assert proof is not None and alpha is not None
        if policy != self._shown:
            self._shown = policy
            self.alpha.set_text(UCB.parameters()["alpha"].text(alpha))
        with_alpha = f" (α = {exact(alpha)})" if self.on_slide else ""  # Its field is out of sight.
        self.title.setText(f"The proof, on this run{with_alpha}")
        self.sentence.setText(proof.sentence or _ending(proof))
        factor = snapshot.payout.model.variance_tex(8)
        span = snapshot.payout.units.span
        gap = r"\Delta_i" if span == 1 else rf"(\Delta_i / «{exact(span)}»)"
        # Where payouts are called failures, that word cannot also stand for an interval's.
        failure = snapshot.setting.units.either("failure", "bad round")
        self.next_failure.setText(f"Next {failure}")
        self.formula.set_tex(rf"{_INEQUALITY % failure}{factor} \alpha \ln T / {gap}^2")
        self.key.show_proof(proof)
        self.ledger.show_proof(proof)
        if self.on_slide:
            self._give_way()
        self.say(proof.sentence)

    def _find_failure(self) -> None:
        if self.tool:
            clear_notice(self)
            self.tool.find_failure()

    def _replay_with_alpha(self) -> None:
        """The whole game is played again with this α, so that the theorem applies to it."""
        with suppress(Complaint):
            policy = UCB(alpha=self.alpha.value() or 0)
            if policy != self._shown:
                clear_notice(self)
                self._shown = policy
                self.controller.retune_followed(policy)
