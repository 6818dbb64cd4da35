"""What `ruleplay replay` says of one trace, as text and as JSON."""

import textwrap
from collections.abc import Iterator, Mapping
from itertools import islice

from ruleplay.analysis.rejudge_odds import Outlook
from ruleplay.diagnostics import report
from ruleplay.diagnostics.words import listing
from ruleplay.render.columns import aligned
from ruleplay.runtime import history
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import Play
from ruleplay.runtime.transcript import moment_lines
from ruleplay.traces.divergence import Divergence, DivergenceKind
from ruleplay.traces.rejudge.first_difference import Parting, Side
from ruleplay.traces.rejudge.other_rules import Changes
from ruleplay.traces.replay import Replay

_WIDTH = 96
_LINES_OF_THE_OTHER_COURSE = 12


def as_json(found: Replay) -> dict[str, object]:
    """How the trace ends and where it diverges, and in re-judging also both courses."""
    play, result = found.play, found.play.result
    return {
        "ok": found.divergence is None,
        "finished": result is not None,
        "winners": list(result.winners) if result else [],
        "turns": found.turns,
        "divergence": _divergence(found.divergence),
        "ending": result and result.ending,
        "scores": result and result.scores,
        "players": play.game.players,
        "stop": _divergence(found.stop),
        "parting": found.parting and _parting(found.parting),
        "recorded": found.recorded and as_json(found.recorded),
    }


def odds_as_json(found: list[Outlook]) -> dict[str, object]:
    """By where they hold."""
    return {outlook.key: outlook.odds._asdict() for outlook in found}


def _divergence(one: Divergence | None) -> object:
    if one is None:
        return None
    details = report.as_json(one.diagnostic)
    return {
        "kind": one.kind,
        "line": one.line or None,
        "message": one.message,
        "diagnostic": details,
    }


def _parting(parting: Parting) -> dict[str, object]:
    def side(one: Side) -> object:
        place = {"file": one.rule and one.rule.source.name, "line": one.rule and one.rule.line}
        return {"text": one.text, "rule": one.name, "sentence": one.sentence, **place}

    where = {"kind": parting.kind, "line": parting.line or None, "turn": parting.turn}
    return {**where, "recorded": side(parting.recorded), "other": side(parting.other)}


def standing(found: Replay) -> str:
    """A sentence on how the game stands where the trace ends."""
    play = found.play
    if play.result or found.turns == play.turns:
        return play.outcome()
    if not found.turns:
        return "The game is unfinished before its first turn."
    return f"The game is unfinished after {found.turns} turn{'s' * (found.turns != 1)}."


def plain_values(values: Mapping[str, object]) -> dict[str, object]:
    """For JSON. Sets are sorted, so that the same position always reads the same."""
    return {
        key: sorted(one, key=lambda item: (isinstance(item, str), item))
        if isinstance(one, frozenset)
        else one
        for key, one in values.items()
    }


def _changed(changes: Changes, game: Game) -> str:
    """Such as `with barriers and bust_at = 8`."""
    named = [str(rule) for rule in changes.house_rules]
    named += [f"variant {changes.setup.variant}"] if changes.setup.variant else []
    for name, option in game.compiled.options.items():
        if name in changes.setup.settings:
            named.append(f"{name} = {option.text}")
    parts = [f"under {changes.rules}" if changes.rules else "", named and f"with {listing(named)}"]
    return " ".join(map(str, filter(None, parts)))


def verified(name: str, found: Replay) -> str:
    """The report on a trace in which no fault was found."""
    limit = ", as far as that can be checked without the secrets" * found.seen
    return f"{name} follows the rules{limit}. {standing(found)}"


def rejudged(name: str, found: Replay, changes: Changes, seat: int | None) -> Iterator[str]:
    """The report on a trace under other rules."""
    parting, recorded, changed = found.parting, found.recorded, _changed(changes, found.play.game)
    if parting:
        when = f"turn {parting.turn}" if parting.turn else "the set-up"
        yield f"{name} goes another way {changed},{_line(' from', parting.line)} in {when}."
        yield from _sides(parting)
        yield from _how_it_goes_on(found.play, parting.other, seat)
    elif found.divergence:
        yield f"{name} does not fit the rules {changed}{_line(', from', found.divergence.line)}."
        if found.divergence is not found.stop:
            yield from _reasons(found.divergence)
    elif recorded and not recorded.stop:
        limit = f", in all that {found.play.game.players[seat or 0]} sees" * found.seen
        yield f"{name} is the same {changed}{limit}. {standing(found)}"
        return
    else:
        yield f"{name} follows the rules {changed}."
    yield ""
    if recorded:
        yield from _end("As played", recorded, "breaks its own rules")
    yield from _end("Re-judged", found, "can no longer be followed")


