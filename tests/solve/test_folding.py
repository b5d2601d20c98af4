"""Statuses that nothing can tell apart are merged, in any game, and no figure changes."""

from dataclasses import replace
from fractions import Fraction as F
from typing import NamedTuple

import pytest
from hypothesis import assume, given

from probcalc import Call, Cancelled, LimitError, fight, limits
from probcalc.games.wfrp3.fight import folding as by_hand
from probcalc.model import folding
from probcalc.model.states import StateSpace
from probcalc.model.steps import ACTOR, END, OWN_SIDE, TARGET, Apply, Change, Choose, Forced, Roll, Update
from probcalc.model.tables import Tables
from probcalc.questions.fight import FightQuestion
from probcalc.questions.loading import load
from probcalc.solve.choice import Needs, Solving
from probcalc.solve.exact.solve import solve_exactly, solve_if_quick
from probcalc.solve.method import Method
from tests.helpers import FIGHTS
from tests.oracles.comparing import examples
from tests.oracles.definitions import wfrp3_files, wild_files
from tests.solve import toy


class Scarred(NamedTuple):
    scars: frozenset = frozenset()
    collapsed: bool = False
    dying: bool = False

    def describe(self):
        return [f"scar {own}" for own in sorted(self.scars)]


class Scars(Update, frozen=True):
    scar: int

    def __call__(self, status):
        return status._replace(scars=status.scars | {self.scar})


class Aim(Forced, frozen=True):
    """A d8 wounds on a 3 or more, and leaves that face as a scar. One who is `hampered` needs a 6."""

    hampered: object

    def follow(self, view):
        return Strike(D8, 6 if self.hampered(view) else 3)


class Strike(Roll, frozen=True):
    needed: int

    def after(self, face):
        return Apply((Change(TARGET, 1, Scars(face)),) if face >= self.needed else ())


D8, DUEL = toy.Die(8), (("heroes", 6, 1), ("foes", 6, 1))


def scars(hampered, line_up=DUEL, **changes):
    setup = toy.setup(toy.rash, line_up, Choose(TARGET, Aim(hampered), END))
    return replace(
        setup, fighters=tuple(replace(own, first_status=lambda *_: Scarred()) for own in setup.fighters), **changes
    )


def has(view, *wanted, role=ACTOR):
    return view.see(role, lambda status: status.scars >= set(wanted))


def exactly(setup):
    return solve_exactly(StateSpace(setup, Tables(setup.policy)), Call())


def same_odds(one, other):
    return replace(one, states=0) == replace(other, states=0)


def left_of(setup, statuses=64):
    """Six faces leave 64 sets of scars."""
    return statuses - len(setup.policy.stand_ins)


@pytest.mark.parametrize(
    ("hampered", "left"),
    [
        (lambda view: False, 1),
        (lambda view: has(view, 8), 2),
        (lambda view: has(view, 8, role=TARGET), 2),
        # No one scar shows, but each brings it nearer to one that does.
        (lambda view: has(view, 6, 7, 8), 8),
        (lambda view: view.see(ACTOR, lambda status: len(status.scars & {3, 4}) == 2), 4),
        (lambda view: view.wounds(ACTOR, lambda wounds: wounds > 1) and has(view, 5), 2),
        (lambda view: view.round(lambda round: round == 3) and has(view, 5), 2),
    ],
)
def test_only_the_scars_that_can_matter_are_kept(hampered, left):
    setup = scars(hampered, (("heroes", 3, 1), ("foes", 4, 1)), last_timed_round=3)
    folded = folding.folded(setup, Call())
    whole, merged = exactly(setup), exactly(folded)
    assert left_of(folded) == left and same_odds(whole, merged) and merged.states < whole.states


def test_a_scar_that_matters_only_once_an_ally_has_fallen_is_kept():
    line_up = ("heroes", 1, 1), ("heroes", 2, 1), ("foes", 3, 1)
    setup = scars(lambda view: view.count(OWN_SIDE, lambda own: own == 1) and has(view, 4), line_up, counts_heads=True)
    folded = folding.folded(setup, Call())
    assert left_of(folded) == 2 and same_odds(exactly(setup), exactly(folded))


