"""Reads lines that the grammar refuses: keywords in other spellings, and names of several words.

Only tokens are exchanged, so the grammar still decides, and every node points at what was typed.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from ruleplay.diagnostics.record import Diagnostic, Findings, diagnostic
from ruleplay.diagnostics.spans import Source
from ruleplay.model.translation import folded
from ruleplay.syntax import lalr
from ruleplay.syntax import tree as syntax
from ruleplay.syntax.lexer import STRAY, Token, logical_lines, token_span
from ruleplay.syntax.parser import parse_trace_line
from ruleplay.syntax.recovery.unreadable_lines import MOST_REPORTED, ONE_CAUSE, explain
from ruleplay.traces.keywords import OPENERS, keyword_for, means
from ruleplay.traces.lines import Gap

Tokens = list[Token]

_WORD = "WORD"
"""The type of a token until it is known to be a keyword or a part of a name."""
_START = "trace_file"
_INSIDE_WORDS = re.compile(r"[-'\u2019♠♣♥♦♤♧♡♢]")
_WITHOUT_COLON = ("trace", "game", "variant", "with", "set", "players", "seen by", "given", "turn")


def read_loosely(source: Source) -> tuple[syntax.Nodes, list[Diagnostic]]:
    """The lines, with a gap for each that cannot be read, and what is wrong with those."""
    nodes: list[syntax.Node] = []
    broken: list[Tokens] = []
    findings, players = Findings(), set[str]()
    for line in logical_lines(source, _START):
        tokens, read = next(filter(_fits, _readings(source, line, players)), None), None
        if tokens is None:
            broken.append(line)
        else:
            with findings.gathering():
                read = parse_trace_line(source, tokens)
        if len(broken) == MOST_REPORTED:
            break
        commas = sum(token.type == "," for token in line)
        nodes += read or [Gap(token_span(source, line[0], line[-1]), 0, commas + 1)]
        if isinstance(nodes[-1], syntax.Seating):
            players = {folded(name.text) for name in nodes[-1].names}
    return tuple(nodes), [*findings.in_order(), *_explained(source, broken)]


def _fits(tokens: Tokens) -> bool:
    types = [*(token.type for token in tokens), "_NL"]
    return lalr.advance(lalr.first_states(_START), types)[0] == len(types)


def _readings(source: Source, line: Tokens, players: set[str]) -> Iterator[Tokens]:
    """The most literal one first."""
    yield line
    if line[0].line != line[-1].line and not all(line[0].line == t.line for t in line[:2]):
        return
    if line[1:] and line[-1].text in ".;!":
        line = line[:-1]
    words = _words(source, line)
    for keyword in OPENERS if folded(words[0].text) not in players else ():
        size = len(keyword.split())
        if not means(" ".join(word.text for word in words[:size]), keyword):
            continue
        opening = [word._replace(type=k) for word, k in zip(words, keyword.split(), strict=False)]
        rest = words[size:]
        if keyword in _WITHOUT_COLON and rest and rest[0].type == ":":
            rest = rest[1:]
        if rest and keyword != "players":
            yield opening + [token for token in line if token[2:] >= rest[0][2:]]
        rest = _names(source, _with_keywords(keyword, rest))
        if keyword != "players" or all(_is_one_player(source, token) for token in rest):
            yield opening + rest
        if keyword in ("players", "turn") or line[0].type == keyword == "roll":
            return
    signs = {token.type for token in words}
    marked = _with_keywords("" if ":" in signs else "is", words)
    yield _names(source, marked)
    if ":" in signs and words[0].type == _WORD:  # The game knows where the player's name ends.
        yield [words[0]._replace(type="NAME"), *_names(source, words[1:])]
    if ":" in signs and not signs & {",", "."} and not keyword_for(words[0].text, *OPENERS):
        yield [words[0]._replace(type="roll", text=""), *_names(source, words)]  # It may be a die.


def _joined(source: Source, tokens: Tokens, type: str) -> Token:
    return tokens[0]._replace(type=type, text=token_span(source, tokens[0], tokens[-1]).text)


def _words(source: Source, line: Tokens) -> Tokens:
    """`Anne-Marie`, `O'Brien` and `7♣` are one word each."""
    words: Tokens = []
    for token in line:
        is_word = token.type == "NAME" or token.type.islower()
        is_sign = token.type in ("-", STRAY) and bool(_INSIDE_WORDS.fullmatch(token.text))
        last = words[-1] if words else token
        touches = last.type in (_WORD, "INT") and last.after("")[2:] == token[2:]
        if touches and (is_word or is_sign or token.type == "INT"):
            words[-1] = _joined(source, [last, token], _WORD)
        elif is_word or (is_sign and token.type == STRAY):
            words.append(token._replace(type=_WORD))
        else:
            words.append(token)
    return words


def _with_keywords(opener: str, words: Tokens) -> Tokens:
    """Those inside a line, each only where it can stand."""
    signs = [token.type for token in words]
    colon = signs.index(":") if ":" in signs else len(words)
    arrow = signs.index("->") if "->" in signs else len(words)
    is_effect = not opener and (colon == 1 or "." in signs[:colon])
    marked = list(words)
    for at, word in enumerate(words[:-1]):
        before = marked[at - 1].type if at else ""
        places = {
            "and": opener in ("players", "roll") or (opener == "reveal" and at < colon),
            "variant": opener == "game" and before == ",",
            "index": opener == "seed",
            "bots": opener == "seed",
            "to": opener == "reveal" and 0 < at < colon and "to" not in signs,
            "gains": not opener and before == ":" and (is_effect or at < arrow == len(words)),
            "loses": not opener and before == ":" and (is_effect or at < arrow == len(words)),
            "under": not opener and before == "->" and at + 1 < colon < len(words),
            "via": not opener and colon < arrow < at - 1,
            "is": opener == "is" and 0 < at == len(words) - 2,
            "of": opener == "is" and at > 0 and "of" not in signs,
        }
        if word.type == _WORD and (
            keyword := keyword_for(word.text, *(key for key, fits in places.items() if fits))
        ):
            signs[at] = keyword
            marked[at] = word._replace(type="," if keyword == "and" else keyword)
    return marked


def _names(source: Source, words: Tokens) -> Tokens:
    """Words in a row are one name."""
    tokens: Tokens = []
    for (is_name, _), group in groupby(words, lambda t: (t.type in (_WORD, "INT"), t.line)):
        run = list(group)
        if not is_name or all(token.type == "INT" for token in run):
            tokens += run
        elif len(run) == 2 and means(run[0].text, "field") and run[1].type == "INT":
            tokens += [run[0]._replace(type="field"), run[1]]
        elif len(run) == 1 and run[0].text in ("yes", "no", "none"):
            tokens.append(run[0]._replace(type=run[0].text))
        else:
            tokens.append(_joined(source, run, "NAME"))
    return tokens


def _is_one_player(source: Source, token: Token) -> bool:
    """`Mary Ann` could be two with a comma forgotten, unless a later line begins with it."""
    if token.type != "NAME" or len(token.text.split()) == 1:
        return True
    name = folded(token.text)
    return any(folded(line).startswith(name) for line in source.lines[token.line :])


def _explained(source: Source, broken: list[Tokens]) -> Iterator[Diagnostic]:
    """The parser's own advice, where it is about a line that was meant as the grammar has it."""
    rows = {row: line for line in broken for row in range(line[0].line, line[-1].line + 1)}
    kept = (text * (row in rows) for row, text in enumerate(source.lines, 1))
    for found in explain(Source(source.name, "\n".join(kept), source.path), _START) if rows else ():
        line = rows.get(found.line or 0)
        yield _advice(source, line, found) if line and found.key not in ONE_CAUSE else found


def _advice(source: Source, line: Tokens, parsers: Diagnostic) -> Diagnostic:
    span, types = token_span(source, line[0], line[-1]), {token.type for token in line}
    opener, second = keyword_for(line[0].text, *OPENERS), line[min(1, len(line) - 1)]
    if opener == "roll" and second.type == ":":
        return diagnostic("syntax.trace-which-die", span)
    if means(second.text, "wins"):
        return diagnostic("syntax.trace-result", span)
    if parsers.key.startswith("syntax.trace-") or not all(t.text.isprintable() for t in line):
        return parsers
    if opener in ("roll", "deal") and ":" not in types and len(line) > 2:
        head = token_span(source, line[0], line[-2]).text
        return diagnostic("syntax.typed-colon", span, head=head, value=line[-1].text)
    if line[0].type == "NAME" and not types & {*"()[]{}"}:
        return diagnostic("syntax.typed-line", span)
    return parsers
