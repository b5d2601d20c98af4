"""Initiative: everyone rolls, the rolls give each side its slots, and a side fills them in listed order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import comb
from random import Random

from probcalc import limits
from probcalc.combat.game import Slot
from probcalc.dice.pool import Pool
from probcalc.errors import InputError
from probcalc.probability.weights import Weights
from probcalc.systems.wfrp3.dice import NET, net

# For each slot of a round, whether it is the foes'.
Pattern = tuple[bool, ...]


def order(pattern: Iterable[bool], heroes: int) -> tuple[Slot, ...]:
    """Heroes are numbered first, then foes."""
    waiting = {False: iter(range(heroes)), True: iter(range(heroes, limits.COMBATANTS))}
    return tuple(Slot(next(waiting[foe])) for foe in pattern)


def roll(pools: Sequence[Pool], heroes: int, random: Random) -> Pattern:
    ranked = sorted((-net(pool.roll(random))[0], who >= heroes) for who, pool in enumerate(pools))
    return tuple(foe for _, foe in ranked)


def patterns(pools: Sequence[Pool], heroes: int) -> Weights[Pattern]:
    """Go down the scores, choosing how many of each kind of roller show each one. Heroes win ties."""
    cure = 'set initiative to "heroes" or "foes"'
    limits.enforce(comb(len(pools), heroes), limits.STARTS, "orders of initiative", cure)
    if any(None in pool.span(NET["successes"]) for pool in pools):
        raise InputError("the dice rolled for initiative explode, so their order has no exact odds", cure)
    kinds = Counter((who >= heroes, pool) for who, pool in enumerate(pools))
    scores = [pool.joint([NET["successes"]], [(None, None)]) for _, pool in kinds]
    # Those yet to be placed, by kind, with the weights of the patterns so far. A pattern is a binary number.
    states: dict[tuple[int, ...], dict[int, int]] = {tuple(kinds.values()): {0: 1}}
    work = 0
    for score in sorted({point for weights in scores for point in weights.counts}, reverse=True):
        for kind, ((foe, _), weights) in enumerate(zip(kinds, scores, strict=True)):
            if score not in weights.counts:
                continue
            last = score == min(weights.counts)
            placed: dict[tuple[int, ...], dict[int, int]] = defaultdict(lambda: defaultdict(int))
            for left, so_far in states.items():
                for number in [left[kind]] if last else range(left[kind] + 1):
                    ways = comb(left[kind], number) * weights.counts[score] ** number
                    into = placed[(*left[:kind], left[kind] - number, *left[kind + 1 :])]
                    bits = (1 << number) - 1 if foe else 0
                    for pattern, weight in so_far.items():
                        into[pattern << number | bits] += weight * ways
                    work += len(so_far)
                limits.enforce(work, 100 * limits.STARTS, "steps in ordering initiative", cure)
            states = placed
    [found] = states.values()
    counts = {tuple(bit == "1" for bit in f"{pattern:0{len(pools)}b}"): w for pattern, w in found.items()}
    return Weights(counts, sum(found.values()))
