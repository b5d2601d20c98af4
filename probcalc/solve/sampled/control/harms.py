"""Learn from a log what each roll deals. That needs nothing of the game but the wounds that follow."""

import numpy as np

from probcalc.model.steps import ROLES
from probcalc.probability.arrays import Ints
from probcalc.solve.sampled.control.swings import GRADES, Harms, RollLog

_FEWEST_ROLLS = 8  # of a chance, to learn anything from


def harms_in(log: RollLog) -> Harms:
    rolls = np.concatenate([np.zeros((0, 2 + len(ROLES)), np.int32), *log.earlier])
    chances, grades, suffered = rolls[:, 0], rolls[:, 1], rolls[:, 2:]
    count = int(chances.max(initial=0)) + 2
    by_role = np.stack([np.bincount(chances, np.abs(suffered[:, role]), count) for role in ROLES])
    known = np.flatnonzero(by_role.any(axis=0) & (np.bincount(chances, minlength=count) >= _FEWEST_ROLLS))
    rows, roles = np.zeros(count, np.int32), np.zeros(len(known) + 1, np.int32)
    rows[known], roles[1:] = np.arange(1, len(known) + 1), by_role.argmax(axis=0)[known]
    own = rows.take(chances)
    wounds = _means(own * GRADES + grades, suffered[np.arange(len(own)), roles.take(own)] * (own > 0), len(roles))
    return Harms(rows, roles, wounds, *_by_wounds_left(wounds))


def _means(cells: Ints, wounds: Ints, rows: int) -> Ints:
    """By row and grade. Outcomes are in order, so a grade that was never rolled is taken to be as the one below."""
    counts, sums = (np.bincount(cells, own, rows * GRADES).reshape(rows, GRADES) for own in (None, wounds))
    met = np.where(counts > 0, np.arange(GRADES), 0)
    means: Ints = np.rint(sums / np.maximum(counts, 1)).astype(np.int32)
    return np.take_along_axis(means, np.maximum.accumulate(met, axis=1), axis=1)


def _by_wounds_left(wounds: Ints) -> tuple[Ints, Ints]:
    """How many grades fell one who has so many wounds left, and the sum of the wounds that it takes from them."""
    width = int(wounds.max()) + 2
    cells = np.maximum(wounds, 0) + width * np.arange(len(wounds))[:, None]
    exactly = np.bincount(cells.ravel(), minlength=len(wounds) * width).reshape(-1, width)
    falls = exactly[:, ::-1].cumsum(axis=1)[:, ::-1]
    dealt = falls.cumsum(axis=1) - GRADES + np.minimum(wounds, 0).sum(axis=1)[:, None]
    return np.ascontiguousarray(falls, np.int32), np.ascontiguousarray(dealt, np.int32)
