"""TOML, with the slips that people make by hand mended where they have one meaning."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from probcalc import limits
from probcalc.errors import InputError, LimitError, Place, quoted

_STRINGS = r'''"""(?:\\.|[^\\])*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|\#[^\n]*'''
_WORDS = r"[^\W\d][\w-]*(?:[ ][\w-]+)*"
_SLIPS = re.compile(
    rf"""(?P<kept>{_STRINGS})
    | [“”„](?P<curly>[^“”"\n\\]{{0,200}})[“”]
    | (?P<space>[\u00a0\u2007\u202f\u200b\ufeff\u3000])
    | (?<==)[ \t]*(?P<comma>[-+]?[0-9]+,[0-9]+)(?=[ \t]*(?:[,}}\#\n]|$))
    | (?<![\w-])(?P<word>{_WORDS})
    """,
    re.VERBOSE | re.DOTALL,
)
# TOML's reader takes quadratic time and memory over a key of thousands of parts.
_DEEP_KEY = re.compile(rf"^[^=\n#.]*(?:\.[^=\n#.]*){{{limits.NESTING}}}", re.MULTILINE)


def parse(text: str, label: str) -> dict[str, Any]:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if text.lstrip().startswith("```"):  # Copied from a chat, fence and all.
        text = re.sub(r"(?m)^ *```\w* *$", "", text)
    try:
        if text.count(".") > 3000 and _DEEP_KEY.search(text):
            raise RecursionError
        try:
            data = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            data = tomllib.loads(_SLIPS.sub(_mend, text))
    except tomllib.TOMLDecodeError as error:
        raise _explained(str(error), text, label) from None
    except RecursionError:
        raise LimitError(f"nesting is past the limit of {limits.NESTING}", "flatten it", label) from None
    except ValueError:
        raise InputError("a number has thousands of digits", "use a smaller one", label) from None
    check_depth(data, label)
    return data


def check_depth(value: object, label: str, depth: int = 0) -> None:
    limits.enforce(depth, limits.NESTING, "nesting", "flatten it", label)
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            check_depth(item, label, depth + 1)


def _mend(found: re.Match[str]) -> str:
    """Quote whatever TOML has no word for. The reader of each key then says what the text means."""
    if found["space"]:
        return " "
    if found["kept"] or found["word"] in ("true", "false"):
        return found[0]
    return f'"{found["curly"] or found["comma"] or found["word"] or ""}"'


def _explained(message: str, text: str, label: str) -> InputError:
    lines = text.rstrip("\n").split("\n")
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", message)
    number = min(int(place[1]), len(lines)) if place and place[1] else len(lines)
    cause = message[: place.start()] if place else message
    twice = "twice" in cause or "overwrite" in cause or "Duplicate" in cause
    cure = "give each key and table once" if twice else 'write key = value, with text in "quotes" and # before notes'
    return InputError(
        f"{quoted(lines[number - 1].strip())} is not TOML ({cause[:80]})", cure, Place(label, f"line {number}")
    )


class _Unparsed(Mapping[str, Any]):
    def __init__(self, text: str, section: str, name: str) -> None:
        self.text, self.section, self.name = text, section, name

    @cached_property
    def _table(self) -> dict[str, Any]:
        return dict(tomllib.loads(self.text)[self.section][self.name])

    def __getitem__(self, key: str) -> Any:
        return self._table[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)


def entries_on_demand(text: str) -> dict[str, Any]:
    """For the built-ins, of which a question needs only a few. Each is a table `[section.name]`, parsed when read."""
    head, *tables = re.split(r"(?m)^(?=\[\w+\.[\w-]+\]$)", text)
    found = tomllib.loads(head)
    for table in tables:
        section, name = table[1 : table.index("]")].split(".")
        found.setdefault(section, {})[name] = _Unparsed(table, section, name)
    return found


def parse_value(text: str) -> Any:
    """A value from the command line: a TOML list, table or quoted string, or else the text itself."""
    text = text.strip()
    if text[:1] not in ("[", "{", '"', "'"):
        return text
    data = parse(f"value = {text}", quoted(text))
    if len(data) > 1:
        raise InputError(f"{quoted(text)} holds more than one value", "give one")
    return data["value"]
