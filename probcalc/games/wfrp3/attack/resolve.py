"""From the symbols that a card rolls to what it does: stars, comets, lines, damage and tokens."""

import math
from collections.abc import Callable
from functools import cache, cached_property, partial
from itertools import product
from random import Random
from typing import NamedTuple, TypeVar

from probcalc import limits
from probcalc.dice.pool import Pool
from probcalc.errors import InputError, LimitError
from probcalc.games.wfrp3.attack.numbers import Card, Lines, Outcome, Payoff, Victim, both, together
from probcalc.games.wfrp3.dice import NET, SYMBOLS, net
from probcalc.games.wfrp3.rules import Rules
from probcalc.probability.numbers.weights import Weights
from probcalc.probability.series.products import Clamp, Point

T = TypeVar("T")

_CRITICAL = Payoff(criticals=1)


class Option(NamedTuple):
    """One way to spend a roll. The larger is the better for its user."""

    rank: tuple[int, ...]
    outcome: Outcome


def _for_the_gm(option: Option) -> tuple[tuple[int, ...], int]:
    """The GM takes the least. On a tie, it too takes the lines that are listed first."""
    return option.rank[:-2], -option.outcome.lines


def _suffering(outcome: Outcome, extra: Payoff, breaks: bool = False) -> Outcome:
    """With what befalls the user whatever anyone picks, which can therefore be added last."""
    return outcome._replace(
        self_wounds=outcome.self_wounds + extra.self_wounds,
        fatigue=outcome.fatigue + extra.fatigue,
        stress=outcome.stress + extra.stress,
        breaks=outcome.breaks or breaks,
        others=tuple([_suffering(other, extra, breaks) for other in outcome.others]),
    )


def purchases(lines: Lines) -> list[tuple[int, Payoff]]:
    """Every total of some of the lines, each at most once, with the least that it costs."""
    cheapest = {Payoff(): 0}
    for price, given in lines:
        for bought, cost in list(cheapest.items()):
            total = both(bought, given)
            cheapest[total] = min(cheapest.get(total, cost + price), cost + price)
        limits.enforce(len(cheapest), limits.CARD_PURCHASES, "ways to pick a card's lines", "use fewer lines")
    return sorted((cost, given) for given, cost in cheapest.items())


