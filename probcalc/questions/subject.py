"""What `simulate` plays and `verify` checks: a pool, an attack or a fight."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

from probcalc import systems
from probcalc.errors import InputError
from probcalc.files.definitions import Definitions, Source
from probcalc.files.settings import Settings
from probcalc.questions.fight import Matchup, matchup, sides_or_file
from probcalc.questions.loading import Files, load
from probcalc.systems.interface import Request, Strike, System
from probcalc.systems.sides import Names


class SubjectOptions(TypedDict, total=False):
    """`fight` is a file, or the heroes and the foes."""

    pool: str | Mapping[str, int] | None
    attack: Sequence[str] | None
    fight: Source | tuple[Names, Names] | None
    action: str | None
    until: str | None
    notation: str | None
    advantage: bool
    disadvantage: bool
    system: str | None
    file: Files
    set: Settings | None


@dataclass(frozen=True)
class Subject:
    """With neither `attack` nor `matchup` it is a pool, which a log may name row by row."""

    definitions: Definitions
    request: Request
    attack: tuple[str, str, str | None] | None
    matchup: Matchup | None

    @property
    def system(self) -> System:
        return systems.system(self.definitions.system)

    def strike(self) -> Strike:
        assert self.attack is not None
        return self.system.strike(self.definitions, *self.attack)


def subject(options: SubjectOptions) -> Subject:
    asked = [f"--{kind}" for kind in ("pool", "attack", "fight") if options.get(kind) is not None]
    if len(asked) > 1:
        raise InputError(f"{' and '.join(asked)} are different things to log", "keep one")
    kind = asked[0] if asked else "--pool"
    for flag, needs in (
        ("action", "--attack"),
        ("until", "--fight"),
        ("notation", "--pool"),
        ("advantage", "--pool"),
        ("disadvantage", "--pool"),
    ):
        if options.get(flag) and kind != needs:
            raise InputError(f"--{flag} goes with {needs}", "leave it out")
    attack, fight, files, named = options.get("attack"), options.get("fight"), options.get("file"), None
    if attack is not None and (isinstance(attack, str) or len(attack) != 2):
        raise InputError("an attack needs an attacker and a target", 'give both, such as ("soldier", "orc")')
    if fight is not None:
        first: Any = fight
        heroes, foes = first if type(fight) in (tuple, list) and len(first) == 2 else (first, None)
        named, files = sides_or_file(heroes, foes, files)
    definitions = load(files, options.get("system"), options.get("set"))
    request = Request(
        options.get("pool"),
        notation=options.get("notation"),
        advantage=options.get("advantage", False),
        disadvantage=options.get("disadvantage", False),
    )
    return Subject(
        definitions,
        request,
        None if attack is None else (attack[0], attack[1], options.get("action")),
        None if fight is None else matchup(definitions, named, until=options.get("until")),
    )
