"""`ruleplay replay`."""

import os
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterator
from pathlib import Path

import click

from ruleplay.cli import output, verdicts
from ruleplay.cli.flags import Choices, game_flags, json_flag
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.language import files, limits, report, syntax
from ruleplay.language.diagnostics import (
    RuleplayError,
    UsageError,
    counted,
    error,
    listing,
    unknown,
)
from ruleplay.language.pipeline import Setup
from ruleplay.language.stack import Stack
from ruleplay.render.files import check_name
from ruleplay.traces.game import Game
from ruleplay.traces.play import Play
from ruleplay.traces.read import read_trace
from ruleplay.traces.rejudge import Changes
from ruleplay.traces.replay import MakeGame, Replay, replay_script
from ruleplay.traces.write import trace_text

_STANDARD_OUTPUT = Path("-")
_LAST = "last"
_MOST_GAMES_KEPT = 16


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
        raise SystemExit(_summarise(paths, changes, as_json))
    rule_files = [Path(name) for name in (rules, *choices.house_rules) if name]
    check_name(trace_file, ".trace", rule_files)
    check_name(page_file, ".html", [*paths, *rule_files])
    found = _replayed(paths[0], changes)
    seat = None if viewer is None else _seat(found.play, viewer)
    position = None if turn is None else _position(found.play, turn)
    printing = trace_file == _STANDARD_OUTPUT or (asked == ["--as"] and not as_json)
    if trace_file and not printing:
        _write(trace_file, paths[0], found, seat)
    if page_file:
        from ruleplay.render.replay.page import replay_page

        files.write_atomically(page_file, replay_page(found, seat))
    text = _trace(found, seat, with_rules=False) if printing else None
    outlooks = []
    if changes and not (no_odds or verdicts.may_tell(found.play, seat)):
        with ending_at_once_on_ctrl_c():
            outlooks = verdicts.outlooks(found)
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


def _replayed(path: Path, changes: Changes, make: MakeGame = Game) -> Replay:
    return replay_script(read_trace(files.read(path, limits.TRACE_BYTES)), changes, make)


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


def _write(target: Path, source: Path, found: Replay, seat: int | None) -> None:
    """A trace may replace its own file only if nothing of it is lost."""
    if target.exists() and target.samefile(source):
        if found.stop and not found.recorded:
            raise RuleplayError(found.stop.diagnostic)
        if found.divergence or seat is not None:
            raise error("unwritable-file.own-trace", None, file=target)
    files.write_atomically(target, _trace(found, seat, with_rules=True))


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
    outlooks: list[verdicts.Outlook],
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


def _traces_in(paths: tuple[Path, ...]) -> Iterator[Path]:
    for path in paths:
        inside = sorted(one for one in path.rglob("*.[tT][rR][aA][cC][eE]") if not one.is_dir())
        inside = [one for one in inside if not one.name.startswith(".")]
        if path.is_dir() and not inside:
            raise error("missing-file.traces", None, folder=path)
        yield from inside or [path]


def _summarise(paths: tuple[Path, ...], changes: Changes, as_json: bool) -> int:
    """A line for each trace. One that cannot be read does not stop the rest."""
    make, counts = _sharing_games(), Counter[str]()
    entries: list[dict[str, object]] = []
    unreadable = False
    for path in [*_traces_in(paths)]:
        try:
            found = _replayed(path, changes, make)
            word, said = verdicts.summary(found, bool(changes))
            details = verdicts.as_json(found)
        except RuleplayError as problem:
            first = problem.diagnostics[0]
            word, said = "error", first.message + (f" ({first.span})" if first.span else "")
            details = {"ok": False, "diagnostics": list(map(report.as_json, problem.diagnostics))}
            unreadable |= isinstance(problem, UsageError)
        counts[word] += 1
        entries.append({"file": str(path), "status": word, **details})
        if not as_json:
            output.say(f"{word:<7}  {path}: {said}")
    fine = counts.keys() <= {"ok", "same"}
    if as_json:
        output.document({"ok": fine, "counts": counts, "traces": entries})
    else:
        tally = ", ".join(f"{count:,} {word}" for word, count in sorted(counts.items()))
        output.say(f"\n{counted(counts.total(), 'trace')}: {tally}.")
    return 2 if unreadable else int(not fine)


def _sharing_games() -> MakeGame:
    """Compiling takes longer than replaying, and the traces of a folder mostly share a game."""
    games: dict[Hashable, Game] = {}

    def make(stack: Stack, setup: Setup, givens: syntax.Nodes, marks: bool) -> Game:
        settings = {name: value for name, (value, _) in setup.settings.items()}
        texts = tuple((layer.source.name, layer.source.text) for layer in stack)
        key = (texts, repr((setup.variant, setup.players, settings)), givens, marks)
        if key not in games:
            if len(games) == _MOST_GAMES_KEPT:
                del games[next(iter(games))]
            games[key] = Game(stack, setup, givens, marks)
        return games[key]

    return make
