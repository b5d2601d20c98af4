"""Setting up a fight: initiative bands, surprise, cover and bulwark, and what the answer should mention."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from msgspec import structs

from probcalc.games import sides
from probcalc.games.encounter import Encounter
from probcalc.games.interface import PreparedFight
from probcalc.games.wild_d6.attack.resolve import attack_choices, remarks
from probcalc.games.wild_d6.dice.odds import Fails
from probcalc.games.wild_d6.fight.blow import FightFacts
from probcalc.games.wild_d6.fight.ground import ground_choices, ground_remarks
from probcalc.games.wild_d6.fight.party import can_be_flanked
from probcalc.games.wild_d6.fight.situation import facing
from probcalc.games.wild_d6.fight.status import SHAKEN, Rerolled, first_status
from probcalc.games.wild_d6.fight.turn import BOTTOM, TOP, first_step, follow_sheet
from probcalc.games.wild_d6.rules import changed, complications, roll_of, rules_of
from probcalc.games.wild_d6.schema import Battle, Rules, Sheet
from probcalc.games.wild_d6.sheet.abilities import usual_reach
from probcalc.games.wild_d6.sheet.combatant import Action, Combatant
from probcalc.model.setup import FOES, Fighter, FightSetup, mask, within
from probcalc.model.steps import Certain, Chance
from probcalc.probability.numbers.weights import Weights
from probcalc.results.answer import Setting

_BANDS = {TOP: 1, BOTTOM: -1}  # as initiative; the foes have 0


class HeroInitiative(NamedTuple):
    """A d6, whatever the other dice are, for the top of the round or the bottom."""

    top_on: int

    def _band(self, side: int) -> int:
        return _BANDS[TOP if side >= self.top_on else BOTTOM]

    @property
    def outcomes(self) -> Weights[int]:
        return Weights(Counter(map(self._band, range(6, 0, -1))), 6)

    def roll(self, random: Random) -> int:
        return self._band(int(random.random() * 6) + 1)


def prepare(encounter: Encounter[Combatant]) -> PreparedFight:
    definitions, members, party, line_up = encounter.definitions, encounter.members, encounter.party, encounter.line_up
    rules, battle = rules_of(definitions), definitions.table("fight", Battle)
    ambushers = [who for member, who in zip(members, party, strict=True) if member.side != battle.caught_out]
    need = max(who.sheet.stealth for who in ambushers) or rules.surprise_need
    ends = [int(last) for who in party for last in who.conditions.values() if last < math.inf]
    last_timed = max([int(battle.caught_out != "none"), *ends, *(len(who.opening) for who in party)])
    covers = [_covered_by(number, members, party) for number in range(len(party))]
    reacts = battle.distance is not None or any(who.triggered for who in party)
    flanked = [can_be_flanked(rules, line_up, party, number) for number in range(len(party))]
    seats = [number + 1 if own and battle.distance is None else 0 for number, own in enumerate(flanked)]
    states = [member.state for member in members if member.state is not None]
    fight = FightFacts(
        rules=structs.replace(rules, target="", flanking="auto" if any(flanked) else "given"),
        timed=last_timed > 0,
        has_distance=battle.distance is not None,
        inflicts=any(ability.condition for who in party for ability in who.abilities())
        or any(state.inflicted for state in states),
        readies=any(who.can("ready") for who in party) or any(state.readied for state in states),
        shelters=reacts and (any(covers) or any(who.in_fight.faces_ranks for who in party)),
    )
    # Healing that goes on to further patients passes over those with no damage.
    healers = [n for n, who in enumerate(party) if any(own.heals and own.targets > 1 for own in who.abilities())]

    def fighter(number: int, who: Combatant) -> Fighter:
        # A hero who may hold has a slot in both bands, and its status says which is live.
        holds, is_foe = who.can("hold"), members[number].side == FOES
        start = first_status(who)._replace(position=(battle.distance or 0) * is_foe, seat=seats[number])
        start = encounter.situated(number, start._replace(facing=facing(number, members, seats, definitions)))
        surprise: Chance[bool] = Certain(False)
        if encounter.is_ambushed(number):
            surprise = Fails(roll_of(rules, who.sheet.wit + who.sheet.notice, disadvantage=start.has(1, *SHAKEN)), need)
        return encounter.fighter(
            number,
            wounds=who.sheet.wounds,
            reads_wounds=any(line_up.side(healer) >> number & 1 for healer in healers),
            turns={band: first_step(fight, who, band) for band in (_BANDS if holds else [""])},
            first_status=lambda score, surprised: start._replace(
                top=holds and score == _BANDS[TOP], surprised=surprised
            ),
            initiative=Certain(0) if is_foe else HeroInitiative(rules.top_on),
            fixed_slots=_BANDS if holds else {},
            with_initiative=_rerolled if holds else None,
            surprise=surprise,
            covered_by=covers[number],
        )

    helps = any(tactic.action.name == "help" for who in party for tactic in who.tactics)
    fighters = [fighter(*each) for each in enumerate(party)]
    setup = encounter.setup(fighters, follow_sheet, last_timed_round=last_timed, counts_heads=helps or fight.shelters)
    assumptions: dict[str, Setting] = {}
    idle = []
    if changed(rules, "top_on") and battle.initiative == "roll":
        assumptions["top_on"] = rules.top_on
    elif changed(rules, "top_on"):
        idle.append('rules.top_on does nothing without initiative = "roll" under [fight].')
    assumptions |= (
        attack_choices(rules, party) | _turn_choices(rules, party, reacts) | ground_choices(rules, battle, party)
    )
    if battle.caught_out != "none":
        assumptions |= {"surprised": battle.caught_out, "surprise_need": need, "unaware": rules.unaware}
    if battle.distance is not None:
        assumptions["distance"] = battle.distance
        if any(who.sheet.keeps_away for who in party):
            assumptions["room"] = battle.room
    unused = [remark for who in party for remark in _unused(who, rules, fight.has_distance)]
    unused += ground_remarks(battle, party)
    return encounter.prepared(setup, assumptions, [*_remarks(rules, setup, party), *idle, *unused])


def _turn_choices(rules: Rules, party: Sequence[Combatant], reacts: bool) -> dict[str, Setting]:
    abilities = [ability for who in party for ability in who.abilities()]
    is_knocked_down = any(own.condition == "prone" for own in abilities)
    trips = "prone" in dict(complications(rules)) or any(who.mount for who in party)
    bears = {
        "flanking": len(party) > 2,
        "stand": any("prone" in who.conditions for who in party) or is_knocked_down,
        # One who trips is up again as its turn begins, so only its reactions suffer.
        "prone_dice": is_knocked_down or (trips and reacts),
        "minor_actions": any(own.minor for own in abilities),
    }
    return {name: getattr(rules, name) for name in bears if bears[name]}


def _rerolled(initiative: int) -> Rerolled:
    return Rerolled(initiative == _BANDS[TOP])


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


def _unused(who: Combatant, rules: Rules, apart: bool) -> Iterator[str]:
    sheet, actions = who.sheet, [tactic.action for tactic in who.tactics]
    own_list = sheet.actions != Sheet(health=1).actions
    if not any(action.name == "attack" or (action.ability and not action.ability.heals) for action in actions):
        yield f"{who.name} lists no attack for its own turn."
    for number, (action, condition) in enumerate(who.tactics if own_list else ()):
        if _always_possible(action, who, apart) and not condition:
            # A dash that does nothing has its own note, or is harmless.
            if later := next((other for other in actions[number + 1 :] if other.name != "dash"), None):
                does = f"use {action.title}" if action.ability else action.title
                yield f"{who.name} can always {does}, so it seldom or never uses {later.title}."
            break
    if not apart:
        idle = [key for key in ("mount", "range", "keeps_away") if getattr(sheet, key)]
        # A dash at the end of a list is only there in case it has a distance to close.
        wanted = [*who.opening, *(actions[:-1] if actions and actions[-1].name == "dash" else actions)]
        idle += [name for name in ("dash", "ready") if any(action.name == name for action in wanted)]
        idle += [f"range for {own.name}" for own in who.abilities() if own.reach not in (None, usual_reach(own.kind))]
        for name in idle:
            yield f"{who.name}'s {name} does nothing without a distance under [fight]."
    else:
        if who.attack.kind == "melee":
            shoots = any(own.kind != "melee" and not own.heals and not own.when for own in who.abilities())
            wasted = {"range": bool(sheet.range), "keeps_away": sheet.keeps_away and not shoots}
            for key in filter(wasted.get, wasted):
                yield f"{who.name}'s attack is melee, so its {key} does nothing."
        if sheet.mount and not who.can("mount"):
            yield f'{who.name} never mounts, as "mount" is in neither its opening nor its actions.'
    if sheet.repair and "jam" not in dict(complications(rules)):
        yield f'{who.name}\'s repair does nothing without rules.complication = "jam" or the like.'


def _always_possible(action: Action, who: Combatant, apart: bool) -> bool:
    """Whether it takes up every turn on which there is anyone to act on."""
    if action.name in ("attack", "use"):
        ability = action.ability or who.attack
        return not (action.counters or ability.minor or (apart and ability.reach))
    return action.name in ("defend", "pass", "heal", "hold") and not action.counters
