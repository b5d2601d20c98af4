"""The order of a round in many fights at once: `initiative.slots_by` for arrays."""

from collections.abc import Sequence

import numpy as np

from probcalc.model.setup import FightSetup, Slot
from probcalc.probability.arrays import Ints

_LAST = -(1 << 20)  # an initiative below any that can be rolled


def ordered(
    setup: FightSetup, slots: Sequence[Slot], scores: Sequence[Ints], size: int, standing: Ints | None = None
) -> Ints:
    """By position and fight: a place in `slots`. `scores` is by fighter, and those not `standing` come last."""
    ranks = np.empty((len(slots), size), np.int32)
    for place, (who, band) in enumerate(slots):
        score = np.asarray(setup.fighters[who].fixed_slots.get(band, scores[who]), np.int32)
        rank = place - ((score if standing is None else np.where(standing >> who & 1, score, _LAST)) << 8)
        # An insertion sort of whole rows is several times as quick as sorting each fight's few ranks.
        for earlier in ranks[:place]:
            earlier[:], rank = np.minimum(earlier, rank), np.maximum(earlier, rank)
        ranks[place] = rank
    order: Ints = ranks.astype(np.int8)  # The low byte is the place.
    if not setup.sides_fill_slots:
        return order
    heroes = setup.heroes.bit_count()
    foes_so_far = np.zeros(size, np.int8)
    for position, places in enumerate(order):
        foe = places >= heroes
        places[:] = foe * (heroes + foes_so_far) + ~foe * (position - foes_so_far)
        foes_so_far += foe
    if standing is None:
        return order
    # A side's slots go first to those of it who stand.
    waiting = np.array([2 * (who >= heroes) + 1 - (standing >> who & 1) for who, _ in slots], np.int8)
    return np.take_along_axis(waiting.argsort(axis=0, kind="stable"), order, axis=0).astype(np.int8)
