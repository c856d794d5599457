"""A classic fight in sentences, a character's trackers and buttons, and what a forecast compares."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from operator import methodcaller

from wodmagic.core.characters.advice import Comparison, Variant
from wodmagic.core.characters.controls import Control, TypedRoll, getting_up
from wodmagic.core.characters.game import Adviser, Member, Narrator
from wodmagic.core.errors import in_words
from wodmagic.core.rules.rule import Rule
from wodmagic.core.telling.blocks import (
    Block,
    DiceRow,
    Face,
    Gauge,
    Levels,
    Nature,
    Pips,
    Tone,
    Wounds,
    plural,
    successes,
)
from wodmagic.fights.fight import FightRule, Routine
from wodmagic.fights.played import Report, Told

from ..fight import Mended, Struck
from ..rules.dice import SOAK_DIFFICULTY, Classic, ClassicContest, Net
from ..rules.diceless import Diceless
from ..rules.diceless_table import covers
from ..rules.state import AGGRAVATED_BLOOD, KINDS, MOST_HUMANITY, NAMED_LEVELS, Kindred, Points
from .rolls import ClassicTelling, summed
from .whole_sheet import whole_sheet

_FATES = {"torpor": "in torpor", "destroyed": "destroyed", "dead": "dead"}
_MOST_PIPS, _MOST_POOLS = 15, 6
_USUAL = {
    "dexterity": "athletics brawl drive firearms larceny melee stealth",
    "charisma": "etiquette expression leadership performance",
    "manipulation": "intimidation subterfuge",
    "perception": "alertness awareness empathy investigation",
    "intelligence": "academics computer finance law medicine occult politics science technology",
    "wits": "streetwise survival",
}


def condition(state: Kindred) -> str:
    if not state.standing:
        return _FATES.get(state.fate, "out")
    return f"−{plural(state.penalty, 'die', 'dice')}" if state.penalty else ""


def _raised(levels: int, state: Kindred) -> Kindred:
    return state.raised(levels)


def _worsened(kind: str, state: Kindred) -> Kindred:
    """The next kind in place of this one, and nothing in place of aggravated."""
    cleared = state.healed(1, kind)
    if kind == KINDS[-1] or cleared == state:
        return cleared
    return cleared.hurt(1, KINDS[KINDS.index(kind) + 1])


def _box(state: Kindred, box: int, label: str, change: Callable[[Kindred], Kindred], said: str) -> Control:
    level = state.build.level(box + 1)
    if NAMED_LEVELS[level] and box + 1 < state.build.levels:
        level += f" −{NAMED_LEVELS[level]}"
    return Control(f"health {box + 1}", label, change, said, meter="Health", box=box, note=f"{level}, {label}")


def _health_boxes(state: Kindred) -> Iterator[Control]:
    """A marked level gets worse, and an empty one is marked with those before it."""
    kinds = [kind for kind in reversed(KINDS) for _ in range(getattr(state, kind))]
    for box, kind in enumerate(kinds):
        label, said = "clear aggravated", "clears an aggravated level"
        if kind != "aggravated":
            worse = KINDS[KINDS.index(kind) + 1]
            label, said = f"make {worse}", f"has a {kind} level turn {worse}"
        yield _box(state, box, label, partial(_worsened, kind), said)
    for number, box in enumerate(range(state.marked, state.build.levels), 1):
        label, said = "mark bashing", "marks a bashing level"
        if number > 1:
            label, said = f"mark {number} bashing", f"marks {number} bashing levels"
        yield _box(state, box, label, methodcaller("hurt", number, "bashing"), said)


def _points_button(name: str, label: str, change: int, box: int | None = None) -> Control:
    less = "loses" if name == "humanity" else "spends"
    said = f"{'regains' if change > 0 else less} {abs(change)} {name}"
    key = f"{name} {change if box is None else box + 1}"
    return Control(key, label, methodcaller("moved", name, change), said, meter=name.title(), box=box)


def _points(name: str, now: int, most: int) -> Iterator[Control]:
    """A click on a dot sets the points to it. The last full dot empties."""
    if most > _MOST_PIPS:
        yield _points_button(name, "−", -1)
        yield _points_button(name, "+", 1)
        return
    for dot in range(1, most + 1):
        value = dot - 1 if dot == now else dot
        yield _points_button(name, f"set to {value}", value - now, dot - 1)


def _points_meter(label: str, points: Points, tone: Tone) -> Block:
    if points.most > _MOST_PIPS:
        return Gauge(label, *points, tone)
    return Pips(label, *points, tone)


def _pool_buttons(member: Member, state: Kindred) -> Iterator[Control]:
    """The largest of the usual pools, and then attack, damage, Willpower and a vampire's struggles with the Beast."""
    traits = member.sheet.traits
    pairs = [
        (attribute, ability)
        for attribute, abilities in _USUAL.items()
        for ability in abilities.split()
        if attribute in traits and traits.get(ability)
    ]
    pairs.sort(key=lambda pair: -(traits[pair[0]] + traits[pair[1]]))
    pools = {}
    for attribute, ability in pairs[:_MOST_POOLS]:
        pools[f"{attribute[:3].title()} + {ability.title()}"] = f"{attribute}+{ability}"
    for name in "attack", "damage", "willpower":
        if name in member.ratings():
            pools[f"{name.title()} roll"] = name
    pools |= {virtue.title(): virtue for virtue in ("conscience", "conviction") if traits.get(virtue)}
    if state.build.vampire:
        pools |= {deed.title(): deed for deed in member.sheet.deeds()}
    for label, phrase in pools.items():
        yield Control(f"roll {phrase}", label, phrase, row="Pools", enabled=state.standing, pool=True)


