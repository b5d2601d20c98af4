"""Setting up one attack: the target's defences, and the pool."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from probcalc.files.definitions import Definitions
from probcalc.systems.wfrp3 import dice
from probcalc.systems.wfrp3.card import Card
from probcalc.systems.wfrp3.combatant import Combatant, Status
from probcalc.systems.wfrp3.resolve import AttackRoll, Victim, attack_roll
from probcalc.systems.wfrp3.schema import Rules


def declared(target: Combatant, status: Status, kind: str) -> tuple[int, ...]:
    """Which of its defences the target uses."""
    tokens = status.tokens[len(target.actions) :]
    ready = tuple(i for i, defence in enumerate(target.defences) if not tokens[i] and kind in defence.against)
    return ready if target.sheet.defend == "all" else ready[:1]


def spent(attacker: Combatant, status: Status) -> int:
    return min(attacker.sheet.spend, status.fortune_points)


def overstrain(card: Card, status: Status) -> int:
    return max(0, int(getattr(status, card.strain)) - card.rating)


def attack(
    definitions: Definitions,
    attacker: Combatant,
    status: Status,
    living: int,
    card: Card,
    target: Combatant,
    defences: Sequence[int],
) -> AttackRoll:
    sheet, rules = attacker.sheet, definitions.table("rules", Rules)
    pool = Counter(dice.stance_dice(card.rating, status.stance))
    pool["expertise"] = card.training
    pool["fortune"] = sheet.fortune_dice + spent(attacker, status) + living - 1
    pool["challenge"] = card.difficulty + card.challenge + sheet.challenge_dice
    if card.against:
        pool["challenge"] += dice.opposed(definitions, card.rating, getattr(target.sheet, card.against))
    pool["misfortune"] = card.misfortune + sheet.misfortune_dice + overstrain(card, status)
    pool[rules.defence_die] += target.defence
    for defence in (target.defences[i] for i in defences):
        pool["challenge"] += defence.challenge
        pool["misfortune"] += defence.misfortune
    victim = Victim(target.sheet.toughness, target.soak, target.sheet.henchmen is not None)
    return attack_roll(dice.pool(definitions, pool), card, victim, rules)


def choices(definitions: Definitions, attackers: Iterable[Combatant], targets: Sequence[Combatant]) -> dict[str, Any]:
    """The settings that bear on these combatants' attacks."""
    rules = definitions.table("rules", Rules)
    found: dict[str, Any] = {"comet": rules.comet, "prefer": rules.prefer, "fatigue": rules.fatigue}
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
