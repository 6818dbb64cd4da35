"""The odds at the places that matter in a re-judged trace."""

from typing import TYPE_CHECKING, NamedTuple

from ruleplay.runtime.play import Play
from ruleplay.traces.replay import Replay

if TYPE_CHECKING:
    from ruleplay.analysis.odds import Odds


class Outlook(NamedTuple):
    """The odds at a line. `key` is recorded, other or stop."""

    key: str
    line: int
    odds: "Odds"


def outlooks_of(found: Replay) -> list[Outlook]:
    """On both sides of the parting, and where the inputs give out under the other rules.

    Raises `GameFault` if the rules can break down from there.
    """
    parting, stop = found.parting, found.stop
    places: list[tuple[str, int, Play]] = []
    if parting:
        places += [("recorded", parting.line, parting.recorded.play)]
        places += [("other", parting.line, parting.other.play)]
    further = not parting or found.play.last is not parting.other.play.last
    if (parting or stop) and further and not found.play.result:
        places.append(("stop", stop.line if stop else 0, found.play))
    if not places:
        return []
    from ruleplay.analysis.odds import odds_from  # NumPy and LLVM are slow to load.

    odds = odds_from([play for _, _, play in places])
    return [Outlook(key, line, one) for (key, line, _), one in zip(places, odds, strict=True)]
