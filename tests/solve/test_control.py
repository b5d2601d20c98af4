"""Estimates with the luck taken out: they need fewer trials, still hold the truth, and agree with themselves."""

import math
import statistics
from dataclasses import replace

import numpy as np
import pytest

from probcalc import Call, fight, limits, matchups
from probcalc.model.steps import ACTOR, END, TARGET, Apply, Change, Choose, Roll
from probcalc.probability.numbers import betting
from probcalc.questions.fight import FightQuestion
from probcalc.questions.loading import load
from probcalc.solve.choice import Needs, Solving
from probcalc.solve.method import Method
from probcalc.solve.sampled.control import fitting, planning
from probcalc.solve.sampled.control.harms import harms_in
from probcalc.solve.sampled.control.swings import GRADES, RollLog
from probcalc.solve.sampled.sample import played
from tests.helpers import FIGHTS, paired_figures
from tests.solve import toy
from tests.solve.test_estimates import near

DUEL = FIGHTS / "plain-duel.toml"


@pytest.fixture
def always(monkeypatch):
    monkeypatch.setattr(planning, "WORTH_SAVING", 0)


def setup_of(file):
    return FightQuestion(load(file)).prepare(Call()).setup


def test_one_bet_by_hand():
    # The wealth is 1.25 * 0.75 = 0.9375 either way, so each end is (sqrt(0.9375 / 200) - 1) / 0.5 from the centre.
    values = np.array([1.0, 0.0])
    low, high = betting.Bets(0.5, 0.5).plus(values, values).interval
    assert (low, high) == pytest.approx((0.5 - 1.863069, 0.5 + 1.863069), abs=1e-6)


@pytest.mark.parametrize("chance", [0.002, 0.05, 0.5, 0.9])
@pytest.mark.parametrize("centre", [0.0, 0.5])
def test_bets_on_a_coin_miss_no_more_than_they_may(chance, centre):
    trials, below, above = 400, 0.0, 0.0
    stake = betting.stake_for(trials, chance * (1 - chance), 1)
    for heads in range(trials + 1):
        values = (np.arange(trials) < heads).astype(float)
        low, high = betting.Bets(stake, centre).plus(values, values).interval
        weight = math.comb(trials, heads) * chance**heads * (1 - chance) ** (trials - heads)
        below, above = below + weight * (high < chance), above + weight * (low > chance)
    assert max(below, above) <= 0.005 and below + above > 0


def test_the_planned_trials_give_the_width_that_was_asked_for():
    trials = betting.trials_for(0.01, 0.25, 1)
    values = (np.arange(trials) % 2).astype(float)
    low, high = betting.Bets(betting.stake_for(trials, 0.25, 1), 0.5).plus(values, values).interval
    assert (low, high) == pytest.approx((0.49, 0.51), abs=2e-5)


