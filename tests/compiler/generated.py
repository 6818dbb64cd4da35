"""Seeded input: junk, random sentences of the grammar, and games that are mostly sound."""

import random
import re

from ruleplay.syntax import lalr
from ruleplay.syntax.tables import tables

ODD = [
    '"',
    "'",
    "\\",
    "\t",
    "\n",
    "\n  ",
    "\r",
    "\0",
    "\x1b",
    "\u00a0",
    "\u201c",
    "é",
    "龍",
    "|",
    "#",
]
NAMES = ["x", "coins", "active", "pawn", "red", "Colour", "Field", "d", "hand", "move", "p", "jump"]
SAMPLES = {
    "NAME": NAMES,
    "INT": ["0", "1", "2", "3", "7", "63", "4001", "1000000000", "9" * 12],
    "STRING": ['"a"', '""', '"red"', '"\\u001b"'],
    "SENTENCE": ['"A sentence."'],
    "RANKING": ["most", "least"],
    "FILE_LINE": ['| game "G"', "| players 2", "| turn: active wins", "|"],
}


def junk(seed):
    """Tokens and odd characters in any order."""
    chance = random.Random(seed)
    pieces = [*sorted(tables().literals), *ODD * 3, *NAMES, *SAMPLES["INT"], *SAMPLES["STRING"]]
    gaps = [" ", " ", " ", "", "\n", "\n  "]
    return "".join(chance.choice(pieces) + chance.choice(gaps) for _ in range(chance.randrange(30)))


def sentence(seed, start, length=40):
    """A walk through the parser's tables. Unless it is cut short, it parses."""
    chance = random.Random(seed)
    states, text, depth = lalr.first_states(start), "", 0
    for count in range(6 * length):
        sorts = lalr.possible(states)
        if "$END" in sorts and count > length:
            break
        sorts = [sort for sort in sorts if sort != "$END"]
        if "NAME" in sorts and chance.random() < 0.9:
            sorts = [
                sort for sort in sorts if not sort.islower() or sort not in _soft_keywords()
            ] + [chance.choice(sorts) for _ in range(3)]
        closing = [sort for sort in ("_NL", "_DEDENT", ")", "]", "}", ":") if sort in sorts]
        urge = 0.9 if count > length else 0.6
        sort = chance.choice(closing if closing and chance.random() < urge else sorts)
        states = lalr.advance(states, [sort])[1]
        depth += (sort == "_INDENT") - (sort == "_DEDENT")
        if sort == "_NL":
            text += "\n"
        elif not sort.startswith("_"):
            margin = "  " * depth if text[-1:] in ("", "\n") else " "
            text += margin + chance.choice(SAMPLES.get(sort, [sort]))
    return text


def _soft_keywords():
    return lalr.possible(lalr.advance(lalr.first_states("rule_file"), ["kind"])[1])


