"""A scene under way as a file: its text, and one line of JSON that says where play stands."""

from __future__ import annotations

import json
import re
import zlib
from typing import Any

from ..core.errors import WodmagicError
from ..core.formula import Formula, spelled
from ..fights.moves import Turns
from ..fights.played import Pause
from ..scenes.play import Playthrough
from ..scenes.scene import Scene, Situation
from ..scenes.story import Moment
from ..syntax.encounter import read_encounter
from ..syntax.files import file_text
from ..syntax.notation import read_amount
from ..syntax.saved import framed, group_of, kind_of
from ..syntax.tokens import Cursor
from . import storage
from .encounters import Encounter

_STANDS = re.compile(r"(?m)^# Where play stands, not to be edited: ([0-9a-f]{8}) (.*?)\s*$")


def _plain(value: Any) -> Any:
    if isinstance(value, Formula) and not isinstance(value, int):
        return {"dice": spelled(value)}
    if hasattr(value, "_asdict"):
        return {"": type(value).__name__, **{name: _plain(each) for name, each in value._asdict().items()}}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _restored(value: Any, types: dict[str, type]) -> Any:
    if isinstance(value, list):
        return tuple(_restored(each, types) for each in value)
    if not isinstance(value, dict):
        return value
    if "" not in value:
        return read_amount(Cursor(value["dice"]))
    return types[value[""]](**{name: _restored(each, types) for name, each in value.items() if name})


def _checksum(text: str, state: str) -> str:
    return f"{zlib.crc32(''.join((text + state).split()).encode()):08x}"


def _newcomers(play: Playthrough) -> list[list[Any]]:
    """For each, in the order that they came: the step, the side and the cast lines."""
    found = []
    for place in range(len(play.written.members), len(play.scene.members)):
        for number, step in enumerate(play.scene.steps):
            if step.fight and place in step.who:
                side = int(step.who.index(place) in step.fight.sides[1])
                found.append([number, side, group_of(play.scene.members[place]).spelled(whole=True)])
    return found


def save_fight(encounter: Encounter, play: Playthrough, path: storage.FileName, overwrite: bool) -> None:
    text = encounter.whole_text()
    stands = {"seed": play.seed, "drawn": play.moment.drawn, "now": _plain(play.now()), "newcomers": _newcomers(play)}
    state = json.dumps(stands | {"party": encounter.loan.names if encounter.loan else []})
    line = f"# Where play stands, not to be edited: {_checksum(text, state)} {state}"
    storage.write(path, framed("fight", f"{text}\n{line}"), overwrite)


def _reinforced(scene: Scene, number: int, side: int, lines: str) -> Scene:
    step = scene.steps[number]
    member = read_encounter(f"game {scene.game.name}\n{lines}", options=scene.options, cast_only=True).scene.members[0]
    return scene.reinforced(step, [member], side)


def load_fight(name: str) -> tuple[Encounter, Playthrough, list[str]]:
    """With the names of those who were taken from a party."""
    content = file_text(name)
    if kind_of(name, content) != "fight":
        raise WodmagicError(f'"{name}" is no saved fight. A party opens with `%cast load`.')
    damaged = WodmagicError(f'"{name}" was changed or damaged after it was saved, and is left alone. Use a backup.')
    found = _STANDS.search(content)
    text = content[: found.start()].partition("\n")[2].strip() if found else ""
    if not found or found[1] != _checksum(text, found[2]):
        raise damaged
    encounter = Encounter(text, None)
    try:
        stands, scene = json.loads(found[2]), encounter.scene
        types = {each.__name__: each for each in (Situation, Pause, Turns, *scene.game.state_types)}
        for newcomer in stands["newcomers"]:
            scene = _reinforced(scene, *newcomer)
        encounter.seed = stands["seed"]
        play = Playthrough(encounter.scene, encounter.cast, stands["seed"])
        play.resume(scene, Moment(_restored(stands["now"], types), drawn=stands["drawn"]))
        return encounter, play, stands["party"]
    except (ValueError, TypeError, KeyError, IndexError, AttributeError):
        raise damaged from None
