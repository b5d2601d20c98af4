"""A turn as a transition matrix: `Encounter.land` for all wound levels at once."""

from typing import NamedTuple

import numpy as np

from probcalc.combat.encounter import DOWN, Encounter, Move
from probcalc.combat.game import Cast
from probcalc.probability.sparse import Floats, Ints, Step, compact_rows

# An outcome rarer than this share of the floor is dropped unplayed.
_NEGLIGIBLE = 1e-3


class Table(NamedTuple):
    """Rows are the cast's numbers before the turn. Each column is one way that it can leave them."""

    step: Step
    codes: list[Ints]  # by member and column
    events: Ints  # by column: an index into `meanings`
    meanings: list[tuple[int, int]]  # who fell and who bled, as `Encounter.after` takes them
    falls: list[tuple[int, Ints, Ints, Ints]]  # a member, the columns where it falls, its wounds, its death
    largest: int


class Steps:
    def __init__(self, encounter: Encounter) -> None:
        self.encounter = encounter
        self.tiers = [np.array(tiers) for tiers in encounter.tiers]
        self.arrays: dict[Move, tuple[Floats, Ints]] = {}

    @property
    def largest(self) -> int:
        """No fighter's number has reached this."""
        return max(len(s.values) * n for s, n in zip(self.encounter.statuses, self.encounter.limits, strict=True))

    def _arrays(self, move: Move) -> tuple[Floats, Ints]:
        """A move's chances, and its changes by outcome, member and field."""
        if move not in self.arrays:
            counts, total = move.outcomes.counts, move.outcomes.total
            self.arrays[move] = (
                np.array([w / total for w in counts.values()]),
                np.array(list(counts), np.int64),
            )
        return self.arrays[move]

    def table(self, cast: Cast, round: int, codes: list[Ints], floor: float) -> Table:
        encounter, members = self.encounter, cast.members
        limits = [encounter.limits[who] for who in members]
        statuses, wounds = zip(*map(np.divmod, codes, limits), strict=True)
        keys, kinds = compact_rows([self.tiers[members[0]][wounds[0]], *statuses])
        arrays = [
            self._arrays(encounter.move(cast, round, tier, tuple(numbers)))
            for tier, *numbers in zip(*(key.tolist() for key in keys), strict=True)
        ]
        chances = np.concatenate([chances for chances, _ in arrays])
        likely = chances >= floor * _NEGLIGIBLE
        chances, changes = chances[likely], np.concatenate([changes for _, changes in arrays])[likely]
        ends = np.concatenate([[0], np.cumsum(likely)])[np.cumsum([0, *(len(c) for c, _ in arrays)])]

        lengths = np.diff(ends)[kinds]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        entries = np.arange(starts[-1]) + np.repeat(ends[kinds] - starts[:-1], lengths)
        results = [
            _results(np.repeat(wounds[i], lengths), changes[:, i], entries, limit) for i, limit in enumerate(limits)
        ]
        distinct, columns = compact_rows(results)

        after, falls = [], []
        flags: list[Ints] = []
        for who, limit, result in zip(members, limits, distinct, strict=True):
            code = result - _fallen(limit)
            fell = code < 0
            taken = np.where(fell, result // 2, code % limit)
            after.append(np.where(fell, DOWN, code))
            flags.append(fell + 2 * (encounter.first_blood & (taken > encounter.fighters[who].wounds)))
            if fell.any():
                falls.append((who, np.flatnonzero(fell), taken[fell], result[fell] % 2))
        flags, events = compact_rows(flags)
        meanings = [
            (
                sum((flag & 1) << who for flag, who in zip(event, members, strict=True)),
                sum((flag >> 1) << who for flag, who in zip(event, members, strict=True)),
            )
            for event in zip(*(flag.tolist() for flag in flags), strict=True)
        ]
        step = Step(starts, columns, chances[entries], len(distinct[0]))
        return Table(step, after, events, meanings, falls, self.largest)


def _fallen(limit: int) -> int:
    """Results below this are falls: twice the wounds, plus one for death. The rest are offset by it."""
    return 2 * (limit + 1)


def _results(wounds: Ints, changes: Ints, entries: Ints, limit: int) -> Ints:
    added, status, collapses, fatal = changes.T
    wounds = np.clip(wounds + added.take(entries), 0, limit)
    results: Ints = np.where(
        wounds == limit,
        (2 * limit + fatal).take(entries),
        (status * limit + _fallen(limit)).take(entries) + wounds,
    )
    if collapses.any():
        results = np.where(collapses.astype(bool).take(entries) & (wounds < limit), 2 * wounds, results)
    return results
