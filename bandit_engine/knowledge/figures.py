"""How many decimals a policy's figures are shown with."""

from bandit_engine.base.wording import figure


def decimals_for(value: float, usual: int) -> int:
    """The decimals to show: `usual`, or more for a small rate such as 1%."""
    size = abs(value)
    return max(usual, 5 if 5e-6 < size < 0.002 else 4 if 5e-6 < size < 0.03 else 0)


def live(value: float, decimals: int | None = None) -> str:
    """One of this round's numbers, for a formula."""
    return f"«{figure(value, decimals_for(value, 3) if decimals is None else decimals)}»"