class Resolver:
    """One card against one target, or none. It remembers each choice, as many pools and rolls meet the same one."""

    def __init__(self, card: Card, victim: Victim | None, rules: Rules) -> None:
        self.card, self.victim, self.rules = card, victim, rules
        self.boons, self.banes = purchases(card.boons), purchases(card.banes)
        self.comets = purchases(card.comets)
        self.counted = max([0, *(most for *_, most in (*card.per_success, *card.counted))])  # successes
        self.resolve = cache(self._resolve)
        self._spend = cache(self._spend_boons)
        self._buy = cache(self._buy_lines)
        self._given = cache(self._given_by_stars)
        self.users = self._choices = 0

    def _resolve(self, successes: int, boons: int, comets: int, stars: int, exertion: int) -> Outcome:
        card = self.card
        if exertion:
            return _suffering(self.resolve(successes, boons, comets, stars, 0), card.exertion)
        fixed, spare = self._given(stars), max(0, stars - len(card.stars))
        outcome = self._spend_comets(successes if card.rolls else 1, boons - spare, comets, fixed).outcome
        if spare and any(card.miscast):
            outcome = _suffering(outcome, card.miscast)
        if 0 < card.breaks_on <= stars:
            return _suffering(outcome, Payoff(self_wounds=card.backfire), breaks=True)
        return outcome

    def _given_by_stars(self, stars: int) -> Payoff:
        return together([self.card.base, *(given for _, given in self.card.stars[:stars])])

    def _spend_comets(self, successes: int, boons: int, comets: int, fixed: Payoff) -> Option:
        if self.rules.comet == "success" or not comets:
            return self._lines(successes + comets, boons, fixed)
        if self.victim is None:
            for price, given in self.card.comets:
                if price <= comets:
                    comets, fixed = comets - price, both(fixed, given)
            return self._lines(successes + comets, boons, fixed)
        options = []
        for cost, bought in self.comets:
            given = both(fixed, bought)
            for rest in range(comets - cost, -1, -1):
                options += [self._lines(successes + n, boons + rest - n, given) for n in range(rest + 1)]
                given = both(given, _CRITICAL)
        self._count(len(options))
        return max(options)

    def _lines(self, successes: int, boons: int, given: Payoff) -> Option:
        reached = sum(successes >= needed for needed, _ in self.card.successes)
        boons = max(-self.banes[-1][0], min(boons, self.boons[-1][0]))
        return self._spend(reached, max(0, min(successes, self.counted)), boons, given)

    def _spend_boons(self, reached: int, successes: int, boons: int, given: Payoff) -> Option:
        """The user picks the boon lines that help it most, or the GM the bane lines that hurt it most."""
        options = [
            self._buy(reached, successes, given, bought)
            for cost, bought in (self.boons if boons > 0 else self.banes)
            if cost <= abs(boons)
        ]
        self._count(4 * len(options))
        return max(options) if boons > 0 else min(options, key=_for_the_gm)

    def _buy_lines(self, reached: int, successes: int, given: Payoff, bought: Payoff) -> Option:
        given = both(given, both(bought, self.card.successes[reached - 1][1]) if reached else bought)
        return (self._chosen if self.card.choices else self._option)(reached, successes, given)

    def _chosen(self, reached: int, successes: int, given: Payoff) -> Option:
        """The user makes the choices of its lines, knowing what the GM will make of the others."""
        choices = [choice for choice in self.card.choices if choice.line & given.lines]
        users, gms = ([own.options for own in choices if own.is_the_gms == which] for which in (False, True))
        self._count(4 * math.prod(len(own.options) for own in choices))
        options = [
            min(
                (self._option(reached, successes, together((given, *own, *gm))) for gm in product(*gms)),
                key=_for_the_gm,
            )
            for own in product(*users)
        ]
        best = max(options)
        others = tuple([option.outcome for option in options if option is not best])
        return Option(best.rank, best.outcome._replace(others=others))

    def _count(self, options: int) -> None:
        self._choices += options
        limits.enforce(self._choices, limits.CARD_CHOICES, "ways to spend a roll", "use fewer expertise dice or lines")

    def _option(self, reached: int, successes: int, given: Payoff) -> Option:
        card, victim, hit = self.card, self.victim, reached > 0
        wounds = criticals = severe = counted = 0
        blow: tuple[int, ...] = ()
        if hit and victim and not given.harmless:
            damage = given.damage
            damage += sum(each * min(successes, most) for line, each, most in card.per_success if line & given.lines)
            margin, blow = victim.margin(damage, given.pierce), (damage, given.pierce) * card.strikes
            if margin > 0:
                wounds, criticals = margin * (1 + given.hits), min(margin, given.criticals)
            elif self.rules.minimum_wound:
                wounds = max(1, given.criticals) + given.hits
            severe = criticals
            if victim.henchmen:
                wounds, criticals = wounds + criticals * self.rules.henchman_critical, 0
            wounds += criticals * self.rules.critical_wounds
        for line, most in card.counted:
            if not line or line & given.lines:
                counted = max(counted, min(successes, most))
        own = given.self_wounds, given.fatigue, given.stress, given.tokens + card.recharge * hit
        harm = (
            (criticals, wounds + given.worth) if self.rules.prefer == "criticals" else (wounds + given.worth, criticals)
        )
        rank = (*harm, given.effects, *(-number for number in own), reached, given.lines, successes)
        draws = given.draws if severe else 0
        return Option(rank, Outcome(hit, wounds, criticals, *own, given.lines, counted, severe, False, draws, blow))


class CardRoll:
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
        return self.played(self.pool.roll(random) if self.resolver.card.rolls else (0,) * len(SYMBOLS))

    def played(self, symbols: Point) -> tuple[Outcome, int]:
        return self._alone_if_need_be(partial(self._play, net(symbols)))

    def _alone_if_need_be(self, work: Callable[[], T]) -> T:
        """A shared resolver counts other rolls' choices too. At the limit, try again with one of this roll's own."""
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
            stars = max(card.breaks_on, len(card.stars) + max(any(card.miscast), max(0, boons) + banes))
        most_boons = resolver.boons[-1][0] + max(0, stars - len(card.stars))
        return [
            (-comets, max([1, resolver.counted, *(needed for needed, _ in card.successes)])),
            (-banes, most_boons),
            (0, comets),
            (0, stars),
            (0, 1),
            (0, 1),
        ]
