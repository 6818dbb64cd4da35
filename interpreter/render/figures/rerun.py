"""Points from one of many games to the command that plays that game again."""

from collections.abc import Sequence
from pathlib import Path

from ruleplay.analysis.simulation.matches import Match
from ruleplay.analysis.variations import spelled
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.model.setup import Setup
from ruleplay.runtime.play import Play

_Flags = list[tuple[str, object]]


def run_flags(
    play: Play,
    house_rules: Sequence[str],
    setup: Setup,
    trace: Path | None,
    turn: int | None,
    max_turns: int,
) -> list[str]:
    """What `ruleplay run` needs besides the name of the game."""
    flags = [("--from", trace), ("--turn", turn), *_played_by(play.bots or (), max_turns)]
    return _words(
        [*_chosen(house_rules, setup), *flags, ("--seed", play.seed), ("--index", play.index)]
    )


def match_flags(match: Match, house_rules: Sequence[str], setup: Setup) -> list[str]:
    """What `ruleplay simulate` needs besides the name of the game and the number of games."""
    bots = match.lineups[0]
    flags = _played_by(bots[:1] if len(set(bots)) == 1 else bots, DEFAULT_MAX_TURNS)
    flags += [("--max-turns", match.max_turns)] * (match.max_turns != DEFAULT_MAX_TURNS)
    return _words([*_chosen(house_rules, setup), *flags, ("--seed", match.seed or None)])


def _chosen(house_rules: Sequence[str], setup: Setup) -> _Flags:
    players = setup.players
    if not isinstance(players, int | None):
        quoted = ('"' + name.replace('"', '""') + '"' for name in players)
        players = list(quoted if any(set(name) & set(',"') for name in players) else players)
    return [
        ("--variant", setup.variant),
        *(("--with", rule) for rule in house_rules),
        ("--players", ",".join(players) if isinstance(players, list) else players),
        *(("--set", f"{name}={spelled(data)}") for name, (data, _) in setup.settings.items()),
    ]


def _played_by(bots: Sequence[str], max_turns: int) -> _Flags:
    return [
        ("--bots", ",".join(bots) if set(bots) - {"random"} else None),
        ("--max-turns", max_turns if max_turns > DEFAULT_MAX_TURNS else None),
    ]


def _words(flags: _Flags) -> list[str]:
    return [str(word) for flag in flags if flag[1] is not None for word in flag]
