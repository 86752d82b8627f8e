"""Graphs per CPU second, beside other ways to test the same optimizer."""

import os
import re
import resource
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from campaigns import CACHE, MISFOLD, ROOT, fuzz


def rate(*flags: str) -> float:
    """Of a whole campaign from an empty corpus, with its workers and its reductions."""
    summary = fuzz("--seed=1", *flags)[0]
    return float(summary["checked"] / summary["cpu_seconds"])


def record(target: str, requests: Path, *flags: str) -> float:
    """Like `rate`, and keeps all that the campaign sends to the worker."""
    worker = max((CACHE / target).glob("worker-*"), key=os.path.getmtime)
    tap = 'exec "$0" cpu 3< <(tee -a "$1" <&3 4>&-)'
    command = shlex.join(["bash", "-c", tap, str(worker), str(requests)])
    return rate("--target=worker", f"--set=run={command}", *flags)


def ready_targets() -> Iterator[str]:
    listing = subprocess.check_output([MISFOLD, "targets"], text=True)
    for name, versions in re.findall(r"^(\S+) .* ready: (.*)$", listing, re.MULTILINE):
        yield f"{name}@{versions.split(',')[0]}"


def bench_speed() -> None:
    xla = CACHE / "xla@2.19.1"
    flags = ["--set=passes=algsimp", "--runs=400000"]
    with tempfile.TemporaryDirectory() as folder:
        program, requests = Path(folder, "loop"), Path(folder, "requests")
        source = [f"-I{ROOT}/src", f"@{xla}/compile_flags.txt", f"{ROOT}/bench/evaluator_loop.cc"]
        subprocess.check_call(
            ["g++", "-O2", "-w", *source, f"@{xla}/link_flags.txt", "-o", program]
        )
        record(xla.name, requests, *flags)
        output = subprocess.check_output([program, requests], stderr=subprocess.DEVNULL)
    graphs, seconds, simplifier_seconds = map(float, output.split())
    loop = graphs / seconds

    def report(name: str, speed: float) -> None:
        print(f"{name:32} {speed:8.0f} graphs per CPU second {speed / loop:7.2f} x", flush=True)

    report("evaluator loop", loop)
    report("simplifier alone", graphs / simplifier_seconds)
    report("xla@2.19.1, on the same graphs", rate(f"--target={xla.name}", *flags))
    report("sample", rate("--runs=400000"))
    for target in ready_targets():
        report(target, rate(f"--target={target}", "--time=15s"))


def report_beside_loop(speed: float, target: str, loop: str, *arguments: Path) -> None:
    """`loop` compiles one graph at a time, and prints their number and its CPU seconds."""
    with tempfile.TemporaryDirectory() as empty_cache:
        output = subprocess.check_output(
            [CACHE / target / "venv/bin/python", "-B", ROOT / "bench" / loop, *arguments],
            env={
                **os.environ,
                "PYTHONPATH": str(ROOT / "src/targets/python/worker"),
                "TORCHINDUCTOR_CACHE_DIR": empty_cache,
                # Compiler processes that outlive the loop would not be counted.
                "TORCHINDUCTOR_COMPILE_THREADS": "1",
            },
        )
    graphs, seconds = map(float, output.split())
    baseline = graphs / seconds
    print(f"one graph at a time  {baseline:7.2f} graphs per CPU second")
    print(f"misfold              {speed:7.2f} graphs per CPU second {speed / baseline:5.1f} x")


def bench_jax() -> None:
    target = "jax@0.10.2"
    with tempfile.TemporaryDirectory() as folder:
        # The seeds that a campaign keeps are a sample of its graphs, in files.
        speed = rate(f"--target={target}", "--time=300s", f"--corpus={folder}")
        report_beside_loop(speed, target, "jax_loop.py", *sorted(Path(folder).glob("*.hlo"))[:300])


def bench_torch() -> None:
    target = "torch@2.14.1"
    with tempfile.TemporaryDirectory() as folder:
        requests = Path(folder, "requests")
        speed = record(target, requests, "--time=300s")
        report_beside_loop(speed, target, "torch_loop.py", requests)


def nnsmith_cost(program: str, seconds: int) -> tuple[int, float]:
    """Returns the graphs and CPU seconds of one of NNSmith's campaigns."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as folder:
        flags = (
            "model.type=onnx backend.type=onnxruntime mgen.max_nodes=5 fuzz.seed=1 fuzz.root=out"
        )
        run = subprocess.run(
            [program, *flags.split(), f"fuzz.time={seconds}s"],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    total = re.search(r"Total (\d+) testcases generated", run.stdout)
    if total is None or int(total[1]) == 0:
        raise SystemExit(f"{run.stdout[-3000:]}\nNNSmith made no graph; see docs/benchmarks.md.")
    return int(total[1]), after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def bench_nnsmith(program: str) -> None:
    # Its first run probes for kernels, and each run loads PyTorch. Neither is counted.
    short, long = [nnsmith_cost(program, seconds) for seconds in (1, 5, 60)][1:]
    peer = (long[0] - short[0]) / (long[1] - short[1])
    speed = rate("--target=onnxruntime@1.26.0", "--min-ops=5", "--time=300s")
    print(f"NNSmith  {peer:6.1f} five-op graphs per CPU second")
    print(f"misfold  {speed:6.1f} five-op graphs per CPU second {speed / peer:5.1f} x")
