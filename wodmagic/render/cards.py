"""A roll as a card: the dice, the outcome, why, and the chance it had."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ..core.blocks import Block, Headline, Line, Listing, Section, Title, percent, plural, worded
from ..core.results import Roll, spelled_faces
from ..core.telling import telling_of
from .distributions import beside_the_dice, title

_MOST_CARDS = 6
_MOST_LISTED = 50


def roll_blocks(roll: Roll, picture: Sequence[Block] | None = None) -> list[Block]:
    """`picture` stands in for the dice, on a live card."""
    telling, path = telling_of(roll.rule), roll.path
    heading = title(roll.caption)
    if roll.seed is not None and roll.dice and "seed" not in roll.phrase:
        heading = heading._replace(note=" · ".join(filter(None, (heading.note, f"seed {roll.seed}"))))
    return [
        heading,
        *(telling.picture(path) if picture is None else picture),
        Headline(telling.headline(roll.outcome), telling.tone(roll.outcome), telling.why(path)),
        *_chance(roll),
        *(Line(note, "quiet") for note in (*telling.notes(path), *roll.caption.hints)),
        *roll.referee.trackers(),
    ]


def _chance(roll: Roll) -> list[Block]:
    rule, odds = roll.rule, roll.referee.odds
    if odds is None:
        return [Line("Its odds are too large to work out here.", "quiet")]
    if rule.certain:
        return beside_the_dice(odds)
    if odds.chance is None:
        if not all(isinstance(outcome, int) for outcome in odds):
            return [Line(f"It had a {percent(odds.get(roll.outcome, 0))} chance of this.")]
        return [
            Line(
                f"Chance of {roll.outcome:,} or more: {percent(odds.at_least(roll.outcome))}. "
                f"The mean is {float(odds.mean):,.2f}."
            )
        ]
    good = telling_of(rule).success_name()
    this = f"{worded(roll.outcome)} {percent(odds.get(roll.outcome, 0))}"
    first = "before the reroll" if roll.referee.rerolled else "it had"
    return [
        Line(
            f"Chance {first}: {good} {percent(odds.chance)}"
            + (f", {this}" if good != worded(roll.outcome) else "")
            + "."
        )
    ]


def several_rolls_blocks(rolls: Sequence[Roll]) -> list[Block]:
    phrases = dict.fromkeys(roll.phrase for roll in rolls)
    if len(rolls) <= _MOST_CARDS:
        return [Section(roll_blocks(roll)) for roll in rolls]
    outcomes = [roll.outcome for roll in rolls]
    if all(isinstance(outcome, int) for outcome in outcomes):
        summary = f"From {min(outcomes):,} to {max(outcomes):,}, with a mean of {sum(outcomes) / len(rolls):,.2f}"
    else:
        summary = ", ".join(f"{worded(outcome)} {times}" for outcome, times in Counter(outcomes).most_common(12))
    rows = [
        [
            str(number),
            *([roll.phrase] if len(phrases) > 1 else []),
            spelled_faces(roll.dice[:30]) + (" …" if len(roll.dice) > 30 else ""),
            worded(roll.outcome),
        ]
        for number, roll in enumerate(rolls[:_MOST_LISTED], 1)
    ]
    more = [Line(f"{len(rolls) - _MOST_LISTED} more are in the result.", "quiet")] if len(rolls) > _MOST_LISTED else []
    heading = title(rolls[0].caption) if len(phrases) == 1 else Title("; ".join(phrases))
    header = ["", *(["phrase"] if len(phrases) > 1 else []), "dice", "outcome"]
    return [
        heading,
        Headline(plural(len(rolls), "roll"), "plain", summary),
        Listing(header, rows),
        *more,
        *rolls[-1].referee.trackers(),
    ]
