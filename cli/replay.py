"""`ruleplay replay`."""

import gc
import os
from collections import Counter
from pathlib import Path

import click

from ruleplay.analysis.rejudge_odds import Outlook, outlooks_of
from ruleplay.analysis.trace_saving import save_replay
from ruleplay.cli import output
from ruleplay.cli.flags import Choices, game_flags, json_flag
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.cli.telling import tell_flags, tell_game, told_as_json
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.words import say
from ruleplay.model.values import plain_values
from ruleplay.render import verdicts
from ruleplay.render.batch_verdicts import tally, verdicts_on
from ruleplay.runtime.play import GameFault, Play
from ruleplay.sources import reading, writing
from ruleplay.sources.output_names import check_name
from ruleplay.traces.rejudge.other_rules import Changes
from ruleplay.traces.replay import Replay, replay_source

_STANDARD_OUTPUT = Path("-")
_LAST = "last"


def _turn(_ctx: click.Context, _flag: click.Parameter, text: str | None) -> int | str | None:
    if text is None or text == _LAST:
        return text
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise click.BadParameter(say("replaying/bad-turn", last=_LAST))
    return int(text)


@click.command("replay")
@click.argument(
    "paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option("--rules", metavar="GAME", help="Re-judge under these rule files instead.")
@game_flags
@click.option("--as", "viewer", metavar="PLAYER", help="Show only what this player saw.")
@click.option(
    "--turn",
    metavar="N|last",
    callback=_turn,
    help="Draw the position after this turn. 0 is after the set-up.",
)
@click.option(
    "--trace",
    "trace_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the full trace, with every effect and the rule files. - prints it.",
)
@click.option(
    "--html",
    "page_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write a page that shows the game on its board, step by step.",
)
@click.option("--no-odds", is_flag=True, help="In re-judging, do not work out the chances.")
@tell_flags
@json_flag
def command(
    paths: tuple[Path, ...],
    rules: str | None,
    choices: Choices,
    viewer: str | None,
    turn: int | str | None,
    trace_file: Path | None,
    page_file: Path | None,
    no_odds: bool,
    tell: bool,
    why: bool,
    as_json: bool,
) -> None:
    """Verify a trace, or re-judge it under other rules.

    With --rules, --with, --set or --variant, the trace's inputs are given to those rules. A folder
    or several files give a line for each trace.
    """
    changes = Changes(rules, choices.house_rules, choices.setup)
    for_one_trace = {"--as": viewer, "--turn": turn, "--trace": trace_file, "--html": page_file}
    for_one_trace |= {"--tell": tell or None, "--why": why or None}
    asked = [flag for flag, value in for_one_trace.items() if value is not None]
    if len(paths) > 1 or os.path.isdir(paths[0]):
        if asked:
            raise click.UsageError(say("replaying/single-trace", flag=asked[0]))
        raise SystemExit(_summarise(paths, changes, as_json))
    if trace_file and page_file and os.path.realpath(trace_file) == os.path.realpath(page_file):
        raise click.UsageError(say("replaying/same-file"))
    rule_files = [Path(name) for name in (rules, *choices.house_rules) if name]
    check_name(trace_file, ".trace", rule_files)
    check_name(page_file, ".html", [*paths, *rule_files])
    # A replay only grows. Searching it for garbage would cost more the longer the trace is.
    gc.disable()
    try:
        found, seat = _replayed(paths[0], changes, viewer)
    finally:
        gc.enable()
    position = None if turn is None else _position(found.play, turn)
    printing = trace_file == _STANDARD_OUTPUT or (asked == ["--as"] and not as_json)
    if trace_file and not printing:
        save_replay(trace_file, found.written(seat, with_rules=True), paths[0], found, seat)
    if page_file:
        from ruleplay.render.replay.page import replay_page

        with output.for_people(found.play.game.language):
            writing.write_atomically(page_file, replay_page(found, seat))
    text = found.written(seat, with_rules=False) if printing else None
    with_odds = changes and not (no_odds or found.seen)
    outlooks = _outlooks(found) if with_odds else []
    if as_json:
        output.document(
            verdicts.as_json(found)
            | {"odds": verdicts.odds_as_json(outlooks)}
            | ({"position": plain_values(position.values(seat))} if position else {})
            | ({"sizes": position.sizes(seat)} if position else {})
            | ({"trace": text} if text else {})
            | (told_as_json(found.play, seat) if tell or why else {})
        )
    else:
        if text:
            output.say(text.removesuffix("\n"))
        if tell or why:
            tell_game(position or found.play, seat, why)
            output.say()
        if position:
            _draw(position, seat)
        _report(str(paths[0]), found, changes, seat, outlooks, to_stderr=printing)
    raise SystemExit(int(found.divergence is not None))


def _replayed(path: Path, changes: Changes, viewer: str | None) -> tuple[Replay, int | None]:
    source = reading.read(path, limits.TRACE_BYTES)
    if viewer is None:
        return replay_source(source, changes), None
    from ruleplay.traces.as_seen.replay import replay_as

    return replay_as(source, changes, viewer)


def _summarise(paths: tuple[Path, ...], changes: Changes, as_json: bool) -> int:
    """A line for each trace; gives the exit status."""
    found = []
    for one in verdicts_on(paths, changes):
        found.append(one)
        if not as_json:
            wide = max(len(word.shown) for word in type(one.word))
            output.say(f"{one.word.shown:<{wide}}  {one.path}: {one.said}")
    counts, status = Counter(one.word for one in found), max(one.status for one in found)
    if as_json:
        entries = [{"file": str(one.path), "status": one.word, **one.details} for one in found]
        output.document({"ok": not status, "counts": counts, "traces": entries})
    else:
        output.say("\n" + tally(counts))
    return status


def _outlooks(found: Replay) -> list[Outlook]:
    try:
        with ending_at_once_on_ctrl_c():
            return outlooks_of(found)
    except GameFault as fault:
        output.say(say("replaying/no-odds"), err=True)
        output.diagnostics(fault.diagnostics)
        return []


def _position(play: Play, turn: int | str) -> Play:
    return play.at(play.end_of_turn(turn)) if isinstance(turn, int) else play


def _draw(position: Play, seat: int | None) -> None:
    from ruleplay.cli import screen

    key = f"replaying/{'in' if position.site else 'after'}-{'turn' if position.turns else 'set-up'}"
    output.say(say(key, turn=position.turns) + "\n")
    screen.show_position(position, seat)
    output.say()


def _report(
    name: str,
    found: Replay,
    changes: Changes,
    seat: int | None,
    outlooks: list[Outlook],
    to_stderr: bool,
) -> None:
    game = found.play.game
    if changes:
        lines = [*verdicts.rejudged(name, found, changes, seat)]
        lines += ["", *verdicts.odds_table(outlooks, game.players)] if outlooks else []
        output.say("\n".join(lines), err=to_stderr)
    elif found.divergence and found.seen:
        output.say(
            say("verdict/breaks", file=name, hint=found.divergence.diagnostic.help), err=True
        )
    elif found.divergence:
        output.diagnostics(slip.diagnostic for slip in found.slips)
        if found.unchecked:
            output.say(say("slip/unchecked", line=found.unchecked), err=True)
    elif not to_stderr:
        output.say(verdicts.verified(name, found))
