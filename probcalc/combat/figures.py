"""What solving a fight finds, by either method."""

from collections.abc import Mapping
from dataclasses import dataclass

from probcalc.probability.distribution import Distribution
from probcalc.probability.numbers import Number


@dataclass(frozen=True)
class Cost:
    falls: Number
    dies: Number
    wounds: Distribution


@dataclass(frozen=True)
class Figures:
    """`by_round[n]` holds the chance of each ending but `endless` by the end of round n."""

    method: str
    states: int
    endings: Mapping[str, Number]
    any_hero_falls: Number
    rounds: Distribution
    by_round: Mapping[int, Mapping[str, Number]]
    costs: tuple[Cost, ...]
