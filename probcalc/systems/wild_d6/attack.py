"""One attack: the pool, Defense, damage, criticals and complications."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple

from probcalc.model.steps import Certain
from probcalc.probability.distribution import Distribution, finite
from probcalc.probability.weights import Weights
from probcalc.results import Setting
from probcalc.systems.wild_d6 import roll
from probcalc.systems.wild_d6.abilities import Ability
from probcalc.systems.wild_d6.combatant import Combatant
from probcalc.systems.wild_d6.roll import Fails, Roll, roll_of
from probcalc.systems.wild_d6.schema import Rules
from probcalc.systems.wild_d6.status import SHAKEN, Status
from probcalc.systems.wild_d6.wild_die import EXPLODED, IMPLODED, Result

_COVER = 2
_DEFEND = 2
_HAMPERED = ("restrained", "blinded")


class Outcome(NamedTuple):
    hit: bool
    damage: int
    critical: bool
    complication: bool
    stray: int  # the successes of a complication, which an ally may take


def _soaked(damage: int, soak: int) -> int:
    return damage and max(1, damage - soak)


@dataclass(frozen=True)
class AttackRoll:
    dice: Roll
    need: int
    soak: int
    multiplier: int
    health: int  # damage past this changes nothing in a fight
    amount: int | None = None  # the damage of any hit, in place of its successes

    def resolve(self, result: Result) -> Outcome:
        successes, wild = result
        if successes < self.need:
            return Outcome(False, 0, False, wild == IMPLODED, successes if wild == IMPLODED else 0)
        damage = (successes if self.amount is None else self.amount) * (self.multiplier if wild == EXPLODED else 1)
        return Outcome(True, _soaked(damage, self.soak), wild == EXPLODED, False, 0)

    def capped(self, most: int) -> Weights[Outcome]:
        """Every outcome, with damage capped at `most`."""
        cap = max(self.need, -(-(most + self.soak) // self.multiplier))
        outcomes = self.dice.results(cap).map(self.resolve)
        return outcomes.map(lambda outcome: outcome._replace(damage=min(outcome.damage, most))).reduced()

    def damage(self) -> Distribution:
        """With no cap. A fixed amount does not grow with explosions, so it has no tail."""
        if self.amount is not None:
            return finite(self.dice.results(self.need).map(lambda result: self.resolve(result).damage), 0)
        return self.dice.distribution(lambda result: self.resolve(result).damage, self.need + self.soak)

    @cached_property
    def outcomes(self) -> Weights[Outcome]:
        return self.capped(self.health)

    def roll(self, random: Random) -> Outcome:
        return self.resolve(self.dice.roll(random))


_attack_roll, _certain = lru_cache(maxsize=1024)(AttackRoll), lru_cache(maxsize=1024)(Certain[Outcome])


def defense(rules: Rules, status: Status, round: int) -> int:
    who, sheet = status.combatant, status.combatant.sheet
    speed = 0 if status.surprised and rules.unaware and round == 1 else sheet.speed
    armoured = {
        "as-written": max(0, speed - who.armour) + who.armour,
        "additive": speed + who.armour,
        "soak": speed,
    }
    covered = sheet.cover == "partial" or who.shielded
    return armoured[rules.armour] + _COVER * covered + _DEFEND * status.defending + sheet.defence_bonus


def attack(
    rules: Rules, ability: Ability, own: Status, other: Status, round: int, flanks: bool = False
) -> AttackRoll | Certain[Outcome]:
    """The damage of one that heals is its healing."""
    sheet, target = own.combatant.sheet, other.combatant
    soak = target.armour if rules.armour == "soak" and not ability.heals else 0
    if ability.dice is None:
        return _certain(Outcome(True, _soaked(ability.amount or 0, soak), False, False, 0))
    if ability.heals:
        dice = roll_of(rules, ability.dice, disadvantage=own.has(round, *SHAKEN))
        return _attack_roll(dice, ability.need or 1, 0, 1, target.limit, ability.amount)
    melee, ranged = ability.kind == "melee", ability.kind == "ranged"
    pool = ability.dice - rules.prone_dice * (melee and own.has(round, "prone"))
    pool += rules.high_ground_dice * (ranged and sheet.high_ground)
    prone = other.has(round, "prone")
    advantage = own.helped or other.has(round, *_HAMPERED) or (melee and (prone or sheet.flanking or flanks))
    disadvantage = own.has(round, *_HAMPERED, *SHAKEN) or (ranged and prone)
    return _attack_roll(
        roll_of(rules, pool, advantage, disadvantage),
        ability.need or (1 if other.has(round, "stunned") else max(1, defense(rules, other, round))),
        soak,
        rules.critical_multiplier,
        target.limit,
        ability.amount,
    )


def failed_save(rules: Rules, ability: Ability, other: Status, round: int) -> Fails | None:
    if ability.save is None:
        return None
    dice = getattr(other.combatant.sheet, ability.save.roll)
    return Fails(roll_of(rules, dice, disadvantage=other.has(round, *SHAKEN)), ability.save.need)


def choices(rules: Rules, attackers: Iterable[Combatant]) -> dict[str, Setting]:
    """The settings that bear on these combatants' attacks."""
    more = ["armour", "complication"] + ["critical_multiplier"] * (rules.critical_multiplier != 2)
    for attacker in attackers:
        if "prone" in attacker.conditions:
            more.append("prone_dice")
        if attacker.sheet.high_ground:
            more.append("high_ground_dice")
    more += ["repair"] * ("jam" in dict(roll.complications(rules))) + ["flanking"] * (rules.flanking == "auto")
    return roll.choices(rules, *more)


def remarks(
    rules: Rules, attacker: Combatant, target: Combatant, round: int, ability: Ability | None = None
) -> Iterator[str]:
    """What a designer would want pointed out about this pairing: with that ability, or else its own attack."""
    if rules.armour == "as-written" and 0 < target.armour <= target.sheet.speed:
        yield (
            f"{target.name}'s {target.sheet.armour} armour adds nothing to its Defense: "
            "as written, armour helps only those whose speed is below it."
        )
    made = attack(rules, ability or attacker.attack, attacker.start, target.start, round)
    if (ability or attacker.can("attack")) and isinstance(made, AttackRoll) and made.need > made.dice.dice:
        who = f"{attacker.name} can hit {target.name} only by an explosion"
        verdict = who if rules.wild_die else f"{attacker.name} cannot hit {target.name}"
        yield f"{verdict}: it needs {made.need} successes from {made.dice.dice}d6."
