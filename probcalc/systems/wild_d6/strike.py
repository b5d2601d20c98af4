"""`attack`: one attack, with the conditions of the first round."""

from collections.abc import Mapping
from operator import attrgetter
from random import Random

from probcalc.files.definitions import Definitions
from probcalc.probability.frozen import FrozenMap
from probcalc.probability.series import Point
from probcalc.probability.weights import Weights
from probcalc.results import Attack
from probcalc.systems.wild_d6.attack import Outcome, attack, choices, remarks
from probcalc.systems.wild_d6.combatant import Status, combatant
from probcalc.systems.wild_d6.schema import Rules


def _logged(outcome: Outcome) -> dict[str, int]:
    return {name: int(getattr(outcome, name)) for name in ("hit", "damage", "critical", "complication")}


class FirstAttack:
    def __init__(self, definitions: Definitions, attacker: str, target: str, action: str | None) -> None:
        self.rules = definitions.table("rules", Rules)
        self.attacker, self.target = combatant(definitions, attacker, action), combatant(definitions, target)
        if Status(self.attacker).has(1, "stunned"):
            place = definitions.place("combatants", attacker) / "conditions"
            raise place.error('it is "stunned", so it cannot attack', "remove that condition")
        if self.target.sheet.cover == "full":
            place = definitions.place("combatants", target) / "cover"
            raise place.error('it has "full" cover, so it cannot be targeted', 'use "partial" or "none"')
        self.attack = attack(self.rules, Status(self.attacker), Status(self.target), 1)

    def answer(self) -> Attack:
        made = self.attack
        outcomes = made.capped(1)
        return Attack(
            system="wild-d6",
            assumptions=FrozenMap(choices(self.rules, [self.attacker])),
            notes=tuple(remarks(self.rules, self.attacker, self.target, 1)),
            attacker=self.attacker.name,
            target=self.target.name,
            action=self.attacker.sheet.attack,
            pool=FrozenMap(made.dice.named),
            words=f"{made.dice.words}; it needs {made.need}",
            hit=outcomes.chance(attrgetter("hit")),
            critical=outcomes.chance(attrgetter("critical")),
            complication=outcomes.chance(attrgetter("complication")),
            damage=made.dice.distribution(lambda result: made.resolve(result).damage, made.need + made.soak),
        )

    def joint(self, most: int) -> Weights[Point]:
        return self.attack.capped(most).map(lambda outcome: tuple(_logged(outcome).values()))

    def roll(self, random: Random) -> Mapping[str, int]:
        return _logged(self.attack.roll(random))
