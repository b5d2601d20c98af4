"""Solve a fight in fractions."""

from collections import Counter
from collections.abc import Hashable, Mapping
from fractions import Fraction

from flint import fmpq

from probcalc import limits
from probcalc.combat.encounter import Encounter, Fall
from probcalc.combat.explore import HERO_FALLS, Stands, explore, final_marks
from probcalc.combat.figures import Cost, Figures
from probcalc.combat.game import DRAW, ENDINGS, ENDLESS, FOES, HEROES
from probcalc.errors import LimitError
from probcalc.probability import progress
from probcalc.probability.absorption import Absorption, Solver
from probcalc.probability.collector import uncollected
from probcalc.probability.distribution import TAIL_PARTS, Distribution, Tail, finite
from probcalc.probability.frozen import FrozenMap
from probcalc.probability.laps import laps
from probcalc.probability.numbers import fraction
from probcalc.probability.weights import Weights

# The sizes that take about a second, so that the choice of method never depends on the clock.
_QUICK_STEPS = 60_000
_QUICK_CYCLES = 30_000  # the cubes of the sizes of the cuts, in the distinct components that are swept
_QUICK_BITS = 2_000_000_000  # steps times the bits of the common denominator
_QUICK_LAPS = 6_000_000
# Past this much work on the rows of `rounds`, the tail takes the rest.
_MOST_LAPS = 600_000_000
# A fight this long on average is slow for the bounded method too, so it gets longer here.
_LONG_FIGHT = 40


@uncollected()
def solve_exactly(encounter: Encounter, only_if_quick: bool = False, list_rounds: bool = True) -> Figures:
    """Raises `LimitError` if the fight is too large, or with `only_if_quick` too large for a second.

    Without `list_rounds`, the rows of `rounds` stop at the first. Its mean and variance are still whole.
    """
    explored = explore(encounter, _QUICK_STEPS if only_if_quick else limits.EXACT_STEPS)
    solver = Solver(explored.chain)
    if only_if_quick:
        steps = sum(len(row.steps) for row in explored.chain.rows)
        cycles = sum(len(block.cut) ** 3 for block in solver.blocks.values() if block.order)
        if cycles > _QUICK_CYCLES or steps * solver.scales[0].bit_length() > _QUICK_BITS:
            raise LimitError("the fractions are too long to find quickly")
    found = solver.solve()
    marks = Counter(found.marks)
    for state, weight in found.trapped.items():
        # Wounds cannot change within a closed component, so any state of it tells the end.
        for mark in (ENDLESS, *final_marks(encounter, explored.states[state][2])):
            marks[mark] += weight
    rounds, by_round = _rounds(solver, found, only_if_quick, limits.EXACT_ROUNDS if list_rounds else 1)
    return Figures(
        method="exact",
        states=len(explored.states) - 1,
        endings={ending: fraction(marks[ending], found.total) for ending in ENDINGS},
        any_hero_falls=fraction(marks[HERO_FALLS], found.total),
        rounds=rounds,
        by_round=by_round,
        costs=tuple(_cost(who, limit, marks, found.total) for who, limit in enumerate(encounter.limits)),
    )


def _cost(who: int, limit: int, marks: Mapping[Hashable, int], total: int) -> Cost:
    wounds: Counter[int] = Counter()
    falls = dies = 0
    for mark, weight in marks.items():
        if isinstance(mark, Fall | Stands) and mark.who == who:
            wounds[mark.wounds] += weight
            if isinstance(mark, Fall):
                falls += weight
                dies += weight * mark.dies
    return Cost(fraction(falls, total), fraction(dies, total), finite(Weights(wounds, total), 0, limit))


def _rounds(
    solver: Solver, found: Absorption, only_if_quick: bool, most: int
) -> tuple[Distribution, dict[int, dict[str, Fraction]]]:
    mean, variance = found.laps
    exactly, at_least, by_round = {}, {1: Fraction(1)}, {}
    ended = dict.fromkeys((HEROES, FOES, DRAW), fmpq(0))
    cyclic = solver.cyclic
    for round, lap in enumerate(laps(solver.chain, solver.can_leave, tuple(ended)), 1):
        progress.report(f"Counting rounds: {round}")
        total = lap.total
        ended = {ending: chance + fmpq(lap.marks[ending], total) for ending, chance in ended.items()}
        onward = 1 - sum(ended.values(), fmpq(0))
        exactly[round] = fraction(sum(lap.marks.values()), total)
        at_least[round + 1] = fraction(onward.p, onward.q)
        by_round[round] = {ending: fraction(chance.p, chance.q) for ending, chance in ended.items()}
        if not lap.pending or (cyclic and lap.pending * TAIL_PARTS < total) or round == most:
            break
        if only_if_quick and lap.work > _QUICK_LAPS and mean is not None and mean < _LONG_FIGHT:
            raise LimitError("the rounds are too many to count quickly")
        if lap.work > (10 * _QUICK_LAPS if only_if_quick else _MOST_LAPS):
            break
    beyond = at_least.pop(round + 1)
    tail = Tail(round + 1, beyond) if beyond else None
    return Distribution(mean, variance, FrozenMap(exactly), FrozenMap(at_least), tail), by_round
