"""Play a number of fights: for an estimate, for a race between ways to play, or as a pilot."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import count, pairwise

import numpy as np

from probcalc import limits
from probcalc.call import Call
from probcalc.model.setup import HEROES, FightSetup
from probcalc.model.stalemate import Stalemates
from probcalc.model.states import StateSpace
from probcalc.probability.arrays import Ints
from probcalc.probability.numbers import intervals
from probcalc.probability.numbers.kinds import Estimate
from probcalc.solve.sampled.fights import RESULTS, Fights, Program, Variant
from probcalc.solve.sampled.program import program_for
from probcalc.solve.sampled.tally import Tally
from probcalc.solve.sampled.trials import FEWEST_TRIALS

BLOCK_CELLS = 2_000_000  # held at once. The last few fights of each block are slow, so fewer blocks are quicker.
_FIRST_SEARCH = 16  # After this round, and each double of it, look for fights that can never end.
PILOT_ROUNDS, _RACE_ROUNDS = 64, 256
_PILOT_TRIALS, _PILOT_CELLS, _GLANCE_CELLS = 4000, 64_000, 10_000
STRAGGLERS = 0.005  # This share of fights would take many more rounds, and changes a rough figure very little.


def played(
    setup: FightSetup,
    call: Call,
    seed: int,
    serials: range,
    most_rounds: int | None = None,
    between_rounds: Callable[[Fights], None] | None = None,
    first_block: int | None = None,
    begun: Callable[[FightSetup, Program, int, int, int], Fights] = Fights,
) -> Iterator[Fights]:
    """The fights with these serial numbers, in blocks. Each comes out the same in whatever block it is played."""
    # Once glibc has freed a block this large, it keeps freed memory instead of returning it after every turn.
    np.empty(24 << 20, np.uint8)
    program = program_for(setup.policy, call)
    stalemates = Stalemates(StateSpace(setup, program.tables))
    size = math.ceil(len(serials) / math.ceil(len(serials) * len(setup.fighters) / BLOCK_CELLS))
    for done, end in pairwise([0, *range(min(size, first_block or size), len(serials), size), len(serials)]):
        fights = begun(setup, program, seed, serials[done], end - done)
        next_search, earlier = max(_FIRST_SEARCH, setup.steady_round), fights.wounds.copy()
        for round in count(1):
            call.report("", (done + fights.size - len(fights.live)) / len(serials))
            fights.play_round()
            if round == next_search and len(fights.live):
                # A search that fails is slow, and the fights are hardly stuck while their wounds still mount.
                if fights.wounds_since(earlier) < 1:
                    fights.end_stalemates(stalemates)
                next_search, earlier = 2 * next_search, fights.wounds.copy()
            if round in (most_rounds, limits.ROUNDS) or not len(fights.live):
                break
            if between_rounds:
                between_rounds(fights)
        yield fights


def tallied(setup: FightSetup, blocks: Iterable[Fights]) -> Tally:
    return reduce(Tally.plus, blocks, Tally(setup))


def raced(
    setup: FightSetup, variants: Sequence[Variant], trials: int, call: Call, seed: int, leave: float = 0.0
) -> tuple[Ints, Ints]:
    """By trial and variant: whether the heroes won, and whether it is unfinished. The variants share their luck.

    It stops once no more than the share `leave` are still going, or they have gone on very long.
    """
    fights = Fights(setup, program_for(setup.policy, call), seed, 0, trials * len(variants), variants)
    while len(fights.live) > fights.size * leave and fights.round < _RACE_ROUNDS:
        call.report("", 1 - len(fights.live) / fights.size)
        fights.play_round()
    endings = fights.endings.reshape(trials, -1)
    return endings == RESULTS.index(HEROES), endings == 0


def glance(setup: FightSetup, variants: Sequence[Variant], call: Call, seed: int) -> list[Estimate] | None:
    """The heroes' chance in each variant, to within a few points. None if the fights are too long."""
    trials = max(FEWEST_TRIALS, _GLANCE_CELLS // len(setup.fighters))
    won, unfinished = raced(setup, variants, trials, call, seed, STRAGGLERS)
    if unfinished.mean() > STRAGGLERS:
        return None
    counts = zip(won.sum(axis=0).tolist(), unfinished.sum(axis=0).tolist(), strict=True)
    return [intervals.share(wins, trials, going) for wins, going in counts]


def spread_of(fights: Fights) -> float:
    """Two runs are in the same state one time in this many. It is 1 between the rounds that are not worth measuring."""
    live = len(fights.live)
    if live < fights.size / 4 or (fights.round > 8 and fights.round % 8):
        return 1.0
    _, sizes = np.unique(fights.fingerprints(), return_counts=True)
    return live * (live - 1) / (int(sizes @ (sizes - 1)) + 2)


class Pilot:
    """A small first run, on fights of its own. Stopping a run once it looked precise would bias its interval."""

    def __init__(self, setup: FightSetup, call: Call, seed: int) -> None:
        self.setup, self.call, self.seed = setup, call, seed
        # Two runs of the fight are in the same state one time in this many, in the round where that is rarest.
        self.spread = 1.0
        trials = min(_PILOT_TRIALS, _PILOT_CELLS // len(setup.fighters))
        [self._short] = played(setup, call, seed, range(-trials, 0), PILOT_ROUNDS, self._measure)
        self.tally = tallied(setup, [self._short])

    def _measure(self, fights: Fights) -> None:
        self.spread = max(self.spread, spread_of(fights))

    @cached_property
    def _whole(self) -> Fights:
        """Fights played to their end. If they are long, a few are enough to learn their length."""
        if len(self._short.live) <= self._short.size / 100:
            return self._short
        return next(played(self.setup, self.call, self.seed, range(-FEWEST_TRIALS, 0)))

    @property
    def work(self) -> float:
        """The turns that one fight takes."""
        return max(1.0, self._whole.work / self._whole.size)

    @property
    def outlasts_the_limit(self) -> bool:
        return self._whole.round == limits.ROUNDS and len(self._whole.live) > 0