PRELUDE = """\
game "Generated"
players 1 to 3
kind Colour: red, green, blue
kind Card: every Pips of Colour
kind Pips: 1 to 25
die d: 1 to 4
die e: -1, 0, 2, 2
die c: Colour
option size: 1 to 5 = 3
each player has coins: -3 to 40 = 2
each player has pawn: Field = 1
each player has hand: set of Colour
each player has secret cards: set of Card
each player has 2 men: Man
each man has spot: optional Field
each field has tint: optional Colour
each field has stones: 0 to 9
the table has pot: Number
the table has best: optional 0 to 70
the table has tiles: set of 0 to 70 = 60 to 66
the table has pile: list of up to 4 Pips = [1, 2]
the table has secret deck: set of Card = Card
the turn has flag: Truth
board road:
  ring 1 to 9
  track A1 to A3, goal
  link 3 to A1 by d
  1 to 3 in order: red, green, blue
  4, 7: jump(2)
"""
BODY = """\
score = player.coins
define f(p: Player, n: Number):
  <N0> if <T0>
  n + p.coins otherwise
procedure act(p: Player, x: 0 to 9):
  <S1>
event jump(n: Number):
  on <MOMENT>:
    <S0>
event watch:
  when <T0>: <SIMPLE>
rule only for take:
  <RULE> <T0>
setup first:
  <SIMPLE>
turn:
  phase one:
    roll d, e, c
    <S>
    <S>
  phase two:
    <S>
    take: active chooses amount from 1 to 3, or nothing
    <S>
  phase three:
    if d is 1 and e is 0: <P0> wins
"""
# A hole such as <N> is filled with one of its forms. One that ends in 0 takes only the forms
# before the "|", which have no holes of their own or only simple ones.
FORMS = {
    "N": "0; 1; 3; 2; 4; d; e; size; pot; <P0>.coins; active.pawn.stones; active.seat"
    " | best; 1000000000; 63; -2; (<N> + <N>); (<N> - <N>); (<N> * <N>);"
    " (<N> / <N>); (<N> mod <N>); -<N0>; abs(<N>);"
    " count(<ANYS>); sum(<NS>); min(<N>, <N>); max(<N>, <N>); min(<NS>); max(<NS>); first(<NS>);"
    " last(<NS>); pile[<N>]; [<N>, <N>][<N>]; <F>.number; <F>.stones; f(<P>, <N>); <D>.face;"
    " first(deck).pips; count(x in <NS> where x > <N>); <P>.coins",
    "T": "yes; no; flag; d > 2; pot > 3; active.coins is 3; c is red; active.pawn is goal"
    " | (<T> and <T>); (<T> or <T>); (not <T>); (<N> <OP> <N>); (<C> <OP> <C>); (<F> is <F>);"
    " (<N> in <NS>); (<C> not in <CS>); (<F> in <FS>); any(<ANYS>);"
    " (tiles is {<NS>}); (pile is [<N>]); (tiles is {}); (<N> in []); (<CS> in <CS>);"
    " all(<T> for each y in <ANYS>); (best is none); (<P> is <P>); (<D> is d); (<NS> in <NS>)",
    "P": "active; after(active) | before(<P>); first(<PS>); last(<PS>); <M>.owner",
    "C": "red; blue; c | <F>.tint; first(<CS>); after(<C>); max(<CS>); c.face; last(<CS>)",
    "D": "first(dice); last(dice - c) | first({d, e} - d)",
    "M": "active.men[1] | <P>.men[<N>]; first(Man)",
    "F": "goal; field 2; active.pawn | field(<N>); ahead(<F>, <N>); ahead(<F>, <N>, <D>);"
    " first(<FS>); <M>.spot; <P>.pawn; last(<FS>)",
    "NS": "tiles; pile; (1 to 3); {1, 64}; [2, 2]; Pips | (<N> to <N>); {<N>}; [<N>, <N>]; "
    " (tiles + <N0>); (tiles - <NS>); (<N> for each z in <ANYS>); (z in <NS> where <T>); {<NS>};"
    " copies(2, {1, 2}); [z for each z in <NS>]; first(subsets({1, 2}))",
    "CS": "Colour; active.hand; {red} | {<C>, <C>}; ({<CS>} - <C>); ({<CS>} + <CS>); [<C>];"
    " {q.hand for each q in <PS>}; copies(2, Colour)",
    "FS": "fields; jump | <F>.neighbours; between(<F>, <N>); {<F>}; ({<FS>} - <F>); <F>.touching",
    "PS": "players; opponents | leaders; (q in <PS> where <T>); {<P>}",
    "ANYS": "<NS0>; <CS0>; <PS0> | <NS>; <CS>; <FS>; <PS>; dice; deck; active.men; subsets(<CS>)",
    "OP": "is; is not; <; <=; >; >= |",
    "MOMENT": "landing; landing; landing; passing |",
    "RULE": "must; prefer |",
    "PIECE": "active.pawn | <P>.pawn; <M>.spot",
    "SIMPLE": "pot += 1; flag = yes; active.coins = 3 | pot = <N>; <P>.coins += <N>; best = <N>;"
    " best = none; flag = <T>; <F>.tint = <C>; add <N> to tiles; remove <N> from tiles;"
    " add <N> to pile; remove <N> from pile; add <CS> to <P>.hand; tiles = <NS>; pile = <NS>;"
    " pile[<N>] = <N>; pot, best = <N>, <N>; move <PIECE> to <F>; move <PIECE> for <N> steps;"
    " move <PIECE> by <D> for <N> steps, then until <T>; move <PIECE> until here is <F>;"
    " <P> plays next; <P> misses a turn; add <NS> to pile; remove <NS> from pile; <P>.hand = <CS>",
    "CHANCE": "roll d; roll dice | roll <D>; deal <N0> from deck to <P>.cards;"
    " deal from pile to pot;"
    " deal from tiles to best; deal from tiles to pile; reveal <P>.cards",
    "LEAVE": "end turn; end phase; game ends in a draw | {<PS>} win; go to phase two",
    "OPTIONS": "1 to 3; yes, no; d, e; Colour | <ANYS>; <N>, <N>; <NS> where <T>; <PS>, or nobody;"
    " <CS>, <NEW> from <NS>; <C>, <CS>; <NS>, or nobody",
    "S": "<SIMPLE>; <CHANCE0>; if <T>: <LEAVE>; later in three: <SIMPLE>"
    " | <SIMPLE>; <SIMPLE>; <CHANCE>;"
    " act(<P>, <N>); if <T>:\n  <S>\notherwise:\n  <S>; for each <NEW> in <ANYS> where <T>:\n  <S>;"
    " repeat <N> times:\n  <S>; while <T0>:\n  <S>; let <NEW> = <ANYS>; let <NEW> = <N>;"
    " later in two, first if <T>:\n  <S>; pick: <P> chooses <NEW> from <OPTIONS>;"
    " pick: <P> secretly chooses <NEW> from <ANYS>\notherwise:\n  <S>;"
    " plan:\n  pick: active chooses <NEW> from <OPTIONS>\n  <SIMPLE>\n"
    "  must <T>\notherwise:\n  <S>",
    "S1": "<SIMPLE>; p.coins += x; if <T>: end procedure; later in three: p.coins = x; <CHANCE> |",
}
_VALUES = ["N", "T", "P", "C", "D", "M", "F", "NS", "CS", "FS", "PS"]


def game(seed, slips=0.01):
    """A game that uses much of the language. A share `slips` of its values has the wrong type."""
    chance, made = random.Random(seed), iter(range(10**6))

    def fill(text, depth):
        def hole(found):
            name = found[1]
            if name == "NEW":
                return f"v{next(made)}"
            if name in _VALUES and chance.random() < slips:
                name = chance.choice(_VALUES)
            simple, _, others = FORMS[name.removesuffix("0")].partition(" |")
            plain = name.endswith("0") or (name in _VALUES and chance.random() < depth / 5)
            forms = re.split(
                "; ", simple if plain or depth > 6 or not others else f"{simple};{others}"
            )
            row = text[text.rfind("\n", 0, found.start()) + 1 :]
            margin = row[: len(row) - len(row.lstrip(" "))]
            return fill(chance.choice(forms), depth + 1).replace("\n", "\n" + margin)

        return re.sub(r"<([A-Z]+[01]?)>", hole, text)

    return PRELUDE + fill(BODY, 0)
