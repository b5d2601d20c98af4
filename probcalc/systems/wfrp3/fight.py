"""Setting up a fight: who takes part, their initiative, and what the answer should mention."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from probcalc.call import Call
from probcalc.dice.pool import Pool
from probcalc.errors import InputError
from probcalc.files.definitions import Definitions
from probcalc.model import initiative
from probcalc.model.setup import Fighter, FightSetup
from probcalc.model.steps import TARGET, Certain, Chance, Choose
from probcalc.probability.weights import Weights
from probcalc.results import Setting
from probcalc.systems import sides
from probcalc.systems.interface import PreparedFight
from probcalc.systems.wfrp3 import dice
from probcalc.systems.wfrp3.attack import Referee, choices
from probcalc.systems.wfrp3.combatant import Combatant, combatant
from probcalc.systems.wfrp3.lists import listed
from probcalc.systems.wfrp3.schema import Rules
from probcalc.systems.wfrp3.turn import ChooseStance


@dataclass(frozen=True)
class Initiative:
    """The successes on a combatant's agility."""

    pool: Pool

    @cached_property
    def outcomes(self) -> Weights[int]:
        if None in self.pool.span(dice.NET["successes"]):
            raise InputError(
                "the dice rolled for initiative explode, so their order has no exact odds", initiative.CURE
            )
        return self.pool.joint([dice.NET["successes"]], [(None, None)]).map(lambda point: point[0])

    def roll(self, random: Random) -> int:
        return dice.net(self.pool.roll(random))[0]


def prepare(definitions: Definitions, members: Sequence[sides.Member], deaths: bool, call: Call) -> PreparedFight:
    rules, first = definitions.table("rules", Rules), definitions.table("fight", sides.Sides).initiative
    kinds = {entry: combatant(definitions, entry) for entry in dict.fromkeys(member.entry for member in members)}
    for entry, who in kinds.items():
        kinds[entry] = sides.interned(replace(who, mortal=deaths and not who.npc), call)
    party = [kinds[member.entry] for member in members]
    targets = sides.targets(definitions, members, rules.target, [who.sheet.target for who in party])
    referee = Referee.of(definitions, call)
    begin = Choose(TARGET, ChooseStance(referee), if_nobody=ChooseStance(referee, has_target=False))

    def fighter(member: sides.Member, who: Combatant) -> Fighter:
        roll: Chance[int] = Certain(int(member.side == first))
        if first == "roll":
            agility = dice.stance_dice(who.sheet.agility, who.first_stance if who.npc else 0)
            roll = Initiative(dice.pool(definitions, agility))
        return Fighter(
            name=member.name,
            side=member.side,
            limit=who.limit,
            wounds=who.wounds,
            wound_bands=tuple(map(who.living, range(who.limit))) if who.sheet.henchmen else (),
            turns={"": begin},
            first_status=lambda _score, _surprised: who.start,
            initiative=roll,
            mortal=who.mortal,
        )

    fighters = tuple(map(fighter, members, party))
    setup = FightSetup(fighters=fighters, policy=listed, targeting=targets.targeting, sides_fill_slots=True)
    assumptions: dict[str, Setting] = {"initiative": first, **targets.assumptions}
    if len(party) > 2:
        assumptions["slots"] = "listed order"
    assumptions |= choices(definitions, party, party) | {"delay": rules.delay}
    if any(who.npc and not who.sheet.henchmen for who in party):
        assumptions["npc_falls"] = rules.npc_falls
    notes = [*targets.notes, *dict.fromkeys(remark for who in party for remark in _remarks(who))]
    if deaths and any(who.npc for who in party):
        notes.append("Only characters are checked for death. An NPC just falls.")
    return PreparedFight(setup, assumptions, tuple(notes))


def _remarks(who: Combatant) -> Iterator[str]:
    """What is allowed, but is more often a slip."""
    cards = [who.card(action, who.stance) for action in range(len(who.actions))]
    if who.wounds:
        yield f"{who.name} begins with {who.wounds} wounds, and falls at {who.limit}."
    if all(card.recharge > 1 for card in cards):
        yield f"All of {who.name}'s cards recharge, so it passes meanwhile. To avoid that, list a basic attack last."
    if len(cards) > 1 and not cards[0].recharge:
        yield f"{who.name} prefers {cards[0].name}, which has no recharge, so it seldom or never uses {cards[1].name}."
