"""Damage, healing and the other changes to a track, in words."""

from __future__ import annotations

from wodmagic.core.rules.path import Path
from wodmagic.core.telling.blocks import plural
from wodmagic.core.telling.telling import AmountTelling, tells

from ..rules.damage import Harm, halved
from ..rules.effects import Gains, OnTrack, Takes, track_title
from ..rules.state import MOST_SPECIAL, State, party_danger
from . import dice as dice_words


def why_fewer(harm: Harm, margin: int) -> str:
    """Why a blow marks less than its damage, such as ` (5 damage, less 2 resisted, halved)`. Empty if it does not."""
    said = _lessenings(harm, margin)
    return f" ({margin + harm.bonus} damage, {', '.join(said)})" if said else ""


def _lessenings(harm: Harm, margin: int) -> list[str]:
    light = harm.superficial(margin + harm.bonus)
    felt = harm._replace(unhalved=True).wound(margin).superficial
    said = [f"armor makes {light} superficial"] if harm.softened and light else []
    if felt < light:
        said.append(f"less {light - felt} resisted")
    if not harm.unhalved and halved(felt) < felt:
        said.append("halved")
    return said


@tells(OnTrack)
class TrackTelling(AmountTelling[OnTrack]):
    def what(self, total: int) -> str:
        rule = self.rule
        if rule.hunger:
            return "Hunger"
        if rule.stains:
            return "Stain" if total == 1 else "Stains"
        aggravated = rule.aggravated
        if isinstance(rule, Takes):
            for sort in "fire", "silver", "sunlight":
                if getattr(rule, sort):
                    return f"{sort} damage"
            softened = rule.harm(rule.state).softened
            if softened:
                return "lethal damage"
            aggravated = softened == 0
        return f"{'aggravated' if aggravated else 'superficial'} {'Willpower ' if rule.willpower else ''}damage"

    def notes(self, path: Path) -> list[str]:
        rule, total = self.rule, path.end.total
        if not isinstance(rule, Takes):
            return []
        after: State = rule.aftermath(path.end, rule.state)[0]
        if rule.hunger or rule.stains:
            return _overflow(rule.track, rule.state, after, total, self.name())
        if after.dead and not rule.state.destroyed and after.kind == "vampire":
            return [*self._wounding(rule, total), "That is Final Death." if after.destroyed else "That is torpor."]
        return self._wounding(rule, total)

    def came_to(self, path: Path) -> str:
        rule, total = self.rule, path.end.total
        if not isinstance(rule, Takes) or rule.hunger or rule.stains or rule.state.dead:
            return ""
        if rule.sunlight and rule.state.kind != "vampire":
            return "it harms only vampires"
        marks = dice_words.marked(rule.wound(rule.state, total))
        if rule.for_its_bane(total):
            return f"{marks} with {rule.sheet.of_its_clan.bane}"
        steps = ", ".join(_lessenings(rule.harm(rule.state), total))
        return f"{steps}: marks {marks}" if steps else ""

    def _wounding(self, rule: Takes, total: int) -> list[str]:
        harm, wound = rule.harm(rule.state), rule.wound(rule.state, total)
        light, boxes = harm.superficial(total), plural(wound.superficial, "box", "boxes")
        if rule.sunlight and rule.state.kind != "vampire":
            return ["Sunlight harms only vampires."]
        if more := rule.for_its_bane(total):
            return [f"{rule.sheet.of_its_clan.bane} adds {more}, so it is {total + more} aggravated."]
        powers = rule.sheet.powers
        resisting = [power for power in powers.on(rule.state) if harm.resisted and light and power.resists]
        notes = [
            f"{power.name} resists {powers.amount(power.resists)}, but never the last point." for power in resisting
        ]
        if harm.softened:
            said = (
                f"Armor makes {light} of it superficial, which marks {boxes}. The other {total - light} is aggravated."
            )
            return [*notes, said]
        if light and wound.superficial != total:
            return [
                *notes,
                f"It marks {boxes}." if rule.unhalved else f"Superficial damage is halved, so it marks {boxes}.",
            ]
        return ["It is aggravated."] if wound.aggravated and (rule.fire or rule.silver or rule.sunlight) else notes


@tells(Gains)
class GainsTelling(AmountTelling[Gains]):
    def what(self, total: int) -> str:
        return "Stain" if self.rule.track == "stains" and total == 1 else track_title(self.rule.track)

    def notes(self, path: Path) -> list[str]:
        rule, after = self.rule, self.rule.aftermath(path.end, self.rule.state)[0]
        if rule.track == "xp":
            return [f"That makes {after.xp} XP to spend."]
        if rule.track == "danger":
            return [f"The party's Danger is now {party_danger([after, State(danger=rule.others)])}."]
        return _overflow(rule.track, rule.state, after, rule.sign * path.end.total, self.name())


def _overflow(track: str, before: State, after: State, change: int, name: str) -> list[str]:
    """What follows from more Hunger or Stains than there is room for."""
    if track == "hunger" and before.special_dice + change > MOST_SPECIAL:
        return [f"{dice_words.hunger_rises(MOST_SPECIAL, name)}."]
    if track == "stains" and change > 0 and after.stains_over:
        return ["Stains that Humanity has no room for are aggravated Willpower damage."]
    return []
