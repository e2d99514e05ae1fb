"""The students who share a login. Each has one name for their lessons and their practice."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from bandit_engine.base.errors import InputError
from bandit_engine.exercises.kinds import KINDS
from bandit_engine.exercises.record import KindStanding, PracticeRecord
from bandit_engine.lessons.progress import Progress
from bandit_engine.lessons.records import StudentWork


@dataclass(frozen=True)
class LearnerSummary:
    """What one student has done."""

    key: str  # What their work is filed under. The first student's is "".
    works: list[StudentWork]
    practice: list[KindStanding]

    @property
    def signed(self) -> StudentWork | None:
        """A lesson that they handed in, unless several names are on their work."""
        signed = {work.name.casefold(): work for work in self.works if work.name}
        return next(iter(signed.values())) if len(signed) == 1 else None

    @property
    def name(self) -> str:
        return self.signed.name if self.signed else self.key

    @property
    def has_begun(self) -> bool:
        practised = any(standing != KindStanding() for standing in self.practice)
        return practised or any(work.has_answers or work.games for work in self.works)


class Learners:
    """Changes the student, or starts afresh, in both files at once. No answer is lost."""

    def __init__(self, progress: Progress, practice: PracticeRecord) -> None:
        self._progress, self._practice = progress, practice

    def listed(self) -> list[LearnerSummary]:
        """The present student, and then the others who have begun something."""
        progress, practice = self._progress, self._practice
        progress.refresh()
        practice.refresh()
        records = progress.records().values()
        works = {progress.student: [record.work for record in records]}
        for work in (work for record in records for work in record.put_aside):
            if work.owner is not None:
                works.setdefault(work.owner, []).append(work)
        present, *others = (
            LearnerSummary(
                key, works.get(key, []), [practice.standing(k, key) for k in KINDS.values()]
            )
            for key in dict.fromkeys([*works, *practice.students])
        )
        return [present, *(other for other in others if other.has_begun)]

    def key_for(self, name: str) -> str:
        """The key of the student of this name, in any letter case. No name gives a new guest."""
        if not (name := " ".join(name.split())):
            return self._unused("Guest")
        names = {each.key: (each.name.casefold(), each.key.casefold()) for each in self.listed()}
        return next((key for key in names if name.casefold() in names[key]), name)

    def change_to(self, key: str) -> None:
        with suppress(InputError):  # Unsaved, the change still holds until the app quits.
            self._progress.pass_to(key)
        with suppress(InputError):
            self._practice.change_student(key)

    def reset(self) -> None:
        """File the present student's work under another name, from which it can be taken up."""
        name = self.listed()[0].name
        key = self._unused(f"{name}, before reset" if name else "Before reset")
        try:
            self._progress.reset(key)
        finally:
            self._practice.put_aside(key)

    def _unused(self, stem: str) -> str:
        taken = {each.key.casefold() for each in self.listed()}
        return next(key for n in count(1) if (key := f"{stem} {n}").casefold() not in taken)
