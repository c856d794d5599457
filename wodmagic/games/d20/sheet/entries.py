"""The entries of a d20 sheet that are more than a number or a word: reading them, and writing them back."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from wodmagic.core.errors import either
from wodmagic.core.rules.formula import Chain, Formula, Handful, spelled
from wodmagic.syntax.dice.notation import at_amount, read_amount
from wodmagic.syntax.encounters.line_options import Word, Words, flag_word, number_word
from wodmagic.syntax.phrases.options import ValueReader, read_number
from wodmagic.syntax.tokens import QUOTED, Cursor, quoted, unquoted
from wodmagic.syntax.words import suggestion

from ..rules.actions import ALL, DAMAGE_TYPES, UNTYPED, Attack, Damage
from ..rules.blows import summed

MOST_HP, MOST_BONUS = 9999, 1000
_MOST_UNSIGNED_INITIATIVE = 10
PHYSICAL = "physical"  # in Pathfinder: what weapons deal, and bleed
TYPES = {name: name for name in DAMAGE_TYPES}
_LONE_BONUS = re.compile(r"(?i)(?:bonus +)?([-+]?[0-9]{1,3})(?: to hit)?(?= *$| +x[0-9]| *,(?! *(?:d?[0-9]|\()))")
Amounts = tuple[tuple[str, int], ...]


class HitPoints(NamedTuple):
    now: int
    most: int

    def __str__(self) -> str:
        return str(self.most) if self.now == self.most else f"{self.now}/{self.most}"


def read_hit_points(cursor: Cursor) -> HitPoints:
    first = cursor.at
    wounded = cursor.peek(1).key == "/"
    now = read_number(cursor, "hp", 0 if wounded else 1, MOST_HP)
    most = read_number(cursor, "hp", 1, MOST_HP) if wounded and cursor.skip("/") else now
    if now > most:
        raise cursor.error(f"Hit points now come first, then their maximum: `hp {most}/{now}`.", first)
    return HitPoints(now, most)


def read_initiative(cursor: Cursor) -> int:
    first, signed = cursor.at, cursor.peek().key == "+"
    bonus = read_number(cursor, "init", -MOST_BONUS, MOST_BONUS)
    if bonus > _MOST_UNSIGNED_INITIATIVE and not signed:
        raise cursor.error(
            f"An initiative of {bonus} looks like a rolled total, and this entry is what is added to the d20.",
            first,
            advice=f"Give the modifier, such as `init +2`. If that really is {bonus}, write `init +{bonus}`.",
        )
    return bonus


class HitDice(NamedTuple):
    number: int = 0
    sides: int = 8
    bonus: int = 0

    def one(self) -> Formula:
        return summed([Handful(1, range(1, self.sides + 1)), self.bonus])

    def __str__(self) -> str:
        return f"{self.number}d{self.sides}{self.bonus:+}".removesuffix("+0")


def read_hit_dice(cursor: Cursor) -> HitDice:
    first = cursor.at
    match read_amount(cursor):
        case Handful(number, faces, (), None) if number <= 100:
            return HitDice(number, len(faces))
        case Chain(Handful(number, faces, (), None), [("+" | "-" as sign, int(bonus))]) if number <= 100:
            return HitDice(number, len(faces), -bonus if sign == "-" else bonus)
    raise cursor.error("Write how many, up to 100, the die, and what each adds: `hit dice 5d8+2`.", first)


class Regeneration(NamedTuple):
    points: int = 0
    unless: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.points} unless {' '.join(self.unless)}" if self.unless else str(self.points)


def read_regeneration(cursor: Cursor) -> Regeneration:
    points = read_number(cursor, "regeneration", 1, MOST_HP)
    return Regeneration(points, read_words(cursor, TYPES, "damage type") if cursor.words("unless") else ())


def read_slots(cursor: Cursor) -> tuple[int, ...]:
    slots = [read_number(cursor, "slots", 0, 20)]
    while cursor.skip("/") or cursor.peek().kind == "number":
        slots.append(read_number(cursor, "slots", 0, 20))
    if len(slots) > 10:
        raise cursor.error(
            "Slots go up to level 10. Give one number for each level, as in `slots 4 3 2`.", cursor.at - 1
        )
    return tuple(slots)


def spelled_words(words: tuple[object, ...]) -> str:
    return " ".join(map(str, words))


def read_word(cursor: Cursor, known: Mapping[str, str], what: str) -> str:
    if word := cursor.match(known):
        return word
    token = cursor.peek()
    choices = list(dict.fromkeys(known.values()))
    mend = suggestion(token.key, choices) or f" Write one such as {either(choices[:6])}."
    raise cursor.error(
        f"`{token.key}` is not a {what}.{mend}" if token.kind == "word" else f"Name a {what} here.{mend}"
    )


def _another(cursor: Cursor, known: Mapping[str, str]) -> bool:
    """Take the comma, `and` or `or` that may set off the next of a run of words. Whether such a word follows."""
    if cursor.peek().kind == "word" and not cursor.words("and", "or"):
        return bool(cursor.look(known)[0])
    cursor.skip(",")
    cursor.words("and", "or")
    word, length = cursor.look(known)
    return bool(word) and cursor.peek(length).kind != "number"


def read_words(cursor: Cursor, known: Mapping[str, str], what: str) -> tuple[str, ...]:
    words = [read_word(cursor, known, what)]
    while cursor.attempt(lambda: _another(cursor, known)):
        words.append(read_word(cursor, known, what))
    return tuple(words)


def _another_pair(cursor: Cursor, known: Mapping[str, str], signed: bool) -> bool:
    """Take any comma, and say whether a pair follows. After a comma, `dex 3` is a trait, and `dex +3` one more save."""
    comma = cursor.skip(",")
    word, length = cursor.look(known)
    is_trait = comma and signed and cursor.peek(length).kind == "number"
    return bool(word) and not is_trait


def read_pairs(cursor: Cursor, known: Mapping[str, str], what: str, low: int) -> Amounts:
    """Words with a number each: `dex +2 con +5`, `fire 5`."""
    pairs: dict[str, int] = {}
    while True:
        first = cursor.at
        word = read_word(cursor, known, what)
        if word in pairs:
            raise cursor.error(f"`{word}` is given twice. Keep one.", first)
        pairs[word] = read_number(cursor, word, low, MOST_BONUS)
        if not cursor.attempt(lambda: _another_pair(cursor, known, signed=low < 0)):
            return tuple(pairs.items())


def read_amounts(cursor: Cursor) -> Amounts:
    """Types with an amount each."""
    return read_pairs(cursor, {**TYPES, ALL: ALL, PHYSICAL: PHYSICAL}, "damage type", 1)


def spelled_amounts(amounts: Amounts) -> str:
    """Of two amounts for one type, the higher."""
    highest = {name: max(amount for other, amount in amounts if other == name) for name, _ in amounts}
    return " ".join(f"{name} {amount}" if amount else name for name, amount in highest.items())


def spelled_bonuses(bonuses: Amounts) -> str:
    return " ".join(f"{name} {bonus:+}" for name, bonus in bonuses)


def _more_damage(cursor: Cursor) -> bool:
    """Take the `+` or `plus` that joins two parts. Whether an amount follows it."""
    joined = cursor.skip("+") or cursor.words("plus", "and")
    return bool(joined) and at_amount(cursor)


def read_damage(cursor: Cursor) -> tuple[Damage, ...]:
    """`2d10+4 piercing + 2d6 poison`."""
    parts = []
    while True:
        dice = read_amount(cursor)
        kind = None if cursor.peek(1).kind == "number" else cursor.match({**TYPES, UNTYPED: UNTYPED})
        parts.append(Damage(dice, kind or ""))
        cursor.words("damage")
        if not cursor.attempt(lambda: _more_damage(cursor)):
            return tuple(parts)
        if len(parts) == 6:
            raise cursor.error("Damage has at most 6 parts. Add some of them up.")


def spelled_damage(parts: tuple[Damage, ...]) -> str:
    return " + ".join(f"{spelled(part.dice)} {part.type}".strip() for part in parts)


def read_attack(cursor: Cursor) -> Attack:
    first = cursor.at - 1
    values = ValueReader(cursor, ranges=False)
    bonus = values.signed_number("attack") if values.at_number() else None
    dice_only = cursor.touches() and cursor.peek().kind == "word"
    cursor.words("to hit")
    cursor.skip(",")
    if bonus is None or abs(bonus) > MOST_BONUS or dice_only or not at_amount(cursor):
        raise cursor.error("An attack is a bonus and then its damage, as in `attack +4 1d6+2`.", first)
    return Attack(bonus, read_damage(cursor))


def read_own_attack(cursor: Cursor) -> Attack:
    """On a line that loads a file, the bonus may stand alone. The damage is then the file's."""
    found = _LONE_BONUS.match(cursor.plain, cursor.peek().start)
    if not (found and re.search(r"(?i)\bload\b", cursor.plain)):
        return read_attack(cursor)
    cursor.seek(found.end())
    return Attack(int(found[1]), ())


