"""A power: one line of words, each declared here once. What they do is in `rules/powers.py`."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from wodmagic.core import limits
from wodmagic.games.darkness.sheet.sums import Sum, read_sum, read_words, spelled_sum, traits_in
from wodmagic.syntax.encounters.line_options import Word, Words, declared, number_word
from wodmagic.syntax.phrases.options import read_number
from wodmagic.syntax.tokens import Cursor, name_key
from wodmagic.syntax.traits import own_name

from ..sheet.names import DISCIPLINES, FORMS, VOCABULARY

GRIPS = ("unarmed", "melee")
OCCASIONS = ("first dodge", "resisting", "argue")  # what `on` may name, besides traits


class Rating(NamedTuple):
    """An amount: a number, a trait, or half of a trait."""

    number: int = 0
    trait: str = ""
    half: bool = False
    sign: int = 1


class Bonus(NamedTuple):
    amount: Rating
    on: tuple[str, ...]
    outside_combat: bool = False


class Edge(NamedTuple):
    """So much more for its blows: with any grip, or only unarmed or in melee."""

    amount: Rating
    grip: str = ""


class Pools(NamedTuple):
    own: Sum
    opposed: Sum = ()


def power_key(name: str) -> str:
    return name_key(name).removeprefix("the ")


def _stops() -> tuple[str, ...]:
    return (*WORDS.keywords(), *GRIPS, "on", "outside", "vs", "versus", "against")


def _read_rating(example: str, cursor: Cursor) -> Rating:
    cursor.skip("+", ":", "=")
    if cursor.peek().kind == "number":
        return Rating(read_number(cursor, example.split()[0], 1, limits.POOL))
    half = bool(cursor.words("half"))
    if cursor.peek().kind != "word" or cursor.peek().key in ("on", "unarmed"):
        raise cursor.error(
            f"An amount should stand here: a number above 0, a trait or `half` a trait, as in `{example}`."
        )
    return Rating(0, own_name(read_words(cursor, _stops()), VOCABULARY), half)


def _spelled_rating(plus: str, amount: Rating) -> str:
    return f"{'-' if amount.sign < 0 else plus}{'half ' * amount.half}{amount.trait or amount.number}"


def _read_bonus(cursor: Cursor) -> Bonus:
    sign = -1 if cursor.skip("-") else 1
    amount = _read_rating("dice +1 on intimidation", cursor)._replace(sign=sign)
    known = {name: name for name in (*VOCABULARY.names(), *DISCIPLINES, *OCCASIONS)}
    on: list[str] = []
    going = cursor.words("on", "to")
    while going and cursor.peek().kind == "word" and cursor.peek().key not in (*WORDS.keywords(), "outside"):
        on.append(cursor.match(known) or own_name(cursor.take().key, VOCABULARY))
        cursor.words("and", "or")
    if not on:
        raise cursor.error("Say which pools get the dice, as in `dice +1 on intimidation` or `dice +2 on physical`.")
    return Bonus(amount, tuple(on), bool(cursor.words("outside combat", "outside of combat")))


def _spelled_bonus(bonus: Bonus) -> str:
    return f"{_spelled_rating('+', bonus.amount)} on {' '.join(bonus.on)}{' outside combat' * bonus.outside_combat}"


def _read_grip(cursor: Cursor) -> str:
    return cursor.words(*GRIPS) or ""


def _read_pools(cursor: Cursor) -> Pools:
    mistake = "A pool should stand here, as in `roll wits+auspex` or `roll charisma+presence vs composure+resolve`."
    own = read_sum(cursor, _stops(), mistake)
    return Pools(own, read_sum(cursor, _stops(), mistake) if cursor.words("vs", "versus", "against") else ())


def _spelled_pools(pools: Pools) -> str:
    return " vs ".join(spelled_sum(pool) for pool in pools if pool)


def _amount_word(keyword: str, plus: str, *examples: str) -> Word:
    return Word(keyword, None, partial(_read_rating, examples[0]), partial(_spelled_rating, plus), examples)


def _edge_word(keyword: str, plus: str, *examples: str) -> Word:
    def read(cursor: Cursor) -> Edge:
        return Edge(_read_rating(examples[0], cursor), _read_grip(cursor))

    return Word(
        keyword, (), read, lambda edge: f"{_spelled_rating(plus, edge.amount)} {edge.grip}", examples, repeats=True
    )


def _blows_word(keyword: str) -> Word:
    return Word(keyword, (), _read_grip, str, (keyword, f"{keyword} unarmed"), repeats=True)


_DICE = ("dice +1 on attack", "dice +2 on first dodge", "dice +half potence on physical", "dice -1 on dodge")
_ROLLS = ("roll wits+potence", "roll strength+potence vs composure+resolve")


@dataclass(frozen=True)
class Power:
    name: str
    level: int | None = declared(number_word("level", None, 1, 10, example=1))
    rouse: int = declared(number_word("rouse", 0, 0, 5, example=1))
    rage: int = declared(number_word("rage", 0, 0, 5, example=1))
    dice: tuple[Bonus, ...] = declared(Word("dice", (), _read_bonus, _spelled_bonus, _DICE, repeats=True))
    health: Rating | None = declared(_amount_word("health", "+", "health +2"))
    damage: tuple[Edge, ...] = declared(_edge_word("damage", "+", "damage +2 unarmed", "damage +potence melee"))
    lethal: tuple[str, ...] = declared(_blows_word("lethal"))
    aggravated: tuple[str, ...] = declared(_blows_word("aggravated"))
    unhalved: tuple[str, ...] = declared(_blows_word("unhalved"))
    pierces: tuple[Edge, ...] = declared(_edge_word("pierces", "", "pierces 2"))
    resists: Rating | None = declared(_amount_word("resists", "", "resists 2"))
    regenerates: Rating | None = declared(_amount_word("regenerates", "", "regenerates 1"))
    roll: Pools | None = declared(Word("roll", None, _read_pools, _spelled_pools, _ROLLS))

    @property
    def form(self) -> bool:
        return self.name.casefold() in FORMS

    @property
    def checks(self) -> int:
        return self.rouse + self.rage

    @property
    def paid_with(self) -> str:
        return "rage" if self.rage else "hunger"

    @property
    def always_on(self) -> bool:
        return not (self.checks or self.roll or self.form)

    @property
    def lasting(self) -> bool:
        """Whether it does anything for as long as it is on."""
        return bool(self.amounts() or self.lethal or self.aggravated or self.unhalved)

    @property
    def counted(self) -> bool:
        """One that is only a name, a level and a cost changes no roll."""
        return self.lasting or self.form or self.roll is not None

    def amounts(self) -> list[Rating]:
        several = [each.amount for each in self.dice] + [each.amount for each in (*self.damage, *self.pierces)]
        return several + [each for each in (self.health, self.resists, self.regenerates) if each]

    def traits(self) -> list[str]:
        """Those that it reads from its character's sheet."""
        return [each.trait for each in self.amounts() if each.trait] + traits_in(self.roll.own if self.roll else ())


WORDS = Words.of(Power)
