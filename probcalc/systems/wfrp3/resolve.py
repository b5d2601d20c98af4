"""From the symbols that an attack rolls to what it does: stars, comets, lines, damage and tokens."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from random import Random
from typing import NamedTuple, TypeVar

from probcalc import limits
from probcalc.dice.pool import Pool
from probcalc.errors import InputError, LimitError
from probcalc.probability.series import Clamp, Point
from probcalc.probability.weights import Weights
from probcalc.systems.wfrp3.card import Card, Effect, Lines, together
from probcalc.systems.wfrp3.dice import NET, net
from probcalc.systems.wfrp3.schema import Rules

T = TypeVar("T")


class Victim(NamedTuple):
    """All that resolving an attack needs to know of its target."""

    toughness: int
    soak: int
    henchmen: bool


class Outcome(NamedTuple):
    """The last four are changes to the attacker, before any floor at zero."""

    hit: bool
    wounds: int
    criticals: int
    self_wounds: int
    fatigue: int
    stress: int
    tokens: int


def purchases(lines: Lines) -> list[tuple[int, Effect]]:
    """Every total effect of some of the lines, each at most once, with the least that it costs."""
    cheapest = {Effect(): 0}
    for price, effect in lines:
        for bought, cost in list(cheapest.items()):
            both = together((bought, effect))
            cheapest[both] = min(cheapest.get(both, cost + price), cost + price)
        limits.enforce(len(cheapest), limits.CARD_CHOICES // 400, "ways to pick a card's lines", "use fewer lines")
    return sorted((cost, effect) for effect, cost in cheapest.items())


class Resolver:
    """One card against one target. It remembers each choice, as many pools and rolls meet the same one."""

    def __init__(self, card: Card, victim: Victim, rules: Rules) -> None:
        self.card, self.victim, self.rules = card, victim, rules
        self.boons, self.banes = purchases(card.boons), purchases(card.banes)
        self.comets = purchases(card.comets)
        self.resolve = cache(self._resolve)
        self._spend = cache(self._spend_boons)
        self.users = self._choices = 0

    def _resolve(self, successes: int, boons: int, comets: int, stars: int, exertion: int) -> Outcome:
        card = self.card
        if exertion:
            # It is the same whatever anyone picks, so it can be added last.
            plain, extra = self.resolve(successes, boons, comets, stars, 0), card.exertion
            return plain._replace(
                self_wounds=plain.self_wounds + extra.self_wounds,
                fatigue=plain.fatigue + extra.fatigue,
                stress=plain.stress + extra.stress,
            )
        fixed = [card.base, *(effect for _, effect in card.stars[:stars])]
        boons -= max(0, stars - len(card.stars))
        if self.rules.comet == "success" or not comets:
            return self._lines(successes + comets, boons, together(fixed))
        options = []
        for cost, bought in self.comets:
            for criticals in range(comets - cost + 1):
                effect = together([*fixed, bought, Effect(criticals=criticals)])
                rest = comets - cost - criticals
                options += [self._lines(successes + n, boons + rest - n, effect) for n in range(rest + 1)]
        self._count(len(options))
        return max(options, key=self._rank)

    def _lines(self, successes: int, boons: int, effect: Effect) -> Outcome:
        line = None
        for needed, reached in self.card.successes:
            if successes >= needed:
                line = reached
        return self._spend(line, max(-self.banes[-1][0], min(boons, self.boons[-1][0])), effect)

    def _spend_boons(self, line: Effect | None, boons: int, effect: Effect) -> Outcome:
        """The attacker picks the boon lines that help it most, or the GM the bane lines that hurt it most."""
        pick, offers = (max, self.boons) if boons > 0 else (min, self.banes)
        options = [
            self._outcome(line is not None, together((effect, line or Effect(), bought)))
            for cost, bought in offers
            if cost <= abs(boons)
        ]
        self._count(4 * len(options))
        return pick(options, key=self._rank)

    def _count(self, options: int) -> None:
        self._choices += options
        limits.enforce(self._choices, limits.CARD_CHOICES, "ways to spend a roll", "use fewer expertise dice or lines")

    def _outcome(self, hit: bool, effect: Effect) -> Outcome:
        wounds = criticals = 0
        if hit:
            margin = effect.damage - self.victim.toughness - max(0, self.victim.soak - effect.pierce)
            if margin > 0:
                wounds, criticals = margin, min(margin, effect.criticals)
            elif self.rules.minimum_wound:
                wounds = max(1, effect.criticals)
            if self.victim.henchmen:
                wounds, criticals = wounds + criticals * self.rules.henchman_critical, 0
        tokens = effect.tokens + (self.card.recharge if hit else 0)
        return Outcome(hit, wounds, criticals, effect.self_wounds, effect.fatigue, effect.stress, tokens)

    def _rank(self, outcome: Outcome) -> tuple[int, ...]:
        hit, wounds, criticals, self_wounds, fatigue, stress, tokens = outcome
        harm = (criticals, wounds) if self.rules.prefer == "criticals" else (wounds, criticals)
        return *harm, -self_wounds, -fatigue, -stress, -tokens, hit


class AttackRoll:
    """A pool and its card. An outcome is an `Outcome` and whether a delay showed."""

    def __init__(self, pool: Pool, resolver: Resolver) -> None:
        self.pool, self.resolver = pool, resolver
        resolver.users += 1

    def _play(self, roll: Point) -> tuple[Outcome, int]:
        successes, boons, comets, stars, delay, exertion = roll
        return self.resolver.resolve(successes, boons, comets, stars, exertion), delay

    @cached_property
    def outcomes(self) -> Weights[tuple[Outcome, int]]:
        rolls = self.pool.joint(list(NET.values()), self._clamps())
        return self._alone_if_need_be(lambda: rolls.map(self._play).reduced())

    def roll(self, random: Random) -> tuple[Outcome, int]:
        rolled = net(self.pool.roll(random))
        return self._alone_if_need_be(partial(self._play, rolled))

    def _alone_if_need_be(self, work: Callable[[], T]) -> T:
        """A shared resolver has counted other rolls' choices too, and only this one's may refuse it."""
        try:
            return work()
        except LimitError:
            if self.resolver.users == 1:
                raise
            self.resolver = Resolver(self.resolver.card, self.resolver.victim, self.resolver.rules)
            self.resolver.users = 1
            return work()

    def _clamps(self) -> list[Clamp]:
        """Past these, more of a symbol changes nothing."""
        resolver, card = self.resolver, self.resolver.card
        comets, stars, boons = (self.pool.span(NET[name])[1] for name in ("comets", "stars", "boons"))
        if comets is None:
            raise InputError(
                "a die can roll comets without limit, and each could be a wound", 'take "again" off its comet faces'
            )
        banes = resolver.banes[-1][0] + comets
        if stars is None:
            if boons is None:
                raise InputError("boons and stars both explode, so neither has a limit", 'take "again" off one')
            stars = len(card.stars) + max(0, boons) + banes
        most_boons = resolver.boons[-1][0] + max(0, stars - len(card.stars))
        return [
            (-comets, card.successes[-1][0]),
            (-banes, most_boons),
            (0, comets),
            (0, stars),
            (0, 1),
            (0, 1),
        ]
