"""The two kinds of effect, `AtOnce` and `Modifier`, and the points at which the rules ask each what it does.

An effect is a subclass of one of them. Its fields are its keys in a file, and its methods are their meaning.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Literal, Self, TypeAlias, get_args

from msgspec import Struct, structs

from probcalc.errors import Place
from probcalc.files.definitions import Definitions
from probcalc.games.conditions import Condition, Viewpoint
from probcalc.games.wfrp3.attack.numbers import Card, Declared, Guard, Outcome
from probcalc.games.wfrp3.fight.distance import Mover
from probcalc.model.steps import View

# These hold effects themselves, so they cannot be imported here. Each effect's methods name the real classes.
Combatant: TypeAlias = Any
Edits: TypeAlias = Any
ExtraLine: TypeAlias = Any
Occasion: TypeAlias = Any
Play: TypeAlias = Any
WholeFight: TypeAlias = Any
Side: TypeAlias = Any
Status: TypeAlias = Any

Characteristic = Literal["strength", "toughness", "agility", "intelligence", "willpower", "fellowship"]
CHARACTERISTICS: tuple[str, ...] = get_args(Characteristic)
PHYSICAL = CHARACTERISTICS[:3]
StanceName = Literal["C5", "C4", "C3", "C2", "C1", "N", "R1", "R2", "R3", "R4", "R5"]
STANCE_NAMES: tuple[str, ...] = get_args(StanceName)

# The times at which the rules look for modifiers, and the methods that they then call.
ON_CHECKS, ON_DEFENCE, ON_TURN = range(3)
_METHODS = (
    ("for_check", "rating", "critical_rating", "extra_lines", "on_card", "on_pool", "on_outcome", "after_check"),
    ("rating", "usable_defences", "on_guard", "after_defence"),
    ("as_turn_begins", "on_move", "allows_action"),
)
_AFTER_THE_ROLL = ("on_outcome", "after_check", "after_defence")


def given(table: Struct) -> dict[str, Any]:
    """The keys that are not at their defaults."""
    blank = type(table)()
    return {key: value for key, value in structs.asdict(table).items() if value != getattr(blank, key)}


def _added(own: Any, other: Any, times: int) -> Any:
    """Numbers add up, in tables too. Switches and words stay as they are."""
    if isinstance(own, Struct):
        return type(own)(*[_added(getattr(own, key), getattr(other, key), times) for key in own.__struct_fields__])
    return own + other * times if type(own) is int else own


class Keys(Struct, frozen=True, cache_hash=True):
    """Some keys of an effect's table that go together. It is part of an effect if any of them is given."""

    needs_places: ClassVar[bool] = False  # whether it does nothing in a fight that has none

    def times(self, count: int) -> Self:
        """As it is where it counts several times, by `per`."""
        return self if count == 1 else _added(self, self, count - 1)

    def words(self) -> Iterator[str]:
        for key, value in given(self).items():
            name = key.replace("_", " ")
            yield name if value is True else f"{name} {value:+}" if isinstance(value, int) else f"{name} {value}"


class AtOnce(Keys, frozen=True):
    """A change that is made to its bearer once, when its card has been rolled."""

    def __init_subclass__(cls) -> None:
        if cls.apply is AtOnce.apply:
            raise TypeError(f"{cls.__name__} has no apply, so its keys would do nothing")

    def apply(self, bearer: Edits, occasion: Occasion) -> None:
        raise NotImplementedError

    def check(self, who: str, place: Place) -> None:
        """Refuse keys that make no sense together, or for this bearer."""

    def check_names(self, definitions: Definitions, place: Place) -> None:
        """Refuse a name that nothing has."""

    @property
    def strikes(self) -> bool:
        """Whether it reads its bearer's `victim`, which a card finds out only if it must."""
        return False

    def aimed(self, who: str, view: View[Status], play: Play) -> "AtOnce":
        """The change to make, where that depends on how things stand before the roll."""
        return self

    def adds_to(self, number: str) -> int:
        """To its bearer's "stance", "criticals" or a store. A fight does not track what nothing changes."""
        return 0

    def key_that_needs_a_card(self) -> str | None:
        """A critical wound has no card and no user, so it cannot have this key."""
        return None

    def remarks(self, party: Sequence[Combatant]) -> Iterator[str]:
        """What is likely to be a slip, in this fight."""
        return iter(())


