"""A combatant with its weapons and tactics read and checked, and what it knows of the rest of its fight."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from probcalc.games.genesys import pools
from probcalc.games.genesys.schema import ACTIONS, CHARACTERISTICS, Rules, Sheet
from probcalc.games.genesys.weapons import Arm, arm, skills_of, trained
from probcalc.plugin import (
    ON_ITS_TURN,
    Condition,
    Definitions,
    Place,
    SymbolDice,
    TacticEntry,
    condition,
    limits,
    quoted,
    slug,
    suggest,
)

FIRST_STIMPACK = 5  # the wounds that it heals
_MOST_GROUP_RANKS = 5
# What a condition can ask of a combatant, beside its wounds.
_NUMBERS = (*CHARACTERISTICS, "strain", "strain_left", "criticals", "stimpacks", "soak", "adversary")


class Action(NamedTuple):
    name: str
    arm: int | None = None  # for an attack, a place in `Combatant.arms`
    auto_fire: bool = False


STIMPACK, COVER, PASS = Action("stimpack"), Action("cover"), Action("pass")


class Tactic(NamedTuple):
    action: Action
    condition: Condition | None


class Points(NamedTuple):
    """The two pools of story points."""

    heroes: int
    foes: int


class InFight(NamedTuple):
    """What the rest of a fight makes of a combatant. Sets of fighters are masks."""

    is_hero: bool = True
    gap: int = 0  # between the places where the sides begin, in manoeuvres
    all_engaged: bool = False
    has_seats: bool = False  # whether the fight must know who has engaged whom
    enemies: tuple[str, ...] = ()  # if so: their names by seat, with a blank for each of its own side
    melee_allies: int = 0
    melee_enemies: int = 0
    has_allies: bool = False
    has_several_enemies: bool = False
    enough: int | None = None  # the harm that fells any of its enemies
    enemies_bunched: bool = False
    faces_ranks: bool = False  # whether melee cannot reach all of its enemies
    heroes: int = 0  # only where there are story points
    story_points: Points = Points(0, 0)  # at the start


@dataclass(frozen=True, eq=False)
class Combatant:
    """Compared by identity, which makes it a cheap part of a status or a step."""

    name: str
    sheet: Sheet
    rules: Rules
    dice: SymbolDice
    skills: Mapping[str, int]
    arms: tuple[Arm, ...]  # the one that it has in hand comes first
    tactics: tuple[Tactic, ...]
    flees: Condition | None
    second_manoeuvre_if: Condition | None
    story_point_if: Condition | None
    in_fight: InFight

    @cached_property
    def takes_strain(self) -> bool:
        """Player characters and nemeses do. To anyone else it is wounds."""
        return not (self.sheet.rival or self.sheet.minions)

    @cached_property
    def wound_threshold(self) -> int:
        """Of one member, for a group."""
        return self.sheet.wound_threshold or 10 + self.sheet.brawn

    @cached_property
    def strain_threshold(self) -> int:
        return self.sheet.strain_threshold or 10 + self.sheet.willpower

    @property
    def soak(self) -> int:
        return self.sheet.brawn if self.sheet.soak is None else self.sheet.soak

    @property
    def limit(self) -> int:
        return self.wound_threshold * (self.sheet.minions or 1) + 1

    @property
    def stimpacks(self) -> int:
        return self.sheet.stimpacks + self.sheet.painkillers

    @property
    def second_manoeuvre(self) -> str:
        return (
            "never"
            if self.sheet.minions
            else self.sheet.second_manoeuvre or ("to-attack" if self.takes_strain else "never")
        )

    @property
    def may_exert(self) -> bool:
        """Whether best play can have it pay for a second manoeuvre."""
        return self.takes_strain or self.second_manoeuvre != "never"

    @property
    def passes_boosts(self) -> int:
        """The most from one check."""
        return self.rules.boost_dice * (self.rules.boosts and self.in_fight.has_allies)

    @property
    def shoots(self) -> bool:
        return any(own.shoots for own in self.arms)

    @property
    def strikes(self) -> bool:
        return not all(own.shoots for own in self.arms)

    def members(self, wounds: int) -> int:
        """Those of a group who still stand."""
        return (self.sheet.minions or 1) - max(0, wounds - 1) // self.wound_threshold

    def ranks(self, skill: str, members: int) -> int:
        ranks = self.skills.get(skill, 0)
        return ranks * min(members - 1, _MOST_GROUP_RANKS) if self.sheet.minions else ranks

    def pool(self, characteristic: str, skill: str, wounds: int = 0) -> pools.Pool:
        """For a simple check."""
        return pools.skilled(getattr(self.sheet, characteristic), self.ranks(skill, self.members(wounds)))

    def attacks(self) -> list[Action]:
        """With each of its weapons, and without auto-fire too."""
        found = [_attack(self.arms, number) for number in range(len(self.arms))]
        return found + [_single_shot(self.arms, own.arm or 0) for own in found if own.auto_fire]

    def conditions_used(self) -> Iterator[tuple[str, Condition]]:
        own = [(key, getattr(self, key)) for key in ("flees", "second_manoeuvre_if", "story_point_if")]
        own += [(action.name, used) for action, used in self.tactics]
        return ((f"{self.name}'s {where}", used) for where, used in own if used)

    def values(self, number: str) -> Sequence[int]:
        if number in ("strain", "strain_left"):
            least = number == "strain_left"
            return range(least, self.strain_threshold + 1 + least)
        if number in ("criticals", "stimpacks"):
            return range(limits.RATING if number == "criticals" else self.stimpacks + 1)
        return [self.soak if number == "soak" else getattr(self.sheet, number)]

    @property
    def summary(self) -> str:
        sheet, held = self.sheet, self.arms[0]
        kind = [f"{sheet.minions} minions"] if sheet.minions else ["rival"] * sheet.rival
        damage = held.stats.damage + sheet.brawn * held.adds_brawn
        threshold = f"wound threshold {self.wound_threshold}" + " each" * bool(sheet.minions)
        return ", ".join([*kind, f"{held.name} (damage {damage})", f"soak {self.soak}", threshold])


def _attack(arms: Sequence[Arm], number: int) -> Action:
    return Action(slug(arms[number].name) if number else "attack", number, arms[number].stats.auto_fire)


def _single_shot(arms: Sequence[Arm], number: int) -> Action:
    return Action(f"single-shot:{slug(arms[number].name)}" if number else "single-shot", number)


def usual_list(sheet: Sheet) -> list[str | TacticEntry]:
    stimpack = TacticEntry("stimpack", f"self.wounds >= {FIRST_STIMPACK}")
    return [stimpack, "attack"] if sheet.stimpacks or sheet.painkillers else ["attack"]


class _Armoury:
    """Gathers the weapons that a list of actions names."""

    def __init__(self, definitions: Definitions, name: str, skills: Mapping[str, int]) -> None:
        self.definitions, self.skills = definitions, skills
        given, place = (
            definitions.entry("combatants", name, Sheet).weapon,
            definitions.place("combatants", name) / "weapon",
        )
        own = None if isinstance(given, str) else definitions.data("combatants", name)["weapon"]
        self.arms = [self._trained(arm(definitions, given, place, own), place)]

    def _trained(self, weapon: Arm, place: Place) -> Arm:
        return weapon._replace(skill=trained(weapon.skill, self.skills, place))

    def number(self, name: str, place: Place) -> int:
        names = [slug(own.name) for own in self.arms]
        if slug(name) in names:
            return names.index(slug(name))
        self.arms.append(self._trained(arm(self.definitions, name, place), place))
        return len(names)

    def action(self, text: str, place: Place) -> Action:
        word, _, weapon = (slug(part) for part in text.partition(":"))
        if word == "single-shot":
            number = self.number(weapon, place) if weapon else 0
            return _single_shot(self.arms, number) if self.arms[number].stats.auto_fire else _attack(self.arms, number)
        if slug(text) in ACTIONS:
            return _attack(self.arms, 0) if word == "attack" else STIMPACK if word == "painkiller" else Action(word)
        if not self.definitions.has("weapons", text) and slug(text) != slug(self.arms[0].name):
            cure = suggest(text, [*ACTIONS, *self.definitions.names("weapons")])
            raise place.error(f"{quoted(text)} is no action and no weapon", cure)
        return _attack(self.arms, self.number(text, place))


def combatant(definitions: Definitions, dice: SymbolDice, name: str, action: str | None = None) -> Combatant:
    """`action` replaces its list of actions."""
    sheet, place = definitions.entry("combatants", name, Sheet), definitions.place("combatants", name)
    if sheet.minions and sheet.rival:
        raise (place / "rival").error("a group of minions cannot be a rival", "remove rival or minions")
    if sheet.group_skills and not sheet.minions:
        raise (place / "group_skills").error("only a group of minions has these", "give minions, or use skills")
    if sheet.actions is not None and not sheet.actions:
        raise (place / "actions").error("the list is empty", 'name an action, such as "attack"')
    listed = sheet.actions or usual_list(sheet)
    limits.enforce(len(listed), limits.CARD_LINES, "actions", "list fewer", place / "actions")
    skills = skills_of(sheet, place)
    armoury = _Armoury(definitions, name, skills)

    def when(text: str | None, where: Place) -> Condition | None:
        return condition(text, ON_ITS_TURN, _NUMBERS, where)

    def tactic(entry: str | TacticEntry, where: Place) -> Tactic:
        use, only_if = (entry, None) if isinstance(entry, str) else (entry.use, entry.if_)
        return Tactic(armoury.action(use, where), when(only_if, where / "if"))

    tactics = [tactic(entry, place / "actions" / number) for number, entry in enumerate(listed)]
    if action is not None:
        tactics = [tactic(action, Place("--action"))]
    if all(own.stats.limited_ammo for own in armoury.arms):
        tactics.append(tactic("unarmed", place / "weapon"))
    who = Combatant(
        name=definitions.layer("combatants", name).name,
        sheet=sheet,
        rules=definitions.table("rules", Rules),
        dice=dice,
        skills=skills,
        arms=tuple(armoury.arms),
        tactics=tuple(tactics),
        flees=when(sheet.flees, place / "flees"),
        second_manoeuvre_if=when(sheet.second_manoeuvre_if, place / "second_manoeuvre_if"),
        story_point_if=when(sheet.story_point_if, place / "story_point_if"),
        in_fight=InFight(),
    )
    limits.enforce(who.limit - 1, limits.HEALTH, "wounds in all", "use fewer", place / "wound_threshold")
    if sheet.wounds >= who.limit:
        raise (place / "wounds").error(f"with {sheet.wounds} it is already down", f"use {who.limit - 1} or fewer")
    if sheet.strain and not who.takes_strain:
        raise (place / "strain").error("a rival or a minion takes strain as wounds", "add it to wounds")
    if sheet.strain > who.strain_threshold:
        raise (place / "strain").error(f"with {sheet.strain} it is already down", f"use {who.strain_threshold} or less")
    return who
