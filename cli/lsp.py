"""`ruleplay lsp`."""

import click

from ruleplay.diagnostics.languages import chosen


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Many clients pass it.
def command() -> None:
    """Run the language server, for an editor to talk to on standard input and output."""
    import logging

    from ruleplay.editor.language_server.server import Server

    # pygls warns of harmless things, such as a request that is cancelled after it was answered.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    Server(chosen()).start_io()
