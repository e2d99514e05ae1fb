"""The glossary on hover and on focus, and the strip that notices have to themselves."""

import re
import tomllib
import unicodedata

import pytest
from PySide6.QtCore import QEvent, QPoint, QRect, QTimer
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QLineEdit, QToolTip, QWidget

from bandit_engine.arcade.ladder import RUNGS
from bandit_engine.lab.experiments import Experiment
from bandit_engine.lessons import built_in_lessons
from bandit_engine.lessons.markup import parse_passage
from bandit_engine.play.game import Game
from bandit_engine.policies import POLICIES
from bandit_engine.setups import Mode, Setup
from bandit_engine.world.machines import Machines
from bandit_gui.arcade.verdict import real_name
from bandit_gui.shell.help_in_place import HelpInPlace, terms_of
from bandit_gui.widgets.buttons import SegmentedControl
from bandit_gui.widgets.glossary import meanings, terms_in, terms_in_formula
from bandit_gui.widgets.look import look
from bandit_gui.widgets.notice import Notice, tell
from tests.gui import parts, tour
from tests.gui.learner import Learner
from tests.gui.sight import see, words_written
from tests.tours import toured

# What a beginner lacks. Any Greek letter, and any word in capitals, counts too.
JARGON = re.compile(
    r"(?i:\b(?:regret|luck|seed|posterior|prior|bernoulli|gaussian|beta|hoeffding|wilson|bias|power"
    r"|drift|batch|interval|quantile|percentile|standard error|std\. error|variance|bonus|bound"
    r"|realised|policy|agent|exploits|explores|sweep|spread|thompson|greedy|bayes\S*|z-test"
    r"|horizon|histogram|logarithm|divergence|distribution|peeking|optimism|discounting|lai)\b)"
    r"|[\u0391-\u03c9]|\b[A-Z]{2,}\b"
)
EVERYDAY = {"CSV", "PNG", "SVG", "PDF", "GIF", "OK", "UK", "ECMO"}  # Its lesson explains the last.
ARITHMETIC = {"frac", "sqrt", "left", "right", "le", "ge", "approx", "pm", "times", "cdot", "dots"}
ARITHMETIC |= {"to", "quad", "hat", "rfloor", "begin", "end"}
SIGNS = {"alpha": "α", "gamma": "γ", "delta": "δ", "Delta": "Δ", "varepsilon": "ε", "theta": "θ"}
SIGNS |= {"mu": "μ", "sum": "Σ", "infty": "∞", "sim": "~", "lfloor": "⌊", "mathbb": "E"}
SIGNS |= {"top": "ᵀ", "eta": "η"}
SYMBOL_OF = {"radius": "c", "threshold": "u", "μ̂": "μ", "a, b": "ab", "⌊ ⌋": "⌊"}
SYMBOL_OF |= {"exp": ["exp", "e"], "θ̂": "θ"}


def hover(widget, point=None):
    """The tooltip that a pointer resting there brings up."""
    point, window = point or widget.rect().center(), widget.window()
    QTest.mouseMove(window.windowHandle(), widget.mapTo(window, point + QPoint(0, 1)))
    QTest.mouseMove(window.windowHandle(), widget.mapTo(window, point))
    under, place = window.childAt(widget.mapTo(window, point)), widget.mapToGlobal(point)
    QToolTip.showText(place, "nothing")
    QApplication.sendEvent(
        under, QHelpEvent(QEvent.Type.ToolTip, under.mapFromGlobal(place), place)
    )
    return QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()


def at(widget, word):
    return see(widget).word(word).box.center().toPoint()


def unexplained(user):
    with words_written() as painted:
        user.front.grab()
    lines = [*user.all_words(user.front).splitlines(), *(word.text for word in painted)]
    for box in user.front.findChildren(QComboBox):
        lines += map(box.itemText, range(box.count()))
    assert len(lines) > 10
    return without_entry(lines)


def without_entry(lines):
    found = {word for line in lines for word in JARGON.findall(line)} - EVERYDAY
    whole = " ".join(term for line in lines for term in terms_in(line))
    return {word for word in found if not terms_in(word) and word not in whole}


