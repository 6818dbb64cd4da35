"""Who sees a place, an input, or the size of a collection."""

from collections.abc import Iterator

from ruleplay.machine.instructions import State
from ruleplay.model.attributes import Attribute, Sight
from ruleplay.model.compiled import Compiled
from ruleplay.model.inputs import Site, SiteKind
from ruleplay.model.types import NONE, ListOf, PileOf, SetOf
from ruleplay.runtime.history import Moment, Slot, backwards

Audience = int
"""A set of seats, as bits."""
EVERYONE, NOBODY = -1, 0

ONLOOKER = 1 << 10
"""The seat of somebody who sees no secret. None is that of somebody who sees them all."""

Teams = tuple[int, ...]
"""Each seat's team, or NONE. It is empty in a game without teams."""


def teams_in(game: Compiled, state: State) -> Teams:
    """Without a state, as the game begins."""
    team = game.tree.team
    if team is None:
        return ()
    return tuple((team.words(state, i) if state else team.start[i])[0] for i in range(team.count))


def fixed_teams(game: Compiled) -> Teams:
    """Empty if they can change."""
    return teams_in(game, ()) if game.tree.team and game.tree.team.address is None else ()


def among(audience: Audience, seat: int | None) -> bool:
    """Whether a seat is in an audience."""
    return seat is None or bool(audience >> seat & 1)


def place_audience(attribute: Attribute, owner: int, teams: Teams = ()) -> Audience:
    """Who sees all of one owner's value."""
    sight, seats = attribute.sight, attribute.seats
    if sight is Sight.ALL:
        return EVERYONE
    own = 1 << seats[owner] if seats else NOBODY
    if sight is Sight.TEAM and teams:
        team = teams[seats[owner]] if seats else (attribute.teams or ())[owner]
        return own | sum(1 << seat for seat, its in enumerate(teams) if its == team != NONE)
    if sight is Sight.OTHERS and seats:
        return (2 << max(seats)) - 1 & ~own
    return own if sight in (Sight.OWNER, Sight.TEAM) else NOBODY


def size_audience(attribute: Attribute, owner: int, teams: Teams = ()) -> Audience:
    """Who can count a set, a list or a pile. Nobody can count anything else."""
    if not isinstance(attribute.type, SetOf | ListOf | PileOf):
        return NOBODY
    return place_audience(attribute, owner, teams) if attribute.size_hidden else EVERYONE


def input_audience(site: Site, subject: int, teams: Teams = ()) -> Audience:
    """Who learns the answer. That there was an input, and whose, everyone sees."""
    if not site.secret:
        return EVERYONE
    if place := site.attribute or site.seen_like:
        return place_audience(place, subject, teams)
    return 1 << subject if subject >= 0 else NOBODY


def places_seen(game: Compiled, seat: int | None, state: State = ()) -> Iterator[Slot]:
    """Each owner's attribute that a seat sees all of."""
    teams = teams_in(game, state)
    for attribute in game.attributes:
        for owner in range(attribute.count):
            if among(place_audience(attribute, owner, teams), seat):
                yield attribute, owner


def places_counted(game: Compiled, seat: int | None, state: State = ()) -> Iterator[Slot]:
    """Each owner's set, list or pile whose size a seat sees."""
    teams = teams_in(game, state)
    for attribute in game.attributes:
        if isinstance(attribute.type, SetOf | ListOf | PileOf):
            for owner in range(attribute.count):
                if among(size_audience(attribute, owner, teams), seat):
                    yield attribute, owner


def has_secrets(game: Compiled) -> bool:
    """Whether anything is hidden from anybody."""
    return any(thing.secret for things in (game.attributes, game.sites) for thing in things)


def holds_secrets(game: Compiled, last: Moment) -> bool:
    """Whether something may have been hidden from somebody on the way to a moment."""
    return has_secrets(game) and any(m.given or (m.site and m.site.secret) for m in backwards(last))


def deals_in_secret(game: Compiled) -> bool:
    """Whether there is a deal that not everyone sees."""
    return any(site.kind is SiteKind.DEAL and site.secret for site in game.sites)
