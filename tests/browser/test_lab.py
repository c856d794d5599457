import re
import time

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import slider

SCENE = """%%encounter The warehouse
seed 7
pc Mara: vampire, dexterity 3, larceny 2, stealth 3, stamina 2, composure 2, resolve 3, hunger 2, attack 6
npc Guard: mental 3, health 5, attack 4, weapon 2, lethal
Pick the lock: Mara dex+larceny diff 2
Sneak past: Mara dex+stealth vs Guard mental
if Sneak past fails: fight Mara vs Guard"""
AMBUSH = """%%encounter Ambush
game dnd5e
seed 3
pc Bruna: hp 28, ac 18, init +1, attack +5 1d8+3
pc Ilse: hp 21, ac 16, attack +4 1d6+2, heal 1d8+3 uses 2, lucky
npc Goblin x4: hp 7, ac 15, init +2, attack +4 1d6+2"""
KINDS = {
    "%roll 7 hunger 2 diff 4 dice 8 3 10 4 2 10 1": "Messy critical",
    "%roll 5 rage 2 vs 4 seed 2": "Defender",
    "%roll extended 5 need 8 within 3 seed 3": "Progress",
    "%roll deathsave seed 4": "Failures",
    "%roll 4d6ro1!kh3 seed 12": "Total",
    "%odds 7 hunger 2 diff 4": "bestial failure",
    "%odds 1..10 diff 3; 1..10 diff 3 willpower": "Side by side",
    "%odds 1..6 diff 1..6": "difficulty",
    "%odds recovery": "after each turn",
    "%explore diceless 3+2": "Attribute 3",
    "%explore sandbox 5 hunger 2 diff 3": "Set it to",
    "%explore 7 vs 5": "Pin to compare",
    "import wodmagic\nwodmagic.explore(lambda dice=3: f'{dice}d6')": "on average",
    "%rolls": "5 rolls",
    SCENE: "Danger by",
}


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def saved(lab, name, words):
    """Save until the file holds these words."""
    for _ in range(40):
        lab.command("docmanager:save")
        if words in (text := str(nbformat.read(lab.folder / name, 4))):
            return text
        time.sleep(0.25)
    raise AssertionError(f"{words!r} was never saved")


def test_an_evening_survives_saving_and_a_new_kernel(lab, shoot):
    lab.run("evening.ipynb", SCENE, "%roll Mara dex+larceny diff 4 seed 1 dice 2 3 8 7 4", "%explore 7 diff 3")
    scene, card, explorer = lab.live(1), lab.live(2), lab.live(3)
    expect(explorer).to_contain_text("78.0%")
    expect(lab.output(2).locator(".wod-static")).to_be_hidden()
    expect(card.locator(".wod-pick")).to_have_count(3)

    card.locator(".wod-pick").nth(0).click()
    card.locator(".wod-pick").nth(1).click()
    expect(card).to_contain_text("Rerolling 2, 3 wins 25.0%")
    button(card, "Spend Willpower").dblclick()
    expect(card).to_contain_text("Willpower rerolled 2 → 2, 3 → 9")
    for place in card, scene:
        expect(place.get_by_label("Willpower: 5 boxes, 1 superficial").first).to_be_visible()

    slider(lab.output(3), "pool").press("ArrowRight")
    expect(explorer).to_contain_text("86.0%")
    button(scene, "Next step").click()
    expect(scene).to_contain_text("Next: Sneak past")

    saved(lab, "evening.ipynb", "86.0%")
    lab.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    lab.open("evening.ipynb")
    for number, words in (1, "Next: Sneak past"), (2, "Willpower rerolled 2 → 2, 3 → 9"), (3, "86.0%"):
        expect(lab.output(number).locator(".wod-static").first).to_be_visible()
        expect(lab.output(number).locator(".wod-static").first).to_contain_text(words)
    forecast = lab.output(1).locator(".wod-static").last
    expect(forecast).to_be_visible()
    expect(forecast).to_contain_text("Forecast")
    expect(lab.page.get_by_text("model not found").filter(visible=True)).to_have_count(0)
    shoot(lab.output(2), "reopened")


