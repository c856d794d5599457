"""What `%cast history` shows: a file's earlier versions, each with what tells it from the file as it is now."""

from __future__ import annotations

import time
from pathlib import Path

from wodmagic.api.fight_files import load_fight
from wodmagic.api.scene_copies import copies_of
from wodmagic.core.errors import WodmagicError, either
from wodmagic.core.telling.blocks import Block, Line, Listing, Title, plural
from wodmagic.party import storage, versions
from wodmagic.party.party import load_party
from wodmagic.render.text import meter
from wodmagic.scenes.play import Playthrough
from wodmagic.syntax.files import file_text
from wodmagic.syntax.files.saved import kind_of

_MOST_NAMED = 4
Glance = dict[str, list[str]]  # by name: a character's lines, then each of its meters


def only_file_with_history() -> Path:
    names = sorted(each.name.removesuffix(versions.SUFFIX) for each in Path().glob(f"?*{versions.SUFFIX}"))
    if len(names) != 1:
        some = f" These have earlier versions: {either(names[:10], 'and')}." if names else ""
        raise WodmagicError(f"Name the file, as in `%cast history night.txt` or `%cast restore 3 night.txt`.{some}")
    return storage.located(names[0])


def _glance(path: Path) -> Glance:
    party = load_party(path, {})
    return {
        name: [group.spelled(whole=True), *map(meter, each.member.tracker(each.state).meters)]
        for (name, each), group in zip(party.items(), party.groups().values(), strict=True)
    }


def _differences(then: Glance, now: Glance) -> str:
    said = []
    for name, (lines, *meters) in then.items():
        others = [each for each in meters if each not in now.get(name, ())]
        if others or lines not in now.get(name, ()):
            said.append(f"{name}: {', '.join(others) or 'other entries'}")
    said += [f"no {name}" for name in now if name not in then]
    if len(said) > _MOST_NAMED:
        said = [*said[:_MOST_NAMED], f"and {len(said) - _MOST_NAMED} more"]
    return "; ".join(said) or "the same characters"


def _described(path: Path, now: Glance) -> str:
    try:
        if kind_of(str(path), file_text(str(path))) != "fight":
            return _differences(_glance(path), now)
        encounter, play = load_fight(path, None)
        return f"{encounter.scene.title or 'A scene'}, {how_far(play)}"
    except WodmagicError:
        return "not a party or a fight that can be read"


def how_far(play: Playthrough) -> str:
    if round_number := play.round():
        return f"in round {round_number}"
    steps = len(play.now().outcomes)
    return f"after {plural(steps, 'step')}" if steps else "not begun"


def _when(path: Path) -> str:
    return time.strftime("%d %b %Y, %H:%M:%S", time.localtime(path.stat().st_mtime))


def history_blocks(file: Path) -> list[Block]:
    name = storage.shown(file)
    earlier = versions.versions(file)
    try:
        now = _glance(file)
    except WodmagicError:
        now = {}
    blocks: list[Block] = [Line(f"{name} has no earlier versions.")]
    if earlier:
        rows = [[str(each.number), _when(each.path), _described(each.path, now)] for each in reversed(earlier)]
        blocks = [
            Title(f"Earlier versions of {name}", f"in {storage.shown(versions.folder_of(file))}"),
            Listing(["version", "saved", "how it differs from the file now"], rows),
            Line(f"`%cast restore {earlier[-1].number} {name}` brings one back, and keeps what the file now holds."),
        ]
    for copy in reversed(copies_of(file)):
        load = f'%encounter load "{storage.shown(copy.path)}"'
        blocks.append(Line(f"“{copy.name}” was left unfinished or unkept on {_when(copy.path)}: `{load}`"))
    return blocks
