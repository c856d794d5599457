"""The few neutral shapes in which every result describes itself. `render` turns them into text or HTML."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, ClassVar, Literal, NamedTuple, SupportsIndex, cast

from ..errors import Spot, Unused, WodmagicError
from ..rules.dice import Die
from .clicks import Click

Tone = Literal["great", "good", "mixed", "plain", "poor", "bad", "awful"]
Mark = Literal["", "miss", "success", "pair", "one"]
Block = Any
HAIR = 10**7  # so many of them make the last place that a figure is shown to


class Title(NamedTuple):
    text: str
    note: str = ""
    game: str = ""  # whose rules gave what follows


class Headline(NamedTuple):
    text: str
    tone: Tone = "plain"
    note: str = ""


class Line(NamedTuple):
    text: str
    style: Literal["", "quiet", "code", "lead"] = ""
    note: str = ""  # small print after it
    on_a_plot: str = ""  # what of it even a plot must say


class Marked(NamedTuple):
    """A line as typed, with the place of a mistake."""

    before: str
    word: str
    after: str


class Mistake(NamedTuple):
    """A refusal: Lines, and Marked places."""

    blocks: Sequence[Block]


class Face(NamedTuple):
    """A die with what it means. On a live card it is a button that sends `action`."""

    die: Die
    mark: Mark = ""
    place: int = -1  # in the roll's dice
    action: Click | None = None
    picked: bool = False


class DiceRow(NamedTuple):
    faces: Sequence[Face]
    label: str = ""
    note: str = ""
    meters: Sequence[Block] = ()


class Boxes(NamedTuple):
    label: str
    boxes: int
    superficial: int
    aggravated: int


class Wounds(NamedTuple):
    name: str
    number: int
    sign: str
    tone: Tone


class Levels(NamedTuple):
    """Boxes that hold wounds of any kinds, the worst first."""

    label: str
    of: int
    wounds: Sequence[Wounds]


class Scale(NamedTuple):
    """Boxes that fill from the left, and are crossed out from the right."""

    label: str
    filled: int
    of: int
    crossed_label: str
    crossed: int


class Pips(NamedTuple):
    label: str
    filled: int
    of: int
    tone: Tone = "bad"


class Gauge(NamedTuple):
    label: str
    value: int
    of: int
    tone: Tone = "good"


class Nature(str):
    """Among a tracker's status, what the character is, which no event changes."""


class Tracker(NamedTuple):
    name: str
    meters: Sequence[Block]
    side: str = ""  # PC or NPC
    status: Sequence[str] = ()  # a few words beside the name, each shown as a chip
    current: bool = False
    out: bool = False
    dead: bool = False
    action: Click | None = None  # on a live page its name is a button that sends this
    picked: bool = False
    badge: str = ""  # a figure before the name, such as its initiative
    buttons: Mapping[str, Sequence[Button | None]] = {}  # by a meter's label: one for each box, then any beside them
    lineage: str = ""  # what it belongs to, shown after the name


class Roster(NamedTuple):
    """Trackers whose meters line up from one to the next."""

    trackers: Sequence[Tracker]


class Amount(NamedTuple):
    """A chance: exact, or sampled with the bounds of its 95% interval."""

    value: Fraction | float
    interval: tuple[float, float] | None = None


class Bar(NamedTuple):
    label: str
    amounts: Sequence[Amount | None]  # one for each series; None where the series has no such outcome
    tone: Tone = "plain"
    total: bool = False
    sampled: Amount | None = None
    line: int | None = None  # of a curve beside it, whose colour it takes
    start: int = 0  # of the numbers that a histogram's column is for


class Bars(NamedTuple):
    bars: Sequence[Bar]
    series: Sequence[str] = ()
    title: str = ""


class Histogram(NamedTuple):
    bars: Sequence[Bar]
    series: Sequence[str] = ()
    title: str = ""
    spreads: Sequence[Any] = ()  # the distribution of each series, so that it can be put in other bins


class Curve(NamedTuple):
    xs: Sequence[Any]
    series: Sequence[tuple[str, Sequence[Amount | None]]]
    x_name: str
    title: str = ""
    chances: bool = True  # false for means
    mark: int | None = None  # the place among the xs where a slider stands, or that first reaches the aim
    aim: Fraction | None = None  # a level that is drawn across it
    actions: Sequence[Click] = ()  # what a live page sends for a click on each x
    spreads: Sequence[Any] = ()  # the distribution of each series, where it shows the chance of at least each x


