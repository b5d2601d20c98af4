"""What a log should show, as arrays of chances over some of its columns."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from probcalc import limits
from probcalc.combat.game import ENDINGS
from probcalc.errors import LimitError, ProbcalcError
from probcalc.probability import progress
from probcalc.probability.numbers import Bounded, Number
from probcalc.probability.series import Point
from probcalc.probability.sparse import Floats
from probcalc.probability.weights import Weights
from probcalc.questions.fight import Method, solve
from probcalc.questions.loading import changed
from probcalc.questions.subject import Subject
from probcalc.systems.interface import Check, Refit

_MOST_CELLS = 1_000_000
_RARE = 1e-9  # an unbounded count is followed until less than this is left
_SLIP_METHOD = Method(tolerance=1e-5, budget=limits.BUDGET // 15)


class Axis(NamedTuple):
    """A count, with every value past either end taken as that end."""

    name: str
    low: int
    high: int


Axes = tuple[Axis, ...]


class Law(NamedTuple):
    """Bounds on each cell's chance. Together the cells exceed `low` by `unknown`."""

    low: Floats
    high: Floats
    unknown: float = 0.0


class Other(NamedTuple):
    """The same subject with one slip."""

    die: str | None
    rule: str | None
    description: str
    model: "Model"


class Model(Protocol):
    @property
    def words(self) -> str: ...

    @property
    def assumptions(self) -> Mapping[str, Any]: ...

    def axis(self, name: str) -> Axis:
        """Wide enough that a value which cannot come falls in a cell with no chance."""

    def law(self, axes: Axes) -> Law: ...

    @property
    def others(self) -> Sequence[Other]: ...

    def refits(self, axes: Axes, wide: bool = False) -> Iterator[Refit]: ...


def shape(axes: Axes) -> tuple[int, ...]:
    sizes = tuple(axis.high - axis.low + 1 for axis in axes)
    limits.enforce(math.prod(sizes), _MOST_CELLS, "cells in the joint distribution", "log fewer columns")
    return sizes


def spread(axes: Axes, points: Sequence[Sequence[int]], amounts: Sequence[float]) -> Floats:
    """Add up amounts in the cells where their points fall."""
    lows, highs = [axis.low for axis in axes], [axis.high for axis in axes]
    cells = np.clip(np.array(points, dtype=np.int64).reshape(-1, len(axes)), lows, highs) - lows
    found = np.zeros(shape(axes))
    np.add.at(found, tuple(cells.T), amounts)
    return found


class _Exact:
    """A model with an exact joint distribution for any clamps."""

    def __init__(self) -> None:
        self.axis, self.law = cache(self._axis), cache(self._law)

    def joint(self, clamps: Mapping[str, tuple[int, int]]) -> Weights[Point]:
        raise NotImplementedError

    def _axis(self, name: str) -> Axis:
        reach = 16
        while True:
            weights = self.joint({name: (-reach, reach)})
            low, high = min(weights.counts)[0], max(weights.counts)[0]
            beyond = sum(weights.counts.get((end,), 0) for end in (-reach, reach))
            if beyond / weights.total < _RARE or reach > limits.HEALTH:
                return Axis(name, max(-reach, low - 1), min(reach, high + 1))
            reach *= 2

    def _law(self, axes: Axes) -> Law:
        shape(axes)
        weights = self.joint({name: (low, high) for name, low, high in axes})
        # A chance too small for a float is still not impossible.
        chances = [max(weight / weights.total, 1e-300) for weight in weights.counts.values()]
        found = spread(axes, list(weights.counts), chances)
        return Law(found, found)


class PoolModel(_Exact):
    def __init__(self, subject: Subject, check: Check) -> None:
        super().__init__()
        self.subject, self.check = subject, check
        self.words = check.words
        self.assumptions = {key: value for key, value in check.assumptions.items() if key != "need"}

    def joint(self, clamps: Mapping[str, tuple[int, int]]) -> Weights[Point]:
        return self.check.joint(clamps)

    @cached_property
    def others(self) -> Sequence[Other]:
        rivals = self.subject.system.suspects().rivals(self.subject.definitions, self.check)
        return [Other(die, rule, words, PoolModel(self.subject, check)) for die, rule, words, check in rivals]

    def refits(self, axes: Axes, wide: bool = False) -> Iterator[Refit]:
        return self.subject.system.suspects().refits(self.check, {name: (low, high) for name, low, high in axes}, wide)


