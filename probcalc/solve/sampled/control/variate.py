"""How lucky the heroes were in each of some fights."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from probcalc.model.setup import HEROES, FightSetup
from probcalc.probability.arrays import Floats, Ints
from probcalc.solve.sampled.control.swings import GRADES, MOST, ONE, TERMS, Forecast, Harms, Swings
from probcalc.solve.sampled.fights import Fights, Program

_NO_WEIGHTS = np.zeros((0, TERMS), np.int64)


class Control(NamedTuple):
    """A fight's luck is its swing, and a weighted sum of its rolls of initiative and surprise. Its mean is 0."""

    harms: Harms
    forecast: Forecast
    weights: Ints = _NO_WEIGHTS  # see `Swings`
    opening_weights: tuple[float, ...] = ()
    variance: float = 0.25  # of a win less the luck

    def begun(self, setup: FightSetup, program: Program, seed: int, first: int, size: int) -> Fights:
        fights = Fights(setup, program, seed, first, size)
        worths = self.forecast.standing + self.forecast.per_wound * (fights.limits - fights.wounds[::size])
        sides = np.split(worths * (fights.statuses[::size] > 0), [setup.heroes.bit_count()])
        fights.swings = Swings(self.harms, self.forecast, self.weights, [side.sum() for side in sides], size)
        return fights

    def luck(self, fights: Fights) -> Floats:
        assert fights.swings is not None
        found: Floats = fights.swings.totals / ONE
        for weight, (ranks, picked) in zip(self.opening_weights, opening_ranks(fights), strict=True):
            found += (weight * ranks).take(picked)
        return found

    def most_luck(self, setup: FightSetup) -> float:
        """Either way. The last roll that counts can take a swing past `MOST`."""
        harshest, healing = int(self.harms.wounds.max()), -int(self.harms.wounds.min())
        roll = 0
        for who, fighter in enumerate(setup.fighters):
            slopes = self.forecast.slopes[int(fighter.side != HEROES)].reshape(-1, 2)
            falls, dealt = np.abs(slopes @ self.weights[who].reshape(2, 2)).max(axis=0).tolist()
            roll = max(roll, GRADES * (falls + dealt * (min(harshest, fighter.limit) + healing)))
        return (MOST + roll) / ONE + sum(map(abs, self.opening_weights)) / 2


def opening_ranks(fights: Fights) -> Iterator[tuple[Floats, Ints]]:
    """For each opening roll: the rank of each of its outcomes, from -0.5 to 0.5, and each fight's outcome."""
    for thresholds, picked in fights.opening_rolls.values():
        ends = np.array([0, *thresholds]) / thresholds[-1]
        yield (ends[:-1] + ends[1:] - 1) / 2, picked
