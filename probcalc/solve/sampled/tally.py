"""Count what happened in sampled fights, and turn the counts into estimates.

A fight that is still going when the simulation stops might yet end any way, so it widens every interval that it
could change. In a value, it counts half for each side.

With a wager, each side's chance has its luck taken out. All other values must agree with those two, so they weigh the
fights that each side won to match. Their intervals still come from the plain counts.
"""

import copy
import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from probcalc.model.common import DIES, FATES, FLEES
from probcalc.model.setup import DECIDED, ENDINGS, ENDLESS, FOES, HEROES, FightSetup
from probcalc.probability.arrays import Floats, Ints
from probcalc.probability.distributions.distribution import Distribution, Tail
from probcalc.probability.frozen import FrozenMap
from probcalc.probability.numbers import intervals
from probcalc.probability.numbers.kinds import Estimate, Estimated, Number
from probcalc.solve.figures import ESTIMATED, Fate, Figures
from probcalc.solve.sampled.fights import RESULTS, Fights

if TYPE_CHECKING:
    from probcalc.solve.sampled.control.wager import Wager


def _chance(estimate: Estimate) -> Estimated:
    return Estimated.within(estimate, 0.0, 1.0)


def moments(counts: Ints) -> tuple[float, float]:
    """The mean and variance of the whole numbers from 0, given how often each came."""
    values = np.arange(len(counts))
    mean = float(np.average(values, weights=counts))
    return mean, float(np.average((values - mean) ** 2, weights=counts))


def _around(value: float, low: float, high: float) -> Estimate:
    return Estimate(value, min(low, value), max(high, value))


