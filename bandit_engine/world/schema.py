"""The registry of worlds, and the one reader of their descriptions.

A new kind of world is one new file and one entry here.
"""

import re
from collections.abc import Mapping
from typing import Any

from bandit_engine.base.errors import InputError
from bandit_engine.base.wording import listed, quoted
from bandit_engine.world.changing import ChangingMachines
from bandit_engine.world.goals import GOAL, NAME_THE_BEST, goal_from
from bandit_engine.world.house import House
from bandit_engine.world.keys import BadKey, Description, Key, KeySet, number_from, reading_key
from bandit_engine.world.machines import Machines
from bandit_engine.world.naming_forms import NAMING_KEY_SETS
from bandit_engine.world.payouts import PAYOUTS, Payout, as_payout, payout_keys
from bandit_engine.world.recorded import RecordedMachines
from bandit_engine.world.redrawn import RedrawnMachines
from bandit_engine.world.rigged import RiggedMachines
from bandit_engine.world.visitors import VisitorMachines
from bandit_engine.world.world import World

WORLDS: tuple[type[World], ...] = (
    Machines,
    ChangingMachines,
    RecordedMachines,
    RedrawnMachines,
    VisitorMachines,
    House,
    RiggedMachines,
)

PAYOUT = Key("payout", "Payouts", f"{listed(PAYOUTS, 'or')}; bernoulli unless given")


def key_sets() -> list[KeySet]:
    """The entries of a form's list of worlds."""
    return [*_key_sets_of_worlds(), *NAMING_KEY_SETS]


def _key_sets_of_worlds() -> list[KeySet]:
    return [key_set for kind in WORLDS for key_set in kind.key_sets]


def all_keys() -> dict[str, Key]:
    own = _key_sets_of_worlds()
    keys = [key for key_set in own for key in key_set.keys]
    for key_set in own:
        for name in key_set.settled:
            values = [each.settled[name] for each in own if name in each.settled]
            keys.append(Key(name, name, listed(values, "or")))
    keys += [GOAL, PAYOUT, *(key for kind in PAYOUTS.values() for key in kind.keys)]
    return {key.name: key for key in keys}


def read_world(description: Description) -> World:
    """Build the world that `description` describes. A BadKey names the key at fault."""
    description = _flattened(description)
    payout = read_payout(description)
    key_set = _key_set_of_world(description)
    kind = next(kind for kind in WORLDS if key_set in kind.key_sets)
    with reading_key(key_set.keys[0].name):
        world = kind.read({**description, **key_set.settled}, payout)
    with reading_key(GOAL.name):
        return world.with_goal(str(description.get(GOAL.name, world.goal)))


def read_payout(description: Description) -> Payout:
    shape = {}
    for name, kind in payout_keys().items():
        if name in description:
            with reading_key(name):
                shape[name] = number_from(description[name], 1000)
                kind(**{name: shape[name]})
    with reading_key(PAYOUT.name):
        return as_payout(str(description.get(PAYOUT.name, "bernoulli")), **shape)


def key_set_for(description: Description) -> KeySet:
    """The entry of a form's list that holds `description`."""
    plain = _key_set_of_world(description)
    if GOAL.name in description and goal_from(description[GOAL.name]) == NAME_THE_BEST:
        for naming in NAMING_KEY_SETS:
            if {*plain.key_names} <= {*naming.key_names}:
                return naming
    return plain


def _key_set_of_world(description: Description) -> KeySet:
    """The first key set that accepts all the keys of `description`, whatever its goal."""
    known = all_keys()
    for name in description:
        if name not in known:
            raise BadKey("", f"There is no field {quoted(name)}.")
    if not describes_machines(description):
        firsts = {key_set.keys[0].name.partition(".")[0]: None for key_set in key_sets()}
        raise BadKey("", f"Give {listed(firsts, 'or')}.")
    fitting = _key_sets_of_worlds()
    taken: list[str] = []
    settling = {name for key_set in fitting for name in key_set.settled}
    for name in sorted(description, key=lambda name: name not in settling):
        if name in (PAYOUT.name, GOAL.name) or name in payout_keys():
            continue
        fitting = [key_set for key_set in fitting if name in key_set.key_names]
        if not fitting:
            raise BadKey(name, f"This does not go with {listed(taken)}.")
        taken.append(name)
        if name in settling:
            offered, chosen = [r.settled[name] for r in fitting], str(description[name]).strip()
            if (word := re.sub("[ -]", "_", chosen.lower())) not in offered:
                raise BadKey(name, f"{quoted(chosen)} is not {listed(offered, 'or')}.")
            fitting = [fitting[offered.index(word)]]
            taken[-1] += f" = {chosen}"
    for name in (*fitting[0].settled, *(key.name for key in fitting[0].keys if key.required)):
        if name not in description:
            choices = f" Give {all_keys()[name].meaning}." if name in settling else ""
            raise BadKey(name, f"This field is missing.{choices}")
    return fitting[0]


def describes_machines(description: Description) -> bool:
    return any(name in description for key_set in key_sets() for name in _enough(key_set))


def _enough(key_set: KeySet) -> list[str]:
    """Its first key and, if that may be left out, the keys that choosing it fills in."""
    first = key_set.keys[0]
    return [first.name, *(() if first.required else key_set.settled)]


def overridden(world: World, changes: Description) -> World:
    """`world` with some keys changed. If they give new machines, its payouts and goal stay."""
    kept = world.describe()
    key_set = _key_set_of_world(kept)
    keeps_its_key_set = bool(key_set.settled) and key_set.keys[0].name in changes
    if describes_machines(changes) and not (
        keeps_its_key_set and changes.keys().isdisjoint(key_set.settled)
    ):
        kept = world.payout.describe() | world.goal_described()
    return read_world({**kept, **changes})


def world_table(world: World) -> dict[str, Any]:
    """The world's description as a file holds it, with dotted keys as nested tables."""
    table: dict[str, Any] = {}
    for name, value in world.describe().items():
        outer, _, inner = name.rpartition(".")
        (table.setdefault(outer, {}) if outer else table)[inner] = value
    return table


def with_world_gathered(table: Description) -> dict[str, Any]:
    """A copy of `table` with the keys that describe a world moved into one entry, `machines`."""
    names = {name.partition(".")[0] for name in all_keys()}
    world = {name: value for name, value in table.items() if name in names}
    return {"machines": world} | {name: table[name] for name in table if name not in names}


def read_world_table(table: Description, place: str = "") -> World:
    """Read a world from a file's table. Errors name the key after `place`, the table's name."""
    try:
        return read_world(table)
    except BadKey as error:
        where = ".".join(filter(None, (place, error.key)))
        raise InputError(f"{where}: {error.problem}" if where else error.problem) from None


def _flattened(table: Description) -> dict[str, object]:
    flat: dict[str, object] = {}
    for name, value in table.items():
        if isinstance(value, Mapping):
            flat |= {f"{name}.{inner}": each for inner, each in value.items()}
        else:
            flat[name] = value
    return flat