def _is_damage_or_soak(typed: TypedRoll) -> bool:
    """Though it is typed as a plain pool, as in `stamina+fortitude` or `5 # damage`."""
    traits = {term.key for term in typed.values.get("pool", ()) if term.key}
    if {*traits, *typed.label.casefold().split()} & {"damage", "soak"}:
        return True
    return traits <= {"stamina", "fortitude", "armor"} and bool(traits - {"stamina"})


def _blood_buttons(state: Kindred) -> Iterator[Control]:
    said = "spends 1 blood and clears a level"
    yield Control("mend", "Mend", Kindred.mended, said, "Blood", enabled=state.can_mend())
    yield Control(
        "mend aggravated",
        "Mend aggravated",
        Kindred.mended_aggravated,
        f"spends {AGGRAVATED_BLOOD} blood and clears an aggravated level",
        "Blood",
        note=f"{AGGRAVATED_BLOOD} blood and a day's rest",
        enabled=state.mended_aggravated() != state,
    )
    yield Control("feed", "Feed 1", "feeds 1", row="Blood", enabled=not state.torpor)


class ClassicNarrator(Narrator):
    difficulties = tuple(f"diff {number}" for number in range(4, 11))
    shows_sheets = True

    def whole_sheet(self, member: Member, state: Kindred) -> list[Block]:
        return whole_sheet(member.name, member.sheet)

    def wants_difficulty(self, typed: TypedRoll) -> bool:
        if not issubclass(typed.rule, Classic | Diceless) or typed.values.keys() & {"difficulty", "vs"}:
            return False
        return not _is_damage_or_soak(typed)

    def status(self, member: Member, state: Kindred) -> list[str]:
        level = state.build.level(state.marked) if state.marked and not state.fate else ""
        return [Nature(member.sheet.clan.title() or member.sheet.kind), *filter(None, [level, condition(state)])]

    def meters(self, member: Member, state: Kindred) -> list[Block]:
        wounds = [
            Wounds("aggravated", state.aggravated, "✱", "awful"),
            Wounds("lethal", state.lethal, "✕", "bad"),
            Wounds("bashing", state.bashing, "╱", "poor"),
        ]
        meters: list[Block] = [Levels("Health", state.build.levels, wounds)]
        if state.willpower:
            meters.append(_points_meter("Willpower", state.willpower, "good"))
        if state.blood:
            meters.append(_points_meter("Blood", state.blood, "awful"))
        if state.humanity is not None:
            meters.append(Pips("Humanity", state.humanity, MOST_HUMANITY, "plain"))
        return meters

    def controls(self, member: Member, state: Kindred) -> Iterator[Control]:
        if not state.standing:
            yield getting_up(_raised, "Health")
        if state.beyond_help:
            return
        yield from _health_boxes(state)
        lightest = next((kind for kind in KINDS if getattr(state, kind)), "")
        clear = methodcaller("healed", 1, lightest)
        yield Control(
            "health heal",
            "−",
            clear,
            f"clears 1 {lightest}",
            meter="Health",
            note="clear a level",
            enabled=bool(lightest),
        )
        for name, points in ("willpower", state.willpower), ("blood", state.blood):
            if points:
                yield from _points(name, *points)
        if state.humanity is not None:
            yield from _points("humanity", state.humanity, MOST_HUMANITY)
        if state.blood and state.build.vampire:
            yield from _blood_buttons(state)
        yield from _pool_buttons(member, state)

    def defences(self, member: Member, state: Kindred) -> list[str]:
        if state.build.stamina is None:
            return []
        soaks = [str(state.build.soak(kind)) for kind in KINDS]
        return [f"soak {'/'.join(soaks)}", f"against {in_words(KINDS)}"]

    def dealt(self, told: Sequence[Told]) -> Iterator[tuple[int, str, int]]:
        return ((each.event.attacker, "", each.event.levels) for each in told if isinstance(each.event, Struck))

    def report(self, routine: Routine, told: Told) -> Report:
        event, names = told.event, [member.name for member in routine.members]
        if isinstance(event, Mended):
            return Report(f"{names[event.who]} spends 1 blood and clears a level", "done")
        attacker, target = names[event.attacker], names[event.target]
        if not told.paths:
            return Report(f"{attacker} is too badly hurt to attack", "done")
        path, telling = told.paths[-1], ClassicTelling(event.attack)
        net: Net = next(iter(path.yielding(Net))).result
        attack = [Face(path.dice[at], telling.mark(path.dice[at].face, "")) for at in path.of("attack")]
        rows = [DiceRow(attack, "Attack", telling.pool_words())]
        hits = {}
        for who, label in ("actor", "Damage"), ("defender", "Soak"):
            faces = [
                Face(path.dice[at], "success" if path.dice[at].face >= SOAK_DIFFICULTY else "miss")
                for at in path.of(who)
            ]
            hits[label] = sum(face.mark == "success" for face in faces)
            if faces:
                rows.append(DiceRow(faces, label, successes(hits[label])))
        if not net.successes:
            return Report(
                f"{attacker} {'botches against' if net.botch else 'misses'} {target}", "miss", path.dice, rows
            )
        halved = ", halved," if event.levels != max(0, hits["Damage"] - hits["Soak"]) else ""
        working = f"{hits['Damage']} damage less {hits['Soak']} soak{halved} is {event.levels} {event.kind}"
        state = condition(told.states[event.target]) if event.levels else ""
        text = f"{attacker} hits {target} with {successes(net.successes)}: {working}"
        return Report(f"{text} ({state})" if state else text, "hit", path.dice, rows)


