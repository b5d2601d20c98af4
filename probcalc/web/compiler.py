"""The script that `bytecode` runs under Pyodide. It rewrites each zip file in its folder, with bytecode for source."""

import importlib
import py_compile
import site
import sys
from collections.abc import Container
from pathlib import Path
from zipfile import ZipFile

STANDARD_LIBRARY = "python_stdlib.zip"
_IMPORTED = (
    "compression.zstd",
    "probcalc.web.requests",
    "probcalc.web.answers.encounter",
    "probcalc.solve.sampled.sample",
)


def _bytecode(name: str, source: bytes) -> bytes:
    given, made = Path("/tmp/source.py"), Path("/tmp/source.pyc")
    given.write_bytes(source)
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH  # The usual header has a date, which would differ each time.
    py_compile.compile(str(given), str(made), name, doraise=True, invalidation_mode=mode)
    return made.read_bytes()


def _compile(path: Path, only: Container[str] | None = None) -> None:
    with ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, contents in files.items():
            if name.endswith(".py") and (only is None or name in only):
                archive.writestr(f"{name}c", _bytecode(name, contents))
            else:
                archive.writestr(name, contents)


def main(folder: Path) -> None:
    for path in sorted(folder.glob("*.zip")):
        if path.name != STANDARD_LIBRARY:
            _compile(path)
            with ZipFile(path) as archive:
                archive.extractall(site.getsitepackages()[0])
    # Bytecode is a larger download than source, so what the page does not import is left as it is.
    importlib.invalidate_caches()
    for name in _IMPORTED:
        importlib.import_module(name)
    files = [getattr(module, "__file__", None) or "" for module in list(sys.modules.values())]
    _compile(folder / STANDARD_LIBRARY, only={file.partition(".zip/")[2] for file in files})


if __name__ == "__main__":
    main(Path("/scratch/archives"))
