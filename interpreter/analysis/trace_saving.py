"""Writes a trace, but never over a game that is open, nor over anybody's work."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Source
from ruleplay.sources import reading, writing
from ruleplay.sources.output_names import refusal
from ruleplay.traces import seal

if TYPE_CHECKING:
    from ruleplay.traces.replay import Replay

_VIEW = re.compile("(?m)^seen by ")


def save_trace(path: Path, text: str, by_bots: bool = True, own: bool = False) -> None:
    """`own` is for the file that the text was made from, and whose game it has."""
    from ruleplay.traces.locks import locked

    text = seal.sealed(text) if by_bots else text
    if writing.claim(path):
        return writing.write_atomically(path, text)
    with locked(path):
        if os.path.isfile(path):
            _check_nothing_is_lost(path, Source(str(path), text, path), own)
        writing.write_atomically(path, text)


def _check_nothing_is_lost(path: Path, new: Source, own: bool) -> None:
    from ruleplay.analysis.authorship import is_told_again, made_by_bots
    from ruleplay.traces.comments import keeps_comments
    from ruleplay.traces.read import read_trace

    try:
        old = reading.read(path, limits.TRACE_BYTES)
        if not old.text.strip() or new.text in (old.text, seal.sealed(old.text)):
            return
        # A player's view may be all that is left of a person's game, so only a view replaces it.
        if seal.is_intact(old.text) and (_VIEW.search(new.text) or not _VIEW.search(old.text)):
            return
        read_trace(old)
    except RuleplayError:
        raise refusal("unwritable-file.content", path, ".trace") from None
    if keeps_comments(old, new) and (own or is_told_again(old, new)):
        return
    if own:
        raise error("unwritable-file.own-trace", None, file=path)
    if _VIEW.search(old.text) or not made_by_bots(old):
        raise refusal("unwritable-file.kept", path, ".trace")


def save_replay(target: Path, text: str, source: Path, found: "Replay", seat: int | None) -> None:
    """A trace may replace its own file only if nothing of it is lost."""
    from ruleplay.analysis.authorship import made_by_bots

    own = os.path.exists(target) and target.samefile(source)
    if own and found.stop and not found.recorded:
        raise RuleplayError(*(slip.diagnostic for slip in found.slips or [found.stop]))
    if own and (found.divergence or seat is not None):
        raise error("unwritable-file.own-trace", None, file=target)
    old = reading.read(source, limits.TRACE_BYTES)
    # Every view is sealed, or the seal would tell something that the player did not see.
    by_bots = seat is not None or (
        made_by_bots(old) if found.recorded else seal.is_intact(old.text)
    )
    save_trace(target, text, by_bots, own)
