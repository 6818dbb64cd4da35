"""The jobs of the replay screen."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import PurePath

from ruleplay.analysis.rejudge_odds import outlooks_of
from ruleplay.diagnostics.words import say
from ruleplay.render.figures.tables import percent
from ruleplay.render.replay.film import Film
from ruleplay.render.replay.page import replay_page
from ruleplay.render.replay.steps import Step
from ruleplay.runtime.play import GameFault
from ruleplay.studio.errands import blocks
from ruleplay.studio.errands.bench import Bench, problem
from ruleplay.studio.errands.viewings import Viewing
from ruleplay.studio.hub import Json
from ruleplay.traces.replay import Replay


def film(bench: Bench, viewing: Json) -> Iterator[Json]:
    """The film, and then the chances where its courses part."""
    found, seat = Viewing.of(bench.folder, viewing).replayed()
    shot, own = Film(found, seat), found.recorded or found
    yield {
        "film": shot.as_json(),
        "inputs": [*map(_inputs, shot.steps)],
        "slips": [problem(slip.diagnostic) for slip in own.slips if seat is None],
    }
    if found.parting and seat is None:
        with suppress(GameFault):
            yield {"odds": [*_odds(found)]}


def _inputs(steps: list[Step]) -> list[int]:
    """How many have been made after each."""
    return [*accumulate(sum(bool(moment.site) for moment in step.moments) for step in steps)]


def _odds(found: Replay) -> Iterator[str]:
    for _, _, odds in outlooks_of(found)[:2]:
        seats = zip(found.play.game.players, odds.wins, strict=True)
        how = odds.method if odds.method in ("exact", "over") else "sampled"
        yield say(
            "errand/odds",
            shares=", ".join(f"{name} {percent(share)}" for name, share in seats),
            method=say(f"verdict/odds-{how}", games=odds.games, margin=odds.margin * 100),
        )


def page(bench: Bench, viewing: Json) -> Iterator[Json]:
    """The file of `replay --html`."""
    asked = Viewing.of(bench.folder, viewing)
    name = "-".join(filter(None, [PurePath(asked.source.name).stem, asked.viewer]))
    yield {"file": blocks.file("", f"{name}.html", replay_page(*asked.replayed()))}
