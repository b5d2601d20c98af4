"""The options of a wild-d6 pool."""

from typing import Annotated, TypedDict

from probcalc.systems.flags import Flag


class Rolling(TypedDict, total=False):
    advantage: Annotated[bool, Flag("wild-d6: roll with advantage.", opposite="disadvantage")]
    disadvantage: Annotated[bool, Flag("wild-d6: roll with disadvantage.")]


class Counting(TypedDict, total=False):
    need: Annotated[int | None, Flag("wild-d6: the successes needed to pass (default 1).")]


class Options(Counting, Rolling, total=False):
    pass
