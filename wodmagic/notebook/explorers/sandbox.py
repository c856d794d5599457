"""The dice sandbox: set the faces by clicking, and read the verdict step by step."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from wodmagic.core.errors import WodmagicError, either
from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.things import Assortment
from wodmagic.core.telling.blocks import (
    Block,
    Button,
    Buttons,
    Copy,
    DiceRow,
    Entry,
    Face,
    Headline,
    Line,
    Title,
    not_counted,
    with_faces,
)
from wodmagic.core.telling.clicks import Click
from wodmagic.core.telling.telling import telling_of
from wodmagic.core.telling.titles import game_of
from wodmagic.engines.faces import GivenFaces, Stream, new_seed
from wodmagic.engines.roll import walk
from wodmagic.syntax.phrases.draft import Phrase
from wodmagic.syntax.phrases.spelling import spelled_rule
from wodmagic.syntax.tokens import normalised

from ..widgets.panel import Handlers
from .copying import name_needed, settings_in_force
from .explorer import Explorer

_MOST_DICE = 100
_MOST_BUTTONS = 20
Sides = Sequence[int]


class _Tray:
    """The faces that are set, kept by the kind of die: when a hit becomes a miss, no d20 takes a damage die's face."""

    def __init__(self, typed: Iterable[int], filler: Stream | None = None) -> None:
        """Once the typed faces are used, the `filler` gives more. Without one they are spread evenly."""
        self._filler = filler
        self.faces: dict[Sides, list[int]] = defaultdict(list)
        self.drawn: list[tuple[Sides, int]] = []
        self._typed, self._taken = GivenFaces(typed), Counter[Sides]()

    def draw(self, faces: Sides) -> int:
        place = self._taken[faces]
        if place == len(self.faces[faces]):
            if self._filler and self._typed.drawn >= len(self._typed.faces):
                self.faces[faces].append(self._filler.draw(faces))
            else:
                self.faces[faces].append(self._typed.draw(faces))
        self._taken[faces] += 1
        self.drawn.append((faces, place))
        return self.faces[faces][place]

    def finish(self) -> None:
        if self._typed.drawn < len(self._typed.faces):
            self._typed.finish()

    def walk(self, rule: Rule) -> Path:
        self.drawn, self._taken = [], Counter()
        return walk(rule.start(), self)

    def put(self, draw: int, face: int) -> None:
        sides, place = self.drawn[draw]
        self.faces[sides][place] = face


class Sandbox(Explorer):
    """`result` is the outcome."""

    def __init__(self, phrase: Phrase) -> None:
        self._rule: Rule = phrase.rule().without_sheet()
        if self._rule.throws() > _MOST_DICE:
            raise WodmagicError(f"The sandbox holds at most {_MOST_DICE} dice. Use fewer.")
        self._caption, self._name = phrase.caption, name_needed(self._rule, phrase)
        # Evenly spread faces are never alike twice running, and a question may wait for just that.
        asks = telling_of(self._rule).dials()
        self._tray = _Tray(phrase.dice or (), Stream(1) if asks else None)
        self._path = self._tray.walk(self._rule)
        self._tray.finish()
        self._chosen = 0
        super().__init__({}, [])

    def _handlers(self) -> Handlers:
        return {"shake": self._shake, "die": self._choose, "face": self._set_face, "first": self._set_face}

    def page_title(self) -> str:
        return self._caption.phrase

    def _shake(self, _click: Click) -> None:
        stream = Stream(new_seed())
        for sides, faces in self._tray.faces.items():
            faces[:] = [stream.draw(sides) for _ in faces]

    def _choose(self, click: Click) -> None:
        self._chosen = click.place(len(self._path.dice))

    def _draw_of(self, verb: str) -> int:
        return (self._path.draws if verb == "face" else self._path.first_draws)[self._chosen]

    def _set_face(self, click: Click) -> None:
        draw = self._draw_of(click.verb)
        sides = self._tray.drawn[draw][0]
        if click.who is not None:
            self._tray.put(draw, sides[click.place(len(sides))])
            return
        typed = normalised(self.taken(click.verb)).strip()
        if not (typed.removeprefix("-").isdecimal() and len(typed) < 9 and int(typed) in sides):
            shows = f"{sides[0]} to {sides[-1]:,}" if isinstance(sides, range) else either(dict.fromkeys(sides))
            raise WodmagicError(f"This die shows {shows}. Type one of those numbers.")
        self._tray.put(draw, int(typed))

    def _setter(self, verb: str, label: str) -> Buttons:
        draw = self._draw_of(verb)
        sides, face = self._tray.drawn[draw][0], self._path.drawn[draw]
        if isinstance(sides, Assortment):
            names = {sides.place_of(each): sides.shown[each - 1] for each in sides.by_face()}
            return Buttons(
                [Button(name, Click(verb, at), pressed=sides[at] == face) for at, name in names.items()], label
            )
        if len(sides) > _MOST_BUTTONS:
            return Buttons([Button("Set", Click(verb))], label, [Entry(verb, f"{sides[0]} to {sides[-1]}")])
        places = {each: at for at, each in enumerate(sides)}
        return Buttons([Button(str(each), Click(verb, at), pressed=each == face) for each, at in places.items()], label)

    def _setters(self) -> list[Block]:
        """The buttons that change the chosen die, and the one that changes them all."""
        dice = self._path.dice
        if not dice:
            return []
        rows: list[Block] = [self._setter("face", "Set it to")]
        if dice[self._chosen].was:
            rows.append(self._setter("first", "Before its reroll"))
        return [*rows, Buttons([Button("Shake", Click("shake"))])]

    def _picture(self) -> list[Block]:
        """The card's own picture, in which every die thrown is a button."""
        left = dict(enumerate(self._path.dice))

        def button(face: Face) -> Face:
            place = _place_of(face, left)
            if place is None:
                return face
            del left[place]
            return face._replace(place=place, action=Click("die", place), picked=place == self._chosen)

        picture = with_faces(telling_of(self._rule).picture(self._path), button)
        others = [button(Face(die)) for die in list(left.values())]
        if others:
            picture.append(DiceRow(others, "Other dice"))
        return picture

    def _chart(self) -> list[Block]:
        path = self._path = self._tray.walk(self._rule)
        self._chosen = min(self._chosen, max(0, len(path.dice) - 1))
        self.result, telling = path.outcome, telling_of(self._rule)
        faces = ["dice", *map(str, path.drawn)] if path.dice else []
        self.phrase = " ".join([*self._name, spelled_rule(self._rule, settings_in_force()), *faces])
        return [
            Title(self._caption.label or "Dice sandbox", "click a die, then a face", game=game_of(self._rule)),
            *not_counted(self._caption.unused),
            *self._picture(),
            *self._setters(),
            *(Line(f"{number}. {line}") for number, line in enumerate(filter(None, telling.lesson(path)), 1)),
            Headline(telling.headline(path.outcome), telling.tone(path.outcome)),
            Copy(f"%roll {self.phrase}"),
        ]


def _place_of(face: Face, dice: dict[int, Die]) -> int | None:
    """A picture may number its dice within a row, or not at all, and may mark one as dropped."""
    alike = [place for place, die in dice.items() if die._replace(kept=face.die.kept) == face.die]
    itself = [place for place in alike if dice[place] is face.die]
    return next(iter(itself or [place for place in alike if place == face.place] or alike), None)
