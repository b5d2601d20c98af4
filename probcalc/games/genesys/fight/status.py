"""All that a fight tracks about a combatant but its wounds, and the small views of it that the steps read."""

from typing import NamedTuple

from probcalc.games.genesys import injuries
from probcalc.games.genesys.combatant import Combatant, Points
from probcalc.games.genesys.schema import MOST_DEFENCE
from probcalc.plugin import Aspect, Change, Update

DROPPED = -1
_USED_UP = injuries.FOR_A_TURN | injuries.FOR_A_CHECK


class Posture(NamedTuple):
    """What manoeuvres change."""

    place: int = 0
    facing: int = 0  # the seat of the enemy whom it has engaged
    holding: int = 0  # a place in `Combatant.arms`, or `DROPPED`
    cover: int = 0
    prone: bool = False


class Status(NamedTuple):
    who: Combatant
    posture: Posture = Posture()
    strain: int = 0
    criticals: int = 0
    injuries: frozenset[str] = frozenset()  # those that still have an effect on it
    boosts: int = 0  # passed to it, for its next turn
    spare: int = 0  # the boosts that it is about to pass on
    exposed: bool = False  # its last turn was a shot while it was engaged
    doomed: bool = False  # it has had the last turn that the-end-is-nigh leaves it
    stimpacks: int = 0  # left
    doses: int = 0  # the stimpacks that it has had today
    ammo: tuple[int, ...] = ()  # left for each weapon, if any is limited
    story_points: Points | None = None  # a hero's copy of both pools, once a point has moved
    seat: int = 0  # its number from 1, if the fight has seats. Like combatants could share no step if `who` held it.

    @property
    def collapsed(self) -> bool:
        return self.strain > self.who.strain_threshold or injuries.DEAD in self.injuries

    @property
    def dying(self) -> bool:
        return False

    def characteristic(self, name: str) -> int:
        full: int = getattr(self.who.sheet, name)
        return max(1, full - len(self.injuries & injuries.WEAKENING[name]))

    @property
    def soak(self) -> int:
        return max(0, self.who.soak - self.who.sheet.brawn + self.characteristic("brawn"))

    def number(self, name: str) -> int:
        if name == "strain_left":
            return self.who.strain_threshold + 1 - self.strain
        if name in ("strain", "criticals", "stimpacks"):
            found: int = getattr(self, name)
            return found
        return self.who.limit if name == "limit" else self.who.values(name)[0]

    def describe(self) -> list[str]:
        who, (place, facing, holding, cover, prone) = self.who, self.posture
        counts = {"strain": self.strain, "criticals": self.criticals, "boost dice": self.boosts, "cover": cover}
        words = [f"{name} {number}" for name, number in counts.items() if number]
        words += [injuries.in_words(name) for name in injuries.NAMES if name in self.injuries]
        words += ["prone"] * prone + ["exposed"] * self.exposed + [f"stimpacks {self.stimpacks}"] * bool(who.stimpacks)
        words += [
            f"ammo for {own.name} {left}"
            for own, left in zip(who.arms, self.ammo, strict=False)
            if own.stats.limited_ammo
        ]
        if holding:
            words.append("empty-handed" if holding == DROPPED else f"holding {who.arms[holding].name}")
        if self.story_points:
            words.append(f"its side's story points {self.story_points.heroes}")
        if facing:
            words.append(f"engaged with {who.in_fight.enemies[facing - 1]}")
        return words + [f"at {place}"] * bool(who.in_fight.gap)


def first_status(who: Combatant, number: int = 0) -> Status:
    sheet, ammo = who.sheet, tuple(own.stats.limited_ammo or 0 for own in who.arms)
    return Status(
        who,
        Posture(0 if who.in_fight.is_hero else who.in_fight.gap, cover=sheet.cover),
        strain=sheet.strain,
        criticals=sheet.criticals,
        stimpacks=who.stimpacks,
        ammo=ammo if any(ammo) else (),
        seat=number + 1 if who.in_fight.has_seats else 0,
    )


class Spot(NamedTuple):
    place: int
    seat: int
    facing: int

    @property
    def faced(self) -> int:
        """As a mask."""
        return 1 << self.facing - 1 if self.facing else 0

    def engages(self, other: "Spot") -> bool:
        """Whether they are engaged, whichever of them brought that about."""
        return self.place == other.place and (self.facing == other.seat or other.facing == self.seat)


