"""What World of Darkness 5 adds to a forecast."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from wodmagic.core.characters.advice import Comparison, Variant
from wodmagic.core.characters.game import Adviser, Member
from wodmagic.core.rules.rule import Rule

from ..rules.checks import OneDie
from ..rules.night import Rousing
from ..rules.tables import Resonance
from ..sheet.not_counted import decisive_powers, decisive_ratings
from .assumptions import assumed
from .fight import DarkFightRule
from .tactics import ALL_OUT, HOLDING_BACK

_NOTE = (
    "Holding back, the PCs pay for nothing. All out, they also surge, mend and spend Willpower. "
    "To play one, write `fight holding back` or `fight all out`."
)


class DarkAdviser(Adviser):
    fates = {"torpor": "falls into torpor", "destroyed": "meets Final Death"}
    not_tests = (OneDie, Resonance, Rousing)

    def comparisons(
        self, members: Sequence[Member], rules: Sequence[Rule], options: Mapping[str, str]
    ) -> list[Comparison]:
        efforts = {rule.effort for rule in rules if isinstance(rule, DarkFightRule)}
        pcs = [member for member in members if member.pc]
        vampires = any(member.start.kind == "vampire" for member in pcs)
        if not (efforts and (vampires or any(member.sheet.form for member in pcs))):
            return []
        labels = {HOLDING_BACK: HOLDING_BACK, "": "as written", ALL_OUT: ALL_OUT}
        variants = [
            Variant(label, {} if efforts == {effort} else {"effort": effort}) for effort, label in labels.items()
        ]
        title, track = ("What the Blood buys", "hunger") if vampires else ("What Rage buys", "rage")
        return [Comparison(title, variants, (track,), _NOTE, folded=False)]

    def assumptions(self, party: Sequence[Member], foes: Sequence[Member], rule: Rule | None = None) -> list[str]:
        effort = rule.effort if isinstance(rule, DarkFightRule) else ""
        return assumed(party, effort) + assumed(foes, effort)

    def decisive(self, member: Member) -> list[str]:
        return [
            *decisive_ratings(member.sheet, member.sheet.powers),
            *decisive_powers(member.sheet, member.sheet.powers),
        ]
