"""A figure's value in each of some sampled fights."""

import math
from collections.abc import Sequence

import numpy as np

from probcalc import limits
from probcalc.model.common import DIES, FLEES
from probcalc.model.setup import ENDINGS, ENDLESS
from probcalc.probability.arrays import Ints
from probcalc.solve.sampled.fights import RESULTS, Fights


def values(fights: Fights, who: int | None, path: Sequence[str]) -> tuple[Ints, float] | None:
    """The values whose mean is the figure at `path`, of the fight or of one fighter, and how far apart they can be.

    A variance is no such mean, so it has none.
    """
    name, *rest = path
    fallen = fights.fallen()
    if name in ENDINGS:
        return fights.endings == RESULTS.index(name), 1
    if name == "any_hero_falls":
        return np.asarray(fallen[:, : fights.setup.heroes.bit_count()].any(axis=1)), 1
    if name == "falls":
        return fallen[:, who].copy(), 1
    if name in ("dies", "flees"):
        fated: Ints = fights.by_fighter(fights.fates) == (DIES if name == "dies" else FLEES)
        return fated[:, who].copy(), 1
    if who is None:
        going = (fights.endings == 0) | (fights.endings == RESULTS.index(ENDLESS))
        counts, span = np.where(going, np.int16(limits.ROUNDS + 1), fights.rounds), math.inf
    else:
        counts, span = fights.by_fighter(fights.wounds)[:, who].copy(), fights.setup.fighters[who].limit
    if len(rest) == 2:
        row = np.int64(rest[1])
        return counts == row if rest[0] == "exactly" else counts >= row, 1
    return (counts, span) if rest == ["mean"] else None
