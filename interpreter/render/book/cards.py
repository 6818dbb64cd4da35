"""What a book says of card tables, piles and teams, besides the file's own sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ruleplay.diagnostics.words import say
from ruleplay.model import piles
from ruleplay.model.attributes import Attribute, Sight, Words
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import SiteKind
from ruleplay.model.types import Kind, PileOf, Type, core
from ruleplay.render.book.entries import CardTable
from ruleplay.render.narration.names import Names
from ruleplay.render.palette import Paint, Palette
from ruleplay.render.picture.tile_faces import tile_face
from ruleplay.render.tiles import tiles_of

_TIMES = "\N{NO-BREAK SPACE}\N{MULTIPLICATION SIGN}\N{NO-BREAK SPACE}"
_MOST_LISTED = 12
"""Of the different cards that a pile begins with."""


def card_table(game: Compiled, kind: Kind) -> CardTable:
    """The columns that the rules use, and last the text."""
    names = Names(game)
    columns = [column for column in game.tree.columns if column.kind is kind]
    rows = []
    for index, card in enumerate(kind.members):
        cells = [names.value(column.type, game.cell(column, index)) for column in columns]
        text = [game.words.text(kind.sentences.get(card, ""))] * bool(kind.sentences)
        rows.append((names.value(kind, (index,)), *cells, *text))
    headings = [names.of(kind.name), *map(game.words.heading, columns)]
    pictures = []
    if (tiles := tiles_of(game)) and kind is tiles.kind:
        palette = Palette(game)
        pictures = [tile_face(palette, tiles, tile) for tile in range(len(kind))]
    return CardTable(headings + [say("book/card-text")] * bool(kind.sentences), rows, pictures)


def tile_facts(game: Compiled) -> Iterator[str]:
    """How far a board of tiles can grow, and what its places and turnings are called."""
    if tiles := tiles_of(game):
        columns, rows = (max(axis) - min(axis) + 1 for axis in zip(*tiles.cells, strict=True))
        yield say(
            "tiles/book-open" if tiles.reach else "tiles/book-rim", columns=columns, rows=rows
        )
        yield say("tiles/book-names")


def sight_of(game: Compiled, attribute: Attribute) -> Iterator[str]:
    """Who sees it."""
    is_pile, sight = isinstance(attribute.type, PileOf), attribute.sight
    if attribute.size_hidden and not is_pile and sight in (Sight.OWNER, Sight.NOBODY):
        yield say("book/secret")
        return
    if sight is Sight.NOBODY:
        yield say("book/face-down-pile" if is_pile else "book/seen-by-nobody")
    elif attribute.secret or is_pile:
        key = f"book/{sight.replace(' ', '-')}"
        yield say(_about(game, attribute, key) if sight is Sight.TOP else key)
    if attribute.size_hidden:
        yield say("book/size-hidden")


def pile_facts(game: Compiled, pile: Attribute, of: PileOf) -> Iterator[str]:
    """What it begins with, if that is the same for all its owners, and how it is refilled."""
    names = Names(game)
    if len(set(pile.start)) == 1:
        cards = Counter(card for card in piles.cells(of, pile.start[0]) if card is not None)
        listed = (
            f"{count}{_TIMES}" * (count > 1) + names.member(of.item, card)
            for card, count in cards.items()
        )
        key = "book/pile-begins" if len(cards) <= _MOST_LISTED else "book/pile-begins-many"
        key = _about(game, pile, key) if cards else "book/pile-empty"
        yield say(key, count=cards.total(), cards=", ".join(listed))
    if pile.refill:
        other, stays = pile.refill
        key = "book/refilled-but-top" if stays else "book/refilled"
        yield say(_about(game, pile, key), pile=names.of(other.name))


def _about(game: Compiled, pile: Attribute, key: str) -> str:
    """The key of the same sentence about tiles, if the pile holds those."""
    tiles = tiles_of(game)
    return f"{key}-tiles" if tiles and core(pile.type) is tiles.kind else key


def are_cards(game: Compiled, kind: Kind) -> bool:
    """Whether its members lie in piles, or are dealt."""
    piled = {one.type.item for one in game.attributes if isinstance(one.type, PileOf)}
    dealt = {site.parts[0].item for site in game.sites if site.kind is SiteKind.DEAL}
    return kind in piled | dealt


def title_for(game: Compiled, kinds: Iterable[Kind]) -> str:
    """Of the chapter that lists them."""
    tiles = tiles_of(game)
    sorts = {
        "tiles" if tiles and kind is tiles.kind else "cards" if are_cards(game, kind) else "tables"
        for kind in kinds
    }
    return say(f"book/{sorts.pop() if len(sorts) == 1 else 'tables'}")


def showing(names: Names, name: str, arguments: Iterable[tuple[Type, Words]]) -> str:
    """A field or an event, with what is printed on it."""
    shown = [names.value(*argument) for argument in arguments]
    return say("book/showing", name=name, shown=", ".join(shown)) if shown else name


def stack_facts(stack: Attribute, pieces: list[Paint]) -> str:
    """How many of each piece there are on the whole board."""
    of = stack.type
    assert isinstance(of, PileOf)
    found = Counter(piece or 0 for words in stack.start for piece in piles.cells(of, words))
    listed = [f"{n}{_TIMES}" * (n > 1) + pieces[piece].name for piece, n in sorted(found.items())]
    is_short = 0 < len(listed) <= _MOST_LISTED
    return say("book/stack-of" if is_short else "book/stack", pieces=", ".join(listed))


def seats_of(game: Compiled, team: int) -> str:
    """Who is in a team when the game begins."""
    starts = game.tree.team.start if game.tree.team else ()
    seats = [seat + 1 for seat, words in enumerate(starts) if words == (team,)]
    return say("book/team-seats" if seats else "book/team-formed", count=len(seats), seats=seats)


def aim_of(game: Compiled) -> str:
    """What the `players play` line says."""
    said = (words.replace(" ", "-") for words in game.scoring.aim if words)
    return " ".join(say(f"book/aim-{words}") for words in said)
