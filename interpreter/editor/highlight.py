"""Syntax colours for rule files and traces: Pygments lexers, and the same rules for TextMate.

The keywords are read from the grammar. Most of them may also be names, which only the parser can
tell for sure; here their neighbours decide. Each pattern must suit both Python and Oniguruma.
"""

import re
from collections.abc import Callable, Iterable
from typing import ClassVar

from pygments.lexer import RegexLexer, bygroups
from pygments.token import Token

from ruleplay.model.aims import Company, Goal
from ruleplay.model.attributes import Sight
from ruleplay.model.measures import DURATIONS
from ruleplay.syntax.lexer import VERBS
from ruleplay.syntax.tables import grammar

_GRAMMAR = re.sub(r"(?m)^//.*", "", grammar())


def _quoted_words(pattern: str) -> list[str]:
    return sorted(set(re.findall(r'"([a-z_]+)"', " ".join(re.findall(pattern, _GRAMMAR)))))


def _any_of(words: Iterable[str]) -> str:
    """A space stands for any gap, except in a look-behind, which must have one width."""
    pattern = rf"\b(?:{'|'.join(words)})(?!{_LETTER})"
    return re.sub(r" (?!\))", lambda _: r"[ \t]+", pattern)


KEYWORDS = _quoted_words(r'"[a-z_]+"')
RESERVED = _quoted_words(r"(?m)^!reserved:.*(?:\n +\|.*)*")
_CONSTANTS = _quoted_words(r"(?m)^!constant:.*")
_NAMING = _quoted_words(r'[:|] (?!"add"|"for")"[a-z_]+" (?:names?|slug)\b')
"""Keywords that begin a line and are followed by a name."""

_PHRASES = (
    *("add phase", "change board", "use board", "go to phase", "change kind"),
    *("end (?:round|turn|phase|procedure)", "ends in a draw", "drops out(?: for the round)?"),
    *("the round has", "each team has", "teams are secret", "secretly rolls", "pile of(?: up to)?"),
    *(r"remove (?:ability|team|ending)(?= \w+(?: of \w+)?$)", "of each"),
    *(r"(?<=[0-9] )deep", r"(?<=: )seats(?= [0-9])", r"(?<=[\w)\]] )finishes(?=\s*(?:#|$))"),
    rf"(?<=[\w)\]>] )under(?= (?!(?:{'|'.join(RESERVED)})\b)\w)",
    *(
        rf"(?<=, ){words}"
        for words in (*Sight, "size hidden", "shown sorted", "anew each round", "refilled from")
    ),
    *(r"(?<=, )for the rules only", r"(?:call|tell)(?= \w+(?: if [^:]+)?: \")"),
    *(r'sheet(?= ")', r"(?<=chooses )any(?= \w+ from )"),
    *("but its top", r"(?<=, )then(?= [-\w(])"),
    rf"players play(?:,? (?:{'|'.join([*Goal, *Company])}))+",
    *("in order", "in rows", "ends in a", "misses a turn", "later in", "first if", "then until"),
    *("play changes direction", r"language(?= \w\w\s*(?:#|$))"),
    *(r"pace(?=: [0-9]+ (?:second|minute))", rf"(?<=[0-9] )(?:{'|'.join(DURATIONS)})"),
    *(r"prefer (?:most|least)(?= (?!is\b|in\b|not\b)[\w(])", r"remove strategy(?= \w+$)"),
    *("in a row", "or mirrored", r"remove shape(?= \w+$)"),
    *("deal from", "for each", "each field", "has secret", "up to", "remove (?:link|fields)"),
    *(r"field(?= \d)", r"(?:variant|index|bots)(?= \w)", "expect game", r"move(?= \w+\.)"),
)
"""Keywords that their neighbours would otherwise pass off as names."""
_ONLY_IN_PLACE = {
    *VERBS,
    *("language", "measure", "pace"),
    *("call", "tell"),
    *("mirrored", "row", "shape"),
    *("ability", "are", "deep", "drops", "ending", "finishes", "out", "pile", "rolls", "round"),
    *("seats", "sheet", "team", "teams", "under"),
}
"""Games like these words as names, so only the phrases and the beginnings of lines colour them."""
_BEFORE_A_NAME = (
    *(r"[,=+*/<>-] ", r"[,.(\[{-]", r"\bis ", r"\bnot ", r"\bin ", r"\bfrom ", r"\bto ", r"\bby "),
    *(r"\bif ", r"\band ", r"\bor ", r"\bwhere ", r"\bfor ", r"\broll ", r"\bchooses ", r"\bhas "),
    *(r"\bmust ", r"\badd ", r"\bremove ", r"\bmove ", r"\bgiven ", r"\bexpect "),
)

_LETTER = r"""[^\s!-/:-@\[-^`{-~]"""
_NAME = rf"(?![0-9]){_LETTER}+"
_TEXT = r'"(?:[^"\\\n]|\\.)*"?'
_AFTER_A_NAME = (
    rf"[.(\[]|-\w|[ \t]*(?:[\])}}=+*/<>]|-[ =]|{_any_of(['is', 'in', 'not in', 'from', 'if'])})"
)
_SOFT = "".join(f"(?<!{before})" for before in _BEFORE_A_NAME) + _any_of(
    word for word in KEYWORDS if word not in _ONLY_IN_PLACE
)
_SAID_OF_A_NAME = (
    "without",
    "wins?",
    "plays",
    "misses",
    "drops",
    "finishes",
    "secretly",
    "chooses",
)
_OPERAND = rf'[ \t]+(?!{_any_of([*_SAID_OF_A_NAME, *RESERVED])})(?:{_LETTER}|[{{"])'

