"""The static site's large files. Every date in them is fixed, so that the same code gives the same bytes."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

import cramjam

import probcalc
from probcalc.call import Call
from probcalc.web import runtime
from probcalc.web.bytecode import Archive, compiled
from probcalc.web.compiler import STANDARD_LIBRARY

_PACKAGE = Path(probcalc.__file__).parent
_SOURCES = (".py", ".pyi", ".toml")
_NOT_FOR_A_BROWSER = ("cli", "tables", "verification", "web/page")
_TESTS = {"test", "tests"}  # folders, which are a third of numpy
_ZSTANDARD_LEVEL = 16


def _own_files() -> Iterator[tuple[str, bytes]]:
    for path in sorted(_PACKAGE.rglob("*")):
        name = path.relative_to(_PACKAGE).as_posix()
        if path.suffix in _SOURCES and not name.startswith(tuple(f"{own}/" for own in _NOT_FOR_A_BROWSER)):
            yield f"probcalc/{name}", path.read_bytes()


def _without_tests(wheel: bytes) -> Archive:
    return {
        name: data for name, data in runtime.unzipped(wheel).items() if _TESTS.isdisjoint(PurePosixPath(name).parts)
    }


def _uncompressed_zip(files: Archive) -> bytes:
    """Code is smaller when compressed as a whole than file by file."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, contents in files.items():
            archive.writestr(zipfile.ZipInfo(name), contents)
    return data.getvalue()


def _zstandard(files: Archive) -> bytes:
    return bytes(cramjam.zstd.compress(_uncompressed_zip(files), level=_ZSTANDARD_LEVEL))


def packed(fetched: runtime.Fetched, call: Call) -> Iterator[tuple[str, str, bytes]]:
    """Each file: the name that the worker knows it by, when it is wanted, and its bytes.

    The browser expands Pyodide's own, so those are in gzip. Pyodide expands the packages, and can read Zstandard.
    """
    call.report("Compiling the Python", 0.2)
    sources = {wheel.module: _without_tests(data) for wheel, data in fetched.wheels.items()}
    library, packages = compiled(fetched.pyodide, {"probcalc": dict(_own_files()), **sources})
    call.report("Packing the site", 0.6)
    for name, data in (fetched.pyodide | {STANDARD_LIBRARY: _uncompressed_zip(library)}).items():
        yield name, "first", gzip.compress(data, mtime=0)
    wanted = {"probcalc": "first"} | {wheel.module: wheel.when for wheel in fetched.wheels}
    with ThreadPoolExecutor() as threads:
        for name, data in zip(packages, threads.map(_zstandard, packages.values()), strict=True):
            yield name, wanted[name], data
