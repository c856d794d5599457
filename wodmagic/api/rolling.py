"""`roll`, and a reroll bought or a switch pressed afterwards."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, Protocol

from wodmagic.core import limits
from wodmagic.core.errors import TooLarge, WodmagicError
from wodmagic.core.results.answers import Logged, Roll, Several
from wodmagic.core.results.odds import Caption, Odds
from wodmagic.core.results.together import Together
from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.fields import fields_of
from wodmagic.core.rules.rule import Offer, Rule, Toggle
from wodmagic.core.telling.blocks import Block, plural
from wodmagic.core.telling.telling import telling_of
from wodmagic.engines.answers import exact_odds
from wodmagic.engines.budget import BRIEF, FULL, within_budget
from wodmagic.engines.faces import GivenFaces, Stream, checked_seed, new_seed
from wodmagic.engines.reroll import accepted, rerolled
from wodmagic.engines.roll import walk
from wodmagic.scenes.cast import Character, alter
from wodmagic.scenes.record import Alteration, aftermath
from wodmagic.syntax.phrases.draft import Phrase
from wodmagic.syntax.phrases.party import RollCall, nobody_can, why_unable

from .house import own_errors, phrases_of


class Rerolling(NamedTuple):
    """A reroll that is asked for, or a switch that is pressed."""

    roll: Roll
    places: list[int]
    dice: list[int] | None
    switch: Toggle | None = None


class Witness(Protocol):
    """Keeps the log of rolls."""

    def rolled(self, rolls: Sequence[Roll]) -> None:
        """Told of the rolls of one command, once their characters have been changed."""

    def reroll(self, asked: Rerolling, make: Callable[[], Roll]) -> Roll:
        """It has a reroll made, unless it knows that to have been made before."""


def roll(phrase: str | Rule, *, seed: int | None = None, dice: Iterable[int] | None = None) -> Any:
    """Roll a phrase. `times`, and phrases split by `;`, give a sequence of rolls.

    Args:
        phrase: What `%roll` takes, such as "7 diff 3", or an instance of a house rule.
        seed: A whole number that gives the same dice every time.
        dice: Faces from a real table, in the order thrown, to judge in place of random ones.

    Example:
        >>> from wodmagic import roll
        >>> result = roll("4 diff 2", dice=[7, 2, 9, 5])
        >>> result.outcome, result.successes
        ('win', 2)
        >>> roll("3d6", seed=1).total
        12
    """
    return roll_phrases(phrases_of(phrase), seed, dice)


@own_errors()
def roll_phrases(
    phrases: Sequence[Phrase],
    seed: int | None = None,
    dice: Iterable[int] | None = None,
    witness: Witness | None = None,
    fresh_seed: Callable[[], int] = new_seed,
) -> Any:
    """Sheets and the witness learn of the rolls once all are made, so a mistake or an interrupt changes nothing."""
    for name, given in ("seed", seed), ("dice", dice):
        if given is not None and any(getattr(phrase, name) is not None for phrase in phrases):
            raise WodmagicError(f"`{name}` is given twice, in the phrase and as an argument. Keep one.")
    if isinstance(phrases, RollCall):
        return _roll_together(phrases, seed, dice, witness, fresh_seed)
    _check_number_of_dice(phrases)
    table = _Rolls(witness, None if dice is None else GivenFaces(dice))
    seeds = fresh_seed if seed is None else _seeds(checked_seed(seed))
    for phrase in phrases:
        script = table.script if phrase.dice is None else GivenFaces(phrase.dice)
        own_seeds = seeds if phrase.seed is None else _seeds(phrase.seed)
        needs_a_seed = not script or seed is not None or phrase.seed is not None
        for _ in range(phrase.times or 1):
            table.roll(phrase, script, own_seeds() if needs_a_seed else None)
        if script and phrase.dice is not None:
            _check_faces(phrase, script)
    if table.script and len(phrases) == 1:
        _check_faces(phrases[0], table.script)
    table.close(table.rolls)
    return table.rolls[0] if len(phrases) == 1 and not phrases[0].times else Several(table.rolls)


def _roll_together(
    call: RollCall, seed: int | None, dice: Iterable[int] | None, witness: Witness | None, fresh_seed: Callable[[], int]
) -> Together[Roll]:
    """The line's seed or its faces are shared out among those who roll, in their order."""
    seed = call[0].seed if seed is None else checked_seed(seed)
    dice = call[0].dice if dice is None else dice
    _check_number_of_dice([phrase for phrase in call if not why_unable(phrase)])
    table = _Rolls(witness, None if dice is None else GivenFaces(dice))
    seeds = fresh_seed if seed is None else _seeds(seed)
    absent = {name: error.cause for name, error in call.unread.items()}
    for phrase in call:
        for _ in range(phrase.times or 1):
            if cause := why_unable(phrase, table.states_of(phrase)):
                absent[phrase.caption.names[0]] = cause
                break
            table.roll(phrase, table.script, seeds() if dice is None or seed is not None else None)
    if not table.rolls:
        raise nobody_can(absent)
    together = Together.of(table.rolls, call.caption, absent)
    table.close(together)
    return together


