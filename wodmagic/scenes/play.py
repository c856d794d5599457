"""One run through a scene, a step or a turn at a time, with undo."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from wodmagic.core import limits
from wodmagic.core.errors import TooLarge, WodmagicError
from wodmagic.core.results.answers import measured, spelled_faces
from wodmagic.core.rules.rule import Offer
from wodmagic.core.telling.blocks import Block, Roster, Section, Showable, Title
from wodmagic.engines.faces import GivenFaces, Stream
from wodmagic.engines.reroll import accepted, rerolled
from wodmagic.fights.asking import Hands, Leave, Query, Reply, Unanswered
from wodmagic.fights.fight import Fight
from wodmagic.fights.moves import Call
from wodmagic.fights.played import Played, Report, upcoming

from .cast import Cast, Named
from .next_moment import (
    after_falls,
    after_reroll,
    after_roll,
    after_turn,
    edit_of,
    reports_of,
    so_far,
    thrown_for,
    with_turn_left,
)
from .record import Edit, replayed
from .scene import SKIPPED, Scene, SceneStep, Situation
from .story import HAND, Moment, story, trackers

Record = dict[str, Any]
_MOST_DICE = 2 * limits.THROWN
_MOST_WORK = 1_500_000  # moves in one go, each weighed by the size of the cast that it records


class Mark(NamedTuple):
    """What one undo goes back to."""

    moment: Moment
    scene: Scene
    seed: int | None
    forgotten: tuple[Edit, ...] = ()  # what rolls had done, when the scene was started again


class Unfinished(NamedTuple):
    """A move that has stopped to ask something. Nothing of it counts until it is whole."""

    move: Callable[[Hands], None]
    leave: Leave
    replies: tuple[Reply, ...]
    query: Query
    so_far: Moment | None
    going: Callable[[], bool] | None = None  # whether further moves are to follow it


class Playthrough(Showable):
    """A scene as it was played once.

    Attributes:
        cast: The characters as play left them.
        seed: The seed that plays it the same way again, or None where the faces were given.

    Example:
        >>> from wodmagic import encounter
        >>> scene = encounter('''pc Mara: vampire, health 6
        ... Mara takes 1d6 aggravated''')
        >>> scene.play(dice=[4]).cast["Mara"].health
        2
    """

    def __init__(self, scene: Scene, cast: Cast, seed: int | None, dice: Iterable[int] | None = None) -> None:
        self.seed, self.cast, self.scene = seed, cast, scene
        self.faces: Stream | GivenFaces = Stream(seed or 0) if dice is None else GivenFaces(dice)
        self.moment = Moment(Situation(cast.states))
        self.written = scene  # without reinforcements
        self.earlier: list[Mark] = []
        self.waiting: Unfinished | None = None
        self.typed: Callable[[], Iterable[int]] | None = None  # gives the faces for the next dice, until they are used
        self._hands: Hands | None = None  # of the move under way
        self.keeper: Callable[[Playthrough], None] | None = None
        self.on_move: Callable[[list[Record]], None] | None = None
        self.players = False  # whether the PCs' turns are played at the table
        cast.sources.append(self.edits)

    @property
    def steps(self) -> Named[Any]:
        """The outcome of each step that is over, by its label.

        Example:
            >>> from wodmagic import encounter
            >>> encounter("Sneak: 3 diff 2").play(dice=[7, 2, 9]).steps["Sneak"]
            'win'
        """
        keys = (step.key for step in self.scene.steps)
        return Named(dict(zip(keys, self.moment.situation.outcomes, strict=False)))

    def records(self) -> list[Record]:
        """One plain dict for each thing that happened.

        Example:
            >>> from wodmagic import encounter
            >>> played = encounter("Sneak: 3 diff 2").play(dice=[7, 2, 9])
            >>> [(row["label"], row["outcome"], row["faces"]) for row in played.records()]
            [('Sneak', 'win', '7 2 9')]
        """
        return [record for moment in self.moments() for record in self._records(moment, moment.reports)]

    def _records(self, moment: Moment, reports: Iterable[Report]) -> Iterator[Record]:
        for report in reports:
            said: Record = {"phrase": report.logged, "label": moment.heading, "outcome": report.outcome}
            for name in "successes", "margin", "total":
                said[name] = measured(report.rule, report.path, name) if report.rule and report.path else None
            yield {**said, "faces": spelled_faces(report.dice), "seed": self.seed}

    def moments(self) -> list[Moment]:
        moments, moment = [], self.moment
        while moment.before:
            moments.append(moment)
            moment = moment.before
        return moments[::-1]

    def edits(self) -> list[Edit]:
        """The scene's part of the record: its moves that were not undone."""
        moments = self.moments()
        first = moments[0].before if moments else self.moment
        return [each.edit for each in (first, *moments) if each and each.edit]

    # Where play stands

    @property
    def step(self) -> SceneStep | None:
        done = len(self.moment.situation.outcomes)
        return self.scene.steps[done] if done < len(self.scene.steps) else None

    def now(self) -> Situation:
        """The cast may have changed since the last move, through rolls made outside the scene."""
        then, step = self.moment.situation, self.step
        pause = then.pause
        if pause and step and then.states is not self.cast.states:
            pause = after_falls(step, pause, then.states, self.cast.states)
        return then._replace(states=self.cast.states, pause=pause)

    def _rewind(self) -> None:
        """Take up the faces where the present moment left them, so that a move undone and made again repeats."""
        faces, drawn = self.faces, self.moment.drawn
        if faces.drawn != drawn or (isinstance(faces, Stream) and faces.seed != (self.seed or 0)):
            self.faces = Stream(self.seed or 0, drawn) if isinstance(faces, Stream) else GivenFaces(faces.faces, drawn)

    def _mark(self) -> Mark:
        return Mark(replace(self.moment, situation=self.now()), self.scene, self.seed)

    def _take_up(self, scene: Scene) -> None:
        if scene is not self.scene:
            self.scene = scene
            self.cast.enlist(scene.members)

    def _commit(self, moment: Moment, rerolls: Iterable[Report] | None = None, scene: Scene | None = None) -> None:
        self.refuse_while_waiting()
        if self._hands:
            self._hands.finish()
            moment = replace(moment, note=self._hands.note())
        self.earlier.append(self._mark())
        self.moment = replace(moment, drawn=self.faces.drawn)
        self._take_up(scene or self.scene)
        self.cast.become(moment.situation.states)
        if self.on_move:
            records = self._records(moment, rerolls or moment.reports)
            self.on_move([{**each, "reroll": bool(rerolls)} for each in records if each["faces"]])

    def _skipped(self, step: SceneStep, now: Situation) -> str:
        """Why the present step will not run, if it will not."""
        if now.pause:
            return ""
        if not now.opens(step.gate):
            return "its `if` is not met"
        own = step.own(now.states)
        if step.runs(own):
            return ""
        obstacle = step.rule.obstacle(own)
        return obstacle.cause if obstacle else "nobody is in a state for it"

    # Asking

    def make(self, move: Callable[[Hands], None], leave: Leave | None = None) -> None:
        """Every move that can throw a die or spend something is made here."""
        self.refuse_while_waiting()
        self._attempt(move, leave or Leave(), (Reply(None, self._typed_faces()),))

    def refuse_while_waiting(self) -> None:
        if self.waiting:
            raise WodmagicError("A question is waiting. Answer it first, or press Undo to take its move back.")

    def _typed_faces(self) -> tuple[int, ...]:
        return tuple(self.typed()) if self.typed else ()

    def _attempt(self, move: Callable[[Hands], None], leave: Leave, replies: tuple[Reply, ...]) -> None:
        self._rewind()
        members, waited = self.scene.members, self.waiting
        live = [place for place, member in enumerate(members) if member.pc and self.players]
        hands = self._hands = Hands(self.faces, [member.name for member in members], live, replies, leave)
        self.waiting = None
        try:
            move(hands)
        except Unanswered as stop:
            shown = so_far(self.scene, self.step, self.now(), hands.played) if self.step and hands.played else None
            self.waiting = Unfinished(move, leave, hands.to_keep(), stop.query, shown, waited and waited.going)
        except BaseException:
            self.waiting = waited
            raise
        finally:
            self._hands = None
        if replies[-1].faces and hands.has_used(replies[-1]):
            self.typed = None

    def answer(self, option: int = 0, rolls: bool = False) -> None:
        """Reply to the question, with any faces that are typed, and go on with what the press had asked for."""
        waiting, faces = self.waiting, self._typed_faces()
        if waiting is None:
            raise WodmagicError("No question is waiting.")
        if waiting.query.dice and not (faces or rolls):
            raise WodmagicError(f"Type what {waiting.query.dice} showed, without any bonus. Or press Roll.")
        with self.as_one_move():
            self._attempt(waiting.move, waiting.leave, (*waiting.replies, Reply(waiting.query, faces, option, rolls)))
            if waiting.going:
                self._go_on(waiting.going)

    # Moves

    def last_press(self) -> list[Moment]:
        """The moves that one undo would take back, or at least the last."""
        moments = self.moments()
        earlier = self.earlier[-1].moment if self.earlier else None
        depth = 0
        while earlier and (earlier := earlier.before):
            depth += 1
        return moments[min(depth, len(moments) - 1) :] if moments else []

    def up_next(self) -> int | None:
        """Whose turn comes next, by its place in the fight under way. Where all act at once it is 0."""
        step, now = self.step, self.now()
        if not (step and step.fight and now.pause):
            return None
        following = upcoming(step.fight, step.own(now.states), now.pause)
        return following.turns.current if following else None

    def round(self) -> int | None:
        """That of the fight under way: the round of the coming turn, or the last one played where all act at once."""
        step, pause = self.step, self.now().pause
        if not (step and step.fight and pause):
            return None
        coming = upcoming(step.fight, step.own(self.cast.states), pause) if step.fight.initiative() else None
        return (coming or pause).round

    def waits_for_a_player(self) -> bool:
        step, fighter = self.step, self.up_next()
        if not (self.players and step and step.fight and fighter is not None and step.fight.initiative()):
            return False
        states = step.own(self.cast.states)
        undecided = all(any(states[each].standing for each in side) for side in step.fight.sides)
        goes_on = undecided or fighter in step.fight.lingering(states)
        return goes_on and step.fight.members[fighter].pc and fighter not in self.moment.situation.ordered()

    def next(self, idle: bool = False, alone: bool = False) -> None:
        """One step of the scene, or one turn of a fight. An `idle` turn has only its upkeep.

        Any other turn of a player's is played for them. Typed faces must be used by a move that is made `alone`.
        """
        step = self.step
        if step is None:
            return
        if self.moment.drawn > _MOST_DICE:
            raise TooLarge(
                f"This scene has thrown {_MOST_DICE:,} dice and is not over. Bound its fights with `within`."
            )
        played = [step.who[self.up_next() or 0]] if self.players and not idle and self.waits_for_a_player() else []
        self.make(partial(self._next, step, idle, alone), Leave(played, played))

    def _next(self, step: SceneStep, idle: bool, alone: bool, hands: Hands) -> None:
        now = self.now()
        hands.strict = alone
        if cause := self._skipped(step, now):
            after = Situation(now.states, (*now.outcomes, SKIPPED))
            self._commit(Moment(after, self.moment, heading=step.key, reports=[Report(f"Skipped: {cause}", SKIPPED)]))
        elif step.routine and idle:
            now = now._replace(orders=(*now.orders, (self.up_next() or 0,)))
            self._commit(with_turn_left(self.scene, step, now, after_turn(self.scene, step, self.moment, now, hands)))
        elif step.routine:
            self._commit(after_turn(self.scene, step, self.moment, now, hands))
        else:
            rule = step.bound(step.own(now.states))
            self._commit(after_roll(self.scene, step, self.moment, now, rule, thrown_for(step, rule, hands)))

    @contextmanager
    def as_one_move(self) -> Iterator[None]:
        """One undo takes back all that is done inside."""
        depth = len(self.earlier)
        try:
            yield
        finally:
            del self.earlier[depth + 1 :]

    def _several(self, going: Callable[[], bool]) -> None:
        """They stop at a turn that is a player's."""
        if self.waits_for_a_player():
            raise WodmagicError("It is a player's turn. Press End turn when it has been played, or choose an action.")
        with self.as_one_move():
            self.next()
            self._go_on(going)

    def _go_on(self, going: Callable[[], bool]) -> None:
        depth = len(self.earlier)
        while not self.waiting and self.step and going() and not self.waits_for_a_player():
            if (len(self.earlier) - depth) * (50 + len(self.cast)) > _MOST_WORK:
                raise TooLarge("This scene is too long to play in one go. Bound its fights with `within`.")
            self.next()
        if self.waiting:
            self.waiting = self.waiting._replace(going=going)

    def next_round(self) -> None:
        def going() -> bool:
            now, step = self.now(), self.step
            if not (now.pause and step and step.routine):
                return False
            following = upcoming(step.routine, step.own(now.states), now.pause)
            return following is not None and following.round == max(1, now.pause.round)

        self._several(going)

    def to_the_end(self) -> None:
        self._several(lambda: True)

    def take_back(self) -> None:
        """Undo the last answer, or the last move. What rolls outside the scene have done since still counts."""
        if self.waiting and self.waiting.replies[1:]:
            self._attempt(self.waiting.move, self.waiting.leave, self.waiting.replies[:-1])
        elif self.waiting:
            self.waiting = None
        elif self.earlier:
            self.moment, scene, self.seed, forgotten = self.earlier.pop()
            self.cast.edits += forgotten
            self._take_up(scene)
            self.cast.refresh()

    def restart(self, seed: int) -> None:
        """From the text again. One undo comes back here."""
        self.earlier.append(self._mark()._replace(forgotten=tuple(self.cast.edits)))
        self.seed, self.waiting = seed, None
        self.moment = Moment(self.written.beginning())
        self.cast.edits = []
        self._take_up(self.written)
        self.cast.refresh()

    def resume(self, scene: Scene, moment: Moment) -> None:
        """Go on from where a saved play stood. The moment's edit is all that had happened by then."""
        self.moment = moment
        self._take_up(scene)
        self.cast.refresh()

    def keep(self) -> None:
        """Let the party's characters go on as this play left them.

        The encounter must have taken them from a notebook's party, with the line `party`. Any other is refused.

        Example:
            >>> from wodmagic import WodmagicError, encounter
            >>> try:
            ...     encounter("Sneak: 3 diff 2").play(seed=1).keep()
            ... except WodmagicError as error:
            ...     print(error)
            Nobody here is of the party. ...
        """
        if self.keeper is None:
            raise WodmagicError(
                "Nobody here is of the party. Set one with `%%cast`, and take it with the line `party`."
            )
        self.keeper(self)

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "keeper": None, "on_move": None, "waiting": None}

    # For the game master's hand

    def intervene(
        self,
        situation: Situation,
        reports: list[Report],
        scene: Scene | None = None,
        edit: Edit | None = None,
    ) -> None:
        """`situation` is as it was before the edit."""
        if not self._hands:
            self._rewind()
        if edit:
            states = replayed(situation.states, [edit])
            pause = situation.pause
            if self.step and pause:
                pause = after_falls(self.step, pause, situation.states, states)
            situation = situation._replace(states=states, pause=pause)
        self._commit(Moment(situation, self.moment, 0, HAND, reports, edit=edit), scene=scene)

    def interject(self, step: SceneStep, call: Callable[[Fight], Call], hands: Hands, now: Situation) -> None:
        """Run a chain of the present fight, between two turns."""
        assert step.fight
        hands.seats = step.who
        played = Played(step.fight, step.own(now.states), now.pause, hands)
        played.run(call)
        self.intervene(now, reports_of(self.scene, step, played), edit=edit_of(step, played))

    def coming_fight(self) -> SceneStep | None:
        """The present step, if it is a fight that is under way or will take place."""
        step = self.step
        return step if step and step.fight and not self._skipped(step, self.now()) else None

    def offers(self, report: Report) -> list[Offer]:
        """The rerolls that a PC can still buy on a report of the last move."""
        states = self.cast.states
        if self.waiting or report.rule is None or report.path is None or states != self.moment.situation.states:
            return []
        try:
            offers = report.rule.offers(report.path)
        except WodmagicError:
            return []
        buyers = {side: at for side, at in enumerate(report.who) if at is not None and self.scene.members[at].pc}
        return [offer for offer in offers if offer.side in buyers and offer.affordable(states[buyers[offer.side]])]

    def spend(self, index: int, positions: Iterable[int]) -> None:
        """Reroll dice of one of the last move's reports, and let the move turn out as it now does."""
        moment, before = self.moment, self.moment.before
        report = moment.reports[index] if 0 <= index < len(moment.reports) else None
        offers = self.offers(report) if report else []
        if not (report and report.path and offers and before):
            raise WodmagicError("No PC can pay to reroll that now.")
        offer, places = accepted(offers, report.path, positions)
        self.make(partial(self._spend, index, offer, places))

    def _spend(self, index: int, offer: Offer, places: list[int], hands: Hands) -> None:
        moment, report = self.moment, self.moment.reports[index]
        if not (report.path and self.offers(report)):
            raise WodmagicError("The characters have changed since that roll, so it cannot be rerolled. Press Undo.")
        hands.expect_rerolls(report.who[offer.side], [report.path.dice[place] for place in places])
        path = rerolled(offer, report.path, places, hands)
        after = after_reroll(self.scene, moment, index, offer, path)
        self._commit(after, [after.reports[index]])

    def blocks(self) -> list[Block]:
        title = Title(self.scene.title or "Playthrough", "" if self.seed is None else f"seed {self.seed}")
        return [title, *story(self.moments()), Section([Roster(trackers(self.scene, self.now()))], "At the end")]
