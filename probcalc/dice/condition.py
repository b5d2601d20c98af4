"""`--where` and `--given`: comparisons joined by and, or, not and brackets. Parsed, never evaluated."""

import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn

from probcalc import limits
from probcalc.errors import InputError, quoted, suggest

Test = Callable[[Mapping[str, int]], bool]

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "≥": operator.ge,
    "<=": operator.le,
    "≤": operator.le,
    "==": operator.eq,
    "=": operator.eq,
    "!=": operator.ne,
    "≠": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
}
_TOKEN = re.compile(r"[<>=!]=|[-+]?[0-9]+(?:\.[0-9]+)?|\w+|\S")
_NUMBER = re.compile(r"[-+]?[0-9]{1,6}(\.0+)?")


@dataclass(frozen=True)
class Condition:
    """`numbers` holds what each count is compared with, which says where it can be clamped."""

    holds: Test
    numbers: Mapping[str, Sequence[int]]


def parse_condition(text: str, counts: Sequence[str], label: str = "--where") -> Condition:
    """
    >>> parse_condition("not (boons < 2 or stars = 1)", ["boons", "stars"]).holds({"boons": 2, "stars": 0})
    True
    """
    limits.enforce(len(text), limits.TEXT, f"characters in {label}", "shorten it")
    parser = _Parser(text, counts, label)
    test = parser.either(0)
    if parser.tokens:
        parser.fail('"and", "or" or the end', parser.take())
    return Condition(test, parser.numbers)


class _Parser:
    def __init__(self, text: str, counts: Sequence[str], label: str) -> None:
        self.tokens = _TOKEN.findall(text.casefold().replace("−", "-"))[::-1]
        self.counts, self.label = counts, f"{label} {quoted(text)}"
        self.numbers: dict[str, list[int]] = {}

    def take(self) -> str:
        return str(self.tokens.pop()) if self.tokens else ""

    def accept(self, word: str) -> bool:
        return self.tokens[-1:] == [word] and bool(self.take())

    def fail(self, wanted: str, token: str) -> NoReturn:
        found = quoted(token) if token else "the end"
        raise InputError(f"expected {wanted} but found {found}", 'write it like "successes>=1"', self.label)

    def either(self, depth: int) -> Test:
        parts = [self.both(depth)]
        while self.accept("or"):
            parts.append(self.both(depth))
        return parts[0] if len(parts) == 1 else lambda roll: any(part(roll) for part in parts)

    def both(self, depth: int) -> Test:
        parts = [self.single(depth)]
        while self.accept("and"):
            parts.append(self.single(depth))
        return parts[0] if len(parts) == 1 else lambda roll: all(part(roll) for part in parts)

    def single(self, depth: int) -> Test:
        limits.enforce(depth, limits.NESTING, "nesting", "use fewer brackets", self.label)
        if self.accept("not"):
            inner = self.single(depth + 1)
            return lambda roll: not inner(roll)
        if self.accept("("):
            inner = self.either(depth + 1)
            if not self.accept(")"):
                self.fail('")"', self.take())
            return inner
        return self.comparison()

    def comparison(self) -> Test:
        left, sign, right = self.take(), self.take(), self.take()
        backward = bool(_NUMBER.fullmatch(left))
        word, number = (right, left) if backward else (left, right)
        if not word[:1].isalpha():
            self.fail("the name of a count", word)
        name = next((c for c in self.counts if word in (c, c + "s") or c in (word + "s", word + "es")), None)
        if name is None:
            raise InputError(f"unknown count {quoted(word)}", suggest(word, self.counts), self.label)
        if sign not in _COMPARISONS:
            self.fail("one of >= <= > < == !=", sign)
        if not _NUMBER.fullmatch(number):
            self.fail("a whole number of at most six digits", number)
        compare, value = _COMPARISONS[sign], int(float(number))
        self.numbers.setdefault(name, []).append(value)
        return (lambda roll: compare(value, roll[name])) if backward else lambda roll: compare(roll[name], value)