def _line(before: str, line: int, after: str = "") -> str:
    return f"{before} line {line}{after}" if line else ""


def _sides(parting: Parting) -> Iterator[str]:
    one, two = parting.recorded, parting.other
    alike = [*_rule(one)] == [*_rule(two)]
    yield f"\nAs played: {one.text}"
    yield from () if alike else (*_rule(one), "")
    yield f"Re-judged: {two.text}"
    yield from _rule(two, "both by " * alike)


def _rule(side: Side, lead: str = "") -> Iterator[str]:
    if side.rule:
        yield from _folded("  because: ", side.sentence)
        yield f"  {lead}{side.rule}{f', in {side.name}' if side.name else ''}:"
        yield f"    {side.rule.line_text}"


def _folded(start: str, text: str) -> list[str]:
    margin = " " * len(start)
    return textwrap.wrap(
        text, _WIDTH, initial_indent=start, subsequent_indent=margin, break_on_hyphens=False
    )


def _how_it_goes_on(play: Play, side: Side, seat: int | None) -> Iterator[str]:
    game = play.game.compiled
    later = history.since(side.moment, play.last)
    lines = (line for moment in later for line in moment_lines(game, moment, seat) if line)
    shown = list(islice(lines, _LINES_OF_THE_OTHER_COURSE + 1))
    if shown:
        yield "\nThe same inputs then give:"
        yield from (f"  {line}" for line in shown[:_LINES_OF_THE_OTHER_COURSE])
    if len(shown) > _LINES_OF_THE_OTHER_COURSE:
        yield '  ... ("--trace -" prints it all)'


def _end(title: str, found: Replay, failing: str) -> Iterator[str]:
    stop = found.stop
    if stop is None:
        yield f"{title}: {standing(found)}"
    elif stop.kind is DivergenceKind.SURPLUS:
        which = f"The inputs from line {stop.line} on" if stop.line else "The later inputs"
        yield f"{title}: {found.play.outcome()} {which} are left over."
    elif stop.kind is DivergenceKind.UNSEEN:
        yield f"{title}: It is followed up to turn {found.play.turns}. {stop.message}"
    else:
        at = _line(" at", stop.line, ",")
        yield f"{title}: The trace {failing}{at} in turn {found.play.turns}."
        yield from _reasons(stop)


def _reasons(one: Divergence) -> Iterator[str]:
    span = one.diagnostic.span
    if span and span.line == one.line and one.kind is not DivergenceKind.FAULT:
        yield f"    {span.line_text}"
    yield from _folded("  ", one.message)
    yield from _folded("  because: ", one.diagnostic.because)
    yield from _folded("  help: ", one.diagnostic.help)


def odds_table(found: list[Outlook], players: tuple[str, ...]) -> Iterator[str]:
    """With how each row was worked out."""
    drawn = any(outlook.odds.draws for outlook in found)
    rows = [["Chances, if all choose at random", *players, *["Draw"] * drawn, ""]]
    for key, line, odds in found:
        where = f"at line {line}" if line else "where the trace ends"
        title = f"{'As played' if key == 'recorded' else 'Re-judged'}, {where}"
        method = {"exact": "exact", "over": "the game is over"}.get(odds.method)
        method = method or f"from {odds.games:,} games, ±{odds.margin * 100:.1f}"
        chances = [*odds.wins, *[odds.draws] * drawn]
        rows.append([title, *(f"{chance:.1%}" for chance in chances), method])
    return aligned(rows, "<" + ">" * (len(players) + drawn) + "<")


def summary(found: Replay, rejudging: bool) -> tuple[str, str]:
    """A word for a trace among many, and a line on it."""
    parting, stop, recorded = found.parting, found.stop, found.recorded
    slip = recorded.stop if recorded else None
    if not found.divergence:
        mended = f"It broke its own rules at line {slip.line}, and follows these. " if slip else ""
        return "touched" if slip else "same" if rejudging else "ok", mended + standing(found)
    if not parting:
        return "wrong", f"line {found.divergence.line}: {found.divergence.message}"
    assert recorded
    rules = (side.name for side in (parting.other, parting.recorded) if side.name)
    said = f"line {parting.line}, turn {parting.turn}, {next(rules, 'the rules')}."
    if found.play.result:
        return "touched", f"{said} {_ending(recorded.play)}, and now: {_ending(found.play)}."
    return "touched", said + (f" Its inputs fit up to line {stop.line}." if stop else "")


def _ending(play: Play) -> str:
    result = play.result
    if result and result.winners:
        names = listing(play.game.players[seat] for seat in result.winners)
        return f"{names} win{'s' * (len(result.winners) == 1)}"
    return f"A {result.ending}" if result else "Unfinished"
