"""A scene under way as a file: its text, and one line of JSON that says where play stands."""

from __future__ import annotations

import json
import re
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from wodmagic.core.characters.sheet import State
from wodmagic.core.errors import WodmagicError
from wodmagic.party import storage, versions
from wodmagic.party.loan import Loan
from wodmagic.party.party import Party
from wodmagic.scenes.play import Playthrough
from wodmagic.scenes.record import Alteration, Edit, tick
from wodmagic.scenes.scene import Scene, Situation
from wodmagic.scenes.story import Moment
from wodmagic.syntax.encounters.encounter import read_encounter
from wodmagic.syntax.files import file_text
from wodmagic.syntax.files.saved import framed, group_of, is_older, kind_of

from .encounters import Encounter
from .migration import migrated, migrated_text
from .plain_states import plain, restored

_STANDS = re.compile(r"(?m)^# Where play stands, not to be edited: ([0-9a-f]{8}) (.*?)\s*$")
_HELD_OTHERWISE = (
    "The party already holds this scene as it stood at another point, so keeping this would count some of it twice. "
    "To go on from here, first bring back the party as it was: `%cast history` lists its versions."
)
_NOT_AS_WRITTEN = ValueError, TypeError, KeyError, IndexError, AttributeError  # what JSON of another shape leads to


def _checksum(text: str, state: str) -> str:
    return f"{zlib.crc32(''.join((text + state).split()).encode()):08x}"


# Saving


def _newcomers(play: Playthrough) -> list[list[Any]]:
    """For each, in the order that they came: the step, the side and the cast lines."""
    found = []
    for place in range(len(play.written.members), len(play.scene.members)):
        for number, step in enumerate(play.scene.steps):
            if step.fight and place in step.who:
                side = 1 if step.who.index(place) in step.fight.sides[1] else 0
                found.append([number, side, group_of(play.scene.members[place]).spelled(whole=True)])
    return found


def _leavers(scene: Scene) -> list[list[int]]:
    return [[number, who] for number, step in enumerate(scene.steps) if step.fight for who in sorted(step.fight.gone)]


def _stands(encounter: Encounter, play: Playthrough) -> dict[str, Any]:
    """Where play stands. Only a scene that took some of a party has a `key`, and what goes with it."""
    loan = encounter.loan
    if play.cast.retired:
        play.cast.refresh()  # it has stopped following the party
    stands = {
        "seed": play.seed,
        "drawn": play.moment.drawn,
        "now": plain(play.now()),
        "newcomers": _newcomers(play),
        "party": list(loan.names) if loan else [],
        "title": encounter.scene.title,
        "leavers": _leavers(play.scene),
        "players": play.players,
    }
    if loan:
        bases = {stamp: [plain(states[name]) for name in loan.names] for stamp, states in loan.bases(play).items()}
        stands |= {
            "copies": list(loan.copies),
            "key": loan.key,
            "name": loan.name,
            "bases": {} if loan.refusal else bases,
        }
    return stands


def _essence(play: Playthrough) -> object:
    scene = play.scene
    sheets = [group_of(member).spelled(whole=True) for member in scene.members]
    steps = [(step.key, step.roles, step.fight and step.fight.sides) for step in scene.steps]
    return sheets, steps, plain(play.now()), play.seed


def save_fight(encounter: Encounter, play: Playthrough, path: storage.FileName, like: Path | None = None) -> int | None:
    """If the file held something else, that is now the version returned.

    An autosaved scene has no versions, and is `like` its party's file in who may read it.
    """
    text = encounter.whole_text()
    state = json.dumps(_stands(encounter, play))
    checksum = _checksum(text, state)
    content = framed("fight", f"{text}\n# Where play stands, not to be edited: {checksum} {state}")

    def check(draft: Path) -> None:
        storage.check_reads_back(path, lambda: _essence(load_fight(draft, None)[1]) == _essence(play))

    version = None
    if like is None:
        version = versions.replace(path, content, check)
    else:
        with storage.drafted(path, content, like=like) as draft:
            check(draft)
    if encounter.loan:
        encounter.loan.party.fights_saved[checksum] = tick()
    return version


# Loading


