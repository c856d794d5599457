"""The moment that follows a move: a roll, or a routine up to its next pause. Nothing here changes a playthrough."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import methodcaller

from wodmagic.core.rules.effects import AmountEffect
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.rule import Offer, Rule
from wodmagic.core.telling.blocks import Headline, Line, plural
from wodmagic.core.telling.telling import telling_of
from wodmagic.engines.faces import GivenFaces, Stream
from wodmagic.fights.asking import Hands
from wodmagic.fights.moves import Thrower
from wodmagic.fights.played import AsItWas, Pause, Played, Report, upcoming

from .record import Edit, States, aftermath, replaced
from .scene import Scene, SceneStep, Situation
from .story import Moment, report_of


def after_roll(scene: Scene, step: SceneStep, before: Moment, now: Situation, rule: Rule, path: Path) -> Moment:
    """A step that is one roll, which went along this path."""
    outcome, changed = step.finish(path.end, step.own(now.states), rule)
    after = Situation(replaced(now.states, zip(step.who, changed, strict=True)), (*now.outcomes, outcome))
    telling = telling_of(rule, ["" if at is None else scene.members[at].name for at in step.roles])
    blocks = [*telling.picture(path), *(Line(note, "quiet") for note in telling.notes(path))]
    report = Report(step.text, outcome, telling.shown(path), blocks, rule, path, step.roles)
    verdict = Headline(telling.verdict(path), telling.tone(outcome), telling.why(path))
    states = tuple(None if at is None else now.states[at] for at in step.roles)
    sides = [(side, at) for side, at in enumerate(step.roles) if at is not None]
    edit = Edit(tuple((at, partial(aftermath, rule, path.end, states, side)) for side, at in sides))
    return Moment(after, replace(before, situation=now), 0, step.key, [report], verdict=verdict, edit=edit)


def after_turn(scene: Scene, step: SceneStep, before: Moment, now: Situation, hands: Hands) -> Moment:
    """A routine, up to its next pause."""
    routine = now.routine(scene, len(now.outcomes))
    assert routine
    hands.seats = step.who
    played = Played(routine, step.own(now.states), now.pause, hands, dict(now.totals))
    pause = played.run(methodcaller("resumed" if now.pause else "start"))
    states = replaced(now.states, zip(step.who, played.states, strict=True))
    acted = played.turns.current if played.round else None
    orders = tuple(each for each in now.orders if each[0] != acted)
    rolled = tuple(each for each in now.rolled if each != acted)
    if pause:
        totals = tuple(played.totals.items())
        after = now._replace(states=states, pause=pause, orders=orders, totals=totals, rolled=rolled)
    else:
        after = Situation(states, (*now.outcomes, played.outcome))
    verdict = None
    if step.fight and not pause:
        telling = telling_of(step.rule)
        length = f"after {plural(played.round, 'round')}"
        verdict = Headline(telling.headline(played.outcome), telling.tone(played.outcome), length)
    reports, edit = reports_of(scene, step, played), edit_of(step, played)
    return Moment(after, replace(before, situation=now), 0, _heading(step, played), reports, played, verdict, edit=edit)


def after_reroll(scene: Scene, moment: Moment, index: int, offer: Offer, path: Path) -> Moment:
    """The last move again, with this path for one of its reports."""
    before = moment.before
    assert before
    now = before.situation
    step = scene.steps[len(now.outcomes)]
    if moment.played is None:
        return after_roll(scene, step, before, now, offer.rule, path)
    spender = moment.reports[index].who[offer.side] or 0
    paid = now._replace(states=replaced(now.states, [(spender, offer.price.paid(now.states[spender]))]))
    hands = AsItWas(moment.played, moment.played.told[index].paths[-1], path.dice)
    after = after_turn(scene, step, before, paid, hands)
    payments = (*moment.payments, (spender, offer.price.paid))
    return replace(after, payments=payments, edit=Edit(payments + (after.edit.alterations if after.edit else ())))


def _heading(step: SceneStep, played: Played) -> str:
    return f"{step.key}, round {played.round}" if played.round else step.key


def so_far(scene: Scene, step: SceneStep, now: Situation, played: Played) -> Moment:
    """Of a routine that has stopped to ask something. It is only for show."""
    states = replaced(now.states, zip(step.who, played.states, strict=True))
    reports = reports_of(scene, step, played)
    return Moment(now._replace(states=states), None, 0, _heading(step, played), reports, played)


def thrown_for(step: SceneStep, rule: Rule, hands: Hands) -> Path:
    """Typed faces come before the step's own `dice` or `seed`."""
    by = throwers_of(rule, step.roles, step.text)
    if hands.untouched() or (step.dice is None and step.seed is None):
        return hands.throw(rule.start(), by)
    hands.source = Stream(step.seed or 0) if step.dice is None else GivenFaces(step.dice)
    path = hands.throw(rule.start(), by if step.dice is None else ())
    hands.source.finish()
    return path


def throwers_of(rule: Rule, roles: Sequence[int | None], what: str) -> tuple[Thrower, ...]:
    """Of a roll outside a routine. The dice of an amount that befalls a character are the game master's."""
    actor, defender, *_ = *roles, None, None
    by = Thrower(actor, what), Thrower(defender, f"opposing {what}", dice="defender")
    if isinstance(rule, AmountEffect):
        return Thrower(actor, "soak", dice="soak"), Thrower(None, what)
    return by


def reports_of(scene: Scene, step: SceneStep, played: Played) -> list[Report]:
    reports = [report_of(scene.game, played, told) for told in played.told]
    return [report._replace(who=tuple(step.who[at or 0] for at in report.who)) for report in reports]


def with_turn_left(scene: Scene, step: SceneStep, now: Situation, moment: Moment) -> Moment:
    """One whom a dying roll has put back on their feet has that turn still to play."""
    who = step.who[now.orders[-1][0]] if now.pause and len(now.pause.turns.order) > 1 else None
    if who is None or now.states[who].standing or not moment.situation.states[who].standing:
        return moment
    reports = [*moment.reports[:-1], Report(f"{scene.members[who].name} is up, and has this turn", "done")]
    assert now.pause
    pause, rolled = at_the_marked_turn(step, now.pause, now.states), (*now.rolled, now.orders[-1][0])
    return replace(moment, situation=moment.situation._replace(pause=pause, rolled=rolled), reports=reports)


def at_the_marked_turn(step: SceneStep, pause: Pause, states: States) -> Pause:
    """Past those who were passed over for the coming turn, so that it stays the next even if one of them rises."""
    coming = upcoming(step.fight, step.own(states), pause) if step.fight else None
    return coming.reordered(coming.turns.order, coming.turns.taken - 1) if coming else pause


def edit_of(step: SceneStep, played: Played) -> Edit:
    return Edit(tuple((step.who[who], each) for who, each in played.alterations().items()))


def after_falls(step: SceneStep, pause: Pause, before: States, after: States) -> Pause:
    """A fall between two turns belongs to the coming one, which is the one that the screen marks."""
    if not step.fight:
        return pause
    pairs = list(zip(step.own(before), step.own(after), strict=True))
    if any(now.standing and not then.standing for then, now in pairs):
        pause = at_the_marked_turn(step, pause, before)
    for who, (then, now) in enumerate(pairs):
        fell = then.standing and not (now.standing or now.dead)
        coming = upcoming(step.fight, step.own(before), pause) if fell else None
        if coming is None:
            continue
        turns = step.fight.felled_outside(coming.turns, who)
        if turns != coming.turns:
            pause = Pause(turns._replace(taken=turns.taken - 1), coming.round)
    return pause
