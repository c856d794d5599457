"""The magics. This file loads with the extension, so all that is slow to import waits for the first use."""

from __future__ import annotations

import keyword
import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import traitlets
from IPython.core.error import UsageError
from IPython.core.getipython import get_ipython
from IPython.core.magic import Magics, line_cell_magic, line_magic, magics_class, no_var_expand

from wodmagic import games
from wodmagic.core import progress
from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling.blocks import Showable
from wodmagic.engines.budget import loading

from .widgets.live import LIVE, LOCK

if TYPE_CHECKING:
    from .commands.notebook import Notebook
    from .commands.teaching import Teaching

_PHRASE_MAGIC = re.compile(r"\s*(?:[\w.]+\s*=\s*)?%(?:roll|odds|explore|explain|guess) +")
_SLIDER_LINE = re.compile(r"(?i)slider +\w[\w ]*:")  # which is no Python, so its cell lacks a second `%`
_BARE_SETTING = re.compile(r"^(\s*%config +WodMagics\.\w+ *= *)(\d?[a-zA-Z][\w&]*)(?=\s*$)")
_OPTIONS = games.settings()


def _choice(help: str, *values: str) -> Any:
    return traitlets.CaselessStrEnum(values, default_value=values[0], help=help).tag(config=True)


_Configured: Any = type("Configured", (Magics,), {name: _choice(*values) for name, values in _OPTIONS.items()})


