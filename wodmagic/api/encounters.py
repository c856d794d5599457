"""`encounter`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from wodmagic.core import limits
from wodmagic.core.characters.sheet import Dial
from wodmagic.core.errors import TooLarge, WodmagicError, either, in_words
from wodmagic.core.telling.blocks import Block, Line, Section, Showable, Title, in_percent, mistake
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
from wodmagic.syntax.encounters.steps import scope_of
from wodmagic.syntax.phrases.party import read_interlude
from wodmagic.syntax.phrases.phrase import Scope
from wodmagic.syntax.tokens import name_key
from wodmagic.syntax.words import fold

from . import variants
from .balance import NEAR, as_near_as_it_comes, last_fight_of, tuned, victory_over
from .chances import odds_of, phrases_to_chart
from .house import phrases_of
from .interludes import play_interlude
from .rolling import roll_phrases

_MOST_BALANCED = 40


def encounter(text: str, *, seed: int | None = None) -> Encounter:
    """Read a scene or a fight.

    Args:
        text: Its settings, cast and steps, as in an `%%encounter` cell.
        seed: A whole number that gives the same dice every time. It overrides the text's own.

    Example:
        >>> from wodmagic import encounter
        >>> scene = encounter('''
        ... pc Mara: wits 3, health 5
        ... Look: Mara wits diff 2
        ... if Look fails: Mara takes 2 aggravated
        ... ''')
        >>> scene.forecast().steps["Look"].chance
        Fraction(1, 2)
    """
    return Encounter(text, seed)


def _scene_of(text: str, options: Mapping[str, str]) -> Scene:
    return read_encounter(text, options=options).scene


class Encounter(Showable):
    """A cast and its steps. `encounter` gives one.

    Attributes:
        text: The text that it was read from. `play` and `forecast` start from this.
        seed: The seed of its plays and simulations, or None.
        cast: Its characters by name. They follow the rolls that are made for them with `roll`.
        note: What `balance` found, in a copy that came from there.

    Example:
        >>> from wodmagic import encounter
        >>> scene = encounter('''
        ... pc Mara: wits 3, health 5
        ... Look: Mara wits diff 2
        ... if Look fails: Mara takes 2 aggravated
        ... ''')
        >>> scene.cast["Mara"].health
        5
    """

    def __init__(
        self,
        text: str,
        seed: int | None,
        title: str = "",
        options: Mapping[str, str] | None = None,
        first_line: int = 1,
        sources: Sources | None = None,
    ) -> None:
        self._written = read_encounter(text, title, options, first_line, sources)
        self._sources = sources
        self.loan: Loan | None = None
        self._on_screen: Playthrough | None = None  # the play that `cast` follows
        self.scene = self._written.scene
        self.text = text
        self.note = ""
        self.seed = self.scene.seed if seed is None else checked_seed(seed)
        self.cast = self.scene.new_cast()

    def _scope(self) -> Scope:
        return scope_of(self.cast, self.scene.game)

    def roll(self, phrase: str, *, seed: int | None = None, dice: Iterable[int] | None = None) -> Any:
        """Roll a phrase that may name the cast. What the roll costs them goes back to `cast`.

        Args:
            phrase: What `%roll` takes, such as "Mara wits diff 2".
            seed: A whole number that gives the same dice every time.
            dice: Faces from a real table, in the order thrown.

        Example:
            >>> from wodmagic import encounter
            >>> scene = encounter('''
            ... pc Mara: wits 3, health 5
            ... Look: Mara wits diff 2
            ... if Look fails: Mara takes 2 aggravated
            ... ''')
            >>> scene.roll("Mara takes 1d4 aggravated", dice=[3]).outcome
            'done'
            >>> scene.cast["Mara"].health
            2
        """
        if interlude := isinstance(phrase, str) and read_interlude(phrase, self._scope()):
            return play_interlude(interlude, seed, dice)
        return roll_phrases(phrases_of(phrase, self._scope()), seed, dice)

    def odds(self, phrase: str) -> Any:
        """The exact odds of a phrase, with the cast as it now stands.

        Args:
            phrase: What `%odds` takes, such as "Mara wits diff 2".

        Example:
            >>> from wodmagic import encounter
            >>> scene = encounter('''
            ... pc Mara: wits 3, health 5
            ... Look: Mara wits diff 2
            ... if Look fails: Mara takes 2 aggravated
            ... ''')
            >>> scene.odds("Mara wits diff 1").chance
            Fraction(7, 8)
        """
        return odds_of(phrases_to_chart(phrase, self._scope()))

    def play(self, *, seed: int | None = None, dice: Iterable[int] | None = None) -> Playthrough:
        """Run it once, from its text to its end. `cast` is left as it is.

        Args:
            seed: A whole number that gives the same dice every time, in place of the encounter's own.
            dice: Every face of the whole scene, in the order thrown.

        Example:
            >>> from wodmagic import encounter
            >>> scene = encounter('''
            ... pc Mara: wits 3, health 5
            ... Look: Mara wits diff 2
            ... if Look fails: Mara takes 2 aggravated
            ... ''')
            >>> played = scene.play(dice=[8, 2, 3])
            >>> played.steps["Look"], played.cast["Mara"].health
            ('failure', 3)
        """
        if seed is None:
            seed = self.seed
        play = self.playthrough(self.scene.new_cast(), checked_seed(seed) if dice is None else None, dice)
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
        if party.scene.game is not self.scene.game:
            return
        ours = {name_key(name) for name in party}
        names = [each for each in names if name_key(each) in ours]
        copies = [each for each in copies if name_key(each) in ours]
        if names or copies:
            key = key or checksum(self.whole_text(), self.seed, party.kept.scenes())
            self.loan = Loan(party, self.cast, names, copies, self.scene_name(), key)

    def scene_name(self) -> str:
        """What the party remembers it by: its title, or else its first steps and foes."""
        foes = in_words([group.name for group in self.npcs()][:3])
        steps = "; ".join(step.key for step in self.scene.steps[:2]) or "a scene"
        return self.scene.title or (f"{steps}, with {foes}" if foes else steps)

    def keep(self) -> None:
        """Let the party's characters go on as they now stand in `cast`. The scene must have taken them from a party.

        Example:
            >>> party = ip.run_cell_magic("cast", "", "pc Mara: health 5")
            The party...
            >>> scene = ip.run_cell_magic("encounter", "The roof", "party\\nMara takes 2 aggravated")
            The roof...
            >>> scene.keep()  # nothing is played yet
            >>> party["Mara"].health
            5
            >>> scene.play().keep()
            >>> party["Mara"].health
            3
        """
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
        """The chances of how it goes. They are exact unless that is too much work, and then they are simulated.

        Args:
            trials: Simulate so many times, even if it could be exact.

        Example:
            >>> from wodmagic import encounter
            >>> scene = encounter('''
            ... pc Mara: wits 3, health 5
            ... Look: Mara wits diff 2
            ... if Look fails: Mara takes 2 aggravated
            ... ''')
            >>> forecast = scene.forecast()
            >>> forecast.exact, forecast.health["Mara"][3]
            (True, Fraction(1, 2))
        """
        trials = self.scene.trials if trials is None else limits.whole(trials, "trials", 1, limits.TRIALS)
        return self._explained(self.forecast_from(self.scene.beginning(), trials))

    def first_look(self) -> Forecast:
        """A forecast from a small budget, unless the text asks for its trials."""
        scene = self.scene
        if scene.trials:
            return self.forecast()
        return self._explained(self._forecast(scene, scene.beginning(), quick(scene)))

    def _forecast(self, scene: Scene, start: Situation, effort: Effort) -> Forecast:
        spread = variants.spread_out(scene, len(start.outcomes))
        return forecast_of(scene, start, checked_seed(self.seed), effort, spread)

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
        return self._forecast(self.scene, start, Effort(0, trials, None) if trials else usual)

    def blocks_from_here(self, scene: Scene, now: Situation) -> list[Block]:
        """Who fell earlier and is up again has not fallen, as far as this goes."""
        states = tuple(state.afresh() for state in now.states)
        start = now._replace(states=states, orders=(), rolled=(), midway=True)
        title, *rest = self._forecast(scene, start, quick(scene)).summary()
        return [Section([title._replace(text="Forecast from here"), *rest])]

    @property
    def ignored(self) -> tuple[str, ...]:
        """What was typed or loaded, and is not counted.

        Example:
            >>> from wodmagic import encounter
            >>> encounter('pc Mara: wits 3, ignoring "a ghoul"').ignored
            ('Mara: a ghoul',)
        """
        return tuple(each.text for each in self.scene.unused)

    def npcs(self) -> list[Group]:
        return [group for group, _ in self._written.groups if not group.pc]

    def foe(self, who: str | None) -> Group:
        foes = self.npcs()
        for group in foes:
            if who is None or fold(group.name) == fold(str(who)):
                return group
        known = f"The NPCs are {either([group.name for group in foes], 'and')}." if foes else "Add an `npc` line."
        wanted = "NPC" if who is None else f"NPC called {who}"
        raise WodmagicError(f"There is no {wanted} to change. {known}")

    def party_level(self) -> Dial | None:
        return variants.level_dial(self._written)

    def what_if(
        self,
        *,
        foes: int | None = None,
        attack: int | None = None,
        health: int | None = None,
        who: str | None = None,
        level: int | None = None,
    ) -> Encounter:
        """A copy with other foes, or with the party at another level.

        Args:
            foes: How many there are of one NPC. With 0 it is left out.
            attack: Its attack pool or bonus.
            health: Its Health boxes or hit points.
            who: Which NPC is meant, if not the first.
            level: The level of every PC who is `like` a class.

        Example:
            >>> from wodmagic import encounter
            >>> scene = encounter('''
            ... pc Mara: attack 4, health 3
            ... npc Guard: attack 2, health 2
            ... ''', seed=1)
            >>> harder = scene.what_if(foes=2, health=4)
            >>> list(harder.cast), harder.cast["Guard 2"].health
            (['Mara', 'Guard 1', 'Guard 2'], 4)
        """
        changed = {} if level is None else variants.at_level(self._written, level)
        if level is None or any(each is not None for each in (foes, attack, health, who)):
            group = self.foe(who)
            if foes is not None and not limits.whole(foes, "foes", 0, limits.COMBATANTS):
                return self._variant(variants.rewritten(self._written, changed))._without(group.name)
            member = self.cast[group.name].member
            changed[group.name] = variants.turned(group, member, foes, {"attack": attack, "health": health})
        return self._variant(variants.rewritten(self._written, changed))

    def _variant(self, text: str) -> Encounter:
        return Encounter(text, self.seed, self.scene.title, self.scene.options, 1, self._sources)

    def _without(self, foe: str) -> Encounter:
        with suppress(WodmagicError):
            variant = self._variant(variants.without(self._written, foe))
            if variant.scene.steps:
                return variant
        raise WodmagicError(
            f"A step needs {foe}, or has no foe left without it. Keep at least one, or remove that step."
        )

    def balance(self, chance: float, *, who: str | None = None) -> Encounter:
        """A copy with the number of one NPC, and then its health, that come nearest to a chance of victory.

        Args:
            chance: How often the other side should win, between 0 and 1.
            who: Which NPC is meant, if not the first.

        Example:
            >>> from wodmagic import encounter
            >>> scene = encounter('''
            ... pc Mara: attack 4, health 3
            ... npc Guard: attack 2, health 2
            ... ''', seed=1)
            >>> print(scene.balance(0.75).note)
            Guard x... with health ...: the party wins about ... of the time...
        """
        limits.real(chance, "chance")
        if isinstance(chance, bool) or not 0 < chance < 1:
            raise WodmagicError("`chance` lies between 0 and 1. For three wins in four write `balance(0.75)`.")
        group = self.foe(who)
        health = self.cast[group.name].member.sheet.dials()["health"]

        def victory(foes: int, points: int) -> float:
            variant = self.what_if(foes=foes, health=points, who=group.name)
            return victory_over(group.name, variant.forecast_from(variant.scene.beginning(), None, budget=0, share=5))

        most = min(variants.most_copies(self.scene, group), _MOST_BALANCED)
        counts = variants.fewest_copies(self.scene, group), most
        bounds = max(health.legal[0], (health.value + 1) // 2), min(health.legal[1], 2 * health.value)
        foes, points, reached = tuned(victory, chance, (group.copies or 1, health.value), counts, bounds)
        balanced = self.what_if(foes=foes, health=points, who=group.name)
        often = in_percent(reached, 0)
        times = "the times that it is fought" if last_fight_of(group.name, self.scene).gate else "the time"
        note = [f"{group.name} x{foes} with {health.label} {points}: the party wins about {often} of {times}."]
        if abs(reached - chance) > NEAR:
            note.append(as_near_as_it_comes(health.label, bounds, too_easy=reached > chance))
        balanced.note = " ".join([*note, bias(balanced.scene)[1]]).strip()
        return balanced

    def danger(self, most: int | None = None, *, who: str | None = None, trials: int | None = None) -> Danger:
        """A simulated forecast for each number of one NPC, as a mapping from that number.

        Args:
            most: The largest number to try. Without it, that is 6 or twice as many as there are.
            who: Which NPC is meant, if not the first.
            trials: How many times each is simulated.

        Example:
            >>> from wodmagic import encounter
            >>> scene = encounter('''
            ... pc Mara: attack 4, health 3
            ... npc Guard: attack 2, health 2
            ... ''', seed=1)
            >>> list(scene.danger(3, trials=100))
            [1, 2, 3]
        """
        group = self.foe(who)
        room = variants.most_copies(self.scene, group)
        most = min(room, max(6, 2 * (group.copies or 1))) if most is None else limits.whole(most, "most", 1, room)
        trials = None if trials is None else limits.whole(trials, "trials", 1, limits.TRIALS // 12)
        forecasts = {}
        refusal = None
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
