"""A student at the Learn screen, and what one does in each step of the course."""

import math

import numpy as np

from bandit_gui.learn.prose import TaskStatus


class Learner:
    def __init__(self, user):
        self.user, self.screen = user, user.window.learn
        self.view = self.screen.view

    @property
    def page(self):
        return self.view.page

    @property
    def game(self):
        return self.view.stage.controller._game

    @property
    def feedback(self):
        box = self.page.question.feedback
        return box.prose.text() if box.isVisible() else ""

    def settle(self):
        """Until the formulas are typeset and the text has every figure."""
        self.user.wait_until(lambda: not self.view.formula_queue.busy)
        self.user.wait_until(lambda: "…" not in self.page.prose.text().replace(", …,", ""))
        if controller := getattr(self.view.stage, "controller", None):
            self.user.wait_until(lambda: not controller.busy)

    def wait_for_task(self):
        self.user.wait_until(lambda: self.page.task.verdict is TaskStatus.RIGHT)

    def answer(self, answer):
        """Type a number, or click the one choice that holds these words."""
        box = self.page.question
        if box.choices:
            [choice] = [each for each in box.choices if answer in each.accessibleName()]
            self.user.click(choice)
        else:
            self.user.type("Your answer", answer)
            self.user.press("Return")

    def predict(self, words=""):
        """Click the first of the prediction's choices that holds these words."""
        choices = self.page.prediction.choices
        self.user.click(next(each for each in choices if words in each.accessibleName()))

    def seen(self, index=0):
        """Pulls and wins, counted from the log."""
        player, count = self.game.players[index], len(self.game.env)
        choices, rewards = player.choices[: self.game.round], player.rewards[: self.game.round]
        return np.bincount(choices, minlength=count), np.bincount(choices, rewards, count)

    def press_the_highest_score(self, player=0):
        t = self.game.round + 1
        scores = [
            wins / pulls + math.sqrt(3 * math.log(t) / (2 * pulls)) if pulls else math.inf
            for pulls, wins in zip(*self.seen(player), strict=True)
        ]
        self.user.press(str(scores.index(max(scores)) + 1))

    def play_ucb(self, rounds):
        for _ in range(rounds):
            self.press_the_highest_score()
            self.user.click("Next round")

    def rig_the_highest_score(self):
        for _ in range(30):
            self.press_the_highest_score(player=-1)

    def change_the_payout(self):
        self.user.click("What if…")
        self.user.click("Another payout")
        self.user.type("In round", "2")
        self.user.type("Pay this instead", "1")
        self.user.click("Play it out")


def keys(*names):
    return lambda learner: learner.user.press(*names)


def clicks(*names):
    return lambda learner: [learner.user.click(name) for name in names]


def types(field, text):
    return lambda learner: learner.user.type(field, text)


def both(*actions):
    return lambda learner: [action(learner) for action in actions]


def _best_machine(learner):
    return f"Machine {learner.game.env.means_at(0).tolist().index(0.7) + 1}"


def _bonus(learner):
    return f"{math.sqrt(3 * math.log(20) / (2 * learner.seen()[0][1])):.2f}"


END = keys("End")