class Stack(NamedTuple):
    """For each x, how the whole is shared between the layers."""

    xs: Sequence[Any]
    layers: Sequence[tuple[str, Tone, Sequence[Amount]]]
    x_name: str
    title: str = ""


class Grid(NamedTuple):
    """A heat map. `lit` is the row and the column in use."""

    rows: Sequence[Any]
    columns: Sequence[Any]
    cells: Sequence[Sequence[Amount | None]]
    row_name: str
    column_name: str
    title: str = ""
    chances: bool = True
    lit: tuple[int, int] | None = None


class Listing(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Button(NamedTuple):
    label: str
    action: Click
    enabled: bool = True
    pressed: bool | None = None
    main: bool = False
    note: str = ""  # small print after the label, such as a cost
    switch: bool = False  # drawn as on or off, by `pressed`
    said: str = ""  # to a screen reader, where another button has the same label


class Entry(NamedTuple):
    """A box to type in. Its text is sent with every click, and Enter presses the first button beside it."""

    name: str
    hint: str
    label: str = ""  # for a screen reader, of a box that stands in no labelled row
    action: Click | None = None  # what Enter sends, where it has no button beside it


class Peacetime(str):
    """The label of a row of buttons that a fight seldom needs."""


class Buttons(NamedTuple):
    buttons: Sequence[Button]
    label: str = ""
    entries: Sequence[Entry] = ()


class Copy(NamedTuple):
    """Text to take away, with a button that copies it where the page is live."""

    text: str


class Download(NamedTuple):
    """A link that saves this text as a file on the reader's own computer."""

    name: str
    text: str


class Section(NamedTuple):
    blocks: Sequence[Block]
    title: str = ""
    folded: bool = False
    action: Click | None = None  # what a live page sends when it is unfolded, to have it worked out
    note: str = ""  # small print after the title of a folded one


class Tray(NamedTuple):
    """Controls that belong together. Only a live page shows them."""

    blocks: Sequence[Block]


class Area(NamedTuple):
    """A part of a live screen, which the stylesheet places by its names."""

    blocks: Sequence[Block]
    names: str
    label: str = ""  # for a screen reader


class Happening(NamedTuple):
    """One line of a move, which unfolds to its dice."""

    text: str
    blocks: Sequence[Block] = ()
    key: str = ""  # a live page keeps it unfolded for as long as this is the same
    hurts: bool = False
    sign: str = ""  # at the end of the line


class Seat(NamedTuple):
    """A character's row on a scene's live screen, with any tools open below it."""

    tracker: Tracker
    initiative: Entry | None = None
    tools: Sequence[Block] = ()
    asked: bool = False  # whether the question that waits is for this character
    shrunk: bool = False  # to its name, since it takes no part
    spare: Sequence[str] = ()  # the labels of the meters that are out of sight, for want of room


class Beside(NamedTuple):
    sections: Sequence[Section]


class Painters(NamedTuple):
    text: Callable[[Any], str]
    html: Callable[[Any], str]
    plot: Callable[[Any, Any], Any]
    unpickled: Callable[..., Any]  # calls its first argument with the rest


class Showable:
    """A result that prints and displays itself, with the painters that `api` hands it."""

    painters: ClassVar[Painters]

    def __repr__(self) -> str:
        return self.painters.text(self)

    def _repr_html_(self) -> str:
        return self.painters.html(self)

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        """The pickle names a function of `api`, so that a new process loads the painters and the games first."""
        make, arguments, *rest = cast("tuple[Any, ...]", super().__reduce_ex__(protocol))
        return self.painters.unpickled, (make, *arguments), *rest


class Plottable(Showable):
    def plot(self, ax: Any = None) -> Any:
        """Draw its chart with matplotlib, titled and labelled, and return the axes. It needs the `plot` extra.

        Args:
            ax: The matplotlib axes to draw on. Without them, a new figure is made.

        Example:
            >>> from wodmagic import odds
            >>> axes = odds("2d6").plot()
            >>> axes.figure.savefig("two dice.png")
            >>> axes.get_title()
            '2d6'
        """
        return self.painters.plot(self, ax)


def flat(blocks: Iterable[Block]) -> Iterator[Block]:
    """With what sections hold in place of them."""
    for block in blocks:
        if isinstance(block, Section | Beside):
            yield from flat(block[0])
        else:
            yield block


def keyed_to(block: Block, lines: Sequence[str]) -> Block:
    """Bars that are named as these lines of a curve take their colours. Any other block stays as it is."""
    if isinstance(block, Section):
        return block._replace(blocks=[keyed_to(each, lines) for each in block.blocks])
    if not (isinstance(block, Bars) and lines[1:] and all(bar.label in lines for bar in block.bars)):
        return block
    return block._replace(bars=[bar._replace(line=lines.index(bar.label)) for bar in block.bars])


def boxes_of(meter: Boxes | Levels | Scale | Pips | Gauge) -> int:
    if isinstance(meter, Gauge):
        return 0
    return meter.boxes if isinstance(meter, Boxes) else meter.of


def with_faces(picture: Sequence[Block], change: Callable[[Face], Face]) -> list[Block]:
    return [row._replace(faces=list(map(change, row.faces))) if isinstance(row, DiceRow) else row for row in picture]


def not_counted(unused: Sequence[Unused]) -> list[Block]:
    """Those that have the same mend share a line."""
    by_mend: dict[str, list[str]] = {}
    for text, mend in dict.fromkeys((each.text, each.mend) for each in unused):
        by_mend.setdefault(mend, []).append(text.replace("`", "'"))
    lines: list[Block] = []
    for mend, texts in by_mend.items():
        listed = f"Not counted: {'; '.join(texts)}"
        lines.append(Line(f"{listed}. {mend}".strip(), "quiet", on_a_plot=listed))
    return lines


class Caveat(str):
    """A hint without which a figure would mislead."""


def hint_lines(hints: Iterable[str]) -> list[Block]:
    return [Line(hint, "quiet", on_a_plot=hint if isinstance(hint, Caveat) else "") for hint in hints]


def mistake(error: WodmagicError | str) -> Mistake:
    """An error with its places marked, or a warning that is only words."""
    if isinstance(error, str):
        return Mistake([Line(line) for line in error.split("\n")])
    return Mistake([_marked(part) if isinstance(part, Spot) else Line(part) for part in error.parts()])


def _marked(place: Spot) -> Marked:
    """A fault at the end of the line is marked as one space."""
    before, fault, after = place.shown()
    if fault:
        return Marked(before, fault, after)
    return Marked(before, after[:1] or " ", after[1:])


def plural(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def successes(number: int) -> str:
    return plural(number, "success", "successes")


def worded(outcome: object) -> str:
    """`messy_critical` as `messy critical`."""
    return str(outcome).replace("_", " ")


def _exactly(number: Fraction | float) -> Fraction:
    """A float is taken as the decimal that it prints as."""
    return number if isinstance(number, Fraction) else Fraction(repr(float(number)))


def rounded(number: Fraction | float, places: int = 2) -> str:
    """A half rounds up in size, as it does at school. Python's own formats would make 6.25 into 6.2.

    So does what is a hair short of a half, since that is what a half comes to once an endless tail is cut off.
    """
    top, bottom = _exactly(number).as_integer_ratio()
    units = (2 * abs(top) * 10**places + bottom + bottom // HAIR) // (2 * bottom)
    whole, part = divmod(units, 10**places)
    sign = "-" if top < 0 and units else ""
    return f"{sign}{whole:,}.{part:0{places}}" if places else f"{sign}{whole:,}"


def in_percent(chance: Fraction | float, places: int) -> str:
    return f"{rounded(100 * _exactly(chance), places)}%"


def percent(chance: Fraction | float) -> str:
    """Never rounds a possibility to 0% or a risk to 100%."""
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    share = float(chance) * 100
    if share < 0.01 or share > 99.99:
        return "<0.01%" if share < 1 else ">99.99%"
    return in_percent(chance, 1 if 0.1 <= share <= 99.9 else 2)


def with_margin(chance: Amount) -> str:
    """A sampled chance has the wider half of its interval after it, in points."""
    if chance.interval is None:
        return percent(chance.value)
    low, high = chance.interval
    return f"{percent(chance.value)} ±{max(high - chance.value, chance.value - low, 0.001) * 100:.1f}"