class SavedFight(NamedTuple):
    text: str
    checksum: str
    stands: dict[str, Any]


def _damaged(name: str) -> WodmagicError:
    return WodmagicError(
        f'"{name}" was changed or damaged after it was saved, and is left alone. '
        f"`%cast history {name}` lists any earlier versions."
    )


def read_fight(path: storage.FileName, party: Party | None = None) -> SavedFight:
    """In today's layout, whichever release wrote it. `party` is the one that it is about to be joined to."""
    name = storage.name_of(path)
    content = re.sub("\r\n?", "\n", file_text(name))
    if kind_of(name, content) != "fight":
        raise WodmagicError(f'"{name}" is no saved fight. A party opens with `%cast load`.')
    found = _STANDS.search(content)
    if not found:
        raise _damaged(name)
    checksum, state = found.groups()
    text = content[: found.start()].partition("\n")[2].strip()
    if checksum != _checksum(text, state):
        raise _damaged(name)
    try:
        stands = dict(json.loads(state))
        if is_older(content):
            text = migrated_text(text)
            stands = migrated(stands, text, checksum, party)
        return SavedFight(text, checksum, stands)
    except _NOT_AS_WRITTEN:
        raise _damaged(name) from None


def _as_it_stood(scene: Scene, stands: dict[str, Any]) -> Scene:
    for number, side, lines in stands["newcomers"]:
        text = f"game {scene.game.name}\n{lines}"
        member = read_encounter(text, options=scene.options, cast_only=True).scene.members[0]
        member = replace(member, group=re.sub(" [0-9]+$", "", member.name))
        scene = scene.reinforced(scene.steps[number], [member], side)
    for number, who in stands["leavers"]:
        step = scene.steps[number]
        scene = scene.with_step(step, replace(step, routine=step.fight and step.fight.without(who)))
    return scene


def load_fight(path: storage.FileName, party: Party | None) -> tuple[Encounter, Playthrough]:
    """Those whom it took from a party are joined to this one, where it has them."""
    saved = read_fight(path, party)
    encounter = Encounter(saved.text, None)
    try:
        return encounter, _resumed(encounter, saved, party)
    except _NOT_AS_WRITTEN:
        raise _damaged(storage.name_of(path)) from None


def _resumed(encounter: Encounter, saved: SavedFight, party: Party | None) -> Playthrough:
    """Its play opens with one edit, which brings everyone from their cast lines to where they stood."""
    stands = saved.stands
    encounter.scene = replace(encounter.scene, title=stands["title"])
    encounter.seed = stands["seed"]
    scene = _as_it_stood(encounter.scene, stands)
    now = restored(stands["now"], scene.game)
    alterations: dict[int, Alteration] = {at: partial(_as_saved, state) for at, state in enumerate(now.states)}
    if party and "key" in stands:
        encounter.cast.enlist(scene.members)
        encounter.cast.refresh()
        encounter.borrow(party, stands["party"], stands["copies"], stands["key"])
    if loan := encounter.loan:
        loan.name = stands["name"]
        loan.when = loan.party.fights_saved.get(saved.checksum, loan.when)
        loan.resumed = True
        alterations |= _not_yet_held(loan, stands, now)
    play = encounter.playthrough(encounter.cast, stands["seed"])
    play.players = stands["players"]
    opening = Edit(tuple(alterations.items()), when=loan.when if loan else tick())
    play.resume(scene, Moment(now, drawn=stands["drawn"], edit=opening))
    return play


def _as_saved(saved: State, _state: State) -> State:
    return saved


def _not_yet_held(loan: Loan, stands: dict[str, Any], now: Situation) -> dict[int, Alteration]:
    """For each of the party, the part of the fight that the party's own sheets do not hold."""
    base = stands["bases"].get(loan.party.kept.stamp_of(loan.key))
    if base is None:
        loan.refusal = _HELD_OTHERWISE
        return {}
    before = dict(zip(stands["party"], restored(base, loan.party.scene.game), strict=True))
    here = [loan.cast[name] for name in loan.names]
    return {
        each.place: partial(each.member.sheet.carried, before=before[each.name], after=now.states[each.place])
        for each in here
    }
