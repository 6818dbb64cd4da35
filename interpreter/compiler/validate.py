"""`check`: every variant of a game, for every number of players."""

from collections.abc import Sequence

import attrs

from ruleplay.compiler.check import Checker, check
from ruleplay.compiler.check.audit import Audit, audit
from ruleplay.compiler.check.misspellings import pointed
from ruleplay.compiler.compose import compose
from ruleplay.compiler.driver import seat_players
from ruleplay.compiler.lints.board import board_faults
from ruleplay.compiler.lints.field_order import ranked_fields
from ruleplay.compiler.lints.program import program_faults
from ruleplay.compiler.lints.secrets import open_choices
from ruleplay.compiler.lints.statements import idle_statements
from ruleplay.compiler.lints.unused import never_set, unused
from ruleplay.compiler.lower import Emitter, lower
from ruleplay.compiler.lower.constants import Constants
from ruleplay.compiler.rules import Rules, player_counts
from ruleplay.compiler.variants import variants_to_try
from ruleplay.diagnostics.languages import LOCALES, language
from ruleplay.diagnostics.record import Diagnostic, Findings, RuleplayError
from ruleplay.diagnostics.spans import Span
from ruleplay.diagnostics.words import Phrase
from ruleplay.model.checked import CheckedGame
from ruleplay.model.setup import Setup
from ruleplay.sources.layers import Stack
from ruleplay.sources.loader import shipped_name

_Case = tuple[str | None, int]
"""A variant and a number of players."""


def validate(stack: Stack, setup: Setup, pictures: bool = False) -> list[Diagnostic]:
    """All findings. What `setup` leaves open is tried with each of its values. The cards'
    `pictures` take too long to open for an editor."""
    findings = Findings()
    tried: dict[_Case, Findings] = {}
    sound: dict[_Case, tuple[CheckedGame, Audit]] = {}
    for variant in variants_to_try(stack, setup.variant):
        with findings.gathering():
            rules = compose(stack, variant)
            for players in [setup.players] if setup.players is not None else player_counts(rules):
                case = (variant, players if isinstance(players, int) else len(players))
                tried[case] = Findings()
                with tried[case].gathering():
                    sound[case] = _check(rules, players, setup, tried[case])
    if len(sound) == len(tried) and not findings.found:
        if not setup.variant:
            _add_never_reached(stack, sound, tried)
        # The number of players changes no line, so one for each variant will do.
        for game, audited in {variant: pair for (variant, _), pair in sound.items()}.values():
            findings.add(*unused(game, audited), *idle_statements(audited.lines))
            if game.has_piles:
                findings.add(*open_choices(audited.lines))
        for game, audited in sound.values():
            findings.add(*audited.in_examples, *ranked_fields(game, audited.lines))
    kinds = [kind for game, _ in sound.values() for kind in game.kinds]
    if pictures and (cells := [cell for kind in kinds for cell in kind.pictures.values()]):
        from ruleplay.compiler.card_pictures import read_pictures

        with findings.gathering():
            read_pictures(cells)
    for some in tried.values():
        for place, found in some.found.items():
            findings.add(_narrowed(found, [c for c in tried if place in tried[c].found], [*tried]))
    is_sound = all(found.severity == "warning" for found in findings.found.values())
    return pointed(stack, findings.in_order()) + (_of_translations(stack) if is_sound else [])


def _of_translations(stack: Stack) -> list[Diagnostic]:
    """Those that come with ruleplay are read only for whoever speaks their language."""
    found: list[Diagnostic] = []
    for at, layer in enumerate(stack):
        for code in [language()] if shipped_name(layer.source) else LOCALES:
            try:
                if source := layer.translation(code):
                    from ruleplay.compiler.translatable import translation_faults

                    found += translation_faults(stack[: at + 1], code, source)
            except RuleplayError as problem:
                found += problem.diagnostics
    return found


def _check(
    rules: Rules, players: int | Sequence[str], setup: Setup, findings: Findings
) -> tuple[CheckedGame, Audit]:
    """Only if names and types are right is the game looked at as a whole."""
    checker = Checker(rules, seat_players(rules, players, None), Constants())
    game = check(checker, setup.settings)
    with_examples = not (setup.settings or game.errors)
    audited = audit(checker, game, seat_players(rules, None, None) if with_examples else None)
    spare = (found for head, found in audited.unreached.items() if head.text not in audited.used)
    if errors := [*game.errors, *(one for found in spare for one in found)]:
        raise RuleplayError(*errors)
    # A house rule may well outdate a strategy of its base. That counts only if it is played.
    if own := [n for n, s in rules.strategies.items() if s.span.source is rules.stack[-1].source]:
        from ruleplay.compiler.strategies import Strategist

        strategist = Strategist(checker, game)
        for name in own:
            with findings.gathering():
                strategist.compile(name)
    findings.add(*rules.warnings)
    lowered = Emitter()
    lower(lowered, game)
    findings.add(*program_faults(game, lowered), *board_faults(game, lowered.sites))
    if all(found.severity == "warning" for found in findings.found.values()):
        findings.add(*never_set(game, audited))
    return game, audited


def _add_never_reached(
    stack: Stack, sound: dict[_Case, tuple[CheckedGame, Audit]], tried: dict[_Case, Findings]
) -> None:
    """The errors of declarations that are named somewhere, but that no variant runs. One that only
    some variant or the base needs may well not fit the others."""
    reached: set[Span] = set()
    for game, audited in sound.values():
        reached |= {one.head for one in game.declarations.values()} - audited.unreached.keys()
    for case, (_, audited) in sound.items():
        for head, errors in audited.unreached.items():
            if head not in reached and head.source is stack[-1].source:
                tried[case].add(*errors)


def _narrowed(found: Diagnostic, cases: list[_Case], tried: list[_Case]) -> Diagnostic:
    """Says so if a finding is only in some variants, or only with some numbers of players."""
    variants = list(dict.fromkeys(variant for variant, _ in cases))
    counts = sorted({count for _, count in cases})
    some_variants = len(variants) < len({variant for variant, _ in tried})
    some_counts = len(counts) < len({count for variant, count in tried if variant in variants})
    if not (some_variants or some_counts):
        return found
    key = "only/variant" if not some_counts else "only/both" if some_variants else "only/players"
    when = Phrase(key, variants=variants, counts=counts, count=counts[-1])
    return attrs.evolve(found, reasons=(*found.reasons, when))
