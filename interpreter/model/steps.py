"""The small steps in which the machine asks for a wide decision. All stop at the same site.

If there is a way out, the first step says whether it is taken. Then come the parts. One thing is
a step, and a large number is a step for each digit, the lowest first. Several things are their
count, and then a step for each, in any order. Where only one thing fits, the step after the last
of the kind stands for it too, so that every order uses up as much of the random stream.

A secret decision always has the same number of steps. Those that are only for show are 0.
"""

from collections.abc import Callable

from ruleplay.model.inputs import Domain, Site
from ruleplay.model.types import Number, bounds

WAY_OUT = 1
_BASE = 32
_MOST_AT_ONCE = 256


def bases(part: Domain) -> list[int]:
    """How many options each step has, for a part that is one thing."""
    if not isinstance(part.type, Number) or part.size <= _MOST_AT_ONCE:
        return [part.size]
    return [_BASE] * -(-(part.size - 1).bit_length() // (_BASE - 1).bit_length())


def of_part(part: Domain, code: int, secret: bool) -> list[int]:
    """The steps that choose a value."""
    if part.most is not None:
        things = part.things(code)
        return [len(things), *things, *[0] * (part.most - len(things)) * secret]
    digits = []
    for base in bases(part):
        code, digit = divmod(code, base)
        digits.append(digit)
    return digits


def of_option(site: Site, option: int) -> list[int]:
    """What the machine is given for an option of any site."""
    if not site.wide:
        return [option]
    out = option == site.combinations
    pairs = zip(site.parts, site.codes(0 if out else option), strict=True)
    steps = [step for part, code in pairs for step in of_part(part, code, site.secret)]
    return [int(out), *steps] if site.way_out else steps


def read(site: Site, ask: Callable[[], tuple[int, list[int]]]) -> int:
    """The inverse of `of_option`. `ask` gives the next step, and all that were offered for it."""
    out = site.way_out and ask()[0] == WAY_OUT
    option = 0
    for part in site.parts:
        code, weight = 0, 1
        if part.most is None:
            for base in bases(part):
                code, weight = code + ask()[0] * weight, weight * base
        else:
            low, high = bounds(part.item)
            count = ask()[0]
            picks = [ask() for _ in range(part.most if site.secret else count)][:count]
            code = part.code_of_things([s if s <= high - low else only[0] for s, only in picks])
        option = option * part.size + code
    return site.combinations if out else option
