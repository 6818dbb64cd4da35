"""What `ruleplay replay` says of a folder or several traces."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple

from ruleplay.diagnostics import report
from ruleplay.diagnostics.record import RuleplayError, UsageError, error
from ruleplay.diagnostics.words import say
from ruleplay.render import verdicts
from ruleplay.runtime.play import Play
from ruleplay.traces.read import open_trace
from ruleplay.traces.rejudge.other_rules import Changes
from ruleplay.traces.replay import Replay, replay_script, sharing_games


class Word(StrEnum):
    """How a trace fares."""

    OK = auto()
    SAME = auto()  # under other rules
    TOUCHED = auto()  # by other rules
    WRONG = auto()
    ERROR = auto()

    @property
    def shown(self) -> str:
        """For a reader."""
        return say(f"batch/word-{self}")


class Verdict(NamedTuple):
    """A word and a line on one trace, its part of the JSON, and the exit status that it earns."""

    path: Path
    word: Word
    said: str
    details: dict[str, object]
    status: int


def traces_in(paths: tuple[Path, ...]) -> Iterator[Path]:
    """Files, and the traces in folders."""
    for path in paths:
        inside = sorted(one for one in path.rglob("*.[tT][rR][aA][cC][eE]") if not one.is_dir())
        inside = [one for one in inside if not one.name.startswith(".")]
        if path.is_dir() and not inside:
            raise error("missing-file.traces", None, folder=path)
        yield from inside or [path]


def verdicts_on(paths: tuple[Path, ...], changes: Changes) -> Iterator[Verdict]:
    """A trace that cannot be read does not stop the rest."""
    make = sharing_games()
    for path in [*traces_in(paths)]:
        try:
            found = replay_script(open_trace(path), changes, make)
        except RuleplayError as problem:
            first = problem.diagnostics[0]
            said = first.message + (f" ({first.span})" if first.span else "")
            details = {"ok": False, "diagnostics": list(map(report.as_json, problem.diagnostics))}
            yield Verdict(path, Word.ERROR, said, details, 1 + isinstance(problem, UsageError))
        else:
            word, said = _summary(found, bool(changes))
            yield Verdict(
                path, word, said, verdicts.as_json(found), int(word not in (Word.OK, Word.SAME))
            )


def tally(counts: Counter[Word]) -> str:
    """The last line."""
    words = (say("batch/count", count=counts[word], word=word.shown) for word in sorted(counts))
    return say("batch/tally", count=counts.total(), words=", ".join(words))


def _summary(found: Replay, rejudging: bool) -> tuple[Word, str]:
    parting, stop, recorded = found.parting, found.stop, found.recorded
    if not found.divergence:
        standing = verdicts.standing(found)
        if recorded and recorded.stop:
            return Word.TOUCHED, say("batch/mended", line=recorded.stop.line, standing=standing)
        return Word.SAME if rejudging else Word.OK, str(standing)
    if not parting:
        line, message = found.divergence.line, found.divergence.message
        return Word.WRONG, say("batch/wrong", line=line, message=message)
    assert recorded
    name = parting.other.name or parting.recorded.name
    rule = verdicts.rule_named(name) if name else say("batch/the-rules")
    rest = say("batch/fits-up-to", line=stop.line) if stop else ""
    if found.play.result:
        rest = say("batch/endings", recorded=_ending(recorded.play), other=_ending(found.play))
    said = say("batch/parts", line=parting.line, turn=parting.turn, rule=rule, rest=rest)
    return Word.TOUCHED, said


def _ending(play: Play) -> str:
    if play.result is None:
        return say("batch/unfinished")
    names = [play.game.players[seat] for seat in play.result.winners]
    return say(f"batch/{play.result.ending}", winners=names, count=len(names))
