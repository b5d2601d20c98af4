"""Builders for small cases that can be worked by hand."""

from fractions import Fraction
from pathlib import Path

import click

from probcalc import Bounded
from probcalc.cli import main

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
FIGHTS = FIXTURES / "fights"
DICE = ("characteristic", "conservative", "reckless", "expertise", "fortune", "challenge", "misfortune")


def rows(distribution):
    """The rows that can happen."""
    return {value: chance for value, chance in distribution.exactly.items() if chance}


def holds(number, truth):
    if isinstance(number, Bounded):
        return abs(Fraction(number.value) - Fraction(truth)) <= Fraction(number.error)
    return number == truth


def paired_figures(one, other):
    """Each figure that two answers to one fight both have, but for the mean and variance of rounds."""
    names = ("heroes", "foes", "draw", "endless", "any_hero_falls")
    yield from ((getattr(one, name), getattr(other, name)) for name in names)
    tables = [(one.rounds.exactly, other.rounds.exactly), (one.rounds.at_least, other.rounds.at_least)]
    tables += [(one.by_round[round], other.by_round[round]) for round in one.by_round.keys() & other.by_round.keys()]
    for a, b in zip(one.combatants, other.combatants, strict=True):
        yield from ((a.falls, b.falls), (a.wounds.mean, b.wounds.mean), (a.wounds.variance, b.wounds.variance))
        yield from [(a.dies, b.dies)] * (a.dies is not None)
        tables += [(a.wounds.exactly, b.wounds.exactly), (a.wounds.at_least, b.wounds.at_least)]
    yield from ((a[key], b[key]) for a, b in tables for key in a.keys() & b.keys())


def loaded(**faces):
    """Dice that always show one face: a blank, unless given."""
    return {
        name: {"faces": faces.get(name) if isinstance(faces.get(name), list) else [faces.get(name, {})]}
        for name in DICE
    }


def commands(command=main, path=()):
    """Every command and group, by its words."""
    found = {path: command}
    for name in command.list_commands(None) if isinstance(command, click.Group) else ():
        found |= commands(command.get_command(None, name), (*path, name))
    return found
