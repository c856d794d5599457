"""The entries that D&D and Pathfinder sheets share, and the actions that they come to."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from typing import Any, ClassVar

from wodmagic.core import limits
from wodmagic.core.characters.sheet import Dial, Entries, Sheet, Synonym
from wodmagic.core.errors import Unused, WodmagicError
from wodmagic.core.rules.fields import field, fields_of, flag, number, own
from wodmagic.core.rules.formula import Formula
from wodmagic.syntax.encounters.entries import entry_words
from wodmagic.syntax.encounters.line_options import Word
from wodmagic.syntax.tokens import Cursor
from wodmagic.syntax.words import fold

from ..files import LONE_DAMAGE, roster_cells, with_attack_bonus
from ..rules.actions import (
    PERSISTENT,
    WEAPON,
    Action,
    ActionEffect,
    ActionList,
    Attack,
    Boon,
    Condition,
    Damage,
    Healing,
    Timing,
    Uses,
)
from ..rules.blows import Defence
from ..rules.state import Bearing, Body, Creature, Kit
from . import entries
from .abilities import ABILITIES, ABILITY_TRAITS, SCORES, how_to_tell, modifiers
from .action_lists import check_line, resolved, size, too_many
from .entries import MOST_BONUS, MOST_HP, Amounts, HitDice, HitPoints, Regeneration

AT_ZERO = "at zero"  # the group of the entries that say how one lies at 0 hit points
# Nothing inflicts these, but creatures are immune to them.
OTHER_CONDITIONS = (
    "charmed deafened exhaustion grappled invisible petrified unconscious confused controlled dazzled disease doomed "
    "drained enfeebled fascinated fatigued fleeing immobilized sickened sleep stunned blinded poisoned restrained"
).split()

SYNONYMS = {
    **dict.fromkeys(("armor", "armour", "defense", "defence"), Synonym("ac")),
    **dict.fromkeys(("hitpoints", "hps", "hit point"), Synonym("hp")),
    **dict.fromkeys(
        ("damage", "dmg", "to hit", "hit", "atk", "weapon"),
        Synonym("attack", "Write the bonus and the damage together: `attack +4 1d6+2`."),
    ),
}
THREE_SAVES = ("fortitude", "fort", "reflex", "ref", "will")


def immunities(conditions: Mapping[str, str]) -> dict[str, str]:
    return {**entries.TYPES, **conditions, **{name: name for name in OTHER_CONDITIONS}}


def immune_field(read: Callable[[Cursor], tuple[str, ...]], spell: Callable[[tuple[str, ...]], str]) -> Any:
    names = ("immune to", "immunity", "immunities")
    return own((), read, spell, "damage types and conditions", aliases=names, repeats=True)


def saves_field(abilities: Mapping[str, str]) -> Any:
    def read(cursor: Cursor) -> Amounts:
        return entries.read_pairs(cursor, abilities, "save of this game", -MOST_BONUS)

    return own((), read, entries.spelled_bonuses, "the bonus of each save", aliases=("saving throws",))


def resists_field(word: Word) -> Any:
    names = ("resist", "resistance", "resistances", "resistant", "resistant to")
    return own((), word.read, word.spell, "damage types", aliases=names, repeats=True)


@dataclass(frozen=True, eq=False)
class D20Sheet(Sheet):
    repeats = ("attack", "attacks")
    usual_traits = SCORES
    live = ("hp", "health")
    slots_a_turn: ClassVar[int]
    suffers_persistent: ClassVar[bool] = False  # whether its game has such damage

    hp: HitPoints | None = own(
        None, entries.read_hit_points, str, "hit points, or `12/20`", aliases=("health", "hit points", "max hp")
    )
    temp_hp: int = number(0, 0, MOST_HP, "temporary hit points", aliases=("temporary hit points",))
    ac: int = number(0, 0, MOST_BONUS, "armour class", aliases=("armor class", "armour class"))
    init: int = number(
        0,
        -MOST_BONUS,
        MOST_BONUS,
        "added to initiative",
        aliases=("initiative",),
        read=entries.read_initiative,
        spell="{:+}".format,
    )
    attack: Attack | None = own(None, entries.read_own_attack, entries.spelled_attack, "a bonus, then damage")
    attacks: int = number(1, 1, 10, "how many of `attack` in a turn", aliases=("multiattack",))
    heal: Formula | None = field("formula", None, "healing for the dying", aliases=("heals",))
    uses: int = number(1, 0, 100, "how often it can be used")
    saves: Amounts = ()
    resists: Amounts = ()
    immune: tuple[str, ...] = ()
    regeneration: Regeneration = own(
        Regeneration(), entries.read_regeneration, str, "hit points a turn, `unless` some damage"
    )
    slots: tuple[int, ...] = own((), entries.read_slots, entries.spelled_words, "slots by level")
    hit_dice: HitDice = own(HitDice(), entries.read_hit_dice, str, "such as `5d8+2`")
    sneak_attack: Formula = field("formula", 0, "more damage, with an ally's help")
    pack_tactics: bool = flag("attacks better while an ally stands", aliases=("flanking",))
    backline: bool = flag("only ranged attacks reach it while an ally in front stands")
    ruthless: bool = flag("attacks the dying first")
    in_order: bool = flag("takes the first action of its list that it can use, whatever that is worth")
    adapts: bool = flag("spares the immune its attacks, even if it plays `in order`")
    spent_slots: tuple[int, ...] = own((), entries.read_slots, entries.spelled_words, "by level")
    spent_hit_dice: int = number(0, 0, 100, "hit dice that are gone")
    spent: Amounts = own((), entries.read_spent, entries.spelled_spent, 'uses that are gone: `"Second Wind" 1`')
    stable: bool = flag("at 0 hit points, it is not dying", group=AT_ZERO)
    dead: bool = flag("it has died", group=AT_ZERO)
    lines: tuple[Action, ...] = ()

    def body(self, hp: HitPoints, pc: bool) -> Body:
        raise NotImplementedError

    def start(self, pc: bool, options: Mapping[str, str]) -> Creature:
        if self.hp is None:
            raise WodmagicError("A character of a d20 game needs hit points. Add `hp` with their number.")
        if self.attack and not self.attack.damage:
            bonus = f"attack {self.attack.bonus:+}"
            raise WodmagicError(f"There is no damage column to go with `{bonus}`. Give both, as in `{bonus} 1d6+2`.")
        if self.hp.now and self.is_down():
            raise WodmagicError(f"The dying and the dead have no hit points. Write `hp 0/{self.hp.most}`.")
        if self.stable and self.is_down():
            raise WodmagicError("One who is `stable` is neither dying nor dead. Keep one.")
        return Creature(self.body(self.hp, pc), self.kit_left())

    def is_down(self) -> bool:
        return self.dead

    @property
    def lies_unsaid(self) -> bool:
        """Whether it is at 0 hit points, and no entry says if it is dying, stable or dead."""
        said = any(spec.group == AT_ZERO and name in self.given for name, spec in fields_of(type(self)).items())
        return bool(self.hp and not self.hp.now and not said)

    def _limited(self) -> dict[str, Action]:
        return {action.name or "heal": action for action in self.all_actions if action.cost and action.cost.uses}

    def kit_left(self) -> Kit:
        full = self.full_kit()
        slots = [most - gone for most, gone in zip_longest(full.slots, self.spent_slots, fillvalue=0)]
        hit_dice = full.hit_dice - self.spent_hit_dice
        if min([*slots, hit_dice]) < 0:
            raise WodmagicError("More slots or hit dice are spent than the character has. Spend fewer.")
        return full._replace(slots=tuple(slots[: len(full.slots)]), used=self._uses_spent(full), hit_dice=hit_dice)

    def _uses_spent(self, full: Kit) -> tuple[int, ...]:
        """The `spent` entry, by the numbers of the actions."""
        if not self.spent:
            return full.used
        used = list(full.used)
        limited = {fold(name): action for name, action in self._limited().items()}
        for name, times in self.spent:
            action = limited.get(fold(name))
            if action is None or not action.cost or times > (action.cost.uses or 0):
                raise WodmagicError(f"`{name}` is no action with {times} uses to spend. Fix its name or the number.")
            used[action.number] = times
        return tuple(used)

    def state_entries(self, state: Creature) -> Entries:
        """Conditions and boons end with a fight, and what recharges comes back."""
        body, kit = state.body, state.kit
        slots = tuple(most - left for most, left in zip(self.slots, kit.slots, strict=True))
        spent = [(name, kit.used[each.number]) for name, each in self._limited().items() if not each.recharge]
        return {
            "hp": HitPoints(body.hp, body.max_hp),
            "temp_hp": body.temp or None,
            "stable": body.status == "stable" or None,
            "dead": body.dead or None,
            "spent_slots": slots if any(slots) else None,
            "spent_hit_dice": self.hit_dice.number - kit.hit_dice or None,
            "spent": tuple(each for each in spent if each[1]) or None,
        }

    def carried(self, state: Creature, before: Creature, after: Creature) -> Creature:
        """Between two who stand, lost hit points are damage. Otherwise whichever body is down counts."""
        if state == before:
            return after
        merged: Creature = super().carried(state, before, after)
        lost = before.body.hp - after.body.hp
        if state.dead:
            body = state.body
        elif not after.standing and after.body != before.body:
            body = after.body
        elif state.standing == before.standing == after.standing or lost < 0:
            bare = merged.body._replace(hp=state.body.hp, temp=0)
            body = bare.hurt(lost).healed(-lost)._replace(temp=merged.body.temp)
        else:
            body = state.body
        return merged._replace(body=state.body, kit=self._within_limits(merged.kit)).with_body(body)

    def _within_limits(self, kit: Kit) -> Kit:
        """With no more left, and no more used, than this sheet has."""
        full = self.full_kit()
        most_used = {action.number: action.cost.uses or 0 for action in self.all_actions if action.cost}
        return Kit(
            slots=tuple(map(min, kit.slots, full.slots)),
            used=tuple(min(times, most_used.get(number, 0)) for number, times in enumerate(kit.used)),
            hit_dice=min(kit.hit_dice, full.hit_dice),
            legendary_resistance=min(kit.legendary_resistance, full.legendary_resistance),
        )

    def full_kit(self) -> Kit:
        return Kit(self.slots, (0,) * (len(self.lines) + 3), self.hit_dice.number)

    @classmethod
    def from_columns(cls, cells: dict[str, str]) -> dict[str, str]:
        return roster_cells(cells)

    @classmethod
    def completed(cls, cells: Mapping[str, str], typed: Entries) -> tuple[Mapping[str, str], Entries]:
        attack = typed.get("attack")
        whole = with_attack_bonus(cells, attack.bonus) if attack and not attack.damage else None
        if whole is None:
            return cells, typed
        return whole, {key: value for key, value in typed.items() if key != "attack"}

    @classmethod
    def overridden(cls, entries: Entries, typed: Entries) -> Entries:
        """A typed `attack` is listed last, so it would never be taken after the source's own."""
        if "attack" not in typed or "lines" not in entries:
            return entries
        return {
            **entries,
            "lines": tuple(line for line in entries["lines"] if not isinstance(line.effect, Attack | ActionList)),
        }

    def wants_library(self, pc: bool, has_lines: bool) -> bool:
        return self.hp is None or not (pc or has_lines or self.armed or self.ignoring)

    @property
    def armed(self) -> bool:
        return self.attack is not None or bool(self.lines)

    def numbers(self) -> dict[str, int]:
        numbers = super().numbers()
        for word, ability in ABILITIES.items():
            if ability in self.abilities:
                numbers[word] = self.abilities[ability] or 0
        if self.initiative:
            numbers["init"] = self.initiative
        if self.hp:
            numbers["hp"] = self.hp.most
        return numbers

    def number(self, key: str) -> int | None:
        if key in ABILITIES:
            return self.abilities.get(ABILITIES[key])
        return self.initiative if key == "init" else super().number(key)

    @cached_property
    def abilities(self) -> dict[str, int | None]:
        """The modifier of each that is given, or None where its number could be the score."""
        return modifiers(self.traits)

    @property
    def initiative(self) -> int:
        return self.init

    def missing(self, name: str, key: str) -> WodmagicError:
        for given, rating in self.traits.items():
            if key in ABILITIES and ABILITIES.get(given) == ABILITIES[key]:
                cause = f"{name}'s `{given} {rating}` could be a score or a modifier."
                return WodmagicError(cause, advice=how_to_tell(given, rating))
        if key == "attack" and any(LONE_DAMAGE in each for each in self.ignoring):
            advice = "Add just the bonus, such as `attack +4`, to the line that loads it."
            return WodmagicError(f"{name} has no attack, since its file gives damage and no bonus.", advice=advice)
        return super().missing(name, key)

    def how_to_give(self, key: str) -> str:
        return "`attack +4 1d6+2`" if key == "attack" else super().how_to_give(key)

    @property
    def known_saves(self) -> dict[str, int]:
        return dict(self.saves)

    def save(self, ability: str) -> int:
        return self.known_saves.get(ability, 0)

    @property
    def own_boons(self) -> tuple[Boon, ...]:
        """Those that its entries give it for good."""
        return ()

    def always_has(self, boon: str) -> bool:
        return any(fold(each.name) == fold(boon) for each in self.own_boons)

    def with_own_boons(self, bearing: Bearing) -> Bearing:
        """Two of one name do not add up."""
        given = tuple(boon for boon in bearing.boons if not self.always_has(boon.name))
        return bearing._replace(boons=(*self.own_boons, *given))

    def save_now(self, ability: str, bearing: Bearing) -> int:
        """With what its conditions take off."""
        return self.save(ability)

    def is_immune(self, condition: Condition) -> bool:
        return self.shrugs_off(condition.damage) if condition.damage else condition.name in self.immune

    def with_persistent(self, state: Creature, damage: Damage) -> Creature:
        if state.dead or self.shrugs_off(damage):
            return state
        return state._replace(stance=state.stance.with_condition(Condition(PERSISTENT, damage=damage)))

    def shrugs_off(self, damage: Damage) -> bool:
        return self.defence(Bearing(), damage).immune

    def defence(self, bearing: Bearing, damage: Damage) -> Defence:
        """What it makes of one part of some damage."""
        raise NotImplementedError

    def is_magical(self, action: Action) -> bool:
        """Whether its action passes resistance to nonmagical weapons."""
        return False

    def dealt_with(self, action: Action, parts: Iterable[Damage]) -> tuple[Damage, ...]:
        return tuple(part._replace(magical=self.is_magical(action)) for part in parts)

    def is_weapon(self, action: Action) -> bool:
        return not (action.spell or action.slot)

    def struck_with(self, action: Action, attack: Attack) -> tuple[Damage, ...]:
        """The damage of a hit. A weapon's is a weapon's, even if it is given no type."""
        usual = WEAPON if self.is_weapon(action) else ""
        return self.dealt_with(action, (part._replace(type=part.type or usual) for part in attack.damage))

    def damage_of(self, action: Action) -> list[Damage]:
        """Every part of it, and of the actions that it lists, as a foe meets it."""
        parts: list[Damage] = []
        for each in action.with_members():
            hit = self.struck_with(each, each.effect) if isinstance(each.effect, Attack) else ()
            parts += [*hit, *self.dealt_with(each, each.damage()[len(hit) :])]
        return parts

    @property
    def avoids_the_immune(self) -> bool:
        return self.adapts or not self.in_order

    def cannot_hurt(self, action: Action, foe: D20Sheet) -> bool:
        """Whether the action deals damage, and the foe is immune to all of it."""
        parts = self.damage_of(action) if foe.immune else []
        return bool(parts) and all(map(foe.shrugs_off, parts))

    def resistances(self, bearing: Bearing) -> Amounts:
        return (*self.resists, *(each for boon in bearing.boons for each in boon.resists))

    def unused(self, used: Collection[str]) -> list[Unused]:
        fields, words = fields_of(type(self)), entry_words(type(self))
        rolled = {ABILITIES.get(key) for key in used}
        found = []
        for key, rating in self.traits.items():
            if key in ABILITIES and self.abilities[ABILITIES[key]] is None:
                found.append(
                    Unused(f"{key} {rating}", f"It could be a score or a modifier. {how_to_tell(key, rating)}")
                )
            elif key not in used and not (key in ABILITY_TRAITS and ABILITY_TRAITS[key][0] in rolled):
                spec = words.get(key) or words.get(key.split()[0])
                mend = f" As an entry, `{spec.keyword}` is: {spec.help}." if spec else ""
                found.append(Unused(f"{key} {rating}", f"No rule or step uses it, though a roll may name it.{mend}"))
        for name, needed in ("uses", "heal"), ("attacks", "attack"), ("agile", "attack"):
            if name in self.given and needed not in self.given:
                found.append(
                    Unused(name, f"It is for the `{needed}` entry: {fields[name].help}. Action lines have options.")
                )
        if self.stable and self.hp and self.hp.now:
            found.append(Unused("stable", "It counts only at 0 hit points."))
        if self.slots and not self.ignoring and not any(action.slot for action in self.lines):
            found.append(Unused("slots", "No action line spends one. Add `slot 1` to a spell."))
        return found

    # Actions

    def shorthand_strike(self, attack: Attack) -> Action:
        return Action("", "action", attack)

    @cached_property
    def all_actions(self) -> tuple[Action, ...]:
        """The action lines, then what `heal` and `attack` are short for. Each stands at its `number`."""
        actions = [resolved(self.lines, line) for line in self.lines]
        if self.heal is not None:
            healing = Healing(self.heal, only_dying=True)
            actions.append(Action("", "action", healing, limit=Uses(self.uses), actions=None, number=len(actions)))
        if self.attack:
            strikes = (replace(self.shorthand_strike(self.attack), number=len(actions) + 1),) * self.attacks
            actions.append(Action("", "action", ActionList(()), actions=None, number=len(actions), members=strikes))
        return tuple(actions)

    def timed(self, timing: Timing) -> tuple[Action, ...]:
        return tuple(action for action in self.all_actions if action.timing == timing)

    @property
    def actions_a_turn(self) -> int:
        return 1

    def actions_taken(self, action: Action) -> int:
        """How many of those it takes."""
        return 1

    @cached_property
    def concentrates(self) -> bool:
        return any(action.concentration for action in self.all_actions)

    def check_line(self, line: Action) -> None:
        check_line(self.lines, self.full_kit(), self.slots_a_turn, line)

    def check_turn(self) -> None:
        def longest(timing: Timing) -> int:
            return max(map(size, self.timed(timing)), default=0)

        unprompted = sum(size(each) for each in self.all_actions if each.timing == "free action" or each.repeats)
        if unprompted + longest("bonus action") + self.most_by_actions() > limits.ACTIONS:
            raise too_many("This character's turn could hold")

    def most_by_actions(self) -> int:
        return max(map(size, self.timed("action")), default=0)

    # What if

    def _attacks(self) -> list[Attack]:
        effects = [*(line.effect for line in self.lines), self.attack]
        return [effect for effect in effects if isinstance(effect, Attack)]

    def dials(self) -> dict[str, Dial]:
        most = self.hp.most if self.hp else 1
        dials = {"health": Dial("hit points", most, (1, min(MOST_HP, max(12, 3 * most))), (1, MOST_HP))}
        if not self._attacks():
            return dials
        bonus = self._attacks()[0].bonus
        return {"attack": Dial("attack bonus", bonus, (bonus - 8, bonus + 8), (-MOST_BONUS, MOST_BONUS)), **dials}

    def turned(self, dial: str, value: int) -> Entries:
        """Every attack moves by as much as the first."""
        if dial == "health":
            return {"hp": HitPoints(value, value)}
        shift = value - self._attacks()[0].bonus

        def shifted(effect: ActionEffect) -> ActionEffect:
            return effect._replace(bonus=effect.bonus + shift) if isinstance(effect, Attack) else effect

        changes: Entries = {"attack": shifted(self.attack)} if self.attack else {}
        if self.lines:
            changes["lines"] = tuple(replace(line, effect=shifted(line.effect)) for line in self.lines)
        return changes
