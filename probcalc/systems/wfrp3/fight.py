"""A turn of a fight: stance, the choice of card, recharge, delay, fatigue and death."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from probcalc.combat.game import FOES, HEROES, Cast, Change, Fighter, Start, Turn
from probcalc.files.definitions import Definitions
from probcalc.probability.weights import Weights
from probcalc.systems import sides
from probcalc.systems.interface import Staged
from probcalc.systems.wfrp3 import dice, initiative
from probcalc.systems.wfrp3.attack import attack, choices, declared, overstrain, spent
from probcalc.systems.wfrp3.combatant import Combatant, Status, combatant, step
from probcalc.systems.wfrp3.resolve import AttackRoll, Outcome
from probcalc.systems.wfrp3.schema import Rules

_DELAY_TOKENS = 2


def stage(definitions: Definitions, members: Sequence[sides.Member], deaths: bool) -> Staged:
    rules = definitions.table("rules", Rules)
    party = [combatant(definitions, member.entry) for member in members]
    targets = sides.targets(definitions, members, rules.target, [c.sheet.target for c in party])
    fighters = [
        Fighter(member.name, member.side, c.limit, c.wounds, target, deaths and not c.npc)
        for member, c, target in zip(members, party, targets.rules, strict=True)
    ]
    game = Wfrp3Fight(definitions, party, fighters, deaths)
    assumptions: dict[str, Any] = {"initiative": game.initiative, **targets.assumptions}
    if len(party) > 2:
        assumptions["slots"] = "listed order"
    assumptions |= choices(definitions, party, party) | {"delay": rules.delay}
    if any(c.npc and not c.sheet.henchmen for c in party):
        assumptions["npc_falls"] = rules.npc_falls
    notes = [*targets.notes, *dict.fromkeys(remark for c in party for remark in _remarks(c))]
    if deaths and any(c.npc for c in party):
        notes.append("Only characters are checked for death. An NPC just falls.")
    return Staged(game, assumptions, tuple(notes))


def _remarks(who: Combatant) -> Iterator[str]:
    """What is allowed, but is more often a slip."""
    cards = [who.card(action, who.stance) for action in range(len(who.actions))]
    if who.wounds:
        yield f"{who.name} begins with {who.wounds} wounds, and falls at {who.limit}."
    if all(card.recharge > 1 for card in cards):
        yield f"All of {who.name}'s cards recharge, so it passes meanwhile. To avoid that, list a basic attack last."
    if len(cards) > 1 and not cards[0].recharge:
        yield f"{who.name} prefers {cards[0].name}, which has no recharge, so it seldom or never uses {cards[1].name}."


class Wfrp3Fight:
    horizon = 0

    def __init__(
        self, definitions: Definitions, party: Sequence[Combatant], fighters: Sequence[Fighter], deaths: bool
    ) -> None:
        self.definitions, self.party, self.fighters, self.deaths = definitions, party, fighters, deaths
        self.rules = definitions.table("rules", Rules)
        self.initiative = definitions.table("fight", sides.Sides).initiative
        self.heroes = sum(fighter.side == HEROES for fighter in fighters)
        self.agility = [
            dice.pool(definitions, dice.stance_dice(c.sheet.agility, c.start.stance if c.npc else 0)) for c in party
        ]
        self._rolls: dict[tuple[object, ...], AttackRoll] = {}

    def _start(self, pattern: initiative.Pattern) -> Start:
        return Start(initiative.order(pattern, self.heroes), tuple(c.start for c in self.party))

    def _one_side_first(self) -> Start:
        foes = [fighter.side == FOES for fighter in self.fighters]
        return self._start(tuple(sorted(foes, reverse=self.initiative == FOES)))

    def starts(self) -> Weights[Start]:
        if self.initiative != "roll":
            return Weights.certain(self._one_side_first())
        return initiative.patterns(self.agility, self.heroes).map(self._start)

    def roll_start(self, random: Random) -> Start:
        if self.initiative != "roll":
            return self._one_side_first()
        return self._start(initiative.roll(self.agility, self.heroes, random))

    def can_target(self, who: int, standing: frozenset[int]) -> bool:
        return True

    def ally(self, who: int, standing: frozenset[int]) -> int | None:
        return None

    def tier(self, who: int, wounds: int) -> int:
        return self.party[who].living(wounds)

    def turn(self, cast: Cast, round: int, tier: int, statuses: Sequence[Status]) -> Turn:
        attacker, target = (self.party[who] for who in cast.members)
        own, other = statuses
        own = own._replace(stance=step(own.stance, attacker.stance))
        if 0 not in own.tokens[: len(attacker.actions)]:
            return Turn(None, lambda _: (Change(0, own._replace(tokens=_recharged(own.tokens))), Change(0, other)))
        action = own.tokens.index(0)
        card = attacker.card(action, own.stance)
        defences = declared(target, other, card.kind)
        points = spent(attacker, own)
        key = (cast, tier, action, own.stance, points, overstrain(card, own), defences)
        if key not in self._rolls:
            self._rolls[key] = attack(self.definitions, attacker, own, tier, card, target, defences)
        delayed = self._delayed(attacker, own, action)
        defended = list(other.tokens)
        for i in defences:
            defended[len(target.actions) + i] = target.defences[i].recharge
        other = other._replace(tokens=tuple(defended))

        def apply(roll: tuple[Outcome, int]) -> tuple[Change, ...]:
            outcome, delay = roll
            tokens = list(own.tokens)
            tokens[action] = max(0, outcome.tokens)
            if delay and delayed is not None:
                tokens[delayed] += _DELAY_TOKENS
            after = Status(
                stance=own.stance,
                fatigue=max(0, own.fatigue + outcome.fatigue),
                stress=max(0, own.stress + outcome.stress),
                fortune_points=own.fortune_points - points,
                tokens=_recharged(tokens),
                criticals=own.criticals,
            )
            return (
                self._hurt(attacker, after, outcome.self_wounds, 0),
                self._hurt(target, other, outcome.wounds, outcome.criticals),
            )

        return Turn(self._rolls[key], apply)

    def _delayed(self, attacker: Combatant, status: Status, action: int) -> int | None:
        """The card that a delay would put its tokens on."""
        if self.rules.delay != "best":
            return action if self.rules.delay == "used" else None
        last = len(attacker.actions) - 1
        return next((i for i, tokens in enumerate(status.tokens) if not tokens and i != last), None)

    def _hurt(self, who: Combatant, status: Status, wounds: int, criticals: int) -> Change:
        fatal = False
        if self.deaths and not who.npc:
            # Falling turns one more wound critical, so `toughness` criticals are already enough.
            status = status._replace(criticals=min(status.criticals + criticals, who.sheet.toughness))
            fatal = status.criticals == who.sheet.toughness
        return Change(wounds, status, who.collapses(status), fatal)

    def describe(self, who: int, status: Status) -> list[str]:
        own = self.party[who]
        counts = {key: getattr(status, key) for key in ("fatigue", "stress", "fortune_points", "criticals")}
        counts |= {f"tokens on {name}": tokens for name, tokens in zip(own.names, status.tokens, strict=True)}
        stance = [f"stance {dice.stance_name(status.stance)}"] if status.stance != own.stance else []
        return stance + [f"{key.replace('_', ' ')} {number}" for key, number in counts.items() if number]


def _recharged(tokens: Sequence[int]) -> tuple[int, ...]:
    return tuple([number and number - 1 for number in tokens])
