"""The numbers that go into a check, and those that come out of it."""

from collections.abc import Iterable
from operator import add
from typing import Any, Literal, NamedTuple

from msgspec import Struct

StrainKind = Literal["fatigue", "stress"]


class Payoff(NamedTuple):
    """What some lines come to, by their own keys."""

    damage: int = 0
    criticals: int = 0
    pierce: int = 0
    self_wounds: int = 0
    fatigue: int = 0
    stress: int = 0
    tokens: int = 0
    hits: int = 0
    worth: int = 0
    effects: int = 0  # lines that have any, with those of banes and stars counting against
    lines: int = 0  # the `bit` of each that does more than these numbers say
    draws: int = 0  # further ones, for each critical
    harmless: int = 0  # lines by which a hit does no damage


def both(first: Payoff, second: Payoff) -> Payoff:
    """`together`, in half the time."""
    return Payoff._make(map(add, first, second))


def together(payoffs: Iterable[Payoff]) -> Payoff:
    return Payoff(*map(sum, zip(*payoffs, strict=True)))


# What a line costs, and what it does.
Lines = tuple[tuple[int, Payoff], ...]


class Choice(NamedTuple):
    """A line's `either`."""

    line: int  # its bit
    is_the_gms: bool
    options: tuple[Payoff, ...]


class Card(Struct, frozen=True, cache_hash=True):
    name: str
    kind: str
    rating: int  # the characteristic rolled
    training: int
    strain: StrainKind
    difficulty: int  # challenge dice, unless the check is opposed
    against: str | None  # the opposing characteristic
    against_skill: str | None
    meets_defence: bool
    defence_tokens: int  # more of them, on a parry or a block against it
    challenge: int
    misfortune: int
    recharge: int
    base: Payoff  # the damage and pierce of any hit
    exertion: Payoff
    successes: Lines
    boons: Lines
    banes: Lines
    comets: Lines
    stars: Lines
    per_success: tuple[tuple[int, int, int], ...]  # a line's bit, its damage for each success, and the most of those
    # For each effect that counts successes: its line's bit, or 0 if it is the card's own, and the most that it counts.
    counted: tuple[tuple[int, int], ...]
    breaks_on: int  # chaos stars, if its weapon is unreliable
    backfire: int  # wounds, if it breaks
    choices: tuple[Choice, ...]
    miscast: Payoff  # for a chaos star that sets off no line
    rolls: bool
    blast: bool
    strikes: bool  # whether an effect needs to know the hit's damage


class Declared(NamedTuple):
    """All that its user brings to a check. The numbers are dice, beyond the card's own."""

    card: Card
    stance: int  # as it counts for dice
    fortune: int
    misfortune: int
    challenge: int
    expertise: int


class Guard(NamedTuple):
    """What an attack meets, beside toughness and active defences. Soak and defence count as 0 if they are below it."""

    soak: int
    defence: int
    damage_taken: int = 0
    dice: tuple[tuple[str, int], ...] = ()  # more of them on the attack, by name


class Victim(NamedTuple):
    """All that resolving an attack needs to know of its target."""

    toughness: int
    soak: int
    henchmen: bool
    damage_taken: int = 0

    def margin(self, damage: int, pierce: int) -> int:
        return damage + self.damage_taken - self.toughness - max(0, self.soak - pierce)


class Outcome(NamedTuple):
    """From `self_wounds` to `tokens`, they are changes to the card's user, before any floor at zero."""

    hit: bool
    wounds: int
    criticals: int
    self_wounds: int
    fatigue: int
    stress: int
    tokens: int
    lines: int  # as in `Payoff`
    successes: int  # as far as any effect counts them
    severe: int  # the criticals, even those that henchmen take as wounds
    breaks: bool = False
    draws: int = 0  # as in `Payoff`
    blow: tuple[int, ...] = ()  # the hit's damage and pierce, if its card `strikes`
    others: tuple[Any, ...] = ()  # the outcomes of the same lines, with the other choices that those give their user
