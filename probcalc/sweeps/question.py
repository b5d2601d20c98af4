"""A question with some of its keys changed. Everything here can be sent to another process."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, Literal

from msgspec import Meta

from probcalc import limits, systems
from probcalc.combat.game import FOES, HEROES
from probcalc.errors import InputError, Place, quoted, suggest
from probcalc.files.definitions import Definitions
from probcalc.files.schema import fields as keys_of
from probcalc.files.schema import snake, tidy
from probcalc.files.text import key_form, slug, whole_number
from probcalc.questions.fight import Matchup, Method, matchup
from probcalc.questions.loading import changed
from probcalc.systems.interface import Check, Request, Strike, System

_POOL_FLAGS = tuple(f.name for f in fields(Request) if f.name not in ("dice", "advantage", "disadvantage"))
_OWN_KEYS = {
    "odds": (*_POOL_FLAGS, "advantage"),
    "attack": ("attacker", "target", "action"),
    "fight": (HEROES, FOES, "until"),
}
_Dice = Annotated[int, Meta(ge=0, le=limits.DICE)]
_Number = Annotated[int, Meta(ge=0, le=limits.COMBATANTS)]
_EDGES = {1: "advantage", 0: "none", -1: "disadvantage"}


@dataclass(frozen=True)
class Question:
    """`arguments` are those of `odds`, `attack` or `fight`, less the files and settings."""

    kind: str
    definitions: Definitions
    arguments: Mapping[str, Any]
    numbers: tuple[tuple[str, str, int], ...] = ()  # a side, a combatant, and how many of it
    settings: tuple[tuple[str, Any], ...] = ()  # those that `with_changes` has put in `definitions`

    @property
    def system(self) -> System:
        return systems.system(self.definitions.system)

    def with_changes(self, changes: Iterable[tuple[str, Any]]) -> "Question":
        # A key for everyone comes first, so that a key for one of them still counts.
        changes = sorted(changes, key=lambda change: ".*." not in change[0])
        # Without a written pool, `characteristic` is the rating that a stance converts.
        written = self.arguments.get("pool") is not None or any(key == "pool" for key, _ in changes)
        arguments, numbers, settings = dict(self.arguments), list(self.numbers), {}
        meanings: dict[tuple[str, str], Any] = self.definitions.remembered("changes", f"{self.kind} {written}", dict)
        for key, value in changes:
            # The rows of a sweep repeat the same few changes.
            if (asked := (key, repr(value))) not in meanings:
                meanings[asked] = self._meaning(key, value, written)
            kind, change = meanings[asked]
            if kind == "argument":
                arguments |= change
            elif kind == "die":
                if change[0] in dict(arguments.get("dice", ())):
                    raise InputError(f"the {change[0]} dice are given twice", "give them once", f"--vary {key}")
                arguments["dice"] = (*arguments.get("dice", ()), change)
            elif kind == "number":
                numbers.append(change)
            else:
                settings[key] = value
        definitions = changed(self.definitions, settings) if settings else self.definitions
        return Question(self.kind, definitions, arguments, tuple(numbers), (*self.settings, *settings.items()))

    def _meaning(self, key: str, value: Any, written: bool) -> tuple[str, Any]:
        """What kind of thing a key is, and its change."""
        head, _, rest = key.partition(".")
        name, place = snake(key), Place(f"--vary {key}")
        die = self._die(rest if head in ("dice", "pool") and rest else key)
        if name in _OWN_KEYS[self.kind] and not (die and written):
            if name in (HEROES, FOES) and whole_number(value) is not None:
                return "number", (name, "", tidy(value, _Number, place))
            return "argument", _argument(name, value, place)
        if die:
            return "die", (die, tidy(value, _Dice, place))
        named = [who for who in (key, key.removesuffix("s")) if self.definitions.has("combatants", who)]
        if self.kind == "fight" and (head in (HEROES, FOES) or named):
            side, who = (head, rest) if head in (HEROES, FOES) else ("", named[0])
            return "number", (side, who, tidy(value, _Number, place))
        if not rest:
            whole = " or ".join(self._ending_in(key))
            raise place.error("unknown key", f"did you mean {whole}?" if whole else suggest(key, self._keys()))
        return "setting", value

    def _die(self, word: str) -> str | None:
        return self.system.die_named(self.definitions, word) if self.kind == "odds" and "." not in word else None

    def _ending_in(self, key: str) -> list[str]:
        schema = self.definitions.schema
        parts = {**schema.tables, "combatants.*": schema.sections["combatants"]}
        return [
            f'"{part}.{keys_of(kind)[key_form(key)][0]}"'
            for part, kind in parts.items()
            if key_form(key) in keys_of(kind)
        ]

    def _keys(self) -> list[str]:
        named = {
            "odds": self.definitions.names("dice") or ["dice"],
            "fight": self.definitions.names("combatants"),
        }
        return list(dict.fromkeys([*named.get(self.kind, ()), *_OWN_KEYS[self.kind]]))

    def check(self) -> Check:
        asked = {key: value for key, value in self.arguments.items() if key not in ("where", "given")}
        return self.system.check(self.definitions, Request(**asked))

    def strike(self) -> Strike:
        attacker, target = self.arguments.get("attacker"), self.arguments.get("target")
        if attacker is None or target is None:
            raise InputError("an attack needs an attacker and a target", "name both")
        return self.system.strike(self.definitions, attacker, target, self.arguments.get("action"))

    def matchup(self) -> Matchup:
        asked = self.arguments
        named = asked.get(HEROES), asked.get(FOES)
        found = matchup(self.definitions, named, asked.get("deaths", False), asked.get("until"))
        for side, who, number in self.numbers:
            found = _numbered(found, side, who, number)
        return found

    def method(self, list_rounds: bool) -> Method:
        asked = self.arguments
        return Method(asked.get("exact", False), asked.get("tolerance"), asked.get("budget"), list_rounds)


def _argument(name: str, value: Any, place: Place) -> dict[str, Any]:
    if name == "advantage":
        words = {"true": "advantage", "false": "none"} | {str(number): word for number, word in _EDGES.items()}
        edge = tidy(words.get(str(value).lower(), value), Literal["advantage", "none", "disadvantage"], place)
        return {"advantage": edge == "advantage", "disadvantage": edge == "disadvantage"}
    if name in (HEROES, FOES) and isinstance(value, list | tuple):
        return {name: [str(item) for item in value]}
    return {name: value if isinstance(value, int) and name in _POOL_FLAGS[2:] else str(value)}


def _numbered(fight: Matchup, side: str, who: str, number: int) -> Matchup:
    """The fight with this many of one combatant, standing where the first of them did."""
    if not side:
        side = HEROES if slug(who) in map(slug, fight.heroes) and slug(who) not in map(slug, fight.foes) else FOES
    entries: tuple[str, ...] = getattr(fight, side)
    if not who and len(set(entries)) != 1:
        raise InputError("they are not all of one kind", f"name one, as in {side}.NAME=1..4", f"--vary {side}")
    entry = fight.definitions.layer("combatants", who, Place(f"--vary {quoted(who)}")).name if who else entries[0]
    others = [other for other in entries if other != entry]
    first = entries.index(entry) if entry in entries else len(entries)
    changed_side = (*others[:first], *[entry] * number, *others[first:])
    return replace(fight, heroes=changed_side) if side == HEROES else replace(fight, foes=changed_side)