def test_every_term_on_the_screens_has_an_entry(launch):
    user = launch("--mode watch --means 0.2 0.7 --policy ucb --policy thompson --policy greedy")
    for keys in (["Right"] * 3 + ["T"], ["F"], ["F"], ["F", "B"], ["I"], ["Ctrl+N"], ["Esc", "A"]):
        user.press(*keys)
        assert unexplained(user) == set(), keys
    user.press("Esc", "Ctrl+2")
    assert unexplained(user) == set()
    lab = user.window.lab
    parts.open_in_lab(user, Experiment(Machines([0.2, 0.8]), ("ucb", "even_split"), 30, 8))
    user.wait_until(lambda: lab.plot.runner.done)
    views = [each for each in lab.findChildren(SegmentedControl) if each.isVisible()]
    assert views
    for button in (button for each in views for button in each.buttons):
        user.click(button)
        assert unexplained(user) == set(), button.text()
    user.press("Ctrl+4")
    assert unexplained(user) == set()


def test_every_term_in_the_arcade_has_an_entry(launch):
    user = launch(None)
    for keys in ("12" * 10, ["Ctrl+K"], ["Return", *"12345" * 10], ["H"]):
        user.press(*keys)
        assert unexplained(user) == set(), keys
    user.press("Ctrl+K")
    for rung, row in zip(RUNGS, user.window.arcade.ladder.rows, strict=True):
        [name] = [each for each in row.findChildren(QLabel) if each.text() == real_name(rung)]
        assert hover(name) != "nothing", rung.real_name


@pytest.mark.tour
def test_every_term_on_each_kind_of_lesson_step_has_an_entry(launch):
    user = launch()
    for place in tour.learn(user):
        assert unexplained(user) == set(), place


@pytest.mark.parametrize("name", built_in_lessons())
def test_every_term_and_symbol_in_a_lessons_text_has_an_entry(name):
    source = "\n".join(texts_in(tomllib.loads(built_in_lessons()[name].read_text("utf-8"))))
    assert not without_entry(re.sub(r"\$+[^$]+\$+|\{.*?\}", "", source).splitlines())
    for tex in re.findall(r"\$+([^$]+)\$+", source):
        assert not symbols_without_entry(tex), tex


def texts_in(value):
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return [text for part in parts for text in texts_in(part)]
    return [value] if isinstance(value, str) and " " in value else []


def symbols_without_entry(tex):
    """Letters that are not subscripts, and signs from beyond school arithmetic."""
    terms = terms_in_formula(tex)
    named = {each for term in terms for each in SYMBOL_OF.get(term, [term.partition("_")[0]])}
    bare = re.sub(r"\\text\{.*?\}|_\{.*?\}|_\w", " ", tex)
    signs = {SIGNS.get(name, name) for name in re.findall(r"\\([A-Za-z]+)", bare)} - ARITHMETIC
    letters = set(re.findall(r"(?<![\\A-Za-z])[A-Za-z](?![A-Za-z])", bare))
    return (signs | letters) - named


