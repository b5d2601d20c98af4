"""Each member's combatant, with what it needs to know of the rest of its fight."""

from collections.abc import Sequence
from dataclasses import replace

from probcalc.files.definitions import Definitions
from probcalc.games.sides import Member
from probcalc.games.tactics import LineUp
from probcalc.games.wild_d6.fight.ground import offered
from probcalc.games.wild_d6.schema import Battle, Rules
from probcalc.games.wild_d6.sheet.combatant import Combatant, InFight, combatant
from probcalc.model.setup import FOES, HEROES, within


def combatants(definitions: Definitions, members: Sequence[Member]) -> list[Combatant]:
    battle = definitions.table("fight", Battle)
    kinds = {entry: combatant(definitions, entry) for entry in dict.fromkeys(member.entry for member in members)}
    party = [kinds[member.entry] for member in members]
    for member, who in zip(members, party, strict=True):
        if who.can("hold") and (member.side == FOES or battle.initiative != "roll"):
            key = "opening" if any(action.name == "hold" for action in who.opening) else "actions"
            place = definitions.place("combatants", member.entry) / key
            raise place.error('only a hero can "hold", and only with initiative = "roll"', "use another action")
    line_up = LineUp(members, party)
    return [replace(who, in_fight=_in_fight(definitions, line_up, party, number)) for number, who in enumerate(party)]


def _in_fight(definitions: Definitions, line_up: LineUp, party: Sequence[Combatant], number: int) -> InFight:
    battle = definitions.table("fight", Battle)
    in_fight = InFight(
        faces_ranks=line_up.faces_ranks(number),
        offered=offered(definitions, party[number], [party[enemy] for enemy in within(line_up.enemies(number))]),
        cover_need=battle.cover_need or 0,
        high_ground_need=battle.high_ground_need or 0,
        move_need=battle.move_need,
    )
    if battle.distance is None:
        return in_fight
    if line_up.members[number].side == HEROES:
        return in_fight._replace(rear=-battle.room, backward=-1)
    return in_fight._replace(rear=battle.distance + battle.room, backward=1)


def can_be_flanked(rules: Rules, line_up: LineUp, party: Sequence[Combatant], number: int) -> bool:
    enemies = (party[enemy] for enemy in within(line_up.enemies(number)))
    in_melee = [any(own.kind == "melee" for own in (enemy.attack, *enemy.abilities())) for enemy in enemies]
    return rules.flanking == "auto" and sum(in_melee) > 1