@magics_class
class WodMagics(_Configured):
    """Dice and their exact odds."""

    seed = traitlets.Int(None, allow_none=True, min=0, help="Makes the notebook's rolls repeat.").tag(config=True)
    game = traitlets.Unicode("", help="What you play. A roll or a cast that names no game is this one's.").tag(
        config=True
    )
    outputs = _choice(
        "Whether a widget and its saved picture are two outputs, as JupyterLab needs, or one, as VS Code and Colab do.",
        "auto",
        "pair",
        "single",
    )
    remember = traitlets.Bool(
        True, help="Whether the party goes on from its saved play. Otherwise it starts from its cells."
    ).tag(config=True)
    seedings = 0

    @traitlets.validate("game")
    def _known_game(self, proposal: Any) -> str:
        with loading():
            from wodmagic.api import game_called

        try:
            return game_called(proposal["value"]) if proposal["value"] else ""
        except WodmagicError as error:
            raise traitlets.TraitError(error.summary) from None  # only this puts the old value back

    @traitlets.observe("seed")
    def _reseed(self, _change: Any) -> None:
        self.seedings += 1

    def update_config(self, config: Any) -> None:
        """`%config` setting the seed starts its rolls again, even if it is the same."""
        super().update_config(config)
        if "seed" in config.get(type(self).__name__, {}):
            self.seedings += 1

    def options(self) -> dict[str, str]:
        """The game and the rule options, where they differ from the defaults."""
        names = [name for name in (*_OPTIONS, "game") if getattr(self, name) != self.trait_defaults(name)]
        return {name: getattr(self, name) for name in names}

    @cached_property
    def notebook(self) -> Notebook:
        with loading():
            from .commands.notebook import Notebook

        return Notebook(self)

    @cached_property
    def teaching(self) -> Teaching:
        from .commands.teaching import Teaching

        return Teaching(self.notebook)

    def _run(self, command: Callable[[], Any], magic: str = "") -> Any:
        """Only UsageError itself prints without a traceback. A `magic` that takes a phrase names itself."""
        try:
            with LOCK:
                return command()
        except WodmagicError as error:
            usage = UsageError(str(error))
            usage.ours = error, magic  # type: ignore[attr-defined]
            raise usage from None

    @no_var_expand
    @line_magic
    def roll(self, line: str) -> Any:
        """Roll a phrase, and show the dice, the outcome, why, and the chance it had.

        %roll 7 hunger 2 diff 4                 a Vampire pool: 6 or more succeeds, a pair of 10s is worth four
        %roll Dexterity 3 + Larceny 2 diff 2    named terms; `diff ordinary` also
        %roll 7 diff 3 willpower                reroll the best dice if it is lost; or `failures`, `clean`
        %roll 7 vs 5                            a contest
        %roll extended 6 need 15 within 5       an extended test
        %roll Mara dex+larceny diff 2           a character of an %%encounter cell: the sheet follows
        %roll party wits+awareness diff 3       each of the party; also `end session`, `new night`
        %roll rouse                             also ragecheck, remorse, frenzy
        %roll classic 7 diff 6                  classic dice; `diceless 3+2` for the table
        %roll deathsave                         D&D 5e; `dnd +5 dc 15`
        %roll recovery dying 2                  Pathfinder 2e; `pf2e +7 dc 20`
        %roll 4d6kh3+2                          any dice
        %roll 4d6 has a pair                    a question; also `2d6 = 7`, `2d6: 6- miss, 7+ hit`

        Any phrase takes `seed 7`, `times 3`, `# a label`, and `dice 10 3 10` to explain faces from a real table.
        `$name` is a number, phrase or character from the notebook. `r = %roll ...` keeps the result.

        On the card, click up to three dice and spend Willpower. `%roll` alone lists every option, `%odds` gives the
        exact odds of the same phrases, and `%config WodMagics.seed = 7` makes a notebook repeat.
        """
        return self._run(lambda: self.notebook.roll(line), "roll")

    @no_var_expand
    @line_magic
    def odds(self, line: str) -> Any:
        """Chart the exact odds of any phrase that %roll takes.

        %odds 7 hunger 2 diff 4                 each outcome
        %odds 1..10 diff 3                      a range gives a curve, and two give a heat map
        %odds 1..15 diff 4 aim 75%              which value first reaches that chance
        %odds deathsave; recovery               side by side
        %odds party composure+resolve diff 3    each of the party, and that anyone or everyone wins
        %odds 7 vs 5 show margin                a measure; also `show curve`, or an outcome to follow over a range

        `o = %odds ...` keeps the result: a mapping of outcome to Fraction.
        """
        return self._run(lambda: self.notebook.odds(line), "odds")

    @no_var_expand
    @line_cell_magic
    def explore(self, line: str, cell: str | None = None) -> Any:
        """The odds of a phrase, live, with a slider or a switch for each parameter.

        %explore 7 hunger 2 diff 4              a range, as in `1..12 diff 3`, bounds its slider
        %explore deathsave                      any rule, by its name
        %explore sandbox 5 hunger 2 diff 3      set the faces by clicking, and read the verdict step by step

        As a cell it has your own sliders, and named phrases that share them and one chart:

        %%explore Savage Worlds
        > How much does the wild die help?      a caption
        slider trait: 4, 6, 8, 10, 12           a list of numbers or words
        slider target: 2..12 from 4             a range; `from` says where it starts
        Wild card: max(1d$trait!, 1d6!) >= $target
        Extra: 1d$trait! >= $target
        curve along target                      the slider of the curve, which is otherwise the first
        aim 75%                                 where the curve reaches that chance

        `e = _` in the next cell keeps it, and `e.save("page.html")` writes a page that needs no Python.
        """
        if cell is not None:
            return self._run(lambda: self.notebook.explore_cell(line, cell))
        return self._run(lambda: self.notebook.explore(line), "explore")

    @no_var_expand
    @line_cell_magic
    def cast(self, line: str, cell: str | None = None) -> Any:
        """The party, which lasts from cell to cell and from night to night.

        %%cast                                  its sheets, as the cast lines of an encounter below
        %cast                                   its screen; `party = %cast` keeps it
        %cast reset                             go back to the typed sheets; Undo takes that back
        %cast save FILE                         add `overwrite` to replace a file
        %cast load FILE
        %cast autosave FILE                     after every change; `autosave off` stops it
        %cast history                           the file's earlier versions; `%cast restore 3` brings one back
        %cast previous                          the party that was set before this one

        `%roll Mara ...` changes it. An encounter takes it with the line `party`, and gives it back with Keep.
        Play saves itself in the folder `wodmagic-parties`, so Restart and Run All loses nothing and repeats nothing.
        `%config WodMagics.remember = False` makes a notebook start from its cells instead.
        """
        return self._run(lambda: self.notebook.cast(line, cell))

    @no_var_expand
    @line_cell_magic
    def encounter(self, line: str, cell: str | None = None) -> Any:
        """A scene or a fight: play it, and see its forecast.

        %%encounter The warehouse
        pc Mara: vampire, dexterity 3, stealth 3, stamina 2, composure 2, resolve 3, hunger 2, attack 6
        npc Guard x2: mental 3, health 5, attack 4, weapon 2, lethal
        Sneak: Mara dex+stealth willpower vs Guard mental
        if Sneak fails: fight Mara vs Guard
        Mara takes 2 aggravated

        Settings: `game wod5|dnd5e|pf2e`, `seed N`, `trials N`. A d20 character is `pc Bruna: hp 28, ac 18,
        attack +5 1d8+3`, or in D&D `npc Owlbear x2` and `pc Ilse: like cleric 5`.
        `pc Mara: load "mara.json"` reads a sheet, and `npc load "guards.csv"` a roster.
        Steps: any phrase, `takes`, `heals`, `new night`, `end session`, `fight`. Conditions join with `or` and `and`.
        The cast stays known to %roll and %odds.


        %encounter save FILE                    pause the encounter that is on screen; `load FILE` goes on
        """
        if cell is None:
            return self._run(lambda: self.notebook.saved_encounter(line))
        return self._run(lambda: self.notebook.encounter(line, cell))

    @no_var_expand
    @line_magic
    def guess(self, line: str) -> Any:
        """Guess a chance with a slider, then see the exact figure and why.

        %guess 7 hunger 2 diff 4                the chance of a win
        %guess deathsave show dead              or of one outcome
        """
        return self._run(lambda: self.teaching.guess(line), "guess")

    @no_var_expand
    @line_magic
    def explain(self, line: str) -> Any:
        """Derive the chance of a phrase one step at a time: a sentence, the formula, the numbers and a picture.

        %explain 2d6 is 12 given has a 6        a question; `%roll` alone lists what can be asked
        %explain 7 hunger 2 diff 4              any game's roll
        %explain deathsave show dead            one outcome
        `e = %explain ...` keeps it: `e.steps` has each step, and `e.latex` is for a worksheet.
        """
        return self._run(lambda: self.teaching.explain(line), "explain")

    @no_var_expand
    @line_cell_magic
    def quiz(self, line: str, cell: str | None = None) -> Any:
        """Questions to answer with a fraction, a decimal or a percentage. Each is checked against the exact figure.

        %%quiz Two dice
        What is the chance of a seven?: 2d6 = 7
        One die shows a 6. What is the chance that both do?: 2d6 is 12 given has a 6

        %quiz save handout.html                 the last quiz as a sheet to print, with an answer key
        The last quiz is also in the variable `quiz`, unless you use that name yourself.
        """
        return self._run(lambda: self.teaching.quiz(line, cell))

    @no_var_expand
    @line_magic
    def monster(self, line: str) -> None:
        """The bestiary of D&D's SRD 5.1, as the cast lines that an encounter gets.

        %monster owlbear                        one monster; `%monster cleric 5` is a hero
        %monster cr 3                           those of a challenge rating, or of a range such as `cr 1/2..2`
        %monster wod5                           the stock characters of World of Darkness 5; `%monster inquisitor`
        %monster dragon                         those with the word in their name
        """
        self._run(lambda: self.notebook.monster(line))

    @no_var_expand
    @line_magic
    def power(self, line: str) -> None:
        """The powers that need only their name, with their costs, pools and pages.

        %power unseen passage                   one power; a part of its name or a near miss will do
        %power auspex                           those of a Discipline; `%power auspex 2` stops at level 2
        %power                                  all of them
        """
        self._run(lambda: self.notebook.power(line))

    @no_var_expand
    @line_magic
    def rolls(self, line: str) -> Any:
        """The log: all that the party has rolled and done, and this kernel's other rolls.

        %rolls                                  show it; `log = %rolls` keeps it
        %rolls save FILE.csv                    write it; add `overwrite` to replace a file
        """
        return self._run(lambda: self.notebook.rolls(line))

    def progress(self, done: int, total: int, unit: str) -> None:
        self.notebook.progress.report(done, total, unit)

    def matches(self, context: Any) -> Any:
        """A matcher for IPython 8.6 and later, which sees the whole cell."""
        from IPython.core.completer import SimpleCompletion

        lines = context.full_text.split("\n")
        typed = "\n".join([*lines[: context.cursor_line], context.text_until_cursor])
        word, found = self._completions(context.full_text, typed)
        completions = [
            SimpleCompletion(context.token[: len(context.token) - len(word)] + each, type="keyword")
            for each in found or ()
        ]
        return {"completions": completions, "suppress": bool(completions), "ordered": True}

    def older_matches(self, _text: str) -> list[str]:
        """A matcher for older versions, which sees only the line."""
        line = self.shell.Completer.text_until_cursor
        return self._completions(line, line)[1] or []

    def _completions(self, whole: str, typed: str) -> tuple[str, list[str] | None]:
        line = typed.rsplit("\n", 1)[-1]
        if magic := _PHRASE_MAGIC.match(line):
            return self.notebook.completions(line[magic.end() :], whole, typed)
        if whole.lstrip().startswith("%%explore") and "\n" in typed.lstrip():
            return self.notebook.explorer_completions(whole, line)
        in_a_cast = whole.lstrip().startswith(("%%encounter", "%%cast")) and "\n" in typed.lstrip()
        if in_a_cast or line.lstrip().startswith(("%monster ", "%power ")):
            return self.notebook.completions(None, whole, typed)
        return "", None


