"""Run passes at lower and lower floors, until the bound is tight enough or plainly cannot be."""

import math
from collections.abc import Callable, Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple, Protocol

from probcalc import limits
from probcalc.probability.distributions.distribution import TAIL_PARTS
from probcalc.solve.bounded.follower import Followed
from probcalc.solve.bounded.proof import Proof, figures
from probcalc.solve.figures import Figures
from probcalc.solve.method import ROUGH_TOLERANCE, TOLERANCE

_MOST_PASSES = 10
_LONG = 200  # rounds
_CHEAP = 500_000  # states visited
_FIRST_FLOOR, _QUICK_FLOOR = 1e-6, 1e-5
_HOPELESS = 0.6  # unknown after a pass at the quick floor
# Much overhead means many statuses, and then the loss falls slowly. Where its overhead times the root of its loss was
# more than this, none of 200 random fights was proven in a few seconds.
_TOO_VARIED = 550_000
_FIRST_SHARE = 4  # Such a pass gets one part in this of the budget.
_LOWEST_FLOOR = 1e-30  # far above underflow, even times the rarest outcome that is played


class Follower(Protocol):
    def run(self, floor: float, enough: float, budget: int, most_rounds: int = limits.ROUNDS) -> Followed: ...


class Growth(NamedTuple):
    """The work grows at least as the accuracy to this power, and that on states so many times more."""

    power: float
    of_states: float


_PARTY_GROWTH, DUEL_GROWTH = Growth(0.25, 1), Growth(0.55, 9)


class _Pass(NamedTuple):
    floor: float
    unknown: float
    visited: int
    overhead: int


def passes(
    follower: Follower,
    tolerance: float,
    worth: float,
    budget: int,
    if_long: Callable[[], Figures | None],
    first_floor: float = _FIRST_FLOOR,
) -> Iterator[Figures]:
    """Aim for `tolerance` on each ending, and yield what each pass proves, if that is the best so far.

    It gives up once even an error of `worth` is out of reach. A long fight is slow to follow round by round, so
    for one of those `if_long` gets a chance to answer.
    """

    def lower(done: Sequence[_Pass]) -> float | None:
        # The answer is the middle of its interval, so twice the error may be unknown.
        return None if _out_of_reach(done, 2 * worth, budget) else _next_floor(done, 2 * tolerance, budget)

    return _passes(follower, tolerance, (budget, budget), if_long, min(first_floor, tolerance / 10), lower)


