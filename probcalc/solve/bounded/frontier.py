"""One pass of the bounded method: push probability through a fight in arrays, dropping rare states.

Every mass here is a sum of some of the paths to its state, so but for rounding it is a lower bound.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from probcalc import limits
from probcalc.call import Call
from probcalc.model.common import DIES, FALLS, FATES
from probcalc.model.setup import ENDLESS
from probcalc.model.states import FALLEN, Choices, StateSpace, Turn
from probcalc.probability.arrays import Floats, Ints
from probcalc.probability.markov.sparse import Product, compact, compact_rows
from probcalc.probability.numbering import Numbering
from probcalc.solve.bounded.follower import RoundByRound
from probcalc.solve.bounded.matrices import Matrices

# A state is a row: each fighter's code, then the moment, then zeros up to a whole number of words.
Batch = tuple[Ints, Floats]
# States with the same participants. The last item, if it is there, is the node that each has come to.
Playing = tuple[Turn, Ints, Floats, Ints | None]
_NEXT_ROUND, _ENDED = 0, -1  # where a state goes, if not to a number of turns left in this round
_HELD_SHARE = 20  # at most one part in this of the budget is held at once
_SMALL_MATRIX, _MATRIX_SHARE = 2_000_000, 8  # A larger matrix may have entries for one part in this of the budget.
_STALEMATE_STATES = 100_000
# Working out a move, one of its outcomes, or a moment takes as long as visiting so many states.
_MOVE_WORK, _OUTCOME_WORK, _MOMENT_WORK = 200, 25, 150
_ENTRIES_A_STATE = 3  # of a matrix, that take as long to make as a state does to visit


class Frontier(RoundByRound[list[Batch]]):
    def __init__(self, space: StateSpace, call: Call) -> None:
        super().__init__(space, call)
        self.matrices = Matrices(space)
        self.size = len(space.codecs)
        self.choices: Numbering[Choices] = Numbering()
        self.choices_of: dict[tuple[int, int], int] = {}  # by moment and round
        self.waiting: dict[int, list[Batch]] = {}  # by the turns left in the round
        first = space.beginnings()
        self.begin_from({state: weight / first.total for state, weight in first.counts.items()})

    def begin_from(self, masses: Mapping[tuple[int, tuple[int, ...]], float]) -> None:
        cells = np.zeros((len(masses), (self.size // 4 + 1) * 4), dtype=np.uint32)
        cells[:, : self.size + 1] = [(*codes, moment) for moment, codes in masses]
        self.start = [(cells, np.array(list(masses.values())))]

    def _masses(self, live: list[Batch]) -> list[Floats]:
        return [mass for _, mass in live]

    def _round(self, live: list[Batch], round: int) -> list[Batch]:
        floor, budget, live = self.floor, self.budget, live.copy() if live is self.start else live
        self.waiting = {_NEXT_ROUND: []}
        waiting = self.waiting
        while live:
            batch = live.pop()
            moments, places = compact(batch[0][:, self.size])
            left = [self.space.moments.values[moment].order.turns_left for moment in moments.tolist()]
            self._send(batch, np.array(left), places)
        moves: Counter[int] = Counter()
        while (turns := max(waiting)) != _NEXT_ROUND:
            if self._must_stop(mass for batches in waiting.values() for _, mass in batches):
                break
            moves[turns] += 1
            if moves[turns] > limits.TURN_STEPS:
                raise limits.endless_turn()
            # As the budget runs down the frontier narrows, so the likeliest paths still reach their end.
            self.most = max(16, min(budget // _HELD_SHARE, (budget - self.followed.visited) // 6))
            self._thin(self.most)
            self.floor = floor
            if batches := waiting.pop(turns):
                self._play(batches, round)
            self.floor = floor
        return waiting[_NEXT_ROUND]

    def _play(self, batches: list[Batch], round: int) -> None:
        """Play the next move of these states."""
        followed, count = self.followed, sum(len(mass) for _, mass in batches)
        followed.held = max(followed.held, count + self.held)
        self.call.report(f"Round {round}: {count + self.held:,} states", 1 - followed.begun[-1])
        round = min(round, self.space.setup.steady_round)
        followed.roundings += 2 + max(self._move(*part, round) for part in self._by_turn(batches, round))

    @property
    def held(self) -> int:
        return sum(len(mass) for batches in self.waiting.values() for _, mass in batches)

    def _thin(self, most: int) -> None:
        """Past `most` waiting states, keep only the likeliest, and raise the floor to match."""
        if self.held > most:
            masses = np.concatenate([mass for batches in self.waiting.values() for _, mass in batches])
            masses.partition(-self.most - 1)
            self.floor = max(self.floor, float(masses[-self.most - 1]))
            for batches in self.waiting.values():
                for i, (cells, mass) in enumerate(batches):
                    kept = np.flatnonzero(mass > self.floor)
                    batches[i] = cells.take(kept, axis=0), mass.take(kept)
                batches[:] = [batch for batch in batches if len(batch[1])]

    def _ends_in_stalemate(self, live: list[Batch]) -> bool:
        if sum(len(mass) for _, mass in live) > _STALEMATE_STATES:
            return False
        lasting = []
        for row in (row for cells, _ in live for row in cells):
            *codes, moment = row[: self.size + 1].tolist()
            if (wounds := self.stalemates.settled((moment, tuple(codes)))) is None:
                return False
            lasting.append(wounds)
        self._end(*joined(live), ENDLESS, np.array(lasting))
        return True

    def _by_turn(self, batches: list[Batch], round: int) -> Iterator[Playing]:
        """Split states by the turn that they play next. The caller may modify the arrays of states."""
        cells, mass = joined(batches)
        moments, places = compact(cells[:, self.size])
        for moment in moments.tolist():
            if (moment, round) not in self.choices_of:
                self.choices_of[moment, round] = self.choices(self.space.choices(moment, round))
        numbers = np.array([self.choices_of[moment, round] for moment in moments.tolist()])
        for number, (part, share) in split((cells, mass), numbers, places):
            turns, by_wounds = self.choices.values[number]
            if by_wounds:
                wounds = [self.space.codecs[who].wounds(part[:, who]) for who in by_wounds.found]
                least = np.argmin(np.array(by_wounds.scores)[:, None] - np.array(wounds, np.int64), axis=0)
                for index, batch in split((part, share), np.arange(len(turns)), least):
                    yield turns[index], *batch, None
            elif len(turns) == 1:
                yield turns[0], part, share, None
            else:
                for turn in turns:
                    yield turn, part.copy(), share / len(turns), None

    def _move(self, turn: Turn, cells: Ints, mass: Floats, nodes: Ints | None, round: int) -> int:
        """Play one turn's next move. Returns the most roundings that any mass went through."""
        space, members = self.space, turn.members
        codes, rows = compact_rows([*(cells[:, who] for who in members), *([] if nodes is None else [nodes])])
        most = max(_SMALL_MATRIX, self.budget // _MATRIX_SHARE)
        matrix = self.matrices.matrix(turn, round, codes[: len(members)], self.floor, most, *codes[len(members) :])
        if matrix is None:  # These states are dropped, and the pass ends.
            self._count(self.budget, 0, 0)
            return 0
        moves_work = _MOVE_WORK * len(self.matrices.arrays) + _OUTCOME_WORK * self.matrices.outcomes
        moves_work += _MOMENT_WORK * len(space.moments.values)
        self._count(len(mass) + len(matrix.step.columns) // _ENTRIES_A_STATE, len(space.rolls), moves_work)
        if matrix.falls:
            entering = np.repeat(np.bincount(rows, mass), np.diff(matrix.step.starts)) * matrix.step.chances
            reached = np.bincount(matrix.step.columns, entering, minlength=matrix.step.width)
            for who, columns, wounds, fates in matrix.falls:
                falls = self.followed.falls[who]
                falls += np.bincount(wounds * len(FATES) + fates, reached[columns], falls.size).reshape(falls.shape)
            self.followed.summed(len(mass) + 2 * len(entering) + 2)
        for who in members:
            cells[:, who] = FALLEN
        product = Product(cells, rows, mass, matrix.step)
        for made, columns, share in product.results(lambda: self.floor):
            (moments, events), places = compact_rows([made[:, self.size], matrix.events.take(columns)])
            afters = [
                space.after(moment, *matrix.meanings[event])
                for moment, event in zip(moments.tolist(), events.tolist(), strict=True)
            ]
            known = space.moments.values
            kind = np.uint16 if max(len(known), *(codec.size for codec in space.codecs)) < 1 << 16 else np.uint32
            made = made.astype(kind, copy=False)
            for who, after in zip(members, matrix.codes, strict=True):
                made[:, who] = after.astype(kind).take(columns)
            made[:, self.size] = np.array(afters, dtype=kind).take(places)
            orders = [(moment, known[moment].order) for moment in afters]
            goes = [_NEXT_ROUND if order.opens_round else order.turns_left or _ENDED - at for at, order in orders]
            self._send((made, share), np.array(goes), places)
            if len(share) > 4096:
                self._thin(self.most * 3 // 2)
        return product.roundings

    def _send(self, batch: Batch, goes: Ints, places: Ints) -> None:
        for where, part in split(batch, goes, places):
            if where > _ENDED:
                self.waiting.setdefault(where, []).append(part)
            else:
                self._end(*part, str(self.space.moments.values[_ENDED - where].order.ending))

    def _end(self, cells: Ints, mass: Floats, ending: str, lasting: Ints | None = None) -> None:
        """`lasting` holds the wounds that count in an endless fight, by state and fighter."""
        followed = self.followed
        followed.ended[-1][ending] += float(mass.sum())
        hero_down = np.zeros(len(mass), dtype=bool)
        setup = self.space.setup
        if setup.may_go_down:
            moments, places = compact(cells[:, self.size])
            orders = [self.space.moments.values[moment].order for moment in moments.tolist()]
            down, have_been_down = np.array([(own.down, own.have_been_down) for own in orders], np.int64)[places].T
        for who, codec in enumerate(self.space.codecs):
            out = cells[:, who] <= codec.fled
            if not out.all():
                wounds = codec.wounds(cells[:, who]) if lasting is None else lasting[:, who]
                if setup.may_go_down >> who & 1:
                    is_down, fell = (down >> who & 1).astype(bool), (have_been_down >> who & 1).astype(bool)
                    fate = DIES if setup.doomed(ending) >> who & 1 else FALLS
                    followed.falls[who][codec.limit, fate] += mass[is_down].sum()
                    followed.falls[who][:, FALLS] += np.bincount(wounds, mass * (fell & ~is_down), codec.limit + 1)
                    out |= fell
                    hero_down |= fell & bool(setup.heroes >> who & 1)
                followed.stands[who] += np.bincount(wounds, np.where(out, 0.0, mass), codec.limit + 1)
            if setup.heroes >> who & 1:
                hero_down |= cells[:, who] == FALLEN
        followed.hero_falls += float(mass[hero_down].sum())
        self.followed.summed(len(mass))


def joined(batches: list[Batch]) -> Batch:
    """Empty `batches` into one."""
    cells, masses = zip(*batches, strict=True)
    batches.clear()
    return np.concatenate(cells), np.concatenate(masses)


def split(batch: Batch, labels: Ints, places: Ints) -> Iterator[tuple[int, Batch]]:
    """Group states by their label, which is `labels[places[i]]` for state i."""
    distinct, numbers = np.unique(labels, return_inverse=True)
    if len(distinct) == 1:
        yield int(distinct[0]), batch
        return
    keys = numbers.astype(np.min_scalar_type(len(distinct))).take(places)
    order = np.argsort(keys, kind="stable")
    ends = np.cumsum(np.bincount(keys, minlength=len(distinct)))
    for label, picked in zip(distinct.tolist(), np.split(order, ends[:-1]), strict=True):
        if len(picked):
            yield label, (batch[0].take(picked, axis=0), batch[1].take(picked))
