"""Hand a round to the kernel, in a part for each core."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from probcalc import limits
from probcalc.model.tables import Tables
from probcalc.probability.arrays import Ints
from probcalc.solve.cores import spare_cores
from probcalc.solve.sampled.compiled import kernel
from probcalc.solve.sampled.compiled.nodes import Nodes
from probcalc.solve.sampled.fights import Fights

_PICKS = {"weakest": 1, "random": 2}
_THREAD_TURNS = 12_000  # the fewest that are worth starting a thread for
_NONE = np.zeros(0, np.int64)


class CompiledProgram(Nodes):
    def __init__(self, tables: Tables) -> None:
        super().__init__(tables)
        self._memory = kernel.new_memory()

    def play(self, fights: Fights) -> None:
        stopped = np.zeros(1, np.int8)
        live, given = fights.live.astype(np.int64, copy=False), _given(fights, stopped)
        first, *others = np.array_split(live, self._threads(len(live) * len(fights.slots)))

        def play(part: Ints) -> int:
            try:
                methods = self.described, self.after, self.updated, self.seen
                return kernel.play_round(self._memory, methods, part, *given)
            except kernel.EndlessTurn:
                raise limits.endless_turn() from None

        if not others:
            fights.work += play(first)
        else:
            with ThreadPoolExecutor(len(others)) as threads:
                try:
                    theirs = threads.map(play, others)
                    fights.work += play(first) + sum(theirs)
                finally:
                    stopped[0] = True  # so that an interrupt does not wait for the round to end
        if fights.setup.may_go_down:
            ended = live[fights.endings.take(live) != 0]
            fights.end(ended, fights.endings.take(ended))

    def _threads(self, turns: int) -> int:
        return 1 if turns < 2 * _THREAD_TURNS else min(spare_cores(), turns // _THREAD_TURNS)


def _given(fights: Fights, stopped: Ints) -> "kernel.Round":
    setup, opens = fights.setup, fights.round == 1 and fights.first_positions is not None
    picks = sum((_PICKS[pick] * own for pick, own in fights.picks.items()), np.zeros_like(fights.preferred))

    def columns(*own: Ints) -> Ints:
        return np.stack(own, axis=1, dtype=np.int64, casting="unsafe")

    log, swings = fights.log, fights.swings
    arrays = (
        fights.statuses,
        fights.wounds,
        fights.bands,
        fights.fates,
        fights.endings,
        fights.order,
        fights.first_positions.astype(np.int8) if opens and fights.first_positions is not None else _NONE,
        fights.standing,
        fights.down,
        fights.have_been_down,
        fights.first_turns.astype(np.int64) if opens else _NONE,
        columns(fights.limits[:-1], *fights.groups),
        columns(fights.preferred, picks),
        columns(fights.slot_owner, fights.streams, fights.slot_start),
        fights.last_blows,
        *((log.counts, log.rolls) if log else [_NONE] * 2),
        *((swings.totals, swings.terms, swings.weights, swings.strengths) if swings else [_NONE] * 4),
        *((*swings.forecast, *swings.harms) if swings else [_NONE] * 8),
        stopped,
    )
    return (
        arrays,
        fights.variants,
        setup.heroes,
        fights.arrived,
        setup.round_read(fights.round),
        8 * limits.TURN_STEPS,
        setup.first_blood,
        setup.fates_differ,
        bool(setup.melee_covers),
    )
