"""What `simulate` and `compare` share: flags, workers, progress and the report of a fault."""

import functools
import os
import shlex
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs
import click

from ruleplay.cli.flags import SEEDS, Command, Origin, WideRange, bots_flag, max_turns_flag
from ruleplay.language import values
from ruleplay.language.diagnostics import RuleplayError
from ruleplay.language.limits import MOST_GAMES, MOST_WORKERS
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.traces.game import Game
from ruleplay.traces.play import GameFault, Play

if TYPE_CHECKING:
    from ruleplay.analysis.batches import Crew
    from ruleplay.analysis.matches import Match

SKILL_BOT = "mcts"
_GAMES, _GAMES_OF_SEARCH = 10_000, 100


class Plan(NamedTuple):
    """What the flags say about the games to play."""

    games: int
    seed: int
    bots: tuple[str, ...]
    max_turns: int
    engine: str
    workers: int | None
    skill_games: int
    """0 if skill is not to be measured."""

    def match(self, start: Game | Play) -> "Match":
        """Those games, of one game or position."""
        from ruleplay.analysis.matches import Match

        return Match.of(start, self.bots, self.seed, self.max_turns, self.engine)


def plan_flags(command: Command) -> Command:
    """Adds the flags, and hands them to the command as `plan`."""
    count = WideRange(1, MOST_GAMES)

    @click.option(
        "--games",
        type=count,
        metavar="N",
        help=f"How many. Default: {_GAMES:,}, or {_GAMES_OF_SEARCH} if mcts plays.",
    )
    @click.option(
        "--seed", type=SEEDS, metavar="S", default=0, help="Another seed gives other games."
    )
    @bots_flag
    @click.option(
        "--skill", is_flag=True, help="Also let mcts play against random, in each seat in turn."
    )
    @click.option(
        "--skill-games",
        type=count,
        metavar="N",
        help=f"--skill, with so many games instead of {_GAMES_OF_SEARCH}.",
    )
    @max_turns_flag
    @click.option(
        "--workers",
        type=click.IntRange(1, MOST_WORKERS),
        metavar="N",
        help="Default: one for each core. The result does not depend on it.",
    )
    @click.option(
        "--engine",
        type=click.Choice(["native", "python"]),
        default="native",
        show_default=True,
        help="Both give the same result.",
    )
    @functools.wraps(command)
    def with_plan(
        games: int | None,
        seed: int,
        bots: tuple[str, ...],
        skill: bool,
        skill_games: int | None,
        max_turns: int,
        workers: int | None,
        engine: str,
        **rest: Any,
    ) -> Any:
        searching = any(bot.startswith("mcts") for bot in bots)
        games = games or (_GAMES_OF_SEARCH if searching else _GAMES)
        skill_games = skill_games or _GAMES_OF_SEARCH * skill
        return command(
            plan=Plan(games, seed, bots, max_turns, engine, workers, skill_games), **rest
        )

    return with_plan


def _in_a_folder(_ctx: click.Context, _flag: click.Parameter, path: Path | None) -> Path | None:
    if path and not os.path.isdir(path.parent):
        raise click.BadParameter(f"There is no folder {str(path.parent)!r}.")
    return path


def file_flag(name: str, about: str) -> Callable[[Command], Command]:
    """A file to write. It is looked at first, so that a slip does not waste a long run."""
    kind = click.Path(path_type=Path, dir_okay=False, writable=True, readable=False)
    return click.option(f"--{name}", f"{name}_file", type=kind, callback=_in_a_folder, help=about)


@contextmanager
def crew_for(plan: Plan, games: int, native: bool, label: str = "") -> Iterator["Crew"]:
    """Threads for native games and processes for others, with a progress bar on a terminal."""
    from ruleplay.analysis.batches import Crew, cores

    workers = min(plan.workers or cores(), games)
    with ExitStack() as stack:
        executor = progress = None
        if workers > 1 and not native:
            executor = stack.enter_context(_processes(workers))
        if sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # No thread of its own, since workers may be forked.
            bar = tqdm(desc=label, total=games, unit=" games", leave=False, delay=0.3, miniters=1)
            progress = stack.enter_context(bar).update
        try:
            yield Crew(executor, workers, progress)
        except BrokenExecutor:
            advice = "If memory ran out, try fewer --workers."
            raise click.ClickException(f"A worker was ended from outside. {advice}") from None


def _processes(workers: int) -> Executor:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # A forked worker begins with the compiled and the solved game. Only Linux forks safely.
    context = get_context("fork" if sys.platform == "linux" else None)
    return ProcessPoolExecutor(workers, context, _end_with_the_parent)


def _end_with_the_parent() -> None:
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def watch() -> None:
        parent = parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


def spelled(data: object) -> str:
    """A value as `--set` takes it."""
    if isinstance(data, tuple):
        return f"[{','.join(map(spelled, data))}]"
    if isinstance(data, str):
        return data if data.isidentifier() and data not in values.CONSTANTS else values.quote(data)
    words = [word for word, value in values.CONSTANTS.items() if value is data]
    return words[0] if words else str(data)


def with_run_command(fault: GameFault, origin: Origin, max_turns: int) -> RuleplayError:
    """The fault, with the command that shows its game alone."""
    setup, play = origin.choices.setup, fault.play
    players = setup.players
    if not isinstance(players, int | None):
        quoted = ('"' + name.replace('"', '""') + '"' for name in players)
        players = list(quoted if any(set(name) & set(',"') for name in players) else players)
    flags: list[tuple[str, object]] = [
        ("--variant", setup.variant),
        *(("--with", rule) for rule in origin.choices.house_rules),
        ("--players", ",".join(players) if isinstance(players, list) else players),
        *(("--set", f"{name}={spelled(data)}") for name, (data, _) in setup.settings.items()),
        ("--from", origin.trace),
        ("--turn", origin.turn),
        (
            "--bots",
            ",".join(play.bots) if set(play.bots or ()) - {"random"} and play.bots else None,
        ),
        ("--max-turns", max_turns if max_turns > DEFAULT_MAX_TURNS else None),
        ("--seed", play.seed),
        ("--index", play.index),
    ]
    words = ["ruleplay", "run", *filter(None, [origin.game])]
    words += [str(word) for flag in flags if flag[1] is not None for word in flag]
    found = fault.diagnostics[0]
    return RuleplayError(attrs.evolve(found, help=f"{found.help} To see it: {shlex.join(words)}"))
