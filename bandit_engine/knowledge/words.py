"""What a world calls its machines, pulls and wins. Each noun takes an s in the plural."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Words:
    story: str = ""  # Its name in a world's description, which also picks the machines' picture.
    machine: str = "machine"
    pull: str = "pull"
    round: str = "round"
    win: str = "win"  # A payout of 1.
    to_pull: str = "pull"  # What a player does with a machine.
    pulled: str = "pulled"
    invitation: str = "pull me"
    won: str = "paid 1"  # How one pull turned out.
    lost: str = "paid 0"
    winnings: str = "Won"  # Over a column of totals.
    luck: str = "luck"
    sober: bool = False  # Lives are at stake, so nothing is celebrated or joked about.
    source: str = ""  # Of a story's counts.

    @property
    def credit(self) -> str:
        counts = f"Counts from {self.source}. " if self.source else ""
        return f"{counts}The observed rates are taken as the truth." if self.story else ""


ARCADE = Words()
# Where lower is better: for amounts, and for payouts of 0 or 1.
COSTS = Words(win="failure", won="cost 1", lost="cost 0", winnings="Cost", sober=True)
FAILURES = replace(COSTS, winnings="Failures")
STORIES = {
    words.story: words
    for words in (
        Words(
            "headlines",
            machine="headline",
            pull="view",
            round="reader",
            win="click",
            to_pull="show",
            pulled="shown",
            invitation="show this",
            won="clicked",
            lost="no click",
            winnings="Clicks",
        ),
        Words(
            "game",
            machine="version",
            pull="install",
            round="install",
            win="return",
            to_pull="offer",
            pulled="offered",
            invitation="offer this",
            won="came back",
            lost="stayed away",
            winnings="Returns",
        ),
        Words(
            "trial",
            machine="treatment",
            pull="patient",
            round="patient",
            win="survivor",
            to_pull="give",
            pulled="given",
            invitation="treat",
            won="survived",
            lost="died",
            winnings="Survived",
            luck="chance",
            sober=True,
        ),
    )
}
