"""Every lesson, played to its end through the real widgets."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit

from bandit_engine.lessons import built_in_lessons
from bandit_gui.learn.prose import Prose, TaskStatus
from tests.gui.learner import COURSE, OUTCOMES, Learner
from tests.tours import toured


def check_page(learner):
    """Every formula is typeset, and nothing is raw, clipped or nameless."""
    window = learner.user.window
    texts = learner.page.findChildren(Prose)
    learner.user.wait_until(
        lambda: all(p.text_layout.height <= p.height() for p in texts if p.isVisible())
    )
    for prose in texts:
        if prose.isVisible():
            document = prose.text_layout.document
            assert document.toHtml().count("<a href") == len(prose.passage.formulas)
            words = document.toPlainText()
            assert not set(words) & set("\\${}*^_")
            assert "…" not in words.replace("What if…", "")
            assert "\\" not in prose.text()
            assert document.idealWidth() <= prose.width()
    page = window.centralWidget()
    assert (page.horizontalScrollBar().maximum(), page.verticalScrollBar().maximum()) == (0, 0)
    for kind in (QAbstractButton, QAbstractSlider, QLineEdit):
        for control in learner.screen.findChildren(kind):
            if control.isVisible() and not control.inherits("QScrollBar"):
                assert control.accessibleName() or control.text()


def answer_wrongly_then_rightly(learner, right):
    box, explanations = learner.page.question, []
    if box.choices:
        wrong = [c.accessibleName() for c in box.choices if right not in c.accessibleName()]
    else:
        mistakes = [mistake.answer for mistake in box.question.mistakes]
        value = learner.view.stage.figures().value
        wrong = ["-7", *(str(value(m) if isinstance(m, str) else m) for m in mistakes)]
    for answer in wrong:
        learner.answer(answer)
        assert learner.feedback.startswith("Not quite. ") and len(learner.feedback) > 40
        assert not learner.view.next.isVisible()
        explanations.append(learner.feedback)
        check_page(learner)
    if right.startswith("Machine"):  # Two machines may have the same record.
        explanations = set(explanations)
    assert len(set(explanations)) == len(explanations)
    learner.answer(right)
    assert learner.feedback.startswith("Right. ")


def test_the_script_covers_the_course():
    assert list(COURSE) == list(built_in_lessons())


@pytest.mark.parametrize("name", toured(COURSE, "regret"))
def test_a_student_finishes_the_lesson(launch, name):
    learner = Learner(launch(f"--lesson {name}"))
    title = learner.view.lesson.title
    for index, (task, right) in enumerate(COURSE[name]):
        assert learner.view.index == index
        learner.settle()
        check_page(learner)
        assert (bool(task), bool(right)) == (bool(learner.page.task), bool(learner.page.question))
        outcome = OUTCOMES[name].get(index + 1)
        assert bool(outcome) == bool(learner.page.prediction)
        if outcome:
            assert not learner.page.task.isVisible()
            learner.predict(outcome)
        if task:
            assert (
                learner.page.task.verdict is TaskStatus.TO_DO and not learner.view.next.isVisible()
            )
            task(learner)
            learner.wait_for_task()
            assert "\nDone. " in learner.page.task.prose.text()
        if outcome:
            [said] = [c.accessibleName() for c in learner.page.prediction.choices if c.isVisible()]
            assert said.startswith("As you said: ")
        if right:
            learner.settle()
            answer_wrongly_then_rightly(learner, right(learner) if callable(right) else right)
        learner.settle()
        check_page(learner)
        assert learner.view.dots.dots[index].done
        learner.user.click(learner.view.next)
    assert learner.screen.ending.heading.text() == f"“{title}” is finished. Well done."
    learner.user.click("All lessons")
    assert learner.user.find(title).status == "Finished"


def test_a_small_window_scrolls_to_the_lesson_to_continue(launch):
    user = launch("--lesson features", size=(1024, 600))
    learner = Learner(user)
    learner.predict()
    user.press("Right")
    learner.wait_for_task()
    user.press("Ctrl+L")
    card = learner.screen.library.suggested
    assert card.lesson.key == "features"
    user.wait_until(lambda: card.visibleRegion().boundingRect() == card.rect())


def test_the_lesson_on_features_leads_to_a_check_against_linucb(launch):
    user = launch("--lesson features")
    user.click("Step 9: Mend the features")
    user.press("PgDown")
    user.click("Check my policy…")
    assert any("LinUCB" in box.currentText() for box in user.front.findChildren(QComboBox))
