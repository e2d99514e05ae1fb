""" "Why this machine?" for an agent, and what to do next for a person."""

from dataclasses import replace

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from bandit_engine.base.wording import counted, figure, relation, rounded
from bandit_engine.knowledge.voice import Voice
from bandit_engine.play.snapshots import Snapshot, report_every
from bandit_engine.setups import Mode
from bandit_gui.game.controller import Controller
from bandit_gui.game.descriptions import score_figure
from bandit_gui.game.growing_label import GrowingHeading, GrowingLabel
from bandit_gui.game.hindsight import best_machine_sentence, total_decimals
from bandit_gui.game.house.rig_words import rig_guidance
from bandit_gui.game.house.words import rules
from bandit_gui.game.naming_views import naming_guidance
from bandit_gui.game.panel import Panel
from bandit_gui.game.slide_plan import Need, formula_height
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.canvas import design_area
from bandit_gui.widgets.dialogs import ask
from bandit_gui.widgets.formula import Formula
from bandit_gui.widgets.labels import TextStop
from bandit_gui.widgets.layouts import column, row
from bandit_gui.widgets.look import scaled


class WhyPanel(Panel):
    """The card that explains an agent's next pull, or tells a person what to do next."""

    grows = False

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.formula = Formula(200, 52, 19)
        self.sentence = GrowingLabel(14, lines=4)
        self.title = GrowingHeading(16, self.sentence)
        self.resign = Button("Resign", self._ask_to_resign, "chip", "End the duel here")
        self.resign.setCheckable(False)
        heading = row(self.title, self.resign)
        self.text = TextStop("Explanation")
        self.setLayout(row(self.text))
        self.text.setLayout(
            column(heading, self.formula, self.sentence, spacing=4, margins=self.MARGINS)
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def fit_lesson(self) -> None:
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    def fit_slide(self) -> list[QWidget]:
        self.sentence.steady = True
        self.formula.fit_slide()
        self.sentence.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        return [*super().fit_slide(), self.resign]

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.on_slide:
            self.formula.setFixedHeight(scaled(formula_height(design_area(self).width())))

    def slide_need(self) -> Need:
        return Need(200, in_column=250)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        seen = snapshot.followed
        if snapshot.naming and snapshot.naming.is_over:  # Also after a guess that came early.
            seen = replace(seen, explanation=None)
        if seen.explanation and seen.next_choice is not None:
            title = f"Why {Voice(snapshot.setting).name(seen.next_choice)} next?"
            sentence = seen.explanation.sentence
        else:
            title, sentence = _guidance(snapshot)
        self.title.setText(title)
        self.sentence.setText(sentence)
        self.sentence.topic = None if seen.explanation else title
        # The coach may need the room.
        is_over = snapshot.last_round == snapshot.rounds and not snapshot.naming
        self.sentence.set_lines(4 if seen.explanation or is_over else 7)
        self.formula.set_tex(seen.explanation.formula if seen.explanation else "")
        self.formula.setVisible(seen.explanation is not None)
        self.resign.setVisible(snapshot.hidden and not (snapshot.resigned or snapshot.naming))
        self.resign.setEnabled(snapshot.round > 0)  # Until then, leaving costs nothing.

    def _ask_to_resign(self) -> None:
        question = "Resign this duel? Unless it is a class challenge, you then see the truth."
        ask(self, question, "Resign", self.controller.resign)


def _guidance(snapshot: Snapshot) -> tuple[str, str]:
    if snapshot.rigging:
        return rig_guidance(snapshot, snapshot.rigging)
    count, words = len(snapshot.names), snapshot.setting.words
    machine, pull, to_pull = words.machine, words.pull, words.to_pull
    either = snapshot.setting.units.either
    keys = "press 1 or 2" if count == 2 else f"press 1 to {min(count, 9)}"
    if count > 9:
        keys += f", or 0 for {machine} 10"
    how = f"Click a {machine} to {to_pull} it, or {keys}."
    if (batch := snapshot.setting.batch) > 1:
        due = min((snapshot.round // batch + 1) * batch, snapshot.rounds)
        how += f" The next report comes after {words.round} {due:,}."
    if snapshot.naming:
        return naming_guidance(snapshot, snapshot.naming, how)
    your_move = "Your decision" if words.sober else "Your move"
    if snapshot.hidden and snapshot.resigned:
        return "You resigned", (
            "The machines stay hidden, since the rest of the class plays them too.\n\n"
            "To hand this game in, choose Class in the menu, then “Save my result…”."
        )
    if snapshot.guesses and snapshot.can_pull and snapshot.round == snapshot.last_round:
        return your_move, f"{how} {rules(snapshot)}"
    if snapshot.hidden:
        aim = either("Win the most", "Aim for the lowest cost")
        same = "is dealt the same payouts"
        if words.names_outcomes:
            aim = f"Aim for the {either('most', 'fewest')} {words.win}s"
            same = "meets the same outcomes"
        if snapshot.visit:
            aim = f"The best depends on the {words.visitor}. {aim}"
            same = f"meets the same {words.visitor}s"
        known = f"The {machine}s are hidden and shuffled"
        if snapshot.has_uniform_prior:  # A grade is fair only to someone who was told this.
            known = f"Each {machine}'s chance was drawn at random from 0 to 1"
        return your_move, (
            f"{how} {aim} in {counted(snapshot.rounds, pull)}.\n\n"
            f"{known}, and everyone {same}. "
            f"You hear your opponents' totals every {report_every(snapshot.rounds)} {words.round}s."
        )
    if snapshot.round == snapshot.rounds:
        return f"The {'trial' if words.story == 'trial' else 'game'} is over", _summary(snapshot)
    if snapshot.round < snapshot.last_round:
        chosen = snapshot.followed.choices[snapshot.round : snapshot.round + 1] + 1
        choice = "choice" if words.story else "pull"
        past = f"The next {choice} was {machine} {chosen[0]}. " if len(chosen) else ""
        if snapshot.mode is Mode.DUEL:
            return "The duel, replayed", f"{past}Pick an opponent below to see its reasons."
        return "Looking back", (
            f"{past}Step forward to see it again, or {to_pull} a different {machine} to replace "
            "what came after. Undo brings it back."
        )
    if snapshot.mode is Mode.DUEL:
        return "Resigned here", _summary(snapshot)
    if snapshot.regret_in_hindsight:
        return your_move, (
            f"{how} Each {words.round} plays the next row of the data. "
            f"Can you match the best single {machine}?\n\n"
            f"Practice is open-book: your regret, how far you trail that {machine} so far, "
            "gives hints. For a blind game, try a duel."
        )
    rate = either("Each pays at its own unknown rate", "Each has its own unknown average cost")
    if words.names_outcomes:
        rate = f"Each has its own unknown rate of {words.win}s"
    rate += ", which may change." if snapshot.means_move else "."
    quest = "Can you find the best?"
    if snapshot.visit:
        rate, quest = f"The best depends on the {words.visitor}.", "Can you find it for each kind?"
    return your_move, (
        f"{how} {rate} {quest}\n\n"
        f"Practice is open-book: your regret, what you lose by not "
        f"{'choosing' if words.story else 'pulling'} the best {machine}, "
        "gives the gaps away. For a blind game, try a duel."
    )


def _summary(snapshot: Snapshot) -> str:
    reckoning = _against_hindsight if snapshot.regret_in_hindsight else _regret_and_luck
    caveat = " The house would have answered other pulls differently." if snapshot.guesses else ""
    return reckoning(snapshot) + caveat


def _against_hindsight(snapshot: Snapshot) -> str:
    standing, setting, payout = snapshot.followed_standing, snapshot.setting, snapshot.payout
    score, won, units = standing.score, standing.winnings, setting.units
    assert score is not None and score.best_machines is not None
    if not snapshot.round:
        return "No choice was made, so there is no regret."
    best, places = won + units.merit(score.regret), total_decimals(payout)
    opening = best_machine_sentence(
        setting, payout, score.best_machines(), figure(best, places), snapshot.round
    )
    got = "had" if setting.words.names_outcomes else units.either("won", "had")
    worked = units.merit(rounded(best, places) - rounded(won, places))
    about = "" if relation(worked, score.regret, places) == "=" else "about "
    ahead = rounded(score.regret, places) < 0
    return (
        f"{opening} {standing.short_label} {got} {figure(won, places)}, so the regret is "
        f"{about}{figure(score.regret, places)}{': switching did better' if ahead else ''}."
    )


def _regret_and_luck(snapshot: Snapshot) -> str:
    standing = snapshot.followed_standing
    words, units = snapshot.setting.words, snapshot.setting.units
    score, won = standing.score, standing.winnings
    assert score is not None and score.luck is not None
    best, total, cost, luck = (
        score_figure(snapshot, value)
        for value in (won + units.merit(score.realised_regret), won, score.regret, abs(score.luck))
    )
    if snapshot.setting.binary:
        total = figure(won, 0)
    brings, got = f"{words.pay}s {snapshot.payout.with_unit(best)}", units.either("won", "had")
    if words.names_outcomes:
        brings, got = f"has {best} {words.win}s", "had"
    effect = units.either("took", "added") if score.luck < 0 else units.either("added", "saved")
    which = f"each {words.round}'s" if snapshot.means_move else "the"
    paid = "outcomes" if words.names_outcomes else "payouts"
    return (
        f"In {counted(snapshot.round, words.round)} {which} best {words.machine} {brings} on "
        f"average. {standing.short_label} {got} {total}: regret {units.either('took', 'added')} "
        f"{cost}, and {words.luck} in the {paid} {effect} {luck}. Regret goes by the truth, not by "
        f"what was seen, so it holds {words.luck} too."
    )
