"""Boards and games for the tests of pictures and pages."""

import json
import textwrap

from ruleplay.render.book.page import page_of
from ruleplay.render.book.whole import book_of
from tests.helpers import game_from

HOSTILE = "</script><img src=x onerror=alert(1)>"
HOSTILE_SENTENCE = f"""Mind {HOSTILE} & <!-- ]]> </style></text></svg> {{{{ 7 * 7 }}}} "it"."""

BOARDS = {
    "one field": "fields only",
    "short track": "track 1 to 5",
    "long track": "track 1 to 300",
    "track in two lines": "track 20 to 40\ntrack 1 to 20",
    "small ring": "ring 1 to 3",
    "ring with spurs": (
        "fields yard\nring 1 to 28\ntrack a1 to a3\ntrack b1 to b3\n"
        "link 7 to a1 by red\nlink 21 to b1 by blue"
    ),
    "large ring": "ring 1 to 90",
    "side roads": (
        "track 1 to 50\ntrack s1 to s6, 9\ntrack t1 to t2, 31\ntrack u1 to u4\n"
        "link 6 to s1, 20 to t1, 40 to u1 by red\nlink 44 to 12 by blue"
    ),
    "loop at a field": "track 1 to 6\ntrack 3, x1 to x5\nlink x5 to 3\nlink 6 to 6",
    "link by link": (
        "fields hall, study, cellar, kitchen, garden, attic, conservatory, tower\n"
        "link hall to study, hall to kitchen, hall to cellar, study to attic both ways\n"
        "link kitchen to garden, garden to conservatory, conservatory to study both ways\n"
        "link attic to tower, cellar to kitchen\nlink tower to garden by red"
    ),
    "grid with walls": (
        "grid 5 by 4\nremove link b2 to c2, c2 to b2, b2 to b3, b3 to b2\nremove fields e4\n"
        "link a1 to d3\nfields bag"
    ),
    "triangles and a track": "triangles 3\ntrack 9, x1 to x4",
    "half drawn": "track 1 to 12\ndraw 1 to 4 at (0, 0), (3, 0)\ndraw 9 to 12 at (3, 3), (0, 3)",
    "loose fields": "fields p1 to p20",
}


def board_rules(lines, more=""):
    return (
        'game "Sample"\nplayers 2\nkind Colour: red, blue\n'
        f"board sample:\n{textwrap.indent(lines, '  ')}\n{more}\nturn: active wins\n"
    )


def board_game(lines, more=""):
    return game_from(board_rules(lines, more))


def hostile_rules():
    """Hostile text in every place where a rule file has text."""
    text = json.dumps(HOSTILE_SENTENCE)
    return textwrap.dedent(f"""\
        game {text}
          {text}
        players 2
        die die: 1 to 2
        option stride: 1 to 2 = 1
          {text}
        each player has pawn: Field = 1
          {text}
        board road:
          {text}
          track 1 to 4
          2: trap
        look trap: symbol = "<img src=x>"
        event trap:
          {text}
          on landing: move piece for stride steps
        turn:
          {text}
          roll die
          move active.pawn for die steps
          if active.pawn is 4: active wins
        example {text}:
          {text}
          players {json.dumps(HOSTILE)}, Ben
          roll die: 1
        """)


def hostile_trace(rules_file):
    return (
        f"game {json.dumps(str(rules_file))}\nplayers {json.dumps(HOSTILE)}, Ben\n"
        "roll die: 1\nroll die: 2\nroll die: 1\n"
    )


def book_page(stack, setup):
    return page_of(book_of(stack, setup))
