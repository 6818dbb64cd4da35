"""Which choices are too good, and which are never worth taking."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from statistics import median

from ruleplay.analysis.balance.effects import HARDLY, MOSTLY, STRONG, WEAK, Effect
from ruleplay.analysis.balance.figures import Figures
from ruleplay.analysis.balance.finding import Finding
from ruleplay.analysis.balance.prices import prices_of
from ruleplay.analysis.balance.stakes import Estimate
from ruleplay.analysis.balance.wording import percent, points
from ruleplay.diagnostics.words import Phrase, number
from ruleplay.model.compiled import Compiled

_BARGAIN = 1.5
"""A card is too cheap if it surely is worth so many times as much for its price as any dearer."""
_BY_FAR, _MOST_STRONG = 2, 3


def choice_findings(game: Compiled, figures: Figures) -> Iterator[Finding]:
    """A card that has a price is judged where it is bought, and for that price."""
    prices = prices_of(game)
    priced = {card for _, card in prices}
    ordered = sorted(figures.choices, key=lambda one: one.choice[:2])
    for (decision, _), group in groupby(ordered, lambda one: one.choice[:2]):
        rivals = list(group)
        free = [one for one in rivals if one.choice.label not in priced]
        costs = {one: prices.get((decision, str(one.choice.label))) for one in rivals}
        wares = {one: cost for one, cost in costs.items() if cost is not None}
        yield from _too_cheap(figures, wares, game.scoring.score_rows > 0)
        if len(rivals) > 2:
            yield from _too_strong(figures, free)
        yield from _never_worth(figures, [*wares, *free])
    for one in figures.choices:
        if one.breaks:
            message = Phrase("finding/breaks", choice=one.choice.called, count=one.breaks)
            yield Finding("run-time-error", message, 2, (one.choice,))


def _worths(figures: Figures, effects: Iterable[Effect]) -> dict[Effect, Estimate]:
    """Of those that are surely worth much."""
    least = STRONG * figures.unit
    return {one: w for one in effects if (w := one.worth) and w.sure > 0 and w.value >= least}


def _facts(figures: Figures, effect: Effect, worth: Estimate) -> dict[str, object]:
    loss = points(figures, worth.value)
    return {"choice": effect.choice.called, "taken": percent(effect.taken), "loss": loss}


def _is_wanted(effect: Effect, worth: Estimate) -> bool:
    """Also by those who could pay for more. A cheap card is missed just for having no stand-in."""
    return effect.taken >= MOSTLY or bool(effect.forced and effect.forced.value > -worth.value / 2)


def _too_cheap(figures: Figures, wares: dict[Effect, int], has_score: bool) -> Iterator[Finding]:
    """From the dearest down, so that one bargain does not excuse the next."""
    worths = _worths(figures, wares)
    apiece = {one: one.apiece for one in wares if one.apiece and one.apiece.sure > 0}
    rates = {one: found.value / max(1, wares[one]) for one, found in apiece.items()}

    def each(effect: Effect) -> Phrase:
        value = apiece[effect].value
        if has_score:
            return Phrase("stake/score", number=number(value, 1), count=2)
        return points(figures, value)

    for one in sorted(apiece, key=lambda one: -wares[one]):
        others = [other for other in rates if other is not one]
        dearer = [other for other in others if wares[other] > wares[one]]
        best = max(dearer or others, key=rates.__getitem__, default=None)
        is_wanted = one in worths and _is_wanted(one, worths[one])
        if best and is_wanted and apiece[one].low > _BARGAIN * wares[one] * rates[best]:
            message = Phrase(
                "finding/too-cheap",
                **_facts(figures, one, worths[one]),
                price=wares[one],
                each=each(one),
                other=best.choice.called_label,
                other_price=wares[best],
                other_each=each(best),
            )
            unpaid = 1 - wares[one] * rates[best] / apiece[one].value
            weight = 0.5 + min(1, unpaid * worths[one].value / figures.unit) / 2
            del rates[one]
            yield Finding("too-cheap", message, weight, (one.choice,))


def _too_strong(figures: Figures, effects: Sequence[Effect]) -> list[Finding]:
    """Missed far more than its rivals, and right nearly whenever it is on offer."""
    found = []
    for one, worth in _worths(figures, effects).items():
        forced, choice = one.forced, one.choice
        others = [w.value for other in effects if other is not one and (w := other.worth)]
        if choice.is_way_out or not forced or worth.value < _BY_FAR * median(others or [0]):
            continue
        if forced.value > -WEAK * figures.unit and one.taken >= MOSTLY:
            key = "finding/strong-card" if choice.is_card else "finding/strong-choice"
        elif choice.is_card and forced.sure > 0:
            key = "finding/underrated-card"
        else:
            continue
        message = Phrase(key, **_facts(figures, one, worth))
        found.append(Finding("strong-choice", message, worth.value / figures.unit, (choice,)))
    return sorted(found, key=lambda one: -one.weight)[:_MOST_STRONG]


def _never_worth(figures: Figures, effects: Sequence[Effect]) -> Iterator[Finding]:
    """Hardly taken, missed by nobody, and a sure loss even if it is taken just once."""
    least = WEAK * figures.unit
    losses = {
        one.choice: -one.once.value
        for one in effects
        if one.forced and one.banned and one.once and one.taken < HARDLY
        if one.forced.value <= -least and one.once.sure < 0 and one.banned.sure >= 0
    }
    if losses:
        choices = list(losses)
        message = Phrase(
            "finding/never-worth",
            decision=choices[0].called_decision,
            choice=choices[0].called,
            labels=[one.called_label for one in choices],
            count=len(choices),
            loss=points(figures, min(losses.values())),
        )
        # A dead option does less harm than any edge.
        weight = min(1, max(losses.values()) / figures.unit) / 100
        yield Finding("never-worth-taking", message, weight, tuple(choices))
