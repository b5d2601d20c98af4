"""The kinds of number in an answer: exact, bounded, or estimated."""

import math
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational
from typing import Any, NamedTuple, cast

from flint import fmpq, fmpz


@dataclass(frozen=True)
class Bounded:
    """A value within `error` of the truth. `error` is None only for a mean or variance with no bound."""

    value: float
    error: float | None

    @classmethod
    def between(cls, low: float, high: float) -> "Bounded":
        """The middle of an interval, with an error that covers this step's own rounding."""
        middle = (low + high) / 2
        return cls(middle, max(high - middle, middle - low) + 4 * math.ulp(max(abs(low), abs(high))))

    @property
    def low(self) -> float:
        return -math.inf if self.error is None else self.value - self.error

    @property
    def high(self) -> float:
        return math.inf if self.error is None else self.value + self.error

    def __float__(self) -> float:
        return self.value


Number = Fraction | Bounded


@dataclass(frozen=True)
class Estimate:
    """A simulated value with its 99% confidence interval."""

    value: float
    low: float
    high: float

    def __float__(self) -> float:
        return self.value


@dataclass(frozen=True)
class Estimated(Bounded):
    """A figure whose `value` is simulated, with its 99% interval in `estimate`.

    `error`, `low` and `high` are still proven, but may say no more than that a chance lies between 0 and 1.
    """

    estimate: Estimate
    proven: tuple[float, float]

    @classmethod
    def within(cls, estimate: Estimate, low: float, high: float) -> "Estimated":
        """An estimate, kept inside the proven ends."""
        value, least, most = (min(max(x, low), high) for x in (estimate.value, estimate.low, estimate.high))
        reach = max(value - low, high - value)
        error = math.nextafter(reach, math.inf) if reach < math.inf else None
        return cls(value, error, Estimate(value, least, most), (low, high))

    @property
    def low(self) -> float:
        return self.proven[0]

    @property
    def high(self) -> float:
        return self.proven[1]


def ends(number: Number) -> tuple[float, float]:
    """The least and the most that a number is proven to be."""
    return (number.low, number.high) if isinstance(number, Bounded) else (float(number), float(number))


def likely(number: Number) -> Estimate:
    """A number's value and its narrowest interval, whether that is proven or simulated."""
    return number.estimate if isinstance(number, Estimated) else Estimate(float(number), *ends(number))


class _Reduced(NamedTuple):
    numerator: int
    denominator: int


Rational.register(_Reduced)


def fraction(numerator: int | fmpz, denominator: int | fmpz) -> Fraction:
    """A fraction reduced by FLINT, since Python's own gcd is quadratic in the digits."""
    reduced = fmpq(numerator, denominator)
    # Fraction copies another Rational without reducing it again.
    return Fraction(cast(Any, _Reduced(int(reduced.p), int(reduced.q))))


def digits(value: Fraction | int) -> str:
    """A fraction as text, however long. `str` refuses past 4,300 digits."""
    top = str(fmpz(value.numerator))
    return top if value.denominator == 1 else f"{top}/{fmpz(value.denominator)}"
