"""Every benchmark, by one command: python -m tests.benchmarks [NAME…]"""

import os
import platform
import subprocess
import sys
import time
from pathlib import Path

import click

DATA = "{data}"
# The arguments of a full run, and of a quick one. A name starts with that of its module.
# Run a module by itself to give it other arguments.
BENCHMARKS = {
    "turn": ([], ["--turns=100"]),
    "growth": ([], ["--conversations=2", "--turns=2000"]),
    "chain": ([], ["--stores=20", "--questions=20"]),
    "figures": ([], ["--stores=20", "--questions=5", "--rounds=1"]),
    "stock": ([], ["--stores=2", "--products=5000", "--questions=5"]),
    "repricing": ([], ["--rounds=3"]),
    "names": ([], ["--products=5000"]),
    "imports": ([], ["--products=500"]),
    "repeats": ([], ["--runs=1"]),
    "waiting": ([], ["--rounds=1"]),
    "cold": ([], ["--runs=2"]),
    "audit": ([], ["--turns=10000"]),
    "examples": ([], ["--halvings=0"]),
    "intents": ([f"{DATA}/intents"],) * 2,
    "expressions": ([f"{DATA}/expressions"],) * 2,
    "knowledge": (["quality", DATA],) * 2,
    "knowledge-speed": (["speed", DATA],) * 2,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option("--quick", is_flag=True, help="Small sizes, to see that each benchmark runs.")
@click.option("--data", envvar="TEST_DATA", show_envvar=True, help="The folder of public data sets.")
def main(names, quick, data):
    """Run the named benchmarks, or all of them, each in a process of its own."""
    click.echo(f"Python {platform.python_version()}, {platform.platform()}, {os.cpu_count()} cores")
    failed = []
    for name in names or BENCHMARKS:
        click.secho(f"\n{name}", bold=True)
        arguments = BENCHMARKS[name][quick]
        if any(DATA in argument for argument in arguments) and not data:
            click.echo("Skipped: it needs --data.")
            continue
        arguments = [argument.format(data=Path(data or "").absolute()) for argument in arguments]
        module, started = f"{__package__}.{name.partition('-')[0]}", time.monotonic()
        if subprocess.run([sys.executable, "-m", module, *arguments]).returncode:
            failed.append(name)
        click.echo(f"That took {time.monotonic() - started:.0f} s. The load average is {os.getloadavg()[0]:.1f}.")
    if failed:
        raise click.ClickException(f"Did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    main()
