"""Putting tables and their recipes in a folder, with nothing of the user's lost on the way."""

import csv
import os
from itertools import count
from pathlib import Path

from probcalc.errors import InputError
from probcalc.files.definitions import document
from probcalc.files.reading import opening, read_bytes
from probcalc.files.spelling import key_form
from probcalc.files.writing import replacing
from probcalc.tables.recipe import Recipe

_HEAD = 100_000  # bytes, enough to tell what a file is
# Every sheet and every page has this in it, whatever its recipe.
_SIGNS = {".md": "Assumptions for each ", ".html": "--accent: #0072b2"}


def save(path: Path, data: bytes) -> None:
    """A link that leads out of the folder is replaced, and what it led to is left alone."""
    with opening(path, "write"):
        path.parent.mkdir(parents=True, exist_ok=True)
        if _leaves_its_folder(path):
            path.unlink()
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def _leaves_its_folder(path: Path) -> bool:
    return Path(os.path.realpath(path)).parent != Path(os.path.realpath(path.parent))


def check_replaceable(path: Path, text: str) -> None:
    """Refuse to write a table over anything but an earlier build of it."""
    cure = "move it, rename the recipe, or give --force to replace it"
    if _leaves_its_folder(path):
        raise InputError("this is a link that leads out of its folder", cure, path)
    if path.is_file() and path.stat().st_size and not _is_earlier_build(path, text):
        raise InputError("this does not look like an earlier build of the table", cure, path)


def _is_earlier_build(path: Path, text: str) -> bool:
    with opening(path), open(path, encoding="utf-8-sig", errors="replace") as file:
        if path.suffix in _SIGNS:
            return any(_SIGNS[path.suffix] in line for line in file)
        old, new = (next(csv.reader([line[:_HEAD]]), []) for line in (file.readline(_HEAD), text.partition("\n")[0]))
    # A recipe gains and loses columns as it is edited, but seldom most of them at once, or its first.
    shared = len(set(old) & set(new))
    return bool(old) and (old[0] in new or new[0] in old) and 2 * shared >= min(len(old), len(new)) and shared > 1


def copy_recipe(recipe: Recipe, folder: Path) -> None:
    """Copy all that it takes to build the table again. A file from outside the recipe's folder comes in with it."""
    data = read_bytes(recipe.path)
    names: list[str] = []
    for name in recipe.contents.files:
        own = Path(os.path.normpath(name))
        if own.anchor or own.parts[0] == os.pardir:
            own = Path(f"{recipe.name}-files", f"{len(names) + 1}-{own.name}")
        _copy(read_bytes(recipe.path.parent / name), folder / own)
        names.append(own.as_posix())
    if names != list(recipe.contents.files):
        import tomli_w

        kept = {k: v for k, v in document(recipe.path, recipe.encoding).data.items() if key_form(k) != "files"}
        data = tomli_w.dumps({"files": names} | kept).encode()
    _copy(data, folder / recipe.path.name)
    for embedded in recipe.embedded() if recipe.contents.tables else ():
        if embedded.contents.kind == "table":
            copy_recipe(embedded, folder)


def _copy(data: bytes, path: Path) -> None:
    """An older copy may have been edited where it lies, so it is kept under another name."""
    with opening(path, "write"):
        if path.is_file():
            if path.read_bytes() == data:
                return
            backups = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
            path.rename(next(backup for backup in backups if not os.path.lexists(backup)))
    save(path, data)
