"""One run through a scene, a step or a turn at a time, with undo."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..core import limits
from ..core.blocks import Block, Headline, Line, Section, Showable, Title, plural, worded
from ..core.errors import TooLarge, WodmagicError
from ..core.path import Path
from ..core.results import spelled_faces
from ..core.rule import Offer, Rule
from ..core.steps import ROUNDS, Tick
from ..engines.faces import Faces, Script, Stream
from ..engines.reroll import accepted, rerolled
from ..engines.roll import walk
from .cast import Cast, replaced
from .fights import BoxesFight, Report, State, TurnsFight
from .forecast import Named
from .scene import SKIPPED, Action, Scene, Situation
from .story import Moment, story, trackers

_MOST_DICE = 2 * limits.THROWN
_MOST_WORK = 1_500_000  # moves in one go, each weighed by the size of the cast that it records


class Playthrough(Showable):
    """A scene as it was played: `steps` maps each label to its outcome, and `cast` is as play left it."""

    def __init__(self, scene: Scene, cast: Cast, seed: int | None, dice: Iterable[int] | None = None) -> None:
        self.seed, self.cast, self._scene = seed, cast, scene
        self._faces: Stream | Script = Stream(seed or 0) if dice is None else Script(dice)
        self._moment = Moment(Situation(cast._conditions))
        self._undo: list[Moment] = []
        self._on_move: Callable[[list[dict[str, Any]]], None] | None = None

    @property
    def steps(self) -> Named[Any]:
        keys = (action.key for action in self._scene.actions)
        return Named(dict(zip(keys, self._moment.situation.outcomes, strict=False)))

    def records(self) -> list[dict[str, Any]]:
        """One plain dict for each thing that happened."""
        return [record for moment in self._moments() for record in self._records(moment)]

    def _records(self, moment: Moment, reports: Iterable[Report] | None = None) -> Iterator[dict[str, Any]]:
        for report in moment.reports if reports is None else reports:
            said = {"phrase": report.text, "label": moment.heading, "outcome": report.outcome}
            yield {**said, "faces": spelled_faces(report.dice), "seed": self.seed}

    def _moments(self) -> list[Moment]:
        moments, moment = [], self._moment
        while moment.before:
            moments.append(moment)
            moment = moment.before
        return moments[::-1]

    # Where play stands

    @property
    def _action(self) -> Action | None:
        done = len(self._moment.situation.outcomes)
        return self._scene.actions[done] if done < len(self._scene.actions) else None

    def _now(self) -> Situation:
        """The cast may have changed since the last move, through rolls made outside the scene."""
        situation, conditions, action = self._moment.situation, self.cast._conditions, self._action
        state = situation.state
        if state and action:
            state = state._replace(conditions=tuple(conditions[at] for at in action.who))
        return Situation(conditions, situation.outcomes, state)

    def _source(self) -> Faces:
        """The faces from where the present moment left them, so that undoing a move and making it again repeats it."""
        faces, drawn = self._faces, self._moment.drawn
        if faces.drawn != drawn:
            self._faces = Stream(faces.seed, drawn) if isinstance(faces, Stream) else Script(faces.faces, drawn)
        return _Unfinished(self._faces)

    def _commit(self, moment: Moment, told: Iterable[Report] | None = None) -> None:
        """`told` are the reports that a reroll changed."""
        self._undo.append(replace(self._moment, situation=self._now()))
        self._moment = replace(moment, drawn=self._faces.drawn)
        self.cast._conditions = moment.situation.conditions
        if self._on_move:
            self._on_move([{**each, "reroll": bool(told)} for each in self._records(moment, told) if each["faces"]])

    # Moves

    def _next(self) -> None:
        """One step of the scene, or one turn of a fight."""
        action, now, faces = self._action, self._now(), self._source()
        if action is None:
            return
        if self._moment.drawn > _MOST_DICE:
            raise TooLarge(
                f"This scene has thrown {_MOST_DICE:,} dice and is not over. Bound its fights with `within`."
            )
        mine = tuple(now.conditions[at] for at in action.who)
        if not now.state and not (now.opens(self._scene, action.gate) and action.runs(mine)):
            cause = "its `if` is not met" if not now.opens(self._scene, action.gate) else "nobody is in a state for it"
            after = Situation(now.conditions, (*now.outcomes, SKIPPED))
            self._commit(
                Moment(after, self._moment, heading=action.key, reports=[Report(f"Skipped: {cause}", SKIPPED)])
            )
        elif action.fight:
            path = walk(action.start(mine, now.state), faces, pause=action.fight.pause)
            self._commit(self._fought(action, self._moment, now, path))
        else:
            rule = action.bound(mine)
            if action.dice is not None or action.seed is not None:
                faces = Stream(action.seed or 0) if action.dice is None else Script(action.dice)
            path = walk(rule.start(), faces)
            faces.finish()
            self._commit(self._rolled(action, self._moment, now, rule, path))

    def _rolled(self, action: Action, before: Moment, now: Situation, rule: Rule, path: Path) -> Moment:
        outcome, changed = action.finish(path.end, tuple(now.conditions[at] for at in action.who), rule)
        after = Situation(replaced(now.conditions, zip(action.who, changed, strict=True)), (*now.outcomes, outcome))
        blocks = [*rule.picture(path), *(Line(note, "quiet") for note in rule.notes(path))]
        report = Report(action.text, outcome, path.dice, blocks, rule, path, action.roles)
        verdict = Headline(rule.headline(outcome), rule.tone(outcome), rule.why(path))
        return Moment(after, replace(before, situation=now), heading=action.key, reports=[report], verdict=verdict)

    def _fought(self, action: Action, before: Moment, now: Situation, path: Path) -> Moment:
        fight = action.fight
        assert fight
        reports, end = fight.reports(path), path.end
        began = bool(reports) if isinstance(fight, BoxesFight) else path.counts.get(ROUNDS, 0)
        rounds = (before.round if now.state else 0) + began
        state: State | None = end.args[0] if isinstance(end, Tick) else None
        if state:
            if rounds >= limits.WITHIN:
                state = state._replace(rounds_left=0)
            out_of_time = state.rounds_left == 0 and (not isinstance(fight, TurnsFight) or fight.round_over(state))
            if fight.outcome(state.conditions) or out_of_time:
                closing = walk(fight.resumed(state), _Unfinished(self._faces))
                reports, end, state = reports + fight.reports(closing), closing.end, None
        conditions = replaced(now.conditions, zip(action.who, (state or end).conditions, strict=True))
        after = Situation(conditions, now.outcomes if state else (*now.outcomes, end.outcome), state)
        result = (
            None
            if state
            else Headline(
                worded(end.outcome).capitalize(), action.rule.tone(end.outcome), f"after {plural(rounds, 'round')}"
            )
        )
        reports = [report._replace(who=tuple(action.who[at or 0] for at in report.who)) for report in reports]
        heading = action.key + f", round {rounds}" * bool(rounds)
        return Moment(after, replace(before, situation=now), 0, rounds, heading, reports, path, result)

    def _several(self, going: Callable[[], bool]) -> None:
        """Moves that one undo takes back together."""
        depth = len(self._undo)
        try:
            self._next()
            while self._action and going():
                if (len(self._undo) - depth) * (50 + len(self.cast)) > _MOST_WORK:
                    raise TooLarge("This scene is too long to play in one go. Bound its fights with `within`.")
                self._next()
        finally:
            del self._undo[depth + 1 :]

    def _next_round(self) -> None:
        def going() -> bool:
            state, fight = self._moment.situation.state, self._action and self._action.fight
            return bool(
                state and isinstance(fight, TurnsFight) and not (self._moment.round and fight.round_over(state))
            )

        self._several(going)

    def _to_the_end(self) -> None:
        self._several(lambda: True)

    def _take_back(self) -> None:
        """Undo the last move. Characters whom it left alone keep what has happened to them since."""
        if self._undo:
            before, after = self._undo.pop(), self._moment.situation.conditions
            changed = [(at, old) for at, old in enumerate(before.situation.conditions) if old != after[at]]
            self._moment = before
            self.cast._conditions = replaced(self.cast._conditions, changed)

    # The game master's hand

    def _intervene(self, text: str, situation: Situation, dice: Sequence[Any] = ()) -> None:
        moment = self._moment
        self._commit(Moment(situation, moment, 0, moment.round, "Game master", [Report(text, "done", dice)]))

    def _apply(self, text: str, place: int, rule: Rule) -> None:
        """`takes` or `heals`, outside the steps."""
        now, condition = self._now(), self.cast._conditions[place]
        rule = rule.played_by(condition)
        rule.check()
        path = walk(rule.start(), self._source())
        conditions = replaced(now.conditions, [(place, rule.aftermath(path.end, condition)[0])])
        self._intervene(text, now._replace(conditions=conditions), path.dice)

    def _aim(self, place: int, target: int | None) -> None:
        """Have a fighter attack this foe for as long as it stands. None leaves it to the fight's rule."""
        now, action = self._now(), self._action
        if not (action and action.fight and (now.state or isinstance(action.fight, BoxesFight))):
            raise WodmagicError("Targets can be chosen once a fight has begun.")
        names, who = [sheet.name for sheet in self._scene.sheets], action.who
        mine = tuple(now.conditions[at] for at in who)
        if not now.state and not (now.opens(self._scene, action.gate) and action.runs(mine)):
            raise WodmagicError("This fight will be skipped, so there is no target to choose.")
        if place not in who:
            raise WodmagicError(f"{names[place]} is not in this fight.")
        foes = [who[foe] for foe in action.fight.foes(who.index(place)) if mine[foe].standing]
        if target is not None and target not in foes:
            raise WodmagicError(f"{names[target]} is not a standing foe of {names[place]}. Choose another target.")
        state = now.state or State(mine, action.fight.rule.within)
        aims = [aim for aim in state.aims if aim[0] != who.index(place)]
        aims += [] if target is None else [(who.index(place), who.index(target))]
        text = f"{names[place]} {'picks targets by the rule' if target is None else f'goes for {names[target]}'}"
        self._source()
        if not now.state:
            self._moment = replace(self._moment, round=0)
        self._intervene(text, now._replace(state=state._replace(aims=tuple(aims))))

    def _offers(self, report: Report) -> list[Offer]:
        """The rerolls that a PC can still buy on a report of the last move."""
        conditions = self.cast._conditions
        if report.rule is None or report.path is None or conditions != self._moment.situation.conditions:
            return []
        try:
            offers = report.rule.offers(report.path)
        except WodmagicError:
            return []
        full = self._scene.options.get("fullwillpower", "blocks")
        able = [at is not None and self._scene.sheets[at].pc and conditions[at].can_spend(full) for at in report.who]
        return [offer for offer in offers if offer.side < len(able) and able[offer.side]]

    def _spend(self, index: int, positions: Iterable[int]) -> None:
        """Reroll dice of one of the last move's reports, and let the move turn out as it now does."""
        moment = self._moment
        report = moment.reports[index] if 0 <= index < len(moment.reports) else None
        offers = self._offers(report) if report else []
        if not (report and report.path and offers and moment.before):
            raise WodmagicError("No PC can spend Willpower on that roll now.")
        offer, places = accepted(offers, report.path, positions)
        path = rerolled(offer, report.path, places, self._source())
        before = moment.before
        action = self._scene.actions[len(before.situation.outcomes)]
        if not (isinstance(action.fight, BoxesFight) and moment.path):
            after = self._rolled(action, before, before.situation, offer.rule, path)
            self._commit(after, after.reports)
            return
        lying = [die for each in moment.reports for die in (path.dice if each is report else each.dice)]
        state, plan = moment.path.at(action.fight.landed)[0].args
        spender = action.who.index(report.who[offer.side] or 0)
        state = state._replace(conditions=replaced(state.conditions, [(spender, state.conditions[spender].spent())]))
        again = walk(action.fight.bouts(state, plan), Script([]), lying=lying, pause=action.fight.pause)
        after = self._fought(action, before, before.situation, again)
        self._commit(after, [after.reports[index]])

    def _blocks(self) -> list[Block]:
        title = Title(self._scene.title or "Playthrough", "" if self.seed is None else f"seed {self.seed}")
        return [title, *story(self._moments()), Section(trackers(self), "At the end")]


class _Unfinished:
    """Faces that go on into the next step, so that only the end of the scene checks how many were given."""

    def __init__(self, faces: Faces) -> None:
        self.draw = faces.draw

    def finish(self) -> None:
        pass
