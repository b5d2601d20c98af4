"""Bytes to text, and the spellings of names, numbers and flags that every reader accepts."""

import codecs
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from probcalc import limits
from probcalc.errors import InputError, quoted

PathName = str | os.PathLike[str]

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
FLAGS = {
    "true": True,
    "yes": True,
    "y": True,
    "on": True,
    "false": False,
    "no": False,
    "n": False,
    "off": False,
}
# "1,000" and "1.000" could be one or a thousand, so three zeros are not accepted.
_WHOLE = re.compile(r"([-+]?) ?([0-9]{1,18})(?:[.,](?:0{1,2}|0{4,20}))?")
_GROUPED = re.compile(r"[-+]?[0-9]{1,3}[.,][0-9]{3}")


def encoding_of(head: bytes) -> str | None:
    """The encoding that a file's first bytes show, or None where it is UTF-8 or Windows-1252."""
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    if len(head) >= 2 and (head[0] == 0) != (head[1] == 0):
        return "utf-16-le" if head[0] else "utf-16-be"
    return None


def decode(data: bytes, label: str) -> str:
    for encoding in [name] if (name := encoding_of(data)) else ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252", "save it as UTF-8", label)


@contextmanager
def opening(path: PathName, verb: str = "read") -> Iterator[None]:
    """Turn the system's errors about a file into ours."""
    name = os.fspath(path)
    if "\0" in name or not name:
        raise InputError(f"{name!r} is not a file name", "give a path such as party.toml")
    try:
        yield
    except BrokenPipeError:
        raise
    except FileNotFoundError:
        missing = "no such file" if verb == "read" else "its folder does not exist"
        raise InputError(missing, "check the name and the folder", name) from None
    except (OSError, UnicodeEncodeError) as error:
        reason = getattr(error, "strerror", None) or "bad name"
        raise InputError(f"cannot {verb} it ({reason})", f"name a file that you may {verb}", name) from None


def read_text(path: PathName) -> str:
    with opening(path), open(path, "rb") as file:
        data = file.read(limits.FILE_BYTES + 1)
        size = max(len(data), os.fstat(file.fileno()).st_size)
    limits.enforce(size, limits.FILE_BYTES, "bytes in the file", "split it up", os.fspath(path))
    return decode(data, os.fspath(path))


def check_folder(path: PathName) -> None:
    """Refuse a file that has nowhere to go, before the work of making it."""
    with opening(path, "write"):
        os.scandir(Path(path).parent).close()


@contextmanager
def replacing(path: PathName) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block finishes."""
    with opening(path, "write"):
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            yield Path(path)  # A device or a pipe must be written to, not replaced.
            return
        scratch = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            yield scratch
            if target.exists():
                scratch.chmod(target.stat().st_mode)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


def write_text(path: PathName, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode())


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """The form in which names are compared.

    >>> slug(" Hand  Weapon"), slug("hand_weapon")
    ('hand-weapon', 'hand-weapon')
    """
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name).replace("–", "-").replace("’", "'")
    return "-".join(name.casefold().replace("_", " ").replace("-", " ").split())


def key_form(key: str) -> str:
    """The form in which keys are compared: `Wound Threshold`, `woundThreshold` and `wound_threshold` agree."""
    return slug(key).replace("-", "").replace("defense", "defence").replace("armor", "armour")


def whole_number(value: object) -> int | None:
    """The whole number that a value spells, if it spells exactly one."""
    if isinstance(value, bool):
        return None
    if isinstance(value, int):
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    if isinstance(value, str):
        text = unicodedata.normalize("NFKC", value).strip().replace("−", "-")
        if found := _WHOLE.fullmatch(text):
            return int(found[1] + found[2])
    return None


def why_not_whole(value: object) -> tuple[str, str]:
    """The problem with a value that `whole_number` refused, and its cure."""
    if isinstance(value, str) and _GROUPED.fullmatch(value.strip()):
        return f"{quoted(value)} could have a decimal mark or a thousands mark", "write it as plain digits"
    return f"{quoted(value)} is not a whole number", "write one such as 3"


def flag(value: object) -> bool | None:
    """True or false, however it is spelled."""
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and (word := value.strip().casefold()) in FLAGS:
        return FLAGS[word]
    return {0: False, 1: True}.get(number) if (number := whole_number(value)) is not None else None
