"""Powers on the screens, in saved fights and in the log."""

from tests.notebook.clicks import latest, press

CAST = """%%cast
Mara: Brujah, strength 3, stamina 3, willpower 4, brawl 3, hunger 1, potence 2 (Prowess), fortitude 2 (Toughness)
Ash: Ahroun, strength 3, stamina 2, brawl 2, rage 4, fights in crinos"""
RAID = "%%encounter\nseed 2\nparty\nnpc Sheriff\nfight all out within 4"


def test_a_saved_fight_keeps_powers_and_forms_and_ends_the_same(notebook):
    notebook(CAST)
    scene = notebook(RAID)
    press(latest("EncounterView"), "Next round")
    notebook("%encounter save fight.txt")
    midway = scene.cast.states
    assert midway[0].uses("Prowess") and midway[1].uses("Crinos")
    press(latest("EncounterView"), "To the end")
    resumed = notebook("%encounter load fight.txt")
    assert resumed.cast.states == midway
    press(latest("EncounterView"), "To the end")
    assert resumed.cast.states == scene.cast.states != midway


def test_a_kept_fight_leaves_powers_on_beside_those_switched_on_meanwhile(notebook):
    party = notebook(CAST)
    scene = notebook("%%encounter\nparty\nMara uses Prowess\nAsh shifts to crinos\nAsh takes 8 unhalved")
    notebook("%roll Mara uses Toughness; Ash shifts to glabro")
    scene.play(seed=1).keep()
    assert [name for name, _ in party["Mara"].state.using] == ["Prowess", "Toughness"]
    health, (form,) = party["Ash"].state.health, party["Ash"].state.using
    assert health.boxes == 5 + form[1] and health.empty >= 0


def test_a_power_is_a_switch_that_shows_its_cost(notebook):
    mara = notebook(CAST)["Mara"]

    def switch():
        return next(
            each for each in mara.member.game.narrator.controls(mara.member, mara.state) if each.label == "Prowess"
        )

    assert (switch().on, switch().note) == (False, "1 Rouse check")
    for on in True, False:
        notebook(f"%roll Mara {switch().does}")
        assert switch().on is on
    assert "Mara uses Prowess" in str(notebook("%rolls"))
