"""What a person did in a game, told with no verdict. No true mean comes in here."""

from functools import cached_property

import numpy as np

from bandit_engine.arcade.remark import Remark, RemarkKind
from bandit_engine.base.arrays import Bools, Floats, Ints
from bandit_engine.base.wording import counted
from bandit_engine.knowledge.evidence import Setting
from bandit_engine.knowledge.grading import ROUNDING
from bandit_engine.knowledge.voice import Voice

_PATTERN = 5  # So few pulls may fall into a pattern by chance.


class Conduct:
    """A person's pulls. Each method that describes them returns a remark, or None.

    `pulls`, `totals` and `averages` are shaped (pulls + 1) × machines: row n holds the records
    after n pulls. Payouts are on a policy's scale, where higher is better.
    """

    def __init__(self, setting: Setting, choices: Ints, payouts: Floats) -> None:
        self.setting, self.voice = setting, Voice(setting)
        self.choices, self.payouts, self.played = choices, payouts, len(choices)
        is_pulled = np.append(-1, choices)[:, None] == np.arange(setting.machines)
        self.pulls: Ints = is_pulled.cumsum(axis=0)
        self.totals: Floats = (is_pulled * np.append(0, payouts)[:, None]).cumsum(axis=0)
        self.averages = np.where(self.pulls, self.totals / np.maximum(self.pulls, 1), -np.inf)
        self.untried: list[int] = np.flatnonzero(self.pulls[-1] == 0).tolist()
        self.switches: Bools = np.diff(choices, prepend=choices[0]) != 0
        # A streak is a run of pulls of one machine. These are the index and length of each.
        self.streak_starts = np.append(0, np.flatnonzero(self.switches))
        self.streak_lengths = np.diff(self.streak_starts, append=self.played)

    @cached_property
    def trial(self) -> int:
        """How many pulls at the start were shared out evenly, in turns or in blocks. Often 0."""
        machines, lengths = self.setting.machines, self.streak_lengths
        is_level = np.ptp(self.pulls, axis=1) <= 1
        in_turns = self.played if is_level.all() else (is_level.argmin() - 1) // machines * machines
        block = int(lengths[0])
        # The last block may run on, but one streak alone sets no pattern.
        is_regular = (lengths[: max(2, machines - 1)] == block).all()
        is_even = is_regular and (self.pulls[min(block * machines, self.played)] == block).all()
        trial = max(int(in_turns), block * machines if is_even else 0)
        return trial if trial >= 2 * machines and trial > _PATTERN else 0

    @property
    def trial_in_words(self) -> str:
        each = self.voice.pulls(self.trial // self.setting.machines)
        return f"{each} for each {self.voice.machine}"

    def record(self, machine: int, index: int = -1) -> str:
        """`2 wins in 5 pulls`, before the pull with that index, or else at the end."""
        setting, count = self.setting, int(self.pulls[index, machine])
        if not count:
            return "untried"
        average, pulls = self.averages[index, machine], self.voice.pulls(count)
        if not setting.binary:
            return f"an average of {self.voice.amount(average)} in {pulls}"
        ones = round(count * setting.units.real(average))
        return f"{counted(ones, setting.words.win)} in {pulls}"

    def with_record(self, machine: int, index: int) -> str:
        return f"{self.voice.name(machine)} ({self.record(machine, index)})"

    def left_untried(self) -> Remark | None:
        if not self.untried:
            return None
        them = "it" if len(self.untried) == 1 else "them"
        text = (
            f"You never tried {self.voice.several(self.untried)}, so you learnt nothing of {them}."
        )
        newest = int(np.unique(self.choices, return_index=True)[1].max())
        return Remark(RemarkKind.DESCRIPTION, min(newest + 2, self.played), text)

    def long_trial(self) -> Remark | None:
        rounds, words = self.setting.rounds, self.setting.words
        if self.trial == self.played:
            text = f"You shared your {words.pull}s out evenly to the end."
        elif self.trial > rounds / 2:
            text = (
                f"You explored for most of the game, with {self.trial_in_words}. That left only "
                f"{counted(rounds - self.trial, words.round)} to use what you had learnt."
            )
        else:
            return None
        return Remark(RemarkKind.DESCRIPTION, self.trial, text)

    def settled(self) -> Remark | None:
        if self.streak_lengths[-1] < max(_PATTERN, self.played / 10):
            return None
        machine, start = int(self.choices[-1]), int(self.streak_starts[-1])
        since = "From here on" if start else "From the start"
        text = f"{since} you kept to {self.voice.name(machine)}. {self._outcome(machine)}"
        return Remark(RemarkKind.DESCRIPTION, start + 1, text)

    def favourite(self) -> Remark:
        pulls = self.pulls[-1]
        machine = int(np.where(pulls == pulls.max(), self.averages[-1], -np.inf).argmax())
        name = self.voice.name(machine)
        is_alone = (pulls == pulls.max()).sum() == 1
        chose = f"You chose {name} {'most often' if is_alone else 'as often as any'}"
        return Remark(RemarkKind.DESCRIPTION, self.played, f"{chose}. {self._outcome(machine)}")

    def likeness(self) -> Remark | None:
        """A rule is named only if the pulls follow it, and not for want of a closer one."""
        machines, trial = self.setting.machines, self.trial
        start = trial or machines
        if self.setting.batch > 1 or self.played < start + _PATTERN or not self.pulls[start].all():
            return None
        leads = self.averages >= self.averages.max(axis=1, keepdims=True) - ROUNDING
        to_leader = leads[np.arange(self.played), self.choices]
        if leads[start:].all(axis=1).mean() > 0.5:  # With level records, any pull fits any rule.
            return None
        if self.pulls[machines].all() and to_leader[machines:].all():
            start, rule = machines, "Greedy: one try of each, then always the best average"
        elif trial and (to_leader[trial:] | leads[trial, self.choices[trial:]]).all():
            if leads[trial].all() and self.streak_starts[-1] > trial:
                return None
            rule = f"explore-then-commit: {self.trial_in_words}, then the leader"
        else:
            return None
        return Remark(RemarkKind.LIKENESS, start + 1, f"You played most like {rule}.")

    def _outcome(self, machine: int) -> str:
        averages, text = self.averages[-1], f"It ended with {self.record(machine)}"
        if averages.max() <= averages[machine] + ROUNDING:
            return f"{text}."
        leader = int(averages.argmax())
        return f"{text}, and {self.voice.name(leader)} with {self.record(leader)}."
