"""The game that is played beside the editor: it follows the rules as they are edited."""

from itertools import chain, count, groupby
from pathlib import Path

from ruleplay.compiler.compose import compose
from ruleplay.compiler.driver import seat_players
from ruleplay.compiler.rules import player_counts
from ruleplay.diagnostics.languages import LOCALES
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.spans import Source
from ruleplay.diagnostics.words import say
from ruleplay.editor.formatter import format_rules
from ruleplay.model.setup import Setup
from ruleplay.render.narration.narrator import Narrator
from ruleplay.runtime import history
from ruleplay.runtime.audiences import ONLOOKER
from ruleplay.runtime.play import Play
from ruleplay.sources import loader
from ruleplay.sources.layers import Stack
from ruleplay.studio.folder import Folder
from ruleplay.studio.hub import Json, Visitor
from ruleplay.studio.in_force import in_force
from ruleplay.studio.tables.seating import HUMAN
from ruleplay.studio.tables.tables import Tables
from ruleplay.traces.carry_over import Carried, carried_over, game_for
from ruleplay.traces.divergence import DivergenceKind
from ruleplay.traces.examples.from_play import example_from, turns_played
from ruleplay.traces.examples.runner import examples_of
from ruleplay.traces.rejudge.first_difference import Side

_MOST_TURNS_LISTED = 200
_GONE = "gone"
"""Tells the page to begin another game."""


class Trials:
    """With `borrowed`, a table keeps its own variant and options, whatever the switches say."""

    def __init__(self, folder: Folder, tables: Tables) -> None:
        self._folder, self._tables = folder, tables

    def start(self, _visitor: Visitor, rules: Json, bots: bool) -> str:
        """A person has the first seat, and without `bots` all. Gives the table's id."""
        stack, setup = in_force(self._folder, rules)
        seats = len(seat_players(compose(stack, setup.variant), setup.players, None))
        names = say("studio/play/names").split(", ")[:seats]
        setup = setup._replace(players=names if len(names) == seats else seats)
        # Marks explain a difference, so with them the first edit compiles one game and not two.
        play = self._tables.game(stack, setup, (), True).start()
        return self._tables.open(play, [HUMAN, *["learned" if bots else HUMAN] * (seats - 1)])

    def follow(
        self, _visitor: Visitor, id: str, rules: Json, borrowed: bool = False, anyway: bool = False
    ) -> Json:
        """Gives a table the rules as they are now, if its game then goes as it did, or `anyway`.

        A number that is half typed must not cut a game short, so otherwise the table stays as it
        is, and the answer has the first difference. It is None if the rules have not changed.
        """
        try:
            table = self._tables.get(id)
        except RuleplayError:
            return _GONE
        old, (stack, setup) = table.play, in_force(self._folder, rules)
        setup = old.game.setup if borrowed else setup
        seats = len(old.game.players)
        if seats not in player_counts(compose(stack, setup.variant)):
            if not _moves(old):
                return _GONE
            raise error("bad-request.desk-players", None, count=seats)
        if _gist(stack, setup) == _gist(old.game.stack, old.game.setup):
            return None
        # Compiled first, so that the table does not stand still meanwhile.
        _kept = game_for(old, stack, setup, self._tables.game)
        with table.standing_still():
            old = table.play
            found = carried_over(old, stack, setup, self._tables.game)
            moves, kept = _moves(old), _moves(found.play)
            if found.differs and moves and not anyway:
                return {"moves": moves, "kept": kept, "difference": _difference(found)}
            table.go_on_from(found.play)
        return {"moves": moves, "kept": kept, "difference": None}

    def turns(self, _visitor: Visitor, id: str) -> Json:
        """The latest, as the one person at the table saw them."""
        play = self._tables.get(id).play
        people = [seat for seat, who in enumerate(play.bots or ()) if who == HUMAN]
        played = turns_played(play)[-_MOST_TURNS_LISTED:]
        narrator = Narrator(play.game.compiled, people[0] if len(people) == 1 else ONLOOKER)
        told = chain.from_iterable(narrator.tell(history.moments(play.last)))
        return [
            {"turn": turn, "told": [one.text for one in sentences if one.kind != "turn"]}
            for turn, sentences in groupby(told, lambda one: one.turn)
            if turn in played
        ]

    def example(self, _visitor: Visitor, id: str, rules: Json, first: int, last: int) -> str:
        """Of those turns, for the game's file; for a shipped game, for a file that extends it."""
        play, whole = self._tables.get(id).play, in_force(self._folder, rules)[0]
        stack = self._folder.stack(rules["game"])
        home = (stack[-1].source.path or Path()).parent
        if loader.shipped_name(stack[-1].source):
            home = self._folder.root / "_"  # As deep as the folder that `begin` will make.
        house_rules = [layer.source for layer in whole[len(stack) :]]
        taken = {one.title.text for layer in stack for one in examples_of(layer)}
        title = say("desk/example-title", count=last - first + 1, first=first, last=last)
        titles = (f"{title} ({number})" if number > 1 else title for number in count(1))
        title = next(one for one in titles if one not in taken)
        text = example_from(play, range(first, last + 1), title, stack, house_rules, home)
        return format_rules(Source(title, text))


def _gist(stack: Stack, setup: Setup) -> object:
    translations = [layer.translation(code) for layer in stack for code in LOCALES]
    return (
        [layer.texts for layer in stack],
        [one and one.text for one in translations],
        compose(stack, setup.variant).variant,
        {name: value for name, (value, _) in setup.settings.items()},
    )


def _moves(play: Play) -> int:
    return sum(bool(one.site and one.position.turns) for one in history.backwards(play.last))


def _difference(found: Carried) -> Json:
    if not (parting := found.parting):
        assert found.stop
        return {"turn": found.play.turns, "now": {"text": found.stop.message, "told": []}}
    sides = [_side(parting.recorded), _side(parting.other)]
    if parting.kind is not DivergenceKind.EFFECT:
        sides[1]["told"] = []
    elif sides[0]["told"] == sides[1]["told"]:
        sides[0]["told"] = sides[1]["told"] = []
    return {"turn": parting.turn, "before": sides[0], "now": sides[1]}


def _side(side: Side) -> dict[str, Json]:
    game = side.play.game
    (told,) = Narrator(game.compiled, None).tell([side.moment])
    return {
        "text": side.text,
        "told": [one.text for one in told if one.kind != "turn"],
        "sentence": game.compiled.words.text(side.sentence),
        "file": side.rule and side.rule.source.name,
        "line": side.rule and side.rule.line,
    }
