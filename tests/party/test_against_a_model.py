"""Rolls, clicks, scenes, files, edits, crashes and Run All in any order, held against models that only add up."""

import os
import re
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from tests.notebook.clicks import buttons, click, latest, press
from tests.party.page import HOSTS, Page
from tests.slow import LONG, slow
from wodmagic.party.party import load_party
from wodmagic.syntax.tokens import name_key

NAMES = ("Mara", 'Tom "Red" Lee')
CAST = "%%cast\n" + "\n".join(f"pc {name}: vampire, health 60, willpower 60, hunger 2, attack 4" for name in NAMES)
FIELDS = ("wounds", "spent", "hunger")
MOST = {"wounds": 60, "spent": 60, "hunger": 5}
START = {(name, field): 2 * (field == "hunger") for name in NAMES for field in FIELDS}
NIGHT = [(name, "spent", -60) for name in NAMES]
PHRASES = {
    "takes 2 unhalved": ("wounds", 2),
    "heals 3": ("wounds", -3),
    "takes 1 unhalved willpower": ("spent", 1),
    "takes 2 hunger": ("hunger", 2),
    "heals 2 hunger": ("hunger", -2),
}
BOXES = {"Health: mark superficial": ("wounds", 1), "Willpower: mark superficial": ("spent", 1)}
STEPS = {
    "Mara takes 3 unhalved": [("Mara", "wounds", 3)],
    f"{NAMES[1]} takes 2 hunger": [(NAMES[1], "hunger", 2)],
    "Mara takes 2 unhalved willpower": [("Mara", "spent", 2)],
    "new night": NIGHT,
    "Mara heals 1": [("Mara", "wounds", -1)],
}
clock = count(1).__next__


def summed(start, events):
    state = dict(start)
    for _, sums in sorted(events):
        for name, field, by in sums:
            state[name, field] = max(0, min(MOST[field], state[name, field] + by))
    return state


def seen(cast):
    read = {
        "wounds": lambda who: 60 - who.health,
        "spent": lambda who: 60 - who.willpower,
        "hunger": lambda who: who.hunger,
    }
    return {(name, field): read[field](cast[name]) for name, field in START}


def difference(before, after):
    return [(name, field, after[name, field] - before[name, field]) for name, field in START]


def in_a_new_folder(session):
    session.shell.starting_dir = tempfile.mkdtemp(dir=session.folder)
    os.chdir(session.shell.starting_dir)


