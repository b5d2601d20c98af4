"""Setting up one attack: its pool, and the roll that resolves it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import structs

from probcalc.call import Call
from probcalc.files.definitions import Definitions
from probcalc.results import Setting
from probcalc.systems.wfrp3 import dice
from probcalc.systems.wfrp3.card import Card
from probcalc.systems.wfrp3.combatant import Combatant
from probcalc.systems.wfrp3.resolve import AttackRoll, Resolver, Victim
from probcalc.systems.wfrp3.schema import Rules


class Declared(NamedTuple):
    """All that the attacker brings to an attack."""

    attacker: Combatant
    action: int
    stance: int
    fortune_points: int  # spent on it
    misfortune: int  # dice, from strain
    living: int  # of a henchmen group

    @property
    def card(self) -> Card:
        return self.attacker.card(self.action, self.stance)


class Referee:
    """Makes attacks by one set of rules and dice, and remembers them, as a fight meets the same ones again."""

    def __init__(self, definitions: Definitions) -> None:
        self.definitions, self.rules = definitions, definitions.table("rules", Rules)
        self._attacks: dict[tuple[Declared, Combatant, tuple[int, ...]], AttackRoll] = {}
        self._rolls: dict[tuple[object, ...], AttackRoll] = {}
        self._resolvers: dict[tuple[Card, Victim], Resolver] = {}

    @staticmethod
    def of(definitions: Definitions, call: Call) -> "Referee":
        # Targeting is no rule of an attack. Layers are never changed, so they can be known by identity.
        rules = structs.replace(definitions.table("rules", Rules), target="")
        key = (Referee, rules, *map(id, definitions.sections["dice"].values()))
        return call.shared(key, lambda: Referee(definitions))

    def attack(self, declared: Declared, target: Combatant, defences: tuple[int, ...]) -> AttackRoll:
        found = self._attacks.get((declared, target, defences))
        if found is None:
            pool = dice.pool(self.definitions, self._dice(declared, target, defences))
            against = declared.card, Victim(target.sheet.toughness, target.soak, target.sheet.henchmen is not None)
            if against not in self._resolvers:
                self._resolvers[against] = Resolver(*against, self.rules)
            if (pool, against) not in self._rolls:
                self._rolls[pool, against] = AttackRoll(pool, self._resolvers[against])
            found = self._attacks[declared, target, defences] = self._rolls[pool, against]
        return found

    def _dice(self, declared: Declared, target: Combatant, defences: Sequence[int]) -> Counter[str]:
        sheet, card = declared.attacker.sheet, declared.card
        pool = Counter(dice.stance_dice(card.rating, declared.stance))
        pool["expertise"] = card.training
        pool["fortune"] = sheet.fortune_dice + declared.fortune_points + declared.living - 1
        pool["challenge"] = card.difficulty + card.challenge + sheet.challenge_dice
        if card.against:
            pool["challenge"] += dice.opposed(self.definitions, card.rating, getattr(target.sheet, card.against))
        pool["misfortune"] = card.misfortune + sheet.misfortune_dice + declared.misfortune
        pool["misfortune"] += target.sheet.skills.get(card.against_skill or "", 0)
        pool[self.rules.defence_die] += target.defence
        for defence in (target.defences[i] for i in defences):
            pool["challenge"] += defence.challenge
            pool["misfortune"] += defence.misfortune
        return pool


def choices(
    definitions: Definitions, attackers: Iterable[Combatant], targets: Sequence[Combatant]
) -> dict[str, Setting]:
    """The settings that bear on these combatants' attacks."""
    rules = definitions.table("rules", Rules)
    found: dict[str, Setting] = {"comet": rules.comet, "prefer": rules.prefer, "fatigue": rules.fatigue}
    if not rules.minimum_wound:
        found["minimum_wound"] = False
    for target in targets:
        if target.defence:
            found["defence_die"] = rules.defence_die
        if target.sheet.henchmen:
            found["henchman_critical"] = rules.henchman_critical
        if len(target.defences) > 1:
            found[f"combatants.{target.name}.defend"] = target.sheet.defend
    for attacker in attackers:
        if attacker.sheet.fortune_points:
            found[f"combatants.{attacker.name}.spend"] = attacker.sheet.spend
        for sides in attacker.actions:
            if any(card.against for card in sides.values()):
                found["opposed"] = rules.opposed
        if attacker.stance == 0 and any(
            _two_sided(definitions, name) for name in attacker.names[: len(attacker.actions)]
        ):
            found["neutral_side"] = "conservative"
    return found


def _two_sided(definitions: Definitions, name: str) -> bool:
    return not definitions.data("actions", name).keys().isdisjoint(("conservative", "reckless"))
