"""Count a duel's states from below, on its grids of wounds. That is far quicker than listing them."""

from collections.abc import Iterable

import numpy as np

from probcalc.call import Call
from probcalc.model.order import TurnOrder
from probcalc.model.setup import Slot
from probcalc.model.states import StateSpace
from probcalc.probability.arrays import Floats
from probcalc.solve.bounded.duel import Duel, Pairs

_FLOOR, _BUDGET, _ROUNDS = 1e-8, 4_000_000, 30  # The pass takes about a second at most.


def states_held(space: StateSpace, enough: int, call: Call) -> int:
    """The most distinct states that the turns of one round lead to. It stops once they are more than `enough`."""
    census = _Census(space, call, enough)
    census.run(_FLOOR, _FLOOR, _BUDGET, _ROUNDS)
    return census.most


class _Census(Duel):
    def __init__(self, space: StateSpace, call: Call, enough: int) -> None:
        super().__init__(space, call)
        self.most, self.after_turns, self.enough = 0, 0, enough

    def _round(self, live: dict[TurnOrder, Pairs], round: int) -> dict[TurnOrder, Pairs]:
        # Orders that differ only in where the first round began may hold the same states, so only one of them counts.
        by_slots: dict[tuple[Slot, ...], int] = {}
        later: dict[TurnOrder, Pairs] = {}
        for order, pairs in live.items():
            self.after_turns = 0
            later |= super()._round({order: pairs}, round)
            by_slots[order.slots] = max(by_slots.get(order.slots, 0), self.after_turns)
        self.most = max(self.most, sum(by_slots.values()))
        return later

    def _turn(self, pairs: Pairs, actor: int, round: int) -> Pairs:
        pairs = super()._turn(pairs, actor, round)
        self.after_turns += int(np.count_nonzero(pairs.grids))
        return pairs

    def _must_stop(self, fighting: Iterable[Floats]) -> bool:
        return self.most > self.enough or super()._must_stop(fighting)
