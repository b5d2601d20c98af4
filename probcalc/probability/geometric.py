"""The infinite end of a distribution, summed in closed form."""

from fractions import Fraction
from typing import NamedTuple


class Geometric(NamedTuple):
    """Terms from index `start` on: `first`, then each `ratio` times the one before."""

    start: int
    first: Fraction
    ratio: Fraction

    def beyond(self, start: int) -> "Geometric":
        return Geometric(start, self.first * self.ratio ** (start - self.start), self.ratio)

    def moments(self, base: int, slope: int) -> tuple[Fraction, Fraction]:
        """The sums of each term times v and times v squared, where v starts at `base` and rises by `slope`."""
        mass = self.first / (1 - self.ratio)
        steps = self.ratio / (1 - self.ratio)
        squares = steps * (1 + self.ratio) / (1 - self.ratio)
        return mass * (base + slope * steps), mass * (base**2 + 2 * base * slope * steps + slope**2 * squares)
