"""D&D 5e: checks, attacks and death saves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

from ..core.blocks import Block, DiceRow, Face, Gauge, Mark, Pips, plural
from ..core.dice import Dice, Die, Hand
from ..core.errors import WodmagicError
from ..core.fields import field, flag, number, total
from ..core.formula import Formula, Handful, added, replace_dice
from ..core.path import Path
from ..core.rule import Rule, register
from ..core.steps import ROUNDS, Play, Step, Throw, Tick
from .d20 import MISS, Attack, Blow, D20Check, Fate, Result, dc_field, natural_mark, sum_of, within_field

BLESS = Handful(1, range(1, 5))
SAVE_DC = 10
ENOUGH = 3  # successes to be stable, and failures to die


class Luck(NamedTuple):
    """All that bears on one d20."""

    edge: int = 0  # 1 with advantage, -1 with disadvantage; both together cancel
    lucky: bool = False
    bonus: Formula = 0
    bless: bool = False


class Rolled(NamedTuple):
    natural: int
    bonus: int


def _d20s(number: int) -> Hand:
    return Hand((Dice(number, 20),))


def d20(luck: Luck) -> Step:
    """The d20s, then a lucky reroll, then the bonus dice. Ends in Rolled."""
    return Throw(_d20s(1 + abs(luck.edge)), _thrown, (luck,))


def _thrown(luck: Luck, faces: tuple[int, ...]) -> Step:
    if luck.lucky and faces[0] == 1:
        return Throw(_d20s(1), _kept, (luck, faces[1:]), again=(1,))
    return _kept(luck, (), faces)


def _kept(luck: Luck, old: tuple[int, ...], new: tuple[int, ...]) -> Step:
    natural = min(old + new) if luck.edge < 0 else max(old + new)
    bonus = added([luck.bonus, BLESS]) if luck.bless else luck.bonus
    return Rolled(natural, bonus) if isinstance(bonus, int) else Throw(bonus, Rolled, (natural,))


def _dimmed(dice: Sequence[Die], edge: int) -> list[Die]:
    """With the d20 that does not count marked as dropped."""
    dice = list(dice)
    if edge:
        unused = int((dice[0].face - dice[1].face) * edge >= 0)
        dice[unused] = dice[unused]._replace(kept=False)
    return dice


@dataclass(frozen=True)
class _Lucks(Rule):
    game = "dnd5e"

    advantage: bool = flag("keep the higher of two d20s", aliases=("adv",))
    disadvantage: bool = flag("keep the lower of two d20s", aliases=("dis", "disadv"))
    bonus: Formula = field("formula", 0, "a number or dice added to the d20", slider=(-5, 10))
    bless: bool = flag("add 1d4", aliases=("blessed",))
    lucky: bool = flag("reroll one d20 that shows 1", aliases=("luck",))

    def luck(self) -> Luck:
        return Luck(self.advantage - self.disadvantage, self.lucky, self.bonus, self.bless)


# Checks and attacks


@register
@dataclass(frozen=True)
class Check(_Lucks, D20Check):
    """A D&D check: d20 + modifier against the DC. Naturals do nothing special."""

    names: ClassVar[tuple[str, ...]] = ("dnd", "5e", "dnd5e", "d&d", "dnd check")
    example = "dnd +5 dc 15 advantage"
    outcomes: ClassVar[tuple[str, ...]] = ("success", "failure")
    favourable: ClassVar[tuple[str, ...]] = ("success",)

    def start(self) -> Step:
        return Play(d20(self.luck()), self._judge)

    def _judge(self, rolled: Rolled) -> Result:
        reached = rolled.natural + rolled.bonus + total(self.modifier)
        if self.dc is None:
            return Result(reached, reached, None)
        return Result(self._outcome(rolled.natural, reached - self.dc), reached, reached - self.dc)

    def _outcome(self, natural: int, margin: int) -> str:
        return "success" if margin >= 0 else "failure"

    def shown(self, path: Path) -> Sequence[Die]:
        return _dimmed(path.dice, self.luck().edge)

    def mark(self, die: Die, passed: bool) -> Mark:
        return natural_mark(die, passed) and ("success" if passed else "miss")


def attack_outcome(natural: int, margin: int) -> str:
    return "critical" if natural == 20 else "hit" if natural > 1 and margin >= 0 else "miss"


@register
@dataclass(frozen=True)
class AttackRoll(Check):
    """A D&D attack roll: a natural 1 misses and a natural 20 is critical."""

    names = ("dnd attack", "5e attack")
    example = "dnd attack +5 ac 15"
    outcomes = ("critical", "hit", "miss")
    favourable = ("critical", "hit")
    tones = {"critical": "great"}
    sums = ("any hit", "miss")

    dc: int | None = dc_field(keyword="ac", aliases=("dc", "vs", "against"))

    def _outcome(self, natural: int, margin: int) -> str:
        return attack_outcome(natural, margin)

    def mark(self, die: Die, passed: bool) -> Mark:
        return natural_mark(die, passed)


def strike(attack: Attack, ac: int, earlier: int, dying: bool) -> Step:
    """One attack in a fight, to its Blow. Against the dying it has advantage, and any hit is critical."""
    return Play(d20(Luck(edge=int(dying))), _struck, (attack, ac, dying))


def _struck(attack: Attack, ac: int, dying: bool, rolled: Rolled) -> Step:
    outcome = attack_outcome(rolled.natural, rolled.natural + attack.bonus - ac)
    if outcome == "miss":
        return MISS
    if outcome == "critical" or dying:
        return Throw(replace_dice(attack.damage, _twice), _dealt, (True,), "damage")
    return Throw(attack.damage, _dealt, (False,), "damage")


def _twice(dice: Handful) -> Formula:
    return added([dice, dice])


def _dealt(critical: bool, damage: int) -> Blow:
    return Blow(max(0, damage), critical)


# Hit points and dying


class Vitals(NamedTuple):
    hp: int
    most: int
    status: str = ""  # at 0 hit points: dying, stable or dead
    successes: int = 0
    failures: int = 0
    npc: bool = False
    luck: Luck = Luck()
    heals: int = 0  # uses of `heal` left
    fell: bool = False

    @property
    def standing(self) -> bool:
        return not self.status

    @property
    def dying(self) -> bool:
        return self.status == "dying"

    @property
    def dead(self) -> bool:
        return self.status == "dead"

    @property
    def left(self) -> int:
        return self.hp

    def _down(self, status: str, successes: int = 0, failures: int = 0) -> Vitals:
        return Vitals(0, self.most, status, successes, failures, self.npc, self.luck, self.heals, True)

    def dropped(self) -> Vitals:
        return self._down("dying") if self.standing else self

    def counted(self, successes: int, failures: int) -> Vitals:
        """With so many more of each. The counts are cleared when dying ends."""
        successes, failures = self.successes + successes, self.failures + failures
        if failures >= ENOUGH or successes >= ENOUGH:
            return self._down("dead" if failures >= ENOUGH else "stable")
        return self._down("dying", successes, failures)

    def hurt(self, damage: int, critical: bool = False) -> Vitals:
        if damage <= 0 or self.dead:
            return self
        if damage < self.hp:
            return Vitals(self.hp - damage, *self[1:])
        if self.npc or damage - self.hp >= self.most:
            return self._down("dead")
        return self.dropped() if self.standing else self.counted(0, 2 if critical else 1)

    def healed(self, points: int) -> Vitals:
        if points <= 0 or self.dead:
            return self
        return self._replace(hp=min(self.most, self.hp + points), status="", successes=0, failures=0)

    def hit(self, blow: Blow) -> Vitals:
        return self.hurt(blow.damage, blow.critical)

    def stabilised(self) -> Vitals:
        return self._down("stable") if self.dying else self

    def struggle(self) -> Step:
        """One turn of dying, to the Vitals that follow."""
        return Play(_save(self.luck), _saved, (self,))

    def present(self, trait: str) -> int | None:
        return self.hp if trait in ("hp", "health") else None

    def meters(self) -> list[Block]:
        return [Gauge("HP", self.hp, self.most), *(_pips(self.successes, self.failures) if self.dying else ())]


def _pips(successes: int, failures: int) -> list[Block]:
    return [Pips("Successes", successes, ENOUGH, "good"), Pips("Failures", min(ENOUGH, failures), ENOUGH, "awful")]


def _save(luck: Luck) -> Step:
    return Play(d20(luck), _read_save)


def _read_save(rolled: Rolled) -> tuple[int, int]:
    """The successes and failures that a death save adds: none of either for a natural 20, which revives."""
    if rolled.natural in (1, 20):
        return (0, 2) if rolled.natural == 1 else (0, 0)
    return (1, 0) if rolled.natural + rolled.bonus >= SAVE_DC else (0, 1)


def _saved(vitals: Vitals, counts: tuple[int, int]) -> Vitals:
    return vitals.counted(*counts) if any(counts) else vitals.healed(1)


@dataclass(frozen=True)
class _Counts(Rule):
    successes: int | None = number(None, 0, ENOUGH - 1, "successes so far", aliases=("success",))
    failures: int | None = number(None, 0, ENOUGH - 1, "failures so far", aliases=("failure", "fails"))
    within: int | None = within_field()


@register
@dataclass(frozen=True)
class DeathSave(_Lucks, _Counts):
    """D&D death saves, to the end: three successes, three failures or a natural 20."""

    names = ("deathsave", "death save", "deathsaves", "death saves", "death-save", "death saving throw")
    example = "deathsave successes 1 failures 1 bless advantage within 3"
    outcomes = ("revived", "stable", "dying", "dead")
    favourable = ("revived", "stable", "dying")
    tones = {"revived": "great", "dying": "plain", "dead": "awful"}
    sums = ("alive", "dead")
    counted = (ROUNDS,)
    watch = ("dead", "dying")

    vitals: Vitals = Vitals(1, 1)

    def start(self) -> Step:
        vitals = self.vitals.dropped()
        if self.successes is not None or self.failures is not None:
            vitals = vitals._replace(successes=0, failures=0).counted(
                vitals.successes if self.successes is None else self.successes,
                vitals.failures if self.failures is None else self.failures,
            )
        return self._going_on(vitals, self.within)

    def _going_on(self, vitals: Vitals, turns: int | None) -> Step:
        if not vitals.dying or turns == 0:
            return Fate(vitals.status or "revived", vitals)
        return Tick(ROUNDS, 1, self._turn, (vitals, turns))

    def _turn(self, vitals: Vitals, turns: int | None) -> Step:
        return Play(_save(self.luck()), self._after, (vitals, turns))

    def _after(self, vitals: Vitals, turns: int | None, counts: tuple[int, int]) -> Step:
        return self._going_on(_saved(vitals, counts), turns and turns - 1)

    def played_by(self, *conditions: Any) -> Rule:
        vitals: Vitals = conditions[0]
        if vitals.dead:
            raise WodmagicError("The dead make no death saves. Run the encounter's cell again to start afresh.")
        luck = vitals.luck
        return replace(
            self,
            vitals=vitals,
            lucky=self.lucky or luck.lucky,
            bless=self.bless or luck.bless,
            bonus=self.bonus or luck.bonus,
        )

    def aftermath(self, end: Any, *conditions: Any) -> tuple[Any, ...]:
        return (end.vitals,)

    def without_sheet(self) -> Rule:
        successes = self.vitals.successes if self.successes is None else self.successes
        failures = self.vitals.failures if self.failures is None else self.failures
        return replace(self, successes=successes or None, failures=failures or None, vitals=Vitals(1, 1))

    def why(self, path: Path) -> str:
        turns = path.counts.get(ROUNDS, 0)
        cause = {
            "revived": f"A natural 20 on turn {turns}: up with 1 hit point",
            "stable": f"Three successes by turn {turns}: stable at 0 hit points",
            "dead": f"Three failures by turn {turns}",
            "dying": f"No end after {plural(turns, 'turn')}",
        }
        return cause[path.outcome] if turns else f"Already {path.outcome}: no save is needed"

    def picture(self, path: Path) -> list[Block]:
        rows = []
        for turn, (beat, save) in enumerate(zip(path.at(self._after), path.at(_read_save), strict=True), 1):
            before, (successes, failures) = beat.args[0], beat.result
            dice = _dimmed([path.dice[place] for place in beat.places], self.luck().edge)
            faces = [Face(die, natural_mark(die, not failures), at) for at, die in zip(beat.places, dice, strict=True)]
            note = {(0, 0): "natural 20: revived", (0, 2): "natural 1: two failures"}.get(beat.result)
            note = note or f"{sum_of(dice, sum(save.result))}: a {'success' if successes else 'failure'}"
            pips = _pips(before.successes + successes, before.failures + failures)
            rows.append(DiceRow(faces, f"Turn {turn}", note, pips))
        return list(rows)

    def lesson(self, path: Path) -> list[str]:
        return [*(f"{row.label}: {row.note}." for row in self.picture(path)), self.why(path) + "."]
