"""Three rounds on a laptop, with every PC's die from the table. All that is pressed or read is in sight."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import SPILLS, Lab

pytestmark = pytest.mark.slow

DND = """%%encounter The old mill
game dnd5e
seed 4
trials 20
pc Bruna: like fighter 5
pc Ilse: like cleric 5
pc Wren: like rogue 5
pc Ash: hp 32, ac 12, slots 4 3 2, saves con +2, attack +7 2d10
  reaction Shield: ac +5 for 1 round, slot 1
npc Bugbear x2
npc Ghoul x2
npc Goblin x3"""
TOTALS = {"Bruna": 30, "Ilse": 29, "Wren": 28, "Ash": 27}
KINDRED = "strength 3, dexterity 3, stamina 3, composure 3, resolve 3, brawl 3, athletics 2, hunger 1, humanity 7"
VAMPIRE = f"""%%encounter The warehouse
seed 4
trials 20
pc Mara: Brujah, {KINDRED}, Potence 2 (Lethal Body, Prowess)
pc Viktor: Ventrue, {KINDRED}, Fortitude 2 (Toughness)
pc Kit: Nosferatu, {KINDRED}
pc Odile: Toreador, {KINDRED}
npc Guard x5: health 9, attack 5
npc Sheriff: vampire, health 9, willpower 6, attack 7"""
# The words of those parts that are not wholly inside the notebook's window and every box round them.
OUT_OF_SIGHT = """parts => parts.filter(part => {
  const own = part.getBoundingClientRect();
  for (let box = part.parentElement; box !== document.body; box = box.parentElement) {
    if (getComputedStyle(box).overflow === 'visible') continue;
    const { top, bottom, left, right } = box.getBoundingClientRect();
    if (own.top < top - 1 || own.bottom > bottom + 1 || own.left < left - 1 || own.right > right + 1) return true;
  }
  return !part.checkVisibility() || own.bottom > innerHeight;
}).map(part => part.outerText || part.outerHTML)"""


class Table:
    """A game master who scrolls to the screen once, and then only points and types."""

    def __init__(self, lab, name, cell):
        self.page, self.screen, self.dice, self.asked = lab.page, lab.live(1), random.Random(1), []
        lab.run(name, cell)
        expect(lab.output(1).locator(".wod-live").last).to_contain_text("Forecast")
        self.page.evaluate("jupyterapp.shell.expandLeft()")
        expect(self.page.locator("#filebrowser")).to_be_visible()
        self.page.wait_for_timeout(1000)
        self.screen.evaluate("screen => screen.scrollIntoView()")
        self.page.wait_for_timeout(300)
        self.page.evaluate("window.scrolls = 0; addEventListener('scroll', () => scrolls++, true)")
        self.main = self.screen.locator(".wod-moves .wod-main")
        self.places = self.fixed_places()
        self.press("Players play their own turns")

    def fixed_places(self):
        boxes = self.main.bounding_box(), self.screen.locator(".wod-roster").bounding_box()
        return [(box["x"], box["y"]) for box in boxes]

    def in_sight(self, parts):
        assert parts.evaluate_all(OUT_OF_SIGHT) == []

    def look(self):
        self.in_sight(self.screen.locator(".wod-head, .wod-seat, .wod-latest > .wod-happening"))
        assert self.screen.locator(".wod-said, .wod-seat").evaluate_all(SPILLS) == []
        assert self.screen.get_by_role("alert").all_inner_texts() == []
        assert self.fixed_places() == self.places and self.page.evaluate("scrolls") == 0

    def answered(self, act):
        before = self.screen.inner_html()
        act()
        self.page.wait_for_function(
            "([screen, before]) => screen.innerHTML !== before", arg=[self.screen.element_handle(), before]
        )
        self.look()

    def click(self, part):
        self.in_sight(part)
        box = part.bounding_box()
        self.answered(lambda: self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2))

    def press(self, name):
        self.click(self.screen.get_by_role("button", name=name, exact=True).first)

    def enter(self, text):
        """Into whatever has the keyboard."""
        self.in_sight(self.screen.locator("input:focus"))
        self.page.keyboard.type(text)
        self.answered(lambda: self.page.keyboard.press("Enter"))

    def answer_all(self, looked=lambda: None):
        question, before = self.screen.locator(".wod-question"), len(self.asked)
        while question.count():
            self.asked.append(question.locator("> div").last.inner_text())
            expect(question.locator("input")).to_be_focused()
            expect(self.screen.locator(".wod-asked")).to_have_count(1)
            looked()
            if self.main.inner_text() != "Use these faces":
                self.page.keyboard.press("Enter")  # which answers no choice
                self.click(self.main)
                continue
            dice = re.findall(r"(\d+)d(\d+)", question.locator("input").get_attribute("placeholder"))
            self.enter(" ".join(str(self.dice.randint(1, int(sides))) for n, sides in dice for _ in range(int(n))))
        if self.asked[before:]:
            expect(self.main).to_be_focused()


@pytest.fixture
def laptop(browser, server, folder, errors):
    lab = Lab(browser, server, folder, width=1366, height=768)
    yield lab
    lab.close()
    errors += lab.errors


def in_both_themes_and_narrow(lab, shoot, name):
    shoot(lab.page, f"{name}-light")
    lab.theme("Dark")
    shoot(lab.page, f"{name}-dark")
    lab.page.evaluate("jupyterapp.shell.collapseLeft()")
    lab.page.set_viewport_size({"width": 420, "height": 1800})
    lab.page.wait_for_timeout(500)
    shoot(lab.live(1), f"{name}-narrow")
    assert lab.live(1).locator(".wod, .wod-seat, .wod-moves").evaluate_all(SPILLS) == []
    lab.theme("Light")


def test_three_rounds_of_dnd_for_four_players_against_seven_foes(laptop, shoot):
    table = Table(laptop, "mill.ipynb", DND)
    screen = table.screen
    screen.get_by_role("textbox", name="Initiative, Bruna").click()
    for total in TOTALS.values():
        table.enter(str(total))
    shoot(laptop.page, "mill-start")
    table.press("Roll initiative")
    blows = iter([("Goblin 3", 9), ("Bugbear 1", 5), ("Ghoul 1", 4), ("Bugbear 2", 6)] + [("Bugbear 1", 2)] * 8)
    for number in 1, 2, 3:
        for name in TOTALS:
            expect(screen).to_contain_text(f"Fight: round {number}")
            expect(screen.locator(".wod-open [aria-current]")).to_contain_text(name)
            foe, amount = next(blows)
            table.click(screen.locator(".wod-name", has_text=foe))
            damage = screen.get_by_role("button", name="Damage", exact=True).bounding_box()
            assert 0 < damage["y"] - screen.locator(".wod-picked").bounding_box()["y"] < 60
            table.enter(str(amount))
            expect(screen.locator(".wod-latest > .wod-happening")).to_contain_text([f"{foe} takes {amount}"])
            table.press("End turn")
            table.answer_all()
        table.press("Next round")
        table.answer_all(lambda: shoot(laptop.page, "mill-question"))
        for foe in "Bugbear 1", "Bugbear 2", "Ghoul 1", "Ghoul 2", "Goblin 1", "Goblin 2":
            expect(screen.locator(".wod-latest > .wod-happening", has_text=re.compile(f"^{foe}")).first).to_be_visible()
    assert table.asked
    assert screen.locator(".wod-shrunk").first.bounding_box()["height"] < 18

    blow = screen.locator(".wod-latest > details").first
    expect(blow.locator(".wod-die").first).to_be_hidden()
    table.click(blow.locator("summary"))
    table.in_sight(blow.locator(".wod-die"))
    screen.get_by_role("textbox", name="Initiative, Ash").click()
    table.enter("40")
    expect(screen.locator(".wod-seat").first).to_contain_text("Ash")
    in_both_themes_and_narrow(laptop, shoot, "mill")


def test_three_rounds_of_vampire_with_a_reroll(laptop, shoot):
    table = Table(laptop, "warehouse.ipynb", VAMPIRE)
    screen = table.screen
    for number in 1, 2, 3:
        table.press("Mara")
        table.press("Next round")
        table.answer_all(lambda: shoot(laptop.page, "warehouse-question"))
        expect(screen).to_contain_text(f"Fight: round {number}")
        expect(screen.locator(".wod-latest .wod-die:visible")).to_have_count(0)
    assert all(any(each.startswith(name) for each in table.asked) for name in ("Mara", "Viktor", "Kit", "Odile"))

    exchange = screen.locator(".wod-latest > details:has(.wod-pick)").last
    table.click(exchange.locator("summary"))
    table.click(exchange.locator(".wod-pick").first)
    table.press("Mara")
    shoot(laptop.page, "warehouse-reroll")
    screen.get_by_role("textbox", name="Faces").fill("10")
    table.press("Spend Willpower")
    table.answer_all()
    expect(screen.locator(".wod-latest").get_by_label(re.compile("showing 10.*rerolled from"))).to_be_visible()
    table.press("Next round")
    in_both_themes_and_narrow(laptop, shoot, "warehouse")


def test_a_question_takes_the_keyboard_from_no_other_cell(lab):
    lab.run("elsewhere.ipynb", VAMPIRE, "")
    screen, editor = lab.live(1), lab.cell(2).locator(".cm-content")
    screen.get_by_role("button", name="Players play their own turns").click()
    editor.click()
    screen.get_by_role("button", name="Next round").evaluate("button => button.click()")
    expect(screen.locator(".wod-question")).to_be_visible()
    expect(editor).to_be_focused()
