"""A World of Darkness 5 fight in sentences, and a character's trackers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace

from wodmagic.core.characters.controls import Boost, Control, TypedRoll
from wodmagic.core.characters.game import Member, Narrator
from wodmagic.core.rules.path import Path
from wodmagic.core.telling.blocks import Block, Boxes, Line, Nature, Peacetime, Pips, Scale, plural
from wodmagic.engines.faces import GivenFaces
from wodmagic.engines.roll import walk
from wodmagic.fights.fight import Routine
from wodmagic.fights.played import Report, Told

from ..fight.exchange import Bout
from ..fight.fight import DarkFight
from ..fight.tactics import Paid
from ..odds.rolls import ContestRoll
from ..rules import State
from ..rules.checks import Frenzy
from ..rules.contest import Contest
from ..rules.damage import Blow, Wound
from ..rules.effects import TimePassed
from ..rules.extended import Extended
from ..rules.session import EndSession
from ..rules.state import MOST_HUMANITY, MOST_SPECIAL
from ..rules.test import Test
from ..rules.willpower import PAID
from .controls import blood_surge, controls
from .dice import check_row, marked, spelled_sum
from .powers import check_name, new_level
from .rolls import NOTABLE, ContestTelling, PoolTelling
from .session import session_report
from .switches import moment_boosts
from .tracks import why_fewer
from .whole_sheet import whole_sheet

_PEACETIME = ("Feed", "Humanity", "Beast", "XP")


class DarkNarrator(Narrator):
    difficulties = tuple(f"diff {number}" for number in range(1, 8))
    shows_sheets = True

    def whole_sheet(self, member: Member, state: State) -> list[Block]:
        return whole_sheet(member.name, member.sheet, state)

    def controls(self, member: Member, state: State) -> Iterator[Control]:
        for control in controls(member.sheet, state):
            yield control._replace(row=Peacetime(control.row)) if control.row in _PEACETIME else control

    def wants_difficulty(self, typed: TypedRoll) -> bool:
        return issubclass(typed.rule, Test | Extended | Frenzy) and "difficulty" not in typed.values

    def boosts(self, member: Member, state: State) -> list[Boost]:
        surge = [blood_surge(state)] if state.kind == "vampire" and state.special == "hunger" else []
        return surge + moment_boosts(member.sheet, state)

    def lineage(self, member: Member) -> str:
        sheet = member.sheet
        return ", ".join(filter(None, [sheet.clan, sheet.tribe, sheet.auspice, sheet.creed]))

    def status(self, member: Member, state: State) -> list[str]:
        kind = Nature(state.kind)
        if state.torpor:
            return [kind, "in torpor"]
        if state.dead:
            return [kind, "Final Death" if state.destroyed else "dead"]
        if not state.standing:
            return [kind, "out"]
        notes = {
            "Impaired": state.health and not state.health.empty,
            "Willpower gone: Impaired, open to influence": state.willpower and not state.willpower.empty,
            "Impaired by Stains": state.stains_over,
        }
        powers = [name for name, _ in state.using] + [f"under {each.name}" for each in state.under]
        powers += [f"{name} off" for name in state.switched_off]
        if state.compulsion:
            powers.append(f"compulsion: {state.compulsion}")
        if state.xp:
            powers.append(f"{state.xp} XP")
        return [kind, *powers, *(note for note, holds in notes.items() if holds)]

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

    def report(self, routine: Routine, told: Told) -> Report | None:
        event = told.event
        if isinstance(routine, DarkFight):
            return _bout(routine, event, told) if isinstance(event, Bout) else _payment(routine, event, told)
        if isinstance(routine, EndSession):
            return session_report(routine, told)
        if not isinstance(event, TimePassed):
            return None
        night = "A new night: superficial Willpower damage clears"
        return Report(night if event.night else "A new scene: powers and forms end", "done")


def _payment(fight: DarkFight, paid: Paid, told: Told) -> Report:
    power, deed = fight.sheets[paid.who].powers.named(paid.deed), paid.deed
    if power and power.name == paid.deed:
        deed = f"shifts to {deed}" if power.form else f"uses {deed}"
    text = f"{fight.members[paid.who].name} {deed}"
    if power and power.willpower:
        text += f" for {power.willpower} Willpower"
    if not told.paths:
        return Report(text, "done")
    level = new_level(paid.special, told.states[paid.who].special_dice, moved=paid.failures > 0)
    if paid.stains:
        level += f", with {plural(paid.stains, 'Stain')}"
    rows = check_row(told.paths[-1], "", check_name(paid.special))
    return Report(f"{text}, and {level}", told.paths[-1].outcome, told.dice, rows)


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
    names = fight.members[bout.attacker].name, fight.members[bout.target].name
    margin = max(1, abs(path.end.margin))
    whys = [
        why_fewer(harm, margin) if harm and marked(wound) else ""
        for harm, wound in zip(bout.harms, bout.result.wounds, strict=True)
    ]
    sentences = [_result(fight, bout, path, whys)]
    telling = ContestTelling(contest)
    for name, outcome in zip(names, (path.outcome, telling.defenders_outcome(path)), strict=True):
        if outcome in NOTABLE:
            sentences.append(f"For {name} it is {telling.in_a_sentence(outcome)}")
    sentences += [f"{name} spends Willpower" for name, spent in zip(names, bout.result.spent, strict=True) if spent]
    for who, danger in zip((bout.attacker, bout.target), bout.result.danger, strict=True):
        if danger and fight.members[who].pc:
            sentences.append(f"The party's Danger rises by {danger}, to 5 at most")
    rows: list[Block] = []
    pairs = (bout.attacker, bout.target), (bout.target, bout.attacker)
    for (striker, struck), wound in zip(pairs, bout.result.wounds, strict=True):
        if fight.deadly and marked(wound):
            sentences += _downfall(fight.members[struck].name, told.states[struck], wound)
            rows += _blow(fight, told.states, striker, struck, margin, bool(wound.superficial))
    rows += PoolTelling(contest).rows(path, "actor", names[0])
    rows += PoolTelling(contest.vs).rows(path, "defender", names[1])
    return Report(
        ". ".join(sentences), path.outcome, path.dice, rows, contest, path, (bout.attacker, bout.target), whys
    )


def _result(fight: DarkFight, bout: Bout, path: Path, whys: Sequence[str]) -> str:
    """`Mara attacks, Guard dodges, 4 to 1: Guard marks 3 aggravated`."""
    attacker, target = fight.members[bout.attacker].name, fight.members[bout.target].name
    if bout.mutual:
        meeting = f"{attacker} and {target} clash"
    elif fight.deadly:
        meeting = f"{attacker} attacks, {target} dodges"
    else:
        meeting = f"{attacker} presses {target}"
    track = "" if fight.deadly else " Willpower"
    wounds = zip((target, attacker), bout.result.wounds, whys, strict=True)
    marks = [f"{name} marks {marked(wound)}{track}{why}" for name, wound, why in wounds if marked(wound)]
    score = f"{path.end.successes} to {path.end.successes - path.end.margin}"
    return f"{meeting}, {score}: {' and '.join(marks) or 'nobody is hurt'}"


def _downfall(name: str, before: State, wound: Wound) -> list[str]:
    after = before.wounded(wound)
    if (after.torpor, after.destroyed) == (before.torpor, before.destroyed):
        return []
    return [f"{name} falls into torpor" if after.torpor else f"{name} meets Final Death"]


def _blow(
    fight: DarkFight, states: Sequence[State], striker: int, struck: int, margin: int, light: bool
) -> list[Block]:
    """The working of a blow that powers bore on. A `light` one has superficial damage, which can be resisted."""
    sheet, theirs = fight.sheets[striker], fight.sheets[struck].powers
    bonuses, said = [], []
    for power in sheet.powers.on(states[striker]):
        gift = sheet.powers.sharpened(Blow(), power, sheet.grip)
        if gift.bonus:
            bonuses.append((power.name, gift.bonus))
        if does := _besides_damage(gift, states[struck]):
            said.append(f"{power.name} {does}.")
    for power in theirs.on(states[struck]):
        if light and theirs.amount(power.resists):
            said.append(f"{power.name} resists {theirs.amount(power.resists)}.")
    if not (bonuses or said):
        return []
    if sheet.blow().bonus:
        bonuses.insert(0, ("weapon", sheet.blow().bonus))
    damage = spelled_sum([("margin", margin), *bonuses])
    if bonuses:
        damage += f" = {margin + sum(bonus for _, bonus in bonuses)}"
    return [Line(" ".join([f"Damage: {damage}.", *said]), "quiet")]


def _besides_damage(gift: Blow, target: State) -> str:
    does = []
    if sorts := [sort for sort in ("lethal", "aggravated", "unhalved") if getattr(gift, sort)]:
        does.append(f"makes it {' and '.join(sorts)}")
    if gift.pierces and target.armor:
        does.append(f"pierces {gift.pierces} armor")
    return ", and ".join(does)
