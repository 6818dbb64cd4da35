"""Says in plain words why one line cannot be read, and what to write instead."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import chain

from ruleplay.diagnostics.record import Diagnostic, diagnostic
from ruleplay.diagnostics.spans import Source, Span
from ruleplay.diagnostics.words import Phrase, Text
from ruleplay.syntax import lalr
from ruleplay.syntax.lexer import CLOSER, GOES_ON, STRAY, Token, lay_out, token_span, tokens_of
from ruleplay.syntax.recovery import repair
from ruleplay.syntax.recovery.examples import PLACES, TRACE_FORMS
from ruleplay.syntax.recovery.idioms import reworded, statement_start
from ruleplay.syntax.recovery.repair import BrokenLine, Mend
from ruleplay.syntax.tables import keywords

_CURLY = frozenset("\u201c\u201d\u201e\u201f\u00ab\u00bb\uff02")
_SINGLE = frozenset("'`\u2018\u2019\u201a\u00b4")
_VERBS = frozenset({"chooses", "has", "plays", "misses", "wins"})
_LONGEST_MENDED = 300
"""In tokens. Each attempt reads the whole line again."""
_WIDEST_SHOWN = 110


def explain_line(source: Source, line: BrokenLine, start: str) -> tuple[Diagnostic, bool]:
    """The mistake, and whether it is so plain that the lines below can still be trusted."""
    reader = _Explainer(source, line, start)
    if found := reader.quotes() or reader.odd_character():
        return found, False
    if len(line.tokens) <= _LONGEST_MENDED and (
        found := reworded(source, line) or reader.plain_slip()
    ):
        return found, line.tokens[0].line == line.tokens[-1].line
    guesses: list[Callable[[], Diagnostic | None]] = [reader.brackets, reader.runs_on]
    if len(line.tokens) <= _LONGEST_MENDED:
        guesses += [reader.unquoted, reader.elsewhere, reader.colon, reader.one_token]
    found = next(filter(None, (guess() for guess in guesses)), None) or reader.by_forms()
    if found.span and found.span.line != line.tokens[0].line:
        found = found.also(token_span(source, line.tokens[0]), Phrase("syntax/line-begins"))
    return found, found.code == "syntax" and found == reader.sure


@cache
def _states_in(opening: str) -> lalr.States:
    """What the parser knows at the start of a line in one of the `PLACES`."""
    types = [token.type for token in lay_out(Source("", f"{opening}@"), "rule_file")]
    return lalr.advance(lalr.first_states("rule_file"), types[: types.index(STRAY)])[1]


def _reads(states: lalr.States, tokens: list[Token]) -> bool:
    return BrokenLine(states, tokens, ("_NL",)).stuck > len(tokens)


def _forms_like(tokens: list[Token], forms: list[str]) -> list[str]:
    """Those that begin with the same keyword, or else have the same verb."""
    first, verbs = tokens[0].text.lower(), {token.type for token in tokens} & _VERBS
    alike = [form for form in forms if tokens_of(form)[0].type == first and first in keywords()]
    return alike or [form for form in forms if verbs.intersection(form.split())]


class _Explainer:
    def __init__(self, source: Source, line: BrokenLine, start: str) -> None:
        self.source, self.line, self.start, self.tokens = source, line, start, line.tokens
        self.stuck = line.stuck
        self.token = self.tokens[min(self.stuck, len(self.tokens) - 1)]
        """The one at which reading stopped, or else the last."""
        self.row = [token for token in self.tokens if token.line == self.token.line]
        self.sure: Diagnostic | None = None

    def _at(self, key: str, token: Token, last: Token | None = None, **facts: object) -> Diagnostic:
        return diagnostic(key, token_span(self.source, token, last), "", **facts)

    def _row_text(self) -> str:
        return self.source.lines[self.token.line - 1][self.row[0].column - 1 :].rstrip()

    def quotes(self) -> Diagnostic | None:
        strays = [token for token in self.row if token.type == STRAY]
        text = self._row_text()
        if text.startswith("{\\rtf"):
            return self._at("syntax.rich-text", self.row[0], self.row[-1])
        if text.startswith(("//", "/*", "--")):
            return self._at("syntax.comment", self.row[0], self.row[1])
        if text.startswith('"""'):
            return self._at("syntax.triple-quotes", self.row[0], self.row[1])
        lone = self.row[-1] if self.row[-1].text == '"' else None
        rest = self.source.lines[lone.line - 1][lone.column :] if lone else ""
        if lone and not _CURLY.isdisjoint(rest):
            strays += [
                t._replace(column=t.column + lone.column) for t in tokens_of(rest, lone.line)
            ]
        if curly := [token for token in strays if token.text in _CURLY]:
            straight = "".join('"' if character in _CURLY else character for character in text)
            return self._at("syntax.curly-quotes", curly[0], mended=_offer(straight))
        if lone:
            opening = rest.strip(" \t:")
            return self._at("syntax.open-quote" if opening else "syntax.close-quote", lone)
        if len(self.row) > 2 and self.row[0].type == self.row[-1].type == "STRING":
            inner = self.row[1:-1]
            if text.count('"') > 2 and inner[0].column == self.row[0].after("").column:
                return self._at("syntax.inner-quotes", inner[0], inner[-1])
        single = [token for token in strays if token.text in _SINGLE]
        if len(single) > 1:
            return self._at("syntax.single-quotes", single[0], single[-1])
        return None

    def odd_character(self) -> Diagnostic | None:
        if self.token.type == STRAY and unicodedata.category(self.token.text)[0] in "CZM":
            code = f"U+{ord(self.token.text):04X}"
            name = unicodedata.name(self.token.text, "").lower() or Phrase(
                "syntax/control-character"
            )
            return self._at("syntax.invisible", self.token, name=name, code=code)
        return None

    def plain_slip(self) -> Diagnostic | None:
        """Slips whose mending leaves little doubt."""
        rows = [token for token in self.tokens if token.line <= self.token.line]
        lines = [self.line]
        if len(rows) < len(self.tokens):
            lines.append(self.line._replace(tokens=rows, ending=("_NL", "_INDENT")))
        if mend := repair.doubled(self.line):
            return self._mended(mend)
        for line in lines:
            if mends := repair.known_slips(line):
                return self._mended(*mends)
        for find in (repair.reserved_name, repair.misspelt_keyword, repair.broken_name):
            if mend := find(self.line):
                return self._mended(mend)
        types = [token.type for token in self.tokens[max(self.stuck - 1, 0) : self.stuck + 2]]
        if types == ["INT", ".", "INT"]:
            return self._at(
                "syntax.fraction", self.tokens[self.stuck - 1], self.tokens[self.stuck + 1]
            )
        if types[1:] in (["*", "="], ["/", "="]) and self.stuck:
            place = token_span(self.source, self.tokens[0], self.tokens[self.stuck - 1]).text
            return self._mended(
                Mend("syntax.in-place", self.stuck, self.stuck + 2, f"= {place} {types[1]}")
            )
        if types[1:] == ["/", "/"] or types[:2] == ["/", "/"]:
            return self._at("syntax.comment", self.token)
        return None

    def brackets(self) -> Diagnostic | None:
        opened: list[Token] = []
        for token in self.tokens:
            if token.type in CLOSER:
                opened.append(token)
            elif token.type in CLOSER.values():
                if not opened:
                    return self._at("bracket.surplus", token, closer=token.text)
                opener = opened.pop()
                if CLOSER[opener.text] != token.text:
                    found = self._at("bracket.open", opener, closer=CLOSER[opener.text])
                    return found.also(
                        token_span(self.source, token), Phrase("syntax/does-not-close")
                    )
        if opened and opened[0].line <= self.token.line:
            opener = [token for token in opened if token.line <= self.token.line][-1]
            return self._at("bracket.open", opener, closer=CLOSER[opener.text])
        return None

    def runs_on(self) -> Diagnostic | None:
        """A comma, `and` or `or` that drew the next line in."""
        for stop in range(
            min(self.stuck, len(self.tokens)), max(self.stuck - _LONGEST_MENDED, 0), -1
        ):
            last = self.tokens[stop - 1]
            ends_row = stop == len(self.tokens) or self.tokens[stop].line > last.line
            if (
                ends_row
                and last.type in GOES_ON
                and _reads(self.line.states, self.tokens[: stop - 1])
            ):
                return self._at("syntax.runs-on", last, wrong=last.text)
        return None

    def unquoted(self) -> Diagnostic | None:
        """A title or a sentence without its quotes."""
        stop = len(self.tokens) - (self.tokens[-1].type == ":")
        if not 0 < self.stuck < stop or any(token.type == "STRING" for token in self.tokens):
            return None
        text = token_span(self.source, self.tokens[1], self.tokens[stop - 1]).text
        title = Mend("syntax.unquoted", 1, stop, f'"{text}"')
        if self.tokens[0].type in ("game", "example", "extends") and self.line.mended(title).fits():
            return self._mended(title)
        colon = next((n for n, token in enumerate(self.tokens) if token.type == ":"), 0)
        if colon > 2 and self.tokens[0].type == "NAME":
            text = token_span(self.source, self.tokens[0], self.tokens[colon - 2]).text
            if self.line.mended(
                name := Mend("syntax.unquoted-name", 0, colon - 1, f'"{text}"')
            ).fits():
                return self._mended(name)
        text = self._row_text()
        if re.fullmatch(r"[^\W\d_][^:=]* [^:=]*[.?!]", text) and not text[0].islower():
            return self._at(
                "syntax.unquoted", self.row[0], self.row[-1], mended=_offer(f'"{text}"')
            )
        return None

    def elsewhere(self) -> Diagnostic | None:
        """A good line in the wrong place."""
        first, states = self.tokens[0], self.line.states
        if self.start != "rule_file" or _reads(states, self.tokens):
            return None
        if first.type == "SENTENCE":
            return self._at("syntax.belongs-under", first)
        fitting = [
            key for key, (head, _) in PLACES.items() if _reads(_states_in(head), self.tokens)
        ]
        typical = [key for key in fitting if _forms_like(self.tokens, PLACES[key][1])]
        if "_INDENT" in self.line.ending and (found := self.colon()):
            return found
        if first.column > 1 and not typical and len(mends := repair.missing(self.line, [0])) == 1:
            return self._mended(mends[0])
        if self.token.type not in ("if", "otherwise"):
            fitting = [key for key in fitting if key != "syntax.belongs-in-definition"]
        return self._at((typical or fitting)[0], first, self.tokens[-1]) if fitting else None

    def colon(self) -> Diagnostic | None:
        mend = repair.missing_colon(self.line)
        self.sure = mend and self._mended(mend)
        return self.sure

    def one_token(self) -> Diagnostic | None:
        """One word or sign too few or too many."""
        if self.token.type == STRAY:
            return self._at("syntax.character", self.token, wrong=self.token.text)
        if self.tokens[0].type == "NAME" and self.tokens[0].text.lower() in keywords():
            return None  # its capitals are one slip already
        mends = repair.missing(self.line, self.line.nearby()[:2])
        place = mends[0].first if mends else 0
        pair = self.tokens[place - 1 : place + 1] if place else []
        if len(pair) == 2 and all(token.text.isidentifier() for token in pair):
            joined = Mend("syntax.two-words", place - 1, place + 1, "_".join(t.text for t in pair))
            only_words = all(mend.text.isalpha() for mend in mends) and len(mends) < 3
            if not only_words and self.line.mended(joined).fits():
                return self._at(joined.key, pair[0], pair[1], joined=joined.text)
        if len(mends) == 1:
            return self._mended(mends[0])
        if mends:
            signs = sorted((mend.text for mend in mends), key=lambda sign: sign not in ",is+=")
            words = [f'"{sign}"' for sign in signs[:4]]
            return diagnostic("syntax.missing-one-of", self._place(mends[0]), words=words)
        if name := repair.spaced_name(self.line):
            first, last = self.tokens[name.first], self.tokens[name.stop - 1]
            return self._at(name.key, first, last, joined=name.text)
        mend = repair.surplus(self.line)
        return mend and self._mended(mend)

    def by_forms(self) -> Diagnostic:
        """No small change helps, so this shows what such lines look like."""
        groups = [forms for _, forms in PLACES.values()]
        if self.start == "trace_file":
            groups = [PLACES["syntax.belongs-in-example"][1][1:] + TRACE_FORMS]
        first = statement_start(self.line)
        states = lalr.advance(self.line.states, [token.type for token in self.tokens[:first]])[1]
        fitting = ([form for form in forms if _reads(states, tokens_of(form))] for forms in groups)
        here = list(dict.fromkeys(chain(*sorted(fitting, key=len, reverse=True))))
        alike = _forms_like(self.tokens[first:], here)
        shown = [f"`{form}`" for form in (alike or here)[:3]]
        key = "syntax/such-a-line" if alike else "syntax/lines-here"
        hint = Phrase(key, forms=shown) if here else ""
        complete = self.line._replace(tokens=self.tokens[: self.stuck]).fits()
        if first + 1 < self.stuck < len(self.tokens) and complete:
            return self._at("syntax.trailing", self.token, self.row[-1])
        if self.stuck >= len(self.tokens):
            return self._at("syntax.unfinished", self.token.after(""), hint=hint)
        return self._at(
            "syntax.unexpected", self.token, found=self.token.text[:40].strip('"'), hint=hint
        )

    def _place(self, mend: Mend) -> Span:
        if mend.first < mend.stop:
            return token_span(self.source, self.tokens[mend.first], self.tokens[mend.stop - 1])
        token = (
            self.tokens[mend.first - 1].after("")
            if mend.first
            else self.tokens[0]._replace(text="")
        )
        return token_span(self.source, token)

    def _mended(self, mend: Mend, *more: Mend) -> Diagnostic:
        place = self._place(mend)
        text = self.source.lines[place.line - 1]
        text = text[: [t for t in self.tokens if t.line == place.line][-1].after("").column - 1]
        changes, grown = [], 0
        for change in (mend, *more):
            own = change._replace(first=change.first - grown, stop=change.stop - grown)
            changes.append((self._place(own) if own.first >= mend.first else place, change.text))
            grown += len(tokens_of(change.text)) - (change.stop - change.first)
        for span, new in reversed(changes):
            if span.line == span.end_line == place.line:
                text = _joined(text[: span.column - 1], new, text[span.end_column - 1 :])
        wrong = place.text if mend.first < mend.stop else ""
        return diagnostic(mend.key, place, wrong=wrong, right=mend.text, mended=_offer(text))


def _joined(before: str, new: str, after: str) -> str:
    text = before.rstrip()
    for part in filter(None, (new, after.lstrip())):
        hugs = part[0] in ":,.)]}" or text.endswith(tuple("([{."))
        text += part if hugs else f" {part}"
    return text


def _offer(line: str) -> Text:
    line = line.strip()
    return Phrase("syntax/write-it", line=line) if len(line) <= _WIDEST_SHOWN else ""
