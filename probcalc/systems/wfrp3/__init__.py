"""Warhammer Fantasy Roleplay, 3rd edition. Each question imports only the rules that it needs."""

from collections.abc import Sequence

from probcalc.files.definitions import Definitions
from probcalc.results import Formula
from probcalc.systems.interface import Check, Request, Staged, Strike, Suspects
from probcalc.systems.sides import Member
from probcalc.systems.wfrp3 import dice, notation, schema
from probcalc.systems.wfrp3.check import check


class Wfrp3:
    name = "wfrp3"
    schema = schema.SCHEMA
    pool_columns: tuple[str, ...] = ("successes", "boons", "comets", "stars", "delay", "exertion")
    attack_columns: tuple[str, ...] = ("hit", "wounds", "criticals")
    scales: tuple[tuple[str, ...], ...] = (
        tuple(map(dice.stance_name, range(-10, 11))),
        tuple(dice.DIFFICULTIES),
    )

    def check(self, definitions: Definitions, request: Request) -> Check:
        return check(definitions, request)

    def formula(self, definitions: Definitions, request: Request) -> Formula:
        from probcalc.systems.wfrp3.formula import formula

        return formula(definitions, request)

    def strike(self, definitions: Definitions, attacker: str, target: str, action: str | None) -> Strike:
        from probcalc.systems.wfrp3.strike import FirstAttack

        return FirstAttack(definitions, attacker, target, action)

    def stage(self, definitions: Definitions, members: Sequence[Member], deaths: bool) -> Staged:
        from probcalc.systems.wfrp3.fight import stage

        return stage(definitions, members, deaths)

    def die_named(self, definitions: Definitions, word: str) -> str | None:
        found = notation.candidates(word, definitions.names("dice"))
        return found[0] if len(found) == 1 else None

    def suspects(self) -> Suspects:
        from probcalc.systems.wfrp3 import suspects

        return suspects

    def summary(self, definitions: Definitions, name: str) -> str:
        from probcalc.systems.wfrp3.combatant import combatant

        return combatant(definitions, name).summary


SYSTEM = Wfrp3()
