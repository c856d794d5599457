"""The Health and Willpower trackers, and all else about a character that a roll can change."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..sheet.names import FORMS
from .damage import Wound, bleeds
from .potency import LEAST_HUNGER

KINDS = ("mortal", "vampire", "werewolf", "hunter")
SPECIAL = ("hunger", "rage", "desperation")
MOST_SPECIAL = 5
HUNGER_FRENZY = 4  # the difficulty, when Hunger would rise above that
MOST_HUMANITY = 10
MOST_DANGER = 5
MOST_XP = 9999
IMPAIRED = -2

Using = tuple[tuple[str, int], ...]  # the powers that are on for the scene, each with the Health boxes that it adds


class Influence(NamedTuple):
    """Somebody else's power, which a character is under until the scene ends."""

    name: str
    words: str  # what it does to the character, as a power line says it, with every amount a number
    boxes: int = 0  # of Health, that it adds


class Footing(NamedTuple):
    """All of a state that a pool's modifiers may read. A fight keeps each fighter's as the round begins."""

    penalty: int  # for being Impaired
    special: str
    special_dice: int
    using: Using
    under: tuple[Influence, ...]
    switched_off: tuple[str, ...] = ()
    compulsion: str = ""


class Track(NamedTuple):
    boxes: int
    superficial: int = 0
    aggravated: int = 0

    @property
    def empty(self) -> int:
        return self.boxes - self.superficial - self.aggravated

    @property
    def ruined(self) -> bool:
        return self.aggravated == self.boxes

    def marked(self, points: int, aggravated: bool = False) -> Track:
        """Empty boxes fill first. Each further point, of either kind, turns a superficial box aggravated."""
        filled = min(points, self.empty)
        light = self.superficial + (0 if aggravated else filled)
        turned = min(points - filled, light)
        return Track(self.boxes, light - turned, self.aggravated + (filled if aggravated else 0) + turned)

    def healed(self, points: int, aggravated: bool = False) -> Track:
        if aggravated:
            return self._replace(aggravated=max(0, self.aggravated - points))
        return self._replace(superficial=max(0, self.superficial - points))

    def resized(self, change: int) -> Track:
        """Marks that no longer fit go, superficial ones first. The living keep a box that is not aggravated."""
        boxes = self.boxes + change
        aggravated = boxes if self.ruined else min(self.aggravated, boxes - 1)
        return Track(boxes, min(self.superficial, boxes - aggravated), aggravated)


