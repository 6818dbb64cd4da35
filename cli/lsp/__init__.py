"""`ruleplay lsp`."""

import click


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Many clients pass it.
def command() -> None:
    """Run the language server, for an editor to talk to on standard input and output."""
    from ruleplay.cli.lsp.server import server

    server.start_io()
