"""A worker that misbehaves costs one case, and nothing outlives misfold."""

import json
import signal
import subprocess
import time
from pathlib import Path

from harness import BUILD, TestCase, main

# The fifth graph that any of its processes sees gets the misbehaviour.
WORKER = """
import os, pathlib, signal, subprocess, sys, time
import misfold_worker

leaked = []

def optimize(text):
    with open("graphs", "a") as seen:
        seen.write(".")
        count = seen.tell()
    if count == 5:
        pathlib.Path("marked").write_text(text)
    if count >= 5 and text == pathlib.Path("marked").read_text():
        {once}
    {always}
    return text

misfold_worker.serve(optimize)
"""


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class MisbehaviourTest(TestCase):
    def flags(self, once="pass", always="pass"):
        (self.folder / "worker.py").write_text(WORKER.format(once=once, always=always))
        return ["fuzz", "--target=worker", "--set=run=/usr/bin/python3 worker.py", "--seed=1"]

    def campaign(self, *flags, status, **behaviour):
        """Returns the summary, and the kinds of the findings."""
        run = self.misfold(*self.flags(**behaviour), "--runs=40", *flags, status=status)
        self.output = run.stdout
        out = self.folder / "misfold-out"
        summary = json.loads((out / "summary.json").read_text())
        self.assertEqual(summary["graphs"], 40)
        return summary, [
            json.loads(p.read_text())["kind"] for p in out.glob("findings/*/case.json")
        ]

    def test_dying_is_a_crash(self):
        summary, kinds = self.campaign(status=1, once="os.abort()")
        self.assertEqual((summary["checked"], kinds), (40, ["crash"]))
        self.assertIn("signal 6", self.output)

    def test_hanging_is_a_hang(self):
        summary, kinds = self.campaign("--set=timeout=1s", status=1, once="time.sleep(600)")
        self.assertEqual((summary["checked"], kinds), (40, ["hang"]))

    def test_printing_costs_nothing(self):
        summary, _ = self.campaign(status=0, always="print('chatter' * 20000, flush=True)")
        self.assertEqual(summary["checked"], 40)
        self.assertNotIn("chatter", self.output)

    def test_garbage_is_skipped(self):
        summary, _ = self.campaign(status=0, once=r"os.write(4, b'\xff nonsense\n')")
        self.assertEqual(summary["skipped"], {"the worker answered garbage": 1})

    def test_a_malformed_graph_is_invalid_output(self):
        _, kinds = self.campaign(status=1, once="return 'ENTRY {'")
        self.assertEqual(kinds, ["invalid-output"])

    def test_a_leak_is_no_finding(self):
        leak = "leaked.append(b'x' * 10_000_000); time.sleep(0.03); open(f'pid{os.getpid()}', 'w')"
        summary, _ = self.campaign("--set=memory_mb=200", status=0, always=leak)
        self.assertGreaterEqual(summary["checked"], 38)
        self.assertGreater(len(list(self.folder.glob("pid*"))), 1)

    def test_a_run_that_checks_nothing_fails(self):
        summary, _ = self.campaign(status=4, always="raise NotImplementedError")
        self.assertEqual(summary["checked"], 0)

    def test_a_worker_that_cannot_start(self):
        run = self.misfold("fuzz", "--target=worker", "--set=run=false", status=3)
        self.assertIn("cannot start", run.stderr)

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def test_no_process_outlives_a_kill(self):
        spawn = (
            "child = subprocess.Popen(['sleep', '600']);"
            " pathlib.Path('pids').write_text(f'{os.getpid()} {child.pid} '); child.wait()"
        )
        record = self.folder / "pids"
        with subprocess.Popen([BUILD / "misfold", *self.flags(once=spawn)], cwd=self.folder) as run:
            self.wait_until(lambda: record.exists() and record.read_text())
            pids = record.read_text().split()
            self.assertTrue(all(map(is_running, pids)))
            run.kill()
        self.wait_until(lambda: not any(map(is_running, pids)))

    def test_an_interrupt_ends_with_a_summary(self):
        command = [BUILD / "misfold", *self.flags(), "--time=10m"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as run:
            self.wait_until((self.folder / "marked").exists)
            run.send_signal(signal.SIGINT)
        self.assertEqual(run.returncode, 0)
        self.assertTrue((self.folder / "misfold-out/summary.json").exists())

    def test_a_command_gets_its_paths_without_a_shell(self):
        self.misfold("fuzz", "--target=cmd", "--set=run=cat {in} ;touch made", "--runs=1", status=3)
        self.assertFalse((self.folder / "made").exists())


if __name__ == "__main__":
    main()