class _SpotOf(Aspect, frozen=True):
    def __call__(self, status: Status) -> Spot:
        return Spot(status.posture.place, status.seat, status.posture.facing)


SPOT = _SpotOf()


class Guard(NamedTuple):
    """A target, as an attack finds it."""

    who: Combatant
    place: int
    soak: int
    setback: int
    boost: int


class GuardAgainst(Aspect, frozen=True):
    shots: bool

    def __call__(self, status: Status) -> Guard:
        sheet, posture = status.who.sheet, status.posture
        if self.shots:
            # Cover gives defence, as armour does, so only the better of them counts.
            setback = min(MOST_DEFENCE, max(sheet.ranged_defence, posture.cover)) + posture.prone
            return Guard(status.who, posture.place, status.soak, setback, 0)
        return Guard(status.who, 0, status.soak, min(MOST_DEFENCE, sheet.melee_defence), posture.prone + status.exposed)


class Strained(Update, frozen=True):
    strain: int

    def __call__(self, status: Status) -> Status:
        return status._replace(strain=status.strain + self.strain)


def strained(role: int, takes_strain: bool, strain: int) -> Change:
    return Change(role, update=Strained(strain)) if takes_strain else Change(role, strain, bleeds=False)


class Manoeuvred(Update, frozen=True):
    posture: Posture
    strain: int = 0

    def __call__(self, status: Status) -> Status:
        return status._replace(posture=self.posture, strain=status.strain + self.strain)


class Dosed(Update, frozen=True):
    def __call__(self, status: Status) -> Status:
        return status._replace(stimpacks=status.stimpacks - 1, doses=status.doses + 1)


class Idled(Update, frozen=True):
    """The end of a turn without a check."""

    def __call__(self, status: Status) -> Status:
        return status._replace(injuries=status.injuries - injuries.FOR_A_TURN, boosts=0, exposed=False)


class Attacked(Update, frozen=True):
    """The end of a check. What it kept recovers strain first, and any more is spare."""

    strain: int
    exposed: bool
    spends: int | None  # the weapon whose ammunition it takes

    def __call__(self, status: Status) -> Status:
        strain, ammo, hurts = status.strain + self.strain, status.ammo, status.injuries
        if self.spends is not None:
            ammo = tuple([left - (number == self.spends) for number, left in enumerate(ammo)])
        return status._replace(
            strain=max(0, strain),
            spare=min(-strain, status.who.passes_boosts) if strain < 0 else 0,
            injuries=hurts if hurts.isdisjoint(_USED_UP) else hurts - _USED_UP,
            boosts=0,
            exposed=self.exposed,
            ammo=ammo,
        )


class PassedOn(Update, frozen=True):
    def __call__(self, status: Status) -> Status:
        return status._replace(spare=0)


class Boosted(Update, frozen=True):
    boosts: int

    def __call__(self, status: Status) -> Status:
        return status._replace(boosts=status.boosts + self.boosts)


class Doomed(Update, frozen=True):
    """A turn begins, and the end is nigh."""

    def __call__(self, status: Status) -> Status:
        return status._replace(injuries=frozenset({injuries.DEAD})) if status.doomed else status._replace(doomed=True)


def lasts_for(who: Combatant, injury: str) -> bool:
    """Whether an injury is worth tracking: it lasts, and bears on a characteristic that it fights with, if on any."""
    used = {own.characteristic for own in who.arms}
    if injury in injuries.HARDER.values():
        return any(injuries.HARDER[name] == injury for name in used)
    return injury not in injuries.AT_ONCE and injury.partition(":")[2] in ("", "brawn", *used)


class Injured(Update, frozen=True):
    injury: str
    strain: int

    def __call__(self, status: Status) -> Status:
        who, injury, posture = status.who, self.injury, status.posture
        if injury == "bowled-over":
            posture = posture._replace(prone=True)
        elif injury == "sudden-jolt" and any(own.is_held for own in who.arms):
            posture = posture._replace(holding=DROPPED)
        return status._replace(
            posture=posture,
            strain=status.strain + self.strain,
            criticals=status.criticals + 1,
            injuries=status.injuries | {injury} if lasts_for(who, injury) else status.injuries,
        )
