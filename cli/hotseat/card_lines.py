"""A list of choices that says what each card among them is worth, and what it does."""

from collections.abc import Sequence
from itertools import takewhile
from textwrap import wrap

from ruleplay.model import tree
from ruleplay.model.compiled import Compiled
from ruleplay.model.types import TRUTH, Kind, Type, blank
from ruleplay.render.narration.names import Names
from ruleplay.render.terminal.text import Ink, Line, columns

_NARROWEST_TEXT = 30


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


def card_lines(entries: Sequence[Line], texts: Sequence[str], width: int) -> list[Line]:
    """Each entry with its text beside it."""
    widths = [sum(columns(ink.text) for ink in entry) for entry in entries]
    margin, lines = 2 + max(widths) + 3, list[Line]()
    for entry, used, text in zip(entries, widths, texts, strict=True):
        first, *rest = wrap(text, max(width - margin, _NARROWEST_TEXT)) or [""]
        gap = " " * (margin - 2 - used) * bool(first)
        lines.append([Ink("  "), *entry, Ink(gap + first, dim=True)])
        lines += ([Ink(" " * margin + more, dim=True)] for more in rest)
    return lines