@pytest.mark.slow
def test_a_fight_is_played_undone_and_changed(lab, shoot):
    lab.run("fight.ipynb", AMBUSH)
    play, forecast = lab.live(1), lab.output(1).locator(".wod-live").last
    button(play, "Roll initiative").click()
    expect(play).to_contain_text("Initiative:")
    button(play, "Next turn").click()
    expect(play).to_contain_text(re.compile("hits|misses"))
    button(play, "Undo").click()
    expect(play).not_to_contain_text(re.compile("hits|misses"))

    button(play, "Bruna").first.click()
    play.get_by_role("textbox", name="Amount").fill("28")
    button(lab.output(1), "Damage").click()
    expect(play.get_by_text("dying", exact=True)).to_be_visible()
    expect(play.get_by_role("textbox", name="Amount")).to_have_value("")
    play.get_by_role("textbox", name="Reinforce").fill("Wolf")
    play.get_by_role("textbox", name="Reinforce").press("Enter")
    expect(play).to_contain_text("Wolf joins the fight")
    button(play, "Forecast from here").click()
    expect(play).to_contain_text("A PC dies")

    before = forecast.locator(".wod-headline").inner_text()
    slider(lab.output(1), "how many").press("ArrowRight")
    expect(forecast).to_contain_text("npc Goblin x5")
    assert forecast.locator(".wod-headline").inner_text() != before
    button(forecast, "Copy").click()
    assert lab.page.evaluate("navigator.clipboard.readText()").startswith("%%encounter Ambush\ngame dnd5e")
    shoot(lab.output(1), "fight")
    button(play, "To the end").click()
    expect(play).to_contain_text("The scene is over")
    saved(lab, "fight.ipynb", "The scene is over")


@pytest.mark.slow
def test_every_kind_of_output_in_both_themes_and_a_narrow_window(lab, shoot):
    lab.run("kinds.ipynb", *KINDS)
    for number, words in enumerate(KINDS.values(), 1):
        expect(lab.output(number).locator(".wod:visible").last).to_contain_text(words)
    for theme in "Dark", "Light":
        lab.theme(theme)
        ink = lab.page.locator(".wod:visible").first.evaluate("card => getComputedStyle(card).color")
        assert ("255, 255, 255" in ink) == (theme == "Dark")
        for number in range(1, len(KINDS) + 1):
            shoot(lab.output(number), f"{theme.lower()}-{number:02}")
    lab.page.set_viewport_size({"width": 480, "height": 2400})
    for number in range(1, len(KINDS) + 1):
        shoot(lab.output(number), f"narrow-{number:02}")
    spills = "cards => cards.filter(card => card.scrollWidth > card.clientWidth + 1).map(card => card.innerText)"
    assert lab.page.locator(".wod:visible").evaluate_all(spills) == []


@pytest.mark.slow
def test_the_keyboard_alone_rerolls_and_tab_completes(lab):
    lab.run("keys.ipynb", "%roll 3 diff 3 dice 2 7 8", "")
    lab.live(1).get_by_role("button", name="d10, showing 2, no success").focus()
    lab.page.keyboard.press("Space")
    expect(lab.live(1).locator(".wod-voice")).to_have_text("Rerolling 2 wins 50.0%.")
    for key in "Tab", "Tab", "Tab", "Enter":
        lab.page.keyboard.press(key)
    expect(lab.live(1)).to_contain_text("Willpower rerolled 2")
    lab.cell(2).locator(".cm-content").click()
    lab.page.keyboard.type("%roll 7 desper", delay=30)
    expect(lab.cell(2).locator(".jp-mod-completer-enabled")).to_be_visible()
    lab.page.keyboard.press("Tab")
    expect(lab.page.locator(".jp-Completer-item")).to_have_text([re.compile("desperation")])
    lab.page.keyboard.press("Enter")
    expect(lab.cell(2).locator(".cm-content")).to_have_text("%roll 7 desperation")


@pytest.mark.slow
def test_a_fast_drag_queues_no_stale_updates(lab):
    counting = (
        "x = %explore 1..100 hunger 3 diff 30 willpower clean\nseen = "
        "[]\nx.observe(lambda c: seen.append(c.new), 'phrase')"
    )
    lab.run("drag.ipynb", counting, "print('updates', len(seen))")
    expect(lab.output(2)).to_contain_text("updates 0")
    press = "key => handle.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}))"
    slider(lab.output(1), "pool").evaluate(f"handle => Array(40).fill('ArrowLeft').forEach({press})")
    expect(lab.live(1)).to_contain_text("%odds 10 hunger 3")
    lab.cell(2).locator(".cm-content").click()
    lab.command("notebook:run-cell")
    expect(lab.output(2)).to_have_text(re.compile(r"updates [1-5]\s*$"))


