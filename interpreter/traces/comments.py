"""Keeps the comments of a trace, so that writing it anew loses nothing that a person typed."""

import re
from collections import Counter

from ruleplay.diagnostics.spans import Source
from ruleplay.runtime import history
from ruleplay.runtime.history import ITSELF, Moment
from ruleplay.runtime.transcript import Comments
from ruleplay.traces.follow import Follower
from ruleplay.traces.read import Script
from ruleplay.traces.seal import SEAL

_COMMENT = re.compile(r'(?:[^"#|]|"(?:[^"\\]|\\.)*+")*+(#.*)')
_LAST_WORD = re.compile(
    r"# (The game is unfinished (in turn \d+|after \d+ turns?)\."
    r"|Here the rules break down\."
    rf"|{SEAL.pattern.removeprefix('# ')}"
    r"|The trace could not be followed from its line \d+ on\."
    r"|.+ (wins?|is drawn|is lost) after \d+ turns?\.( Scores: .*)?)"
)
"""The closing comment and the seal, which are written afresh. These are the words of stored
traces, so a change in the catalogue adds to them."""
_BREAK = re.compile(r"# (Round \d+ ends|The round ends|The game is set up again)\.")
"""The same for the headings between rounds."""


def _comment_in(line: str) -> str:
    found = _COMMENT.match(line)
    return found[1].rstrip() if found and not _BREAK.fullmatch(found[1].rstrip()) else ""


def _is_a_persons(comment: str) -> bool:
    return bool(comment) and not _LAST_WORD.fullmatch(" ".join(comment.split()))


def keeps_comments(old: Source, new: Source) -> bool:
    """Whether all that a person noted in one trace is in the other."""
    first, second = (filter(_is_a_persons, map(_comment_in, one.lines)) for one in (old, new))
    return Counter(first) <= Counter(second)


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
        comment = _comment_in(text)
        if number in told:
            if above or comment:
                comments.add(*told[number], above, comment)
            above = []
        elif comment and number <= header_end:
            comments.top.append(comment)
        elif comment:
            above.append(comment)
    comments.bottom = [*filter(_is_a_persons, above)]
    return comments
