"""What sort of game a rule file describes, and which parts of the language it shows. The text
alone tells, so that listing many games takes no check."""

from typing import NamedTuple

from ruleplay.compiler.check.survey import Survey, survey
from ruleplay.compiler.rules import Rules
from ruleplay.syntax import tree as syntax

GROUPS = ("dice", "tracks", "grids", "cards", "card-abilities")


class Traits(NamedTuple):
    """One of `GROUPS`, and keys of `_SIGNS`."""

    group: str
    shows: list[str]


_SIGNS: dict[str, tuple[type[syntax.Node] | str, ...]] = {
    # Classes of syntax; built-in names, or words of an attribute's or an aim's line.
    "grid": (syntax.Grid,),
    "hexagons": (syntax.Hexagons,),
    "triangles": (syntax.Triangles,),
    "tiles": (syntax.Tiles,),
    "pieces": (syntax.Pieces,),
    "field-events": (syntax.OnMove,),
    "lines": ("in_a_row", "ray", "beyond", "between", "ahead"),
    "regions": ("connected", "regions", "region_at", "regions_at"),
    "shapes": (syntax.ShapeOf,),
    "stacks": ("pile on field",),
    "two-owners": ("two owners",),
    "piles": (syntax.PileType,),
    "dealing": (syntax.Deal,),
    "card-table": (syntax.TableKind,),
    "spreadsheet": (syntax.SheetKind,),
    "abilities": (syntax.Ability,),
    "secrets": ("secret", "seen by owner", "seen by others", "seen by team", "face down"),
    "secret-rolls": (syntax.SecretRoll,),
    "secret-choices": ("secretly",),
    "looks": (syntax.Show, syntax.ShowTop),
    "several": (syntax.Several, "subsets"),
    "preferences": (syntax.Prefer,),
    "plans": (syntax.Plan,),
    "when": (syntax.When,),
    "later": (syntax.Later,),
    "turn-order": (syntax.PlaysNext, syntax.MissesTurn, syntax.ChangeDirection),
    "rounds": (syntax.RoundSetup, syntax.RoundEnding, "anew each round"),
    "leavers": (syntax.DropsOut, syntax.Finishes),
    "teams": (syntax.Team,),
    "together": ("together",),
    "score": (syntax.Score,),
    "options": (syntax.Option, syntax.WordOption),
    "variants": ("variants",),
}


def _words(rules: Rules, found: Survey) -> set[str]:
    own = {name for sort, name in rules.declarations if sort in ("define", "procedure")}
    words = {call.name.text for call in found.all(syntax.Call)} - own
    words.update(phrase.text for aim in found.all(syntax.Aim) for phrase in aim.phrases)
    words.update(filter(None, (one.secretly for one in found.all(syntax.Decision))))
    for one in found.all(syntax.Attribute):
        words.update(phrase.text for phrase in one.phrases or ())
        words.add(one.secret or "")
        words.add("two owners" if one.second_owner else "")
        words.add(f"pile on {one.owner.name.text}" if isinstance(one.type, syntax.PileType) else "")
    return words | {"variants"} if rules.variant else words


def traits_of(rules: Rules) -> Traits:
    """Of the rules in force."""
    found = survey(tuple(rules.declarations.values()))
    words = _words(rules, found)
    shows = [
        trait
        for trait, signs in _SIGNS.items()
        if any(sign in words if isinstance(sign, str) else found.all(sign) for sign in signs)
    ]
    lays_out_cards = "stacks" in shows and found.all(syntax.Shuffle)
    if rules.board and not lays_out_cards:
        runs = [line for line in rules.board.body if isinstance(line, syntax.Run)]
        return Traits("tracks" if any(run.shape != "fields" for run in runs) else "grids", shows)
    if "abilities" in shows:
        return Traits("card-abilities", shows)
    return Traits("dice" if found.all(syntax.Dice) else "cards", shows)
