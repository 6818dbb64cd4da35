"""What is chosen before a game begins."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ruleplay.diagnostics.spans import Span

Setting = tuple[object, Span | None]
"""An option's value as data, and the line that sets it, if a file does."""


class Setup(NamedTuple):
    """The spans say where it was chosen, if that was in a file."""

    variant: str | None = None
    players: int | Sequence[str] | None = None
    settings: Mapping[str, Setting] = {}
    variant_at: Span | None = None
    players_at: Span | None = None
    seat_word: str = "Player"
    """Players without names have this and their number."""
