"""All that a fight tracks about a combatant but its damage."""

from typing import NamedTuple

from probcalc.games.wild_d6.sheet.combatant import Combatant
from probcalc.model.steps import Aspect, Update

SHAKEN = ("frightened", "exhausted")


class Status(NamedTuple):
    combatant: Combatant
    top: bool = False  # its band by initiative; kept only for a hero who may hold
    moved: bool = False  # it has held, and acts next in the other band
    waiting: bool = False  # it has held at the top, and its attack is still to come
    surprised: bool = False
    dropped: int = 0  # actions that it is to lose, from a complication
    tripped: bool = False  # prone from a complication, or from being thrown
    stood: bool = False
    defending: bool = False
    helped: bool = False
    uses: tuple[int, ...] = ()  # left, by `Combatant.counters`
    inflicted: tuple[tuple[str, int], ...] = ()  # conditions, and the turns that it must end to be rid of each
    position: int = 0
    mounted: bool = False
    mount_wounds: int = 0
    in_cover: bool = False  # that it has taken in this fight, as is the next
    on_high_ground: bool = False
    readied: bool = False
    reacted: bool = False  # it has made its opportunity attack
    seat: int = 0  # its number, from 1, where flanking must know who fights whom
    facing: int = 0  # the seat of the target of its latest attack, if that was melee and flanking asks

    @property
    def collapsed(self) -> bool:
        return False

    @property
    def dying(self) -> bool:
        return False

    def has(self, round: int, *conditions: str) -> bool:
        """Whether it has any of these conditions."""
        last = self.combatant.conditions
        return any(name in conditions for name, _ in self.inflicted) or any(
            (name == "prone" and self.tripped) or (round <= last.get(name, 0) and not (name == "prone" and self.stood))
            for name in conditions
        )

    def is_lost(self, round: int) -> bool:
        """Whether it can take no action now."""
        return bool(self.dropped) or (self.surprised and round == 1) or self.has(round, "stunned")

    def move(self, round: int) -> int:
        sheet = self.combatant.sheet
        squares = sheet.mount if self.mounted and sheet.mount else sheet.move
        return 0 if self.has(round, "restrained") else squares // (1 + self.has(round, "exhausted"))

    def standing_up(self) -> "Status":
        inflicted = tuple([own for own in self.inflicted if own[0] != "prone"])
        return self._replace(stood="prone" in self.combatant.conditions, tripped=False, inflicted=inflicted)

    def in_the_open(self) -> "Status":
        """It leaves any cover or high ground that it took."""
        return self._replace(in_cover=False, on_high_ground=False)

    def moved_to(self, position: int) -> "Status":
        return self.in_the_open()._replace(position=position)

    @property
    def has_mount(self) -> bool:
        """Whether one still stands, ridden or not."""
        sheet = self.combatant.sheet
        return sheet.mount is not None and self.mount_wounds < (sheet.mount_health or 1)

    def using(self, counters: tuple[int, ...]) -> "Status":
        return self._replace(uses=tuple([left - (n in counters) for n, left in enumerate(self.uses)]))

    def has_uses(self, counters: tuple[int, ...]) -> bool:
        return all(self.uses[counter] for counter in counters)

    def number(self, name: str) -> int:
        return self.combatant.limit if name == "limit" else self.combatant.values(name)[0]

    def describe(self) -> list[str]:
        who = self.combatant
        words = [name for name, value in self._asdict().items() if value is True]
        if self.dropped:
            words.append(f"dropped for {self.dropped} actions" if self.dropped > 1 else "dropped")
        words += [f"uses of {name} {left}" for (name, _), left in zip(who.counters, self.uses, strict=True)]
        words += [f"{name} for {turns} more turn{'s' if turns > 1 else ''}" for name, turns in self.inflicted]
        if self.mount_wounds:
            words.append(f"damage to its mount {self.mount_wounds}")
        if self.facing:
            words.append(f"in melee with combatant {self.facing}")
        return words if who.in_fight.rear is None else [*words, f"at {self.position}"]


def first_status(who: Combatant) -> Status:
    return Status(who, uses=tuple(uses for _, uses in who.counters))


class _Unseated(Aspect, frozen=True):
    def __call__(self, status: Status) -> Status:
        return status._replace(seat=0, facing=0)


# All of a status but its seat and whom it faces. With those, a crowd would need steps for each pair of each pair.
UNSEATED = _Unseated()


class Becomes(Update, frozen=True, cache_hash=True):
    """It takes on an `UNSEATED` status. It keeps its seat, and its facing unless that is given."""

    status: Status
    facing: int | None = None

    def __call__(self, status: Status) -> Status:
        return self.status._replace(seat=status.seat, facing=status.facing if self.facing is None else self.facing)


class Rerolled(Update, frozen=True):
    """Its initiative, when that is rolled again."""

    top: bool

    def __call__(self, status: Status) -> Status:
        return status._replace(top=self.top)


class Helped(Update, frozen=True):
    def __call__(self, status: Status) -> Status:
        return status._replace(helped=True)


class MountHurt(Update, frozen=True):
    damage: int

    def __call__(self, status: Status) -> Status:
        health = status.combatant.sheet.mount_health or 1
        wounds = min(status.mount_wounds + self.damage, health)
        return status._replace(mount_wounds=wounds, mounted=wounds < health)


class Thrown(Update, frozen=True):
    def __call__(self, status: Status) -> Status:
        return status._replace(tripped=True)


class Inflicted(Update, frozen=True):
    condition: str
    turns: int

    def __call__(self, status: Status) -> Status:
        turns = dict(status.inflicted)
        turns[self.condition] = max(turns.get(self.condition, 0), self.turns)
        return status._replace(inflicted=tuple(sorted(turns.items())))


class TurnEnds(Update, frozen=True):
    def __call__(self, status: Status) -> Status:
        return status._replace(inflicted=tuple([(name, turns - 1) for name, turns in status.inflicted if turns > 1]))
