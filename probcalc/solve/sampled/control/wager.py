"""The heroes' chance and the foes', from sampled fights less their luck."""

from typing import NamedTuple

import numpy as np

from probcalc.model.setup import FOES, HEROES
from probcalc.probability.numbers.betting import Bets
from probcalc.solve.sampled.control.variate import Control
from probcalc.solve.sampled.fights import RESULTS, Fights

_UNIT = 2.0**-30  # Wins are summed as whole numbers of these, so that how the fights are split up cannot matter.


class Wager(NamedTuple):
    control: Control
    bets: dict[str, Bets]  # by side
    wins: int = 0  # the heroes', less their luck

    def plus(self, fights: Fights) -> "Wager":
        luck, unfinished = self.control.luck(fights), fights.endings == 0
        won, lost = (fights.endings == RESULTS.index(HEROES)) - luck, (fights.endings == RESULTS.index(FOES)) + luck
        bets = {side: self.bets[side].plus(own, own + unfinished) for side, own in ((HEROES, won), (FOES, lost))}
        return Wager(self.control, bets, self.wins + int(np.rint(won / _UNIT).astype(np.int64).sum()))

    @property
    def trials(self) -> int:
        return self.bets[HEROES].trials

    @property
    def heroes(self) -> float:
        return self.wins * _UNIT / self.trials
