"""One turn in each of many fights at once. They may have different actors, and take different steps.

Indices here are always in range, so `take` is told to clip them: that is quicker than checking them.
"""

from typing import NamedTuple

import numpy as np

from probcalc import limits
from probcalc.model import common, tables
from probcalc.model.setup import mask, within
from probcalc.model.steps import ACTOR, ROLES, Among, Pick
from probcalc.model.tables import Source
from probcalc.probability.arrays import Ints
from probcalc.solve.sampled import luck
from probcalc.solve.sampled.arrays import swings
from probcalc.solve.sampled.arrays.instructions import (
    END,
    FIRST_CHOICE,
    GOES_ON,
    OPERATION_BITS,
    READINGS,
    ROLL,
    Choice,
    Instructions,
)
from probcalc.solve.sampled.control.swings import GRADE_BITS
from probcalc.solve.sampled.fights import Fights

_ALL = slice(None)

Picked = Ints | slice


def _of(values: Ints, picked: Picked) -> Ints:
    return values if isinstance(picked, slice) else values.take(picked, mode="clip")


def _with(values: Ints, picked: Picked, new: Ints) -> Ints:
    """The values with the picked ones replaced. Either array may be modified and returned."""
    if isinstance(picked, slice):
        return new
    values[picked] = new
    return values


def _within(picked: Picked, places: Ints) -> Ints:
    return places if isinstance(picked, slice) else picked.take(places, mode="clip")


def _store(array: Ints, cells: Ints, old: Ints, new: Ints) -> None:
    """Scattered writes are slow, and many combatants' statuses seldom change."""
    differs = old != new
    changed = differs.nonzero()[0] if 3 * np.count_nonzero(differs) < len(cells) else _ALL
    array[_of(cells, changed)] = _of(new, changed)


def _grades(draws: Ints) -> Ints:
    return (draws >> luck.BITS - GRADE_BITS).astype(np.int32)


def _operations(instructions: Ints) -> Ints:
    operations = instructions.astype(np.int8)
    operations &= (1 << OPERATION_BITS) - 1
    return operations


class _Harm(NamedTuple):
    """What some changes did to one role."""

    fell: Ints  # places among the picked turns
    bled: Ints | int  # by turn: its bit, if that was first blood

    def spread(self, part: Picked, size: int) -> "_Harm":
        """From a part of so many turns to all of them."""
        if isinstance(part, slice):
            return self
        bled = self.bled if isinstance(self.bled, int) else _with(np.zeros(size, self.bled.dtype), part, self.bled)
        return _Harm(part.take(self.fell), bled)


def _lowest(masks: Ints, nobody: int) -> Ints:
    """The first fighter in each mask. A power of two, as a float, has its logarithm in its exponent."""
    exponents = common.first(masks | 1 << nobody).astype(np.float32).view(np.int32) >> 23
    found: Ints = (exponents - 127).astype(np.int64)
    return found


def _counted(masks: Ints) -> Ints:
    counts, rest = np.zeros_like(masks), masks.copy()
    while rest.any():
        counts += rest != 0
        rest &= rest - 1
    return counts


