"""Each task twice: in wodmagic and in its baseline. Both return the same plain answer, with every cell read.

`python -m tests.benchmarks.tasks SIDE NAME` times one of them in this process and prints the result as JSON.
"""

import gc
import importlib
import json
import sys
import time
from pathlib import Path

from .baselines.plain_fight import ENCOUNTER

SHORT = {"messy_critical": "messy", "total_failure": "total", "bestial_failure": "bestial"}
WINS = ("win", "critical", "messy")
GRID = "1..20 hunger 0..5 diff 1..10"
DUEL = """ties actor
pc Ana: vampire, attack 7, health 7, weapon 0
npc Brute: vampire, attack 5, health 7, weapon 0
fight"""


def case(file, about):
    cases = map(json.loads, (Path(__file__).parent.parent / "cases" / file).read_text("utf-8").splitlines())
    return next(case["encounter"] for case in cases if case["about"] == about)


PARTY = case("actions.jsonl", "a level 5 party")
COTERIE = case("darkness-fights.jsonl", "a coterie, all out")
ENDINGS = {"A wins": "victory", "B wins": "defeat", "both out": "draw"}


def short(odds):
    return {SHORT.get(outcome, outcome): chance for outcome, chance in odds.items() if chance}


def won(odds):
    return sum(odds[outcome] for outcome in WINS)


def each(function):
    return lambda cells: {key: function(cell) for key, cell in cells.items()}


def same(answer):
    return answer


def chances(table):
    return {key: odds.chance for key, odds in table.items()}


def simulated(text, trials):
    def run(w):
        forecast = w.encounter(text, seed=1).forecast(trials=trials)
        return {"victory": forecast.steps["fight"]["victory"], "any_pc_dead": forecast.any_pc_dead}

    return run


def unlike(_answer):
    """The plain loop runs another, far simpler fight, so there is no answer to compare."""


# name: (the baseline, what to make of its answer afterwards, wodmagic's way, the same for its answer)
TASKS = {
    "one roll": ("single.run", short, lambda w: dict(w.odds("7 hunger 2 diff 4")), short),
    "grid": ("grid.run", each(short), lambda w: {k: dict(odds) for k, odds in w.table(GRID).items()}, each(short)),
    "grid, rerolling failures": (
        "reroll_failures.run",
        each(won),
        lambda w: chances(w.table(f"{GRID} willpower failures")),
        same,
    ),
    "grid, best reroll": ("reroll_best.run", each(won), lambda w: chances(w.table(f"{GRID} willpower best")), same),
    "one best reroll": ("reroll_best.one", won, lambda w: w.odds("7 hunger 2 diff 4 willpower best").chance, same),
    "contest": ("contest.run", lambda odds: odds["more"], lambda w: w.odds("7 vs 5").chance, same),
    "death saves": ("dying.dnd", same, lambda w: dict(w.odds("deathsave")), same),
    "recovery": (
        "dying.pf2e",
        lambda deaths: list(deaths.values()),
        lambda w: [odds["dead"] for odds in w.table("recovery dying 1..3").values()],
        same,
    ),
    "duel": (
        "duel.run",
        lambda odds: {ENDINGS[ending]: chance for ending, chance in odds.items()},
        lambda w: dict(w.encounter(DUEL).forecast().steps["fight"]),
        same,
    ),
    "100d6": ("notation.hundred", same, lambda w: w.odds("100d6").mean, same),
    "20d10kh5": ("notation.keep", same, lambda w: w.odds("20d10kh5").mean, same),
    "{4d6,3d8,2d12}kh2": ("notation.group", same, lambda w: w.odds("{4d6,3d8,2d12}kh2").mean, same),
    "damage by AC": (
        "notation.damage_by_ac",
        same,
        lambda w: [odds.mean for odds in w.table("dnd attack +7 2d6+4 ac 10..22 attacks 2").values()],
        same,
    ),
    "four against four": ("plain_fight.run", same, simulated(ENCOUNTER, 100_000), same),
    "a level 5 party": ("plain_fight.run", unlike, simulated(PARTY, 100_000), unlike),
    "the same at the default trials": ("plain_fight.quarter", unlike, simulated(PARTY, None), unlike),
    "a coterie, all out": ("plain_fight.run", unlike, simulated(COTERIE, 100_000), unlike),
}


def baseline(name):
    module, function = TASKS[name][0].split(".")
    return getattr(importlib.import_module(f"{__package__}.baselines.{module}"), function)


def canonical(answer):
    if isinstance(answer, dict):
        return {str(key): canonical(value) for key, value in answer.items()}
    return answer if isinstance(answer, float) else str(answer)


def timed(side, name):
    """CPU time, after the imports and two small unrelated calls."""
    if side == "baseline":
        import icepool

        (2 @ icepool.d4).mean(), (icepool.d20 + 1 >= 9).mean()
        work, tidy = baseline(name), TASKS[name][1]
    else:
        import wodmagic

        wodmagic.odds("2d4"), wodmagic.odds("pf2e +1 dc 9")
        work, tidy = lambda: TASKS[name][2](wodmagic), TASKS[name][3]
    gc.collect(1)  # or what the imports left would be collected in the timed part, on one side or the other by chance
    start = time.process_time()
    answer = work()
    return {"seconds": time.process_time() - start, "answer": canonical(tidy(answer))}


if __name__ == "__main__":
    print(json.dumps(timed(*sys.argv[1:])))
