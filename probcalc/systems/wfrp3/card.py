"""One side of an action card, as it works in one combatant's hands."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import structs

from probcalc import limits
from probcalc.errors import Place
from probcalc.files.schema import snake
from probcalc.systems.wfrp3 import strain
from probcalc.systems.wfrp3.dice import DIFFICULTIES
from probcalc.systems.wfrp3.schema import CardEntry, CardSide, Line, Needs, Rules, Sheet, Weapon
from probcalc.systems.wfrp3.strain import Kind, Strain

TRIGGERS = ("successes", "boons", "banes", "comets", "stars")
PIERCE_ALL = 10**6
# What each kind implies: its characteristic, its skill, and its strain.
KINDS: dict[str, tuple[str, str, Kind]] = {
    "melee": ("strength", "weapon_skill", "fatigue"),
    "ranged": ("agility", "ballistic_skill", "fatigue"),
    "spell": ("intelligence", "spellcraft", "stress"),
}


class Effect(NamedTuple):
    damage: int = 0
    criticals: int = 0
    pierce: int = 0
    self_wounds: int = 0
    fatigue: int = 0
    stress: int = 0
    tokens: int = 0


def together(effects: Iterable[Effect]) -> Effect:
    return Effect(*map(sum, zip(*effects, strict=True)))


# What a line costs, and what it does.
Lines = tuple[tuple[int, Effect], ...]


class Card(NamedTuple):
    name: str
    kind: str
    rating: int  # the characteristic rolled
    training: int
    strain: Kind
    difficulty: int  # challenge dice, unless the check is opposed
    against: str | None  # the opposing characteristic
    against_skill: str | None
    challenge: int
    misfortune: int
    recharge: int
    base: Effect  # the damage and pierce of any hit
    exertion: Effect
    successes: Lines
    boons: Lines
    banes: Lines
    comets: Lines
    stars: Lines


def side_of(entry: CardEntry, reckless: bool, place: Place) -> CardSide:
    """The card's values with one side's in their place, checked for sense."""
    own = entry.reckless if reckless else entry.conservative
    given = {key: value for key, value in structs.asdict(own).items() if value is not None}
    side = CardSide(**{key: getattr(entry, key) for key in CardSide.__struct_fields__} | given)
    lines = place / ("reckless" if reckless else "conservative") / "lines" if "lines" in given else place / "lines"
    if side.kind is None:
        raise (place / "kind").error("missing", 'add kind = "melee", "ranged" or "spell"')
    if side.kind == "spell" and side.base_damage is None:
        raise (place / "base_damage").error("missing, and a spell needs it", "add base_damage = 3 or the like")
    if side.kind != "spell" and side.base_damage is not None:
        raise (place / "base_damage").error("only a spell has this", "give damage on the card's lines instead")
    if (side.difficulty == "opposed") != (side.against is not None):
        raise (place / "against").error('this goes with difficulty = "opposed"', "give both or neither")
    if side.against_skill is not None and side.against is None:
        raise (place / "against_skill").error(
            'this goes with difficulty = "opposed"', "add that and against, or remove it"
        )
    limits.enforce(len(side.lines or ()), limits.CARD_LINES, "card lines", "use fewer", lines)
    for number, line in enumerate(side.lines or ()):
        triggers = [trigger for trigger in TRIGGERS if getattr(line, trigger)]
        if len(triggers) != 1:
            found = " and ".join(triggers) or "none"
            raise (lines / number).error(
                f"a line has one trigger, but this has {found}", f"use one of {', '.join(TRIGGERS)}"
            )
    reached = [line.successes for line in side.lines or () if line.successes]
    if not reached:
        raise lines.error("the card has no success line, so it can never hit", "add { successes = 1 }")
    if len(set(reached)) < len(reached):
        raise lines.error("two success lines have the same number, but only one can apply", "merge them")
    return side


def needs_of(side: CardSide) -> Needs:
    return side.needs or Needs()


def card(name: str, side: CardSide, sheet: Sheet, weapon: Weapon, rules: Rules) -> Card:
    assert side.kind is not None and side.lines is not None
    characteristic, skill, strained = KINDS[side.kind]
    adds = side.adds or characteristic
    spell = side.kind == "spell"

    def effect(line: Line) -> Effect:
        if isinstance(line.damage, int):
            damage = line.damage
        else:
            damage = (weapon.damage or 0) if line.damage == "weapon" else getattr(sheet, line.damage)
        wounds, suffered = strain.suffered(Strain(line.fatigue, line.stress), sheet, rules)
        pierce = PIERCE_ALL if line.pierce == "all" else line.pierce
        return Effect(damage, line.criticals, pierce, line.self_wounds + wounds, *suffered, line.tokens)

    lines = [*side.lines, *strain.general_lines(strained)]
    if weapon.critical and not spell:
        lines.append(Line(boons=weapon.critical, criticals=1))
    successes, boons, banes, comets, stars = (
        tuple((getattr(line, trigger), effect(line)) for line in lines if getattr(line, trigger))
        for trigger in TRIGGERS
    )
    damage = (side.base_damage if spell else weapon.damage) or 0
    difficulty = "easy" if side.difficulty is None else side.difficulty
    return Card(
        name=name,
        kind=side.kind,
        rating=getattr(sheet, side.characteristic or characteristic),
        training=sheet.skills.get(snake(side.skill or skill), 0),
        strain=strained,
        difficulty=difficulty if isinstance(difficulty, int) else DIFFICULTIES.get(difficulty, 0),
        against=side.against,
        against_skill=side.against_skill and snake(side.against_skill),
        challenge=side.challenge or 0,
        misfortune=side.misfortune or 0,
        recharge=side.recharge or 0,
        base=Effect(damage + (0 if adds == "none" else getattr(sheet, adds)), pierce=0 if spell else weapon.pierce),
        exertion=effect(strain.exertion(strained)),
        successes=tuple(sorted(successes)),
        boons=boons,
        banes=banes,
        comets=comets,
        stars=stars,
    )
