"""Gives the inputs of a trace to other rules."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from ruleplay.compiler.compose import compose
from ruleplay.compiler.variants import variants_of
from ruleplay.diagnostics.record import RuleplayError, error
from ruleplay.diagnostics.words import Phrase
from ruleplay.model.setup import Setup
from ruleplay.runtime import history, notation
from ruleplay.runtime.game import Game
from ruleplay.runtime.history import Moment, MomentKind
from ruleplay.runtime.play import GameFault, Play
from ruleplay.sources.layers import Stack, open_stack, with_house_rule
from ruleplay.sources.loader import DISK, Loader, Reference
from ruleplay.syntax import tree as syntax
from ruleplay.traces.follow import Follower
from ruleplay.traces.lines import InputLine
from ruleplay.traces.read import Script


class Changes(NamedTuple):
    """What is to differ from the rules that a trace names."""

    rules: Reference | None = None
    """Takes the place of all the trace's files, its house rules included."""
    house_rules: tuple[Reference, ...] = ()
    setup: Setup = Setup()
    loader: Loader = DISK
    """Finds these files, and those that the trace names."""

    def __bool__(self) -> bool:
        return bool(self.rules or self.house_rules or self.setup.variant or self.setup.settings)

    def stack(self, own: Stack) -> Stack:
        """The files of the other rules."""
        stack = open_stack(self.rules, (), self.loader) if self.rules else own
        for rule in self.house_rules:
            stack = with_house_rule(stack, rule)
        return stack

    def seated(self, script: Script) -> Setup:
        """The trace's own choices. Players can be named only if it names none."""
        own, asked = script.setup, self.setup.players
        if own.players is None:
            return own._replace(players=asked)
        assert not isinstance(own.players, int)
        if asked not in (None, len(own.players), own.players):
            raise error("bad-request.players-from", None).also(
                own.players_at, Phrase("trace/its-players")
            )
        return own

    def merged(self, script: Script, own: Stack, stack: Stack) -> Setup:
        """The trace's variant, options and cells hold as far as the other rules have them, and
        leave them open: a new file that sets one is meant to change it."""
        kept = self.seated(script)
        if self.setup.variant or (self.rules and kept.variant not in variants_of(stack)):
            kept = kept._replace(variant=self.setup.variant, variant_at=None)
        rules = compose(stack, kept.variant, kept.variant_at)
        old = {line.span.text for layer in own for line in _settings_in(layer.tree.declarations)}
        lines = (*rules.settings.values(), *chain(*rules.kind_changes.values()))
        decided = {_name_set(line) for line in _settings_in(lines) if line.span.text not in old}
        settings = {
            name: value
            for name, value in kept.settings.items()
            if ("." in name or ("option", name) in rules.declarations) and name not in decided
        }
        cells = {name for name in settings if "." in name and name not in self.setup.settings}
        kept = kept._replace(settings={**settings, **self.setup.settings})
        return _without_unknown(cells, stack, kept)


def _without_unknown(cells: set[str], stack: Stack, setup: Setup) -> Setup:
    """Which cards and columns there are shows only when the rules are compiled."""
    try:
        if cells:
            Game(stack, setup)
    except RuleplayError as problem:
        places = [found.span for found in problem.diagnostics if found.code == "unknown-name"]
        if gone := {name for name in cells if setup.settings[name][1] in places}:
            settings = {name: one for name, one in setup.settings.items() if name not in gone}
            return _without_unknown(cells - gone, stack, setup._replace(settings=settings))
    return setup


def _name_set(line: syntax.SetOption | syntax.SetCell) -> str:
    if isinstance(line, syntax.SetCell):
        return f"{line.row.text}.{line.column.text}"
    return line.name.text


def _settings_in(nodes: Iterable[syntax.Node]) -> Iterable[syntax.SetOption | syntax.SetCell]:
    for node in nodes:
        if isinstance(node, syntax.Variant):
            yield from _settings_in(node.changes)
        elif isinstance(node, syntax.ChangeKind):
            yield from _settings_in(node.body)
        elif isinstance(node, syntax.SetOption | syntax.SetCell):
            yield node


def was_forced(moment: Moment) -> bool:
    """Whether an input had only one option."""
    before = moment.previous
    return moment.only_move or bool(before and before.position.drawn == moment.position.drawn)


class Rejudger(Follower):
    """Follows only the inputs. What was forced under the trace's own rules was nobody's choice,
    so it counts the same whether or not it has a line, and it gives way to what is forced now."""

    def __init__(self, play: Play, script: Script, recorded: Follower | None) -> None:
        steps = recorded.steps if recorded else script.steps
        inputs = [line for line in steps if isinstance(line, InputLine | syntax.Given)]
        super().__init__(play, tuple(inputs))
        self._recorded = recorded
        self._moments: dict[syntax.Node, Moment] = {}
        self._left_out: dict[syntax.Node | None, list[Moment]] = {None: []}
        """The forced inputs that have no line, by the line after them."""
        for moment in history.moments(recorded.play.last) if recorded else ():
            line = recorded.line_of(moment) if recorded else None
            if moment.kind is not MomentKind.TURN and line:
                self._moments[line] = moment
                self._left_out[line], self._left_out[None] = self._left_out[None], []
            elif moment.kind is MomentKind.INPUT:
                self._left_out[None].append(moment)

    def follow(self, line: syntax.Node) -> None:
        """One input."""
        moment = self._moments.get(line)
        for forced in self._left_out.pop(line if moment else None, ()):
            self._if_asked(forced, None)
        if moment and isinstance(line, InputLine) and was_forced(moment):
            self._if_asked(moment, line)
        else:
            super().follow(line)

    def skip_to(self, upcoming: syntax.Node | None) -> None:
        """At the end, the forced inputs after the last line come first."""
        for forced in self._left_out.pop(None, ()) if upcoming is None else ():
            self._if_asked(forced, None)
        super().skip_to(upcoming)

    def skip_namesakes(self, line: InputLine) -> None:
        """The trace's own rules have settled which decision a line is for."""
        if line not in self._moments:
            super().skip_namesakes(line)

    def _if_asked(self, forced: Moment, line: InputLine | None) -> None:
        assert self._recorded and forced.site
        game, play = self._recorded.play.game.compiled, self.play
        head = notation.input_head(game, forced.site, forced.subject, quoted=False)
        probe = play.copy()
        with suppress(GameFault):
            while probe.head != head and probe.turns <= play.turns + 1:
                if probe.held:
                    probe.release()
                elif len(probe.legal) == 1:
                    probe.answer(probe.legal[0])
                else:
                    break
        if probe.head != head or probe.site is None:
            return
        play.last, play.holding = probe.last, probe.holding
        legal = play.legal
        option = legal[0] if len(legal) == 1 else probe.site.option(forced.site.data(forced.option))
        if line and (option is None or option not in legal):
            self.option_of(line)
        elif line and option is not None:
            self.take(line, option)
        elif option is not None and option in legal:
            play.answer(option)
