"""What a wild-d6 definition file can hold."""

from typing import Annotated, Literal

from msgspec import Meta

from probcalc import limits
from probcalc.files.definitions import Entry, Schema
from probcalc.files.schema import Health, Positive, Rating, Signed, Table
from probcalc.systems.sides import Sides

AttackKind = Literal["melee", "ranged", "shield-bash", "spell"]


class Rules(Table, frozen=True):
    target: str = "first"
    success_on: Annotated[int, Meta(ge=2, le=6)] = 4
    wild_die: bool = True
    implode: Literal["cancel", "none"] = "cancel"
    advantage: Literal["target", "die", "twice"] = "target"
    armour: Literal["as-written", "additive", "soak"] = "as-written"
    complication: Literal["drop", "prone", "hit-ally", "none"] = "drop"
    critical_multiplier: Positive = 2
    prone_dice: Rating = 2
    high_ground_dice: Rating = 1
    surprise_need: Positive = 3
    unaware: bool = False


class Ambush(Sides, frozen=True):
    surprised: Literal["heroes", "foes", "none"] = "none"


class Sheet(Entry, frozen=True, kw_only=True):
    """A combatant as a file gives it."""

    health: Health
    body: Rating = 2
    speed: Rating = 2
    wit: Rating = 2
    strike: Rating = 0
    precision: Rating = 0
    notice: Rating = 0
    stealth: Rating = 0
    attack: AttackKind = "melee"
    spell_dice: Annotated[int, Meta(ge=1, le=limits.DICE)] | None = None
    armour: Literal["none", "light", "medium", "heavy"] = "none"
    shield: bool = False
    bulwark: bool = False
    two_handed: bool = False
    flanking: bool = False
    high_ground: bool = False
    cover: Literal["none", "partial", "full"] = "none"
    defence_bonus: Signed = 0
    conditions: tuple[str, ...] = ()
    opening: tuple[str, ...] = ()
    target: str | None = None


SCHEMA = Schema(tables={"rules": Rules, "fight": Ambush}, sections={"combatants": Sheet})
