"""Those who join a fight are on their own side when it is saved and opened again."""

import pytest

from wodmagic import encounter
from wodmagic.api.fight_files import load_fight, save_fight
from wodmagic.scenes import hand
from wodmagic.syntax.encounters.newcomers import read_cast_line


@pytest.mark.parametrize("step", ["fight", "fight Orc vs Ann"])
def test_saved_reinforcements_keep_their_sides(step, tmp_path):
    scene = encounter(f"game dnd5e\npc Ann: like fighter 5\nnpc Orc\n{step}", seed=1)
    play = scene.playthrough(scene.cast, 1)
    play.next()
    for line in "Wolf", "pc Tom: like guard":
        hand.reinforce(play, read_cast_line(line, play.scene.game, {}, play.scene.members))
    save_fight(scene, play, tmp_path / "fight.txt")
    fight = load_fight(tmp_path / "fight.txt", None)[1].scene.steps[0].fight
    sides = [[fight.members[who].name for who in side] for side in fight.sides]
    assert sides == [["Ann", "Tom"], ["Orc", "Wolf"]][:: 1 if step == "fight" else -1]
