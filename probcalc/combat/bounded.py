"""Solve a fight in floating point with a proven bound. `docs/mathematics.md` has the proof."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate

import numpy as np

from probcalc import limits
from probcalc.combat.encounter import Encounter
from probcalc.combat.figures import Cost, Figures
from probcalc.combat.frontier import Frontier, Tally
from probcalc.combat.game import DRAW, ENDINGS, ENDLESS, FOES, HEROES
from probcalc.errors import LimitError
from probcalc.probability.distribution import TAIL_PARTS, Distribution, Tail
from probcalc.probability.frozen import FrozenMap
from probcalc.probability.numbers import Bounded, Number
from probcalc.probability.sparse import Floats

_UNIT = 2.0**-53  # the relative error of one rounding
_MOST_PASSES = 10
_LONG = 200  # rounds
_CHEAP = 500_000  # states visited
_FIRST_FLOOR = 1e-6
_LOWEST_FLOOR = 1e-30  # far above underflow, even times the rarest outcome that is played


def solve_bounded(
    encounter: Encounter, tolerance: float, budget: int, shortcut: Callable[[], Figures | None]
) -> Figures:
    """Aim for `tolerance` on each ending. The figures hold whatever bound the budget reached.

    A long fight is slow to follow round by round, so for one of those `shortcut` gets a chance to answer.
    """
    try:
        frontier = Frontier(encounter)
    except LimitError:  # Too many ways to begin: nothing is proven.
        sizes = [limit + 1 for limit in encounter.limits]
        nothing = Tally([np.zeros(n) for n in sizes], [np.zeros((n, 2)) for n in sizes], begun=[1.0, 0.0])
        nothing.ended.append(dict.fromkeys(ENDINGS, 0.0))
        return figures(nothing)
    enough = min(tolerance / 50, 0.1 / TAIL_PARTS)
    goal = 2 * tolerance  # The answer is the middle of its interval.
    floor = max(min(_FIRST_FLOOR, tolerance / 10), _LOWEST_FLOOR)
    passes: list[tuple[float, float, int]] = []
    best, full_budget = None, budget
    while True:
        try:
            tally = frontier.run(floor, enough, budget, limits.ROUNDS if passes else _LONG)
            if not passes and len(tally.ended) == _LONG:
                if found := shortcut():
                    return found
                tally = frontier.run(floor, enough, budget)
        except MemoryError:
            if best is None:
                raise
            break  # What an earlier pass proved still holds.
        proof = _Proof(tally)
        if best is None or proof.unknown < _Proof(best).unknown:
            best = tally
        if proof.widest <= goal:
            break
        if tally.cut_short or len(passes) == _MOST_PASSES or proof.slack > goal / 4 or floor <= _LOWEST_FLOOR:
            break
        passes.append((floor, proof.unknown, tally.visited))
        if proof.unknown > 0.9 and tally.visited * 50 > full_budget:
            # All of the budget would prove little more than a part, and the estimate needs time too.
            budget = max(1, full_budget // 3)
        lower = _next_floor(passes, goal, budget)
        if lower is None:
            break
        floor = max(lower, _LOWEST_FLOOR)
    return figures(best)


def _next_floor(passes: Sequence[tuple[float, float, int]], goal: float, budget: int) -> float | None:
    """The next floor to try, or None if the budget allows no useful one.

    The mass dropped and the work done each follow a rough power of the floor, so cheap passes predict them.
    A wrong guess costs time, never soundness.
    """
    floor, unknown, visited = passes[-1]
    gain, growth = 0.8, 0.24 + 0.7 * unknown
    if len(passes) > 1:
        before, was_unknown, had_visited = passes[-2]
        apart = math.log(before / floor)
        if was_unknown < 0.2:
            gain = min(1.0, max(0.3, math.log(was_unknown / unknown) / apart))
        # Growth slows as the floor falls, so the last measure of it is an upper limit.
        growth = min(growth, max(0.05, math.log(visited / had_visited) / apart))
    needed = max(math.log(unknown / (0.9 * goal)) / gain, 0.2)
    if visited * math.exp(min(growth * (needed + 4), 20)) < _CHEAP:
        needed += 4  # It costs little, and leaves fewer last digits in doubt.
    affordable = math.log(0.9 * budget / visited) / growth
    if affordable < min(needed, 1.0):
        return None
    step = min(needed, affordable)
    # While much is unknown the guess is poor, so first make a pass at a fraction of the cost.
    if step > 5 and (unknown > 0.2 or affordable < needed):
        step = min(step - 3, 4.6)
    return floor * math.exp(-step)


class _Proof:
    """Turns a pass's masses into intervals that hold the true values."""

    def __init__(self, tally: Tally) -> None:
        # The last terms cover the sums and interval arithmetic of this module.
        count = tally.roundings + tally.longest_sum + tally.sums + 8 * len(tally.ended)
        count += 4 * max(map(len, tally.stands)) + 32
        self.slack = 2 * count * _UNIT
        self.unknown = 1 - tally.resolved * (1 - self.slack) + 4 * _UNIT

    @property
    def widest(self) -> float:
        return self.unknown + 2 * self.slack + 16 * _UNIT

    def chance(self, mass: float, unknown: float | None = None) -> Bounded:
        """An event that `mass` is known to have, and that only the unknown rest could add to."""
        high = mass * (1 + self.slack) + (self.unknown if unknown is None else unknown)
        return Bounded.between(mass * (1 - self.slack), min(1.0, high))

    def moment(self, masses: Floats, power: int) -> tuple[float, float]:
        values = np.arange(len(masses), dtype=float) ** power
        known = math.fsum(masses * values)
        return known * (1 - self.slack), (known + self.unknown * float(values[-1])) * (1 + self.slack)

    def wounds(self, masses: Floats) -> Distribution:
        (low, high), (low_square, high_square) = self.moment(masses, 1), self.moment(masses, 2)
        most = len(masses) - 1
        margin = self.slack * most**2
        return Distribution(
            mean=Bounded.between(low, min(high, most)),
            variance=Bounded.between(
                max(0.0, low_square - high**2 - margin), min(most**2 / 4, high_square - low**2 + margin)
            ),
            exactly=FrozenMap(enumerate(map(self.chance, masses.tolist()))),
            at_least=FrozenMap(enumerate(map(self.chance, np.cumsum(masses[::-1])[::-1].tolist()))),
        )


