"""Formulas are checked against the numeric route, which shares no algebra with them."""

import pytest
import sympy

from probcalc import InputError, formula, odds
from probcalc.dice.formula import N

s, b, c = sympy.symbols("s b c")


def test_the_expertise_die():
    assert sympy.simplify(formula("Y").expression - (1 + s + 2 * b + c) / (6 - s)) == 0


@pytest.mark.parametrize(
    "pool", ["n blue, 1 purple", "nR 2P 1K", "nY 1B 2P", "2Y 1B nP", "nK 3B", "nB 2B 1Y 1P", "n purple", "n white"]
)
def test_the_closed_form_in_n(pool):
    found = formula(pool).closed_form
    for n in (1, 2, 3, 7):
        assert found.subs(N, n) == odds(pool.replace("n", str(n), 1)).success


WILD = [{}, {"advantage": True}, {"set": {"rules.implode": "none"}}, {"set": {"rules.wild_die": False}}]
WILD += [
    {edge: True, "set": {"rules.advantage": rule}}
    for edge in ("advantage", "disadvantage")
    for rule in ("die", "twice")
]


@pytest.mark.parametrize("flags", WILD)
def test_wild_formulas(flags):
    found = formula("nd", system="wild-d6", need=3, **flags).closed_form
    for n in (2, 3, 6):
        assert found.subs(N, n) == odds(f"{n}d", system="wild-d6", need=3, **flags).success
    function = sympy.cancel(formula("2d", system="wild-d6", **flags).expression)
    exactly = odds("2d", system="wild-d6", **flags).successes.exactly
    for k in range(5):
        assert sympy.diff(function, s, k).subs(s, 0) / sympy.factorial(k) == exactly.get(k, 0)


def test_the_printed_formula_reads_back(run):
    text = run("formula", "2B1P").stdout.splitlines()[0].removeprefix("G = ")
    assert sympy.expand(sympy.sympify(text)).subs({b: 1, "x": 1}).coeff(s, 2) == sympy.Rational(1, 4) / 2
    assert "\\frac" in run("formula", "2B1P", "--latex").stdout


def test_two_unknowns_are_refused():
    with pytest.raises(InputError, match="more than one"):
        formula("nB nP")
