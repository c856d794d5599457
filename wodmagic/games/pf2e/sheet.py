"""A Pathfinder 2e sheet."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from wodmagic.core import limits
from wodmagic.core.characters.sheet import Entries, Synonym
from wodmagic.core.errors import Unused, WodmagicError
from wodmagic.core.rules.fields import flag, number, own
from wodmagic.games.d20.rules.actions import ALL, UNTYPED, WEAPON, WEAPON_TYPES, Action, ActionList, Attack, Damage
from wodmagic.games.d20.rules.state import UNCONSCIOUS, Bearing, Creature
from wodmagic.games.d20.sheet import entries
from wodmagic.games.d20.sheet import once_implied as shared
from wodmagic.games.d20.sheet.action_lists import size
from wodmagic.games.d20.sheet.entries import PHYSICAL, Amounts, HitPoints
from wodmagic.games.d20.sheet.sheet import (
    AT_ZERO,
    SYNONYMS,
    THREE_SAVES,
    D20Sheet,
    immune_field,
    immunities,
    resists_field,
    saves_field,
)
from wodmagic.syntax.tokens import Cursor
from wodmagic.syntax.words import fold

from .rules.rolls import Body, body_of

SAVES = {"fortitude": "fortitude", "fort": "fortitude", "reflex": "reflex", "ref": "reflex", "will": "will"}
CONDITIONS = {
    **{name: name for name in ("frightened", "off-guard", "prone", "slowed", "paralyzed", "persistent")},
    **dict.fromkeys(("off guard", "offguard", "flat-footed", "flat footed"), "off-guard"),
    "paralysed": "paralyzed",
}
UNCONSCIOUS_PENALTY = -4  # to AC and Reflex
CRITICAL_HITS = "critical hits"
IMMUNITIES = {
    **immunities(CONDITIONS),
    **dict.fromkeys((CRITICAL_HITS, "critical-hits", "critical hit", "crits"), CRITICAL_HITS),
    "precision damage": "precision",
    "precision-damage": "precision",
    PHYSICAL: PHYSICAL,
}


def _read_persistent(cursor: Cursor) -> tuple[Damage, ...]:
    return tuple(part._replace(type="") if part.type == UNTYPED else part for part in entries.read_damage(cursor))


def _spelled_persistent(parts: tuple[Damage, ...]) -> str:
    return ", persistent ".join(entries.spelled_damage((part,)) for part in parts)


@dataclass(frozen=True)
class Resistance:
    immune: bool = False
    weakness: int = 0
    resistance: int = 0

    @classmethod
    def shared_by(cls, several: Collection[Resistance]) -> Resistance:
        """What holds whichever of them it is."""
        felt = [each for each in several if not each.immune]
        if not felt:
            return cls(immune=True)
        return cls(False, min(each.weakness for each in felt), min(each.resistance for each in felt))

    def met(self, amount: int) -> int:
        return 0 if self.immune else max(0, amount + self.weakness - self.resistance)

    def reasons(self) -> list[str]:
        if self.immune:
            return ["immunity"]
        amounts = {"weakness": self.weakness, "resistance": self.resistance}
        return [f"{name} {amount}" for name, amount in amounts.items() if amount]


@dataclass(frozen=True, eq=False)
class PathfinderSheet(D20Sheet):
    slots_a_turn = limits.ACTIONS
    suffers_persistent = True
    synonyms = SYNONYMS | dict.fromkeys(
        THREE_SAVES, Synonym("saves", "Put `saves` before them, as in `saves fort +9 ref +8 will +6`.")
    )

    saves: Amounts = saves_field(SAVES)
    resists: Amounts = resists_field(entries.RESISTS)
    immune: tuple[str, ...] = immune_field(
        lambda cursor: entries.read_words(cursor, IMMUNITIES, "damage type or condition"), entries.spelled_words
    )
    weak: Amounts = own(
        (),
        entries.read_amounts,
        entries.spelled_amounts,
        "damage types, each with how much more it takes",
        aliases=("weakness", "weaknesses", "weak to"),
        repeats=True,
    )
    actions: int = number(3, 1, 6, "actions a turn")
    agile: bool = flag("later strikes of `attack` take -4 and -8")
    wounded: int = number(0, 0, 100, "added to the first dying value")
    doomed: int = number(0, 0, 3, "lowers the dying value that kills")
    hero: int = number(0, 0, 100, "hero points", aliases=("hero points", "hero point"))
    spent_hero: int = number(0, 0, 100, "hero points that are gone")
    gained_hero: int = number(0, 0, 100, "hero points that play has added")
    persistent: tuple[Damage, ...] = own(
        (), _read_persistent, _spelled_persistent, "damage that it takes after each turn", repeats=True
    )
    dying: int = number(0, 0, 4, "its dying value, at 0 hit points", group=AT_ZERO)
    diehard: bool = flag("dies at dying 5")
    toughness: bool = flag("recovery checks are 1 easier")
    no_flanking: bool = flag("its `sneak attack` waits for a foe whom something else has made off-guard")

    @property
    def flanks(self) -> bool:
        """While an ally stands. One who has a sneak attack does so unasked."""
        return self.pack_tactics or bool(self.sneak_attack and not self.no_flanking)

    def body(self, hp: HitPoints, pc: bool) -> Body:
        return Body(
            *hp,
            dying=0 if hp.now else self._dying_at_zero(pc),
            wounded=self.wounded,
            dead=self.dead or not (hp.now or pc),
            npc=not pc,
            doomed=self.doomed,
            diehard=self.diehard,
            toughness=self.toughness,
            hero=max(0, self.hero + self.gained_hero - self.spent_hero),
            fell=not hp.now,
            temp=self.temp_hp,
        )

    def _dying_at_zero(self, pc: bool) -> int:
        """A PC whose line does not say has just been knocked out."""
        return 1 + self.wounded if pc and self.lies_unsaid else self.dying

    def start(self, pc: bool, options: Mapping[str, str]) -> Creature:
        state = super().start(pc, options)
        if self.pack_tactics and self.no_flanking:
            raise WodmagicError("`flanking` and `no flanking` cannot go together. Keep one.")
        if self.stable and self.dying:
            raise WodmagicError("One who is `stable` is not dying. Keep one.")
        if (dying := state.body.dying) >= body_of(state).threshold:
            fix = "Write `dead`, or a lower value." if self.dying else "Write `dead`, `stable`, or a lower `dying`."
            raise WodmagicError(f"Dying {dying} is death for this character. {fix}")
        for damage in self.persistent:
            state = self.with_persistent(state, damage)
        return state

    def state_entries(self, state: Creature) -> Entries:
        body = body_of(state)
        return super().state_entries(state) | {
            "dying": body.dying or None,
            "wounded": min(100, body.wounded) or None,
            "spent_hero": max(0, self.hero - body.hero) or None,
            "gained_hero": max(0, body.hero - self.hero) or None,
            "persistent": tuple(each.damage for each in state.stance.lingering()) or None,
        }

    def save_now(self, ability: str, bearing: Bearing) -> int:
        bonus = self.save(ability) - bearing.value("frightened")
        if ability == "reflex" and bearing.has(UNCONSCIOUS):
            bonus += UNCONSCIOUS_PENALTY
        return bonus

    def defence(self, bearing: Bearing, damage: Damage) -> Resistance:
        """Of several weaknesses or resistances that apply, the highest counts."""
        kind = damage.type
        if kind == WEAPON:
            return Resistance.shared_by([self.defence(bearing, damage._replace(type=each)) for each in WEAPON_TYPES])
        return self.against(bearing, (kind, PHYSICAL, ALL) if kind in (*WEAPON_TYPES, "bleed") else (kind, ALL))

    def against(self, bearing: Bearing, kinds: tuple[str, ...]) -> Resistance:
        def highest(amounts: Amounts) -> int:
            return max((amount for name, amount in amounts if name in kinds), default=0)

        immune = any(kind in self.immune for kind in kinds)
        return Resistance(immune, highest(self.weak), highest(self.resistances(bearing)))

    def unused(self, used: Collection[str]) -> list[Unused]:
        found = super().unused(used)
        if self.dying and self.hp and self.hp.now:
            found.append(Unused(f"dying {self.dying}", "It counts only at 0 hit points."))
        listed = {
            fold(name) for line in self.lines if isinstance(line.effect, ActionList) for name, _ in line.effect.names
        }
        for line in self.lines:
            if (line.actions or 1) > self.actions and fold(line.name) not in listed:
                found.append(Unused(line.name, f"It takes more than the {self.actions} actions of a turn."))
        return found

    def shorthand_strike(self, attack: Attack) -> Action:
        return Action("", "action", attack, agile=self.agile)

    @property
    def actions_a_turn(self) -> int:
        return self.actions

    def actions_taken(self, action: Action) -> int:
        return action.actions or self.actions

    def most_by_actions(self) -> int:
        each = [size(action) * (self.actions // self.actions_taken(action)) for action in self.timed("action")]
        return max(each, default=0)


def once_implied(typed: Entries, pc: bool, others: Sequence[Entries]) -> Entries:
    """What the line of a format 1 file meant, where the same words mean something else when they are typed."""
    implied = shared.once_implied(PathfinderSheet, typed, pc, others)
    sheet = PathfinderSheet.of(typed)
    if sheet.flanks and not sheet.pack_tactics:
        implied["no_flanking"] = True
    return implied
