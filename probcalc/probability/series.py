"""Products of generating functions, clamped to the range that a question needs.

A factor is `stop / (total - again)`, where `stop` and `again` are polynomials in several variables. Its
series has no last term, but once the finite parts are multiplied out only finitely many terms of
`1 / (total - again)` land short of a cap, and the rest is one minus their sum. So nothing is cut off.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import compress, product
from operator import mul
from typing import NamedTuple

from flint import fmpq, fmpz_poly

from probcalc import limits
from probcalc.errors import InputError
from probcalc.probability.collector import uncollected
from probcalc.probability.weights import Weights

Point = tuple[int, ...]
Terms = tuple[tuple[Point, int], ...]
Clamp = tuple[int | None, int | None]

# A count that is capped this low is cheaper to saturate at each product than to carry whole.
_SMALL_CAP = 3


class Factor(NamedTuple):
    stop: Terms
    again: Terms = ()


Powers = Sequence[tuple[Factor, int]]


def terms(pairs: Iterable[tuple[Point, int]]) -> Terms:
    """Like terms gathered, in a fixed order."""
    gathered: dict[Point, int] = {}
    for point, weight in pairs:
        gathered[point] = gathered.get(point, 0) + weight
    return tuple(sorted(gathered.items()))


def moments(powers: Powers, axis: int = 0) -> tuple[Fraction, Fraction]:
    """The mean and variance along an axis, from each factor's derivatives at 1."""
    mean = variance = Fraction(0)
    for (stop, again), power in powers:
        stops = sum(weight for _, weight in stop)
        first = Fraction(sum(point[axis] * weight for point, weight in stop + again), stops)
        squares = sum(point[axis] ** 2 * weight for point, weight in stop + again)
        second = (squares + 2 * first * sum(point[axis] * weight for point, weight in again)) / stops
        mean += power * first
        variance += power * (second - first * first)
    return mean, variance


def span(powers: Powers, axis: int = 0) -> Clamp:
    """The least and largest value along an axis; None where there is none."""
    low, high = _extent([(factor.stop, power) for factor, power in powers], axis)
    steps = [point[axis] for factor, _ in powers for point, _ in factor.again]
    return None if any(s < 0 for s in steps) else low, None if any(s > 0 for s in steps) else high


def clamp(value: int, bounds: Clamp) -> int:
    low, high = bounds
    return low if low is not None and value < low else high if high is not None and value > high else value


def expand(powers: Powers, clamps: Sequence[Clamp]) -> Weights[Point]:
    """The exact joint distribution of a product, each coordinate clamped after all cancelling.

    >>> coin = Factor(stop=(((0,), 1),), again=(((1,), 1),))  # heads scores and goes again
    >>> expand([(coin, 1)], [(None, 2)]).chances()
    {(0,): Fraction(1, 2), (1,): Fraction(1, 4), (2,): Fraction(1, 4)}
    """
    parts = [(_lowest(factor.stop), power) for factor, power in powers]
    reach = tuple(_reach(powers, axis, bounds) for axis, bounds in enumerate(clamps))
    for factor, power in powers:
        if any(any(point) for point, _ in factor.again):
            parts.append((_repeats(factor.again, sum(w for _, w in factor.stop), power, reach), 1))
    return _multiply(parts, clamps)


