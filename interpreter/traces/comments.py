"""Keeps the comments of a trace, so that writing it anew loses nothing that a person typed."""

import re
from collections import Counter
from functools import cache

from ruleplay.diagnostics.languages import LOCALES, speaking
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import catalogue
from ruleplay.runtime import history
from ruleplay.runtime.effects import effects_of
from ruleplay.runtime.history import Moment
from ruleplay.runtime.notation import ITSELF
from ruleplay.runtime.transcript import Comments
from ruleplay.traces.follow import Follower
from ruleplay.traces.read import Script
from ruleplay.traces.seal import SEAL

_COMMENT = re.compile(r'(?:[^"#|]|"(?:[^"\\]|\\.)*+")*+(#.*)')
_LAST_WORD = re.compile(
    r"# (The game is unfinished (in turn \d+|after \d+ turns?)\."
    r"|Here the rules break down\."
    r"|The trace could not be followed from its line \d+ on\."
    r"|.+ (wins?|is drawn|is lost) after \d+ turns?\.( Scores: .*)?)"
)
"""The closing comment, which is written afresh. These are the words of stored
traces, so a change in the catalogue adds to them."""
_BREAK = re.compile(r"# (Round \d+ ends|The round ends|The game is set up again)\.")
"""The same for the headings between rounds."""
_LAST_WORD_KEYS = (
    *("outcome/before", "outcome/in-turn", "outcome/open", "outcome/win", "outcome/shared-win"),
    *("outcome/team-win", "outcome/team-of-one", "outcome/draw", "outcome/loss"),
    *("trace/breakdown", "trace/stopped-at"),
)
_BREAK_KEYS = ("trace/round_end", "trace/numbered-round-end", "trace/restart")


@cache
def _worded_as(keys: tuple[str, ...], then: str = "") -> re.Pattern[str]:
    """Comments with one of these wordings, in any language."""
    wordings = set()
    for code in LOCALES:
        with speaking(code):
            known = catalogue()
        wordings |= {known.gettext(known.ngettext(key, key, n)) for key in keys for n in (1, 2)}
    patterns = (re.sub(r"\\\{.*?\\\}", ".{1,200}?", re.escape(one)) for one in wordings)
    return re.compile(f"# ({'|'.join(patterns)}){then}")


def _persons_comments(source: Source) -> dict[int, str]:
    """By line. Only a trace that ruleplay has written has a closing comment, and only one."""
    found = (_COMMENT.match(line) for line in source.lines)
    comments = {number: one[1].rstrip() for number, one in enumerate(found, 1) if one}
    if not any(line.startswith("trace ") for line in source.lines):
        return comments
    breaks, closings = _worded_as(_BREAK_KEYS), _worded_as(_LAST_WORD_KEYS, "( \\w+: .*)?")
    own = {
        n for n, text in comments.items() if any(p.fullmatch(text) for p in (_BREAK, breaks, SEAL))
    }
    for number in sorted(comments.keys() - own, reverse=True):
        text = " ".join(source.lines[number - 1].split())
        if _LAST_WORD.fullmatch(text) or closings.fullmatch(text):
            own.add(number)
            break
    return {number: text for number, text in comments.items() if number not in own}


def keeps_comments(old: Source, new: Source) -> bool:
    """Whether all that a person noted in one trace is in the other."""
    return Counter(_persons_comments(old).values()) <= Counter(_persons_comments(new).values())


def comments_of(script: Script, follower: Follower) -> Comments:
    """Each goes with the input, turn or effect that it stands beside or above."""
    game, source = follower.play.game.compiled, script.source
    told: dict[int, tuple[Moment, int]] = {}
    for moment in history.moments(follower.play.last):
        for number in range(ITSELF, len([*effects_of(game, moment)])):
            if line := follower.line_of(moment, number):
                told.setdefault(line.span.line, (moment, number))
    comments, above = Comments(), list[str]()
    header_end = max((line.span.line for line in script.header), default=0)
    typed = _persons_comments(source)
    for number in range(1, len(source.lines) + 1):
        comment = typed.get(number, "")
        if number in told:
            if above or comment:
                comments.add(*told[number], above, comment)
            above = []
        elif comment and number <= header_end:
            comments.top.append(comment)
        elif comment:
            above.append(comment)
    comments.bottom = above
    return comments
