"""A line as tokens, and a cursor over them that can point at a mistake."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from wodmagic.core.errors import Spot, WodmagicError

from .words import english, fold

T = TypeVar("T")

_SAME = {**dict.fromkeys("−–—‒‐‑﹣", "-"), "×": "*", "·": "*", "÷": "/", **dict.fromkeys("“”„«»", '"'), "’": "'"}
_TOKEN = re.compile(
    r"(?P<range>[0-9]+ *(?:\.\.\.?|…) *[-+]?[0-9]+)|(?P<number>[0-9]+)|"
    r"(?P<word>[^\x00-\x40\[-^`{-\x7f…≥≤]+)|(?P<symbol>[^ ])"
)
_LONGEST_KEYWORD = 5


def _plain(letter: str) -> str:
    if letter.isspace() or letter in "\u200b\u200e\u200f\u2060\ufeff":
        return " "
    if "！" <= letter <= "～":
        return chr(ord(letter) - 0xFEE0)
    if letter.isdecimal():
        return str(unicodedata.decimal(letter))
    return _SAME.get(letter, letter)


def normalised(text: str) -> str:
    """With typographic signs, spaces and digits made plain, letter for letter, so that positions hold."""
    return text if text.isascii() and text.isprintable() else "".join(map(_plain, text))


QUOTED = r'"((?:[^"]|"")+)"'  # in normalised text


def quoted(text: str) -> str:
    """A quotation mark inside is written twice."""
    inside = "".join(letter + letter if _plain(letter) == '"' else letter for letter in text)
    return f'"{inside}"'


def unquoted(inside: str) -> str:
    pieces = []
    start = 0
    for found in re.finditer('""', normalised(inside)):
        pieces.append(inside[start : found.start() + 1])
        start = found.end()
    return "".join([*pieces, inside[start:]])


class Token(NamedTuple):
    kind: str  # word, number, range, symbol or end
    key: str
    start: int
    end: int


def _token(found: re.Match[str]) -> Token:
    kind = found.lastgroup or ""
    return Token(kind, fold(found[0]) if kind == "word" else found[0], *found.span())


def range_ends(text: str) -> tuple[int, int]:
    low, high = text.replace(" ", "").replace("…", "..").replace("...", "..").split("..")
    return int(low), int(high)


def name_key(name: str) -> str:
    """The key under which a cursor finds this name."""
    cursor = Cursor(name)
    return cursor.run(len(cursor.tokens) - 1)


class Cursor:
    """A place among a line's tokens. Readers only go forward: to look and come back, use `lookahead` or `attempt`."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.plain = normalised(text)
        self.tokens = [_token(found) for found in _TOKEN.finditer(self.plain)]
        self.tokens.append(Token("end", "", len(text), len(text)))
        self.at = 0
        self._runs: dict[tuple[int, int], list[tuple[int, list[str]]]] = {}

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.at + ahead, len(self.tokens) - 1)]

    def past(self, keys: Collection[str], ahead: int = 0) -> int:
        """The same distance ahead, or one more if one of these keys stands there. Nothing is taken."""
        return ahead + 1 if self.peek(ahead).key in keys else ahead

    @property
    def done(self) -> bool:
        return self.at >= len(self.tokens) - 1

    def take(self) -> Token:
        token = self.peek()
        self.advance()
        return token

    def advance(self, tokens: int = 1) -> None:
        """Pass over so many tokens, or as many as are left."""
        self.at = min(self.at + tokens, len(self.tokens) - 1)

    @contextmanager
    def lookahead(self, ahead: int = 0) -> Iterator[None]:
        """Read on from so many tokens ahead. Whatever is taken inside the block is put back afterwards."""
        start = self.at
        self.advance(ahead)
        try:
            yield
        finally:
            self.at = start

    def attempt(self, read: Callable[[], T]) -> T:
        """What `read` gives. If that is None or False, or if it refuses, it has taken nothing."""
        with self.lookahead():
            value = read()
            end = self.at
        if value is not None and value is not False:
            self.at = end
        return value

    def skip(self, *symbols: str) -> bool:
        """Take any run of these symbols, and say whether there was one."""
        start = self.at
        while self.peek().kind == "symbol" and self.peek().key in symbols:
            self.at += 1
        return self.at > start

    def seek(self, position: int) -> None:
        """Move on to the first token at or after this place in the text."""
        while not self.done and self.peek().start < position:
            self.at += 1

    def touches(self, ahead: int = 0) -> bool:
        """Whether that token follows the one before it without a space."""
        at = self.at + ahead
        return 0 < at < len(self.tokens) - 1 and self.tokens[at].start == self.tokens[at - 1].end

    def run(self, length: int) -> str:
        """The next tokens as one key."""
        key = ""
        for ahead in range(length):
            if ahead and not self.touches(ahead):
                key += " "
            key += self.tokens[self.at + ahead].key
        return key

    def look(
        self, table: Mapping[str, T], longest: int = _LONGEST_KEYWORD, translate: bool = True
    ) -> tuple[T | None, int]:
        """The longest run of tokens that is in the table, and its length.

        Unless it is a name, which is not translated, a long word may also be typed apart: `die hard`, `will-power`.
        """
        if (self.at, longest) not in self._runs:
            self._runs[self.at, longest] = self._spellings(longest)
        for length, keys in self._runs[self.at, longest]:
            for key in keys if translate else keys[:1]:
                if (value := table.get(key)) is not None:
                    return value, length
        return None, 0

    def _spellings(self, longest: int) -> list[tuple[int, list[str]]]:
        """Each run from the cursor, longest first: as typed, in English, and closed up."""
        runs = []
        key = ""
        for ahead, token in enumerate(self.tokens[self.at : min(self.at + longest, len(self.tokens) - 1)]):
            if ahead and not self.touches(ahead):
                key += " "
            key += token.key
            keys = [key, english(key)]
            if ahead and token.kind == "word" and len(key) > 7:
                keys.append(key.replace(" ", "").replace("-", ""))
            runs.append((ahead + 1, keys))
        return runs[::-1]

    def match(self, table: Mapping[str, T], longest: int = _LONGEST_KEYWORD, translate: bool = True) -> T | None:
        """Take what `look` finds."""
        value, length = self.look(table, longest, translate)
        self.at += length
        return value

    def words(self, *words: str) -> str | None:
        """Take one of these words, in any language."""
        return self.match({word: word for word in words})

    def typed(self, first: int, stop: int | None = None) -> str:
        """The text of the tokens from `first` up to `stop`, or up to the cursor."""
        stop = self.at if stop is None else stop
        return self.text[self.tokens[first].start : self.tokens[stop - 1].end] if stop > first else ""

    def place(self, first: int | None = None, stop: int | None = None) -> Spot:
        """That of the next token, or of those from `first` up to `stop` or the cursor."""
        first = self.at if first is None else first
        stop = self.at if stop is None else stop
        first = min(first, len(self.tokens) - 1)
        last = max(first, min(stop, len(self.tokens)) - 1)
        return Spot(self.text, self.tokens[first].start, self.tokens[last].end)

    def error(
        self, cause: str, first: int | None = None, stop: int | None = None, *, meant: str = "", advice: str = ""
    ) -> WodmagicError:
        """An error that points at that `place`. To give a place to one that was caught, use `error.at(place)`."""
        return WodmagicError(cause, place=self.place(first, stop), meant=meant, advice=advice)
