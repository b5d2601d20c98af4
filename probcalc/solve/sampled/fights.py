"""Many fights of one setup, side by side in arrays, played a round at a time."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from probcalc.model import common
from probcalc.model.order import TurnOrder
from probcalc.model.setup import ENDLESS, FightSetup, Slot, Targeting
from probcalc.model.stalemate import Stalemates
from probcalc.model.states import Moment, StateSpace
from probcalc.model.steps import Chance, Step
from probcalc.probability.arrays import Ints
from probcalc.solve.sampled import luck
from probcalc.solve.sampled.program import Program

# What the numbers in `Fights.endings` stand for. A fight that is still going has 0.
RESULTS = (*common.RESULTS, ENDLESS)
_FAILED_SEARCHES = 4  # in a row, before giving up on finding stalemates for now


class Variant(NamedTuple):
    """Another way to play a fight, with the same tables."""

    targeting: tuple[Targeting, ...]  # by fighter
    first_turn: Step | None = None  # at `FightSetup.first_position`


class Fights:
    """A cell is one fighter in one fight. A fighter's cells lie together, as few fighters act at one point in a
    round. The last are for nobody, who fills an empty role.
    """

    def __init__(
        self, setup: FightSetup, program: Program, seed: int, first: int, size: int, variants: Sequence[Variant] = ()
    ) -> None:
        """The fights have serial numbers from `first`. With `variants`, each number is played in each of those."""
        self.setup, self.program, self.seed, self.first, self.size = setup, program, seed, first, size
        fighters = setup.fighters
        self.nobody, self.width = len(fighters), len(fighters) + 1
        self.slots = [Slot(who, band) for who, f in enumerate(fighters) for band in f.fixed_slots or ("",)]
        self.slot_owner = np.array([who for who, _ in self.slots], np.int8)
        self.one_slot_each = len(self.slots) == len(fighters)
        self.slot_start = np.array(
            [program.instruction(program.tables.node(fighters[who].turns[band])) for who, band in self.slots], np.int32
        )
        self.limits = np.array([*(fighter.limit for fighter in fighters), 1], np.int16)
        widest = range(self.limits.max())
        self.bands = np.array([[f.wound_band(min(n, f.limit - 1)) for n in widest] for f in fighters], np.int16)
        # Narrow numbers are quicker. A mask has a bit to spare, for nobody.
        mask: Any = np.int16 if self.width < 16 else np.int32 if self.width < 32 else np.int64
        self.bits = np.array([1 << who for who in range(self.width)], mask)
        self.enemies = np.array([setup.enemies(who) for who in range(self.nobody)], mask)
        self.groups = np.array([setup.groups(who) for who in range(self.nobody)], mask).T.copy()
        self.variants = len(variants)
        self.first_turns = np.array(
            [program.instruction(program.tables.node(step)) for _, step in variants if step is not None], np.int32
        )
        targetings = [own for each in variants or [Variant(setup.targeting)] for own in each.targeting]
        self.preferred = np.array([targeting.preferred for targeting in targetings], mask)
        self.picks = {
            pick: np.array([targeting.pick == pick for targeting in targetings])
            for pick in sorted({targeting.pick for targeting in targetings} - {"first"})
        }

        self.statuses = np.zeros(size * self.width, np.int32)
        self.wounds = np.repeat(np.array([*(fighter.wounds for fighter in fighters), 0], np.int16), size)
        self.fates = np.zeros(size * self.width, np.int8)  # of those who are out
        self.standing = np.full(size, setup.heroes | setup.foes, mask)  # emptied when the fight ends
        self.endings, self.rounds = np.zeros(size, np.int8), np.zeros(size, np.int16)
        self.order = self._begin()  # by position and fight: a place in `slots`
        self.round = 0
        self.live = np.arange(size)
        self.work = 0  # in turns, with searches counted as what they cost in those

    def by_fighter(self, cells: Ints) -> Ints:
        """An array of cells, by fight and fighter."""
        return cells.reshape(self.width, self.size)[:-1].T

    def fallen(self) -> Ints:
        """By fight and fighter."""
        fallen: Ints = (self.by_fighter(self.statuses) == 0) & (self.by_fighter(self.fates) != common.FLEES)
        return fallen

    def sharing_luck(self, fights: Ints) -> Ints:
        """Their serial numbers, counted from `first`."""
        return fights // self.variants if self.variants else fights

    def _rolled(self, chance: Chance[Any], *label: object) -> tuple[list[Any], Ints | int]:
        """A roll's outcomes, and which of them each fight has."""
        weights = chance.outcomes
        outcomes = sorted(weights.counts)
        if len(outcomes) == 1:
            return outcomes, 0
        serials = self.first + self.sharing_luck(np.arange(self.size))
        draws = luck.draws(luck.advanced(luck.keys(serials, np.uint64(luck.stream(self.seed, *label)))))
        picked = np.zeros(self.size, np.int16)
        for threshold in luck.thresholds([weights.counts[outcome] for outcome in outcomes], weights.total)[:-1]:
            picked += draws >= threshold
        return outcomes, picked

    def _begin(self) -> Ints:
        """`initiative.roll_start` for every fight."""
        number, statuses = self.program.tables.number, self.by_fighter(self.statuses)
        ranks = np.empty((self.size, len(self.slots)), np.int32)
        for who, fighter in enumerate(self.setup.fighters):
            scores, score = self._rolled(fighter.initiative, "initiative", fighter.name)
            surprises, surprise = self._rolled(fighter.surprise, "surprise", fighter.name)
            first = np.array([[number(fighter.first_status(n, surprised)) for surprised in surprises] for n in scores])
            statuses[:, who] = first[score, surprise] if np.ptp(first) else first[0, 0]
            initiative: Mapping[str, Ints | int] = {**fighter.fixed_slots} or {"": np.array(scores).take(score)}
            for band, fixed in initiative.items():
                place = self.slots.index(Slot(who, band))
                ranks[:, place] = place - (fixed << 8)
        ranks.sort(axis=1)
        order: Ints = np.ascontiguousarray(ranks.astype(np.int8).T)  # The low byte is the place.
        if self.setup.sides_fill_slots:
            heroes = self.setup.heroes.bit_count()
            foes_so_far = np.zeros(self.size, np.int8)
            for position, places in enumerate(order):
                foe = places >= heroes
                places[:] = np.where(foe, heroes + foes_so_far, position - foes_so_far)
                foes_so_far += foe
        return order

    def next_round(self) -> None:
        self.round += 1
        self.rounds[self.live] = self.round
        self.arrived = self.setup.arrived(self.round)
        names = [fighter.name for fighter in self.setup.fighters]
        streams = [luck.stream(self.seed, self.round, names[who], band) for who, band in self.slots]
        # Moving a stream on by `first` places lets a fight's place in these arrays stand for its serial number.
        self.streams = luck.keys(np.array([self.first] * len(streams)), np.array(streams, np.uint64))

    def end(self, fights: Ints, endings: Ints | int) -> None:
        self.endings[fights] = endings
        self.standing[fights] = 0

    def end_round(self) -> None:
        self.live = self.live[self.endings.take(self.live) == 0]

    def end_stalemates(self, stalemates: Stalemates) -> None:
        """End as endless the fights that can be shown to be."""
        searched, failures = stalemates.searched, 0
        for fights in self._alike():
            lasting = stalemates.settled(self._state(stalemates.space, fights[0]))
            if lasting is None:
                if (failures := failures + 1) == _FAILED_SEARCHES:
                    break
                continue
            failures = 0
            standing = np.flatnonzero(self.by_fighter(self.statuses)[fights[0]])
            self.by_fighter(self.wounds)[np.ix_(fights, standing)] = np.array(lasting)[standing]
            self.end(fights, RESULTS.index(ENDLESS))
        self.work += 200 * (stalemates.searched - searched)
        self.end_round()

    def fingerprints(self) -> Ints:
        """For each live fight between rounds, a hash of its state. The fallen leave no trace in it."""
        live = self.live
        statuses, wounds = (self.by_fighter(cells)[live].astype(np.int64) for cells in (self.statuses, self.wounds))
        standing, found = self.standing.take(live), np.zeros(len(live), np.uint64)
        for who in range(self.nobody):
            own = (statuses[:, who] << 16 | wounds[:, who]) * (statuses[:, who] > 0)
            found = luck.advanced(found + own.view(np.uint64))
        for places in self.order[:, live]:
            stands = (standing >> self.slot_owner.take(places) & 1).astype(bool)
            found = np.where(stands, luck.advanced(found + places.astype(np.uint64)), found)
        return found

    def _alike(self) -> Iterator[Ints]:
        """The live fights, grouped by their state, with the largest group first."""
        prints = self.fingerprints()
        order = np.argsort(prints, kind="stable")
        _, starts, sizes = np.unique(prints[order], return_index=True, return_counts=True)
        # Hashes depend on how the tables numbered the statuses, so they must not break ties.
        for group in np.lexsort((order[starts], -sizes)):
            yield self.live[order[starts[group] : starts[group] + sizes[group]]]

    def _state(self, space: StateSpace, fight: int) -> tuple[int, tuple[int, ...]]:
        statuses, wounds = (self.by_fighter(cells)[fight].tolist() for cells in (self.statuses, self.wounds))
        slots = [self.slots[place] for place in self.order[:, fight].tolist()]
        moment = space.moments(Moment(TurnOrder(tuple(slot for slot in slots if statuses[slot.who]))))
        return moment, tuple(map(space.code, range(self.nobody), statuses, wounds))
