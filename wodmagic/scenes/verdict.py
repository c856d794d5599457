"""What a forecast leads with: the risk, one sentence to act on, and what the book would say."""

from __future__ import annotations

from wodmagic.core.results.odds import amount
from wodmagic.core.telling.blocks import Block, Headline, Line, Tone, with_margin

from .chances import Chance, Chances, pc_fates
from .left_out import TOO_HIGH, bias

_GRADES = ("easy", "hard", "deadly")


def _losses(chances: Chances) -> dict[str, Chance]:
    """The chance that the party loses each fight, on whichever side it is."""
    battles = chances.scene.battles()
    return {key: chances.steps[key][battle.loss] for key, battle in battles.items() if key in chances.steps}


def _judged(chances: Chances, threat: str) -> tuple[str, str]:
    """A grade, unless the fights are too often undecided for one, and the advice."""
    losses, down = _losses(chances), chances.down
    risk = max(chances.any_pc_dead, *losses.values())
    cause = f"; most damage comes from {threat}" if threat else ""
    if risk >= 0.5:
        return "deadly", f"Too deadly as it stands, so weaken the foes or plan a way out{cause}."
    if risk >= 0.1:
        return "deadly", f"Dangerous, so run it only if losing a PC or the fight suits the story{cause}."
    if max(chances.steps[key]["undecided"] for key in losses) >= 0.25:
        return "", "It often ends with no winner, so plan what happens then."
    if risk >= 0.02 or max(down[member.name] for member in chances.scene.members if member.pc) >= 0.25:
        return "hard", f"A hard fight that the party should win, so have some healing at hand{cause}."
    return "easy", "The party should win with little risk, so add a foe if you want it to be tense."


def _headlines(chances: Chances, way: str) -> list[Block]:
    """The risk of death never stands alone: a fight can be lost without one."""
    scene, losses = chances.scene, _losses(chances)
    mourning = len(chances.start.mortal_pcs(scene)) < sum(member.pc for member in scene.members)
    note = ""
    if losses:
        worst = max(losses, key=losses.__getitem__)
        note = f"{'The fight' if len(losses) == 1 else worst} is lost {with_margin(amount(losses[worst]))} of the time."
    grim = chances.any_pc_dead >= 0.05 or max(losses.values(), default=0) >= 0.5
    tone: Tone = "good"
    if way:
        tone = "mixed"
    elif grim:
        tone = "awful"
    headlines: list[Block] = []
    for fate, words in pc_fates([chances]).items():
        text = f"{'Another' if mourning else 'A'} PC {words}: "
        text += with_margin(amount(chances.any_pc(fate)))
        if way and (way != TOO_HIGH or chances.any_pc(fate)):
            text += f", a figure that {way}"
        headlines.append(Headline(text, tone, "" if headlines else note))
    return headlines


def _by_the_book(chances: Chances, grade: str) -> list[Block]:
    """The forecast's `grade` is that of the whole scene, so only a single fight is held against it."""
    battles, blocks, credits = chances.scene.battles(), [], {}
    for key, battle in battles.items():
        if book := chances.scene.game.adviser.yardstick(battle.party, battle.foes):
            text = book.text if len(battles) == 1 else f"{key}: {book.text}"
            if len(battles) == 1 and grade and grade != book.grade:
                harder = _GRADES.index(grade) > _GRADES.index(book.grade)
                text += f" The forecast finds it {'harder' if harder else 'easier'} than the book does."
            blocks.append(Line(text))
            credits[book.credit] = Line(book.credit, "quiet")
    return [*blocks, *credits.values()]


def verdict(chances: Chances, threat: str = "") -> list[Block]:
    """Where something decisive is left out, that takes the place of the advice."""
    scene, beginning = chances.scene, not chances.start.midway
    fights = any(step.fight and step.fight.deadly and step.key in chances.steps for step in scene.steps)
    if not (any(member.pc for member in scene.members) and (fights or any(chances.down.values()))):
        return []
    way, lead = bias(scene) if fights else ("", "")
    grade = ""
    if beginning and not way and _losses(chances):
        grade, lead = _judged(chances, threat)
    blocks: list[Block] = []
    if lead:
        blocks.append(Line(lead, "lead"))
    blocks += _headlines(chances, way)
    assumed = [
        each
        for battle in scene.battles().values()
        for each in scene.game.adviser.assumptions(battle.party, battle.foes)
    ]
    blocks += [Line(each) for each in dict.fromkeys(assumed)]
    if beginning:
        blocks += _by_the_book(chances, grade)
    return blocks
