"""What the programs keep for a control variate: first a log of rolls, and then each fight's swing.

A roll's swing is how far it moves a rough forecast of the heroes' chance, less how far it does so on average. It is a
weighted sum of four terms: whether the roll fells someone, and the wounds that it deals, each less its mean, and each
times two slopes of the forecast. All are whole numbers, from tables that are fixed before the roll. So a swing's mean
is exactly 0, however poor the forecast, and both programs get the same.
"""

from typing import NamedTuple

import numpy as np

from probcalc.model.steps import ROLES
from probcalc.probability.arrays import Ints

GRADE_BITS = 8  # A roll's grade is the first bits of its draw, so all grades are equally likely.
GRADES = 1 << GRADE_BITS
STRENGTH_BITS, LEVEL_BITS = 20, 6  # of a side's strength, and the first of those, which pick a slope
TERMS = 4
SLOPE_UNIT = 1 << 12
ONE = 1 << 40  # a swing from a sure loss to a sure win
MOST = 2 * ONE  # A fight's swing is left as it is once it gets this far, so that it is bounded.
LOGGED_ROLLS = 4  # in each turn


class Harms(NamedTuple):
    """The wounds that each chance deals, on average, in the rest of its turn. Row 0 is for one that deals none."""

    rows: Ints  # by the program's number for a chance. The last stands for all higher numbers.
    roles: Ints  # by row: who suffers them
    wounds: Ints  # by row and grade
    # By row and the wounds that the sufferer has left, summed over the grades. The last stands for any more.
    falls: Ints
    dealt: Ints


class Forecast(NamedTuple):
    """A side's strength is the sum, over those who stand, of `standing` and of `per_wound` for each wound left."""

    standing: Ints  # by fighter, and then 0 for nobody
    per_wound: Ints
    # By the side that is harmed, the heroes' level and the foes': the slope of the heroes' chance in that side's
    # strength, and the same times that side's lead. The second stands for the curve that the first leaves out.
    slopes: Ints


class Swings:
    """Those of some fights, as they are played. With no `weights`, it keeps each term apart, to fit them to."""

    def __init__(self, harms: Harms, forecast: Forecast, weights: Ints, strengths: list[int], size: int) -> None:
        self.harms, self.forecast = harms, forecast
        self.weights = weights  # by fighter and term
        self.strengths = np.repeat(np.array(strengths, np.int32), size)  # by side and fight
        self.totals = np.zeros(size, np.int64)
        self.terms = np.zeros((0 if len(weights) else size * len(forecast.standing), TERMS), np.int64)  # by cell


class RollLog:
    """The first rolls of each turn. A turn's place is its slot's, times the number of fights, plus its fight's."""

    def __init__(self, turns: int) -> None:
        self.counts = np.zeros(turns, np.int8)
        # By roll and turn: the chance, the grade, and the wounds that each role has had since.
        self.rolls = np.zeros((LOGGED_ROLLS, turns, 2 + len(ROLES)), np.int32)
        self.earlier: list[Ints] = []

    def end_round(self) -> None:
        most = int(self.counts.max())
        self.earlier += [self.rolls[n].take(np.flatnonzero(self.counts > n), axis=0) for n in range(most)]
        self.counts[:] = 0
