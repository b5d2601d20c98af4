"""A labelled estimate for a fight that is too large to bound tightly."""

import math
from collections import Counter
from collections.abc import Sequence
from random import Random
from statistics import NormalDist, fmean, stdev

from scipy.special import betaincinv

from probcalc.combat.encounter import DOWN, Encounter
from probcalc.combat.game import ENDLESS
from probcalc.combat.play import Player
from probcalc.probability import progress
from probcalc.probability.numbers import Estimate
from probcalc.results import CombatantEstimate, FightEstimate

_SEED = 1
_CONFIDENCE = 0.99
_TRIALS = 20_000
_TURNS = 900_000  # a limit on work, so that long fights get fewer trials
_FEWEST_TRIALS = 200


def _share(count: int, trials: int) -> Estimate:
    """The Clopper-Pearson interval, which covers at least as often as it says."""
    side = (1 - _CONFIDENCE) / 2
    low = float(betaincinv(count, trials - count + 1, side)) if count else 0.0
    high = float(betaincinv(count + 1, trials - count, 1 - side)) if count < trials else 1.0
    return Estimate(count / trials, low, high)


def _mean(values: Sequence[int]) -> Estimate:
    mean = fmean(values)
    margin = NormalDist().inv_cdf((1 + _CONFIDENCE) / 2) * stdev(values) / math.sqrt(len(values))
    return Estimate(mean, mean - margin, mean + margin)


def estimated(encounter: Encounter, deaths: bool) -> FightEstimate:
    # The number of trials is fixed by a trial run, since stopping on the way would favour short fights.
    player = Player(encounter, Random(_SEED))
    turns = fmean(player.play().turns for _ in range(20))
    trials = max(_FEWEST_TRIALS, min(_TRIALS, int(round(_TURNS / turns, -2))))
    endings: Counter[str | None] = Counter()
    falls: Counter[int] = Counter()
    dead: Counter[int] = Counter()
    wounds: list[list[int]] = [[] for _ in encounter.fighters]
    rounds, hero_falls = [], 0
    for trial in range(trials):
        if trial % 100 == 0:
            progress.report("Simulating", trial / trials)
        played = player.play()
        endings[played.ending] += 1
        rounds.append(played.rounds)
        hero_falls += any(played.codes[who] == DOWN for who in encounter.heroes)
        for who, taken, dies in played.falls:
            falls[who] += 1
            dead[who] += dies
            wounds[who].append(taken)
        for who, code in enumerate(played.codes):
            if code != DOWN:
                wounds[who].append(code % encounter.limits[who])
    return FightEstimate(
        trials=trials,
        seed=_SEED,
        confidence=_CONFIDENCE,
        heroes=_share(endings["heroes"], trials),
        foes=_share(endings["foes"], trials),
        draw=_share(endings["draw"], trials),
        endless=_share(endings[ENDLESS], trials),
        unfinished=_share(endings[None], trials),
        any_hero_falls=_share(hero_falls, trials),
        mean_rounds=None if endings[ENDLESS] or endings[None] else _mean(rounds),
        variance_of_rounds=stdev(rounds) ** 2,
        combatants=tuple(
            CombatantEstimate(
                name=fighter.name,
                falls=_share(falls[who], trials),
                dies=_share(dead[who], trials) if deaths else None,
                mean_wounds=_mean(wounds[who]),
            )
            for who, fighter in enumerate(encounter.fighters)
        ),
    )
