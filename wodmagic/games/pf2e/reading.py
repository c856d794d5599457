"""The first words of damage a round and of a character's own rolls, and the numbers of a recovery check."""

from __future__ import annotations

import re
from functools import partial

from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.fields import fields_of
from wodmagic.games.d20.reading.grammar import D20Grammar, DyingGrammar, OwnActionGrammar, RoundGrammar, late_amount
from wodmagic.games.d20.reading.own_rolls import CheckGrammar
from wodmagic.games.d20.rules.check import DYING_DC
from wodmagic.syntax.hints.respelling import COUNT, RESPELLINGS, counted, offered, sure
from wodmagic.syntax.phrases.draft import Draft
from wodmagic.syntax.phrases.grammar import Grammar, reads
from wodmagic.syntax.phrases.options import options_of, put
from wodmagic.syntax.phrases.phrase import PhraseReader
from wodmagic.syntax.phrases.terms import NUMERIC

from .rules.damage_a_round import PathfinderAction, PathfinderSaves, Strikes
from .rules.points import Gains
from .rules.rolls import Check, Recovery
from .sheet import SAVES

_ONE_HERO_POINT = re.compile(
    r"(?i)(?:(?:with|and|use|using|spend|spending) )*(?:(?:a|one|1) )?hero(?:[ -]?point)?\b(?![ :=]*\d| points?\b)"
)
_DYING = re.compile(r"(?i)\b(?:dying|recovery|recovery check)[ :=]*(\d+)(?![\d.])")
_DC = re.compile(r"(?i),?(?<!base)(?: (?:vs\.? |against )?dc| vs| against)[ :=]*(\d+)(?![\d.])")


def _is_usual_dc(line: str) -> bool:
    """Whether it gives a dying value and the DC that goes with that, as `dying 2 dc 12` does."""
    dying, dc = _DYING.search(line), _DC.search(line)
    return bool(dying and dc and int(dc[1]) == DYING_DC + int(dying[1]))


def _usual_dc_as(written: str, found: re.Match[str]) -> str:
    return found.expand(written) if _is_usual_dc(found.string) else found[0]


def _at_lone_number(reader: PhraseReader) -> bool:
    """In `2 wounded` the number is the option's, and in `2 hero point` it is not."""
    cursor = reader.cursor
    if cursor.peek().kind not in NUMERIC:
        return False
    one_point = _ONE_HERO_POINT.match(cursor.plain, cursor.peek(1).start)
    return bool(one_point) or not reader.option_after_number(options_of(Recovery))


class HeroGrammar(D20Grammar):
    def bare_value(self, reader: PhraseReader, draft: Draft) -> bool:
        """Take `hero point`, which is `hero 1`."""
        cursor = reader.cursor
        found = _ONE_HERO_POINT.match(cursor.plain, cursor.peek().start)
        if not found:
            return super().bare_value(reader, draft)
        put(cursor, draft.values, fields_of(draft.rule)["hero"], 1, cursor.at)
        cursor.seek(found.end())
        return True


@reads(Recovery)
class RecoveryGrammar(DyingGrammar, HeroGrammar):
    def bare_value(self, reader: PhraseReader, draft: Draft) -> bool:
        """A first number without a sign is the dying value. After `dying` itself, so is one with a sign."""
        cursor = reader.cursor
        signed_value = cursor.peek(-1).key == "dying" and reader.values.at_number()
        if not signed_value and super().bare_value(reader, draft):
            return True
        if draft.values or not (signed_value or _at_lone_number(reader)):
            return False
        draft.values["dying"] = reader.values.value(fields_of(Recovery)["dying"], None, cursor.at)
        return True

    def after_side(self, reader: PhraseReader) -> None:
        if _is_usual_dc(reader.cursor.plain):
            raise WodmagicError("The DC rises with the dying value, so this DC can mean two things.")


@reads(PathfinderAction)
class ActionGrammar(OwnActionGrammar, HeroGrammar):
    rule = PathfinderAction


@reads(Check)
class PathfinderCheckGrammar(CheckGrammar, HeroGrammar):
    save, attack, abilities = Check, Check, SAVES
    bare_saves = True


@reads(Strikes)
class StrikesGrammar(RoundGrammar, HeroGrammar):
    rule, openings = Strikes, ("pf2e attack", "pf2 attack", "pf2e strike", "pathfinder attack")


@reads(PathfinderSaves)
class SavesGrammar(RoundGrammar, HeroGrammar):
    rule, openings = PathfinderSaves, ("pf2e save", "pf2 save", "pathfinder save")


@reads(Gains)
class GainsGrammar(Grammar):
    def bare_value(self, reader: PhraseReader, draft: Draft) -> bool:
        """The amount may stand anywhere, or be left out."""
        if reader.cursor.peek().key == "persistent":
            raise reader.cursor.error(
                "Persistent damage is given with `takes`, as in `Kesh takes 2d6 persistent fire`."
            )
        return late_amount(reader, draft)


RESPELLINGS += [
    offered(
        r"\+(\d+)([^#]*?),? (?:frightened|sickened) (\d)\b",
        lambda found: f"{int(found[1]) - int(found[3]):+}{found[2]}",
        "if that is the roller's condition",
        example=("pf2e +12 frightened 2 dc 24", "pf2e +10 dc 24"),
    ),
    offered(
        r"\bac (\d+)([^#]*?),? (?:off.?guard|flat.?footed|flank(?:ed|ing))\b",
        lambda found: f"ac {int(found[1]) - 2}{found[2]}",
        "for Pathfinder's 2 off the AC",
        example=("pf2e +10 ac 22 off-guard", "pf2e +10 ac 20"),
    ),
    offered(
        r"^(pf2e (?:strike |attack )?)\+(\d+)([^#]*?),? (?:with )?map$",
        lambda found: "; ".join(f"{found[1]}{int(found[2]) - less:+}{found[3]}" for less in (0, 5, 10)),
        "to see each Strike",
        example=("pf2e +9 ac 18 with MAP", "pf2e +9 ac 18; pf2e +4 ac 18; pf2e -1 ac 18"),
    ),
    offered(
        r"\bis (?:a )?crit(?:ical)?$",
        "is critical success",
        example=("pf2e +9 dc 15 is crit", "pf2e +9 dc 15 is critical success"),
    ),
    offered(
        _DC.pattern,
        partial(_usual_dc_as, ""),
        "for the usual DCs",
        example=("recovery dying 2 dc 12", "recovery dying 2"),
    ),
    offered(
        _DC.pattern,
        partial(_usual_dc_as, r" base dc \1"),
        "for that DC plus the dying value",
        example=("recovery dying 2 dc 12", "recovery dying 2 base dc 12"),
    ),
    sure(
        rf"(?:,| with| using| spend(?:ing)?| and) {COUNT} hero points\b",
        lambda found: f" hero {counted(found[1])}",
        example=("recovery with two hero points", "recovery hero 2"),
    ),
]
