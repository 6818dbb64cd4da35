"""`check`: every variant of a game, for every number of players."""

from ruleplay.language import lowering
from ruleplay.language.compose import compose, variants_of
from ruleplay.language.diagnostics import Diagnostic, Findings
from ruleplay.language.pipeline import Setup, player_counts, seat_players
from ruleplay.language.stack import Stack


def validate(stack: Stack, setup: Setup) -> list[Diagnostic]:
    """All findings. What `setup` leaves open is tried with each of its values."""
    findings = Findings()
    variants: list[str | None] = [] if setup.variant else [*variants_of(stack)]
    for variant in variants or [setup.variant]:
        with findings.gathering():
            rules = compose(stack, variant)
            for count in [setup.players] if setup.players is not None else player_counts(rules):
                with findings.gathering():
                    ctx = lowering.check(
                        rules, seat_players(rules, count, None), setup.settings, (), False
                    )
                    lowering.lower(ctx, ())
    return findings.in_order()
