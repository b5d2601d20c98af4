"""Solve a fight in fractions."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from fractions import Fraction

from flint import fmpq

from probcalc import limits
from probcalc.call import Call
from probcalc.errors import LimitError
from probcalc.model.common import DIES, FALLS, FLEES
from probcalc.model.setup import DECIDED, ENDINGS, ENDLESS
from probcalc.model.stalemate import lasting_wounds
from probcalc.model.states import Fall, StateSpace
from probcalc.probability.collector import uncollected
from probcalc.probability.distributions.distribution import TAIL_PARTS, Distribution, Tail, finite
from probcalc.probability.frozen import FrozenMap
from probcalc.probability.markov.absorption import Absorption, Solver
from probcalc.probability.markov.rounds import rounds
from probcalc.probability.numbers.kinds import fraction
from probcalc.probability.numbers.weights import Weights
from probcalc.solve.exact.explore import explore
from probcalc.solve.exact.rows import HERO_FALLS, Stands, final_events
from probcalc.solve.figures import EXACT, Fate, Figures

# The sizes that take about a second, so that the choice of method never depends on the clock.
_QUICK_STEPS = 270_000
_QUICK_CYCLES = 30_000  # the cubes of the sizes of the cuts, in the distinct components that are swept
_QUICK_BITS = 2_000_000_000  # steps times the bits of the common denominator
_QUICK_ROUND_WORK = 6_000_000
# Past this much work on the rows of `rounds`, the tail takes the rest.
_MOST_ROUND_WORK = 600_000_000
# A fight this long on average is slow for the bounded method too, so the exact method is allowed more work on it.
_LONG_FIGHT = 40


@uncollected()
def solve_exactly(
    space: StateSpace,
    call: Call,
    only_if_quick: bool = False,
    list_rounds: bool = True,
    early: Callable[[Figures], None] | None = None,
) -> Figures:
    """Raises `LimitError` if the fight is too large, or with `only_if_quick` too large for a second.

    Without `list_rounds`, the rows of `rounds` stop at the first. Its mean and variance still cover every round.
    `early` is given those figures before the rows are listed, as that can be most of the work.
    """
    solver, found, events = absorbed(space, call, only_if_quick)
    lengths, by_round = _rounds(solver, found, only_if_quick, 1)
    figures = Figures(
        method=EXACT,
        states=len(solver.chain.rows) - 1,
        endings={ending: fraction(events[ending], found.total) for ending in ENDINGS},
        any_hero_falls=fraction(events[HERO_FALLS], found.total),
        rounds=lengths,
        by_round=by_round,
        fates=tuple(_fate(who, codec.limit, events, found.total) for who, codec in enumerate(space.codecs)),
    )
    if not list_rounds:
        return figures
    if early:
        early(figures)
    lengths, by_round = _rounds(solver, found, only_if_quick, limits.EXACT_ROUNDS)
    return replace(figures, rounds=lengths, by_round=by_round)


def absorbed(space: StateSpace, call: Call, only_if_quick: bool) -> tuple[Solver, Absorption, Counter[Hashable]]:
    """The last is the weight of each event, with those of an endless fight."""
    explored = explore(space, call, most_work=_QUICK_STEPS if only_if_quick else math.inf)
    solver = Solver(explored.chain, call)
    if only_if_quick:
        steps = sum(len(row.steps) for row in explored.chain.rows)
        cycles = sum(len(block.cut) ** 3 for block in solver.blocks.values() if block.order)
        if cycles > _QUICK_CYCLES or steps * solver.scales[0].bit_length() > _QUICK_BITS:
            raise LimitError("the fractions are too long to find quickly", "use the bounded method")
    found = solver.solve()
    events = Counter(found.events)
    for members, block in solver.parts:
        if block is None:
            cycle = [explored.states[state][2] for state in members]
            weight = sum(found.trapped.get(state, 0) for state in members)
            order = space.moments.values[explored.states[members[0]][1]].order
            for event in (ENDLESS, *final_events(space, order, cycle[0], lasting_wounds(space, cycle))):
                events[event] += weight
    return solver, found, events


def solve_if_quick(
    space: StateSpace, call: Call, list_rounds: bool, early: Callable[[Figures], None] | None = None
) -> Figures | None:
    """None if the exact method would take more than about a second."""
    try:
        return solve_exactly(space, call, only_if_quick=True, list_rounds=list_rounds, early=early)
    except LimitError:
        return None


@uncollected()
def rounds_as_far_as(space: StateSpace, last: int, call: Call) -> Distribution:
    """The rounds, with rows up to `last` however little is left, unless a limit comes first."""
    solver = Solver(explore(space, call).chain, call)
    return _rounds(solver, solver.solve(), False, min(last, limits.EXACT_ROUNDS), every_row=True)[0]


def _fate(who: int, limit: int, events: Mapping[Hashable, int], total: int) -> Fate:
    wounds: Counter[int] = Counter()
    fates: Counter[int] = Counter()
    for event, weight in events.items():
        if isinstance(event, Fall | Stands) and event.who == who:
            wounds[event.wounds] += weight
            if isinstance(event, Fall):
                fates[event.fate] += weight
    falls, dies, flees = (fraction(n, total) for n in (fates[FALLS] + fates[DIES], fates[DIES], fates[FLEES]))
    return Fate(falls, dies, flees, finite(Weights(wounds, total), 0, limit))


def _rounds(
    solver: Solver, found: Absorption, only_if_quick: bool, most: int, every_row: bool = False
) -> tuple[Distribution, dict[int, dict[str, Fraction]]]:
    mean, variance = found.rounds
    exactly, at_least, by_round = {}, {1: Fraction(1)}, {}
    ended = dict.fromkeys(DECIDED, fmpq(0))
    cyclic = solver.cyclic and not every_row
    most_work = 10 * _QUICK_ROUND_WORK if only_if_quick else _MOST_ROUND_WORK
    if mean is not None and mean > limits.EXACT_ROUNDS:
        most_work //= 10  # Even all the rows that are allowed would leave most of the fight in the tail.
    for number, round in enumerate(rounds(solver.chain, solver.can_leave, tuple(ended)), 1):
        solver.call.report(f"Counting rounds: {number}")
        total = round.total
        ended = {ending: chance + fmpq(round.events[ending], total) for ending, chance in ended.items()}
        onward = 1 - sum(ended.values(), fmpq(0))
        exactly[number] = fraction(sum(round.events.values()), total)
        at_least[number + 1] = fraction(onward.p, onward.q)
        by_round[number] = {ending: fraction(chance.p, chance.q) for ending, chance in ended.items()}
        if not round.pending or (cyclic and round.pending * TAIL_PARTS < total) or number == most:
            break
        if only_if_quick and round.work > _QUICK_ROUND_WORK and mean is not None and mean < _LONG_FIGHT:
            raise LimitError("the rounds are too many to count quickly", "use the bounded method")
        if round.work > most_work:
            break
    beyond = at_least.pop(number + 1)
    tail = Tail(number + 1, beyond) if beyond else None
    return Distribution(mean, variance, FrozenMap(exactly), FrozenMap(at_least), tail), by_round
