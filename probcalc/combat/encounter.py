"""The course of a fight in any game: whose turn it is, whom they attack, who falls, and when it ends."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from random import Random
from typing import Generic, NamedTuple, TypeVar

from probcalc.combat.game import DRAW, FOES, HEROES, Cast, Change, Fighter, Game, Slot, Start, Turn
from probcalc.probability.weights import Weights

T = TypeVar("T", bound=Hashable)

# A fighter is one number: its status's number times its limit, plus its wounds. All the fallen are alike.
DOWN = 0


class Agenda(NamedTuple):
    """The slots of those who stand, and whose comes next. Orders that differ only in the fallen are one."""

    order: tuple[Slot, ...]
    position: int
    ending: str | None = None
    opens: bool = False  # Position 0 does not open a round when the one before it has just fallen.

    @property
    def left(self) -> int:
        return len(self.order) - self.position


class Aim(NamedTuple):
    """The casts that a turn chooses between: the weakest target's, or else any at random."""

    casts: tuple[Cast, ...]
    weakest: bool


class Fall(NamedTuple):
    who: int
    wounds: int
    dies: bool


class Numbering(Generic[T]):
    """Gives each distinct value a small number, in the order met."""

    def __init__(self, *first: T) -> None:
        self.values: list[T] = list(first)
        self.numbers: dict[T, int] = {value: number for number, value in enumerate(first)}

    def __call__(self, value: T) -> int:
        number = self.numbers.get(value)
        if number is None:
            number = self.numbers[value] = len(self.values)
            self.values.append(value)
        return number


# A `Change` whose status is given by its number.
Numbered = tuple[int, int, bool, bool]


class Move:
    """A turn with its statuses numbered."""

    def __init__(self, turn: Turn, numberings: Sequence[Numbering[Hashable]]) -> None:
        self.turn, self.numberings = turn, numberings
        self.known: dict[Hashable, tuple[Numbered, ...]] = {}

    def changes(self, outcome: Hashable) -> tuple[Numbered, ...]:
        found = self.known.get(outcome)
        if found is None:
            changes: tuple[Change, ...] = self.turn.apply(outcome)
            found = self.known[outcome] = tuple(
                (c.wounds, 0 if c.collapses else number(c.status), c.collapses, c.fatal)
                for c, number in zip(changes, self.numberings, strict=True)
            )
        return found

    @cached_property
    def outcomes(self) -> Weights[tuple[Numbered, ...]]:
        chance = self.turn.chance
        return (chance.outcomes if chance else Weights.certain(None)).map(self.changes)

    def roll(self, random: Random) -> tuple[Numbered, ...]:
        chance = self.turn.chance
        return self.changes(chance.roll(random) if chance else None)


