"""Each example finds the bug planted in it, with an installed misfold and no checkout."""

import json
import shutil

from harness import BUILD, ROOT, TestCase, main


class ExamplesTest(TestCase):
    def setUp(self):
        super().setUp()
        self.execute("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        shutil.copytree(ROOT / "examples", self.folder / "examples")

    def ops_found(self, *flags):
        self.execute("prefix/bin/misfold", "fuzz", "--seed=1", "--max-findings=1", *flags, status=1)
        (case,) = self.folder.glob("misfold-out/findings/*/case.json")
        finding = json.loads(case.read_text())
        self.assertEqual(finding["kind"], "wrong-value")
        return [entry["op"] for entry in finding["pattern"]]

    def test_command(self):
        run = "run=/usr/bin/python3 -S examples/command/simplify.py {in} -o {out}"
        self.assertEqual(
            self.ops_found("--target=cmd", "--ops=add,subtract", "--set", run), ["subtract"]
        )

    def test_worker(self):
        run = "run=python3 examples/worker/unreverse.py"
        self.assertEqual(self.ops_found("--target=worker", "--set", run), ["reverse"])

    def test_linked_pass(self):
        self.execute(
            "cmake",
            "-S",
            "examples/pass",
            "-B",
            "build",
            "-GNinja",
            "-DCMAKE_CXX_COMPILER=clang++",
            f"-DCMAKE_PREFIX_PATH={self.folder / 'prefix'}",
        )
        self.execute("cmake", "--build", "build")
        report = self.execute("build/merge_slices_test", status=1).stdout
        self.assertIn("[       OK ] MergeSlices.KeepsValuesWithoutStrides", report)
        self.assertIn("slice -> slice", report)
        self.assertIn("slice: stride other than 1", report)
        fuzzer = self.execute("build/merge_slices_fuzzer", "-seed=1", "-runs=300000", status=None)
        self.assertIn("wrong-value  pass", fuzzer.stderr)
        self.assertEqual(len(list(self.folder.glob("crash-*"))), 1)


if __name__ == "__main__":
    main()
