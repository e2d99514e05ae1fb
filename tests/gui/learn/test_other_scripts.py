from bandit_engine.lessons.markup import parse_passage
from bandit_gui.learn.formula_queue import FormulaQueue


def test_words_that_the_formulas_typeface_lacks_stay_plain_text(application, qtbot):
    passage = parse_passage(r"$\text{均值} = \mu$ and $\text{mean} = \mu$")
    assert passage.plain == "均值 = μ and mean = μ"
    queue = FormulaQueue(None)
    queue.want(passage.formulas)
    qtbot.waitUntil(lambda: not queue.busy, timeout=300_000)
    assert list(queue.ready) == [r"\text{mean} = \mu"]
