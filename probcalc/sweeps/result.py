"""What a sweep finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from probcalc.probability.numbers import Estimate, Number
from probcalc.results import UNLISTED, Answer

Label = int | str


@dataclass(frozen=True, kw_only=True, repr=False)
class Row:
    """A figure is None where it is an infinite mean. `estimates` holds the intervals of simulated figures."""

    values: Mapping[str, Label]
    figures: Mapping[str, Number | None]
    differences: Mapping[str, Number | None] | None = None
    estimates: Mapping[str, Estimate] | None = None
    pool: Mapping[str, int] | None = field(default=None, metadata=UNLISTED)

    def guess(self, figure: str) -> Estimate | None:
        """The figure's estimate, if it is one."""
        return (self.estimates or {}).get(figure)

    def best(self, figure: str) -> float:
        """The figure as a float, and infinity for None."""
        value = self.figures[figure]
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
    """The last key of `vary` changes fastest in `rows`. Compared options are `ranked_by` a figure, highest first."""

    question: str
    subject: str
    vary: Mapping[str, tuple[Label, ...]]
    figures: tuple[str, ...]
    rows: tuple[Row, ...]
    baseline: str | None = None
    goal: Goal | None = None
    ranked_by: str | None = None
    chosen: bool = field(default=False, metadata=UNLISTED)  # whether `figures` were asked for by name
