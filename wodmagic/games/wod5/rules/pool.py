"""A pool of dice: what one side of a test, a contest or an extended test throws."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, TypeVar

from ....core import limits
from ....core.errors import WodmagicError
from ....core.fields import Term, choice, field, flag, number, rated, total
from ....core.path import Path
from ....core.rule import Offer, Price, Rule
from ....core.steps import Choice, Play, Step, Then, Throw
from ...darkness.traits import kind_of
from ..settings import SETTINGS
from . import rousing
from .state import MOST_SPECIAL, NOBODY, SPECIAL, State
from .tally import LOSSES, REROLLS, WINS, Tally, hand_of, may_reroll, score, sort_of, tally_of, thrown_by
from .willpower import GOALS, PAID, POLICIES, Stakes, Verdict, judge, picks, rerolling, settle
from .willpower import choice as reroll_choice

P = TypeVar("P", bound="Pool")

UNHUNGRY = ("willpower", "humanity")  # pools of these have no Hunger dice
WILLPOWER = Price("willpower", State.spent)
DIFFICULTIES = {"simple": 1, "ordinary": 2, "difficult": 3, "very difficult": 4, "extreme": 5, "nearly impossible": 6}
MODIFIERS = (
    "good states or preparation +1 to +3 · fitting gear +1 to +2 · poor light or stress -1 to -2 · "
    "a serious obstacle -3 to -5"
)


def difficulty_field(default: int | None) -> Any:
    words = {"keyword": "diff", "aliases": ("difficulty", "dc"), "names": DIFFICULTIES}
    return number(default, 1, 2 * limits.POOL, "the successes needed", slider=(1, 10), **words)


def setting(name: str, **details: Any) -> Any:
    help, *choices = SETTINGS[name]
    return choice(choices[0], choices, help, **details)


def _special(help: str, **details: Any) -> Any:
    return number(None, 0, MOST_SPECIAL, help, group="special", **details)


@dataclass(frozen=True)
class Pool(Rule):
    """What one side throws."""

    game = "wod5"
    outcomes: ClassVar[tuple[str, ...]] = WINS + LOSSES
    favourable: ClassVar[tuple[str, ...]] = WINS
    measures: ClassVar[tuple[str, ...]] = ("successes", "margin")

    pool: tuple[Term, ...] = field(
        "terms", (), "Attribute + Skill + modifiers", required=True, slider=(1, 20), units=("d10",), guide=MODIFIERS
    )
    specialty: bool = flag("a fitting specialty: one more die", aliases=("spec", "speciality"))
    hunger: int | None = _special("Hunger dice, in place of regular ones", aliases=("h",))
    rage: int | None = _special("Rage dice, in place of regular ones", rare=True)
    desperation: int | None = _special("Desperation dice, added to the pool", rare=True)
    damage: bool = flag("the roll aims at damage, so a brutal result adds four successes", rare=True)
    surge: int | None = number(
        None, 0, 10, "Blood Surge at this Blood Potency", aliases=("blood surge",), bare="blood potency", rare=True
    )
    power: bool = flag("using a Discipline: half of Blood Potency more dice", optional=True, group="sheet")
    half: bool = flag("take half the pool as successes", aliases=("take half",), rare=True)
    willpower: str | None = choice(None, POLICIES, "when and what to reroll", aliases=("wp",), bare="best")
    ragereroll: str = setting("ragereroll", rare=True)
    fullwillpower: str = setting("fullwillpower", group="sheet")
    state: State = NOBODY

    def special(self) -> tuple[str, int]:
        """The kind and rating of the special dice: as typed, else as on the sheet."""
        if self.hunger or self.rage or self.desperation:
            kind = "hunger" if self.hunger else "rage" if self.rage else "desperation"
            return kind, self.hunger or self.rage or self.desperation or 0
        kind = self.state.special
        if kind == "hunger" and any(term.key in UNHUNGRY for term in self.pool):
            return "", 0
        return (kind, self.state.special_dice) if kind and getattr(self, kind) is None else ("", 0)

    def impaired(self) -> int:
        return self.state.penalty(kind_of(term.key for term in self.pool)) if self.state.kind else 0

    def surging(self) -> int:
        return 0 if self.surge is None else (self.surge + 1) // 2 + 1

    def empowered(self) -> int:
        return self.state.potency // 2 if self.power else 0

    def dice(self) -> tuple[int, str, int]:
        """The regular dice, and the kind and number of the special ones."""
        size = total(self.pool) + self.specialty
        if self.surge is not None or self.state.kind:
            size += self.surging() + self.empowered() + self.impaired()
        size = size if size > 1 else 1
        kind, rating = self.special()
        if kind == "desperation":
            return size, kind, rating
        return (size - rating, kind, rating) if size > rating else (0, kind, size)

    def size(self) -> int:
        regular, _, special = self.dice()
        return regular + special

    def policy(self) -> str:
        acts = self.willpower and (self.willpower == PAID or self.state.can_spend(self.fullwillpower))
        return self.willpower or "" if acts else ""

    def throw(self, then: Then, args: tuple[Any, ...], who: str = "actor", enough: int = 0) -> Step:
        """Throw the pool, or take half, and go on with the tally."""
        if self.half:
            return then(*args, Tally(self.size() // 2))
        policy = self.policy()
        return Throw(
            hand_of(*self.dice(), (policy if policy != PAID else ""), self.ragereroll, enough), then, args, who
        )

    def stakes(self, difficulty: int | None, who: str = "actor") -> Stakes:
        return Stakes(difficulty, self.damage, self.policy(), who)

    def against(self, difficulty: int | None) -> Step:
        """A whole test, to its Verdict."""
        return self.surged(self.throw(settle, (self.stakes(difficulty),)))

    def surged(self, step: Step, who: str = "actor") -> Step:
        """A step that ends in a Verdict, and then this side's Rouse check for Blood Surge, if it has one."""
        return step if self.surge is None else Play(step, _rouse, (who,))

    def outcome_against(self, difficulty: int, who: str = "actor", alone: bool = False) -> Step:
        """A test of which only the outcome is wanted, so that it may stop counting."""
        if self.willpower == "clean":
            enough = 0  # it may reroll a roll that has won, so it needs the whole count
        elif alone:
            enough = difficulty
        else:
            enough = (difficulty + 9) // 10 * 10  # rounding up shares the folds
        return self.throw(settle, (self.stakes(difficulty, who),), who, enough)

    def successes(self, who: str) -> Step:
        """Just the count."""
        return self.throw(_successes, (self.damage,), who)

    def check(self) -> None:
        if (self.hunger and (self.rage or self.desperation)) or (self.rage and self.desperation):
            kinds = " and ".join(kind for kind in SPECIAL if getattr(self, kind))
            raise WodmagicError(f"A roll has one kind of special dice, but this has {kinds}. Keep one.")
        if self.size() > limits.POOL:
            raise WodmagicError(f"A pool holds at most {limits.POOL} dice, and this one has {self.size():,}.")
        if self.half and self.willpower:
            raise WodmagicError("`half` throws no dice, so `willpower` has nothing to reroll. Keep one of them.")
        if self.surge is not None and self.special()[0] not in ("", "hunger"):
            raise WodmagicError(f"Blood Surge costs Hunger, and this roll has {self.special()[0]} dice. Drop `surge`.")
        if self.willpower and self.state.kind and self.state.willpower is None:
            raise WodmagicError(NO_WILLPOWER)

    def work(self) -> float:
        each = {"failures": 10, "best": 50, "clean": 100}.get(self.policy(), 2)
        freed = 20 if each >= 50 and self.ragereroll == "safe" and self.special()[0] == "rage" else 1
        return self.size() ** 2 * each * freed * (1 if self.special()[1] else 0.3)

    def throws(self) -> float:
        return self.size()

    def played_by(self: P, *states: Any) -> P:
        state = states[0] or NOBODY
        return replace(self, pool=rated(self.pool, state), state=state)

    def aftermath(self, end: Any, *states: Any) -> tuple[Any, ...]:
        return (paid(states[0], end.spent, end.hungrier),)

    def without_sheet(self: P) -> P:
        kind, rating = self.special()
        terms = self.pool + ((Term(-self.impaired(), "Impaired", sign=-1),) if self.impaired() else ())
        terms += (Term(self.empowered(), "Blood"),) if self.empowered() else ()
        special: dict[str, Any] = {kind: rating} if kind else {}
        return replace(self, pool=terms, willpower=self.policy() or None, power=False, state=NOBODY, **special)

    def spenders(self, end: Any) -> tuple[bool, ...]:
        return (end.spent,)

    def offer(self, path: Path, stakes: Stakes, rule: Rule) -> list[Offer]:
        """The reroll that this side may still buy, if any."""
        places = path.of(stakes.who)
        free = [place for place in places if may_reroll(path.dice[place].kind, path.dice[place].face, self.ragereroll)]
        if not free or any(path.dice[place].was for place in places):
            return []
        tally = tally_of(thrown_by(path, stakes.who), "clean", self.ragereroll)

        def after(picked: Sequence[int]) -> Step:
            return rerolling(stakes, tally, [path.dice[place] for place in picked])

        def options(goal: frozenset[str]) -> tuple[Choice, Sequence[Sequence[int]]]:
            sorts = {place: sort_of(path.dice[place].kind, path.dice[place].face) for place in free}
            each = [
                sorted(
                    p
                    for sort in set(pick.sorts)
                    for p in [p for p in free if sorts[p] == sort][: pick.sorts.count(sort)]
                )
                for pick in picks(tally.spare, goal)
            ]
            return reroll_choice(stakes, tally, goal), [[], *each]

        goals = GOALS if self.special()[0] in ("hunger", "desperation") else {"best": GOALS["best"]}
        judged = goals if stakes.difficulty is not None else {}
        side = int(stakes.who == "defender")
        standing = judge(stakes, score(tally, stakes.damage), False).outcome
        unmet = frozenset(name for name, goal in judged.items() if standing not in goal)
        return [Offer(side, frozenset(free), REROLLS, after, options, judged, self._affordable, rule, WILLPOWER, unmet)]

    def _affordable(self, state: State) -> bool:
        return state.can_spend(self.fullwillpower)


NO_WILLPOWER = "This character has no Willpower. Give `composure` and `resolve`, or `willpower`, on the sheet."


def paid(state: State | None, spent: bool, hungrier: bool) -> State | None:
    if state and spent:
        state = state.spent()
    return state.shifted("hunger", 1) if state and hungrier else state


def _successes(damage: bool, tally: Tally) -> int:
    return score(tally, damage).successes


def _rouse(who: str, verdict: Verdict) -> Step:
    return rousing.check(1, _roused, (who, verdict), f"{who} rouse")


def _roused(who: str, verdict: Verdict, passed: bool) -> Verdict:
    if who == "actor":
        return verdict._replace(hungrier=not passed)
    return verdict._replace(defender=(verdict.defender[0], not passed))
