"""The `ruleplay` command. Each subcommand's module is imported only when it is used."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from ruleplay.cli import language, output
from ruleplay.diagnostics.languages import ENGLISH, speaking
from ruleplay.diagnostics.record import RuleplayError, UsageError, cause_of, diagnostic

COMMANDS = {
    "studio": "studio",
    "list": "list_games",
    "new": "new",
    "check": "check",
    "test": "test",
    "run": "run",
    "play": "play",
    "replay": "replay",
    "simulate": "simulate",
    "compare": "compare",
    "balance": "balance",
    "tune": "tune",
    "solve": "solve",
    "board": "board",
    "book": "book",
    "print": "print_kit",
    "translate": "translate",
    "fmt": "fmt",
    "lsp": "lsp",
}
"""Each command's module in this package, which has it under the name `command`."""

_WANTS_JSON = "ruleplay.json"


class _Commands(click.Group):
    def main(self, args: Sequence[str] | None = None, *more: Any, **named: Any) -> Any:
        words = sys.argv[1:] if args is None else list(args)
        asked = language.asked_for(words)
        language.teach_click()
        with output.for_a_reader_of(asked), speaking(ENGLISH if "--json" in words else asked):
            return click.Group.main(language.translated(self), args, *more, **named)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        found: click.Command = import_module(f"ruleplay.cli.{COMMANDS[cmd_name]}").command
        return language.translated(found)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Looked for here, so that a mistake in the other flags gives a document too.
        ctx.meta[_WANTS_JSON] = "--json" in args
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except RuleplayError as problem:
            output.failure(problem.diagnostics, ctx.meta[_WANTS_JSON])
            ctx.exit(2 if isinstance(problem, UsageError) else 1)
        except click.UsageError as slip:
            if ctx.meta[_WANTS_JSON]:
                facts = {
                    "message": slip.format_message(),
                    "command": (slip.ctx or ctx).command_path,
                }
                output.failure([diagnostic("bad-request.flags", None, **facts)], as_json=True)
            raise
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects.
        except OSError as problem:
            cause = ": ".join(map(str, filter(None, [problem.filename, cause_of(problem)])))
            found = [diagnostic("unwritable-file.system", None, cause=cause)]
            try:
                output.failure(found, ctx.meta[_WANTS_JSON])
            except OSError:  # It is standard output itself that fails.
                output.diagnostics(found)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ruleplay")
def ruleplay() -> None:
    """Check, play and replay tabletop games from their rule files.

    GAME is a .rules file or the name of a shipped game; "ruleplay list" shows those.
    """


def main() -> None:
    """The entry point."""
    # Starting up makes many objects and no garbage, so looking for it that often is wasted.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # and so is looking for it on the way out
    # Nothing here multiplies dense matrices, and idle BLAS threads take a core from the games.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    output.prepare_streams()
    try:
        ruleplay(prog_name="ruleplay")
    finally:
        try:
            if sys.stdout and not sys.stdout.closed:  # The language server closes it.
                sys.stdout.flush()
        except OSError:
            # That is reported already. Python would try again as it exits, and change the status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
