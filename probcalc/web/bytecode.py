"""Compile the static site's Python ahead of time, which would otherwise take a third of every start in a browser.

Bytecode suits only one version of Python, so the site's own Pyodide compiles it, under Node.js.
"""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZipFile

from probcalc.web import compiler, runtime

Archive = Mapping[str, bytes]  # by path

_RUN_COMPILER = """
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/scratch", ".");
pyodide.runPython(pyodide.FS.readFile("/scratch/compiler.py", { encoding: "utf8" }));
"""


def compiled(pyodide: Mapping[str, bytes], packages: Mapping[str, Archive]) -> tuple[Archive, dict[str, Archive]]:
    """The standard library and the packages, with bytecode in place of source."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in {**pyodide, "run.mjs": _RUN_COMPILER.encode()}.items():
            Path(scratch, name).write_bytes(data)
        shutil.copy(compiler.__file__, scratch)
        (folder := Path(scratch, "archives")).mkdir()
        shutil.copy(Path(scratch, compiler.STANDARD_LIBRARY), folder)
        for name, files in packages.items():
            with ZipFile(folder / f"{name}.zip", "w") as archive:
                for path, contents in files.items():
                    archive.writestr(path, contents)
        runtime.run("compile the site's Python", ["node", "run.mjs"], scratch, "use Node.js 18 or later")
        found = {path.name: runtime.unzipped(path.read_bytes()) for path in folder.iterdir()}
    return found[compiler.STANDARD_LIBRARY], {name: found[f"{name}.zip"] for name in packages}
