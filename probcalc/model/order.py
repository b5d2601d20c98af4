"""Whose turn it is in one fight, and whom they may choose."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from probcalc.model import common
from probcalc.model.setup import FightSetup, Slot, mask, within
from probcalc.model.steps import ACTOR, ROLES, Choose, Participants


class TurnOrder(NamedTuple):
    """The slots of those who stand or are still to arrive. Orders that differ only in the fallen are one."""

    slots: tuple[Slot, ...]
    position: int = 0
    opens_round: bool = True  # Position 0 does not open a round when the one before it has just fallen.
    ending: str | None = None

    @property
    def slot(self) -> Slot:
        return self.slots[self.position]

    @property
    def standing(self) -> int:
        return mask({slot.who for slot in self.slots})

    @property
    def turns_left(self) -> int:
        return len(self.slots) - self.position

    def after(self, setup: FightSetup, fell: int, bled: int, turn_over: bool) -> "TurnOrder":
        """The order once these have fallen. If the turn is not over, its actor must still stand."""
        slots, position = self.slots, self.position + turn_over
        if fell or bled:
            if ending := common.RESULTS[common.result(setup, self.standing & ~fell, bled)]:
                return TurnOrder((), 0, False, ending)
            position = sum(not fell >> slot.who & 1 for slot in slots[:position])
            slots = tuple([slot for slot in slots if not fell >> slot.who & 1])
        return TurnOrder(slots, position % len(slots), position == len(slots))


def alone(actor: int) -> Participants:
    """The participants as a turn begins."""
    return tuple(actor if role == ACTOR else None for role in ROLES)


def with_role(participants: Participants, role: int, who: int | None) -> Participants:
    return (*participants[:role], who, *participants[role + 1 :])


def candidates(setup: FightSetup, step: Choose, actor: int, present: int) -> list[int]:
    """Those whom a step may choose. With several, `picks_weakest` says how; otherwise it is at random."""
    pick, preferred = setup.targeting[actor]
    if step.ally:
        return list(within(common.first(present & setup.side(actor) & ~(1 << actor))))
    found = common.targets(setup, present, setup.enemies(actor), preferred)
    return list(within(common.first(found) if pick == "first" else found))


def picks_weakest(setup: FightSetup, actor: int) -> bool:
    return setup.targeting[actor].pick == "weakest"


def weakest(setup: FightSetup, among: Sequence[int], wounds: Callable[[int], int]) -> int:
    """The one nearest to falling, and the first listed on a tie."""
    return min(among, key=lambda who: setup.fighters[who].limit - wounds(who))
