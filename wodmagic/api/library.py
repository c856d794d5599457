"""Looking characters up in the libraries of all games."""

from __future__ import annotations

from wodmagic.core.characters.game import GAMES, Game, default_game
from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Block, Section
from wodmagic.syntax.words import fold


def looked_up(words: str, usual: Game | None = None) -> list[Block]:
    """A game's name before the words asks that game alone. Otherwise each gives its answer, `usual` first."""
    usual = usual or (None if words else default_game())
    libraries = {
        game: game.library() for game in sorted(GAMES.values(), key=lambda game: game is not usual) if game.library
    }
    first, _, rest = words.partition(" ")
    for game, library in libraries.items():
        if fold(first) in (game.name, *game.aliases):
            return library.look_up(rest.strip())
    answers, refusals = {}, []
    for game, library in libraries.items():
        try:
            answers[game] = library.look_up(words)
        except WodmagicError as refusal:
            refusals.append(refusal)
    if not answers:
        raise next((each for each in refusals if "Did you mean" in str(each)), refusals[0])
    (_, blocks), *others = sorted(answers.items(), key=lambda answer: not libraries[answer[0]].find(words))
    for game, answer in others:
        blocks = [*blocks, Section(answer, f"In {game.title}", folded=not words)]
    return blocks
