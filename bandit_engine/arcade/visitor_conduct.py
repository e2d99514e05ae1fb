"""What a person did with each kind of visitor, told with no verdict and no true mean."""

import numpy as np

from bandit_engine.arcade.conduct import Conduct
from bandit_engine.arcade.remark import Remark, RemarkKind
from bandit_engine.base.arrays import Ints
from bandit_engine.base.wording import counted, listed, quoted
from bandit_engine.knowledge.likeness import FEW_KINDS

_FEWEST_VISITS = 3  # With fewer, a kind has no favourite to speak of.
_MOST_NAMED = 3
_MOSTLY = 0.75  # Taking two machines in turn nearly always gives one a bare majority.


def visitor_remarks(did: Conduct, kinds: Ints) -> list[Remark | None]:
    """In place of the remarks on averages and streaks, which would mix the kinds."""
    voice, words, names = did.voice, did.setting.words, did.setting.kind_names
    if not did.switches.any():
        text = f"You chose {voice.name(int(did.choices[0]))} for every {words.visitor}."
        return [Remark(RemarkKind.DESCRIPTION, 1, text), did.left_untried()]
    if len(names) > FEW_KINDS:
        text = f"There are too many kinds of {words.visitor} to tell what you chose for each."
        return [Remark(RemarkKind.DESCRIPTION, did.played, text), did.left_untried()]
    pulls = np.zeros((len(names), did.setting.machines), np.intp)
    np.add.at(pulls, (kinds, did.choices), 1)
    visits = pulls.sum(axis=1)
    often = [k for k in np.argsort(-visits, kind="stable").tolist() if visits[k] >= _FEWEST_VISITS]
    remarks: list[Remark | None] = []
    settled = [kind for kind in often if pulls[kind].max() >= _MOSTLY * visits[kind]][:_MOST_NAMED]
    if settled:
        pairs = (f"{voice.name(int(pulls[k].argmax()))} for {quoted(names[k])}" for k in settled)
        remarks.append(
            Remark(RemarkKind.DESCRIPTION, did.played, f"You mostly chose {listed(pairs)}.")
        )
    elif often:
        text = (
            f"You spread your {words.pull}s: with each kind that came often, "
            f"no {words.machine} got three in four of them."
        )
        remarks.append(Remark(RemarkKind.DESCRIPTION, did.played, text))
    if narrow := [kind for kind in often if not pulls[kind].all()]:
        kind = narrow[0]
        untried = voice.several(np.flatnonzero(pulls[kind] == 0).tolist())
        came = counted(int(visits[kind]), "time")
        text = f"{quoted(names[kind])} came {came}, and you never tried {untried} there."
        remarks.append(
            Remark(RemarkKind.DESCRIPTION, int(np.flatnonzero(kinds == kind)[-1]) + 1, text)
        )
    return remarks
