"""What a card is worth and what it does, in words."""

from itertools import takewhile

from ruleplay.model import tree
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import TRUTH, Kind, Type, blank
from ruleplay.render.narration.names import Names


def about(game: Compiled, of: Type, card: object) -> str:
    """Its columns that are not 0 or no, and its text, or else the sentences of its abilities."""
    if not isinstance(of, Kind) or not isinstance(card, str) or card not in of.index:
        return ""
    facts = []
    for column in (one for one in game.tree.columns if one.kind is of and one.name != "copies"):
        option = game.options.get(f"{card}.{column.name}")
        words = option.words if option else column.rows[of.index[card]]
        if column.type is TRUTH:
            facts += [game.words.spoken(column.name)] * words[0]
        elif isinstance(column.type, Kind) or words != blank(column.type):
            facts.append(
                f"{game.words.spoken(column.name)} {Names(game).value(column.type, words)}"
            )
    text = game.words.text(of.sentences.get(card) or " ".join(_sentences(game, of, card)))
    return ". ".join(filter(None, [", ".join(facts), text]))


def _sentences(game: Compiled, kind: Kind, card: str) -> list[str]:
    return [
        line.text
        for _, its_kind, blocks in game.outline.abilities
        for block in blocks
        if (its_kind, block.card) == (kind.name, card)
        for line in takewhile(lambda one: isinstance(one, tree.Sentence), block.passage.lines or ())
        if isinstance(line, tree.Sentence)
    ]
