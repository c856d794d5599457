"""What is done with each file under `saved`, and what is noted of it.

Each folder there has the files that one release wrote, and `opened.json`, which is what ee66a10 noted of
them. None of it is ever edited.
"""

from tests.notebook.clicks import click
from wodmagic import WodmagicError
from wodmagic.notebook.widgets.live import LIVE


def party_opened(notebook, file, phrases):
    """Its text and its screen, and then each phrase's odds and roll, made in turn."""
    party = notebook(f'%cast load "{file}"')
    noted = {"text": party.text.splitlines(), "shown": repr(party).splitlines(), "rolls": []}
    for phrase in phrases:
        chance = notebook(f"%odds {phrase}").chance
        roll = notebook(f"%roll {phrase} seed 1")
        faces = " ".join(str(die.face) for die in roll.dice)
        noted["rolls"].append(f"{phrase}: chance {chance}, faces {faces}, {roll.outcome}")
    return noted | {"afterwards": party.text.splitlines()}


def fight_resumed(notebook, file, party_file):
    """Where it stands, each roll from there to its end, and what Keep makes of the party."""
    party = notebook(f'%cast load "{party_file}"') if party_file else None
    scene = notebook(f'%encounter load "{file}"')
    view = LIVE.others[-1][1]
    noted = {"title": scene.scene.title, "game": scene.scene.game.name, "shown": repr(scene.cast).splitlines()}
    click(view.panel, "end")
    noted["rolls"] = [f"{each['phrase']}: {each['faces']}: {each['outcome']}" for each in view.play.records()]
    noted["end"] = repr(scene.cast).splitlines()
    if party:
        noted["kept"] = _kept(scene, party)
    return noted


def _kept(scene, party):
    try:
        scene.keep()
    except WodmagicError:
        return "refused"
    return party.text.splitlines()


def opened(notebook, folder, case):
    if "fight" in case:
        return fight_resumed(notebook, folder / case["fight"], case["party"] and folder / case["party"])
    return party_opened(notebook, folder / case["party"], case["phrases"])
