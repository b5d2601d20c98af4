"""A pool's generating function, and its chance of success in n."""

from typing import Any

import sympy

from probcalc.dice.formula import N, generating_function, power_series, rational, times_power
from probcalc.dice.pool import project
from probcalc.errors import InputError
from probcalc.files.definitions import Definitions
from probcalc.probability.frozen import FrozenMap
from probcalc.results import Formula
from probcalc.systems.interface import Request
from probcalc.systems.wild_d6.check import assumptions, check, edges, need_of, terms
from probcalc.systems.wild_d6.roll import Roll, roll_of
from probcalc.systems.wild_d6.schema import Rules
from probcalc.systems.wild_d6.wild_die import SIDES, d6

S = sympy.Symbol("s")


def formula(definitions: Definitions, request: Request) -> Formula:
    rules, counts = definitions.table("rules", Rules), terms(request)
    if counts.count(None) > 1:
        raise InputError("more than one count is n", "give the others numbers")
    notes, closed_form = [], None
    if None not in counts:
        roll = check(definitions, request).dice
        words, expression = roll.words, _twice(roll) if roll.keep else _function(roll, roll.dice)
    else:
        # Two dice stand in for n, so that a die less leaves a pool.
        roll = roll_of(rules, sum(filter(None, counts)) + 2, *edges(request))
        extra = roll.dice - 2
        words = roll.words.replace(str(roll.dice), f"({N + extra})" if extra else "n", 1)
        expression = _function(roll, N + extra)
        closed_form = _success(roll, extra, need_of(request))
        notes.append(f"The formulas hold for n of {max(1, 1 - extra)} or more.")
        if roll.keep:
            notes.append("The generating function is that of one of the two rolls.")
    return Formula(
        system="wild-d6",
        assumptions=FrozenMap(assumptions(rules, request)),
        notes=tuple(notes),
        words=words,
        expression=expression,
        symbols=FrozenMap({"s": "successes"}),
        closed_form=closed_form,
    )


def _dice(roll: Roll) -> tuple[Any, Any, Any]:
    """An ordinary die; the Wild Die, but for the sides that cancel a success; and the chance of those."""
    ordinary, further = (generating_function(project(d6(roll.success_on, on), ((1,),)), [S]) for on in (False, True))
    wild = sum(f.sides * S**f.successes * (further if f.again else 1) for f in roll.faces if f.successes >= 0)
    cancelling = sympy.Rational(sum(face.sides for face in roll.faces if face.successes < 0), SIDES)
    below = sympy.denom(further)
    return sympy.expand(ordinary), sympy.expand(sympy.cancel(wild * below / SIDES)) / below, cancelling


def _function(roll: Roll, dice: Any) -> Any:
    ordinary, wild, cancelling = _dice(roll)
    if not roll.wild_die:
        return ordinary**dice
    # When the Wild Die cancels, the others lose a success, if they have one.
    others, blank = ordinary ** (dice - 1), ordinary.subs(S, 0) ** (dice - 1)
    return others * wild + ((others - blank) / S + blank) * cancelling


def _twice(roll: Roll) -> Any:
    chances = roll.results(0).map(lambda result: result.successes).chances()
    head = sum(rational(chance) * S**k for k, chance in chances.items() if k <= roll.dice)
    return head + sum(rational(t.first) * S**t.start / (1 - rational(t.ratio) * S) for t in roll.tail)


def _success(roll: Roll, extra: int, need: int) -> Any:
    ordinary, wild, cancelling = _dice(roll)
    base, series = power_series(ordinary, S, need + 1)
    others = [term.subs(N, N + (extra - roll.wild_die)) for term in series]
    if roll.wild_die:
        first, own = power_series(wild + cancelling, S, need)
        short = sum(first * own[i].subs(N, 1) * others[j] for i in range(need) for j in range(need - i))
        short += others[need] * cancelling
    else:
        short = sum(others[:need])
    failure = times_power(short * base ** (extra - roll.wild_die), base)
    return {0: 1 - failure, 1: 1 - failure**2, -1: (1 - failure) ** 2}[roll.keep]
