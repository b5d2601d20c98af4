"""A pool's generating function, and its chance of success in n."""

import sympy

from probcalc.dice.formula import N, generating_function, product, success_in_n
from probcalc.dice.pool import project
from probcalc.errors import InputError
from probcalc.files.definitions import Definitions
from probcalc.probability.frozen import FrozenMap
from probcalc.results import Formula
from probcalc.systems.interface import Request
from probcalc.systems.wfrp3 import dice, notation
from probcalc.systems.wfrp3.check import check, counts_of, spending, terms

_SYMBOLS = {
    "s": "net successes",
    "b": "net boons",
    "c": "comets",
    "x": "chaos stars",
    "d": "delays",
    "e": "exertions",
}


def formula(definitions: Definitions, request: Request) -> Formula:
    asked, assumptions = terms(definitions, request)
    varied = [name for number, name in asked if number is None]
    if len(varied) > 1:
        raise InputError("more than one count is n", "give the others numbers")
    if varied:
        rest = dice.pool(definitions, notation.totals([term for term in asked if term[0] is not None]))
    else:
        rest = check(definitions, request).pool
    numbers = dict.fromkeys(varied, N) | {name: n + N * varied.count(name) for name, n in rest.named.items()}
    variables, counts = sympy.symbols(list(_SYMBOLS)), tuple(dice.NET.values())
    expression = product(
        [
            (generating_function(project(dice.die(definitions, name), counts), variables), n)
            for name, n in numbers.items()
        ]
    )
    closed_form = None
    if varied:
        assumptions |= {"comet": spending(request)["comet"]}
        successes = counts_of(**spending(request))["successes"]
        closed_form = success_in_n(rest, dice.die(definitions, varied[0]), successes)
    used = set(map(str, expression.free_symbols))
    return Formula(
        system="wfrp3",
        assumptions=FrozenMap(assumptions),
        words=dice.words(numbers),
        expression=expression,
        symbols=FrozenMap((letter, meaning) for letter, meaning in _SYMBOLS.items() if letter in used),
        closed_form=closed_form,
    )
