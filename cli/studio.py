"""`ruleplay studio`."""

import secrets
import socket
from pathlib import Path

import click

from ruleplay.cli import output
from ruleplay.diagnostics.languages import language


@click.command("studio")
@click.argument("folder", default=".", type=click.Path(path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(folder: Path, port: int, no_browser: bool) -> None:
    """Write, play and balance games in a browser."""
    import uvicorn

    from ruleplay.studio.services import studio_hub
    from ruleplay.studio.web import application

    key, listener = secrets.token_urlsafe(), socket.create_server(("127.0.0.1", port))
    output.say(address := f"http://127.0.0.1:{listener.getsockname()[1]}/?key={key}")
    if not no_browser:
        click.launch(address)
    app = application(studio_hub(folder, key), language())
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])
