"""From what a solver found to the answer that users get."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from probcalc.call import Call
from probcalc.games.interface import PreparedFight
from probcalc.model.common import DIES, FALLS, FLEES
from probcalc.model.setup import DRAW, ENDLESS, FOES, HEROES, Fighter
from probcalc.model.states import StateSpace
from probcalc.model.tables import Tables
from probcalc.probability.distributions.distribution import Distribution, finite
from probcalc.probability.distributions.rows import FurtherRows
from probcalc.probability.frozen import FrozenMap
from probcalc.probability.numbers import intervals
from probcalc.probability.numbers.kinds import CONFIDENCE, Number, has_interval, likely
from probcalc.probability.numbers.weights import Weights
from probcalc.questions.matchup import Matchup
from probcalc.questions.question import clauses
from probcalc.results.fights import Combatant, CombatantEstimate, Fight, FightEstimate
from probcalc.solve.choice import Solution
from probcalc.solve.figures import EXACT, Fate, Figures

if TYPE_CHECKING:
    from probcalc.solve.sampled.tally import Tally

STOPPED = "This was stopped early, so it is the best answer so far."


def stopped(question: Matchup, fight: Fight, note: str = STOPPED) -> Fight:
    return replace(fight, notes=(*question.definitions.notes, *fight.notes, note))


def fight_answer(question: Matchup, prepared: PreparedFight, solution: Solution) -> Fight:
    figures, tally, notes = solution

    def dies(chance: Number, mortal: bool) -> Number | None:
        return chance if mortal else Fraction(0) if question.counts_deaths else None

    gone = prepared.setup.rounds_gone
    fates = [_settled(fighter) or fate for fighter, fate in zip(prepared.setup.fighters, figures.fates, strict=True)]
    has_fallen = any(f.side == HEROES and f.out in (FALLS, DIES) for f in prepared.setup.fighters)
    flight = any(fighter.may_flee for fighter in prepared.setup.fighters)
    return Fight(
        system=question.definitions.system,
        assumptions=FrozenMap(prepared.assumptions),
        _clauses=clauses(question.definitions, prepared.assumptions),
        _irrelevant=question.moot(question.scope()),
        notes=(*prepared.notes, *notes),
        method=figures.method,
        states=figures.states,
        heroes=figures.endings[HEROES],
        foes=figures.endings[FOES],
        draw=figures.endings[DRAW],
        endless=figures.endings[ENDLESS],
        any_hero_falls=Fraction(1) if has_fallen else figures.any_hero_falls,
        rounds=_rounds(question, figures) + gone if gone else _rounds(question, figures),
        by_round=FrozenMap((round + gone, FrozenMap(odds)) for round, odds in figures.by_round.items()),
        combatants=tuple(
            Combatant(
                name=fighter.name,
                side=fighter.side,
                falls=fate.falls,
                dies=dies(fate.dies, fighter.mortal),
                flees=fate.flees if fighter.may_flee else Fraction(0) if flight else None,
                wounds=fate.wounds,
                limit=fighter.limit,
            )
            for fighter, fate in zip(prepared.setup.fighters, fates, strict=True)
        ),
        estimate=_estimate(question, tally) if tally else None,
        _space=question.space_to_list,
    )


def _settled(fighter: Fighter) -> Fate | None:
    """That of one who is out before the start."""
    if (out := fighter.out) is None:
        return None
    wounds = finite(Weights.certain(fighter.wounds), 0, fighter.limit)
    return Fate(Fraction(out != FLEES), Fraction(out == DIES), Fraction(out == FLEES), wounds)


def _rounds(question: Matchup, figures: Figures) -> Distribution:
    """With what is known of the rounds past its rows."""
    endless, further = figures.endings[ENDLESS], None
    if figures.method == EXACT and figures.rounds.tail and not question.decisions():
        further = FurtherRows(partial(_more_rounds, question, endless)).reaching
    return replace(figures.rounds, _endless=endless, _further=further)


def _more_rounds(question: Matchup, endless: Number, last: int) -> Distribution:
    from probcalc.model.folding import folded
    from probcalc.solve.exact.solve import rounds_as_far_as

    call = Call()
    space = question.space(call)
    if type(space) is StateSpace and (setup := folded(space.setup, call)):
        space = StateSpace(setup, Tables.of(setup.policy, call))
    return replace(rounds_as_far_as(space, last, call), _endless=endless)


def _estimate(question: Matchup, tally: "Tally") -> FightEstimate:
    figures = tally.figures
    mean = (figures.rounds + tally.setup.rounds_gone).mean
    return FightEstimate(
        trials=tally.trials,
        seed=question.method.chosen_seed,
        confidence=CONFIDENCE,
        heroes=tally.ending(HEROES),
        foes=tally.ending(FOES),
        draw=tally.ending(DRAW),
        endless=tally.ending(ENDLESS),
        unfinished=intervals.share(tally.count(None), tally.trials),
        any_hero_falls=likely(figures.any_hero_falls),
        mean_rounds=mean.estimate if has_interval(mean) else None,
        combatants=tuple(
            CombatantEstimate(
                name=fighter.name,
                falls=likely(fate.falls),
                dies=likely(fate.dies) if question.counts_deaths else None,
                flees=likely(fate.flees) if any(other.may_flee for other in tally.setup.fighters) else None,
                mean_wounds=likely(fate.wounds.mean or Fraction(0)),
            )
            for fighter, fate in zip(tally.setup.fighters, figures.fates, strict=True)
        ),
    )