# For each step: what its task asks for, and the right answer, worked out apart from the file.
COURSE = {
    "explore": [
        (keys(*"1234"), None),
        (keys(*"12" * 13), None),
        (None, _best_machine),
        (None, "lucky or unlucky"),
        (None, "21"),
        (END, None),
        (None, "expect to pay most"),
    ],
    "regret": [
        (None, "0,3"),
        (keys(*"123321213"), None),
        (None, "3.2"),
        (both(END, clicks("Realised")), None),
        (None, "Regret rises, and realised regret falls"),
        (clicks("Spread"), None),
        (None, "one run may exceed"),
    ],
    "greedy": [
        (END, None),
        (None, "Two heaps"),
        (None, "36%"),
        (None, "2"),
        (Learner.change_the_payout, None),
        (types("ε", "0.15"), None),
        (None, "5"),
    ],
    "confidence": [
        (clicks("Run once"), None),
        (clicks("Run 100 times"), None),
        (clicks("Run 1,000 times"), "only an upper bound"),
        (both(types("Pulls", "200"), clicks("Run 100 times")), "80"),
        (clicks("10,000 rounds"), "one more chance"),
        (clicks("10,000 rounds"), None),
        (keys(*["Right"] * 9), "widens"),
    ],
    "ucb": [
        (keys(*["Right"] * 6), None),
        (None, _bonus),
        (clicks(*["Next step"] * 8), None),
        (lambda learner: learner.play_ucb(6), None),
        (lambda learner: learner.play_ucb(6), "fewer pulls"),
        (END, "No:"),
        (types("α", "0.1"), "Getting stuck"),
    ],
    "proof": [
        (END, None),
        (None, "60"),
        (END, None),
        (None, "166"),
        (END, None),
        (both(types("α", "0.2"), clicks("Next failure")), None),
        (None, "t^(1 − α)"),
        (clicks("10,000 rounds"), None),
        (None, "must not depend"),
        (None, "2"),
        (clicks("Bounds"), None),
    ],
    "thompson": [
        (keys(*"1" * 10), None),
        (None, "0.67"),
        (clicks(*["Redraw"] * 5), None),
        (clicks("× 10,000"), "10%"),
        (END, None),
        (END, "others are even worse"),
        (types("b", "50"), "A vague one"),
    ],
    "compare": [
        (None, "stopped improving"),
        (clicks("Log time"), None),
        (None, "40"),
        (clicks("Bounds"), None),
        (None, "only of the limit"),
        (clicks("1,000 rounds", "10,000 rounds"), "ε-greedy"),
        (None, "on those machines"),
    ],
    "change": [
        (None, "hundreds of rounds"),
        (END, None),
        (None, "30"),
        (END, None),
        (types("window", "120"), None),
        (None, "100"),
        (None, "keeps checking"),
    ],
    "late": [
        (keys(*"1231231231"), None),
        (None, "All 20 on one"),
        (END, None),
        (END, "draws afresh"),
        (types("Batch", "100"), None),
        (None, "8"),
        (None, "Nothing"),
    ],
    "testing": [
        (END, "14.8"),
        (END, None),
        (None, "Nearly always"),
        (None, "few visitors"),
        (None, "stops being shown"),
        (None, "5%"),
        (None, "headline"),
    ],
    "perfect": [
        (keys("1"), None),
        (None, "0.61"),
        (None, "Win or lose"),
        (clicks("Machine 1"), None),
        (keys("2"), None),
        (None, "9"),
        (keys("3"), None),
        (None, "4"),
        (None, "too many records"),
    ],
    "visitors": [
        (keys(*"5325" * 10), None),
        (None, "50%"),
        (END, None),
        (None, "200"),
        (END, None),
        (None, "Machine 1"),
        (clicks("200 rounds"), "starts from nothing"),
    ],
    "features": [
        (keys("Right"), None),
        (None, "0.56 + 0.42 * 0.4"),
        (keys("Right"), None),
        (None, "0.65 + sqrt(1/3 + 0.81/2.28)"),
        (END, None),
        (clicks("200 rounds"), None),
        (END, None),
        (None, "-0.4"),
        (None, "teacher × evening"),
    ],
    "house": [
        (keys(*"1221" * 25), None),
        (None, "Toss a coin for each"),
        (Learner.rig_the_highest_score, None),
        (keys(*"12" * 15), "40%"),
        (keys("Right"), None),
        (None, "12"),
        (clicks("Bounds"), None),
        (END, None),
        (None, "Almost nothing"),
    ],
    "naming": [
        (keys(*"1234" * 10, "2", "N"), None),
        (None, "2 and 4"),
        (END, None),
        (END, None),
        (None, "900"),
        (clicks("500 rounds"), None),
        (END, None),
        (None, "any machines"),
    ],
}

# By step, from 1: what its task turns out to show. tests/engine/lessons checks each on its run.
OUTCOMES = {
    "explore": {6: "Machine 3"},
    "regret": {2: "rises", 4: "Only realised", 6: "About 2"},
    "greedy": {1: "Nearly all", 5: "Nearly all"},
    "confidence": {
        **{1: "within 0.2", 2: "A few", 3: "About 4%", 4: "a third"},
        **{5: "About 50%", 6: "Far below", 7: "Yes"},
    },
    "ucb": {1: "highest average", 3: "others grow", 6: "About 60", 7: "a few far worse"},
    "proof": {
        **{1: "far less", 3: "None", 5: "Too few", 6: "but not"},
        **{8: "Well above", 11: "Several times"},
    },
    "thompson": {
        **{1: "A bulge", 3: "so the choice", 4: "as often as"},
        **{5: "Machine 3's", 6: "on one machine", 7: "Several heaps"},
    },
    "compare": {2: "UCB's", 4: "Below", 6: "UCB"},
    "change": {2: "About 400", 4: "About 30"},
    "late": {3: "Twenty", 4: "unevenly", 5: "UCB's"},
    "testing": {1: "About 60", 2: "Far fewer"},
    "perfect": {},
    "visitors": {3: "machine 3", 5: "Under 30", 7: "the same"},
    "features": {1: "other ages", 3: "Mostly", 5: "slanted", 6: "a third", 7: "by far"},
    "house": {5: "About 5", 7: "a tenth", 8: "About half"},
    "naming": {3: "the same", 4: "for good", 6: "as seldom", 7: "2,000"},
}