def spelled_attack(attack: Attack) -> str:
    return f"{attack.bonus:+} {spelled_damage(attack.damage)}".strip()


def _signed(formula: Formula) -> str:
    text = spelled(formula)
    return text if text.startswith("-") else f"+{text}"


RESISTS = Word("resists", (), read_amounts, spelled_amounts, ("resists fire 2",))


def boon_words(resists: Word) -> Words:
    """What may follow `gives`, by the fields of a Boon."""
    words = {
        "attacks": Word("attacks", 0, read_amount, _signed, ("attacks +1d4",)),
        "saves": Word("saves", 0, read_amount, _signed, ("saves +2",)),
        "ac": number_word("ac", 0, -MOST_BONUS, MOST_BONUS, 1)._replace(spell=_signed),
        "damage": Word("damage", 0, read_amount, _signed, ("damage +1",)),
        "advantage": flag_word("advantage"),
        "resists": resists,
    }
    return Words(words)


def read_spent(cursor: Cursor) -> Amounts:
    """`"Second Wind" 1 "Rage" 2`."""
    spent = []
    while found := re.compile(QUOTED).match(cursor.plain, cursor.peek().start):
        cursor.seek(found.end())
        name = unquoted(cursor.text[found.start(1) : found.end(1)])
        spent.append((name, read_number(cursor, "spent", 0, 100)))
    if not spent:
        raise cursor.error('Give an action in quotes and its uses that are gone, as in `spent "Second Wind" 1`.')
    return tuple(spent)


def spelled_spent(spent: Amounts) -> str:
    return " ".join(f"{quoted(name)} {times}" for name, times in spent)
