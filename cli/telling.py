"""`--tell` and `--why`, which print a game in sentences."""

from collections.abc import Callable
from typing import Any, TypeVar

import attrs
import click

from ruleplay.runtime.play import Play

_F = TypeVar("_F", bound=Callable[..., Any])


def tell_flags(command: _F) -> _F:
    """Gives a command `tell` and `why`."""
    why = click.option("--why", is_flag=True, help="The same, with the rule behind each sentence.")
    tell = click.option("--tell", is_flag=True, help="Tell the game in sentences.")
    return tell(why(command))


def tell_game(play: Play, seat: int | None, why: bool) -> None:
    """As a seat saw it."""
    from ruleplay.cli import screen
    from ruleplay.render.narration.narrator import narrate

    screen.tell(narrate(play, seat), with_rules=why)


def told_as_json(play: Play, seat: int | None) -> dict[str, object]:
    """What the flags add to a command's document."""
    from ruleplay.render.narration.narrator import narrate

    return {"sentences": [attrs.asdict(one) for one in narrate(play, seat)]}
