"""How many trials an estimate gets. It is settled beforehand: stopping once a run looked precise would bias it."""

from collections.abc import Iterable
from typing import NamedTuple

from probcalc import limits
from probcalc.errors import for_files
from probcalc.probability.numbers import intervals
from probcalc.probability.numbers.kinds import Estimate
from probcalc.solve.method import PRECISION, Method

FEWEST_TRIALS = 200


class Allowance(NamedTuple):
    trials: int
    wanted: int  # for the precision, which a very long fight may not get

    def note(self, what: str) -> tuple[str, ...]:
        if self.trials >= self.wanted:
            return ()
        note = f"This {what} is long, so it was simulated {self.trials:,} times and its intervals are wider than usual."
        cure = f" --precision {PRECISION} would take about {self.wanted / self.trials:.1f} times as long."
        return (for_files(note, cure),)


def wanted(method: Method, chances: Iterable[Estimate] | None) -> int:
    """Enough trials for a pilot's `chances` to reach the precision, or with None for any chance."""
    precision = method.precision or PRECISION
    trials = intervals.trials_for(precision, 0.5)
    if chances is not None:
        nearest = min((min(max(0.5, own.low), own.high) for own in chances), key=lambda chance: abs(chance - 0.5))
        # With a quarter of the most, no other chance is more than twice as wide.
        trials = max(trials // 4, intervals.trials_for(precision, nearest))
    return max(FEWEST_TRIALS, trials)


def allowance(method: Method, trials: int, turns: float, fights: int = 1) -> Allowance:
    """As many of these as the limits allow. A trial takes `turns`."""
    if method.precision is None:
        return Allowance(min(trials, max(FEWEST_TRIALS, int(limits.ESTIMATE_TURNS * fights / turns))), trials)
    limits.enforce_precision(trials * turns, method.precision)
    return Allowance(trials, trials)
