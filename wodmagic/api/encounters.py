"""`encounter`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from wodmagic.core import limits
from wodmagic.core.characters.sheet import Dial, Entries
from wodmagic.core.errors import TooLarge, WodmagicError, either, in_words
from wodmagic.core.telling.blocks import Block, Line, Section, Showable, Title, mistake
from wodmagic.engines.faces import checked_seed
from wodmagic.party.loan import Loan, checksum
from wodmagic.party.party import Party
from wodmagic.scenes.cast import Cast
from wodmagic.scenes.danger import Danger
from wodmagic.scenes.forecast import Forecast
from wodmagic.scenes.forecasting import EXACT, SAMPLED, Effort, forecast_of, quick
from wodmagic.scenes.left_out import bias, left_out
from wodmagic.scenes.play import Playthrough
from wodmagic.scenes.reasons import Reasons
from wodmagic.scenes.scene import Scene, Situation, usual_trials
from wodmagic.syntax.encounters.cast import Group
from wodmagic.syntax.encounters.encounter import read_encounter
from wodmagic.syntax.encounters.sources import Sources
from wodmagic.syntax.phrases.phrase import Scope
from wodmagic.syntax.tokens import name_key
from wodmagic.syntax.words import fold

from .balance import NEAR, tuned, victory_over
from .chances import odds_of
from .house import phrases_of
from .rolling import roll_phrases

_MOST_BALANCED = 40


def encounter(text: str, *, seed: int | None = None) -> Encounter:
    """Read a scene or a fight. `seed` overrides the text's own."""
    return Encounter(text, seed)


def _scene_of(text: str, options: Mapping[str, str]) -> Scene:
    return read_encounter(text, options=options).scene


