"""Products of generating functions, clamped to the range that a question needs.

A factor is `stop / (total - again)`, where `stop` and `again` are polynomials in several variables. Its
series has no last term, but once the finite parts are multiplied out only finitely many terms of
`1 / (total - again)` land short of a cap, and the rest is one minus their sum. So nothing is cut off.
"""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import compress, product
from operator import mul
from typing import NamedTuple

from flint import fmpz_poly

from probcalc.errors import InputError
from probcalc.probability.collector import uncollected
from probcalc.probability.numbers.weights import Weights
from probcalc.probability.series.explosions import Point as Point
from probcalc.probability.series.explosions import Repeating, guard, one_way, two_way
from probcalc.probability.series.explosions import Terms as Terms
from probcalc.probability.series.generating import GeneratingFunction

Clamp = tuple[int | None, int | None]

# A count that is capped this low is cheaper to saturate at each product than to carry whole.
_SMALL_CAP = 3


class Factor(NamedTuple):
    """One die: the faces that stop it, and those that roll it again.

    Some weights of `stop` are below zero for a die whose further rolls differ from its first.
    """

    stop: Terms
    again: Terms = ()


Powers = Sequence[tuple[Factor, int]]


def terms(pairs: Iterable[tuple[Point, int]]) -> Terms:
    """Like terms gathered, in a fixed order."""
    gathered: dict[Point, int] = {}
    for point, weight in pairs:
        gathered[point] = gathered.get(point, 0) + weight
    return tuple(sorted(term for term in gathered.items() if term[1]))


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
    stops = [(_lowest(factor.stop), power) for factor, power in powers]
    spans = [span(powers, axis) for axis in range(len(clamps))]
    reach = tuple(map(_reach, spans, clamps))
    parts = list(stops)
    opposed: dict[int, list[Repeating]] = {}
    for factor, power in powers:
        if moved := _moved(factor):
            dice = Repeating(factor.again, sum(weight for _, weight in factor.stop), power)
            both_ways = [axis for axis in moved if spans[axis] == (None, None)]
            if len(both_ways) > 1:
                raise InputError(
                    "one die explodes in two counts at once, against others that explode the opposite way in both",
                    "ask about one count at a time",
                )
            if both_ways:
                opposed.setdefault(both_ways[0], []).append(dice)
            else:
                parts.append((one_way(dice, reach), 1))
    for axis, pool in opposed.items():
        (low, high), (least, most) = clamps[axis], _extent(stops, axis)
        assert low is not None and high is not None, "an unbounded count needs a clamp"
        parts.append((two_way(tuple(pool), reach, axis, low - most, high - least), 1))
    return _multiply(parts, clamps)


def function(powers: Powers) -> GeneratingFunction:
    """The generating function of a product in one count."""
    found = GeneratingFunction.of([(0, 1)], 1)
    for factor, power in powers:
        total = sum(weight for _, weight in factor.stop + factor.again)
        die = GeneratingFunction.of(((value, weight) for (value,), weight in factor.stop), total)
        if factor.again:
            refuse_wandering([step for (step,), _ in factor.again])
            die *= GeneratingFunction.repeats(((step, w) for (step,), w in factor.again), total)
        found *= die**power
    return found


def refuse_wandering(steps: Sequence[int]) -> None:
    """A die whose explosions go both ways has irrational chances."""
    if steps and min(steps) < 0 < max(steps):
        raise InputError(
            "one die explodes both up and down in the same count, so its chances are not fractions",
            "let it explode on one side only",
        )


def _moved(factor: Factor) -> list[int]:
    """The axes along which a die explodes. It refuses one that wanders."""
    steps = list(zip(*(point for point, _ in factor.again), strict=True))
    for own in steps:
        refuse_wandering(own)
    return [axis for axis, own in enumerate(steps) if any(own)]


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


def _reach(span: Clamp, bounds: Clamp) -> int:
    """How far repeats that go one way must be followed before every outcome is past the cap; signed."""
    low, high = span
    if low is None and high is None:
        return 0
    if high is None:
        assert low is not None and bounds[1] is not None, "an unbounded count needs a cap"
        return max(0, bounds[1] - low)
    if low is None:
        assert bounds[0] is not None, "an unbounded count needs a cap"
        return min(0, bounds[0] - high)
    return 0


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
    guard(math.prod(sizes) * math.prod(cap + 1 for cap in caps.values()), total.bit_length())

    tops = tuple(caps.values())
    factors = []
    for part, power in parts:
        least = sum(strides[axis] * min(point[axis] for point, _ in part) for axis in axes)
        factor: dict[Point, fmpz_poly] = {}
        for point, weight in part:
            poly = factor.setdefault(tuple(min(point[axis], cap) for axis, cap in caps.items()), fmpz_poly())
            poly[sum(map(mul, point, strides)) - least] += weight
        factors.append(_power(factor, power, tops))
    result = {(0,) * len(caps): fmpz_poly([1])}
    for factor in sorted(factors, key=len):  # Each capped count that comes in makes every later product several.
        result = _saturating(result, factor, tops)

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
    return Weights({point: weight for point, weight in counts.items() if weight}, total)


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
