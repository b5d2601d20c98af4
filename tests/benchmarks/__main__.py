"""python -m tests.benchmarks [GROUP ...]: probcalc beside its peers, in one run. Needs the `peers` extra."""

import argparse
import json
import math
import platform
import tempfile
from functools import partial
from importlib.metadata import version

from tests.benchmarks.measure import FIGHTS, ROOT, call, command, side_by_side

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "groups", nargs="*", help="pools, start, duels, storm, parties, table, large, growth (default: all)"
)
parser.add_argument("--repeat", type=int, default=5)
parser.add_argument(
    "--limit", type=float, default=60, help="seconds that Icepool may take; Storm gets three times that"
)
options = parser.parse_args()
ours = partial(partial, call, "ours", limit=3600)
icepool = partial(partial, call, "icepool_peer", limit=options.limit)
python = partial(partial, command, limit=3600)
probcalc = partial(python, "-m", "probcalc")


def report(work, beside, own, peer, agree):
    """A peer that was stopped at the limit gives no answer to compare, and only a lower bound on the ratio."""
    if peer.finished and not agree(own.answer, peer.answer):
        raise SystemExit(f"{work}: the answers differ")
    ratio = peer.seconds / own.seconds
    said = (
        f"{'over ' * (not peer.finished)}{ratio:.3g} times faster" if ratio >= 1 else f"{1 / ratio:.3g} times as long"
    )
    times = f"{own.seconds:.3g} s, {own.megabytes:.0f} MB | {'stopped at ' * (not peer.finished)}{peer.seconds:.3g} s"
    print(f"| {work} | {beside} | {said} | {times}, {peer.megabytes:.0f} MB |", flush=True)


def pools():
    def close(own, peer):  # Icepool's cut-off misplaces under 1e-6.
        return sum(abs(own.get(point, 0) - peer.get(point, 0)) for point in own.keys() | peer.keys()) < 1e-6

    symbols = ("successes", "boons", "comets", "stars")
    for counts, size in (((2, 2, 2, 3, 3, 4, 4), 4), ((10, 5, 5, 5, 5, 10, 10), 2)):
        pool = "".join(f"{number}{letter}" for number, letter in zip(counts, "BGRYWPK", strict=True))
        most = counts[0] + counts[1] + 2 * counts[2] + 10 * counts[3] + counts[4]  # Icepool's largest value
        routes = ("n @ die", "Pool.sum()")
        runs = [ours("joint", pool, symbols[:size], most), *(icepool("joint", counts, size, route) for route in routes)]
        own, *peers = side_by_side(runs, options.repeat)
        peer, route = min(zip(peers, routes, strict=True), key=lambda pair: pair[0].seconds)
        report(f"{' by '.join(symbols[:size])}, `{pool}`", f"Icepool, `{route}`", own, peer, close)


def start():
    def has(text):
        return lambda own, _: text in own

    found = side_by_side([probcalc("odds", "3B1Y1P"), python("-c", "import click")], 5 * options.repeat)
    report("the command `odds 3B1Y1P`", "importing click", *found, has("1681/2304"))
    found = side_by_side(
        [probcalc("fight", FIGHTS / "full-duel.toml"), python("-c", "import sympy")], 2 * options.repeat
    )
    report("the command `fight full-duel.toml`", "importing sympy", *found, has("83.25%"))


def duels():
    for name, route in (("plain-duel", "map"), ("plain-duel", "Reroll"), ("wild-duel", "map")):
        found = side_by_side([ours("duel", name), icepool(name.replace("-", "_"), route)], 3 * options.repeat)
        report(f"`{name}`, exact", f"Icepool, `{route}`", *found, lambda own, peer: peer in (own, [own[0], None]))


def storm():
    for name in ("wild-long", "wild-party", "full-duel"):
        with tempfile.TemporaryDirectory() as folder:
            fight, chain = FIGHTS / f"{name}.toml", f"{folder}/chain.drn"
            probcalc("fight", fight, "--export", chain)()
            peer = partial(call, "storm_peer", "solving", chain, limit=3 * options.limit)
            runs = [
                ours("solving", name),
                peer,
                *[probcalc("fight", fight, "--exact", "--json")] * (name != "wild-long"),
            ]
            own, peer, *wholes = side_by_side(runs, options.repeat)
        report(f"`{name}`, exact, solving alone", "Storm, solving alone", own, peer, str.__eq__)
        for whole in wholes:
            whole = whole._replace(answer=json.loads(whole.answer)["heroes"]["exact"])
            report(f"`{name}`, exact, the whole command", "Storm, solving alone", whole, peer, str.__eq__)


