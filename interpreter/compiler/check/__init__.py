"""From the declarations in force to the checked tree."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from ruleplay.compiler.check import (  # noqa: F401 (they register themselves)
    chance,
    implied,
    movement,
    names,
    piles,
    restart,
    standings,
    turns,
)
from ruleplay.compiler.check.abilities import check_ability_names
from ruleplay.compiler.check.attributes import declare_attributes, lay_out, start_values
from ruleplay.compiler.check.boards import declare_board
from ruleplay.compiler.check.context import Checker
from ruleplay.compiler.check.decisions import refuse_unknown_decisions
from ruleplay.compiler.check.declarations import declare_names
from ruleplay.compiler.check.definitions import scores
from ruleplay.compiler.check.dice import declare_dice
from ruleplay.compiler.check.examples import example_lines
from ruleplay.compiler.check.furnishing import furnish
from ruleplay.compiler.check.hidden_rolls import hidden_rolls
from ruleplay.compiler.check.later import check_put_off
from ruleplay.compiler.check.looks import declare_looks
from ruleplay.compiler.check.measures import with_measures
from ruleplay.compiler.check.options import check_options
from ruleplay.compiler.check.pile_types import declare_piles
from ruleplay.compiler.check.shapes import declare_shapes
from ruleplay.compiler.check.tile_board import check_attributes
from ruleplay.compiler.check.triggers import declare_triggers, invariants
from ruleplay.compiler.check.wording import wording_of
from ruleplay.compiler.keys import declaration
from ruleplay.compiler.rules import Rules, player_counts
from ruleplay.compiler.variants import variants_of
from ruleplay.diagnostics.record import RuleplayError
from ruleplay.model import brought, tree
from ruleplay.model.checked import CheckedGame
from ruleplay.model.declarations import RuleFile
from ruleplay.model.setup import Setting
from ruleplay.model.types import PileOf, blank
from ruleplay.sources.layers import Layer
from ruleplay.syntax import tree as syntax

if TYPE_CHECKING:
    from ruleplay.model.outline import Outline

__all__ = ["Checker", "check"]


def check(ctx: Checker, settings: Mapping[str, Setting], lines: syntax.Nodes = ()) -> CheckedGame:
    """`lines` are those of an example to run. Only errors that leave names in doubt are raised."""
    _declare(ctx, settings, lines)
    rules = ctx.rules
    (turn,) = ctx.rules.all(syntax.Turn)
    turns.declare_phases(ctx)
    declare_triggers(ctx)
    check_ability_names(ctx)
    turns.refuse_endless_round(ctx)
    setups, round_setups, round_endings = (
        turns.bodies_of(ctx, sort) for sort in turns.OUTSIDE_TURNS
    )
    always, body = invariants(ctx), turns.turn_of(ctx, turn)
    between_rounds = turns.between_rounds(ctx, round_endings, turn.span)
    check_put_off(ctx)
    points: tuple[tree.Expr, ...] = ()
    with ctx.findings.gathering():
        points = scores(ctx, turn.span) if rules.score else ()
    ranking = standings.standings(ctx, turn.span)
    scoring = standings.scoring(ctx)
    refuse_unknown_decisions(ctx)
    checked_lines = example_lines(ctx, lines)
    wording = wording_of(ctx)
    ctx.findings.forget_unknown(ctx.broken)
    game = CheckedGame(
        files=tuple(_file(layer) for layer in rules.stack),
        variants={n: declaration(("variant", n), v) for n, v in variants_of(rules.stack).items()},
        variant=rules.variant,
        player_counts=player_counts(rules),
        declarations={key: declaration(key, node) for key, node in rules.declarations.items()},
        board_name=rules.board.name.text if rules.board else None,
        kinds=tuple(ctx.kinds),
        players=ctx.players,
        options=ctx.options | {n: c for table in ctx.tables for n, c in table.settings.items()},
        columns=tuple(t.read[name] for t in ctx.tables for name in t.headings if name in t.read),
        attributes=tuple(ctx.attributes),
        dice=tuple(ctx.dice),
        board=ctx.board,
        fields=ctx.fields,
        labels=ctx.label_kind,
        events=ctx.events,
        looks=ctx.looks,
        setups=setups,
        turn=body,
        after_turn=turns.after_turn(ctx, turn.span),
        next_seat=standings.seat_after(ctx, tree.Active(turn.span, ctx.players), turn.span),
        turns_to_miss=ctx.brought.get(brought.TURNS_TO_MISS),
        team=ctx.brought.get(brought.TEAM),
        triggers=tuple(trigger.watch for trigger in ctx.triggers),
        invariants=always,
        round_setups=round_setups,
        round_endings=round_endings,
        between_rounds=between_rounds,
        round_number=ctx.brought.get(brought.ROUND_NUMBER),
        scoring=scoring,
        scores=points,
        standings=ranking,
        hidden_rolls=hidden_rolls(ctx, (*(one.watch for one in ctx.triggers), *always)),
        example_lines=checked_lines,
        bodies=tuple(ctx.instances.values()),
        references=ctx.references,
        errors=tuple(ctx.findings.in_order()),
        make_outline=partial(_outline, rules),
        wording=wording,
    )
    return with_measures(ctx, game)


def _outline(rules: Rules, game: CheckedGame) -> "Outline":
    from ruleplay.compiler.check.outline import outline_of

    return outline_of(rules, game)


def _file(layer: Layer) -> RuleFile:
    line = layer.heading
    title, doc = (line.title.text, syntax.doc_of(line)) if line else (None, "")
    return RuleFile(layer.source, title, doc, layer.sheets, layer.language, layer.glossary)


def _declare(ctx: Checker, settings: Mapping[str, Setting], lines: syntax.Nodes) -> None:
    with ctx.findings.gathering():
        declare_names(ctx, settings)
    ctx.findings.forget_unknown(ctx.broken)
    ctx.findings.raise_errors()
    with ctx.findings.gathering():
        declare_dice(ctx)
        declare_board(ctx)
        declare_shapes(ctx)
        check_options(ctx, settings)
        for table in ctx.tables:
            table.check()
        _attributes(ctx, lines)
        declare_looks(ctx)
        return
    raise RuleplayError(*ctx.findings.in_order())


def _attributes(ctx: Checker, lines: syntax.Nodes) -> None:
    declared = declare_attributes(ctx, lines)
    placed = furnish(ctx) | implied.seated_teams(ctx)
    for attribute, node in sorted(declared, key=lambda pair: pair[0] not in placed):
        if not isinstance(attribute.type, PileOf):
            with ctx.findings.gathering():
                start_values(ctx, attribute, node, placed.get(attribute, {}))
            attribute.start = attribute.start or [blank(attribute.type)] * attribute.count
    declare_piles(ctx, [pair for pair in declared if isinstance(pair[0].type, PileOf)], placed)
    if ctx.board and ctx.board.tiles:
        check_attributes(ctx, ctx.board.tiles)
    lay_out(ctx)
