"""What a card is worth and what it does, in words."""

from ruleplay.model.compiled import Compiled
from ruleplay.model.types import TRUTH, Kind, Number, Type, blank
from ruleplay.render.narration.names import Names


def about(game: Compiled, of: Type, card: object) -> str:
    """Its facts and its text."""
    if not isinstance(of, Kind) or not isinstance(card, str) or card not in of.index:
        return ""
    return ". ".join(filter(None, [", ".join(facts_of(game, of, card)), text_of(game, of, card)]))


def facts_of(game: Compiled, of: Kind, card: str, only_numbers: bool = False) -> list[str]:
    """Its columns that are not 0 or no."""
    facts = []
    for column in (one for one in game.tree.columns if one.kind is of and one.name != "copies"):
        if only_numbers and not isinstance(column.type, Number):
            continue
        words = game.cell(column, of.index[card])
        if column.type is TRUTH:
            facts += [game.words.heading(column)] * words[0]
        elif isinstance(column.type, Kind) or words != blank(column.type):
            facts.append(f"{game.words.heading(column)} {Names(game).value(column.type, words)}")
    return facts


def text_of(game: Compiled, of: Kind, card: str) -> str:
    """Its text, or else the sentences of its abilities."""
    sentences = (
        sentence
        for _, kind, blocks in game.outline.abilities
        for block in blocks
        if (kind, block.card) == (of.name, card)
        for sentence in block.passage.opening
    )
    return game.words.card_text(of, of.index[card]) or game.words.text(" ".join(sentences))
