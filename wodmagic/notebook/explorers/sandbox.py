"""The dice sandbox: set the faces by clicking, and read the verdict step by step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...core.blocks import Block, Button, Buttons, Copy, Face, Headline, Line, Title, with_faces
from ...core.clicks import Click
from ...core.errors import WodmagicError
from ...core.rule import Rule
from ...core.telling import telling_of
from ...engines.faces import GivenFaces, LooseFaces, Stream, new_seed
from ...engines.roll import walk
from ...syntax.draft import Phrase
from ...syntax.spelling import spelled_rule
from ..panel import Handlers
from .explorer import Explorer

_MOST_DICE = 100
_MOST_FACES = 20


class Sandbox(Explorer):
    """`result` is the outcome."""

    def __init__(self, phrase: Phrase, options: Mapping[str, str]) -> None:
        self._rule: Rule = phrase.rule().without_sheet()
        if self._rule.throws() > _MOST_DICE:
            raise WodmagicError(f"The sandbox holds at most {_MOST_DICE} dice. Use fewer.")
        self._always = set(options)
        walk(self._rule.start(), GivenFaces(phrase.dice or ()))  # refuses a face that its die lacks
        self._label = phrase.caption.label
        self._faces = list(phrase.dice or ())
        self._draws: list[Sequence[int]] = []  # what each face may be, in the order thrown
        self._places: list[int] = []  # for each die, the draw that it now shows
        self._chosen = 0
        super().__init__({}, [])

    def _handlers(self) -> Handlers:
        return {"shake": self._shake, "die": self._choose, "face": self._set_face}

    def _shake(self, _click: Click) -> None:
        stream = Stream(new_seed())
        self._faces = [stream.draw(faces) for faces in self._draws]

    def _choose(self, click: Click) -> None:
        self._chosen = click.place(len(self._places))

    def _set_face(self, click: Click) -> None:
        draw = self._places[self._chosen]
        self._faces[draw] = self._draws[draw][click.place(len(self._draws[draw]))]

    def _chart(self) -> list[Block]:
        rule, source = self._rule, LooseFaces(self._faces)
        path = walk(rule.start(), source)
        self._faces, self._draws = source.faces, source.ranges
        self._places = [path.draws[place] for place in range(len(path.dice))]
        self._chosen = min(self._chosen, max(0, len(path.dice) - 1))
        self.result = path.outcome
        self.phrase = (
            spelled_rule(rule, self._always)
            + (" dice " if path.dice else "")
            + " ".join(map(str, self._faces[: source.drawn]))
        )

        def button(face: Face) -> Face:
            picked = face.place == self._chosen
            return face._replace(action=Click("die", face.place), picked=picked) if face.place >= 0 else face

        faces = self._draws[self._places[self._chosen]] if path.dice else range(0)
        shown = range(0, len(faces), len(faces) // _MOST_FACES or 1)[:_MOST_FACES]
        buttons = [
            Button(str(faces[at]), Click("face", at), pressed=faces[at] == path.dice[self._chosen].face) for at in shown
        ]
        return [
            Title(self._label or "Dice sandbox", "click a die, then a face"),
            *with_faces(telling_of(rule).picture(path), button),
            *([Buttons([*buttons, Button("Shake", Click("shake"))], "Set it to")] if buttons else []),
            *(Line(f"{number}. {line}") for number, line in enumerate(filter(None, telling_of(rule).lesson(path)), 1)),
            Headline(telling_of(rule).headline(path.outcome), telling_of(rule).tone(path.outcome)),
            Copy(f"%roll {self.phrase}"),
        ]
