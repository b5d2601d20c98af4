"""What a game must say about a fight. Wounds, falling, targets and endings are common to all games."""

from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import Any, NamedTuple, Protocol

from probcalc.probability.weights import Weights

HEROES, FOES, DRAW, ENDLESS = ENDINGS = ("heroes", "foes", "draw", "endless")
TARGET_RULES = ("first", "spread", "weakest", "random")

# All that a game tracks about one fighter, apart from its wounds.
Status = Hashable


class Fighter(NamedTuple):
    name: str
    side: str
    limit: int  # it falls on reaching this many wounds
    wounds: int  # at the start
    target: str | int  # one of TARGET_RULES, or the number of the enemy that it prefers
    mortal: bool = False  # whether its death is being counted


class Slot(NamedTuple):
    """A place in the round. `band` tells apart the slots of a fighter who has more than one."""

    who: int
    band: str = ""


class Start(NamedTuple):
    order: tuple[Slot, ...]
    statuses: tuple[Status, ...]


class Cast(NamedTuple):
    """Everyone whom a turn can touch."""

    slot: Slot
    target: int | None
    ally: int | None

    @property
    def members(self) -> tuple[int, ...]:
        return tuple(who for who in (self.slot.who, self.target, self.ally) if who is not None)


class Change(NamedTuple):
    """What a turn does to one member of its cast."""

    wounds: int
    status: Status
    collapses: bool = False  # it falls, whatever its wounds
    fatal: bool = False  # it dies if it now falls to wounds


class Chance(Protocol):
    """A roll, both ways: computed, and played with real faces."""

    @property
    def outcomes(self) -> Weights[Any]: ...

    def roll(self, random: Random) -> Hashable: ...


class Turn(NamedTuple):
    """`apply` takes an outcome of `chance`, or None without one, and gives each member's change."""

    chance: Chance | None
    apply: Callable[[Any], tuple[Change, ...]]


class Game(Protocol):
    @property
    def fighters(self) -> Sequence[Fighter]:
        """Heroes first, in listed order."""

    @property
    def horizon(self) -> int:
        """The last round that differs from those after it. No wound is healed later."""

    def starts(self) -> Weights[Start]: ...

    def roll_start(self, random: Random) -> Start: ...

    def can_target(self, who: int, standing: frozenset[int]) -> bool: ...

    def ally(self, who: int, standing: frozenset[int]) -> int | None:
        """The ally whom this fighter's turn might help or hurt."""

    def tier(self, who: int, wounds: int) -> int:
        """All that a fighter's own turn needs to know of its wounds, so that wound levels share turns."""

    def turn(self, cast: Cast, round: int, tier: int, statuses: Sequence[Any]) -> Turn: ...

    def describe(self, who: int, status: Any) -> list[str]:
        """The status in a few words, for a graph."""
