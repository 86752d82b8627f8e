"""The campaign folders that releases wrote keep working."""

import json
import shutil

from harness import ROOT, TestCase, main

RELEASE = ROOT / "src/findings/testdata/369e598"


class ReleaseTest(TestCase):
    def assert_meets_the_same_ids(self, name, target, search):
        shutil.copytree(RELEASE / name, self.folder / "old")
        findings = sorted((self.folder / "old/findings").iterdir())
        ids = [finding.name for finding in findings]
        seeds = set((self.folder / "old/corpus").iterdir())
        earlier = json.loads((self.folder / "old/summary.json").read_text())

        replayed = self.misfold("replay", "old", *target, status=1).stdout
        self.assertEqual(replayed.count("still failing\n"), len(ids))

        # In a new folder, an id is worked out afresh.
        for finding in findings:
            self.misfold("reduce", finding, *target, "--out=new", status=1)
        self.assertEqual(sorted(path.name for path in self.folder.glob("new/findings/*")), ids)

        run = self.misfold("fuzz", *target, *search, "--seed=1", "--out=old", status=1)
        self.assertNotIn("left out", run.stderr)
        summary = json.loads((self.folder / "old/summary.json").read_text())
        self.assertEqual(summary["resumed_after"], earlier["graphs"])
        self.assertTrue(summary["findings"].keys() & set(ids), summary["findings"])
        self.assertLessEqual(seeds, set((self.folder / "old/corpus").iterdir()))
        for seed in seeds:
            self.misfold("eval", seed)

    def test_its_hlo_campaign(self):
        target = ["--set=faults=direction-import"]
        self.assert_meets_the_same_ids("hlo", target, ["--ops=add,subtract", "--runs=1000"])

    def test_its_onnx_campaign(self):
        shutil.copy(RELEASE / "onnx_worker.py", self.folder)
        target = ["--target=worker", "--set=run=python3 onnx_worker.py"]
        self.assert_meets_the_same_ids("onnx", target, ["--ops=Add,Sub,Mul", "--runs=60"])


if __name__ == "__main__":
    main()
