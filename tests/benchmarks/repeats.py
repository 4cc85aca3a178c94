"""A turn's time against the length of a message that repeats itself. It should grow in step, and no faster.

Nothing in it waits, so the times are those of the CPU.
"""

import math
import time

import click

from tests.benchmarks.measuring import milliseconds, print_table
from tests.stores import open_demo, talk

PIECES = ["a", "a ", "1", "1 ", "啊", "一", "D001\n", "how much lemon soda is left? ", "柠檬汽水还有多少？"]
LENGTHS = (375, 1500, 6000)
STEEPEST = 1.4


@click.command(help=__doc__)
@click.option("--runs", default=3, show_default=True)
def main(runs):
    rows = []
    with open_demo("sqlite://") as assistant:
        assistant.warm_up()

        def turn(text):
            talk(assistant, text, conversation=None)

        for piece in PIECES:
            turn(piece)
            # Each run is a little shorter, so that none is answered from a cache.
            texts = [[piece * (length // len(piece) - run) for run in range(runs)] for length in LENGTHS]
            times = [min(milliseconds(turn, text, clock=time.process_time) for text in own) for own in texts]
            rows.append([repr(piece), *times, math.log(times[-1] / times[-2], LENGTHS[-1] / LENGTHS[-2])])
    print_table(["repeats", *(f"{length} characters, ms" for length in LENGTHS), "exponent"], rows)
    if steep := [row[0] for row in rows if row[-1] > STEEPEST]:
        raise click.ClickException(f"Grows faster than its length: {', '.join(steep)}")


if __name__ == "__main__":
    main()
