"""A combatant with its conditions, its opening and its actions read and checked."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, get_args

from msgspec import structs

from probcalc import limits
from probcalc.errors import Place, quoted, suggest
from probcalc.files.definitions import Definitions
from probcalc.files.schema import tidy
from probcalc.files.spelling import slug
from probcalc.games.conditions import ON_ITS_TURN, ON_REACTION, Condition, condition
from probcalc.games.wild_d6.schema import OFFERED, AbilityEntry, ActionEntry, AttackKind, ConditionName, Sheet
from probcalc.games.wild_d6.sheet.abilities import ARMOUR, Ability, ability, own_attack

CONDITIONS = get_args(ConditionName)
ACTIONS = ("attack", "defend", "help", "hold", "stand", "heal", "pass", "dash", "ready", "mount", *OFFERED)
# What a condition can ask of a combatant, beside its damage.
_NUMBERS = ("body", "speed", "wit", "strike", "precision", "notice", "stealth", "health", "move")


class Action(NamedTuple):
    name: str  # one of `ACTIONS`, or "use" for an ability
    heals: int = 0
    ability: Ability | None = None
    counters: tuple[int, ...] = ()  # places in `Status.uses`
    opens: bool = False  # whether it is of an opening

    @property
    def title(self) -> str:
        if self.ability:
            return self.ability.name
        return f"{self.name}:{self.heals}" if self.heals else self.name


class Tactic(NamedTuple):
    action: Action
    condition: Condition | None


class InFight(NamedTuple):
    """What the rest of a fight makes of a combatant."""

    faces_ranks: bool = False  # whether melee cannot reach all of its enemies
    rear: int | None = None  # with a distance, the furthest square to which it can back away
    backward: int = 0  # a step that way
    offered: tuple[str, ...] = ()  # those of `OFFERED` that this fight has, and that could gain it anything
    cover_need: int = 0  # of a movement check, as are the next two; with 0 there is none
    high_ground_need: int = 0
    move_need: int = 0


@dataclass(frozen=True, eq=False)
class Combatant:
    """Compared by identity, which makes it a cheap part of a status."""

    name: str
    sheet: Sheet
    conditions: Mapping[str, float]  # the last round of each
    attack: Ability
    opening: tuple[Action, ...]
    tactics: tuple[Tactic, ...]
    triggered: tuple[Tactic, ...]
    counters: tuple[tuple[str, int], ...]  # what has `uses`, and how many
    flees: Condition | None
    in_fight: InFight

    @property
    def limit(self) -> int:
        return self.sheet.health

    def actions(self) -> list[Action]:
        return [*self.opening, *(tactic.action for tactic in (*self.tactics, *self.triggered))]

    def abilities(self) -> list[Ability]:
        return [action.ability for action in self.actions() if action.ability]

    def conditions_used(self) -> Iterator[tuple[str, Condition]]:
        own = [("flees", self.flees), *((action.title, used) for action, used in (*self.tactics, *self.triggered))]
        return ((f"{self.name}'s {where}", used) for where, used in own if used)

    def values(self, number: str) -> Sequence[int]:
        return [getattr(self.sheet, number)]

    @property
    def armour(self) -> int:
        return ARMOUR[self.sheet.armour]

    @property
    def shielded(self) -> bool:
        """Whether its shield gives it cover."""
        return self.sheet.shield and self.sheet.attack != "shield-bash"

    @cached_property
    def mount(self) -> "Combatant | None":
        """As a target, if it can be one."""
        if self.sheet.mount is None or self.sheet.mount_health is None:
            return None
        sheet = Sheet(health=self.sheet.mount_health, speed=self.sheet.mount_defence)
        return Combatant(f"{self.name}'s mount", sheet, {}, own_attack(sheet), (), (), (), (), None, InFight())

    def can(self, name: str) -> bool:
        return any(action.name == name for action in self.actions())

    def opens(self, round: int) -> Action | None:
        return self.opening[round - 1] if round <= len(self.opening) else None

    @property
    def bulwark(self) -> bool:
        """Whether an ally's shield gives it full cover."""
        return self.sheet.bulwark and self.shielded

    @property
    def summary(self) -> str:
        sheet = self.sheet
        gear = [name for name, worn in ((f"{sheet.armour} armour", self.armour), ("shield", sheet.shield)) if worn]
        return ", ".join([sheet.attack, f"body {sheet.body}, speed {sheet.speed}, health {sheet.health}", *gear])


