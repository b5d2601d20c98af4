"""Hand a round to the kernel, in a thread for each core. Each takes fights until there are none left."""

from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from probcalc import limits
from probcalc.model.tables import Tables
from probcalc.probability.arrays import Ints
from probcalc.solve.cores import spare_cores
from probcalc.solve.sampled.compiled import kernel
from probcalc.solve.sampled.compiled.nodes import Nodes
from probcalc.solve.sampled.fights import Fights

_PICKS = {"weakest": 1, "random": 2}
_THREAD_TURNS = 6000  # the fewest that are worth waking a thread for
_NONE = np.zeros(0, np.int64)


class CompiledProgram(Nodes):
    def __init__(self, tables: Tables) -> None:
        super().__init__(tables)
        self._memory = kernel.new_memory()
        self._helpers = ThreadPoolExecutor()  # It starts threads only as they are needed, and they end with it.

    def play(self, fights: Fights) -> None:
        live, progress = fights.live.astype(np.int64, copy=False), np.zeros(2, np.int64)  # see round.h
        given = _given(fights, live, progress)

        def play() -> int:
            try:
                return kernel.play_round(self._memory, (self.described, self.after, self.updated, self.seen), *given)
            except kernel.EndlessTurn:
                raise limits.endless_turn() from None

        helpers = []
        try:
            helpers += [self._helpers.submit(play) for _ in range(self._threads(len(live) * len(fights.slots)) - 1)]
            fights.work += play()
            fights.work += sum(helper.result() for helper in helpers if not helper.cancel())
        except BaseException:
            progress[0] = True  # The helpers stop, so that an interrupt does not wait for the round to end.
            wait(helpers)
            raise
        if fights.setup.may_go_down:
            ended = live[fights.endings.take(live) != 0]
            fights.end(ended, fights.endings.take(ended))

    def _threads(self, turns: int) -> int:
        return 1 if turns < 2 * _THREAD_TURNS else min(spare_cores(), turns // _THREAD_TURNS)


def _given(fights: Fights, live: Ints, progress: Ints) -> "kernel.Round":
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
        columns(fights.slot_owner, fights.bits[fights.slot_owner], fights.streams, fights.slot_start),
        fights.last_blows,
        *((log.counts, log.rolls) if log else [_NONE] * 2),
        *((swings.totals, swings.terms, swings.weights, swings.strengths) if swings else [_NONE] * 4),
        *((*swings.forecast, *swings.harms) if swings else [_NONE] * 8),
        live,
        progress,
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
