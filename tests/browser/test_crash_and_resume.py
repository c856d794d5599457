"""A whole night with players at the table, through a crash."""

import os
import re
import signal

import pytest
from playwright.sync_api import expect

import wodmagic.api  # noqa: F401 (it registers the games)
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
            expect(screen.locator(".wod-latest")).to_contain_text(f"{name} spends a level 1 slot")
            button(screen, "Ogre").click()
            expect(screen.locator(".wod-picked")).to_contain_text("Ogre")
            screen.get_by_role("textbox", name="Amount").fill("4")
            screen.get_by_role("textbox", name="Amount").press("Enter")
            expect(screen.locator(".wod-latest")).to_contain_text(f"Ogre takes 4: {(ogre := ogre - 4)} left")
            expect(main).to_have_text("End turn")
            places.add((main.bounding_box()["x"], main.bounding_box()["y"] - screen.bounding_box()["y"]))
            main.dblclick()
        expect(main).to_have_text("Next turn")
        main.click()
        expect(screen.locator(".wod-latest")).to_contain_text("Ogre")
    assert len(places) == 1
    button(screen, "Keep").click()
    expect(screen).to_contain_text("The party has kept this")
    night = load_party(lab.folder / "mill.txt", {})
    assert night["Bruna"].health < 40 and night.text.count("spent slots 3") == 4

    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.command("notebook:run-all-cells")
    expect(lab.output(1)).to_contain_text("was being played")
    expect(lab.live(1)).to_contain_text(f"{night['Bruna'].health}/40")
    expect(lab.live(3)).to_contain_text("Players play their own turns")
    shoot(lab.output(1), "resume")
    lab.cell(4).locator(".cm-content").fill(lab.output(1).locator(".wod-copy").first.inner_text())
    lab.command("notebook:run-cell")
    expect(lab.live(4)).to_contain_text("round 4")
    expect(lab.live(4)).to_contain_text("51/99")
    expect(lab.live(4)).to_contain_text("The fight goes on from here.")
    assert load_party(lab.folder / "mill.txt", {}).text == night.text


def test_a_night_outlasts_a_killed_kernel_three_runs_and_a_new_dot(lab, shoot):
    coterie = "%%cast The coterie\nMara: Brujah, strength 3, brawl 3, stamina 3, composure 2, resolve 2, hunger 1"
    rolls = "%roll Mara takes 2 aggravated", "%roll Mara rouse dice 1", "%roll Mara strength+brawl diff 3"
    lab.run("weeks.ipynb", coterie, *rolls, "import os\nprint(f'kernel {os.getpid()}.')")
    expect(lab.output(5)).to_contain_text("kernel")
    button(lab.live(1), "Mara, Hunger: set to 4").click()
    expect(lab.live(1)).to_contain_text("Undo takes back: Mara gains 2 Hunger")
    lines = lab.live(1).locator(".wod-copy").text_content()
    dice = lab.live(4).inner_text().splitlines()[:3]
    assert "hunger 4" in lines and "aggravated damage 2" in lines

    process = int(re.search(r"\d+", lab.output(5).inner_text())[0])
    os.kill(process, signal.SIGKILL if os.name == "posix" else signal.SIGTERM)
    button(lab.page.get_by_role("dialog"), "Ok").click()  # JupyterLab says that it restarts the kernel
    lab.wait_for_the_kernel()
    for _ in range(3):
        lab.command("notebook:run-all-cells")
        expect(lab.live(4)).to_contain_text("It was not rolled again")
        assert lab.live(1).locator(".wod-copy").text_content() == lines
        assert lab.live(4).inner_text().splitlines()[:3] == dice
    expect(lab.output(5)).not_to_contain_text(f"kernel {process}.")

    lab.cell(1).locator(".cm-content").fill(coterie.replace("brawl 3", "brawl 4"))
    lab.command("notebook:run-all-cells")
    expect(lab.output(1)).to_contain_text("Mara has brawl 4")
    assert lab.live(1).locator(".wod-copy").text_content() == lines.replace("brawl 3", "brawl 4")
    shoot(lab.page.locator(".jp-Notebook"), "after-run-all")
    button(lab.live(3), "Roll again").click()
    expect(lab.live(1).locator(".wod-copy")).to_contain_text("hunger 5")
