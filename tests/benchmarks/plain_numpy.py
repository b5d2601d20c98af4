"""The bounded method written the obvious way, for three against three who attack the first enemy.

A state is one integer, each pair's row is built with fractions and cached, results are merged by sorting, and
each order of initiative is solved on its own. It is handed a floor that just meets 1e-5, so it needs no trial pass.
"""

from fractions import Fraction

import numpy as np

from probcalc import Call
from probcalc.model.initiative import starts
from probcalc.model.states import FALLEN, Turn
from probcalc.questions.fight import FightQuestion
from probcalc.questions.loading import load
from tests.helpers import FIGHTS

FLOOR = 2e-11
SHIFTS, MASKS = (0, 12, 24, 36, 44, 52), (4095,) * 3 + (255,) * 3


def bounded(name):
    space, rows = FightQuestion(load(FIGHTS / f"{name}.toml")).space(Call()), {}
    first, _ = space.begin(next(iter(starts(space.setup).counts)))
    attack = space.choices(first, 1).turns[0].node  # the same for everyone, once a target is chosen

    def row(actor, target, own, other):
        if (key := (actor, target, own, other)) not in rows:
            codes, statuses, bands, found = [FALLEN] * 6, [], [], {}
            codes[actor], codes[target] = own, other
            for who in (actor, target):
                status, wounds = space.codecs[who].unpack(codes[who])
                statuses.append(status)
                bands += space.setup.fighters[who].wound_bands[wounds : wounds + 1]
            turn = Turn(attack, (actor, target, None, None, None))
            move = space.move(turn, 1, *statuses, *bands)
            for weight, _, after, _ in space.land(first, codes, turn, move):
                chance = Fraction(weight, move.outcomes.total)
                step = (after[actor] - own << SHIFTS[actor]) + (after[target] - other << SHIFTS[target])
                found[step] = found.get(step, 0) + chance
            rows[key] = np.array(list(found)), np.array([float(chance) for chance in found.values()])
        return rows[key]

    def turn(actor, states, mass):
        codes = [states >> shift & mask for shift, mask in zip(SHIFTS, MASKS, strict=True)]
        enemies = (3, 4, 5) if actor < 3 else (0, 1, 2)
        target = np.select([codes[enemy] != FALLEN for enemy in enemies], enemies)
        acts = codes[actor] != FALLEN
        pairs, which = np.unique(
            (target << 24 | codes[actor] << 12 | np.choose(target, codes))[acts], return_inverse=True
        )
        if not len(pairs):
            return states, mass
        steps, chances = zip(*(row(actor, p >> 24, p >> 12 & 4095, p & 4095) for p in pairs.tolist()), strict=True)
        sizes = np.array([len(step) for step in steps])
        lengths = sizes[which]
        entries = np.arange(lengths.sum()) + np.repeat(
            (sizes.cumsum() - sizes)[which] - lengths.cumsum() + lengths, lengths
        )
        made = np.concatenate([states[~acts], np.repeat(states[acts], lengths) + np.concatenate(steps)[entries]])
        shares = np.concatenate([mass[~acts], np.repeat(mass[acts], lengths) * np.concatenate(chances)[entries]])
        states, which = np.unique(made, return_inverse=True)
        return states, np.bincount(which, shares)

    def solve(start):
        states = np.array([sum(code << shift for code, shift in zip(space.begin(start)[1], SHIFTS, strict=True))])
        mass, won, ended = np.ones(1), 0.0, 0.0
        while mass.sum() > 1e-7:
            for slot in start.slots:
                states, mass = turn(slot.who, states, mass)
                heroes, foes = states & (1 << 36) - 1 != 0, states >> 36 != 0
                won, ended = won + mass[heroes & ~foes].sum(), ended + mass[~heroes | ~foes].sum()
                kept = heroes & foes & (mass >= FLOOR)
                states, mass = states[kept], mass[kept]
        return np.array([won + (1 - ended) / 2, (1 - ended) / 2])

    return lambda: sum(float(p) * solve(start) for start, p in starts(space.setup).chances().items()).tolist()
