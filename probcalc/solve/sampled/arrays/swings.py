"""Keep the log of rolls and the swings of `control.swings`, for many turns at once."""

import numpy as np

from probcalc.probability.arrays import Ints
from probcalc.solve.sampled.control.swings import (
    GRADE_BITS,
    GRADES,
    LEVEL_BITS,
    LOGGED_ROLLS,
    MOST,
    STRENGTH_BITS,
    RollLog,
    Swings,
)
from probcalc.solve.sampled.fights import Fights


def log_rolls(log: RollLog, turns: Ints, chances: Ints, grades: Ints) -> None:
    room = log.counts.take(turns) < LOGGED_ROLLS
    turns, rolls = turns[room], np.zeros((np.count_nonzero(room), log.rolls.shape[2]), np.int32)
    rolls[:, 0], rolls[:, 1] = chances[room], grades[room]
    log.rolls[log.counts.take(turns), turns] = rolls
    log.counts[turns] += 1


def log_wounds(log: RollLog, turns: Ints, role: int, wounds: Ints) -> None:
    """The rolls that a turn has yet to make get them too, but are cleared as they are made."""
    for rolls in log.rolls[: log.counts.max()]:
        rolls[turns, 2 + role] += wounds


def swing(fights: Fights, swings: Swings, which: Ints, who: Ints, rows: Ints, grades: Ints) -> None:
    """A roll in each of these fights, with the fighter who suffers its harm."""
    harms, cells, totals = swings.harms, who * fights.size + which, swings.totals.take(which)
    left = np.minimum(fights.limits.take(who) - fights.wounds.take(cells), harms.falls.shape[1] - 1)
    wounds, usual = harms.wounds.take((rows << GRADE_BITS) + grades), rows * harms.falls.shape[1] + left
    counts = (np.abs(totals) < MOST) & (fights.statuses.take(cells) > 0)
    falls = (harms.falls.take(usual) - GRADES * (wounds >= left)).astype(np.int64) * counts
    dealt = (harms.dealt.take(usual) - GRADES * np.minimum(wounds, left)).astype(np.int64) * counts
    heroes, foes = (swings.strengths.take(own) >> STRENGTH_BITS - LEVEL_BITS for own in (which, which + fights.size))
    levels = ((who >= fights.setup.heroes.bit_count()) << LEVEL_BITS | heroes) << LEVEL_BITS | foes
    terms = [spared * swings.forecast.slopes.take(2 * levels + n) for n in (0, 1) for spared in (falls, dealt)]
    if len(swings.terms):
        swings.terms[cells] += np.stack(terms, axis=1)
    else:
        swings.totals[which] = sum((swings.weights[:, n].take(who) * term for n, term in enumerate(terms)), totals)


def weaken(fights: Fights, swings: Swings, which: Ints, who: Ints, before: Ints, after: Ints, falls: Ints) -> None:
    """One who stands in each of these fights goes from one number of wounds to another, and may fall."""
    standing, per_wound, _ = swings.forecast
    lost = per_wound.take(who) * (np.where(falls, fights.limits.take(who), after) - before) + standing.take(who) * falls
    swings.strengths[(who >= fights.setup.heroes.bit_count()) * fights.size + which] -= lost
