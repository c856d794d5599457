"""The buttons at the top of a scene's screen: those that move play on, a question in their place, and the rest."""

from __future__ import annotations

from collections.abc import Sequence

from wodmagic.core.telling.blocks import Area, Button, Buttons, Entry, Line
from wodmagic.core.telling.clicks import Click
from wodmagic.fights.asking import Query
from wodmagic.scenes.play import Playthrough

_FACES = Entry("faces", "Faces from the table, if any")


def has_turns(play: Playthrough) -> bool:
    step = play.step
    return bool(step and step.fight and step.fight.initiative())


def bar(play: Playthrough) -> Area:
    """Its first button is the main one, and is always in the same place."""
    if play.waiting:
        return _question(play.waiting.query)
    return Area([Buttons(_forward(play), entries=[_FACES])] if play.scene.steps else [], "moves")


def _forward(play: Playthrough) -> list[Button]:
    """The same buttons stand in the same places all through a fight. Only the first changes its job."""
    step, going = play.step, play.up_next() is not None
    end = Button("To the end", Click("end"), bool(step))
    if not (step and step.fight):
        return [Button("Next step", Click("next"), bool(step), main=True), end]
    if not has_turns(play):
        return [Button("Next round", Click("next"), main=True), Button("End round", Click("pass")), end]
    first = Button("Next turn" if play.now().pause else "Roll initiative", Click("next"))
    second = Button("End turn", Click("pass"), going and play.up_next() not in play.now().ordered())
    if play.waits_for_a_player():
        first, second = second, first._replace(label="Play it")
    return [first._replace(main=True), second, Button("Next round", Click("round")), end]


def _question(query: Query) -> Area:
    if query.dice:
        buttons = [Button("Use these faces", Click("answer", 0), main=True), Button("Roll", Click("answer", 0, "roll"))]
        faces = Entry("faces", f"What {query.dice} showed")
    else:
        buttons = [Button(each, Click("answer", at), main=at == 1) for at, each in enumerate(query.options, 1)]
        buttons.append(Button("No", Click("answer", 0)))
        faces = Entry("faces", "Faces, if any", action=Click("unread"))  # Enter alone must not spend anything
    return Area([Buttons(buttons, entries=[faces]), Line(query.text, "lead", query.dice)], "moves question", "Question")


def others(play: Playthrough, tuned: bool, forecasting: bool, keeping: Sequence[Button]) -> Buttons:
    """Undo can also go back from a fight that the sliders have `tuned`."""
    buttons = [Button("Undo", Click("undo"), bool(play.waiting or play.earlier or tuned))]
    if play.scene.steps:
        buttons += [
            Button("Replay", Click("replay"), play.moment.before is not None or play.moment.drawn > 0),
            Button("New dice", Click("fresh")),
            Button("Forecast from here", Click("forecast"), bool(play.step), pressed=forecasting),
        ]
    buttons += keeping
    if play.scene.steps and any(member.pc for member in play.scene.members):
        buttons.append(Button("Players play their own turns", Click("players"), pressed=play.players, switch=True))
    return Buttons(buttons)
