"""Two pools against each other."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from ....core.dice import Hand
from ....core.fields import field
from ....core.path import Path
from ....core.rule import Offer, register
from ....core.steps import Play, Step, Throw, Tick
from .pool import Pool, paid, setting
from .tally import WINS, Score, Tally, score
from .willpower import PAID, POLICIES, Stakes, Verdict, settle


class Matchup(NamedTuple):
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


def _actor_threw(matchup: Matchup, actor: Tally | Score) -> Step:
    return Play(matchup.defence, _both_threw, (matchup, actor))


def _both_threw(matchup: Matchup, actor: Tally | Score, defender: Tally | Score) -> Step:
    if isinstance(actor, Score):
        return _defend(matchup, defender, actor, matchup.actor.policy == PAID)
    return Play(settle(_actors_stakes(matchup, defender), actor), _actor_settled, (matchup, defender))


def _actors_stakes(matchup: Matchup, defender: Tally | Score) -> Stakes:
    return Stakes(_count(matchup.defender, defender).successes + matchup.lead, *matchup.actor[1:])


def _defender_threw(matchup: Matchup, hand: Hand, defender: Tally | Score) -> Step:
    return Play(Throw(hand, settle, (_actors_stakes(matchup, defender),)), _actor_settled, (matchup, defender))


def _actor_settled(matchup: Matchup, defender: Tally | Score, actor: Verdict) -> Step:
    return _defend(matchup, defender, actor.score, actor.spent)


def _defend(matchup: Matchup, defender: Tally | Score, actor: Score, spent: bool) -> Step:
    if isinstance(defender, Score) or actor.won not in WINS:
        count = _count(matchup.defender, defender).successes
        return _decided(matchup.lead, actor, spent, count, matchup.defender.policy == PAID)
    stakes = Stakes(_to_hold(actor, matchup.lead), *matchup.defender[1:])
    # The Tick puts off weighing the options until the odds engine has looked whether it knows the answer.
    return Play(Tick("answers", 0, settle, (stakes, defender)), _defender_settled, (matchup.lead, actor, spent))


def _defender_settled(lead: int, actor: Score, spent: bool, defender: Verdict) -> Verdict:
    return _decided(lead, actor, spent, defender.successes, defender.spent)


def _decided(lead: int, actor: Score, spent: bool, against: int, defender_spent: bool) -> Verdict:
    outcome, count = _outcome(actor, lead, against), actor.successes
    return Verdict(outcome, count, count - against, actor, spent, False, (defender_spent, False))


def _setting_attack(actor: Pool, lead: int, damage: bool, defender: Tally) -> Step:
    return actor.outcome_against(score(defender, damage).successes + lead)


def _setting_defence(defender: Pool, lead: int, damage: bool, actor: Tally) -> Step:
    mine = score(actor, damage)
    return Play(Play(defender.outcome_against(_to_hold(mine, lead), "defender"), _count_of), _outcome, (mine, lead))


def _meeting(defence: Step, lead: int, damage: bool, actor: Tally) -> Step:
    return Play(defence, _outcome, (score(actor, damage), lead))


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
    spoken = False
    example = "7 hunger 2 vs 5 ties actor"

    vs: Pool = field("side", Pool(), "the defender's pool", side=Pool, required=True, aliases=("versus", "against"))
    ties: str = setting("ties")

    @property
    def lead(self) -> int:
        return int(self.ties == "defender")

    def _matchup(self) -> Matchup:
        defender = self.vs.stakes(None, "defender")
        return Matchup(self.stakes(None), defender, self.lead, self.vs.throw(_looking, (defender,), "defender"))

    def start(self) -> Step:
        matchup = self._matchup()
        return self._both_surged(Play(self.throw(_looking, (matchup.actor,)), _actor_threw, (matchup,)))

    def reordered(self) -> Step:
        """With the defender's dice first, the actor's reroll is solved once for each count, not for each hand."""
        if self.policy() not in POLICIES:
            return self.start()
        matchup = self._matchup()
        return self._both_surged(Play(matchup.defence, _defender_threw, (matchup, self.throw(settle, ()).dice)))

    def outline(self, alone: bool) -> Step:
        """A side that will not reroll only sets the difficulty of the other's test, so it throws first."""
        if self.policy() not in POLICIES and self.vs.policy() not in POLICIES:
            return self.throw(_meeting, (self.vs.successes("defender"), self.lead, self.damage))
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

    def played_by(self, *states: Any) -> Contest:
        return replace(super().played_by(states[0]), vs=self.vs.played_by(states[1]))

    def aftermath(self, end: Any, *states: Any) -> tuple[Any, ...]:
        return paid(states[0], end.spent, end.hungrier), paid(states[1], *end.defender)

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
