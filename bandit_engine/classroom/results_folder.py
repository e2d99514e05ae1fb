"""A folder or zip of challenge results and lessons' answers, read and given to their students."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from bandit_engine.classroom.authors import Author, find_authors
from bandit_engine.classroom.challenge import Challenge
from bandit_engine.classroom.hand_ins import HandedInFile
from bandit_engine.classroom.lesson_answers import LessonAnswers
from bandit_engine.classroom.roster import Upload, read_roster
from bandit_engine.classroom.scores import ChanceRange, RankBy, chance_ranges
from bandit_engine.classroom.student_results import StudentResult, claimed_student
from bandit_engine.classroom.students import number_key
from bandit_engine.classroom.works import Work, lined_up, read_work


@dataclass(frozen=True)
class ResultsFolder:
    """The results and answers in a folder or zip, by student."""

    authors: tuple[Author, ...] = ()
    strays: tuple[Work, ...] = ()  # Files that are no student's.
    chance: dict[Challenge, dict[RankBy, ChanceRange]] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)  # The teacher's, by challenge code.

    def works(self) -> Iterator[Work]:
        return (work for author in self.authors for work in author.works)

    @property
    def has_answers(self) -> bool:
        return any(isinstance(work.content, LessonAnswers) for work in self.works())

    @property
    def is_for_tournament(self) -> bool:
        """Whether it has Python files and no results or answers, and so is for a tournament."""
        has_code = any(work.file.lower().endswith((".py", ".ipynb")) for work in self.works())
        return has_code and not any(work.content for work in self.works())

    def challenges(self) -> list[tuple[Challenge, int]]:
        """Each challenge with its number of result files, the commonest first.

        It has the teacher's name for it, or else the commonest in its files.
        """
        files = {w.file: w.content for w in self.works() if isinstance(w.content, StudentResult)}
        results = sorted(files.values(), key=lambda result: result.saved)
        names = Counter((each.attempt.code, each.attempt.challenge_name) for each in results)
        usual = {code: name for (code, name), _ in reversed(names.most_common()) if name}
        usual |= self.names
        counts = Counter(result.challenge for result in results).most_common()
        return [(replace(each, name=usual.get(each.code, "")), n) for each, n in counts]


def read_folder(
    source: Path, progress: Callable[[int], object] = lambda files: None
) -> ResultsFolder:
    """Read the results and answers in a folder or zip. `progress` gets numbers of files."""

    def read(upload: Upload) -> list[Work]:
        progress(len(upload.files))
        return [read_work(file, upload) for file in upload.files]

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        roster = read_roster(source, Path(scratch), _typed_number)
        handed_in = [
            (student, [work for upload in student.uploads for work in read(upload)])
            for student in roster.students
        ]
        strays = read(Upload(roster.strays, ""))
    lessons = lined_up(work for _, works in handed_in for work in works)
    handed_in = [(who, [lessons.get(it.file, it) for it in works]) for who, works in handed_in]
    folder = ResultsFolder(tuple(find_authors(handed_in)), tuple(strays))
    return replace(folder, chance={each: chance_ranges(each) for each, _ in folder.challenges()})


def _typed_number(file: HandedInFile) -> str:
    return "" if file.trouble else number_key(claimed_student(file.path)[1])