class Modifier(Keys, frozen=True):
    """A change to its bearer's rules while an effect lasts. It overrides only the methods that it needs.

    Those of one class are added up first, so `self` is their total. The classes are then asked in no set order.
    """

    matters: ClassVar[tuple[bool, ...]]  # at each of the three times; nobody looks for it at the others
    acts_after_the_roll: ClassVar[bool]
    can_be_limited: ClassVar[bool] = False  # to some checks, by a `Limit`

    def __init_subclass__(cls) -> None:
        cls.acts_after_the_roll = any(getattr(cls, it) is not getattr(Modifier, it) for it in _AFTER_THE_ROLL)
        if "matters" in vars(cls):
            return
        cls.matters = tuple(any(getattr(cls, it) is not getattr(Modifier, it) for it in own) for own in _METHODS)
        if not any(cls.matters):
            raise TypeError(f"{cls.__name__} overrides no method that the rules call, so its keys would do nothing")

    def could_matter(self, bearer: Combatant, fight: WholeFight) -> bool:
        """False only if nothing in this fight could tell. Critical wounds that cannot matter take no states."""
        return True

    @property
    def slows(self) -> bool:
        """Whether it can leave its bearer short of manoeuvres, or make them dearer."""
        return False

    @property
    def plain(self) -> "Modifier":
        """Without any provisos."""
        return self

    def conditions(self) -> Iterator[Condition]:
        """Those of its provisos, in which "self" is the bearer."""
        return iter(())

    def fits(self, side: Side) -> bool:
        """Whether its provisos allow this card."""
        return True

    def counts(self, view: View[Status], viewpoint: Viewpoint, side: Side) -> int:
        """The times that `plain` applies now. `side` is the card that is rolled, by the bearer or at it, if any."""
        return 1

    def rating(self, characteristic: str, rating: int) -> int:
        """One of the bearer's characteristics, whether it rolls or is the target."""
        return rating

    # When the bearer rolls.

    def for_check(self, side: Side, bearer: Status) -> "Modifier | None":
        """What applies to a check with this card, if anything does."""
        return self

    def critical_rating(self, boons: int) -> int:
        return boons

    def extra_lines(self) -> tuple[ExtraLine, ...]:
        return ()

    def on_card(self, card: Card) -> Card:
        return card

    def on_pool(self, declared: Declared) -> Declared:
        return declared

    def on_outcome(self, outcome: Outcome) -> Outcome:
        """What the roll does to the bearer itself, once its lines are picked."""
        return outcome

    def after_check(self, bearer: Edits) -> None:
        pass

    # When the bearer is a target.

    def usable_defences(self, ready: tuple[int, ...]) -> tuple[int, ...]:
        return ready

    def on_guard(self, guard: Guard) -> Guard:
        return guard

    def after_defence(self, bearer: Edits, used: tuple[int, ...], outcome: Outcome) -> None:
        """`used` are its active defences, and `outcome` is the attacker's."""

    # On the bearer's turn.

    def as_turn_begins(self, bearer: Edits) -> None:
        pass

    def on_move(self, mover: Mover) -> Mover:
        return mover

    def allows_action(self) -> bool:
        return True


class Limit(Keys, frozen=True):
    """Keys that narrow down the modifiers in the same table."""

    def limiting(self, modifiers: tuple[Modifier, ...], place: Place) -> tuple[Modifier, ...]:
        raise NotImplementedError


Active = tuple[tuple[Modifier, int], ...]  # each with the times that it counts
Total = tuple[Modifier, ...]


@lru_cache(maxsize=1024)
def total(active: Active) -> Total:
    """Effects that come to the same have the same total, and so share their tables."""
    sums: dict[Modifier, Modifier] = {}
    for modifier, times in active:
        zero = modifier.times(0)
        sums[zero] = _added(sums.get(zero, zero), modifier, times)
    return tuple(sorted(filter(given, sums.values()), key=repr))


def after_the_roll(modifiers: Total) -> Total:
    return tuple([modifier for modifier in modifiers if modifier.acts_after_the_roll])


def in_force(active: Active, view: View[Status], viewpoint: Viewpoint, side: Side = None) -> Active:
    """With their provisos tested, and taken off."""
    return tuple([(own.plain, times * n) for own, times in active if (n := own.counts(view, viewpoint, side))])


def rated(sheet: Struct, characteristic: str, modifiers: Total) -> int:
    rating: int = getattr(sheet, characteristic)
    for modifier in modifiers:
        rating = modifier.rating(characteristic, rating)
    return max(1, rating)
