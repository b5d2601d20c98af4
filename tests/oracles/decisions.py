"""Best play the plain way: one state at a time, straight from a game's steps, with none of the product's solvers."""

from fractions import Fraction
from itertools import product
from math import prod

import numpy as np

from probcalc import Call
from probcalc.model import order
from probcalc.model.common import reached
from probcalc.model.initiative import starts
from probcalc.model.order import TurnOrder
from probcalc.model.steps import ACTOR, Apply, Choose, Decide, Forced, Pick, Roll, Snapshot
from probcalc.questions.fight import FightQuestion
from probcalc.questions.loading import load

WON, LOST, START = "won", "lost", "start"


class TooLarge(Exception):
    pass


class Process:
    """`options[state]` is a list of options, each a mapping from the next state to its chance."""

    def __init__(self, file, kinds, until=None, most=6000):
        self.setup, self.kinds = FightQuestion(load(file), until=until).prepare(Call()).setup, kinds
        first, wounds = starts(self.setup), tuple(fighter.wounds for fighter in self.setup.fighters)
        opening = {
            self.turn(1, TurnOrder(start.slots), start.statuses, wounds): Fraction(weight, first.total)
            for start, weight in first.counts.items()
        }
        self.options, waiting = {START: [opening]}, list(opening)
        while waiting:
            if (state := waiting.pop()) not in self.options and state not in (WON, LOST):
                self.options[state] = self.options_at(state)
                waiting += [later for option in self.options[state] for later in option]
                if len(self.options) > most:
                    raise TooLarge

    def turn(self, round, turns, statuses, wounds):
        if turns.ending:
            return WON if turns.ending == "heroes" else LOST
        actor, band = turns.slot
        step = self.setup.fighters[actor].turns[band] if self.setup.arrived(round) >> actor & 1 else None
        return round, turns, statuses, wounds, step, order.alone(actor)

    def next_turn(self, round, turns, statuses, wounds):
        return self.turn(min(round + turns.opens_round, self.setup.steady_round), turns, statuses, wounds)

    def options_at(self, state):
        return [self.merged((self.skipped(later), p) for later, p in option) for option in self.ways(state)]

    @staticmethod
    def merged(pairs):
        found = {}
        for state, p in pairs:
            found[state] = found.get(state, 0) + p
        return found

    def skipped(self, state):
        """Past whatever leaves no choice and no doubt, as far as the next turn."""
        while state not in (WON, LOST) and not isinstance(state[4], Roll):
            ways = self.ways(state)
            if len(ways) > 1 or len(ways[0]) > 1:
                break
            before, state = state, ways[0][0][0]
            if state in (WON, LOST) or state[1] != before[1] or state[4] is None or before[4] is None:
                break
        return state

    def ways(self, state):
        round, turns, statuses, wounds, step, cast = state
        setup, now = self.setup, state[:4]
        present = turns.standing & setup.arrived(round)
        view = Snapshot(
            [None if who is None else statuses[who] for who in cast],
            [
                0 if who is None or statuses[who] is None else setup.fighters[who].wound_band(wounds[who])
                for who in cast
            ],
            setup.round_read(round),
            [(present & group).bit_count() for group in setup.groups(cast[ACTOR])],
        )
        if isinstance(step, Forced):
            return [[((*now, step.follow(view), cast), 1)]]
        if isinstance(step, Decide):
            free = step.kind in self.kinds and setup.heroes >> cast[step.role] & 1
            options = dict.fromkeys([setup.policy(step, view), *(step.options(view) if free else ())])
            return [[((*now, step.take(view, option), cast), 1)] for option in options]
        if isinstance(step, Choose):
            return [
                [
                    (
                        (*now, step.if_nobody if who is None else step.then, order.with_role(cast, step.role, who)),
                        Fraction(1, len(some)),
                    )
                    for who in some
                ]
                for some in self.picks(step, cast, present, wounds)
            ]
        if isinstance(step, Roll):
            rolls = step.chance.outcomes
            return [[((*now, step.after(roll), cast), Fraction(n, rolls.total)) for roll, n in rolls.counts.items()]]
        if isinstance(step, Apply):
            return [[(self.applied(*state), 1)]]
        return [[(self.next_turn(round, turns.after(setup, 0, 0, True), statuses, wounds), 1)]]

    def picks(self, step, cast, present, wounds):
        """Each option, as those whom it picks among at random."""
        setup, actor = self.setup, cast[ACTOR]
        if "target" in self.kinds and setup.heroes >> actor & 1 and (step.free or step.pick is Pick.TARGETING):
            found = reached(setup, step.among, present, setup.enemies(actor))
            others = [who for who in range(len(wounds)) if found >> who & 1 and who != actor]
            return [[who] for who in [*others, *[None] * (step.pick is Pick.MOST_WOUNDED or not others)]]
        found = order.candidates(setup, step, cast, present)
        return [[found.chosen[found.least(wounds.__getitem__)]] if len(found.scores) > 1 else found.chosen]

    def applied(self, round, turns, statuses, wounds, step, cast):
        statuses, wounds, fell, bled = list(statuses), list(wounds), 0, 0
        for change in step.changes:
            if (who := cast[change.role]) is not None and statuses[who] is not None:
                statuses[who] = change.update(statuses[who]) if change.update else statuses[who]
                wounds[who] = max(0, wounds[who] + change.wounds)
                bled |= (self.setup.first_blood and change.draws_blood) << who
                if statuses[who].collapsed or wounds[who] >= self.setup.fighters[who].limit:
                    statuses[who], wounds[who], fell = None, 0, fell | 1 << who
        over = bool(fell >> cast[ACTOR] & 1)
        later = turns.after(self.setup, fell, bled, over) if fell or bled else turns
        if over or later.ending:
            return self.next_turn(round, later, tuple(statuses), tuple(wounds))
        return round, later, tuple(statuses), tuple(wounds), step.then, cast

    def arrays(self):
        """For each option its state, and for each of its outcomes the next state and the chance."""
        number = {state: n for n, state in enumerate([*self.options, WON, LOST])}
        options = [(number[state], option) for state, own in self.options.items() for option in own]
        outcomes = [(n, number[to], float(p)) for n, (_, option) in enumerate(options) for to, p in option.items()]
        return np.array([state for state, _ in options]), *map(np.array, zip(*outcomes, strict=True))

    def iterated(self):
        """The optimum, by value iteration from zero."""
        owners, options, reaches, chances = self.arrays()
        values = np.zeros(len(self.options) + 2)
        values[-2] = 1
        for _ in range(20_000):
            before = values.copy()
            np.maximum.at(values, owners, np.bincount(options, chances * values[reaches]))
            if (values - before).max() < 1e-14:
                return values[0]
        raise TooLarge

    def every_policy(self, most=3000):
        """The chance of winning under each way to pick one option for every state."""
        counts = [len(own) for own in self.options.values()]
        if prod(counts) > most:
            raise TooLarge
        owners, options, reaches, chances = self.arrays()
        steps = np.zeros((len(owners), len(counts) + 2))
        np.add.at(steps, (options, reaches), chances)
        firsts = np.cumsum([0, *counts[:-1]])
        for picks in product(*map(range, counts)):
            chain = np.vstack([steps[firsts + picks], np.eye(len(counts) + 2)[-2:]])
            yield np.linalg.matrix_power(chain, 1 << 12)[0, -2]
