"""Each task of the course asks for a decision or a prediction, and the predictions come true."""

import math

import numpy as np
import pytest
from scipy import stats

from bandit_engine.base.errors import InputError
from bandit_engine.classroom.lesson_answers import StudentAnswer
from bandit_engine.lessons import built_in_lessons, find_lesson, read_lesson
from bandit_engine.lessons.figures import Figures
from bandit_engine.lessons.lesson import GameScene, Part, PositionScene
from bandit_engine.lessons.progress import Progress
from bandit_engine.lessons.states import GameState
from bandit_engine.lessons.stopping import peeking_curves
from tests.engine.lessons.homework_lesson import TEXT, given, work_on, written
from tests.engine.lessons.test_identities import ALL, sample
from tests.engine.lessons.test_lesson_claims import played, pulls, results, scene

COURSE = [read_lesson(path) for path in built_in_lessons().values()]


def is_a_decision(step):
    """The student pulls, guesses a pull, or looks for a parameter that reaches a goal."""
    plays = isinstance(step.scene, GameScene) and step.scene.setup.mode.has_person
    guesses = Part.PREDICT in step.show and step.task.until[0].figure == "streak"
    searches = step.task.until[0].figure.startswith("regret.")
    return plays or guesses or searches or isinstance(step.scene, PositionScene)


def test_every_task_asks_and_no_question_is_a_toss_of_a_coin():
    for step in (step for lesson in COURSE for step in lesson.steps):
        if step.task and not is_a_decision(step):
            assert len(step.task.prediction.choices) >= 3, step.title
        assert not step.question or len(step.question.choices) != 2, step.title


def test_every_lesson_ends_with_a_recap_and_leads_to_the_next():
    assert all(lesson.ending.recap and lesson.ending.opponent for lesson in COURSE)
    assert [lesson.ending.next for lesson in COURSE] == [*list(built_in_lessons())[1:], ""]


def test_the_games_turn_out_as_predicted():
    """The outcomes that the lessons' other claims do not settle already."""
    assert 50 < pulls(played("ucb", "long"))[0] < 70
    player = played("ucb", "short", 4).players[0]
    assert player.rewards[:3].sum() == 1
    assert player.choices[3] == player.choices[player.rewards[:3].argmax()]
    player = played("proof", "run").players[0]
    assert player.regret[1000] > player.regret[500]
    spreads = played("thompson", "run", 20).snapshot().followed.belief.posterior.sd
    assert (spreads.argmin(), spreads.argmax()) == (0, 2)
    assert 380 < (played("change", "loyal").players[0].choices[500:] == 0).sum() < 420
    assert 25 < played("change", "forgetful").players[0].regret[1000] < 35
    assert 52 < played("testing", "split").players[0].rewards.sum() < 67
    assert pulls(played("testing", "bandit"))[0] > 20


def test_the_chances_turn_out_as_predicted():
    [result] = results("regret", "many runs")
    assert 1.5 < result.regret_sd < 2.5 and 0.04 < result.regret_se < 0.07 and 7 < result.regret < 8
    assert stats.binom.pmf(np.arange(8, 17), 20, 0.6).sum() == pytest.approx(0.96, abs=0.005)
    start = scene("confidence", "experiment").coverage
    assert abs(start.repeated(1).averages[0] - 0.6) < 0.2 and start.repeated(100).missed.sum() < 8
    assert peeking_curves(3, 0.2, 10_000).curves[0][-1] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("slip", "hint"),
    [
        (3 * math.log(20) / 16, "take the root"),
        (math.sqrt(3 * math.log10(20) / 16), "base 10"),
        (math.sqrt(3 * math.log2(20) / 16), "base 2"),
        (math.sqrt(3 * math.log(20) / 8), "2 under the line"),
        (math.sqrt(2 * math.log(20) / 8), "UCB1"),
        (math.sqrt(math.log(20) / 16), "α is missing"),
    ],
)
def test_each_slip_in_the_bonus_has_its_own_hint(slip, hint):
    step, game = read_lesson(find_lesson("ucb")).steps[1], played("ucb", "short", 19)
    assert pulls(game)[1] == 8
    feedback = step.question.judge(round(slip, 2), Figures(step.scene, GameState(game)).value)
    assert not feedback.right and hint in feedback.text.plain


