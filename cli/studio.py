"""`ruleplay studio`."""

import os
import sys
from ipaddress import IPv4Address
from pathlib import Path
from threading import Thread
from urllib.parse import quote

import click

from ruleplay.cli import output
from ruleplay.cli.interrupts import ending_at_once_on_ctrl_c
from ruleplay.diagnostics.languages import language
from ruleplay.diagnostics.record import error
from ruleplay.diagnostics.suggestions import suggestion
from ruleplay.diagnostics.words import say
from ruleplay.sources import loader

_SECONDS_FOR_A_BOTS_MOVE = 0.7


@click.command("studio")
@click.argument("place", metavar="[FOLDER|GAME]", default=".")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Default: the one that this folder had last, or else a free one.",
)
@click.option("--share", is_flag=True, help="Let phones on the same network take seats.")
@click.option(
    "--address",
    type=IPv4Address,
    metavar="IP",
    help="With --share: this computer's address, if it is in several networks.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(
    place: str, port: int | None, share: bool, address: IPv4Address | None, no_browser: bool
) -> None:
    """Write, play and balance games in a browser.

    The studio reads and writes only in its folder. Ctrl-C ends it, and every game is saved.
    """
    if address and (not share or address.is_unspecified):
        raise click.UsageError(say("serving/address-needs-share"))
    root, screen = _opening(place)
    with ending_at_once_on_ctrl_c():
        from ruleplay.studio.premises import network_address, premises_of
        from ruleplay.studio.services import studio_hub
        from ruleplay.studio.web import server

        shared_on = str(address or network_address()) if share else None
        with premises_of(root, port, shared_on) as premises:
            os.chdir(root)  # Rules that a trace carries look for their pictures here.
            shared_at = premises.origin(-1) if share else None
            hub = studio_hub(root, premises.key, shared_at, _SECONDS_FOR_A_BOTS_MOVE)
            output.say(link := f"{premises.origin()}/?key={premises.key}{screen}")
            output.say(say("serving/folder", folder=root))
            if premises.lost_port:
                output.say(say("serving/other-port", port=str(premises.lost_port)))
            if shared_at:
                output.say(say("serving/shared", address=shared_at))
            sys.stdout.flush()
            if not no_browser:
                Thread(target=click.launch, args=(link,), daemon=True).start()
            # In a thread uvicorn leaves the signals alone. It would wait for bots and pages.
            serving = server(hub, language(), premises.listeners)
            thread = Thread(target=serving.run, args=(premises.listeners,))
            thread.start()
            thread.join()


def _opening(place: str) -> tuple[Path, str]:
    """The folder, and the part of the address that names the first screen."""
    path = Path(os.path.realpath(place))
    if path.is_dir():
        return path, ""
    if place in (games := loader.shipped_games()):
        return Path.cwd(), f"#/new/{place}"
    if path.is_file() and path.suffix == loader.SUFFIX:
        return path.parent, f"#/desk/{quote(path.name)}"
    raise error("missing-file.studio", None, name=place, hint=suggestion(place, games))
