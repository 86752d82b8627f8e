"""Runs a command, and tells its own costs from those of its worker."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from campaigns import MISFOLD


@dataclass
class Run:
    status: int
    output: str
    # CPU time, with that of the worker.
    seconds: float
    own_seconds: float
    # Peak resident memory.
    megabytes: float
    worker_megabytes: float

    @property
    def verdict(self) -> str:
        return self.output.partition(" ")[0] if self.status in (0, 1, 4) else "error"


def peak_megabytes(process: int) -> dict[int, float]:
    """Returns the peak so far of a process and of each of its descendants."""
    try:
        status = Path(f"/proc/{process}/status").read_text()
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    except OSError:
        return {}
    peaks = {process: int((status.partition("VmHWM:")[2] or "0").split()[0]) / 1024}
    for child in children:
        peaks |= peak_megabytes(int(child))
    return peaks


def misfold(*arguments: str | Path) -> Run:
    return command(MISFOLD, *arguments)


def command(*words: str | Path) -> Run:
    peaks: dict[int, float] = {}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(words, stdout=output, stderr=errors)
        # It is left unreaped, so that its times can still be read.
        while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            for number, peak in peak_megabytes(process.pid).items():
                peaks[number] = max(peak, peaks.get(number, 0))
            time.sleep(0.01)
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
        user, system, *children = (int(n) / os.sysconf("SC_CLK_TCK") for n in fields[11:15])
        status = process.wait()
        output.seek(0)
        errors.seek(0)
        return Run(
            status=status,
            output=output.read() or errors.read(),
            seconds=user + system + sum(children),
            own_seconds=user + system,
            megabytes=peaks.pop(process.pid, 0),
            worker_megabytes=max(peaks.values(), default=0),
        )
