"""How a game has ended, as data and in words."""

from collections.abc import Sequence

import attrs

from ruleplay.diagnostics.words import Phrase
from ruleplay.machine.instructions import Ending, bits
from ruleplay.model.aims import End, Scoring


@attrs.frozen
class Result:
    """How a game ended. `ending` is "win", "draw" or "loss"."""

    ending: str
    winners: tuple[int, ...]
    scores: tuple[int, ...] | None
    places: tuple[int, ...] | None = attrs.field(default=None, eq=False)
    """By seat, from 1; None if all have lost."""
    teams: tuple[str | None, ...] | None = attrs.field(default=None, eq=False)
    """By seat; None in a game whose teams are secret, or that has none."""


def result_of(end: End, scoring: Scoring) -> Result:
    """From the args of an END."""
    teams = () if scoring.teams_are_secret else scoring.teams(end)
    return Result(
        Ending(end[0]).name.lower(),
        tuple(bits(end[1])),
        tuple(scoring.scores(end)) or None,
        tuple(filter(None, scoring.places(end))) or None,
        tuple(map(dict(enumerate(scoring.team_names)).get, teams)) or None,
    )


def in_words(result: Result, names: Sequence[str], turns: int) -> Phrase:
    """Who has won, any scores, and the places if they say more than the winners do."""
    winners = [names[seat] for seat in result.winners]
    if team := _winning_team(result):
        key = "outcome/team-win" if winners[1:] else "outcome/team-of-one"
        said = Phrase(key, winners=winners, team=team, count=turns)
    else:
        key = "outcome/shared-win" if winners[1:] else f"outcome/{result.ending}"
        said = Phrase(key, winners=winners, count=turns)
    if result.scores:
        scores = (f"{name} {score}" for name, score in zip(names, result.scores, strict=True))
        said = Phrase("outcome/scores", outcome=said, scores=", ".join(scores))
    plain = tuple(1 + len(winners) * (seat not in result.winners) for seat in range(len(names)))
    if result.places in (None, plain):
        return said
    holders: dict[int, list[str]] = {}
    for name, place in zip(names, result.places or (), strict=True):
        holders.setdefault(place, []).append(name)
    places = (Phrase("outcome/place", place=at, names=holders[at]) for at in sorted(holders))
    return Phrase("outcome/places", outcome=said, places=", ".join(map(str, places)))


def _winning_team(result: Result) -> str | None:
    """The team whose members are just the winners."""
    if not result.teams or not result.winners:
        return None
    team = result.teams[result.winners[0]]
    members = tuple(seat for seat, own in enumerate(result.teams) if own == team)
    return team if members == result.winners else None


def result_as_json(result: Result | None) -> dict[str, object]:
    """What the commands' documents say of an ending, or of a game that has none."""
    return {
        "finished": result is not None,
        "ending": result and result.ending,
        "winners": list(result.winners) if result else [],
        "scores": result and result.scores,
        "places": result and result.places,
        "teams": result and result.teams,
    }
