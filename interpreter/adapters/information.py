"""A seat's information state: the lines of its trace, and what it was offered and has picked.

Whenever the text grows too long it is replaced by its digest, so no move costs more than another.
"""

from collections.abc import Iterable
from hashlib import blake2b

from ruleplay.analysis.solver.sights import lines_seen
from ruleplay.diagnostics.languages import ENGLISH, speaking
from ruleplay.model.compiled import Compiled
from ruleplay.runtime.history import Moment
from ruleplay.runtime.observation import observe
from ruleplay.runtime.play import Play

LONGEST = 500
"""In characters."""


def digest(text: str, size: int = 16) -> str:
    """The same in every process."""
    return blake2b(text.encode(), digest_size=size).hexdigest()


def continued(text: str, lines: Iterable[str]) -> str:
    """With some more lines."""
    text = "\n".join([text, *lines])
    return text if len(text) <= LONGEST else f"#{digest(text)}"


def seen_lines(game: Compiled, moments: Iterable[Moment], seat: int | None) -> list[str]:
    """The same in whatever language is spoken."""
    with speaking(ENGLISH):
        seen = (observe(game, moment, seat) for moment in moments)
        return [line for moment in seen for _, line in lines_seen(game, moment)]


def last_line(play: Play) -> str:
    """How the game has ended, or that it has not."""
    with speaking(ENGLISH):
        return f"# {play.outcome()}"
