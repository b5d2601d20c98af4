"""Answers from a separate implementation of the rules, and players' published figures (docs/published.md)."""

import json

import pytest

from tests.helpers import FIXTURES

CASES = json.loads((FIXTURES / "known-answers.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case["args"])[:60])
def test_known_answer(case, run, monkeypatch):
    monkeypatch.chdir(FIXTURES)
    result = run(*case["args"], "--json", status=case.get("status", 0))
    if case.get("status"):
        assert result.stdout == ""
        assert all(word in result.stderr for word in case["says"])
    for path, wanted in case["expect"].items():
        found = json.loads(result.stdout)
        for key in path.split("."):
            found = found[int(key) if isinstance(found, list) else key]
        if isinstance(wanted, str):
            assert found["exact"] == wanted, path
        elif "is" in wanted:
            assert found == wanted["is"], path
        else:
            error = found.get("error") or 0
            assert error <= wanted.get("tolerance", 0), path
            assert abs(found["value"] - wanted["near"]) <= wanted["within"] + error, path