_ROLES = {
    "space": (Token.Whitespace, None),
    "comment": (Token.Comment.Single, "comment.line.number-sign"),
    "quoted file": (Token.Comment.Preproc, "comment.block.documentation"),
    "sentence": (Token.String.Doc, "string.quoted.double.sentence"),
    "text": (Token.String.Double, "string.quoted.double"),
    "number": (Token.Number.Integer, "constant.numeric"),
    "constant": (Token.Keyword.Constant, "constant.language"),
    "keyword": (Token.Keyword, "keyword.control"),
    "declared": (Token.Name.Function, "entity.name.function"),
    "call": (Token.Name.Function, "support.function"),
    "kind": (Token.Name.Class, "entity.name.type"),
    "name": (Token.Name, "variable.other"),
    "operator": (Token.Operator, "keyword.operator"),
    "punctuation": (Token.Punctuation, "punctuation"),
}
"""Each role's Pygments token and TextMate scope."""

_PATTERNS: tuple[tuple[str, ...], ...] = (
    (r"(#.*)", "comment"),
    (r"^([ \t]*)(\|.*)", "space", "quoted file"),
    (rf"^([ \t]*)({_TEXT})(?=[ \t]*(?:#|$))", "space", "sentence"),
    (f"({_TEXT})", "text"),
    (r"([0-9]+)", "number"),
    (rf"(?<=\.)({_NAME})", "name"),
    (
        rf"(?:^|(?<=refuse))([ \t]*)(?!{_any_of(KEYWORDS)})({_NAME})([ \t]+)({_NAME})(?=:)",
        *("space", "name", "space", "declared"),
    ),
    (
        rf"(?:^|(?<=:))([ \t]*)({_any_of(VERBS)})(?={_OPERAND}|(?:[ \t]*\(.*\))? from\b)",
        *("space", "keyword"),
    ),
    (
        rf"(?:^|(?<=^replace ))([ \t]*)({_any_of(['round (?:setup|ending)'])})([ \t]+)({_NAME})",
        *("space", "keyword", "space", "declared"),
    ),
    (f"({_any_of(_PHRASES)})", "keyword"),
    (r"^(score)(?=[ \t]*=)", "keyword"),
    (rf"^([ \t]*)({_NAME})(?=:.*\bchooses\b)(?<!\botherwise)", "space", "declared"),
    (
        rf"(?:^|(?<=^replace ))([ \t]*)({_any_of(_NAMING)})([ \t]+)"
        rf"(?!{_any_of([*RESERVED, *_SAID_OF_A_NAME])})({_NAME}(?:-{_LETTER}+)*)",
        *("space", "keyword", "space", "declared"),
    ),
    (rf"(?<!-)({_any_of(_CONSTANTS)})", "constant"),
    (rf"(?<!-)({_any_of(RESERVED)})", "keyword"),
    (rf"(?<=: )({_any_of(KEYWORDS)})(?=,|[ \t]*$)", "name"),
    (rf"({_SOFT})(?!{_AFTER_A_NAME})", "keyword"),
    (rf"({_NAME})(?=\()", "call"),
    (rf"([A-Z][a-z]{_LETTER}*)", "kind"),
    (f"({_NAME})", "name"),
    (r"(->|[-+<>]=?|[=*/?])", "operator"),
    (r"([()\[\]{},;:.])", "punctuation"),
)
"""A pattern, and a role for each of its groups. The first that matches wins."""


_by_groups: Callable[..., object] = bygroups  # It has no annotations.


class RulesLexer(RegexLexer):
    """For .rules files."""

    name = "Ruleplay"
    aliases = ("ruleplay", "rules")
    filenames = ("*.rules",)
    tokens: ClassVar = {
        "root": [
            *((rule[0], _by_groups(*(_ROLES[role][0] for role in rule[1:]))) for rule in _PATTERNS),
            (r"\n|[^\S\n]+", Token.Whitespace),
            (r".", Token.Text),
        ]
    }


class TraceLexer(RulesLexer):
    """For .trace files, whose lines are those of examples."""

    name = "Ruleplay trace"
    aliases = ("ruleplay-trace", "trace")
    filenames = ("*.trace",)


def textmate_grammar() -> dict[str, object]:
    """The grammar of the VS Code extension."""
    return {
        "comment": "Written by `make editors` from the Lark grammar; do not edit.",
        "name": "Ruleplay",
        "scopeName": "source.ruleplay",
        "patterns": [
            {
                "match": pattern,
                "captures": {
                    str(group): {"name": f"{scope}.ruleplay"}
                    for group, role in enumerate(roles, 1)
                    if (scope := _ROLES[role][1])
                },
            }
            for pattern, *roles in _PATTERNS
        ],
    }
