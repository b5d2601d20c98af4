"""A combatant with its gear, cards and defences looked up and checked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, get_args

from probcalc import limits
from probcalc.errors import Place, quoted, suggest
from probcalc.files.definitions import Definitions
from probcalc.files.schema import convert, snake
from probcalc.files.spelling import slug
from probcalc.systems.wfrp3 import dice, strain
from probcalc.systems.wfrp3.card import Card, card, needs_of, side_of
from probcalc.systems.wfrp3.schema import (
    Armour,
    CardEntry,
    Characteristic,
    Defence,
    Needs,
    Rules,
    Sheet,
    Weapon,
)
from probcalc.systems.wfrp3.strain import Strain

_SKILLS = ("weapon_skill", "ballistic_skill", "spellcraft", "coordination", "resilience")


class ActiveDefence(NamedTuple):
    name: str
    against: tuple[str, ...]
    challenge: int
    misfortune: int
    recharge: int


class Status(NamedTuple):
    combatant: "Combatant"
    stance: int
    strain: Strain
    fortune_points: int
    tokens: tuple[int, ...]  # on each action, then on each defence
    criticals: int = 0  # counted only when deaths are asked for

    @property
    def collapsed(self) -> bool:
        return self.strain.fells(self.combatant.sheet)

    @property
    def dying(self) -> bool:
        return self.criticals == self.combatant.fatal_criticals

    def ready_actions(self) -> tuple[int, ...]:
        return tuple([action for action in range(len(self.combatant.actions)) if not self.tokens[action]])

    def ready_defences(self, kind: str) -> tuple[int, ...]:
        """Those that apply against this kind of card."""
        defences, tokens = self.combatant.defences, self.tokens[len(self.combatant.actions) :]
        return tuple([i for i, defence in enumerate(defences) if not tokens[i] and kind in defence.against])

    def describe(self) -> list[str]:
        counts = self.strain._asdict() | {"fortune points": self.fortune_points, "criticals": self.criticals}
        counts |= {f"tokens on {name}": n for name, n in zip(self.combatant.names, self.tokens, strict=True)}
        stance = [f"stance {dice.stance_name(self.stance)}"] if self.stance != self.combatant.stance else []
        return stance + [f"{what} {number}" for what, number in counts.items() if number]


@dataclass(frozen=True, eq=False)
class Combatant:
    """Compared by identity, which makes it a cheap part of a status."""

    name: str
    sheet: Sheet
    limit: int  # the wounds at which it falls
    wounds: int
    strain: Strain
    first_stance: int
    stance: int
    defence: int
    soak: int
    weapon: Weapon
    actions: tuple[dict[bool, Card], ...]  # each card's sides, by whether the stance is reckless
    defences: tuple[ActiveDefence, ...]
    mortal: bool = False  # whether its death is being counted

    @property
    def npc(self) -> bool:
        return self.sheet.is_npc

    @cached_property
    def start(self) -> Status:
        tokens = (0,) * (len(self.actions) + len(self.defences))
        return Status(self, self.first_stance, self.strain, self.sheet.fortune_points, tokens)

    @property
    def fatal_criticals(self) -> int:
        """It dies with more criticals than toughness, and falling turns one more wound critical."""
        return self.sheet.toughness

    def card(self, action: int, stance: int) -> Card:
        return self.actions[action][stance > 0]

    def living(self, wounds: int) -> int:
        """One henchman falls for each full `toughness` of the group's wounds."""
        return self.sheet.henchmen - wounds // self.sheet.toughness if self.sheet.henchmen else 1

    @property
    def names(self) -> list[str]:
        """What each of `Status.tokens` lies on."""
        return [next(iter(sides.values())).name for sides in self.actions] + [d.name for d in self.defences]

    @property
    def summary(self) -> str:
        sheet = self.sheet
        role = f"{sheet.henchmen} henchmen" if sheet.henchmen else "NPC" if self.npc else "character"
        return (
            f"{role}, St {sheet.strength} To {sheet.toughness} Ag {sheet.agility}, {dice.stance_name(self.stance)}, "
            f"damage {self.weapon.damage}, defence {self.defence}, soak {self.soak}, falls at {self.limit} wounds"
        )


def step(stance: int, toward: int) -> int:
    return stance + (toward > stance) - (toward < stance)


def combatant(definitions: Definitions, name: str, action: str | None = None) -> Combatant:
    """`action` replaces its list of actions."""
    sheet = definitions.entry("combatants", name, Sheet)
    rules = definitions.table("rules", Rules)
    place = definitions.place("combatants", name)
    _check_skills(definitions, sheet, place / "skills")
    gear = _Gear(definitions, sheet, name)
    stance = dice.depth(sheet.stance, place / "stance")
    first = stance if sheet.start_stance is None else dice.depth(sheet.start_stance, place / "start_stance")
    default = ("ranged-shot" if gear.weapon.ranged else "melee-strike",)
    listed = [action] if action is not None else default if sheet.actions is None else sheet.actions
    asker = Place("--action") if action is not None else place / "actions"
    if not listed:
        raise asker.error("the list is empty", 'name a card, such as "melee-strike"')
    sides = {step(first, stance) > 0, stance > 0}
    actions = tuple(gear.sides(name, sides, rules, asker) for name in _distinct(listed, asker))
    defences = tuple(gear.defence(name) for name in _distinct(sheet.defences, place / "defences"))
    strain_wounds, first_strain = strain.at_start(sheet, rules, place)
    result = Combatant(
        name=definitions.layer("combatants", name).name,
        sheet=sheet,
        limit=_limit(definitions, name, sheet, rules),
        wounds=sheet.wounds + strain_wounds,
        strain=first_strain,
        first_stance=first,
        stance=stance,
        defence=sheet.defence + sum(piece.defence for piece in gear.worn),
        soak=sheet.soak + sum(piece.soak for piece in gear.worn),
        weapon=gear.weapon,
        actions=actions,
        defences=defences,
    )
    if result.wounds >= result.limit:
        raise (place / "wounds").error(f"with {result.wounds} it is already down", f"use fewer than {result.limit}")
    return result


