"""A die is a generating function in its symbols, and a pool is the product of its dice."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import compress, product
from operator import add, mul
from random import Random
from struct import Struct
from typing import NamedTuple

from probcalc import limits
from probcalc.probability.numbers.weights import Weights
from probcalc.probability.series import products
from probcalc.probability.series.cumulative import Leading, leading, running_total
from probcalc.probability.series.generating import GeneratingFunction
from probcalc.probability.series.products import Clamp, Factor, Point, Terms

# How much each symbol adds to a count: net successes are successes less challenges.
Count = tuple[int, ...]
_KEPT_CELLS = 2000
_LEADING = 24  # terms kept for `at_least`, enough for any pool at a real table


class Face(NamedTuple):
    symbols: Point
    sides: int = 1  # how many of the die's sides show this
    again: bool = False  # roll one more of this die


@dataclass(frozen=True, eq=False)
class Die:
    """Compared by identity, which makes it a cheap key for caches. Whoever makes dice reuses them."""

    name: str
    faces: tuple[Face, ...]
    further: "Die | None" = None  # what a face that goes again rolls, if not this die itself


@lru_cache(maxsize=1024)
def project(die: Die, counts: tuple[Count, ...]) -> Factor:
    """The die's generating function in only these counts."""
    stop, again = (
        products.terms(
            (tuple(sum(map(mul, face.symbols, count)) for count in counts), face.sides)
            for face in die.faces
            if face.again == repeats and face.sides
        )
        for repeats in (False, True)
    )
    if die.further is None or not again:
        return Factor(stop, again)
    # With a further die s / (t - a), the function is (stop * (t - a) + again * s) / (sides * (t - a)).
    later = project(die.further, counts)
    sides, total = (sum(weight for _, weight in part) for part in (stop + again, later.stop + later.again))
    rest = (((0,) * len(counts), total), *((point, -weight) for point, weight in later.again))
    top = products.terms([*_times(stop, rest), *_times(again, later.stop)])
    return Factor(top, tuple((point, weight * sides) for point, weight in later.again))


def _times(first: Terms, second: Terms) -> Iterator[tuple[Point, int]]:
    limits.enforce(len(first) * len(second), limits.FACE_PAIRS, "pairs of faces", "explode on fewer faces")
    return ((tuple(map(add, a, b)), v * w) for (a, v), (b, w) in product(first, second))


@dataclass(frozen=True)
class Pool:
    dice: tuple[tuple[Die, int], ...]

    def __post_init__(self) -> None:
        limits.enforce(sum(number for _, number in self.dice), limits.DICE, "dice in a pool", "use fewer")

    @cached_property
    def _kinds(self) -> tuple[Die, ...]:
        return tuple([die for die, _ in self.dice])

    @property
    def named(self) -> dict[str, int]:
        return {die.name: number for die, number in self.dice if number}

    def powers(self, *counts: Count) -> list[tuple[Factor, int]]:
        """The factors that bear on these counts, with how many of each."""
        factors = [(project(die, counts), number) for die, number in self.dice if number]
        return [(f, n) for f, n in factors if any(any(point) for point, _ in f.stop + f.again)]

    def span(self, count: Count) -> Clamp:
        """The least and largest value of a count; None where dice explode that way."""
        low: int | None = 0
        high: int | None = 0
        for die, number in self.dice:
            least, most = _span(die, count) if number else (0, 0)
            low = None if low is None or least is None else low + least * number
            high = None if high is None or most is None else high + most * number
        return low, high

    def joint(self, counts: Sequence[Count], clamps: Sequence[Clamp]) -> Weights[Point]:
        """The exact joint distribution of some counts, each clamped. An unbounded side needs a clamp."""
        return _expand(tuple(self.powers(*counts)), tuple(clamps))

    def at_least(self, count: Count, value: int) -> Fraction:
        """The chance that a count reaches a value."""
        return _at_least(tuple(compress(self.dice, _bearing(self._kinds, count))), count, value)

    def function(self, count: Count) -> GeneratingFunction:
        return products.function(self.powers(count))

    @cached_property
    def _sides(self) -> tuple[list[tuple[list[int], int]], Struct]:
        """Each die's sides, with a side's symbols packed into one number that is odd if it goes again."""
        layout = Struct(f"<{len(self.dice[0][0].faces[0].symbols) + 1}Q")
        dice = []
        for die, number in self.dice:
            packed = [(int.from_bytes(layout.pack(f.again, *f.symbols), "little"), f.sides) for f in die.faces]
            sides = [side for side, times in packed for _ in range(times)]
            dice += [(sides, len(sides))] * number
        return dice, layout

    def roll(self, random: Random) -> Point:
        """Roll real faces, and total each symbol. It is for dice whose further rolls are like their first."""
        dice, layout = self._sides
        draw = random.random
        total = 0
        for sides, size in dice:
            side = sides[int(draw() * size)]
            total += side
            while side & 1:
                side = sides[int(draw() * size)]
                total += side
        return layout.unpack(total.to_bytes(layout.size, "little"))[1:]


@lru_cache(maxsize=1024)
def _span(die: Die, count: Count) -> Clamp:
    return products.span([(project(die, (count,)), 1)])


@lru_cache(maxsize=1024)
def _bearing(dice: tuple[Die, ...], count: Count) -> list[bool]:
    """Which dice can change a count. Pools that differ only in the others share their answers."""
    return [_span(die, count) != (0, 0) for die in dice]


@lru_cache(maxsize=1024)
def _leading(die: Die, number: int, count: Count) -> Leading | None:
    """None for a die that explodes downward, as its series has no first term."""
    return None if _span(die, count)[0] is None else leading(project(die, (count,)), number, _LEADING)


@lru_cache(maxsize=4096)
def _running_totals(dice: tuple[tuple[Die, int], ...], count: Count) -> Leading | None:
    if not dice:
        return running_total(_LEADING)
    before, last = _running_totals(dice[:-1], count), _leading(*dice[-1], count)
    return before and last and before.times(last, _LEADING)


@lru_cache(maxsize=4096)
def _at_least(dice: tuple[tuple[Die, int], ...], count: Count, value: int) -> Fraction:
    totals = _running_totals(dice, count)
    if totals is None or value - totals.low > _LEADING:
        return Pool(dice).joint([count], [(value - 1, value)]).chance(lambda point: point[0] >= value)
    return totals.at_least(value)


def _expand(powers: tuple[tuple[Factor, int], ...], clamps: tuple[Clamp, ...]) -> Weights[Point]:
    # Rows of a sweep keep meeting the same single counts, and a fight the same pools. The rest are too large to keep.
    cells = math.prod(math.inf if low is None or high is None else high - low + 1 for low, high in clamps)
    return (_kept if len(clamps) == 1 or cells <= _KEPT_CELLS else products.expand)(powers, clamps)


_kept = lru_cache(maxsize=2048)(products.expand)
