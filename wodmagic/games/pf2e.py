"""Pathfinder 2e: degrees of success, strikes, and recovery checks."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..core.blocks import Block, DiceRow, Face, Gauge, Pips, plural, worded
from ..core.errors import WodmagicError
from ..core.fields import flag, number, total
from ..core.path import Path
from ..core.rule import Rule, register
from ..core.steps import ROUNDS, Play, Step, Throw, Tick
from .d20 import D20, MISS, Attack, Blow, D20Check, Fate, Result, natural_mark, within_field

DEGREES = ("critical_success", "success", "failure", "critical_failure")
DYING_CHANGES = dict(zip(DEGREES, (-2, -1, +1, +2), strict=True))
DYING_AC = -6


def degree(natural: int, modifier: int, dc: int) -> str:
    margin = natural + modifier - dc
    step = 0 if margin >= 10 else 1 if margin >= 0 else 2 if margin > -10 else 3
    return DEGREES[max(0, min(3, step - (natural == 20) + (natural == 1)))]


@register
@dataclass(frozen=True)
class Check(D20Check):
    """A Pathfinder check, with its four degrees of success."""

    names = ("pf2e", "pf2", "pathfinder", "pf2e check")
    game = "pf2e"
    example = "pf2e +7 dc 20"
    outcomes = DEGREES
    favourable = DEGREES[:2]
    tones = {"critical_success": "great", "failure": "poor", "critical_failure": "awful"}
    sums = ("any success", "any failure")

    def start(self) -> Step:
        return Throw(D20, _checked, (total(self.modifier), self.dc))

    def notes(self, path: Path) -> list[str]:
        natural = path.dice[0].face
        if not self.judged or natural not in (1, 20):
            return []
        return [f"A natural {natural} moves the result one step {'up' if natural == 20 else 'down'}."]

    def lesson(self, path: Path) -> list[str]:
        scale = "10 over the DC or more is a critical success, and 10 under or more a critical failure."
        return [f"{self.why(path)}: a margin of {path.end.margin:+}.", scale, *self.notes(path)] if self.judged else []


def _checked(modifier: int, dc: int | None, natural: int) -> Result:
    reached = natural + modifier
    return (
        Result(reached, reached, None) if dc is None else Result(degree(natural, modifier, dc), reached, reached - dc)
    )


def strike(attack: Attack, ac: int, earlier: int, dying: bool) -> Step:
    """One strike in a fight, after `earlier` others in the turn, to its Blow."""
    penalty = min(earlier, 2) * (4 if attack.agile else 5)
    return Throw(D20, _struck, (attack._replace(bonus=attack.bonus - penalty), ac + DYING_AC * dying))


def _struck(attack: Attack, ac: int, natural: int) -> Step:
    result = degree(natural, attack.bonus, ac)
    return Throw(attack.damage, _dealt, (result == "critical_success",), "damage") if result in DEGREES[:2] else MISS


def _dealt(critical: bool, damage: int) -> Blow:
    return Blow(max(1, 2 * damage if critical else damage), critical)


class Vitals(NamedTuple):
    hp: int
    most: int
    dying: int = 0
    wounded: int = 0
    dead: bool = False
    npc: bool = False
    doomed: int = 0
    diehard: bool = False
    toughness: bool = False
    hero: int = 0
    heals: int = 0  # uses of `heal` left
    fell: bool = False

    @property
    def standing(self) -> bool:
        return self.hp > 0

    @property
    def left(self) -> int:
        return self.hp

    @property
    def threshold(self) -> int:
        """The dying value that kills."""
        return (5 if self.diehard else 4) - self.doomed

    @property
    def recovery_dc(self) -> int:
        return 10 + self.dying - self.toughness

    @property
    def status(self) -> str:
        return "dead" if self.dead else "dying" if self.dying else "" if self.hp else "stable"

    def _down(self, **changes: Any) -> Vitals:
        return self._replace(**{"hp": 0, "dying": 0, "fell": True, **changes})

    def at_dying(self, value: int, fighting: bool = False) -> Vitals:
        if value <= 0:
            return self._down(wounded=self.wounded + 1)
        if value < self.threshold:
            return self._down(dying=value)
        return self._down(hero=0) if fighting and self.hero else self._down(dead=True)

    def knocked_out(self, critical: bool, fighting: bool = False) -> Vitals:
        """Falling to 0 hit points, or taking damage there."""
        return self.at_dying((self.dying or self.wounded) + (2 if critical else 1), fighting)

    def hurt(self, damage: int, critical: bool = False, fighting: bool = False) -> Vitals:
        if damage <= 0 or self.dead:
            return self
        if damage < self.hp:
            return Vitals(self.hp - damage, *self[1:])
        return self._down(dead=True) if self.npc or damage >= 2 * self.most else self.knocked_out(critical, fighting)

    def healed(self, points: int) -> Vitals:
        if points <= 0 or self.dead:
            return self
        return self.stabilised()._replace(hp=min(self.most, self.hp + points))

    def hit(self, blow: Blow) -> Vitals:
        return self.hurt(blow.damage, blow.critical, fighting=True)

    def stabilised(self) -> Vitals:
        return self.at_dying(0) if self.dying else self

    def struggle(self) -> Step:
        """One turn of dying in a fight, to the Vitals that follow."""
        return Play(_recovery_check(self), _recovered, (self, True))

    def present(self, trait: str) -> int | None:
        return self.hp if trait in ("hp", "health") else None

    def meters(self) -> list[Block]:
        counts = ("Wounded", self.wounded), ("Doomed", self.doomed), ("Hero points", self.hero)
        return [
            Gauge("HP", self.hp, self.most),
            *([Pips("Dying", self.dying, self.threshold, "awful")] if self.dying else []),
            *(Pips(name, count, count, "good" if name == "Hero points" else "bad") for name, count in counts if count),
        ]


def _recovery_check(vitals: Vitals) -> Step:
    return Throw(D20, _flat, (vitals.recovery_dc,))


def _flat(dc: int, natural: int) -> str:
    return degree(natural, 0, dc)


def _recovered(vitals: Vitals, fighting: bool, result: str) -> Vitals:
    return vitals.at_dying(vitals.dying + DYING_CHANGES[result], fighting)


@register
@dataclass(frozen=True)
class Recovery(Rule):
    """Pathfinder recovery checks, to the end: dying falls to 0 or rises to 4."""

    names = ("recovery", "recovery check", "dying")
    game = "pf2e"
    example = "recovery dying 2 doomed 1 diehard toughness within 3"
    outcomes = ("stable", "dying", "dead")
    favourable = ("stable", "dying")
    tones = {"dying": "plain", "dead": "awful"}
    sums = ("alive", "dead")
    counted = (ROUNDS,)
    watch = ("dead", "dying")

    dying: int | None = number(None, 1, 100, "the present value, in place of the first", positional=True, slider=(1, 4))
    wounded: int | None = number(None, 0, 100, "added to the first value", slider=(0, 3))
    doomed: int | None = number(None, 0, 100, "lowers the value that kills", slider=(0, 3))
    crit: bool = flag("felled by a critical hit: the first value is 2", aliases=("critical",))
    diehard: bool = flag("dies at 5, not 4")
    toughness: bool = flag("the DC is 1 lower")
    within: int | None = within_field()
    vitals: Vitals = Vitals(1, 1)

    def first(self) -> Vitals:
        sheet = self.vitals
        vitals = sheet._replace(
            wounded=sheet.wounded if self.wounded is None else self.wounded,
            doomed=sheet.doomed if self.doomed is None else self.doomed,
            diehard=sheet.diehard or self.diehard,
            toughness=sheet.toughness or self.toughness,
        )
        if self.dying or vitals.dying:
            return vitals.at_dying(self.dying or vitals.dying)
        return vitals.knocked_out(self.crit) if vitals.standing else vitals

    def start(self) -> Step:
        return _going_on(self.first(), self.within)

    def played_by(self, *conditions: Any) -> Rule:
        if conditions[0].dead:
            raise WodmagicError("The dead make no recovery checks. Run the encounter's cell again to start afresh.")
        return replace(self, vitals=conditions[0])

    def aftermath(self, end: Any, *conditions: Any) -> tuple[Any, ...]:
        return (end.vitals._replace(diehard=self.vitals.diehard, toughness=self.vitals.toughness),)

    def without_sheet(self) -> Rule:
        first, dying = self.first(), self.dying or self.vitals.dying or None
        wounded = self.vitals.wounded if self.wounded is None else self.wounded
        return Recovery(
            dying, wounded or None, first.doomed or None, self.crit, first.diehard, first.toughness, self.within
        )

    def why(self, path: Path) -> str:
        turns, threshold = path.counts.get(ROUNDS, 0), self.first().threshold
        if not turns:
            return (
                "Already stable: no check is needed" if path.outcome == "stable" else "Dying is too high from the start"
            )
        return {
            "stable": f"Dying fell to 0 on turn {turns}: stable, and wounded {path.end.vitals.wounded}",
            "dead": f"Dying reached {threshold} on turn {turns}",
            "dying": f"Dying {path.end.vitals.dying} after {plural(turns, 'turn')}",
        }[path.outcome]

    def picture(self, path: Path) -> list[Block]:
        rows: list[Block] = []
        for turn, beat in enumerate(path.at(_after), 1):
            before, change, place = beat.args[0], DYING_CHANGES[beat.result], beat.places[0]
            face = Face(path.dice[place], natural_mark(path.dice[place], change < 0), place)
            pips = Pips("Dying", max(0, min(before.threshold, before.dying + change)), before.threshold, "awful")
            note = f"against DC {before.recovery_dc}: {worded(beat.result)}, {change:+}"
            rows.append(DiceRow([face], f"Turn {turn}", note, [pips]))
        return rows

    def lesson(self, path: Path) -> list[str]:
        turns = [f"{row.label}: {row.faces[0].die.face} {row.note} dying." for row in self.picture(path)]
        return [*turns, self.why(path) + "."]


def _going_on(vitals: Vitals, turns: int | None) -> Step:
    return Tick(ROUNDS, 1, _turn, (vitals, turns)) if vitals.dying and turns != 0 else Fate(vitals.status, vitals)


def _turn(vitals: Vitals, turns: int | None) -> Step:
    return Play(_recovery_check(vitals), _after, (vitals, turns))


def _after(vitals: Vitals, turns: int | None, result: str) -> Step:
    return _going_on(_recovered(vitals, False, result), turns and turns - 1)
