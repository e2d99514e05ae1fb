"""One change of student, or one reset, holds for every lesson and for Practice."""

from bandit_engine.exercises.kinds import KINDS
from bandit_engine.exercises.record import Outcome, PracticeRecord
from bandit_engine.lessons import find_lesson, read_lesson
from bandit_engine.lessons.learners import Learners
from bandit_engine.lessons.progress import Progress

REGRET, GREEDY = (read_lesson(find_lesson(name)) for name in ("regret", "greedy"))
KIND = KINDS["regret"]


class Login:
    def __init__(self, home):
        self.progress = Progress(home / "progress.json")
        self.practice = PracticeRecord(home / "practice.json")
        self.learners = Learners(self.progress, self.practice)

    def work(self, answer):
        self.progress.note_work(REGRET, REGRET.steps[0], False, [(answer, False)])
        self.progress.note_work(GREEDY, GREEDY.steps[2], False, [(answer, False)])
        self.practice.note(KIND, 0, Outcome.RIGHT)

    def become(self, name):
        self.learners.change_to(self.learners.key_for(name))

    @property
    def seen(self):
        items = self.progress.work(REGRET)[0][0], self.progress.work(GREEDY)[2][0]
        return *(i.answer and i.answer.final for i in items), self.practice.standing(KIND).streak

    @property
    def names(self):
        return [each.name for each in self.learners.listed()]


def test_each_student_gets_back_all_their_own_work_after_a_relaunch(tmp_path):
    login = Login(tmp_path)
    login.work(1)
    login.progress.sign(REGRET, "Ann Lee", "7")
    login.become("")
    assert login.seen == (None, None, 0)
    login.work(2)
    login = Login(tmp_path)
    assert login.names == ["Guest 1", "Ann Lee"]
    login.become(" ann  LEE")
    assert login.seen == (1, 1, 1)
    login.become("")
    assert login.seen == (None, None, 0) and login.names[0] == "Guest 2"
    login.become("Guest 1")
    assert login.seen == (2, 2, 1)


def test_students_who_took_turns_without_saying_so_keep_what_they_signed(tmp_path):
    login = Login(tmp_path)
    login.work(1)
    login.progress.sign(REGRET, "Ann", "")
    login.progress.sign(GREEDY, "Bo", "")
    login.become("Bo")
    assert login.seen[:2] == (None, 1)
    login.become("Ann")
    assert login.seen[:2] == (1, None)


def test_a_reset_spares_the_others_and_each_reset_can_be_taken_back(tmp_path):
    login = Login(tmp_path)
    login.become("Bo")
    login.work(3)
    login.become("Ann")
    for answer in (1, 2):
        login.work(answer)
        login.learners.reset()
        assert login.seen == (None, None, 0)
    for name, answer in (("Ann, before reset 1", 1), ("Ann, before reset 2", 2), ("Bo", 3)):
        login.become(name)
        assert login.seen == (answer, answer, 1)