def test_the_means_of_harm_are_those_of_every_grade():
    log, random = RollLog(1), np.random.default_rng(1)
    rolls = np.zeros((900, 7), np.int32)
    rolls[:, 0], rolls[:, 1] = random.integers(0, 3, 900), random.integers(0, GRADES, 900)
    rolls[:, 3] = np.where(rolls[:, 0] == 0, rolls[:, 1] // 40, 0)  # Chance 0 wounds role 1, and chance 1 heals role 2.
    rolls[:, 4] = np.where(rolls[:, 0] == 1, -(rolls[:, 1] // 100), 0)
    log.earlier.append(rolls)
    harms = harms_in(log)
    assert harms.roles[harms.rows[:2]].tolist() == [1, 2] and not harms.rows[2:].any()
    assert harms.wounds[harms.rows[:2], -1].tolist() == [6, -2]
    for row, wounds in enumerate(harms.wounds.tolist()):
        for left in range(1, 12):
            column = min(left, harms.falls.shape[1] - 1)
            assert harms.falls[row, column] == sum(own >= left for own in wounds)
            assert harms.dealt[row, column] == sum(min(own, left) for own in wounds)


@pytest.mark.parametrize("name", ["turn-support", "wild-party", "dnd-pack", "genesys-brawl"])
def test_luck_is_nothing_on_average_and_within_its_bound(name):
    setup, call = setup_of(FIGHTS / f"{name}.toml"), Call()
    control = fitting.fitted(setup, call, 1, 1000)
    [fights] = played(setup, call, 1, range(20_000), begun=control.begun)
    luck, won = control.luck(fights), fights.endings == 1
    assert abs(luck.mean()) < 3.5 * luck.std() / math.sqrt(len(luck))
    assert np.abs(luck).max() <= control.most_luck(setup) and np.var(won - luck) < np.var(won)


def test_a_swing_stops_at_its_bound_and_is_still_nothing_on_average():
    setup, call = setup_of(DUEL), Call()
    control = fitting.fitted(setup, call, 1, 1000)
    control = control._replace(weights=control.weights * 20, opening_weights=(0.0,) * len(control.opening_weights))
    [fights] = played(setup, call, 1, range(50_000), begun=control.begun)
    luck = control.luck(fights)
    assert (np.abs(luck) >= 2).mean() > 0.9 and np.abs(luck).max() <= control.most_luck(setup)
    assert abs(luck.mean()) < 3.5 * luck.std() / math.sqrt(len(luck))


def test_a_party_needs_under_half_the_trials(monkeypatch):
    controlled = fight(FIGHTS / "four-against-four.toml").estimate
    monkeypatch.setattr(planning, "WORTH_SAVING", math.inf)
    plain = fight(FIGHTS / "four-against-four.toml", seed=2).estimate
    assert controlled.trials < plain.trials / 2 and abs(controlled.heroes.value - plain.heroes.value) < 0.004
    assert all(
        own.value - 0.0025 <= own.low < own.high <= own.value + 0.0025 for own in (controlled.heroes, controlled.foes)
    )


@pytest.mark.parametrize("name", ["plain-duel", "wild-duel"])
def test_every_figure_is_near_the_exact_one_and_they_agree(name, always):
    found, exact = (fight(FIGHTS / f"{name}.toml", **how) for how in ({"estimate": True}, {"exact": True}))
    assert all(near(number, truth) for number, truth in paired_figures(found, exact))
    heroes, foes, draw = map(float, (found.heroes, found.foes, found.draw))
    assert heroes * found.estimate.trials != pytest.approx(round(heroes * found.estimate.trials), abs=1e-4)
    assert heroes + foes + draw == pytest.approx(1) == sum(map(float, found.rounds.exactly.values()))
    assert float(found.combatants[1].falls) == pytest.approx(heroes + draw)
    assert float(found.any_hero_falls) == pytest.approx(foes + draw)
    assert float(found.by_round[max(found.by_round)]["heroes"]) == pytest.approx(heroes)


def solved(setup, call, needs=None, **method):
    return Solving(setup, Method(estimate=True, **method), needs or Needs(), call).solve().tally


def test_intervals_hold_the_truth_and_the_precision(always):
    setup, call, truth = setup_of(DUEL), Call(), float(fight(DUEL, exact=True).heroes)
    tallies = [solved(setup, call, precision=0.006, seed=seed) for seed in range(60)]
    found = [tally.ending("heroes") for tally in tallies]
    assert all(tally.wager for tally in tallies) and sum(not own.low <= truth <= own.high for own in found) <= 2
    assert all(max(own.high - own.value, own.value - own.low) <= 0.006 for own in found)
    # An end is 3.3 standard errors from the value.
    errors = [(own.value - truth) / ((own.high - own.low) / 2 / 3.3) for own in found]
    assert abs(statistics.fmean(errors)) < 0.45 and 0.6 < statistics.pstdev(errors) < 1.3


def test_too_few_planned_trials_are_made_up_for(always, monkeypatch):
    monkeypatch.setattr(planning, "_AIM", 1.25)
    tally = solved(setup_of(FIGHTS / "four-against-four.toml"), Call(), precision=0.004)
    heroes = tally.ending("heroes")
    assert tally.wager.trials > 1.2 * tally.trials and 0.007 < heroes.high - heroes.low <= 0.008


def test_watching_changes_nothing(always):
    setup, seen = setup_of(DUEL), []
    assert solved(setup, Call(), Needs(watcher=seen.append)).figures == solved(setup, Call()).figures
    assert sum(own.tally.wager is not None for own in seen) > 1


def test_unfinished_fights_widen_the_interval_around_the_truth(always, monkeypatch):
    exact, setup, call = fight(DUEL, exact=True), setup_of(DUEL), Call()
    solving = Solving(setup, Method(estimate=True), Needs(), call)
    assert not solving.pilot.outlasts_the_limit
    _, wager = planning.planned(solving.method, solving.pilot)
    monkeypatch.setattr(limits, "ROUNDS", 4)
    [fights] = played(setup, call, 1, range(50_000), begun=wager.control.begun)
    low, high = wager.plus(fights).bets["heroes"].interval
    assert low < exact.heroes < high and high - low > len(fights.live) / fights.size > 0.05


@pytest.mark.parametrize("rolls_to_hit", [False, True])
def test_a_fight_that_is_over_in_one_round(rolls_to_hit, always):
    # Whoever goes first wins: the hero on a tie, so three times in four. With a roll, a 1 on a d4 fells the striker.
    class Strikes(Roll, frozen=True):
        def after(self, face):
            return Apply((Change(TARGET if face > 1 else ACTOR, 1),))

    turn = Choose(TARGET, Strikes(toy.D4) if rolls_to_hit else Apply((Change(TARGET, 1),)), END)
    setup = toy.setup(toy.rash, (("heroes", 1, 1), ("foes", 1, 1)), turn)
    setup = replace(setup, fighters=tuple(replace(own, initiative=toy.COIN) for own in setup.fighters))
    tally = solved(setup, Call())
    heroes = tally.ending("heroes")
    assert heroes.low < (10 / 16 if rolls_to_hit else 3 / 4) < heroes.high < heroes.low + 0.005


def test_matchups_widen_plain_counts(always, monkeypatch):
    def asked():
        return matchups("knight,brute", system="wild-d6", estimate=True, precision=0.005)

    found = asked()
    monkeypatch.setattr(planning, "WORTH_SAVING", math.inf)
    assert asked() == found