class Night(RuleBasedStateMachine):
    """`done` is the party's own list: (when, sums) for a change, or (when, scene, moves) for a Keep."""

    def __init__(self, session):
        super().__init__()
        in_a_new_folder(session)
        self.page, self.fight, self.attack = Page(session), None, 4
        self.page.add(CAST, "%cast autosave night.txt")
        self.begin(START, {})

    def notebook(self, text):
        """The value of a cell that is then deleted."""
        cell = self.page.add(text)
        del self.page.cells[cell]
        return self.page.result.result

    def begin(self, start, held):
        self.start, self.held, self.done, self.scene, self.saves = start, held, [], None, {}
        self.party = self.notebook("%cast")
        self.screen = latest("PartyView")

    def kept(self):
        return {each[1]: each for each in self.done if len(each) == 3}

    def events(self, without=None):
        moves = [move for scene, each in self.kept().items() if scene != without for move in each[2]]
        return [each for each in self.done if len(each) == 2] + moves

    def in_the_party(self):
        return summed(self.start, self.events())

    def in_the_scene(self):
        return summed(self.start, self.events(self.scene["id"]) + self.scene["opening"] + self.scene["moves"])

    def take_up(self, encounter, scene, opening=()):
        known = {each[0] for each in self.done}
        self.scene = {"id": scene, "moves": [], "opening": list(opening), "known": known, "cast": encounter.cast}
        self.view = latest("EncounterView")

    # The party

    @rule(name=st.sampled_from(NAMES), phrase=st.sampled_from(list(PHRASES)))
    def roll(self, name, phrase):
        views = [self.in_the_party(), *([self.in_the_scene()] if self.scene else [])]
        event = clock(), [(name, *PHRASES[phrase])]
        self.page.add(f"%roll {name} {phrase}")
        self.done.append(event if any(summed(view, [event]) != view for view in views) else (event[0], []))

    @rule(name=st.sampled_from(NAMES), box=st.sampled_from(list(BOXES)))
    def click_a_box(self, name, box):
        press(self.screen, f"{name}, {box}")
        self.done.append((clock(), [(name, *BOXES[box])]))

    @rule()
    def new_night(self):
        press(self.screen, "New night")
        self.done.append((clock(), NIGHT))

    @precondition(lambda self: self.done)
    @rule()
    def undo(self):
        press(self.screen, "Undo")
        self.done.pop()

    # Scenes

    @rule(steps=st.lists(st.sampled_from(list(STEPS)), min_size=1, max_size=3), title=st.sampled_from("AB"))
    def start_a_scene(self, steps, title):
        lines = [f"%%encounter {title}", "trials 1", "party", "npc Thug: health 99, attack 5", *steps, "fight within 3"]
        self.take_up(self.notebook("\n".join(lines)), clock())

    @precondition(lambda self: self.scene and self.view.play.step)
    @rule()
    def play_on(self):
        step, before = self.view.play.step, self.in_the_scene()
        click(self.view.panel, "next")
        sums = difference(before, seen(self.scene["cast"])) if step.fight else STEPS[step.text]
        self.scene["moves"].append((clock(), sums))

    @precondition(lambda self: self.scene)
    @rule(box=st.sampled_from(list(BOXES)))
    def click_a_box_in_the_scene(self, box):
        press(self.view, f"Mara, {box}")
        self.scene["moves"].append((clock(), [("Mara", *BOXES[box])]))

    @precondition(lambda self: self.scene and self.scene["moves"])
    @rule()
    def undo_in_the_scene(self):
        press(self.view, "Undo")
        self.scene["moves"].pop()

    @precondition(lambda self: self.scene and (self.scene["moves"] or self.scene["opening"]))
    @rule()
    def keep(self):
        scene, offered, changes = self.scene, buttons(self.view.panel).values(), len(self.party.record.log())
        if "Keep again" in offered:
            assert "Nothing was kept" in press(self.view, "Keep") and len(self.party.record.log()) == changes
        said = press(self.view, *[name for name in ("Keep again", "Keep") if name in offered][:1])
        assert "The party has kept this" in said
        if len(self.party.record.log()) > changes:
            self.done.append((clock(), scene["id"], scene["opening"] + scene["moves"]))
        assert self.in_the_party() == self.in_the_scene()

    # Files

    def stamp(self, scene):
        """How far the party holds a scene."""
        return self.kept()[scene][0] if scene in self.kept() else self.held.get(scene)

    @precondition(lambda self: self.scene and self.scene["moves"])
    @rule()
    def save_the_fight(self):
        self.notebook("%encounter save fight.txt overwrite")
        scene, now = self.scene["id"], self.in_the_scene()
        lacks = {self.held.get(scene): difference(summed(self.start, self.events(scene)), now)}
        lacks[self.stamp(scene)] = lacks.get(self.stamp(scene), difference(self.in_the_party(), now))
        self.fight = scene, lacks
        self.saves = {"when": clock()}

    @precondition(lambda self: self.fight)
    @rule()
    def resume_the_fight(self):
        encounter, (scene, lacks) = self.notebook("%encounter load fight.txt"), self.fight
        if self.held.get(scene) in lacks:
            self.take_up(encounter, scene, [(self.saves.get("when") or clock(), lacks[self.held.get(scene)])])
        elif "would count some of it twice" in press(latest("EncounterView"), "Keep"):
            self.scene = None
            self.notebook("%cast")
        else:  # it was kept twice, and left the party just the same
            self.take_up(encounter, scene, [(clock(), difference(self.in_the_party(), seen(encounter.cast)))])

    def reopened(self):
        self.begin(self.in_the_party(), {scene: self.stamp(scene) for scene in (*self.held, *self.kept())})

    @rule()
    def save_and_load(self):
        self.notebook("%cast save copy.txt overwrite")
        self.page.restart()
        self.notebook("%cast load copy.txt")
        self.notebook("%cast autosave night.txt")
        self.reopened()

    @rule()
    def crash_and_run_all(self):
        self.page.run_all()
        self.reopened()

    @rule()
    def edit_the_file_by_hand(self):
        file, self.attack = Path("night.txt"), self.attack + 1
        file.write_text(re.sub(r"attack \d+", f"attack {self.attack}", file.read_text(), count=1))
        self.reopened()

    # After every step

    @invariant()
    def the_party_is_its_sheets_and_every_change_once(self):
        assert seen(self.party) == self.in_the_party()

    @invariant()
    def a_roll_reads_the_character_on_screen(self):
        if self.scene:
            assert seen(self.scene["cast"]) == self.in_the_scene()
        shown = self.in_the_scene() if self.scene else self.in_the_party()
        meant = self.page.magics.notebook.read("Mara health")[1].characters
        assert seen({name: meant[name_key(name)] for name in NAMES}) == shown

    @invariant()
    def the_file_reads_back_and_keeps_its_edits(self):
        assert seen(load_party("night.txt", {})) == self.in_the_party()
        assert f"attack {self.attack}" in Path("night.txt").read_text()


