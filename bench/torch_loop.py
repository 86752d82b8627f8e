"""The baseline of `scripts/bench torch`: one torch.compile and one run for each graph.

Takes the requests of a campaign, and compiles a sample of their graphs. Prints how many ran, and
their CPU seconds, with those of the C++ compiler.
"""

import os
import random
import sys

import torch
from misfold_worker import read_batches
from torch_programs import Program

SAMPLE_SIZE = 40
# A campaign sends new graphs in batches of this size, and a reduction sends fewer.
FULL_BATCH = 16


def recorded_programs(path: str) -> list[str]:
    with open(path, "rb") as file:
        batches = [batch for batch in read_batches(file.fileno()) if len(batch) == FULL_BATCH]
    return [request.graph for batch in batches for request in batch]


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def main() -> None:
    torch.set_num_threads(1)
    costs = []
    for text in random.Random(1).sample(recorded_programs(sys.argv[1]), SAMPLE_SIZE):
        program = Program(text)
        torch._dynamo.reset()
        start = cpu_seconds()
        try:
            with torch.no_grad():
                torch.compile(program.function)(*program.filled_inputs(1))
        except Exception as error:
            print(f"a graph is left out: {type(error).__name__}", file=sys.stderr)
            continue
        costs.append(cpu_seconds() - start)
    # The costliest is left out: it also loads Inductor, or precompiles its header.
    print(len(costs) - 1, sum(costs) - max(costs))


if __name__ == "__main__":
    main()
