"""What a question with no flags costs, and whether its interval holds: `python -m tests.benchmarks.defaults`."""

import argparse
import json
from itertools import product
from statistics import median

from tests.benchmarks.measure import FIGHTS, call, command, compile_as_installed
from tests.benchmarks.questions import random_fights

_DUEL = ["knight", "brute", "--system", "wild-d6"]
_LONG_DUELS = {
    "wild-d6": [*_DUEL, "--set", "combatants.*.health=1000"],
    "wfrp3": ["soldier", "orc", "--set", "combatants.*.wound_threshold=1000"],
}
_TOO_LARGE = {
    "four-against-four --exact": [FIGHTS / "four-against-four.toml", "--exact"],
    "warband --export": [FIGHTS / "warband.toml", "--export", "never-written.drn"],
    "soldier orc --exact": ["soldier", "orc", "--exact"],
    "orc troll --exact": ["orc", "troll", "--exact"],
    "a wild-d6 duel with 1,000 health each, --exact": [*_LONG_DUELS["wild-d6"], "--exact"],
    "blademaster blademaster --exact": ["blademaster", "blademaster", "--system", "genesys", "--exact"],
}


def fight(*words, status=0):
    return command("-m", "probcalc", "fight", *words, "--json", limit=600, status=status)


def sympy():
    return command("-c", "import sympy", limit=60).seconds


def _summary(what, rows):
    """Each row is a ratio, a peak of memory and a question."""
    ratios, memory = [own for own, _, _ in rows], max(own for _, own, _ in rows)
    print(f"{len(rows)} {what}: median {median(ratios):.2g}, most {max(ratios):.2g}, {memory:.0f} MB. The highest:")
    for own, megabytes, words in sorted(rows)[:-11:-1]:
        print(f"  {own:.2g}, {megabytes:.0f} MB: {' '.join(words)}")


def random(options):
    estimates, proofs = [], []
    for number, words in enumerate(random_fights(options.fights)):
        if number % 5 == 0:
            baseline = sympy()
        own = fight(*words)
        if json.loads(own.answer)["method"] == "estimated":
            estimates.append(((own.seconds - baseline) / fight(*words, "--estimate").seconds, own.megabytes, words))
        else:
            proofs.append((own.seconds / baseline, own.megabytes, words))
    _summary("estimates, less one import of sympy, in times their own --estimate", estimates)
    _summary("exact answers and proofs, in imports of sympy", proofs)


def _beside_sympy(cases, status=0):
    for name, words in cases.items():
        baseline, own = median(sympy() for _ in range(3)), fight(*words, status=status)
        print(f"{name}: {own.seconds / baseline:.2g} imports of sympy ({own.seconds:.2g} s, {own.megabytes:.0f} MB)")


def long(_):
    _beside_sympy({f"a {game} duel with 1,000 wounds each": words for game, words in _LONG_DUELS.items()})


def refusals(_):
    _beside_sympy({f"refusing {name}": words for name, words in _TOO_LARGE.items()}, status=2)


def coverage(options):
    for name, controlled in product(("plain-duel", "wild-ambush", "wild-duel"), (False, True)):
        held = call("ours", "coverage", name, options.seeds, controlled, limit=3600).answer
        how = "with a control variate" if controlled else "plain"
        print(f"{name}, {how}: {held:,} of {options.seeds:,} intervals hold the truth ({held / options.seeds:.2%})")


if __name__ == "__main__":
    groups = {group.__name__: group for group in (random, long, refusals, coverage)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"{', '.join(groups)} (default: all)")
    parser.add_argument("--fights", type=int, default=200)
    parser.add_argument("--seeds", type=int, default=2000)
    given = parser.parse_args()
    compile_as_installed()
    for chosen in given.groups or groups:
        groups[chosen](given)
