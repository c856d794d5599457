"""A d20 fight in sentences, and a creature's state at a glance."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar, cast

from wodmagic.core.characters.controls import Control, TypedRoll
from wodmagic.core.characters.game import Member, Narrator
from wodmagic.core.errors import in_words
from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.formula import Formula, Keep, handfuls, kept_places
from wodmagic.core.rules.plain_dice import PlainDice
from wodmagic.core.telling.blocks import Block, DiceRow, Face, Gauge, Pips
from wodmagic.fights.fight import Routine
from wodmagic.fights.played import Report, Told

from ..fight import events
from ..fight.harm import PASSED, Harming
from ..rules.actions import Harm
from ..rules.blows import Tried, tries
from ..rules.check import D20, D20Check
from ..rules.state import Body, Creature
from ..sheet.action_spelling import spelled_boon
from ..sheet.sheet import D20Sheet
from .changes import bracketed, by_defences, by_temporary
from .check import dimmed, natural_mark
from .controls import MOST_PIPS, controls

B = TypeVar("B", bound=Body)
_DEGREES = {"critical_success": "critically passes", "success": "passes", "failure": "fails"}


def roll_words(tried: Tried, against: str) -> str:
    """`12 + 5 = 17 against AC 15`."""
    bonus = tried.total - tried.natural
    return f"{tried.natural} {'−' if bonus < 0 else '+'} {abs(bonus)} = {tried.total} against {against} {tried.against}"


def faces_of(dice: Sequence[Die], roll: Tried | None) -> list[Face]:
    """The d20 that counts is marked, and the one that does not is dropped."""
    if roll is None:
        return [Face(die) for die in dice]
    twenties = [die for die in dice[:2] if die.sides == 20 and not die.who]
    if len(twenties) == 2:
        edge = 1 if roll.natural == max(die.face for die in twenties) else -1
        dice = (*dimmed(twenties, edge), *dice[2:])
    passed = roll.outcome in ("hit", "critical", *PASSED)
    return [Face(die, "" if die.who else natural_mark(die, passed)) for die in dice]


def _is_one_d20(typed: TypedRoll) -> bool:
    """A check that is typed as plain dice, such as `d20+5` or `2d20kh1+3`."""
    formula = typed.values.get("formula")
    if not (issubclass(typed.rule, PlainDice) and isinstance(formula, Formula)):
        return False
    dice = handfuls(formula)
    if not dice or dice[0].faces != D20.faces or dice[0].counted or "damage" in typed.label.casefold().split():
        return False
    return len(kept_places([each for each in dice[0].modifiers if isinstance(each, Keep)], dice[0].number)) == 1


class D20Narrator(Narrator, Generic[B]):
    dying_roll: str  # its name
    difficulties = tuple(f"dc {dc}" for dc in (10, 12, 14, 15, 16, 18, 20, 25))
    phrases: tuple[str, str]  # the first words of a check and of the dying roll

    def dying_count(self, body: B) -> str:
        raise NotImplementedError

    def rescue(self, before: B, after: B) -> str:
        """What a creature did by itself to escape death, if anything."""
        return ""

    def body_meters(self, body: B) -> list[Block]:
        raise NotImplementedError

    def wants_difficulty(self, typed: TypedRoll) -> bool:
        if typed.values.keys() & {"dc", "at_most"}:
            return False
        return issubclass(typed.rule, D20Check) or _is_one_d20(typed)

    def status(self, member: Member, state: Creature) -> list[str]:
        stance, actions = state.stance, member.sheet.all_actions
        words = [state.body.status] if state.body.status else []
        if state.dead:
            return words
        words += [each.named for each in stance.conditions]
        words += [each.name for each in stance.boons]
        words += [actions[at].name for at in stance.repeating]
        return list(dict.fromkeys(words))

    def meters(self, member: Member, state: Creature) -> list[Block]:
        body, kit, sheet = state.body, state.kit, member.sheet
        meters: list[Block] = [Gauge("HP", body.hp, body.max_hp, "good" if 2 * body.hp > body.max_hp else "bad")]
        meters += self.body_meters(cast(B, body))
        if state.dead:
            return meters
        if body.temp:
            meters.append(Gauge("Temporary", body.temp, max(body.temp, sheet.temp_hp), "mixed"))
        full = sheet.full_kit()
        stores = [(f"Slots {level}", *pair) for level, pair in enumerate(zip(kit.slots, full.slots, strict=True), 1)]
        for action in sheet.all_actions:
            if action.cost and action.cost.uses:
                stores.append((action.name or "Heal", action.cost.uses - kit.used[action.number], action.cost.uses))
        stores.append(("Legendary resistance", kit.legendary_resistance, full.legendary_resistance))
        if kit.hit_dice < full.hit_dice:
            stores.append(("Hit dice", kit.hit_dice, full.hit_dice))
        for name, left, most in stores:
            if most > MOST_PIPS:
                meters.append(Gauge(name, left, most, "mixed"))
            elif most:
                meters.append(Pips(name, left, most, "mixed"))
        return meters

    def controls(self, member: Member, state: Creature) -> Iterator[Control]:
        return controls(member.sheet, state, *self.phrases)

    def defences(self, member: Member, state: Creature) -> list[str]:
        """As the sheet and any boons have them. Conditions are named beside them."""
        sheet: D20Sheet = member.sheet
        if "ac" not in sheet.given:
            return []
        said = [f"AC {sheet.ac + sum(boon.ac for boon in state.stance.boons)}"]
        if sheet.saves:
            said.append("saves: " + ", ".join(f"{name.title()} {bonus:+}" for name, bonus in sheet.saves))
        return said

    def dealt(self, told: Sequence[Told]) -> Iterator[tuple[int, str, int]]:
        """What a save lets through is dealt by the action told before it."""
        last: events.Attacked | events.Used | None = None
        for event in (each.event for each in told):
            if isinstance(event, events.Attacked | events.Used):
                last = event
            if last and isinstance(event, events.Attacked | events.Harmed):
                damage = event.blow.damage if isinstance(event, events.Attacked) else event.damage
                yield last.actor, last.action.name, damage

    def report(self, routine: Routine, told: Told) -> Report:
        sentences = _Sentences(self, routine, told)
        text, outcome = sentences.of(told.event)
        for member, before, after in zip(routine.members, told.before, told.states, strict=True):
            if before is not after and (rescue := self.rescue(before.body, after.body)):
                text += f". {member.name} {rescue}"
        faces = []
        for path in told.paths:
            faces += faces_of(path.dice, next(iter(tries(path).values()), None))
        return Report(
            text, outcome, [face.die for face in faces], [DiceRow(faces)] if faces else [], asides=sentences.asides
        )


class _Sentences(Generic[B]):
    def __init__(self, narrator: D20Narrator[B], routine: Routine, told: Told) -> None:
        self.narrator, self.routine, self.told = narrator, routine, told
        self.asides: list[str] = []

    def name(self, who: int) -> str:
        return self.routine.members[who].name

    def left(self, who: int) -> str:
        body = self.told.states[who].body
        return str(body.status or f"{body.hp} left")

    def gained(self, who: int, rolled: int) -> str:
        """Healing as it was rolled, and what came of it."""
        points = self.told.states[who].body.hp - self.told.before[who].body.hp
        return f"{rolled}" if points == rolled else f"{points} of the {rolled} rolled"

    def why(self, who: int, *reasons: str) -> str:
        """In brackets, if the damage did not come off its hit points as it was rolled."""
        temporary = by_temporary(self.told.before[who].body, self.told.states[who].body)
        self.asides.append(bracketed([by_defences(self.told.paths), *reasons, temporary]))
        return self.asides[-1]

    def eased(self, event: events.Harmed) -> str:
        """What besides the save itself changed an action's damage."""
        fight, harm = self.routine, event.harm
        assert isinstance(fight, Harming)
        sheet, bearing = fight.sheet(event.target), self.told.before[event.target].bearing()
        reasons = [fight.eased_by(sheet, harm)]
        if not event.degree or fight.after_save(sheet, harm, event.degree, 2):
            reasons += [reason for each in harm.damage for reason in fight.part(sheet, bearing, each).reasons]
        return in_words(list(dict.fromkeys(filter(None, reasons))))

    def tries(self) -> list[Tried]:
        return [each for path in self.told.paths for each in tries(path).values()]

    def save(self) -> str:
        """The roll of a save, in brackets, if one was made."""
        tried = self.tries()
        return f" ({roll_words(tried[-1], 'DC')})" if tried else ""

    def of(self, event: object) -> tuple[str, str | int]:
        """The sentence, and the outcome for the log."""
        name = self.name
        match event:
            case events.Attacked():
                return self.attacked(event)
            case events.Harmed():
                return self.harmed(event), event.degree or "done"
            case events.Used(actor, action, amounts):
                parts = action.effect.damage if isinstance(action.effect, Harm) else ()
                rolled = " + ".join(f"{max(0, n)} {part.type}".strip() for n, part in zip(amounts, parts, strict=True))
                return f"{name(actor)} uses {action.name}" + (f" for {rolled}" if rolled else ""), "done"
            case events.Resisted(who):
                return f"{name(who)} would fail the save{self.save()}, and spends a legendary resistance", "done"
            case events.Healed(actor, action, target, points):
                whom = "" if actor == target else f" {name(target)}"
                means = f" with {action.name}" if action.name else ""
                return f"{name(actor)} heals{whom}{means} for {self.gained(target, points)}", points
            case events.Blessed(actor, target, boon):
                whom = "" if actor == target else f" on {name(target)}"
                return f"{name(actor)} uses {boon.name}{whom}: {spelled_boon(boon)}", "done"
            case events.DyingRoll(who):
                body = self.told.states[who].body
                status = body.status or "revived"
                result = self.narrator.dying_count(body) if body.dying else status
                return f"{name(who)} makes a {self.narrator.dying_roll}: {result}", status
            case events.Stabilised(who):
                return f"The fight is won, and {name(who)} is stabilised", "stable"
            case events.Regenerated(who, 0):
                return f"{name(who)} cannot regenerate this turn", 0
            case events.Regenerated(who, points):
                return f"{name(who)} regenerates {points}: {self.left(who)}", points
            case events.Recharged(who, action, back):
                verb = "recharges" if back else f"needs {action.recharge} to recharge"
                return f"{name(who)}'s {action.name} {verb}", "success" if back else "failure"
            case events.Concentrated(who, held):
                return f"{name(who)} {'keeps' if held else 'loses'} concentration{self.save()}", _passing(held)
            case events.Lingered(who, condition, damage):
                return f"{name(who)} takes {damage} from {condition} damage: {self.left(who)}{self.why(who)}", damage
            case events.ShookOff(who, condition, ability, ended):
                roll = f"{ability} save" if ability else "flat check"
                result = f"{condition} ends" if ended else f"{condition} goes on"
                return f"{name(who)} {'passes' if ended else 'fails'} a {roll}{self.save()}: {result}", _passing(ended)
            case events.Ended(who, names):
                verb = "ends" if len(names) == 1 else "end"
                return f"{' and '.join(names).capitalize()} {verb} for {name(who)}", "done"
            case events.Idled(who, able):
                return f"{name(who)} {'has no usable action' if able else 'cannot act'}", "done"
            case events.Given(who, damage):
                return f"{name(who)} takes {damage}: {self.left(who)}{self.why(who)}", damage
            case events.Restored(who):
                points = self.told.states[who].body.hp - self.told.before[who].body.hp
                return f"{name(who)} heals {points}: {self.left(who)}", points
            case events.SpentHitDie(who, points):
                return f"{name(who)} spends a hit die and heals {self.gained(who, points)}: {self.left(who)}", points
        assert isinstance(event, events.Rested)
        return event.text, "done"

    def attacked(self, event: events.Attacked) -> tuple[str, str]:
        actor, target, blow = self.name(event.actor), self.name(event.target), event.blow
        means = f" with {event.action.name}" if event.action.name else ""
        roll = roll_words(self.tries()[0], "AC")
        guard = "" if blow.guard is None else self.routine.members[event.target].sheet.all_actions[blow.guard].name
        if not blow.hit:
            return f"{actor} misses {target}{means} ({roll})" + (f", turned by {guard}" if guard else ""), "miss"
        verb = "critically hits" if blow.critical else "hits"
        softened = f" after {guard}" if guard else ""
        text = f"{actor} {verb} {target}{means} ({roll}) for {blow.damage}{softened}: {self.left(event.target)}"
        return text + self.why(event.target), "critical" if blow.critical else "hit"

    def harmed(self, event: events.Harmed) -> str:
        said = []
        if event.harm.save and event.degree:
            said.append(
                f"{_DEGREES.get(event.degree, 'critically fails')} the {event.harm.save.ability} save{self.save()}"
            )
        if event.harm.damage:
            said.append(f"takes {event.damage}")
        has = {each.key: each.named for each in self.told.states[event.target].stance.conditions}
        new = [name for name in event.conditions if name in has.values()]
        outdone = [name.rpartition(" ")[0] for name in event.conditions if name not in new]
        higher = [has[key] for key in outdone if key in has]
        if new:
            said.append("is now " + " and ".join(new).replace("persistent", "taking persistent"))
        if higher:
            said.append("is still " + " and ".join(higher))
        sheet = self.routine.members[event.target].sheet
        if not said and (immune := [each.key for each in event.harm.conditions if sheet.is_immune(each)]):
            self.asides.append(f" (immune to {in_words(immune)})")
            said.append(f"is unaffected{self.asides[-1]}")
        text = f"{self.name(event.target)} {' and '.join(said) or 'is unaffected'}"
        if event.damage:
            text += f": {self.left(event.target)}"
        return text + self.why(event.target, self.eased(event))


def _passing(passed: bool) -> str:
    return "success" if passed else "failure"
