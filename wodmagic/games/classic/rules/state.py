"""Health levels, Willpower, blood and Humanity, and what wounds and soaks them."""

from __future__ import annotations

from typing import NamedTuple

# The usual levels, each with the dice that it takes from a pool
NAMED_LEVELS = {"Bruised": 0, "Hurt": 1, "Injured": 1, "Wounded": 2, "Mauled": 2, "Crippled": 5, "Incapacitated": 5}
LEVELS = len(NAMED_LEVELS)
MOST_LEVELS = 20
MOST_HUMANITY = 10
KINDS = ("bashing", "lethal", "aggravated")
BULLETS = "bullets"
AGGRAVATED_BLOOD = 5  # to mend one aggravated level


class Points(NamedTuple):
    now: int
    most: int

    def moved(self, change: int) -> Points:
        return Points(max(0, min(self.most, self.now + change)), self.most)

    def __str__(self) -> str:
        return str(self.most) if self.now == self.most else f"{self.now}/{self.most}"


class Build(NamedTuple):
    """What of a sheet bears on every roll and blow."""

    vampire: bool = False
    stamina: int | None = None
    celerity: int = 0
    potence: int = 0
    fortitude: int = 0
    armor: int = 0
    diceless: bool = False  # its tests are read from the table
    levels: int = LEVELS

    def level(self, number: int) -> str:
        """The name of its first level, its second and so on. Any more or fewer than seven are at the light end."""
        return list(NAMED_LEVELS)[max(0, number - 1 + LEVELS - self.levels)]

    def kind_of(self, blow: str) -> str:
        if blow == BULLETS:
            return "bashing" if self.vampire else "lethal"
        return blow

    def soaks_with(self, kind: str) -> dict[str, int]:
        """What gives it dice against this kind of damage, and how many."""
        parts = {}
        if kind == "bashing" or (self.vampire and kind == "lethal"):
            parts["stamina"] = self.stamina or 0
        if self.vampire:
            parts["fortitude"] = self.fortitude
        return parts | {"armor": self.armor}

    def soak(self, kind: str) -> int:
        return sum(self.soaks_with(kind).values())

    def after_soak(self, kind: str, damage: int) -> int:
        """A vampire halves bashing damage, rounding down."""
        return damage // 2 if self.vampire and kind == "bashing" else damage


class Kindred(NamedTuple):
    """A classic character's present state, a mortal's too."""

    build: Build
    bashing: int = 0
    lethal: int = 0
    aggravated: int = 0
    willpower: Points | None = None
    blood: Points | None = None
    fate: str = ""  # dead, torpor or destroyed
    fell: bool = False
    humanity: int | None = None

    @property
    def marked(self) -> int:
        return self.bashing + self.lethal + self.aggravated

    @property
    def left(self) -> int:
        return self.build.levels - self.marked

    @property
    def standing(self) -> bool:
        return self.left > 0 and not self.fate

    @property
    def dead(self) -> bool:
        """Torpor counts."""
        return bool(self.fate)

    @property
    def torpor(self) -> bool:
        return self.fate == "torpor"

    @property
    def destroyed(self) -> bool:
        return self.fate == "destroyed"

    @property
    def beyond_help(self) -> bool:
        return self.fate in ("dead", "destroyed")

    @property
    def penalty(self) -> int:
        return NAMED_LEVELS[self.build.level(self.marked)] if self.marked else 0

    def hurt(self, points: int, kind: str) -> Kindred:
        """Each point past the last level makes a bashing level worse. With none left, it is the end."""
        if self.beyond_help or points <= 0:
            return self
        levels = {name: getattr(self, name) for name in KINDS}
        filled = min(points, self.left)
        levels[kind] += filled
        worsened = min(points - filled, levels["bashing"])
        levels["bashing"] -= worsened
        levels["aggravated" if kind == "aggravated" else "lethal"] += worsened
        fate = self._end(kind) if points > filled + worsened else self.fate
        return self._replace(**levels, fate=fate, fell=self.fell or filled == self.left)

    def _end(self, kind: str) -> str:
        """The fate of one who has no level left for this kind of damage."""
        if not self.build.vampire:
            return "dead"
        return "destroyed" if kind == "aggravated" else "torpor"

    def healed(self, points: int, kind: str = "") -> Kindred:
        """Without a kind, lethal levels clear first and then bashing ones. A clear level ends torpor."""
        if self.beyond_help:
            return self
        kinds = (kind,) if kind else ("lethal", "bashing")
        after = self
        for name in kinds:
            marked = getattr(after, name)
            cleared = min(points, marked)
            after = after._replace(**{name: marked - cleared})
            points -= cleared
        return after._replace(fate="") if after.marked < self.marked else after

    def raised(self, levels: int) -> Kindred:
        """Up again whatever its fate, with so many levels clear. The lightest clear first."""
        if self.standing or levels < 1:
            return self
        after = self._replace(fate="")
        for kind in KINDS:
            after = after.healed(max(0, levels - after.left), kind)
        return after

    def can_mend(self) -> bool:
        return self.build.vampire and bool(self.blood and self.blood.now) and self.lethal + self.bashing > 0

    def mended(self) -> Kindred:
        """One point of blood clears one level."""
        return self.healed(1).moved("blood", -1) if self.can_mend() else self

    def mended_aggravated(self) -> Kindred:
        """A day's rest and five points of blood clear one aggravated level."""
        if self.build.vampire and self.aggravated and self.blood and self.blood.now >= AGGRAVATED_BLOOD:
            return self.healed(1, "aggravated").moved("blood", -AGGRAVATED_BLOOD)
        return self

    def moved(self, pool: str, change: int) -> Kindred:
        """With more or less Willpower, blood or Humanity."""
        if pool == "humanity":
            if self.humanity is None:
                return self
            return self._replace(humanity=max(0, min(MOST_HUMANITY, self.humanity + change)))
        if pool == "blood":
            return self._replace(blood=self.blood and self.blood.moved(change))
        return self._replace(willpower=self.willpower and self.willpower.moved(change))

    def rating(self, trait: str) -> int | None:
        if trait == "health":
            return self.left
        if trait == "humanity":
            return self.humanity
        points = {"willpower": self.willpower, "blood": self.blood}.get(trait)
        return points.now if points else None

    def afresh(self) -> Kindred:
        return self._replace(fell=not self.standing)
