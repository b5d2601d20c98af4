"""Whether an estimate is to use a control variate, and how many trials it then gets."""

import math

from probcalc.model.setup import DRAW, ENDINGS, ENDLESS, FOES, HEROES
from probcalc.probability.numbers import betting
from probcalc.solve.method import PRECISION, Method
from probcalc.solve.sampled.control import fitting
from probcalc.solve.sampled.control.wager import Wager
from probcalc.solve.sampled.sample import STRAGGLERS, Pilot
from probcalc.solve.sampled.tally import Tally
from probcalc.solve.sampled.trials import Allowance, allowance, wanted

WORTH_SAVING = 1_000_000  # turns; fitting one takes about as long as a third of this
_FITTING_SHARE, _FITTING_TRIALS, _FITTING_CELLS = 60, 4000, 400_000
_AIM, _NEXT_AIM = 0.98, 0.995  # the share of the precision that is aimed at, at first and with further trials
_MOST_FURTHER = 3  # times the planned trials
_WORTH_USING = 0.85  # the share of the plain trials. A turn is slower with one, and other figures are less sure.


def planned(method: Method, pilot: Pilot) -> tuple[Allowance, Wager | None]:
    setup, tally, precision = pilot.setup, pilot.tally, method.precision or PRECISION
    others = [tally.ending(DRAW), tally.ending(ENDLESS)]
    plain, fewest = wanted(method, map(tally.ending, ENDINGS)), wanted(method, others)
    allowed = allowance(method, plain, pilot.work)  # What is past the limit is refused before any more work.
    if (plain - fewest) * pilot.work < WORTH_SAVING or tally.count(None) > STRAGGLERS * tally.trials:
        return allowed, None
    trials = min(max(_FITTING_TRIALS, allowed.trials // _FITTING_SHARE), _FITTING_CELLS // len(setup.fighters))
    control = fitting.fitted(setup, pilot.call, pilot.seed, trials)
    reach = 1 + control.most_luck(setup)
    needed = max(fewest, betting.trials_for(precision * _AIM, control.variance, reach))
    if needed > _WORTH_USING * plain:
        return allowed, None
    allowed = allowance(method, needed, pilot.work)
    stake = betting.stake_for(allowed.trials, control.variance, reach)
    return allowed, Wager(control, {side: betting.Bets(stake, tally.ending(side).value) for side in (HEROES, FOES)})


def further_trials(method: Method, tally: Tally) -> range:
    """The serial numbers that a wager should go on to, if the planned trials left it short of the precision."""
    if tally.wager is None or tally.count(None):
        return range(0)
    precision, sides = method.precision or PRECISION, [tally.ending(HEROES), tally.ending(FOES)]
    widest, first = max(max(own.high - own.value, own.value - own.low) for own in sides), tally.wager.trials
    if widest <= precision:
        return range(0)
    more = tally.wager.bets[HEROES].trials_to_narrow(widest - precision * _NEXT_AIM)
    return range(first, math.ceil(min(first + more, _MOST_FURTHER * tally.trials)))
