"""Nothing that a campaign has stored is lost, however it ends."""

import json
import random
import resource
import signal
import subprocess
import time

from harness import BUILD, TestCase, main


class DurabilityTest(TestCase):
    def start(self, seed, out="out", **arguments):
        process = subprocess.Popen(
            [BUILD / "misfold", "fuzz", "--set=faults=all", f"--seed={seed}", f"--out={out}"],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **arguments,
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def stored(self, out="out"):
        """Returns the planted faults that have a finding, after reading every file."""
        self.misfold("triage", out)
        cases = self.folder.glob(f"{out}/findings/[!.]*/case.json")
        return {json.loads(case.read_text())["options"]["faults"] for case in cases}

    def test_a_hundred_kills(self):
        moments = random.Random(1)
        for seed in range(100):
            # Most findings are written early, so every tenth campaign has a new folder.
            out = f"out{seed // 10}"
            (self.folder / out).mkdir(exist_ok=True)
            before = self.stored(out)
            process = self.start(seed, out)
            time.sleep(moments.uniform(0, 0.12))
            process.kill()
            announced = process.communicate()[0].split("\n")
            after = self.stored(out)
            self.assertLessEqual(before, after)
            for line in announced:
                if "options faults=" in line:
                    self.assertIn(line.partition("=")[2], after)
        self.misfold("fuzz", "--runs=1", f"--out={out}", status=None)
        self.assertEqual(list(self.folder.glob(f"{out}/**/.misfold-unfinished*")), [])
        self.assertTrue(after)

    def test_sigterm_ends_cleanly_and_a_second_campaign_is_refused(self):
        process = self.start(1)
        process.stdout.readline()
        refused = self.misfold("fuzz", "--out=out", status=2)
        self.assertIn("another misfold is writing to out", refused.stderr)
        process.terminate()
        self.assertIn("new finding", process.communicate()[0])
        self.assertEqual(process.returncode, 1)
        self.assertGreater(json.loads((self.folder / "out/summary.json").read_text())["graphs"], 0)

    def test_a_write_that_fails_leaves_the_store_whole(self):
        def leave_little_room():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

        self.misfold("fuzz", "--set=faults=direction-kernel", "--runs=500", "--out=out", status=1)
        process = self.start(1, preexec_fn=leave_little_room)
        self.assertRegex(process.communicate()[1], "misfold: cannot write out/findings/.*too large")
        self.assertEqual(process.returncode, 2)
        self.assertEqual(self.stored(), {"direction-kernel"})


if __name__ == "__main__":
    main()
