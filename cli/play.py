"""`ruleplay play`."""

import io
import os
import random
import sys
from itertools import count
from pathlib import Path

import click

from ruleplay.analysis.bots.bot import restarted
from ruleplay.analysis.bots.names import BUILT_IN, parse_bot, unknown_bot
from ruleplay.cli import output
from ruleplay.cli.flags import SEEDS, Choices, game_flags
from ruleplay.cli.hotseat.loop import HUMAN, Quit, Referee
from ruleplay.cli.shell import command_line
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import Phrase, say
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.model.setup import Setup
from ruleplay.runtime.play import Play
from ruleplay.sources import loader, writing
from ruleplay.sources.output_names import check_name
from ruleplay.traces.locks import locked
from ruleplay.traces.recorder import Recorder
from ruleplay.traces.replay import replay

_INTERRUPTED = 130


@click.command("play")
@click.argument("game", required=False)
@game_flags
@click.option(
    "--bots",
    metavar="BOT,BOT",
    help="Who has each seat: human, learned, mcts, best or random. A single bot has every "
    "seat but the first. Default: human if --players gives names or dice are real, else learned.",
)
@click.option("--real-dice", is_flag=True, help="You roll real dice, and type what they show.")
@click.option("--seed", type=SEEDS, metavar="S", help="Fixes the dice. Default: a new one.")
@click.option(
    "--trace",
    "trace_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Where the game is saved. Default: a new file such as ludo-1.trace.",
)
@click.option(
    "--resume",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Go on with the game in this trace, under its own rules.",
)
def command(
    game: str | None,
    choices: Choices,
    bots: str | None,
    real_dice: bool,
    seed: int | None,
    trace_file: Path | None,
    resume: Path | None,
) -> None:
    """Play at the terminal, against bots or other people.

    The game is saved after every roll and choice. At any question, type "help".
    """
    new_seed = random.randrange(1_000_000) if seed is None else seed
    comments = None
    hold = click.get_current_context().with_resource
    if resume and os.path.realpath(trace_file or resume) == os.path.realpath(resume):
        hold(locked(resume))  # before it is read, or a move could come in between
        own_file = resume
    else:
        check_name(trace_file, ".trace", ())
        own_file = None
    if resume:
        if game or choices.house_rules or choices.setup != Setup():
            raise click.UsageError(say("play/resumed-keeps"))
        found = replay(resume)
        if found.stop:
            raise RuleplayError(found.stop.diagnostic)
        play, comments = found.play, found.comments()
        kept = play.seed if play.bots and seed is None else new_seed
        play = restarted(play, kept, play.index, max(DEFAULT_MAX_TURNS, found.turns))
        default = HUMAN
    elif game:
        play = choices.load(game).start(new_seed)
        named = isinstance(choices.setup.players, list)
        default = HUMAN if real_dice or named or len(play.game.players) == 1 else "learned"
    else:
        raise click.UsageError(say("flags/no-game"))
    play.real_dice |= real_dice
    play.bots = play.bots if resume and not bots and play.bots else _seats(play, bots or default)
    _check_seats(play, play.bots)
    referee = Referee(play)
    referee.prepare()
    path = own_file or _new_file(play, trace_file)
    if not own_file:
        hold(locked(path))
    _welcome(play, path)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(
            encoding=None if sys.stdin.isatty() else "utf-8-sig", errors="replace"
        )
    try:
        referee.run(Recorder(path, comments))
    except (Quit, KeyboardInterrupt) as stop:
        output.say("\n" + say("play/to-go-on", command=command_line("play", "--resume", path)))
        raise SystemExit(0 if isinstance(stop, Quit) else _INTERRUPTED) from None
    output.say(say("play/saved", file=path))


def _seats(play: Play, bots: str) -> tuple[str, ...]:
    names = tuple(name.strip() for name in bots.split(","))
    if len(names) > 1 or len(play.game.players) == 1:
        return names
    return (HUMAN, *names * (len(play.game.players) - 1))


def _check_seats(play: Play, names: tuple[str, ...]) -> None:
    if len(names) != len(play.game.players):
        raise error("bad-request.bot-count", None, bots=len(names), players=len(play.game.players))
    known = [*BUILT_IN, HUMAN, *play.game.strategies]
    for name in names:
        if name.partition(":")[0] not in known:
            hint = Phrase("play/for-a-person", hint=suggestion(name, known), word=HUMAN)
            raise unknown_bot(name, play.game, hint)
        if name != HUMAN and parse_bot(name, play.game).strategy:
            play.game.compile_strategy(name)  # Its mistakes come before any file is written.


def _new_file(play: Play, asked: Path | None) -> Path:
    """Never one that holds something else."""
    if asked:
        if not writing.claim(asked):
            raise error("unwritable-file.game", None, file=asked)
        return asked
    name = Path(play.game.stack[0].source.name).name.removesuffix(loader.SUFFIX)
    numbered = (Path(f"{name}-{number}.trace") for number in count(1))
    return next(filter(writing.claim, numbered))


def _welcome(play: Play, path: Path) -> None:
    game = play.game
    assert play.bots
    title, variant = game.title, game.variant and game.translate(game.variant)
    output.say(say("play/variant", title=title, variant=variant) if variant else title)
    if about := game.compiled.tree.files[0].doc:
        output.say(game.translate(about))
    seats = zip(game.players, play.bots, strict=True)
    named = (name if who == HUMAN else say("play/bot", name=name, bot=who) for name, who in seats)
    output.say(", ".join(named))
    output.say(say("play/saving", file=path))