class Tally:
    """Its arrays of counts are by result first."""

    def __init__(self, setup: FightSetup, wager: "Wager | None" = None) -> None:
        self.setup, self.wager = setup, wager
        self.trials = 0
        self.rounds = np.zeros((len(RESULTS), 1), np.int64)
        # By fighter: how often it has each number of wounds. A last row has the unfinished fights in which it stands.
        self.wounds = [np.zeros((len(RESULTS) + 1, fighter.limit + 1), np.int64) for fighter in setup.fighters]
        # By fighter, whether it has fallen, and its fate. Of the fates, only deaths and flights count.
        self.fates = np.zeros((len(RESULTS), len(setup.fighters), 2, len(FATES)), np.int64)
        self.hero_falls = np.zeros((len(RESULTS), 2), np.int64)  # by whether any does

    def plus(self, fights: Fights) -> "Tally":
        vars(self).pop("figures", None)
        tally = copy.deepcopy(self, {id(self.setup): self.setup, id(self.wager): self.wager})
        tally._add(fights)
        return tally

    def wagering_on(self, fights: Fights) -> "Tally":
        """With more fights for the wager alone. Only its intervals still hold if results decide how many are played."""
        assert self.wager is not None
        tally = copy.copy(self)
        vars(tally).pop("figures", None)
        tally.wager = self.wager.plus(fights)
        return tally

    def _add(self, fights: Fights) -> None:
        def counted(rows: Ints, columns: Ints, width: int, height: int = len(RESULTS)) -> Ints:
            return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)

        self.trials += fights.size
        self.wager = self.wager and self.wager.plus(fights)
        results, width = fights.endings.astype(np.intp), max(self.rounds.shape[1], fights.round + 1)
        self.rounds = np.pad(self.rounds, ((0, 0), (0, width - self.rounds.shape[1])))
        self.rounds += counted(results, fights.rounds, width)
        fell = fights.fallen()
        statuses, wounds, fates = (fights.by_fighter(own) for own in (fights.statuses, fights.wounds, fights.fates))
        for who, counts in enumerate(self.wounds):
            rows = results.copy()
            rows[fights.live[statuses[fights.live, who] != 0]] = len(RESULTS)
            counts += counted(rows, wounds[:, who], counts.shape[1], len(counts))
            ways = fell[:, who] * np.int8(len(FATES)) + fates[:, who]
            self.fates[:, who] += counted(results, ways, 2 * len(FATES)).reshape(len(RESULTS), 2, -1)
        self.hero_falls += counted(results, np.asarray(fell[:, : self.setup.heroes.bit_count()].any(axis=1)), 2)

    def count(self, result: str | None) -> int:
        """None counts the unfinished fights."""
        return int(self.rounds[RESULTS.index(result)].sum())

    def _weighed(self, counts: Ints) -> Floats:
        """Their sum over the results, with the heroes' lucky wins given to the foes."""
        total: Floats = counts.sum(axis=0).astype(float)
        won, lost = self.count(HEROES), self.count(FOES)
        if not (self.wager and won and lost):
            return total
        moved = min(max(won - self.wager.heroes * self.trials, -lost), won)
        change: Floats = counts[RESULTS.index(FOES)] / lost - counts[RESULTS.index(HEROES)] / won
        return total + moved * change

    def _shares(self, counts: Ints, unknown: int, credits: Sequence[float]) -> list[Estimated]:
        """A chance for each column. `unknown` fights might yet count, and `credits` are the shares of them that do."""
        found, values = [], self._weighed(counts).tolist()
        for count, value, credit in zip(counts.sum(axis=0).tolist(), values, credits, strict=True):
            plain = intervals.share(count, self.trials, unknown)
            found.append(_chance(_around((value + credit * unknown) / self.trials, plain.low, plain.high)))
        return found

    def ending(self, ending: str) -> Estimate:
        counts = self.rounds.sum(axis=1) * (np.arange(len(RESULTS)) == RESULTS.index(ending))
        [found] = self._shares(counts[:, None], self.count(None), [0.5 * (ending in (HEROES, FOES))])
        if self.wager and ending in self.wager.bets:
            found = _chance(_around(found.value, *self.wager.bets[ending].interval))
        return found.estimate

    @cached_property
    def figures(self) -> Figures:
        """Every figure of the fight."""
        rounds, by_round = self._rounds()
        return Figures(
            method=ESTIMATED,
            states=0,
            endings={ending: _chance(self.ending(ending)) for ending in ENDINGS},
            any_hero_falls=self._shares(self.hero_falls[:, 1:], int(self.hero_falls[0, 0]), [0.5])[0],
            rounds=rounds,
            by_round=by_round,
            fates=tuple(map(self._fate, range(len(self.wounds)))),
        )

    def _fate(self, who: int) -> Fate:
        trials, final, open_ = self.trials, self.wounds[who][:-1], self.wounds[who][-1]
        unknown, limit = int(open_.sum()), len(open_) - 1

        def rows(known: Ints, so_far: Ints) -> FrozenMap[int, Number]:
            return FrozenMap(enumerate(self._shares(known, unknown, (so_far / max(unknown, 1)).tolist())))

        mean, variance = moments(self._weighed(final) + open_)
        # Unfinished fights could end with no wounds, or with the most.
        least, most = (moments(final.sum(axis=0) + unknown * (np.arange(limit + 1) == end)) for end in (0, limit))
        means = intervals.mean(*least, trials, limit).low, intervals.mean(*most, trials, limit).high
        spread = Estimate(variance, 0.0, math.inf) if unknown else intervals.variance(least[1], trials, limit)
        fates = self.fates[:, who]
        ways = np.stack([fates[:, 1].sum(axis=1), fates[..., DIES].sum(axis=1), fates[..., FLEES].sum(axis=1)], axis=1)
        falls, dies, flees = self._shares(ways, unknown, (0.5, 0.0, 0.0))
        return Fate(
            falls=falls,
            dies=dies,
            flees=flees,
            wounds=Distribution(
                mean=Estimated.within(_around(mean, *means), 0.0, limit),
                variance=Estimated.within(_around(variance, spread.low, spread.high), 0.0, limit**2 / 4),
                exactly=rows(final, open_),
                at_least=rows(*(counts[..., ::-1].cumsum(axis=-1)[..., ::-1] for counts in (final, open_))),
            ),
        )

    def _rounds(self) -> tuple[Distribution, dict[int, dict[str, Number]]]:
        def ending_in(*endings: str) -> Ints:
            return np.where([[result in endings] for result in RESULTS], self.rounds[:, 1 : last + 1], 0)

        def shares(counts: Ints) -> list[Estimated]:
            return self._shares(counts, 0, [0.0] * last)

        last = int(np.flatnonzero(self.rounds[list(map(RESULTS.index, DECIDED))].any(axis=0)).max(initial=1))
        ended = ending_in(*DECIDED)
        exactly = dict[int, Number](enumerate(shares(ended), 1))
        going = shares(self.rounds.sum(axis=1, keepdims=True) - ended.cumsum(axis=1))
        at_least = dict[int, Number](enumerate([Fraction(1), *going[:-1]], 1))
        so_far = zip(*(shares(ending_in(ending).cumsum(axis=1)) for ending in DECIDED), strict=True)
        by_round = {round: dict[str, Number](zip(DECIDED, own, strict=True)) for round, own in enumerate(so_far, 1)}
        mean: Estimated | None = None
        variance = None
        if not self.count(ENDLESS):
            value, spread = moments(self._weighed(self.rounds))
            mean, variance = Estimated.rough(value), Estimated.rough(spread)
            if not self.count(None):
                plain = intervals.rough_mean(*moments(self.rounds.sum(axis=0)), self.trials)
                mean = Estimated.within(_around(value, plain.low, plain.high), -math.inf, math.inf)
        tail = Tail(last + 1, going[-1])
        return Distribution(mean, variance, FrozenMap(exactly), FrozenMap(at_least), tail), by_round
