"""A combatant with its conditions and opening read and checked."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import structs

from probcalc import limits
from probcalc.errors import Place, quoted, suggest
from probcalc.files.definitions import Definitions
from probcalc.files.schema import tidy
from probcalc.systems.wild_d6.schema import AttackKind, Sheet

CONDITIONS = ("prone", "restrained", "blinded", "stunned", "frightened", "exhausted")
OPENINGS = ("attack", "defend", "help", "hold", "stand", "heal", "pass")
ARMOUR = {"none": 0, "light": 1, "medium": 2, "heavy": 3}


class Action(NamedTuple):
    name: str
    heals: int = 0


class Status(NamedTuple):
    combatant: "Combatant"
    top: bool = False  # its band by initiative; kept only for a hero who may hold
    moved: bool = False  # it has held, and acts next in the other band
    waiting: bool = False  # it has held at the top, and its attack is still to come
    surprised: bool = False
    dropped: bool = False
    tripped: bool = False  # prone from a complication
    stood: bool = False
    defending: bool = False
    helped: bool = False

    @property
    def collapsed(self) -> bool:
        return False

    @property
    def dying(self) -> bool:
        return False

    def has(self, round: int, *conditions: str) -> bool:
        """Whether it has any of these conditions."""
        last = self.combatant.conditions
        return any(
            (name == "prone" and self.tripped) or (round <= last.get(name, 0) and not (name == "prone" and self.stood))
            for name in conditions
        )

    def describe(self) -> list[str]:
        return [name for name, value in self._asdict().items() if value is True]


@dataclass(frozen=True, eq=False)
class Combatant:
    """Compared by identity, which makes it a cheap part of a status."""

    name: str
    sheet: Sheet
    conditions: Mapping[str, float]  # the last round of each
    opening: tuple[Action, ...]

    @property
    def armour(self) -> int:
        return ARMOUR[self.sheet.armour]

    @property
    def shielded(self) -> bool:
        """Whether its shield gives it cover."""
        return self.sheet.shield and self.sheet.attack != "shield-bash"

    def opens_with(self, action: str) -> bool:
        return any(name == action for name, _ in self.opening)

    def opens(self, round: int) -> Action | None:
        return self.opening[round - 1] if round <= len(self.opening) else None

    @property
    def bulwark(self) -> bool:
        """Whether an ally's shield gives it full cover."""
        return self.sheet.bulwark and self.shielded

    @property
    def summary(self) -> str:
        sheet = self.sheet
        gear = [f"{sheet.armour} armour"] * bool(self.armour) + ["shield"] * sheet.shield
        return ", ".join([sheet.attack, f"body {sheet.body}, speed {sheet.speed}, health {sheet.health}", *gear])


def combatant(definitions: Definitions, name: str, action: str | None = None) -> Combatant:
    """`action` replaces its kind of attack."""
    sheet, place = definitions.entry("combatants", name, Sheet), definitions.place("combatants", name)
    if action is not None:
        sheet = structs.replace(sheet, attack=tidy(action, AttackKind, Place("--action")))
    if sheet.shield and sheet.two_handed:
        raise (place / "shield").error("a shield cannot go with two_handed = true", "remove one")
    if sheet.attack == "shield-bash" and not sheet.shield:
        raise (place / "attack").error('"shield-bash" needs a shield', "add shield = true")
    if sheet.attack == "spell" and sheet.spell_dice is None:
        raise (place / "spell_dice").error("missing, and a spell needs it", "add spell_dice = 5 or the like")
    limits.enforce(len(sheet.opening), limits.RATING, "rounds", "list fewer", place / "opening")
    conditions: dict[str, float] = {}
    for text in sheet.conditions:
        condition, last = _word(text, CONDITIONS, limits.RATING, place / "conditions")
        conditions[condition] = max(conditions.get(condition, 0), last or math.inf)
    opening = tuple(Action(*_word(text, OPENINGS, limits.HEALTH, place / "opening")) for text in sheet.opening)
    for text, (word, amount) in zip(sheet.opening, opening, strict=True):
        if (word == "heal") != bool(amount):
            raise (place / "opening").error(
                f"{quoted(text)}: heal takes a number and nothing else does", 'write "heal:3"'
            )
    return Combatant(definitions.layer("combatants", name).name, sheet, conditions, opening)


def _word(text: str, known: tuple[str, ...], most: int, place: Place) -> tuple[str, int]:
    """A word and the number after its colon, or 0."""
    word, colon, number = (part.strip() for part in text.casefold().partition(":"))
    if word not in known:
        raise place.error(f"{quoted(text)} is unknown", suggest(word, known))
    if colon and not (re.fullmatch("[0-9]{1,4}", number) and 1 <= int(number) <= most):
        raise place.error(
            f"{quoted(text)} needs a number from 1 to {most} after the colon", f'write one such as "{word}:2"'
        )
    return word, int(number or 0)
