"""A rough model of the heroes' chance, fitted to the states that some fights went through.

A side has a strength, to which each fighter adds something for standing and something for its health. The log of the
heroes' odds goes with the difference between the square roots of the strengths: one wound counts for more as a side
gets weaker, since less of the fight is then left to make up for it.
"""

import numpy as np

from probcalc.model.setup import FightSetup
from probcalc.probability.arrays import Floats, Ints
from probcalc.solve.sampled.control.swings import LEVEL_BITS, SLOPE_UNIT, STRENGTH_BITS, Forecast

_STEEPNESS, _LEAST_STRENGTH = 4.0, 0.05
_STEPS, _LONGEST_STEP = 5, 0.7
_PRIOR = 2.0  # how hard each weight is pulled towards 1, so that one with little evidence stays sensible
_DIGITS = 3  # Machines differ in a float's last bits, which must not reach the tables.


def fitted(setup: FightSetup, left: Ints, won: Ints) -> Forecast:
    """`left` has each fighter's wounds left, by fighter and state. `won` says how each state's fight ended."""
    limits = np.array([fighter.limit for fighter in setup.fighters])
    is_hero = np.arange(len(limits)) < setup.heroes.bit_count()
    weights, edge = _regression(np.concatenate([left > 0, left / limits[:, None]]), np.tile(is_hero, 2), won)
    standing, health = weights.reshape(2, -1)
    whole = standing + health
    unit = max(whole[is_hero].sum(), whole[~is_hero].sum()) / ((1 << STRENGTH_BITS) - 1)
    levels = (np.arange(1 << LEVEL_BITS) + 0.5) * unit * (1 << STRENGTH_BITS - LEVEL_BITS)
    chance, by_heroes, by_foes, variance = _model(levels[:, None], levels, edge)
    slopes = np.stack([by_heroes * variance, by_foes * variance])
    lead = np.stack([2 * chance - 1, 1 - 2 * chance])
    return Forecast(
        np.append(standing / unit, 0).astype(np.int32),
        np.append(health / limits / unit, 0).astype(np.int32),
        np.rint(np.stack([slopes, slopes * lead], axis=-1) * SLOPE_UNIT).astype(np.int16),
    )


def _model(heroes: Floats, foes: Floats, edge: float) -> tuple[Floats, Floats, Floats, Floats]:
    """The heroes' chance, the slope of its log odds in each side's strength, and the variance of a win."""
    heroes, foes = np.sqrt(heroes + _LEAST_STRENGTH), np.sqrt(foes + _LEAST_STRENGTH)
    chance = 0.5 + 0.5 * np.tanh((_STEEPNESS * (heroes - foes) + edge) / 2)
    return chance, _STEEPNESS / 2 / heroes, -_STEEPNESS / 2 / foes, chance * (1 - chance)


def _regression(features: Floats, of_heroes: Ints, won: Ints) -> tuple[Floats, float]:
    """Each feature's weight, and the heroes' edge, by Fisher scoring. It works on the logs of the weights."""
    found, slopes = np.zeros(len(features) + 1), np.ones((len(features) + 1, len(won)))
    for _ in range(_STEPS):
        weights = np.exp(found[:-1])
        strengths = (weights * of_heroes) @ features, (weights * ~of_heroes) @ features
        chance, by_heroes, by_foes, variance = _model(*strengths, found[-1])
        for row, is_hero in enumerate(of_heroes):
            slopes[row] = features[row] * weights[row] * (by_heroes if is_hero else by_foes)
        information = (slopes * variance) @ slopes.T + _PRIOR * np.eye(len(found))
        step = np.linalg.solve(information, slopes @ (won - chance) - _PRIOR * found)
        found += step.clip(-_LONGEST_STEP, _LONGEST_STEP)
    found = found.round(_DIGITS)
    return np.exp(found[:-1]), float(found[-1])
