"""Powers, hunts and the Storyteller's tables, in words."""

from __future__ import annotations

from dataclasses import replace

from wodmagic.core.rules.path import Path
from wodmagic.core.telling.blocks import Block, DiceRow, Face, Tone, plural, worded
from wodmagic.core.telling.telling import Telling, tells

from ..powers.power import WORDS, Power, Rating
from ..rules.powers import Powers, after_checks
from ..rules.state import State
from ..rules.tables import Compulsion, Resonance
from ..rules.using import Ends, Uses
from .dice import check_row


def cost_in_words(power: Power) -> str:
    return plural(power.checks, "Rage check" if power.rage else "Rouse check") if power.checks else "free"


def cost_row(path: Path, who: str, power: Power, label: str = "") -> list[Block]:
    twice = ", rerolled for Blood Potency: either of two dice may pass" * (len(path.of(who)) > power.checks)
    return [row._replace(note=cost_in_words(power) + twice) for row in check_row(path, who, label)]


def _in_numbers(power: Power, powers: Powers) -> Power:
    """With each amount as this character has it."""

    def number(amount: Rating) -> Rating:
        return Rating(abs(powers.amount(amount)), sign=amount.sign)

    several = {
        name: tuple(each._replace(amount=number(each.amount)) for each in getattr(power, name))
        for name in ("dice", "damage", "pierces")
    }
    single = {name: number(amount) for name in ("health", "resists", "regenerates") if (amount := getattr(power, name))}
    return replace(power, **several, **single)  # type: ignore[arg-type]


def after_paying(before: State, special: str, failures: int) -> str:
    """`Hunger rises to 3`."""
    level = after_checks(before, special, failures).special_dice
    verb = "stays at" if level == before.special_dice else "falls to" if special == "rage" else "rises to"
    return f"{special.title()} {verb} {level}"


@tells(Uses)
class UsesTelling(Telling[Uses]):
    tones = {"failure": "mixed"}
    hoped = "passing every check"

    def in_a_sentence(self, outcome: str) -> str:
        return "failing one"

    def called(self, outcome: str) -> str:
        return {"win": "on, and every check passes", "failure": "on, but a check fails"}.get(outcome, outcome)

    def success_name(self) -> str:
        return self.called("win")

    def chances(self, outcome: str, favourable: str, this: str) -> str:
        return "" if favourable == "100%" else super().chances(outcome, favourable, this)

    def verdict(self, path: Path) -> str:
        power = self.rule.power
        return f"{self.name()} {'shifts to' if power.form else 'uses'} {power.name}".strip()

    def why(self, path: Path) -> str:
        rule, power = self.rule, self.rule.power
        if path.dice:
            return after_paying(rule.state, power.paid_with, path.end.failures)
        if rule.state.uses(power.name):
            return "it is on already, so there is nothing to pay"
        return "it costs nothing, and is always on" if power.always_on and power.counted else "there is nothing to pay"

    def picture(self, path: Path) -> list[Block]:
        return cost_row(path, "", self.rule.power)

    def notes(self, path: Path) -> list[str]:
        power = self.rule.power
        does = [
            word
            for word in WORDS.spelled(_in_numbers(power, self.rule.powers))
            if word.split()[0] not in ("level", "rouse", "rage")
        ]
        return [f"{'Always' if power.always_on else 'Until the scene ends'}: {', '.join(does)}."] if does else []


@tells(Ends)
class EndsTelling(Telling[Ends]):
    tones = {"done": "plain"}

    def headline(self, outcome: str) -> str:
        return f"{self.name()} ends {self.rule.power.name}".strip()

    def why(self, path: Path) -> str:
        return "it is off" if self.rule.state.uses(self.rule.power.name) else "it was not on"


@tells(Resonance, Compulsion)
class TableTelling(Telling[Resonance | Compulsion]):
    sums = ("any resonance", "none")
    hoped = "any resonance"

    def tone(self, outcome: str) -> Tone:
        return "great" if outcome.startswith("acute") else "good" if outcome in self.rule.favourable else "plain"

    def verdict(self, path: Path) -> str:
        return f"{self.rule.names[0].title()}: {worded(path.outcome)}"

    def why(self, path: Path) -> str:
        return ""

    def picture(self, path: Path) -> list[Block]:
        return [DiceRow([Face(die) for die in path.dice])]
