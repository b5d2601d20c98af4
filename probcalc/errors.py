"""The errors that probcalc raises on purpose. Each message gives the cause and the cure."""

from collections.abc import Iterable


class ProbcalcError(Exception):
    """The base of every refusal."""


class InputError(ProbcalcError, ValueError):
    """The input has no meaning, or more than one."""


class LimitError(ProbcalcError):
    """The question has an answer, but it lies past a stated limit."""


def missing_extra(extra: str, flag: str) -> InputError:
    return InputError(
        f'{flag} needs the "{extra}" extra, which is not installed; '
        f'in the folder that you installed probcalc from, run: pip install ".[{extra}]"'
    )


def quoted(value: object) -> str:
    """A user's value, short and safe to print in a message."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and value.bit_length() > 200:
        return "a number of over 60 digits"
    text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(value)[:61])
    text = text if len(text) <= 60 else text[:57] + "..."
    return f'"{text}"' if isinstance(value, str) else text


def suggest(word: str, known: Iterable[str]) -> str:
    """The cure for an unknown word: the nearest known one, or else the choices."""
    from difflib import get_close_matches

    choices = list(dict.fromkeys(known))
    if close := get_close_matches(word[:100], choices, n=1):
        return f'did you mean "{close[0]}"?'
    if not choices:
        return "there are none to choose from"
    return "choose from " + ", ".join(choices[:30]) + (", ..." if len(choices) > 30 else "")
