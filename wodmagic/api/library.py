"""Looking characters up in the libraries of all games."""

from __future__ import annotations

from wodmagic.core.characters.game import GAMES, Game, default_game
from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Block, Section
from wodmagic.syntax.words import fold


def looked_up(words: str, usual: Game | None = None) -> list[Block]:
    """A game's name before the words asks that game alone. Otherwise each gives its answer, `usual` first."""
    if usual is None and not words:
        usual = default_game()
    games = sorted(GAMES.values(), key=lambda game: game is not usual)
    libraries = {game: game.library() for game in games if game.library}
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
        raise next((each for each in refusals if each.meant), refusals[0])
    best, *others = sorted(answers, key=lambda game: not libraries[game].find(words))
    sections = [Section(answers[game], f"In {game.title}", folded=not words) for game in others]
    return [*answers[best], *sections]
