"""Write tables from their recipes, or check that they are what the recipes give."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from probcalc.call import Call
from probcalc.files.text import PathName, opening, read_text, write_text
from probcalc.sweeps import running
from probcalc.tables.recipe import home, recipes, shipped
from probcalc.tables.render import INDEX_MARK, Renderer, index


@dataclass(frozen=True)
class Mismatch:
    """The first line of a file that differs. None stands for no such line."""

    file: str
    line: int
    found: str | None
    expected: str | None


def _texts(
    names: Sequence[PathName],
    folder: PathName | None,
    jobs: int | None,
    executor: Executor | None,
    cluster: str | None,
    call: Call | None,
) -> Iterator[tuple[Path, Path | None, str]]:
    """Each file's path, its recipe's, and what it should hold."""
    listed = recipes(names, folder)
    with running.chosen(jobs, executor, cluster) as pool:
        renderer = Renderer(jobs or 1, pool, call or Call())
        for recipe in listed:
            yield recipe.output, recipe.path, renderer.text(recipe)
    readme = home(folder) / "README.md"
    # A README that someone wrote is theirs.
    if not names and (not readme.exists() or read_text(readme).startswith(INDEX_MARK)):
        yield readme, None, index(listed)


def build_tables(
    *names: PathName,
    folder: PathName | None = None,
    output: PathName | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    cluster: str | None = None,
    call: Call | None = None,
) -> tuple[Path, ...]:
    """Build the named tables or recipe files, or all of a folder's. Each is written whole or not at all.

    A table goes beside its recipe. With `output` it goes to that folder, with a copy of the recipe.
    """
    written = []
    for path, recipe, text in _texts(names, folder, jobs, executor, cluster, call):
        # An installed package is not written to.
        into = output or ("tables" if path.parent == shipped() and path.parent.name == "shipped" else None)
        if into is not None:
            with opening(into, "write"):
                Path(into).mkdir(parents=True, exist_ok=True)
            path = Path(into) / path.name
            if recipe is not None and not (copy := Path(into) / recipe.name).exists():
                write_text(copy, read_text(recipe))
        write_text(path, text)
        written.append(path)
    return tuple(written)


def check_tables(
    *names: PathName,
    folder: PathName | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    cluster: str | None = None,
    call: Call | None = None,
) -> tuple[Mismatch, ...]:
    """Work the tables out again. Returns the first differing line of each file that differs."""
    found = []
    for path, recipe, text in _texts(names, folder, jobs, executor, cluster, call):
        if recipe is None and not path.exists():
            continue
        with opening(path):
            stored = path.read_bytes().decode(errors="replace") if path.exists() else ""
        pairs = zip_longest(stored.splitlines(keepends=True), text.splitlines(keepends=True))
        for line, (was, should) in enumerate(pairs, 1):
            if was != should:
                found.append(
                    Mismatch(str(path), line, was and was.removesuffix("\n"), should and should.removesuffix("\n"))
                )
                break
    return tuple(found)
