"""Reading the tests of a question about named things. A name in the supply goes before a word of a question."""

from __future__ import annotations

from functools import partial
from math import inf
from operator import add

from wodmagic.core.errors import WodmagicError, either
from wodmagic.core.rules.things import Sort, Supply
from wodmagic.syntax.tokens import Cursor, name_key
from wodmagic.syntax.words import closest

from ..clause_numbers import COMPARISONS
from ..clauses import HAS, PLACES, Askable, ClauseReader
from ..conditions import Condition, Holding, Joined, Not, Numbers, between, both
from . import poker

_LONGEST_NAME = 12  # in tokens
_SOME = between(1, inf)
_NONE = between(0, 0)
_ARTICLES = ("a", "an", "the", "at least a", "at least an", "any")
_NOUNS = (
    "card cards coin coins die dice symbol symbols marble marbles ball balls token tokens one ones draw toss flip"
).split()
_ONE_SUIT = ("all one suit", "all of one suit", "suited")
_SAME = tuple(f"{start}same" for start in ("", "the ", "all ", "all the ", "both ", "both the "))
_COLOUR = ("colour", "color")
_QUESTION_WORDS = ("given", "and", "or", "in", "run", "straight", "flush", "row", "same", "suit", *_COLOUR)
_AFTER_A_COUNT = {**COMPARISONS, **dict.fromkeys(("is", "are", "isn't", "!=", "≠", "between", "+", "-"), True)}


def _joined(left: Sort, word: str, right: Sort, worths: tuple[int, ...]) -> Sort:
    return Sort(worths, f"{left.one} {word} {right.one}", f"{left.many} {word} {right.many}", left.article)