def _check_number_of_dice(phrases: Sequence[Phrase]) -> None:
    throws = sum(phrase.rule().throws() * (phrase.times or 1) for phrase in phrases)
    if throws > limits.THROWN:
        fit = int(limits.THROWN / throws * max(phrase.times or 1 for phrase in phrases))
        mend = f"`times {fit}` would fit" if fit else "Ask for fewer"
        raise TooLarge(f"That is about {throws:,.0f} dice, and the most at once is {limits.THROWN:,}. {mend}.")


def _seeds(first: int) -> Callable[[], int]:
    """The seed itself, then seeds drawn from it, so that each roll of several can be repeated alone."""
    # The draws come from another stream than the first roll's dice, or they would be tied to its faces.
    later = Stream(first + 2**100)
    unused = [first]
    return lambda: unused.pop() if unused else later.next_seed()


class _Chances:
    """The odds of a roll, worked out when first asked for. None if that is too much work."""

    def __init__(self, rule: Rule, caption: Caption, chooses: bool = False) -> None:
        """A roll that `chooses` has done most of the work already."""
        self.rule, self.caption = rule, caption
        self.limit = FULL if rule.judged or chooses else BRIEF

    @cached_property
    @own_errors()
    def odds(self) -> Odds | None:
        try:
            return within_budget(partial(exact_odds, self.rule, self.caption), self.limit)
        except TooLarge:
            return None


def _check_faces(phrase: Phrase, faces: GivenFaces) -> None:
    """Faces for only the first turns of a long roll are the commonest of too few."""
    if faces.drawn > len(faces.faces) and "within" in fields_of(phrase.draft.rule) and not phrase.times:
        for turns in range(1, min(len(faces.faces), 50) + 1):
            fewer = GivenFaces(faces.faces)
            walk(replace(phrase.rule(), within=turns).start(), fewer)  # type: ignore[call-arg]
            if fewer.drawn == len(fewer.faces):
                raise WodmagicError(
                    f"Too few faces: it is not over after {plural(turns, 'turn')}. "
                    f"Give the later faces too, or add `within {turns}` to see where these leave it."
                )
    faces.finish()


class _Rolls:
    """The rolls of one command."""

    def __init__(self, witness: Witness | None, script: GivenFaces | None) -> None:
        self.witness, self.script = witness, script
        self.rolls: list[Roll] = []
        self.states: dict[Character, Any] = {}
        self.odds: dict[Rule, _Chances] = {}
        self.effects: list[tuple[Character, Callable[[Any], Any]]] = []
        self.thrown = 0

    def states_of(self, phrase: Phrase) -> list[Any]:
        """Of its characters, as the earlier rolls of the command leave them."""
        actors = phrase.actors if any(phrase.actors) else ()
        return [actor and self.states.get(actor, actor.state) for actor in actors]

    def roll(self, phrase: Phrase, script: GivenFaces | None, seed: int | None) -> None:
        actors = phrase.actors if any(phrase.actors) else ()
        before = self.states_of(phrase)
        rule = phrase.rule(before)
        stream = Stream(seed or 0)
        if actors and (obstacle := rule.obstacle(before)):
            raise obstacle.error()
        path = walk(rule.start(), script or stream)
        self.thrown += len(path.dice)
        if self.thrown > 2 * limits.THROWN:
            raise TooLarge(f"These rolls go on too long. `times {max(1, len(self.rolls) // 2)}` would fit.")
        after = rule.aftermath(path.end, *before) if actors else ()
        for side, (actor, state) in enumerate(zip(actors, after, strict=True)):
            if actor:
                self.states[actor] = state
                self.effects.append((actor, partial(aftermath, rule, path.end, tuple(before), side)))
        caption = _with_hints(phrase.caption, rule, next(iter(actors), None))
        odds = self.odds.setdefault(rule, _Chances(rule, caption, bool(path.decisions)))
        referee = _Referee(rule, odds, actors, tuple(before), tuple(after), stream.drawn, self.witness)
        self.rolls.append(Roll(rule, path, caption, referee, seed))

    def close(self, rolls: Sequence[Roll]) -> None:
        if self.script:
            self.script.finish()
        alter(self.effects, "; ".join(dict.fromkeys(each.phrase for each in self.rolls)))
        if self.witness:
            self.witness.rolled(rolls)


