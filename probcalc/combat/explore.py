"""List every state of a fight as a Markov chain."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from probcalc import limits
from probcalc.combat.encounter import DOWN, Encounter, Numbering
from probcalc.probability import progress
from probcalc.probability.chain import Chain, Row

HERO_FALLS = "a hero falls"

# The round (up to the steady one), the agenda, and each fighter's number.
State = tuple[int, int, tuple[int, ...]]


class Stands(NamedTuple):
    who: int
    wounds: int


@dataclass(frozen=True)
class Explored:
    """Marks are endings, `HERO_FALLS`, each `Fall`, and `Stands` for those left standing at the end."""

    chain: Chain
    states: Sequence[State]


def final_marks(encounter: Encounter, codes: Sequence[int]) -> Iterator[Hashable]:
    for who, (code, limit) in enumerate(zip(codes, encounter.limits, strict=True)):
        if code != DOWN:
            yield Stands(who, code % limit)
    if any(codes[who] == DOWN for who in encounter.heroes):
        yield HERO_FALLS


def explore(encounter: Encounter, most_steps: int = limits.EXACT_STEPS) -> Explored:
    """Search breadth first from the start, which is state 0 and rolls initiative."""
    number: Numbering[State] = Numbering((0, -1, ()))
    starts = encounter.game.starts().map(lambda start: number((1, *encounter.begin(start)))).reduced()
    rows = [Row(starts.total, starts.counts, {})]
    steps = 0
    while len(rows) < len(number.values):
        rows.append(_row(encounter, number, number.values[len(rows)]))
        steps += len(rows[-1].steps) + 1
        if len(rows) % 256 == 0 or steps > most_steps:
            cure = "make the fight smaller"
            limits.enforce(len(number.values), limits.EXACT_STATES, "states in the fight", cure)
            limits.enforce(steps, most_steps, "steps between the states of the fight", cure)
            progress.report(f"Listing states: {len(rows):,}")
    agendas = [encounter.agendas.values[agenda] for _, agenda, _ in number.values[1:]]
    chain = Chain(
        rows,
        ranks=[-1, *(_rank(encounter, state) for state in number.values[1:])],
        opens=[False, *(agenda.opens for agenda in agendas)],
        left=[0, *(agenda.left for agenda in agendas)],
    )
    return Explored(chain, number.values)


def _rank(encounter: Encounter, state: State) -> int:
    """Early rounds never recur, and after them wounds only grow."""
    round, _, codes = state
    if round < encounter.steady:
        return round
    return round + sum(
        limit if code == DOWN else code % limit for code, limit in zip(codes, encounter.limits, strict=True)
    )


def _row(encounter: Encounter, number: Numbering[State], state: State) -> Row:
    round, agenda, codes = state
    next_round = min(round + 1, encounter.steady)
    agendas = encounter.agendas.values
    turns = [
        (members, encounter.move_from(cast, members, round, codes).outcomes)
        for cast in encounter.casts(agenda, codes)
        for members in [cast.members]
    ]
    each = math.lcm(*(outcomes.total for _, outcomes in turns))
    steps: dict[int, int] = {}
    marks: dict[Hashable, int] = {}
    for members, outcomes in turns:
        scale = each // outcomes.total
        for changes, weight in outcomes.counts.items():
            weight *= scale
            following, opens, after, falls = encounter.land(agenda, codes, members, changes)
            events: Sequence[Hashable] = falls
            if ending := agendas[following].ending:
                events = [*falls, ending, *final_marks(encounter, after)]
            else:
                target = number((next_round if opens else round, following, tuple(after)))
                steps[target] = steps.get(target, 0) + weight
            for event in events:
                marks[event] = marks.get(event, 0) + weight
    return Row(each * len(turns), steps, marks)
