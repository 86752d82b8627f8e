"""`scripts/bench code`: executes the programs of a campaign, `alone` or `batched`.

Prints how many ran, and their CPU seconds, with those of the C++ compiler. The first batch is not
counted, since it loads Inductor and precompiles its header.
"""

import io
import os
import sys

import torch_worker
from misfold_worker import Reply, answer_batch, read_batches
from torch_shortcuts import take_shortcuts

# A campaign sends new programs in batches of this size, and a reduction sends fewer.
FULL_BATCH = 64


def main() -> None:
    path, way = sys.argv[1:]
    with open(path, "rb") as file:
        first, *batches = [one for one in read_batches(file.fileno()) if len(one) == FULL_BATCH]
    tools = torch_worker.make_tools({})
    if way == "batched":
        take_shortcuts()
    torch_worker.start_collecting()
    handle, reply = torch_worker.start(tools), Reply(io.BytesIO())
    start = 0.0
    for number, batch in enumerate([first[:8], *batches]):
        if number == 1:
            start = sum(os.times()[:4])
        if way == "batched":
            tools.compiler.prepare(batch, reply)
        answer_batch(handle, batch, reply)
    print(FULL_BATCH * len(batches), sum(os.times()[:4]) - start)


if __name__ == "__main__":
    main()