def _slipped(subject: Subject, names: Sequence[str]) -> Iterator[Other]:
    slips = list(subject.system.suspects().slips(subject.definitions, names, subject.matchup is not None))
    for done, (rule, description, settings) in enumerate(slips):
        progress.report(f"Trying other rules: {rule}", done / len(slips))
        try:
            definitions = changed(subject.definitions, settings)
            matchup = subject.matchup and replace(subject.matchup, definitions=definitions)
            other = replace(subject, definitions=definitions, matchup=matchup)
            with progress.watching(None):
                model: Model = FightModel(other, _SLIP_METHOD) if matchup else AttackModel(other)
        except ProbcalcError:
            continue  # These combatants cannot be played that way, so no program did.
        yield Other(None, rule, description, model)


class AttackModel(_Exact):
    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self.subject, self.strike = subject, subject.strike()
        answer = self.strike.answer()
        self.names = answer.attacker, answer.target
        self.words = f"{answer.attacker} attacks {answer.target} with {answer.action}"
        self.assumptions = answer.assumptions

    def joint(self, clamps: Mapping[str, tuple[int, int]]) -> Weights[Point]:
        places = [self.subject.system.attack_columns.index(name) for name in clamps]
        whole = self.strike.joint(max(1, *(high for _, high in clamps.values())))
        return whole.map(
            lambda point: tuple(min(point[i], high) for i, (_, high) in zip(places, clamps.values(), strict=True))
        )

    @cached_property
    def others(self) -> Sequence[Other]:
        return list(_slipped(self.subject, self.names))

    def refits(self, axes: Axes, wide: bool = False) -> Iterator[Refit]:
        return iter(())


def _ends(number: Number) -> tuple[float, float]:
    return (number.low, number.high) if isinstance(number, Bounded) else (float(number), float(number))


class FightModel:
    """`winner` is a place in `ENDINGS`. A fight that never ends counts as longer than any other."""

    def __init__(self, subject: Subject, method: Method) -> None:
        assert subject.matchup is not None
        self.subject, self.names = subject, (*subject.matchup.heroes, *subject.matchup.foes)
        try:
            fight = solve(subject.matchup, method, estimate=False)
        except LimitError:
            fight = solve(subject.matchup, Method(budget=method.budget), estimate=False)
        heroes, foes = (", ".join(c.name for c in fight.combatants if c.side == side) for side in ENDINGS[:2])
        self.words, self.assumptions = f"{heroes} against {foes}", fight.assumptions
        self.exact, self.last = fight.method == "exact", len(fight.by_round) + 1
        self.cells: dict[tuple[int, int], tuple[float, float]] = {}
        for winner, ending in enumerate(ENDINGS):
            before: Number = Bounded(0.0, 0.0)
            for round in range(1, self.last + 1):
                now: Number = fight.by_round[round].get(ending, before) if round < self.last else getattr(fight, ending)
                self.cells[winner, round] = self._between(before, now)
                before = now
        self.unknown = 0.0 if self.exact else max(0.0, 1 - sum(low for low, _ in self.cells.values()))

    def _between(self, before: Number, now: Number) -> tuple[float, float]:
        """The chance of an ending between two rounds."""
        if not isinstance(now, Bounded):
            return (float(now - before if not isinstance(before, Bounded) else now),) * 2
        # Both lower ends are sums of the same followed paths, so their difference is a lower bound too.
        earlier = max(0.0, _ends(before)[0])
        return max(0.0, now.low - earlier - 1e-9 * now.low), max(0.0, now.high - earlier)

    def axis(self, name: str) -> Axis:
        return Axis(name, 0, len(ENDINGS) - 1 if name == "winner" else self.last)

    def law(self, axes: Axes) -> Law:
        points = [[cell[axis.name == "rounds"] for axis in axes] for cell in self.cells]
        low, high = (spread(axes, points, ends) for ends in zip(*self.cells.values(), strict=True))
        return Law(low, np.minimum(high, low + self.unknown), self.unknown)

    @cached_property
    def others(self) -> Sequence[Other]:
        return list(_slipped(self.subject, self.names))

    def refits(self, axes: Axes, wide: bool = False) -> Iterator[Refit]:
        return iter(())
