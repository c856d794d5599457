"""The one-screen guide, derived from the rules' own fields."""

from __future__ import annotations

from wodmagic.core.characters.game import default_game
from wodmagic.core.errors import in_words
from wodmagic.core.rules.fields import Field, fields_of
from wodmagic.core.rules.rule import RULES, Rule
from wodmagic.core.telling.blocks import Block, Line, Listing, Section, Title
from wodmagic.core.telling.telling import GUIDES
from wodmagic.syntax.phrases.grammar import grammar_of
from wodmagic.syntax.phrases.options import COMMON
from wodmagic.syntax.phrases.phrase import built_in
from wodmagic.syntax.phrases.spelling import spelled_rule


def _option(spec: Field) -> str:
    value = {"number": " N", "formula": " N", "word": " WORD", "side": " POOL", "choice": " " + "|".join(spec.choices)}
    if spec.kind == "tag":
        return "|".join(spec.choices)
    if spec.among:
        return f"{spec.keyword} {'|'.join(map(str, spec.among))}"
    return spec.keyword + value.get(spec.kind, "")


def _own_options(rule: type[Rule]) -> list[Field]:
    specs = fields_of(rule).values()
    return [spec for spec in specs if spec.kind != "terms" and not (spec.positional and spec.kind == "formula")]


def _options(rule: type[Rule], above: type[Rule] | None) -> list[str]:
    """Those that it shares with the rule above it are not repeated, if they are many."""
    own, theirs = _own_options(rule), _own_options(above) if above else []
    shared = [spec for spec in own if spec in theirs]
    lacking = [spec.keyword for spec in theirs if spec.keyword not in [each.keyword for each in own]]
    if len(shared) < 5 or len(lacking) > 2:
        return [*grammar_of(rule).words, *map(_option, own)]
    as_above = f"those above but {in_words(lacking)}" if lacking else "those above"
    return [*(_option(spec) for spec in own if spec not in shared), as_above]


def _guides(rules: list[type[Rule]]) -> list[Block]:
    """A section of examples for each game, the longest first, and one for any house rules."""
    guides = sorted(GUIDES.items(), key=lambda guide: -len(guide[1]))
    own = [(rule.example or spelled_rule(rule()), rule.names[0]) for rule in rules if rule not in built_in()]
    return [
        Section([Listing((), [[f"`{phrase}`", what] for phrase, what in lines])], title)
        for title, lines in [*guides, ("Your own", own)]
        if lines
    ]


def _every_option(rules: list[type[Rule]]) -> Section:
    """A row for each rule. Those with few options share the last."""
    rows = []
    others: dict[str, list[str]] = {}  # the rules that have the same few options
    for above, rule in zip([None, *rules], rules, strict=False):
        options = _options(rule, above)
        if len(_own_options(rule)) + len(grammar_of(rule).words) > 3:
            rows.append([rule.names[0], ", ".join(options)])
        else:
            others.setdefault(f" ({', '.join(options)})" if options else "", []).append(rule.names[0])
    rows.append(["others", "; ".join(", ".join(names) + options for options, names in others.items())])
    fields = fields_of(rules[0]).values()
    names = ", ".join(f"{number} {name}" for spec in fields for name, number in spec.names.items())
    notes = [Line(f"Difficulties: {names}.", "quiet")]
    notes += [Line(f"Modifiers: {spec.guide}.", "quiet") for spec in fields if spec.guide]
    return Section([Listing(["Rule", "Options"], rows), *notes], "Every option", folded=True)


def cheat_sheet() -> list[Block]:
    game = default_game()
    rules = sorted(
        [*RULES.values(), *game.effects],
        key=lambda rule: (rule.game != game.name, rule.spoken, not grammar_of(rule).opening, -len(fields_of(rule))),
    )
    return [
        Title("%roll PHRASE", "%odds, %explore, %explain and %guess take the same phrases"),
        *_guides(rules),
        Section([]),
        Line(f"Any phrase takes {', '.join(f'`{word}`' for word in COMMON)}, `# a label` and `$name`; `;` splits two."),
        Line("Charts take ranges and an aim: `1..15 diff 4 aim 75%`. See also `%%explore?`, `%%encounter?`, `%%quiz?`"),
        _every_option(rules),
    ]
