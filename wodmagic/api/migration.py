"""Bringing a saved file of any release to today's layout, as it is opened. No other code knows of older layouts.

All files so far have format 1, and only the first fights need anything. A party is its cast lines, whose notes may be
missing. A field that a state has gained takes its default.
"""

from __future__ import annotations

from typing import Any

from wodmagic.core.characters.sheet import State
from wodmagic.party.loan import is_same_shape, settled
from wodmagic.party.party import Party
from wodmagic.scenes.cast import Character

from .encounters import Encounter
from .plain_states import plain, restored


def migrated(stands: dict[str, Any], text: str, checksum: str, party: Party | None) -> dict[str, Any]:
    """Where a fight's play stands, in today's layout. `party` is the one that it is about to be joined to.

    The first fights have only `seed`, `drawn`, `now`, `newcomers` and `party`.
    """
    if "title" in stands:
        return stands
    encounter = Encounter(text, None)
    stands = {**stands, "title": encounter.scene.title, "leavers": [], "players": False}
    if stands["party"]:
        bases = _bases(stands, encounter, checksum, party) if party else {}
        stands |= {"copies": [], "key": checksum, "name": encounter.scene_name(), "bases": bases}
    return stands


def _bases(stands: dict[str, Any], encounter: Encounter, key: str, party: Party) -> dict[str, Any]:
    """The states from which the fight's changes count, which such a file does not hold.

    They are those of its text. But if the party is just as the fight left it, then the fight was kept already, and
    counts from there.
    """
    taken = [encounter.cast[name] for name in stands["party"]]
    now = restored(stands["now"], encounter.scene.game)
    ends = {each.name: settled(each.member, now.states[each.place]) for each in taken}
    was_kept = all(_stands_so(party, each, ends[each.name]) for each in taken if _is_of(party, each))
    before = list(ends.values()) if was_kept else [each.member.start for each in taken]
    return {party.kept.stamp_of(key): [plain(state) for state in before]}


def _is_of(party: Party, character: Character) -> bool:
    return character.name in party and is_same_shape(party[character.name].member.start, character.state)


def _stands_so(party: Party, character: Character, state: State) -> bool:
    own = party[character.name]
    return settled(own.member, own.state) == state
