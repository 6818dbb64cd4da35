"""The files that commands write: their flags, and the guards against losing anything."""

import os
import re
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ruleplay.cli import output
from ruleplay.cli.flags import Command
from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Source
from ruleplay.sources import formats, loader
from ruleplay.traces import seal

if TYPE_CHECKING:
    from ruleplay.traces.replay import Replay

_VIEW = re.compile("(?m)^seen by ")


def check_name(path: Path | None, suffix: str, inputs: Iterable[Path]) -> None:
    """Refuses any file that the content is made from, and the name or the file of another format.
    What a trace may replace depends on its game, so `save_trace` looks at that."""
    if path is None or not path.name:
        return
    if os.path.realpath(path) in map(os.path.realpath, inputs):
        raise _refusal("unwritable-file.input", path, suffix)
    if formats.promises_another(path, suffix):
        raise _refusal("unwritable-file.format", path, suffix)
    if suffix != ".trace" and formats.holds_another(path, suffix):
        raise _refusal("unwritable-file.content", path, suffix)


def _refusal(key: str, path: Path, suffix: str) -> RuleplayError:
    """With a name that is free."""
    names = (path.with_name(f"{path.stem}{f'-{n}' * (n > 1)}{suffix}") for n in count(1))
    better = next(name for name in names if not os.path.lexists(name))
    sort = "a trace" if suffix == ".trace" else suffix[1:].upper()
    return error(key, None, file=path, format=sort, better=better)


def save(path: Path, content: str, suffix: str, inputs: Iterable[str]) -> None:
    """Writes the file of `output_flag`, if its name passes `check_name`, and says so."""
    check_name(path, suffix, map(Path, inputs))
    loader.write_atomically(path, content)
    output.say(f"Wrote {path}.")


def save_trace(path: Path, text: str, by_bots: bool = True, own: bool = False) -> None:
    """Never over a game that is open, nor over anybody's work. `own` is for the file that the text
    was made from, and whose game it has."""
    from ruleplay.traces.locks import locked

    text = seal.sealed(text) if by_bots else text
    if loader.claim(path):
        return loader.write_atomically(path, text)
    with locked(path):
        if os.path.isfile(path):
            _check_nothing_is_lost(path, Source(str(path), text, path), own)
        loader.write_atomically(path, text)


def _check_nothing_is_lost(path: Path, new: Source, own: bool) -> None:
    from ruleplay.analysis.authorship import is_told_again, made_by_bots
    from ruleplay.traces.comments import keeps_comments
    from ruleplay.traces.read import read_trace

    try:
        old = loader.read(path, limits.TRACE_BYTES)
        if not old.text.strip() or new.text in (old.text, seal.sealed(old.text)):
            return
        # A player's view may be all that is left of a person's game, so only a view replaces it.
        if seal.is_intact(old.text) and (_VIEW.search(new.text) or not _VIEW.search(old.text)):
            return
        read_trace(old)
    except RuleplayError:
        raise _refusal("unwritable-file.content", path, ".trace") from None
    if keeps_comments(old, new) and (own or is_told_again(old, new)):
        return
    if own:
        raise error("unwritable-file.own-trace", None, file=path)
    if _VIEW.search(old.text) or not made_by_bots(old):
        raise _refusal("unwritable-file.kept", path, ".trace")


def save_replay(target: Path, text: str, source: Path, found: "Replay", seat: int | None) -> None:
    """A trace may replace its own file only if nothing of it is lost."""
    from ruleplay.analysis.authorship import made_by_bots

    own = os.path.exists(target) and target.samefile(source)
    if own and found.stop and not found.recorded:
        raise RuleplayError(found.stop.diagnostic)
    if own and (found.divergence or seat is not None):
        raise error("unwritable-file.own-trace", None, file=target)
    old = loader.read(source, limits.TRACE_BYTES)
    # Every view is sealed, or the seal would tell something that the player did not see.
    by_bots = seat is not None or (
        made_by_bots(old) if found.recorded else seal.is_intact(old.text)
    )
    save_trace(target, text, by_bots, own)


def output_flag(suffix: str, about: str) -> Callable[[Command], Command]:
    """`-o`, for a command whose whole result is one file."""
    kind = click.Path(path_type=Path)
    return click.option(
        "-o", "--output", "file", metavar=f"FILE{suffix}", type=kind, required=True, help=about
    )


def _in_a_folder(_ctx: click.Context, _flag: click.Parameter, path: Path | None) -> Path | None:
    if path and not os.path.isdir(path.parent):
        raise click.BadParameter(f"There is no folder {str(path.parent)!r}.")
    return path


def file_flag(name: str, about: str) -> Callable[[Command], Command]:
    """A file to write. It is looked at first, so that a slip does not waste a long run."""
    kind = click.Path(path_type=Path, dir_okay=False, writable=True, readable=False)
    return click.option(f"--{name}", f"{name}_file", type=kind, callback=_in_a_folder, help=about)
