"""The chance of a condition on plain dice: by the grid, by counting, by the complement or by the binomial."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Sized
from fractions import Fraction
from itertools import combinations as subsets
from itertools import groupby

from ...core.blocks import Block, Curve, plural
from ...core.formula import Chain, Formula, Handful, Keep, handfuls, kept_places, spelled
from ...core.maths import LARGEST, Maths, NoShortWay, added, comb, multiplied, ratio, signed_sum, symbol, whole
from ...core.odds import amount
from ...core.working import Board, Cell, Chips, Look, Work
from ...engines.budget import Meter
from ...engines.totals import totals
from ...engines.working.counting import (
    Combination,
    Heap,
    K,
    N,
    P,
    Side,
    all_throws,
    binomial_bars,
    both_sides,
    by_ways,
    combinations,
    lit_bars,
    orders,
    runs,
    spanned,
    split_chance,
    splits,
    summed,
)
from .conditions import ALWAYS, Condition, Measure, Pattern, both, holds, tests_in
from .patterns import COUNTS, Watch
from .question import Question, Seen
from .question_words import in_words

_MOST_SIDES = 20  # of a die in the grid
_MOST_LISTED = 130
_KEPT = {True: ": only the higher die is kept", False: ": only the lower die is kept"}
_MOST_SHAPES = 30  # dice, for their patterns to be gone through


def side_of(formula: Formula, name: str = "") -> Side:
    """Some dice with so few throws that those of each total can be counted."""
    ways, out_of = totals(formula, Meter())
    if out_of > LARGEST:
        raise NoShortWay
    return Side(
        name or spelled(formula), sorted(ways), lambda values: ratio(sum(map(ways.__getitem__, values)), out_of)
    )


class DiceWays:
    """`name` is what the formulas call the condition."""

    def __init__(self, question: Question, condition: Condition, name: str, given: Condition = ALWAYS) -> None:
        if question.formula is None:
            raise NoShortWay
        self.question, self.condition, self.given, self.formula = question, condition, given, question.formula
        self.name, self.words = name, in_words(question, condition)
        self.tests = list(tests_in(condition, given))
        self.features = {test.feature if isinstance(test, Pattern) else "total" for test in self.tests}
        patterns = [test for test in self.tests if isinstance(test, Pattern)]
        self.dice = handfuls(self.formula)
        self.number = sum(dice.number for dice in self.dice)
        if not self.number or max(len(dice.faces) for dice in self.dice) > LARGEST:
            raise NoShortWay
        self.watch = Watch(self.formula, patterns, "total" in self.features)
        self.sides = [dice.faces for dice in self.dice for _ in range(dice.number)]

    def seen(self, faces: Sequence[int]) -> Seen:
        return self.question.seen_in(self.watch, self.watch.survey.summary(faces))

    def fits(self, faces: Sequence[int], condition: Condition | None = None) -> bool:
        seen = self.seen(faces)
        return holds(condition or self.condition, lambda test: self.question.passes(seen, test))

    def total_fits(self, total: int) -> bool:
        throw = self.question.rule.start()
        seen = Seen(throw.then(*throw.args, total))
        return holds(self.condition, lambda test: self.question.passes(seen, test))

    def chance(self, work: Work) -> Maths:
        ways = self.by_kinds, self.by_extreme, self.all_different, self.by_shapes, self.by_runs, self.by_listing
        harder = [self.by_sums] if self.number > 3 else []  # for three dice a list is easier to follow
        return work.first_of(self.by_grid, lambda work: work.shortest(*ways, *harder, self.by_halves), self.by_sums)

    def _like_dice(self, *features: str) -> Sequence[int]:
        """The faces of its dice, if they are all of one sort and nothing is asked but these features."""
        if len(set(self.sides)) > 1 or not self.features <= set(features):
            raise NoShortWay
        return self.sides[0]

    def _concluded(
        self,
        work: Work,
        chance: Maths,
        says: str,
        opposite: bool,
        formula: Maths | None = None,
        picture: Sequence[Block] = (),
    ) -> Maths:
        """`chance` may be that of the `opposite`."""
        if not opposite:
            return work.step(
                f"{says} That is the chance that {self.words}.", f"P({self.name})", chance, formula, picture
            )
        other = work.step(says, f"P(not {self.name})", chance, formula, picture)
        return work.step(f"In every other case {self.words}, so take that from 1.", f"P({self.name})", 1 - other)

    # One die or two

    def by_grid(self, work: Work) -> Maths:
        places = list(self.watch.survey.apart if self.features == {"die"} else range(self.number))
        if len(places) > 2 or (len(places) == 2 and max(len(self.sides[at]) for at in places) > _MOST_SIDES):
            raise NoShortWay
        down, across = ([0] if len(places) == 1 else self.sides[places[0]]), self.sides[places[-1]]
        cells = [[self._cell({places[0]: row} | {places[-1]: column}) for column in across] for row in down]
        lit = [sum(cell.look == "lit" for cell in row) for row in cells]
        left = [sum(cell.look != "out" for cell in row) for row in cells]
        picture: list[Block] = [Chips(cells[0])] if len(across) <= 100 else []
        says = (
            "Only one die matters. " * (len(places) < self.number)
            + f"Each of its {len(across)} faces is as likely as any other."
        )
        says, noun = says.replace("Each of its", "Each of the die's") if self.number == 1 else says, "faces"
        if len(places) == 2:
            rows = [[Cell(str(face), "head"), *row] for face, row in zip(down, cells, strict=True)]
            title = "The first die down, the second across" + (
                ", and the total in each cell" if self.watch.adding else ""
            )
            if self.watch.adding and self.formula != Handful(2, across):
                title += f", as {spelled(self.formula)} gives it" + "".join(
                    _KEPT[each.highest != each.drop] for each in self.dice[0].modifiers[:1] if isinstance(each, Keep)
                )
            picture = [Board([[Cell("", "head"), *(Cell(str(face), "head") for face in across)], *rows], title)]
            says = "Any face of one die can come with any face of the other, and all these throws are equally likely."
            noun = "throws"
        if self.number == 1 and self.watch.adding and self.formula != self.dice[0]:
            fitting = [face for face in across if self.fits([face])]
            says += (
                f" With the rest of {spelled(self.formula)}, the die itself must show "
                f"{spanned(fitting) or 'more than it can'}."
            )
        whole_name, out_of = noun, whole(len(down)) * len(across)
        if self.given != ALWAYS:
            says += f" Only those count in which {in_words(self.question, self.given)}. The others are greyed out."
            whole_name, out_of = f"{noun} left", added(left)
        out_of = work.step(says, whole_name, out_of, None, picture, is_chance=False)
        by_row = ", row by row" * (sum(map(bool, lit)) > 1)
        says = f"The lit {noun} are those in which {self.words}. Count them{by_row}."
        count = work.step(says, f"lit {noun}", added(lit), is_chance=False)
        return work.step(f"The chance is the lit share of the {whole_name}.", f"P({self.name})", count / out_of)

    def _cell(self, shown: dict[int, int]) -> Cell:
        faces = [shown.get(place, sides[0]) for place, sides in enumerate(self.sides)]
        look: Look = "out" if not self.fits(faces, self.given) else "lit" if self.fits(faces) else ""
        if len(shown) == 2 and self.watch.adding:
            return Cell(str(self.watch.total(self.watch.survey.summary(faces))), look)
        return Cell("·".join(map(str, shown.values())) if len(shown) == 1 or len(self.sides[0]) < 11 else "", look)

    # The binomial

    def _kinds(self) -> list[list[int]]:
        """The faces that the condition does not tell apart."""
        faces = self._like_dice("total", "highest", "lowest", *COUNTS)
        in_order = bool(self.features & {"highest", "lowest"}) or any(dice.modifiers for dice in self.dice)
        if "total" in self.features and len(self.dice) > 1:
            raise NoShortWay
        if in_order:
            return [list(run) for _, run in groupby(faces, self.watch.reading)]
        return list(
            map(list, Heap.of(0, faces, (lambda face: face % 2) if self._by_parity() else self.watch.reading).kinds)
        )

    def _by_parity(self) -> bool:
        parity = all(isinstance(test, Measure) and test.numbers.kind in ("even", "odd") for test in self.tests)
        return parity and self.formula == Handful(self.number, self.sides[0])

    def by_kinds(self, work: Work) -> Maths:
        kinds, number = sorted(self._kinds(), key=len), self.number
        if len(kinds) > 4:
            raise NoShortWay
        cases: dict[bool, list[tuple[int, ...]]] = {True: [], False: []}
        for counts in splits(number, len(kinds)):
            cases[self.fits([kind[0] for kind, count in zip(kinds, counts, strict=True) for _ in range(count)])].append(
                counts
            )
        opposite = _shorter_by_opposite(cases)
        listed, chances = cases[not opposite], list[Maths]()
        for kind, letter in zip(kinds, "pqrs", strict=False):
            chance = ratio(len(kind), len(self.sides[0]))
            if len(kinds) == 2 and chances:
                chances.append(work.step("It misses with all the rest of its chance.", "q", 1 - chances[0]))
            else:
                picture = [Chips([Cell(str(face), "lit" if face in kind else "") for face in self.sides[0]])]
                says = f"One die shows {spanned(kind)} on {len(kind)} of its {len(self.sides[0])} faces."
                chances.append(work.step(says, letter, chance, None, picture if len(self.sides[0]) <= 20 else ()))
        chance = summed([split_chance(counts, chances) for counts in listed])
        says = "It is shorter to work out the opposite. " * opposite
        if self._by_parity():
            says = f"The total is odd exactly when an odd number of the dice are odd. {says}"
        if len(kinds) != 2:
            says += (
                "Each term is one way to share the dice among these kinds of face, times the orders that it can "
                "come in."
            )
            return self._concluded(work, chance, says, opposite)
        hits, face = [counts[0] for counts in listed], spanned(kinds[0])
        wanted = {counts[0] for counts in cases[True]}
        picture = binomial_bars(number, chances[0], wanted.__contains__, f"dice that show {face}")
        formula: Maths | None = comb(N, K) * P**K * symbol("q") ** (N - K)
        if hits in ([0], [number]):
            says += (
                f"{'No die shows' if hits == [0] else 'Every die shows'} {face}: "
                f"the {number} dice are independent, so their chances multiply."
            )
            formula = (P if hits[0] else symbol("q")) ** N
        elif hits:
            says += (
                f"For exactly k of the n = {number} dice to show {face}, choose which k they are: "
                "C(n, k) counts those choices. "
            )
            if hits[1:]:
                says, formula = f"{says}Add up a term for each of k = {spanned(hits)}.", None
            else:
                says += f"Here k = {hits[0]}, which gives {math.comb(number, hits[0]):,} choices."
        else:
            says, formula = f"No number of dice that show {face} {'fails' if opposite else 'will do'}.", None
        return self._concluded(work, chance, says, opposite, formula, picture)

    def by_extreme(self, work: Work) -> Maths:
        """The highest is at most a face when every die is."""
        highest = self.features == {"highest"} or self.features == {"total"} and _keeps_one(self.formula, True)
        if self.features == {"total"} and not (highest or _keeps_one(self.formula, False)):
            raise NoShortWay
        faces = self._like_dice("total" if self.features == {"total"} else "highest" if highest else "lowest")
        order = sorted(set(faces), reverse=not highest)
        which, bound = ("highest", "at most") if highest else ("lowest", "at least")

        def within(place: int) -> Maths:
            sides = sum(face in order[: place + 1] for face in faces)
            if sides in (0, len(faces)):
                return whole(int(sides > 0))
            says = (
                f"The {which} die is {bound} {order[place]} when every die is. "
                f"One die is, on {sides} of its {len(faces)} faces."
            )
            return work.step(says, f"P(all {bound} {order[place]})", ratio(sides, len(faces)) ** self.number, P**N)

        wanted = [place for place, face in enumerate(order) if self.fits([face] * self.number)]
        chance = added(within(run[-1]) - within(run[0] - 1) for run in runs(wanted))
        share = [
            Fraction(sum(face in order[:place] for face in faces), len(faces)) ** self.number
            for place in range(len(order) + 1)
        ]
        each = sorted((face, Maths(number=share[at + 1] - share[at])) for at, face in enumerate(order))
        picture = lit_bars(each, lambda face: order.index(face) in wanted, f"the {which} die")
        says = "Of the throws that stay within the bound, take away those that fall short of it."
        return self._concluded(work, chance, says, False, None, picture)

    # Patterns

    def _ordinary(self, *features: str) -> int:
        faces = self._like_dice(*features)
        if not isinstance(faces, range):
            raise NoShortWay
        return len(faces)

    def all_different(self, work: Work) -> Maths:
        sides, number = self._ordinary("alike"), self.number
        if not 1 < number <= min(sides, 100):
            raise NoShortWay
        faces = list(self.sides[0][:number])
        different, *others = (self.fits([faces[0]] * alike + faces[alike:]) for alike in range(1, number + 1))
        if different in others:
            raise NoShortWay
        says = "For all to differ, the second die must differ from the first, the third from both of those, and so on."
        shares = [Fraction(math.perm(sides, dice), sides**dice) for dice in range(1, number + 1)]
        curve = Curve(range(1, number + 1), [("", list(map(amount, shares)))], "dice", "Chance that all differ")
        chance = multiplied(ratio(sides - taken, sides) for taken in range(1, number))
        return self._concluded(
            work,
            chance,
            "It is shorter to work out the opposite. " * (not different) + says,
            not different,
            None,
            [curve],
        )

    def _counted(self, work: Work, counts: list[Maths], opposite: bool) -> Maths:
        out_of = all_throws(Heap.of(dice.number, dice.faces) for dice in self.dice)
        says = (
            f"{'Add these up, and divide' if counts[1:] else 'Divide'} by the number of all throws, which are equally "
            "likely."
        )
        if not counts:
            says = f"No throw {'fails' if opposite else 'fits'}."
        return self._concluded(work, added(counts) / out_of, says, opposite)

    def _opening(self, opposite: bool) -> str:
        return f"It is shorter to count the throws in which it is not so that {self.words}. " if opposite else ""

    def by_shapes(self, work: Work) -> Maths:
        """As in poker: choose the faces, and then the dice that show each."""
        sides, faces = self._ordinary("alike", "pairs", "kinds"), self.sides[0]
        if self.number > _MOST_SHAPES:
            raise NoShortWay
        cases: dict[bool, list[tuple[int, ...]]] = {True: [], False: []}
        for shape in _partitions(self.number, self.number, sides):
            cases[self.fits([face for face, count in zip(faces, shape, strict=False) for _ in range(count)])].append(
                shape
            )
        opposite, counts = _shorter_by_opposite(cases), list[Maths]()
        for shape in cases[not opposite]:
            sizes = list(Counter(shape).values())
            choices = multiplied(comb(sides - sum(sizes[:at]), size) for at, size in enumerate(sizes))
            letters = [chr(ord("a") + at % 26) for at, count in enumerate(shape) for _ in range(count)]
            picture = [Chips([Cell(letter, "lit" if letters.count(letter) > 1 else "") for letter in letters])]
            says = self._opening(opposite and not counts) + (
                "Count the throws of this shape: choose the faces that the letters stand for, and then which "
                "dice show each."
            )
            formula = symbol("choices of faces") * symbol("orders")
            counts.append(work.step(says, "".join(letters), choices * orders(shape), formula, picture, is_chance=False))
        return self._counted(work, counts, opposite)

    def by_runs(self, work: Work) -> Maths:
        """Only which faces show matters, and not how often."""
        sides, faces, number = self._ordinary("run", "kinds", "highest", "lowest"), self.sides[0], self.number
        if sides > 12:
            raise NoShortWay
        cases: dict[bool, list[tuple[int, ...]]] = {True: [], False: []}
        for shown in (each for size in range(1, number + 1) for each in subsets(faces, size)):
            cases[self.fits([*shown, *[shown[0]] * (number - len(shown))])].append(shown)
        opposite, counts = _shorter_by_opposite(cases), list[Maths]()
        if len(cases[not opposite]) > _MOST_LISTED:
            raise NoShortWay
        for size, group in groupby(cases[not opposite], len):
            sets = [Cell("·".join(map(str, shown)), "" if opposite else "lit") for shown in group]
            each = signed_sum(((-1) ** gone, comb(size, gone) * whole(size - gone) ** number) for gone in range(size))
            says = self._opening(opposite and not counts) + (
                f"Exactly {plural(size, 'face')} may show, in {plural(len(sets), 'way')}. For each, count the throws "
                "that keep to those faces, less those that miss one, plus those that were taken away twice, and so on."
            )
            counts.append(work.step(says, f"with {plural(size, 'face')}", len(sets) * each, None, [Chips(sets)], False))
        return self._counted(work, counts, opposite)

    # Totals

    def by_sums(self, work: Work) -> Maths:
        """Stars and bars, less the sums in which a die would pass its top face."""
        sides, number, (dice, *others) = self._ordinary("total"), self.number, self.dice
        if others or dice != Handful(number, dice.faces) or number * sides > LARGEST:
            raise NoShortWay
        lowest, top = dice.faces[0] * number, number * (sides - 1)
        wanted = [extra for extra in range(top + 1) if self.fits(_adding_up(dice, extra))]
        opposite = bool(wanted) and wanted[-1] == top
        listed = [extra for extra in range(top + 1) if (extra in wanted) != opposite]

        def ways(extra: int, exactly: bool) -> Maths:
            if extra < 0:
                return whole(0)
            bars, mirrored = number - exactly, min(extra, top - extra) if exactly else extra
            terms = (
                ((-1) ** over, comb(number, over) * comb(mirrored - over * sides + bars, bars))
                for over in range(mirrored // sides + 1)
            )
            what = f"{'exactly' if exactly else 'at most'} {lowest + extra}"
            says = f"Count the throws whose dice add up to {what}. "
            if mirrored != extra:
                says += f"By symmetry there are as many as for {lowest + mirrored}. "
            says += f"Start each die at {dice.faces[0]}, and share {'' if exactly else 'up to '}{mirrored} more pips "
            says += f"among them, by placing {bars} dividers in a row of pips."
            if mirrored >= sides:
                says += " Take away the shares that give one die too many, put back those counted twice, and so on."
            return work.step(says, f"ways({what})", signed_sum(terms), is_chance=False)

        counts = [
            ways(run[0], True) if len(run) == 1 else ways(run[-1], False) - ways(run[0] - 1, False)
            for run in runs(listed)
        ]
        chance = self._counted(work, counts, opposite)
        sums, out_of = totals(dice, Meter())
        shares = [(total, Maths(number=Fraction(sums[total], out_of))) for total in sorted(sums)]
        work.conclude(*lit_bars(shares, lambda total: total - lowest in wanted, "the sum of the dice"))
        return chance

    def by_halves(self, work: Work) -> Maths:
        """Unlike dice added up: the grid of the last of them against the rest."""
        chain = self.formula
        if (
            self.features != {"total"}
            or not isinstance(chain, Chain)
            or chain.signs[0] not in "+-"
            or len(self.dice) < 2
        ):
            raise NoShortWay
        last = max(at for at, (_, part) in enumerate([("+", chain.first), *chain.rest]) if handfuls(part))
        if not last:
            raise NoShortWay
        sign, part = chain.rest[last - 1]
        others = chain.rest[: last - 1] + chain.rest[last:]
        rest = side_of(Chain(chain.first, others) if others else chain.first)

        def lit(mine: int, theirs: int) -> bool:
            return self.total_fits(mine + theirs if sign == "+" else mine - theirs)

        return both_sides(work, rest, side_of(part), lit, f"P({self.name})", f"that {self.words}")

    # Anything else

    def _listed(self) -> tuple[list[Heap], list[int]]:
        """The heaps, and the place in the throw of each of their dice."""
        apart, heaps, places, first = self.watch.survey.apart, list[Heap](), list[int](), 0
        for dice in self.dice:
            own = range(first, first + dice.number)
            first += dice.number
            for group in [*([at] for at in own if at in apart), [at for at in own if at not in apart]]:
                heaps += [Heap.of(len(group), dice.faces)] if group else []
                places += group
        return heaps, places

    def _cases(self, condition: Condition) -> dict[bool, list[Combination]]:
        heaps, places = self._listed()
        cases: dict[bool, list[Combination]] = {True: [], False: []}
        for each in combinations(heaps):
            cases[self.fits([face for _, face in sorted(zip(places, each.faces(), strict=True))], condition)].append(
                each
            )
        return cases

    def by_listing(self, work: Work) -> Maths:
        """As Galileo did: list the combinations, and count each as often as it can be thrown."""
        cases = self._cases(self.condition)
        opposite, counts = _shorter_by_opposite(cases), list[Maths]()
        if len(cases[not opposite]) > _MOST_LISTED:
            raise NoShortWay
        for ways, group in by_ways(cases[not opposite]).items():
            says = "" if counts else self._opening(opposite) or f"List the combinations in which {self.words}. "
            says += (
                f"{'Each of these' if group[1:] else 'This one'} can be thrown in "
                f"{plural(int(ways.value), 'way')}{', as the dice can swap places' * (ways.value > 1 and not counts)}."
            )
            picture = [Chips([Cell(str(each), "" if opposite else "lit") for each in group])]
            formula = symbol("combinations") * symbol("ways each")
            product = Maths("*", (whole(len(group)), ways))
            counts.append(
                work.step(
                    says, f"ways({group[0]}{', …' * bool(group[1:])})", product, formula, picture, is_chance=False
                )
            )
        return self._counted(work, counts, opposite)

    def unordered(self) -> Fraction:
        """The chance if every combination were as likely as any other."""
        if len(self.dice) > 1 or self.watch.survey.apart:
            raise NoShortWay
        return Fraction(len(self._cases(both(self.condition, self.given))[True]), len(self._cases(self.given)[True]))


def _keeps_one(formula: Formula, highest: bool) -> bool:
    (dice, *others) = handfuls(formula)
    kept = kept_places(dice.modifiers, dice.number)  # type: ignore[arg-type]
    return not others and list(kept) == [dice.number - 1 if highest else 0]


def _partitions(number: int, largest: int, parts: int) -> Iterator[tuple[int, ...]]:
    if not number:
        yield ()
    for first in range(min(number, largest), 0, -1) if parts else ():
        yield from ((first, *rest) for rest in _partitions(number - first, first, parts - 1))


def _shorter_by_opposite(cases: Mapping[bool, Sized]) -> bool:
    """Taking it from 1 is a step too."""
    return len(cases[False]) + 1 < len(cases[True])


def _adding_up(dice: Handful, extra: int) -> list[int]:
    """A throw with so many pips more than the lowest."""
    each, rest = divmod(extra, dice.number)
    return [dice.faces[each + (place < rest)] for place in range(dice.number)]
