"""Setting up a fight: initiative bands, surprise, cover and bulwark, and what the answer should mention."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from msgspec import structs

from probcalc.call import Call
from probcalc.errors import InputError
from probcalc.files.definitions import Definitions
from probcalc.model.setup import FOES, HEROES, Fighter, FightSetup, mask, within
from probcalc.model.steps import TARGET, Certain, Chance, Choose
from probcalc.probability.weights import Weights
from probcalc.results import Setting
from probcalc.systems import sides
from probcalc.systems.interface import PreparedFight
from probcalc.systems.wild_d6.attack import SHAKEN, choices, remarks
from probcalc.systems.wild_d6.combatant import Combatant, Status, combatant
from probcalc.systems.wild_d6.roll import Roll, roll_of
from probcalc.systems.wild_d6.schema import Ambush, Rules
from probcalc.systems.wild_d6.turn import BOTTOM, TOP, Begin, Terms, listed

_TOP_ON = 5
_BANDS = {TOP: 1, BOTTOM: -1}  # as initiative; the foes have 0


class HeroInitiative:
    """A d6, for the top of the round or the bottom."""

    outcomes = Weights({_BANDS[TOP]: 7 - _TOP_ON, _BANDS[BOTTOM]: _TOP_ON - 1}, 6)

    def roll(self, random: Random) -> int:
        return _BANDS[TOP if int(random.random() * 6) + 1 >= _TOP_ON else BOTTOM]


@dataclass(frozen=True)
class Surprise:
    """Whether a roll to notice an ambush fails."""

    dice: Roll
    need: int

    @cached_property
    def outcomes(self) -> Weights[bool]:
        return self.dice.results(self.need).map(lambda result: result.successes < self.need).reduced()

    def roll(self, random: Random) -> bool:
        return self.dice.roll(random).successes < self.need


def prepare(definitions: Definitions, members: Sequence[sides.Member], deaths: bool, call: Call) -> PreparedFight:
    if deaths:
        raise InputError("--deaths has no meaning in wild-d6, which has no rule for death", "leave it out")
    rules, setting = definitions.table("rules", Rules), definitions.table("fight", Ambush)
    party = [sides.interned(combatant(definitions, member.entry), call) for member in members]
    for member, who in zip(members, party, strict=True):
        if who.opens_with("hold") and (member.side == FOES or setting.initiative != "roll"):
            place = definitions.place("combatants", member.entry) / "opening"
            raise place.error('only a hero can "hold", and only with initiative = "roll"', "use another opening")
    targets = sides.targets(definitions, members, rules.target, [who.sheet.target for who in party])
    ambushers = [who for member, who in zip(members, party, strict=True) if member.side != setting.surprised]
    need = max(who.sheet.stealth for who in ambushers) or rules.surprise_need
    ends = [int(last) for who in party for last in who.conditions.values() if last < math.inf]
    last_timed = max([int(setting.surprised != "none"), *ends, *(len(who.opening) for who in party)])
    terms = Terms(structs.replace(rules, target=""), timed=last_timed > 0)

    def fighter(number: int) -> Fighter:
        member, who = members[number], party[number]
        # A hero who may hold has a slot in both bands, and its status says which is live.
        holds = who.opens_with("hold")
        begins = {band: Begin(terms, band) for band in (_BANDS if holds else [""])}
        surprise: Chance[bool] = Certain(False)
        if member.side == setting.surprised:
            shaken = Status(who).has(1, *SHAKEN)
            surprise = Surprise(roll_of(rules, who.sheet.wit + who.sheet.notice, disadvantage=shaken), need)
        return Fighter(
            name=member.name,
            side=member.side,
            limit=who.sheet.health,
            turns={band: Choose(TARGET, begin, if_nobody=begin) for band, begin in begins.items()},
            first_status=lambda score, surprised: Status(who, top=holds and score == _BANDS[TOP], surprised=surprised),
            initiative=_initiative(member.side, setting.initiative),
            fixed_slots=_BANDS if holds else {},
            surprise=surprise,
            covered_by=_covered_by(number, members, party),
        )

    fighters = tuple(map(fighter, range(len(party))))
    setup = FightSetup(fighters=fighters, policy=listed, targeting=targets.targeting, last_timed_round=last_timed)
    assumptions: dict[str, Setting] = {"initiative": setting.initiative, **targets.assumptions, **choices(rules, party)}
    if setting.surprised != "none":
        assumptions |= {"surprised": setting.surprised, "surprise_need": need, "unaware": rules.unaware}
    return PreparedFight(setup, assumptions, tuple(dict.fromkeys([*targets.notes, *_remarks(rules, setup, party)])))


def _initiative(side: str, first: str) -> Chance[int]:
    if side == FOES:
        return Certain(0)
    return HeroInitiative() if first == "roll" else Certain(_BANDS[TOP if first == HEROES else BOTTOM])


def _covered_by(who: int, members: Sequence[sides.Member], party: Sequence[Combatant]) -> int:
    """Full cover lasts as long as its owner does. A bulwark's lasts while an ally with a shield stands."""
    if party[who].sheet.cover == "full":
        return 1 << who
    allies = (other for other, member in enumerate(members) if other != who and member.side == members[who].side)
    return mask(ally for ally in allies if party[ally].sheet.shield) if party[who].bulwark else 0


def _remarks(rules: Rules, setup: FightSetup, party: Sequence[Combatant]) -> Iterator[str]:
    for side in (setup.heroes, setup.foes):
        walls = [setup.fighters[who].name for who in within(side) if party[who].bulwark]
        if len(walls) > 1:
            yield f"{' and '.join(walls)} give each other full cover by bulwark: as written, they are unbeatable."
        for who in within(side):
            own, name = party[who], setup.fighters[who].name
            if own.sheet.cover == "full":
                yield f"{name} has full cover, so it cannot be targeted."
                continue
            if own.sheet.bulwark and not own.bulwark:
                yield f"{name}'s bulwark does nothing without the cover of a shield."
            if len(walls) < 2 or not own.bulwark:
                for enemy in dict.fromkeys(party[enemy] for enemy in within(setup.enemies(who))):
                    yield from remarks(rules, enemy, own, setup.steady_round)
