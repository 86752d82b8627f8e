"""An outside evaluator, in a process of its own, since a graph with a slip may crash it."""

import os
import select
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from arrays import decode, encode
from campaigns import CACHE

Arrays = list[Any]
Field = tuple[str, bytes]

PATIENCE_SECONDS = 60


def flattened(arrays: Arrays) -> Any:
    return np.concatenate([np.zeros(0), *(x.astype(np.float64).ravel() for x in arrays)])


def clearly_differ(a: Any, b: Any) -> Any:
    """Where two finite elements differ by a tenth of the larger, and by 0.001 or more."""
    with np.errstate(all="ignore"):
        a, b = a.astype(np.float64), b.astype(np.float64)
        least = np.maximum(0.1 * np.maximum(abs(a), abs(b)), 1e-3)
        return np.isfinite(a) & np.isfinite(b) & (abs(a - b) >= least)


def lost_half_the_digits(a: Any, b: Any) -> Any:
    """Where finite floats differ in the first half of the digits of the largest of `a`."""
    if a.dtype.kind in "biu":
        return a != b
    share = float(ml_dtypes.finfo(a.dtype).eps) ** 0.5
    with np.errstate(all="ignore"):
        a, b = a.astype(np.float64), b.astype(np.float64)
        least = share * max(abs(a[np.isfinite(a)]).max(initial=0), 1e-3)
        return np.isfinite(a) & np.isfinite(b) & (abs(a - b) > least)


def lost_the_number(a: Any, b: Any) -> Any:
    """Where a finite element became NaN or infinite."""
    return np.isfinite(a.astype(np.float64)) & ~np.isfinite(b.astype(np.float64))


def newest_worker(target: str) -> Path:
    workers = [path for path in (CACHE / target).glob("worker-*") if os.access(path, os.X_OK)]
    if not workers:
        raise SystemExit(f"this needs `misfold setup {target}`")
    return max(workers, key=os.path.getmtime)


class Evaluator:
    """Speaks the worker protocol, as misfold would."""

    def __init__(self, *command: str | Path) -> None:
        self._command = command
        self._start()

    def _start(self) -> None:
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *self._command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout
        if self._read_message() is None:
            raise SystemExit(f"{self._command[-1]} does not start")

    def _read_message(self) -> list[Field] | None:
        if not select.select([self._answers], [], [], PATIENCE_SECONDS)[0]:
            return None
        fields: list[Field] = []
        while header := self._answers.readline():
            key, length = header.decode().split()
            value = self._answers.read(int(length) + 1)[:-1]
            if key == "end":
                return fields
            fields.append((key, value))
        return None

    def close(self) -> None:
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def run(self, request: list[Field], input_sets: Sequence[Arrays]) -> list[Arrays]:
        """Returns the outputs for each set of inputs, or nothing if the evaluator fails."""
        fields = list(request)
        for inputs in input_sets:
            fields += [("inputs", b""), *(("tensor", encode(x)) for x in inputs)]
        for key, value in [*fields, ("end", b"")]:
            self._requests.write(b"%s %d\n%s\n" % (key.encode(), len(value), value))
        self._requests.flush()
        answer = self._read_message()
        if answer is None:
            self.close()
            self._start()
        results: list[Arrays] = []
        for key, value in answer or ():
            if key == "outputs":
                results.append([])
            elif key == "tensor":
                shape, _, data = value.partition(b"\n")
                results[-1].append(decode(shape.decode(), data))
        return results if len(results) == len(input_sets) else []
