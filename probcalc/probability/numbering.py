"""Small numbers for values, so that they can index lists and arrays."""

from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Numbering(Generic[T]):
    """Gives each distinct value a number, in the order met.

    >>> number = Numbering("none")
    >>> number("a"), number("b"), number("a"), number.values[2]
    (1, 2, 1, 'b')
    """

    def __init__(self, *first: T) -> None:
        self.values: list[T] = list(first)
        self.numbers: dict[T, int] = {value: number for number, value in enumerate(first)}

    def __call__(self, value: T) -> int:
        number = self.numbers.get(value)
        if number is None:
            number = self.numbers[value] = len(self.values)
            self.values.append(value)
        return number
