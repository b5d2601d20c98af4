"""Find out early that a fight is too large to list, as listing it to the limit would take a long time."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable
from functools import cache
from itertools import islice

from probcalc import limits
from probcalc.call import Call
from probcalc.model.states import TURN_OVER, Move, State, StateSpace

_FOLLOWED = 5  # of each move's outcomes; the mildest few lead to nearly every state


def enforce(states: int, steps: int) -> None:
    limits.enforce(states, limits.EXACT_STATES, "states in the fight", "make the fight smaller")
    limits.enforce(steps, limits.EXACT_STEPS, "steps between the states of the fight", "make the fight smaller")


def may_be_too_large(space: StateSpace, steps_a_state: float) -> bool:
    """Whether it would pass a limit if the moments and the statuses met so far came with any wounds."""
    turns = sum(moment.turn is None and not moment.order.ending for moment in space.moments.values)
    states = space.setup.steady_round * turns * math.prod(codec.size - codec.limit for codec in space.codecs)
    return states > limits.EXACT_STATES or states * steps_a_state > limits.EXACT_STEPS


def refuse_if_widely_spread(space: StateSpace, call: Call) -> None:
    if type(space) is not StateSpace:  # Any other has moves or beginnings that these counts know nothing of.
        return
    from probcalc.solve.bounded import duel

    if duel.suits(space.setup):
        from probcalc.solve.bounded.census import states_held

        enforce(states_held(space, limits.EXACT_STATES, call), 0)
    else:
        from probcalc.solve.sampled.census import states_met

        enforce(states_met(space.setup, limits.EXACT_STATES, call), 0)


def refuse_if_too_large(space: StateSpace, known: Iterable[State], call: Call) -> None:
    """Search on from the known states, following only a few outcomes of each move.

    It counts only states and steps that surely exist, so it never refuses a fight that is within the limits.
    """
    waiting = deque(known)
    seen, steps, searched = set(waiting), 0, 0
    moments, steady, harms = space.moments.values, space.setup.steady_round, cache(_harms)
    while waiting and len(seen) <= limits.EXACT_STATES and steps <= limits.EXACT_STEPS:
        round, moment, codes = waiting.popleft()
        if (searched := searched + 1) % 4096 == 0:
            call.report(f"Counting states: {len(seen):,}")
        turn, move = next(space.moves(round, moment, codes))
        last = move.members[-1]
        if not space.setup.first_blood:
            steps += bisect_left(harms(move), space.codecs[last].limit - space.codecs[last].wounds(codes[last]))
        for _, later, after, _ in islice(space.land(moment, codes, turn, move), _FOLLOWED):
            later, after = _finished(space, round, later, after)
            order = moments[later].order
            state = min(round + order.opens_round, steady), later, after
            if not order.ending and state not in seen:
                seen.add(state)
                waiting.append(state)
    enforce(len(seen), steps)


def _finished(space: StateSpace, round: int, moment: int, codes: tuple[int, ...]) -> tuple[int, tuple[int, ...]]:
    """One way for a turn to end, if it is under way."""
    for _ in range(limits.TURN_STEPS):
        if not space.moments.values[moment].turn:
            return moment, codes
        _, moment, codes, _ = next(space.land(moment, codes, *next(space.moves(round, moment, codes))))
    raise limits.endless_turn()


def _harms(move: Move) -> list[int]:
    """The wounds to the last member, in order, of the outcomes that do no other harm. Each is a step of its own."""
    return sorted(
        effects[-1][0]
        for effects, node in move.outcomes.counts
        if node == TURN_OVER
        and effects[-1][0] >= 0
        and not any(added for added, *_ in effects[:-1])
        and not any(collapsed for _, _, collapsed, *_ in effects)
    )
