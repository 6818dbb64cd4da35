import random
import re
import unicodedata
from pathlib import Path

import pytest

from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.spans import Source
from ruleplay.editor import formatter
from ruleplay.editor.formatter import format_rules
from ruleplay.syntax.parser import parse_rules
from tests.helpers import EVERY_FILE, shipped_id

# Written apart from the formatter's own reading of a file, so that the two check each other.
PIECE = re.compile(r'"(?:[^"\\\n]|\\.)*"|#.*|->|[-+<>]=|\w+|\S')


MARKET = Path(__file__).with_name("market.rules")
OPERATORS = ("+", "-", "*", "/", "=", "+=", "-=", "<", "<=", ">", ">=")


def formatted(text):
    return format_rules(Source("test.rules", text))


def tree(text):
    return repr(parse_rules(Source("test.rules", text)))


def comments(text):
    pieces = PIECE.findall(Source("test.rules", text).text)
    return [piece.rstrip() for piece in pieces if piece.startswith("#")]


def scrambled(text, rng, remarks):
    """The same tokens with other indentation, spaces, line breaks and line ends."""
    unit = rng.choice(" \t")
    rows, margins, pieces, brackets = [], {0: ""}, [], 0
    kept_breaks = set()

    def line_break():
        if not remarks:
            return rng.choice(["\n", "  \n", "\n\n"])
        comment = f'#{rng.choice(["", " "])}note {rng.randrange(1000)}: ("; é, '
        return rng.choice(["\n"] * 4 + ["\n \n\n", f"{comment}\n", f"\n{unit * 3}{comment}\n"])

    for row in text.splitlines():
        if not pieces:
            indent = len(row) - len(row.lstrip())
        if not pieces and (not row.strip() or row.lstrip().startswith("#")):
            kept = margins.get(indent) or margins[max(margins)] + unit
            rows.append((kept if indent else "") + row.strip() + " \n")
            continue
        pieces += PIECE.findall(row)
        code = [piece for piece in pieces if piece[0] != "#"]
        open_brackets = sum((p in "([{") - (p in ")]}") for p in code)
        if code[-1] in OPERATORS and not open_brackets:
            kept_breaks.add(len(pieces))
        if code[-1] in (",", "and", "or", *OPERATORS) or open_brackets:
            continue
        margins = {outer: margin for outer, margin in margins.items() if outer <= indent}
        line = margins.setdefault(indent, margins[max(margins)] + unit * rng.randint(1, 5))
        for count, (piece, following) in enumerate(
            zip(pieces, [*pieces[1:], None], strict=True), 1
        ):
            line += piece
            brackets += (piece in "([{") - (piece in ")]}")
            if following is None:
                break
            may_break = (brackets or piece in (",", "and", "or")) and following[0] != "#"
            if count in kept_breaks:
                line += "\n" + margins[indent] + unit * rng.randint(1, 5)
            elif piece[0] == "#" or (may_break and rng.random() < 0.2):
                line += ("\n" if piece[0] == "#" else line_break()) + unit * rng.randrange(9)
            else:
                apart = PIECE.findall(piece + following) == [piece, following]
                line += rng.choice([" ", "   ", "\t", "" if apart else " "])
        rows.append(line + (line_break() if remarks and pieces[-1][0] != "#" else " \n"))
        pieces, kept_breaks = [], set()
    result = "".join(rows).replace("\n", rng.choice(["\n", "\r\n"]))
    result = unicodedata.normalize(rng.choice(["NFC", "NFD"]), result)
    return rng.choice(["", "\ufeff", "\n\n"]) + result.rstrip() + rng.choice(["", "\n\n"])


