"""What a browser needs to run probcalc: pinned packages, fetched by the user's own npm and pip, and their licences."""

import io
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from email import message_from_bytes
from pathlib import Path
from typing import Literal, NamedTuple

from probcalc.call import Call
from probcalc.errors import InputError


class Wheel(NamedTuple):
    """`when` a browser fetches it: before its "first" answer, "soon" after that, or when a fight is "asked" for."""

    name: str
    version: str
    module: str
    when: Literal["first", "soon", "asked"]


# A compiled wheel runs only on the Pyodide of its platform, so these change together.
PYODIDE, _PYTHON, _PLATFORM = "314.0.8", "3.14", "pyemscripten_2026_0_wasm32"
WHEELS = (
    Wheel("python-flint", "0.9.0", "flint", "first"),
    Wheel("lazy-loader", "0.6", "lazy_loader", "first"),
    Wheel("msgspec", "0.23.0", "msgspec", "first"),
    Wheel("chardet", "7.8.0", "chardet", "soon"),
    Wheel("tomlkit", "0.15.3", "tomlkit", "soon"),
    Wheel("tomli-w", "1.2.0", "tomli_w", "soon"),
    # numpy's wheels for a browser begin with 2.6. pip takes the newest, and a candidate only until there is a release.
    Wheel("numpy", "2.6.*", "numpy", "asked"),
)
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")

_OPENING = """\
This site serves the software below from its downloads folder. Each has its own licence. Its Python is compiled to
bytecode and its tests are left out, and it is otherwise unchanged.
"""

# Its package holds no licence text.
_PYODIDE_NOTICE = f"""\
Pyodide is under the Mozilla Public License 2.0: https://www.mozilla.org/MPL/2.0/
Its source code is at https://github.com/pyodide/pyodide, under the tag {PYODIDE}.

It holds CPython {_PYTHON}, copyright the Python Software Foundation. Its licence, with those of the software that it
incorporates, is at https://docs.python.org/{_PYTHON}/license.html

It holds the runtime of Emscripten, copyright the Emscripten authors, under the MIT licence and the University of
Illinois/NCSA licence: https://github.com/emscripten-core/emscripten/blob/main/LICENSE"""

_LGPL_NOTICE = """\
It holds these libraries, which are under the GNU Lesser General Public License, version 3 or later. Their source code:

{}

The scripts that build them for a browser, with any patches, are in this version of the repository above. Each is a
shared library of its own within the download, which is a zip file compressed with Zstandard, so you can put a build of
your own in its place."""
_SOURCES = {
    "flint": "https://github.com/flintlib/flint/releases/tag/v{0}",
    "gmp": "https://ftp.gnu.org/gnu/gmp/gmp-{0}.tar.xz",
    "mpfr": "https://ftp.gnu.org/gnu/mpfr/mpfr-{0}.tar.xz",
}


class Fetched(NamedTuple):
    pyodide: dict[str, bytes]
    wheels: dict[Wheel, bytes]


def run(aim: str, command: list[str], folder: str, cure: str = "check that npm and pip can install packages") -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        said = " ".join(" ".join(done.stderr.splitlines()[-3:]).split())
        raise InputError(f"could not {aim} ({said})", cure)


def unzipped(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def fetch(call: Call) -> Fetched:
    with tempfile.TemporaryDirectory() as folder:
        call.report("Fetching Pyodide", 0.0)
        run("fetch Pyodide", [shutil.which("npm") or "npm", "pack", "--ignore-scripts", f"pyodide@{PYODIDE}"], folder)
        call.report("Fetching the Python packages", 0.1)
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--pre", "--only-binary=:all:"]
        pip += [f"--platform={_PLATFORM}", f"--python-version={_PYTHON}", "--disable-pip-version-check"]
        run("fetch the Python packages", [*pip, *(f"{wheel.name}=={wheel.version}" for wheel in WHEELS)], folder)
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as package:
            files = {name: package.extractfile(f"package/{name}") for name in _PYODIDE_FILES}
            pyodide = {name: file.read() for name, file in files.items() if file}
        paths = {wheel: next(Path(folder).glob(f"{wheel.name.replace('-', '_')}-*.whl")) for wheel in WHEELS}
        return Fetched(pyodide, {wheel: path.read_bytes() for wheel, path in paths.items()})


def _lgpl_sources(names: list[str]) -> str:
    """A wheel keeps the licence of each library that it holds in a folder with that library's name and version."""
    held = (re.search(r"\.libs/([a-z]+)-([0-9.]+)/COPYING\.LESSER", name) for name in names)
    lines = [f"  {own[1]} {own[2]}: {_SOURCES[own[1]].format(own[2])}" for own in held if own]
    return _LGPL_NOTICE.format("\n".join(lines)) if lines else ""


def _notice(package: str, data: bytes) -> tuple[str, str]:
    """A wheel's name and version, and what is to be said of it."""
    with zipfile.ZipFile(io.BytesIO(data)) as wheel:
        about = message_from_bytes(next(wheel.read(n) for n in wheel.namelist() if n.endswith(".dist-info/METADATA")))
        names = [name for name in wheel.namelist() if re.search(r"\.dist-info/(licenses/.*[^/]|LICEN.*)$", name)]
        texts = [f"--- {name.partition('/')[2]} ---\n\n{wheel.read(name).decode(errors='replace')}" for name in names]
    homes = [home for home in about.get_all("Project-URL", []) if re.match("(?i)home|source|repo", home)]
    parts = ["\n".join(homes), _lgpl_sources(names), *texts]
    return f"{package} {about['Version']}", "\n\n".join(filter(None, parts))


def licences(fetched: Fetched) -> str:
    notices = {f"Pyodide {PYODIDE}": _PYODIDE_NOTICE}
    notices |= dict(_notice(wheel.name, data) for wheel, data in fetched.wheels.items())
    parts = [f"{'=' * 80}\n{name}\n{'=' * 80}\n\n{text.strip()}\n" for name, text in notices.items()]
    return "\n".join([_OPENING, *parts])
