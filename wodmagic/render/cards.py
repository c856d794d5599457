"""A roll as a card: the dice, the outcome, why, and the chance it had."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from wodmagic.core.results.answers import Roll, spelled_faces
from wodmagic.core.telling.blocks import (
    Block,
    Headline,
    Line,
    Listing,
    Section,
    not_counted,
    percent,
    plural,
    rounded,
)
from wodmagic.core.telling.titles import game_of

from .distributions import beside_the_dice, games_named, title

_MOST_CARDS = 6
_MOST_LISTED = 50
_MOST_FACES = 30  # of one roll in a list


def roll_blocks(roll: Roll, picture: Sequence[Block] | None = None, live: bool = False) -> list[Block]:
    """`picture` stands in for the dice. A `live` card shows its characters as they are now."""
    telling, path = roll.telling, roll.path
    heading = title(roll.caption, game_of(roll.rule))
    if roll.seed is not None and roll.dice and "seed" not in roll.phrase:
        heading = heading._replace(note=" · ".join(filter(None, (heading.note, f"seed {roll.seed}"))))
    if picture is None:
        picture = telling.picture(path)
    return [
        heading,
        *_undone(roll),
        *picture,
        Headline(telling.verdict(path), telling.tone(roll.outcome), telling.why(path)),
        *not_counted(roll.caption.unused),
        *_chance(roll),
        *(Line(note, "quiet") for note in (*telling.notes(path), *roll.caption.hints)),
        *roll.referee.trackers(live),
    ]


def _undone(roll: Roll) -> list[Block]:
    return [Line("This roll was undone, and does not count.", "lead")] if roll.referee.undone else []


def _chance(roll: Roll) -> list[Block]:
    if own := roll.telling.its_chance(roll.path):
        return [Line(own)]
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
                f"Chance of {roll.outcome:,} or more: {percent(1 - odds.at_most(roll.outcome - 1))}. "
                f"The mean is {rounded(odds.mean)}."
            )
        ]
    said = roll.telling.chances(roll.outcome, percent(odds.chance), percent(odds.get(roll.outcome, 0)))
    if roll.referee.rerolled:
        said = f"Before the reroll, the chance of {roll.telling.hoped or 'success'} was {percent(odds.chance)}."
    return [Line(said)]


def several_rolls_blocks(rolls: Sequence[Roll]) -> list[Block]:
    phrases = {roll.phrase: roll.rule for roll in rolls}
    if len(rolls) <= _MOST_CARDS:
        return [Section(roll_blocks(roll)) for roll in rolls]
    outcomes, listed = [roll.outcome for roll in rolls], [roll.telling.listed(roll.path) for roll in rolls]
    if all(isinstance(outcome, int) for outcome in outcomes) and listed == list(map(str, outcomes)):
        summary = f"From {min(outcomes):,} to {max(outcomes):,}, with a mean of {rounded(sum(outcomes) / len(rolls))}"
    else:
        summary = _commonest(listed)
    mixed = len(phrases) > 1
    header = ["", "phrase", "dice", "outcome"] if mixed else ["", "dice", "outcome"]
    rows = [_listed(number, roll, mixed) for number, roll in enumerate(rolls[:_MOST_LISTED], 1)]
    heading: list[Block] = [title(rolls[0].caption, game_of(rolls[0].rule))]
    if mixed:
        heading = games_named("; ".join(phrases), [(phrase, game_of(rule)) for phrase, rule in phrases.items()])
    blocks: list[Block] = [
        *heading,
        Headline(plural(len(rolls), "roll"), "plain", summary),
        *not_counted([each for roll in rolls for each in roll.caption.unused]),
        Listing(header, rows),
    ]
    if len(rolls) > _MOST_LISTED:
        blocks.append(Line(f"{len(rolls) - _MOST_LISTED} more are in the result.", "quiet"))
    hints = dict.fromkeys(hint for roll in rolls for hint in roll.caption.hints)
    blocks += [Line(hint, "quiet") for hint in hints]
    return blocks + rolls[-1].referee.trackers()


def _commonest(outcomes: Sequence[str]) -> str:
    counted = Counter(outcomes).most_common(12)
    if any(letter.isdigit() for outcome, _ in counted for letter in outcome):
        return "; ".join(f"{outcome} ×{times}" for outcome, times in counted)
    return ", ".join(f"{outcome} {times}" for outcome, times in counted)


def _listed(number: int, roll: Roll, with_phrase: bool) -> list[str]:
    """One roll as a row of a list."""
    row = [str(number)]
    if with_phrase:
        row.append(roll.phrase)
    faces = spelled_faces(roll.dice[:_MOST_FACES])
    if len(roll.dice) > _MOST_FACES:
        faces += " …"
    return [*row, faces, roll.telling.listed(roll.path)]