def _limit(definitions: Definitions, name: str, sheet: Sheet, rules: Rules) -> int:
    if sheet.henchmen is None:
        threshold = sheet.wound_threshold or sheet.toughness + 9
        return threshold if sheet.npc and rules.npc_falls == "at" else threshold + 1
    place, layer = definitions.place("combatants", name), definitions.layer("combatants", name)
    # A group may be based on a single NPC, whose threshold it then has no use for.
    if "wound_threshold" in layer.data and (
        "henchmen" not in layer.overridden or "wound_threshold" in layer.overridden
    ):
        raise (place / "wound_threshold").error("henchmen have none, as one falls for each toughness", "remove it")
    limits.enforce(sheet.henchmen * sheet.toughness, limits.HEALTH, "wounds of the group", "split it", place)
    return sheet.henchmen * sheet.toughness


def _distinct(names: Sequence[str], place: Place) -> Sequence[str]:
    limits.enforce(len(names), limits.CARD_LINES, "cards", "list fewer", place)
    for number, name in enumerate(names):
        if slug(name) in map(slug, names[:number]):
            raise place.error(f"{quoted(name)} is listed twice", "list it once")
    return names


def _check_skills(definitions: Definitions, sheet: Sheet, place: Place) -> None:
    """A misspelled skill would otherwise cost a die in silence."""
    if unknown := sheet.skills.keys() - _SKILLS:
        known = [*_SKILLS, *map(snake, _named_skills(definitions))]
        for skill in sorted(unknown - set(known)):
            raise (place / skill).error("no card or defence uses this skill, so remove it", suggest(skill, known))


def _named_skills(definitions: Definitions) -> Iterator[str]:
    for name in definitions.names("actions"):
        entry = definitions.entry("actions", name, CardEntry)
        for side in (entry, entry.conservative, entry.reckless):
            yield from filter(None, (side.skill, side.against_skill, *needs_of(side).skills))
    for name in definitions.names("defences"):
        defence = definitions.entry("defences", name, Defence)
        yield from filter(None, (defence.trained, *defence.needs.skills))


class _Gear:
    def __init__(self, definitions: Definitions, sheet: Sheet, name: str) -> None:
        place = definitions.place("combatants", name)
        self.definitions, self.sheet, self.place = definitions, sheet, place
        base = sheet.weapon if isinstance(sheet.weapon, str) else sheet.weapon.based_on
        self.armed = base is None or slug(base) != "unarmed"
        data = {} if base is None else definitions.data("weapons", base, place / "weapon")
        if not isinstance(sheet.weapon, str):
            data |= definitions.data("combatants", name)["weapon"]
        self.weapon = convert(data, Weapon, place / "weapon")
        if self.weapon.damage is None:
            raise (place / "weapon" / "damage").error("missing", "add damage = 5 or the like")
        self.worn = [
            definitions.entry(section, name, Armour, place / key)
            for section, key, name in (
                ("armour", "armour", sheet.armour),
                ("shields", "shield", sheet.shield),
            )
            if isinstance(name, str) and slug(name) != "none"
        ]
        self.shield = sheet.shield is True or (isinstance(sheet.shield, str) and slug(sheet.shield) != "none")

    def sides(self, name: str, reckless: set[bool], rules: Rules, asker: Place) -> dict[bool, Card]:
        entry = self.definitions.entry("actions", name, CardEntry, asker)
        name = self.definitions.layer("actions", name).name
        sides = {r: side_of(entry, r, self.definitions.place("actions", name)) for r in (False, True)}
        for side in (sides[r] for r in sorted(reckless)):
            if side.kind != "spell" and self.weapon.ranged != (side.kind == "ranged"):
                weapon = "a ranged weapon" if side.kind == "ranged" else "a weapon that is not ranged"
                raise asker.error(f"{name} needs {weapon}", "change the weapon or the card")
            self._meet(name, needs_of(side), asker)
        return {r: card(name, sides[r], self.sheet, self.weapon, rules) for r in sorted(reckless)}

    def defence(self, name: str) -> ActiveDefence:
        asker = self.place / "defences"
        entry = self.definitions.entry("defences", name, Defence, asker)
        name = self.definitions.layer("defences", name).name
        self._meet(name, entry.needs, asker)
        trained = entry.trained is not None and self.sheet.skills.get(snake(entry.trained), 0) > 0
        return ActiveDefence(name, entry.against, entry.challenge, entry.misfortune + trained, entry.recharge)

    def _meet(self, name: str, needs: Needs, asker: Place) -> None:
        sheet = self.sheet
        ratings = [(key, getattr(needs, key), getattr(sheet, key)) for key in get_args(Characteristic)]
        ratings += [(skill, level, sheet.skills.get(skill, 0)) for skill, level in needs.skills.items()]
        for key, needed, has in ratings:
            if has < needed:
                raise asker.error(f"{name} needs {key} {needed}, but it has {has}", f"raise that, or drop {name}")
        for needed, has, need in (
            (needs.shield, self.shield, "a shield"),
            (
                needs.melee_weapon,
                self.armed and not self.weapon.ranged,
                "a weapon that is neither ranged nor unarmed",
            ),
            (needs.unencumbered, not sheet.encumbered, "encumbered = false"),
        ):
            if needed and not has:
                raise asker.error(f"{name} needs {need}", f"give it that, or drop {name}")
