"""One turn in each of many fights at once. They may have different actors, and take different steps.

Indices here are always in range, so `take` is told to clip them: that is quicker than checking them.
"""

from typing import NamedTuple

import numpy as np

from probcalc import limits
from probcalc.model import common, tables
from probcalc.model.steps import ACTOR, Choose, Roll
from probcalc.model.tables import Source
from probcalc.probability.arrays import Ints
from probcalc.solve.sampled import luck
from probcalc.solve.sampled.fights import Fights
from probcalc.solve.sampled.program import END, OPERATION_BITS, OPERATIONS

_ALL = slice(None)
_COLLAPSED = tables.DOWN_AND_DYING  # and the statuses below it

Picked = Ints | slice


def _of(values: Ints, picked: Picked) -> Ints:
    return values if isinstance(picked, slice) else values.take(picked, mode="clip")


def _with(values: Ints, picked: Picked, new: Ints) -> Ints:
    """The values with the picked ones replaced. Either array may be modified and returned."""
    if isinstance(picked, slice):
        return new
    values[picked] = new
    return values


class _Harm(NamedTuple):
    """What some changes did to one role."""

    fell: Ints  # places among the picked turns
    bled: Ints | int  # by turn: its bit, if that was first blood


def play_round(fights: Fights) -> None:
    fights.next_round()
    live = fights.live
    for places in fights.order:
        slots = places.take(live, mode="clip")
        present = fights.standing.take(live, mode="clip")
        present &= fights.arrived
        present >>= slots if fights.one_slot_each else fights.slot_owner.take(slots, mode="clip")
        acting = np.flatnonzero((present & 1).astype(bool))
        if len(acting):
            fights.work += len(acting)
            Turns(fights, live.take(acting, mode="clip"), slots.take(acting, mode="clip").astype(np.int64)).play()
    fights.end_round()


def _lowest(masks: Ints, nobody: int) -> Ints:
    """The first fighter in each mask. A power of two, as a float, has its logarithm in its exponent."""
    exponents = common.first(masks | 1 << nobody).astype(np.float32).view(np.int32) >> 23
    found: Ints = (exponents - 127).astype(np.int64)
    return found