def parties():
    def overlap(own, peer):
        return abs(own[0] - peer[0]) <= own[1] + peer[1] and max(own[1], peer[1]) <= 1e-5

    for name in ("full-party", "full-party-rolled"):
        runs = [ours("bounded", name), partial(call, "plain_numpy", "bounded", name, limit=3600)]
        report(f"`{name}` to 1e-5", "plain numpy", *side_by_side(runs, options.repeat), overlap)


def table():
    def close(own, peer):
        return all(abs(a - b) < 1e-6 for rows in zip(own, peer, strict=True) for a, b in zip(*rows, strict=True))

    lines = (ROOT / "tables" / "wfrp3-pools.csv").read_text().splitlines()[1:]
    sample = list(range(0, len(lines), 101))
    counts = [[int(cell) for cell in lines[number].split(",")[:7]] for number in sample]
    own, peer = side_by_side([ours("table", sample), icepool("table", counts)], options.repeat)
    own, peer = own._replace(seconds=own.seconds / len(lines)), peer._replace(seconds=peer.seconds / len(sample))
    report("a row of `wfrp3-pools.csv`", f"Icepool, {len(sample)} rows", own, peer, close)


def _outward(low, high):
    return f"{math.floor(low * 1000) / 10}% to {math.ceil(high * 1000) / 10}%"


def large():
    print(
        "\n| beyond the budget | time | memory | heroes, proven | heroes, estimated |\n| --- | --- | --- | --- | --- |"
    )
    for name in ("four-against-four", "five-against-eight"):
        found = probcalc("fight", FIGHTS / f"{name}.toml", "--json")()
        answer = json.loads(found.answer)
        proven, guess = answer["heroes"], answer["estimate"]["heroes"]
        proven = _outward(proven["value"] - proven["error"], proven["value"] + proven["error"])
        cost = f"{found.seconds:.0f} s | {found.megabytes:.0f} MB"
        print(f"| `{name}` | {cost} | {proven} | {_outward(guess['low'], guess['high'])} |")


def growth():
    print("\n| ten times the | time | memory | answer |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for name, size in (("thousand", 10**3), ("million", 10**6), ("ten-million", 10**7)):
            probcalc("simulate", "--pool", "3B1Y1P", "-n", size, "--seed", 1, "-o", f"{folder}/{name}")()
        for name, small, large in (
            ("dice, 20 to 200", ours("dice", 1), ours("dice", 10)),
            ("health of `plain-duel`, exact", ours("health", 1, True), ours("health", 10, True)),
            ("health of `plain-duel`, bounded", ours("health", 1, False), ours("health", 10, False)),
            ("sweep rows, 2,000 to 20,000", ours("rows", 1), ours("rows", 10)),
            (
                "log rows, a million to ten million",
                *(partial(call, "ours", "log", f"{folder}/{n}", limit=3600) for n in ("million", "ten-million")),
            ),
        ):
            before, after = side_by_side([small, large], options.repeat)
            times = f"{after.seconds / before.seconds:.3g} times ({before.seconds:.2g} to {after.seconds:.2g} s)"
            memory = f"{before.megabytes:.0f} to {after.megabytes:.0f} MB"
            print(f"| {name} | {times} | {memory} | {after.answer / before.answer:.3g} times |")
        print(f"\nA log of a thousand rows: {ours('log', f'{folder}/thousand')().megabytes:.0f} MB")


GROUPS = {group.__name__: group for group in (pools, start, duels, storm, parties, table, large, growth)}
if unknown := set(options.groups) - GROUPS.keys():
    parser.error(f"no such group: {', '.join(unknown)}")
print(
    f"Python {platform.python_version()},",
    ", ".join(f"{name} {version(name)}" for name in ("icepool", "stormpy", "numpy", "python-flint")),
)
print("\n| work | beside | ratio | probcalc | peer |\n| --- | --- | --- | --- | --- |")
for chosen in options.groups or GROUPS:
    GROUPS[chosen]()
