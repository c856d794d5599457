"""A pool as a sheet has it: `strength+brawl-1`."""

from __future__ import annotations

from collections.abc import Collection

from wodmagic.syntax.tokens import Cursor

Sum = tuple[tuple[int, str | int], ...]  # signs with traits or numbers


def read_words(cursor: Cursor, stops: Collection[str]) -> str:
    """Take a trait's name: a word, and those after it up to one of `stops`."""
    length = 1
    while cursor.peek(length).kind == "word" and cursor.peek(length).key not in stops:
        length += 1
    if cursor.run(length) == "thin" and cursor.peek(1).key == "-" and cursor.peek(3).key == "alchemy":
        length = 4  # the one trait whose hyphen is no minus
    words = cursor.run(length)
    cursor.advance(length)
    return words


def read_sum(cursor: Cursor, stops: Collection[str], mistake: str) -> Sum:
    parts: list[tuple[int, str | int]] = []
    while not parts or cursor.peek().key in ("+", "-"):
        sign = -1 if cursor.peek().key == "-" else 1
        cursor.skip("+", "-")
        if cursor.peek().kind == "number":
            parts.append((sign, int(cursor.take().key)))
        elif cursor.peek().kind == "word":
            parts.append((sign, read_words(cursor, stops)))
        else:
            raise cursor.error(mistake)
    return tuple(parts)


def spelled_sum(parts: Sum) -> str:
    return "".join(f"{'-' if sign < 0 else '+'}{part}" for sign, part in parts).removeprefix("+")


def traits_in(parts: Sum) -> list[str]:
    return [part for _, part in parts if isinstance(part, str)]
