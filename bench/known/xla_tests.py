"""Runs exported XLA unit tests. XLA's headers are slow to compile, so they share one program."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

CACHE = Path(
    os.environ.get("MISFOLD_CACHE")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "misfold")
)


def run_together(sources: dict[str, str], label: str) -> dict[str, str]:
    """Takes the source for each id, and says whether its test "failed" or "passed"."""
    if not sources:
        return {}
    program = "".join(
        re.sub(r"TEST\(\w+,", f"TEST(Export{number},", source).replace(
            "ParseValue(", f"ParseValue{number}("
        )
        for number, source in enumerate(sources.values())
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tests.cc").write_text(program, encoding="utf-8")
        compile_flags, link_flags = (f"@{CACHE / label}/{n}_flags.txt" for n in ("compile", "link"))
        compiler = [os.environ.get("CXX", "g++"), "-w", compile_flags, "-O0", "tests.cc"]
        subprocess.run([*compiler, link_flags, "-lgtest", "-lgtest_main"], cwd=folder, check=True)
        ends = {}
        for number, name in enumerate(sources):
            command = ["./a.out", f"--gtest_filter=Export{number}.*"]
            run = subprocess.run(command, cwd=folder, capture_output=True, check=False)
            if b"[ RUN " in run.stdout:
                ends[name] = "failed" if run.returncode else "passed"
        return ends
