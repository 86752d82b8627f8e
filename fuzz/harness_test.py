"""Runs the libFuzzer harnesses briefly."""

import json
import re
import subprocess

from harness import BUILD, ROOT, TestCase, main


class HarnessTest(TestCase):
    def fuzz(self, harness, seeds, runs, settings=""):
        work = self.folder / "work"
        work.mkdir(exist_ok=True)
        return subprocess.run(
            [BUILD / "fuzz" / harness, "-seed=1", f"-runs={runs}", work, ROOT / seeds],
            env={"MISFOLD_SET": settings},
            cwd=self.folder,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )

    def test_harnesses_find_nothing(self):
        for harness, seeds in [
            ("graph_fuzzer", "corpus"),
            ("hlo_reader_fuzzer", "corpus"),
            ("aten_reader_fuzzer", "fuzz/seeds/aten_reader"),
            ("case_reader_fuzzer", "fuzz/seeds/case_reader"),
            ("mlir_reader_fuzzer", "fuzz/seeds/mlir_reader"),
            ("onnx_reader_fuzzer", "fuzz/seeds/onnx_reader"),
            ("protocol_reader_fuzzer", "fuzz/seeds/protocol_reader"),
        ]:
            with self.subTest(harness):
                run = self.fuzz(harness, seeds, 1500)
                self.assertEqual(run.returncode, 0, run.stderr[-3000:])
                # libFuzzer counts a file that it rereads as a run, even past the limit.
                done = re.search(r"^Done (\d+) runs", run.stderr, re.MULTILINE)
                self.assertIsNotNone(done, run.stderr[-3000:])
                self.assertGreaterEqual(int(done[1]), 1500)

    def test_reduce_takes_the_file_that_libfuzzer_leaves(self):
        run = self.fuzz("graph_fuzzer", "corpus", 100_000, "faults=pad-value")
        self.assertIn("wrong-value  sample", run.stderr)
        (crash,) = self.folder.glob("crash-*")
        self.misfold("reduce", crash, "--out", "out", status=1)
        (case,) = self.folder.glob("out/findings/*/case.json")
        ops = [entry["op"] for entry in json.loads(case.read_text())["pattern"]]
        self.assertEqual(ops, ["pad", "reduce-window"])


if __name__ == "__main__":
    main()
