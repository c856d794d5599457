"""What a game master does to a scene between its moves. Each is one move, which an undo takes back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..core import limits
from ..core.errors import WodmagicError, either
from ..core.game import Member
from ..core.rule import Rule
from ..core.telling import telling_of
from ..fights.fight import Fight
from ..fights.played import Played, Report
from .cast import replaced
from .play import Playthrough
from .scene import SceneStep


def _fight(play: Playthrough, place: int | None = None) -> tuple[SceneStep, Fight]:
    step = play.coming_fight()
    if not (step and step.fight):
        raise WodmagicError("That is for a fight. Play on until the next step is one that takes place.")
    if place is not None and place not in step.who:
        raise WodmagicError(f"{play.scene.members[place].name} is not in this fight.")
    return step, step.fight


def apply(play: Playthrough, text: str, place: int, rule: Rule) -> None:
    """`takes` or `heals`, outside the steps."""
    now, step, state = play.now(), play.step, play.cast.states[place]
    rule = rule.played_by(state)
    rule.check()
    fight = step.fight if step and now.pause and place in step.who else None
    if step and fight and (call := fight.intervention(step.who.index(place), rule)):
        play.interject(step, call)
        return
    path, telling = play.thrown(rule.start()), telling_of(rule, [play.scene.members[place].name])
    states = replaced(now.states, [(place, rule.aftermath(path.end, state)[0])])
    play.intervene(now._replace(states=states), [Report(text, "done", path.dice, telling.picture(path))], threw=True)


def aim(play: Playthrough, place: int, target: int | None) -> None:
    """Have a fighter attack this foe for as long as it stands. None leaves it to the fight's tactic."""
    (step, fight), now, names = _fight(play, place), play.now(), list(play.cast)
    fighter, aims = step.who.index(place), dict(now.aims)
    aims.pop(fighter, None)
    text = f"{names[place]} picks targets by the tactic"
    if target is not None:
        if target not in [step.who[foe] for foe in fight.foes(fighter)] or not now.states[target].standing:
            raise WodmagicError(f"{names[target]} is not a standing foe of {names[place]}. Choose another target.")
        aims[fighter], text = step.who.index(target), f"{names[place]} goes for {names[target]}"
    play.intervene(now._replace(aims=tuple(aims.items())), [Report(text, "done")])


def choices(play: Playthrough, place: int) -> dict[int, str]:
    """The actions that a fighter could take now, by their numbers."""
    (step, fight), now = _fight(play, place), play.now()
    played = Played(fight, step.own(now.states), now.pause, play.thrown)
    played.run(fight.choices(step.who.index(place)))
    return dict(played.outcome)


def order(play: Playthrough, place: int, number: int | None) -> None:
    """Have a fighter take this action on its next turn. None leaves it to the tactic."""
    (step, _), now, name = _fight(play, place), play.now(), play.scene.members[place].name
    fighter, orders = step.who.index(place), dict(now.orders)
    orders.pop(fighter, None)
    text = f"{name} picks an action by the tactic"
    if number is not None:
        if number not in (possible := choices(play, place)):
            raise WodmagicError(f"{name} cannot take that action now. Pick another.")
        orders[fighter], text = number, f"{name} will use {possible[number]}"
    play.intervene(now._replace(orders=tuple(orders.items())), [Report(text, "done")])


def toggle(play: Playthrough, place: int, condition: str) -> None:
    (step, fight), state = _fight(play, place), play.cast.states[place]
    if not state.standing:
        raise WodmagicError(f"{play.scene.members[place].name} is down, and falling ends all conditions.")
    if condition not in (*fight.conditions, *fight.conditions_of(state)):
        raise WodmagicError(f"The conditions are {either(fight.conditions, 'and') or 'not a part of this game'}.")
    play.interject(step, fight.toggling(step.who.index(place), condition))


def reinforce(play: Playthrough, members: Sequence[Member]) -> None:
    """They join the side that has most of their kind, for this fight, and act last in each round."""
    (step, fight), now, scene = _fight(play), play.now(), play.scene
    if len(scene.members) + len(members) > limits.COMBATANTS:
        raise WodmagicError(f"An encounter has at most {limits.COMBATANTS} combatants. Add fewer.")
    members = _renamed(members, scene.members)
    kin = [sum(fight.members[at].pc == members[0].pc for at in side) / len(side) for side in fight.sides]
    pause = now.pause
    if pause and fight.initiative():
        last = range(len(fight.members), len(fight.members) + len(members))
        pause = pause._replace(turns=pause.turns._replace(order=(*pause.turns.order, *last)))
    after = now._replace(states=(*now.states, *(member.start for member in members)), pause=pause)
    text = f"{either([member.name for member in members], 'and')} {'joins' if len(members) == 1 else 'join'} the fight"
    reports = [Report(text, "done")]
    if unread := members[0].sheet.ignoring:
        reports.append(Report(f"Not counted: {', '.join(unread)}", "done"))
    play.intervene(after, reports, scene.reinforced(step, members, int(kin[1] >= kin[0])))


def _renamed(members: Sequence[Member], present: Sequence[Member]) -> list[Member]:
    """More of a kind that is there already go on from its numbers."""
    taken, renamed = {member.name.casefold() for member in present}, []
    for member in members:
        name, number = member.name, sum(each.group.casefold() == member.group.casefold() for each in present)
        if number:
            name = f"{member.group} {number + 1}"
        while name.casefold() in taken:
            number += 1
            name = f"{member.group} {number + 1}"
        taken.add(name.casefold())
        renamed.append(replace(member, name=name))
    return renamed