class Turns:
    """Its arrays have an entry for each turn. `picked` says which of them an operation is for."""

    def __init__(self, fights: Fights, which: Ints, slots: Ints) -> None:
        self.fights, self.program, self.which = fights, fights.program, which
        self.keys = luck.keys(which, fights.streams.take(slots, mode="clip"))
        self.instructions = fights.slot_start.take(slots, mode="clip")
        self.first_cell = which * fights.width
        # By role, for the roles that have been filled: the fighter, its cell, and its status.
        self.who: dict[int, Ints] = {}
        self.cells: dict[int, Ints] = {}
        self.statuses: dict[int, Ints] = {}
        self._fill(ACTOR, slots if fights.one_slot_each else fights.slot_owner.take(slots).astype(np.int64), _ALL)

    def play(self) -> None:
        for _ in range(limits.TURN_STEPS * len(OPERATIONS)):
            operations = self.instructions.astype(np.int8)
            operations &= (1 << OPERATION_BITS) - 1
            operation = operations.min()
            if operation == END:
                return
            picked = _ALL if operation == operations.max() else np.flatnonzero(operations == operation)
            rows = _of(self.instructions, picked) >> OPERATION_BITS
            match OPERATIONS[operation]:
                case (Source() as source, int(role)):
                    following = self.program.read(source, rows, self._value(source, role, picked))
                case (kind, int(role), bool(ally)) if kind is Choose:
                    following = self._choose(role, ally, rows, picked)
                case (kind,) if kind is Roll:
                    following = self.program.roll(rows, self._draws(picked))
                case _:
                    following = self._apply(rows.astype(np.int64), picked)
            self.instructions = _with(self.instructions, picked, following)
        raise limits.endless_turn()

    def _fill(self, role: int, who: Ints, picked: Picked) -> None:
        if picked is not _ALL:
            self._need(role)
        cells = _of(self.first_cell, picked) + who
        statuses = self.fights.statuses.take(cells, mode="clip")
        for known, values in ((self.who, who), (self.cells, cells), (self.statuses, statuses)):
            known[role] = _with(known.get(role, values), picked, values)

    def _need(self, role: int) -> None:
        """A role that no step has filled yet is nobody's."""
        if role not in self.who:
            self._fill(role, np.full(len(self.which), self.fights.nobody), _ALL)

    def _value(self, source: Source, role: int, picked: Picked) -> Ints:
        fights = self.fights
        self._need(role)
        if source is Source.STATUS:
            return _of(self.statuses[role], picked)
        who = _of(self.who[role], picked)
        if source is Source.ROUND:
            return np.full(len(who), min(fights.round, fights.setup.steady_round), np.int32)
        wounds = fights.wounds.take(_of(self.cells[role], picked), mode="clip")
        bands: Ints = fights.bands.take(who * fights.bands.shape[1] + wounds, mode="clip")
        return bands

    def _draws(self, picked: Picked) -> Ints:
        keys = luck.advanced(_of(self.keys, picked))
        self.keys = _with(self.keys, picked, keys)
        return luck.draws(keys)

    def _choose(self, role: int, ally: bool, rows: Ints, picked: Picked) -> Ints:
        """`order.candidates`, and the pick among them."""
        fights, actors = self.fights, _of(self.who[ACTOR], picked)
        present = fights.standing.take(_of(self.which, picked), mode="clip")
        present &= fights.arrived
        if ally:
            found = present & fights.allies.take(actors)
        else:
            enemies, preferred = fights.enemies.take(actors, mode="clip"), fights.preferred.take(actors, mode="clip")
            found = common.targets(fights.setup, present, enemies, preferred)
            for pick, picks in fights.picks.items():
                several = np.flatnonzero(picks.take(actors) & (found != common.first(found)))
                turns = several if isinstance(picked, slice) else picked[several]
                if len(several):
                    found[several] = (self._weakest if pick == "weakest" else self._at_random)(found[several], turns)
        self._fill(role, _lowest(found, fights.nobody), picked)
        onward: Ints = self.program.onward.take(2 * rows + (found != 0), mode="clip")
        return onward

    def _weakest(self, found: Ints, turns: Ints) -> Ints:
        fights, cells = self.fights, self.first_cell[turns]
        fights.work += len(turns) * fights.nobody // 16
        least = np.full(len(turns), 1 << 30)
        for who in range(fights.nobody):
            # Health in the high bits and the fighter in the low, so that the first listed wins a tie.
            rank = (fights.limits[who] - fights.wounds.take(cells + who).astype(np.int64)) << 8 | who
            np.minimum(least, rank + ((~found >> who & 1).astype(np.int64) << 30), out=least)
        weakest: Ints = 1 << (least & 255)
        return weakest

    def _at_random(self, found: Ints, turns: Ints) -> Ints:
        """Count the candidates, draw a number below that, and drop so many from the front."""
        counts, rest = np.zeros_like(found), found.copy()
        while rest.any():
            counts += rest != 0
            rest &= rest - 1
        self.fights.work += len(turns) * self.fights.nobody // 40
        skip = self._draws(turns) * counts >> luck.BITS
        for dropped in range(skip.max()):
            found &= found - (skip > dropped)
        return found

    def _apply(self, rows: Ints, picked: Picked) -> Ints:
        fights, following = self.fights, self.program.then(rows)
        harms = {role: self._change(role, rows, picked) for role in self.who.keys() & self.program.roles_changed}
        if ACTOR in harms:
            following[harms[ACTOR].fell] = END
        if harms:
            # Only a fall or first blood can decide a fight.
            bled = sum(harm.bled for harm in harms.values())
            turns = (
                np.arange(len(rows)) if fights.setup.first_blood else np.concatenate([h.fell for h in harms.values()])
            )
            which = _of(self.which, picked).take(turns)
            results = common.result(fights.setup, fights.standing.take(which), bled)
            decided = np.flatnonzero(results != 0)
            fights.end(which[decided], results[decided])
            following[turns[decided]] = END
        return following

    def _change(self, role: int, rows: Ints, picked: Picked) -> _Harm:
        fights, program = self.fights, self.program
        who, cells, before = (_of(known[role], picked) for known in (self.who, self.cells, self.statuses))
        statuses = program.updated(program.update[role].take(rows, mode="clip"), before)
        standing = before != tables.DOWN
        added, collapsed = program.added[role].take(rows, mode="clip") * standing, (statuses <= _COLLAPSED) & standing
        bled = (added > 0) * fights.bits.take(who) if fights.setup.first_blood else 0
        touched = (added != 0) | collapsed
        # Picking out the few who are hurt saves work, and picking out many does not.
        hurt = np.flatnonzero(touched) if 3 * np.count_nonzero(touched) < len(rows) else _ALL
        own, limit = _of(cells, hurt), fights.limits.take(_of(who, hurt), mode="clip")
        wounds, falls = common.wounded(
            fights.wounds.take(own, mode="clip"), _of(added, hurt), limit, _of(collapsed, hurt)
        )
        fights.wounds[own] = wounds
        places = np.flatnonzero(falls & _of(standing, hurt))
        fell = places if isinstance(hurt, slice) else hurt.take(places)
        if fights.setup.fighters_can_die:
            fights.dead[cells[fell]] = common.dies(wounds[places], limit[places], program.dying(statuses[fell]))
        fights.standing[_of(self.which, picked).take(fell)] -= fights.bits.take(who.take(fell))
        statuses[fell] = tables.DOWN
        fights.statuses[cells] = statuses
        self.statuses[role] = _with(self.statuses[role], picked, statuses)
        return _Harm(fell, bled)
