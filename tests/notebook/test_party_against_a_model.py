"""A night of rolls, clicks, scenes, files and crashes in any order, held against a model that is a list of sums."""

import os
import tempfile
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from tests.notebook.clicks import buttons, click, latest, new_kernel, press
from tests.slow import LONG, slow
from wodmagic.party.party import load_party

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


class Night(RuleBasedStateMachine):
    """`done` is the party's own list: (when, sums) for a change, or (when, scene, moves) for a Keep."""

    def __init__(self, notebook):
        super().__init__()
        self.notebook, self.fight, self.precious = notebook, None, []
        os.chdir(tempfile.mkdtemp(dir=notebook.folder))
        new_kernel(notebook)
        notebook(CAST)
        notebook("%cast autosave night.txt")
        self.begin(START, {})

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
        self.notebook(f"%roll {name} {phrase}")
        if any(summed(view, [event]) != view for view in views):
            self.done.append(event)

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
        scene, offered, changes = self.scene, buttons(self.view.panel).values(), len(self.party.changes())
        if "Keep again" in offered:
            assert "Nothing was kept" in press(self.view, "Keep") and len(self.party.changes()) == changes
        said = press(self.view, *[name for name in ("Keep again", "Keep") if name in offered][:1])
        assert "The party has kept this" in said
        if len(self.party.changes()) > changes:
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
        self.notebook("%cast load copy.txt")
        self.notebook("%cast autosave night.txt")
        self.reopened()

    @rule(changes=st.integers(0, 2))
    def crash_and_run_all(self, changes):
        night = self.in_the_party()
        new_kernel(self.notebook)
        self.notebook(CAST)
        self.notebook("%cast autosave night.txt")
        if night == START:
            self.notebook("%cast load night.txt")
        else:
            assert "Autosave is paused" in self.notebook.text
            for _ in range(changes):
                self.notebook("%roll Mara takes 1")
            if latest("PartyView").party.file.paused:
                press(latest("NoticeView"), "Load the file")
            else:  # those rolls happened to bring the party to the same state
                self.notebook("%cast load night.txt")
        self.reopened()

    @rule()
    def edit_by_hand_and_write_over_it(self):
        file = Path("night.txt")
        file.write_text(edited := file.read_text().replace("attack 4", f"attack 4, wits {clock() % 99}", 1))
        self.precious = [*self.precious[-20:], edited]
        assert "Autosave is paused" in press(self.screen, "New night") and file.read_text() == edited
        self.done.append((clock(), NIGHT))
        press(self.screen, "Replace it")

    # After every step

    @invariant()
    def the_party_is_its_sheets_and_every_change_once(self):
        assert seen(self.party) == self.in_the_party()

    @invariant()
    def a_roll_reads_the_character_on_screen(self):
        if self.scene:
            assert seen(self.scene["cast"]) == self.in_the_scene()
        shown = self.in_the_scene() if self.scene else self.in_the_party()
        dice = self.notebook("%roll Mara health").dice
        assert len(dice) == 60 - shown["Mara", "wounds"]
        assert sum(die.kind == "hunger" for die in dice) == shown["Mara", "hunger"]

    @invariant()
    def the_file_reads_back_and_no_only_copy_is_gone(self):
        assert seen(load_party("night.txt", {})) == self.in_the_party()
        texts = [each.read_text() for each in Path().rglob("*.txt")]
        assert all(each in texts for each in self.precious)


@pytest.mark.parametrize("nights", [2, slow(300 if LONG else 12)])
def test_no_order_of_play_loses_or_repeats_a_change(notebook, tmp_path, nights):
    notebook.folder = tmp_path
    options = settings(
        max_examples=nights,
        stateful_step_count=30 if nights > 2 else 10,
        deadline=None,
        derandomize=not LONG,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Night(notebook), settings=options)
