"""A 99% interval for the mean of bounded values, by betting. It narrows with their variance, and holds for any number.

Stake a share of one's wealth on each value's being above a centre. Each bet multiplies the wealth by
1 + stake * (value - centre), which on average is 1 + stake * (mean - centre). By Ville's inequality, the chance is at
most 1 in 200 that the wealth ever gets to 200 times what that average would make it. So the wealth gives a lower limit
to the mean, and that of the opposite bet gives an upper one. Both hold even if the betting stops when they look close.
"""

import math
from typing import NamedTuple

import numpy as np

from probcalc.probability.arrays import Floats
from probcalc.probability.numbers.kinds import CONFIDENCE

_LOG_ODDS = math.log(2 / (1 - CONFIDENCE))
_MOST_AT_RISK = 0.9  # of the wealth, in one bet
_UNIT = 2.0**-36  # Logs are summed as whole numbers of these, so the order of the sum cannot matter.


class Bets(NamedTuple):
    """The stake and the centre must be settled before any value is seen."""

    stake: float
    centre: float
    trials: int = 0
    rising: int = 0  # the log of the wealth from betting on high values
    falling: int = 0

    def plus(self, least: Floats, most: Floats) -> "Bets":
        """With some more values, each known to be between two ends."""
        rising, falling = (
            _log_wealth(self.stake * (least - self.centre)),
            _log_wealth(self.stake * (self.centre - most)),
        )
        return Bets(self.stake, self.centre, self.trials + len(least), self.rising + rising, self.falling + falling)

    @property
    def interval(self) -> tuple[float, float]:
        up, down = (math.expm1((own * _UNIT - _LOG_ODDS) / self.trials) for own in (self.rising, self.falling))
        return self.centre + up / self.stake, self.centre - down / self.stake

    def trials_to_narrow(self, by: float) -> float:
        """About how many more would bring each end in by so much. Infinite if none would, at this stake."""
        may_shrink = _LOG_ODDS / (self.stake * self.trials)
        return self.trials * by / (may_shrink - by) if by < may_shrink else math.inf


def _log_wealth(gains: Floats) -> int:
    return int(np.floor(np.log1p(gains) / _UNIT).astype(np.int64).sum())


def stake_for(trials: int, variance: float, reach: float) -> float:
    """That which makes the interval narrowest. No value is further than `reach` from the centre."""
    return min(math.sqrt(2 * _LOG_ODDS / (trials * variance)), _MOST_AT_RISK / reach)


def trials_for(half_width: float, variance: float, reach: float) -> int:
    stake = min(half_width / variance, _MOST_AT_RISK / reach)
    return math.ceil(_LOG_ODDS / stake / (half_width - stake * variance / 2))