@pytest.mark.slow
def test_old_cards_give_way_to_their_twins_and_hostile_text_stays_text(lab):
    hostile = "<img src=x onerror=alert(1)> $1$"
    scene = f"%%encounter {hostile}\npc Al{hostile}: attack 2, health 2\nnpc Bo{hostile}: attack 2, health 2"
    lab.run("many.ipynb", scene, f"%roll 3 diff 1 # {hostile}", "for _ in range(20):\n    %roll 1", "print('done')")
    expect(lab.output(4)).to_contain_text("done")
    expect(lab.output(2).locator(".wod-static")).to_be_visible()
    expect(lab.output(2).locator(".wod-static")).to_contain_text(hostile)
    expect(lab.live(1)).to_contain_text(f"Al{hostile}")
    expect(lab.page.locator(".jp-OutputArea img, .jp-OutputArea mjx-container")).to_have_count(0)


@pytest.mark.slow
def test_a_long_forecast_shows_progress_and_survives_an_interrupt(lab, shoot):
    lab.run("long.ipynb", AMBUSH + "\ntrials 10000000", wait=False)
    expect(lab.output(1)).to_contain_text("of 10,000,000 trials")
    shoot(lab.output(1), "progress")
    lab.command("notebook:interrupt-kernel")
    expect(lab.output(1).locator(".wod-live").last).to_contain_text("kept from an interrupted run")
    expect(lab.output(1)).not_to_contain_text("Simulating")


@pytest.mark.slow
def test_a_reopened_page_saves_what_is_played_on_it(lab):
    lab.run("reopened.ipynb", "%roll 6 diff 4 seed 3")
    expect(lab.live(1)).to_contain_text("Failure")
    saved(lab, "reopened.ipynb", "Failure")
    lab.open("reopened.ipynb")
    lab.live(1).locator(".wod-pick").first.click()
    button(lab.live(1), "Spend Willpower").click()
    expect(lab.live(1)).to_contain_text("Willpower rerolled")
    saved(lab, "reopened.ipynb", "Willpower rerolled")


@pytest.mark.slow
def test_a_card_changed_from_another_cell_is_saved_and_outlives_newer_cards(lab):
    change = "first.reroll([0])\nfor _ in range(25): get_ipython().run_line_magic('roll', '1d4')"
    lab.run("changed.ipynb", "first = %roll 6 diff 4 seed 3", change)
    expect(lab.output(2).locator(".wod-headline").last).to_be_visible()
    expect(lab.output(1).locator(".wod:visible")).to_contain_text("Willpower rerolled")
    saved(lab, "changed.ipynb", "Willpower rerolled")


@pytest.mark.parametrize("end", ["restart", "shutdown"])
@pytest.mark.slow
def test_a_card_gives_way_to_its_twin_when_the_kernel_goes(lab, end):
    lab.run(f"{end}.ipynb", "%roll 6 diff 4 seed 3")
    expect(lab.live(1).locator(".wod-pick").first).to_be_visible()
    lab.page.evaluate(f"jupyterapp.shell.currentWidget.sessionContext.{end.replace('restart', 'restartKernel')}()")
    expect(lab.output(1).locator(".wod-static")).to_be_visible()
    expect(lab.output(1).locator("button:visible")).to_have_count(0)


@pytest.mark.slow
def test_the_party_is_changed_by_clicks_and_by_keep(lab, shoot):
    cast = "%%cast\npc Mara: vampire, dexterity 3, stealth 2, stamina 2, willpower 5, humanity 7, hunger 1"
    lab.run("party.ipynb", cast, "%%encounter\nparty\nMara takes 2 aggravated")
    party, scene = lab.live(1), lab.live(2)
    button(party, "Mara, Hunger: set to 2").click()
    expect(party.get_by_role("group", name="Hunger: 2 of 5").first).to_be_visible()
    button(scene, "Next step").click()
    button(scene, "Keep").click()
    expect(party.get_by_role("group", name="Health: 5 boxes, 0 superficial, 2 aggravated").first).to_be_visible()
    button(party, "Dex + Stealth").click()
    expect(party).to_contain_text("5 dice, 2 of them Hunger")
    shoot(party, "party")