class Encounter:
    def __init__(self, game: Game, first_blood: bool = False) -> None:
        self.game, self.first_blood = game, first_blood
        self.fighters: Sequence[Fighter] = game.fighters
        self.limits = [fighter.limit for fighter in self.fighters]
        self.heroes = [who for who, fighter in enumerate(self.fighters) if fighter.side == HEROES]
        self.foes = [who for who, fighter in enumerate(self.fighters) if fighter.side == FOES]
        self.steady = game.horizon + 1  # every round from this one on is alike
        self.tiers = [[game.tier(who, w) for w in range(limit)] for who, limit in enumerate(self.limits)]
        self.statuses: list[Numbering[Hashable]] = [Numbering(None) for _ in self.fighters]
        self.agendas: Numbering[Agenda] = Numbering()
        self._aims: dict[int, Aim] = {}
        self._moves: dict[tuple[Cast, int, int, tuple[int, ...]], Move] = {}
        self._afters: dict[tuple[int, int, int], tuple[int, bool]] = {}

    def begin(self, start: Start) -> tuple[int, tuple[int, ...]]:
        """The first agenda, and each fighter's number."""
        codes = tuple(
            number(status) * fighter.limit + fighter.wounds
            for number, status, fighter in zip(self.statuses, start.statuses, self.fighters, strict=True)
        )
        return self.agendas(Agenda(start.order, 0, opens=True)), codes

    def aim(self, agenda: int) -> Aim:
        if agenda not in self._aims:
            order, position, *_ = self.agendas.values[agenda]
            slot, standing = order[position], frozenset(slot.who for slot in order)
            ally = self.game.ally(slot.who, standing)
            targets: Sequence[int | None] = self._targets(slot.who, standing) or [None]
            weakest = len(targets) > 1 and self.fighters[slot.who].target == "weakest"
            self._aims[agenda] = Aim(tuple(Cast(slot, target, ally) for target in targets), weakest)
        return self._aims[agenda]

    def _targets(self, who: int, standing: frozenset[int]) -> list[int]:
        own, enemies = (self.heroes, self.foes) if who in self.heroes else (self.foes, self.heroes)
        rule = self.fighters[who].target
        if rule == "spread":
            first = own.index(who) % len(enemies)
            enemies = enemies[first:] + enemies[:first]
        elif isinstance(rule, int):
            enemies = [rule, *enemies]
        open_ = [enemy for enemy in enemies if enemy in standing and self.game.can_target(enemy, standing)]
        return open_ if rule in ("weakest", "random") else open_[:1]

    def casts(self, agenda: int, codes: Sequence[int]) -> tuple[Cast, ...]:
        """The casts of the next turn, all equally likely."""
        casts, weakest = self.aim(agenda)
        if not weakest:
            return casts
        left = [limit - code % limit for limit, code in zip(self.limits, codes, strict=True)]
        return (min(casts, key=lambda cast: left[cast.members[1]]),)

    def move(self, cast: Cast, round: int, tier: int, statuses: tuple[int, ...]) -> Move:
        key = (cast, min(round, self.steady), tier, statuses)
        move = self._moves.get(key)
        if move is None:
            numberings = [self.statuses[who] for who in cast.members]
            plain = [numbering.values[s] for numbering, s in zip(numberings, statuses, strict=True)]
            move = self._moves[key] = Move(self.game.turn(cast, key[1], tier, plain), numberings)
        return move

    def move_from(self, cast: Cast, members: Sequence[int], round: int, codes: Sequence[int]) -> Move:
        limits, actor = self.limits, members[0]
        tier = self.tiers[actor][codes[actor] % limits[actor]]
        return self.move(cast, round, tier, tuple([codes[who] // limits[who] for who in members]))

    def land(
        self, agenda: int, codes: Sequence[int], members: Sequence[int], changes: Sequence[Numbered]
    ) -> tuple[int, bool, list[int], list[Fall]]:
        """Apply a turn: the next agenda, whether it opens a round, everyone's numbers, and who fell."""
        after, falls = list(codes), []
        fell = bled = 0
        for who, (added, status, collapses, fatal) in zip(members, changes, strict=True):
            limit = self.limits[who]
            wounds = max(0, codes[who] % limit + added)
            if added > 0 and self.first_blood:
                bled |= 1 << who
            if collapses or wounds >= limit:
                fell |= 1 << who
                after[who] = DOWN
                falls.append(Fall(who, min(wounds, limit), fatal and wounds >= limit))
            else:
                after[who] = status * limit + wounds
        return *self.after(agenda, fell, bled), after, falls

    def after(self, agenda: int, fell: int, bled: int) -> tuple[int, bool]:
        """The next agenda and whether it opens a round. `fell` and `bled` have a bit for each fighter."""
        found = self._afters.get((agenda, fell, bled))
        if found is None:
            order, position, *_ = self.agendas.values[agenda]
            rest = tuple(slot for slot in order if not fell >> slot.who & 1)
            done = sum(not fell >> slot.who & 1 for slot in order[: position + 1])
            standing = {slot.who for slot in rest}
            heroes_lost, foes_lost = (
                standing.isdisjoint(side) or any(bled >> who & 1 for who in side) for side in (self.heroes, self.foes)
            )
            if heroes_lost or foes_lost:
                ending = DRAW if heroes_lost and foes_lost else FOES if heroes_lost else HEROES
                found = self.agendas(Agenda((), 0, ending)), False
            else:
                found = self.agendas(Agenda(rest, done % len(rest), opens=done == len(rest))), done == len(rest)
            self._afters[agenda, fell, bled] = found
        return found

    def at_peace(self, states: set[tuple[int, tuple[int, ...]]], most: int) -> bool:
        """Whether nobody can ever be hurt again, from these agendas and numbers in a steady round.

        Gives up, with False, past `most` states.
        """
        seen, waiting = set(states), list(states)
        while waiting:
            agenda, codes = waiting.pop()
            for cast in self.casts(agenda, codes):
                members = cast.members
                for changes in self.move_from(cast, members, self.steady, codes).outcomes.counts:
                    if len(seen) > most or any(added or collapses for added, _, collapses, _ in changes):
                        return False
                    following, _, after, _ = self.land(agenda, codes, members, changes)
                    if (state := (following, tuple(after))) not in seen:
                        seen.add(state)
                        waiting.append(state)
        return True
