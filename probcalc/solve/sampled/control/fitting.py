"""Fit a control variate, on fights that the estimate does not use."""

from functools import partial

import numpy as np

from probcalc.call import Call
from probcalc.model.setup import FOES, HEROES, FightSetup
from probcalc.probability.arrays import Floats, Ints
from probcalc.solve.sampled.control import forecast
from probcalc.solve.sampled.control.harms import harms_in
from probcalc.solve.sampled.control.swings import GRADES, ONE, SLOPE_UNIT, TERMS, Forecast, Harms, RollLog
from probcalc.solve.sampled.control.variate import Control, opening_ranks
from probcalc.solve.sampled.fights import RESULTS, Fights, Program
from probcalc.solve.sampled.sample import PILOT_ROUNDS, played

_LOGGED_CELLS = 100_000
_STATES = 2  # that the forecast is fitted to, for each fight that is logged
_DIGITS = 4  # see `forecast`
_LEAST_VARIANCE = 0.001  # A rare upset may have been missed.
_RIDGE = 0.02  # It keeps a term that seldom varies from getting a wild weight.


def fitted(setup: FightSetup, call: Call, seed: int, trials: int) -> Control:
    """The weights and the variance come from so many fights, and the tables from half as many others."""
    count, logged = len(setup.fighters), min(trials // 2, _LOGGED_CELLS // len(setup.fighters))
    control = Control(*_tables(setup, call, seed, range(-logged, 0)))
    blocks = list(played(setup, call, seed, range(-logged - trials, -logged), PILOT_ROUNDS, begun=control.begun))
    # In these units a weight is near 1: a term of wounds is in whole healths.
    units = np.array([[1, 1 / fighter.limit] * 2 for fighter in setup.fighters]) / (GRADES * SLOPE_UNIT)
    parts = np.concatenate([_parts(fights, units) for fights in blocks])
    won, lost = (np.concatenate([_won(fights, side) for fights in blocks]) for side in (HEROES, FOES))
    found = np.linalg.solve(parts.T @ parts + _RIDGE * np.eye(parts.shape[1]), won @ parts).round(_DIGITS)
    luck = parts @ found
    variance = float(max(np.var(won - luck), np.var(lost + luck)))
    variance *= (trials + len(found)) / (trials - len(found))  # Weights fit their own fights better than any others.
    weights = np.zeros((count + 1, TERMS), np.int64)
    weights[:-1] = np.rint(found[: units.size].reshape(count, TERMS) * units * ONE)
    return control._replace(
        weights=weights,
        opening_weights=tuple(found[units.size : -1].tolist()),
        variance=max(round(variance, _DIGITS + 1), _LEAST_VARIANCE),
    )


def _parts(fights: Fights, units: Floats) -> Floats:
    """By fight: each fighter's terms, the rank of each opening roll, and 1."""
    assert fights.swings is not None
    terms = fights.swings.terms.reshape(-1, fights.size, TERMS)[:-1].transpose(1, 0, 2) * units
    ranks = (ranks.take(picked) for ranks, picked in opening_ranks(fights))
    return np.column_stack([terms.reshape(fights.size, -1), *ranks, np.ones(fights.size)])


def _won(fights: Fights, side: str) -> Ints:
    won: Ints = fights.endings == RESULTS.index(side)
    return won


def _tables(setup: FightSetup, call: Call, seed: int, serials: range) -> tuple[Harms, Forecast]:
    states: list[tuple[Ints, Ints]] = []
    [fights] = played(setup, call, seed, serials, PILOT_ROUNDS, partial(_keep, states), begun=partial(_logged, states))
    assert fights.log is not None
    live, left = (np.concatenate(own, axis=-1) for own in zip(*states, strict=True))
    some = slice(None, None, len(live) // (_STATES * len(serials)) + 1)
    return harms_in(fights.log), forecast.fitted(setup, left[:, some], _won(fights, HEROES)[live[some]])


def _logged(
    states: list[tuple[Ints, Ints]], setup: FightSetup, program: Program, seed: int, first: int, size: int
) -> Fights:
    fights = Fights(setup, program, seed, first, size)
    fights.log = RollLog(len(fights.slots) * size)
    _keep(states, fights)
    return fights


def _keep(states: list[tuple[Ints, Ints]], fights: Fights) -> None:
    """The live fights, and by fighter the wounds that it has left in each."""
    statuses, wounds = (fights.by_fighter(own).T.take(fights.live, axis=1) for own in (fights.statuses, fights.wounds))
    states.append((fights.live, (fights.limits[:-1, None] - wounds) * (statuses > 0)))
