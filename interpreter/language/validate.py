"""`check`: every variant of a game, for every number of players."""

from collections.abc import Sequence

import attrs

from ruleplay.language import lowering
from ruleplay.language.checks.examples import check_examples
from ruleplay.language.checks.program import program_faults
from ruleplay.language.checks.statements import idle_statements
from ruleplay.language.checks.unused import unused
from ruleplay.language.checks.ways import board_faults
from ruleplay.language.compose import Rules, compose, variants_to_try
from ruleplay.language.diagnostics import Diagnostic, Findings, listing
from ruleplay.language.mentions import pointed
from ruleplay.language.pipeline import Setup, player_counts, seat_players
from ruleplay.language.stack import Stack

_Case = tuple[str | None, int]
"""A variant and a number of players."""


def validate(stack: Stack, setup: Setup) -> list[Diagnostic]:
    """All findings. What `setup` leaves open is tried with each of its values."""
    findings = Findings()
    tried: dict[_Case, Findings] = {}
    in_examples, sound = Findings(), True
    for variant in variants_to_try(stack, setup.variant):
        with findings.gathering():
            rules = compose(stack, variant)
            for players in [setup.players] if setup.players is not None else player_counts(rules):
                case = (variant, players if isinstance(players, int) else len(players))
                tried[case] = Findings()
                sound &= _check(rules, players, setup, tried[case], in_examples)
    if sound and not findings.found:
        findings.add(*unused(stack))
        for layer in stack:
            findings.add(*idle_statements(layer.tree))
        findings.add(*in_examples.found.values())
    for some in tried.values():
        for place, found in some.found.items():
            findings.add(_narrowed(found, [c for c in tried if place in tried[c].found], [*tried]))
    return pointed(stack, findings.in_order())


def _check(
    rules: Rules,
    players: int | Sequence[str],
    setup: Setup,
    findings: Findings,
    in_examples: Findings,
) -> bool:
    """Whether names and types are right. Only then is the game looked at as a whole."""
    with findings.gathering():
        ctx = lowering.check(rules, seat_players(rules, players, None), setup.settings, (), False)
        ctx.for_speed = False
        lowering.lower(ctx, ())
        findings.add(*program_faults(ctx), *board_faults(ctx))
        if not setup.settings:
            check_examples(ctx, in_examples)
        return True
    return False


def _narrowed(found: Diagnostic, cases: list[_Case], tried: list[_Case]) -> Diagnostic:
    """Says so if a finding is only in some variants, or only with some numbers of players."""
    variants = list(dict.fromkeys(variant for variant, _ in cases))
    counts = sorted({count for _, count in cases})
    parts = []
    if len(variants) < len({variant for variant, _ in tried}):
        parts.append(f"in variant {listing(variants, 'or')}")
    if len(counts) < len({count for variant, count in tried if variant in variants}):
        parts.append(f"with {listing(counts, 'or')} player{'s' * (counts != [1])}")
    if not parts:
        return found
    return attrs.evolve(found, because=f"{found.because} This is so {' '.join(parts)}.".strip())
