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
