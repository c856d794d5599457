"""The one-screen guide, derived from the rules' own fields."""

from __future__ import annotations

from ..core.blocks import Block, Line, Listing, Title
from ..core.fields import Field, fields_of
from ..core.rule import RULES, Rule
from ..games.wod5 import Pool, Test
from ..syntax.options import COMMON
from ..syntax.spelling import spelled_rule


def _option(spec: Field) -> str:
    value = {"number": " N", "formula": " N", "word": " WORD", "side": " POOL", "choice": " " + "|".join(spec.choices)}
    return spec.keyword + value.get(spec.kind, "")


def _options(rule: type[Rule]) -> str:
    shared = fields_of(Pool) if issubclass(rule, Pool) and rule is not Test else {}
    own = [spec for spec in fields_of(rule).values() if spec.name not in shared and spec.kind != "terms"]
    words = [_option(spec) for spec in own if not (spec.positional and spec.kind == "formula")]
    return ", ".join(
        ["kh kl dh dl ! ro rr >= <="] * (rule.names == ("notation",)) + words + ["a test's own"] * bool(shared)
    )


def cheat_sheet() -> list[Block]:
    rules = sorted(RULES.values(), key=lambda rule: (rule.game != "wod5", not issubclass(rule, Pool), rule is not Test))
    fields = fields_of(Test)
    names = ", ".join(f"{number} {name}" for name, number in fields["difficulty"].names.items())
    return [
        Title("%roll PHRASE", "%odds and %explore take the same phrases"),
        Listing(["Try", "Options"], [[f"`{rule.example or spelled_rule(rule())}`", _options(rule)] for rule in rules]),
        Line(f"Any phrase takes {', '.join(f'`{word}`' for word in COMMON)}, `# a label` and `$name`; `;` splits two."),
        Line("In `%odds` and `%explore` a number may be a range: `1..10 diff 1..6`. Scenes: `%%encounter?`"),
        Line(f"Difficulties: {names}.", "quiet"),
        Line(f"Modifiers: {fields['pool'].guide}.", "quiet"),
    ]
