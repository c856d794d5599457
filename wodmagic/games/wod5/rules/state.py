"""The Health and Willpower trackers, and all else about a character that a roll can change."""

from __future__ import annotations

from typing import NamedTuple

KINDS = ("mortal", "vampire", "werewolf", "hunter")
SPECIAL = ("hunger", "rage", "desperation")
MOST_SPECIAL = 5
HUNGER_FRENZY = 4  # the difficulty, when Hunger would rise above that
MOST_HUMANITY = 10
IMPAIRED = -2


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


def boxes_marked(damage: int, aggravated: bool, unhalved: bool = False) -> int:
    """Superficial damage is halved, rounding up."""
    return damage if aggravated or unhalved else (damage + 1) // 2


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
        return self.kind in ("mortal", "hunter")

    def penalty(self, kind: str) -> int:
        """The modifier for being Impaired, on a physical, social or mental pool."""
        if self.stains_over:
            return IMPAIRED
        track = self.health if kind == "physical" else self.willpower if kind else None
        return IMPAIRED if track and not track.empty else 0

    @property
    def stains_over(self) -> int:
        """The Stains for which Humanity leaves no room."""
        return 0 if self.humanity is None else max(0, self.stains - (MOST_HUMANITY - self.humanity))

    def stained(self, change: int) -> State:
        """Each Stain for which there is no room is one aggravated Willpower damage."""
        after = self._replace(stains=max(0, min(MOST_HUMANITY, self.stains + change)))
        over = min(max(0, change), self._replace(stains=self.stains + change).stains_over)
        return after.hurt(over, True, "willpower")

    def humanised(self, change: int) -> State:
        return self._replace(humanity=max(0, min(MOST_HUMANITY, (self.humanity or 0) + change)))

    def afresh(self) -> State:
        return self._replace(fell=not self.standing)

    def can_spend(self, fullwillpower: str) -> bool:
        if self.willpower is None:
            return not self.kind
        return self.willpower.empty > 0 or (fullwillpower == "aggravates" and not self.willpower.ruined)

    def spent(self) -> State:
        return self.hurt(1, track="willpower", unhalved=True)

    def hurt(self, damage: int, aggravated: bool = False, track: str = "health", unhalved: bool = False) -> State:
        points = boxes_marked(damage, aggravated, unhalved)
        if track == "willpower":
            return self._replace(willpower=self.willpower and self.willpower.marked(points, aggravated))
        after = self._replace(health=self.health and self.health.marked(points, aggravated))
        return after if after.standing else after._replace(fell=True)

    def cut(self, damage: int, unhalved: bool = False) -> State:
        """By a lethal blow, of which armor makes so many points superficial."""
        softened = min(damage, self.armor) if self.bleeds else damage
        return self.hurt(damage - softened, True).hurt(softened, unhalved=unhalved)

    def in_torpor(self) -> State:
        return self._replace(
            health=Track(self.health.boxes, 0, self.health.boxes) if self.health else Track(1, 0, 1), fell=True
        )

    def fed(self, amount: int, kill: bool) -> State:
        """Only a kill takes Hunger below 1."""
        least = 0 if kill else min(1, self.special_dice)
        return self._replace(special_dice=max(least, self.special_dice - amount))

    def healed(self, points: int, aggravated: bool = False, track: str = "health") -> State:
        if track == "willpower":
            return self._replace(willpower=self.willpower and self.willpower.healed(points, aggravated))
        return self._replace(health=self.health and self.health.healed(points, aggravated))

    def rested(self) -> State:
        """At the start of a new night."""
        if self.willpower is None or self.dead:
            return self
        return self.healed(self.willpower.boxes if self.nightly is None else self.nightly, track="willpower")

    def shifted(self, special: str, change: int) -> State:
        """With more or less Hunger or Rage."""
        if self.special not in ("", special):
            return self
        return self._replace(special=special, special_dice=max(0, min(MOST_SPECIAL, self.special_dice + change)))

    def rating(self, trait: str) -> int | None:
        """The value now of a trait that play changes. Health and Willpower count their unmarked boxes."""
        if trait in ("health", "willpower"):
            track = self.health if trait == "health" else self.willpower
            return None if track is None else track.empty
        if trait in ("humanity", "stains"):
            return self.humanity if trait == "humanity" else self.stains
        return self.special_dice if trait == self.special else None


NOBODY = State()
