"""A fight: initiative bands, surprise, openings, complications and bulwark."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from probcalc import limits
from probcalc.combat.game import FOES, HEROES, Cast, Change, Fighter, Slot, Start, Turn
from probcalc.errors import InputError
from probcalc.files.definitions import Definitions
from probcalc.probability.weights import Weights
from probcalc.systems import sides
from probcalc.systems.interface import Staged
from probcalc.systems.wild_d6.attack import SHAKEN, Outcome, attack, choices, remarks
from probcalc.systems.wild_d6.combatant import Combatant, Status, combatant
from probcalc.systems.wild_d6.roll import Roll, roll_of
from probcalc.systems.wild_d6.schema import Ambush, Rules

TOP, BOTTOM = "top", "bottom"
_TOP_ON = 5


def stage(definitions: Definitions, members: Sequence[sides.Member], deaths: bool) -> Staged:
    if deaths:
        raise InputError("--deaths has no meaning in wild-d6, which has no rule for death", "leave it out")
    rules, setting = definitions.table("rules", Rules), definitions.table("fight", Ambush)
    party = [combatant(definitions, member.entry) for member in members]
    for member, who in zip(members, party, strict=True):
        if who.opens_with("hold") and (member.side == FOES or setting.initiative != "roll"):
            place = definitions.place("combatants", member.entry) / "opening"
            raise place.error('only a hero can "hold", and only with initiative = "roll"', "use another opening")
    targets = sides.targets(definitions, members, rules.target, [who.sheet.target for who in party])
    fighters = [
        Fighter(member.name, member.side, who.sheet.health, 0, target)
        for member, who, target in zip(members, party, targets.rules, strict=True)
    ]
    game = WildFight(rules, setting, party, fighters)
    assumptions: dict[str, Any] = {
        "initiative": setting.initiative,
        **targets.assumptions,
        **choices(rules, party),
    }
    if setting.surprised != "none":
        assumptions |= {
            "surprised": setting.surprised,
            "surprise_need": game.surprise_need,
            "unaware": rules.unaware,
        }
    return Staged(game, assumptions, tuple(dict.fromkeys([*targets.notes, *game.remarks()])))


class WildFight:
    def __init__(self, rules: Rules, setting: Ambush, party: Sequence[Combatant], fighters: Sequence[Fighter]) -> None:
        self.rules, self.setting, self.party, self.fighters = rules, setting, party, fighters
        self.heroes, self.foes = ([i for i, f in enumerate(fighters) if f.side == side] for side in (HEROES, FOES))
        self.rolling = self.heroes if setting.initiative == "roll" else []
        self.ambushed = [who for who, fighter in enumerate(fighters) if fighter.side == setting.surprised]
        stealth = max(c.sheet.stealth for who, c in enumerate(party) if who not in self.ambushed)
        self.surprise_need = stealth or rules.surprise_need
        ends = [int(last) for c in party for last in c.conditions.values() if last < math.inf]
        self.horizon = max([bool(self.ambushed), *ends, *(len(c.opening) for c in party)])

    def remarks(self) -> Iterator[str]:
        everyone = frozenset(range(len(self.party)))
        for side, enemies in ((self.heroes, self.foes), (self.foes, self.heroes)):
            walls = [self.fighters[who].name for who in side if self._bulwark(who)]
            if len(walls) > 1:
                yield f"{' and '.join(walls)} give each other full cover by bulwark: as written, they are unbeatable."
            for who in side:
                sheet, name = self.party[who].sheet, self.fighters[who].name
                if sheet.cover == "full":
                    yield f"{name} has full cover, so it cannot be targeted."
                    continue
                if sheet.bulwark and not self._bulwark(who):
                    yield f"{name}'s bulwark does nothing without the cover of a shield."
                if len(walls) < 2 or self.can_target(who, everyone):
                    for enemy in enemies:
                        yield from remarks(self.rules, self.party[enemy], self.party[who], self.horizon + 1)

    def _notice(self, who: int) -> Roll:
        own = self.party[who]
        return roll_of(self.rules, own.sheet.wit + own.sheet.notice, disadvantage=own.has(Status(), 1, *SHAKEN))

    def _start(self, top: set[int], surprised: set[int]) -> Start:
        holders = {who for who in self.heroes if self.party[who].opens_with("hold")}
        first = top if self.rolling else set(self.heroes) if self.setting.initiative == HEROES else set()
        # A hero who may hold has a slot in both bands, and its status says which is live.
        above = [Slot(who, TOP * (who in holders)) for who in self.heroes if who in first or who in holders]
        below = [Slot(who, BOTTOM * (who in holders)) for who in self.heroes if who not in first or who in holders]
        statuses = (Status(top=who in top & holders, surprised=who in surprised) for who in range(len(self.party)))
        return Start((*above, *map(Slot, self.foes), *below), tuple(statuses))

    def starts(self) -> Weights[Start]:
        cure = 'set initiative to "heroes" or "foes", or do without surprise'
        limits.enforce(2 ** (len(self.rolling) + len(self.ambushed)), limits.STARTS, "ways to begin", cure)
        need = self.surprise_need
        events = [(who, Fraction(7 - _TOP_ON, 6)) for who in self.rolling]
        events += [(who, self._notice(who).results(need).chance(lambda r: r.successes < need)) for who in self.ambushed]
        cases = []
        for happened in product((True, False), repeat=len(events)):
            chance = math.prod(
                (p if yes else 1 - p for (_, p), yes in zip(events, happened, strict=True)), start=Fraction(1)
            )
            top = {who for who, yes in zip(self.rolling, happened, strict=False) if yes}
            surprised = {who for who, yes in zip(self.ambushed, happened[len(self.rolling) :], strict=True) if yes}
            cases.append((self._start(top, surprised), chance))
        return Weights.of(cases)

    def roll_start(self, random: Random) -> Start:
        top = {who for who in self.rolling if int(random.random() * 6) + 1 >= _TOP_ON}
        surprised = {who for who in self.ambushed if self._notice(who).roll(random).successes < self.surprise_need}
        return self._start(top, surprised)

    def _allies(self, who: int, standing: frozenset[int]) -> list[int]:
        return [ally for ally in (self.heroes if who in self.heroes else self.foes) if ally != who and ally in standing]

    def _bulwark(self, who: int) -> bool:
        return self.party[who].sheet.bulwark and self.party[who].shielded

    def can_target(self, who: int, standing: frozenset[int]) -> bool:
        walled = self._bulwark(who) and any(self.party[ally].sheet.shield for ally in self._allies(who, standing))
        return self.party[who].sheet.cover != "full" and not walled

    def ally(self, who: int, standing: frozenset[int]) -> int | None:
        if self.rules.complication == "hit-ally" or self.party[who].opens_with("help"):
            return next(iter(self._allies(who, standing)), None)
        return None

    def tier(self, who: int, wounds: int) -> int:
        return 0

    def _action(self, slot: Slot, round: int, own: Status) -> tuple[str, int, Status]:
        """What it does in this slot, what that heals, and its status once its turn has begun."""
        actor = self.party[slot.who]
        if own.waiting:
            return "attack", 0, own._replace(waiting=False)
        if slot.band and slot.band != (TOP if own.top or own.moved else BOTTOM):
            # After an early turn at the top, `moved` stays set until its usual slot has gone by.
            return "pass", 0, own._replace(moved=False)
        lost = own.dropped or (own.surprised and round == 1) or actor.has(own, round, "stunned")
        unaware = own.surprised and round == 1 and self.rules.unaware
        own = own._replace(surprised=unaware, dropped=False, tripped=False, defending=False)
        if lost:
            return "pass", 0, own
        return *(actor.opening[round - 1] if round <= len(actor.opening) else ("attack", 0)), own

    def turn(self, cast: Cast, round: int, tier: int, statuses: Sequence[Status]) -> Turn:
        action, healed, own = self._action(cast.slot, round, statuses[0])
        others = list(statuses[1:])
        if action == "hold":
            own = own._replace(waiting=True, moved=False) if cast.slot.band == TOP else own._replace(moved=True)
        elif action == "defend":
            own = own._replace(defending=True)
        elif action == "stand":
            own = own._replace(stood=True)
        elif action == "help" and cast.ally is not None:
            others[-1] = others[-1]._replace(helped=True)
        if action not in ("attack", "stand") or cast.target is None:
            return Turn(None, lambda _: (Change(-healed, own), *(Change(0, other) for other in others)))
        made = attack(self.rules, self.party[cast.slot.who], own, self.party[cast.target], others[0], round)

        def apply(outcome: Outcome) -> tuple[Change, ...]:
            mishap = self.rules.complication if outcome.complication else "none"
            after = own._replace(helped=False, dropped=mishap == "drop", tripped=mishap == "prone")
            harm = (outcome.damage, outcome.stray if mishap == "hit-ally" else 0)
            return Change(0, after), *(Change(n, other) for n, other in zip(harm, others, strict=False))

        return Turn(made, apply)

    def describe(self, who: int, status: Status) -> list[str]:
        return [name for name, value in status._asdict().items() if value]