class ThingReader(ClauseReader):
    def __init__(self, cursor: Cursor, vocabulary: Askable) -> None:
        super().__init__(cursor, vocabulary)
        assert vocabulary.supply
        self.supply: Supply = vocabulary.supply
        self.heard = True  # no label may follow without `#`
        self.place: int | None = None  # that the last test was about

    def start_afresh(self) -> None:
        self.place, self.having = None, False

    def test(self, depth: int) -> Condition:
        cursor = self.cursor
        if not self._at_a_name():
            self.take("it", "they", "there")
        if not self._at_a_name() and self.take(*HAS):
            self.place, self.having = None, True
            return self._held()
        if found := self.attempt(self._at_a_place) or self.attempt(self._count_tested):
            return found
        verb = None if self._at_a_name() else self.take("is not", "isn't", "are not", "is", "are")
        if verb and cursor.peek().key == "(":
            test = self.negated(depth + 1)
        elif verb:
            test = self._what_it_is(verb)
        elif self.place is not None and (sort := self.attempt(self._any_of)):
            test = Holding("place", _SOME, (sort,), (self.place,))
        else:
            first, test = cursor.at, self._held()
            if not self.having and self._is_just_a_name(first):
                assert isinstance(test, Holding)
                test = self._of_the_only_one(test.sorts[0], first, "")
        return test if verb in (None, "is", "are") else Not(test)

    def total(self, numbers: Numbers) -> Condition:
        raise self.unknown("")

    def one_try(self) -> Condition | None:
        sort = self._sort()
        return Holding("count", _SOME, (sort,)) if sort else None

    # Names

    def _at_a_name(self) -> bool:
        return self.cursor.look(self.supply.sorts, _LONGEST_NAME, translate=False)[0] is not None

    def _one_name(self) -> Sort | None:
        return self.cursor.match(self.supply.sorts, _LONGEST_NAME, translate=False)

    def _sort(self) -> Sort | None:
        """Take a name, and any that narrow it, as in `red ace` or `ace of spades`."""
        sort = self._one_name()
        while sort and (narrower := self.attempt(partial(self._narrowed, sort))):
            sort = narrower
        if sort and not self._at_a_name():
            self.take(*_NOUNS)
        return sort

    def _narrowed(self, sort: Sort) -> Sort | None:
        of = self.take("of") if self.supply.cards else None
        other = self._one_name()
        worths = tuple(map(min, sort.worths, other.worths)) if other else ()
        if other is None or not any(worths) or other.worths == sort.worths:
            return None
        if of:
            return Sort(worths, f"{sort.one} of {other.many}", f"{sort.many} of {other.many}", sort.article)
        if other.one.endswith(" card"):
            sort, other = other, sort
        first = sort.one.removesuffix(" card")
        return Sort(worths, f"{first} {other.one}", f"{first} {other.many}", sort.article and "a")

    def _after_an_article(self) -> Sort | None:
        return self.attempt(lambda: self._sort() if self.take(*_ARTICLES) else None)

    def _either(self, sort: Sort | None, articles: bool = False) -> Sort | None:
        """With any others that follow an `or`, and start no test of their own."""
        while sort and (other := self.attempt(lambda: self._other(articles))):
            worths = map(add if self.supply.form == "symbols" else max, sort.worths, other.worths)
            sort = _joined(sort, "or", other, tuple(worths))
        return sort

    def _other(self, articles: bool) -> Sort | None:
        if not self.take("or"):
            return None
        with self.cursor.lookahead(1):
            starts_a_count = self.at_number(-1) and self._at_a_name()
        sort = self._after_an_article() if articles else None
        if sort is None and not starts_a_count:
            sort = self._sort()
        return None if self.cursor.look(_AFTER_A_COUNT, translate=False)[0] else sort

    def _any_of(self) -> Sort | None:
        return self._either(self._after_an_article() or self._sort(), articles=True)

    # One of them

    def _place(self) -> int | None:
        if self._at_a_name():
            return None
        self.take("the")
        word = self.take(*PLACES)
        if word and not self._at_a_name():
            self.take(*_NOUNS)
        return PLACES[word] if word else None

    def _at_a_place(self) -> Condition | None:
        """Such as `first is red` or `first = second`."""
        place = self._place()
        if place is None:
            return None
        self.place = place
        verb = self.take("is not", "isn't", "!=", "≠", "is", *HAS)
        if not self._at_a_name():
            self.take("=", "==", "equals", "equal to", "the same as", "matches", "like")
        if (other := self.attempt(self._place)) is not None:
            test = Holding("same", _SOME, places=(place, other))
        elif sort := self._any_of():
            test = Holding("place", _SOME, (sort,), (place,))
        else:
            raise self.unknown("")
        return Not(test) if verb in ("is not", "isn't", "!=", "≠") else test

    def _what_it_is(self, verb: str) -> Condition:
        first, supply = self.cursor.at, self.supply
        sort = self.attempt(self._lone_sort)
        if sort is None:
            had = self._held()
            return poker.at_best(had, supply.number) if supply.cards else had
        if self.place is not None:
            return Holding("place", _SOME, (sort,), (self.place,))
        if verb.startswith("are"):
            return Holding("all", _NONE, (sort,))
        return self._of_the_only_one(sort, first - len(verb.split()), "" if verb == "is" else "not ")

    def _is_just_a_name(self, first: int) -> bool:
        return name_key(self.cursor.typed(first)) in self.supply.sorts

    def _of_the_only_one(self, sort: Sort, first: int, negation: str) -> Condition:
        """Of several, `is red` could mean all or any."""
        cursor = self.cursor
        if self.supply.number == 1:
            return Holding("count", _SOME, (sort,))
        before, rest = cursor.text[: cursor.tokens[first].start] + negation, cursor.text[cursor.peek().start :]
        error = cursor.error(f"There are {self.supply.number:,}. Say how many of them you mean.", first)
        error = error.offering(f"{before}all {sort.many} {rest}".strip())
        raise error.offering(f"{before}has at least 1 {sort.one} {rest}".strip())

    def _lone_sort(self) -> Sort | None:
        """One that no count or shape starts with."""
        with self.cursor.lookahead():
            dials, open_counts = self.dials[:], self.open_counts[:]
            is_more = self._so_many_held() is not None
            self.dials, self.open_counts = dials, open_counts
        return None if is_more else self._any_of()

    # Counts that are compared

    def _sum(self) -> Sort | None:
        """Such as `hit + crit - block`."""
        self.take("the number of", "number of")
        sort = None if self.at_number() else self._sort()
        while sort and (term := self.attempt(self._term)):
            sign, other = term
            worths = tuple(mine + sign * theirs for mine, theirs in zip(sort.worths, other.worths, strict=True))
            sort = _joined(sort, "plus" if sign > 0 else "minus", other, worths)
        return sort

    def _term(self) -> tuple[int, Sort] | None:
        sign = self.cursor.match({"+": 1, "plus": 1, "-": -1, "minus": -1}, translate=False)
        sort = self._sort() if sign and not self.at_number() else None
        return (sign, sort) if sign and sort else None

    def _count_tested(self) -> Condition | None:
        """Such as `heads is even`, `hit - block >= 2` or `hit > block`."""
        cursor, left = self.cursor, self._sum()
        if left is None or not cursor.look(_AFTER_A_COUNT, translate=False)[0] or self._at_times():
            return None
        if self.waiting and self.supply.number == 1 and self.supply.form != "symbols":
            advice = (
                "Wait for several, as in `coin until 3 heads`, or limit the tries, as in `coin is heads in 3 tries`."
            )
            raise cursor.error("They come one at a time, so there is no count to test.", advice=advice)
        self.place = None
        verb = self.take("is not", "isn't", "are not", "!=", "≠", "is", "are")
        test = self.attempt(lambda: self._against(left)) or Holding("count", self.numbers(left.many), (left,))
        return test if verb in (None, "is", "are") else Not(test)

    def _at_times(self) -> bool:
        """`heads at least 2 times` is about tries."""
        ahead = self.cursor.look(COMPARISONS, translate=False)[1]
        return self.cursor.peek(ahead).key in ("once", "twice") or self.cursor.peek(ahead + 1).key in ("times", "time")

    def _against(self, left: Sort) -> Condition | None:
        bounds = self.comparison()
        right = self._sum()
        return Holding("count", between(*bounds(self.offset())), (left, right)) if right else None

    def _more_than(self) -> Condition | None:
        """Such as `more heads than tails`."""
        word = self.take("more", "fewer", "less", "as many")
        left = self._sum() if word else None
        right = self._sum() if left and self.take("than", "as") else None
        if left is None or right is None:
            return None
        numbers = {"more": _SOME, "as many": _NONE}.get(word or "", between(-inf, -1))
        return Holding("count", numbers, (left, right))

    # What they hold

    def _held(self) -> Condition:
        readers = self._one_of_a_sort, self._so_many_held, self._some_of_a_sort, self._shape_held, self._all_or_none
        for read in (*readers, self._more_than):
            if had := self.attempt(read):
                return had
        raise self.unknown("")

    def _one_of_a_sort(self) -> Condition | None:
        sort = self._either(self._after_an_article(), articles=True)
        return Holding("count", _SOME, (sort,)) if sort else None

    def _some_of_a_sort(self) -> Condition | None:
        if self.cursor.peek().key in ("no", "all", "both") and (had := self.attempt(self._all_or_none)):
            return had
        sort = self._either(self._sort())
        return Holding("count", _SOME, (sort,)) if sort else None

    def _so_many_held(self) -> Condition | None:
        return self.attempt(lambda: self._so_many(self.count("how many"))) or self.attempt(self._within_a_span)

    def _within_a_span(self) -> Condition | None:
        """Such as `2 or 3 land`, `2-4 land` and `2+ land`."""
        cursor = self.cursor
        if not self.at_number() or cursor.peek(1).key not in ("or", "to", "-", "+", ","):
            return None
        if cursor.peek(1).key != "+" and not self.at_number(2):
            return None
        return self._so_many(self.numbers("how many"))

    def _so_many(self, numbers: Numbers | None) -> Condition | None:
        if numbers is None:
            return None
        if self.take("of a kind"):
            return Holding("alike", numbers)
        if not self._at_a_name():
            self.take("are", "is")
        if sort := self._either(self._sort()):
            return Holding("count", numbers, (sort,))
        self.take(*_NOUNS)
        if self.take("alike", "of a kind", "the same"):
            return Holding("alike", numbers)
        if self.take("pairs", "pair"):
            capped = numbers.spans[0][0] == numbers.spans[0][1] > 0  # as in poker, `exactly one pair` is no triple
            return both(Holding("pairs", numbers), Not(poker.TRIPLE)) if capped else _pairs(numbers)
        if self.take("different"):
            return Holding("kinds", numbers)
        if self.supply.cards and self.take("of a suit", "of one suit", "of the same suit"):
            return Holding("suited", numbers)
        return Holding("run", numbers) if self.supply.cards and self.take("in a row") else None

    def _shape_held(self) -> Condition | None:
        cursor, supply = self.cursor, self.supply
        self.take("a", "an", "at least a")
        if of := self.take("pair of", "double", "triple"):
            sort = self._sort()
            if sort:
                return Holding("count", between(3 if of == "triple" else 2, inf), (sort,))
            return {"double": poker.PAIR, "triple": poker.TRIPLE}.get(of)
        if same := self.attempt(self._the_same):
            return same
        if supply.cards:
            if self.take("royal flush"):
                return poker.royal_flush(supply)
            if self.take(*_ONE_SUIT):
                return Holding("suited", between(supply.number, inf))
            if self.take("run of", "straight of"):
                return Holding("run", self.count("run") or self.numbers("run"))
        return cursor.match({**poker.OF_ANY_THINGS, **(poker.OF_CARDS if supply.cards else {})}, translate=False)

    def _the_same(self) -> Condition | None:
        """Such as `the same suit`. Without a noun, cards are the same if they have one rank."""
        supply = self.supply
        if not self.take(*_SAME):
            return None
        if supply.cards and self.take("suit"):
            return Holding("suited", between(supply.number, inf))
        if self.take(*_COLOUR) and supply.cards:
            return Joined("or", tuple(Holding("all", _NONE, (supply.sorts[name],)) for name in ("red", "black")))
        self.take("rank" if supply.cards else "kind")
        return poker.ALIKE

    def _all_or_none(self) -> Condition | None:
        word = self.take("all", "both", "only", "no", "none", "neither")
        if word is None:
            return None
        if not self._at_a_name():
            self.take("are", "is")
        if sort := self._any_of() if word in ("none", "neither") else self._either(self._sort()):
            return Holding("all" if word in ("all", "both", "only") else "count", _NONE, (sort,))
        if word == "no" and (shape := self._shape_held()):
            return Not(shape)
        return None

    def unknown(self, message: str) -> WodmagicError:
        """It points at the first word that is not known, and says which names there are."""
        cursor, supply = self.cursor, self.supply
        one, many = supply.charted[0].as_one, supply.charted[0].many
        with cursor.lookahead():
            while not cursor.done and (
                self.take(*_ARTICLES, "all", "both", "only", "no") or cursor.match(COMPARISONS) or self._a_number()
            ):
                pass
            word, place = cursor.peek(), cursor.place()
        if word.kind != "word" or word.key in (*_QUESTION_WORDS, *PLACES, *_NOUNS, *supply.sorts):
            cause = message or "This cannot be read as a question about them."
            asks = [f"has {one}", f"has at least 2 {many}", f"first is {one}", f"has 3 {many} in a row"]
            return WodmagicError(cause, place=place, advice=f"Ask as in {either(asks[: 3 if supply.cards else 4])}.")
        names = "ranks such as `ace` or `7`, suits, `red`, `black` and `face card`"
        if not supply.cards:
            names = either([each.many for each in supply.charted[:12]], "and")
        cause = f"`{cursor.text[word.start : word.end]}` is not one of the names here."
        return WodmagicError(cause, place=place, meant=closest(word.key, supply.sorts), advice=f"They are {names}.")

    def _a_number(self) -> bool:
        return self.at_number() and bool(self.cursor.take())


def _pairs(numbers: Numbers) -> Condition:
    return poker.PAIR if numbers == _SOME else Holding("pairs", numbers)
