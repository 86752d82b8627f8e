"""How eval and reduce grow with a graph."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from campaigns import MISFOLD


def chain(ops: int, size: int) -> str:
    """Returns a long chain of arithmetic with a crop and a window in its middle."""
    shape = f"s32[1,{size}]"
    lines = [f"v0 = {shape} parameter(0)", f"w = {shape} parameter(1)", "z = s32[] constant(0)"]
    for i in range(1, ops):
        if i == ops // 3:
            lines += [
                f"crop = s32[1,{size - 1}] pad(v{i - 1}, z), padding=0_0_1x-1_0_0",
                f"v{i} = {shape} reduce-window(crop, z), window={{size=1x2 pad=0_0x1_1}},"
                " to_apply=sum",
            ]
        elif i % 4 == 0:
            lines.append(f"v{i} = {shape} reverse(v{i - 1}), dimensions={{1}}")
        else:
            lines.append(f"v{i} = {shape} {('add', 'xor', 'subtract')[i % 3]}(v{i - 1}, w)")
    body = "a = s32[] parameter(0) b = s32[] parameter(1) c = s32[] add(a, b)"
    return f"sum {{ {body} }}\nENTRY main {{\n" + "\n".join(lines) + "\n}\n"


def measure(*command: str) -> tuple[float, float, str]:
    """Returns a command's seconds, peak megabytes and output."""
    start = time.monotonic()
    with subprocess.Popen(
        [MISFOLD, *command], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return time.monotonic() - start, usage.ru_maxrss / 1024, output


def bench_scaling() -> None:
    with tempfile.TemporaryDirectory() as folder:
        graph = Path(folder, "chain.hlo")
        for ops in (10_000, 100_000):
            graph.write_text(chain(ops, 256))
            seconds, megabytes, _ = measure("eval", str(graph))
            print(f"eval    {ops:6} ops  {seconds:6.2f} s  {megabytes:5.0f} MB")
        for ops in (200, 2_000):
            graph.write_text(chain(ops, 6))
            seconds, _, output = measure(
                "reduce", str(graph), "--target=xla@2.19.1", f"--out={folder}/{ops}"
            )
            print(f"reduce  {ops:6} ops  {seconds:6.2f} s  {output.splitlines()[0]}")