@pytest.mark.parametrize("path", [*EVERY_FILE, MARKET], ids=shipped_id)
def test_a_shipped_file_keeps_its_tree_and_comments_however_it_is_laid_out(path):
    original = path.read_text(encoding="utf-8")
    expected, canonical = tree(original), formatted(original)
    assert (tree(canonical), comments(canonical)) == (expected, comments(original))
    assert formatted(canonical) == canonical
    assert formatted(scrambled(original, random.Random(path.name), remarks=False)) == canonical
    for seed in range(2):
        text = scrambled(original, random.Random(f"{path.name}{seed}"), remarks=True)
        once = formatted(text)
        assert (tree(once), comments(once)) == (expected, comments(text))
        assert formatted(once) == once


@pytest.mark.parametrize(
    "line",
    [
        "let x = -a - -1 * (b + 2) mod -(c)",
        "a.b[1].c, d = [1, 2][n], {}",
        "if not (a or b) and c in [1, 2]: move p to field(n + 1)",
        "let few: list of up to 2 -3 to 3 = []",
        "roll(die)",
        "x -= count({p.marks for each p in players where p is not active})",
    ],
)
def test_spaces_follow_what_a_token_is_for(line):
    loose = "  ".join(PIECE.findall(line))
    assert formatted(f"turn :\n\t{loose}") == f"turn:\n  {line}\n"


