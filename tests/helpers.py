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
        return abs(Fraction(number.value) - truth) <= Fraction(number.error)
    return number == truth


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
