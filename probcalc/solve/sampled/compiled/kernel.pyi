from typing import TypeAlias

from probcalc.probability.arrays import Ints

# The arrays of `Fights`, as one tuple in the order of kernel.c, and then the numbers and flags of the round.
Round: TypeAlias = tuple[tuple[Ints, ...] | int, ...]

class EndlessTurn(Exception): ...

def new_memory() -> object: ...
def play_round(memory: object, methods: tuple[object, ...], /, *round: object) -> int: ...
