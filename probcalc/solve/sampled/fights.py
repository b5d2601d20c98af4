"""Many fights of one setup, side by side in arrays, played a round at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from probcalc.model import common
from probcalc.model.freedom import Script, scripted
from probcalc.model.initiative import as_given
from probcalc.model.order import TurnOrder
from probcalc.model.rerolling import unrolled
from probcalc.model.setup import ENDLESS, FightSetup, Slot, Targeting, within
from probcalc.model.stalemate import Stalemates
from probcalc.model.states import Moment, StateSpace
from probcalc.model.steps import Chance, Update
from probcalc.model.tables import Node, Tables
from probcalc.probability.arrays import Ints
from probcalc.probability.collector import uncollected
from probcalc.probability.numbering import Numbering
from probcalc.solve.sampled import luck
from probcalc.solve.sampled.control.swings import RollLog, Swings
from probcalc.solve.sampled.ordering import ordered

# What the numbers in `Fights.endings` stand for. A fight that is still going has 0.
RESULTS = (*common.RESULTS, ENDLESS)
_FAILED_SEARCHES = 4  # in a row, before giving up on finding stalemates for now


class Variant(NamedTuple):
    """Another way to play a fight, with the same tables."""

    targeting: tuple[Targeting, ...]  # by fighter
    first_turn: Script | None = None  # that of `FightSetup.first_actor`


class Program(Protocol):
    """What plays their turns."""

    tables: Tables
    updates: Numbering[Update | None]

    def instruction(self, node: Node) -> int:
        """The number by which it knows a node."""

    def play(self, fights: "Fights") -> None:
        """Every turn of the round that has begun, in each live fight."""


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
        self.first_turns = np.array(  # by variant and slot
            [[self._opening(slot, script) for slot in self.slots] for _, script in variants if script is not None],
            np.int32,
        )
        targetings = [own for each in variants or [Variant(setup.targeting)] for own in each.targeting]
        self.preferred = np.array([targeting.preferred for targeting in targetings], mask)
        self.picks = {
            pick: np.array([targeting.pick == pick for targeting in targetings])
            for pick in sorted({targeting.pick for targeting in targetings} - {"first"})
        }

        self.statuses = np.zeros(size * self.width, np.int32)
        self.wounds = np.repeat(np.array([*(fighter.wounds for fighter in fighters), 0], np.int16), size)
        # Empty, or by cell: the status that one who is out last had, and the `program.updates` that then met it.
        self.last_blows = np.zeros((0, 2), np.int32)
        self.fates = np.repeat(np.array([*(f.out or 0 for f in fighters), 0], np.int8), size)  # of those who are out
        self.standing = np.full(size, setup.standing, mask)  # emptied when the fight ends
        self.down = np.full(size, setup.start_down, mask)  # see `Change.down`
        self.have_been_down = self.down.copy()
        self.endings, self.rounds = np.zeros(size, np.int8), np.zeros(size, np.int16)
        self.round = 0
        self.live = np.arange(size)
        self.work = 0  # in turns, with searches counted as what they cost in those
        self.log: RollLog | None = None
        self.swings: Swings | None = None
        # By label, the rolls that came before the first round: their thresholds, and each fight's outcome.
        self.opening_rolls: dict[object, tuple[list[int], Ints]] = {}
        self._begin()

    def _opening(self, slot: Slot, script: Script) -> int:
        step = self.setup.fighters[slot.who].turns[slot.band]
        own = scripted(step, script) if slot.who == self.setup.first_actor else step
        return self.program.instruction(self.program.tables.node(own))

    def by_fighter(self, cells: Ints) -> Ints:
        """An array of cells, by fight and fighter."""
        return cells.reshape(self.width, self.size)[:-1].T

    def fallen(self) -> Ints:
        """By fight and fighter."""
        fallen: Ints = (self.by_fighter(self.statuses) == 0) & (self.by_fighter(self.fates) != common.FLEES)
        for who in within(self.setup.may_go_down):
            fallen[:, who] |= (self.have_been_down >> who & 1).astype(bool)
        return fallen

    def sharing_luck(self, fights: Ints) -> Ints:
        """Their serial numbers, counted from `first`."""
        return fights // self.variants if self.variants else fights

    def _rolled(self, chance: Chance[Any], fights: Ints, *label: object) -> tuple[list[Any], Ints | int]:
        """A roll's outcomes, and which of them each of these fights has."""
        weights = chance.outcomes
        outcomes = sorted(weights.counts)
        if len(outcomes) == 1:
            return outcomes, 0
        serials = self.first + self.sharing_luck(fights)
        draws = luck.draws(luck.advanced(luck.keys(serials, np.uint64(luck.stream(self.seed, *label)))))
        picked = np.zeros(len(fights), np.int16)
        thresholds = luck.thresholds([weights.counts[outcome] for outcome in outcomes], weights.total)
        for threshold in thresholds[:-1]:
            picked += draws >= threshold
        if not self.round:
            self.opening_rolls[label] = thresholds, picked
        return outcomes, picked

    def _begin(self) -> None:
        """`initiative.roll_start` for every fight."""
        setup, number, statuses = self.setup, self.program.tables.number, self.by_fighter(self.statuses)
        rolls, self.order = self._first_order()  # The order is by position and fight: a place in `slots`.
        self.first_positions: Ints | None = None  # by fight, if it is taken up at someone's turn
        if (actor := setup.first_actor) is not None:
            scores, score = rolls[actor]
            places = [self.slots.index(Slot(actor, setup.fighters[actor].band_at(own))) for own in scores]
            self.first_positions = (self.order == np.take(places, score)).argmax(axis=0)
        for who, (fighter, (scores, score)) in enumerate(zip(setup.fighters, rolls, strict=True)):
            if fighter.out is not None:
                continue
            surprises, surprise = self._rolled(fighter.surprise, self.live, "surprise", fighter.name)
            surprised = np.take(surprises, surprise).astype(np.int8)
            if self.first_positions is not None and fighter.surprise_ends_with_turn:
                surprised = surprised * (
                    (self.slot_owner.take(self.order) == who).argmax(axis=0) >= self.first_positions
                )
            ways = (False, any(surprises))
            first = np.array([[number(fighter.first_status(n, own)) for own in ways] for n in scores])
            statuses[:, who] = first[score, surprised] if np.ptp(first) else first[0, 0]

    def _first_order(self) -> tuple[list[tuple[list[Any], Ints | int]], Ints]:
        """Each fighter's roll of initiative, and the order. Those who are out come last."""
        setup = self.setup
        if setup.order:
            slots, scores = as_given(setup)
            places = [self.slots.index(slot) for slot in dict.fromkeys([*slots, *self.slots])]
            order = np.repeat(np.array(places, np.int8)[:, None], self.size, axis=1)
            return [([scores.get(who, 0)], 0) for who in range(self.nobody)], order
        rolls = [self._rolled(f.initiative, self.live, "initiative", f.roller) for f in setup.fighters]
        standing = None if (self.standing == setup.heroes | setup.foes).all() else self.standing
        return rolls, ordered(setup, self.slots, [np.take(*roll) for roll in rolls], self.size, standing)

    def _roll_again(self) -> None:
        live, fighters, shared = self.live, self.setup.fighters, self.program.tables
        rolls = [self._rolled(f.initiative, live, "initiative", f.roller, self.round) for f in fighters]
        standing = self.standing.take(live)
        self.order[:, live] = ordered(self.setup, self.slots, [np.take(*roll) for roll in rolls], len(live), standing)
        for who, (scores, score) in enumerate(rolls):
            if update := fighters[who].with_initiative:
                own = self.by_fighter(self.statuses)[:, who]
                known, places = np.unique(own[live], return_inverse=True)
                changed = np.array([[shared.updated(update(n), status) for status in known.tolist()] for n in scores])
                own[live] = changed[score, places]

    @uncollected()
    def play_round(self) -> None:
        self._next_round()
        self.program.play(self)
        if self.log:
            self.log.end_round()
        self.end_round()

    def _next_round(self) -> None:
        self.round += 1
        self.rounds[self.live] = self.round
        self.arrived = self.setup.arrived(self.round)
        if self.setup.rerolls_initiative and self.round > 1:
            self._roll_again()
        names = [fighter.name for fighter in self.setup.fighters]
        streams = [luck.stream(self.seed, self.round, names[who], band) for who, band in self.slots]
        # Moving a stream on by `first` places lets a fight's place in these arrays stand for its serial number.
        self.streams = luck.keys(np.array([self.first] * len(streams)), np.array(streams, np.uint64))

    def end(self, fights: Ints, endings: Ints | int) -> None:
        self.endings[fights] = endings
        self.standing[fights] = 0
        if self.setup.may_go_down:
            down = self.down[fights]
            doomed = down & np.array([self.setup.doomed(result) for result in RESULTS])[endings]
            for who in within(self.setup.may_go_down):
                self.by_fighter(self.wounds)[fights[down >> who & 1 != 0], who] = self.limits[who]
                self.by_fighter(self.fates)[fights[doomed >> who & 1 != 0], who] = common.DIES

    def end_round(self) -> None:
        self.live = self.live[self.endings.take(self.live) == 0]

    def wounds_since(self, earlier: Ints) -> float:
        """The mean, over the live fights, of all that they have gained since a copy of `wounds`."""
        gained = self.by_fighter(self.wounds)[self.live] - self.by_fighter(earlier)[self.live]
        return float(gained.sum(axis=1).mean())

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
        standing = tuple(slot for slot in slots if statuses[slot.who])
        standing = unrolled(self.setup, standing) if self.setup.rerolls_initiative else standing
        moment = space.moments(Moment(TurnOrder(standing, down=int(self.down[fight]))))
        return moment, tuple(map(space.code, range(self.nobody), statuses, wounds))
