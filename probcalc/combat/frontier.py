"""One pass of the bounded method: push probability through a fight in arrays, dropping rare states.

Every mass here is a sum of some of the paths to its state, so but for rounding it is a lower bound.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from probcalc import limits
from probcalc.combat.encounter import DOWN, Aim, Encounter, Numbering
from probcalc.combat.game import ENDINGS, ENDLESS, Cast
from probcalc.combat.steps import Steps
from probcalc.probability import progress
from probcalc.probability.sparse import Floats, Ints, Product, compact, compact_rows

# A state is a row: each fighter's number, then the agenda, then zeros up to a whole number of words.
Batch = tuple[Ints, Floats]
_NEXT_ROUND, _ENDED = 0, -1  # where a state goes, if not to a number of turns left in this round
_HELD_SHARE = 20  # at most one part in this of the budget is held at once
_PEACE_STATES = 100_000


@dataclass
class Tally:
    """The mass that one pass followed to the end."""

    stands: list[Floats]  # by fighter and wounds
    falls: list[Floats]  # by fighter, wounds and whether it died
    hero_falls: float = 0.0
    ended: list[dict[str, float]] = field(default_factory=list)  # by round and ending
    begun: list[float] = field(default_factory=list)  # by round, and one more for what was left
    visited: int = 0
    held: int = 0  # the most states at once
    roundings: int = 1  # on the way to any mass
    longest_sum: int = 0  # roundings in adding up masses afterwards
    sums: int = 0
    cut_short: bool = False  # by the budget or the limit on rounds

    @property
    def resolved(self) -> float:
        return sum(sum(round.values()) for round in self.ended)


class Frontier:
    def __init__(self, encounter: Encounter) -> None:
        self.encounter = encounter
        self.steps = Steps(encounter)
        self.size = len(encounter.fighters)
        self.aims: Numbering[Aim] = Numbering()
        self.aim_of: dict[int, int] = {}
        self.waiting: dict[int, list[Batch]] = {}  # by the turns left in the round
        starts = encounter.game.starts().map(encounter.begin)
        cells = np.zeros((len(starts.counts), (self.size // 4 + 1) * 4), dtype=np.uint32)
        cells[:, : self.size + 1] = [(*codes, agenda) for agenda, codes in starts.counts]
        self.start = cells, np.array([weight / starts.total for weight in starts.counts.values()])

    def run(self, floor: float, enough: float, budget: int, most_rounds: int = limits.ROUNDS) -> Tally:
        """Drop states below `floor`, and stop once less than `enough` is still fighting."""
        self.tally = tally = Tally(
            stands=[np.zeros(limit + 1) for limit in self.encounter.limits],
            falls=[np.zeros((limit + 1, 2)) for limit in self.encounter.limits],
        )
        self.floor = floor
        live: list[Batch] = [self.start]
        for round in range(1, most_rounds + 2):
            tally.begun.append(sum(float(mass.sum()) for _, mass in live))
            self._summed(sum(len(mass) for _, mass in live))
            tally.cut_short = round > most_rounds or tally.visited > budget
            if tally.begun[-1] < enough or tally.cut_short:
                break
            quiet = round > self.encounter.steady and not any(tally.ended[-1].values())
            tally.ended.append(dict.fromkeys(ENDINGS, 0.0))
            if quiet and self._at_peace(live):
                self._end(*_joined(live), ENDLESS)
                continue
            self.waiting = {_NEXT_ROUND: []}
            waiting = self.waiting
            while live:
                batch = live.pop()
                agendas, places = compact(batch[0][:, self.size])
                left = [self.encounter.agendas.values[agenda].left for agenda in agendas.tolist()]
                self._send(batch, np.array(left), places)
            while (turns := max(waiting)) != _NEXT_ROUND:
                # As the budget runs down the frontier narrows, so the likeliest paths still reach their end.
                self.most = max(16, min(budget // _HELD_SHARE, (budget - tally.visited) // 6))
                self._thin(self.most)
                self.floor = floor
                if batches := waiting.pop(turns):
                    self._play(batches, round)
            live = waiting[_NEXT_ROUND]
        return tally

    def _play(self, batches: list[Batch], round: int) -> None:
        """Play the next turn of these states."""
        tally, count = self.tally, sum(len(mass) for _, mass in batches)
        tally.visited += count
        tally.held = max(tally.held, count + self.held)
        progress.report(f"Round {round}: {count + self.held:,} states", 1 - tally.begun[-1])
        tally.roundings += 2 + max(self._turn(*cast, round) for cast in self._casts(batches))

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

    def _at_peace(self, live: list[Batch]) -> bool:
        if sum(len(mass) for _, mass in live) > _PEACE_STATES:
            return False
        # One state is nearly always enough to say no.
        for sample in ([live[0][0][:1]], [cells for cells, _ in live]):
            states = {(row[self.size], tuple(row[: self.size])) for cells in sample for row in cells.tolist()}
            if not self.encounter.at_peace(states, _PEACE_STATES):
                return False
        return True

    def _casts(self, batches: list[Batch]) -> Iterator[tuple[Cast, Ints, Floats]]:
        """Split states by who takes part in their next turn. Each part is its taker's to overwrite."""
        cells, mass = _joined(batches)
        agendas, places = compact(cells[:, self.size])
        for agenda in agendas.tolist():
            if agenda not in self.aim_of:
                self.aim_of[agenda] = self.aims(self.encounter.aim(agenda))
        aims = np.array([self.aim_of[agenda] for agenda in agendas.tolist()])
        for aim, (part, share) in _split((cells, mass), aims, places):
            casts, weakest = self.aims.values[aim]
            if weakest:
                targets = [cast.members[1] for cast in casts]
                full = np.array([self.encounter.limits[target] for target in targets])
                choice = np.argmin(full - part[:, targets] % full, axis=1)
                for index, batch in _split((part, share), np.arange(len(casts)), choice):
                    yield casts[index], *batch
            elif len(casts) == 1:
                yield casts[0], part, share
            else:
                for cast in casts:
                    yield cast, part.copy(), share / len(casts)

    def _turn(self, cast: Cast, cells: Ints, mass: Floats, round: int) -> int:
        """Play one cast's turn. Returns the most roundings that any mass went through."""
        members = cast.members
        codes, rows = compact_rows([cells[:, who] for who in members])
        table = self.steps.table(cast, round, codes, self.floor)
        if table.falls:
            entering = np.repeat(np.bincount(rows, mass), np.diff(table.step.starts)) * table.step.chances
            reached = np.bincount(table.step.columns, entering, minlength=table.step.width)
            for who, columns, wounds, dies in table.falls:
                falls = self.tally.falls[who]
                falls += np.bincount(wounds * 2 + dies, reached[columns], falls.size).reshape(falls.shape)
            self._summed(len(mass) + 2 * len(entering) + 2)
        for who in members:
            cells[:, who] = DOWN
        product = Product(cells, rows, mass, table.step)
        for made, columns, share in product.results(lambda: self.floor):
            (agendas, events), places = compact_rows([made[:, self.size], table.events.take(columns)])
            afters = [
                self.encounter.after(agenda, *table.meanings[event])
                for agenda, event in zip(agendas.tolist(), events.tolist(), strict=True)
            ]
            known = self.encounter.agendas.values
            kind = np.uint16 if max(table.largest, len(known)) < 1 << 16 else np.uint32
            made = made.astype(kind, copy=False)
            for who, after in zip(members, table.codes, strict=True):
                made[:, who] = after.astype(kind).take(columns)
            made[:, self.size] = np.array([agenda for agenda, _ in afters], dtype=kind).take(places)
            goes = [_NEXT_ROUND if opens else known[a].left or _ENDED - a for a, opens in afters]
            self._send((made, share), np.array(goes), places)
            if len(share) > 4096:
                self._thin(self.most * 3 // 2)
        return product.roundings

    def _send(self, batch: Batch, goes: Ints, places: Ints) -> None:
        for where, part in _split(batch, goes, places):
            if where > _ENDED:
                self.waiting.setdefault(where, []).append(part)
            else:
                self._end(*part, str(self.encounter.agendas.values[_ENDED - where].ending))

    def _end(self, cells: Ints, mass: Floats, ending: str) -> None:
        tally = self.tally
        tally.ended[-1][ending] += float(mass.sum())
        hero_down = np.zeros(len(mass), dtype=bool)
        for who, limit in enumerate(self.encounter.limits):
            codes = cells[:, who]
            down = codes == DOWN
            if not down.all():
                tally.stands[who] += np.bincount(codes % limit, np.where(down, 0.0, mass), limit + 1)
            if who in self.encounter.heroes:
                hero_down |= down
        tally.hero_falls += float(mass[hero_down].sum())
        self._summed(len(mass))

    def _summed(self, terms: int) -> None:
        self.tally.longest_sum = max(self.tally.longest_sum, terms)
        self.tally.sums += 1


def _joined(batches: list[Batch]) -> Batch:
    """Empty `batches` into one."""
    cells, masses = zip(*batches, strict=True)
    batches.clear()
    return np.concatenate(cells), np.concatenate(masses)


def _split(batch: Batch, labels: Ints, places: Ints) -> Iterator[tuple[int, Batch]]:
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
