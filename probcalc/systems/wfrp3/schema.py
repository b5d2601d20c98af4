"""What a wfrp3 definition file can hold."""

from typing import Annotated, Literal

from msgspec import Meta

from probcalc import limits
from probcalc.files.definitions import Entry, Schema
from probcalc.files.schema import Health, Positive, Rating, Signed, Table
from probcalc.systems.sides import Sides

Characteristic = Literal["strength", "toughness", "agility", "intelligence", "willpower", "fellowship"]
Kind = Literal["melee", "ranged", "spell"]
Difficulty = Literal["simple", "easy", "average", "hard", "daunting", "heroic"]
Symbols = Annotated[int, Meta(ge=0, le=limits.SYMBOLS)]


class Rules(Table, frozen=True):
    target: str = "first"
    opposed: tuple[Rating, ...] = (0, 1, 2, 3, 4)
    defence_die: Literal["misfortune", "challenge"] = "misfortune"
    delay: Literal["best", "used", "ignore"] = "best"
    comet: Literal["best", "success"] = "best"
    prefer: Literal["wounds", "criticals"] = "wounds"
    fatigue: bool = True
    minimum_wound: bool = True
    henchman_critical: Rating = 2
    npc_falls: Literal["above", "at"] = "above"


class FaceEntry(Table, frozen=True):
    count: Annotated[int, Meta(ge=0, le=limits.FACES)] = 1
    successes: Symbols = 0
    challenges: Symbols = 0
    boons: Symbols = 0
    banes: Symbols = 0
    comets: Symbols = 0
    stars: Symbols = 0
    delay: Symbols = 0
    exertion: Symbols = 0
    again: bool = False


class DieEntry(Entry, frozen=True, kw_only=True):
    faces: tuple[FaceEntry, ...]


class Weapon(Entry, frozen=True):
    damage: Rating | None = None
    critical: Positive | None = None
    pierce: Rating = 0
    ranged: bool = False


class Armour(Entry, frozen=True):
    defence: Rating = 0
    soak: Rating = 0


class Needs(Table, frozen=True):
    strength: Rating = 0
    toughness: Rating = 0
    agility: Rating = 0
    intelligence: Rating = 0
    willpower: Rating = 0
    fellowship: Rating = 0
    skills: dict[str, Rating] = {}  # noqa: RUF012 (msgspec copies it)
    shield: bool = False
    melee_weapon: bool = False
    unencumbered: bool = False


class Line(Table, frozen=True):
    successes: Positive | None = None
    boons: Positive | None = None
    banes: Positive | None = None
    comets: Positive | None = None
    stars: Annotated[int, Meta(ge=1, le=1)] | None = None
    damage: Signed | Characteristic | Literal["weapon"] = 0
    criticals: Rating = 0
    pierce: Rating | Literal["all"] = 0
    self_wounds: Rating = 0
    fatigue: Signed = 0
    stress: Signed = 0
    tokens: Signed = 0
    text: str = ""


class CardSide(Table, frozen=True):
    """None means that the key is not given."""

    kind: Kind | None = None
    lines: tuple[Line, ...] | None = None
    base_damage: Rating | None = None
    recharge: Rating | None = None
    challenge: Rating | None = None
    misfortune: Rating | None = None
    characteristic: Characteristic | None = None
    skill: str | None = None
    adds: Characteristic | Literal["none"] | None = None
    difficulty: Rating | Difficulty | Literal["opposed"] | None = None
    against: Characteristic | None = None
    against_skill: str | None = None
    needs: Needs | None = None


class CardEntry(CardSide, frozen=True):
    based_on: str | None = None
    text: str = ""
    conservative: CardSide = CardSide()
    reckless: CardSide = CardSide()


class Defence(Entry, frozen=True):
    against: tuple[Kind, ...] = ("melee", "ranged", "spell")
    challenge: Rating = 0
    misfortune: Rating = 0
    trained: str | None = None
    recharge: Rating = 2
    needs: Needs = Needs()


class Sheet(Entry, frozen=True):
    """A combatant as a file gives it."""

    strength: Positive = 3
    toughness: Positive = 3
    agility: Positive = 3
    intelligence: Positive = 3
    willpower: Positive = 3
    fellowship: Positive = 3
    wound_threshold: Health | None = None
    wounds: Annotated[int, Meta(ge=0, le=limits.HEALTH)] = 0
    fatigue: Rating = 0
    stress: Rating = 0
    skills: dict[str, Rating] = {}  # noqa: RUF012 (msgspec copies it)
    fortune_dice: Rating = 0
    challenge_dice: Rating = 0
    misfortune_dice: Rating = 0
    fortune_points: Rating = 0
    spend: Rating = 1
    stance: str = "N"
    start_stance: str | None = None
    weapon: str | Weapon = "unarmed"
    defence: Rating = 0
    soak: Rating = 0
    armour: str | None = None
    shield: bool | str = False
    encumbered: bool = False
    actions: tuple[str, ...] | None = None
    defences: tuple[str, ...] = ()
    defend: Literal["one", "all"] = "one"
    npc: bool = False
    henchmen: Positive | None = None
    target: str | None = None

    @property
    def is_npc(self) -> bool:
        return self.npc or self.henchmen is not None


SCHEMA = Schema(
    tables={"rules": Rules, "fight": Sides},
    sections={
        "combatants": Sheet,
        "actions": CardEntry,
        "defences": Defence,
        "dice": DieEntry,
        "weapons": Weapon,
        "armour": Armour,
        "shields": Armour,
    },
)