LONG = "a_name_of_twenty_six_chars"
CASES = {
    "names with hyphens": (
        "extends four - in - a - row , variant no - 1",
        "extends four-in-a-row, variant no-1",
    ),
    "brackets after keywords": (
        "each player has(n+1)pawns:Pawn\nchange board b:\n    draw 1 at(-1,2),( 3,4 )",
        "each player has (n + 1) pawns: Pawn\n\nchange board b:\n  draw 1 at (-1, 2), (3, 4)",
    ),
    "blank lines": (
        '\n\nplayers 2\n\n  "Two."\n# The turn.\nturn:\n\n  a\n\n\n\n  b\ndefine c = 1\n\n\n',
        'players 2\n  "Two."\n\n# The turn.\nturn:\n  a\n\n  b\n\ndefine c = 1',
    ),
    "comments": (
        "turn:#one\n#two\n    if a:\n        b   #three  \n        #four\n     #five\n#six\n    c\n"
        "    #seven\n#eight",
        "turn:  #one\n  #two\n  if a:\n    b  #three\n    #four\n  #five\n  #six\n  c\n"
        "  #seven\n\n#eight",
    ),
    "comments inside a line": (
        "kind K: a, # one\n# two\n b,\n c # three",
        "kind K: a,  # one\n    # two\n    b, c  # three",
    ),
    "a hash in a sentence": ('game  "No.  #1"   # it', 'game "No.  #1"  # it'),
    "only a comment": ("   # nothing yet", "# nothing yet"),
    "a short line is joined": ("kind K: a,\n  b,\n\n  c", "kind K: a, b, c"),
    "a long list fills its rows": (
        f"kind K: {', '.join([LONG] * 5)}",
        f"kind K: {LONG}, {LONG}, {LONG},\n    {LONG}, {LONG}",
    ),
    "a long condition breaks at its loosest joint": (
        f"define d = {LONG} and {LONG} or f({LONG}, {LONG})",
        f"define d = {LONG} and {LONG} or\n    f({LONG}, {LONG})",
    ),
    "a long call breaks before a clause": (
        f"define d = sum({LONG} + {LONG} for each x in {LONG})",
        f"define d = sum({LONG} + {LONG}\n    for each x in {LONG})",
    ),
    "a long definition keeps its parameters together": (
        f"define d({LONG}: Number, b: Pips) = count(x in {LONG} where x is {LONG})",
        f"define d({LONG}: Number, b: Pips) = count(x in {LONG}\n    where x is {LONG})",
    ),
    "parameters part where nothing else can": (
        f"define d({LONG}: Number, {LONG}2: Number) = {LONG} + 1",
        f"define d({LONG}: Number,\n    {LONG}2: Number) = {LONG} + 1",
    ),
    "a long block leaves the colon's line": (
        f"setup s: {LONG}({LONG}, {LONG}, 12345678)  # why\nplayers 2",
        f"setup s:\n  {LONG}({LONG}, {LONG}, 12345678)  # why\n\nplayers 2",
    ),
    "placements part at semicolons": (
        f"board b:\n  1: {LONG}; 2: {LONG}; 3: {LONG}; 4: {LONG}",
        f"board b:\n  1: {LONG}; 2: {LONG}; 3: {LONG}\n  4: {LONG}",
    ),
    "a line that its author broke at an operator breaks at the loosest": (
        f"define d = {LONG} *\n {LONG} + f({LONG}, -{LONG})",
        f"define d = {LONG} * {LONG} +\n    f({LONG}, -{LONG})",
    ),
    "a short one is joined": ("turn:\n if a >=\n  b: c +=\n   1", "turn:\n  if a >= b: c += 1"),
    "after an operator a comment keeps the next row further in": (
        "turn:\n if a:\n  c = a + # why\n   b",
        "turn:\n  if a:\n    c = a +  # why\n        b",
    ),
    "phrases keep their words apart": (
        "the table has s:pile  of C,face   down,refilled\tfrom d\nremove ability  a  of  b",
        "the table has s: pile of C, face down, refilled from d\nremove ability a of b",
    ),
    "a count in brackets is no call": (
        "turn: draw(n+1)from a to b",
        "turn: draw (n + 1) from a to b",
    ),
    "a card table stands in columns": (
        'kind C with n, s, text:\n a:-1,{x,y},"A, b" # one\n\n # two\n 赤赤:100,\n  {},""',
        'kind C with n, s, text:\n  a:     -1, {x, y}, "A, b"  # one\n\n  # two\n'
        '  赤赤: 100, {},     ""',
    ),
    "each table has its own columns, and a long row stays whole": (
        f'kind C with n, text:\n a: 1, "{LONG * 4}"\nkind D with n:\n long: 10',
        f'kind C with n, text:\n  a: 1, "{LONG * 4}"\n\nkind D with n:\n  long: 10',
    ),
    "a row with a comment inside stays out of the columns": (
        "kind C with n, m:\n long: 1, # why\n 2\n b: 3, 4",
        "kind C with n, m:\n  long: 1,  # why\n      2\n  b: 3, 4",
    ),
    "what cannot break stays long": (f"define d = {' + '.join([LONG] * 4)}",) * 2,
    "text does not become a sentence": (f'setup s: "{LONG * 4}"',) * 2,
    "wide letters count twice": (
        f"kind K: {'赤' * 30}, {'青' * 30}",
        f"kind K: {'赤' * 30},\n    {'青' * 30}",
    ),
    "an example keeps its steps": (
        'example "e":\n roll die:1\n      Ann.pawn:0->1 via 2,3\n expect Ann wins',
        'example "e":\n  roll die: 1\n    Ann.pawn: 0 -> 1 via 2, 3\n  expect Ann wins',
    ),
}


@pytest.mark.parametrize(("before", "after"), CASES.values(), ids=CASES)
def test_layout(before, after):
    assert formatted(before) == after + "\n"
    assert formatted(after) == after + "\n"


def test_a_row_may_have_exactly_a_hundred_columns():
    row = "kind K: a, " + "b" * 89
    assert formatted(row) == row + "\n"
    assert formatted(row + "b") == "kind K: a,\n    " + "b" * 90 + "\n"


def test_an_empty_file_stays_empty():
    assert formatted(" \n\n") == ""


@pytest.mark.parametrize(
    "fault", [lambda row: row.replace("    b", "  b"), lambda row: row.partition("#")[0]]
)
def test_a_layout_that_loses_meaning_or_a_comment_is_refused(monkeypatch, fault):
    wrap = formatter.wrap
    monkeypatch.setattr(formatter, "wrap", lambda *given: map(fault, wrap(*given)))
    with pytest.raises(RuleplayError, match="unformattable"):
        formatted("turn:\n  if x:\n    a  # why\n    b\n")
