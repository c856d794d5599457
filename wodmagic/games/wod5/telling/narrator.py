"""A World of Darkness 5 fight in sentences, and a character's trackers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace

from wodmagic.core.characters.controls import Control
from wodmagic.core.characters.game import Member, Narrator
from wodmagic.core.telling.blocks import Block, Boxes, Line, Pips, Scale
from wodmagic.engines.faces import GivenFaces
from wodmagic.engines.roll import walk
from wodmagic.fights.fight import Routine
from wodmagic.fights.played import Report, Told

from ..fight.exchange import Bout
from ..fight.fight import DarkFight
from ..fight.tactics import Paid
from ..odds.rolls import ContestRoll
from ..rules import State
from ..rules.contest import Contest
from ..rules.damage import Blow
from ..rules.state import MOST_HUMANITY, MOST_SPECIAL
from ..rules.willpower import PAID
from .controls import controls
from .dice import check_row, marked, spelled_sum
from .rolls import NOTABLE, ContestTelling, PoolTelling


class DarkNarrator(Narrator):
    difficulties = tuple(f"diff {number}" for number in range(1, 8))

    def controls(self, member: Member, state: State) -> Iterator[Control]:
        return controls(member.sheet, state)

    def status(self, member: Member, state: State) -> list[str]:
        if state.dead:
            return [state.kind, "in torpor" if state.torpor else "Final Death" if state.destroyed else "dead"]
        if not state.standing:
            return [state.kind, "out"]
        notes = {
            "Impaired": state.health and not state.health.empty,
            "Willpower gone: Impaired, open to influence": state.willpower and not state.willpower.empty,
            "Impaired by Stains": state.stains_over,
        }
        return [state.kind, *(name for name, _ in state.using), *(note for note, holds in notes.items() if holds)]

    def meters(self, member: Member, state: State) -> list[Block]:
        tracks = ("Health", state.health), ("Willpower", state.willpower)
        meters: list[Block] = [Boxes(name, *track) for name, track in tracks if track]
        if state.special:
            meters.append(Pips(state.special.capitalize(), state.special_dice, MOST_SPECIAL, "awful"))
        if state.humanity is not None:
            meters.append(Scale("Humanity", state.humanity, MOST_HUMANITY, "Stains", state.stains))
        elif state.stains:
            meters.append(Pips("Stains", state.stains, state.stains))
        return meters

    def dealt(self, told: Sequence[Told]) -> Iterator[tuple[int, str, int]]:
        for bout in (each.event for each in told if isinstance(each.event, Bout)):
            for who, wound in zip((bout.attacker, bout.target), bout.result.wounds, strict=True):
                yield who, "", wound.aggravated + wound.superficial

    def report(self, routine: Routine, told: Told) -> Report:
        event = told.event
        if isinstance(routine, DarkFight):
            return _bout(routine, event, told) if isinstance(event, Bout) else _payment(routine, event, told)
        night = "A new night: superficial Willpower damage clears"
        return Report(night if event.night else "A new scene: powers and forms end", "done")


def _payment(fight: DarkFight, paid: Paid, told: Told) -> Report:
    power = fight.sheets[paid.who].powers.named(paid.deed)
    deed = f"{'shifts to' if power.form else 'uses'} {power.name}" if power and power.name == paid.deed else paid.deed
    text, level = f"{fight.members[paid.who].name} {deed}", told.states[paid.who].special_dice
    if not told.paths:
        return Report(text, "done")
    verb = "stays at" if not paid.failures else "falls to" if paid.special == "rage" else "rises to"
    rows = check_row(told.paths[-1], "", "Rage check" if paid.special == "rage" else "Rouse check")
    return Report(f"{text}, and {paid.special.title()} {verb} {level}", told.paths[-1].outcome, told.dice, rows)


def _contest(fight: DarkFight, bout: Bout) -> Contest:
    """The bout as a roll of its own. Where a fighter decides on Willpower by itself, it offers no reroll by hand."""
    full = fight.members[0].options.get("fullwillpower", "blocks")
    attack, answer = (
        replace(side.pool(PAID if spent else None), fullwillpower=full)
        for side, spent in zip(bout.sides, bout.result.spent, strict=True)
    )
    kind = Contest if any(side.rerolls for side in bout.sides) else ContestRoll
    return kind(
        **{field.name: getattr(attack, field.name) for field in fields(attack)}, vs=answer, ties=fight.rule.ties
    )


def _bout(fight: DarkFight, bout: Bout, told: Told) -> Report:
    contest = _contest(fight, bout)
    path = walk(contest.start(), GivenFaces([]), lying=told.dice)
    a, b = fight.members[bout.attacker].name, fight.members[bout.target].name
    track = "" if fight.deadly else " Willpower"
    wounds = zip((b, a), bout.result.wounds, strict=True)
    marks = [f"{name} marks {marked(wound)}{track}" for name, wound in wounds if marked(wound)]
    score = f"{path.end.successes} to {path.end.successes - path.end.margin}"
    text = f"{a} and {b} clash" if bout.mutual else f"{a} attacks, {b} dodges" if fight.deadly else f"{a} presses {b}"
    text += f", {score}: {' and '.join(marks) or 'nobody is hurt'}"
    for name, outcome in (a, path.outcome), (b, ContestTelling(contest).defenders_outcome(path)):
        if outcome in NOTABLE:
            text += f". For {name} it is {ContestTelling(contest).in_a_sentence(outcome)}"
    text += "".join(
        f". {name} spends Willpower" for name, spent in zip((a, b), bout.result.spent, strict=True) if spent
    )
    rows: list[Block] = []
    pairs = (bout.attacker, bout.target), (bout.target, bout.attacker)
    for (striker, struck), wound in zip(pairs, bout.result.wounds, strict=True):
        if fight.deadly and marked(wound):
            before, after = told.states[struck], told.states[struck].wounded(wound)
            if (after.torpor, after.destroyed) != (before.torpor, before.destroyed):
                text += f". {fight.members[struck].name} {'falls into torpor' if after.torpor else 'meets Final Death'}"
            rows += _blow(fight, told.states, striker, struck, max(1, abs(path.end.margin)), bool(wound.superficial))
    rows += PoolTelling(contest).rows(path, "actor", a) + PoolTelling(contest.vs).rows(path, "defender", b)
    return Report(text, path.outcome, path.dice, rows, contest, path, (bout.attacker, bout.target))


def _blow(
    fight: DarkFight, states: Sequence[State], striker: int, struck: int, margin: int, light: bool
) -> list[Block]:
    """The working of a blow that powers bore on."""
    sheet, theirs = fight.sheets[striker], fight.sheets[struck].powers
    gifts = {
        each.name: sheet.powers.sharpened(Blow(), each, sheet.grip) for each in sheet.powers.on(states[striker].using)
    }
    parts = [(name, gift.bonus) for name, gift in gifts.items() if gift.bonus]
    said = []
    for name, gift in gifts.items():
        sorts = " and ".join(sort for sort in ("lethal", "aggravated", "unhalved") if getattr(gift, sort))
        does = [f"makes it {sorts}"] * bool(sorts) + [f"pierces {gift.pierces} armor"] * bool(
            gift.pierces and states[struck].armor
        )
        said += [f"{name} {', and '.join(does)}."] if does else []
    resisting = [each for each in theirs.on(states[struck].using) if light and theirs.amount(each.resists)]
    said += [f"{each.name} resists {theirs.amount(each.resists)}." for each in resisting]
    if not (parts or said):
        return []
    parts = [("margin", margin), *[("weapon", sheet.blow().bonus)] * bool(sheet.blow().bonus), *parts]
    total = f" = {sum(value for _, value in parts)}" if len(parts) > 1 else ""
    return [Line(" ".join([f"Damage: {spelled_sum(parts)}{total}.", *said]), "quiet")]
