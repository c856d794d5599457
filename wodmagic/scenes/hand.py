"""What a game master does to a scene between its moves. Each is one move, which an undo takes back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import attrgetter, methodcaller

from wodmagic.core import limits
from wodmagic.core.characters.game import Member
from wodmagic.core.errors import WodmagicError, either, in_words
from wodmagic.core.rules.effects import AmountEffect
from wodmagic.core.rules.rule import Rule
from wodmagic.core.telling.blocks import Line
from wodmagic.core.telling.telling import AmountTelling, telling_of
from wodmagic.engines.faces import GivenFaces
from wodmagic.fights.asking import Hands, Leave
from wodmagic.fights.fight import Fight, Playable
from wodmagic.fights.played import AsItWas, Pause, Played, Report

from .next_moment import at_the_marked_turn, throwers_of
from .play import Playthrough
from .record import Alteration, Edit, States, aftermath
from .scene import SceneStep, Situation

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
    if isinstance(telling, AmountTelling) and (came_to := telling.came_to(path)):
        text += f" ({came_to})"
    elif not (path.dice or telling.why(path)) and alteration(state) == state:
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
    order, taken, _ = pause.turns
    others = [each for each in order if each != fighter]
    at = next((at for at, each in enumerate(others) if totals.get(each, -_LAST) < totals[fighter]), len(others))
    acted = fighter in order[:taken]
    passed = taken - 1 if acted else taken  # the others whose turns are over
    round_is_over = taken == len(order)
    if at < passed or (acted and at == passed) or round_is_over:
        passed += 1
    return pause.reordered((*others[:at], fighter, *others[at:]), passed)


def remove(play: Playthrough, place: int) -> None:
    """Someone flees or gives up. It stays in the cast, for the steps that follow."""
    step, fight = _fight(play, place)
    scene = play.scene.with_step(step, replace(step, routine=fight.without(step.who.index(place))))
    play.intervene(play.now(), [Report(f"{play.scene.members[place].name} leaves the fight", "done")], scene)


def toggle(play: Playthrough, place: int, condition: str) -> None:
    """Give a condition that the rules play, or end it."""
    step, fight = _fight(play, place)
    state = play.cast.states[place]
    if state.dead:
        raise WodmagicError(f"{play.scene.members[place].name} is dead, and death ends all conditions.")
    if fight.condition_named(condition) != condition and condition not in fight.conditions_of(state):
        raise WodmagicError(f"The conditions are {either(fight.conditions, 'and') or 'not a part of this game'}.")
    toggling = methodcaller("toggling", step.who.index(place), condition)
    play.make(lambda hands: play.interject(step, toggling, hands, play.now()))


def give_condition(play: Playthrough, place: int, typed: str) -> None:
    """One that the rules do not play is a label: it is shown until the fight ends, and changes no dice."""
    _, fight = _fight(play, place)
    now, name, typed = play.now(), play.scene.members[place].name, " ".join(typed.split())
    if len(typed) > limits.CONDITION_NAME or not typed.isprintable():
        raise WodmagicError(f"A condition's name is plain text of at most {limits.CONDITION_NAME} characters.")
    if not typed or "," in typed:
        raise WodmagicError("Type one condition at a time, such as `grappled`.")
    played, labels = fight.condition_named(typed), now.labels_of(place)
    if (played or typed).casefold() in map(str.casefold, [*labels, *fight.conditions_of(now.states[place])]):
        raise WodmagicError(f"{name} has that condition already. Press it to end it.")
    if played:
        toggle(play, place, played)
        return
    if len(labels) >= limits.CONDITIONS:
        raise WodmagicError(f"A character has at most {limits.CONDITIONS} such conditions. End one first.")
    report = Report(f"{name} is now {typed}, which changes no dice", "done")
    play.intervene(now._replace(labels=(*now.labels, (place, typed))), [report])


def end_label(play: Playthrough, place: int, label: str) -> None:
    now, name = play.now(), play.scene.members[place].name
    if label not in now.labels_of(place):
        raise WodmagicError(f"{name} does not have that condition.")
    left = tuple(each for each in now.labels if each != (place, label))
    play.intervene(now._replace(labels=left), [Report(f"{label[0].upper()}{label[1:]} ends for {name}", "done")])


def fight_on(play: Playthrough, place: int) -> None:
    """If the last step was a fight that ended because the side of someone who has got up was down, it goes on."""
    now = play.now()
    done = len(now.outcomes)
    step = play.scene.steps[done - 1] if done and not now.pause else None
    if not (step and step.fight and place in step.who and now.outcomes[-1] in ("victory", "defeat")):
        return
    beaten = step.fight.sides[1 if now.outcomes[-1] == "victory" else 0]
    fights_next = play.step and play.step.fight and place in play.step.who
    if fights_next or step.who.index(place) not in beaten:
        return
    again, edit = Situation(now.states, now.outcomes[:-1]), None
    last = next((each for each in reversed(play.moments()) if each.played), None)
    if last and last.played and last.before and len(last.before.situation.outcomes) == done - 1:
        then = last.before.situation
        played = _without_its_ending(last.played, step.own(then.states), then)
        again = then._replace(states=now.states, pause=played.pause, totals=tuple(played.totals.items()), orders=())
        changes = zip(step.who, step.fight.members, last.played.states, played.states, strict=True)
        undone = [
            (at, partial(who.sheet.carried, before=old, after=new)) for at, who, old, new in changes if old != new
        ]
        edit = Edit(tuple(undone))
    play.intervene(again, [Report("The fight goes on", "done")], edit=edit)


def _without_its_ending(played: Played, states: States, then: Situation) -> Played:
    """The last move of a fight again, up to where the dying are tended and conditions end."""
    fight = copy(played.routine)
    assert isinstance(fight, Fight)
    fight.unending = True
    again = Played(fight, states, then.pause, AsItWas(played), dict(then.totals))
    again.run(methodcaller("resumed" if then.pause else "start"))
    return again


def reinforce(play: Playthrough, members: Sequence[Member]) -> None:
    """Each joins the side that has most of its kind, for this fight, and acts last in each round."""
    step, fight = _fight(play)
    now, scene = play.now(), play.scene
    if len(scene.members) + len(members) > limits.COMBATANTS:
        raise WodmagicError(f"An encounter has at most {limits.COMBATANTS} combatants. Add fewer.")
    members = _renamed(members, scene.members)
    pause = now.pause
    if pause and fight.initiative():
        last = range(len(fight.members), len(fight.members) + len(members))
        pause = at_the_marked_turn(step, pause, now.states)
        order, taken, _ = pause.turns
        round_is_over = taken == len(order)
        pause = pause.reordered((*order, *last), taken + len(last) if round_is_over else taken)
    after = now._replace(states=(*now.states, *(member.start for member in members)), pause=pause)
    for pc, alike in groupby(members, attrgetter("pc")):
        kin = [sum(fight.members[at].pc == pc for at in side) / max(1, len(side)) for side in fight.sides]
        scene = scene.reinforced(scene.steps[len(now.outcomes)], list(alike), 1 if kin[1] >= kin[0] else 0)
    said = [f"{in_words([member.name for member in members])} {'joins' if len(members) == 1 else 'join'} the fight"]
    unread: list[str] = []
    for sheet in dict.fromkeys(member.sheet for member in members):
        unread += [*sheet.ignoring, *(each.text for each in (*sheet.unused(()), *sheet.unused_in_a_fight()))]
    if unread:
        said.append(f"Not counted: {', '.join(dict.fromkeys(unread))}")
    play.intervene(after, [Report(text, "done") for text in said], scene)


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