def test_a_scar_that_decides_only_death_is_kept(monkeypatch):
    class Mortal(NamedTuple):
        scars: frozenset = frozenset()
        collapsed: bool = False
        dying = property(lambda self: 8 in self.scars)

    setup = scars(lambda view: False, (("heroes", 1, 1), ("foes", 1, 1)))
    fighters = tuple(replace(own, mortal=True, first_status=lambda *_: Mortal()) for own in setup.fighters)
    folded = folding.folded(replace(setup, fighters=fighters), Call())
    # The hero strikes first and hits three times in four, so it wins 4 in 5. One hit in six is an 8.
    assert left_of(folded) == 2 and exactly(folded).fates[1].dies == F(4, 5) / 6


def test_statuses_that_all_differ_are_left_alone():
    assert folding.folded(scars(lambda view: has(view, 3, 4, 5, 6, 7, 8)), Call()) is None


def test_a_fight_that_was_too_large_is_exact_by_default(monkeypatch):
    setup = scars(lambda view: has(view, 8), (("heroes", 7, 1), ("foes", 7, 1), ("foes", 7, 1)))
    found = Solving(setup, Method(), Needs(), Call()).solve().figures
    assert found.method == "exact" and found.states < 3000
    sampled = Solving(setup, Method(estimate=True, precision=0.005), Needs(), Call()).solve().figures
    assert abs(float(sampled.fates[1].falls) - found.fates[1].falls) < 0.01
    assert solve_if_quick(StateSpace(setup, Tables(setup.policy)), Call(), True) is None


def test_a_status_that_never_stops_changing_is_given_up(monkeypatch):
    class Counts(Update, frozen=True):
        def __call__(self, status):
            return status._replace(scars=frozenset({max(status.scars, default=0) + 1}))

    monkeypatch.setattr(folding, "_QUESTIONS", 500)
    setup = scars(lambda view: False)
    counting = tuple(replace(own, turns={"": Apply((Change(ACTOR, update=Counts()),))}) for own in setup.fighters)
    assert folding.folded(replace(setup, fighters=counting), Call()) is None


@pytest.mark.parametrize(("most", "left"), [(20, 11), (4000, None)])
def test_a_count_is_kept_as_far_as_it_matters_unless_that_is_slow_to_find(most, left):
    class Counts(Update, frozen=True):
        def __call__(self, status):
            return status._replace(scars=frozenset({min(max(status.scars, default=0) + 1, most)}))

    class WoundsIfLate(Forced, frozen=True):
        def follow(self, view):
            is_late = view.see(TARGET, lambda status: max(status.scars, default=0) >= most // 2)
            return Apply((Change(ACTOR, update=Counts()), Change(TARGET, int(is_late))))

    turn, setup = Choose(TARGET, WoundsIfLate(), END), scars(lambda view: False)
    setup = replace(setup, fighters=tuple(replace(own, turns={"": turn}) for own in setup.fighters))
    folded = folding.folded(setup, Call(), in_a_hurry=True)
    assert (folded and left_of(folded, most + 1)) == left


def test_a_fault_in_a_game_is_not_folded_away():
    setup = scars(lambda view: view.see(ACTOR, lambda status: 1 // (len(status.scars & {7, 8}) - 2) > 0))
    with pytest.raises(ZeroDivisionError):
        Solving(setup, Method(exact=True), Needs(), Call()).solve()


def test_it_can_be_cancelled():
    call = Call()
    call.cancel()
    with pytest.raises(Cancelled):
        folding.folded(scars(lambda view: False), call)


@examples(0.2)
@given(wfrp3_files([(1, 1), (2, 1)], small=True, threshold=3) | wild_files([(1, 1), (2, 1)], brisk=True))
def test_random_fights_have_the_same_odds_folded(file):
    setup = FightQuestion(load(file)).prepare(Call()).setup
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(folding, "_WORTH_FOLDING", 1)
        patch.setattr(limits, "EXACT_STATES", 3000)
        folded = folding.folded(setup, Call(), in_a_hurry=True)
        assume(folded and folded.policy.stand_ins)
        try:
            assert same_odds(exactly(setup), exactly(folded))
        except LimitError:
            assume(False)


@pytest.mark.long
def test_it_finds_the_critical_wounds_that_cannot_affect_a_thug(monkeypatch):
    def asked():
        return fight(FIGHTS / "plain-duel.toml", exact=True, set={"rules.criticals": "table"})

    known, weights = asked(), by_hand.critical_weights
    monkeypatch.setattr(
        by_hand, "critical_weights", lambda table, who, all: table.weights if who.npc else weights(table, who, all)
    )
    assert asked().heroes == known.heroes
    monkeypatch.setattr(folding, "_POINTS", 0)
    with pytest.raises(LimitError, match="--exact cannot be met"):
        asked()
