"""The games. Everything above this package knows them only through `interface`."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from probcalc.errors import InputError, quoted, suggest
from probcalc.files.spelling import key_form

if TYPE_CHECKING:
    from probcalc.systems.interface import System

NAMES = ("wfrp3", "wild-d6")


def system_name(name: object, label: str = "--system") -> str:
    for known in NAMES:
        if key_form(str(name)) == key_form(known):
            return known
    raise InputError(f"{quoted(name)} is not a system", suggest(str(name), NAMES), label)


@cache
def system(name: str) -> "System":
    found: System = import_module(f"{__name__}.{name.replace('-', '_')}.system").SYSTEM
    return found
