"""What a game master does to a scene between its moves. Each is one move, which an undo takes back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from operator import methodcaller

from wodmagic.core import limits
from wodmagic.core.characters.game import Member
from wodmagic.core.errors import WodmagicError, either, in_words
from wodmagic.core.rules.effects import AmountEffect
from wodmagic.core.rules.rule import Rule
from wodmagic.core.telling.blocks import Line
from wodmagic.core.telling.telling import telling_of
from wodmagic.engines.faces import GivenFaces
from wodmagic.fights.asking import Hands, Leave
from wodmagic.fights.fight import Fight, Playable
from wodmagic.fights.moves import Turns
from wodmagic.fights.played import Pause, Played, Report

from .next_moment import throwers_of
from .play import Playthrough
from .record import Alteration, Edit, aftermath
from .scene import SceneStep

_LAST = 10**9  # a newcomer has no initiative until it is given one


def _fight(play: Playthrough, place: int | None = None) -> tuple[SceneStep, Fight]:
    step = play.coming_fight()
    if not (step and step.fight):
        raise WodmagicError("That is for a fight. Play on until the next step is one that takes place.")
    if place is not None and (place not in step.who or step.who.index(place) in step.fight.gone):
        raise WodmagicError(f"{play.scene.members[place].name} is not in this fight.")
    return step, step.fight


def apply(play: Playthrough, place: int, rule: Rule) -> None:
    """A roll for one character, such as `takes` or `heals`, outside the steps.

    The press asks for that roll. A save or a soak that an amount leads to is still the player's.
    """
    play.make(partial(_apply, play, place, rule), Leave(() if isinstance(rule, AmountEffect) else (place,)))


def _apply(play: Playthrough, place: int, rule: Rule, hands: Hands) -> None:
    step, now, name = play.coming_fight(), play.now(), play.scene.members[place].name
    state = now.states[place]
    if obstacle := rule.obstacle([state]):
        raise obstacle.error()
    rule = rule.played_by(state)
    rule.check()
    if step and step.fight and place in step.who and step.fight.intervention(fighter := step.who.index(place), rule):
        if step.fight.is_that_roll(rule):
            if fighter in now.rolled:
                raise WodmagicError(f"{name} has rolled for this turn. To correct it, press Undo or click the dots.")
            now = now._replace(rolled=(*now.rolled, fighter))
        play.interject(step, methodcaller("intervention", fighter, rule), hands, now)
        return
    path, telling = hands.throw(rule.start(), throwers_of(rule, [place], "")), telling_of(rule, [name])
    alteration = partial(aftermath, rule, path.end, (state,), 0)
    text = ": ".join(filter(None, [telling.verdict(path), telling.why(path)]))
    if not path.dice and alteration(state) == state:
        text = f"Nothing changes for {name}"
    blocks = [*telling.picture(path), *(Line(note, "quiet") for note in telling.notes(path))]
    report = Report(text if name in text else f"{name}: {text}", path.outcome, path.dice, blocks)
    play.intervene(now, [report], edit=Edit(((place, alteration),)))


def mark_rolled(play: Playthrough, place: int) -> None:
    """Say that the dying roll of someone's coming turn has been made at the table, or that it has not."""
    step, _ = _fight(play, place)
    now, fighter = play.now(), step.who.index(place)
    text = f"{play.scene.members[place].name} has {'yet to roll' if fighter in now.rolled else 'rolled'} for this turn"
    play.intervene(now._replace(rolled=tuple({fighter}.symmetric_difference(now.rolled))), [Report(text, "done")])


def change(play: Playthrough, place: int, alteration: Alteration, text: str) -> None:
    play.intervene(play.now(), [Report(text, "done")], edit=Edit(((place, alteration),)))


def aim(play: Playthrough, place: int, target: int | None) -> None:
    """Have a fighter attack this foe for as long as it stands. None leaves it to the fight's tactic."""
    step, fight = _fight(play, place)
    now, names = play.now(), list(play.cast)
    fighter = step.who.index(place)
    aims = dict(now.aims)
    aims.pop(fighter, None)
    text = f"{names[place]} picks targets by the tactic"
    if target is not None:
        if target not in [step.who[foe] for foe in fight.foes(fighter)] or not now.states[target].standing:
            raise WodmagicError(f"{names[target]} is not a standing foe of {names[place]}. Choose another target.")
        aims[fighter] = step.who.index(target)
        text = f"{names[place]} goes for {names[target]}"
    play.intervene(now._replace(aims=tuple(aims.items())), [Report(text, "done")])


def choices(play: Playthrough, place: int) -> dict[int, Playable]:
    """The actions that a fighter could take now, by their numbers."""
    step, fight = _fight(play, place)
    now = play.now()
    played = Played(fight, step.own(now.states), now.pause, Hands(GivenFaces([])))
    played.run(methodcaller("choices", step.who.index(place)))
    return dict(played.outcome)


def order(play: Playthrough, place: int, number: int | None) -> None:
    """Add an action to all that a fighter does on its next turn. None leaves that turn to the tactic again."""
    step, _ = _fight(play, place)
    now = play.now()
    name = play.scene.members[place].name
    fighter = step.who.index(place)
    possible = choices(play, place)
    if number is None:
        orders = tuple(each for each in now.orders if each[0] != fighter)
        text = f"{name} has no chosen action"
    elif number in possible and len(now.ordered().get(fighter, ())) < limits.ACTIONS:
        orders = (*now.orders, (fighter, number))
        text = f"{name} will use {possible[number].name}"
    else:
        raise WodmagicError(f"{name} cannot take that action now. Pick another.")
    play.intervene(now._replace(orders=orders), [Report(text, "done")])


