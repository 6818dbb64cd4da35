"""Points from one of many games to the command that plays that game again."""

from collections.abc import Sequence
from pathlib import Path

from ruleplay.analysis.variations import spelled
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.model.setup import Setup
from ruleplay.runtime.play import Play


def run_flags(
    play: Play,
    house_rules: Sequence[str],
    setup: Setup,
    trace: Path | None,
    turn: int | None,
    max_turns: int,
) -> list[str]:
    """What `ruleplay run` needs besides the name of the game."""
    players = setup.players
    if not isinstance(players, int | None):
        quoted = ('"' + name.replace('"', '""') + '"' for name in players)
        players = list(quoted if any(set(name) & set(',"') for name in players) else players)
    flags: list[tuple[str, object]] = [
        ("--variant", setup.variant),
        *(("--with", rule) for rule in house_rules),
        ("--players", ",".join(players) if isinstance(players, list) else players),
        *(("--set", f"{name}={spelled(data)}") for name, (data, _) in setup.settings.items()),
        ("--from", trace),
        ("--turn", turn),
        (
            "--bots",
            ",".join(play.bots) if set(play.bots or ()) - {"random"} and play.bots else None,
        ),
        ("--max-turns", max_turns if max_turns > DEFAULT_MAX_TURNS else None),
        ("--seed", play.seed),
        ("--index", play.index),
    ]
    return [str(word) for flag in flags if flag[1] is not None for word in flag]
