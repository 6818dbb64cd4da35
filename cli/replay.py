"""`ruleplay replay`."""

import gc
import os
import unicodedata
from pathlib import Path

import click

from ruleplay.analysis.outlooks import Outlook, outlooks_of
from ruleplay.cli import output, verdicts
from ruleplay.cli.flags import Choices, game_flags, json_flag
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.cli.replay_many import summarise
from ruleplay.cli.saving import check_name, save_replay
from ruleplay.language import files
from ruleplay.language.diagnostics import listing, unknown
from ruleplay.traces.game import Game
from ruleplay.traces.play import GameFault, Play
from ruleplay.traces.read import open_trace
from ruleplay.traces.rejudge import Changes
from ruleplay.traces.replay import Replay, replay_script
from ruleplay.traces.write import trace_text

_STANDARD_OUTPUT = Path("-")
_LAST = "last"


def _turn(_ctx: click.Context, _flag: click.Parameter, text: str | None) -> int | str | None:
    if text is None or text == _LAST:
        return text
    if not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise click.BadParameter(f'Write a number from 0 on, or "{_LAST}".')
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
    as_json: bool,
) -> None:
    """Verify a trace, or re-judge it under other rules.

    With --rules, --with, --set or --variant, the trace's inputs are given to those rules. A folder
    or several files give a line for each trace.
    """
    changes = Changes(rules, choices.house_rules, choices.setup)
    for_one_trace = {"--as": viewer, "--turn": turn, "--trace": trace_file, "--html": page_file}
    asked = [flag for flag, value in for_one_trace.items() if value is not None]
    if len(paths) > 1 or os.path.isdir(paths[0]):
        if asked:
            raise click.UsageError(f"{asked[0]} needs a single trace.")
        raise SystemExit(summarise(paths, changes, as_json))
    if trace_file and page_file and os.path.realpath(trace_file) == os.path.realpath(page_file):
        raise click.UsageError("--trace and --html name the same file.")
    rule_files = [Path(name) for name in (rules, *choices.house_rules) if name]
    check_name(trace_file, ".trace", rule_files)
    check_name(page_file, ".html", [*paths, *rule_files])
    # A replay only grows. Searching it for garbage would cost more the longer the trace is.
    gc.disable()
    try:
        found = replay_script(open_trace(paths[0]), changes)
    finally:
        gc.enable()
    seat = None if viewer is None else _seat(found.play, viewer)
    position = None if turn is None else _position(found.play, turn)
    printing = trace_file == _STANDARD_OUTPUT or (asked == ["--as"] and not as_json)
    if trace_file and not printing:
        save_replay(trace_file, _trace(found, seat, with_rules=True), paths[0], found, seat)
    if page_file:
        from ruleplay.render.replay.page import replay_page

        files.write_atomically(page_file, replay_page(found, seat))
    text = _trace(found, seat, with_rules=False) if printing else None
    with_odds = changes and not (no_odds or verdicts.may_tell(found.play, seat))
    outlooks = _outlooks(found) if with_odds else []
    if as_json:
        output.document(
            verdicts.as_json(found, seat)
            | {"odds": verdicts.odds_as_json(outlooks)}
            | ({"position": _plain(position.values(seat))} if position else {})
            | ({"trace": text} if text else {})
        )
    else:
        if text:
            output.say(text.removesuffix("\n"))
        if position:
            _draw(position, seat)
        _report(str(paths[0]), found, changes, seat, outlooks, to_stderr=printing)
    raise SystemExit(int(found.divergence is not None))


def _outlooks(found: Replay) -> list[Outlook]:
    try:
        with ending_at_once_on_ctrl_c():
            return outlooks_of(found)
    except GameFault as fault:
        output.say("There are no odds, because the rules can break down from here:", err=True)
        output.diagnostics(fault.diagnostics)
        return []


def _seat(play: Play, viewer: str) -> int:
    name, players = unicodedata.normalize("NFC", viewer), play.game.players
    if name not in players:
        raise unknown("player", name, None, players)
    return players.index(name)


def _position(play: Play, turn: int | str) -> Play:
    return play.at(play.end_of_turn(turn)) if isinstance(turn, int) else play


def _plain(value: object) -> object:
    """For JSON. Sets are sorted, so that the same position always reads the same."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, frozenset):
        return sorted(value, key=lambda item: (isinstance(item, str), item))
    return value


def _draw(position: Play, seat: int | None) -> None:
    from ruleplay.cli import screen

    when = f"turn {position.turns}" if position.turns else "the set-up"
    output.say(f"{'In' if position.site else 'After'} {when}:\n")
    screen.show_position(position, seat)
    output.say()


def _trace(found: Replay, seat: int | None, with_rules: bool) -> str:
    stop = found.stop
    last_word = f"The trace could not be followed from its line {stop.line} on." if stop else ""
    return trace_text(found.play, seat, with_rules, last_word, found.comments())


def _changed(changes: Changes, game: Game) -> str:
    """Such as `with barriers and bust_at = 8`."""
    named = [str(rule) for rule in changes.house_rules]
    named += [f"variant {changes.setup.variant}"] if changes.setup.variant else []
    for name, option in game.compiled.options.items():
        if name in changes.setup.settings:
            named.append(f"{name} = {option.text}")
    parts = [f"under {changes.rules}" if changes.rules else "", named and f"with {listing(named)}"]
    return " ".join(map(str, filter(None, parts)))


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
        lines = [*verdicts.rejudged(name, found, _changed(changes, game), seat)]
        lines += ["", *verdicts.odds_table(outlooks, game.players)] if outlooks else []
        output.say("\n".join(lines), err=to_stderr)
    elif found.divergence and verdicts.may_tell(found.play, seat):
        output.say(f"{name} breaks the rules at line {found.divergence.line}.", err=True)
    elif found.divergence:
        output.diagnostics([found.divergence.diagnostic])
    elif not to_stderr:
        output.say(f"{name} follows the rules. {verdicts.standing(found)}")
