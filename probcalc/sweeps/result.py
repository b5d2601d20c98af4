"""What a sweep finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from probcalc.probability.numbers import Bounded, Estimate, Number
from probcalc.results import UNLISTED, Answer

Label = int | str


@dataclass(frozen=True, kw_only=True, repr=False)
class Row:
    """A figure is None where it is an infinite mean. `estimates` is for a fight beyond its budget."""

    values: Mapping[str, Label]
    figures: Mapping[str, Number | None]
    differences: Mapping[str, Number | None] | None = None
    estimates: Mapping[str, Estimate] | None = None
    pool: Mapping[str, int] | None = field(default=None, metadata=UNLISTED)

    def guess(self, figure: str) -> Estimate | None:
        """The figure's estimate, if that is tighter than its bound."""
        guess, proven = (self.estimates or {}).get(figure), self.figures[figure]
        wide = guess and isinstance(proven, Bounded) and proven.high - proven.low > guess.high - guess.low
        return guess if wide else None

    def best(self, figure: str) -> float:
        """The figure as a float: its estimate where the bound is wide, and infinity for None."""
        value = self.guess(figure) or self.figures[figure]
        return float("inf") if value is None else float(value)

    def __repr__(self) -> str:
        figures = (f"{name}={self.best(name):.6g}" for name in self.figures)
        return f"<Row {' '.join([*(f'{k}={v}' for k, v in self.values.items()), *figures])}>"


@dataclass(frozen=True, kw_only=True)
class Goal:
    """`closest` holds the nearest rows of all. `closest_for_each` varies only `key`, for each of the others."""

    figure: str
    target: float
    key: str
    closest: tuple[Row, ...]
    closest_for_each: tuple[Row, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class Sweep(Answer):
    """The last key of `vary` changes fastest in `rows`."""

    question: str
    subject: str
    vary: Mapping[str, tuple[Label, ...]]
    figures: tuple[str, ...]
    rows: tuple[Row, ...]
    baseline: str | None = None
    goal: Goal | None = None
    chosen: bool = field(default=False, metadata=UNLISTED)  # whether `figures` were asked for by name