def _with_hints(caption: Caption, rule: Rule, actor: Character | None) -> Caption:
    """With the rule's hints, and its reminders for the one who rolls."""
    telling = telling_of(rule)
    reminders = telling.reminders(actor.name, actor.member.sheet) if actor else []
    switches = telling_of(rule, caption.names).switch_hints() if actor else []
    return caption._replace(hints=(*caption.hints, *telling.hints(), *switches, *reminders))


def _with_a_switch(caption: Caption, old: Rule, toggle: Toggle) -> Caption:
    """The phrase stays as it was typed, so a hint says what has been switched since."""
    on, off = (f"{toggle.name} was switched {way} after the dice were thrown." for way in ("on", "off"))
    if toggle.side:
        on, off = (f"{caption.names[toggle.side]}'s {each}" for each in (on, off))
    stale = (on, off, *telling_of(old, caption.names).switch_hints())
    hints = [hint for hint in caption.hints if hint not in stale]
    if on not in caption.hints and off not in caption.hints:
        hints.insert(0, off if toggle.on else on)
    return caption._replace(hints=(*hints, *telling_of(toggle.rule, caption.names).switch_hints()))


def _all_seen(earlier: Sequence[Die], dice: Sequence[Die]) -> tuple[Die, ...]:
    """The earlier dice, and then those that were thrown besides them."""
    seen = Counter((die.who, die.kind) for die in earlier)
    new = []
    for die in dice:
        seen[die.who, die.kind] -= 1
        if seen[die.who, die.kind] < 0:
            new.append(die)
    return *earlier, *new


def _can_be_rolled(toggle: Toggle) -> bool:
    try:
        toggle.rule.check()
    except WodmagicError:
        return False
    return True