class Weeks(RuleBasedStateMachine):
    """Notebooks that play one party. Each line of the log is the party before it and after it."""

    def __init__(self, session, host):
        super().__init__()
        in_a_new_folder(session)
        self.state, self.typed, self.undoable, self.redoable = dict(START), dict(START), [], []
        self.attack, self.lines, self.rolled = 4, 0, Counter()
        self.host, self.session, self.cast = host, session, CAST
        self.next_weeks_notebook()

    def changed(self, state):
        self.undoable.append((self.state, state))
        self.state, self.redoable, self.unmet = state, [], Counter()
        self.lines += 1

    def after_a_roll(self, cell):
        """Without lasting ids, a roll that Run All did not come to is taken for this one, until something changes."""
        text = self.page.cells[cell]
        if self.host in ("classic Notebook", "VS Code") and self.unmet[text] > 0:
            assert "was not rolled again" in self.page.text
            self.unmet[text] -= 1
            return
        name, phrase = self.page.rolls[cell]
        self.rolled[text] += 1
        self.changed(summed(self.state, [(0, [(name, *PHRASES[phrase])])]))

    @rule(name=st.sampled_from(NAMES), phrase=st.sampled_from(list(PHRASES)))
    def roll_in_a_new_cell(self, name, phrase):
        cell = self.page.add(f"%roll {name} {phrase}")
        self.page.rolls[cell] = name, phrase
        self.after_a_roll(cell)

    @precondition(lambda self: self.page.rolls)
    @rule(which=st.integers(0, 99))
    def run_a_cell_again(self, which):
        cell = list(self.page.rolls)[which % len(self.page.rolls)]
        self.page.run(cell)
        if self.host == "VS Code" and "not rolled" not in self.page.text:  # it knows the cell until it restarts
            self.unmet[self.page.cells[cell]] = 0
        self.after_a_roll(cell)

    @rule(name=st.sampled_from(NAMES), box=st.sampled_from(list(BOXES)))
    def click_a_box(self, name, box):
        press(self.page.screen, f"{name}, {box}")
        self.changed(summed(self.state, [(0, [(name, *BOXES[box])])]))

    @rule()
    def start_afresh(self):
        press(self.page.screen, "Start afresh")
        self.changed(dict(self.typed))

    @precondition(lambda self: self.undoable)
    @rule()
    def undo(self):
        press(self.page.screen, "Undo")
        self.redoable.append(self.undoable.pop())
        self.state, self.lines, self.unmet = self.redoable[-1][0], self.lines + 1, Counter()

    @precondition(lambda self: self.redoable)
    @rule()
    def redo(self):
        press(self.page.screen, "Redo")
        self.undoable.append(self.redoable.pop())
        self.state, self.lines, self.unmet = self.undoable[-1][1], self.lines + 1, Counter()

    @rule(restart=st.booleans())
    def run_all(self, restart):
        self.page.run_all(restart)
        self.unmet = self.rolled - Counter(self.page.cells.values())

    @rule(restart=st.booleans())
    def raise_a_dot(self, restart):
        self.attack, self.lines = self.attack + 1, self.lines + 1
        self.cast = self.page.cells[self.top] = re.sub(r"attack \d+", f"attack {self.attack}", self.cast, count=1)
        self.run_all(restart)

    @rule(hunger=st.integers(0, 5), restart=st.booleans())
    def retype_hunger(self, hunger, restart):
        if hunger != self.typed["Mara", "hunger"]:
            self.lines += hunger != self.state["Mara", "hunger"]
            self.state, self.typed = (each | {("Mara", "hunger"): hunger} for each in (self.state, self.typed))
            self.undoable, self.redoable = [], []  # the model does not say what Undo makes of the new Hunger
        self.cast = self.page.cells[self.top] = re.sub(r"hunger \d+", f"hunger {hunger}", self.cast, count=1)
        self.run_all(restart)

    @rule()
    def next_weeks_notebook(self):
        self.page = Page(self.session, self.host)
        self.page.rolls = {}
        self.top = self.page.add(self.cast)
        self.page.add("%cast autosave night.txt")
        self.unmet = Counter(self.rolled)

    @rule()
    def export(self):
        export = Page(self.session, self.host, from_a_person=False)
        export.cells = self.page.cells
        export.run_all()
        sums = [(name, *PHRASES[phrase]) for name, phrase in self.page.rolls.values()]
        assert seen(export.party) == summed(self.typed, [(0, sums)])
        self.run_all(restart=True)

    @invariant()
    def the_party_its_file_and_its_log_are_as_they_were_left(self):
        assert seen(self.page.party) == seen(load_party("night.txt", {})) == self.state
        assert f"attack {self.attack}" in self.page.party.text and len(self.page.log()) == self.lines


def run_machine(machine, nights):
    options = settings(
        max_examples=nights,
        stateful_step_count=30 if nights > 2 else 10,
        deadline=None,
        derandomize=not LONG,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(machine, settings=options)


@pytest.mark.parametrize("nights", [2, slow(300 if LONG else 12)])
def test_no_order_of_play_loses_or_repeats_a_change(terminal, tmp_path, nights):
    terminal.folder = tmp_path
    run_machine(lambda: Night(terminal), nights)


@pytest.mark.parametrize("host", [HOSTS[0], *map(slow, HOSTS[1:3])])
@pytest.mark.parametrize("nights", [1, slow(100 if LONG else 4)])
def test_no_order_of_restarts_edits_and_exports_changes_the_party(terminal, tmp_path, nights, host):
    terminal.folder = tmp_path
    run_machine(lambda: Weeks(terminal, host), nights)
