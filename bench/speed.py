"""Graphs per CPU second, beside other ways to test the same optimizer."""

import os
import re
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from campaigns import CACHE, ROOT, fuzz

# Graphs, and CPU seconds.
Cost = tuple[float, float]


def rate(costs: list[Cost]) -> float:
    return sum(graphs for graphs, _ in costs) / sum(seconds for _, seconds in costs)


def record(target: str, requests: Path, *flags: str) -> None:
    """Runs a campaign, and keeps all that it sends to the worker."""
    worker = max((CACHE / target).glob("worker-*"), key=os.path.getmtime)
    tap = 'exec "$0" cpu 3< <(tee -a "$1" <&3 4>&-)'
    command = shlex.join(["bash", "-c", tap, str(worker), str(requests)])
    fuzz("--seed=1", "--target=worker", f"--set=run={command}", *flags)


def in_turns(baseline: Callable[[], Cost], *flags: str, seeds: int = 1) -> tuple[float, float]:
    """The rates of a baseline and of whole campaigns, with their workers and reductions.

    The baseline runs before and after each campaign, so that both meet the same load.
    """
    slow, fast = [baseline()], []
    for seed in range(1, seeds + 1):
        summary = fuzz(f"--seed={seed}", *flags)[0]
        fast.append((summary["checked"], summary["cpu_seconds"]))
        slow.append(baseline())
    return rate(slow), rate(fast)


def report(baseline: str, name: str, rates: tuple[float, float]) -> None:
    slow, fast = rates
    print(
        f"{name:32} {fast:8.1f} graphs per CPU second, {baseline} {slow:.2f}: {fast / slow:.2f} x",
        flush=True,
    )


def cost_of(command: list[str | Path], **variables: str) -> Cost:
    """The command prints the number of its graphs and its CPU seconds."""
    output = subprocess.check_output(command, env=os.environ | variables, stderr=subprocess.DEVNULL)
    graphs, seconds = map(float, output.split())
    return graphs, seconds


def bench_speed() -> None:
    xla = CACHE / "xla@2.19.1"
    with tempfile.TemporaryDirectory() as folder:
        program, requests = Path(folder, "loop"), Path(folder, "requests")
        includes = [f"-I{ROOT}/src/targets", f"-I{ROOT}/workers/xla"]
        source = [*includes, f"@{xla}/compile_flags.txt", f"{ROOT}/bench/evaluator_loop.cc"]
        subprocess.check_call(
            ["g++", "-O2", "-w", *source, f"@{xla}/link_flags.txt", "-o", program]
        )
        record(xla.name, requests, "--set=passes=algsimp", "--runs=400000")
        for name, *flags in ([xla.name, "--set=passes=algsimp"], ["sample"]):
            rates = in_turns(
                lambda: cost_of([program, requests]),
                f"--target={name}",
                "--runs=400000",
                *flags,
                seeds=2,
            )
            report("evaluator loop", name, rates)


def compile_loop(target: str, loop: str, *arguments: Path | str) -> Cost:
    """`loop` compiles one graph at a time."""
    with tempfile.TemporaryDirectory() as empty_cache:
        return cost_of(
            [CACHE / target / "venv/bin/python", "-B", ROOT / "bench" / loop, *arguments],
            PYTHONPATH=f"{ROOT}/workers/common/python:{ROOT}/workers/{target.partition('@')[0]}",
            TORCHINDUCTOR_CACHE_DIR=empty_cache,
            # Compiler processes that outlive the loop would not be counted.
            TORCHINDUCTOR_COMPILE_THREADS="1",
        )


def bench_jax() -> None:
    target = "jax@0.10.2"
    with tempfile.TemporaryDirectory() as folder:
        # The seeds that a campaign keeps are a sample of its graphs, in files.
        fuzz("--seed=1", f"--target={target}", "--runs=5000", f"--corpus={folder}")
        files = sorted(Path(folder).glob("*.hlo"))[:300]
        rates = in_turns(
            lambda: compile_loop(target, "jax_loop.py", *files), f"--target={target}", "--time=300s"
        )
    report("one graph at a time", target, rates)


def bench_torch() -> None:
    target = "torch@2.14.1"
    with tempfile.TemporaryDirectory() as folder:
        requests = Path(folder, "requests")
        record(target, requests, "--time=300s")
        rates = in_turns(
            lambda: compile_loop(target, "torch_loop.py", requests),
            f"--target={target}",
            "--time=300s",
        )
    report("one graph at a time", target, rates)


def bench_generated_code() -> None:
    """The same programs, with the same calls, in batches and with one torch.compile each."""
    target = "torch@2.14.1"
    with tempfile.TemporaryDirectory() as folder:
        requests = Path(folder, "requests")
        record(target, requests, "--set=execute=only", "--runs=192")
        alone, batched = (
            rate([compile_loop(target, "torch_code_loop.py", requests, way)])
            for way in ("alone", "batched")
        )
    report("one torch.compile each", f"{target}, executed", (alone, batched))


def nnsmith_cost(program: str, seconds: int) -> Cost:
    """Returns the graphs and CPU seconds of one of NNSmith's campaigns."""
    timed = 'TIMEFORMAT="%U %S"; time "$0" "$@"'
    with tempfile.TemporaryDirectory() as folder:
        flags = (
            "model.type=onnx backend.type=onnxruntime mgen.max_nodes=5 fuzz.seed=1 fuzz.root=out"
        )
        run = subprocess.run(
            ["bash", "-c", timed, program, *flags.split(), f"fuzz.time={seconds}s"],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
    total = re.search(r"Total (\d+) testcases generated", run.stdout)
    if total is None or int(total[1]) == 0:
        raise SystemExit(f"{run.stdout[-3000:]}\nNNSmith made no graph; see docs/results.md.")
    return int(total[1]), sum(map(float, run.stdout.split()[-2:]))


def bench_nnsmith(program: str) -> None:
    # Its first run probes for kernels, and each run loads PyTorch. Neither is counted.
    start = [nnsmith_cost(program, seconds) for seconds in (1, 5)][1]

    def peer() -> Cost:
        graphs, seconds = nnsmith_cost(program, 35)
        return graphs - start[0], seconds - start[1]

    flags = ["--target=onnxruntime@1.26.0", "--min-ops=5", "--time=300s"]
    report("NNSmith", "onnxruntime@1.26.0", in_turns(peer, *flags))
    report("NNSmith", "the same, random graphs only", in_turns(peer, *flags, "--no-feedback"))
