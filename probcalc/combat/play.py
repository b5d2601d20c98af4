"""Play a fight with real faces, by the same rules that the solvers use."""

from random import Random
from typing import NamedTuple

from probcalc import limits
from probcalc.combat.encounter import Encounter, Fall
from probcalc.combat.game import ENDLESS

# After this many rounds, and each multiple of it, check whether anyone can still be hurt.
_PATIENCE = 16
_PEACE_STATES = 20_000


class Played(NamedTuple):
    ending: str | None  # None if it was still going at the limit on rounds
    rounds: int
    turns: int
    falls: list[Fall]
    codes: list[int]


class Player:
    def __init__(self, encounter: Encounter, random: Random) -> None:
        self.encounter, self.random = encounter, random
        self.peace: dict[tuple[int, tuple[int, ...]], bool] = {}

    def play(self) -> Played:
        encounter, random = self.encounter, self.random
        agendas = encounter.agendas.values
        agenda, first = encounter.begin(encounter.game.roll_start(random))
        codes, round, turns = list(first), 1, 0
        fallen: list[Fall] = []
        while True:
            casts = encounter.casts(agenda, codes)
            cast = casts[int(random.random() * len(casts))] if len(casts) > 1 else casts[0]
            members = cast.members
            changes = encounter.move_from(cast, members, round, codes).roll(random)
            agenda, opens, codes, falls = encounter.land(agenda, codes, members, changes)
            fallen += falls
            turns += 1
            if ending := agendas[agenda].ending:
                return Played(ending, round, turns, fallen, codes)
            if opens:
                if round % _PATIENCE == 0 and round >= encounter.steady and self._at_peace(agenda, codes):
                    return Played(ENDLESS, round, turns, fallen, codes)
                if round == limits.ROUNDS:
                    return Played(None, round, turns, fallen, codes)
                round += 1

    def _at_peace(self, agenda: int, codes: list[int]) -> bool:
        state = (agenda, tuple(codes))
        if state not in self.peace:
            if len(self.peace) > _PEACE_STATES:
                self.peace.clear()
            self.peace[state] = self.encounter.at_peace({state}, _PEACE_STATES)
        return self.peace[state]
