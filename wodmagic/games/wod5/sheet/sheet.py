"""A World of Darkness 5 sheet."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from wodmagic.core import limits
from wodmagic.core.characters.sheet import Dial, Entries, Sheet
from wodmagic.core.errors import Unused, WodmagicError, either
from wodmagic.core.rules.fields import Term, flag, number, own, tag
from wodmagic.games.darkness.sheet.sums import Sum, spelled_sum, traits_in
from wodmagic.games.darkness.sheet.traits import ATTRIBUTES, BLOCK_HEADINGS, SKILLS
from wodmagic.syntax.encounters.entries import quoted_names, read_names
from wodmagic.syntax.words import fold

from ..powers.on_a_sheet import check_power, powers_of, switched_off
from ..powers.power import Bonus, Power
from ..rules.damage import Blow
from ..rules.potency import BANE_SEVERITY
from ..rules.powers import Powers
from ..rules.state import KINDS, MOST_HUMANITY, MOST_SPECIAL, MOST_XP, SPECIAL, Influence, State, Track, Using
from .arms import best_arm, is_trained
from .clans import NO_CLAN, Clan, clan_named
from .entries import (
    marked_boxes,
    named,
    read_compulsion,
    read_form,
    read_influences,
    read_pool,
    read_specialties,
    special_dice,
    spelled_influences,
    spelled_specialties,
    tidied,
)
from .merging import merge_influences, merge_names, merge_powers, merge_track
from .merits import Merit, as_entries, common_merits, merits_entry, merits_of, sayings_entry
from .moments import Circumstance, moments_of
from .names import ARMS, AUSPICES, BARE_HANDS, CLANS, CREEDS, FORMS, HUNTING_POOLS, TRIBES, VOCABULARY, WEAPONS, Weapon
from .nature import MAKES, generation_in, potency_of, with_its_kind
from .not_counted import SYNONYMS, advice_for, powers_left_out, unused_gear, unused_influences, unused_powers
from .pools import ROLES, pool_size, traits_added
from .standard_pools import as_rolled, exceptional_skills, whole_pool

_OWN_DICE = {"vampire": "hunger", "werewolf": "rage"}
_USUAL_PREY = {"Farmer": "animal", "Bagger": "bag"}
_MARKS = ("superficial damage", "aggravated damage", "superficial willpower", "aggravated willpower")
_UNRATED = (*_MARKS, "hunger limit", "danger level", "xp")
_EFFORTS = ("surges", "mends", "spends_willpower", "all_out", "fights_in")


@dataclass(frozen=True, eq=False)
class DarkSheet(Sheet):
    vocabulary = VOCABULARY
    synonyms = SYNONYMS
    trait_range = (0, limits.POOL)
    live = ("health", "willpower", *SPECIAL)
    headings = BLOCK_HEADINGS
    takes_brackets = True
    traits_first = True
    joined = ("merits", "flaws", "backgrounds", "convictions", "touchstones", "notes")

    kind: str = tag("mortal", KINDS, "what it is", aliases=("ghoul", "human"))
    clan: str = named("a vampire's clan", CLANS)
    predator: str = named("how a vampire hunts", list(HUNTING_POOLS), aliases=("predator type",))
    auspice: str = named("a werewolf's auspice", AUSPICES)
    tribe: str = named("a werewolf's tribe", TRIBES)
    creed: str = named("a hunter's creed", CREEDS)
    health: int | None = number(None, 1, limits.POOL, "boxes, if not Stamina + 3")
    willpower: int | None = number(None, 1, limits.POOL, "boxes, if not Composure + Resolve", aliases=("wp",))
    hunger: int | None = special_dice("Hunger dice")
    rage: int | None = special_dice("Rage dice")
    desperation: int | None = special_dice("Desperation dice")
    humanity: int | None = number(None, 0, 10, "Humanity")
    stains: int = number(0, 0, 10, "Stains")
    blood_potency: int = number(0, 0, 10, "Blood Potency, if not its generation's", aliases=("potency", "bp"))
    superficial_damage: int = marked_boxes("Health")
    aggravated_damage: int = marked_boxes("Health")
    superficial_willpower: int = marked_boxes("Willpower")
    aggravated_willpower: int = marked_boxes("Willpower")
    final_death: bool = flag("a vampire who is destroyed")
    danger_level: int = number(0, -limits.POOL, limits.POOL, "what a hunter has added to the party's Danger")
    using: tuple[str, ...] = own((), read_names, quoted_names, "the powers that are on", repeats=True)
    switched_off: tuple[str, ...] = own((), read_names, quoted_names, "the free powers that are off", repeats=True)
    under: tuple[Influence, ...] = own(
        (), read_influences, spelled_influences, "the powers of others that it is under", repeats=True
    )
    compulsion: str = own("", read_compulsion, str, "the compulsion that is on")
    arm: str = tag("", list(ARMS), "a weapon by its name", keyword="weapon")
    attack: Sum = own((), read_pool, spelled_sum, "a pool: a number, or traits")
    dodge: Sum = own((), read_pool, spelled_sum, "a pool, if not Dexterity + Athletics")
    argue: Sum = own((), read_pool, spelled_sum, "the pool for an `argue` step")
    armor: int = number(0, 0, limits.POOL, "points of a lethal blow that are superficial", aliases=("armour",))
    ranged: bool = flag("its attacks always meet a dodge")
    weapon: int = number(0, 0, limits.POOL, "added to damage")
    lethal: bool = flag(
        "its damage is aggravated to mortals and hunters", guide="Write `weapon 2, lethal` for a weapon."
    )
    aggravated: bool = flag("its damage is aggravated", guide="Write `aggravated damage 2` for marked boxes.")
    fire: bool = flag("its blows are aggravated to everyone, and can destroy a vampire")
    silver: bool = flag("its blows are aggravated to werewolves")
    hunger_limit: int = number(MOST_SPECIAL, 0, MOST_SPECIAL, "in a fight it Rouses only while Hunger is below this")
    surges: bool = flag("Blood Surge on every attack")
    mends: bool = flag("it mends or regenerates each round")
    spends_willpower: bool = flag("it rerolls attacks")
    all_out: bool = flag("it surges, mends and spends Willpower")
    holding_back: bool = flag("it pays for no power and no form")
    fights_in: str = own("", read_form, str, "the form that a werewolf takes as a fight starts, if not Crinos")
    no_shifting: bool = flag("a werewolf fights in whatever form it is in")
    specialties: tuple[tuple[str, str], ...] = own(
        (),
        read_specialties,
        spelled_specialties,
        "a Skill and a name",
        keyword="specialty",
        repeats=True,
    )
    merits: tuple[Merit, ...] = merits_entry("merit")
    flaws: tuple[Merit, ...] = merits_entry("flaw")
    backgrounds: tuple[Merit, ...] = merits_entry("background")
    convictions: tuple[str, ...] = sayings_entry("conviction", "convictions")
    touchstones: tuple[str, ...] = sayings_entry("touchstone", "touchstones")
    ambitions: tuple[str, ...] = sayings_entry("ambition")
    desires: tuple[str, ...] = sayings_entry("desire")
    notes: tuple[str, ...] = sayings_entry("note")
    xp: int = number(0, 0, MOST_XP, "experience that is not yet spent")
    lines: tuple[Power | Merit, ...] = ()
    in_force: tuple[str, ...] = ()  # the modifiers of the moment that a fight's step names. No cast line holds them

    @classmethod
    def other_words(cls) -> list[str]:
        return [merit.name for merit in common_merits().values()]

    @classmethod
    def advice_for(cls, words: str) -> str:
        return advice_for(words)

    @cached_property
    def nature(self) -> str:
        """Its kind: as typed, or else by its clan, its tribe and the like, or else by the marks of the Blood."""
        signs = {kind: getattr(self, name) for name, kind in MAKES.items() if getattr(self, name)}
        if len(signs) > 1 and "kind" not in self.given:
            raise WodmagicError(
                f"{either(signs.values(), 'and')} make it {either(signs, 'and')}. Keep one, or add its kind."
            )
        if "kind" in self.given:
            return self.kind
        return next(iter(signs), "vampire" if self._has_the_blood else self.kind)

    @property
    def _has_the_blood(self) -> bool:
        if special := self._typed_special():
            return special == "hunger"
        return "blood_potency" in self.given or generation_in(self.traits) > 0

    @cached_property
    def potency(self) -> int:
        """Its Blood Potency: as typed, or else by its generation."""
        if "blood_potency" in self.given or self.nature != "vampire":
            return self.blood_potency
        return potency_of(self.clan, generation_in(self.traits))

    @cached_property
    def powers(self) -> Powers:
        return powers_of(self, [line for line in self.lines if isinstance(line, Power)], self.nature)

    @cached_property
    def advantages(self) -> list[Merit]:
        """All its merits, flaws and backgrounds, however each was written."""
        lines = [line for line in self.lines if isinstance(line, Merit)]
        inborn = [Merit("flaw", self.of_its_clan.flaw)] if self.of_its_clan.flaw else []
        return merits_of([*self.merits, *inborn, *self.flaws, *self.backgrounds, *lines], self.traits, self.brackets)

    @cached_property
    def of_its_clan(self) -> Clan:
        """Its bane and its compulsion. A ghoul of a clan has neither."""
        return clan_named(self.clan) if self.nature == "vampire" else NO_CLAN

    @property
    def severity(self) -> int:
        return BANE_SEVERITY[self.potency]

    @cached_property
    def moments(self) -> tuple[Circumstance, ...]:
        has_disciplines = any(self.traits.get(name) for name in VOCABULARY.powers)
        return moments_of(self.advantages, self.of_its_clan, self.severity, has_disciplines)

    def dice_of(self, bonuses: Iterable[Bonus]) -> int:
        amounts = Powers(ratings=self.numbers())
        return sum(amounts.amount(bonus.amount) for bonus in bonuses)

    def check_power(self, power: Power) -> None:
        check_power(self, power)

    def deeds(self) -> list[str]:
        deeds = [power.name for power in self.powers.listed]
        if self.nature == "vampire":
            deeds += ["hunts", "with compulsion"]
        if self.traits.get("blood sorcery"):
            deeds.append("ritual")
        return deeds + [f"with {moment.name}" for moment in self.moments]

    @property
    def usual_prey(self) -> str:
        return _USUAL_PREY.get(self.predator, "human")

    def specialties_in(self, skills: Collection[str]) -> list[str]:
        bracketed = [(skill, name) for skill, names in self.brackets.items() if skill in SKILLS for name in names]
        return [name for skill, name in (*self.specialties, *bracketed) if skill in skills]

    @classmethod
    def tidied(cls, text: str) -> str:
        return tidied(text)

    @classmethod
    def from_columns(cls, cells: dict[str, str]) -> dict[str, str]:
        if fold(cells.get("weapon", "")) in WEAPONS:
            cells = {key: cell for key, cell in cells.items() if key != "weapon"} | {fold(cells["weapon"]): "yes"}
        return with_its_kind(as_entries(cells))

    def start(self, pc: bool, options: Mapping[str, str]) -> State:
        self.numbers()  # it refuses a pool that names what the sheet lacks
        self._check_efforts()
        for merit in (merit for merit in self.advantages if merit.dice):
            self.check_power(Power(merit.name, dice=merit.dice))
        special = self._typed_special() or _OWN_DICE.get(self.nature, "")
        using = tuple(sorted((power.name, self.powers.amount(power.health)) for power in self._on()))
        under = merge_influences((), (), self.under)
        off = switched_off(self.powers, self.switched_off)
        nerve = [self.traits[key] for key in ("composure", "resolve") if key in self.traits]
        willpower = self.willpower or (sum(nerve) if len(nerve) == 2 else 0)
        state = State(
            health=_track("Health", self._health(using, under, off), self.superficial_damage, self.aggravated_damage),
            willpower=_track("Willpower", willpower, self.superficial_willpower, self.aggravated_willpower),
            kind=self.nature,
            npc=not pc,
            special=special,
            special_dice=getattr(self, special, 0) or 0,
            humanity=self.humanity,
            stains=self.stains,
            nightly=max(nerve, default=(willpower + 1) // 2) if options.get("recover") == "attribute" else None,
            potency=self.potency,
            stamina=self.traits.get("stamina"),
            armor=self.armor,
            using=using,
            danger=self.danger_level,
            under=under,
            xp=self.xp,
            switched_off=off,
            compulsion=self.compulsion,
        )
        if self.final_death:
            state = state.in_torpor()._replace(destroyed=self.nature == "vampire")
        return state._replace(fell=not state.standing)

    def _check_efforts(self) -> None:
        if self.holding_back:
            for name in (name for name in _EFFORTS if name in self.given):
                raise WodmagicError(f"`holding back` and `{name.replace('_', ' ')}` cannot go together. Keep one.")
        if self.no_shifting and self.fights_in:
            raise WodmagicError(f"`no shifting` and `fights in {self.fights_in}` cannot go together. Keep one.")

    def _typed_special(self) -> str:
        """Its kind of special dice: the one that it has some of, or else the first that is given."""
        rated = [kind for kind in SPECIAL if getattr(self, kind)]
        if len(rated) > 1:
            raise WodmagicError(f"A character has one kind of special dice, not {either(rated, 'and')}. Keep one.")
        given = [kind for kind in SPECIAL if kind in self.given]
        return next(iter(rated or given), "")

    @property
    def _boxes(self) -> int:
        """Of Health, without powers."""
        return self.health or (self.traits["stamina"] + 3 if "stamina" in self.traits else 0)

    def _health(self, using: Using, under: tuple[Influence, ...], off: tuple[str, ...]) -> int:
        """With powers. One that has no Health track gets none from them."""
        if not self._boxes:
            return 0
        return self._boxes + self.powers.total("health", State(using=using, under=under, switched_off=off))

    def _on(self) -> set[Power]:
        """The powers that it starts with on."""
        if self.fights_in and self.nature != "werewolf":
            raise WodmagicError(f"Only a werewolf `fights in {self.fights_in}`. Add `werewolf`, or leave that out.")
        on = {name: self.powers.named(name) for name in self.using}
        for name in (name for name, power in on.items() if power is None):
            raise WodmagicError(f"`using` names `{name}`, which is no power of this sheet. Add it, or leave it out.")
        if len(forms := [name for name, power in on.items() if power and power.form]) > 1:
            raise WodmagicError(f"A werewolf is in one form at a time, not {either(forms, 'and')}. Keep one.")
        return {power for power in on.values() if power and not power.always_on and power.name != "Homid"}

    def state_entries(self, state: State) -> Entries:
        entries: Entries = {
            "stains": state.stains or None,
            "humanity": state.humanity,
            "using": tuple(name for name, _ in state.using) or None,
            "under": state.under or None,
            "switched_off": state.switched_off or None,
            "danger_level": state.danger or None,
            "compulsion": state.compulsion or None,
            "xp": state.xp or None,
            "final_death": state.destroyed or None,
        }
        for name in SPECIAL:
            entries[name] = state.special_dice if name == state.special else None
        for track, word in (state.health, "damage"), (state.willpower, "willpower"):
            if track:
                entries[f"superficial_{word}"] = track.superficial or None
                entries[f"aggravated_{word}"] = track.aggravated or None
        if state.health and not self._boxes:
            entries["health"] = 1  # torpor gave it a track
        if state.special == "hunger" and self.nature == "mortal" and "kind" not in self.given:
            entries["kind"] = "mortal"  # or the Hunger that play gave it would make it a vampire
        return entries

    def carried(self, state: State, before: State, after: State) -> State:
        merged: State = super().carried(state, before, after)
        using = merge_powers(state.using, before.using, after.using)
        under = merge_influences(state.under, before.under, after.under)
        off = merge_names(state.switched_off, before.switched_off, after.switched_off)
        merged = merged._replace(
            health=merge_track(merged.health, self._health(using, under, off)),
            switched_off=off,
            willpower=merge_track(merged.willpower),
            humanity=merged.humanity and min(MOST_HUMANITY, merged.humanity),
            using=using,
            under=under,
            danger=state.danger + after.danger - before.danger,
        )
        return merged.shifted(merged.special, 0).stained(0)  # each is brought within its bounds

    def wants_library(self, pc: bool, has_lines: bool) -> bool:
        return not (self.traits or self.given or has_lines)

    @property
    def armed(self) -> bool:
        return bool(self.attack or self.arm)

    @property
    def can_fight(self) -> bool:
        return self.number("attack") is not None and bool(self._boxes)

    @property
    def _has_a_free_hand(self) -> bool:
        """Whether how it fights is left to it: it has no typed `attack`, and is no quick NPC."""
        return not self.attack and "physical" not in self.traits

    @property
    def picks_its_arm(self) -> bool:
        return self._has_a_free_hand and not self.arm and "weapon" not in self.given

    @property
    def form(self) -> str:
        """The one that it takes as a fight starts, if any."""
        if self.fights_in:
            return self.fights_in
        return "crinos" if self.nature == "werewolf" and self._has_a_free_hand and not self.no_shifting else ""

    @property
    def _has_claws(self) -> bool:
        """Whether it fights in Crinos: it is in that form already, or will take it and has the Rage."""
        if self.nature != "werewolf" or "strength" not in self.traits:
            return False
        worn = {name.casefold() for name in self.using} & set(FORMS) - {"homid"}
        if worn and (not self.fights_in or self.fights_in in worn):
            return "crinos" in worn
        return self.form == "crinos" and bool(self.rage) and not self.holding_back

    @cached_property
    def wields(self) -> str:
        """The name of its weapon: as typed, or else the best that its Skills suggest."""
        if self.picks_its_arm and not self._has_claws:
            return best_arm(self.traits, self.powers, "" if self.form == "crinos" else self.form)
        return self.arm or BARE_HANDS

    @property
    def _weapon(self) -> Weapon:
        return ARMS[self.wields]

    @property
    def hangs_back(self) -> bool:
        """Whether it only dodges, for as long as an ally fights."""
        untrained = not (is_trained(self.traits) or self._has_claws)
        return self.picks_its_arm and untrained and not self.traits.keys().isdisjoint(ATTRIBUTES)

    @cached_property
    def grip(self) -> str:
        """How it strikes: `ranged`, `melee` or `unarmed`."""
        return self._weapon._replace(damage=self.number("weapon") or 0, ranged=self.ranged or self._weapon.ranged).grip

    def blow(self) -> Blow:
        """Without powers."""
        lethal = self.lethal or self._weapon.lethal
        return Blow(self.number("weapon") or 0, lethal, self.aggravated, self.fire, self.silver)

    def numbers(self) -> dict[str, int]:
        return self._numbers

    @cached_property
    def _numbers(self) -> dict[str, int]:
        numbers = {key: value for key, value in super().numbers().items() if key not in _UNRATED}
        if self.nature == "vampire":
            numbers.setdefault("blood potency", self.potency)
        for merit in (
            merit for merit in self.advantages if merit.rating and not merit.bonuses and merit.key not in VOCABULARY
        ):
            numbers.setdefault(merit.key, merit.rating or 0)
        pools = {name: pool_size(name, self.pool(name), numbers) for name in ROLES if getattr(self, name)}
        return numbers | pools

    def whole_pool(self, terms: Sequence[Term]) -> list[Term] | None:
        return whole_pool(self.traits, terms)

    def pool(self, role: str) -> Sum:
        """What it rolls for its `attack`, `dodge` or `argue`. Both pools of a fight are physical."""
        return as_rolled(self.traits, self.named_pool(role), "" if role == "argue" else "physical")

    def named_pool(self, role: str) -> Sum:
        """Its `attack`, `dodge` or `argue`: as typed, or else from its weapon and its traits."""
        if typed := getattr(self, role):
            return tuple(typed)
        if role == "dodge":
            nimble = self.traits.keys() >= {"dexterity", "athletics"}
            standard = "physical" in self.traits and (not self.attack or "athletics" in exceptional_skills(self.traits))
            return ((1, "dexterity"), (1, "athletics")) if nimble or standard else self.named_pool("attack")
        weapon = self._weapon
        if self.ranged and not self.arm and "firearms" in exceptional_skills(self.traits):
            weapon = ARMS["pistol"]
        if role == "attack" and (weapon.attribute in self.traits or "physical" in self.traits):
            return (1, weapon.attribute), (1, weapon.skill)
        return ()

    def words(self, key: str) -> tuple[str, ...]:
        """What a bonus may name to count for this rating: the rating itself, and any traits that it is made of."""
        return (key, *traits_added(self.named_pool(key), self.numbers())) if key in ROLES else (key,)

    def number(self, key: str) -> int | None:
        if key in ("attack", "dodge") and not getattr(self, key):
            return pool_size(key, pool, self.numbers()) if (pool := self.pool(key)) else None
        if key == "weapon":
            return self.weapon if "weapon" in self.given else self._weapon.damage
        return super().number(key)

    def how_to_give(self, key: str) -> str:
        ways = {
            "health": "`stamina` or `health`",
            "willpower": "`composure` and `resolve`, or `willpower`",
            "argue": "`argue 5` or `argue manipulation+persuasion`",
            "attack": f"`{self._weapon.attribute}` with its rating, or a pool such as `attack 5`,",
        }
        return ways.get(key) or super().how_to_give(key)

    def missing(self, name: str, key: str) -> WodmagicError:
        other_game = " For a d20 game, add `game dnd5e` or `game pf2e`." if "hp" in self.traits else ""
        stock = "" if self.traits or self.given else " Or use a stock character: `%monster wod5` lists them."
        return WodmagicError(f"{super().missing(name, key)}{other_game}{stock}")

    def unused(self, used: Collection[str]) -> list[Unused]:
        start = self.start(True, {})
        return unused_powers(self, self.powers, start) + unused_influences(self, start)

    def unused_in_a_fight(self) -> list[Unused]:
        start = self.start(True, {})
        in_pools = [trait for role in ("attack", "dodge") for trait in traits_in(self.pool(role))]
        idle = {
            "surges": self.surges and start.kind != "vampire",
            "mends": self.mends and start.kind not in _OWN_DICE,
            "spends willpower": self.spends_willpower and start.willpower is None,
        }
        fix = "Surging takes a vampire, mending a vampire or a werewolf, and a reroll takes `willpower` boxes."
        found = [Unused(word, fix) for word, is_idle in idle.items() if is_idle]
        takes_its_form = self.fights_in or (start.special_dice and not (start.form or self.holding_back))
        forms = [self.form, *self.using] if takes_its_form else self.using
        return found + unused_gear(self, in_pools) + powers_left_out(self, self.powers, forms, in_pools)

    def dials(self) -> dict[str, Dial]:
        attack, health = self.number("attack") or 0, self._boxes or 3
        return {
            "attack": Dial("attack pool", attack, (min(1, attack), min(95, attack + 8)), (0, limits.POOL)),
            "health": Dial("health", health, (1, min(limits.POOL, max(12, 3 * health))), (1, limits.POOL)),
        }

    def turned(self, dial: str, value: int) -> Entries:
        """A typed `attack` implies nothing, so the weapon, the form and the bonuses that it had are spelled out."""
        if dial != "attack":
            return super().turned(dial, value)
        entries: Entries = {"attack": ((1, value),)}
        if self.has_a_bonus_on_a_trait_of("attack"):
            more = value - (self.number("attack") or 0)
            entries["attack"] = (*self.named_pool("attack"), (1 if more >= 0 else -1, abs(more)))
        if self.picks_its_arm and self.wields != BARE_HANDS:
            entries["arm"] = self.wields
        if self.form and not (self.fights_in or self.start(True, {}).form or self.holding_back):
            entries["fights_in"] = self.form
        return entries

    def has_a_bonus_on_a_trait_of(self, role: str) -> bool:
        bonuses = [bonus for power in self.powers.listed for bonus in power.dice]
        return any(bonus.fits(self.words(role)) and not bonus.fits([role]) for bonus in bonuses)


def _track(name: str, boxes: int, superficial: int, aggravated: int) -> Track | None:
    if superficial + aggravated > boxes:
        raise WodmagicError(
            f"{superficial + aggravated} boxes of {name} are marked, but the track has {boxes}. Mark fewer."
        )
    return Track(boxes, superficial, aggravated) if boxes else None
