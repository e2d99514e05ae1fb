"""Which students of a class have a policy that follows a rule."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bandit_engine.base.wording import counted
from bandit_engine.checking.hint_kinds import HintKind, as_hint, has_kind
from bandit_engine.checking.judging import check_policy
from bandit_engine.checking.names import rule_named_by
from bandit_engine.checking.verdicts import Check
from bandit_engine.classroom.crowd import Heartbeat, in_parallel
from bandit_engine.classroom.entries import Entrant, class_of, file_of
from bandit_engine.classroom.gradebook_files import with_site_ids
from bandit_engine.files.spreadsheets import Rows
from bandit_engine.policies import Policy
from bandit_engine.policies.own import OwnPolicy
from bandit_engine.processes.tracking import OnProgress

VERDICTS = {True: "Agrees", False: "Differs", None: "Not checked"}
_MOST_SLIPS = 5


@dataclass(frozen=True)
class CheckedStudent:
    """One student's verdict.

    `check` is of a policy that agrees, or else of their likeliest attempt at the rule.
    Without one, `trouble` says why.
    """

    entrant: Entrant
    check: Check | None = None
    trouble: str = ""

    @property
    def agrees(self) -> bool | None:
        """None if their code could not be judged."""
        return self.check.agrees if self.check and not self.check.error else None

    @property
    def verdict(self) -> str:
        return VERDICTS[self.agrees]

    @property
    def file(self) -> str:
        if self.check or self.entrant.policies:
            return file_of(self.check.policy if self.check else self.entrant.policies[0])
        return next((failure.file for failure in self.entrant.unreadable), "")

    @property
    def class_name(self) -> str:
        return class_of(self.check.policy) if self.check else ""

    @property
    def round(self) -> int | None:
        return self.check.round if self.check else None

    @property
    def hint(self) -> str:
        """In one line, so with no excerpt of code."""
        return (self.check.hint or "" if self.check else self.trouble).partition("\n")[0]

    @property
    def notes(self) -> tuple[str, ...]:
        unread = self.entrant.unreadable if self.entrant.policies else ()
        return *map(str, unread), *self.entrant.notes


@dataclass(frozen=True)
class ClassCheck:
    """Every student's verdict on one rule, in the order of the entries."""

    rule: Policy
    students: tuple[CheckedStudent, ...]

    @property
    def verdict(self) -> str:
        tally = Counter(student.agrees for student in self.students)
        verb = "agrees" if tally[True] == 1 else "agree"
        everyone = counted(len(self.students), "student")
        unjudged = f". {tally[None]:,} could not be checked" if tally[None] else ""
        return f"{tally[True]:,} of {everyone} {verb} with {self.rule.label}{unjudged}"

    @property
    def commonest_slips(self) -> list[tuple[str, int]]:
        """Each by its opening words, with the number of students who made it."""
        checks = [student.check for student in self.students if student.check]
        return Counter(slip for check in checks for slip in _slips(check)).most_common(_MOST_SLIPS)

    def rows(self) -> Rows:
        rows: Rows = [("Name", "Rule", "Verdict", "Round", "Hint", "File", "Policy class", "Note")]
        for each in self.students:
            found = each.verdict, each.round, each.hint, each.file, each.class_name
            rows.append((each.entrant.name, self.rule.label, *found, " ".join(each.notes)))
        return with_site_ids(rows, [each.entrant.site_id for each in self.students])


def check_student(
    rule: Policy, entrant: Entrant, seed: int, progress: OnProgress
) -> CheckedStudent:
    """Check a student's policies until one agrees. An error from `progress` ends the work."""
    failed = []
    for policy in sorted(entrant.policies, key=lambda policy: _distance_by_name(rule, policy)):
        check = check_policy(rule, policy, seed=seed, progress=progress, in_a_crowd=True)
        if check.agrees:
            return CheckedStudent(entrant, check)
        failed.append(check)
    if not failed:
        return CheckedStudent(entrant, trouble=" ".join(map(str, entrant.unreadable)))
    return CheckedStudent(entrant, min(failed, key=_distance_from_rule))


def check_class(
    rule: Policy, entrants: Sequence[Entrant], seed: int, workers: int, progress: OnProgress
) -> ClassCheck:
    """`progress` gets a 1 for each student."""

    def check(entrant: Entrant, heartbeat: Heartbeat) -> CheckedStudent:
        student = check_student(rule, entrant, seed, lambda _: heartbeat())
        progress(1)
        return student

    return ClassCheck(rule, tuple(in_parallel(check, entrants, workers)))


def _distance_by_name(rule: Policy, policy: OwnPolicy) -> int:
    """0 if it is named after the rule, 2 if after another, and otherwise 1."""
    return {rule.name: 0, None: 1}.get(rule_named_by(policy), 2)


def _distance_from_rule(check: Check) -> tuple[int, bool, bool]:
    is_another_rule = has_kind(check.hints, HintKind.ANOTHER_RULE)
    return _distance_by_name(check.rule, check.policy), is_another_rule, not _slips(check)


def _slips(check: Check) -> list[str]:
    named = (hint for hint in map(as_hint, check.hints) if hint.kind is not HintKind.ADVICE)
    return list(dict.fromkeys(hint.opening for hint in named))
