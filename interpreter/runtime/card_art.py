"""The pictures of a loaded game's cards."""

from ruleplay.model.compiled import Compiled
from ruleplay.model.types import Artwork, PictureCell


def pictures_of(game: Compiled) -> dict[PictureCell, Artwork]:
    """Pillow is loaded only if there are any."""
    cells = [cell for kind in game.tree.kinds for cell in kind.pictures.values()]
    if not cells:
        return {}
    from ruleplay.compiler.card_pictures import read_pictures

    return read_pictures(cells)
