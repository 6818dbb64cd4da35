"""Points from a fault in one of many games to the command that plays that game again."""

import attrs

from ruleplay.cli.flags import Origin, spelled
from ruleplay.cli.shell import command_line
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.machine.executor import DEFAULT_MAX_TURNS
from ruleplay.runtime.play import GameFault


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
    words = ["run", *filter(None, [origin.game])]
    words += [str(word) for flag in flags if flag[1] is not None for word in flag]
    found, line = fault.diagnostics[0], command_line(*words)
    return RuleplayError(attrs.evolve(found, advice=(*found.advice, f"To see it: {line}")))
