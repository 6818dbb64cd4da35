"""Puts the player and a film into one file."""

import base64
import hashlib

from ruleplay.diagnostics.words import wordings_under
from ruleplay.render.replay.film import Film
from ruleplay.render.templating import asset, render
from ruleplay.traces.replay import Replay


def replay_page(found: Replay, seat: int | None = None) -> str:
    """With a seat, nothing in the page depends on what that player did not see."""
    script = asset("replay.js", "built")
    return render(
        "replay.html",
        film=Film(found, seat).as_json(),
        wordings=wordings_under("studio/table/") | wordings_under("studio/player/"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