def _lowest(part: Terms) -> Terms:
    common = math.gcd(*(weight for _, weight in part))
    return tuple((point, weight // common) for point, weight in part)


def _extent(parts: Sequence[tuple[Terms, int]], axis: int) -> tuple[int, int]:
    low = high = 0
    for part, power in parts:
        values = [point[axis] for point, _ in part]
        low += power * min(values)
        high += power * max(values)
    return low, high


def _reach(powers: Powers, axis: int, bounds: Clamp) -> int:
    """How far repeats must be followed along an axis before every outcome is past the cap; signed."""
    low, high = span(powers, axis)
    if low is None and high is None:
        raise InputError(
            "these dice explode both up and down on one count, so neither side has a limit",
            'take "again" off the faces on one side',
        )
    if high is None:
        assert low is not None and bounds[1] is not None, "an unbounded count needs a cap"
        return max(0, bounds[1] - low)
    if low is None:
        assert bounds[0] is not None, "an unbounded count needs a cap"
        return min(0, bounds[0] - high)
    return 0


@lru_cache(maxsize=256)
def _repeats(again: Terms, stops: int, power: int, reach: Point) -> Terms:
    """What the repeats of `power` dice add up to, saturated at `reach`."""
    caps = [abs(r) if any(point[axis] for point, _ in again) else 0 for axis, r in enumerate(reach)]
    total = stops + sum(weight for _, weight in again)
    _guard(math.prod(cap + 1 for cap in caps) * 20, (sum(caps) + power) * total.bit_length())
    # At first an index at its cap means "any value": that variable is set to 1.
    table: dict[Point, fmpq] = {}
    for summed in product(*([False, True] if cap else [True] for cap in caps)):
        steps = terms((tuple(0 if s else abs(v) for v, s in zip(p, summed, strict=True)), w) for p, w in again)
        box = product(*([cap] if s else range(cap) for cap, s in zip(caps, summed, strict=True)))
        table |= _inverse_power(steps, total, stops, power, box)
    for axis, cap in enumerate(caps):
        for point in [point for point in table if point[axis] < cap]:
            table[(*point[:axis], cap, *point[axis + 1 :])] -= table[point]
    common = math.lcm(*(int(chance.q) for chance in table.values()))
    return tuple(
        (tuple(v if r > 0 else -v for v, r in zip(point, reach, strict=True)), int((chance * common).p))
        for point, chance in table.items()
        if chance
    )


def _inverse_power(steps: Terms, total: int, stops: int, power: int, box: Iterable[Point]) -> dict[Point, fmpq]:
    """Coefficients of `(stops / (total - steps)) ** power` by J. C. P. Miller's recurrence.

    The first point of `box` is the origin.
    """
    lead = total - sum(weight for step, weight in steps if not any(step))
    moves = [(step, sum(step), weight) for step, weight in steps if any(step)]
    points = iter(box)
    origin = next(points)
    found = {origin: fmpq(stops, lead) ** power}
    for point in points:
        degree = sum(point) - sum(origin)
        value = fmpq(0)
        for step, size, weight in moves:
            if before := found.get(tuple(p - s for p, s in zip(point, step, strict=True))):
                value += before * (weight * (degree + (power - 1) * size))
        found[point] = value / (degree * lead)
    return found


def _guard(cells: int, bits: int) -> None:
    cure = "use fewer dice, or ask about fewer symbols or smaller numbers"
    limits.enforce(cells, limits.CELLS, "cells in the joint distribution", cure)
    limits.enforce(cells * bits, limits.BITS, "bits in the joint distribution", cure)


@uncollected()
def _multiply(parts: Sequence[tuple[Terms, int]], clamps: Sequence[Clamp]) -> Weights[Point]:
    """Multiply polynomials by Kronecker substitution: a point is one exponent in mixed radix."""
    axes = range(len(clamps))
    extents = [_extent(parts, axis) for axis in axes]
    caps = {
        axis: cap
        for axis, (_, cap) in enumerate(clamps)
        if cap is not None
        and 0 <= cap <= _SMALL_CAP
        and cap < extents[axis][1]
        and all(point[axis] >= 0 for part, _ in parts for point, _ in part)
    }
    sizes = [1 if axis in caps else high - low + 1 for axis, (low, high) in enumerate(extents)]
    strides = [0 if axis in caps else math.prod(sizes[axis + 1 :]) for axis in axes]
    total = math.prod(sum(weight for _, weight in part) ** power for part, power in parts)
    _guard(math.prod(sizes) * math.prod(cap + 1 for cap in caps.values()), total.bit_length())

    tops = tuple(caps.values())
    result = {(0,) * len(caps): fmpz_poly([1])}
    for part, power in parts:
        least = sum(strides[axis] * min(point[axis] for point, _ in part) for axis in axes)
        factor: dict[Point, fmpz_poly] = {}
        for point, weight in part:
            poly = factor.setdefault(tuple(min(point[axis], cap) for axis, cap in caps.items()), fmpz_poly())
            poly[sum(map(mul, point, strides)) - least] += weight
        result = _saturating(result, _power(factor, power, tops), tops)

    values = [
        [clamp(v, bounds) for v in range(low, high + 1)] for (low, high), bounds in zip(extents, clamps, strict=True)
    ]
    # Reading a coefficient out costs far more than adding it, so FLINT clamps the outermost axis.
    outer = next((axis for axis in axes if axis not in caps), None)
    if outer is not None:
        line = values[outer]
        values[outer] = list(dict.fromkeys(line))
        below, kept = line.count(line[0]) - 1, len(values[outer])
        result = {key: _folded(poly, strides[outer], below, kept) for key, poly in result.items()}
    counts: dict[Point, int] = {}
    for key, poly in result.items():
        for axis, value in zip(caps, key, strict=True):
            values[axis] = [clamp(value, clamps[axis])]
        coefficients = poly.coeffs()
        points = compress(product(*values), coefficients)
        weights = zip(points, map(int, filter(None, coefficients)), strict=True)
        if not caps and all(len(set(line)) == len(line) for line in values):
            return Weights(dict(weights), total)
        for point, weight in weights:
            counts[point] = counts.get(point, 0) + weight
    return Weights(counts, total)


def _folded(poly: fmpz_poly, stride: int, below: int, kept: int) -> fmpz_poly:
    """In blocks of `stride` terms: add the first `below` to the next, and all past `kept` more to the last."""
    if not below and poly.length() <= kept * stride:
        return poly
    wrap = fmpz_poly([1]).left_shift(stride) - 1
    if below:
        poly = poly.right_shift(below * stride) + poly.truncate(below * stride) % wrap
    last = (kept - 1) * stride
    return poly.truncate(last) + (poly.right_shift(last) % wrap).left_shift(last)


def _power(factor: dict[Point, fmpz_poly], power: int, caps: Point) -> dict[Point, fmpz_poly]:
    if len(factor) == 1:
        [(key, poly)] = factor.items()
        return {tuple(min(k * power, cap) for k, cap in zip(key, caps, strict=True)): poly**power}
    if power == 1:
        return factor
    half = _power(factor, power // 2, caps)
    square = _saturating(half, half, caps)
    return _saturating(square, factor, caps) if power % 2 else square


def _saturating(left: dict[Point, fmpz_poly], right: dict[Point, fmpz_poly], caps: Point) -> dict[Point, fmpz_poly]:
    result: dict[Point, fmpz_poly] = {}
    for (a, first), (b, second) in product(left.items(), right.items()):
        key = tuple(min(x + y, cap) for x, y, cap in zip(a, b, caps, strict=True))
        result[key] = result[key] + first * second if key in result else first * second
    return result
