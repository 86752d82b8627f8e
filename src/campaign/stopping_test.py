"""A signal or the time limit ends a campaign soon, and gives no defect a second id."""

import json
import signal
import subprocess
import time

from harness import BUILD, ROOT, TestCase, main

# The example's worker. While the file `stall` exists, it hangs on the Nth graph that it gets
# alone, N being that file's text: the first confirms a failure, and later ones reduce it.
STALLING_WORKER = """
import pathlib, runpy, time
import misfold_worker

serve_requests = misfold_worker.serve_requests
traced = 0

def serve_and_stall(start, greeting):
    handle = start()

    def stalling(request, reply):
        global traced
        traced += request.trace
        stall = pathlib.Path("stall")
        if stall.exists() and traced == int(stall.read_text()):
            pathlib.Path("hanging").touch()
            time.sleep(600)
        handle(request, reply)

    serve_requests(lambda: stalling, greeting)

misfold_worker.serve_requests = serve_and_stall
runpy.run_path({example!r})
"""

HANGING_WORKER = """
import pathlib, time
import misfold_worker

def hang(*_):
    pathlib.Path("hanging").touch()
    time.sleep(600)

def handle(request, reply):
    reply.add("stage", "optimize")
    reply.add("pass", "spin")
    hang()

"""

WORKER = ["--target=worker", "--set=run=/usr/bin/python3 worker.py"]
FUZZ = ["fuzz", "--seed=1", "--out=out"]
REVERSALS = [*FUZZ, *WORKER, "--ops=reverse,add,negate"]
# Far beyond what a stop takes, and far below the timeouts that it must not wait for.
PATIENCE = 30


class StoppingTest(TestCase):
    def start(self, *arguments):
        process = subprocess.Popen(
            [BUILD / "misfold", *arguments],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def stop_when_hanging(self, *arguments, status):
        """Returns what the run printed."""
        process = self.start(*arguments, "--set=timeout=10m")
        hanging = self.folder / "hanging"
        deadline = time.monotonic() + 60
        while not hanging.exists():
            self.assertIsNone(process.poll())
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)
        hanging.unlink()
        process.send_signal(signal.SIGTERM)
        printed = process.communicate(timeout=PATIENCE)[0]
        self.assertEqual(process.returncode, status, printed)
        return printed

    def write_worker(self, text):
        (self.folder / "worker.py").write_text(text)

    def write_stalling_worker(self):
        self.write_worker(
            STALLING_WORKER.format(example=str(ROOT / "examples/worker/unreverse.py"))
        )

    def names(self, folder):
        return [case.parent.name for case in self.folder.glob(f"{folder}/*/case.json")]

    def summary(self):
        return json.loads((self.folder / "out/summary.json").read_text())

    def test_a_stopped_reduction_is_kept_apart_and_finished_later(self):
        self.write_stalling_worker()
        self.misfold(*REVERSALS, "--max-findings=1", status=1)
        (self.folder / "out").rename(self.folder / "whole")

        # While it is confirmed, and twice while a resumed run reduces it.
        for graph in (1, 5, 3):
            (self.folder / "stall").write_text(str(graph))
            printed = self.stop_when_hanging(*REVERSALS, status=4)
            self.assertIn("still to be reduced", printed)
            self.assertEqual(self.names("out/findings"), [])
            self.assertEqual(len(self.names("out/unfinished")), self.summary()["unfinished"])
            self.assertTrue(self.names("out/unfinished"))

        self.misfold("merge", "out", "--out=merged", status=4)
        self.assertCountEqual(self.names("merged/unfinished"), self.names("out/unfinished"))
        self.assertIn("is a case of worker", self.misfold(*FUZZ, "--runs=20").stderr)

        (self.folder / "stall").unlink()
        # No graph of these ops shows the bug again.
        self.misfold(*FUZZ, *WORKER, "--ops=add", "--runs=1", status=1)
        self.assertEqual(self.names("out/findings"), self.names("whole/findings"))
        self.assertEqual(self.names("out/unfinished"), [])

    def test_a_stopped_reduce_leaves_its_best_case_and_no_id(self):
        self.write_stalling_worker()
        (self.folder / "a.hlo").write_text(
            "HloModule m\nENTRY main {\n x = s32[1,4] parameter(0)\n y = s32[1,4] negate(x)\n"
            " ROOT z = s32[1,4] reverse(y), dimensions={1}\n}\n"
        )
        (self.folder / "stall").write_text("5")
        printed = self.stop_when_hanging("reduce", "a.hlo", *WORKER, "--out=out", status=1)
        self.assertIn("reduce out/best-so-far", printed)
        self.assertEqual(self.names("out/findings"), [])
        (self.folder / "stall").unlink()
        self.misfold("reduce", "out/best-so-far", *WORKER, "--out=out", status=1)
        self.assertEqual(len(self.names("out/findings")), 1)

    def test_a_signal_ends_the_wait_for_an_answer(self):
        for greeting in ([("batch", "32")], [("batch", "32"), ("merge", "")]):
            with self.subTest(greeting):
                self.write_worker(
                    HANGING_WORKER + f"misfold_worker.serve_requests(lambda: handle, {greeting})"
                )
                self.stop_when_hanging(*FUZZ, *WORKER, "--jobs=2", status=4)
                self.assertEqual(self.summary()["graphs"], 0)
                (self.folder / "hanging").unlink(missing_ok=True)

    def test_a_signal_ends_the_wait_for_a_greeting(self):
        self.write_worker(HANGING_WORKER + "hang()")
        printed = self.stop_when_hanging(*FUZZ, *WORKER, status=4)
        self.assertIn("stopped while worker was starting", printed)

    def test_a_signal_ends_the_wait_for_a_command(self):
        command = "--set=run=sh -c 'touch hanging; sleep 600' {in}"
        self.stop_when_hanging(*FUZZ, "--target=cmd", command, status=4)

    def test_the_time_limit_ends_a_batch_and_reports_its_hang(self):
        self.write_worker(
            HANGING_WORKER + "misfold_worker.serve_requests(lambda: handle, [('batch', '1024')])"
        )
        process = self.start(*FUZZ, *WORKER, "--time=0.5s", "--set=timeout=0.3s", "--ops=negate")
        printed = process.communicate(timeout=60 + PATIENCE)[0]
        self.assertEqual(process.returncode, 1, printed)
        self.assertIn("hang", printed)
        self.assertIn(self.summary()["graphs"], range(1, 10))


if __name__ == "__main__":
    main()