class State(NamedTuple):
    """Without a `kind` it is nobody's: the roll has no character, and Willpower is unlimited."""

    health: Track | None = None
    willpower: Track | None = None
    kind: str = ""
    npc: bool = False
    special: str = ""  # which special dice the character carries
    special_dice: int = 0  # and how many
    humanity: int | None = None
    stains: int = 0
    nightly: int | None = None  # the boxes of Willpower that a new night clears, if not all
    potency: int = 0
    stamina: int | None = None
    armor: int = 0
    fell: bool = False  # has been out at some point
    destroyed: bool = False  # a vampire's Final Death
    using: Using = ()
    danger: int = 0  # what this hunter has added to the Danger of the party
    under: tuple[Influence, ...] = ()
    switched_off: tuple[str, ...] = ()  # powers that cost nothing, and would otherwise be on
    xp: int = 0
    compulsion: str = ""  # the name of the one that is on

    @property
    def dead(self) -> bool:
        """Torpor counts."""
        return self.health is not None and self.health.ruined

    @property
    def torpor(self) -> bool:
        return self.dead and self.kind == "vampire" and not self.destroyed

    @property
    def standing(self) -> bool:
        if self.health is None:
            return True
        return self.health.empty > 0 if self.npc and self.kind == "mortal" else not self.health.ruined

    @property
    def left(self) -> int:
        return self.health.empty if self.health else 0

    @property
    def bleeds(self) -> bool:
        """Whether blades and bullets deal aggravated damage to this character."""
        return bleeds(self.kind)

    def penalty(self, kind: str) -> int:
        """The modifier for being Impaired, on a physical, social or mental pool."""
        if self.stains_over:
            return IMPAIRED
        track = self.health if kind == "physical" else self.willpower
        return IMPAIRED if kind and track and not track.empty else 0

    def footing(self, kind: str) -> Footing:
        """For a physical, social or mental pool."""
        return Footing(
            self.penalty(kind),
            self.special,
            self.special_dice,
            self.using,
            self.under,
            self.switched_off,
            self.compulsion,
        )

    @property
    def stains_over(self) -> int:
        """The Stains for which Humanity leaves no room."""
        return 0 if self.humanity is None else max(0, self.stains - (MOST_HUMANITY - self.humanity))

    def stained(self, change: int) -> State:
        """Each Stain for which there is no room is one aggravated Willpower damage."""
        after = self._replace(stains=max(0, min(MOST_HUMANITY, self.stains + change)))
        over = min(max(0, change), self._replace(stains=self.stains + change).stains_over)
        return after.shaken(Wound(aggravated=over))

    def humanised(self, change: int) -> State:
        return self._replace(humanity=max(0, min(MOST_HUMANITY, (self.humanity or 0) + change)))

    def afresh(self) -> State:
        return self._replace(fell=not self.standing)

    def can_spend(self, fullwillpower: str) -> bool:
        if self.willpower is None:
            return not self.kind
        return self.willpower.empty > 0 or (fullwillpower == "aggravates" and not self.willpower.ruined)

    def spent(self) -> State:
        return self.shaken(Wound(superficial=1))

    def shaken(self, wound: Wound) -> State:
        """With a wound to Willpower."""
        if self.willpower is None:
            return self
        return self._replace(willpower=self.willpower.marked(wound.aggravated, True).marked(wound.superficial))

    def wounded(self, wound: Wound) -> State:
        """Fire that deals more than it takes to reach torpor is Final Death."""
        if self.health is None:
            return self
        destroyed = self.destroyed or (wound.burns and wound.aggravated > self.health.boxes - self.health.aggravated)
        return self._with(self.health.marked(wound.aggravated, True).marked(wound.superficial), destroyed=destroyed)

    def _with(self, health: Track | None, destroyed: bool) -> State:
        after = self._replace(health=health, destroyed=destroyed)
        return after if after.standing else after._replace(fell=True)

    def uses(self, power: str) -> bool:
        return any(name == power for name, _ in self.using)

    @property
    def form(self) -> str:
        """The one that a werewolf has shifted to, if any."""
        return next((name for name, _ in self.using if name.casefold() in FORMS), "")

    def begun(self, power: str, boxes: int) -> State:
        using = tuple(sorted((*self.using, (power, boxes))))
        return self._replace(using=using, health=self.health and self.health.resized(boxes))

    def ended(self, powers: Collection[str]) -> State:
        boxes = sum(boxes for name, boxes in self.using if name in powers)
        return self._replace(using=tuple(each for each in self.using if each[0] not in powers))._resized(-boxes)

    def switched(self, power: str, on: bool, boxes: int) -> State:
        """For a power that costs nothing, and adds so many boxes of Health."""
        if on == (power not in self.switched_off):
            return self
        off = tuple(sorted({power}.symmetric_difference(self.switched_off)))
        return self._replace(switched_off=off)._resized(boxes if on else -boxes)

    def influenced(self, influence: Influence) -> State:
        """A power counts once, as it was last used."""
        kept = [each for each in self.under if each.name != influence.name]
        return self._under(tuple(sorted([*kept, influence])))

    def _under(self, influences: tuple[Influence, ...]) -> State:
        change = sum(each.boxes for each in influences) - sum(each.boxes for each in self.under)
        return self._replace(under=influences)._resized(change)

    def _resized(self, boxes: int) -> State:
        """With so many more boxes of Health."""
        if not (boxes and self.health):
            return self
        return self._with(self.health.resized(boxes), self.destroyed)

    def between_scenes(self) -> State:
        return self.ended([name for name, _ in self.using])._under(())

    def in_torpor(self) -> State:
        return self._replace(
            health=Track(self.health.boxes, 0, self.health.boxes) if self.health else Track(1, 0, 1), fell=True
        )

    def fed(self, amount: int, kill: bool) -> State:
        """Only a kill takes Hunger below the least that Blood Potency allows."""
        least = 0 if kill else min(LEAST_HUNGER[self.potency], self.special_dice)
        return self._replace(special_dice=max(least, self.special_dice - amount))

    def healed(self, points: int, aggravated: bool = False, track: str = "health") -> State:
        if track == "willpower":
            return self._replace(willpower=self.willpower and self.willpower.healed(points, aggravated))
        return self if self.destroyed else self._replace(health=self.health and self.health.healed(points, aggravated))

    def raised(self, boxes: int) -> State:
        """Up again whatever its fate, with so many boxes of Health clear. Superficial ones clear first."""
        if self.standing or self.health is None or boxes < 1:
            return self
        health = self.health.healed(boxes)
        return self._replace(health=health.healed(boxes - health.empty, aggravated=True), destroyed=False)

    def rested(self) -> State:
        """At the start of a new night."""
        return self.between_scenes().recovered()

    def recovered(self) -> State:
        """With the superficial Willpower damage cleared that a night or a session clears."""
        if self.willpower is None or self.dead:
            return self
        return self.healed(self.willpower.boxes if self.nightly is None else self.nightly, track="willpower")

    def shifted(self, special: str, change: int) -> State:
        """With more or less Hunger or Rage."""
        if self.special not in ("", special):
            return self
        return self._replace(special=special, special_dice=max(0, min(MOST_SPECIAL, self.special_dice + change)))

    def endangered(self, change: int, others: int = 0) -> State:
        """With the party's Danger moved. `others` is what the rest of the party has added to it."""
        if self.npc or not change:
            return self
        return self._replace(danger=_danger(_danger(self.danger + others) + change) - others)

    def rating(self, trait: str) -> int | None:
        """The value now of a trait that play changes. Health and Willpower count their unmarked boxes."""
        if trait in ("health", "willpower"):
            track = self.health if trait == "health" else self.willpower
            return None if track is None else track.empty
        if trait in ("humanity", "stains"):
            return self.humanity if trait == "humanity" else self.stains
        if trait == "xp":
            return self.xp
        if trait == "danger":
            return self.danger if not self.npc and (self.kind == "hunter" or self.special == "desperation") else None
        return self.special_dice if trait == self.special else None


NOBODY = State()


def _danger(level: int) -> int:
    return max(0, min(MOST_DANGER, level))


def party_danger(states: Iterable[State]) -> int:
    return _danger(sum(state.danger for state in states))
