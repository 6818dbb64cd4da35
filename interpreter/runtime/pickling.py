"""A play's moments as plain data.

As a chain, a long game would be too deep for pickle. And an unpickled game is compiled anew, so a
moment must point at the sites and attributes of that one.
"""

from typing import Any

from ruleplay.model.compiled import Compiled
from ruleplay.runtime.history import Moment, moments

Flat = list[dict[str, Any]]


def flattened(game: Compiled, last: Moment) -> Flat:
    """The fields of each moment, with numbers in place of the parts of the game."""
    sites = {id(site): number for number, site in enumerate(game.sites)}
    attributes = {id(attribute): number for number, attribute in enumerate(game.attributes)}
    return [
        moment._asdict()
        | {
            "previous": None,
            "site": sites.get(id(moment.site)),
            "arranged": [(attributes[id(a)], owner, to) for (a, owner), to in moment.arranged],
        }
        for moment in moments(last)
    ]


def chained(game: Compiled, flat: Flat) -> Moment | None:
    """The other way round. It gives the last moment."""
    last = None
    for fields in flat:
        site = None if fields["site"] is None else game.sites[fields["site"]]
        arranged = tuple(((game.attributes[n], owner), to) for n, owner, to in fields["arranged"])
        last = Moment(**fields)._replace(previous=last, site=site, arranged=arranged)
    return last