@dataclass
class _Referee:
    """What a roll asks about its odds and its characters, and for a reroll."""

    rule: Rule  # as it now stands, with any reroll paid for
    chances: _Chances
    actors: Sequence[Character | None]
    before: Sequence[Any]  # their states as the dice were thrown
    states: Sequence[Any]  # and as the roll left them
    drawn: int
    witness: Witness | None
    rerolled: bool = False
    earlier: Roll | None = None  # that this is the reroll of, or was switched from
    seen: tuple[Die, ...] = ()  # the dice that a switch took off are among them, and come back as they were
    other_chances: dict[str, _Chances] = field(default_factory=dict, init=False)  # by the switches' keys
    sequel: Roll | None = field(default=None, init=False)
    entry: Logged | None = field(default=None, init=False)
    followers: list[Callable[[Roll], None]] = field(default_factory=list, init=False)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "witness": None, "followers": [], "entry": None}

    def hand_over(self, actors: Sequence[Character | None], witness: Witness, entry: Logged) -> None:
        """A roll that was made again for stand-ins goes on with the real characters."""
        self.actors, self.witness, self.entry = actors, witness, entry

    def casts(self) -> list[Any]:
        return list({id(actor.cast): actor.cast for actor in self.actors if actor}.values())

    @property
    def odds(self) -> Odds | None:
        return self.chances.odds

    @property
    def undone(self) -> bool:
        return self.entry is not None and self.entry.undone

    def present(self, roll: Roll) -> Roll:
        if self.undone and self.earlier:
            return self.earlier.referee.present(self.earlier)
        if self.sequel and not self.sequel.referee.undone:
            return self.sequel.referee.present(self.sequel)
        return roll

    def trackers(self, present: bool = False) -> list[Block]:
        pairs = zip(self.actors, self.states, strict=True)
        return [actor.member.tracker(actor.state if present else state) for actor, state in pairs if actor]

    def _obstacle(self, offer: Offer) -> str:
        actor = self.actors[offer.side] if self.actors else None
        if self.sequel and not self.sequel.referee.undone:
            if not self.sequel.referee.rerolled:
                return "A switch was pressed on this roll's card. Reroll it there."
            return f"{offer.price.name} was already spent on this roll, and a roll is rerolled only once."
        if self.entry and (obstacle := self.entry.obstacle()):
            return obstacle
        if actor and (actor.cast.retired or actor.owner.cast.retired):
            return f"{actor.name}'s sheet was set again after this roll, so it can no longer be rerolled."
        if actor and actor.state.rating(offer.price.trait) is None:
            return str(actor.member.missing(offer.price.trait))
        if actor and not offer.affordable(actor.state):
            return (
                f"Every box of {actor.name}'s {offer.price.name} is filled: there is none to spend until some clears."
            )
        return ""

    def _offers(self, roll: Roll) -> list[Offer]:
        try:
            return self.rule.offers(roll.path)
        except WodmagicError:
            return []

    def offers(self, roll: Roll) -> list[Offer]:
        return [offer for offer in self._offers(roll) if not self._obstacle(offer)]

    def obstacle(self, roll: Roll) -> str:
        return next(filter(None, map(self._obstacle, self._offers(roll))), "")

    def _amendments(
        self, offer: Offer, old_end: Any, new_end: Any, spenders: Sequence[Character]
    ) -> Iterator[tuple[Character, Alteration]]:
        """A reroll's price, and then all else by which the aftermath of its end differs from that of the old one."""
        if not self.actors:
            return
        olds, news = self.rule.aftermath(old_end, *self.before), offer.rule.aftermath(new_end, *self.before)
        for actor, old, new in zip(self.actors, olds, news, strict=True):
            if actor and actor in spenders:
                yield actor, offer.price.paid
                old = offer.price.paid(old)
            if actor and old != new:
                yield actor, partial(actor.member.sheet.carried, before=old, after=new)

    def reroll(self, roll: Roll, places: Iterable[int], dice: Iterable[int] | None) -> Roll:
        offer, picked = accepted(self.rule.offers(roll.path), roll.path, places)
        asked = Rerolling(roll, picked, None if dice is None else list(GivenFaces(dice).faces))
        return self._amended(asked, partial(self._rerolled, offer, asked))

    def _amended(self, asked: Rerolling, make: Callable[[], Roll]) -> Roll:
        result = self.witness.reroll(asked, make) if self.witness else make()
        for follower in list(self.followers):
            follower(result)
        return result

    def _rerolled(self, offer: Offer, asked: Rerolling) -> Roll:
        if obstacle := self._obstacle(offer):
            raise WodmagicError(obstacle)
        roll = asked.roll
        seed = new_seed() if roll.seed is None and asked.dice is None else roll.seed
        stream = Stream(seed or 0, self.drawn)
        faces = stream if asked.dice is None else GivenFaces(asked.dice)
        path = rerolled(offer, roll.path, asked.places, faces)
        faces.finish()
        self._pay(offer, roll.path.end, path.end)
        states = [actor and actor.state for actor in self.actors]
        referee = replace(self, rule=offer.rule, states=states, drawn=stream.drawn, rerolled=True, earlier=roll)
        result = Roll(roll.rule, path, roll.caption, referee, seed)
        if any(self.actors):
            self.sequel = result
        return result

    # Switches

    def toggles(self, roll: Roll) -> list[Toggle]:
        """None once a reroll has been bought, or the party has moved past the roll."""
        replaced = self.sequel and not self.sequel.referee.undone
        retired = any(actor.cast.retired or actor.owner.cast.retired for actor in self.actors if actor)
        if replaced or retired or self.rerolled or (self.entry and self.entry.obstacle()):
            return []
        toggles = self.rule.toggles()
        return [] if toggles and any(self.rule.spenders(roll.path.end)) else list(filter(_can_be_rolled, toggles))

    def _chances_with(self, toggle: Toggle) -> _Chances:
        return self.other_chances.setdefault(toggle.key, _Chances(toggle.rule, self.chances.caption))

    def odds_with(self, toggle: Toggle) -> Odds | None:
        return self._chances_with(toggle).odds if toggle.rule.judged else None

    def switch(self, roll: Roll, key: str) -> Roll:
        toggle = next((each for each in self.toggles(roll) if each.key == key), None)
        if toggle is None:
            raise WodmagicError("This roll can no longer be changed. Roll afresh.")
        return self._amended(Rerolling(roll, [], None, toggle), partial(self._switched, roll, toggle))

    def _switched(self, roll: Roll, toggle: Toggle) -> Roll:
        seed = new_seed() if roll.seed is None else roll.seed
        stream, seen = Stream(seed, self.drawn), _all_seen(self.seen, roll.path.dice)
        path = walk(toggle.rule.start(), stream, known=seen)
        olds = self.rule.aftermath(roll.path.end, *self.before)
        news = toggle.rule.aftermath(path.end, *self.before)
        changes = [
            (actor, partial(actor.member.sheet.carried, before=old, after=new))
            for actor, old, new in zip(self.actors, olds, news, strict=True)
            if actor and old != new
        ]
        alter(changes, f"{roll.phrase}, with {toggle.name} switched")
        states, chances = [actor and actor.state for actor in self.actors], self._chances_with(toggle)
        referee = replace(self, rule=toggle.rule, chances=chances, states=states, drawn=stream.drawn, earlier=roll)
        referee.seen = seen
        self.sequel = Roll(toggle.rule, path, _with_a_switch(roll.caption, self.rule, toggle), referee, seed)
        return self.sequel

    def _pay(self, offer: Offer, first_end: Any, new_end: Any) -> None:
        """Charge those who bought the reroll, and change what the first roll did."""
        paid = zip(self.actors, self.rule.spenders(first_end), offer.rule.spenders(new_end), strict=False)
        spenders = [actor for actor, before, now in paid if actor and now and not before]
        who = " and ".join(actor.name for actor in spenders) or "The defender"
        alter(self._amendments(offer, first_end, new_end, spenders), f"{who} spends {offer.price.name} on a reroll")
