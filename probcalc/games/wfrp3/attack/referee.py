"""Setting up one check: its pool, and the roll that resolves it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from msgspec import structs

from probcalc.call import Call
from probcalc.files.definitions import Definitions
from probcalc.games.wfrp3 import dice
from probcalc.games.wfrp3.attack.card import Circumstances, card
from probcalc.games.wfrp3.attack.numbers import Card, Declared, Guard, Victim
from probcalc.games.wfrp3.attack.resolve import CardRoll, Resolver
from probcalc.games.wfrp3.attack.schema import Boost
from probcalc.games.wfrp3.effects.kinds import Total, rated
from probcalc.games.wfrp3.rules import Rules
from probcalc.games.wfrp3.sheet.combatant import Combatant
from probcalc.games.wfrp3.sheet.price import FREE, Price
from probcalc.games.wfrp3.sheet.schema import QUALITIES
from probcalc.games.wfrp3.sheet.stores import Stores
from probcalc.model.steps import Step
from probcalc.results.answer import Setting

# Rules that an answer mentions only where a file has changed them.
_SELDOM_CHANGED = ("minimum_wound", "critical_wounds", "basic_defences", "fortune_points", "strain_dice")


class Defending(NamedTuple):
    """All that its target brings."""

    target: Combatant
    defences: tuple[int, ...]
    modifiers: Total
    aggression: int = 0  # spent on misfortune dice

    def guard(self) -> Guard:
        found = Guard(self.target.soak, self.target.defence)
        for modifier in self.modifiers:
            found = modifier.on_guard(found)
        return found

    def victim(self, blast: bool = False) -> Victim:
        sheet, guard, used = self.target.sheet, self.guard(), [self.target.defences[i] for i in self.defences]
        soak = max(0, guard.soak) + sum(own.soak + (own.misfortune + own.challenge) * blast for own in used)
        return Victim(rated(sheet, "toughness", self.modifiers), soak, sheet.henchmen is not None, guard.damage_taken)

    def names(self) -> list[str]:
        return [*(self.target.defences[i].name for i in self.defences), *["a die of aggression"] * self.aggression]

    def spent(self, hit: bool) -> tuple[int, ...]:
        """The defences that take tokens, and are paid for."""
        return tuple([i for i in self.defences if hit or not self.target.defences[i].on_hit])

    def price(self, hit: bool = True) -> Price:
        found = Price(Stores(aggression=self.aggression)) if self.aggression else FREE
        for own in (self.target.defences[i].price for i in self.spent(hit)):
            found = found if own == FREE else found.plus(own, 1)
        return found


class Referee:
    """Makes checks by one set of rules and dice, and remembers them, as a fight meets the same ones again."""

    def __init__(self, definitions: Definitions) -> None:
        self.definitions, self.rules = definitions, definitions.table("rules", Rules)
        self.check, self.card = cache(self._check), cache(self._card)
        self._resolver, self._roll = cache(Resolver), cache(CardRoll)
        self.sequels: dict[Hashable, Step] = {}  # what follows a check, by all that decides it

    @staticmethod
    def of(definitions: Definitions, call: Call) -> "Referee":
        # Targeting is no rule of an attack. Layers are never changed, so they can be known by identity.
        rules = structs.replace(definitions.table("rules", Rules), target="")
        key = (Referee, rules, *map(id, definitions.sections["dice"].values()))
        return call.shared(key, lambda: Referee(definitions))

    def _card(self, who: Combatant, action: int, reckless: bool, now: Circumstances) -> Card:
        held = who.actions[action].sides[reckless]
        return card(held.card.name, held.side, who.sheet, held.weapon, self.rules, now)

    def _check(self, declared: Declared, defending: Defending | None) -> CardRoll:
        own = declared.card
        victim = defending.victim(own.blast) if defending and own.kind != "support" else None
        pool = dice.pool(self.definitions, +self._dice(declared, defending) if own.rolls else {})
        return self._roll(pool, self._resolver(declared.card, victim, self.rules))

    def _dice(self, declared: Declared, defending: Defending | None) -> Counter[str]:
        own = declared.card
        pool = Counter(dice.stance_dice(own.rating, declared.stance))
        pool["expertise"] = own.training + declared.expertise
        pool["fortune"] = declared.fortune
        pool["challenge"] = own.difficulty + own.challenge + declared.challenge
        pool["misfortune"] = own.misfortune + declared.misfortune
        if defending is None:
            return pool
        (target, defences, modifiers, aggression), guard = defending, defending.guard()
        if own.against:
            opposing = rated(target.sheet, own.against, modifiers)
            pool["challenge"] += dice.opposed(self.definitions, own.rating, opposing)
            pool["misfortune"] += target.sheet.skills.get(own.against_skill or "", 0)
        if own.meets_defence:
            pool[self.rules.defence_die] += max(0, guard.defence)
        if own.kind != "support":
            for die, number in guard.dice:
                pool[die] += number
            pool["misfortune"] += aggression
            for defence in (target.defences[i] for i in defences if not own.blast):
                pool.update(challenge=defence.challenge, misfortune=defence.misfortune)
        return pool


def attack_assumptions(
    definitions: Definitions, attackers: Iterable[Combatant], targets: Sequence[Combatant]
) -> dict[str, Setting]:
    """The settings that bear on these combatants' attacks."""
    rules = definitions.table("rules", Rules)
    found: dict[str, Setting] = {"comet": rules.comet, "prefer": rules.prefer, "fatigue": rules.fatigue}
    found["criticals"] = rules.criticals
    found |= {name: getattr(rules, name) for name in _SELDOM_CHANGED if getattr(rules, name) != getattr(Rules(), name)}
    for target in targets:
        if target.defence:
            found["defence_die"] = rules.defence_die
        if target.sheet.henchmen and rules.criticals == "count":
            found["henchman_critical"] = rules.henchman_critical
        if target.stores.aggression:
            found["aggression_defends"] = rules.aggression_defends
        if len(target.defences) > 1 or (target.defences and target.defend == "none"):
            own = target.sheet.defend is not None
            found[f"combatants.{target.name}.defend" if own else "defend"] = target.defend
    for attacker in attackers:
        if attacker.stores.fortune_points or attacker.stores.aggression or attacker.stores.cunning:
            found[f"combatants.{attacker.name}.spend"] = attacker.sheet.spend
        if any(getattr(held.weapon, quality) for held in attacker.all_held() for quality in QUALITIES):
            found["qualities"] = rules.qualities
        if rules.power and rules.fatigue and any(held.side.costs_power for held in attacker.all_held()):
            found["miscast"] = rules.miscast
        if _uses_magic(attacker):
            found["power"] = rules.power
            found |= {"channel": rules.channel, "quick_cast": rules.quick_cast is not False} if rules.power else {}
        if any(held.card.against for held in attacker.all_held()):
            found["opposed"] = rules.opposed
        if attacker.stance == 0 and any(_two_sided(definitions, action.name) for action in attacker.actions):
            found["neutral_side"] = "conservative"
    return found


def _uses_magic(who: Combatant) -> bool:
    costs = (cost for held in who.all_held() for cost in (held.side.keys.cost, (held.side.keys.boost or Boost()).cost))
    gains = (effect.adds_to(store) for effect in who.all_effects() for store in ("power", "favour"))
    return any(cost and (cost.power or cost.favour) for cost in costs) or any(gains)


def _two_sided(definitions: Definitions, name: str) -> bool:
    return not definitions.data("actions", name).keys().isdisjoint(("conservative", "reckless"))