def test_an_own_lessons_ending_is_read_as_people_type_it(tmp_path):
    ending = "\n[ending]\nopponent = ' UCB'\npractice = 'Next_Pull'\ncode = 'kl-ucb'\nnext = 'UCB'"
    read = written(tmp_path / "a.toml", text=TEXT + ending).ending
    assert (read.opponent.name, read.practice) == ("Hopeful Pup", "next-pull")
    assert (read.code, read.next, bool(read.recap)) == ("kl_ucb", "ucb", False)
    assert written(tmp_path / "a.toml", text=TEXT + "\n[ending]\n").ending is None


STEP = "\n[[steps]]\ntitle = 'New'\nscene = 'coins'\n"
TASK = STEP + "[steps.task]\ntext = 'Go.'\nuntil = 'round >= 1'\n[steps.task.prediction]\n"


@pytest.mark.parametrize(
    ("added", "message"),
    [
        ("\n[ending]\nopponent = 'owl'", "ending: opponent: “owl” is not random, "),
        ("\n[ending]\nnext = 'other.toml'", "ending: next: “other.toml” is not explore, "),
        ("\n[ending]\nrecap = 'It cost {regret}.'", "ending: recap: "),
        (STEP + "hide = ['guess']", "hide: Only predict on Thompson"),
        (STEP + "hide = ['all']", "hide: .*theory"),
        (TASK + "text = 'A?'\nchoices = ['a']\nanswer = 1", "prediction: choices: "),
        (TASK + "text = 'A?'\nchoices = ['a', 'b']\nanswer = 3", "prediction: answer: "),
        (
            "\n[[scenes]]\nname = 's'\nkind = 'game'\nmode = 'practice'\nmeans = [1, 2]\n"
            "payout = 'gaussian'\nrounds = 5\nstory = 'pages'",
            "story: It needs",
        ),
    ],
)
def test_a_mistake_in_the_new_fields_is_named(tmp_path, added, message):
    with pytest.raises(InputError, match=message):
        written(tmp_path / "a.toml", text=TEXT + added)


def test_a_task_stays_done_however_it_is_reworded(tmp_path):
    work_on(progress := Progress(tmp_path / "p.json"), lesson := written(tmp_path / "a.toml"))
    old = next(step.task.text.plain for step in lesson.steps if step.task)
    assert given(progress, written(tmp_path / "a.toml", {old: "Now see."})) == ALL


def test_version_1_tries_follow_their_choices_when_one_is_added(tmp_path):
    progress = sample("lesson-progress-v1-answers.json", tmp_path)
    added = {"choices = [": 'choices = [{ text = "It cycles" }, ', "answer = 2": "answer = 3"}
    lesson = written(tmp_path / "homework.toml", added)
    assert given(progress, lesson)[1] == StudentAnswer(2, 3, 2, True)


def test_continue_follows_the_latest_work_and_then_moves_on(tmp_path):
    progress = Progress(tmp_path / "p.json")
    assert progress.to_continue(COURSE).key == "explore"
    for lesson in (COURSE[6], COURSE[2]):
        progress.note_work(lesson, lesson.steps[0], True, [])
    progress.note(COURSE[9], COURSE[9].steps[0], done=False)  # A look is no work.
    assert progress.to_continue(COURSE).key == "greedy"
    for step in COURSE[2].steps:
        progress.note(COURSE[2], step, done=True)
    assert Progress(tmp_path / "p.json").to_continue(COURSE).key == "confidence"
    progress.reset()
    assert progress.to_continue(COURSE).key == "explore"
    assert sample("lesson-progress-v1.json", tmp_path).to_continue(COURSE).key == "regret"
