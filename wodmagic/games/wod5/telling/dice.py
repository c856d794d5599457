"""A pool's dice in words and marks."""

from __future__ import annotations

from collections.abc import Sequence

from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.path import Path
from wodmagic.core.telling.blocks import DiceRow, Face, Mark, plural, successes, worded

from ..rules.damage import Wound
from ..rules.rousing import passes
from ..rules.state import HUNGER_FRENZY, MOST_SPECIAL
from ..rules.tally import BRUTAL_BONUS, SUCCESS, Score, score, tally_of


def faces(path: Path, places: Sequence[int]) -> list[Face]:
    tens = [place for place in places if path.dice[place].face == 10]
    paired = tens[: len(tens) // 2 * 2]

    def mark(place: int) -> Mark:
        die = tally_of([path.dice[place]])
        if die.successes:
            return "pair" if place in paired else "success"
        return "one" if die.hunger_one or die.desperate_ones or die.raging else "miss"

    return [Face(path.dice[place], mark(place), place) for place in places]


def _hits_and_pairs(dice: Sequence[Die]) -> tuple[int, int]:
    return sum(die.face >= SUCCESS for die in dice), sum(die.face == 10 for die in dice) // 2


def working(dice: Sequence[Die], damage: bool) -> str:
    """`3 dice at 6+, and 2 more for a pair of 10s`. Nothing, where the successes are just the dice."""
    hits, pairs = _hits_and_pairs(dice)
    parts = []
    if pairs:
        parts.append(f"{2 * pairs} more for {'a pair' if pairs == 1 else f'{pairs} pairs'} of 10s")
    if damage and tally_of(dice).raging >= 2:
        parts.append(f"{BRUTAL_BONUS} for brutal damage")
    return ", and ".join([f"{plural(hits, 'die', 'dice')} at {SUCCESS}+", *parts]) if parts else ""


def explained(text: str, working: str) -> str:
    return f"{text}: {working}" if working else text


def hunger_rises(level: int | None, name: str) -> str:
    """What a failed Rouse check brings at this Hunger."""
    if level != MOST_SPECIAL:
        return "Hunger rises by 1" if level is None else f"Hunger rises to {level + 1}"
    test = f"{name} frenzy diff {HUNGER_FRENZY}" if name else f"frenzy willpower 5 humanity 7 diff {HUNGER_FRENZY}"
    return f"Hunger is already {MOST_SPECIAL}, so test for a hunger frenzy: `{test}`"


MEANINGS = {
    "critical": "A pair of 10s on a won roll is a critical.",
    "messy_critical": "A Hunger die shows one of the 10s, so the critical is messy.",
    "overreach": "A Desperation die shows 1. The player may take Despair in place of the win.",
    "failure": "The Storyteller may offer a win at a cost.",
    "total_failure": "Not one success, so no win at a cost.",
    "bestial_failure": "A Hunger die shows 1 on a lost roll, so the Beast has its say.",
    "brutal_failure": "Two Rage dice show 1 or 2: brutal, whatever the count.",
    "despair": "A Desperation die shows 1 on a lost roll.",
}


def meaning(outcome: str, dice: Sequence[Die]) -> list[str]:
    critical = " The roll was critical." if outcome == "overreach" and tally_of(dice).tens >= 2 else ""
    return [MEANINGS[outcome] + critical] if outcome in MEANINGS else []


def prospects(result: Score) -> list[str]:
    """What would follow, for a roll that nothing has judged yet."""
    if result.won == "brutal_failure":
        return ["Brutal: it fails whatever the difficulty, unless it aims at damage."]
    said = []
    if result.won == "messy_critical":
        said.append("messy if it wins")
    elif result.won != "win":
        said.append(f"{worded(result.won)} if it wins")
    if result.lost in ("bestial_failure", "despair"):
        said.append(f"{worded(result.lost)} if it loses")
    return [", ".join(said).capitalize() + "."] if said else []


def rerolls(dice: Sequence[Die], whose: str = "") -> list[str]:
    changes = [f"{die.was[0]} → {die.face}" for die in dice if die.was]
    return [f"{whose}Willpower rerolled {', '.join(changes)}."] if changes else []


def steps(dice: Sequence[Die], damage: bool) -> list[str]:
    """How the successes add up, for a learner."""
    hits, pairs = _hits_and_pairs(dice)
    lines = [f"Each die at {SUCCESS} or more is a success: {hits} of {len(dice)}."]
    if pairs:
        lines.append(f"A pair of 10s is worth four, not two: {plural(pairs, 'pair')}, so {2 * pairs} more.")
    else:
        lines.append("There is no pair of 10s, so nothing is added.")
    if damage and tally_of(dice).raging >= 2:
        lines.append(f"Two Rage dice show 1 or 2 on a roll that aims at damage: {BRUTAL_BONUS} more.")
    return [*lines, f"That makes {successes(score(tally_of(dice), damage).successes)}."]


def marked(wound: Wound) -> str:
    boxes = (wound.aggravated, "aggravated"), (wound.superficial, "superficial")
    return " and ".join(f"{number} {kind}" for number, kind in boxes if number)


def check_row(path: Path, who: str, label: str = "") -> list[DiceRow]:
    dice = [path.dice[place] for place in path.of(who)]
    if not dice:
        return []
    return [DiceRow([Face(die, "success" if passes(die.face) else "miss") for die in dice], label)]


def spelled_sum(parts: Sequence[tuple[str, int]]) -> str:
    words = [f"{'−' if value < 0 else '+'} {name} {abs(value)}".replace("  ", " ") for name, value in parts]
    return " ".join(words).removeprefix("+ ")
