"""What is particular to the static site: what it fetches and when, and working offline."""

import gzip
import io
import json
import re
import shutil
import zipfile

import cramjam

from probcalc.web import runtime
from tests.browser.hosting import hosting
from tests.web.pages import link

DUEL = link(
    "encounter", "wild-d6", {"fight": {"heroes": ["duellist"], "foes": ["brute"]}, "rules": {"complication": "drop"}}
)


def has_fetched(host, name):
    return any(name in path for path, _ in host.sent)


def files_of(site, package):
    [download] = (site / "downloads").glob(f"{package}-*")
    with zipfile.ZipFile(io.BytesIO(cramjam.zstd.decompress(download.read_bytes()))) as archive:
        return archive.namelist()


def test_a_first_visit_and_then_offline(site, visitor):
    with hosting(site) as host, visitor(host.address) as player:
        host.flowing.clear()
        player.visit(wait=False)
        player.until(lambda: any("Fetching the calculator" in text for text in player.texts(".progress")))
        host.flowing.set()
        assert player.settle().figure("success") == "59.38%"
        player.until(lambda: player.texts("[data-offline=pools]"))
        player.press("Characters", "Attack")
        assert sum(size for _, size in host.sent) < 16_000_000 and not has_fetched(host, "numpy")
        others = "return performance.getEntriesByType('resource').filter((own) => !own.name.startsWith(arguments[0]))"
        assert player.run(others, host.address) == []

        host.is_down = True
        player.browser.get("about:blank")
        assert player.visit(link("dice", pool="3B1Y1P")).figure("success") == "72.96%"
        player.press("Characters")
        assert player.save() == 'system = "wfrp3"\n'
        assert "Go online once" in player.visit(DUEL).texts("#answer .problem")[0]

        host.is_down = False
        player.press("Try again")
        assert player.figure("heroes") == "36.79%" and has_fetched(host, "numpy")
        host.is_down = True
        player.browser.get("about:blank")  # A reload by Firefox's driver passes the service worker by.
        assert player.visit(DUEL).figure("heroes") == "36.79%"


def test_a_browser_has_no_python_to_compile_as_it_starts(site):
    for package in ("probcalc", *(wheel.module for wheel in runtime.WHEELS)):
        names = files_of(site, package)
        assert f"{package}/__init__.pyc" in names
        assert not [name for name in names if name.endswith(".py") or "/tests/" in name]
    [library] = (site / "downloads").glob("python_stdlib.zip-*")
    with zipfile.ZipFile(io.BytesIO(gzip.decompress(library.read_bytes()))) as archive:
        assert {"typing.pyc", "fractions.pyc", "pickle.pyc", "encodings/cp1251.py"} <= set(archive.namelist())


def test_it_has_a_notice_for_each_package(site):
    notices = (site / "licences.txt").read_text(encoding="utf-8")
    assert all(f"{wheel.name} {wheel.version.removesuffix('*')}" in notices for wheel in runtime.WHEELS)
    assert "Mozilla Public License" in notices and "GNU LESSER GENERAL PUBLIC LICENSE" in notices


def test_it_says_where_the_source_of_each_lgpl_library_is_and_pins_no_candidate(site):
    notices = (site / "licences.txt").read_text(encoding="utf-8")
    libraries = re.findall(r"\.libs/lib(\w+)\.so", " ".join(files_of(site, "flint")))
    assert sorted(libraries) == ["flint", "gmp", "mpfr"]
    assert all(re.search(rf"^  {name} ([0-9.]+): https://\S+\1", notices, re.MULTILINE) for name in libraries)
    assert all(re.fullmatch(r"[0-9.*]+", own) for own in (runtime.PYODIDE, *(own.version for own in runtime.WHEELS)))


def test_an_earlier_site_is_updated_and_the_users_files_stay(site, run, tmp_path):
    folder = shutil.copytree(site, tmp_path / "again")
    listed = json.loads((folder / "site.json").read_text())
    (folder / "site.json").write_text(json.dumps(listed | {"files": [*listed["files"], "old.js", "../outside"]}))
    for path in (folder / "old.js", folder / "CNAME", tmp_path / "outside"):
        path.write_text("x")
    run("web", "--static", folder)
    assert [path.exists() for path in (folder / "old.js", folder / "CNAME", tmp_path / "outside")] == [
        False,
        True,
        True,
    ]
    assert (folder / "offline.js").read_bytes() == (site / "offline.js").read_bytes()
