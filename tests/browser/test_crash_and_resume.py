"""A whole night with players at the table, through a crash."""

import pytest
from playwright.sync_api import expect

from wodmagic.party.party import load_party

pytestmark = pytest.mark.slow

HEROES = ("Bruna", "Ilse", "Wren", "Ort")
PARTY = "%%cast\ngame dnd5e\n" + "\n".join(f"pc {name}: hp 40, ac 12, attack +5 1d8, slots 3" for name in HEROES)
FIGHT = "%%encounter The old mill\nseed 3\nparty\nnpc Ogre: hp 99, ac 11, init -20, attack +30 5"


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True).first


def test_three_rounds_for_four_players_come_back_after_a_crash(lab, shoot):
    lab.run("night.ipynb", PARTY, "%cast autosave mill.txt", FIGHT, "")
    screen = lab.live(3)
    button(screen, "Players play their own turns").click()
    expect(button(screen, "Players play their own turns")).to_have_attribute("aria-pressed", "true")
    for name, total in zip(HEROES, (20, 15, 10, 5), strict=True):
        screen.get_by_role("textbox", name=f"Initiative, {name}").fill(str(total))
    button(screen, "Roll initiative").click()
    main, ogre, places = screen.locator(".wod-main").first, 99, set()
    for _ in range(3):
        for name in HEROES:
            expect(screen.locator("[aria-current]")).to_contain_text(name)
            button(screen, f"{name}, Slots 1: spend one").dblclick()
            expect(screen.locator(".wod-window")).to_contain_text(f"{name} spends a level 1 slot")
            button(screen, "Ogre").click()
            expect(screen.locator(".wod-picked")).to_contain_text("Ogre")
            screen.get_by_role("textbox", name="Amount").fill("4")
            screen.get_by_role("textbox", name="Amount").press("Enter")
            expect(screen.locator(".wod-window")).to_contain_text(f"Ogre takes 4: {(ogre := ogre - 4)} left")
            expect(main).to_have_text("End turn")
            places.add((main.bounding_box()["x"], main.bounding_box()["y"] - screen.bounding_box()["y"]))
            main.dblclick()
        expect(main).to_have_text("Next turn")
        main.click()
        expect(screen.locator(".wod-window")).to_contain_text("Ogre")
    assert len(places) == 1
    button(screen, "Keep").click()
    expect(screen).to_contain_text("The party has kept this")
    night = load_party(lab.folder / "mill.txt", {})
    assert night["Bruna"].health < 40 and night.text.count("spent slots 3") == 4

    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.command("notebook:run-all-cells")
    expect(lab.live(2)).to_contain_text("Autosave is paused")
    shoot(lab.output(2), "paused")
    button(lab.live(2), "Load the file").click()
    expect(lab.live(1)).to_contain_text(f"{night['Bruna'].health}/40")
    lab.cell(4).locator(".cm-content").fill(lab.live(2).locator(".wod-copy").inner_text())
    lab.command("notebook:run-cell")
    expect(lab.live(4)).to_contain_text("round 4")
    expect(lab.live(4)).to_contain_text("51/99")
    expect(lab.live(4)).to_contain_text("The fight goes on from here.")
    assert load_party(lab.folder / "mill.txt", {}).text == night.text