def quick_passes(
    follower: Follower,
    fine_budget: int,
    budget: int,
    if_long: Callable[[], Figures | None],
    growth: Growth = _PARTY_GROWTH,
) -> Iterator[Figures]:
    """Prove `ROUGH_TOLERANCE` if that takes no more than `budget`, and `TOLERANCE` if no more than `fine_budget`.

    With `growth`, a first pass can show that neither is in reach.
    """

    def lower(done: Sequence[_Pass]) -> float | None:
        if len(done) == 1:
            floor, unknown, visited, overhead = done[0]
            least = (unknown / (2 * ROUGH_TOLERANCE)) ** growth.power
            if is_hopeless(floor, unknown, overhead):
                return None
            if max(visited, growth.of_states * (visited - overhead)) * least > budget:
                return None
            at_once = max(10, unknown / TOLERANCE)
            # The overhead grows too, though more slowly than the states.
            fits = (visited - overhead) * at_once**0.5 < fine_budget / 2 and overhead * at_once**0.3 < fine_budget
            return floor / (at_once if fits else 10)
        # Overhead is the slower kind of work, so a fine proof may have no more of it than a rough one.
        fine = _floor_for(done, 2 * TOLERANCE, fine_budget, most_overhead=budget)
        rough = _floor_for(done, 2 * ROUGH_TOLERANCE, budget)
        if fine or done[-1].unknown < 2 * ROUGH_TOLERANCE:
            return fine
        # Early passes overstate the growth, so a cheap one that is nearly hopeful is worth another.
        is_cheap = len(done) == 2 and done[-1].visited < budget / 5
        if is_cheap and _floor_for(done, 2 * (TOLERANCE if rough else ROUGH_TOLERANCE), 4 * budget):
            return done[-1].floor / 10
        return rough

    most = max(fine_budget, budget)
    return _passes(follower, TOLERANCE, (most // _FIRST_SHARE, most * 5 // 4), if_long, _QUICK_FLOOR, lower)


def is_hopeless(floor: float, dropped: float, overhead: int) -> bool:
    """Whether a pass shows that no proof is quick. Both figures only grow, so this can be asked part way through."""
    return dropped > _HOPELESS or (floor == _QUICK_FLOOR and overhead**2 * dropped > _TOO_VARIED**2)


def _passes(
    follower: Follower,
    tolerance: float,
    budgets: tuple[int, int],  # for the first pass, and for each later one
    if_long: Callable[[], Figures | None],
    floor: float | None,
    lower: Callable[[Sequence[_Pass]], float | None],
) -> Iterator[Figures]:
    enough, goal = min(tolerance / 50, 0.1 / TAIL_PARTS), 2 * tolerance
    done: list[_Pass] = []
    while floor is not None:
        floor, budget = max(floor, _LOWEST_FLOOR), budgets[bool(done)]
        try:
            followed = follower.run(floor, enough, budget, limits.ROUNDS if done else _LONG)
            if not done and len(followed.ended) == _LONG:
                if found := if_long():
                    yield found
                    return
                followed = follower.run(floor, enough, budget)
        except MemoryError:
            if not done:
                raise
            return  # What an earlier pass proved still holds.
        proof = Proof(followed)
        if all(proof.unknown < earlier.unknown for earlier in done):
            yield figures(followed)
        done.append(_Pass(floor, proof.unknown, followed.visited, followed.overhead))
        stuck = followed.cut_short or len(done) > _MOST_PASSES or proof.slack > goal / 4 or floor <= _LOWEST_FLOOR
        floor = None if proof.widest <= goal or stuck else lower(done)


def _floor_for(done: Sequence[_Pass], goal: float, budget: int, most_overhead: float = math.inf) -> float | None:
    """The floor that would leave `goal` unknown, going by the last two passes. None if that is past the budget.

    The mass dropped and the work done each follow a rough power of the floor. Both get better as it falls.
    """
    before, last = done[-2:]
    apart = math.log(before.floor / last.floor)
    gain = min(1.0, max(0.1, 1.1 * math.log(before.unknown / last.unknown) / apart))
    parts = (before.overhead, last.overhead), (before.visited - before.overhead, last.visited - last.overhead)

    def work(fall: float) -> list[float]:
        """The overhead and the states, where the logarithm of the floor is lower by this."""
        growths = (max(0.05, 0.85 * math.log((now + 1) / (was + 1)) / apart) for was, now in parts)
        return [now * math.exp(min(growth * fall, 50)) for growth, (_, now) in zip(growths, parts, strict=True)]

    needed = max(math.log(last.unknown / (0.85 * goal)) / gain, 0.5)
    if sum(work(needed + 4)) < _CHEAP + last.overhead:
        needed += 4  # It costs little, and leaves fewer last digits in doubt.
    overhead, states = work(needed)
    return last.floor * math.exp(-needed) if overhead + states < budget and overhead < most_overhead else None


def _out_of_reach(done: Sequence[_Pass], goal: float, budget: int) -> bool:
    """Whether the last two passes show that the goal needs more than the budget, even on a hopeful view.

    On a normal scale for the unknown mass, the logarithm of the work rises in a nearly straight line.
    """
    if len(done) < 2 or done[-1].visited < 10 * _CHEAP or done[-1].unknown <= goal:
        return False
    before, now, wanted = (NormalDist().inv_cdf(min(p, 0.999)) for p in (done[-2].unknown, done[-1].unknown, goal))
    if now >= before:
        return done[-1].visited * 15 > budget
    slope = math.log(done[-1].visited / done[-2].visited) / (before - now)
    # The line flattens as it goes, and most of all once the bulk of the states is in hand.
    slope *= 0.65 if done[-1].unknown > 0.1 else 0.35
    return math.log(done[-1].visited) + slope * (now - wanted) > math.log(1.3 * budget)


def _next_floor(done: Sequence[_Pass], goal: float, budget: int) -> float | None:
    """The next floor to try, or None if the budget allows no useful one.

    The mass dropped and the work done each follow a rough power of the floor, so cheap passes predict them.
    A wrong guess costs time, never soundness.
    """
    floor, unknown, visited, _ = done[-1]
    gain, growth = 0.8, 0.24 + 0.7 * unknown
    if len(done) > 1:
        before, was_unknown, had_visited, _ = done[-2]
        apart = math.log(before / floor)
        if was_unknown < 0.2:
            gain = min(1.0, max(0.3, math.log(was_unknown / unknown) / apart))
        # Growth slows as the floor falls, so the last measure of it is an upper limit.
        growth = min(growth, max(0.05, math.log(visited / had_visited) / apart))
    needed = max(math.log(unknown / (0.9 * goal)) / gain, 0.2)
    if visited * math.exp(min(growth * (needed + 4), 20)) < _CHEAP:
        needed += 4  # It costs little, and leaves fewer last digits in doubt.
    affordable = math.log(0.9 * budget / visited) / growth
    if affordable < min(needed, 1.0):
        return None
    step = min(needed, affordable)
    # While much is unknown the guess is poor, so first make a pass at a fraction of the cost.
    if (step > 3.5 and unknown > 0.2) or (step > 5 and affordable < needed):
        step = min(step - 3, 4.6)
    return floor * math.exp(-step)