def figures(tally: Tally) -> Figures:
    """What a pass proves."""
    proof = _Proof(tally)
    endings = {ending: sum(round[ending] for round in tally.ended) for ending in ENDINGS}
    rounds, by_round = _rounds(tally, proof)
    return Figures(
        method="bounded",
        states=tally.held,
        endings={ending: proof.chance(mass) for ending, mass in endings.items()},
        any_hero_falls=proof.chance(tally.hero_falls),
        rounds=rounds,
        by_round=by_round,
        costs=tuple(
            Cost(
                falls=proof.chance(float(falls.sum())),
                dies=proof.chance(float(falls[:, 1].sum())),
                wounds=proof.wounds(stands + falls.sum(axis=1)),
            )
            for stands, falls in zip(tally.stands, tally.falls, strict=True)
        ),
    )


def _rounds(tally: Tally, proof: _Proof) -> tuple[Distribution, dict[int, dict[str, Bounded]]]:
    ends = [round[HEROES] + round[FOES] + round[DRAW] for round in tally.ended]
    endless = list(accumulate(round[ENDLESS] for round in tally.ended))
    exactly, by_round = {}, {}
    at_least: dict[int, Number] = {1: Fraction(1)}
    so_far = dict.fromkeys((HEROES, FOES, DRAW), 0.0)
    for round, ended in enumerate(tally.ended, 1):
        so_far = {ending: mass + ended[ending] for ending, mass in so_far.items()}
        onward = tally.begun[round] + endless[round - 1]
        # Only what was dropped by now can have ended by now.
        dropped = 1 - (sum(so_far.values()) + onward) * (1 - proof.slack) + 4 * _UNIT
        exactly[round] = proof.chance(ends[round - 1], dropped)
        at_least[round + 1] = proof.chance(onward, dropped)
        by_round[round] = {ending: proof.chance(mass, dropped) for ending, mass in so_far.items()}
        if (onward - endless[-1]) * TAIL_PARTS < 1:
            break
    tail = Tail(round + 1, at_least.pop(round + 1))
    mean = variance = None
    if not endless[-1]:
        # What was dropped could last any time, so these have no bound. It is taken to be like the rest.
        weights = ends if any(ends) else [0.0] * (len(ends) - 1) + [1.0]
        numbers = np.arange(1, len(ends) + 1)
        mean = Bounded(float(np.average(numbers, weights=weights)), None)
        variance = Bounded(float(np.average((numbers - mean.value) ** 2, weights=weights)), None)
    return Distribution(mean, variance, FrozenMap(exactly), FrozenMap(at_least), tail), by_round
