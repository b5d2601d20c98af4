"""probcalc's side of each comparison. Work may return a function, which makes its answer untimed."""

import gc
import math
import tempfile
from importlib import import_module

import probcalc
from probcalc import games
from probcalc.files.reading import decode
from probcalc.games.interface import Request
from probcalc.probability.markov.absorption import Solver
from probcalc.probability.numbers.kinds import fraction
from probcalc.questions.fight import FightQuestion
from probcalc.questions.loading import load
from probcalc.solve.choice import Needs, Solving
from probcalc.solve.exact.explore import explore
from probcalc.solve.method import Method
from tests.helpers import FIGHTS, ROOT


def system(name):
    return games.of(load(system=name))


def _imported(*modules):
    for module in ("probcalc.games.wfrp3.fight.setup", "probcalc.games.wild_d6.fight.setup", *modules):
        import_module(module)
    system("wfrp3"), system("wild-d6")
    decode(b"text", "")  # chardet loads its models on first use, which is part of importing it.


def joint(pool, counts, most):
    def work():
        check = system("wfrp3").check(load(), Request(pool, {"comet": "unspent", "star": "unspent"}))
        found = check.joint({name: (None, most if name == "successes" else None) for name in counts})
        return lambda: {str(point): weight / found.total for point, weight in found.counts.items()}

    system("wfrp3")
    return work


def any_dice(pool, name):
    """A numbered pool's whole answer, or the joint distribution of four counts of a Genesys pool."""

    def numbered():
        found = probcalc.odds(pool).successes
        return lambda: {str(value): float(chance) for value, chance in found.exactly.items()}

    def genesys():
        check = OddsQuestion(load(system=name), Request(pool, {})).check()
        found = check.joint(dict.fromkeys(("successes", "advantages", "triumphs", "despairs"), (None, None)))
        return lambda: {str(point): weight / found.total for point, weight in found.counts.items()}

    from probcalc.questions.odds import OddsQuestion

    import_module(f"probcalc.games.{'numbered' if name == 'dice' else 'symbols'}.system")
    games.kind(name)  # It imports the game by name.
    return numbered if name == "dice" else genesys


def duel(name):
    def work():
        found = probcalc.fight(FIGHTS / f"{name}.toml", exact=True)
        return lambda: [str(found.heroes), str(found.rounds.mean)]

    _imported("probcalc.solve.sampled.sample")
    return work


def solving(name):
    """Every ending, every combatant's wounds, and the mean and variance of rounds."""
    _imported()
    gc.disable()  # as `solve_exactly` does
    chain = explore(FightQuestion(load(FIGHTS / f"{name}.toml")).space(probcalc.Call()), probcalc.Call()).chain

    def work():
        found = Solver(chain, probcalc.Call()).solve()
        heroes = fraction(found.events["heroes"], found.total)
        return lambda: str(heroes)

    return work


def bounded(name):
    def work():
        heroes = probcalc.fight(FIGHTS / f"{name}.toml", tolerance=1e-5).heroes
        return [heroes.value, heroes.error]

    _imported("probcalc.solve.bounded.passes", "probcalc.solve.sampled.sample")
    return work


def table(sample):
    """On one core, as the peer has."""

    def work():
        with tempfile.TemporaryDirectory() as folder:
            [path] = probcalc.build_tables(ROOT / "tables" / "wfrp3-pools.toml", output=folder, jobs=1)
            lines = path.read_text().splitlines()[1:]
        return lambda: [[float(c) for i, c in enumerate(lines[n].split(",")) if i == 7 or i > 9] for n in sample]

    _imported("probcalc.tables.build")
    return work


def dice(times):
    pool = " ".join(
        f"{number * times}{letter}" for number, letter in zip((2, 2, 2, 3, 3, 4, 4), "BGRYWPK", strict=True)
    )
    _imported("probcalc.questions.odds", "probcalc.report.json")
    return lambda: len(str(probcalc.to_json(probcalc.odds(pool))))


def health(times, exact):
    sizes = {"combatants.guard.wound_threshold": 12 * times, "combatants.thug.wound_threshold": 10 * times}
    method = {"exact": True} if exact else {"tolerance": 1e-5}
    _imported("probcalc.solve.bounded.passes", "probcalc.solve.sampled.sample", "probcalc.report.json")
    return lambda: len(str(probcalc.to_json(probcalc.fight(FIGHTS / "plain-duel.toml", set=sizes, **method))))


def log(path):
    _imported("probcalc.verification.verify")
    return lambda: probcalc.verify(path, pool="3B1Y1P").rows


def rows(times):
    vary = {"blue": "1..10", "yellow": "0..4", "purple": "0..4", "black": "0..7", "white": range(times)}
    _imported("probcalc.sweeps.sweep")
    return lambda: len(probcalc.sweep("odds", "B", vary=vary, show="success,boons.at_least.2").rows)


def sampling(name, trials):
    """With the tables to build, as the peer has its own."""
    from probcalc.solve.sampled.sample import played, tallied

    _imported()

    def work():
        call = probcalc.Call()
        setup = FightQuestion(load(FIGHTS / f"{name}.toml")).prepare(call).setup
        return tallied(setup, played(setup, call, 1, range(trials))).ending("heroes").value

    return work


def faces(name, trials):
    """The simulator that rolls real faces, and plays one fight at a time."""

    def work():
        rows = probcalc.simulate(fight=FIGHTS / f"{name}.toml", n=trials, seed=1)
        return sum(row["winner"] == "heroes" for row in rows) / trials

    _imported("probcalc.questions.simulate")
    return work


def coverage(name, seeds, controlled):
    """How many estimates hold the exact chance. Each has its own seed, and so its own pilot and number of trials."""
    from probcalc.solve.sampled.control import planning

    definitions, call = load(FIGHTS / f"{name}.toml"), probcalc.Call()
    truth = probcalc.fight(FIGHTS / f"{name}.toml", exact=True).heroes
    setup = FightQuestion(definitions).prepare(call).setup

    # An estimate this rough would not be worth a control variate, so it is made to have one or not.
    planning.WORTH_SAVING, precision = (0, 0.006) if controlled else (math.inf, 0.015)

    def holds(seed):
        solution = Solving(setup, Method(estimate=True, precision=precision, seed=seed), Needs(False), call).solve()
        assert (solution.tally.wager is not None) == controlled
        found = solution.figures.endings["heroes"].estimate
        return found.low <= truth <= found.high

    return lambda: sum(map(holds, range(seeds)))


def crowd(times):
    """The same number of simulated fights, with more on each side."""
    from probcalc.solve.sampled.sample import played, tallied

    call = probcalc.Call()
    question = FightQuestion(load(system="wild-d6"), f"{2 * times} knight", f"{2 * times} brute")
    setup = question.prepare(call).setup
    return lambda: len(tallied(setup, played(setup, call, 1, range(200_000))).figures.fates)
