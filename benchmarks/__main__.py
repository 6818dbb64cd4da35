"""Runs the benchmarks that are named, or else all of them."""

import subprocess
import sys

import click

from benchmarks.measure import machine

TOPICS = [
    "playouts",
    "solving",
    "game_values",
    "simulating",
    "bots",
    "balancing",
    "guesses",
    "adapters",
    "tuning",
    "clusters",
    "sizes",
    "tables",
    "printing",
    "replay",
    "editor",
    "studio",
    "startup",
    "mutations",
]
"""Modules of this package. Each prints its own table."""


@click.command()
@click.argument("topics", nargs=-1, type=click.Choice(TOPICS))
def main(topics: tuple[str, ...]) -> None:
    """Run the benchmarks that are named, or else all of them."""
    print(machine())
    failed = []
    for topic in topics or TOPICS:
        print(f"\n## {topic}\n", flush=True)
        # A process each, so that one topic's imports and memory do not count for the next.
        if subprocess.run([sys.executable, "-m", f"benchmarks.{topic}"], check=False).returncode:
            failed.append(topic)
    if failed:
        sys.exit(f"These benchmarks did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    main()
