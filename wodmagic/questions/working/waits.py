"""The working of runs, and of waits for more than one yes or from a bag that empties."""

from __future__ import annotations

from wodmagic.core.telling.maths import Maths, stated, symbol, whole
from wodmagic.core.telling.working import Work
from wodmagic.engines.working.counting import P


def wait_for_several(work: Work, chance: Maths, needed: int) -> Maths:
    says = f"Call that p. The mean wait for one yes is 1/p tries, and there are n = {needed} such waits."
    return work.step(says, "mean", whole(needed) / chance, symbol("n") / P, is_chance=False)


def wait_for_a_run(work: Work, chance: Maths, needed: int) -> Maths:
    says = "Call that p. The mean wait for one yes is 1/p tries."
    mean = work.step(says, "wait for 1", whole(1) / chance, whole(1) / P, is_chance=False)
    for run in range(2, needed + 1):
        says = (
            f"For {run} in a row, wait for {run - 1} in a row and try once more. That try is a yes with the chance p, "
            "and otherwise all starts afresh. So it takes 1/p such attempts on average."
        )
        mean = work.step(says, f"wait for {run}", (mean + 1) / chance, is_chance=False)
    return mean


def wait_in_a_bag(work: Work, yeses: int, noes: int, needed: int) -> Maths:
    says = (
        f"Lay all {yeses + noes:,} out in the order that they would be drawn. The {yeses:,} that fit cut the other "
        f"{noes:,} into {yeses + 1:,} stretches, which are equally long on average."
    )
    stretch = work.step(says, "stretch", stated(noes) / (stated(yeses) + 1), is_chance=False)
    says = "The wait is one stretch, and then the one that fits."
    if needed > 1:
        says = f"The wait is {needed} stretches, each with the one that fits after it."
    return work.step(says, "mean", needed * (stretch + 1), is_chance=False)


def run_within(work: Work, chance: Maths, needed: int, tries: int) -> Maths:
    """Each further try adds the chance that the first run ends just there."""
    if tries < needed:
        return work.step(f"There are too few tries for {needed} in a row.", "P(run)", whole(0))
    says = f"Call that p. In {needed} tries, a run of {needed} needs a yes every time."
    within = {needed: work.step(says, f"P(run in {needed})", chance**needed)}
    for done in range(needed + 1, tries + 1):
        says = f"Add the chance that the first run ends on try {done}: a no, then {needed} yeses"
        ending = (1 - chance) * within[needed]
        if earlier := within.get(done - needed - 1):
            says, ending = f"{says}, and no run in the {done - needed - 1} tries before them", ending * (1 - earlier)
        within[done] = work.step(f"{says}.", f"P(run in {done})", within[done - 1] + ending)
    return within[tries]
