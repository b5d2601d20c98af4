"""A d6 success pool with a Wild Die. Each question imports only the rules that it needs."""

from collections.abc import Sequence

from probcalc.files.definitions import Definitions
from probcalc.files.text import slug
from probcalc.results import Formula
from probcalc.systems.interface import Check, Request, Staged, Strike, Suspects
from probcalc.systems.sides import Member
from probcalc.systems.wild_d6 import schema
from probcalc.systems.wild_d6.check import check


class WildD6:
    name = "wild-d6"
    schema = schema.SCHEMA
    pool_columns: tuple[str, ...] = ("successes", "exploded", "imploded")
    attack_columns: tuple[str, ...] = ("hit", "damage", "critical", "complication")
    scales: tuple[tuple[str, ...], ...] = (("none", "light", "medium", "heavy"),)

    def check(self, definitions: Definitions, request: Request) -> Check:
        return check(definitions, request)

    def formula(self, definitions: Definitions, request: Request) -> Formula:
        from probcalc.systems.wild_d6.formula import formula

        return formula(definitions, request)

    def strike(self, definitions: Definitions, attacker: str, target: str, action: str | None) -> Strike:
        from probcalc.systems.wild_d6.strike import FirstAttack

        return FirstAttack(definitions, attacker, target, action)

    def stage(self, definitions: Definitions, members: Sequence[Member], deaths: bool) -> Staged:
        from probcalc.systems.wild_d6.fight import stage

        return stage(definitions, members, deaths)

    def die_named(self, definitions: Definitions, word: str) -> str | None:
        return "dice" if slug(word) in ("dice", "d", "d6") else None

    def suspects(self) -> Suspects:
        from probcalc.systems.wild_d6 import suspects

        return suspects

    def summary(self, definitions: Definitions, name: str) -> str:
        from probcalc.systems.wild_d6.combatant import combatant

        return combatant(definitions, name).summary


SYSTEM = WildD6()
