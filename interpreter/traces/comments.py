"""Keeps the comments of a trace, so that writing it anew loses nothing that a person typed."""

import re

from ruleplay.traces import history
from ruleplay.traces.follow import Follower
from ruleplay.traces.history import ITSELF, Moment
from ruleplay.traces.read import Script
from ruleplay.traces.write import BREAKDOWN, Comments

_COMMENT = re.compile(r'(?:[^"#|]|"(?:[^"\\]|\\.)*+")*+(#.*)')
_LAST_WORD = re.compile(
    r"# (The game is unfinished (in turn \d+|after \d+ turns?)\."
    rf"|{re.escape(BREAKDOWN)}"
    r"|The trace could not be followed from its line \d+ on\."
    r"|.+ (wins?|is drawn|is lost) after \d+ turns?\.( Scores: .*)?)"
)
"""The closing comment, which is written afresh."""


def comments_of(script: Script, follower: Follower) -> Comments:
    """Each goes with the input, turn or effect that it stands beside or above."""
    game, source = follower.play.game.compiled, script.source
    told: dict[int, tuple[Moment, int]] = {}
    for moment in history.moments(follower.play.last):
        for number in range(ITSELF, len([*history.effects(game, moment)])):
            if line := follower.line_of(moment, number):
                told.setdefault(line.span.line, (moment, number))
    comments, above = Comments(), list[str]()
    header_end = max((line.span.line for line in script.header), default=0)
    for number, text in enumerate(source.lines, 1):
        found = _COMMENT.match(text)
        comment = found[1].rstrip() if found else ""
        if number in told:
            if above or comment:
                comments.add(*told[number], above, comment)
            above = []
        elif comment and number <= header_end:
            comments.top.append(comment)
        elif comment:
            above.append(comment)
    comments.bottom = [one for one in above if not _LAST_WORD.fullmatch(" ".join(one.split()))]
    return comments
