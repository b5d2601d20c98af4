"""From files, `--system` and `--set` to checked definitions."""

import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from probcalc import systems
from probcalc.errors import InputError
from probcalc.files import settings, toml
from probcalc.files.definitions import BUILT_IN, Definitions, Document, Source, documents
from probcalc.files.settings import Settings

Files = Source | Sequence[Source] | None


def packaged(system: str, name: str) -> str:
    """A text file that ships beside a system's code."""
    module = sys.modules[type(systems.system(system)).__module__]
    return Path(str(module.__file__)).with_name(name).read_text(encoding="utf-8")


@cache
def _built_in(system: str) -> Definitions:
    definitions = Definitions(system, systems.system(system).schema)
    definitions.add(Document(BUILT_IN, toml.parse(packaged(system, "content.toml"), BUILT_IN)))
    return definitions


def _within_recipe(document: Document) -> Document:
    """A table's recipe can serve as a file, so that any row of it can be asked again."""
    inner = document.get("definitions")
    if not isinstance(inner, dict):
        return document
    system = document.get("system")
    return Document(document.source, inner if system is None else {"system": system, **inner})


def load(file: Files = None, system: str | None = None, set: Settings | None = None) -> Definitions:
    files = [_within_recipe(document) for document in documents(file)]
    claims = [("--system", systems.system_name(system))] if system is not None else []
    for document in files:
        if (named := document.get("system")) is not None:
            claims.append((document.source, systems.system_name(named, f"{document.source}: system")))
    for source, name in claims:
        if name != claims[0][1]:
            raise InputError(f"{source} is for {name}, but {claims[0][0]} says {claims[0][1]}", "use one system")
    definitions = _built_in(claims[0][1] if claims else systems.NAMES[0]).copy()
    for document in files:
        definitions.add(document)
    definitions = changed(definitions, set)
    definitions.check()
    return definitions


def changed(definitions: Definitions, set: Settings | None) -> Definitions:
    """A copy with more settings."""
    definitions = definitions.copy()
    for key, value in settings.pairs(set):
        settings.apply(definitions, key, value)
    return definitions
