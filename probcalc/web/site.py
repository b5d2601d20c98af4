"""Write the page as a site for any static host, with all that it needs to run probcalc under Pyodide."""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import probcalc
from probcalc.call import Call
from probcalc.errors import InputError
from probcalc.files.reading import opening
from probcalc.files.writing import replacing
from probcalc.web import PAGE, runtime
from probcalc.web.packing import packed

_LIST = "site.json"


def _hash(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:12]


def _files(fetched: runtime.Fetched, call: Call) -> dict[str, bytes]:
    shell = {path.relative_to(PAGE).as_posix(): path for path in sorted(PAGE.rglob("*"))}
    files = {name: path.read_bytes() for name, path in shell.items() if path.is_file() and path.suffix != ".ts"}
    service_worker = files.pop("offline.js")
    files["licences.txt"] = runtime.licences(fetched).encode()
    large, downloads = {}, []
    for name, when, data in packed(fetched, call):
        # A host might unpack a file that ends in .gz as it serves it, or refuse an ending that it does not know.
        large[file := f"downloads/{name}-{_hash(data)}.bin"] = data
        downloads.append({"name": name, "file": file, "bytes": len(data), "when": when})
    names = [*files, *large, "offline.js", _LIST]
    files[_LIST] = json.dumps({"probcalc": probcalc.__version__, "downloads": downloads, "files": names}).encode()
    kept = ["./" if name == "index.html" else name for name in files]
    site = {"version": _hash(service_worker, *files.values()), "shell": kept, "downloads": list(large)}
    return large | files | {"offline.js": f"const SITE = {json.dumps(site)};\n".encode() + service_worker}


def _earlier(folder: Path) -> list[str]:
    """The files of a site that was written there before. Any others are the user's, and are left alone."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        listed = json.loads((folder / _LIST).read_bytes())
        inside = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
        return [name for name in listed["files"] if listed["probcalc"] and name in inside]
    return []


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with replacing(folder / name) as scratch:
            scratch.write_bytes(data)


def write_site(folder: str, call: Call) -> None:
    with opening(folder, "write"):
        path = Path(folder)
        earlier = _earlier(path)
        # A dot file, such as .git or .nojekyll, is there for the host.
        if not earlier and path.exists() and any(not name.startswith(".") for name in os.listdir(path)):
            raise InputError("this folder holds other files", "name an empty folder, or a new one", folder)
        for program in ("npm", "node"):
            if not shutil.which(program):
                raise InputError(f"--static needs {program} for Pyodide, and it is not on the path", "install Node.js")
        path.mkdir(exist_ok=True)
        files = _files(runtime.fetch(call), call)
        _write(path, files)
        for name in set(earlier) - files.keys():
            (path / name).unlink()
