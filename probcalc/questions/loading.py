"""From files, `--system` and `--set` to checked definitions."""

import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from probcalc import systems
from probcalc.errors import InputError
from probcalc.files import settings, toml
from probcalc.files.definitions import BUILT_IN, Definitions, Document, Source, document, sources
from probcalc.files.reading import check_encoding
from probcalc.files.settings import Settings
from probcalc.files.spelling import slug

Files = Source | Sequence[Source] | None


def packaged(system: str, name: str) -> str:
    """A text file that ships beside a system's code."""
    module = sys.modules[type(systems.system(system)).__module__]
    return Path(str(module.__file__)).with_name(name).read_text(encoding="utf-8")


@cache
def _built_in(system: str) -> Definitions:
    definitions = Definitions(system, systems.system(system).schema)
    definitions.add(Document(BUILT_IN, toml.entries_on_demand(packaged(system, "content.toml"))))
    return definitions


def _within_recipe(document: Document) -> Document:
    """A table's recipe can serve as a file, so that any row of it can be asked again."""
    inner = document.get("definitions")
    if not isinstance(inner, dict):
        return document
    system = document.get("system")
    return document._replace(data=inner if system is None else {"system": system, **inner})


def load(
    file: Files = None, system: str | None = None, set: Settings | None = None, encoding: str | None = None
) -> Definitions:
    check_encoding(encoding)
    files = [_within_recipe(document(source, encoding)) for source in sources(file)]
    claims = [("--system", systems.system_name(system))] if system is not None else []
    for own in files:
        if (named := own.get("system")) is not None:
            claims.append((own.source, systems.system_name(named, f"{own.source}: system")))
    for source, name in claims:
        if name != claims[0][1]:
            raise InputError(f"{source} is for {name}, but {claims[0][0]} says {claims[0][1]}", "use one system")
    definitions = _built_in(claims[0][1] if claims else systems.NAMES[0]).copy()
    for own in files:
        definitions.add(own)
    definitions = changed(definitions, set)
    definitions.check()
    return definitions


def changed(definitions: Definitions, set: Settings | None) -> Definitions:
    """A copy with more settings."""
    definitions = definitions.copy()
    for key, value in settings.pairs(set):
        settings.apply(definitions, key, value)
    return definitions


def idle_settings(definitions: Definitions, names: Iterable[str]) -> tuple[str, ...]:
    """A note on each combatant that `--set` names, though it has no part among these."""
    used = {slug(layer.name) for name in names for layer in definitions.lineage("combatants", name)}
    idle = (name for name in definitions.named_by_set if slug(name) not in used)
    return tuple(f"--set changes {name}, who takes no part in this." for name in dict.fromkeys(idle))
