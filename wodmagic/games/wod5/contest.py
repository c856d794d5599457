"""Two pools against each other."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from ...core.blocks import Block, worded
from ...core.dice import Hand
from ...core.fields import choice, field
from ...core.path import Path
from ...core.rule import Offer, register
from ...core.steps import Play, Step, Throw, Tick
from . import telling
from .pool import Pool, paid, surge_note
from .tally import WINS, Score, Tally, score
from .willpower import PAID, POLICIES, Stakes, Verdict, settle

TIES = ("defender", "actor")


class Terms(NamedTuple):
    """What bears on a contest once the pools are known. The stakes' difficulties come from the other side's dice."""

    actor: Stakes
    defender: Stakes
    lead: int  # the margin that the actor needs
    defence: Step  # throws the defender's pool


def _looking(stakes: Stakes, tally: Tally) -> Tally | Score:
    """A side that will not reroll is only its score. Of a defender, only the count bears on the outcome."""
    if stakes.who == "defender" and stakes.policy != "clean":
        tally = Tally(tally.successes, tally.tens, raging=tally.raging, spare=tally.spare)
    return tally if stakes.policy in POLICIES else score(tally, stakes.damage)


def _count(stakes: Stakes, side: Tally | Score) -> Score:
    return score(side, stakes.damage) if isinstance(side, Tally) else side


def _actor_threw(terms: Terms, actor: Tally | Score) -> Step:
    return Play(terms.defence, _both_threw, (terms, actor))


def _both_threw(terms: Terms, actor: Tally | Score, defender: Tally | Score) -> Step:
    if isinstance(actor, Score):
        return _defend(terms, defender, actor, terms.actor.policy == PAID)
    return Play(settle(_actors_stakes(terms, defender), actor), _actor_settled, (terms, defender))


def _actors_stakes(terms: Terms, defender: Tally | Score) -> Stakes:
    return Stakes(_count(terms.defender, defender).successes + terms.lead, *terms.actor[1:])


def _defender_threw(terms: Terms, hand: Hand, defender: Tally | Score) -> Step:
    return Play(Throw(hand, settle, (_actors_stakes(terms, defender),)), _actor_settled, (terms, defender))


def _actor_settled(terms: Terms, defender: Tally | Score, actor: Verdict) -> Step:
    return _defend(terms, defender, actor.score, actor.spent)


def _defend(terms: Terms, defender: Tally | Score, actor: Score, spent: bool) -> Step:
    if isinstance(defender, Score) or actor.won not in WINS:
        count = _count(terms.defender, defender).successes
        return _decided(terms.lead, actor, spent, count, terms.defender.policy == PAID)
    stakes = Stakes(_to_hold(actor, terms.lead), *terms.defender[1:])
    # The Tick puts off weighing the options until the odds engine has looked whether it knows the answer.
    return Play(Tick("answers", 0, settle, (stakes, defender)), _defender_settled, (terms.lead, actor, spent))


def _defender_settled(lead: int, actor: Score, spent: bool, defender: Verdict) -> Verdict:
    return _decided(lead, actor, spent, defender.successes, defender.spent)


def _decided(lead: int, actor: Score, spent: bool, against: int, defender_spent: bool) -> Verdict:
    outcome, count = _outcome(actor, lead, against), actor.successes
    return Verdict(outcome, count, count - against, actor, spent, False, (defender_spent, False))


def _setting_attack(actor: Pool, lead: int, damage: bool, defender: Tally) -> Step:
    return actor.outcome_against(score(defender, damage).successes + lead)


def _setting_defence(defender: Pool, lead: int, damage: bool, actor: Tally) -> Step:
    mine = score(actor, damage)
    if defender.policy() in POLICIES:
        return Play(Play(defender.outcome_against(_to_hold(mine, lead), "defender"), _count_of), _outcome, (mine, lead))
    return Play(defender.successes("defender"), _outcome, (mine, lead))


def _count_of(defender: Verdict) -> int:
    return defender.successes


def _outcome(actor: Score, lead: int, against: int) -> str:
    return actor.outcome(against + lead)


def _to_hold(actor: Score, lead: int) -> int:
    """The successes with which the defender makes the actor lose."""
    return actor.successes - lead + 1


@register
@dataclass(frozen=True)
class Contest(Pool):
    """Both sides roll, and the actor needs more successes than the defender."""

    names = ("contest",)
    example = "7 hunger 2 vs 5 ties actor"

    vs: Pool = field("side", Pool(), "the defender's pool", side=Pool, required=True, aliases=("versus", "against"))
    ties: str = choice("defender", TIES, "who wins a tie")

    @property
    def lead(self) -> int:
        return int(self.ties == "defender")

    def _terms(self) -> Terms:
        defender = self.vs.stakes(None, "defender")
        return Terms(self.stakes(None), defender, self.lead, self.vs.throw(_looking, (defender,), "defender"))

    def start(self) -> Step:
        terms = self._terms()
        return self._both_surged(Play(self.throw(_looking, (terms.actor,)), _actor_threw, (terms,)))

    def reordered(self) -> Step:
        """With the defender's dice first, the actor's reroll is solved once for each count, not for each hand."""
        if self.policy() not in POLICIES:
            return self.start()
        terms = self._terms()
        return self._both_surged(Play(terms.defence, _defender_threw, (terms, self.throw(settle, ()).dice)))

    def outline(self) -> Step:
        """A side that will not reroll only sets the difficulty of the other's test, so it throws first."""
        if self.policy() not in POLICIES:
            return self.throw(_setting_defence, (self.vs, self.lead, self.damage))
        if self.vs.policy() not in POLICIES:
            actor = Pool(**{field.name: getattr(self, field.name) for field in fields(Pool)})
            return self.vs.throw(_setting_attack, (actor, self.lead, self.vs.damage), "defender")
        return self.reordered()

    def _both_surged(self, step: Step) -> Step:
        return self.vs.surged(self.surged(step), "defender")

    def check(self) -> None:
        super().check()
        self.vs.check()

    def work(self) -> float:
        """Each side is solved for each count of the other, and a reroll makes that far dearer."""
        mine, theirs = self.size() + 1, self.vs.size() + 1
        rerolls = self.policy() in POLICIES, self.vs.policy() in POLICIES
        each = {(False, False): (1, 1), (True, False): (15, 1), (False, True): (1, 18), (True, True): (25, 25)}[rerolls]
        return (super().work() * theirs * each[0] + self.vs.work() * mine * each[1]) / 3

    def throws(self) -> float:
        return self.size() + self.vs.size()

    def played_by(self, *conditions: Any) -> Contest:
        return replace(super().played_by(conditions[0]), vs=self.vs.played_by(conditions[1]))

    def aftermath(self, end: Any, *conditions: Any) -> tuple[Any, ...]:
        return paid(conditions[0], end.spent, end.hungrier), paid(conditions[1], *end.defender)

    def without_sheet(self) -> Contest:
        return replace(super().without_sheet(), vs=self.vs.without_sheet())

    def spenders(self, end: Any) -> tuple[bool, ...]:
        return end.spent, end.defender[0]

    def offers(self, path: Path) -> list[Offer]:
        end = path.end
        # A defender who has not spent yet still answers the actor's reroll, but the actor's turn to answer is past.
        answer = replace(self.vs, willpower=PAID) if end.defender[0] else self.vs
        actor = Stakes(end.successes - end.margin + self.lead, self.damage)
        defender = Stakes(_to_hold(end.score, self.lead), self.vs.damage, "", "defender")
        defended = replace(self, willpower=PAID if end.spent else None, vs=replace(self.vs, willpower=PAID))
        offers = self.offer(path, actor, replace(self, willpower=PAID, vs=answer))
        return offers + self.vs.offer(path, defender, defended)

    def why(self, path: Path) -> str:
        end = path.end
        tie = f", and a tie goes to the {self.ties}" if end.margin == 0 else ""
        return f"{self.counting(path)}: {end.successes} against the defender's {end.successes - end.margin}{tie}"

    def picture(self, path: Path) -> list[Block]:
        return self.rows(path, "actor", "Actor") + self.vs.rows(path, "defender", "Defender")

    def notes(self, path: Path) -> list[str]:
        end, actor, defender = path.end, telling.thrown_by(path, "actor"), telling.thrown_by(path, "defender")
        theirs = _count(self.vs.stakes(None), telling.tally_of(defender))
        own = theirs.lost if end.outcome in WINS else theirs.won
        return [
            *telling.rerolls(actor),
            *telling.rerolls(defender, "The defender's "),
            *(telling.meaning(end.outcome, actor) if end.outcome != "critical" else []),
            *([] if own in ("win", "failure", "total_failure") else [f"For the defender: {worded(own)}."]),
            *surge_note(self.surge, end.hungrier),
            *surge_note(self.vs.surge, end.defender[1], "The defender's "),
        ]

    def hints(self) -> list[str]:
        return super().hints() + self.vs.hints()