def direct(play: Playthrough, place: int, target: int) -> None:
    """Add a target to the action that was chosen last, or take it off again."""
    step, _ = _fight(play, target)
    now, names = play.now(), list(play.cast)
    own = [at for at, each in enumerate(now.orders) if step.who[each[0]] == place]
    fighter, number, *targets = now.orders[own[-1]] if own else (0, -1)
    action = choices(play, place).get(number)
    new = step.who.index(target)
    if not (action and action.aimed):
        raise WodmagicError(f"Choose an action for {names[place]} first.")
    if new in targets:
        targets.remove(new)
    else:
        targets = [*targets, new] if action.several else [new]
    whom = in_words([names[step.who[each]] for each in targets]) or "whom the tactic picks"
    orders = (*now.orders[: own[-1]], (fighter, number, *targets), *now.orders[own[-1] + 1 :])
    play.intervene(now._replace(orders=orders), [Report(f"{names[place]} will use {action.name} on {whom}", "done")])


def set_initiative(play: Playthrough, totals: Mapping[int, int]) -> None:
    """Before the fight these are not rolled. During it they move each fighter in the order."""
    now = play.now()
    known, pause = dict(now.totals), now.pause
    for place, total in totals.items():
        fighter = _fight(play, place)[0].who.index(place)
        known[fighter] = total
        pause = pause and _reordered(pause, fighter, known)
    text = ", ".join(f"{play.scene.members[place].name} {total}" for place, total in totals.items())
    play.intervene(now._replace(totals=tuple(known.items()), pause=pause), [Report(f"Initiative: {text}", "done")])


def _reordered(pause: Pause, fighter: int, totals: Mapping[int, int]) -> Pause:
    """One who has just acted is not up next. One who moves to before the present turn waits for the next round."""
    order, taken, rounds_left = pause.turns
    others = [each for each in order if each != fighter]
    at = next((at for at, each in enumerate(others) if totals.get(each, -_LAST) < totals[fighter]), len(others))
    acted = fighter in order[:taken]
    passed = taken - 1 if acted else taken  # the others whose turns are over
    round_is_over = taken == len(order)
    if at < passed or (acted and at == passed) or round_is_over:
        passed += 1
    order = (*others[:at], fighter, *others[at:])
    if passed:
        return Pause(Turns(order, passed, rounds_left), pause.round)
    return Pause(Turns(order, len(order), None if rounds_left is None else rounds_left + 1), pause.round - 1)


def remove(play: Playthrough, place: int) -> None:
    """Someone flees or gives up. It stays in the cast, for the steps that follow."""
    step, fight = _fight(play, place)
    scene = play.scene.with_step(step, replace(step, routine=fight.without(step.who.index(place))))
    play.intervene(play.now(), [Report(f"{play.scene.members[place].name} leaves the fight", "done")], scene)


def toggle(play: Playthrough, place: int, condition: str) -> None:
    step, fight = _fight(play, place)
    state = play.cast.states[place]
    if not state.standing:
        raise WodmagicError(f"{play.scene.members[place].name} is down, and falling ends all conditions.")
    if condition not in (*fight.conditions, *fight.conditions_of(state)):
        raise WodmagicError(f"The conditions are {either(fight.conditions, 'and') or 'not a part of this game'}.")
    toggling = methodcaller("toggling", step.who.index(place), condition)
    play.make(lambda hands: play.interject(step, toggling, hands, play.now()))


def reinforce(play: Playthrough, members: Sequence[Member]) -> None:
    """They join the side that has most of their kind, for this fight, and act last in each round."""
    step, fight = _fight(play)
    now, scene = play.now(), play.scene
    if len(scene.members) + len(members) > limits.COMBATANTS:
        raise WodmagicError(f"An encounter has at most {limits.COMBATANTS} combatants. Add fewer.")
    members = _renamed(members, scene.members)
    kin = [sum(fight.members[at].pc == members[0].pc for at in side) / max(1, len(side)) for side in fight.sides]
    pause = now.pause
    if pause and fight.initiative():
        last = range(len(fight.members), len(fight.members) + len(members))
        pause = pause._replace(turns=pause.turns._replace(order=(*pause.turns.order, *last)))
    after = now._replace(states=(*now.states, *(member.start for member in members)), pause=pause)
    text = f"{in_words([member.name for member in members])} {'joins' if len(members) == 1 else 'join'} the fight"
    reports = [Report(text, "done")]
    sheet = members[0].sheet
    if unread := [*sheet.ignoring, *(each.text for each in (*sheet.unused(()), *sheet.unused_in_a_fight()))]:
        reports.append(Report(f"Not counted: {', '.join(unread)}", "done"))
    side = 1 if kin[1] >= kin[0] else 0
    play.intervene(after, reports, scene.reinforced(step, members, side))


def _renamed(members: Sequence[Member], present: Sequence[Member]) -> list[Member]:
    """More of a kind that is there already go on from its numbers."""
    taken = {member.name.casefold() for member in present}
    renamed = []
    for member in members:
        name = member.name
        number = sum(each.group.casefold() == member.group.casefold() for each in present)
        if number:
            name = f"{member.group} {number + 1}"
        while name.casefold() in taken:
            number += 1
            name = f"{member.group} {number + 1}"
        taken.add(name.casefold())
        renamed.append(replace(member, name=name))
    return renamed
