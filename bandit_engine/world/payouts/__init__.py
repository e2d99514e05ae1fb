"""The registry of payout kinds. A new kind is one new file and one entry here."""

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed, quoted
from bandit_engine.world.payouts.bernoulli import Bernoulli
from bandit_engine.world.payouts.beta import Beta
from bandit_engine.world.payouts.gaussian import Gaussian
from bandit_engine.world.payouts.payout import Payout

__all__ = ["PAYOUTS", "Payout", "as_payout", "payout_keys"]

_IN_ORDER: tuple[type[Payout], ...] = (Bernoulli, Beta, Gaussian)
PAYOUTS = {kind.name: kind for kind in _IN_ORDER}


def payout_keys() -> dict[str, type[Payout]]:
    """The payout kind that owns each shape parameter, by the parameter's name."""
    return {key.name: kind for kind in PAYOUTS.values() for key in kind.keys}


def as_payout(payout: Payout | str, **shape: float) -> Payout:
    """A payout itself, or one by its name. Another kind's σ or κ is checked, and unused."""
    if isinstance(payout, Payout):
        return payout
    chosen = PAYOUTS.get(str(payout).strip().lower())
    if chosen is None:
        raise InputError(f"{quoted(str(payout))} is not {listed(PAYOUTS, 'or')}.")
    owners = payout_keys()
    for name, value in shape.items():
        if name not in owners:
            raise InputError(f"No payout takes {quoted(name)}. They take {listed(owners)}.")
        owners[name](**{name: value})
    return chosen(**{key.name: shape[key.name] for key in chosen.keys if key.name in shape})
