"""Brings a world's usual policies into a form, so that choosing the world is enough."""

from contextlib import suppress

from bandit_engine.policies import Policy, as_policies
from bandit_engine.world.world import USUAL_POLICIES, World
from bandit_gui.forms.policy_form import PolicyList
from bandit_gui.widgets.fields import Complaint


class UsualPolicies:
    """Keeps a list of policies for each sort of world, and shows that of the chosen one.

    A list that the user has made their own goes along to a new sort, behind its usual policies.
    A person who is the house meets one agent, so meanwhile the list waits.
    """

    def __init__(self, policies: PolicyList, world: World | None) -> None:
        self._policies = policies
        self.meets_house = world is not None and world.is_rigged_by_hand
        self._sort = USUAL_POLICIES if world is None or self.meets_house else world.usual_policies
        self._lists: dict[tuple[str, ...], tuple[Policy, ...]] = {}

    def follow(self, world: World, otherwise: tuple[Policy, ...] = ()) -> None:
        """`otherwise` is shown on leaving the house, if no list has waited."""
        if world.is_rigged_by_hand != self.meets_house:
            self.meets_house = world.is_rigged_by_hand
            if self.meets_house:
                with suppress(Complaint):
                    self._lists[self._sort] = tuple(
                        each.value(None) for each in self._policies.forms
                    )
                self._policies.set_policies(as_policies(world.usual_policies))
            else:
                self._policies.set_policies(self._lists.get(self._sort) or otherwise)
        if self.meets_house or (sort := world.usual_policies) == self._sort:
            return
        with suppress(Complaint):
            self._lists[self._sort] = shown = self._policies.value(None)
            usual = as_policies(self._sort)
            own = [each for each in shown if each not in usual]
            kinds = {each.name for each in own}
            fresh = [each for each in as_policies(sort) if each.name not in kinds]
            room = self._policies.limit.most - len(own)
            self._sort = sort
            if shown:  # Practice needs no agent.
                self._policies.set_policies(self._lists.get(sort) or (*fresh[:room], *own))
