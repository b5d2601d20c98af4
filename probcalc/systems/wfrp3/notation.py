"""The ways to write a pool."""

import re
from collections.abc import Iterator, Sequence

from probcalc import limits
from probcalc.dice.pasted import without_command
from probcalc.errors import InputError, quoted, suggest
from probcalc.files.spelling import slug
from probcalc.systems.wfrp3.dice import COLOURS

NOTATIONS = ("words", "roll20", "foundry")
LETTERS = dict(zip("bgrywpk", COLOURS, strict=True))
_ROLL20 = ("characteristic", "reckless", "conservative", "expertise", "fortune", "challenge", "misfortune")
_FOUNDRY = dict(zip("aorefhm", COLOURS, strict=True))
_EXAMPLE = 'write it like "3 blue, 1 purple" or 3B1P'
# The expertise die's explosion is spelled out in Foundry, and is part of the die here.
_FOUNDRY_TERM = re.compile(r"([0-9]*|n)d([aorefhm])(x3?)?(?![^\W_])")
_TOKEN = re.compile(r"[0-9]+|[^\W\d_]+(?:[-_][^\W_]+)*|[^\s,+;]")

# A count of None stands for `n`, which only `formula` takes.
Term = tuple[int | None, str]


def candidates(word: str, names: Sequence[str]) -> list[str]:
    """The dice that a word could mean: by name, colour, letter, plural or prefix."""
    word = slug(word)
    known = {colour: name for name, colour in COLOURS.items()} | {slug(name): slug(name) for name in names}
    for form in (word, word.removesuffix("s")) if len(word) > 2 else (word,):
        if form in known:
            return [known[form]]
    if len(word) < 2:
        return [LETTERS[word]] if word in LETTERS else []
    return list(dict.fromkeys(name for full, name in known.items() if full.startswith(word)))


def parse(text: str, notation: str | None, names: Sequence[str]) -> list[Term]:
    """
    >>> parse("3 Blue + purple, n y", None, list(COLOURS))
    [(3, 'characteristic'), (1, 'challenge'), (None, 'expertise')]
    """
    limits.enforce(len(text), limits.TEXT, "characters in a pool", "use counts, such as 12 blue")
    style = slug(notation or "words")
    if style not in NOTATIONS:
        raise InputError(f"{quoted(notation)} is not a notation", suggest(style, NOTATIONS), "--notation")
    command, text = without_command(text)
    # A pasted command says which notation it is in.
    if notation is None and command:
        style = "roll20" if text.isdigit() else "foundry" if _FOUNDRY_TERM.match(text.casefold()) else style
    if style == "roll20":
        if not re.fullmatch(r"[0-9]{1,7}", text.strip()):
            raise InputError(f"{quoted(text)} is not a roll20 pool", f"give up to seven digits: {', '.join(_ROLL20)}")
        return [(int(digit), name) for digit, name in zip(text.strip(), _ROLL20, strict=False)]
    return list(_foundry(text) if style == "foundry" else _words(text, names))


def totals(terms: Sequence[Term]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for number, name in terms:
        if number is None:
            raise InputError(f'"n {name}" has no count', "give a number, or ask probcalc formula for the odds in n")
        counts[name] = counts.get(name, 0) + number
    return counts


def _foundry(text: str) -> Iterator[Term]:
    for term in filter(None, re.split(r"[\s,+]+", text.casefold())):
        found = _FOUNDRY_TERM.fullmatch(term)
        if not found:
            known = ", ".join(f"d{letter} {name}" for letter, name in _FOUNDRY.items())
            raise InputError(f"{quoted(term)} is not a foundry term", f"write it like 2da + 1dh, with {known}")
        if found[3] and _FOUNDRY[found[2]] != "expertise":
            raise InputError(f"{quoted(term)} explodes, but only the expertise die does", f"leave out {found[3]}")
        yield None if found[1] == "n" else int(found[1] or 1), _FOUNDRY[found[2]]


def _words(text: str, names: Sequence[str]) -> Iterator[Term]:
    folded = text.casefold()
    # A user's die may have a space or a digit in its name.
    odd = sorted((slug(name) for name in names if not slug(name).isalpha()), key=len, reverse=True)
    patterns = ["[-_ ]".join(map(re.escape, name.split("-"))) + r"s?(?![^\W_])" for name in odd]
    for part in re.split(r"[,+;]", folded):
        count = None
        for token in re.findall("|".join([*patterns, _TOKEN.pattern]), part):
            if token in ("dice", "die", "and", "x", "×") and not candidates(token, names):
                continue
            if token == "n" or (token.isascii() and token.isdigit()):
                if count is not None:
                    raise InputError(f"the count {quoted(count)} has no die", _EXAMPLE, quoted(text))
                count = token
                continue
            if count is None and token[0] == "n" and token[1:] in LETTERS and not candidates(token, names):
                count, token = "n", token[1:]
            for name in _dice(token, text, names):
                yield None if count == "n" else int(count or 1), name
                count = None
        if count is not None:
            cure = "add --notation roll20 if these are Roll20's digits" if text.strip().isdigit() else _EXAMPLE
            raise InputError(f"the count {quoted(count)} has no die", cure, quoted(text))


def _dice(word: str, text: str, names: Sequence[str]) -> list[str]:
    found = candidates(word, names)
    if len(found) > 1:
        choices = " or ".join(f"{name} ({COLOURS[name]})" if name in COLOURS else name for name in found)
        raise InputError(f"{quoted(word)} could be {choices}", "write more of the word")
    if found:
        return found
    if set(word) <= LETTERS.keys():  # BBGP
        return [LETTERS[letter] for letter in word]
    if not word[0].isalpha():
        cure = _EXAMPLE
    elif word == "d":
        cure = "add --system wild-d6 for a pool of d6"
    elif word[0] == "d" and word[1:] in _FOUNDRY:
        cure = "add --notation foundry for Foundry's terms"
    elif len(word) == 1:
        cure = "the letters are " + ", ".join(f"{k.upper()} {COLOURS[name]}" for k, name in LETTERS.items())
    else:
        cure = suggest(word, [*COLOURS.values(), *names])
    raise InputError(f"{quoted(word)} is not a die", cure, quoted(text))
