"""The part of a world's form that holds a data file's machines."""

from pathlib import Path

from bandit_engine.base.wording import counted
from bandit_engine.world.data_keys import COUNTS, KINDS, LABEL, REPLAY
from bandit_engine.world.keys import Description, Key
from bandit_engine.world.machines import BATCH
from bandit_engine.world.rereading import PAYOUTS_KEY
from bandit_gui.forms.data_dialog import DataDialog, ask_for_data
from bandit_gui.forms.key_fields import KeyField
from bandit_gui.widgets.buttons import Button
from bandit_gui.widgets.fields import SwitchField
from bandit_gui.widgets.labels import label, tooltip
from bandit_gui.widgets.layouts import STRETCH, boxed, row

_INVITATION = "A CSV, TSV or Excel table of payouts or counts."


class DataField(KeyField):
    """The field that chooses a data file. Its value describes the whole world but the batch."""

    def __init__(self, key: Key) -> None:
        super().__init__(key)
        self.caption.hide()
        self.edit.hide()
        self.setToolTip("")
        self._held: dict[str, object] = {}
        self.about = label(_INVITATION, wrap=True)
        self.about.setMinimumWidth(1)  # A file's name may be one long word.
        choose = Button("Choose a file…", lambda: ask_for_data(self, self._preview))
        self.replay = SwitchField(REPLAY.title, False)
        self.replay.setToolTip(tooltip(REPLAY.meaning))
        self.replay.edited.connect(self.edited)
        self.body.setSpacing(8)
        self.body.insertWidget(0, self.about)
        self.body.insertWidget(1, boxed(row(choose, STRETCH)))
        self.body.insertWidget(2, self.replay)
        self.setFocusProxy(choose)

    def fill(self, value: object) -> None:
        held = self._held = dict(value) if isinstance(value, dict) else {}
        held.pop(BATCH.name, None)
        self.replay.setChecked(bool(held.pop(REPLAY.name, False)))
        counts = held.get(COUNTS.name)
        counts = counts if isinstance(counts, list) else []
        kinds = held.get(KINDS.name)
        self.replay.setVisible(PAYOUTS_KEY in held and len(set(counts)) == 1 and not kinds)
        rows = (
            counted(max(counts, default=0), "row")
            if LABEL.name in held
            else counted(sum(counts), "pull")
        )
        size = f"{counted(len(counts), 'machine')}, {rows}"
        if isinstance(kinds, int):
            size += f", {counted(kinds, 'kind')} of visitor"
        source = held.get("data.source") or "Your data"
        lower = " Lower is better." if held.get("data.better") == "lower" else ""
        self.about.setText(f"{source}: {size}.{lower}" if held else _INVITATION)

    def suggest(self, example: str) -> None:
        """Do nothing, since there is no example of a person's own data."""

    def entry(self) -> dict[str, object]:
        return self._held | ({REPLAY.name: True} if self.replay.isChecked() else {})

    def _preview(self, paths: list[Path]) -> None:
        DataDialog(self, paths, {"Use these machines": self._take}).open()

    def _take(self, description: Description) -> None:
        self.fill(description)
        self.edited.emit()
