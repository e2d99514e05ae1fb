"""The table that compares policies, and its notes."""

from bandit_engine import theory
from bandit_engine.base.wording import reading
from bandit_engine.files.spreadsheets import Rows
from bandit_engine.lab import bands
from bandit_engine.lab.measures import (
    BLIND_FLOOR,
    beside_regret,
    blind_regret,
    regret_note,
)
from bandit_engine.lab.results_so_far import ResultsSoFar
from bandit_engine.results import Difference, Result

_ERRORS_NOTE = (
    "Errors are standard errors, which miss rare, costly runs not yet seen; “Could be up to” "
    "allows for those."
)
_UNCLEAR = "These runs do not show whether its mean regret is above or below the first row's."


def summary_rows(so_far: ResultsSoFar) -> Rows:
    beside = beside_regret(so_far.experiment.machines, [each.result for each in so_far.current])
    rows: Rows = [
        (
            "Policy",
            "Runs",
            "Mean\nregret",
            "Its\nerror",
            "Could be\nup to",
            "SD of\none run",
            *(title.replace(" ", "\n") for title in beside),
            "Minus\nfirst row",
            "Paired\nerror",
        )
    ]
    for each, paired, *more in zip(
        so_far.current, so_far.differences, *beside.values(), strict=True
    ):
        r = each.result
        label = " ".join([each.label, *_marks(r, paired)])
        highest = r.regret_range[1] if r.runs >= bands.FEWEST_RUNS else None
        against = (paired.mean, paired.se) if paired else (None, None)
        rows.append((label, r.runs, r.regret, r.regret_se, highest, r.regret_sd, *more, *against))
    return rows


def summary_note(so_far: ResultsSoFar) -> str:
    if not so_far.current:
        return so_far.waiting_text
    marks: dict[str, str] = {}
    for each, paired in zip(so_far.current, so_far.differences, strict=True):
        marks |= _marks(each.result, paired)
    footnotes = (f"{mark} {text}" for mark, text in marks.items())
    notes = regret_note(so_far.experiment.machines), _ERRORS_NOTE, _paired_note(so_far)
    return so_far.note(*notes, _blind_note(so_far), why_no_bound(so_far), *footnotes)


def _blind_note(so_far: ResultsSoFar) -> str:
    if (floor := blind_regret(so_far.experiment.machines, so_far.experiment.rounds)) is None:
        return ""
    return f"{BLIND_FLOOR} {reading(floor)}."


def _paired_note(so_far: ResultsSoFar) -> str:
    world, runs = so_far.experiment.machines, [each.result.runs for each in so_far.current]
    if len(runs) < 2:
        return ""
    both = ", over the runs that both have finished" if len(set(runs)) > 1 else ""
    taken = f"from the first row are taken run by run{both}"
    if world.regret_in_hindsight:
        return f"Differences {taken}."
    return f"Every policy meets the same payouts, so differences {taken}, and shared luck cancels."


def _marks(result: Result, paired: Difference | None) -> dict[str, str]:
    """The footnotes of a row's bound, and of its difference from the first row."""
    marks, job = {}, result.job
    if result.bound is not None and (worst := job.world.worst_regret(job.rounds)) is not None:
        if not result.bound_proved:
            marks["*"] = "The bound as usually stated; the proof covers only α ≥ 3."
        if result.bound > worst:
            marks["†"] = (
                f"The bound is above the worst possible regret, {reading(worst)}, "
                "so it says nothing yet."
            )
    if paired and (paired.runs < bands.FEWEST_RUNS or paired.range[0] <= 0 <= paired.range[1]):
        marks["‡"] = _UNCLEAR
    return marks


def why_no_bound(so_far: ResultsSoFar) -> str:
    e = so_far.experiment
    caveats = (theory.ucb_caveat(e.machines, policy, e.rounds) for policy in e.policies)
    return next(filter(None, caveats), "") if e.machines.lost_assumption else ""
