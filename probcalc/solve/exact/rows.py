"""The row of a chain for one state's next move.

Each fighter who takes part in a move fares the same whatever the others' wounds are. So its side of all the outcomes
is worked out once for each of its codes, and a row is those lists laid side by side.
"""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, repeat
from typing import NamedTuple

from probcalc.model.common import DIES, FALLS
from probcalc.model.order import TurnOrder
from probcalc.model.states import FALLEN, Fall, Move, State, StateSpace, Turn, onward
from probcalc.probability.markov.chain import Row
from probcalc.probability.numbering import Numbering

HERO_FALLS = "a hero falls"
_KEPT = 30_000  # of each kind of thing that is worked out once

PartialRow = tuple[Row, dict[State, int]]  # a move, and the weight that it leaves at each state part way through a turn


class Stands(NamedTuple):
    who: int
    wounds: int


def final_events(
    space: StateSpace, order: TurnOrder, codes: Sequence[int], wounds: Sequence[int] = ()
) -> Iterator[Hashable]:
    """`wounds`, if given, count in place of those in the codes."""
    for who, code in enumerate(codes):
        if order.down >> who & 1:
            yield Fall(who, space.codecs[who].limit, DIES if space.setup.doomed(order.ending) >> who & 1 else FALLS)
        elif code > space.codecs[who].fled:
            own = wounds[who] if wounds else space.codecs[who].wounds(code)
            yield Fall(who, own, FALLS) if order.have_been_down >> who & 1 else Stands(who, own)
    if FALLEN in codes[: space.setup.heroes.bit_count()] or order.have_been_down & space.setup.heroes:
        yield HERO_FALLS
    yield from space.further_events(order, codes, wounds)


class _Numbers(dict[State, int]):
    """Numbers each state that it lacks. Those that it has cost no call of Python's."""

    def __init__(self, states: list[State]) -> None:
        self.states = states

    def __missing__(self, state: State) -> int:
        number = self[state] = len(self.states)
        self.states.append(state)
        return number


class _Faring(NamedTuple):
    """One fighter's side of a move."""

    codes: list[int]  # by outcome
    turning: int  # the number of its `_Turning`
    falls: list[tuple[Fall, int]]  # with their weights


_Turning = tuple[tuple[int, int], ...]  # by outcome: its bit if it falls, and its bit if that is first blood


class _Course(NamedTuple):
    """Where a move's outcomes lead, but for the fighters' codes. The last three pick out outcomes, if there are any."""

    rounds: list[int]
    moments: list[int]
    weights: list[int]
    next_turns: list[bool] | None
    unfinished: list[bool] | None
    endings: list[bool] | None


class Rows:
    """It numbers the states that its rows lead to, from 1."""

    def __init__(self, space: StateSpace) -> None:
        self.space = space
        self.states: list[State] = [(0, -1, ())]
        self.numbers = _Numbers(self.states)
        self._turnings: Numbering[_Turning] = Numbering()
        kept = lru_cache(maxsize=_KEPT)
        self._faring, self._course, self._ending = kept(self._fare), kept(self._plot), kept(self._end)

    def of(self, state: State, moves: Sequence[tuple[Turn, Move]]) -> PartialRow:
        """For some equally likely moves."""
        round, moment, codes = state
        each = math.lcm(*[move.outcomes.total for _, move in moves])
        steps: dict[int, int] = {}
        events: dict[Hashable, int] = {}
        unfinished: dict[State, int] = {}
        for turn, move in moves:
            scale, turnings = each // move.outcomes.total, []
            columns: list[Iterable[int]] = [*map(repeat, codes)]
            for who in move.members:
                columns[who], turning, falls = self._faring(move, who, codes[who])
                turnings.append(turning)
                for fall, weight in falls:
                    events[fall] = events.get(fall, 0) + weight * scale
            course = self._course(round, moment, turn, move, scale, *turnings)
            after = list(zip(course.rounds, course.moments, zip(*columns), strict=True))  # noqa: B905
            if course.next_turns:
                targets = map(self.numbers.__getitem__, compress(after, course.next_turns))
                for target, weight in zip(targets, compress(course.weights, course.next_turns), strict=True):
                    steps[target] = steps[target] + weight if target in steps else weight
            if course.unfinished:
                for later, weight in compress(zip(after, course.weights, strict=True), course.unfinished):
                    unfinished[later] = unfinished.get(later, 0) + weight
            if course.endings:
                for later, weight in compress(zip(after, course.weights, strict=True), course.endings):
                    for event in self._ending(later):
                        events[event] = events.get(event, 0) + weight
        return Row(each * len(moves), steps, events), unfinished

    def _fare(self, move: Move, who: int, code: int) -> _Faring:
        place, landing = move.members.index(who), self.space.landing
        codes, turning, falls = [], [], dict[Fall, int]()
        for (effects, _), weight in move.outcomes.counts.items():
            after, fall, bled = landing(who, code, effects[place])
            codes.append(after)
            turning.append((1 << who if fall else 0, bled))
            if fall:
                falls[fall] = falls.get(fall, 0) + weight
        return _Faring(codes, self._turnings(tuple(turning)), list(falls.items()))

    def _plot(self, round: int, moment: int, turn: Turn, move: Move, scale: int, *turnings: int) -> _Course:
        space, moments = self.space, []
        by_outcome = zip(move.outcomes.counts, *map(self._turnings.values.__getitem__, turnings), strict=True)
        for (_, node), *members in by_outcome:
            fell, bled = map(sum, zip(*members, strict=True))
            moments.append(space.after(moment, fell, bled, onward(turn, node)))
        found, next_round = [space.moments.values[later] for later in moments], min(round + 1, space.setup.steady_round)
        endings = [bool(order.ending) for order, _ in found]
        unfinished = [rest is not None for _, rest in found]
        next_turns = [not (order.ending or rest) for order, rest in found]
        return _Course(
            [next_round if order.opens_round and not rest else round for order, rest in found],
            moments,
            [weight * scale for weight in move.outcomes.counts.values()],
            *(own if any(own) else None for own in (next_turns, unfinished, endings)),
        )

    def _end(self, state: State) -> list[Hashable]:
        _, moment, codes = state
        order = self.space.moments.values[moment].order
        return [order.ending, *final_events(self.space, order, codes)]
