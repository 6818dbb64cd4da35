"""A long sweep with thinking bots on a Dask cluster: two workers against one, and against none."""

import json
import tempfile
from pathlib import Path

import click

from benchmarks.loopback_cluster import loopback_cluster
from benchmarks.measure import RULEPLAY, Run, print_table, run, verdict

_SWEEP = "compare pig --vary=target=60,80,120 --bots=mcts:90 --json"
_LEAST_GAIN = 1.6


def sweep(games: int, *flags: str) -> Run:
    """The whole command, with its start-up and all compiling."""
    return run([*RULEPLAY, *_SWEEP.split(), f"--games={games}", *flags])


@click.command()
@click.option("--games", default=240, help="For each set of rules.")
def main(games: int) -> None:
    """Prints the table."""
    sweep(2, "--workers=1")  # Each process first fills its cache of machine code.
    local, on_cluster = sweep(games, "--workers=2"), []
    with tempfile.TemporaryDirectory() as folder, loopback_cluster(Path(folder)) as cluster:
        for name in ("first", "second"):
            cluster.start_worker(name)
            sweep(8, f"--cluster={cluster.address}")
            on_cluster.append(sweep(games, f"--cluster={cluster.address}"))
    one, two, here = (each.seconds for each in (*on_cluster, local))
    same = all(json.loads(each.output) == json.loads(local.output) for each in on_cluster)
    gain, met = f"{one:.1f} s / {two:.1f} s = {one / two:.2f}", one >= _LEAST_GAIN * two
    cost = f"{two:.1f} s / {here:.1f} s = {two / here:.2f}"
    print_table(
        ["Sweep", "Measured", "Target", ""],
        [
            ["Time with one worker, to two", gain, f"at least {_LEAST_GAIN}", verdict(met)],
            ["Time with two workers, to `--workers 2`", cost, "", ""],
            ["The three results", "equal" if same else "different", "equal", verdict(same)],
        ],
    )


if __name__ == "__main__":
    main()
