"""What `ruleplay replay` says of one trace, as text and as JSON."""

from collections.abc import Iterator
from itertools import islice

from ruleplay.analysis.rejudge_odds import Outlook
from ruleplay.diagnostics import report
from ruleplay.diagnostics.suggestions import named
from ruleplay.diagnostics.words import Phrase, decimal, say
from ruleplay.render.columns import aligned, folded
from ruleplay.runtime import history, notation
from ruleplay.runtime.game import Game
from ruleplay.runtime.play import Play
from ruleplay.runtime.result import result_as_json
from ruleplay.runtime.transcript import moment_lines
from ruleplay.traces.divergence import Divergence, DivergenceKind
from ruleplay.traces.rejudge.first_difference import Parting, Side
from ruleplay.traces.rejudge.other_rules import Changes
from ruleplay.traces.replay import Replay

_LINES_OF_THE_OTHER_COURSE = 12


def as_json(found: Replay) -> dict[str, object]:
    """How the trace ends and where it diverges, and in re-judging also both courses."""
    play = found.play
    return {
        "ok": found.divergence is None,
        **result_as_json(play.result),
        "turns": found.turns,
        "divergence": _divergence(found.divergence),
        "slips": [_divergence(slip) for slip in found.slips],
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


def standing(found: Replay) -> Phrase:
    """A sentence on how the game stands where the trace ends."""
    if found.play.result or found.turns == found.play.turns:
        return found.play.standing
    return Phrase("outcome/open", count=found.turns) if found.turns else Phrase("outcome/before")


def _changed(changes: Changes, game: Game) -> str:
    """Such as `with barriers and bust_at = 8`."""
    named = [str(rule) for rule in changes.house_rules]
    named += [say("verdict/variant", name=changes.setup.variant)] if changes.setup.variant else []
    for name, option in game.compiled.options.items():
        if name in changes.setup.settings:
            named.append(f"{name} = {option.text}")
    added = say("verdict/with", changes=named) if named else ""
    return say("verdict/under", rules=changes.rules, added=added) if changes.rules else added


def verified(name: str, found: Replay) -> str:
    """The report on a trace in which no fault was found."""
    key = "verdict/follows-as-seen" if found.seen else "verdict/follows"
    return say(key, file=name, standing=standing(found))


def rejudged(name: str, found: Replay, changes: Changes, seat: int | None) -> Iterator[str]:
    """The report on a trace under other rules."""
    parting, recorded, game = found.parting, found.recorded, found.play.game
    facts = {"file": name, "changed": _changed(changes, game)}
    if parting:
        yield _at(parting.line, "verdict/parts", when=notation.during(parting.turn), **facts)
        yield from _sides(parting)
        yield from _how_it_goes_on(found.play, parting.other, seat)
    elif found.divergence:
        yield _at(found.divergence.line, "verdict/unfit", **facts)
        if found.divergence is not found.stop:
            yield from _reasons(found.divergence)
    elif recorded and not recorded.stop:
        key = "verdict/same-as-seen" if found.seen else "verdict/same"
        yield say(key, player=game.players[seat or 0], standing=standing(found), **facts)
        return
    else:
        yield say("verdict/follows-other", **facts)
    yield ""
    if recorded:
        yield from _end("verdict/as-played", recorded, "verdict/breaks-own")
    yield from _end("verdict/rejudged", found, "verdict/stops")


def _at(line: int, key: str, **facts: object) -> str:
    """A player's view has no line numbers, so each of these phrases has a form without one."""
    return say(f"{key}.line" if line else key, line=line, **facts)


def _sides(parting: Parting) -> Iterator[str]:
    one, two = parting.recorded, parting.other
    alike = [*_rule(one)] == [*_rule(two)]
    yield "\n" + say("verdict/as-played", what=one.text)
    yield from () if alike else (*_rule(one), "")
    yield say("verdict/rejudged", what=two.text)
    yield from _rule(two, alike)


def rule_named(name: str) -> Phrase:
    """Such as `event head_start`, with our word for its sort."""
    sort, _, own = name.partition(" ")
    return named(sort, own)


def _rule(side: Side, of_both: bool = False) -> Iterator[str]:
    if side.rule:
        yield from _labelled(
            say("verdict/because"), side.play.game.compiled.words.text(side.sentence)
        )
        place = (
            say("verdict/in-rule", place=side.rule, rule=rule_named(side.name))
            if side.name
            else side.rule
        )
        yield f"  {say('verdict/both-by', place=place) if of_both else place}:"
        yield f"    {side.rule.line_text}"


def _labelled(label: str, text: str) -> list[str]:
    return folded(text, f"  {label} " if label else "  ").splitlines()


def _how_it_goes_on(play: Play, side: Side, seat: int | None) -> Iterator[str]:
    game = play.game.compiled
    later = history.since(side.moment, play.last)
    lines = (line for moment in later for line in moment_lines(game, moment, seat) if line)
    shown = list(islice(lines, _LINES_OF_THE_OTHER_COURSE + 1))
    if shown:
        yield "\n" + say("verdict/then")
        yield from (f"  {line}" for line in shown[:_LINES_OF_THE_OTHER_COURSE])
    if len(shown) > _LINES_OF_THE_OTHER_COURSE:
        yield "  " + say("verdict/and-so-on")


def _end(title: str, found: Replay, failing: str) -> Iterator[str]:
    stop, turn = found.stop, found.play.turns
    if stop is None:
        yield say(title, what=standing(found))
    elif stop.kind is DivergenceKind.SURPLUS:
        yield say(title, what=_at(stop.line, "verdict/left-over", outcome=found.play.standing))
    elif stop.kind is DivergenceKind.UNSEEN:
        yield say(title, what=say("verdict/followed-up-to", turn=turn, why=stop.message))
    else:
        yield say(title, what=_at(stop.line, failing, turn=turn))
        yield from _reasons(stop)


def _reasons(one: Divergence) -> Iterator[str]:
    span = one.diagnostic.span
    if span and span.line == one.line and one.kind is not DivergenceKind.FAULT:
        yield f"    {span.line_text}"
    yield from _labelled("", one.message)
    yield from _labelled(say("verdict/because"), one.diagnostic.because)
    yield from _labelled(say("verdict/help"), one.diagnostic.help)


def odds_table(found: list[Outlook], players: tuple[str, ...]) -> Iterator[str]:
    """With how each row was worked out."""
    drawn = any(outlook.odds.draws for outlook in found)
    rows = [[say("verdict/chances"), *players, *[say("verdict/draw")] * drawn, ""]]
    for key, line, odds in found:
        title = _at(line, "verdict/odds-played" if key == "recorded" else "verdict/odds-rejudged")
        how = odds.method if odds.method in ("exact", "over") else "sampled"
        method = say(f"verdict/odds-{how}", games=odds.games, margin=odds.margin * 100)
        chances = [*odds.wins, *[odds.draws] * drawn]
        rows.append([title, *(decimal(chance, ".1%") for chance in chances), method])
    return aligned(rows, "<" + ">" * (len(players) + drawn) + "<")