def combatant(definitions: Definitions, name: str, action: str | None = None) -> Combatant:
    """`action` replaces its kind of attack, or its list of actions."""
    sheet, place = definitions.entry("combatants", name, Sheet), definitions.place("combatants", name)
    if action is not None and definitions.has("actions", action):
        sheet = structs.replace(sheet, actions=(action,), opening=())
    elif action is not None:
        sheet = structs.replace(sheet, attack=tidy(action, AttackKind, Place("--action")))
    if sheet.wounds >= sheet.health:
        raise (place / "wounds").error(f"with {sheet.wounds} it is already down", f"use fewer than {sheet.health}")
    if sheet.shield and sheet.two_handed:
        raise (place / "shield").error("a shield cannot go with two_handed = true", "remove one")
    if sheet.attack == "shield-bash" and not sheet.shield:
        raise (place / "attack").error('"shield-bash" needs a shield', "add shield = true")
    if sheet.attack == "spell" and sheet.spell_dice is None:
        raise (place / "spell_dice").error("missing, and a spell needs it", "add spell_dice = 5 or the like")
    if sheet.mount_health and sheet.mount is None:
        raise (place / "mount_health").error("this goes with the move of a mount", "add mount = 10 or the like")
    limits.enforce(len(sheet.opening), limits.RATING, "rounds", "list fewer", place / "opening")
    conditions = last_rounds(sheet.conditions, place / "conditions")
    if not sheet.actions:
        raise (place / "actions").error("the list is empty", 'name an action, such as "attack"')
    limits.enforce(len(sheet.actions), limits.CARD_LINES, "actions", "list fewer", place / "actions")
    reader = _Actions(definitions, sheet)
    tactics = [reader.tactic(entry, place / "actions", number) for number, entry in enumerate(sheet.actions)]
    opening = tuple(reader.opening(text, place / "opening") for text in sheet.opening)
    triggered = [tactic for tactic in tactics if tactic.action.ability and tactic.action.ability.when]
    return Combatant(
        name=definitions.layer("combatants", name).name,
        sheet=sheet,
        conditions=conditions,
        attack=own_attack(sheet),
        opening=opening,
        tactics=tuple(tactic for tactic in tactics if tactic not in triggered),
        triggered=tuple(triggered),
        counters=tuple(reader.counters.values()),
        flees=condition(sheet.flees, ON_ITS_TURN, _NUMBERS, place / "flees"),
        in_fight=InFight(),
    )


def last_rounds(conditions: Sequence[str], place: Place) -> dict[str, float]:
    found: dict[str, float] = {}
    for text in conditions:
        word, last = _word(text, CONDITIONS, limits.RATING, place)
        found[word] = max(found.get(word, 0), last or math.inf)
    return found


class _Actions:
    def __init__(self, definitions: Definitions, sheet: Sheet) -> None:
        self.definitions, self.sheet = definitions, sheet
        self.counters: dict[str | int, tuple[str, int]] = {}  # by an ability's name, or an entry's number

    def _counted(self, action: Action, key: str | int, uses: int | None) -> Action:
        if uses is None:
            return action
        taken = any(action.title == name for name, _ in self.counters.values())
        title = f"{action.title} (entry {key})" if taken else action.title
        self.counters.setdefault(key, (title, uses))
        return action._replace(counters=(*action.counters, list(self.counters).index(key)))

    def _action(self, text: str, place: Place) -> Action:
        definitions = self.definitions
        if definitions.has("actions", text):
            # Stored files have abilities with the names in `OFFERED`, so there a file's own comes first.
            if slug(text) in ACTIONS and slug(text) not in OFFERED:
                raise definitions.place("actions", text).error("a built-in action has this name", "rename it")
            own = ability(definitions, text, self.sheet, place)
            uses = definitions.entry("actions", text, AbilityEntry).uses
            return self._counted(Action("use", ability=own), own.name, uses)
        word, amount = _word(text, (*ACTIONS, *map(slug, definitions.names("actions"))), limits.HEALTH, place)
        if (word == "heal") != bool(amount):
            raise place.error(f"{quoted(text)}: heal takes a number and nothing else does", 'write "heal:3"')
        if word == "mount" and self.sheet.mount is None:
            raise place.error('"mount" needs the move of a mount', "add mount = 10 or the like")
        return Action(word, amount)

    def opening(self, text: str, place: Place) -> Action:
        action = self._action(text, place)
        if action.ability and action.ability.when:
            raise place.error(f"{quoted(text)} is triggered, and never taken on a turn", "list it in actions")
        return action._replace(opens=True)

    def tactic(self, given: str | ActionEntry, place: Place, number: int) -> Tactic:
        entry = ActionEntry(given) if isinstance(given, str) else given
        action = self._counted(self._action(entry.use, place), number, entry.uses)
        subjects = ON_REACTION if action.ability and action.ability.when else ON_ITS_TURN
        return Tactic(action, condition(entry.if_, subjects, _NUMBERS, place / number / "if"))


def _word(text: str, known: tuple[str, ...], most: int, place: Place) -> tuple[str, int]:
    """A word and the number after its colon, or 0."""
    word, colon, number = (part.strip() for part in text.casefold().partition(":"))
    word = slug(word)
    if word not in known:
        raise place.error(f"{quoted(text)} is unknown", suggest(word, known))
    if colon and not (re.fullmatch("[0-9]{1,4}", number) and 1 <= int(number) <= most):
        raise place.error(
            f"{quoted(text)} needs a number from 1 to {most} after the colon", f'write one such as "{word}:2"'
        )
    return word, int(number or 0)
