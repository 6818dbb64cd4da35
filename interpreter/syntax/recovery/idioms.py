"""Lines that no small change mends, because the language says the thing in another way."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from ruleplay.diagnostics.record import Diagnostic, diagnostic
from ruleplay.diagnostics.spans import Source
from ruleplay.syntax.lexer import CLOSER, Token, token_span
from ruleplay.syntax.recovery.repair import BrokenLine, Mend

_OTHERWISE = ("otherwise", "else")
_RANKINGS = ("most", "least", "highest", "lowest", "largest", "smallest", "fewest", "max", "min")
_OF_A_TYPE = frozenset({"to", "of", "optional"})
_OF_A_FORMULA = frozenset({"(", ".", "+", "*", "/"})


def reworded(source: Source, line: BrokenLine) -> Diagnostic | None:
    """The mistake, with the way in which the language says it."""
    finders = (_inline_if, _several_winners, _move_between_sets, _attribute_without_type)
    rarer = (_added_lines, _preferences, _option_without_default, _names_as_in_a_sheet)
    found = (find(source, line) for find in (*finders, *rarer, _reveal_to_some))
    return next(filter(None, found), None)


def statement_start(line: BrokenLine) -> int:
    """Where the statement after the colon of a one-line block begins; without one, 0."""
    stop = min(line.stuck, len(line.tokens) - 1)
    colons = [n for n in range(stop) if line.tokens[n].type == ":"][:2]
    return next((n + 1 for n in colons if "must" in line.possible_at(n + 1)), 0)


def _outside_brackets(tokens: list[Token], *types: str) -> Iterator[int]:
    depth = 0
    for place, token in enumerate(tokens):
        depth += (token.type in CLOSER) - (token.type in CLOSER.values())
        if not depth and token.type in types:
            yield place


def _text(source: Source, tokens: list[Token]) -> str:
    """As written, but on one line."""
    rows = ([t for t in tokens if t.line == row] for row in dict.fromkeys(t.line for t in tokens))
    return " ".join(token_span(source, row[0], row[-1]).text for row in rows)


def _inline_if(source: Source, line: BrokenLine) -> Diagnostic | None:
    tokens, stuck = line.tokens, line.stuck
    texts = [token.text for token in tokens]
    if not 0 < stuck < len(tokens) or texts[stuck] not in ("if", *_OTHERWISE):
        return None
    first = max((n for n in range(1, stuck + 1) if texts[n] == "if"), default=0)
    last = next((n for n in range(stuck, len(texts) - 1) if texts[n] in _OTHERWISE), 0)
    if not first or not last or ":" in texts[first : last + 2]:
        return None
    return diagnostic("syntax.inline-if", token_span(source, tokens[first], tokens[last]))


def _added_lines(source: Source, line: BrokenLine) -> Diagnostic | None:
    tokens, texts = line.tokens, [token.text for token in line.tokens]
    if texts[:2] == ["instead", "of"]:
        return diagnostic("syntax.instead-of", token_span(source, *tokens[:2]))
    adds = texts[0] in ("before", "after") or texts[:2] == ["change", "define"]
    if adds and line.stuck == 3 and texts[3:4] == ["("] and ")" in texts:
        place = token_span(source, tokens[3], tokens[texts.index(")")])
        return diagnostic("syntax.repeated-parameters", place, head=_text(source, tokens[:3]))
    return None


def _preferences(source: Source, line: BrokenLine) -> Diagnostic | None:
    tokens, stuck, texts = line.tokens, line.stuck, [token.text for token in line.tokens]
    if 2 <= stuck < len(tokens) and texts[stuck - 2] == "prefer" and texts[stuck - 1] in _RANKINGS:
        word = tokens[stuck - 1]
        return diagnostic("syntax.ranking", token_span(source, word), word=word.text)
    if texts[:3:2] == ["strategy", "for"] and stuck == 2:
        return diagnostic("syntax.strategy-for", token_span(source, tokens[2]))
    possible = line.possible_at(0)
    if (
        not stuck
        and texts[0] in ("prefer", "if", "let")
        and "for" in possible
        and "if" not in possible
    ):
        return diagnostic("syntax.strategy-for", token_span(source, tokens[0]))
    return None


def _option_without_default(source: Source, line: BrokenLine) -> Diagnostic | None:
    tokens, end = line.tokens, len(line.tokens)
    words = [token.text for token in tokens if token.text != "replace"]
    is_type = len(words) > 4 or tokens[-1].text[:1].isupper()
    if words[:1] == ["option"] and is_type and line.mended(Mend("", end, end, "= 1")).fits():
        return diagnostic("syntax.no-default", token_span(source, tokens[0], tokens[-1]))
    return None


def _names_as_in_a_sheet(source: Source, line: BrokenLine) -> Diagnostic | None:
    """Under `change kind`, such as `add Black Market: begins = in stock`."""
    tokens = line.tokens
    if not line.mended(Mend("", 0, len(tokens), "add card: cost = 1")).fits():
        return None
    first = int(tokens[0].type in ("add", "remove"))
    runs = groupby(range(first, len(tokens)), lambda n: tokens[n].text.isidentifier())
    names = [places for is_word, run in runs if (places := [*run])[1:] and is_word]
    mends = [
        Mend("", run[0], run[-1] + 1, "_".join(tokens[n].text for n in run).lower())
        for run in names
    ]
    for mend in reversed(mends):
        line = line.mended(mend)
    if not mends or not line.fits():
        return None
    place = token_span(source, tokens[mends[0].first], tokens[mends[0].stop - 1])
    return diagnostic("syntax.two-words", place, joined=mends[0].text)


def _several_winners(source: Source, line: BrokenLine) -> Diagnostic | None:
    first = 1 if line.tokens[0].type == "expect" else statement_start(line)
    *names, verb = line.tokens[first:] or line.tokens
    joints = [-1, *_outside_brackets(names, "and", ","), len(names)]
    parts = [names[a + 1 : b] for a, b in pairwise(joints) if a + 1 < b]
    if verb.type not in ("win", "wins") or len(parts) < 2:
        return None
    right = f"{{{', '.join(_text(source, part) for part in parts)}}} win"
    if not line.mended(Mend("", first, len(line.tokens), right)).fits():
        return None
    mended = f"{_text(source, line.tokens[:first])} {right}".lstrip()
    return diagnostic("syntax.winners", token_span(source, names[0], names[-1]), line=mended)


def _move_between_sets(source: Source, line: BrokenLine) -> Diagnostic | None:
    tokens = line.tokens[statement_start(line) :]
    joints = list(_outside_brackets(tokens, "from", "to"))
    if tokens[0].type != "move" or [tokens[n].type for n in joints] != ["from", "to"]:
        return None
    parts = tokens[1 : joints[0]], tokens[joints[0] + 1 : joints[1]], tokens[joints[1] + 1 :]
    if not all(parts):
        return None
    thing, start, end = (_text(source, part) for part in parts)
    place = token_span(source, tokens[joints[0]], parts[1][-1])
    return diagnostic("syntax.move-from", place, thing=thing, start=start, end=end)


def _reveal_to_some(source: Source, line: BrokenLine) -> Diagnostic | None:
    """As a trace writes it."""
    start, tokens, stuck = statement_start(line), line.tokens, line.stuck
    if stuck >= len(tokens) - 1 or (tokens[start].type, tokens[stuck].type) != ("reveal", "to"):
        return None
    place, rest = token_span(source, tokens[start]), _text(source, tokens[start + 1 :])
    return diagnostic("syntax.reveal-to", place, rest=rest)


def _attribute_without_type(source: Source, line: BrokenLine) -> Diagnostic | None:
    """Where a type follows the `=`, only the sign is wrong."""
    head, rest = line.tokens[: line.stuck], line.tokens[line.stuck :]
    types = [token.type for token in head]
    if types[:3:2] not in (["each", "has"], ["the", "has"]) or ":" in types or len(head) < 4:
        return None
    if len(rest) < 2 or rest[0].type != "=":
        return None
    words = [token.text for token in rest[1:]]
    if any(True for _ in _outside_brackets(rest, *_OF_A_TYPE)) or words[0][0].isupper():
        return None
    place, name, owner = token_span(source, rest[0]), head[-1].text, head[1].text
    facts = {"head": _text(source, head), "value": _text(source, rest[1:])}
    if not _OF_A_FORMULA.isdisjoint(words):
        parameter = f"({owner}: {owner.capitalize()})" * (types[0] == "each")
        return diagnostic("syntax.no-type-formula", place, name=name + parameter, **facts)
    known = "Truth" if words in (["yes"], ["no"]) else "Number" * words[-1].isdecimal()
    key = "syntax.no-type" if known else "syntax.no-type-at-all"
    return diagnostic(key, place, type=known, **facts)
