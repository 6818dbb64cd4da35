"""The shipped games and the folder's own, with a picture of each."""

from pathlib import Path

from ruleplay.compiler.compose import compose
from ruleplay.compiler.rules import player_counts
from ruleplay.compiler.traits import GROUPS, traits_of
from ruleplay.diagnostics.languages import language
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.diagnostics.words import say
from ruleplay.model.setup import Setup
from ruleplay.render.box_art import box_art_svg
from ruleplay.runtime.game import Game
from ruleplay.sources import loader
from ruleplay.sources.layers import about_of, title_of
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Json, Visitor


class Gallery:
    """What it has worked out of the shipped games, it keeps for each language."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._groups: dict[str, Json] = {}
        self._pictures: dict[tuple[str, str], str] = {}

    def shipped(self, _visitor: Visitor) -> Json:
        """In the groups of `list`, beginning with the boards."""
        if language() not in self._groups:
            games = [self._entry(name) for name in loader.shipped_games()]
            self._groups[language()] = [
                {
                    "title": say(f"list/group/{group}").removesuffix(":"),
                    "games": [one for one in games if one["group"] == group],
                }
                for group in sorted(GROUPS, key=lambda group: group == "dice")
            ]
        return self._groups[language()]

    def own(self, _visitor: Visitor) -> Json:
        """A file that cannot be read is there too, so that it can be opened and mended."""
        games = [self._entry(name) for name in self._folder.names(loader.SUFFIX)]
        return {"folder": self._folder.root.name, "games": games}

    def picture(self, _visitor: Visitor, game: str) -> str:
        """As SVG."""
        key = language(), game
        found = self._pictures.get(key) or box_art_svg(Game(self._folder.stack(game), Setup()))
        if game in loader.shipped_games():
            self._pictures[key] = found
        return found

    def _entry(self, name: str) -> Json:
        try:
            stack = self._folder.stack(name)
            rules = compose(stack)
            counts = player_counts(rules)
            players = "list/range-of-players" if counts[1:] else "list/players"
            return {
                "name": name,
                "title": title_of(stack),
                "about": about_of(stack),
                "players": say(players, fewest=counts[0], count=counts[-1]),
                "group": traits_of(rules).group,
                "base": title_of(stack[:1]) if stack[1:] else None,
            }
        except RuleplayError as problem:
            about = problem.diagnostics[0].message
            return {"name": name, "title": Path(name).stem, "about": about, "broken": True}
