"""What a box of cards holds, and what it takes to bring an older one up to date."""

import hashlib
import io
import json
import logging
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from ruleplay.diagnostics import limits
from ruleplay.diagnostics.record import error
from ruleplay.render.paper.decks import Deck, Face
from ruleplay.sources import reading

ATTACHED = "ruleplay-cards.json"
"""Every kit carries the list of all its game's cards, also of those that it leaves out."""


class Listed(NamedTuple):
    """A card in a box. `front` is the same for two cards only if they look the same."""

    deck: str
    name: str
    title: str
    copies: int
    front: str
    back: list[str]


class Change(NamedTuple):
    """`why` ends a key of the catalogue."""

    title: str
    copies: int
    why: str


def front_of(face: Face) -> str:
    """Files are named by their content, so a picture counts too."""
    return hashlib.sha256(json.dumps(face).encode()).hexdigest()[:16]


def listed_in(kit: Path) -> list[Listed]:
    """The cards of a kit that was printed earlier."""
    from pypdf import PdfReader

    content = reading.read_bytes(kit, limits.KIT_BYTES, str(kit))
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        rows = json.loads(PdfReader(io.BytesIO(content)).attachments[ATTACHED][0])
        return [
            Listed(str(deck), str(name), str(title), int(copies), str(front), [*map(str, back)])
            for deck, name, title, copies, front, back in rows
        ]
    except Exception:  # pypdf raises all sorts for a damaged file.
        raise error("unreadable-file.kit", None, file=kit) from None


def still_to_print(decks: list[Deck], old: list[Listed]) -> list[Deck]:
    """With only the copies that the old box lacks."""
    there = Counter({(card.deck, card.name, card.front): card.copies for card in old})
    found = []
    for deck in decks:
        cards = (
            card._replace(copies=card.copies - there[deck.name, card.name, front_of(card.face)])
            for card in deck.cards
        )
        found.append(deck._replace(cards=[card for card in cards if card.copies > 0]))
    return [deck for deck in found if deck.cards]


def surplus(own: list[Listed], others: list[Listed], *why: str) -> list[Change]:
    """The cards that one box has over another. `why` is for those that the other lacks, that look
    different there, and that are fewer there."""
    by_name = {(card.deck, card.name): card for card in others if card.copies}
    found = []
    for card in own:
        other = by_name.get((card.deck, card.name))
        if other is None or other.front != card.front:
            found.append(Change(card.title, card.copies, why[other is not None]))
        else:
            found.append(Change(card.title, card.copies - other.copies, why[2]))
    return [change for change in found if change.copies > 0]