def _as_meant(lines: list[str]) -> list[str]:
    """The lines of a cell, changed where IPython would take a magic's words for its own."""
    if lines and lines[0].startswith("%explore") and any(map(_SLIDER_LINE.match, lines)):
        lines = [f"%{lines[0]}", *lines[1:]]
    return [_BARE_SETTING.sub(_in_quotes, _without_help(line)) for line in lines]


def _without_help(line: str) -> str:
    """A final `?` would make IPython look up help. A final `;` hides it, and phrases ignore that."""
    is_question = line.rstrip().endswith("?") and _PHRASE_MAGIC.match(line)
    return line.rstrip() + ";\n" if is_question else line


def _in_quotes(setting: re.Match[str]) -> str:
    """`%config` reads Python, where a bare `v20` would be a name that is not defined."""
    shell = get_ipython()
    is_python = keyword.iskeyword(setting[2]) or (shell and setting[2] in shell.user_ns)
    return setting[0] if is_python else f'{setting[1]}"{setting[2]}"'


def _once(result: Any) -> None:
    """A magic shows its result itself, so as the cell's value it stays silent."""
    if LIVE.shown is not result:
        raise NotImplementedError
    LIVE.shown = None


_undo: list[Callable[[], object]] = []


def load(shell: Any) -> None:
    unload(shell)
    magics = WodMagics(shell)
    shell.register_magics(magics)
    try:
        from IPython.core.completer import context_matcher
    except ImportError:
        matcher = magics.older_matches
    else:
        matcher = context_matcher(identifier="wodmagic", priority=100)(lambda context: magics.matches(context))
    members: tuple[tuple[list[Any], Any], ...] = (
        (shell.Completer.custom_matchers, matcher),
        (shell.input_transformers_cleanup, _as_meant),
        (progress.WATCHERS, magics.progress),
    )
    for collection, member in members:
        collection.append(member)
        _undo.append(partial(collection.remove, member))
    for event, callback in ("pre_run_cell", LIVE.cell_starts), ("post_run_cell", LIVE.cell_ends):
        shell.events.register(event, callback)
        _undo.append(partial(shell.events.unregister, event, callback))
    _show_mistakes_as_cards(shell)
    formatter = shell.display_formatter.ipython_display_formatter
    formatter.for_type(Showable, _once)
    _undo.extend([lambda: formatter.pop(Showable, None), lambda: _forget(shell, magics)])


def _show_mistakes_as_cards(shell: Any) -> None:
    """They are raised all the same, so that a script can catch them and running all cells stops at one."""
    theirs = shell.show_usage_error

    def show(error: Exception) -> None:
        if hasattr(error, "ours") and hasattr(shell, "kernel"):
            from .widgets.mistakes import show_mistake

            show_mistake(*error.ours)
        else:
            theirs(error)

    shell.show_usage_error = show
    _undo.append(lambda: setattr(shell, "show_usage_error", theirs))


def _forget(shell: Any, magics: WodMagics) -> None:
    for kind, table in magics.magics.items():
        for name in table:
            shell.magics_manager.magics[kind].pop(name, None)
    shell.magics_manager.registry.pop(type(magics).__name__, None)
    if magics in shell.configurables:
        shell.configurables.remove(magics)


def unload(_shell: Any) -> None:
    while _undo:
        _undo.pop()()
    LIVE.close()
    LIVE.cell_ends(None)