class Turns:
    """Its arrays have an entry for each turn. `picked` says which of them an operation is for.

    If all have one slot, then `slots` and the actor's `who` have one entry. Clipping lets that stand for them all.
    """

    def __init__(self, fights: Fights, program: Instructions, which: Ints, slots: Ints) -> None:
        self.fights, self.program, self.which, self.slots = fights, program, which, slots
        self.keys = luck.keys(fights.sharing_luck(which), fights.streams.take(slots, mode="clip"))
        self.instructions = np.broadcast_to(fights.slot_start.take(slots, mode="clip"), which.shape).copy()
        # By role, for the roles that have been filled: the fighter and its cell.
        self.who: dict[int, Ints] = {}
        self.cells: dict[int, Ints] = {}
        # By role and turn, as they were when the role was filled or the last changes were made.
        self.statuses = np.zeros((len(ROLES), len(which)), np.int32)
        self._fill(ACTOR, slots if fights.one_slot_each else fights.slot_owner.take(slots).astype(np.int64), _ALL)

    def play(self) -> None:
        """Rolls and changes wait until no turn has anything else to do, so that turns meet again at them."""
        active: Picked = _ALL
        for _ in range(2 * limits.TURN_STEPS):
            operation = last = self._prepare(active)
            picked = active
            if operation is None:
                operations = _operations(_of(self.instructions, active))
                operation, last = int(operations.min()), int(operations.max())
                picked = active if operation == last else _within(active, (operations == operation).nonzero()[0])
                if last == END:
                    active = _within(active, (operations != END).nonzero()[0])
            if operation == END:
                return
            rows = _of(self.instructions, picked) >> OPERATION_BITS
            following = self._roll(rows, picked) if operation == ROLL else self._apply(rows, picked)
            if following is None:
                return  # Changes wait for all rolls, so no other turn is still going.
            self.instructions = _with(self.instructions, picked, following)
        raise limits.endless_turn()

    def _prepare(self, active: Picked) -> int | None:
        """Take readings and choices, until each of these turns has come to a roll, a change or its end.

        Every turn takes a step in each pass, so that those on a long way round do not wait for each other.
        Returns the operation that they have come to, if they kept in step.
        """
        picked, instructions = active, _of(self.instructions, active)
        for _ in range(4 * limits.TURN_STEPS):
            operations = _operations(instructions)
            first, last = int(operations.min()), int(operations.max())
            if last >= ROLL:
                self.instructions = _with(self.instructions, picked, instructions)
                if first >= ROLL:
                    return first if first == last and picked is active else None
                going = (operations < ROLL).nonzero()[0]
                picked, instructions, operations = (
                    _within(picked, going),
                    _of(instructions, going),
                    _of(operations, going),
                )
                last = int(operations.max())
            rows = instructions >> OPERATION_BITS
            if first == last:
                instructions = self._take(first, rows, picked)
            elif last < len(ROLES):
                instructions = self._read_statuses(operations, rows, picked)
            else:
                if first < len(ROLES):
                    part = (operations < len(ROLES)).nonzero()[0]
                    instructions[part] = self._read_statuses(
                        _of(operations, part), _of(rows, part), _within(picked, part)
                    )
                while last >= len(ROLES):
                    part = (operations == last).nonzero()[0]
                    instructions[part] = self._take(last, _of(rows, part), _within(picked, part))
                    operations[part] = 0
                    last = int(operations.max())
        raise limits.endless_turn()

    def _take(self, operation: int, rows: Ints, picked: Picked) -> Ints:
        if operation >= FIRST_CHOICE:
            return self._choose(self.program.choices.values[operation - FIRST_CHOICE], rows, picked)
        source, role = READINGS[operation]
        return self.program.read(source, rows, self._value(source, role, picked))

    def _read_statuses(self, roles: Ints, rows: Ints, picked: Picked) -> Ints:
        """These are the commonest readings, and can be taken together whatever their roles."""
        places = roles.astype(np.int64)
        places *= len(self.which)
        places += np.arange(len(roles)) if isinstance(picked, slice) else picked
        return self.program.read(Source.STATUS, rows, self.statuses.take(places, mode="clip"))

    def _fill(self, role: int, who: Ints, picked: Picked) -> Ints:
        """Give a role to these fighters, and return their statuses."""
        if picked is not _ALL:
            self._need(role)
        cells = _of(self.which, picked) + who * self.fights.size
        for known, values in ((self.who, who), (self.cells, cells)):
            known[role] = _with(known.get(role, values), picked, values)
        statuses: Ints = self.fights.statuses.take(cells, mode="clip")
        self.statuses[role][picked] = statuses
        return statuses

    def _need(self, role: int) -> None:
        """A role that no step has filled yet is nobody's."""
        if role not in self.who:
            self.who[role] = np.full(len(self.which), self.fights.nobody)
            self.cells[role] = self.which + self.fights.nobody * self.fights.size

    def _present(self, picked: Picked) -> Ints:
        present: Ints = self.fights.standing.take(_of(self.which, picked), mode="clip")
        present &= self.fights.arrived
        if self.fights.setup.may_go_down:
            present &= ~self.fights.down.take(_of(self.which, picked), mode="clip")
        return present

    def _value(self, source: Source, role: int, picked: Picked) -> Ints:
        fights = self.fights
        if source is Source.ROUND:
            return np.full(len(_of(self.which, picked)), fights.setup.round_read(fights.round), np.int32)
        if source is Source.COUNT:
            return _counted(self._present(picked) & fights.groups[role].take(_of(self.who[ACTOR], picked)))
        if source is Source.STATUS:
            return _of(self.statuses[role], picked)
        self._need(role)
        wounds = fights.wounds.take(_of(self.cells[role], picked), mode="clip")
        bands: Ints = fights.bands.take(_of(self.who[role], picked) * fights.bands.shape[1] + wounds, mode="clip")
        return bands

    def _draws(self, picked: Picked) -> Ints:
        keys = luck.advanced(_of(self.keys, picked))
        self.keys = _with(self.keys, picked, keys)
        return luck.draws(keys)

    def _roll(self, rows: Ints, picked: Picked) -> Ints:
        fights, draws = self.fights, self._draws(picked)
        if fights.log:
            swings.log_rolls(fights.log, self._places(picked), self.program.chances(rows), _grades(draws))
        if fights.swings:
            harms, who = fights.swings.harms, np.full(len(rows), fights.nobody)
            own = harms.rows.take(self.program.chances(rows), mode="clip")
            roles = harms.roles.take(own)
            for role, filled in self.who.items():
                np.copyto(who, _of(filled, picked), where=roles == role)
            swings.swing(fights, fights.swings, _of(self.which, picked), who, own, _grades(draws))
        return self.program.roll(rows, draws)

    def _places(self, picked: Picked) -> Ints:
        """In the log of rolls."""
        places: Ints = _of(self.slots, picked) * self.fights.size + _of(self.which, picked)
        return places

    def _choose(self, choice: Choice, rows: Ints, picked: Picked) -> Ints:
        """`order.candidates`, and the pick among them."""
        fights, actors, found = self.fights, _of(self.who[ACTOR], picked), self._present(picked)
        if choice.among is Among.DOWN:
            found = fights.down.take(_of(self.which, picked), mode="clip")
        if choice.among is None:
            found &= self.program.masks.take(rows, mode="clip").astype(found.dtype)
        else:
            found = common.reached(fights.setup, choice.among, found, fights.enemies.take(actors, mode="clip"))
        if choice.pick is Pick.MOST_WOUNDED:
            found = self._least(found, picked, np.zeros_like(fights.limits))
        for role in choice.skip:
            found &= ~self._bit(role, picked)
        if choice.pick is Pick.NEXT:
            last = self._bit(choice.role, picked)
            found = np.where(last == fights.bits[fights.nobody], found, common.after(found, last))
        elif choice.pick is Pick.TARGETING:
            if fights.variants:
                actors = actors + _of(self.which, picked) % fights.variants * fights.nobody
            found = common.targets(found, fights.preferred.take(actors, mode="clip"))
            for pick, picks in fights.picks.items():
                several = np.flatnonzero(picks.take(actors) & (found != common.first(found)))
                turns = several if isinstance(picked, slice) else picked[several]
                if len(several) and pick == "weakest":
                    found[several] = self._least(found[several], turns, fights.limits)
                elif len(several):
                    found[several] = self._at_random(found[several], turns)
        return self.program.onward(rows, self._fill(choice.role, _lowest(found, fights.nobody), picked))

    def _bit(self, role: int, picked: Picked) -> Ints:
        self._need(role)
        bits: Ints = self.fights.bits.take(_of(self.who[role], picked), mode="clip")
        return bits

    def _least(self, found: Ints, picked: Picked, scores: Ints) -> Ints:
        """`Candidates.least`, as a mask."""
        fights, which = self.fights, _of(self.which, picked)
        least = np.full(len(which), 1 << 30, np.int32)
        for who in within(int(np.bitwise_or.reduce(found))):
            # The score in the high bits and the fighter in the low, so that the first listed wins a tie.
            rank = (scores[who] - _of(fights.by_fighter(fights.wounds)[:, who], which).astype(np.int32)) << 8 | who
            np.minimum(least, rank + ((~found >> who & 1).astype(np.int32) << 30), out=least)
        chosen: Ints = found & fights.bits.take(least & 255, mode="clip")
        return chosen

    def _at_random(self, found: Ints, turns: Ints) -> Ints:
        """Draw a number below the count of the candidates, and drop so many from the front."""
        skip = self._draws(turns) * _counted(found) >> luck.BITS
        for dropped in range(skip.max()):
            found &= found - (skip > dropped)
        return found

    def _apply(self, rows: Ints, picked: Picked) -> Ints | None:
        """Returns the next instructions, or None if all these turns are over."""
        rows = rows.astype(np.int64)  # They index many arrays, each of which would convert them.
        fights, changed = self.fights, self.program.roles_changed.take(rows, mode="clip")
        harms, in_any = {}, int(np.bitwise_or.reduce(changed))
        following = self.program.then(rows) if in_any & GOES_ON else None
        for role in within(in_any & mask(self.who)):
            # Most changes are to the actor and its target. Those to anyone else are worth picking out.
            part = _ALL if len(self.who) <= 2 else (changed & 1 << role).astype(bool).nonzero()[0]
            part = _ALL if isinstance(part, slice) or len(part) == len(rows) else part
            harms[role] = self._change(
                role, _of(rows, part), picked if isinstance(part, slice) else _within(picked, part)
            )
            harms[role] = harms[role].spread(part, len(rows))
        if following is not None:
            going = _within(picked, (following != END).nonzero()[0])
            for role, cells in self.cells.items():
                self.statuses[role][going] = fights.statuses.take(_of(cells, going), mode="clip")
            if ACTOR in harms:
                following[harms[ACTOR].fell] = END
        events = [harm.fell for harm in harms.values()]
        if fights.setup.may_go_down:
            events += [self._turned(role, rows, picked) for role in harms]
        if fights.setup.first_blood or any(map(len, events)):
            # Only a fall, going down or first blood can decide a fight.
            bled = sum(harm.bled for harm in harms.values())
            turns = np.arange(len(rows)) if fights.setup.first_blood else np.concatenate(events)
            which = _of(self.which, picked).take(turns)
            results = common.result(fights.setup, fights.standing.take(which) & ~fights.down.take(which), bled)
            decided = np.flatnonzero(results != 0)
            fights.end(which[decided], results[decided])
            if following is not None:
                following[turns[decided]] = END
        return following

    def _turned(self, role: int, rows: Ints, picked: Picked) -> Ints:
        """Put down or get up those in a role. Returns their places among the picked turns."""
        fights, goes_down = self.fights, self.program.goes_down[role].take(rows, mode="clip")
        places: Ints = goes_down.nonzero()[0]
        turns = _within(picked, places)
        which = self.which.take(turns)
        bits = self._bit(role, turns) & fights.standing.take(which)
        fights.down[which] = fights.down.take(which) & ~bits | bits * (goes_down.take(places) > 0)
        fights.have_been_down[which] |= fights.down.take(which)
        return places

    def _change(self, role: int, rows: Ints, picked: Picked) -> _Harm:
        fights, program = self.fights, self.program
        who, cells = _of(self.who[role], picked), _of(self.cells[role], picked)
        before = _of(self.statuses[role], picked) if len(self.who) <= 2 else fights.statuses.take(cells, mode="clip")
        statuses = program.updated(program.update[role].take(rows, mode="clip"), before)
        standing = before != tables.DOWN
        added, collapsed = (
            program.added[role].take(rows, mode="clip") * standing,
            (statuses <= tables.LAST_OUT) & standing,
        )
        bled = (program.bleeds[role].take(rows) & standing) * fights.bits.take(who) if fights.setup.first_blood else 0
        if fights.log:
            swings.log_wounds(fights.log, self._places(picked), role, added)
        touched = (added != 0) | collapsed
        if not (count := np.count_nonzero(touched)):
            _store(fights.statuses, cells, before, statuses)
            return _Harm(rows[:0], bled)
        # Picking out the few who are hurt saves work, and picking out many does not.
        hurt = touched.nonzero()[0] if 3 * count < len(rows) else _ALL
        own, limit = _of(cells, hurt), fights.limits.take(_of(who, hurt), mode="clip")
        earlier = fights.wounds.take(own, mode="clip")
        wounds, falls = common.wounded(earlier, _of(added, hurt), limit, _of(collapsed, hurt))
        fights.wounds[own] = wounds
        falls &= _of(standing, hurt)
        if fights.swings:
            which = _of(_of(self.which, picked), hurt)
            swings.weaken(fights, fights.swings, which, _of(who, hurt), earlier, wounds, falls)
        places = falls.nonzero()[0]
        fell = places if isinstance(hurt, slice) else hurt.take(places)
        if len(fell):
            if fights.setup.fates_differ:
                prospects = program.prospects(statuses[fell])
                fights.fates[cells[fell]] = common.fate(wounds[places], _of(limit, places), prospects)
            which, bits = _of(self.which, picked).take(fell), fights.bits.take(_of(who, fell))
            fights.standing[which] -= bits
            if fights.setup.may_go_down:
                fights.down[which] &= ~bits
                fights.have_been_down[which] &= ~bits
            if len(fights.last_blows):
                fights.last_blows[cells[fell]] = np.stack([before[fell], program.update[role].take(rows[fell])], axis=1)
            statuses[fell] = tables.DOWN
        _store(fights.statuses, cells, before, statuses)
        return _Harm(fell, bled)
