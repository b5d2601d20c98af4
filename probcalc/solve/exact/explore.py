"""List every state of a fight as a Markov chain. A state of the chain is the start of a turn."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from probcalc import limits
from probcalc.call import Call
from probcalc.errors import LimitError
from probcalc.model.states import Move, State, StateSpace
from probcalc.probability.markov.chain import Chain, Row
from probcalc.solve.exact import size
from probcalc.solve.exact.rows import PartialRow, Rows

K = TypeVar("K")

_WORTH_A_SKIM = 280_000  # steps; a fight with fewer is listed before a skim would pay
# Finding a move, working out a new one, or working out a roll takes as long as so many steps.
_STEPS_A_MOVE, _STEPS_A_NEW_MOVE, _STEPS_A_ROLL = 3, 100, 300
_SUMS_A_STEP = 4  # and so many sums of weights take as long as one
_KEPT_MOVES, _SAMPLE_ROWS = 20_000, 20


@dataclass(frozen=True)
class Explored:
    """Events are endings, `HERO_FALLS`, each `Fall`, and `Stands` for those left standing at the end."""

    chain: Chain
    states: Sequence[State]


def explore(space: StateSpace, call: Call, most_work: float = math.inf) -> Explored:
    """Search breadth first from the start, which is state 0 and rolls initiative.

    `most_work` is in steps, with all other work counted as so many of them.
    """
    return _Search(space, call, most_work).explored()


class _Search:
    def __init__(self, space: StateSpace, call: Call, most_work: float) -> None:
        self.space, self.call, self.most_work = space, call, most_work
        self.rows, self.moves = Rows(space), set[Move]()
        self.work, self.next_look = 0, float(_WORTH_A_SKIM)
        self.steps_a_state = 0.0

    def explored(self) -> Explored:
        space, states, steps = self.space, self.rows.states, 0
        first = space.beginnings().map(lambda begun: self.rows.numbers[1, *begun])
        rows = [Row(first.total, first.counts, {})]
        kept_move = lru_cache(maxsize=_KEPT_MOVES)(self._move)  # Many turns come to the same state part way through.

        def further(state: State) -> PartialRow:
            row, unfinished = found = kept_move(state)
            self._spend(1 + (len(row.steps) + len(unfinished)) // _SUMS_A_STEP)
            return found

        while len(rows) < len(states):
            rows.append(_row(self._move(states[len(rows)]), further))
            steps += len(rows[-1].steps) + 1
            self.steps_a_state = steps / len(rows)
            # The states that are waiting will take about as much work each, and there are more to be found.
            if len(rows) > _SAMPLE_ROWS:
                self._weigh(self.work * len(states) / len(rows) / 1.5)
            if len(rows) % 256 == 0 or steps > limits.EXACT_STEPS:
                size.enforce(len(states), steps)
                self.call.report(f"Listing states: {len(rows):,}")
        orders = [space.moments.values[moment].order for _, moment, _ in states[1:]]
        opens, left = [False, *(o.opens_round for o in orders)], [0, *(o.turns_left for o in orders)]
        return Explored(Chain(rows, opens, left), states)

    def _move(self, state: State) -> PartialRow:
        moves = list(self.space.moves(*state))
        known = len(self.moves)
        self.moves.update([move for _, move in moves])
        steps = sum([_STEPS_A_MOVE + len(move.outcomes.counts) for _, move in moves])
        self._spend(steps + _STEPS_A_NEW_MOVE * (len(self.moves) - known))
        return self.rows.of(state, moves)

    def _spend(self, steps: int) -> None:
        self.work += steps
        self._weigh(self.work + len(self.space.rolls) * _STEPS_A_ROLL)

    def _weigh(self, work: float) -> None:
        """Given the least that the whole listing will take."""
        if work > self.most_work:
            raise LimitError("the states are too many to list quickly", "use the bounded method")
        if work <= self.next_look:
            return
        self.next_look = work * 1.25
        if size.may_be_too_large(self.space, self.steps_a_state):
            self.next_look = math.inf
            size.refuse_if_widely_spread(self.space, self.call)
            size.refuse_if_too_large(self.space, self.rows.states[1:], self.call)


def _row(first: PartialRow, further: Callable[[State], PartialRow]) -> Row:
    """A whole turn. What one move leaves unfinished, the next carries on."""
    row, unfinished = first
    for _ in range(limits.TURN_STEPS):
        if not unfinished:
            return row
        row, unfinished = _carried_on(row, [(weight, *further(rest)) for rest, weight in unfinished.items()])
    raise limits.endless_turn()


def _carried_on(row: Row, rests: Sequence[tuple[int, Row, dict[State, int]]]) -> tuple[Row, dict[State, int]]:
    """A row, joined by the next move from each unfinished state, which comes with its weight in the row."""
    scale = math.lcm(*(rest.total for _, rest, _ in rests))
    steps: dict[int, int] = {}
    events: dict[Hashable, int] = {}
    unfinished: dict[State, int] = {}
    parts = [(weight * (scale // rest.total), rest, left) for weight, rest, left in rests]
    for factor, part, left in [(scale, row, {}), *parts]:
        _add(steps, part.steps, factor)
        _add(events, part.events, factor)
        _add(unfinished, left, factor)
    return Row(row.total * scale, steps, events), unfinished


def _add(total: dict[K, int], weights: Mapping[K, int], factor: int) -> None:
    for key, weight in weights.items():
        total[key] = total.get(key, 0) + weight * factor
