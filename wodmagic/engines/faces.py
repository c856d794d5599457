"""Where faces come from: a seeded stream, or a list from a real table."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from typing import Protocol

from wodmagic.core import limits
from wodmagic.core.errors import WodmagicError, either
from wodmagic.core.rules.things import Assortment
from wodmagic.core.telling.blocks import plural

MAX_SEED = 10**30


class Faces(Protocol):
    def draw(self, faces: Sequence[int]) -> int: ...

    def finish(self) -> None:
        """Called when the roll is over."""


def new_seed() -> int:
    return random.SystemRandom().randrange(10**9)


def checked_seed(seed: object) -> int:
    """The seed given, or a fresh one for None."""
    return new_seed() if seed is None else limits.whole(seed, "seed", 0, MAX_SEED)


class Stream:
    """Seeded faces. Stored seeds rely on this: one call of `Random.random` a die, scaled and rounded down."""

    def __init__(self, seed: int, drawn: int = 0) -> None:
        self.seed = seed
        self.drawn = drawn
        self._random = random.Random(seed).random
        for _ in range(drawn):
            self._random()

    def draw(self, faces: Sequence[int]) -> int:
        self.drawn += 1
        return faces[int(self._random() * len(faces))]

    def next_seed(self) -> int:
        return self.draw(range(10**9))

    def finish(self) -> None:
        pass


def what_it_shows(faces: Sequence[int]) -> str:
    if isinstance(faces, Assortment):
        return "it can be " + ", ".join(f"{face} for {faces.shown[face - 1]}" for face in faces.by_face())
    if isinstance(faces, range):
        return f"that die shows {faces[0]} to {faces[-1]}"
    return f"that die shows {either(dict.fromkeys(faces))}"


class GivenFaces:
    """Faces given in the order thrown. Too many or too few is an error."""

    def __init__(self, faces: Iterable[int], drawn: int = 0) -> None:
        if isinstance(faces, str | bytes) or not isinstance(faces, Iterable):
            raise WodmagicError("`dice` must be a list of faces, such as dice=[10, 3, 10].")
        self.faces = []
        for face in faces:
            self.faces.append(limits.whole(face, "a face", -limits.SIDES, limits.SIDES))
            if len(self.faces) > limits.THROWN:
                raise WodmagicError(f"`dice` can hold at most {limits.THROWN:,} faces.")
        self.drawn = drawn

    def draw(self, faces: Sequence[int]) -> int:
        """Past the end it makes faces up, so that `finish` can say how many were needed."""
        self.drawn += 1
        if self.drawn > len(self.faces):
            if self.drawn > len(self.faces) + limits.DICE:
                self.finish()
            return self._filler(faces)
        face = self.faces[self.drawn - 1]
        if face not in faces:
            raise WodmagicError(
                f"Face number {self.drawn} is {face}, but {what_it_shows(faces)}. Give the faces in the order thrown."
            )
        return face

    def _filler(self, faces: Sequence[int]) -> int:
        return faces[int((self.drawn * 0.6180339887) % 1 * len(faces))]

    def finish(self) -> None:
        given = plural(len(self.faces), "face")
        if self.drawn > len(self.faces):
            raise WodmagicError(
                f"Too few faces: {given} given, and this roll throws more, such as {self.drawn:,}. "
                "Give one for each die, rerolls and explosions included."
            )
        if self.drawn < len(self.faces):
            raise WodmagicError(
                f"Too many faces: {given} given, but this roll throws {self.drawn:,}. "
                f"Leave out the last {len(self.faces) - self.drawn:,}."
            )