class Encounter(Showable):
    """A cast and its steps. `cast` follows the rolls made for it; `play` and `forecast` start from the text."""

    def __init__(
        self,
        text: str,
        seed: int | None,
        title: str = "",
        options: Mapping[str, str] | None = None,
        first_line: int = 1,
        sources: Sources | None = None,
    ) -> None:
        self._written, self._sources = read_encounter(text, title, options, first_line, sources), sources
        self.loan: Loan | None = None
        self._on_screen: Playthrough | None = None  # the play that `cast` follows
        self.scene = self._written.scene
        self.text = text
        self.note = ""
        self.seed = self.scene.seed if seed is None else checked_seed(seed)
        self.cast = self.scene.new_cast()

    def _scope(self) -> Scope:
        return Scope(options=self.scene.options).add(self.cast.values())

    def roll(self, phrase: str, *, seed: int | None = None, dice: Iterable[int] | None = None) -> Any:
        """`roll`, with this cast. What it costs them goes back to it."""
        return roll_phrases(phrases_of(phrase, self._scope()), seed, dice)

    def odds(self, phrase: str) -> Any:
        """`odds`, with this cast as it now stands."""
        return odds_of(phrases_of(phrase, self._scope()))

    def play(self, *, seed: int | None = None, dice: Iterable[int] | None = None) -> Playthrough:
        """Run it once. `dice` gives every face, in the order thrown."""
        seed = None if dice is not None else checked_seed(self.seed if seed is None else seed)
        play = self.playthrough(self.scene.new_cast(), seed, dice)
        play.to_the_end()
        play.faces.finish()
        return play

    def playthrough(self, cast: Cast, seed: int | None, dice: Iterable[int] | None = None) -> Playthrough:
        play = Playthrough(self.scene, cast, seed, dice)
        play.keeper = self.loan.keep if self.loan else None
        if cast is self.cast:
            self._on_screen = play
        return play

    def of_party(self) -> list[str]:
        return [group.name for group, _ in self._written.groups if group.of_party]

    def copies_of_party(self) -> list[str]:
        """Those who start from one of the party, and have entries of their own."""
        party = self._sources.party if self._sources else {}
        own = [group for group, _ in self._written.groups if not (group.of_party or group.copies)]
        return [
            each.name for each in own if name_key(each.name) in party and each.typed.keys().isdisjoint(("like", "load"))
        ]

    def borrow(self, party: Party, names: Sequence[str], copies: Sequence[str], key: str = "") -> None:
        """Join these characters to the party's own, where it has them."""
        ours = {name_key(name) for name in party} if party.scene.game is self.scene.game else set()
        names, copies = ([each for each in some if name_key(each) in ours] for some in (names, copies))
        if names or copies:
            key = key or checksum(self.whole_text(), self.seed, party.kept_scenes())
            self.loan = Loan(party, self.cast, names, copies, self.scene_name(), key)

    def scene_name(self) -> str:
        """What the party remembers it by: its title, or else its first steps and foes."""
        foes = in_words([group.name for group in self.npcs()][:3])
        steps = "; ".join(step.key for step in self.scene.steps[:2]) or "a scene"
        return self.scene.title or (f"{steps}, with {foes}" if foes else steps)

    def keep(self) -> None:
        """Let the party's characters go on as they now stand in `cast`."""
        (self._on_screen or self.playthrough(self.cast, self.seed)).keep()

    def _bare_text(self) -> list[str]:
        """The cast and the steps, which need no file, variable or party."""
        return [self.scene.cast_text, *self._written.steps]

    def whole_text(self) -> str:
        """A text that needs no file, variable or party, and no setting of the notebook."""
        scene = self.scene
        options = [f"{name} {value}" for name, value in scene.options.items() if name in scene.game.settings]
        trials = [f"trials {scene.trials}"] if scene.trials else []
        title = re.sub("[#＃]|[,，\\s]+$", "", scene.title)  # a last comma would join the next line to it
        return "\n".join([f"%%encounter {title}".strip(), *options, *trials, *self._bare_text()])

    def forecast(self, trials: int | None = None) -> Forecast:
        """Exact where the states fit a budget. Otherwise, or when `trials` is given, simulated."""
        trials = self.scene.trials if trials is None else limits.whole(trials, "trials", 1, limits.TRIALS)
        return self._explained(self.forecast_from(self.scene.beginning(), trials))

    def first_look(self) -> Forecast:
        """A forecast from a small budget, unless the text asks for its trials."""
        scene = self.scene
        if scene.trials:
            return self.forecast()
        return self._explained(forecast_of(scene, scene.beginning(), checked_seed(self.seed), quick(scene)))

    def _explained(self, forecast: Forecast) -> Forecast:
        reread = partial(_scene_of, "\n".join(self._bare_text()))
        forecast.reasons = Reasons(self.scene, checked_seed(self.seed), reread)
        return forecast

    def forecast_blocks(self) -> list[Block]:
        """For display, which waits a third as long for an exact forecast."""
        scene = self.scene
        if not scene.steps:
            return left_out(scene)
        return self._explained(self.forecast_from(scene.beginning(), scene.trials, EXACT / 3)).blocks()

    def forecast_from(self, start: Situation, trials: int | None, budget: float = EXACT, share: int = 1) -> Forecast:
        """A simulation without `trials` makes the usual number, divided by `share`."""
        usual = Effort(budget, usual_trials(self.scene) // share, SAMPLED / share)
        return forecast_of(self.scene, start, checked_seed(self.seed), Effort(0, trials, None) if trials else usual)

    def blocks_from_here(self, scene: Scene, now: Situation) -> list[Block]:
        """Who fell earlier and is up again has not fallen, as far as this goes."""
        start = now._replace(states=tuple(state.afresh() for state in now.states), orders=(), midway=True)
        title, *rest = forecast_of(scene, start, checked_seed(self.seed), quick(scene)).summary()
        return [Section([title._replace(text="Forecast from here"), *rest])]

    @property
    def ignored(self) -> tuple[str, ...]:
        return tuple(each.text for each in self.scene.unused)

    def npcs(self) -> list[Group]:
        return [group for group, _ in self._written.groups if not group.pc]

    def foe(self, who: str | None) -> Group:
        foes = self.npcs()
        for group in foes:
            if who is None or fold(group.name) == fold(str(who)):
                return group
        known = f"The NPCs are {either([group.name for group in foes], 'and')}." if foes else "Add an `npc` line."
        raise WodmagicError(f"There is no NPC{'' if who is None else f' called {who}'} to change. {known}")

    def _built(self) -> dict[str, int]:
        """The levels of the PCs who are `like` a class, by name."""
        library = self.scene.game.library
        groups = [group for group, _ in self._written.groups if group.pc and "like" in group.typed]
        return {group.name: level for group in groups if library and (level := library().level(group.typed["like"]))}

    def party_level(self) -> Dial | None:
        levels, library = list(self._built().values()), self.scene.game.library
        if not (levels and library):
            return None
        return Dial("party level", round(sum(levels) / len(levels)), library().levels, library().levels)

    def what_if(
        self,
        *,
        foes: int | None = None,
        attack: int | None = None,
        health: int | None = None,
        who: str | None = None,
        level: int | None = None,
    ) -> Encounter:
        """A copy in which one NPC, by default the first, has another number, attack pool or bonus, or health.

        `level` is that of every PC who is `like` a class.
        """
        changed = {} if level is None else self._at_level(level)
        if level is None or (foes, attack, health, who) != (None,) * 4:
            group = self.foe(who)
            if foes is not None and not limits.whole(foes, "foes", 0, limits.COMBATANTS):
                return self._rewritten(changed)._without(group.name)
            changed[group.name] = self._tuned(group, foes, attack, health)
        return self._rewritten(changed)

    def _rewritten(self, changed: Mapping[str, Group | None], lines: list[str] | None = None) -> Encounter:
        """With other cast lines for these groups, or none. `lines` take the place of its own, one for one."""
        lines = list(lines or self._written.lines)
        spans = {span for group, span in self._written.groups if group.name in changed}
        for span in sorted(spans, key=lambda span: -span.start):
            groups = [changed.get(each.name, each) for each, where in self._written.groups if where == span]
            lines[span.start : span.stop] = [each.spelled() for each in groups if each]
        return Encounter("\n".join(lines), self.seed, self.scene.title, self.scene.options, 1, self._sources)

    def _without(self, foe: str) -> Encounter:
        """It also leaves the sides that list it among others."""
        name, joint = rf"{re.escape(foe)}(?: \d+)?", r"\s*(?:[,+&]|\band\b)\s*"
        last = rf"{joint}{name}(?=\s*(?:$|[,+&#]|(?:and|vs|versus|against|within|target|ties)\b))"
        listed = re.compile(rf"{last}|(?<!\w){name}{joint}", re.IGNORECASE)
        cast = {at for _, span in self._written.groups for at in span}
        lines = [line if at in cast else listed.sub("", line) for at, line in enumerate(self._written.lines)]
        with suppress(WodmagicError):
            if (variant := self._rewritten({foe: None}, lines)).scene.steps:
                return variant
        raise WodmagicError(
            f"A step needs {foe}, or has no foe left without it. Keep at least one, or remove that step."
        )

    def _at_level(self, level: int) -> dict[str, Group]:
        dial, library = self.party_level(), self.scene.game.library
        if not (dial and library):
            raise WodmagicError(
                "`level` changes PCs who are `like` a class, as in `pc Bruna: like fighter 5`. Add one."
            )
        level = limits.whole(level, "level", *dial.legal)
        return {
            group.name: group._replace(typed={**group.typed, "like": library().at_level(group.typed["like"], level)})
            for group, _ in self._written.groups
            if group.name in self._built()
        }

    def _tuned(self, group: Group, foes: int | None, attack: int | None, health: int | None) -> Group:
        member = self.cast[group.name].member
        changes: Entries = {}
        for name, value in ("attack", attack), ("health", health):
            if value is not None:
                if name not in member.sheet.dials():
                    raise member.missing(name)
                changes |= member.sheet.turned(name, limits.whole(value, name, *member.sheet.dials()[name].legal))
        copies = group.copies if foes is None else limits.whole(foes, "foes", 1, limits.COMBATANTS)
        return group._replace(
            copies=None if copies == 1 and not group.copies else copies, typed={**group.typed, **changes}
        )

    def balance(self, chance: float, *, who: str | None = None) -> Encounter:
        """A copy with the number of one NPC, and then its health, that come nearest to this chance of victory."""
        limits.real(chance, "chance")
        if isinstance(chance, bool) or not 0 < chance < 1:
            raise WodmagicError("`chance` lies between 0 and 1. For three wins in four write `balance(0.75)`.")
        group = self.foe(who)
        room = limits.COMBATANTS - len(self.scene.members) + (group.copies or 1)
        health = self.cast[group.name].member.sheet.dials()["health"]

        def victory(foes: int, points: int) -> float:
            variant = self.what_if(foes=foes, health=points, who=group.name)
            return victory_over(group.name, variant.forecast_from(variant.scene.beginning(), None, budget=0, share=5))

        named = [
            int(found[1])
            for step in self.scene.steps
            if (found := re.search(rf"(?i){re.escape(group.name)} (\d+)", step.text))
        ]
        counts = max([1, *named]), min(room, _MOST_BALANCED)
        bounds = max(health.legal[0], (health.value + 1) // 2), min(health.legal[1], 2 * health.value)
        foes, points, reached = tuned(victory, chance, (group.copies or 1, health.value), counts, bounds)
        balanced = self.what_if(foes=foes, health=points, who=group.name)
        note = [f"{group.name} x{foes} with {health.label} {points}: the party wins about {reached:.0%} of the time."]
        if abs(reached - chance) > NEAR:
            other = "a stronger" if reached > chance else "a weaker"
            within = f" with {health.label} from {bounds[0]} to {bounds[1]}, which is half to double its own"
            note.append(f"That is as near as it comes{within if bounds[0] < bounds[1] else ''}. Try {other} foe.")
        balanced.note = " ".join([*note, bias(balanced.scene)[1]]).strip()
        return balanced

    def danger(self, most: int | None = None, *, who: str | None = None, trials: int | None = None) -> Danger:
        """A simulated forecast for each number of one NPC, up to `most`."""
        group = self.foe(who)
        room = limits.COMBATANTS - len(self.scene.members) + (group.copies or 1)
        most = min(room, max(6, 2 * (group.copies or 1))) if most is None else limits.whole(most, "most", 1, room)
        trials = None if trials is None else limits.whole(trials, "trials", 1, limits.TRIALS // 12)
        forecasts, refusal = {}, None
        for foes in sorted({1 + (most - 1) * at // 11 for at in range(12)}):
            try:
                variant = self.what_if(foes=foes, who=group.name)
            except WodmagicError as error:  # a step names a copy that so few lack
                refusal = error
                continue
            forecasts[foes] = variant.forecast_from(variant.scene.beginning(), trials, budget=0, share=10)
        if not forecasts and refusal:
            raise refusal
        return Danger(group.name, forecasts)

    def blocks(self) -> list[Block]:
        try:
            forecast = self.forecast_blocks()
        except TooLarge as refusal:
            forecast = [mistake(refusal)]
        return [Title(self.scene.title or "Encounter"), Line(self.note, "lead"), *self.cast.blocks(), *forecast]