def _uncovered(members: Sequence[Member], rules: Sequence[Rule]) -> list[str]:
    tests = [rule for rule in rules if isinstance(rule, Classic)]
    tests += [rule.vs for rule in tests if isinstance(rule, ClassicContest)]
    found = []
    for test in tests:
        if test.specialty:
            found.append(f"{summed(test.pool)} with a specialty")
        elif not covers(test.pool):
            found.append(summed(test.pool))
    if any(isinstance(rule, FightRule) for rule in rules):
        fighters = [member for member in members if "dexterity" in member.sheet.traits]
        found += [f"{each.group}'s attack" for each in fighters if not covers(each.sheet.pool("attack"))]
    return list(dict.fromkeys(found))


# The dots from which a Discipline has a power that is decisive, by the rule of `Adviser.decisive`
_DECISIVE_FROM = {
    **dict.fromkeys(("celerity", "dominate", "obtenebration", "serpentis", "thaumaturgy"), 1),
    **dict.fromkeys(("presence", "protean", "quietus"), 2),
    **dict.fromkeys(("animalism", "dementation", "necromancy", "vicissitude"), 3),
}


class ClassicAdviser(Adviser):
    fates = {"torpor": "falls into torpor", "destroyed": "meets Final Death"}

    def comparisons(
        self, members: Sequence[Member], rules: Sequence[Rule], options: Mapping[str, str]
    ) -> list[Comparison]:
        if options.get("diceless") != "on":
            return []
        note = "Initiative, damage and soak are rolled either way."
        if rolled := _uncovered(members, rules):
            note += f" The table does not cover these, so they are rolled: {in_words(rolled)}."
        variants = [Variant("diceless"), Variant("with dice", options={"diceless": "off"})]
        return [Comparison("Without dice, and with them", variants, ("health",), note, folded=False)]

    def decisive(self, member: Member) -> list[str]:
        dots = {name: member.sheet.traits.get(name, 0) for name in _DECISIVE_FROM}
        strong = tuple(name.title() for name, least in _DECISIVE_FROM.items() if dots[name] >= least)
        return [each for each in member.sheet.uncounted_powers() if each.startswith(strong)]
