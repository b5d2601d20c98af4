"""The decision process, listed state by state with exact weights."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from probcalc import limits
from probcalc.call import Call
from probcalc.model.setup import ENDINGS
from probcalc.model.states import State
from probcalc.probability.markov.chain import Row
from probcalc.solve.best.planned import PlannedSpace, turns_of
from probcalc.solve.best.stages import Stage
from probcalc.solve.exact.rows import Rows


class Process(NamedTuple):
    """State 0 rolls initiative. The others are each a cell, and may be part way through a turn."""

    states: list[State]
    cells: list[int]
    options: list[dict[int, Row]]  # by state, and by their places among the position's options


def listed(
    space: PlannedSpace, call: Call, wanted: Callable[[int, Stage, int], Iterable[int]] | None = None
) -> Process:
    """`wanted` gives the options to follow, from a position, its stage and a column. By default, all."""
    known = Rows(space)
    number, states = known.numbers.__getitem__, known.states
    first = space.starts.map(number)
    process = Process(states, [0], [{0: Row(first.total, first.counts, {})}])
    steps = 0
    while len(process.options) < len(states):
        state = states[len(process.options)]
        position, stage, column = located = space.locate(state)
        options, rows = space.graph.options[position], {}
        for place in wanted(*located) if wanted else range(len(options)):
            moves = list(space.moves_of(turns_of(options[place], stage, column), state[2]))
            (total, onward, events), unfinished = known.of(state, moves)
            onward = {**onward, **{number(rest): weight for rest, weight in unfinished.items()}}
            rows[place] = Row(total, onward, {ending: events[ending] for ending in ENDINGS if ending in events})
            steps += len(onward)
        process.cells.append(space.cell(position, column))
        process.options.append(rows)
        if len(process.options) % 256 == 0:
            cure = "make the fight smaller, or --decide less"
            limits.enforce(len(states), limits.PROCESS_STATES, "states in the decision process", cure)
            limits.enforce(steps, limits.PROCESS_STEPS, "steps in the decision process", cure)
            call.report(f"Listing states: {len(process.options):,}")
    return process