def test_a_lesson_explains_the_paragraph_or_the_formula_under_the_pointer(launch):
    learner = Learner(launch("--lesson regret"))
    prose = learner.page.prose
    learner.page.refresh = lambda: None  # It would put the step's own text back.
    prose.show_passage(parse_passage("A seed.\n\nA prior.\n\n$$R_T$$"))
    learner.settle()
    height = prose.text_layout.height * look().zoom
    assert hover(prose, QPoint(20, 8)) == f"seed: {meanings()['seed']}"
    assert hover(prose, QPoint(prose.width() // 2, int(height) - 12)).startswith("RT: The regret")


@pytest.mark.parametrize("kind", POLICIES.values(), ids=POLICIES)
def test_every_policy_and_each_symbol_of_its_formulas_has_an_entry(kind):
    assert terms_in(kind.title) == [kind.title]
    game = Game(Setup(Mode.WATCH, Machines([0.3, 0.6]), (kind(),), 12, 1))
    game.seek(8)
    seen = game.snapshot(0).followed
    tex = f"{seen.belief.formula} {seen.explanation.formula}"
    explained = terms_in_formula(tex)
    for name in re.findall(r"\\(?:var)?([A-Za-z]+)", tex):
        case = "CAPITAL" if name.istitle() else "SMALL"
        try:
            letter = unicodedata.lookup(f"GREEK {case} LETTER {name.upper()}")
        except KeyError:
            continue
        assert letter.replace("π", "P") in "".join(explained), (letter, tex)
    for symbol in re.findall(r"\b[A-Za-z]_i", tex):
        assert terms_in_formula(symbol), symbol
    for parameter in kind.parameters().values():
        assert parameter.symbol.isascii() or terms_in(parameter.symbol)


def test_terms_are_whole_words_and_the_longest_wins():
    assert terms_in("Realised regret of KL-UCB, seeds, 2σ²") == [
        "realised regret",
        "KL-UCB",
        "seed",
        "σ",
    ]
    assert terms_in("powerful lucky seedling, a T t") == []
    assert terms_in("Δ") == ["Δ"] and terms_in("μ̂") == ["μ̂"]
    assert terms_in_formula(r"\hat{\mu}_i + \sqrt{\frac{\alpha \ln t}{2 T_i}}") == [
        *("μ̂", "α", "ln", "t", "T_i")
    ]


def test_labels_and_painted_words_are_explained_on_hover(launch):
    user = launch("--mode watch --policy ucb")
    user.press("Right")
    assert hover(user.play.about) == f"seed: {meanings()['seed']}"
    [keys] = parts.widgets(user, "_Keys")
    assert hover(keys, at(keys, "Hoeffding")).startswith("Hoeffding: An inequality")
    assert hover(keys, at(keys, "average")) == "nothing"
    assert "Ti: How many times" in hover(user.play.why.formula)
    assert hover(user.play.regret.view, QPoint(4, 40)).startswith("regret: The sum of")
    both = hover(user.play.regret.log_time)
    assert both.startswith("Rounds on a logarithmic axis") and "1, 10, 100" in both
    user.press("Ctrl+N")
    assert "same payouts again" in hover(user.find("Seed", QLineEdit))


def test_a_tables_headings_are_explained_one_by_one(launch):
    user = launch("--mode duel --means 0 1 --rounds 2")
    user.press("1", "1")
    headings = user.play.result.ledger.headings
    assert hover(headings, at(headings, "Total luck")).startswith("total luck: ")
    assert hover(headings, at(headings, "Won")) == "nothing"


def test_focus_describes_a_control_and_then_shows_its_terms(launch):
    user = launch()
    user.press("Ctrl+N")
    seed = user.find("Seed", QLineEdit)
    while not seed.hasFocus():
        user.press("Tab")
    assert "same payouts again" in seed.accessibleDescription()
    user.window.findChild(HelpInPlace).findChild(QTimer).timeout.emit()
    assert "same payouts again" in QToolTip.text()
    user.press("Tab")
    assert seed.accessibleDescription() == ""


def test_a_machines_name_is_no_term(launch):
    user = launch("--mode watch --means 0.1 0.9 --names Power 'Seed mix' --policy greedy")
    user.press("Right", "Right")
    assert re.search("Power|Seed mix", user.play.why.title.text())
    widgets = [each for each in user.window.findChildren(QWidget) if each is not user.play.about]
    assert not {"power", "seed"} & {term for each in widgets for term in terms_of(each)}
    assert terms_of(user.play.about) == ["seed"]


def test_the_menu_has_the_whole_glossary_with_this_screens_terms_first(launch):
    user = launch("--mode watch --policy ucb")
    user.command("Glossary")
    here, rest = user.dialog.text.toPlainText().split("All terms")
    assert "α: " in here and "drift: " not in here
    assert all(meaning in rest for meaning in meanings().values())
    user.type("Find", "EPSILON")
    assert user.dialog.text.toPlainText().splitlines() == ["Found", f"ε: {meanings()['ε']}"]


@pytest.mark.parametrize("screen", toured(["Ctrl+1", "Ctrl+2", "Ctrl+3"]))
def test_a_notice_covers_nothing_and_moves_nothing(launch, screen):
    user = launch(size=(1280, 800))
    user.press(screen)
    window = user.window

    def places():
        QApplication.processEvents()
        cards = [w for w in window.current.findChildren(QWidget) if not w.children()]
        shown = [(card, card.visibleRegion().boundingRect()) for card in cards if card.isVisible()]
        return [QRect(card.mapTo(window, box.topLeft()), box.size()) for card, box in shown]

    before = places()
    for text in ("Saved.", "The game that you played is kept, at round 1 of 100. " * 5):
        tell(window, Notice(text, "Bring it back"))
        assert before and places() == before
        bar, message = window.notices.geometry(), window.notices.message
        assert window.rect().contains(bar) and not any(map(bar.intersects, before))
        assert message.heightForWidth(message.width()) <= message.height()
