"""Setting up a fight: what each combatant must know of the others, initiative, and what the answer should mention."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from msgspec import Struct, structs

from probcalc.games.genesys import assumptions
from probcalc.games.genesys.combatant import Combatant, InFight, Points
from probcalc.games.genesys.fight.status import Posture, Status, first_status
from probcalc.games.genesys.fight.turn import first_step, follow_sheet
from probcalc.games.genesys.pools import Pool
from probcalc.games.genesys.schema import MOST_DEFENCE, Battle
from probcalc.games.genesys.weapons import GAPS
from probcalc.plugin import (
    FOES,
    HEROES,
    Certain,
    Encounter,
    LineUp,
    Member,
    Point,
    PreparedFight,
    SymbolDice,
    Weights,
    limits,
    mask,
    within,
)

_PER_SUCCESS = 1000  # in a score for initiative: more than any advantages


def placed(battle: Battle, members: Sequence[Member], party: Sequence[Combatant]) -> list[Combatant]:
    """Each with its `in_fight`. What the fight has no use for is left at its default, and so costs no states."""
    line_up, gap = LineUp(members, party), GAPS.get(battle.range, 0)
    in_melee = mask(number for number, who in enumerate(party) if who.strikes) * (battle.range != "engaged")
    points = Points(battle.story_points.heroes, battle.story_points.foes)

    def in_fight(number: int) -> InFight:
        is_hero, side, enemies = members[number].side == HEROES, line_up.side(number), line_up.enemies(number)
        return InFight(
            is_hero=is_hero,
            gap=gap,
            all_engaged=battle.range == "engaged",
            has_seats=bool(in_melee),
            enemies=tuple(own.name * (enemies >> seat & 1) for seat, own in enumerate(members) if in_melee),
            melee_allies=in_melee & side,
            melee_enemies=in_melee & enemies,
            has_allies=side.bit_count() > 1,
            has_several_enemies=enemies.bit_count() > 1,
            enough=max(max(party[own].limit, party[own].strain_threshold + 1) for own in within(enemies)),
            enemies_bunched=enemies.bit_count() > 1 and battle.bunched in ("both", FOES if is_hero else HEROES),
            faces_ranks=line_up.faces_ranks(number),
            heroes=(side if is_hero else enemies) * any(points),
            story_points=points,
        )

    return [
        replace(who, rules=structs.replace(who.rules, target=""), in_fight=in_fight(number))
        for number, who in enumerate(party)
    ]


class _Initiative(Struct, frozen=True):
    dice: SymbolDice
    pool: Pool

    @staticmethod
    def _score(shown: Point) -> int:
        return shown[0] * _PER_SUCCESS + shown[1]

    @property
    def outcomes(self) -> Weights[int]:
        return self.dice.joint(self.pool, [(None, None)] * 4).map(self._score)

    def roll(self, random: Random) -> int:
        return self._score(self.dice.roll(self.pool, random))


def _initiative(battle: Battle, member: Member, who: Combatant) -> _Initiative:
    is_ready = battle.ready in ("both", member.side) or battle.surprised not in ("none", member.side)
    characteristic, skill = ("presence", "cool") if is_ready else ("willpower", "vigilance")
    return _Initiative(who.dice, who.pool(characteristic, skill, who.sheet.wounds))


def _check_dice(encounter: Encounter[Combatant], number: int) -> None:
    """A fight works out hundreds of pools, and the ways that each can fall grow fast with its dice."""
    who, enemies = (
        encounter.party[number],
        [encounter.party[own].sheet for own in within(encounter.line_up.enemies(number))],
    )
    against = max(min(MOST_DEFENCE, max(own.melee_defence, own.ranged_defence)) + own.adversary for own in enemies)
    place = encounter.definitions.place("combatants", encounter.members[number].entry)
    for arm in who.arms:
        dice = sum(who.pool(arm.characteristic, arm.skill)) + arm.stats.accurate + arm.stats.inaccurate + against
        what = "dice from its sheet and its target's in one attack of a fight"
        limits.enforce(dice, limits.SHEET_DICE, what, "lower its skill or qualities, or its enemies' adversary", place)


def _check_engagement(encounter: Encounter[Combatant], number: int) -> None:
    def posture(own: int) -> Posture:
        status: Status = encounter.situated(own, first_status(encounter.party[own]))
        return status.posture

    own = posture(number)
    if own.facing and (there := posture(own.facing - 1).place) != own.place:
        place = encounter.members[number].place(encounter.definitions) / "engaged"
        raise place.error(f"it is at place {own.place}, and that enemy is at {there}", "give them the same place")


def prepare(encounter: Encounter[Combatant]) -> PreparedFight:
    members, party, line_up = encounter.members, encounter.party, encounter.line_up
    battle = encounter.definitions.table("fight", Battle)

    if battle.surprised != "none" and battle.ready in ("both", battle.surprised):
        place = encounter.definitions.place("fight") / "ready"
        raise place.error(f"the {battle.surprised} cannot be both ready and surprised", "change one of the two")
    for number, member in enumerate(members):
        _check_dice(encounter, number)
        if member.state is not None:
            _check_engagement(encounter, number)
    fighters = [
        encounter.fighter(
            number,
            wounds=who.sheet.wounds,
            reads_wounds=bool(who.stimpacks) or (who.may_exert and not who.takes_strain),
            wound_bands=_bands(who),
            turns={"": first_step(who, mask(ally for ally in within(line_up.side(number)) if ally > number))},
            first_status=lambda score, surprised, who=who, number=number: first_status(who, number),
            initiative=_initiative(battle, members[number], who),
            surprise=Certain(False),
        )
        for number, who in enumerate(party)
    ]
    setup = encounter.setup(
        fighters,
        follow_sheet,
        sides_fill_slots=True,
        to_make_smaller='set rules.criticals = "count"' * (party[0].rules.criticals != "count"),
    )
    notes = [remark for who in party for remark in (*assumptions.remarks(who), *assumptions.remarks_on_tactics(who))]
    return encounter.prepared(setup, assumptions.of_fight(battle, party), notes)


def _bands(who: Combatant) -> tuple[int, ...]:
    """A group's wounds matter only as they cost it members."""
    if not who.sheet.minions:
        return ()
    share = who.wound_threshold
    return tuple(0 if wounds <= share else (wounds - 1) // share * share + 1 for wounds in range(who.limit))
