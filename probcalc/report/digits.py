"""Numbers for people: only digits that are certain."""

import math
from fractions import Fraction

from probcalc.probability.numbers import Bounded, Estimate, Number, digits

_SHORT_FRACTION = 10**9


def rounded(value: Fraction | float, places: int) -> str:
    """Halves round away from zero, as people expect."""
    top, bottom = value.as_integer_ratio()
    text = str((2 * abs(top) * 10**places + bottom) // (2 * bottom)).zfill(places + 1)
    sign = "-" if top < 0 and text.strip("0") else ""
    return f"{sign}{text[:-places]}.{text[-places:]}" if places else sign + text


def decimal(number: Number, places: int = 2, scale: int = 1, unit: str = "", floor: bool = False) -> str:
    """A number rounded. Where its bound leaves the last place open: a place fewer, or else a range."""
    if isinstance(number, Fraction):
        return rounded(number * scale, places) + unit
    if number.error is None:
        return "~" + rounded(Fraction(number.value) * scale, places) + unit
    low, high = Fraction(number.low) * scale, Fraction(number.high) * scale
    if floor:
        low, high = max(low, Fraction(0)), min(high, Fraction(scale))
    for shown in (places, max(0, places - 1)):
        if rounded(low, shown) == rounded(high, shown):
            return rounded(low, shown) + unit
    if high - low >= 1:
        places = min(places, 1)
    step = Fraction(1, 10**places)
    ends = (rounded(end * step, places) for end in (math.floor(low / step), math.ceil(high / step)))
    return " to ".join(ends) + unit


def percent(number: Number, places: int = 2) -> str:
    """Only what is impossible shows as 0%, and only what is certain as 100%.

    >>> [percent(Fraction(n, 10**6)) for n in (0, 1, 593750, 999999)]
    ['0%', '<0.01%', '59.38%', '>99.99%']
    """
    if number in (0, 1):
        return f"{number}00%".removeprefix("00")
    low, high = (number.low, number.high) if isinstance(number, Bounded) else (number, number)
    least = Fraction(1, 10**places)
    # An exact number needs these forms only where rounding would call it impossible or certain.
    edge = least / (100 if isinstance(number, Bounded) else 200)
    if high < edge:
        return f"<{rounded(least, places)}%"
    if low > 1 - edge or low == 1 - edge == high:
        return f">{rounded(100 - least, places)}%"
    return decimal(number, places, 100, "%", floor=True)


def exactly(number: Number, long: bool = False) -> str:
    """The fraction, if there is one and it is short or was asked for."""
    if not isinstance(number, Fraction) or number.denominator == 1:
        return ""
    return digits(number) if long or number.denominator < _SHORT_FRACTION else ""


def interval(estimate: Estimate, scale: int = 100, unit: str = "%") -> str:
    low, high = math.floor(estimate.low * scale * 10) / 10, math.ceil(estimate.high * scale * 10) / 10
    return f"~{estimate.value * scale:.1f}{unit} ({low:.1f} to {high:.1f})"
